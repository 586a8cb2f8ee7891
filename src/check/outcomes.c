#include "check/outcomes.h"

#include "base/limits.h"
#include "check/repetition.h"

struct Enumerator {
    const Graph *graph;
    const Model *model;
    CheckOptions options;
    Arena *arena;
    Repetition repetition;
    Search *search;
    /* Of Term: the observables that are shown. */
    GArray *shown;
    Term finishes;
    Term satisfies;
    Term violates;
    Term may_flag;
    Term faults;
    Term is_cut;
    Term hides;
    Term is_busy;
    bool stops_if_unsafe;
};

/* One enumeration. */
typedef struct {
    const Enumerator *enumerator;
    Outcomes *outcomes;
    Query query;
    GError **error;
    bool has_failed;
    bool met_value_cycle;
} Listing;

gint64 check_deadline(const CheckOptions *options)
{
    gint64 own = g_get_monotonic_time() + (gint64)(options->timeout_seconds * G_USEC_PER_SEC);
    return options->deadline ? MIN(own, options->deadline) : own;
}

static void start_search(Enumerator *enumerator)
{
    enumerator->arena = arena_new();
    enumerator->repetition =
        repetition_new(enumerator->arena, enumerator->model, enumerator->graph);
    enumerator->search =
        search_new(enumerator->graph, enumerator->repetition.model, enumerator->options.engine);
}

Enumerator *enumerator_new(Graph *graph, const Model *model, const CheckOptions *options)
{
    TermPool *terms = graph->terms;
    Enumerator *enumerator = g_new(Enumerator, 1);
    *enumerator =
        (Enumerator){graph, model, *options, .shown = g_array_new(FALSE, FALSE, sizeof(Term))};
    enumerator->finishes = term_and(terms, graph->finishes, graph->filter);
    enumerator->satisfies = term_and(terms, enumerator->finishes, graph->condition);
    enumerator->violates = term_and(terms, enumerator->finishes, term_not(terms, graph->condition));
    enumerator->faults = term_and(terms, graph->has_no_lasso, graph->faulted);
    enumerator->is_cut = term_and(terms, graph->has_no_lasso, graph->cut);
    enumerator->hides = term_and(terms, graph->has_no_lasso, graph->cut_hides);
    enumerator->is_busy = term_and(terms, graph->has_no_lasso, graph->cut_is_busy);
    /* A race in the part of an execution before the unroll bound is a race all the same. */
    Term stops = graph->program->flags_need_whole_runs ? TERM_FALSE : graph->cut;
    enumerator->may_flag =
        term_and(terms, graph->has_no_lasso, term_or(terms, stops, enumerator->finishes));
    for (unsigned i = 0; i < graph->program->observables->len; i++) {
        if (program_observable(graph->program, i)->is_shown)
            g_array_append_val(enumerator->shown, graph->observed[i]);
    }
    start_search(enumerator);
    return enumerator;
}

Enumerator *enumerator_clone(const Enumerator *original, const CheckOptions *options)
{
    Enumerator *clone = g_memdup2(original, sizeof *original);
    clone->options = *options;
    start_search(clone);
    g_array_ref(clone->shown);
    return clone;
}

void enumerator_free(Enumerator *enumerator)
{
    if (!enumerator)
        return;
    search_free(enumerator->search);
    arena_free(enumerator->arena);
    g_array_unref(enumerator->shown);
    g_free(enumerator);
}

void enumerator_stop_if_unsafe(Enumerator *enumerator)
{
    enumerator->stops_if_unsafe = true;
}

static void state_free(void *data)
{
    State *state = data;
    execution_free(state->witness);
    g_free(state);
}

static void clear_flag(void *data)
{
    execution_free(((RaisedFlag *)data)->witness);
}

void outcomes_free(Outcomes *outcomes)
{
    if (!outcomes)
        return;
    if (outcomes->states)
        g_ptr_array_unref(outcomes->states);
    g_array_unref(outcomes->flags);
    execution_free(outcomes->satisfying);
    execution_free(outcomes->violating);
    execution_free(outcomes->hang);
    graph_free(outcomes->owned_graph);
    g_free(outcomes);
}

static bool note_verdict(const Execution *execution, void *context)
{
    Listing *listing = context;
    Outcomes *outcomes = listing->outcomes;
    bool satisfies = execution->values[outcomes->graph->condition] != 0;
    Execution **witness = satisfies ? &outcomes->satisfying : &outcomes->violating;
    *(satisfies ? &outcomes->can_satisfy : &outcomes->can_violate) = true;
    outcomes->can_finish = true;
    if (!*witness && listing->enumerator->options.witnesses != WITNESSES_NONE)
        *witness = execution_copy(execution);
    return true;
}

static bool note_state(const Execution *execution, void *context)
{
    Listing *listing = context;
    const Graph *graph = execution->graph;
    const Program *program = graph->program;
    if (listing->outcomes->states->len == MAX_STATES) {
        listing->has_failed = true;
        return fail_in(listing->error, ERROR_LIMIT, program->source ? program->source->path : NULL,
                       "more states than the limit of %d; --verdict decides the condition without "
                       "listing them",
                       MAX_STATES);
    }
    struct {
        State state;
        Bits values[];
    } *block = g_malloc(sizeof *block + sizeof(Bits) * program->observables->len);
    State *state = &block->state;
    *state =
        (State){block->values, program->observables->len, execution->values[graph->condition] != 0};
    for (unsigned i = 0; i < state->value_count; i++) {
        const Observable *observable = program_observable(program, i);
        Bits value = observable->is_shown ? execution->values[graph->observed[i]] : 0;
        state->values[i] =
            observable->format == FORMAT_UNSIGNED
                ? value
                : (Bits)signed_bits(value, term_width(graph->terms, graph->observed[i]));
    }
    if (listing->enumerator->options.witnesses == WITNESSES_OF_STATES &&
        listing->outcomes->states->len < MAX_STATE_WITNESSES)
        state->witness = execution_copy(execution);
    g_ptr_array_add(listing->outcomes->states, state);
    return note_verdict(execution, context);
}

static bool note_flag(const Execution *execution, void *context)
{
    Listing *listing = context;
    const Check *extended = listing->enumerator->repetition.model->flags;
    const Check *flag = &listing->outcomes->model->flags[listing->query.flag - extended];
    RaisedFlag raised = {flag, execution_copy(execution), NO_EVENT, NO_EVENT};
    g_autoptr(Valuation) valuation = valuation_new(listing->outcomes->model, execution);
    Matrix pairs = valuation_of(valuation, flag->node);
    for (unsigned from = pairs.rows;
         flag->kind == CHECK_EMPTY && !flag->node->is_set && from-- > 0;) {
        if (!matrix_is_empty(matrix_row(pairs, from))) {
            raised.first = from;
            raised.second = set_next(matrix_row(pairs, from), 0);
        }
    }
    g_array_append_val(listing->outcomes->flags, raised);
    listing->outcomes->has_race |= flag->is_race;
    return true;
}

/* The cut's share in the goal that ask_for_cuts has set. */
static Term share_in_goal(const Listing *listing, const Cut *cut)
{
    const Check *flag = listing->query.flag;
    if (!flag)
        return cut->hides;
    return flag == listing->enumerator->repetition.overwrites ? cut->guard : cut->is_busy;
}

static bool note_cut(const Execution *execution, void *context)
{
    Listing *listing = context;
    const Cut *cut = &g_array_index(execution->graph->cuts, Cut, 0);
    while (!execution->values[share_in_goal(listing, cut)])
        cut++;
    listing->outcomes->status = OUTCOMES_BOUNDED;
    listing->outcomes->cut = cut;
    return true;
}

static bool note_finish(const Execution *execution G_GNUC_UNUSED, void *context)
{
    ((Listing *)context)->outcomes->can_finish = true;
    return true;
}

static bool note_hang(const Execution *execution, void *context)
{
    ((Listing *)context)->outcomes->hang = execution_copy(execution);
    return true;
}

static bool note_fault(const Execution *execution, void *context)
{
    Listing *listing = context;
    const Fault *fault = &g_array_index(execution->graph->faults, Fault, 0);
    while (!execution->values[fault->guard])
        fault++;
    listing->has_failed = true;
    return fail_at(listing->error, ERROR_INPUT, fault->position, "%s", fault->message);
}

static void ask(Listing *listing, Term goal, ExecutionFunction found)
{
    if (listing->has_failed || listing->outcomes->status == OUTCOMES_TIMED_OUT ||
        (listing->enumerator->stops_if_unsafe && outcomes_are_unsafe(listing->outcomes)))
        return;
    listing->query.goal = goal;
    listing->query.found = found;
    SearchStatus status = search_run(listing->enumerator->search, &listing->query, listing->error);
    listing->has_failed |= status == SEARCH_FAILED;
    if (status == SEARCH_TIMED_OUT)
        listing->outcomes->status = OUTCOMES_TIMED_OUT;
}

int state_compare(const Program *program, const State *one, const State *other)
{
    unsigned i = 0;
    while (i < one->value_count && one->values[i] == other->values[i])
        i++;
    if (i == one->value_count)
        return 0;
    bool is_unsigned = program_observable(program, i)->format == FORMAT_UNSIGNED;
    bool is_less = is_unsigned ? one->values[i] < other->values[i]
                               : (SignedBits)one->values[i] < (SignedBits)other->values[i];
    return is_less ? -1 : 1;
}

static int compare_states(const void *left, const void *right, void *program)
{
    return state_compare(program, *(State *const *)left, *(State *const *)right);
}

static void ask_for_states(Listing *listing, ExecutionFunction found)
{
    const Enumerator *enumerator = listing->enumerator;
    listing->query.distinct = (const Term *)enumerator->shown->data;
    listing->query.distinct_count = enumerator->shown->len;
    ask(listing, enumerator->finishes, found);
    listing->query.distinct_count = 0;
}

static bool is_listed(const Outcomes *outcomes, const Execution *execution)
{
    const Graph *graph = outcomes->graph;
    for (unsigned i = 0; outcomes->states && i < outcomes->states->len; i++) {
        const State *state = outcomes->states->pdata[i];
        unsigned same = 0;
        while (same < state->value_count &&
               (!program_observable(graph->program, same)->is_shown ||
                state->values[same] == execution->values[graph->observed[same]]))
            same++;
        if (same == state->value_count)
            return true;
    }
    return false;
}

static bool note_thin_air(const Execution *execution, void *context)
{
    Outcomes *outcomes = ((Listing *)context)->outcomes;
    if (is_listed(outcomes, execution))
        return true;
    outcomes->has_thin_air = true;
    (outcomes->states ? note_state : note_verdict)(execution, context);
    return false;
}

static bool is_raised(const Outcomes *outcomes, const Check *flag)
{
    for (unsigned i = 0; i < outcomes->flags->len; i++) {
        if (g_array_index(outcomes->flags, RaisedFlag, i).flag == flag)
            return true;
    }
    return false;
}

static void ask_for_flags(Listing *listing)
{
    const Model *model = listing->enumerator->model;
    for (unsigned i = 0; i < model->flag_count; i++) {
        listing->query.flag = &listing->enumerator->repetition.model->flags[i];
        if (!is_raised(listing->outcomes, &model->flags[i]))
            ask(listing, listing->enumerator->may_flag, note_flag);
    }
    listing->query.flag = NULL;
}

static void ask_for_cuts(Listing *listing)
{
    const Enumerator *enumerator = listing->enumerator;
    if (listing->outcomes->status == OUTCOMES_COMPLETE)
        ask(listing, enumerator->hides, note_cut);
    listing->query.flag = enumerator->repetition.overwrites;
    if (listing->outcomes->status == OUTCOMES_COMPLETE && listing->query.flag)
        ask(listing, enumerator->is_cut, note_cut);
    listing->query.flag = enumerator->repetition.buffers_loads;
    if (listing->outcomes->status == OUTCOMES_COMPLETE && listing->query.flag)
        ask(listing, enumerator->is_busy, note_cut);
    listing->query.flag = NULL;
}

/* If every cut is of a wait, an execution that never ends has only idle rounds from some point on,
 * and taking out enough of them makes one of those the last before the bound. */
static void ask_for_hang(Listing *listing)
{
    const Graph *graph = listing->enumerator->graph;
    const Outcomes *outcomes = listing->outcomes;
    listing->query.flag = listing->enumerator->repetition.goes_on;
    if (!outcomes->hang)
        ask(listing, graph->stalls_in_last_rounds, note_hang);
    if (!outcomes->hang && outcomes->status == OUTCOMES_BOUNDED &&
        graph->stalls_for_good != graph->stalls_in_last_rounds)
        ask(listing, graph->stalls_for_good, note_hang);
    listing->query.flag = NULL;
}

/* Asks again whatever was answered with no, now that values may justify themselves. */
static void admit_value_cycles(Listing *listing)
{
    const Enumerator *enumerator = listing->enumerator;
    const Outcomes *outcomes = listing->outcomes;
    listing->query.admits_value_cycles = true;
    if (!outcomes->can_satisfy)
        ask(listing, enumerator->satisfies, note_thin_air);
    if (!outcomes->can_violate)
        ask(listing, enumerator->violates, note_thin_air);
    if (outcomes->states && !outcomes->has_thin_air)
        ask_for_states(listing, note_thin_air);
    ask_for_flags(listing);
    ask_for_cuts(listing);
    ask_for_hang(listing);
}

Outcomes *enumerator_run(Enumerator *enumerator, const unsigned *choices, GError **error)
{
    const Graph *graph = enumerator->graph;
    const Model *model = enumerator->model;
    g_autoptr(Outcomes) outcomes = g_new(Outcomes, 1);
    *outcomes = (Outcomes){graph, model, .flags = g_array_new(FALSE, FALSE, sizeof(RaisedFlag))};
    g_array_set_clear_func(outcomes->flags, clear_flag);
    g_autofree Binding *bindings = g_new(Binding, graph->site_count);
    for (unsigned i = 0; i < graph->site_count; i++)
        bindings[i] = (Binding){graph->site_choices[i], choices[i]};
    Listing listing = {enumerator, outcomes, .error = error};
    listing.query = (Query){.bindings = bindings,
                            .binding_count = graph->site_count,
                            .context = &listing,
                            .met_value_cycle = &listing.met_value_cycle,
                            .deadline = check_deadline(&enumerator->options)};

    ask(&listing, enumerator->faults, note_fault);
    if (enumerator->options.verdict_only) {
        ask(&listing, enumerator->satisfies, note_verdict);
        ask(&listing, enumerator->violates, note_verdict);
    } else {
        outcomes->states = g_ptr_array_new_full(32, state_free);
        ask_for_states(&listing, note_state);
    }
    ask_for_flags(&listing);
    ask_for_cuts(&listing);
    ask_for_hang(&listing);
    if (listing.met_value_cycle)
        admit_value_cycles(&listing);
    if (!outcomes->can_finish && graph->filter != TERM_TRUE)
        ask(&listing, graph->finishes, note_finish);
    /* A model may never let a loop see the write that would end it, as opencl does if it races. */
    if (!outcomes->can_finish && !outcomes->hang && outcomes->status == OUTCOMES_COMPLETE)
        ask(&listing, graph->stalls_in_last_rounds, note_hang);
    if (outcomes->states)
        g_ptr_array_sort_with_data(outcomes->states, compare_states, (void *)graph->program);
    return listing.has_failed ? NULL : g_steal_pointer(&outcomes);
}

bool check_sizes(const Graph *graph, const Model *model, GError **error)
{
    const Event *cut = graph_cut_atomic(graph);
    for (unsigned id = 0; cut && id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_PRIMITIVE && node->primitive == PRIMITIVE_SAME_ACCESS &&
            node->polarity)
            return true;
    }
    return !cut || fail_at(error, ERROR_UNSUPPORTED, cut->instr->position,
                           "this access overlaps one of another size, and the model '%s' does not "
                           "say what is then atomic: it uses neither 'same-access' nor 'sm'",
                           model->name);
}

Outcomes *outcomes_enumerate(const Program *program, const Model *model,
                             const CheckOptions *options, GError **error)
{
    CheckOptions timed = *options;
    timed.deadline = check_deadline(options);
    g_autoptr(Graph) graph = graph_build(
        program,
        &(GraphOptions){options->unroll, options->mapping, .finds_hangs = options->finds_hangs,
                        .deadline = timed.deadline, .scheduler = options->scheduler},
        error);
    if (!graph || !check_sizes(graph, model, error))
        return NULL;
    g_autoptr(Enumerator) enumerator = enumerator_new(graph, model, &timed);
    Outcomes *outcomes = enumerator_run(enumerator, NULL, error);
    if (outcomes)
        outcomes->owned_graph = g_steal_pointer(&graph);
    return outcomes;
}

Observation outcomes_observation(const Outcomes *outcomes)
{
    if (!outcomes->can_satisfy)
        return OBSERVED_NEVER;
    return outcomes->can_violate ? OBSERVED_SOMETIMES : OBSERVED_ALWAYS;
}

bool outcomes_agree(const Outcomes *one, const Outcomes *other)
{
    if (one->status == OUTCOMES_TIMED_OUT || other->status == OUTCOMES_TIMED_OUT ||
        one->has_race != other->has_race || !one->hang != !other->hang ||
        one->can_satisfy != other->can_satisfy || one->can_violate != other->can_violate ||
        (one->states && one->states->len != other->states->len))
        return false;
    for (unsigned i = 0; one->states && i < one->states->len; i++) {
        if (state_compare(one->graph->program, one->states->pdata[i], other->states->pdata[i]) != 0)
            return false;
    }
    return true;
}

bool outcomes_have_bad_outcome(const Outcomes *outcomes)
{
    bool names_good_outcome = outcomes->graph->program->quantifier == QUANTIFIER_FORALL;
    return names_good_outcome ? outcomes->can_violate : outcomes->can_satisfy;
}

bool outcomes_are_all_filtered(const Outcomes *outcomes)
{
    return outcomes->can_finish && !outcomes->can_satisfy && !outcomes->can_violate;
}

bool outcomes_are_unsafe(const Outcomes *outcomes)
{
    return outcomes->has_race || outcomes->hang || outcomes_have_bad_outcome(outcomes);
}

bool outcomes_are_safe(const Outcomes *outcomes)
{
    return outcomes->status != OUTCOMES_TIMED_OUT && outcomes->can_finish &&
           !outcomes_are_unsafe(outcomes);
}

bool outcomes_ok(const Outcomes *outcomes)
{
    Quantifier quantifier = outcomes->graph->program->quantifier;
    if (quantifier == QUANTIFIER_FORALL)
        return !outcomes->can_violate;
    return outcomes->can_satisfy == (quantifier == QUANTIFIER_EXISTS);
}

const char *outcomes_status_name(OutcomesStatus status)
{
    static const char *const names[] = {"complete", "bounded", "timeout"};
    return names[status];
}
