/* rules.h: the rules on the stack and on reservations, which span instructions. Private to
 * machine.c.
 *
 * Each function adds checks to the code of a call that has been decoded. A check that fails is an
 * INSTR_FAULT. */
#pragma once

#include "lang/isa/machine.h"

void guard_stack(Machine *machine);
void guard_reserved_registers(Machine *machine);
void guard_reservations(Machine *machine);

/* The places of lang/locals.h that start more than `margin` bytes below the stack pointer. */
const Expr *machine_places_below(Machine *machine, unsigned margin);
