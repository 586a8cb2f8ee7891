/* pending.h: finds each use of a register that a load may not have filled yet.
 *
 * The hardware does not stall for a load: code must wait on its counter before it touches the
 * register. The decoder says what each statement does, and the check follows every path. */
#pragma once

#include "program/thread.h"

typedef enum { COUNTER_LOAD, COUNTER_STORE, COUNTER_LDS, COUNTER_SCALAR, COUNTER_COUNT } Counter;

typedef struct {
    unsigned first;
    unsigned count;
} RegisterRange;

typedef struct Pending Pending;

Pending *pending_new(Thread *thread);
void pending_free(Pending *pending);

/* Opens a statement, whose code starts at the thread's present end. The rest describe it. */
void pending_begin(Pending *pending, Position position);
void pending_touch(Pending *pending, RegisterRange registers);
/* An operation that is not ordered may complete out of turn. */
void pending_issue(Pending *pending, Counter counter, bool is_ordered);
/* The registers are filled once each counter that the statement occupies has dropped. */
void pending_load(Pending *pending, RegisterRange registers);
void pending_wait(Pending *pending, Counter counter, unsigned spared);

/* Once the labels are in place, puts an INSTR_FAULT before each use that comes too early. */
void pending_insert_faults(Pending *pending);
