/* First the axioms that the outcome does not need are dropped. Then each of the rest is replaced by
 * the cycles through which it acts, one at a time, until those alone forbid the outcome. So the
 * reasons are proved to cover every execution, and none is left that the others make needless. */
#include "check/explain.h"

#include "check/weakened.h"

/* For one axiom: the cycles collected, and those reported if they did not cover everything. */
enum { MAX_CYCLES = 24, MAX_CYCLES_IF_ABRIDGED = 3 };

typedef struct {
    Explanation *explanation;
    Engine engine;
    Query query;
    GError **error;
    /* By axiom: whether it is in force as a whole. */
    bool *is_kept;
    /* Of Reason: the cycles in force for the axiom that is being taken apart. */
    GArray *cycles;
    /* The answers that follow a time-out or a failure mean nothing. */
    SearchStatus status;
} Explainer;

bool outcome_is_forbidden(const Outcomes *outcomes)
{
    const Program *program = outcomes->graph->program;
    bool asks_for_all = program->quantifier == QUANTIFIER_FORALL;
    return program->condition && outcomes->status != OUTCOMES_TIMED_OUT &&
           !(asks_for_all ? outcomes->can_violate : outcomes->can_satisfy);
}

const Execution *outcome_witness(const Outcomes *outcomes)
{
    bool asks_for_all = outcomes->graph->program->quantifier == QUANTIFIER_FORALL;
    return asks_for_all ? outcomes->violating : outcomes->satisfying;
}

static Term outcome_in_question(const Graph *graph)
{
    TermPool *terms = graph->terms;
    Term outcome = graph->program->quantifier == QUANTIFIER_FORALL
                       ? term_not(terms, graph->condition)
                       : graph->condition;
    Term finishes = term_not(terms, term_or(terms, graph->cut, graph->faulted));
    return term_and(terms, term_and(terms, finishes, graph->filter), outcome);
}

static bool take_execution(const Execution *execution, void *context)
{
    *(Execution **)context = execution_copy(execution);
    return false;
}

/* One with the outcome that the axioms and cycles in force allow, leaving out cycle number
 * `skipped` if there is one; or NULL. */
static Execution *find_execution(Explainer *explainer, unsigned skipped)
{
    if (explainer->status != SEARCH_COMPLETE)
        return NULL;
    const Model *model = explainer->explanation->model;
    Graph *graph = explainer->explanation->graph;
    g_autoptr(Weakened) weakened = weakened_new(model, graph);
    for (unsigned index = 0; index < model->axiom_count; index++) {
        if (explainer->is_kept[index])
            weakened_keep(weakened, &model->axioms[index]);
    }
    for (unsigned index = 0; index < explainer->cycles->len; index++) {
        if (index != skipped)
            weakened_forbid(weakened, g_array_index(explainer->cycles, Reason, index).violation);
    }
    g_autoptr(Search) search = search_new(graph, weakened_model(weakened), explainer->engine);
    Execution *found = NULL;
    Query query = explainer->query;
    query.context = (void *)&found;
    explainer->status = search_run(search, &query, explainer->error);
    return found;
}

static void drop_needless_axioms(Explainer *explainer)
{
    /* From the last, since models state their plainest axioms first. */
    for (unsigned index = explainer->explanation->model->axiom_count; index-- > 0;) {
        explainer->is_kept[index] = false;
        g_autoptr(Execution) execution = find_execution(explainer, G_MAXUINT);
        explainer->is_kept[index] = execution != NULL;
    }
}

static const char *const *list_other_axioms(Explanation *explanation, const Valuation *valuation,
                                            const Check *axiom)
{
    const Model *model = explanation->model;
    const char **names = ARENA_NEW(explanation->arena, const char *, model->axiom_count + 1);
    const char **next = names;
    for (const Check *other = model->axioms; other < model->axioms + model->axiom_count; other++) {
        if (!valuation_holds(valuation, other) && !g_str_equal(other->name, axiom->name) &&
            !g_strv_contains(names, other->name))
            *next++ = other->name;
    }
    return names;
}

/* Takes `execution`. `known` is a violation that the execution has, or NULL to find one. */
static bool make_reason(Explainer *explainer, Execution *execution, const Check *axiom,
                        const Violation *known, Reason *reason)
{
    Explanation *explanation = explainer->explanation;
    g_autoptr(Execution) owned = execution;
    g_autoptr(Valuation) valuation = valuation_new(explanation->model, execution);
    if (valuation_holds(valuation, axiom)) {
        explainer->status = SEARCH_FAILED;
        return fail_in(explainer->error, ERROR_INTERNAL, NULL,
                       "an execution with the forbidden outcome satisfies '%s'", axiom->name);
    }
    reason->violation =
        known ? known
              : violation_find(explanation->arena, explanation->model, execution, valuation, axiom);
    reason->also_breaks = list_other_axioms(explanation, valuation, axiom);
    execution_free(reason->execution);
    reason->execution = g_steal_pointer(&owned);
    return true;
}

/* Returns whether the cycles now cover all that the axiom forbids. */
static bool collect_cycles(Explainer *explainer, const Check *axiom)
{
    for (Execution *execution; (execution = find_execution(explainer, G_MAXUINT));) {
        Reason reason = {0};
        if (!make_reason(explainer, execution, axiom, NULL, &reason))
            return false;
        g_array_append_val(explainer->cycles, reason);
        if (axiom->is_negated)
            return true;
        if (explainer->cycles->len == MAX_CYCLES)
            return false;
    }
    return true;
}

/* A cycle that stays gets an execution that has none of the others. */
static void drop_needless_cycles(Explainer *explainer, const Check *axiom)
{
    GArray *cycles = explainer->cycles;
    for (unsigned index = 0; index < cycles->len && cycles->len > 1;) {
        Execution *execution = find_execution(explainer, index);
        Reason *reason = &g_array_index(cycles, Reason, index);
        if (execution)
            make_reason(explainer, execution, axiom, reason->violation, reason);
        if (execution || explainer->status != SEARCH_COMPLETE) {
            index++;
        } else {
            execution_free(reason->execution);
            g_array_remove_index(cycles, index);
        }
    }
}

static void explain_axiom(Explainer *explainer, unsigned index)
{
    Explanation *explanation = explainer->explanation;
    const Check *axiom = &explanation->model->axioms[index];
    explainer->is_kept[index] = false;
    bool is_covered = collect_cycles(explainer, axiom);
    if (is_covered)
        drop_needless_cycles(explainer, axiom);
    else
        explanation->status = EXPLANATION_ABRIDGED;
    explainer->is_kept[index] = true;

    for (unsigned cycle = 0; cycle < explainer->cycles->len; cycle++) {
        Reason reason = g_array_index(explainer->cycles, Reason, cycle);
        if (is_covered || cycle < MAX_CYCLES_IF_ABRIDGED)
            g_array_append_val(explanation->reasons, reason);
        else
            execution_free(reason.execution);
    }
    g_array_set_size(explainer->cycles, 0);
}

Explanation *explain(const Outcomes *outcomes, const unsigned *choices, const CheckOptions *options,
                     GError **error)
{
    const Model *model = outcomes->model;
    gint64 deadline = g_get_monotonic_time() + (gint64)(options->timeout_seconds * G_USEC_PER_SEC);
    /* This graph gains terms and tags, and the first may still be in use. */
    Graph *graph = graph_build(outcomes->graph->program, &outcomes->graph->options, error);
    if (!graph)
        return NULL;
    g_autofree Binding *bindings = g_new(Binding, graph->site_count);
    for (unsigned site = 0; site < graph->site_count; site++)
        bindings[site] = (Binding){graph->site_choices[site], choices[site]};
    g_autoptr(Explanation) explanation = g_new(Explanation, 1);
    *explanation = (Explanation){arena_new(), graph, model, EXPLANATION_COMPLETE,
                                 g_array_new(false, false, sizeof(Reason))};
    g_autoptr(GArray) cycles = g_array_new(false, false, sizeof(Reason));
    Explainer explainer = {
        .explanation = explanation,
        .engine = options->engine,
        .query = {.goal = outcome_in_question(graph),
                  .bindings = bindings,
                  .binding_count = graph->site_count,
                  .deadline = deadline,
                  .found = take_execution},
        .error = error,
        .is_kept = ARENA_NEW(explanation->arena, bool, model->axiom_count),
        .cycles = cycles,
    };
    for (unsigned index = 0; index < model->axiom_count; index++)
        explainer.is_kept[index] = true;
    drop_needless_axioms(&explainer);
    for (unsigned index = 0; index < model->axiom_count; index++) {
        if (explainer.is_kept[index])
            explain_axiom(&explainer, index);
    }
    if (explainer.status == SEARCH_TIMED_OUT)
        explanation->status = EXPLANATION_TIMED_OUT;
    return explainer.status == SEARCH_FAILED ? NULL : g_steal_pointer(&explanation);
}

void explanation_free(Explanation *explanation)
{
    if (!explanation)
        return;
    for (unsigned index = 0; index < explanation->reasons->len; index++)
        execution_free(g_array_index(explanation->reasons, Reason, index).execution);
    g_array_unref(explanation->reasons);
    graph_free(explanation->graph);
    arena_free(explanation->arena);
    g_free(explanation);
}
