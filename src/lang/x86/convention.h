/* convention.h: the ABIs of x86, for the gate's lifting and for its listings. */
#pragma once

#include "lang/isa/abi.h"
#include "lang/target.h"
#include "syntax/asm_file.h"

/* The ABI that code in that file follows, unless a triple or an option says otherwise. */
const Abi *x86_usual_abi(const AsmFile *file, unsigned word_bits);

/* Target.lift and Target.list, for an AsmFile. */
bool i686_lift_function(const void *output, Call *call, GError **error);
bool x86_64_lift_function(const void *output, Call *call, GError **error);
bool i686_list_function(const void *output, Listing *listing, GError **error);
bool x86_64_list_function(const void *output, Listing *listing, GError **error);
