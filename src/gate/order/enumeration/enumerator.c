/* enumerator.c: loads a context, and gives a model the sets and relations of its candidate. */
#include "gate/order/enumeration/enumerator_state.h"

#include <string.h>

/* An initial write is in no thread, and shares each scope only with itself. */
static void load_same_scope(const ContextEnumerator *enumerator, Scope scope, EventSet *rows)
{
    const Context *context = enumerator->listed->context;
    for (unsigned one = 0; one < context->thread_count; one++) {
        EventSet near = enumerator->of_thread[one];
        for (unsigned other = 0; scope > SCOPE_SINGLETHREAD && other < context->thread_count;
             other++) {
            if (other != one && placement_meet(&context->threads[one].placement,
                                               &context->threads[other].placement) <= scope)
                near |= enumerator->of_thread[other];
        }
        FOR_EACH_IN_WORD (event, enumerator->of_thread[one])
            rows[event] = near;
    }
    FOR_EACH_IN_WORD (event, enumerator->initial)
        rows[event] = event_set_of(event);
}

static void load_edges(const ContextEnumerator *enumerator, Primitive primitive, EventSet *rows)
{
    const ContextEvents *listed = enumerator->listed;
    for (const ContextEdge *edge = listed->edges; edge < listed->edges + listed->edge_count;
         edge++) {
        if (edge->relation == primitive)
            rows[edge->from] |= event_set_of(edge->to);
    }
}

/* The primitives mean what they do in the context's graph: see graph/relations.c. */
static void load_relation(const ContextEnumerator *enumerator, Primitive primitive, EventSet *rows)
{
    EventSet all = all_events(enumerator);
    switch (primitive) {
    case PRIMITIVE_PO:
        FOR_EACH_IN_WORD (event, all & ~enumerator->initial)
            rows[event] =
                enumerator->of_thread[enumerator->events[event].thread] & events_after(event);
        break;
    case PRIMITIVE_RF:
        FOR_EACH_IN_WORD (read, enumerator->of_kind[EVENT_READ])
            rows[enumerator->sources[read]] |= event_set_of(read);
        break;
    case PRIMITIVE_CO:
        FOR_EACH_IN_WORD (write, enumerator->of_kind[EVENT_WRITE])
            rows[write] = enumerator->co[write];
        break;
    case PRIMITIVE_LOC:
    case PRIMITIVE_VLOC:
        FOR_EACH_IN_WORD (access, all & ~enumerator->of_kind[EVENT_FENCE])
            rows[access] = enumerator->accesses[enumerator->location_of[access]];
        break;
    case PRIMITIVE_INT:
        load_same_scope(enumerator, SCOPE_SINGLETHREAD, rows);
        break;
    case PRIMITIVE_SAME_WAVEFRONT:
    case PRIMITIVE_SAME_WORKGROUP:
    case PRIMITIVE_SAME_CLUSTER:
    case PRIMITIVE_SAME_AGENT:
        load_same_scope(enumerator, SCOPE_WAVEFRONT + (primitive - PRIMITIVE_SAME_WAVEFRONT), rows);
        break;
    case PRIMITIVE_SAME_INSTANCE:
        FOR_EACH_IN_WORD (event, all)
            rows[event] = event_set_of(event);
        load_edges(enumerator, primitive, rows);
        break;
    default:
        load_edges(enumerator, primitive, rows);
    }
}

static void load_leaf(const Node *leaf, EventSet *rows, void *context)
{
    const ContextEnumerator *enumerator = context;
    if (leaf->kind == NODE_TAG) {
        *rows = enumerator->evaluator->tagged[leaf->tag];
    } else if (leaf->kind == NODE_CHOSEN_ORDER) {
        EventSet later = 0;
        for (unsigned i = enumerator->ordered_count; i-- > 0;) {
            rows[enumerator->ordered[i]] = later;
            later |= event_set_of(enumerator->ordered[i]);
        }
    } else if (leaf->kind == NODE_PRIMITIVE && leaf->is_set) {
        const EventSet sets[] = {[PRIMITIVE_ALL] = all_events(enumerator),
                                 [PRIMITIVE_READS] = enumerator->of_kind[EVENT_READ],
                                 [PRIMITIVE_WRITES] = enumerator->of_kind[EVENT_WRITE],
                                 [PRIMITIVE_FENCES] = enumerator->of_kind[EVENT_FENCE],
                                 [PRIMITIVE_INITIAL] = enumerator->initial};
        *rows = sets[leaf->primitive];
    } else if (leaf->kind == NODE_PRIMITIVE) {
        load_relation(enumerator, leaf->primitive, rows);
    }
}

static void evaluator_free(void *data)
{
    Evaluator *evaluator = data;
    small_valuation_free(evaluator->valuation);
    g_array_unref(evaluator->tags);
    g_free(evaluator->tagged);
    g_free(evaluator);
}

static Evaluator *evaluator_for(ContextEnumerator *enumerator, const Model *model)
{
    for (unsigned i = 0; i < enumerator->evaluators->len; i++) {
        Evaluator *known = enumerator->evaluators->pdata[i];
        if (known->model == model)
            return known;
    }
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){model, small_valuation_new(model, load_leaf, enumerator),
                             .tags = g_array_new(FALSE, FALSE, sizeof(Tag))};
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_CHOSEN_ORDER)
            evaluator->chosen_order = node;
        if (node->kind == NODE_TAG) {
            g_array_append_val(evaluator->tags, node->tag);
            evaluator->tag_end = MAX(evaluator->tag_end, node->tag + 1);
        }
    }
    evaluator->tagged = g_new0(EventSet, evaluator->tag_end);
    evaluator->is_supported =
        model->order_count <= 1 &&
        !(evaluator->chosen_order && evaluator->chosen_order->polarity & POLARITY_ALLOWS);
    g_ptr_array_add(enumerator->evaluators, evaluator);
    return evaluator;
}

ContextEnumerator *context_enumerator_new(const OrderSetup *setup)
{
    ContextEnumerator *enumerator = g_new0(ContextEnumerator, 1);
    enumerator->listed = context_events_new(setup);
    enumerator->evaluators = g_ptr_array_new_with_free_func(evaluator_free);
    for (Scope scope = SCOPE_NONE + 1; scope < SCOPE_COUNT; scope++)
        enumerator->scope_tags[scope] = g_quark_from_static_string(scope_tag_name(scope));
    return enumerator;
}

void context_enumerator_free(ContextEnumerator *enumerator)
{
    context_events_free(enumerator->listed);
    g_ptr_array_unref(enumerator->evaluators);
    g_free(enumerator);
}

static void add_tags(const Evaluator *evaluator, const Tag *tags, unsigned count, EventSet events)
{
    for (unsigned i = 0; i < count; i++) {
        if (tags[i] < evaluator->tag_end)
            evaluator->tagged[tags[i]] |= events;
    }
}

static void index_events(ContextEnumerator *enumerator)
{
    const ContextEvents *listed = enumerator->listed;
    const Evaluator *evaluator = enumerator->evaluator;
    memset(enumerator->of_kind, 0, sizeof enumerator->of_kind);
    memset(enumerator->of_thread, 0, sizeof enumerator->of_thread);
    memset(enumerator->accesses, 0, sizeof enumerator->accesses);
    for (unsigned i = 0; i < evaluator->tags->len; i++)
        evaluator->tagged[g_array_index(evaluator->tags, Tag, i)] = 0;
    for (unsigned i = 0; i < listed->event_count; i++) {
        const ContextEvent *event = &listed->events[i];
        enumerator->of_kind[event->kind] |= event_set_of(i);
        enumerator->of_thread[event->thread] |= event_set_of(i);
        enumerator->location_of[i] = event->location;
        enumerator->constants[i] = (int16_t)(event->token ? event->token : NO_TOKEN);
        if (event->kind != EVENT_FENCE)
            enumerator->accesses[event->location] |= event_set_of(i);
        add_tags(evaluator, event->tags->tags, event->tags->count, event_set_of(i));
        add_tags(evaluator, &enumerator->scope_tags[event->scope], 1, event_set_of(i));
    }
    enumerator->initial = 0;
    for (unsigned i = 0; i < listed->location_count; i++) {
        unsigned write = listed->event_count + i;
        uint8_t location = listed->locations[i];
        const TagSet *tags = context_events_location_tags(listed, location);
        enumerator->initial |= event_set_of(write);
        enumerator->accesses[location] |= event_set_of(write);
        enumerator->location_of[write] = location;
        enumerator->constants[write] = 0;
        add_tags(evaluator, tags->tags, tags->count, enumerator->accesses[location]);
    }
    enumerator->of_kind[EVENT_WRITE] |= enumerator->initial;
}

const ContextEvents *context_enumerator_load(ContextEnumerator *enumerator,
                                             const Skeleton *skeleton, const Context *context,
                                             SideKind side, GError **error)
{
    ContextEvents *listed = enumerator->listed;
    if (!context_events_list(listed, skeleton, context, side, error))
        return NULL;
    unsigned count = listed->event_count + listed->location_count;
    Evaluator *evaluator = evaluator_for(enumerator, listed->model);
    bool is_taken = evaluator->is_supported && count <= MAX_SMALL_EVENTS && !context->is_guarded;
    enumerator->evaluator = is_taken ? evaluator : NULL;
    enumerator->events = listed->events;
    if (is_taken) {
        index_events(enumerator);
        small_valuation_start(evaluator->valuation, count);
    }
    return listed;
}
