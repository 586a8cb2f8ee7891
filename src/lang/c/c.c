#include "lang/c/c.h"

#include "lang/c/parser.h"
#include "program/arithmetic.h"
#include "syntax/scope_tree.h"

#include <string.h>

static void tag_location(Location *location, ValueType type, bool is_opencl)
{
    TagSet *tags = &location->object->tags;
    if (type.pointer_depth == 0 && !c_is_atomic(type))
        tags_add(tags, "NAL");
    if (type.qualifiers & QUALIFIER_LOCAL)
        tags_add(tags, "LOCAL");
    else if ((type.qualifiers & QUALIFIER_GLOBAL) || !is_opencl)
        tags_add(tags, "GLOBAL");
}

/* The initial state left the type open, and holds the value as 64 bits. */
static void give_type(CParser *parser, Location *location, ValueType type, Position position)
{
    Object *object = location->object;
    Literal literal = {object_initial(object, 0, object->bytes), location->starts_as_float};
    uint64_t value = type_width(type) == 1 ? literal.bits != 0 : literal.bits;
    if (type_format(type) == FORMAT_FLOAT)
        value = float_to_bits(literal_as_double(&literal), type.bits);
    else if (literal.is_float)
        c_fail(parser, ERROR_INPUT, position, "'%s' starts as a float", object->name);
    location->has_type = true;
    location->type = type;
    object->bytes = object->element_bytes = type_bytes(type);
    object_set_initial(object, 0, object->bytes, value);
}

static void bind_location(CParser *parser, Location *location, ValueType type, Position position)
{
    if (type_width(type) == 0)
        return;
    if (!location->has_type)
        give_type(parser, location, type, position);
    else if (type_bytes(type) != type_bytes(location->type))
        c_fail(parser, ERROR_INPUT, position,
               "'%s' has %u bytes here, but %u where it is first declared", location->object->name,
               type_bytes(type), type_bytes(location->type));
    tag_location(location, type, parser->is_opencl);
}

/* A parameter points to the location of the same name. */
static void read_parameter(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    ValueType type = c_int;
    if (!type_accept(scanner, &type))
        scanner_fail_expected(scanner, "a type such as 'atomic_int *'");
    type = type_read_stars(scanner, type);
    if (type_width(type) == 0 && scanner_sees(scanner, ")"))
        return;
    Position position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "the name of a location");
    if (scanner_accept(scanner, "[")) {
        scanner_take_until(scanner, "]");
        type.pointer_depth += scanner_expect(scanner, "]");
    }
    if (type.pointer_depth == 0)
        c_fail(parser, ERROR_INPUT, position, "a thread's parameters must be pointers");
    Location *location = litmus_location(parser->litmus, name, position);
    const Variable *variable = c_declare(parser, name, type, 0, position);
    if (!location || !variable)
        return;
    c_assign(
        parser, c_variable_operand(parser, variable, position),
        c_value(type, object_address(location->object, parser->thread, POINTER_BITS), position));
    type.pointer_depth--;
    bind_location(parser, location, type, position);
}

static void declare_initial_registers(CParser *parser)
{
    const GArray *entries = parser->litmus->registers;
    for (unsigned i = 0; i < entries->len; i++) {
        const RegisterEntry *entry = &g_array_index(entries, RegisterEntry, i);
        if (entry->is_symbolic)
            c_fail(parser, ERROR_INPUT, entry->position, "C has no symbolic registers");
        if (entry->thread != parser->thread->index)
            continue;
        ValueType type = entry->has_type ? entry->type : c_int;
        const Variable *variable = c_declare(parser, entry->name, type, 0, entry->position);
        if (variable && entry->has_value)
            c_assign(parser, c_variable_operand(parser, variable, entry->position),
                     c_constant(parser, type, entry->value, entry->position));
    }
}

static void read_function(CParser *parser)
{
    Scanner *scanner = parser->scanner;
    scanner_expect(scanner, "(");
    scanner->comments = COMMENT_C;
    c_find_addressed_names(parser);
    declare_initial_registers(parser);
    if (!scanner_sees(scanner, ")")) {
        do
            read_parameter(parser);
        while (scanner_accept(scanner, ","));
    }
    scanner_expect(scanner, ")");

    scanner->comments = COMMENT_C | COMMENT_ML;
    scanner_position(scanner);
    scanner->comments = COMMENT_C;
    parser->exit = thread_new_label(parser->thread);
    c_read_block(parser);
    emit_label(parser->thread, parser->exit);
    c_publish_variables(parser);
    scanner->comments = COMMENT_C | COMMENT_ML;
    scanner_accept(scanner, ";");
}

/* What the initial state declares with a type is a global variable, of exactly that size. */
static void adopt_declared_locations(Litmus *litmus)
{
    GHashTableIter iterator;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, litmus->locations);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        Location *location = value;
        if (location->is_declared && !location->is_array)
            location->object->bytes = location->object->element_bytes = type_bytes(location->type);
    }
}

/* The parameters have had their say. A variable that none names is in global memory. */
static void tag_remaining_locations(Litmus *litmus)
{
    GHashTableIter iterator;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, litmus->locations);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        Location *location = value;
        if (location->is_declared && location->object->tags.count == 0)
            tag_location(location, location->type, false);
    }
}

typedef struct {
    Litmus *litmus;
    /* By thread, its array of Variable. */
    GPtrArray *variables;
} Observer;

static bool observe_variable(void *context, Thread *thread, const char *name,
                             Observable *observable)
{
    const Observer *observer = context;
    const CParser finished = {.variables = g_ptr_array_index(observer->variables, thread->index)};
    const Variable *variable = c_find_variable(&finished, name);
    if (!variable)
        return false;
    /* herd would see one register where C has two variables. */
    if (variable->has_namesake || variable->is_array)
        return scanner_fail_at(&observer->litmus->scanner, ERROR_INPUT, observable->position,
                               variable->is_array ? "the array '%s' cannot be observed"
                                                  : "the thread has several variables called '%s'",
                               name);
    observable->value = variable->reg;
    observable->format = type_format(variable->type);
    observable->may_be_pointer =
        variable->type.pointer_depth > 0 ||
        (observer->litmus->has_addresses && observable->format != FORMAT_FLOAT);
    return true;
}

static Program *read_test(Litmus *litmus, bool is_opencl)
{
    Scanner *scanner = &litmus->scanner;
    g_autoptr(GPtrArray) variables =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) barrier_groups = g_hash_table_new(g_str_hash, g_str_equal);
    litmus->refuses_new_locations = true;
    litmus_read_prelude(litmus);
    adopt_declared_locations(litmus);
    while (!litmus_code_ends(litmus)) {
        if (scanner_accept(scanner, "#include")) {
            scanner_take_until(scanner, "\n");
            continue;
        }
        scanner_accept(scanner, "void");
        Thread *thread = thread_heading_read(scanner, litmus->program);
        if (!thread)
            return NULL;
        g_autoptr(GHashTable) addressed_names = g_hash_table_new(g_str_hash, g_str_equal);
        CParser parser = {litmus, scanner,           is_opencl,      barrier_groups,
                          thread, g_ptr_array_new(), addressed_names};
        g_ptr_array_add(variables, parser.variables);
        read_function(&parser);
    }
    tag_remaining_locations(litmus);
    return litmus_finish(litmus, observe_variable, &(Observer){litmus, variables});
}

static Program *read_source(const Source *source, bool is_opencl, GError **error)
{
    static const LitmusSyntax syntax = {&source_vocabulary};
    GError *failure = NULL;
    g_autoptr(Litmus) litmus = litmus_new(source, &syntax, &failure);
    Program *program = read_test(litmus, is_opencl);
    if (failure)
        g_propagate_error(error, failure);
    return program;
}

static Program *read_c(const Source *source, GError **error)
{
    return read_source(source, false, error);
}

static Program *read_opencl(const Source *source, GError **error)
{
    return read_source(source, true, error);
}

const Dialect c_dialect = {
    .name = "C litmus",
    .headers = (const char *const[]){"C", NULL},
    .models =
        (const char *const[]){"rc11", "c11", "sc", "llvm", "opencl", "hsa", "ptx", "ptx-6.0", NULL},
    .read = read_c,
};

const Dialect opencl_dialect = {
    .name = "OpenCL C litmus",
    .headers = (const char *const[]){"OPENCL", "OpenCL", NULL},
    .models = (const char *const[]){"opencl", NULL},
    .read = read_opencl,
};
