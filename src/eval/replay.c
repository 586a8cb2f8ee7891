#include "eval/replay.h"

#include "base/limits.h"

static bool has_one_source_each(const Execution *execution)
{
    const Graph *graph = execution->graph;
    unsigned reads = 0;
    FOR_EACH_MEMBER (read, execution->executed) {
        if (graph->events[read].kind != EVENT_READ)
            continue;
        unsigned source = execution_source(execution, read);
        if (source == NO_EVENT || !set_has(execution->executed, source) ||
            execution_reach(execution, source)->location !=
                execution_reach(execution, read)->location ||
            execution->values[graph->events[source].value] !=
                execution->values[graph->events[read].value])
            return false;
        reads++;
    }
    return matrix_count(execution->rf) == reads;
}

static bool is_strict_order(Matrix order)
{
    for (unsigned from = 0; from < order.rows; from++) {
        FOR_EACH_MEMBER (to, matrix_row(order, from)) {
            if (!matrix_is_subset(matrix_row(order, to), matrix_row(order, from)))
                return false;
        }
    }
    return matrix_is_irreflexive(order);
}

static bool is_total_on(Matrix order, Matrix set, Matrix executed)
{
    FOR_EACH_MEMBER (one, set) {
        FOR_EACH_MEMBER (other, set) {
            if (one < other && set_has(executed, one) && set_has(executed, other) &&
                !matrix_has(order, one, other) && !matrix_has(order, other, one))
                return false;
        }
    }
    return true;
}

static bool is_coherent(const Model *model, const Execution *execution, unsigned initial)
{
    const Location *location = &execution->graph->locations[initial];
    bool has_final_value = location->final_value == TERM_FALSE;
    uint64_t bits[MAX_EVENTS / WORD_BITS + 1];
    Matrix writes = {bits, 1, location->writes.words};
    matrix_intersection(writes, location->writes, execution->executed);
    FOR_EACH_MEMBER (write, execution->graph->movable) {
        if (execution_reach(execution, write)->location != initial)
            set_remove(writes, write);
    }
    FOR_EACH_MEMBER (write, writes) {
        Matrix later = matrix_row(execution->co, write);
        if (!matrix_is_subset(later, writes) ||
            (write != initial && !matrix_has(execution->co, initial, write)))
            return false;
        has_final_value |=
            matrix_is_empty(later) && execution->values[execution->graph->events[write].value] ==
                                          execution->values[location->final_value];
    }
    return has_final_value && (model->has_partial_coherence ||
                               is_total_on(execution->co, writes, execution->executed));
}

static const char *malformation(const Model *model, const Query *query, const Execution *execution)
{
    const Graph *graph = execution->graph;
    if (!execution->values[graph->assumed] || !execution->values[query->goal])
        return "the goal";
    for (unsigned i = 0; i < query->binding_count; i++) {
        if (execution->values[query->bindings[i].variable] != query->bindings[i].value)
            return "the choice of orderings";
    }
    if (!has_one_source_each(execution))
        return "rf";
    for (unsigned i = 0; i < graph->location_count; i++) {
        if (!is_coherent(model, execution, i))
            return "co";
    }
    return is_strict_order(execution->co) ? NULL : "co";
}

const char *replay_objection(const Model *model, const Query *query, const Execution *execution)
{
    const char *objection = malformation(model, query, execution);
    if (objection)
        return objection;
    g_autoptr(Valuation) valuation = valuation_new(model, execution);
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_CHOSEN_ORDER &&
            !(is_strict_order(execution->orders[node->order]) &&
              is_total_on(execution->orders[node->order], valuation_of(valuation, node->left),
                          execution->executed)))
            return "a chosen order";
    }
    for (unsigned i = 0; i < model->axiom_count; i++) {
        if (!valuation_holds(valuation, &model->axioms[i]))
            return model->axioms[i].name;
    }
    return query->flag && !valuation_holds(valuation, query->flag) ? query->flag->name : NULL;
}

typedef struct {
    const Execution *execution;
    /* By term. */
    bool *is_founded;
    unsigned *read_of;
    /* What a JoinedRead's variable is made of, or TERM_FALSE. */
    Term *pieces;
} Foundations;

/* Something that the term is computed from and that is not founded yet; else TERM_FALSE. */
static Term unfounded_input(const Foundations *foundations, Term term)
{
    const Execution *execution = foundations->execution;
    const TermNode *node = term_node(execution->graph->terms, term);
    Term inputs[2] = {node->operands[0], node->operands[1]};
    if (node->width == 1)
        return TERM_FALSE;
    if (node->op == OP_SELECT)
        inputs[0] = inputs[1] = node->operands[execution->values[node->operands[0]] ? 1 : 2];
    else if (foundations->pieces[term] != TERM_FALSE)
        inputs[0] = foundations->pieces[term];
    else if (foundations->read_of[term] != NO_EVENT)
        inputs[0] =
            execution->graph->events[execution_source(execution, foundations->read_of[term])].value;
    if (!foundations->is_founded[inputs[0]])
        return inputs[0];
    return foundations->is_founded[inputs[1]] ? TERM_FALSE : inputs[1];
}

static void mark_founded(const Foundations *foundations)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (Term term = 0; term < foundations->execution->graph->terms->count; term++) {
            if (!foundations->is_founded[term] && unfounded_input(foundations, term) == TERM_FALSE)
                foundations->is_founded[term] = has_grown = true;
        }
    }
}

bool replay_finds_value_cycle(const Execution *execution, GArray *reads, GArray *conditions)
{
    const Graph *graph = execution->graph;
    unsigned count = graph->terms->count;
    g_autofree bool *is_founded = g_new0(bool, count);
    g_autofree bool *is_visited = g_new0(bool, count);
    g_autofree unsigned *read_of = g_new(unsigned, count);
    for (Term term = 0; term < count; term++)
        read_of[term] = NO_EVENT;
    FOR_EACH_MEMBER (event, execution->executed) {
        if (graph->events[event].kind == EVENT_READ &&
            execution_source(execution, event) != NO_EVENT)
            read_of[graph->events[event].value] = event;
    }
    g_autofree Term *pieces = g_new0(Term, count);
    for (unsigned i = 0; i < graph->joined_reads->len; i++) {
        JoinedRead joined = g_array_index(graph->joined_reads, JoinedRead, i);
        pieces[joined.variable] = joined.pieces;
    }
    Foundations foundations = {execution, is_founded, read_of, pieces};
    mark_founded(&foundations);

    Term term = 0;
    while (term < count && is_founded[term])
        term++;
    for (; term < count && !is_visited[term]; term = unfounded_input(&foundations, term)) {
        is_visited[term] = true;
        if (read_of[term] != NO_EVENT)
            g_array_append_val(reads, read_of[term]);
        else if (term_node(graph->terms, term)->op == OP_SELECT)
            g_array_append_val(conditions, term_node(graph->terms, term)->operands[0]);
    }
    return term < count;
}
