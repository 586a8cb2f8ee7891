/* ppc.h: 64-bit PowerPC, as herd's PPC litmus dialect and as the gate's two targets. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect ppc_dialect;
extern const Target ppc64_target;
extern const Target ppc64le_target;
extern const EventSyntax ppc_event_syntax;
