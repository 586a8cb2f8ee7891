/* convention.h: how the System V ABI passes scalars, for the gate's lifting and for its listings.
 */
#pragma once

#include "lang/target.h"
#include "syntax/asm_file.h"

typedef struct {
    AsmFile *file;
    bool passes_half_in_xmm;
} X86Output;

X86Output *x86_output_new(const Source *source, GError **error);
void x86_output_free(void *output);

/* Target.lift and Target.list, for an X86Output. */
bool x86_lift_function(const void *output, Call *call, GError **error);
bool x86_list_function(const void *output, Listing *listing, GError **error);
