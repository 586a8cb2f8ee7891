/* calls.h: the calls that compiled code makes.
 *
 * A function that the output defines is followed. Those of runtime.h and lang/llvm/library.h do
 * what they are documented to do. Any other is a step of its own: see lang/callees.h. A jump to
 * another function needs nothing of a decoder, since machine_read_label makes a tail call of it. */
#pragma once

#include "lang/isa/machine.h"

/* A name as a call has it: "f@PLT". */
const char *machine_scan_callee(Machine *machine);
/* Each does all of a call instruction's work, the return address included. */
void machine_call(Machine *machine, const char *name);
void machine_call_address(Machine *machine, const Expr *address);
/* A tail call through a pointer. */
void machine_jump_to_address(Machine *machine, const Expr *address);

/* The rest is for the other files of this folder. */

/* A function that is being decoded. */
typedef struct CallFrame {
    struct CallFrame *caller;
    const char *name;
    unsigned depth;
    /* Where an exception that leaves the function goes, once there is one. */
    bool is_unwound;
    Label unwind;
} CallFrame;

/* If the next operand names no place in the function, reads it and gives the label of a tail call.
 */
bool machine_accept_tail_call(Machine *machine, Label *label);
/* Once a statement is decoded. */
void machine_finish_statement(Machine *machine);
bool machine_knows_function(const Machine *machine, const char *name);
/* The code takes the function's address, so a later call through a pointer may be one of it. */
void machine_note_function(Machine *machine, const char *name);

/* fills.c */

bool is_fill_function(const char *name);
/* A length that is not a small constant goes to `other_length`. */
void machine_call_fill(Machine *machine, const char *name, Label other_length);

/* unwinding.c */

/* The call at the present statement throws, if `condition` holds or is NULL. */
void machine_throw(Machine *machine, const Expr *condition);
/* `callee` has been decoded, and its first instruction is so many after the machine's entry. */
void machine_unwind_from(Machine *machine, const CallFrame *callee, unsigned first);
