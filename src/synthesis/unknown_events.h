/* unknown_events.h: the events that one side of an unknown program may have, and all that the
 * program alone says of them.
 *
 * A step has a row of events of fixed kinds, of which each of its options takes some, in order. */
#pragma once

#include "synthesis/unknown_program.h"

typedef struct {
    EventKind kind;
    /* Such a write belongs to an operand, and exists if that is the first of its location. */
    bool is_initial;
    unsigned step;
    unsigned operand;
    Formula exists;
    /* By option of the step: the action that it is, or NULL. */
    const Action **actions;
} UnknownEvent;

typedef struct {
    const UnknownProgram *program;
    SideKind side;
    /* Step by step, and from `first_initial` on, the initial writes. */
    UnknownEvent *events;
    unsigned count;
    unsigned first_initial;
} UnknownEvents;

/* They live in the program's arena. */
UnknownEvents unknown_events_of(const UnknownProgram *program, SideKind side);

/* Any leaf of a model but rf, co and a chosen order. For a set, `from` is 0. */
Formula unknown_events_leaf(const UnknownEvents *events, const Node *node, unsigned from,
                            unsigned to);
Formula unknown_events_loc(const UnknownEvents *events, unsigned one, unsigned other);

/* Whether two actions of one list are related. `list` is the side of their skeleton. */
typedef bool ActionTest(const ActionList *list, const Action *one, const Action *other,
                        unsigned what);
/* That the test holds of two events of one step, or of one event if they are the same, given that
 * `to` exists. */
Formula unknown_events_test(const UnknownEvents *events, unsigned from, unsigned to,
                            ActionTest *test, unsigned what);
/* That the event is a read that shows its value, given that it exists. */
Formula unknown_events_shows(const UnknownEvents *events, unsigned event);
/* That the event writes back what its step has read, given that it exists. */
Formula unknown_events_writes_back(const UnknownEvents *events, unsigned event);
/* That the primitive relates two different events of one step, given that `to` exists. */
Formula unknown_events_within_step(const UnknownEvents *events, Primitive primitive, unsigned from,
                                   unsigned to);
