/* cases.h: tables of small tests that differ only in a piece of code. */
#pragma once

#include "support.h"

typedef struct {
    const char *code;
    /* Somewhere in what check_text returns. */
    const char *expected;
} CodeCase;

/* Checks `frame` with each case's code in place of "CODE". */
#define assert_cases_in(frame, cases) assert_counted_cases_in(frame, cases, G_N_ELEMENTS(cases))
void assert_counted_cases_in(const char *frame, const CodeCase *cases, size_t count);

typedef struct {
    /* The module, whose function is @f; and its lowering, without the label. */
    const char *ir;
    const char *code;
    /* Somewhere in what `fenceline gate` prints. */
    const char *expected;
} GateCase;

#define assert_gate_cases(options, cases)                                                          \
    assert_counted_gate_cases(options, cases, G_N_ELEMENTS(cases))
void assert_counted_gate_cases(const char *options, const GateCase *cases, size_t count);
/* Writes the case as f.ll and f.s, and runs the gate on them in `scratch`. */
Run *run_gate_case(const Scratch *scratch, const char *options, const GateCase *item);
