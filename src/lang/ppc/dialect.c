/* dialect.c: herd's PPC litmus tests. */
#include "lang/ppc/decoder.h"
#include "lang/ppc/ppc.h"
#include "syntax/table.h"

static const Expr *find_register(Thread *thread, const char *name, const char **key)
{
    unsigned number = 0;
    if (!asm_numbered_name(name, "r", 32, &number) && !asm_numbered_name(name, "R", 32, &number))
        return NULL;
    *key = arena_printf(thread->arena, "r%u", number);
    return thread_register(thread, *key, 64);
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    Machine machine = {.decode = ppc_decode, .thread = thread, .litmus = litmus};
    return machine_decode(&machine, code, error);
}

static Program *read_test(const Source *source, GError **error)
{
    static const TableDialect table = {
        .litmus = {.vocabulary = &ppc_vocabulary},
        .assembly = &ppc_syntax,
        .find_register = find_register,
        .untyped_register_bits = 32,
        .has_system_variants = true,
        .decode_thread = decode_thread,
    };
    Program *program = table_read(&table, source, error);
    if (program)
        program->is_big_endian = true;
    return program;
}

const Dialect ppc_dialect = {
    .name = "PowerPC litmus",
    .headers = (const char *const[]){"PPC", NULL},
    .models = (const char *const[]){"power", "sc", NULL},
    .read = read_test,
};
