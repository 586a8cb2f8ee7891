/* The kernel's interface, as its atomic_t.txt and herd-representation.txt describe it. Most names
 * are made of an operation and an ordering, so their definitions are generated. */
#include "lang/c/linux/macros.h"

static const struct {
    const char *name;
    const char *tag;
} fences[] = {
    {"barrier", "barrier"},
    {"rcu_read_lock", "rcu-lock"},
    {"rcu_read_unlock", "rcu-unlock"},
    {"smp_mb", "MB"},
    {"smp_mb__after_atomic", "after-atomic"},
    {"smp_mb__after_spinlock", "after-spinlock"},
    {"smp_mb__after_srcu_read_unlock", "after-srcu-read-unlock"},
    {"smp_mb__after_unlock_lock", "after-unlock-lock"},
    {"smp_mb__before_atomic", "before-atomic"},
    {"smp_rmb", "rmb"},
    {"smp_wmb", "wmb"},
    {"synchronize_rcu", "sync-rcu"},
    {"synchronize_rcu_expedited", "sync-rcu"},
};

/* Each is given the variable itself, or else a pointer to it. */
static const struct {
    const char *load;
    const char *load_tag;
    const char *store;
    const char *store_tag;
    const char *star;
} accessors[] = {
    {"READ_ONCE", "ONCE", "WRITE_ONCE", "ONCE", ""},
    {"rcu_dereference", "ONCE", "rcu_assign_pointer", "RELEASE", ""},
    {"atomic_read", "ONCE", "atomic_set", "ONCE", "*"},
    {"atomic_read_acquire", "ACQUIRE", "atomic_set_release", "RELEASE", "*"},
    {"smp_load_acquire", "ACQUIRE", "smp_store_release", "RELEASE", "*"},
    {"srcu_read_lock", "srcu-lock", "srcu_read_unlock", "srcu-unlock", "*"},
    {"srcu_down_read", "srcu-lock", "srcu_up_read", "srcu-unlock", "*"},
};

static const struct {
    const char *suffix;
    const char *tag;
} orderings[] = {
    {"", "MB"}, {"_relaxed", "ONCE"}, {"_acquire", "ACQUIRE"}, {"_release", "RELEASE"}};

static const struct {
    const char *name;
    const char *parameters;
    const char *operands;
    /* It has forms that return or test the result. */
    bool is_arithmetic;
} operations[] = {
    {"add", "n, p", "p, +, n", true}, {"sub", "n, p", "p, -, n", true},
    {"inc", "p", "p, +, 1", true},    {"dec", "p", "p, -, 1", true},
    {"and", "n, p", "p, &, n"},       {"andnot", "n, p", "p, &~, n"},
    {"or", "n, p", "p, |, n"},        {"xor", "n, p", "p, ^, n"},
};

static const char irregular[] =
    "smp_store_mb(x, n) { WRITE_ONCE(x, n); smp_mb(); }\n"
    "smp_acquire__after_ctrl_dep() smp_rmb()\n"
    "cpu_relax() barrier()\n"
    "likely(x) !!(x)\n"
    "unlikely(x) !!(x)\n"
    "spin_lock(p) __lock(p)\n"
    "spin_trylock(p) __trylock(p)\n"
    "spin_is_locked(p) __islocked(p)\n"
    "spin_unlock(p) __unlock(p)\n"
    "synchronize_srcu(p) __srcu{sync-srcu}(p)\n"
    "synchronize_srcu_expedited(p) synchronize_srcu(p)\n"
    "atomic_add_unless(p, n, limit) __atomic_add_unless{MB}(p, n, limit)\n"
    "atomic_inc_not_zero(p) atomic_add_unless(p, 1, 0)\n"
    "atomic_sub_and_test(n, p) !atomic_sub_return(n, p)\n"
    "atomic_inc_and_test(p) !atomic_inc_return(p)\n"
    "atomic_dec_and_test(p) !atomic_dec_return(p)\n";

static void define_ordered(GString *text, const char *suffix, const char *tag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        const char *name = operations[i].name;
        g_string_append_printf(text, "atomic_fetch_%s%s(%s) __atomic_fetch_op{%s}(%s)\n", name,
                               suffix, operations[i].parameters, tag, operations[i].operands);
        if (operations[i].is_arithmetic)
            g_string_append_printf(text, "atomic_%s_return%s(%s) __atomic_op_return{%s}(%s)\n",
                                   name, suffix, operations[i].parameters, tag,
                                   operations[i].operands);
    }
    for (const char *const *prefix = (const char *const[]){"", "atomic_", NULL}; *prefix;
         prefix++) {
        g_string_append_printf(text, "%sxchg%s(p, n) __xchg{%s}(p, n)\n", *prefix, suffix, tag);
        g_string_append_printf(text, "%scmpxchg%s(p, old, n) __cmpxchg{%s}(p, old, n)\n", *prefix,
                               suffix, tag);
    }
    g_string_append_printf(text, "atomic_add_negative%s(n, p) 0 > atomic_add_return%s(n, p)\n",
                           suffix, suffix);
}

static void *define_all(void *unused G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(irregular);
    for (size_t i = 0; i < G_N_ELEMENTS(fences); i++)
        g_string_append_printf(text, "%s() __fence{%s}\n", fences[i].name, fences[i].tag);
    for (size_t i = 0; i < G_N_ELEMENTS(accessors); i++) {
        g_string_append_printf(text, "%s(x) __load{%s}(%sx)\n", accessors[i].load,
                               accessors[i].load_tag, accessors[i].star);
        g_string_append_printf(text, "%s(x, n) __store{%s}(%sx, n)\n", accessors[i].store,
                               accessors[i].store_tag, accessors[i].star);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        g_string_append_printf(text, "atomic_%s(%s) __atomic_op{NORETURN}(%s)\n",
                               operations[i].name, operations[i].parameters,
                               operations[i].operands);
    for (size_t i = 0; i < G_N_ELEMENTS(orderings); i++)
        define_ordered(text, orderings[i].suffix, orderings[i].tag);
    g_autoptr(Source) source = source_from_text("<built-in>/macros", text->str);
    return macros_read(source, false, NULL);
}

const Macros *macros_builtin(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, define_all, NULL);
}
