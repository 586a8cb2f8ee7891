/* preprocess.h: as much of C's preprocessor as a litmus test needs. */
#pragma once

#include "base/source.h"

/* The source with its macros expanded and its #define, #undef, #include and #pragma lines blank.
 * Every line keeps its number. The caller owns a reference. */
Source *c_preprocess(const Source *source, GError **error);
