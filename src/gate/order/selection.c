#include "gate/order/selection.h"

static bool has_seq_cst(const Context *context)
{
    for (unsigned i = 0; i < context->thread_count; i++) {
        for (unsigned j = 0; j < context->threads[i].count; j++) {
            if (context->threads[i].steps[j].operation.ordering == ORDER_SEQ_CST)
                return true;
        }
    }
    return false;
}

/* NULL if there is no such context, or on an error. */
static const ContextEvents *load_source(const Question *question, Context *context,
                                        const Family *family, Styles styles)
{
    const Target *target = question->setup->target;
    if (*question->error || !context_build(context, question->skeleton, target, family, styles) ||
        (target->lacks_seq_cst && has_seq_cst(context) &&
         !skeleton_has_seq_cst(question->skeleton)))
        return NULL;
    return context_enumerator_load(question->enumerator, question->skeleton, context, SIDE_SOURCE,
                                   question->error);
}

/* These three are about the context that is loaded. */
static bool source_races(const Question *question, const Context *context)
{
    Enumeration answer = context_enumerator_find_race(question->enumerator);
    g_autoptr(ContextGraph) check =
        answer == ENUMERATION_DECLINED ? question_graph(question, context, SIDE_SOURCE) : NULL;
    return check ? context_graph_race(check) != NULL : answer == ENUMERATION_FOUND;
}

static bool source_allows_critical(const Question *question, const Context *context)
{
    Enumeration answer = context_enumerator_find_critical(question->enumerator);
    g_autoptr(ContextGraph) check =
        answer == ENUMERATION_DECLINED ? question_graph(question, context, SIDE_SOURCE) : NULL;
    return check ? context_graph_allows(check, check->is_critical) : answer == ENUMERATION_FOUND;
}

static GArray *source_outcomes(const Question *question, const Context *context)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_autoptr(ContextGraph) check = context_enumerator_add_outcomes(question->enumerator, outcomes)
                                        ? NULL
                                        : question_graph(question, context, SIDE_SOURCE);
    return check ? context_graph_outcomes(check) : g_steal_pointer(&outcomes);
}

/* Each slot could hold the initial value, or that of any write to its location. */
static double count_conceivable_outcomes(const ContextEvents *listed, unsigned location)
{
    unsigned values = 1;
    for (unsigned i = 0; i < listed->event_count; i++)
        values += listed->events[i].token && listed->events[i].location == location;
    double count = 1;
    for (unsigned i = 0; i < listed->context->slot_count; i++)
        count *= values;
    return count;
}

/* Returns false if the source has a race there. */
static bool select_exhaustive(const Question *question, const Family *family, Styles styles,
                              Selection *selection)
{
    Context context;
    const ContextEvents *listed = load_source(question, &context, family, styles);
    if (!listed || source_races(question, &context))
        return false;
    selection->styles[0] = styles;
    selection->allowed = source_outcomes(question, &context);
    selection->identities[0] =
        passed_contexts_identify(question->passed, &context, selection->allowed);
    selection->is_vacuous =
        family->place == PLACE_ONE_LOCATION &&
        selection->allowed->len >=
            count_conceivable_outcomes(listed, context.slots[context.slot_count - 1].location);
    selection->count = selection->allowed->len > 0 &&
                       (!selection->is_vacuous || target_race_is_fault(question->setup->target));
    return true;
}

/* A barrier that is no fence needs the caller's. An access that nothing orders must be atomic. */
static void select_meeting(const Question *question, const Family *family, Selection *selection)
{
    if (!select_exhaustive(question, family, (Styles){0}, selection))
        select_exhaustive(question, family,
                          family_meets_caller(family) ? (Styles){.own = STYLE_ACQ_REL_FENCE}
                                                      : (Styles){.others = STYLE_ACQ_REL_ACCESSES},
                          selection);
}

static bool select_if_constraining(const Question *question, const Family *family, Styles styles,
                                   Selection *selection)
{
    Context context;
    if (!load_source(question, &context, family, styles) ||
        source_allows_critical(question, &context) || source_races(question, &context))
        return false;
    selection->identities[selection->count] =
        passed_contexts_identify(question->passed, &context, NULL);
    selection->styles[selection->count++] = styles;
    return true;
}

/* An access that is not seq_cst can end an edge of such a cycle only behind a seq_cst fence. The
 * contexts of two threads do not take that on trust, and so would show a stronger source model. */
static bool rests_on_callers_fence(const Question *question, const Family *family)
{
    return family->thread_count > 2 && family_needs_seq_cst(family) &&
           (family->place == PLACE_ENTERS || family->place == PLACE_LEAVES) &&
           !edge_rows[family->edges[family->place == PLACE_LEAVES ? 0 : family->edge_count - 1]]
                .synchronises &&
           !skeleton_has_seq_cst(question->skeleton);
}

static void select_own_styles(const Question *question, const Family *family, Style others,
                              Selection *selection)
{
    if (rests_on_callers_fence(question, family)) {
        select_if_constraining(question, family, (Styles){STYLE_SEQ_CST_FENCE, others}, selection);
        return;
    }
    if (select_if_constraining(question, family, (Styles){STYLE_BARE, others}, selection) ||
        family->place == PLACE_SPANS || family->place == PLACE_RELAYS ||
        family->variant == VARIANT_EXCHANGE_AS_FENCE)
        return;
    for (Style own = STYLE_ACQ_REL_ACCESSES; own <= STYLE_ACQ_REL_FENCE; own++) {
        if (!select_if_constraining(question, family, (Styles){own, others}, selection) &&
            family_needs_seq_cst(family))
            select_if_constraining(question, family, (Styles){own + STYLE_STEP, others}, selection);
    }
}

Selection *selection_new(const Question *question, const Family *family)
{
    Selection *selection = g_new0(Selection, 1);
    if (family->place == PLACE_MEETS) {
        select_meeting(question, family, selection);
    } else if (family->place == PLACE_ONE_LOCATION || family->place == PLACE_ROUND_TRIP) {
        select_exhaustive(question, family, (Styles){0}, selection);
    } else if (family->variant == VARIANT_EXCHANGE_AS_FENCE) {
        select_own_styles(question, family, STYLE_BARE, selection);
    } else {
        Style first =
            family_needs_seq_cst(family) ? STYLE_SEQ_CST_ACCESSES : STYLE_ACQ_REL_ACCESSES;
        select_own_styles(question, family, first, selection);
        select_own_styles(question, family, first + 1, selection);
    }
    return selection;
}

void selection_free(Selection *selection)
{
    if (selection && selection->allowed)
        g_array_unref(selection->allowed);
    g_free(selection);
}
