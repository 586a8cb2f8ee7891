/* choices.h: the formulas for what an execution chooses: rf, co, final values and chosen orders. */
#pragma once

#include "cat/model.h"
#include "eval/candidate.h"
#include "eval/execution.h"
#include "smt/terms.h"

/* A formula for each pair of events; NULL where there is none. Rows are made when first used. */
typedef struct {
    Arena *arena;
    unsigned size;
    Formula **rows;
} FormulaTable;

FormulaTable formula_table_new(Arena *arena, unsigned size);
Formula *formula_at(FormulaTable table, unsigned from, unsigned to);

/* Each formula implies that both its events are executed. */
typedef struct {
    const Candidate *candidate;
    SmtTerms *terms;
    FormulaTable rf;
    FormulaTable co;
    FormulaTable *orders;
    /* The edges of loc that have a condition. */
    FormulaTable loc;
    gint64 deadline;
} Choices;

/* Requires that the choices are well formed, and within the candidate. Lives in `arena`. If the
 * solver is spent by `deadline` on return, the result is of no use. */
Choices choices_encode(Arena *arena, SmtTerms *terms, const Candidate *candidate,
                       bool has_partial_coherence, gint64 deadline);
/* A LeafEncoder, for Choices. */
Formula choices_encode_leaf(const void *leaves, const Node *node, unsigned from, unsigned to);
/* From the solver's model. */
void choices_read_model(const Choices *choices, Execution *execution);
