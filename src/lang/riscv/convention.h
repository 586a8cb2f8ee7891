/* convention.h: calls under the LP64, LP64F and LP64D ABIs. */
#pragma once

#include "lang/call.h"
#include "syntax/asm_file.h"

/* One compiler output. */
typedef struct {
    AsmFile *file;
    /* The widest float that is passed in a floating-point register: 0, 32 or 64. */
    unsigned float_bits;
    /* It was compiled for Ztso. */
    bool assumes_tso;
} RiscvOutput;

/* The caller owns the result. */
RiscvOutput *riscv_output_new(const Source *source, GError **error);
void riscv_output_free(void *output);
/* Target.lift. */
bool riscv_lift_function(const void *output, Call *call, GError **error);
