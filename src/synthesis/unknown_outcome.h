/* unknown_outcome.h: the values of an unknown execution, and what can be observed of them. */
#pragma once

#include "synthesis/unknown_execution.h"

/* That a step shows a token as the value of the source's read `action`; or that the location of an
 * operand may end with a token. */
typedef struct {
    bool is_final;
    unsigned step;
    unsigned action;
    unsigned operand;
    unsigned token;
    Formula holds;
} OutcomePart;

typedef struct {
    const UnknownExecution *execution;
    /* By event and token: it has that value, given that it exists. */
    Formula **values;
    /* By token and token: the first's write is before the second's in co. */
    Formula **precedes;
    /* In one order for all executions of a space. */
    OutcomePart *parts;
    unsigned count;
    /* No read's value comes round from itself. */
    Formula is_founded;
} UnknownOutcome;

/* It lives in the program's arena. */
UnknownOutcome unknown_outcome_of(const UnknownExecution *execution);
/* Where co is partial, a location may end with the value of any last write. This chooses one. */
void unknown_outcome_choose_finals(UnknownOutcome *outcome);
/* That the execution shows all that `wanted` does: its reads, or its final values. */
Formula unknown_outcome_shows(const UnknownOutcome *outcome, const UnknownOutcome *wanted,
                              bool is_final);
/* From the solver's model. `positions` is as unknown_program_read gives it. */
void unknown_outcome_read(const UnknownOutcome *outcome, const unsigned *positions,
                          Example *example);
