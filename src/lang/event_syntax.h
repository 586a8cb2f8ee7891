/* event_syntax.h: how a target's litmus tests say one event at a time.
 *
 * A finding whose function no test can hold is written so. In the code, "; " ends a cell, and:
 *
 *   {r} is the register that a read or a status goes to   {x} is the location
 *   {n} is the number written                             {a} is a register with its address
 *   {e} is the number read                                {s} is the scope
 *   {l} is a new label */
#pragma once

#include "lang/target.h"

/* An event takes the row of its kind that has the most tags, among those that have only its own. A
 * fence with no row is its tag in lower case: "Fence.r.rw" is "fence r,rw". */
typedef struct {
    OperationKind kind;
    const char *tags;
    const char *code;
} EventRow;

struct EventSyntax {
    /* Ends with a zeroed row. */
    const EventRow *rows;
    /* A register is a number from `first_register` to `last_register`, between these two in an
     * instruction, and after `observed_prefix` in the condition. */
    const char *prefix;
    const char *suffix;
    const char *observed_prefix;
    unsigned first_register;
    unsigned last_register;
    /* What {r} holds after a store-conditional that succeeds. */
    unsigned success;
    /* Each may be NULL. The first comes before a write, and sets the register that its row stores.
     * The others make the value, the address and all that follows depend on {r}. The address is
     * then in `dependent_address`. */
    const char *set_value;
    const char *data_dependency;
    const char *address_dependency;
    const char *control_dependency;
    const char *dependent_address;
    const char *scopes[SCOPE_COUNT];
};
