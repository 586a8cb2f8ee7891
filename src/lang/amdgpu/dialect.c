/* dialect.c: litmus tests in AMDGPU assembly. The header names the generation, as in "GFX1030". */
#include "lang/amdgpu/amdgpu.h"
#include "lang/amdgpu/decoder.h"
#include "syntax/table.h"

#include <string.h>

static const char cu_mode[] = "cu_mode";

static const Expr *vector_register(Thread *thread, unsigned number)
{
    g_autofree char *name = g_strdup_printf("v%u", number);
    return thread_register(thread, name, 32);
}

/* "v4_u8" is the low byte of v4, and "v4_u64" the pair v[4:5]. */
static const Expr *find_view(Thread *thread, const char *name)
{
    const char *suffix = strchr(name, '_');
    g_autofree char *first = g_strndup(name, suffix ? (size_t)(suffix - name) : 0);
    unsigned number = 0;
    unsigned width = 0;
    if (!suffix || !asm_numbered_name(first, "v", VGPR_COUNT - 1, &number) ||
        !asm_numbered_name(suffix, "_u", 65, &width) || width == 0)
        return NULL;
    const Expr *pair =
        expr_concat(vector_register(thread, number + 1), vector_register(thread, number));
    return expr_resize(expr_resize(pair, width), 64);
}

/* A scalar register has its name only at the two ends of the thread. */
static const Expr *find_register(Thread *thread, const char *name, const char **key G_GNUC_UNUSED)
{
    unsigned number = 0;
    if (asm_numbered_name(name, "v", VGPR_COUNT, &number) || g_str_equal(name, cu_mode))
        return thread_register(thread, name, 32);
    if (asm_numbered_name(name, "s", SGPR_COUNT, &number))
        return thread_register(thread, name, 32);
    return find_view(thread, name);
}

static const Generation *generation_of(const Litmus *litmus)
{
    const Generation *generation = amdgpu_generations;
    while (g_ascii_strcasecmp(generation->name, litmus->header) != 0)
        generation++;
    return generation;
}

static void copy_scalar_registers(Decoder *decoder, bool is_entry)
{
    Thread *thread = decoder->machine.thread;
    for (unsigned number = 0; number < SGPR_COUNT; number++) {
        g_autofree char *name = g_strdup_printf("s%u", number);
        Operand operand = amdgpu_register_operand(number, 1);
        if (is_entry && thread_find_register(thread, name))
            amdgpu_fill(decoder, &operand, thread_find_register(thread, name));
        if (!is_entry && amdgpu_is_mentioned(decoder, number))
            machine_assign(&decoder->machine, thread_register(thread, name, 32),
                           amdgpu_register_value(decoder, number));
    }
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    const RegisterEntry *mode = litmus_register_entry(litmus, thread->index, cu_mode);
    Decoder decoder = {{.thread = thread, .litmus = litmus},
                       generation_of(litmus),
                       .is_cu_mode = mode && mode->value};
    amdgpu_begin(&decoder);
    copy_scalar_registers(&decoder, true);
    if (!amdgpu_decode(&decoder, code, (RegisterRange){0}, error))
        return false;
    copy_scalar_registers(&decoder, false);
    return true;
}

/* "x @ lds", with "= N" or without. */
static void read_lds_location(Litmus *litmus, const char *name, Position position)
{
    Scanner *scanner = &litmus->scanner;
    scanner_expect(scanner, "lds");
    uint64_t value = scanner_accept(scanner, "=") ? scanner_expect_integer(scanner, "a value") : 0;
    Location *location = litmus_location(litmus, name, position);
    if (!location)
        return;
    tags_add(&location->object->tags, "LDS");
    location->object->reach = SCOPE_WORKGROUP;
    if (value)
        object_set_initial(location->object, 0, MIN(location->object->bytes, 8), value);
}

static Program *read_test(const Source *source, GError **error)
{
    static const TableDialect table = {
        .litmus = {&amdgpu_vocabulary, read_lds_location},
        .assembly = &amdgpu_syntax,
        .find_register = find_register,
        .decode_thread = decode_thread,
    };
    return table_read(&table, source, error);
}

const Dialect amdgpu_dialect = {
    .name = "AMDGPU litmus",
    .headers = (const char *const[]){"GFX900", "GFX90A", "GFX942", "GFX1010", "GFX1030", "GFX1100",
                                     "GFX1200", NULL},
    .models = (const char *const[]){"amdgpu", "sc", NULL},
    .read = read_test,
};
