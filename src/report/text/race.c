#include "report/text/race.h"

#include "check/widening.h"

static void append_event(GString *text, const Execution *execution, unsigned index)
{
    const Graph *graph = execution->graph;
    const Event *event = &graph->events[index];
    g_autoptr(Arena) arena = arena_new();
    if (!event->instr) {
        g_string_append_printf(text, "the initial value of %s",
                               execution_place_name(arena, execution, index));
        return;
    }
    g_string_append_printf(text, "P%u's ", event->thread);
    if (event->kind == EVENT_READ || event->kind == EVENT_WRITE)
        g_string_append_printf(text, "%s %s", event->kind == EVENT_READ ? "read of" : "write to",
                               execution_place_name(arena, execution, index));
    else
        g_string_append(text, "fence");
    if (event->instr->position.source)
        g_string_append_printf(text, " (line %u)", position_line(event->instr->position));
}

static void append_widening(GString *text, const RaisedFlag *raised)
{
    const Widening *widening = raised->widening;
    const Graph *graph = raised->witness->graph;
    Scope named = SCOPE_NONE;
    for (unsigned i = 0; i < widening->event_count; i++) {
        Scope scope = graph->events[widening->events[i]].instr->scope;
        g_string_append(text, i == 0 ? "; " : i + 1 < widening->event_count ? ", " : " and ");
        if (scope != named)
            g_string_append_printf(text, "%s scope is too narrow for ", scope_name(scope));
        named = scope;
        append_event(text, raised->witness, widening->events[i]);
    }
    unsigned one = graph->events[raised->first].thread;
    unsigned other = graph->events[raised->second].thread;
    g_string_append_printf(text, ": it takes %s scope to ", scope_name(widening->scope));
    if (widening->scope == program_scope_between(graph->program, one, other))
        g_string_append_printf(text, "hold both P%u and P%u", one, other);
    else
        g_string_append(text, "remove the race");
}

char *flag_description(const RaisedFlag *raised)
{
    if (raised->first == NO_EVENT)
        return NULL;
    GString *text = g_string_new(NULL);
    append_event(text, raised->witness, raised->first);
    g_string_append(text, " and ");
    append_event(text, raised->witness, raised->second);
    if (raised->widening)
        append_widening(text, raised);
    return g_string_free(text, FALSE);
}
