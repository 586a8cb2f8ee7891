#include "lang/event_syntax.h"

#include <string.h>

enum { MAX_REGISTERS = 64 };

const char *event_syntax_find(const EventSyntax *syntax, OperationKind kind, const TagSet *tags,
                              Arena *arena)
{
    const char *code = NULL;
    unsigned most = 0;
    for (const EventRow *row = syntax->rows; row->code; row++) {
        TagSet wanted = tags_of(row->tags);
        bool fits = row->kind == kind && (!code || wanted.count > most);
        for (unsigned i = 0; i < wanted.count; i++)
            fits &= tags_have_tag(tags, wanted.tags[i]);
        code = fits ? row->code : code;
        most = fits ? wanted.count : most;
    }
    if (code || kind != OPERATION_FENCE || tags->count != 1)
        return code;
    g_autofree char *name = g_ascii_strdown(g_quark_to_string(tags->tags[0]), -1);
    char *dot = strchr(name, '.');
    if (dot)
        *dot = ' ';
    return arena_strdup(arena, g_strdelimit(name, ".", ','));
}

void event_writer_begin_thread(EventWriter *writer, unsigned thread, GPtrArray *cells)
{
    writer->thread = thread;
    writer->cells = cells;
    writer->register_count = 0;
    writer->tested = 0;
}

static unsigned register_number(const EventWriter *writer, RegisterSet set)
{
    return writer->syntax->first_register + (set ? (unsigned)__builtin_ctzll(set) : 0);
}

static void add_cells(EventWriter *writer, const char *code, const WrittenEvent *event,
                      RegisterSet operand, const char *address)
{
    const EventSyntax *syntax = writer->syntax;
    const char *const words[][2] = {
        {"{r}", arena_printf(writer->arena, "%s%u%s", syntax->prefix,
                             register_number(writer, operand), syntax->suffix)},
        {"{n}", event->written},
        {"{e}", event->read},
        {"{x}", address},
        {"{a}", address},
        {"{s}", syntax->scopes[event->scope]},
        {"{l}", arena_printf(writer->arena, "LC%02u", writer->labels)},
    };
    g_autoptr(GString) text = g_string_new(code);
    writer->labels += strstr(code, "{l}") != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_string_replace(text, words[i][0], words[i][1] ? words[i][1] : "", 0);
    g_auto(GStrv) cells = g_strsplit(text->str, "; ", -1);
    for (char **cell = cells; *cell; cell++)
        g_ptr_array_add(writer->cells, g_strdup(*cell));
}

void event_writer_add_code(EventWriter *writer, const char *code, const WrittenEvent *event,
                           RegisterSet operand)
{
    add_cells(writer, code, event, operand, NULL);
}

static const char *hold_address(const EventWriter *writer, const char *location)
{
    const char *holder = arena_printf(writer->arena, "%%%s%u", location, writer->thread);
    const char *entry = arena_printf(writer->arena, "%s=%s", holder, location);
    if (!g_ptr_array_find_with_equal_func(writer->initial, entry, g_str_equal, NULL))
        g_ptr_array_add(writer->initial, g_strdup(entry));
    return holder;
}

static void add_for_each(EventWriter *writer, const char *code, const WrittenEvent *event,
                         RegisterSet operands)
{
    for (; code && operands; operands &= operands - 1)
        event_writer_add_code(writer, code, event, operands);
}

bool event_writer_add(EventWriter *writer, const WrittenEvent *event, RegisterSet *result,
                      GError **error)
{
    const EventSyntax *syntax = writer->syntax;
    *result = 0;
    if (strstr(event->code, "{r}")) {
        if (writer->register_count == MAX_REGISTERS ||
            syntax->first_register + writer->register_count > syntax->last_register)
            return fail_in(error, ERROR_LIMIT, NULL,
                           "a test has too few registers for all the reads");
        *result = (RegisterSet)1 << writer->register_count++;
    }
    add_for_each(writer, syntax->control_dependency, event, event->control_from & ~writer->tested);
    writer->tested |= event->control_from;
    if ((event->kind == OPERATION_STORE || event->kind == OPERATION_EXCHANGE) &&
        syntax->set_value) {
        event_writer_add_code(writer, syntax->set_value, event, 0);
        add_for_each(writer, syntax->data_dependency, event, event->value_from);
    }
    const char *address = event->kind == OPERATION_FENCE ? NULL
                          : strstr(event->code, "{a}")   ? hold_address(writer, event->location)
                                                         : event->location;
    for (RegisterSet rest = event->address_from; address && syntax->address_dependency && rest;
         rest &= rest - 1) {
        add_cells(writer, syntax->address_dependency, event, rest, address);
        address = syntax->dependent_address;
    }
    add_cells(writer, event->code, event, *result, address);

    bool is_status = event->kind == OPERATION_STORE;
    if (*result && (is_status || !event->is_unobserved))
        g_ptr_array_add(writer->equations,
                        g_strdup_printf("%u:%s%u=%s", writer->thread, syntax->observed_prefix,
                                        register_number(writer, *result),
                                        is_status
                                            ? arena_printf(writer->arena, "%u", syntax->success)
                                            : event->read));
    return true;
}
