#include "gate/order/context.h"

#include <string.h>

enum { MAX_CHAIN = 6, MAX_GENERATED_SLOTS = 16, SLOTS_FOR_OTHERS = 4 };

/* One access on the way from one thread to the next. */
typedef struct {
    uint8_t thread;
    uint8_t step;
    /* Of the function, if the move is the call. */
    uint8_t action;
} ChainAccess;

/* The accesses of one edge, in the order in which the critical outcome has them. */
typedef struct {
    ChainAccess links[MAX_CHAIN];
    unsigned count;
    uint8_t location;
    Scope scope;
    bool is_data;
} Chain;

typedef struct {
    Context *context;
    const Skeleton *skeleton;
    const Target *target;
    const Family *family;
    Styles styles;
    /* By edge. */
    Chain chains[MAX_GENERATED_THREADS];
    /* The caller's style left a trace. */
    bool uses_own_style;
} Builder;

static const Action *source_action(const Builder *builder, unsigned index)
{
    return &builder->skeleton->sides[SIDE_SOURCE].actions[index];
}

static ChainAccess add_step(Builder *builder, unsigned thread, ContextStep step)
{
    ContextThread *owner = &builder->context->threads[thread];
    g_assert(owner->count < MAX_CONTEXT_STEPS);
    owner->steps[owner->count] = step;
    return (ChainAccess){(uint8_t)thread, (uint8_t)owner->count++};
}

static ChainAccess add_operation(Builder *builder, unsigned thread, OperationKind kind,
                                 Ordering ordering, Scope scope, unsigned location)
{
    Context *context = builder->context;
    while (!builder->target->scopes[scope])
        scope++;
    ContextStep step = {
        .operation = {kind, ordering, ordering == ORDER_NON_ATOMIC ? SCOPE_NONE : scope,
                      kind == OPERATION_FENCE ? MEMORY_GLOBAL : context->memories[location], 4},
        (uint8_t)location};
    if (kind == OPERATION_STORE || kind == OPERATION_EXCHANGE)
        step.token = (uint8_t)++context->token_count;
    return add_step(builder, thread, step);
}

static void add_slot(Builder *builder, Slot slot)
{
    Context *context = builder->context;
    if (context->slot_count < MAX_GENERATED_SLOTS)
        context->slots[context->slot_count++] = slot;
}

static void add_other_accesses(Builder *builder, unsigned thread, const char *letters,
                               uint8_t location)
{
    for (; *letters; letters++) {
        OperationKind kind = *letters == 'R'   ? OPERATION_LOAD
                             : *letters == 'W' ? OPERATION_STORE
                                               : OPERATION_EXCHANGE;
        ChainAccess link =
            add_operation(builder, thread, kind, ORDER_MONOTONIC, builder->family->level, location);
        if (kind != OPERATION_STORE)
            add_slot(builder, (Slot){false, location, link.thread, link.step});
    }
}

static void add_reads_of_call(Builder *builder, ChainAccess call, uint8_t location)
{
    for (uint8_t i = 0; i < builder->skeleton->sides[SIDE_SOURCE].count; i++) {
        if (source_action(builder, i)->shows && source_action(builder, i)->location == location &&
            builder->context->slot_count < MAX_GENERATED_SLOTS - SLOTS_FOR_OTHERS)
            add_slot(builder, (Slot){false, location, 0, call.step, i});
    }
}

static void build_one_location(Builder *builder)
{
    const OtherAccesses *others = builder->family->others;
    uint8_t location = source_action(builder, builder->family->entering)->location;
    builder->context->is_exhaustive = true;
    add_other_accesses(builder, 0, others->before, location);
    ChainAccess call = add_step(builder, 0, (ContextStep){.is_call = true});
    add_reads_of_call(builder, call, location);
    add_other_accesses(builder, 0, others->after, location);
    add_other_accesses(builder, 1, others->partner, location);
    add_slot(builder, (Slot){true, location});
}

/* The two flags' values are premises, so that the data has no race. */
static void build_round_trip(Builder *builder)
{
    const Family *family = builder->family;
    const Action *given = access_write(builder->skeleton, family->leaving);
    uint8_t returned = source_action(builder, family->entering)->location;
    uint8_t data = source_action(builder, family->data)->location;
    bool reads = *family->others->partner == 'R';
    builder->context->is_exhaustive = true;
    ChainAccess call = add_step(builder, 0, (ContextStep){.is_call = true});
    ChainAccess acquire =
        add_operation(builder, 1, OPERATION_LOAD, ORDER_ACQUIRE, family->level, given->location);
    ChainAccess use = add_operation(builder, 1, reads ? OPERATION_LOAD : OPERATION_STORE,
                                    ORDER_NON_ATOMIC, family->level, data);
    add_operation(builder, 1, OPERATION_STORE, ORDER_RELEASE, family->level, returned);
    add_slot(builder, (Slot){false, returned, 0, call.step, family->entering,
                             (uint8_t)builder->context->token_count, true});
    add_slot(builder, (Slot){false, given->location, 1, acquire.step, 0, given->token, true});
    if (reads)
        add_slot(builder, (Slot){false, data, 1, use.step});
    add_slot(builder, (Slot){true, data});
    add_reads_of_call(builder, call, data);
}

static void add_meeting_access(Builder *builder, unsigned thread, char letter, uint8_t location)
{
    Ordering ordering = builder->styles.others == STYLE_BARE ? ORDER_NON_ATOMIC : ORDER_MONOTONIC;
    ChainAccess link =
        add_operation(builder, thread, letter == 'R' ? OPERATION_LOAD : OPERATION_STORE, ordering,
                      builder->family->level, location);
    if (letter == 'R')
        add_slot(builder, (Slot){false, location, link.thread, link.step});
}

static void add_meeting_fence(Builder *builder, unsigned thread, Ordering ordering)
{
    if (thread > 0 || builder->styles.own != STYLE_BARE)
        add_operation(builder, thread, OPERATION_FENCE, ordering, builder->family->level, 0);
}

static void build_meeting(Builder *builder)
{
    const Family *family = builder->family;
    const OtherAccesses *others = family->others;
    Context *context = builder->context;
    Operation barrier = {OPERATION_FENCE, ORDER_MONOTONIC, family->level};
    uint8_t location = family_meets_caller(family) ? (uint8_t)context->location_count++
                                                   : source_action(builder, family->data)->location;
    if (family->variant == VARIANT_LOCAL)
        context->memories[location] = MEMORY_LOCAL;
    context->is_exhaustive = context->has_meeting = true;
    if (*others->before) {
        add_meeting_access(builder, 0, *others->before, location);
        add_meeting_fence(builder, 0, ORDER_RELEASE);
    }
    add_reads_of_call(builder, add_step(builder, 0, (ContextStep){.is_call = true}), location);
    if (*others->after) {
        add_meeting_fence(builder, 0, ORDER_ACQUIRE);
        add_meeting_access(builder, 0, *others->after, location);
    }
    if (family->arrival) {
        add_step(builder, 1, (ContextStep){.operation = barrier, .waits_for = family->arrival});
        add_meeting_fence(builder, 1, ORDER_ACQUIRE);
    }
    add_meeting_access(builder, 1, *others->partner, location);
    if (family->wait) {
        add_meeting_fence(builder, 1, ORDER_RELEASE);
        add_step(builder, 1, (ContextStep){.operation = barrier, .arrives_for = family->wait});
    }
    add_slot(builder, (Slot){true, location});
}

static const EdgeRow *edge_row(const Builder *builder, unsigned edge)
{
    return &edge_rows[builder->family->edges[edge]];
}

static bool function_leaves(const Family *family)
{
    return family->place == PLACE_LEAVES || family->place == PLACE_SPANS;
}

static bool function_enters(const Family *family)
{
    return family->place == PLACE_ENTERS || family->place == PLACE_SPANS;
}

/* The function's access on that edge, or NULL. */
static const Action *function_access(const Builder *builder, unsigned edge)
{
    const Family *family = builder->family;
    if (edge == 0 && (function_leaves(family) || family->place == PLACE_RELAYS))
        return source_action(builder, family->leaving);
    bool is_last = edge + 1 == family->edge_count;
    return is_last && function_enters(family) ? source_action(builder, family->entering) : NULL;
}

/* Where happens-before alone closes the cycle, its last edge is plain data. An atomic access there
 * could go past a cache, and so hide a missing invalidate. */
static bool start_chain(Builder *builder, unsigned edge)
{
    const Family *family = builder->family;
    Context *context = builder->context;
    Chain *chain = &builder->chains[edge];
    const Action *access = function_access(builder, edge);
    chain->location = access ? access->location : (uint8_t)context->location_count++;
    if (!access && family_edge_is_local(family, edge))
        context->memories[chain->location] = MEMORY_LOCAL;
    bool is_near = family->near_level != SCOPE_NONE && family->near_thread == edge;
    chain->scope = is_near ? family->near_level : family->level;
    chain->is_data = !family_needs_seq_cst(family) && !edge_row(builder, edge)->synchronises &&
                     !edge_row(builder, edge)->is_relayed;
    return context->memories[chain->location] != MEMORY_LOCAL || chain->scope <= SCOPE_WORKGROUP;
}

static bool is_seq_cst(Style style)
{
    return style >= STYLE_SEQ_CST_ACCESSES;
}

static bool is_fenced(Style style)
{
    return style == STYLE_ACQ_REL_FENCE || style == STYLE_SEQ_CST_FENCE;
}

static Style style_of(const Builder *builder, unsigned thread)
{
    bool is_caller = thread == 0 && builder->family->place != PLACE_RELAYS;
    return is_caller ? builder->styles.own : builder->styles.others;
}

/* Each access gets the least that its style can forbid the cycle with. */
static ChainAccess add_end(Builder *builder, unsigned thread, unsigned edge, bool is_leaving)
{
    const Family *family = builder->family;
    const EdgeRow *row = edge_row(builder, edge);
    const Chain *chain = &builder->chains[edge];
    Style style = style_of(builder, thread);
    Ordering ordering = ORDER_MONOTONIC;
    if (style != STYLE_BARE && !is_fenced(style) && row->synchronises)
        ordering = is_leaving ? ORDER_RELEASE : ORDER_ACQUIRE;
    else if (style == STYLE_SEQ_CST_ACCESSES)
        ordering = ORDER_SEQ_CST;
    builder->uses_own_style |= thread == 0 && ordering != ORDER_MONOTONIC &&
                               (ordering == ORDER_SEQ_CST) == is_seq_cst(style);

    bool is_exchange = thread == 0 ? family->variant == VARIANT_CALLER_EXCHANGES
                                   : family->variant == VARIANT_PARTNER_EXCHANGES &&
                                         function_access(builder, edge);
    if (thread == 0 && !is_leaving && family->variant == VARIANT_RESULT_UNUSED) {
        ChainAccess link = add_operation(builder, 0, OPERATION_EXCHANGE, ORDER_MONOTONIC,
                                         chain->scope, chain->location);
        builder->context->threads[0].steps[link.step].operation.discards_result = true;
        return link;
    }
    bool reads = (is_leaving ? row->from : row->to) == EVENT_READ;
    if (chain->is_data && !is_exchange && ordering == ORDER_MONOTONIC)
        ordering = ORDER_NON_ATOMIC;
    return add_operation(builder, thread,
                         is_exchange ? OPERATION_EXCHANGE
                         : reads     ? OPERATION_LOAD
                                     : OPERATION_STORE,
                         ordering, chain->scope, chain->location);
}

static void add_fence(Builder *builder, unsigned thread, unsigned entering)
{
    const Family *family = builder->family;
    Style style = style_of(builder, thread);
    Scope scope = MAX(builder->chains[entering].scope, builder->chains[thread].scope);
    if (family->variant == VARIANT_EXCHANGE_AS_FENCE && thread > 0) {
        add_operation(builder, thread, OPERATION_EXCHANGE, ORDER_ACQ_REL, scope,
                      source_action(builder, family->entering)->location);
        return;
    }
    bool acquires = edge_row(builder, entering)->synchronises;
    bool releases = edge_row(builder, thread)->synchronises;
    Ordering ordering = acquires && releases ? ORDER_ACQ_REL
                        : is_seq_cst(style)  ? ORDER_SEQ_CST
                        : acquires           ? ORDER_ACQUIRE
                        : releases           ? ORDER_RELEASE
                                             : ORDER_NONE;
    if (!is_fenced(style) || ordering == ORDER_NONE)
        return;
    if (ordering == ORDER_ACQUIRE || ordering == ORDER_RELEASE)
        scope = builder->chains[acquires ? entering : thread].scope;
    builder->uses_own_style |= thread == 0 && (ordering == ORDER_SEQ_CST) == is_seq_cst(style);
    add_operation(builder, thread, OPERATION_FENCE, ordering, scope, 0);
}

static void chain_append(Chain *chain, ChainAccess link)
{
    g_assert(chain->count < MAX_CHAIN);
    chain->links[chain->count++] = link;
}

/* Nothing shows where such an access stands among the others to its location. A load beside it
 * does, by coherence. */
static bool needs_observer(const Builder *builder, unsigned first)
{
    const Action *write = access_write(builder->skeleton, first);
    return !source_action(builder, first)->shows && !(write && write->token);
}

static ChainAccess add_observer(Builder *builder, const Chain *chain)
{
    return add_operation(builder, 0, OPERATION_LOAD, ORDER_MONOTONIC, chain->scope,
                         chain->location);
}

/* `entries` receives the stops that end the edge before this thread. */
static void add_thread(Builder *builder, unsigned thread, Chain *entries)
{
    const Family *family = builder->family;
    unsigned entering = (thread + family->edge_count - 1) % family->edge_count;
    bool has_call = thread == 0 && family->place != PLACE_RELAYS;
    bool enters = has_call && function_enters(family);
    bool leaves = has_call && function_leaves(family);

    if (!enters) {
        chain_append(entries, add_end(builder, thread, entering, false));
        add_fence(builder, thread, entering);
    } else if (needs_observer(builder, family->entering)) {
        chain_append(entries, add_observer(builder, &builder->chains[entering]));
    }
    ChainAccess call =
        has_call ? add_step(builder, 0, (ContextStep){.is_call = true}) : (ChainAccess){0};
    if (enters)
        chain_append(entries, (ChainAccess){0, call.step, family->entering});
    if (enters && !leaves)
        add_fence(builder, thread, entering);

    Chain *exit = &builder->chains[thread];
    chain_append(exit, leaves ? (ChainAccess){0, call.step, family->leaving}
                              : add_end(builder, thread, thread, true));
    if (leaves && needs_observer(builder, family->leaving))
        chain_append(exit, add_observer(builder, exit));
}

static void add_relay(Builder *builder, unsigned edge, unsigned thread)
{
    Chain *chain = &builder->chains[edge];
    if (edge == 0 && builder->family->place == PLACE_RELAYS) {
        ChainAccess call = add_step(builder, thread, (ContextStep){.is_call = true});
        chain_append(chain, (ChainAccess){call.thread, call.step, builder->family->leaving});
        return;
    }
    bool continues = edge_row(builder, edge)->synchronises;
    bool is_strong = !continues && (builder->styles.others == STYLE_SEQ_CST_ACCESSES ||
                                    builder->styles.own == STYLE_SEQ_CST_ACCESSES);
    chain_append(chain,
                 add_operation(builder, thread, continues ? OPERATION_EXCHANGE : OPERATION_STORE,
                               is_strong ? ORDER_SEQ_CST : ORDER_MONOTONIC, chain->scope,
                               chain->location));
}

/* What a walk along a chain has seen so far. */
typedef struct {
    uint8_t token;
    unsigned write_count;
    bool is_racy;
} Walk;

static void pass_write(Walk *walk, uint8_t token)
{
    if (token) {
        walk->token = token;
        walk->write_count++;
    }
}

static void pass_call(Builder *builder, const Chain *chain, ChainAccess link, Walk *walk)
{
    const ActionList *source = &builder->skeleton->sides[SIDE_SOURCE];
    for (uint8_t i = 0; i < source->count; i++) {
        const Action *action = &source->actions[i];
        if (action->kind == EVENT_FENCE || action->location != chain->location)
            continue;
        walk->is_racy |= builder->family->has_handler ? action->scope == SCOPE_NONE
                                                      : action->scope < chain->scope;
        if (i == link.action && action->shows)
            add_slot(builder,
                     (Slot){false, chain->location, link.thread, link.step, i, walk->token});
        /* Its earlier writes may come before all of the chain. */
        if (action->kind == EVENT_WRITE && (i >= link.action || walk->write_count == 0))
            pass_write(walk, action->token);
    }
}

/* Each read sees the latest write before it on the chain, and the last write stays. Returns whether
 * the accesses would race unless the rest of the cycle ordered them. */
static bool observe_chain(Builder *builder, const Chain *chain)
{
    Context *context = builder->context;
    unsigned first_slot = context->slot_count;
    Walk walk = {0};
    for (const ChainAccess *link = chain->links; link < chain->links + chain->count; link++) {
        const ContextStep *step = &context->threads[link->thread].steps[link->step];
        if (step->is_call) {
            pass_call(builder, chain, *link, &walk);
            continue;
        }
        walk.is_racy |= step->operation.ordering == ORDER_NON_ATOMIC;
        if (step->operation.kind != OPERATION_STORE && !step->operation.discards_result)
            add_slot(builder,
                     (Slot){false, chain->location, link->thread, link->step, 0, walk.token});
        pass_write(&walk, step->token);
    }
    if (walk.write_count > 1)
        add_slot(builder, (Slot){true, chain->location, .token = walk.token});
    for (unsigned i = first_slot; i < context->slot_count; i++)
        context->slots[i].is_premise = !walk.is_racy;
    return walk.is_racy;
}

static bool build_cycle(Builder *builder)
{
    const Family *family = builder->family;
    Context *context = builder->context;
    unsigned count = family->edge_count;
    for (unsigned edge = 0; edge < count; edge++) {
        if (!start_chain(builder, edge))
            return false;
    }
    Chain entries[MAX_GENERATED_THREADS] = {0};
    for (unsigned thread = 0; thread < count; thread++)
        add_thread(builder, thread, &entries[(thread + count - 1) % count]);

    bool has_data = false;
    for (unsigned edge = 0, relay = count; edge < count; edge++) {
        if (edge_row(builder, edge)->is_relayed)
            add_relay(builder, edge, relay++);
        for (unsigned i = 0; i < entries[edge].count; i++)
            chain_append(&builder->chains[edge], entries[edge].links[i]);
        has_data |= observe_chain(builder, &builder->chains[edge]);
    }
    for (unsigned i = 0; i < context->slot_count; i++)
        context->slots[i].is_premise &= has_data;
    return builder->uses_own_style || builder->styles.own == STYLE_BARE;
}

static void place_threads(Context *context, const Family *family)
{
    for (unsigned i = 0; i < context->thread_count; i++)
        context->threads[i].placement = placement_sharing(i, family->level);
    if (family->near_level == SCOPE_NONE)
        return;
    const Placement *one = &context->threads[family->near_thread].placement;
    Placement *other = &context->threads[(family->near_thread + 1) % family->edge_count].placement;
    for (Scope scope = family->near_level; scope < SCOPE_COUNT; scope++)
        other->instance[scope] = one->instance[scope];
}

static bool respects_ends(const Context *context, const Skeleton *skeleton)
{
    for (const ContextThread *thread = context->threads;
         thread < context->threads + context->thread_count; thread++) {
        for (unsigned i = 0; i < thread->count; i++) {
            if (thread->steps[i].is_call && ((skeleton->starts_thread && i > 0) ||
                                             (skeleton->ends_thread && i + 1 < thread->count)))
                return false;
        }
    }
    return true;
}

bool context_build(Context *context, const Skeleton *skeleton, const Target *target,
                   const Family *family, Styles styles)
{
    *context = (Context){.thread_count = family->thread_count,
                         .location_count = MAX_FUNCTION_LOCATIONS,
                         .token_count = skeleton->token_count,
                         .has_handler = family->has_handler};
    memcpy(context->memories, skeleton->memories, sizeof skeleton->memories);
    Builder builder = {context, skeleton, target, family, styles};
    if (family->place == PLACE_ONE_LOCATION)
        build_one_location(&builder);
    else if (family->place == PLACE_ROUND_TRIP)
        build_round_trip(&builder);
    else if (family->place == PLACE_MEETS)
        build_meeting(&builder);
    else if (!build_cycle(&builder))
        return false;
    place_threads(context, family);
    return respects_ends(context, skeleton);
}

/* Writes at `end`, and returns the new one. Each member's value fits in a byte. */
static uint8_t *put_thread(uint8_t *end, const ContextThread *thread)
{
    *end++ = (uint8_t)thread->count;
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        *end++ = (uint8_t)thread->placement.instance[scope];
    for (const ContextStep *step = thread->steps; step < thread->steps + thread->count; step++) {
        const Operation *operation = &step->operation;
        uint8_t members[] = {step->is_call,
                             operation->kind,
                             operation->ordering,
                             operation->scope,
                             operation->memory,
                             (uint8_t)operation->bytes,
                             operation->discards_result,
                             step->location,
                             step->token,
                             step->waits_for,
                             step->arrives_for};
        end = (uint8_t *)memcpy(end, members, sizeof members) + sizeof members;
    }
    return end;
}

GByteArray *context_key(const Context *context)
{
    uint8_t bytes[sizeof(Context)];
    uint8_t *end = bytes;
    *end++ = (uint8_t)context->thread_count;
    *end++ = (uint8_t)context->location_count;
    *end++ = (uint8_t)context->slot_count;
    *end++ = context->has_handler;
    *end++ = context->has_meeting;
    *end++ = context->is_guarded;
    for (unsigned i = 0; i < context->thread_count; i++)
        end = put_thread(end, &context->threads[i]);
    for (unsigned i = 0; i < context->location_count; i++)
        *end++ = (uint8_t)context->memories[i];
    GByteArray *key = g_byte_array_append(g_byte_array_new(), bytes, (unsigned)(end - bytes));
    return g_byte_array_append(key, (const guint8 *)context->slots,
                               context->slot_count * sizeof(Slot));
}
