/* A counterexample in the target's dialect, an event at a time. Dependencies through the condition
 * of a select are left out, which can only allow more than the function does. */
#include "gate/finding/table.h"
#include "lang/event_syntax.h"

typedef struct {
    EventWriter events;
    const Execution *execution;
    const Graph *graph;
    /* By event: the register of its value. */
    RegisterSet *registers;
} Writer;

static bool relates(const Writer *writer, Primitive relation, unsigned from, unsigned to)
{
    return to < writer->graph->event_count &&
           matrix_has(writer->graph->primitives[relation].always, from, to);
}

/* The event, or the write of the instruction whose read it is. */
static unsigned last_event(const Writer *writer, unsigned event)
{
    return event + (writer->graph->events[event].kind == EVENT_READ &&
                    relates(writer, PRIMITIVE_RMW, event, event + 1) &&
                    relates(writer, PRIMITIVE_SAME_INSTANCE, event, event + 1));
}

static const char *value_of(const Writer *writer, unsigned event)
{
    Bits value = writer->execution->values[writer->graph->events[event].value];
    return arena_strdup(writer->events.arena, bits_digits(value, 10).text);
}

static RegisterSet registers_before(const Writer *writer, Primitive relation, unsigned event)
{
    RegisterSet set = 0;
    for (unsigned read = 0; read < event; read++)
        set |= relates(writer, relation, read, event) ? writer->registers[read] : 0;
    return set;
}

static bool write_event(Writer *writer, unsigned index, GError **error)
{
    const Event *event = &writer->graph->events[index];
    unsigned last = last_event(writer, index);
    OperationKind kind = last > index                 ? OPERATION_EXCHANGE
                         : event->kind == EVENT_READ  ? OPERATION_LOAD
                         : event->kind == EVENT_WRITE ? OPERATION_STORE
                                                      : OPERATION_FENCE;
    TagSet tags = event->instr->tags;
    tags_add_all(&tags, &writer->graph->events[last].instr->tags);
    Arena *arena = writer->events.arena;
    WrittenEvent written = {
        event_syntax_find(writer->events.syntax, kind, &tags, arena),
        kind,
        kind == OPERATION_FENCE ? NULL : execution_place_name(arena, writer->execution, index),
        value_of(writer, last),
        value_of(writer, index),
        event->instr->scope,
        registers_before(writer, PRIMITIVE_ADDR, index),
        registers_before(writer, PRIMITIVE_DATA, last),
        registers_before(writer, PRIMITIVE_CTRL, index),
    };
    if (!written.code)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "a test has no instruction for one of the events");
    return event_writer_add(&writer->events, &written, &writer->registers[index], error);
}

char *instance_write_events(const Instance *instance, const Target *target,
                            const Execution *execution, const char *title, GError **error)
{
    const Graph *graph = execution->graph;
    g_auto(Table) table = table_begin(instance, target);
    Writer writer = {{target->event_syntax, table.arena, table.initial, table.equations},
                     execution,
                     graph,
                     ARENA_NEW(table.arena, RegisterSet, graph->event_count)};
    for (unsigned event = graph->location_count; event < graph->event_count;
         event = last_event(&writer, event) + 1) {
        unsigned thread = graph->events[event].thread;
        if (thread != graph->events[event - 1].thread)
            event_writer_begin_thread(&writer.events, thread, table.columns[thread]);
        if (!write_event(&writer, event, error))
            return NULL;
    }
    return table_finish(&table, title);
}
