#include "graph/builder.h"

#include "base/limits.h"
#include "graph/flow.h"

enum { CHOICE_WIDTH = 8, SMALLEST_EVENT_SHARE = 32 };

static bool trace_threads(Builder *builder)
{
    Graph *graph = builder->graph;
    const Program *program = graph->program;
    builder->first_step = ARENA_NEW(graph->arena, unsigned, program->threads->len);
    /* A thread that is cut may keep others at a barrier. */
    bool finds_hangs = builder->options->finds_hangs;
    TraceOptions options = {builder->options->unroll, finds_hangs, finds_hangs,
                            builder->options->deadline, builder->event_share};
    bool may_loop = false;
    for (unsigned i = 0; i < program->threads->len; i++)
        may_loop |= flow_may_loop(program_thread(program, i));
    options.may_block |= may_loop;
    /* A scheduler leaves one thread only to run another for ever. */
    if (finds_hangs && may_loop)
        options.scheduler = builder->options->scheduler;
    for (unsigned i = 0; i < program->threads->len; i++) {
        Trace *trace = trace_test_thread(graph->terms, program, program_thread(program, i),
                                         &options, builder->error);
        if (!trace)
            return false;
        g_ptr_array_add(builder->traces, trace);
        builder->first_step[i] = builder->step_count;
        builder->step_count += trace->steps->len;
        if (builder->step_count > MAX_EVENTS)
            return fail_at(
                builder->error, ERROR_LIMIT, g_array_index(trace->steps, Step, 0).instr->position,
                "the test has more events than the limit of %d once it is unrolled", MAX_EVENTS);
        graph->assumed = term_and(graph->terms, graph->assumed, trace->assumed);
        g_array_append_vals(graph->faults, trace->faults->data, trace->faults->len);
        for (unsigned j = 0; j < trace->havocs->len; j++)
            graph->has_arbitrary_values |=
                term_width(graph->terms, g_array_index(trace->havocs, Havoc, j).variable) > 1;
    }
    return true;
}

static void gather_steps(Builder *builder)
{
    builder->steps = ARENA_NEW(builder->graph->arena, PlacedStep, builder->step_count);
    for (unsigned thread = 0; thread < builder->traces->len; thread++) {
        const GArray *steps = ((Trace *)builder->traces->pdata[thread])->steps;
        for (unsigned i = 0; i < steps->len; i++)
            builder->steps[builder->first_step[thread] + i] =
                (PlacedStep){&g_array_index(steps, Step, i), thread};
    }
}

static void add_site_choices(Graph *graph, const GraphOptions *options)
{
    graph->site_count = options->varied_count;
    graph->site_choices = ARENA_NEW(graph->arena, Term, graph->site_count);
    for (unsigned i = 0; i < graph->site_count; i++) {
        g_assert(options->varied[i].option_count <= 1U << CHOICE_WIDTH);
        graph->site_choices[i] = term_variable(graph->terms, CHOICE_WIDTH);
    }
}

static bool build(Builder *builder)
{
    Graph *graph = builder->graph;
    add_site_choices(graph, builder->options);
    if (!trace_threads(builder))
        return false;
    gather_steps(builder);
    find_possible_addresses(builder);
    if (!cut_accesses(builder) || !place_steps(builder) || !add_events(builder))
        return false;

    graph->location_count = builder->locations->len;
    graph->locations = g_array_steal(builder->locations, NULL);
    graph->event_count = builder->events->len;
    graph->events = g_array_steal(builder->events, NULL);
    add_relations(builder);
    add_stops(builder);
    add_observations(builder);
    find_twins(builder);
    for (unsigned i = 0; i < graph->faults->len; i++)
        graph->faulted =
            term_or(graph->terms, graph->faulted, g_array_index(graph->faults, Fault, i).guard);
    return true;
}

static Graph *build_with_share(const Program *program, const GraphOptions *options,
                               unsigned event_share, bool *has_too_many_events, GError **error)
{
    g_autoptr(Graph) graph = g_new(Graph, 1);
    *graph = (Graph){arena_new(),
                     program,
                     term_pool_new(),
                     .joined_reads = g_array_new(FALSE, FALSE, sizeof(JoinedRead)),
                     .assumed = TERM_TRUE,
                     .cuts = g_array_new(FALSE, FALSE, sizeof(Cut)),
                     .stalls = g_array_new(FALSE, FALSE, sizeof(Stall)),
                     .faults = g_array_new(FALSE, FALSE, sizeof(Fault)),
                     .options = *options};
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_free);
    g_autoptr(GArray) locations = g_array_sized_new(FALSE, FALSE, sizeof(Location), 4);
    g_autoptr(GArray) events = g_array_sized_new(FALSE, FALSE, sizeof(Event), 16);
    g_autoptr(GArray) initial_writes = g_array_new(FALSE, FALSE, sizeof(InitialWrite));
    g_autoptr(GHashTable) ordered = g_hash_table_new(NULL, NULL);
    Builder builder = {graph,
                       options,
                       traces,
                       .locations = locations,
                       .events = events,
                       .ordered = ordered,
                       .initial_writes = initial_writes,
                       .event_share = event_share,
                       .error = error};
    bool is_built = build(&builder);
    *has_too_many_events = builder.step_count > MAX_EVENTS || events->len > MAX_EVENTS;
    return is_built ? g_steal_pointer(&graph) : NULL;
}

/* Counted loops that each fit within the limit on events may pass it together. The longest are
 * then cut like any other loop. */
Graph *graph_build(const Program *program, const GraphOptions *options, GError **error)
{
    for (unsigned share = MAX_EVENTS;; share /= 2) {
        g_autoptr(GError) cause = NULL;
        bool has_too_many_events = false;
        Graph *graph = build_with_share(program, options, share, &has_too_many_events, &cause);
        if (graph)
            return graph;
        if (!has_too_many_events || share <= SMALLEST_EVENT_SHARE) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
}

void graph_free(Graph *graph)
{
    if (!graph)
        return;
    g_free(graph->events);
    g_free(graph->locations);
    g_array_unref(graph->joined_reads);
    g_array_unref(graph->cuts);
    g_array_unref(graph->stalls);
    g_array_unref(graph->faults);
    term_pool_free(graph->terms);
    arena_free(graph->arena);
    g_free(graph);
}
