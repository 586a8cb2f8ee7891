#include "lang/c/c.h"

#include "lang/c/linux/kernel.h"
#include "lang/c/preprocess.h"
#include "program/arithmetic.h"
#include "syntax/asm.h"
#include "syntax/initial.h"
#include "syntax/scope_tree.h"

#include <string.h>

/* herd's C tests use atomic functions on plain ints, so only OpenCL's types say what is atomic. */
static void tag_location(Location *location, ValueType type, bool is_opencl)
{
    TagSet *tags = &location->object->tags;
    if (is_opencl && type.pointer_depth == 0 && !c_is_atomic(type))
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
    Literal literal = {
        (Bits)signed_bits(object_initial(object, 0, object->bytes), 8 * object->bytes),
        location->starts_as_float};
    Bits value = type_width(type) == 1 ? literal.bits != 0 : literal.bits;
    if (type_format(type) == FORMAT_FLOAT)
        value = float_to_bits(literal_as_double(&literal), type.bits);
    else if (literal.is_float)
        c_fail(parser, ERROR_INPUT, position, "'%s' starts as a float", object->name);
    location->has_type = true;
    location->type = type;
    object_resize(parser->litmus->program, object, type_bytes(type), position, NULL);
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
    tag_location(location, type, parser->test->is_opencl);
}

/* A parameter points to the location of the same name. */
static void read_parameter(CParser *parser)
{
    ValueType type;
    Position position;
    const char *name = c_read_parameter(parser, &type, &position);
    if (!name)
        return;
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

/* The caller owns the result, which is NULL after some failures. */
static Frame *read_thread(Litmus *litmus, CTest *test)
{
    Scanner *scanner = &litmus->scanner;
    Thread *thread = thread_heading_read(scanner, litmus->program);
    if (!thread || !scanner_expect(scanner, "("))
        return NULL;
    scanner->comments = COMMENT_C;
    Scanner ahead = *scanner;
    CParser parser = {litmus, scanner, test, thread, c_frame_new(&ahead)};
    declare_initial_registers(&parser);
    if (!scanner_sees(scanner, ")")) {
        do
            read_parameter(&parser);
        while (scanner_accept(scanner, ","));
    }
    c_read_body(&parser);
    c_publish_variables(&parser);
    if (test->kernel)
        linux_limit_control(&parser);
    scanner->comments = COMMENT_C | COMMENT_ML;
    return parser.frame;
}

/* What is declared with a type is a global variable, of exactly that size. It is in global memory
 * unless its type or a parameter has said otherwise. */
static void finish_declared_locations(Litmus *litmus, bool is_opencl)
{
    GHashTableIter iterator;
    void *value = NULL;
    g_hash_table_iter_init(&iterator, litmus->locations);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        Location *location = value;
        if (location->is_declared && !location->is_array)
            location->object->bytes = location->object->element_bytes = type_bytes(location->type);
        ValueType type = location->type;
        type.qualifiers |= QUALIFIER_GLOBAL;
        if (location->is_declared && location->object->tags.count == 0)
            tag_location(location, type, is_opencl);
    }
}

typedef struct {
    Litmus *litmus;
    CTest test;
    /* Of Frame, by thread. */
    GPtrArray *frames;
} Reader;

static bool observe_variable(void *context, Thread *thread, const char *name,
                             Observable *observable)
{
    const Reader *reader = context;
    const Variable *variable =
        c_find_variable(g_ptr_array_index(reader->frames, thread->index), name);
    if (!variable && reader->test.kernel) {
        program_warn(reader->litmus->program, observable->position,
                     "P%u has no variable '%s', so it is taken to be 0, as in herd", thread->index,
                     name);
        observable->value = thread_constant(thread, type_width(linux_word), 0);
        return true;
    }
    if (!variable)
        return false;
    /* herd would see one register where C has two variables. */
    if (variable->has_namesake || variable->is_array)
        return scanner_fail_at(&reader->litmus->scanner, ERROR_INPUT, observable->position,
                               variable->is_array ? "the array '%s' cannot be observed"
                                                  : "the thread has several variables called '%s'",
                               name);
    observable->value = variable->reg;
    observable->format = type_format(variable->type);
    observable->may_be_pointer =
        variable->type.pointer_depth > 0 ||
        (reader->litmus->has_addresses && observable->format != FORMAT_FLOAT);
    return true;
}

static void skip_storage_classes(Scanner *scanner)
{
    static const char *const words[] = {"inline", "static", "inline", "kernel", "__kernel"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        scanner_accept(scanner, words[i]);
}

static bool sees_type_definition(Scanner *scanner)
{
    Scanner ahead = *scanner;
    if (scanner_accept(&ahead, "struct") && scanner_accept(&ahead, "srcu_struct"))
        return false;
    return scanner_sees(scanner, "typedef") || scanner_sees(scanner, "struct") ||
           scanner_sees(scanner, "union") || scanner_sees(scanner, "enum");
}

/* A description may hold the name of a type too, but hardly a declarator after it. */
static bool sees_declaration(Scanner ahead)
{
    ValueType type;
    skip_storage_classes(&ahead);
    if (sees_type_definition(&ahead))
        return true;
    if (!type_accept(&ahead, &type))
        return false;
    type_read_stars(&ahead, type);
    return scanner_accept_name(&ahead) && !scanner_at_end(&ahead) &&
           strchr("(@[=,;", scanner_peek(&ahead));
}

/* A thread, a helper, a global variable or the initial state. */
static void read_definition(Reader *reader)
{
    Litmus *litmus = reader->litmus;
    Scanner *scanner = &litmus->scanner;
    skip_storage_classes(scanner);
    Scanner declarator = *scanner;
    ValueType type = c_void;
    bool has_type = litmus_accept_type(litmus, &declarator, &type);
    type = type_read_stars(&declarator, type);
    Position position = scanner_position(&declarator);
    Scanner rest = declarator;
    const char *name = scanner_accept_name(&rest);
    unsigned number = 0;

    if (sees_type_definition(scanner)) {
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "'%s' is not supported", name);
    } else if (reader->frames->len == 0 && scanner_sees(scanner, "{")) {
        initial_state_read(litmus);
    } else if (!has_type || (name && asm_numbered_name(name, "P", G_MAXUINT, &number))) {
        *scanner = declarator;
        Frame *frame = read_thread(litmus, &reader->test);
        if (frame)
            g_ptr_array_add(reader->frames, frame);
    } else if (name && scanner_accept(&rest, "(")) {
        *scanner = rest;
        c_define_helper(&reader->test, scanner, name, type, position);
    } else {
        initial_entry_read(litmus);
        scanner_expect(scanner, ";");
    }
    scanner_accept(scanner, ";");
}

static Program *read_test(Litmus *litmus, bool is_opencl, Kernel *kernel)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)c_frame_free);
    g_autoptr(GHashTable) barrier_groups = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) helpers = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {litmus, {is_opencl, kernel, barrier_groups, helpers}, frames};
    litmus->refuses_new_locations = !kernel;
    litmus->has_addresses = kernel != NULL;
    litmus_read_prelude(litmus);
    while (!litmus_code_ends(litmus))
        read_definition(&reader);
    c_refuse_unused_helpers(&reader.test, &litmus->scanner);
    finish_declared_locations(litmus, is_opencl);
    return litmus_finish(litmus, observe_variable, &reader);
}

Program *c_read(const Source *source, bool is_opencl, Kernel *kernel, GError **error)
{
    const LitmusSyntax syntax = {
        kernel ? &linux_vocabulary : &source_vocabulary, .sees_code = sees_declaration,
        .accept_type = kernel ? linux_accept_type : NULL, .context = kernel};
    g_autoptr(Source) expanded = c_preprocess(source, error);
    if (!expanded)
        return NULL;
    GError *failure = NULL;
    g_autoptr(Litmus) litmus = litmus_new(expanded, &syntax, &failure);
    Program *program = read_test(litmus, is_opencl, kernel);
    if (failure)
        g_propagate_error(error, failure);
    return program;
}

static Program *read_c(const Source *source, GError **error)
{
    return c_read(source, false, NULL, error);
}

static Program *read_opencl(const Source *source, GError **error)
{
    return c_read(source, true, NULL, error);
}

const Dialect c_dialect = {
    .name = "C litmus",
    .headers = (const char *const[]){"C", NULL},
    .models = (const char *const[]){"rc11", "c11", "cpp20", "sc", "llvm", "opencl", "hsa", "ptx",
                                    "ptx-6.0", NULL},
    .read = read_c,
};

const Dialect opencl_dialect = {
    .name = "OpenCL C litmus",
    .headers = (const char *const[]){"OPENCL", "OpenCL", NULL},
    .models = (const char *const[]){"opencl", NULL},
    .read = read_opencl,
};
