/* x86.h: herd's X86 and X86_64 litmus dialects, and i686 and x86-64 as targets of the gate. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect x86_dialect;
extern const Dialect x86_64_dialect;
extern const Target i686_target;
extern const Target x86_64_target;
extern const EventSyntax x86_event_syntax;
