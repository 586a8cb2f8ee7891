#include "lang/c/parser.h"

#include "base/limits.h"
#include "base/suggest.h"

#include <string.h>

/* An '&' after a name or a number is the binary one. Any other may be unary, and a wrong guess only
 * moves a variable to private memory, where it behaves the same. */
static void find_addressed_names(Scanner *scanner, GHashTable *names)
{
    bool follows_operand = false;
    for (size_t depth = 0; !scanner_at_end(scanner);) {
        if (c_accept_herd_comment(scanner))
            continue;
        const char *word = scanner_accept_name(scanner);
        if (word) {
            follows_operand = strcmp(word, "return") != 0;
            continue;
        }
        char next = scanner_peek(scanner);
        bool is_conjunction = scanner_accept(scanner, "&&");
        scanner->at += !is_conjunction;
        if (next == '&' && !is_conjunction && !follows_operand) {
            while (scanner_accept(scanner, "(")) {
            }
            word = scanner_accept_name(scanner);
            if (word)
                g_hash_table_add(names, (char *)word);
        } else if (next == '{') {
            depth++;
        } else if (next == '}' && depth-- <= 1) {
            return;
        }
        follows_operand = word || g_ascii_isdigit(next);
    }
}

Frame *c_frame_new(Scanner *function)
{
    Frame *frame = g_new0(Frame, 1);
    frame->variables = g_ptr_array_new();
    frame->addressed_names = g_hash_table_new(g_str_hash, g_str_equal);
    frame->labels = g_hash_table_new(g_str_hash, g_str_equal);
    Scanner ahead = *function;
    ahead.comments = COMMENT_C;
    find_addressed_names(&ahead, frame->addressed_names);
    function->at = ahead.at;
    return frame;
}

void c_frame_free(Frame *frame)
{
    g_hash_table_unref(frame->labels);
    g_hash_table_unref(frame->addressed_names);
    g_ptr_array_unref(frame->variables);
    g_free(frame);
}

/* As in herd, a variable outlives its block, unless a visible one has its name. */
Variable *c_find_variable(const Frame *frame, const char *name)
{
    Variable *found = NULL;
    for (unsigned i = 0; i < frame->variables->len; i++) {
        Variable *variable = g_ptr_array_index(frame->variables, i);
        if (strcmp(variable->name, name) != 0)
            continue;
        if (!found || !found->is_in_scope ||
            (variable->is_in_scope && variable->depth >= found->depth))
            found = variable;
    }
    return found;
}

static bool same_type(ValueType left, ValueType right)
{
    return left.bits == right.bits && left.format == right.format &&
           left.pointer_depth == right.pointer_depth;
}

static Variable *add_variable(CParser *parser, const char *name, ValueType type, uint64_t length,
                              Position position)
{
    if (parser->frame->variables->len >= MAX_OBJECTS) {
        c_fail(parser, ERROR_LIMIT, position, "more variables than the limit of %d", MAX_OBJECTS);
        return NULL;
    }
    Thread *thread = parser->thread;
    Variable *variable = ARENA_NEW(thread->arena, Variable, 1);
    *variable =
        (Variable){name, type, thread_temporary(thread, type_width(type)), .is_array = length > 0};
    if (variable->is_array || g_hash_table_contains(parser->frame->addressed_names, name)) {
        uint64_t count = CLAMP(length, 1, (uint64_t)MAX_OBJECT_BYTES + 1);
        variable->object = program_add_object(
            parser->litmus->program, arena_printf(thread->arena, "%u:%s", thread->index, name),
            count * type_bytes(type), position, parser->scanner->error);
        if (!variable->object)
            return NULL;
        variable->object->element_bytes = type_bytes(type);
        variable->object->is_private = true;
    }
    g_ptr_array_add(parser->frame->variables, variable);
    return variable;
}

Variable *c_declare(CParser *parser, const char *name, ValueType type, uint64_t length,
                    Position position)
{
    if (type_width(type) == 0)
        c_fail(parser, ERROR_INPUT, position, "a variable cannot have the type void");
    if (scanner_failed(parser->scanner))
        return NULL;

    /* The two arms of an `if` may each declare the register that the condition names. */
    Variable *earlier = c_find_variable(parser->frame, name);
    bool is_shadowed =
        earlier && earlier->is_in_scope && earlier->depth < parser->frame->block_depth;
    bool is_same = earlier && !is_shadowed && same_type(earlier->type, type) &&
                   !earlier->is_array && length == 0;
    Variable *variable = is_same ? earlier : add_variable(parser, name, type, length, position);
    if (!variable)
        return NULL;
    if (earlier && !is_same)
        earlier->has_namesake = variable->has_namesake = true;
    variable->type = type;
    variable->depth = parser->frame->block_depth;
    variable->is_in_scope = true;
    return variable;
}

static Operand object_operand(CParser *parser, const Object *object, ValueType type, bool is_array,
                              Position position)
{
    Operand operand = c_value(type, object_address(object, parser->thread, POINTER_BITS), position);
    operand.is_private = object->is_private;
    operand.is_named = !object->is_private;
    if (is_array)
        operand.type.pointer_depth++;
    else
        operand.kind = OPERAND_MEMORY;
    return operand;
}

Operand c_variable_operand(CParser *parser, const Variable *variable, Position position)
{
    if (variable->object)
        return object_operand(parser, variable->object, variable->type, variable->is_array,
                              position);
    return (Operand){OPERAND_REGISTER, variable->type, variable->reg, position};
}

Operand c_resolve_name(CParser *parser, const char *name, Position position)
{
    const Variable *variable = c_find_variable(parser->frame, name);
    if (variable)
        return c_variable_operand(parser, variable, position);
    const Location *location = g_hash_table_lookup(parser->litmus->locations, name);
    if (location && location->is_declared)
        return object_operand(parser, location->object, location->type, location->is_array,
                              position);
    if (location)
        return c_fail(parser, ERROR_INPUT, position,
                      "'%s' must be a parameter, or be declared with a type", name);

    g_autofree const char **names = g_new0(const char *, parser->frame->variables->len + 1);
    for (unsigned i = 0; i < parser->frame->variables->len; i++)
        names[i] = ((const Variable *)g_ptr_array_index(parser->frame->variables, i))->name;
    g_autofree char *hint = suggest_nearest(name, names);
    return c_fail(parser, ERROR_INPUT, position, "'%s' is not declared%s", name, hint);
}

void c_open_block(CParser *parser)
{
    parser->frame->block_depth++;
}

void c_close_block(CParser *parser)
{
    parser->frame->block_depth--;
    for (unsigned i = 0; i < parser->frame->variables->len; i++) {
        Variable *variable = g_ptr_array_index(parser->frame->variables, i);
        variable->is_in_scope &= variable->depth <= parser->frame->block_depth;
    }
}

void c_publish_variables(CParser *parser)
{
    Position end = {parser->scanner->source, parser->scanner->at - 1};
    for (unsigned i = 0; i < parser->frame->variables->len; i++) {
        const Variable *variable = g_ptr_array_index(parser->frame->variables, i);
        if (variable->object && !variable->is_array)
            emit_assign(parser->thread, end, variable->reg,
                        c_rvalue(parser, c_variable_operand(parser, variable, end)).expr);
    }
}
