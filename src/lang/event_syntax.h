/* event_syntax.h: how a target's litmus tests say one event at a time.
 *
 * The tests that `compare` finds are written so, and so is a finding whose function no test can
 * hold. In the code, "; " ends a cell, and:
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
     * The others make the value, the address and all that follows depend on {r}. The second
     * starts from {a}, and `dependent_address` then stands for the row's {a} or {x}. */
    const char *set_value;
    const char *data_dependency;
    const char *address_dependency;
    const char *control_dependency;
    const char *dependent_address;
    const char *scopes[SCOPE_COUNT];
};

/* The code for an event that has these tags, or NULL. It is static, or lives in `arena`. */
const char *event_syntax_find(const EventSyntax *syntax, OperationKind kind, const TagSet *tags,
                              Arena *arena);

/* A bit for each of a thread's registers, from `first_register` on. */
typedef uint64_t RegisterSet;

typedef struct {
    const char *code;
    OperationKind kind;
    /* What {x}, {n} and {e} stand for. */
    const char *location;
    const char *written;
    const char *read;
    Scope scope;
    /* The results of earlier events that its address, its value and its execution depend on. */
    RegisterSet address_from;
    RegisterSet value_from;
    RegisterSet control_from;
    /* The condition says nothing of what it reads. */
    bool is_unobserved;
} WrittenEvent;

/* The caller sets the first four, and zeroes the rest. The arrays own the strings added to them. */
typedef struct {
    const EventSyntax *syntax;
    Arena *arena;
    GPtrArray *initial;
    GPtrArray *equations;

    unsigned thread;
    GPtrArray *cells;
    unsigned register_count;
    /* Those that a branch has tested. */
    RegisterSet tested;
    unsigned labels;
} EventWriter;

/* The events that follow go to this column. */
void event_writer_begin_thread(EventWriter *writer, unsigned thread, GPtrArray *cells);
/* Sets `result` to the event's register, or to none. Fails if the registers run out. */
bool event_writer_add(EventWriter *writer, const WrittenEvent *event, RegisterSet *result,
                      GError **error);
/* Adds the cells of `code`, in which {r} is the one register in `operand`. */
void event_writer_add_code(EventWriter *writer, const char *code, const WrittenEvent *event,
                           RegisterSet operand);
