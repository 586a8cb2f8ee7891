/* What the bytecode provides itself: src/lang/llvm/bytecode/call.c has the table, and
 * src/program/bytecode.h the meanings. The layouts and numbers here are those of glibc on Linux. */
typedef __SIZE_TYPE__ size_t;
typedef unsigned long word;
#define NULL ((void *)0)

enum {
    EPERM = 1,
    EAGAIN = 11,
    EBUSY = 16,
    EINVAL = 22,
    ERANGE = 34,
    EDEADLK = 35,
    ETIMEDOUT = 110
};

void *malloc(size_t bytes);
void *aligned_alloc(size_t alignment, size_t bytes);
size_t malloc_usable_size(void *block);
void free(void *block);
void *memcpy(void *to, const void *from, size_t bytes);
void *memset(void *to, int byte, size_t bytes);
int pthread_create(word *thread, const void *attributes, void *(*run)(void *), void *argument);
int pthread_join(word thread, void **result);
word pthread_self(void);
void __VERIFIER_assume(word holds);

void __fenceline_end_thread(void *result);
void __fenceline_fail(const char *message);
void __fenceline_refuse(const char *message);
/* With zeroes for the bits that nothing has written. */
word __fenceline_defined(word value);
/* 0 if the program is for x86-64, 1 for PowerPC, and 2 for any other. */
word __fenceline_architecture(void);
word __fenceline_choose(word count);
word __fenceline_spurious(void);
void *__fenceline_side_word(const void *object, word index);
word __fenceline_visitors(const void *object);
/* One attempt to take a word from 0 to 1 with acquire, which returns what it found; and a release
 * of it. A program that never reaches the second kind of attempt cannot see that a lock is held. */
word __fenceline_lock(int *lock);
word __fenceline_try_lock(int *lock);
void __fenceline_unlock(int *lock);

/* What the side words of an object are for. The last two add a thread's number. */
enum { WAITERS, GUARD, READER = 64, ARRIVAL = 128 };
