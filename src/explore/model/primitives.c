/* The images under po, rf, co and their kin, read from the history's own links. */
#include "explore/model/image.h"

static bool add_thread_image(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                             const uint64_t *set, uint64_t *image)
{
    const History *history = evaluator->history;
    EMPTY_SET(rest, evaluator);
    bits_add_common(rest, set, set, evaluator->words);
    FOR_EACH_EVENT (event, rest, evaluator) {
        if (history->events[event].thread == NO_INDEX) {
            if (kind == FORMULA_INT)
                bit_add(image, event);
            continue;
        }
        const uint64_t *own = history->threads[history->events[event].thread].events;
        uint64_t has_begun = 0;
        for (unsigned word = 0; word < evaluator->words; word++) {
            uint64_t members = rest[word] & own[word];
            uint64_t wanted = UINT64_MAX;
            if (kind == FORMULA_PO && direction == FORWARD)
                wanted = has_begun | (members ^ (0 - members));
            else if (kind == FORMULA_PO && word >= event / WORD_BITS)
                wanted = word > event / WORD_BITS ? 0 : (UINT64_C(1) << event % WORD_BITS) - 1;
            has_begun |= members ? UINT64_MAX : 0;
            image[word] |= own[word] & wanted;
            rest[word] &= ~members;
        }
    }
    return true;
}

static bool add_scope_image(const Evaluator *evaluator, Scope scope, const uint64_t *set,
                            uint64_t *image)
{
    const History *history = evaluator->history;
    EMPTY_SET(rest, evaluator);
    bits_add_common(rest, set, set, evaluator->words);
    FOR_EACH_EVENT (event, rest, evaluator) {
        bit_add(image, event);
        if (history->events[event].thread == NO_INDEX)
            continue;
        unsigned instance =
            history->threads[history->events[event].thread].identity->placement.instance[scope];
        for (uint32_t i = 0; i < history->started_count; i++) {
            const ThreadHistory *thread = &history->threads[history->started[i]];
            for (unsigned word = 0;
                 thread->identity->placement.instance[scope] == instance && word < evaluator->words;
                 word++) {
                image[word] |= thread->events[word];
                rest[word] &= ~thread->events[word];
            }
        }
    }
    return true;
}

static void add_accesses(const History *history, uint32_t last, uint64_t *image)
{
    for (uint32_t event = last; event != NO_INDEX; event = history->events[event].previous_here)
        bit_add(image, event);
}

/* The making and the freeing of an allocation overlap each of its locations. */
static bool add_overlapping(const History *history, uint32_t event, uint64_t *image)
{
    const MemoryLocation *location = history->events[event].location;
    if (!location)
        return false;
    add_accesses(history, history_at(history, location)->last, image);
    add_accesses(history, history_lifetime(history, location), image);
    for (uint32_t other = 0; !location->bytes && other < history->count; other++) {
        const MemoryLocation *part = history->events[other].location;
        if (part && part->allocation == location->allocation)
            bit_add(image, other);
    }
    return true;
}

/* Backward along rf, and either way along rmw, an event has at most one neighbour. */
static uint32_t neighbour(const History *history, FormulaKind kind, Direction direction,
                          uint32_t index)
{
    const HistoryEvent *event = &history->events[index];
    if (kind == FORMULA_RF)
        return event->source;
    if (direction == BACKWARD)
        return event_is_update_write(event) ? event->previous : NO_INDEX;
    if (!event->after || !event->after->action.is_update)
        return NO_INDEX;
    uint32_t later = history_at(history, event->location)->last;
    while (later > index && history->events[later].previous != index)
        later = history->events[later].previous_here;
    return later > index && event_is_update_write(&history->events[later]) ? later : NO_INDEX;
}

/* The reads of the writes at the places from `first` up to, but without, `end`. */
static bool add_readers(const History *history, const LocationHistory *here, uint32_t first,
                        uint32_t end, uint64_t *image)
{
    bool has_any = false;
    for (uint32_t event = here->last; event != NO_INDEX;
         event = history->events[event].previous_here) {
        uint32_t source = history->events[event].source;
        if (source != NO_INDEX && history->events[source].position - first < end - first) {
            bit_add(image, event);
            has_any = true;
        }
    }
    return has_any;
}

static bool add_neighbours(const History *history, FormulaKind kind, Direction direction,
                           uint32_t index, uint64_t *image)
{
    const HistoryEvent *event = &history->events[index];
    if (kind == FORMULA_RMW || (kind == FORMULA_RF && direction == BACKWARD)) {
        uint32_t other = neighbour(history, kind, direction, index);
        if (other != NO_INDEX)
            bit_add(image, other);
        return other != NO_INDEX;
    }
    bool starts_at_read = kind == FORMULA_FR && direction == FORWARD;
    if (event->kind != (starts_at_read ? ACTION_READ : ACTION_WRITE))
        return false;
    const LocationHistory *here = history_at(history, event->location);
    uint32_t position = history->events[starts_at_read ? event->source : index].position;
    if (kind == FORMULA_RF)
        return add_readers(history, here, position, position + 1, image);
    if (kind == FORMULA_FR && direction == BACKWARD)
        return add_readers(history, here, 0, position, image);
    uint32_t first = direction == FORWARD ? position + 1 : 0;
    uint32_t end = direction == FORWARD ? here->write_count : position;
    for (uint32_t i = first; i < end; i++)
        bit_add(image, here->writes[i]);
    return first < end;
}

static bool add_own_events(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                           uint32_t event, uint64_t *image)
{
    const ThreadHistory *thread =
        &evaluator->history->threads[evaluator->history->events[event].thread];
    uint32_t middle = event / WORD_BITS;
    uint64_t below = (UINT64_C(1) << event % WORD_BITS) - 1;
    if (kind == FORMULA_INT || direction == BACKWARD) {
        for (uint32_t word = 0; word < middle; word++)
            image[word] |= ((const volatile uint64_t *)thread->events)[word];
        image[middle] |= thread->events[middle] & (kind == FORMULA_INT ? UINT64_MAX : below);
    }
    if (kind == FORMULA_INT || direction == FORWARD) {
        image[middle] |= thread->events[middle] & ~below << 1;
        for (uint32_t word = middle + 1; word <= thread->last / WORD_BITS; word++)
            image[word] |= ((const volatile uint64_t *)thread->events)[word];
    }
    return kind == FORMULA_INT || direction == BACKWARD || event != thread->last;
}

bool add_primitive_event_image(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                               uint32_t event, uint64_t *image)
{
    const History *history = evaluator->history;
    if (kind == FORMULA_LOC)
        return add_overlapping(history, event, image);
    if ((kind == FORMULA_PO || kind == FORMULA_INT) && history->events[event].before)
        return add_own_events(evaluator, kind, direction, event, image);
    if (kind == FORMULA_PO || kind >= FORMULA_INT) {
        EMPTY_SET(one, evaluator);
        bit_add(one, event);
        return add_primitive_image(evaluator, kind, direction, one, image);
    }
    uint32_t top = history->count - 1;
    bool drops_any = kind != FORMULA_RMW && evaluator->edges != EDGES_ALL;
    if (drops_any && direction == BACKWARD && event == top)
        return false;
    bool hides_top = drops_any && direction == FORWARD && !bit_has(image, top);
    bool has_any = add_neighbours(history, kind, direction, event, image);
    if (hides_top)
        bit_remove(image, top);
    return has_any;
}

bool add_primitive_image(const Evaluator *evaluator, FormulaKind kind, Direction direction,
                         const uint64_t *set, uint64_t *image)
{
    if (kind == FORMULA_PO || kind == FORMULA_INT)
        return add_thread_image(evaluator, kind, direction, set, image);
    if (kind > FORMULA_INT)
        return add_scope_image(evaluator, SCOPE_WAVEFRONT + (kind - FORMULA_WAVEFRONT), set, image);
    bool has_any = false;
    FOR_EACH_EVENT (event, set, evaluator)
        has_any |= add_primitive_event_image(evaluator, kind, direction, event, image);
    return has_any;
}
