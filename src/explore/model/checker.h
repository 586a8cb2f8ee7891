/* checker.h: a cat model, checked for one new event at a time.
 *
 * The search may prune by an axiom only if a breach of it outlasts all later events, and if an
 * event that reads or overwrites the latest write never causes one. Both are proved from the
 * model's text. Any other axiom is deferred: it is checked on finished executions, which is slower.
 */
#pragma once

#include "cat/model.h"
#include "explore/history.h"

typedef struct Checker Checker;

/* For the classes of event that the registry has so far. Borrows all three. Fails if the model
 * needs what an exploration does not provide. */
Checker *checker_new(const Model *model, Registry *registry, History *history, GError **error);
void checker_free(Checker *checker);

typedef struct {
    /* An event of any later class needs a new checker. */
    unsigned class_count;
    /* No execution can be judged faulty before it is finished. */
    bool defers_axioms;
    /* An update's write comes just after the one that it reads, in coherence. */
    bool updates_are_atomic;
    /* Only accesses to one location can race, of which one is among the history's plain classes. */
    bool races_need_plain_access;
} CheckerFacts;

CheckerFacts checker_facts(const Checker *checker);

/* Which of the top event's edges in rf, co and fr count. What is forbidden with only those out of
 * it is forbidden at every earlier place in coherence too. */
typedef enum { EDGES_ALL, EDGES_OUTWARD } Edges;

/* The history was allowed without its top event. */
bool checker_allows_top(Checker *checker, Edges edges);
/* An event that races with this one, or NO_INDEX. */
uint32_t checker_find_race(Checker *checker, uint32_t event, const Check **flag);

/* The top event is a write, or a compare-exchange that fails. Tells the registry of the
 * load-buffering races that it ends. */
void checker_note_buffering(Checker *checker);

/* These two are for a finished execution, and cover what the others do not. A race is a flag, with
 * its two events if it names a pair and otherwise NO_INDEX; or NULL. */
bool checker_allows_all(Checker *checker);
const Check *checker_find_late_race(Checker *checker, uint32_t events[2]);

/* Whether an axiom says outright that po | rf has no cycle. */
bool model_forbids_load_buffering(const Model *model);
