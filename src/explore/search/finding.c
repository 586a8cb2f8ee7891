/* A copy of the history that outlives the search. */
#include "explore/search/searcher.h"

static const char *own_function(const Searcher *searcher, const ThreadState *state)
{
    g_autoptr(GArray) stack = state_stack(searcher->states, state);
    for (unsigned i = stack->len; i-- > 0;) {
        const StackLine *line = &g_array_index(stack, StackLine, i);
        if (line->line.origin == ORIGIN_PROGRAM)
            return line->function;
    }
    return NULL;
}

static FoundThread copy_thread(const Searcher *searcher, const ThreadHistory *thread)
{
    const HistoryEvent *events = searcher->history->events;
    const char *function = own_function(searcher, thread->state);
    for (uint32_t index = thread->last; !function && index != NO_INDEX;
         index = events[index].previous)
        function = own_function(searcher, events[index].before);
    return (FoundThread){
        thread->identity,      function,
        thread->state->action, state_stack(searcher->states, thread->state),
        thread->last,          thread->waits ? events[thread->last].round_start : NO_INDEX};
}

Finding *finding_new(const Searcher *searcher, Finding finding)
{
    const History *history = searcher->history;
    g_autofree uint32_t *places = g_new(uint32_t, history->thread_capacity);
    finding.is_of_kernel = searcher->options->run.code->launch;
    finding.threads = g_array_new(false, false, sizeof(FoundThread));
    finding.events = g_array_new(false, false, sizeof(FoundEvent));
    for (uint32_t i = 0; i < history->started_count; i++) {
        FoundThread thread = copy_thread(searcher, &history->threads[history->started[i]]);
        g_array_append_val(finding.threads, thread);
        places[history->started[i]] = i;
    }
    finding.thread = finding.thread == NO_INDEX ? NO_INDEX : places[finding.thread];
    unsigned class_count = 0;
    const EventClass *classes = registry_classes(searcher->registry, &class_count);
    for (const HistoryEvent *event = history->events; event < history->events + history->count;
         event++) {
        FoundEvent found = {event->before ? event->before->action
                                          : (Action){ACTION_WRITE, .location = event->location},
                            *event->value,
                            event->before ? places[event->thread] : NO_INDEX,
                            event->previous,
                            event->source,
                            event->position,
                            event->variant,
                            classes[event->class]};
        g_array_append_val(finding.events, found);
    }
    return g_memdup2(&finding, sizeof finding);
}

void finding_free(Finding *finding)
{
    if (!finding)
        return;
    for (unsigned i = 0; i < finding->threads->len; i++)
        g_array_unref(g_array_index(finding->threads, FoundThread, i).stack);
    g_array_unref(finding->threads);
    g_array_unref(finding->events);
    g_free(finding);
}
