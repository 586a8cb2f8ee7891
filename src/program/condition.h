/* condition.h: what a test observes at the end, and what it asks and expects of that. */
#pragma once

#include "base/source.h"
#include "program/expr.h"

typedef struct Object Object;

typedef enum { FORMAT_SIGNED, FORMAT_UNSIGNED, FORMAT_FLOAT } ValueFormat;

typedef struct {
    /* As herd prints it, without brackets: "1:r0", "x". */
    const char *key;
    Position position;
    /* Either an expression over the final registers of `thread`... */
    const Expr *value;
    unsigned thread;
    /* ...or memory: at the width that the program accesses it. */
    const Object *object;
    unsigned offset;
    /* The test names an element or a member, and not the whole variable. */
    bool is_part;
    /* If accesses are narrower than this, the bytes above them are observed too, as they began. */
    unsigned least_bytes;

    ValueFormat format;
    /* Print an object's address as its name. */
    bool may_be_pointer;
    /* False if only the filter names it. */
    bool is_shown;
} Observable;

/* Sets `is_part`, and the format of the member that begins at `offset`, if there is one. */
void observable_select_part(Observable *observable);

typedef enum {
    PROPOSITION_TRUE,
    /* `value` may be sign- or zero-extended from the width observed. For FORMAT_FLOAT it holds
     * the bits of a double. */
    PROPOSITION_HAS_VALUE,
    PROPOSITION_SAME_VALUE,
    PROPOSITION_NOT,
    PROPOSITION_AND,
    PROPOSITION_OR,
} PropositionKind;

/* Parsers keep the depth within MAX_EXPRESSION_SIZE. */
typedef struct Proposition {
    PropositionKind kind;
    /* Indices into the program's observables. */
    unsigned observable;
    unsigned other;
    Bits value;
    const struct Proposition *left;
    const struct Proposition *right;
} Proposition;

typedef enum { QUANTIFIER_FORALL, QUANTIFIER_EXISTS, QUANTIFIER_NOT_EXISTS } Quantifier;

typedef enum { OBSERVED_NEVER, OBSERVED_SOMETIMES, OBSERVED_ALWAYS } Observation;

const char *observation_name(Observation observation);

typedef enum { RACE_UNSPECIFIED, RACE_EXPECTED, RACE_NOT_EXPECTED } RaceExpectation;

/* "", " race" or " race-free". */
const char *race_expectation_suffix(RaceExpectation race);

typedef enum { CLAIMS_OBSERVATION, CLAIMS_NOTHING, CLAIMS_DEADLOCK } Claim;

/* "expect: MODEL Never|Sometimes|Always [race|race-free]" */
typedef struct {
    const char *model;
    Observation observation;
    RaceExpectation race;
    Position position;
    /* The "Result:" of a kernel's test is about any cat file too, and may claim other things. */
    bool is_result;
    Claim claim;
} Expectation;
