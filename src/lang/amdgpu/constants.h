/* constants.h: the memory that a call's scalar loads may read. */
#pragma once

#include "lang/amdgpu/decoder.h"

/* Appends `value`, which is of whole bytes, and gives its address. */
bool amdgpu_add_constant(Decoder *decoder, const Expr *value, unsigned alignment, uint64_t *address,
                         GError **error);
