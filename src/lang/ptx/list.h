/* list.h: a compiled PTX function as cells of a litmus test. */
#pragma once

#include "lang/listing.h"

/* Target.list, for an AsmFile. */
bool ptx_list(const void *file, Listing *listing, GError **error);
