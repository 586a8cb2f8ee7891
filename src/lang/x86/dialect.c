/* dialect.c: herd's X86 litmus tests, in Intel's syntax, and its X86_64 ones, in AT&T's. */
#include "lang/x86/decoder.h"
#include "lang/x86/x86.h"
#include "syntax/table.h"

static const Expr *find_part(Thread *thread, const char *name, X86Register *number)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    X86Operand part;
    if (!x86_find_general(lower, number, &part) || part.low_bit > 0)
        return NULL;
    return expr_resize(thread_register(thread, x86_part_name(*number, 64), 64), part.width);
}

/* herd prints "EAX" for one dialect, and "rax" for the other. */
static const Expr *find_register_32(Thread *thread, const char *name, const char **key)
{
    X86Register number;
    g_autofree char *upper = g_ascii_strup(name, -1);
    *key = arena_strdup(thread->arena, upper);
    return find_part(thread, name, &number);
}

static const Expr *find_register_64(Thread *thread, const char *name, const char **key)
{
    unsigned xmm;
    if (asm_numbered_name(name, "xmm", X86_XMM_COUNT, &xmm)) {
        X86Operand whole = x86_xmm(&(Machine){.thread = thread}, xmm);
        *key = arena_strdup(thread->arena, name);
        return expr_concat(whole.high, whole.value);
    }
    X86Register number;
    const Expr *part = find_part(thread, name, &number);
    if (part)
        *key = x86_part_name(number, 64);
    return part;
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    Machine machine = {.decode = x86_decode, .thread = thread, .litmus = litmus};
    return machine_decode(&machine, code, error);
}

static Program *read_test(const Source *source, bool is_64_bit, GError **error)
{
    const TableDialect table = {
        .litmus = {.vocabulary = &x86_vocabulary},
        .assembly = &x86_syntax,
        .find_register = is_64_bit ? find_register_64 : find_register_32,
        .untyped_register_bits = 32,
        .decode_thread = decode_thread,
    };
    return table_read(&table, source, error);
}

static Program *read_test_32(const Source *source, GError **error)
{
    return read_test(source, false, error);
}

static Program *read_test_64(const Source *source, GError **error)
{
    return read_test(source, true, error);
}

const Dialect x86_dialect = {
    .name = "X86 litmus",
    .headers = (const char *const[]){"X86", NULL},
    .models = (const char *const[]){"tso", "sc", NULL},
    .read = read_test_32,
};

const Dialect x86_64_dialect = {
    .name = "X86_64 litmus",
    .headers = (const char *const[]){"X86_64", NULL},
    .models = (const char *const[]){"tso", "sc", NULL},
    .read = read_test_64,
};
