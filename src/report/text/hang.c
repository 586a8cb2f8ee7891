#include "report/text/hang.h"

#include "report/event.h"

enum { MOST_ACTIONS = 4 };

static const struct {
    const char *name;
    const char *phrase;
} stall_words[] = {
    [STALL_SPINS] = {"loop", "spins for ever"},
    [STALL_AT_BARRIER] = {"barrier", "waits for ever in a barrier"},
    [STALL_SUSPENDED] = {"suspended", "is suspended for ever"},
};

/* NULL if the thread finishes. */
static const Stall *stall_of(const Execution *hang, unsigned thread)
{
    const GArray *stalls = hang->graph->stalls;
    for (unsigned i = 0; i < stalls->len; i++) {
        const Stall *stall = &g_array_index(stalls, Stall, i);
        if (stall->thread == thread && hang->values[stall->holds])
            return stall;
    }
    return NULL;
}

static void append_repeated_accesses(GString *text, const Execution *hang, unsigned thread)
{
    g_autoptr(Arena) arena = arena_new();
    const EventWords *words = describe_events(arena, hang);
    const Relation *repeats = &hang->graph->primitives[PRIMITIVE_REPEATS];
    unsigned count = 0;
    for (unsigned i = 0; i < repeats->guarded_count && count <= MOST_ACTIONS; i++) {
        const GuardedEdge *edge = &repeats->guarded[i];
        const Event *event = &hang->graph->events[edge->from];
        if (event->thread != thread || event->kind == EVENT_FENCE ||
            !set_has(hang->executed, edge->from) || !hang->values[edge->condition])
            continue;
        g_string_append(text, count == 0 ? ", repeating " : ", ");
        g_string_append(text, count++ < MOST_ACTIONS ? words[edge->from].action : "and more");
    }
}

char *hang_description(const Outcomes *outcomes)
{
    if (!outcomes->hang)
        return NULL;
    GString *text = g_string_new(NULL);
    for (unsigned thread = 0; thread < outcomes->graph->program->threads->len; thread++) {
        const Stall *stall = stall_of(outcomes->hang, thread);
        if (!stall)
            continue;
        g_string_append_printf(text, "%sP%u %s", text->len > 0 ? "; " : "", thread,
                               stall->kind == STALL_SUSPENDED && !stall->position.source
                                   ? "never starts"
                                   : stall_words[stall->kind].phrase);
        if (stall->position.source)
            g_string_append_printf(text, " at line %u", position_line(stall->position));
        append_repeated_accesses(text, outcomes->hang, thread);
    }
    return g_string_free(text, FALSE);
}

void hang_set_verdict(json_t *line, const Outcomes *outcomes)
{
    if (!outcomes->can_finish)
        json_object_set_new(line, "finishes", json_false());
    if (outcomes->graph->options.finds_hangs)
        json_object_set_new(line, "hangs", json_boolean(outcomes->hang));
}

void hang_set_stalls(json_t *line, const Outcomes *outcomes)
{
    if (!outcomes->hang)
        return;
    json_t *stalls = json_array();
    for (unsigned thread = 0; thread < outcomes->graph->program->threads->len; thread++) {
        const Stall *stall = stall_of(outcomes->hang, thread);
        if (!stall)
            continue;
        json_t *entry =
            json_pack("{si ss}", "thread", (int)thread, "kind", stall_words[stall->kind].name);
        if (stall->position.source)
            json_object_set_new(entry, "line", json_integer(position_line(stall->position)));
        json_array_append_new(stalls, entry);
    }
    json_object_set_new(line, "hang", stalls);
}
