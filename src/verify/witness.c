/* The threads become straight lines of loads, stores, updates and fences. Each location is an
 * object of its own, and each write has its own number for a value. */
#include "verify/witness.h"

#include "eval/replay.h"

enum { VALUE_WIDTH = 32, ADDRESS_WIDTH = 64 };

typedef struct {
    Witness *witness;
    const Finding *finding;
    const bool *is_wanted;
    const GArray *rewritings;
    /* From a MemoryLocation to its Object. */
    GHashTable *objects;
    /* By event of the finding. */
    const Instr **instructions;
} Writer;

uint32_t found_update_write(const Finding *finding, uint32_t read)
{
    for (uint32_t index = read + 1;
         found_event(finding, read)->class.role == ROLE_RMW_READ && index < finding->events->len;
         index++) {
        if (found_event(finding, index)->previous == read)
            return index;
    }
    return NO_INDEX;
}

uint32_t found_next_postponed(const Finding *finding, uint32_t index)
{
    uint32_t thread = found_event(finding, index)->thread;
    while (++index < finding->events->len) {
        const FoundEvent *event = found_event(finding, index);
        if (event->thread == thread && event->action.is_postponed)
            return event->action.kind == ACTION_CHOOSE ? NO_INDEX : index;
    }
    return NO_INDEX;
}

/* The making or freeing of an allocation matters only if it is in the race, and then it is a write
 * to the location of the other event. NULL for an event that the graph does not have. */
static const MemoryLocation *location_of(const Finding *finding, uint32_t index)
{
    const Action *action = &found_event(finding, index)->action;
    if (action->class == CLASS_UNSEEN)
        return NULL;
    if (action->kind < ACTION_ALLOCATE)
        return action->location;
    bool is_in_race =
        finding->kind == FINDING_RACE && (index == finding->first || index == finding->second);
    return is_in_race
               ? found_event(finding, finding->first + finding->second - index)->action.location
               : NULL;
}

static void set_orderings(const Writer *writer, const FoundEvent *event, Instr *instr)
{
    const LineSite *site = event->action.site;
    instr->ordering = event->class.ordering;
    instr->scope = event->class.scope;
    instr->tags = event_class_own_tags(&event->class);
    for (unsigned i = 0; writer->rewritings && i < writer->rewritings->len; i++) {
        const Rewriting *rewriting = &g_array_index(writer->rewritings, Rewriting, i);
        if (rewriting->site == site && rewriting->scope)
            instr->scope = rewriting->scope;
        if (rewriting->site == site)
            instr->ordering = site->kind == CODE_COMPARE_EXCHANGE && event->class.role == ROLE_LOAD
                                  ? rewriting->failure_ordering
                                  : rewriting->ordering;
    }
}

static bool write_event(Writer *writer, Thread *thread, uint32_t index)
{
    const FoundEvent *event = found_event(writer->finding, index);
    const MemoryLocation *location = location_of(writer->finding, index);
    if (event->action.is_update) {
        writer->instructions[index] = writer->instructions[event->previous];
        return true;
    }
    Object *object = g_hash_table_lookup(writer->objects, location);
    if (location && !object) {
        Program *program = writer->witness->program;
        g_autoptr(GError) error = NULL;
        object = program_add_object(program, arena_printf(program->arena, "m%u", location->id),
                                    VALUE_WIDTH / 8, (Position){0}, &error);
        if (!object)
            return false;
        object->tags = tags_of(event->class.marks & MARK_NOT_GLOBAL ? "LOCAL" : "GLOBAL");
        g_hash_table_insert(writer->objects, (MemoryLocation *)location, object);
    }
    const Expr *address = object ? object_address(object, thread, ADDRESS_WIDTH) : NULL;
    uint32_t write =
        event->action.kind == ACTION_READ ? found_update_write(writer->finding, index) : index;
    const Expr *value = thread_constant(thread, VALUE_WIDTH, write + 1);
    Instr *instr = NULL;
    if (!object)
        instr = emit_fence(thread, (Position){0}, NULL);
    else if (write == index)
        instr = emit_store(thread, (Position){0}, address, value);
    else if (write == NO_INDEX)
        instr = emit_load(thread, (Position){0}, thread_temporary(thread, VALUE_WIDTH), address);
    else
        instr =
            emit_rmw(thread, (Position){0}, thread_temporary(thread, VALUE_WIDTH), address, value);
    set_orderings(writer, event, instr);
    writer->instructions[index] = instr;
    return true;
}

/* Of uint32_t: the thread's events, with each access that was put off back in its place. */
static GArray *in_program_order(const Finding *finding, uint32_t thread)
{
    GArray *order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *event = found_event(finding, index);
        if (event->thread != thread)
            continue;
        if (!event->action.is_postponed)
            g_array_append_val(order, index);
        for (uint32_t late = index;
             found_postpones(event) && (late = found_next_postponed(finding, late)) != NO_INDEX;)
            g_array_append_val(order, late);
    }
    return order;
}

static bool write_threads(Writer *writer)
{
    const Finding *finding = writer->finding;
    Program *program = writer->witness->program;
    for (uint32_t number = 0; number < finding->threads->len; number++) {
        Thread *thread = NULL;
        g_autoptr(GArray) order = in_program_order(finding, number);
        for (unsigned i = 0; i < order->len; i++) {
            uint32_t index = g_array_index(order, uint32_t, i);
            const FoundEvent *event = found_event(finding, index);
            if (!writer->is_wanted[index] || found_is_launching(finding, event) ||
                (!location_of(finding, index) && event->action.kind != ACTION_FENCE))
                continue;
            g_autoptr(GError) error = NULL;
            if (!thread && (thread = program_add_thread(program, (Position){0}, &error))) {
                writer->witness->threads[thread->index] = number;
                thread->placement = found_thread(finding, number)->identity->placement;
            }
            if (!thread || !write_event(writer, thread, index))
                return false;
        }
    }
    return true;
}

static void match_events(const Writer *writer)
{
    const Graph *graph = writer->witness->graph;
    for (uint32_t index = 0; index < writer->finding->events->len; index++) {
        const FoundEvent *found = found_event(writer->finding, index);
        const Object *object = g_hash_table_lookup(writer->objects, found->action.location);
        writer->witness->events[index] = NO_EVENT;
        for (unsigned event = 0; event < graph->event_count; event++) {
            const Instr *instr = graph->events[event].instr;
            if (instr ? instr == writer->instructions[index] &&
                            (graph->events[event].kind == EVENT_READ) ==
                                (found->action.kind == ACTION_READ)
                      : found->thread == NO_INDEX && object &&
                            graph->locations[event].object == object)
                writer->witness->events[index] = event;
        }
    }
}

/* An allocation comes just after the initial write, and a freeing after all. */
static uint64_t coherence_rank(const FoundEvent *event)
{
    return event->action.kind == ACTION_ALLOCATE ? 1
           : event->action.kind == ACTION_FREE   ? UINT64_MAX
                                                 : 2 * (uint64_t)event->position;
}

static void relate_events(const Writer *writer)
{
    const Finding *finding = writer->finding;
    const unsigned *events = writer->witness->events;
    Execution *execution = writer->witness->execution;
    const Graph *graph = execution->graph;
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const FoundEvent *found = found_event(finding, index);
        const MemoryLocation *location = location_of(finding, index);
        if (events[index] == NO_EVENT || !location || found->thread == NO_INDEX)
            continue;
        uint32_t source = found->source;
        for (uint32_t other = 0; other < finding->events->len; other++) {
            const FoundEvent *write = found_event(finding, other);
            if (events[other] == NO_EVENT || write->action.kind == ACTION_READ ||
                location_of(finding, other) != location)
                continue;
            if (source == NO_INDEX && coherence_rank(write) < coherence_rank(found))
                matrix_add(execution->co, events[other], events[index]);
            if (source != NO_INDEX && write->action.kind == ACTION_ALLOCATE &&
                found_event(finding, source)->thread == NO_INDEX)
                source = other;
        }
        if (source == NO_INDEX) {
            matrix_add(execution->co, graph->events[events[index]].reaches->location,
                       events[index]);
            continue;
        }
        matrix_add(execution->rf, events[source], events[index]);
        execution->values[graph->events[events[index]].value] =
            found_event(finding, source)->thread == NO_INDEX ? 0 : source + 1;
    }
    execution_complete(execution);
}

Witness *witness_new(const Finding *finding, const bool *is_wanted, const GArray *rewritings)
{
    g_autoptr(Witness) witness = g_new(Witness, 1);
    *witness = (Witness){finding, program_new(NULL, &source_vocabulary),
                         .events = g_new(unsigned, finding->events->len),
                         .threads = g_new(unsigned, finding->threads->len)};
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    g_autofree const Instr **instructions = g_new0(const Instr *, finding->events->len);
    Writer writer = {witness, finding, is_wanted, rewritings, objects, instructions};
    g_autoptr(GError) error = NULL;
    if (!write_threads(&writer) ||
        !(witness->graph = graph_build(witness->program, &(GraphOptions){0}, &error)))
        return NULL;
    witness->execution = execution_new(witness->graph, 0);
    match_events(&writer);
    relate_events(&writer);
    return g_steal_pointer(&witness);
}

void witness_free(Witness *witness)
{
    if (!witness)
        return;
    execution_free(witness->execution);
    graph_free(witness->graph);
    program_free(witness->program);
    g_free(witness->events);
    g_free(witness->threads);
    g_free(witness);
}

const char *witness_objection(const Witness *witness, const Model *model)
{
    const Finding *finding = witness->finding;
    const Check *flag = finding->flag;
    const char *objection = replay_objection(model, &(Query){TERM_TRUE, flag}, witness->execution);
    if (objection || !flag || finding->second == NO_INDEX || flag->node->is_set ||
        flag->kind != CHECK_EMPTY)
        return objection;
    g_autoptr(Valuation) valuation = valuation_new(model, witness->execution);
    Matrix races = valuation_of(valuation, flag->node);
    unsigned first = witness->events[finding->first], second = witness->events[finding->second];
    return matrix_has(races, first, second) || matrix_has(races, second, first) ? NULL : flag->name;
}
