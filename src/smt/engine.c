#include "smt/engine.h"

#include "base/limits.h"
#include "eval/narrow.h"
#include "eval/replay.h"
#include "smt/checks.h"
#include "smt/choices.h"

#include <string.h>

/* How far Z3's timer may be ahead of ours. */
enum { CLOCK_SLACK_MICROSECONDS = 100000 };

struct SmtEngine {
    Arena *arena;
    const Model *model;
    Candidate candidate;
    /* How far the narrowing has got. The rest is made after it, by the first query with the time.
     */
    unsigned narrowed;
    Bounds bounds;
    Solver *solver;
    SmtTerms *terms;
    Choices choices;
    Relations *relations;
    Execution *execution;
    unsigned axioms_encoded;
    /* By flag: a formula that raises it, once one is made. */
    Formula *raises;
    /* A time-out has stopped this solver in the middle of a check. */
    bool was_interrupted;
};

static bool has_floats(const TermPool *pool)
{
    for (Term term = 0; term < pool->count; term++) {
        if (operator_is_floating(term_node(pool, term)->op))
            return true;
    }
    return false;
}

SmtEngine *smt_engine_new(const Graph *graph, const Model *model)
{
    Arena *arena = arena_new();
    SmtEngine *engine = ARENA_NEW(arena, SmtEngine, 1);
    *engine = (SmtEngine){arena, model, candidate_new(arena, graph, model->order_count, 0)};
    engine->execution = execution_new(graph, model->order_count);
    engine->raises = ARENA_NEW(arena, Formula, model->flag_count);
    return engine;
}

static void drop_solver(SmtEngine *engine)
{
    g_clear_pointer(&engine->terms, smt_terms_free);
    g_clear_pointer(&engine->solver, solver_free);
}

void smt_engine_free(SmtEngine *engine)
{
    if (!engine)
        return;
    execution_free(engine->execution);
    g_clear_pointer(&engine->relations, relations_free);
    drop_solver(engine);
    arena_free(engine->arena);
}

static bool encode_graph(SmtEngine *engine, gint64 deadline)
{
    const Graph *graph = engine->candidate.graph;
    const Model *model = engine->model;
    if (engine->relations)
        return true;
    if (engine->solver && solver_is_full(engine->solver))
        return false;
    drop_solver(engine);
    if (!narrow_candidate(&engine->candidate, model, &engine->narrowed, deadline))
        return false;
    if (!engine->bounds.of)
        engine->bounds = bounds_new(engine->arena, model, &engine->candidate);
    engine->solver = solver_new(has_floats(graph->terms) ? LOGIC_ANY : LOGIC_INCREMENTAL);
    engine->terms = smt_terms_new(engine->solver, graph->terms, false);
    engine->choices = choices_encode(engine->arena, engine->terms, &engine->candidate,
                                     model->has_partial_coherence, deadline);
    if (solver_is_spent(engine->solver, deadline))
        return false;
    engine->relations = relations_new(engine->arena, engine->solver, &engine->bounds,
                                      graph->event_count, choices_encode_leaf, &engine->choices);
    solver_require(engine->solver, smt_term(engine->terms, graph->assumed));
    return true;
}

/* What a time-out leaves half encoded follows from the whole, so the next query can start over. */
static bool encode_checks(SmtEngine *engine, const Query *query, Formula active)
{
    Solver *solver = engine->solver;
    for (; engine->axioms_encoded < engine->model->axiom_count; engine->axioms_encoded++) {
        const Check *axiom = &engine->model->axioms[engine->axioms_encoded];
        if (!checks_require(solver, engine->relations, &engine->bounds, axiom, solver->yes,
                            query->deadline))
            return false;
    }
    if (!query->flag)
        return true;
    Formula *raises = &engine->raises[query->flag - engine->model->flags];
    if (!*raises) {
        Formula fresh = solver_fresh(solver);
        if (!checks_require(solver, engine->relations, &engine->bounds, query->flag, fresh,
                            query->deadline))
            return false;
        *raises = fresh;
    }
    solver_require_if(solver, active, *raises);
    return true;
}

/* Blocks the observed values, and with them every execution that would show the same. */
static void block_tuple(SmtEngine *engine, const Query *query, Formula active, const Bits *tuple)
{
    Solver *solver = engine->solver;
    g_autoptr(GPtrArray) escapes = g_ptr_array_new();
    g_ptr_array_add(escapes, solver_not(solver, active));
    for (unsigned i = 0; i < query->distinct_count; i++)
        g_ptr_array_add(
            escapes,
            solver_not(solver, smt_term_has_value(engine->terms, query->distinct[i], tuple[i])));
    solver_require(solver, solver_any(solver, escapes));
}

static void pose(SmtEngine *engine, const Query *query, Found *found, Formula active)
{
    solver_require_if(engine->solver, active, smt_term(engine->terms, query->goal));
    for (unsigned i = 0; i < query->binding_count; i++)
        solver_require_if(engine->solver, active,
                          smt_term_has_value(engine->terms, query->bindings[i].variable,
                                             query->bindings[i].value));
    GHashTableIter tuples;
    g_hash_table_iter_init(&tuples, found);
    for (void *tuple; g_hash_table_iter_next(&tuples, &tuple, NULL);)
        block_tuple(engine, query, active, ((const Tuple *)tuple)->values);
}

/* Most models exclude such cycles themselves, so they are ruled out only as they turn up. */
static bool block_value_cycle(SmtEngine *engine, const Query *query, Formula active)
{
    const Execution *execution = engine->execution;
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(Term));
    if (query->admits_value_cycles || !replay_finds_value_cycle(execution, reads, conditions))
        return false;
    if (query->met_value_cycle)
        *query->met_value_cycle = true;
    Solver *solver = engine->solver;
    Formula cycle = solver->yes;
    for (unsigned i = 0; i < reads->len; i++) {
        unsigned read = g_array_index(reads, unsigned, i);
        cycle =
            solver_and(solver, cycle,
                       *formula_at(engine->choices.rf, execution_source(execution, read), read));
    }
    for (unsigned i = 0; i < conditions->len; i++) {
        Term condition = g_array_index(conditions, Term, i);
        cycle =
            solver_and(solver, cycle,
                       smt_term_has_value(engine->terms, condition, execution->values[condition]));
    }
    solver_require_if(solver, active, solver_not(solver, cycle));
    return true;
}

typedef enum {
    ANSWER_COMPLETE = SEARCH_COMPLETE,
    ANSWER_TIMED_OUT = SEARCH_TIMED_OUT,
    ANSWER_FAILED = SEARCH_FAILED,
    /* A witness has shown that the solver dropped some of its formulas. */
    ANSWER_LOST_FORMULAS,
} Answer;

static Answer enumerate(SmtEngine *engine, const Query *query, Found *found, Formula active,
                        GError **error)
{
    const Execution *execution = engine->execution;
    const Source *source = execution->graph->program->source;
    g_autofree Bits *tuple = g_new(Bits, query->distinct_count);
    ProofResult result;
    while ((result = solver_check(engine->solver, active, query->deadline)) == PROOF_SATISFIABLE) {
        choices_read_model(&engine->choices, engine->execution);
        const char *objection = replay_objection(engine->model, query, execution);
        bool is_wrong = objection || found_has(found, query, execution->values);
        if (is_wrong && engine->was_interrupted)
            return ANSWER_LOST_FORMULAS;
        if (is_wrong) {
            fail_in(error, ERROR_INTERNAL, source ? source->path : NULL,
                    "internal: Z3 and the evaluator disagree on %s; please report this",
                    objection ? objection : "the values");
            return ANSWER_FAILED;
        }
        if (block_value_cycle(engine, query, active))
            continue;
        if (!found_report(found, query, execution))
            return ANSWER_COMPLETE;
        for (unsigned i = 0; i < query->distinct_count; i++)
            tuple[i] = execution->values[query->distinct[i]];
        block_tuple(engine, query, active, tuple);
    }
    if (result == PROOF_UNSATISFIABLE)
        return ANSWER_COMPLETE;
    engine->was_interrupted = true;
    if (solver_is_spent(engine->solver, query->deadline - CLOCK_SLACK_MICROSECONDS))
        return ANSWER_TIMED_OUT;
    /* The logics in use are decidable, so there is no other reason to stop early. */
    fail_in(error, ERROR_MEMORY, source ? source->path : NULL, "given up: Z3 ran out of memory");
    return ANSWER_FAILED;
}

static Answer answer(SmtEngine *engine, const Query *query, Found *found, GError **error)
{
    if (query->flag && !bounds_pass(&engine->bounds, query->flag, bound_for_check(query->flag)))
        return ANSWER_COMPLETE;
    /* All that belongs to this query hangs on one assumption, so what Z3 learns outlives it. */
    Formula active = solver_fresh(engine->solver);
    Answer result = ANSWER_TIMED_OUT;
    if (encode_checks(engine, query, active)) {
        pose(engine, query, found, active);
        result = enumerate(engine, query, found, active, error);
    }
    solver_require(engine->solver, solver_not(engine->solver, active));
    return result;
}

static void forget_encoding(SmtEngine *engine)
{
    g_clear_pointer(&engine->relations, relations_free);
    drop_solver(engine);
    memset(engine->raises, 0, sizeof(Formula) * engine->model->flag_count);
    engine->axioms_encoded = 0;
    engine->was_interrupted = false;
}

/* If a time-out stops Z3 while it takes in new formulas, it may drop them. That only admits more
 * executions, which the replay catches, and the question is then put to a new solver. */
SearchStatus smt_engine_run(SmtEngine *engine, const Query *query, Found *found, GError **error)
{
    Answer result = encode_graph(engine, query->deadline) ? answer(engine, query, found, error)
                                                          : ANSWER_TIMED_OUT;
    if (result == ANSWER_LOST_FORMULAS) {
        forget_encoding(engine);
        return smt_engine_run(engine, query, found, error);
    }
    if (result != ANSWER_TIMED_OUT || !engine->solver || !solver_is_full(engine->solver))
        return (SearchStatus)result;
    const Source *source = engine->execution->graph->program->source;
    fail_in(error, ERROR_LIMIT, source ? source->path : NULL,
            "the test needs more formulas than the limit of %d; try a smaller --unroll, or fewer "
            "accesses to one location",
            MAX_FORMULAS);
    return SEARCH_FAILED;
}

const char *smt_version(void)
{
    return Z3_get_full_version();
}
