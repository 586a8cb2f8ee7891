/* order.h: the order question. In each context of a skeleton that the source constrains, does the
 * target forbid all that the source does? */
#pragma once

#include "gate/order/context_graph.h"

/* The first context in which the target allows more than the source. */
typedef struct {
    Family family;
    Context context;
    Outcome outcome;
    FaultKind kind;
    /* The target's flag, if the fault is a race that the source has not. */
    const Check *race;
    /* The source's axioms that forbid the outcome, or the name of that flag. Interned. */
    const char *axiom;
    /* Interned: what to call a context that belongs to no family. Otherwise NULL. */
    const char *name;
} OrderFault;

typedef struct {
    /* How many contexts were tried, counting the one that failed. */
    unsigned contexts;
    /* NULL if there is none. The Order owns it. */
    const OrderFault *fault;
    /* Some chain that changes scope is not justified, on a target that doubts those. */
    bool has_doubt;
    /* A bit for each scope at which threads were placed. */
    unsigned levels;
} OrderAnswer;

/* Sets the axiom and the kind of a fault whose other members are set. */
void order_fault_explain(const OrderSetup *setup, const Skeleton *skeleton, OrderFault *fault,
                         gint64 deadline, GError **error);

/* Keeps every answer. Threads that ask about one skeleton at once share out its contexts. */
typedef struct Order Order;

/* Borrows `setup`. */
Order *order_new(const OrderSetup *setup);
void order_free(Order *order);

bool order_ask(Order *order, const Skeleton *skeleton, unsigned max_threads, gint64 deadline,
               OrderAnswer *answer, GError **error);

/* Of Family: all that fail, and not just the first. NULL if they cannot all be tried in time. */
GArray *order_failing_families(Order *order, const Skeleton *skeleton, unsigned max_threads,
                               gint64 deadline);
