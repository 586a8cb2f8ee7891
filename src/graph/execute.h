/* execute.h: what one instruction, other than a branch, does to a path and adds to a trace. */
#pragma once

#include "graph/path.h"
#include "graph/trace.h"

void execute_instruction(const Program *program, Trace *trace, Path *path, const Instr *instr);
