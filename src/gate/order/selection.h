/* selection.h: which contexts of a family the source constrains. */
#pragma once

#include "gate/order/context_graph.h"
#include "gate/order/enumeration/enumerator.h"
#include "gate/order/passed_contexts.h"

enum { MAX_SELECTED_STYLES = 4 };

/* The contexts of one family that are worth putting to the target: the weakest styles in which the
 * source forbids something and has no race. A stronger one would ask less of the function. */
typedef struct {
    Styles styles[MAX_SELECTED_STYLES];
    const ContextIdentity *identities[MAX_SELECTED_STYLES];
    unsigned count;
    /* Of Outcome, for an exhaustive context. */
    GArray *allowed;
    /* The source forbids nothing, but the target could still race. */
    bool is_vacuous;
} Selection;

/* One thread's work on one skeleton. */
typedef struct {
    const OrderSetup *setup;
    const Skeleton *skeleton;
    ContextEnumerator *enumerator;
    PassedContexts *passed;
    struct Answers *answers;
    gint64 deadline;
    GError **error;
} Question;

/* The result is of no use if the question's error is set. */
Selection *selection_new(const Question *question, const Family *family);
void selection_free(Selection *selection);

static inline ContextGraph *question_graph(const Question *question, const Context *context,
                                           SideKind side)
{
    return context_graph_new(question->setup, question->skeleton, context, side, question->deadline,
                             question->error);
}
