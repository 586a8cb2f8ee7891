#include "eval/execution.h"

#include "eval/bounds.h"

#include <string.h>

Execution *execution_new(const Graph *graph, unsigned order_count)
{
    Arena *arena = arena_new();
    unsigned size = graph->event_count;
    Execution *execution = ARENA_NEW(arena, Execution, 1);
    *execution = (Execution){arena,
                             graph,
                             ARENA_NEW(arena, Bits, graph->terms->count),
                             set_new(arena, size),
                             matrix_new(arena, size),
                             matrix_new(arena, size),
                             ARENA_NEW(arena, Matrix, order_count),
                             order_count};
    for (unsigned i = 0; i < order_count; i++)
        execution->orders[i] = matrix_new(arena, size);
    return execution;
}

Execution *execution_copy(const Execution *original)
{
    Execution *copy = execution_new(original->graph, original->order_count);
    memcpy(copy->values, original->values, sizeof(Bits) * original->graph->terms->count);
    matrix_copy(copy->executed, original->executed);
    matrix_copy(copy->rf, original->rf);
    matrix_copy(copy->co, original->co);
    for (unsigned i = 0; i < original->order_count; i++)
        matrix_copy(copy->orders[i], original->orders[i]);
    return copy;
}

void execution_free(Execution *execution)
{
    if (execution)
        arena_free(execution->arena);
}

void execution_complete(Execution *execution)
{
    const Graph *graph = execution->graph;
    term_evaluate_all(graph->terms, execution->values);
    matrix_clear(execution->executed);
    for (unsigned event = 0; event < graph->event_count; event++) {
        if (execution->values[graph->events[event].guard])
            set_add(execution->executed, event);
    }
    for (unsigned i = 0; i <= execution->order_count; i++) {
        Matrix order = i < execution->order_count ? execution->orders[i] : execution->co;
        matrix_restrict_domain(order, execution->executed, order);
        matrix_restrict_range(order, order, execution->executed);
    }
}

const Reach *execution_reach(const Execution *execution, unsigned event)
{
    const Event *access = &execution->graph->events[event];
    const Reach *reach = access->reaches;
    while (reach < access->reaches + access->reach_count - 1 &&
           !execution->values[reach->condition])
        reach++;
    return reach;
}

const char *execution_place_name(Arena *arena, const Execution *execution, unsigned event)
{
    const Graph *graph = execution->graph;
    uint64_t address = (uint64_t)execution->values[graph->events[event].address];
    const Object *object = program_object_at(graph->program, address);
    return object_part_name(arena, object, (unsigned)(address - object->address),
                            term_width(graph->terms, graph->events[event].value) / 8);
}

unsigned execution_source(const Execution *execution, unsigned read)
{
    const Graph *graph = execution->graph;
    FOR_EACH_MEMBER (write, graph->primitives[PRIMITIVE_WRITES].always) {
        if (matrix_has(execution->rf, write, read))
            return write;
    }
    return NO_EVENT;
}

bool execution_has_tag(const Execution *execution, unsigned event, Tag tag)
{
    return execution->values[event_tag_condition(&execution->graph->events[event], tag)] != 0;
}

Scope execution_scope(const Execution *execution, unsigned event)
{
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_COUNT; scope++) {
        if (execution_has_tag(execution, event, g_quark_from_static_string(scope_tag_name(scope))))
            return scope;
    }
    return SCOPE_NONE;
}

struct Valuation {
    Arena *arena;
    Candidate candidate;
    Bounds bounds;
};

static Interval exactly(Matrix matrix)
{
    return (Interval){{matrix, matrix}};
}

Valuation *valuation_new(const Model *model, const Execution *execution)
{
    Arena *arena = arena_new();
    Valuation *valuation = ARENA_NEW(arena, Valuation, 1);
    valuation->arena = arena;
    valuation->candidate = (Candidate){execution->graph,
                                       exactly(execution->executed),
                                       exactly(execution->rf),
                                       exactly(execution->co),
                                       ARENA_NEW(arena, Interval, execution->order_count),
                                       execution->order_count,
                                       .values = execution->values};
    for (unsigned i = 0; i < execution->order_count; i++)
        valuation->candidate.orders[i] = exactly(execution->orders[i]);
    valuation->bounds = bounds_new(arena, model, &valuation->candidate);
    return valuation;
}

void valuation_free(Valuation *valuation)
{
    if (valuation)
        arena_free(valuation->arena);
}

Matrix valuation_of(const Valuation *valuation, const Node *node)
{
    return valuation->bounds.of[node->id].at[LOWER];
}

bool valuation_holds(const Valuation *valuation, const Check *check)
{
    return bounds_pass(&valuation->bounds, check, LOWER);
}
