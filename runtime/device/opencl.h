/* What OpenCL C leaves to a library, or lacks. */
void __assert_fail(constant char *condition);
void __VERIFIER_assume(int holds);
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition))

#define __FENCELINE_EXTREMES(type)                                                                 \
    static inline __attribute__((overloadable)) type __fenceline_min(type a, type b)               \
    {                                                                                              \
        return b < a ? b : a;                                                                      \
    }                                                                                              \
    static inline __attribute__((overloadable)) type __fenceline_max(type a, type b)               \
    {                                                                                              \
        return a < b ? b : a;                                                                      \
    }
__FENCELINE_EXTREMES(int)
__FENCELINE_EXTREMES(unsigned)
__FENCELINE_EXTREMES(long) __FENCELINE_EXTREMES(unsigned long) __FENCELINE_EXTREMES(float)
#define min(a, b) __fenceline_min(a, b)
#define max(a, b) __fenceline_max(a, b)
