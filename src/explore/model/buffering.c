#include "explore/model/buffering.h"

#include <string.h>

/* An axiom forbids a `path` from a read to a write, and then a step `back`. */
typedef struct {
    const Formula *path;
    const Formula *back;
} Circuit;

struct BufferingWatch {
    Evaluator *evaluator;
    Registry *registry;
    bool flags_races;
    /* Of Circuit; and of BufferingRace, to spare the registry's lock. */
    GArray *circuits;
    GArray *noted;
};

BufferingWatch *buffering_watch_new(Evaluator *evaluator, Registry *registry, bool flags_races)
{
    BufferingWatch *watch = g_new(BufferingWatch, 1);
    *watch = (BufferingWatch){evaluator, registry, flags_races,
                              g_array_new(false, false, sizeof(Circuit)),
                              g_array_new(false, false, sizeof(BufferingRace))};
    return watch;
}

void buffering_watch_free(BufferingWatch *watch)
{
    if (!watch)
        return;
    g_array_unref(watch->circuits);
    g_array_unref(watch->noted);
    g_free(watch);
}

/* Whether the formula may lead from a read by way of the write that it now takes. */
static bool uses_source(const Formula *formula, GHashTable *visited)
{
    if (!formula || !formula->uses_communication || !g_hash_table_add(visited, (Formula *)formula))
        return false;
    return formula->kind == FORMULA_FR || formula->kind == FORMULA_INVERSE ||
           uses_source(formula->left, visited) || uses_source(formula->right, visited);
}

static void add_circuit(BufferingWatch *watch, Circuit circuit)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    if (circuit.back->uses_communication && !uses_source(circuit.path, visited))
        g_array_append_val(watch->circuits, circuit);
}

void buffering_watch_add_axiom(BufferingWatch *watch, const Formula *formula)
{
    if (formula->kind == FORMULA_UNION) {
        buffering_watch_add_axiom(watch, formula->left);
        buffering_watch_add_axiom(watch, formula->right);
    } else if (formula->kind == FORMULA_SEQUENCE) {
        add_circuit(watch, (Circuit){formula->left, formula->right});
        add_circuit(watch, (Circuit){formula->right, formula->left});
    }
}

static bool relates(Evaluator *evaluator, const Formula *formula, uint32_t from, uint32_t to)
{
    EMPTY_SET(one, evaluator);
    EMPTY_SET(image, evaluator);
    bit_add(one, to);
    return add_image(evaluator, formula, BACKWARD, one, image) && bit_has(image, from);
}

/* Whether the formula is sure to have the pair once that is in rf; or, for a pair (x, x), now. */
static bool would_relate(Evaluator *evaluator, const Formula *formula, uint32_t from, uint32_t to)
{
    const Formula *left = formula->left, *right = formula->right;
    const HistoryEvent *events = evaluator->history->events;
    if (!(formula->may[events[from].class] >> events[to].class & 1))
        return false;
    if (!formula->uses_communication)
        return relates(evaluator, formula, from, to);
    switch (formula->kind) {
    case FORMULA_RF:
        return true;
    case FORMULA_UNION:
        return would_relate(evaluator, left, from, to) || would_relate(evaluator, right, from, to);
    case FORMULA_INTERSECTION:
        return would_relate(evaluator, left, from, to) && would_relate(evaluator, right, from, to);
    case FORMULA_SEQUENCE:
        return (would_relate(evaluator, right, to, to) &&
                would_relate(evaluator, left, from, to)) ||
               (would_relate(evaluator, left, from, from) &&
                would_relate(evaluator, right, from, to));
    case FORMULA_CLOSURE:
        return would_relate(evaluator, left, from, to);
    default:
        return false;
    }
}

/* The write that the thread last read at the location, up to `last`; or NO_INDEX. */
static uint32_t last_seen(const HistoryEvent *events, uint32_t last, const MemoryLocation *location)
{
    while (last != NO_INDEX && events[last].location != location)
        last = events[last].previous;
    return last == NO_INDEX ? NO_INDEX : events[last].source;
}

/* `last` is the event before the write's operation. An update may read something else in the cycle,
 * so the path must get there without its read. */
static void note_unless_forbidden(BufferingWatch *watch, uint32_t read, uint32_t write,
                                  uint32_t last)
{
    Evaluator *evaluator = watch->evaluator;
    const HistoryEvent *events = evaluator->history->events;
    BufferingRace race = {events[read].before->action.line, events[write].before->action.line};
    if (buffering_races_have(watch->noted, &race))
        return;
    /* The write that a compare-exchange finds stands in for the one that it would make. */
    uint32_t taken = events[write].kind == ACTION_WRITE ? write : events[write].source;
    bool is_store = taken == write && !event_is_update_write(&events[write]);
    while (events[last].class == CLASS_UNSEEN && events[last].previous != NO_INDEX)
        last = events[last].previous;
    /* The write overwrites this one. So by coherence, a read that cannot take this one because it
     * comes too early cannot take the write either. */
    uint32_t seen = last_seen(events, last, events[write].location);
    evaluator_catch_up(evaluator, EDGES_ALL);
    for (unsigned i = 0; i < watch->circuits->len; i++) {
        const Circuit *circuit = &g_array_index(watch->circuits, Circuit, i);
        if (seen != NO_INDEX && events[seen].thread != events[read].thread &&
            would_relate(evaluator, circuit->back, seen, read) &&
            relates(evaluator, circuit->path, read, seen))
            return;
        if (would_relate(evaluator, circuit->back, taken, read) &&
            relates(evaluator, circuit->path, read, write) &&
            (is_store || relates(evaluator, circuit->path, read, last)))
            return;
    }
    g_array_append_val(watch->noted, race);
    registry_note_buffering_race(watch->registry, &race);
}

static bool is_watched(const BufferingWatch *watch, const HistoryEvent *event)
{
    const EventClass *class = &watch->evaluator->algebra->classes[event->class];
    return event->before->action.purpose == PURPOSE_ACCESS &&
           (!watch->flags_races || ordering_is_atomic(class->ordering) || class->is_volatile);
}

void buffering_watch_top(BufferingWatch *watch)
{
    const History *history = watch->evaluator->history;
    uint32_t top = history->count - 1, first = top;
    const HistoryEvent *events = history->events, *write = &events[top];
    if (!is_watched(watch, write))
        return;
    /* A way that ends in the read of this update has passed an earlier write to the location, and
     * was judged there. */
    uint32_t last =
        event_is_update_write(write) ? events[write->previous].previous : write->previous;
    for (uint32_t index = write->previous_here; index != NO_INDEX;
         index = events[index].previous_here) {
        if (events[index].kind == ACTION_READ && events[index].thread != write->thread &&
            (write->kind == ACTION_WRITE || events[index].after->action.is_update) &&
            history_reaches(history, index, last))
            first = index;
    }
    if (first == top)
        return;
    /* By thread: its last write to another location that some other thread reads on the way. */
    uint32_t exits[history->thread_capacity];
    memset(exits, 0, sizeof exits);
    for (uint32_t index = top; index-- > first;) {
        const HistoryEvent *read = &events[index];
        if (read->kind != ACTION_READ || !history_reaches(history, index, last))
            continue;
        uint32_t writer = events[read->source].thread;
        if (read->location != write->location && writer != NO_INDEX && writer != read->thread)
            exits[writer] = MAX(exits[writer], read->source);
        else if (read->location == write->location && read->thread != write->thread &&
                 exits[read->thread] > index && is_watched(watch, read))
            note_unless_forbidden(watch, index, top, last);
    }
}
