/* aarch64.h: 64-bit Arm, as herd's litmus dialect and as a target of the gate. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect aarch64_dialect;
extern const Target aarch64_target;
extern const EventSyntax a64_event_syntax;
