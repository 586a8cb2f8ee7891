/* enumerator.h: answers questions on a context by trying each of its candidate executions.
 *
 * A context has no branches and few candidates, mostly one. Building an event graph and preparing
 * an engine for it takes many times as long as evaluating the model on them all. */
#pragma once

#include "gate/order/context_events.h"

typedef enum {
    ENUMERATION_NONE,
    ENUMERATION_FOUND,
    /* The context has too many events or candidates, or the model is beyond it. Ask the graph. */
    ENUMERATION_DECLINED,
} Enumeration;

/* For one thread at a time. */
typedef struct ContextEnumerator ContextEnumerator;

/* Borrows `setup`. */
ContextEnumerator *context_enumerator_new(const OrderSetup *setup);
void context_enumerator_free(ContextEnumerator *enumerator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContextEnumerator, context_enumerator_free)

/* The questions that follow are on that side of the context. The result lasts until the next call,
 * and borrows the arguments. NULL on an error. */
const ContextEvents *context_enumerator_load(ContextEnumerator *enumerator,
                                             const Skeleton *skeleton, const Context *context,
                                             SideKind side, GError **error);

/* Each looks for an execution that the model allows: one with the critical outcome; one in which
 * the premises hold, with a race; and with an outcome that is not among `known`, of Outcome. */
Enumeration context_enumerator_find_critical(ContextEnumerator *enumerator);
Enumeration context_enumerator_find_race(ContextEnumerator *enumerator);
Enumeration context_enumerator_find_other(ContextEnumerator *enumerator, GArray *known);
/* Adds all such outcomes to `known`. False if it declines, when it may have added some. */
bool context_enumerator_add_outcomes(ContextEnumerator *enumerator, GArray *known);
