/* partial.h: the partial execution that the direct engine extends by decisions, and takes back.
 * Private to this folder. A function that decides something returns false on a contradiction. */
#pragma once

#include "eval/coherence.h"
#include "eval/dataflow.h"
#include "eval/plan.h"
#include "eval/query.h"

/* Saved and restored with the candidate. */
typedef struct {
    /* The threads that some decision has named. */
    uint64_t named_threads;
    unsigned sources[];
} Decisions;

typedef struct {
    const Graph *graph;
    const Model *model;
    Candidate candidate;
    Decisions *decisions;
    Dataflow flow;
    Coherence coherence;
    Plan *plan;
    /* Of Term: all that the model can see of the values. */
    GArray *conditions;
    /* The candidate's block before any query, and a stack of copies of the part that may change. */
    const void *start;
    char *saved;
    size_t copy_bytes;
    size_t saved_bytes;
    size_t saved_capacity;
    Matrix spare_set;

    const Query *query;
    /* How often the model has been evaluated. */
    uint64_t steps;
    /* Once this is set nothing is allowed any more, which ends the search. */
    bool is_late;
} Partial;

/* Most of it lives in `arena`, which must outlive it. Borrows the rest. */
Partial *partial_new(Arena *arena, const Graph *graph, const Model *model);
void partial_free(Partial *partial);
/* Takes back all decisions, and assumes what the query asks for. */
bool partial_start(Partial *partial, const Query *query);

/* Push a copy, go back to the top copy, and pop it. */
void partial_save(Partial *partial);
void partial_restore(Partial *partial);
void partial_forget(Partial *partial);

/* Works out the values, and some edges of co, that the decisions so far imply. */
bool partial_propagate(Partial *partial);
/* False if the model allows no completion. It is exact once nothing is left to decide. */
bool partial_may_be_allowed(Partial *partial);
/* The same, after propagating. */
bool partial_is_viable(Partial *partial);

/* Twins that no decision has named are still interchangeable, so the first stands for all. That
 * holds only if whoever assumes anything of an event names its thread. */
void partial_name_thread(Partial *partial, unsigned event);
bool partial_has_earlier_twin(const Partial *partial, unsigned event);

/* Whether the event is known to go to the location, if it happens. */
bool partial_is_at(const Partial *partial, unsigned event, unsigned location);
/* Whether the write is still among the consumer's possible sources. */
bool partial_may_supply(const Partial *partial, unsigned write, unsigned consumer);
/* `reach` is the write's. */
bool partial_set_source(Partial *partial, unsigned consumer, unsigned write, const Reach *reach);

/* What to decide next if the terms are to be known; and if all is, apart from the orders. */
Need partial_first_need(Partial *partial, const Term *terms, unsigned count);
Need partial_need_of_completion(Partial *partial);

/* An edge that is still open in co or in a chosen order. */
typedef struct {
    Interval order;
    bool is_total;
    unsigned from;
    unsigned to;
} OpenEdge;

bool partial_find_open_edge(const Partial *partial, OpenEdge *edge);
bool open_edge_settle(const OpenEdge *edge, bool is_present);

/* For when nothing is left to decide. */
void partial_to_execution(const Partial *partial, Execution *execution);
