#include "oracle.h"
#include "processor.h"
#include "relations.h"

#include <string.h>

enum { MOST_THREADS = 4, MOST_OBSERVABLES = 16, MOST_CANDIDATES = 4000, MOST_STEPS = 300000 };

typedef struct {
    Action action;
    /* MOST_THREADS for an initial write. */
    unsigned thread;
    /* The first event of its run of an instruction. */
    unsigned instance;
    /* The fence that a mapping puts before an access. */
    bool is_leading;
    TagSet tags;
} OracleEvent;

typedef struct {
    const Program *program;
    const AxiomaticOptions *options;
    Oracle *oracle;
    unsigned location_count;
    OracleEvent events[ORACLE_EVENTS];
    unsigned count;
    const Processor *ends[MOST_THREADS];
    World world;
    Pairs dependencies;
    Pairs *values;
    unsigned candidates;
    unsigned steps;
} Enumeration;

Oracle *oracle_new(void)
{
    Oracle *oracle = g_new0(Oracle, 1);
    oracle->possible = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    oracle->certain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return oracle;
}

void oracle_free(Oracle *oracle)
{
    g_hash_table_unref(oracle->possible);
    g_hash_table_unref(oracle->certain);
    g_free(oracle);
}

char *oracle_key(const Program *program, const Bits *values)
{
    GString *key = g_string_new(NULL);
    for (unsigned i = 0; i < program->observables->len; i++)
        g_string_append_printf(key, "%s=%u ", program_observable(program, i)->key,
                               (unsigned)values[i]);
    return g_string_free(key, FALSE);
}

static uint32_t bit(unsigned event)
{
    return UINT32_C(1) << event;
}

static bool is_spent(const Enumeration *search)
{
    return search->candidates > MOST_CANDIDATES || search->steps > MOST_STEPS;
}

static uint32_t *row(Enumeration *search, Primitive primitive, unsigned event)
{
    return &search->world.primitives[primitive].rows[event];
}

static uint32_t writes_at(Enumeration *search, unsigned event)
{
    return *row(search, PRIMITIVE_LOC, event) & *row(search, PRIMITIVE_WRITES, 0);
}

/* Any write that no other follows may give a location's final value. */
static void add_states(Enumeration *search, GHashTable *states, Bits *values, unsigned index)
{
    if (index == search->program->observables->len) {
        g_hash_table_add(states, oracle_key(search->program, values));
        return;
    }
    const Observable *observable = program_observable(search->program, index);
    if (!observable->object) {
        values[index] =
            processor_evaluate(search->ends[observable->thread], observable->value).bits;
        add_states(search, states, values, index + 1);
    }
    for (unsigned event = 0; observable->object && event < search->count; event++) {
        const Action *action = &search->events[event].action;
        if (action->kind == ACTION_WRITE && !*row(search, PRIMITIVE_CO, event) &&
            action->address.bits == observable->object->address + observable->offset) {
            values[index] = action->value.bits;
            add_states(search, states, values, index + 1);
        }
    }
}

static bool is_founded(Enumeration *search)
{
    Pairs flow = search->dependencies;
    for (unsigned event = 0; event < search->count; event++)
        flow.rows[event] |= *row(search, PRIMITIVE_RF, event);
    flow = pairs_closure(flow, search->count);
    return pairs_are_irreflexive(&flow, search->count);
}

/* sdep is left empty. The true one lies within the dependencies, and the built-in models ask only
 * that it have no cycle with rf. So it is enough to know whether those have one. */
static void judge(Enumeration *search)
{
    const Model *model = search->options->model;
    bool races = false;
    for (unsigned i = 0; i < model->axiom_count; i++) {
        if (!relations_pass(&model->axioms[i], &search->world, search->values))
            return;
    }
    for (unsigned i = 0; i < model->flag_count; i++)
        races |= model->flags[i].is_race &&
                 relations_pass(&model->flags[i], &search->world, search->values);
    bool finishes = true;
    unsigned jumps = 0;
    for (unsigned thread = 0; thread < search->program->threads->len; thread++) {
        finishes &= !processor_next(search->ends[thread]);
        jumps = MAX(jumps, search->ends[thread]->backward_jumps);
    }
    bool is_certain = jumps <= search->options->certain_jumps && is_founded(search);
    Oracle *oracle = search->oracle;
    oracle->may_race |= races;
    oracle->must_race |= races && is_certain;
    Bits values[MOST_OBSERVABLES];
    if (finishes)
        add_states(search, oracle->possible, values, 0);
    if (finishes && is_certain)
        add_states(search, oracle->certain, values, 0);
}

static void evaluate(Enumeration *search)
{
    search->candidates++;
    relations_evaluate(search->options->model, &search->world, search->values);
}

static void try_chosen_orders(Enumeration *search, uint32_t unplaced)
{
    for (uint32_t left = unplaced; left; left &= left - 1) {
        unsigned next = (unsigned)__builtin_ctz(left);
        search->world.chosen.rows[next] = unplaced & ~bit(next);
        try_chosen_orders(search, unplaced & ~bit(next));
    }
    if (!unplaced) {
        evaluate(search);
        judge(search);
    }
}

static void try_candidate(Enumeration *search)
{
    const Model *model = search->options->model;
    g_assert(model->order_count <= 1);
    search->world.chosen = (Pairs){0};
    evaluate(search);
    uint32_t members = 0;
    for (unsigned id = 0; id < model->node_count; id++) {
        if (model->nodes[id]->kind == NODE_CHOSEN_ORDER)
            members = search->values[model->nodes[id]->left->id].rows[0];
    }
    if (members & (members - 1))
        try_chosen_orders(search, members);
    else
        judge(search);
}

/* Orders each pair of writes one way, the other, or if the model lets it not at all. */
static void try_coherence(Enumeration *search, unsigned later, unsigned earlier)
{
    Pairs *co = &search->world.primitives[PRIMITIVE_CO];
    for (; later < search->count; later++, earlier = 0) {
        while (earlier < later && (~writes_at(search, later) & (bit(earlier) | bit(later))))
            earlier++;
        if (earlier < later)
            break;
    }
    Pairs closed = pairs_closure(*co, search->count);
    search->steps++;
    if (is_spent(search) || !pairs_are_irreflexive(&closed, search->count))
        return;
    if (later == search->count) {
        if (memcmp(&closed, co, sizeof closed) == 0)
            try_candidate(search);
        return;
    }
    co->rows[earlier] |= bit(later);
    try_coherence(search, later, earlier + 1);
    co->rows[earlier] &= ~bit(later);
    if (earlier < search->location_count ||
        (search->options->keeps_own_order && *row(search, PRIMITIVE_PO, earlier) & bit(later)))
        return;
    co->rows[later] |= bit(earlier);
    try_coherence(search, later, earlier + 1);
    co->rows[later] &= ~bit(earlier);
    if (search->options->model->has_partial_coherence)
        try_coherence(search, later, earlier + 1);
}

static uint32_t sources_of(const Enumeration *search, unsigned read)
{
    const OracleEvent *reader = &search->events[read];
    uint32_t sources = 0;
    for (unsigned write = 0; write < search->count; write++) {
        const OracleEvent *writer = &search->events[write];
        if (writer->action.kind != ACTION_WRITE || writer->instance == reader->instance ||
            writer->action.address.bits != reader->action.address.bits)
            continue;
        if (search->options->keeps_own_order && writer->thread == reader->thread && write > read)
            continue;
        sources |= writer->action.value.bits == reader->action.value.bits ? bit(write) : 0;
    }
    return sources;
}

static void try_sources(Enumeration *search, unsigned read)
{
    while (read < search->count && search->events[read].action.kind != ACTION_READ)
        read++;
    if (read == search->count) {
        try_coherence(search, 0, 0);
        return;
    }
    for (uint32_t left = sources_of(search, read); left && !is_spent(search); left &= left - 1) {
        uint32_t *readers = row(search, PRIMITIVE_RF, (unsigned)__builtin_ctz(left));
        *readers |= bit(read);
        try_sources(search, read + 1);
        *readers &= ~bit(read);
    }
}

static void relate_if(Enumeration *search, bool holds, Primitive primitive, unsigned from,
                      unsigned to)
{
    *row(search, primitive, from) |= holds ? bit(to) : 0;
}

static void relate_within_thread(Enumeration *search, unsigned from, unsigned to)
{
    const OracleEvent *one = &search->events[from];
    const OracleEvent *other = &search->events[to];
    relate_if(search, true, PRIMITIVE_INT, from, to);
    relate_if(search, from < to, PRIMITIVE_PO, from, to);
    relate_if(search, one->instance == other->instance, PRIMITIVE_SAME_INSTANCE, from, to);
    if (from >= to || one->is_leading || other->is_leading)
        return;
    uint32_t origin = bit(one->action.number);
    relate_if(search, other->action.paired & origin, PRIMITIVE_RMW, from, to);
    const Origins origins[] = {other->action.address.origins, other->action.value.origins,
                               other->action.control};
    for (unsigned i = 0; i < G_N_ELEMENTS(origins); i++) {
        bool is_apart = one->instance != other->instance;
        relate_if(search, is_apart && origins[i].plain & origin, PRIMITIVE_ADDR + i, from, to);
        relate_if(search, is_apart && origins[i].picked & origin, PRIMITIVE_PICK_ADDR + i, from,
                  to);
        search->dependencies.rows[from] |=
            (origins[i].plain | origins[i].picked) & origin ? bit(to) : 0;
    }
}

static void relate(Enumeration *search, unsigned from, unsigned to)
{
    const OracleEvent *one = &search->events[from];
    const OracleEvent *other = &search->events[to];
    bool shares_address = one->action.kind != ACTION_FENCE && other->action.kind != ACTION_FENCE &&
                          one->action.address.bits == other->action.address.bits;
    relate_if(search, shares_address, PRIMITIVE_LOC, from, to);
    relate_if(search, shares_address, PRIMITIVE_VLOC, from, to);
    if (from != to && MIN(from, to) < search->location_count)
        return;
    Scope meet = SCOPE_SINGLETHREAD;
    if (one->thread == other->thread)
        relate_within_thread(search, from, to);
    else
        meet = placement_meet(&program_thread(search->program, one->thread)->placement,
                              &program_thread(search->program, other->thread)->placement);
    relate_if(search, meet <= SCOPE_WAVEFRONT, PRIMITIVE_SAME_WAVEFRONT, from, to);
    relate_if(search, meet <= SCOPE_WORKGROUP, PRIMITIVE_SAME_WORKGROUP, from, to);
    relate_if(search, meet <= SCOPE_CLUSTER, PRIMITIVE_SAME_CLUSTER, from, to);
    relate_if(search, meet <= SCOPE_AGENT, PRIMITIVE_SAME_AGENT, from, to);
}

static void try_runs(Enumeration *search)
{
    static const Primitive sets[] = {[ACTION_READ] = PRIMITIVE_READS,
                                     [ACTION_WRITE] = PRIMITIVE_WRITES,
                                     [ACTION_FENCE] = PRIMITIVE_FENCES};
    for (unsigned event = 0; event < search->count; event++) {
        if (search->events[event].action.kind == ACTION_READ && !sources_of(search, event))
            return;
    }
    search->world = (World){search->count};
    search->dependencies = (Pairs){0};
    for (unsigned event = 0; event < search->count; event++) {
        search->world.tags[event] = search->events[event].tags;
        relate_if(search, true, PRIMITIVE_ALL, 0, event);
        relate_if(search, true, sets[search->events[event].action.kind], 0, event);
        relate_if(search, event < search->location_count, PRIMITIVE_INITIAL, 0, event);
        for (unsigned other = 0; other < search->count; other++)
            relate(search, event, other);
    }
    try_sources(search, 0);
}

static MappedEvent map_action(const Enumeration *search, const Action *action)
{
    const Instr *instr = action->instr;
    if (instr->ordering == ORDER_NONE)
        return (MappedEvent){instr->tags, instr->scope};
    bool is_update = instr->kind == INSTR_RMW && (action->writes || action->kind == ACTION_WRITE);
    Role role = action->kind == ACTION_FENCE  ? ROLE_FENCE
                : action->kind == ACTION_READ ? (is_update ? ROLE_RMW_READ : ROLE_LOAD)
                                              : (is_update ? ROLE_RMW_WRITE : ROLE_STORE);
    bool fails = !is_update && instr->failure_ordering != ORDER_NONE;
    const SourceMapping *mapping =
        search->options->mapping ? search->options->mapping : &source_identity_mapping;
    return mapping->map(&(SourceEvent){role, fails ? instr->failure_ordering : instr->ordering,
                                       ordering_join(instr->ordering, instr->failure_ordering),
                                       instr->scope, &instr->tags});
}

static void add_event(Enumeration *search, OracleEvent event, Scope scope)
{
    const Object *object = program_object_at(search->program, event.action.address.bits);
    if (object)
        tags_add_all(&event.tags, &object->tags);
    if (scope != SCOPE_NONE)
        tags_add(&event.tags, scope_tag_name(scope));
    if (search->count < ORACLE_EVENTS)
        search->events[search->count++] = event;
    else
        search->steps = MOST_STEPS + 1;
}

static void add_action(Enumeration *search, const Action *action, unsigned thread,
                       unsigned instance)
{
    const Instr *instr = action->instr;
    MappedEvent mapped = map_action(search, action);
    if (mapped.leading_fence.count > 0 && instance == search->count)
        add_event(search,
                  (OracleEvent){{ACTION_FENCE}, thread, instance, true, mapped.leading_fence},
                  mapped.scope);
    tags_add_all(&mapped.tags,
                 action->kind == ACTION_READ ? &instr->read_tags : &instr->write_tags);
    if (instr->kind == INSTR_RMW && action->kind == ACTION_READ)
        tags_add_all(&mapped.tags, action->writes ? &instr->success_tags : &instr->failure_tags);
    add_event(search, (OracleEvent){*action, thread, instance, false, mapped.tags}, mapped.scope);
}

static void run_on(Enumeration *search, const Processor *from);

static void run_threads(Enumeration *search, unsigned thread)
{
    if (thread == search->program->threads->len) {
        try_runs(search);
        return;
    }
    Processor start = processor_new(search->program, thread);
    run_on(search, &start);
}

static void run_on(Enumeration *search, const Processor *from)
{
    Processor processor = *from;
    const Instr *instr = processor_next(&processor);
    Action actions[2];
    unsigned thread = from->thread->index;
    bool is_cut = false;
    while (!is_cut && processor_is_on_its_own(&processor)) {
        processor_step(&processor, 0, actions);
        instr = processor_next(&processor);
        is_cut = processor.backward_jumps > search->options->possible_jumps;
    }
    if (processor.is_impossible || ++search->steps > MOST_STEPS)
        return;
    if (is_cut || !instr) {
        search->ends[thread] = &processor;
        run_threads(search, thread + 1);
        return;
    }
    unsigned inputs = instr_reads(instr) ? ORACLE_VALUES : instr_needs_luck(instr) ? 2 : 1;
    for (unsigned input = 0, first = search->count; input < inputs;
         input++, search->count = first) {
        Processor after = processor;
        unsigned made = processor_step(&after, input, actions);
        for (unsigned i = 0; i < made; i++)
            add_action(search, &actions[i], thread, first);
        run_on(search, &after);
    }
}

Oracle *oracle_axiomatic(const Program *program, const AxiomaticOptions *options)
{
    g_assert(program->threads->len <= MOST_THREADS &&
             program->observables->len <= MOST_OBSERVABLES);
    g_autoptr(Oracle) oracle = oracle_new();
    g_autofree Pairs *values = g_new0(Pairs, options->model->node_count + 1);
    g_autofree Enumeration *search = g_new0(Enumeration, 1);
    search->program = program;
    search->options = options;
    search->oracle = oracle;
    search->values = values;
    for (unsigned i = 0; i < program->objects->len; i++) {
        const Object *object = program->objects->pdata[i];
        for (unsigned offset = 0; !object->is_private && offset < object->bytes;
             offset += object->element_bytes) {
            Action initial = {ACTION_WRITE, .address = {object->address + offset},
                              .value = {object_initial(object, offset, object->element_bytes)}};
            add_event(search, (OracleEvent){initial, MOST_THREADS, search->count}, SCOPE_NONE);
        }
    }
    search->location_count = search->count;
    run_threads(search, 0);
    return is_spent(search) ? NULL : g_steal_pointer(&oracle);
}
