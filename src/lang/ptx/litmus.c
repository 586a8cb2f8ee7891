#include "lang/ptx/decode.h"
#include "lang/ptx/ptx.h"
#include "syntax/initial.h"
#include "syntax/table.h"

typedef struct {
    /* First, so that a Litmus leads back to the whole. */
    TableDialect table;
    /* From a location's name to the width at which typed instructions access it. */
    GHashTable *widths;
    /* An access without a type was decoded before its location's width was known. */
    bool has_guessed;
} Reader;

static Reader *reader_of(const Litmus *litmus)
{
    return (Reader *)litmus->syntax;
}

/* "NAME @ PROXY aliases OTHER". Only a generic alias is a virtual address of its own: the others
 * are handles through which a proxy reaches OTHER's. */
static void read_alias(Litmus *litmus, const char *name, Position position)
{
    Scanner *scanner = &litmus->scanner;
    bool is_generic = scanner_accept(scanner, "generic");
    if (!is_generic && !scanner_accept(scanner, "surface") && !scanner_accept(scanner, "texture") &&
        !scanner_accept(scanner, "constant"))
        scanner_fail_expected(scanner, "'generic', 'surface', 'texture' or 'constant'");
    initial_alias_read(litmus, name, position, !is_generic);
}

/* Registers that are named as in Dartagnan or by llc exist whether or not the code uses them. */
static bool is_conventional_register(const char *name)
{
    static const char *const prefixes[] = {"r", "rd", "rs", "f", "fd", "p"};
    unsigned number;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (asm_numbered_name(name, prefixes[i], G_MAXINT, &number))
            return true;
    }
    return false;
}

static const Expr *find_observed_register(Thread *thread, const char *name,
                                          G_GNUC_UNUSED const char **key)
{
    return is_conventional_register(name) ? thread_register(thread, name, 64)
                                          : thread_find_register(thread, name);
}

/* Registers need no declaration. "r1" and "%rd1" always are registers; another name becomes one
 * when it is written, unless it is a location's. So "%tid" is unknown, where it would be zero. */
static const Expr *find_register(void *context, Thread *thread, const char *name,
                                 unsigned written_width)
{
    const Litmus *litmus = context;
    unsigned number;
    if (*name == '%')
        return written_width ? thread_register(thread, name + 1, written_width)
                             : find_observed_register(thread, name + 1, NULL);
    if (asm_numbered_name(name, "r", G_MAXINT, &number))
        return thread_register(thread, name, MAX(written_width, 64));
    if (g_hash_table_contains(litmus->locations, name))
        return NULL;
    return written_width ? thread_register(thread, name, written_width)
                         : thread_find_register(thread, name);
}

/* An instruction without a type takes the width that the test gives the location elsewhere. */
static unsigned settle_width(Reader *reader, const Location *location, const char *name,
                             unsigned width)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(reader->widths, name));
    if (width > 0 && known == 0)
        g_hash_table_insert(reader->widths, g_strdup(name), GUINT_TO_POINTER(width));
    if (width > 0)
        return width;
    if (location->has_type)
        return 8 * type_bytes(location->type);
    reader->has_guessed |= known == 0;
    return known > 0 ? known : 64;
}

static const Expr *find_variable(void *context, const Statement *statement, const char *name,
                                 PtxSpace space, bool is_accessed, unsigned *width)
{
    Litmus *litmus = context;
    Location *location = is_accessed ? litmus_location(litmus, name, statement->position)
                                     : g_hash_table_lookup(litmus->locations, name);
    if (!location)
        return NULL;
    if (is_accessed) {
        const Object *memory = location->object;
        while (memory->alias_of)
            memory = memory->alias_of;
        *width = settle_width(reader_of(litmus), location, memory->name, *width);
    } else {
        litmus->has_addresses = true;
    }
    if (ptx_is_shared(space))
        location->object->reach =
            MAX(location->object->reach, space == SPACE_SHARED ? SCOPE_WORKGROUP : SCOPE_CLUSTER);
    return object_address(location->object, statement->thread, 64);
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    PtxHost host = {find_register, find_variable, .context = litmus};
    PtxRemarks remarks = {0};
    return ptx_decode(code, thread, &host, &remarks, error);
}

static Program *read_test(const Source *source, GError **error)
{
    g_autoptr(GHashTable) widths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {
        .table = {.litmus = {&ptx_vocabulary, read_alias},
                  .assembly = &ptx_syntax,
                  .find_register = find_observed_register,
                  .decode_thread = decode_thread},
        .widths = widths,
    };
    Program *program = table_read(&reader.table, source, error);
    if (!program || !reader.has_guessed || g_hash_table_size(widths) == 0)
        return program;
    /* The test mixes the two spellings, and now every width is known. */
    program_free(program);
    return table_read(&reader.table, source, error);
}

static const char *const headers[] = {"PTX", "ptx", NULL};
static const char *const models[] = {"ptx", "ptx-6.0", "sc", NULL};

const Dialect ptx_dialect = {"PTX litmus", headers, models, read_test};
