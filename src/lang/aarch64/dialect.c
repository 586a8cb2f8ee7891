/* dialect.c: herd's AArch64 litmus tests. */
#include "lang/aarch64/aarch64.h"
#include "lang/aarch64/decoder.h"
#include "syntax/table.h"

/* herd prints W1 as X1. */
static const Expr *find_register(Thread *thread, const char *name, const char **key)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    Machine machine = {.thread = thread};
    A64Register reg;
    if (!a64_register_named(&machine, lower, &reg) || reg.is_float)
        return NULL;
    g_autofree char *upper = g_ascii_strup(name, -1);
    if (upper[0] == 'W')
        upper[0] = 'X';
    *key = arena_strdup(thread->arena, upper);
    return a64_register_value(thread, reg);
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Label));
    A64LitmusMachine self = {{.decode = a64_decode, .thread = thread, .litmus = litmus}, places};
    if (!machine_decode(&self.machine, code, error))
        return false;
    a64_finish_jumps(&self);
    return true;
}

static Program *read_test(const Source *source, GError **error)
{
    static const TableDialect table = {
        .litmus = {.vocabulary = &a64_vocabulary},
        .assembly = &a64_syntax,
        .find_register = find_register,
        .untyped_register_bits = 32,
        .has_system_variants = true,
        .decode_thread = decode_thread,
    };
    return table_read(&table, source, error);
}

const Dialect aarch64_dialect = {
    .name = "AArch64 litmus",
    .headers = (const char *const[]){"AArch64", NULL},
    .models = (const char *const[]){"aarch64", "sc", NULL},
    .read = read_test,
};
