/* dialect.c: herd's RISCV litmus tests. */
#include "lang/riscv/decoder.h"
#include "lang/riscv/riscv.h"
#include "syntax/table.h"

static const Expr *find_register(Thread *thread, const char *name, const char **key)
{
    unsigned number = 0;
    if (!riscv_gpr_number(name, &number))
        return NULL;
    *key = arena_printf(thread->arena, "x%u", number);
    return number ? thread_register(thread, *key, 64) : thread_constant(thread, 64, 0);
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    Machine machine = {.decode = riscv_decode, .thread = thread, .litmus = litmus};
    return machine_decode(&machine, code, error);
}

static Program *read_test(const Source *source, GError **error)
{
    static const TableDialect table = {
        .litmus = {.vocabulary = &riscv_vocabulary},
        .assembly = &riscv_syntax,
        .find_register = find_register,
        .untyped_register_bits = 32,
        .has_system_variants = true,
        .decode_thread = decode_thread,
    };
    return table_read(&table, source, error);
}

const Dialect riscv_dialect = {
    .name = "RISC-V litmus",
    .headers = (const char *const[]){"RISCV", NULL},
    .models = (const char *const[]){"riscv", "sc", NULL},
    .read = read_test,
};
