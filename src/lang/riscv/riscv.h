/* riscv.h: RV64, as herd's RISCV litmus dialect and as a target of the gate. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

extern const Dialect riscv_dialect;
extern const Target riscv64_target;
