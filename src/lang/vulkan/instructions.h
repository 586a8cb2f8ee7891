/* instructions.h: the instructions of Vulkan litmus tests. */
#pragma once

#include "syntax/asm.h"

enum { VULKAN_REGISTER_WIDTH = 64 };

/* NULL unless the name is that of a register. */
const Expr *vulkan_register(Thread *thread, const char *name);

/* A StatementDecoder, whose context is the Litmus. */
void vulkan_decode(Statement *statement, void *litmus);
