/* parsers.h: every parser behind one call, for the fuzzer and for the inputs that it has found. */
#pragma once

#include "base/source.h"

/* `parser` is "test" (any dialect), "directives" (the comments of an IR test), "cat", "baseline",
 * or the name of a target, for a compiler's output that defines `f`. Returns whether the input was
 * accepted, and aborts if a refusal has no message or is an internal error. */
bool parser_accepts(const char *parser, const Source *source);
