/* arm.h: ARMv7-A, as herd's litmus dialect and as a target of the gate. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect arm_dialect;
extern const Target armv7_target;
extern const EventSyntax arm_event_syntax;
