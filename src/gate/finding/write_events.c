/* A counterexample in the target's dialect, an event at a time. Dependencies through the condition
 * of a select are left out, which can only allow more than the function does. */
#include "gate/finding/table.h"
#include "lang/event_syntax.h"

#include <string.h>

#define NO_REGISTER UINT32_MAX

typedef struct {
    Table *table;
    const EventSyntax *syntax;
    const Execution *execution;
    const Graph *graph;
    /* By event: the register of its value, and whether a branch has tested that. */
    unsigned *registers;
    bool *is_tested;
    unsigned next_register;
    unsigned labels;
    /* Of the event at hand. */
    unsigned event;
    const char *address;
} Writer;

static const Event *event_at(const Writer *writer, unsigned index)
{
    return &writer->graph->events[index];
}

static bool relates(const Writer *writer, Primitive relation, unsigned from, unsigned to)
{
    return to < writer->graph->event_count &&
           matrix_has(writer->graph->primitives[relation].always, from, to);
}

/* The event at hand, or the write of the instruction whose read that is. */
static unsigned last_event(const Writer *writer)
{
    return writer->event +
           (event_at(writer, writer->event)->kind == EVENT_READ &&
            relates(writer, PRIMITIVE_RMW, writer->event, writer->event + 1) &&
            relates(writer, PRIMITIVE_SAME_INSTANCE, writer->event, writer->event + 1));
}

static const char *value_of(const Writer *writer, unsigned event)
{
    return arena_strdup(
        writer->table->arena,
        bits_digits(writer->execution->values[event_at(writer, event)->value], 10).text);
}

static void add_cells(Writer *writer, const char *code, unsigned number)
{
    const EventSyntax *syntax = writer->syntax;
    Arena *arena = writer->table->arena;
    const Event *event = event_at(writer, writer->event);
    const char *scope = syntax->scopes[event->instr->scope];
    const char *const words[][2] = {
        {"{r}", arena_printf(arena, "%s%u%s", syntax->prefix, number, syntax->suffix)},
        {"{n}", value_of(writer, last_event(writer))},
        {"{e}", value_of(writer, writer->event)},
        {"{x}", event->kind == EVENT_FENCE
                    ? ""
                    : execution_place_name(arena, writer->execution, writer->event)},
        {"{a}", writer->address},
        {"{s}", scope ? scope : ""},
        {"{l}", arena_printf(arena, "LC%02u", writer->labels)},
    };
    g_autoptr(GString) text = g_string_new(code);
    writer->labels += strstr(code, "{l}") != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_string_replace(text, words[i][0], words[i][1], 0);
    g_auto(GStrv) cells = g_strsplit(text->str, "; ", -1);
    for (char **cell = cells; *cell; cell++)
        g_ptr_array_add(writer->table->columns[event->thread], g_strdup(*cell));
}

static const char *hold_address(const Writer *writer)
{
    Arena *arena = writer->table->arena;
    const char *name = execution_place_name(arena, writer->execution, writer->event);
    const char *holder =
        arena_printf(arena, "%%%s%u", name, event_at(writer, writer->event)->thread);
    const char *entry = arena_printf(arena, "%s=%s", holder, name);
    if (!g_ptr_array_find_with_equal_func(writer->table->initial, entry, g_str_equal, NULL))
        g_ptr_array_add(writer->table->initial, g_strdup(entry));
    return holder;
}

static void add_dependencies(Writer *writer, Primitive relation, const char *code)
{
    unsigned last = last_event(writer);
    for (unsigned read = 0; code && read < writer->event; read++) {
        if (writer->registers[read] == NO_REGISTER ||
            !relates(writer, relation, read, relation == PRIMITIVE_DATA ? last : writer->event) ||
            (relation == PRIMITIVE_CTRL && writer->is_tested[read]))
            continue;
        add_cells(writer, code, writer->registers[read]);
        writer->is_tested[read] |= relation == PRIMITIVE_CTRL;
        if (relation == PRIMITIVE_ADDR)
            writer->address = writer->syntax->dependent_address;
    }
}

/* NULL if there is none. */
static const char *find_code(const Writer *writer)
{
    const Event *event = event_at(writer, writer->event);
    unsigned last = last_event(writer);
    OperationKind kind = last > writer->event         ? OPERATION_EXCHANGE
                         : event->kind == EVENT_READ  ? OPERATION_LOAD
                         : event->kind == EVENT_WRITE ? OPERATION_STORE
                                                      : OPERATION_FENCE;
    const char *code = NULL;
    unsigned most = 0;
    for (const EventRow *row = writer->syntax->rows; row->code; row++) {
        TagSet wanted = tags_of(row->tags);
        bool fits = row->kind == kind && (!code || wanted.count > most);
        for (unsigned i = 0; i < wanted.count; i++)
            fits &= tags_have_tag(&event->instr->tags, wanted.tags[i]) ||
                    tags_have_tag(&event_at(writer, last)->instr->tags, wanted.tags[i]);
        code = fits ? row->code : code;
        most = fits ? wanted.count : most;
    }
    if (code || kind != OPERATION_FENCE || event->instr->tags.count != 1)
        return code;
    g_autofree char *name = g_ascii_strdown(g_quark_to_string(event->instr->tags.tags[0]), -1);
    char *dot = strchr(name, '.');
    if (dot)
        *dot = ' ';
    return arena_strdup(writer->table->arena, g_strdelimit(name, ".", ','));
}

static bool write_event(Writer *writer, GError **error)
{
    const EventSyntax *syntax = writer->syntax;
    const Event *event = event_at(writer, writer->event);
    const char *code = find_code(writer);
    if (!code)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "a test has no instruction for one of the events");
    writer->address = strstr(code, "{a}") ? hold_address(writer) : "";
    add_dependencies(writer, PRIMITIVE_CTRL, syntax->control_dependency);
    if (event_at(writer, last_event(writer))->kind == EVENT_WRITE && syntax->set_value) {
        add_cells(writer, syntax->set_value, 0);
        add_dependencies(writer, PRIMITIVE_DATA, syntax->data_dependency);
    }
    if (*writer->address)
        add_dependencies(writer, PRIMITIVE_ADDR, syntax->address_dependency);
    add_cells(writer, code, writer->next_register);
    if (!strstr(code, "{r}"))
        return true;
    if (writer->next_register > syntax->last_register)
        return fail_in(error, ERROR_LIMIT, NULL, "a test has too few registers for all the reads");
    const char *value = event->kind == EVENT_READ
                            ? value_of(writer, writer->event)
                            : arena_printf(writer->table->arena, "%u", syntax->success);
    g_ptr_array_add(writer->table->equations,
                    g_strdup_printf("%u:%s%u=%s", event->thread, syntax->observed_prefix,
                                    writer->next_register, value));
    writer->registers[writer->event] = writer->next_register++;
    return true;
}

char *instance_write_events(const Instance *instance, const Target *target,
                            const Execution *execution, const char *title, GError **error)
{
    const Graph *graph = execution->graph;
    g_auto(Table) table = table_begin(instance, target);
    Writer writer = {&table,
                     target->event_syntax,
                     execution,
                     graph,
                     ARENA_NEW(table.arena, unsigned, graph->event_count),
                     ARENA_NEW(table.arena, bool, graph->event_count)};
    for (unsigned i = 0; i < graph->event_count; i++)
        writer.registers[i] = NO_REGISTER;
    for (writer.event = graph->location_count; writer.event < graph->event_count;
         writer.event = last_event(&writer) + 1) {
        if (event_at(&writer, writer.event)->thread != event_at(&writer, writer.event - 1)->thread)
            writer.next_register = target->event_syntax->first_register;
        if (!write_event(&writer, error))
            return NULL;
    }
    return table_finish(&table, title);
}
