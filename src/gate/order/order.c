#include "gate/order/order.h"

#include "base/memo.h"
#include "gate/order/selection.h"

/* For all skeletons with one source side. */
typedef struct {
    GArray *families;
    /* By family; NULL until a thread has worked it out. */
    Selection **selections;
} Plan;

/* A family's state is one of these, plus STATE_KINDS for each of its contexts that was put to the
 * target. One number can be set atomically. */
enum { STATE_OPEN, STATE_CLAIMED, STATE_PASSED, STATE_DOUBTED, STATE_FAILED, STATE_KINDS };

typedef struct Answers {
    const Plan *plan;
    LoweringPasses *passes;
    int *states;
    OrderFault *fault;
} Answers;

struct Order {
    const OrderSetup *setup;
    Memo *plans;
    Memo *answers_by_skeleton;
    PassedContexts *passed;
    /* Of ContextEnumerator: those that no thread is using. */
    GAsyncQueue *enumerators;
};

static void plan_free(void *data)
{
    Plan *plan = data;
    for (unsigned i = 0; i < plan->families->len; i++)
        selection_free(plan->selections[i]);
    g_free(plan->selections);
    g_array_unref(plan->families);
    g_free(plan);
}

static void answers_free(void *data)
{
    Answers *answers = data;
    g_free(answers->states);
    g_free(answers->fault);
    g_free(answers);
}

Order *order_new(const OrderSetup *setup)
{
    Order *order = g_new(Order, 1);
    *order = (Order){setup, memo_new(plan_free), memo_new(answers_free), passed_contexts_new(),
                     g_async_queue_new_full((GDestroyNotify)context_enumerator_free)};
    return order;
}

void order_free(Order *order)
{
    memo_free(order->answers_by_skeleton);
    memo_free(order->plans);
    passed_contexts_free(order->passed);
    g_async_queue_unref(order->enumerators);
    g_free(order);
}

static const Family *family_at(const Question *question, unsigned index)
{
    return &g_array_index(question->answers->plan->families, Family, index);
}

static const Selection *selection_at(const Question *question, unsigned index)
{
    Selection **place = &question->answers->plan->selections[index];
    if (!g_atomic_pointer_get(place)) {
        Selection *selection = selection_new(question, family_at(question, index));
        if (*question->error || !g_atomic_pointer_compare_and_exchange(place, NULL, selection))
            selection_free(selection);
    }
    return g_atomic_pointer_get(place);
}

/* Most contexts pass. A fault needs a witness, which only the graph gives. */
static bool surely_passes(const Question *question, const Selection *selection,
                          const Context *context)
{
    ContextEnumerator *enumerator = question->enumerator;
    if (*question->error || !context_enumerator_load(enumerator, question->skeleton, context,
                                                     SIDE_TARGET, question->error))
        return false;
    Enumeration forbidden = selection->allowed
                                ? context_enumerator_find_other(enumerator, selection->allowed)
                                : context_enumerator_find_critical(enumerator);
    return forbidden == ENUMERATION_NONE &&
           (!target_race_is_fault(question->setup->target) ||
            context_enumerator_find_race(enumerator) == ENUMERATION_NONE);
}

/* Sets the fault's outcome, and its race. */
static bool target_fails(const Question *question, const Selection *selection, OrderFault *fault)
{
    g_autoptr(ContextGraph) check = question_graph(question, &fault->context, SIDE_TARGET);
    if (!check)
        return false;
    Term is_forbidden = selection->allowed ? check->premises : check->is_critical;
    for (unsigned i = 0; selection->allowed && i < selection->allowed->len; i++) {
        Term is_allowed =
            context_graph_has_outcome(check, &g_array_index(selection->allowed, Outcome, i));
        is_forbidden =
            term_and(check->graph->terms, is_forbidden, term_not(check->graph->terms, is_allowed));
    }
    g_autoptr(Execution) execution = context_graph_find(check, is_forbidden, NULL);
    fault->race = !execution && target_race_is_fault(question->setup->target)
                      ? context_graph_race(check)
                      : NULL;
    if (fault->race)
        execution = context_graph_find(check, check->premises, fault->race);
    if (execution)
        fault->outcome = context_graph_outcome_of(check, execution);
    return execution != NULL;
}

/* Edge 0 leaves the function's thread, so where that is the near one, the function releases. */
static bool is_doubted(const Skeleton *skeleton, const Family *family)
{
    return skeleton->doubts_mixed_scopes && family->near_level != SCOPE_NONE &&
           !(skeleton->needs_relayed_release && family->near_thread == 0);
}

/* Returns the family's state. */
static int try_family(const Question *question, unsigned index, OrderFault *fault)
{
    const Selection *selection = selection_at(question, index);
    fault->family = *family_at(question, index);
    for (unsigned i = 0; selection && i < selection->count; i++) {
        if (lowering_has_passed(question->answers->passes, selection->identities[i]))
            continue;
        context_build(&fault->context, question->skeleton, question->setup->target, &fault->family,
                      selection->styles[i]);
        if (surely_passes(question, selection, &fault->context))
            lowering_add_pass(question->answers->passes, selection->identities[i]);
        else if (target_fails(question, selection, fault))
            return is_doubted(question->skeleton, &fault->family)
                       ? STATE_DOUBTED
                       : STATE_FAILED + STATE_KINDS * (int)(i + 1);
    }
    if (*question->error || !selection)
        return STATE_OPEN;
    return STATE_PASSED + STATE_KINDS * (selection->is_vacuous ? 0 : (int)selection->count);
}

/* `allowed` is as in Selection. */
static bool passes_with_wider_scopes(const Question *question, GArray *allowed,
                                     const OrderFault *fault)
{
    g_autofree Skeleton *widened = g_memdup2(question->skeleton, sizeof(Skeleton));
    ActionList *list = &widened->sides[SIDE_TARGET];
    bool has_changed = false;
    for (Action *action = list->actions; action < list->actions + list->count; action++) {
        if (action->scope != SCOPE_NONE && action->scope < fault->family.level) {
            action->scope = fault->family.level;
            has_changed = true;
        }
    }
    Question again = *question;
    again.skeleton = widened;
    OrderFault scratch = *fault;
    return has_changed && !target_fails(&again, &(Selection){.allowed = allowed}, &scratch);
}

static bool blames_atomicity(const char *axioms)
{
    g_auto(GStrv) names = g_strsplit(axioms, " and ", -1);
    return g_strv_contains((const char *const *)names, "atomicity");
}

static void explain(const Question *question, GArray *allowed, OrderFault *fault)
{
    g_autoptr(ContextGraph) source = question_graph(question, &fault->context, SIDE_SOURCE);
    if (!source)
        return;
    g_autofree char *axiom = fault->race
                                 ? g_strdup(fault->race->name)
                                 : context_graph_axioms_against(
                                       source, context_graph_has_outcome(source, &fault->outcome));
    fault->axiom = g_intern_string(axiom);
    bool is_atomicity = fault->family.place == PLACE_ONE_LOCATION &&
                        (fault->race || blames_atomicity(fault->axiom));
    fault->kind = passes_with_wider_scopes(question, allowed, fault) ? FAULT_SCOPE
                  : is_atomicity                                     ? FAULT_ATOMICITY
                                                                     : FAULT_ORDER;
}

void order_fault_explain(const OrderSetup *setup, const Skeleton *skeleton, OrderFault *fault,
                         gint64 deadline, GError **error)
{
    explain(&(Question){setup, skeleton, .deadline = deadline, .error = error}, NULL, fault);
}

static const OrderFault *explain_fault(const Question *question, unsigned index)
{
    OrderFault **place = &question->answers->fault;
    if (g_atomic_pointer_get(place))
        return g_atomic_pointer_get(place);
    g_autofree OrderFault *fault = g_new0(OrderFault, 1);
    try_family(question, index, fault);
    if (!*question->error)
        explain(question, selection_at(question, index)->allowed, fault);
    if (!*question->error && g_atomic_pointer_compare_and_exchange(place, NULL, fault))
        return g_steal_pointer(&fault);
    return g_atomic_pointer_get(place);
}

static int settle(const Question *question, unsigned index)
{
    OrderFault fault;
    if (g_get_monotonic_time() > question->deadline)
        fail_timed_out(question->error, "trying contexts");
    int state = try_family(question, index, &fault);
    if (*question->error)
        return STATE_OPEN;
    g_atomic_int_set(&question->answers->states[index], state);
    return state;
}

/* First it takes the families that no other thread has. Then it goes through all in order, and
 * rather than wait for one that is still in another's hands, does that again. So the answer is the
 * same however many threads there are. */
static void try_families(const Question *question, OrderAnswer *answer)
{
    int *states = question->answers->states;
    unsigned count = question->answers->plan->families->len;
    for (unsigned i = 0; i < count && !*question->error; i++) {
        int state = g_atomic_int_get(&states[i]);
        if (state == STATE_OPEN &&
            g_atomic_int_compare_and_exchange(&states[i], STATE_OPEN, STATE_CLAIMED))
            state = settle(question, i);
        if (state % STATE_KINDS == STATE_FAILED)
            break;
    }
    for (unsigned i = 0; i < count && !*question->error && !answer->fault; i++) {
        int state = g_atomic_int_get(&states[i]);
        if (state < STATE_PASSED)
            state = settle(question, i);
        answer->contexts += (unsigned)state / STATE_KINDS;
        answer->has_doubt |= state == STATE_DOUBTED;
        if (state >= STATE_KINDS && family_at(question, i)->thread_count > 1 &&
            !family_at(question, i)->has_handler)
            answer->levels |= 1U << family_at(question, i)->level;
        if (state % STATE_KINDS == STATE_FAILED)
            answer->fault = explain_fault(question, i);
    }
}

static const Plan *find_plan(Order *order, const Skeleton *skeleton, unsigned max_threads)
{
    g_autoptr(GByteArray) key = skeleton_key(skeleton, SIDE_SOURCE);
    KEY_APPEND(key, max_threads);
    Plan *plan = memo_find(order->plans, key);
    if (plan)
        return plan;
    plan = g_new(Plan, 1);
    plan->families = families_of(skeleton, order->setup->target, max_threads);
    for (unsigned i = plan->families->len; order->setup->is_beside_proof && i-- > 0;) {
        if (family_is_within_proof(&g_array_index(plan->families, Family, i), skeleton))
            g_array_remove_index(plan->families, i);
    }
    plan->selections = g_new0(Selection *, plan->families->len);
    return memo_add(order->plans, key, plan);
}

/* The caller gives the enumerator back. */
static Question pose(Order *order, const Skeleton *skeleton, unsigned max_threads, gint64 deadline,
                     GError **error)
{
    g_autoptr(GByteArray) key = skeleton_key(skeleton, SIDE_TARGET);
    KEY_APPEND(key, max_threads);
    Answers *answers = memo_find(order->answers_by_skeleton, key);
    if (!answers) {
        answers = g_new0(Answers, 1);
        answers->plan = find_plan(order, skeleton, max_threads);
        answers->passes = passed_contexts_of(order->passed, skeleton);
        answers->states = g_new0(int, answers->plan->families->len);
        answers = memo_add(order->answers_by_skeleton, key, answers);
    }
    ContextEnumerator *spare = g_async_queue_try_pop(order->enumerators);
    return (Question){order->setup,  skeleton, spare ? spare : context_enumerator_new(order->setup),
                      order->passed, answers,  deadline,
                      error};
}

bool order_ask(Order *order, const Skeleton *skeleton, unsigned max_threads, gint64 deadline,
               OrderAnswer *answer, GError **error)
{
    GError *failure = NULL;
    Question question = pose(order, skeleton, max_threads, deadline, &failure);
    *answer = (OrderAnswer){0};
    try_families(&question, answer);
    g_async_queue_push(order->enumerators, question.enumerator);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

GArray *order_failing_families(Order *order, const Skeleton *skeleton, unsigned max_threads,
                               gint64 deadline)
{
    g_autoptr(GError) failure = NULL;
    Question question = pose(order, skeleton, max_threads, deadline, &failure);
    g_autoptr(GArray) failing = g_array_new(FALSE, FALSE, sizeof(Family));
    for (unsigned i = 0; i < question.answers->plan->families->len && !failure; i++) {
        int state = g_atomic_int_get(&question.answers->states[i]);
        if ((state < STATE_PASSED ? settle(&question, i) : state) % STATE_KINDS == STATE_FAILED)
            g_array_append_vals(failing, family_at(&question, i), 1);
    }
    g_async_queue_push(order->enumerators, question.enumerator);
    return failure ? NULL : g_steal_pointer(&failing);
}
