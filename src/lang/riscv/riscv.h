/* riscv.h: herd's RISCV litmus dialect, which is RV64, and RV32 and RV64 as targets of the gate. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect riscv_dialect;
extern const Target riscv32_target;
extern const Target riscv64_target;
extern const EventSyntax riscv_event_syntax;
