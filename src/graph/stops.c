/* The ways in which an execution can end before its threads do: at the unroll bound, at a barrier,
 * in a lasso, or where the scheduler leaves a thread. */
#include "graph/builder.h"

static const Trace *trace_of(const Builder *builder, unsigned thread)
{
    return builder->traces->pdata[thread];
}

static Term is_repeated(const Builder *builder, unsigned step)
{
    unsigned thread = builder->steps[step].thread;
    unsigned index = step - builder->first_step[thread];
    const GArray *lassos = trace_of(builder, thread)->lassos;
    Term repeats = TERM_FALSE;
    for (unsigned i = 0; i < lassos->len; i++) {
        const Lasso *lasso = &g_array_index(lassos, Lasso, i);
        if (lasso->begin <= index && index < lasso->end)
            repeats = term_or(builder->graph->terms, repeats, lasso->chosen);
    }
    return repeats;
}

GArray *find_repeated_events(const Builder *builder)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(GuardedEdge));
    for (unsigned step = 0; step < builder->step_count; step++) {
        const PlacedStep *placed = &builder->steps[step];
        Term repeats = is_repeated(builder, step);
        for (unsigned i = 0; repeats != TERM_FALSE && i < placed->event_count; i++) {
            unsigned event = placed->first_event + i;
            g_array_append_vals(edges, &(GuardedEdge){event, event, repeats}, 1);
        }
    }
    return edges;
}

GArray *find_differing_values(const Graph *graph, const GArray *repeated)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(GuardedEdge));
    for (unsigned i = 0; i < repeated->len; i++) {
        for (unsigned j = 0; j < repeated->len; j++) {
            GuardedEdge edge = {g_array_index(repeated, GuardedEdge, i).from,
                                g_array_index(repeated, GuardedEdge, j).from};
            const Event *read = &graph->events[edge.from];
            const Event *write = &graph->events[edge.to];
            if (read->kind != EVENT_READ || write->kind != EVENT_WRITE ||
                !event_may_meet(graph, read, edge.to))
                continue;
            edge.condition =
                term_not(graph->terms, term_equal(graph->terms, read->value, write->value));
            g_array_append_val(edges, edge);
        }
    }
    return edges;
}

static void add_cuts(Graph *graph, const Trace *trace)
{
    graph->cut = term_or(graph->terms, graph->cut, trace->cut);
    g_array_append_vals(graph->cuts, trace->cuts->data, trace->cuts->len);
    for (unsigned i = 0; i < trace->cuts->len; i++) {
        const Cut *cut = &g_array_index(trace->cuts, Cut, i);
        graph->cut_hides = term_or(graph->terms, graph->cut_hides, cut->hides);
        graph->cut_is_busy = term_or(graph->terms, graph->cut_is_busy, cut->is_busy);
    }
}

/* Each says something of any thread. */
typedef struct {
    Term blocks;
    Term spins;
    Term spins_before_last_round;
    Term spins_through_barrier;
    Term leaves_lasso_open;
    Term is_suspended;
    /* It is suspended, and no thread before it spins. */
    Term is_passed_over;
} Stalling;

static void add_lassos(Graph *graph, const Trace *trace, unsigned thread, Stalling *some)
{
    TermPool *terms = graph->terms;
    for (unsigned i = 0; i < trace->lassos->len; i++) {
        const Lasso *lasso = &g_array_index(trace->lassos, Lasso, i);
        g_array_append_vals(graph->stalls, &(Stall){lasso->chosen, thread, lasso->position}, 1);
        some->spins = term_or(terms, some->spins, lasso->chosen);
        if (!lasso->is_last_round)
            some->spins_before_last_round =
                term_or(terms, some->spins_before_last_round, lasso->chosen);
        some->leaves_lasso_open =
            term_or(terms, some->leaves_lasso_open,
                    term_and(terms, lasso->chosen, term_not(terms, lasso->closes)));
    }
}

/* `some` has only the lassos of the threads before this one. */
static void add_suspensions(Graph *graph, const Trace *trace, unsigned thread, Stalling *some)
{
    TermPool *terms = graph->terms;
    for (unsigned i = 0; i < trace->suspensions->len; i++) {
        const Suspension *suspension = &g_array_index(trace->suspensions, Suspension, i);
        Stall stall = {suspension->chosen, thread, suspension->position, STALL_SUSPENDED};
        g_array_append_val(graph->stalls, stall);
        some->is_suspended = term_or(terms, some->is_suspended, suspension->chosen);
        some->is_passed_over =
            term_or(terms, some->is_passed_over,
                    term_and(terms, suspension->chosen, term_not(terms, some->spins)));
    }
}

/* Every scheduler runs some thread that can run, and that of HSA runs the first. */
static Term breaks_scheduler(const Builder *builder, const Stalling *some)
{
    TermPool *terms = builder->graph->terms;
    return builder->options->scheduler == SCHEDULER_HSA
               ? some->is_passed_over
               : term_and(terms, some->is_suspended, term_not(terms, some->spins));
}

static void add_barrier(const Builder *builder, unsigned index, Stalling *some)
{
    Graph *graph = builder->graph;
    TermPool *terms = graph->terms;
    const Step *step = builder->steps[index].step;
    some->spins_through_barrier =
        term_or(terms, some->spins_through_barrier,
                term_and(terms, step->guard, is_repeated(builder, index)));
    some->blocks = term_or(terms, some->blocks, step->blocks);
    Stall stall = {step->blocks, builder->steps[index].thread, step->instr->position,
                   STALL_AT_BARRIER};
    if (step->blocks != TERM_FALSE)
        g_array_append_val(graph->stalls, stall);
}

void add_stops(Builder *builder)
{
    Graph *graph = builder->graph;
    TermPool *terms = graph->terms;
    Stalling some = {TERM_FALSE};
    for (unsigned thread = 0; thread < builder->traces->len; thread++) {
        add_cuts(graph, trace_of(builder, thread));
        add_suspensions(graph, trace_of(builder, thread), thread, &some);
        add_lassos(graph, trace_of(builder, thread), thread, &some);
    }
    for (unsigned i = 0; i < builder->step_count; i++) {
        if (builder->steps[i].step->instr->kind == INSTR_BARRIER)
            add_barrier(builder, i, &some);
    }
    Term is_stopped = term_or(terms, some.spins, some.is_suspended);
    Term stalls = term_or(terms, some.blocks, is_stopped);
    graph->has_no_lasso = term_not(terms, is_stopped);
    graph->finishes = term_not(terms, term_or(terms, graph->cut, stalls));
    if (!builder->options->finds_hangs)
        return;
    /* A lasso's next pass through a barrier may release a thread that waits there. */
    Term may_go_on = term_or(terms, term_or(terms, graph->cut, some.leaves_lasso_open),
                             term_and(terms, some.blocks, some.spins_through_barrier));
    may_go_on = term_or(terms, may_go_on, breaks_scheduler(builder, &some));
    graph->stalls_for_good = term_and(terms, stalls, term_not(terms, may_go_on));
    graph->stalls_in_last_rounds =
        term_and(terms, graph->stalls_for_good, term_not(terms, some.spins_before_last_round));
}
