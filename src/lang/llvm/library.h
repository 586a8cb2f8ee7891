/* library.h: libatomic's functions and the __sync helpers, for the machine code that calls them.
 *
 * A call is the operation that it names, as it is in IR. So its instructions have an Ordering, and
 * the contexts lower them by the target's reference mapping. */
#pragma once

#include "lang/call.h"

/* False if the name is not one of them. The parameters live in `arena`. A word is the size of a
 * pointer, and `is_word_signed` says how the ABI extends an unsigned value of 32 bits. */
bool library_signature(const char *name, unsigned word_bits, bool is_word_signed, Arena *arena,
                       Signature *signature);
/* Appends the operation, and returns its result or NULL. `arguments` are as wide as their
 * parameters. A size other than 1, 2, 4, 8 or 16 goes to `other_size`. */
const Expr *library_call(Call *call, Position position, const Signature *signature,
                         const Expr *const *arguments, Label other_size);

/* A memcpy or a memset of a constant length up to this is its accesses. Any other is a call. */
enum { MAX_FILLED_BYTES = 512 };

/* Whether compilers know the function as one of the C or C++ library's. */
bool library_is_standard(const char *name);
