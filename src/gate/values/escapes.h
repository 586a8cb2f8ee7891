/* escapes.h: where the lowering keeps the local variables whose addresses escape. See
 * lang/locals.h. */
#pragma once

#include "gate/values/matcher.h"
#include "lang/locals.h"

/* Once both sides have run. Appends to `places`, of LocalPlace, and fails if private memory is used
 * in a way that the gate cannot follow. */
bool place_escaping_locals(const Pair *pair, GArray *places, GError **error);

/* No argument points near a variable that did not exist at the call. */
Term arguments_avoid_locals(const Pair *pair);

/* Whether the address is at a known offset in memory that holds a shared place, and so exists. */
bool is_in_frame(const Pair *pair, Term address);
/* The place that the term points into or just past, or NULL. */
const LocalPlace *local_at(const Pair *pair, Term address);
/* Whether the match's run has stored or passed a pointer to it, up to that step of the source. */
bool local_has_escaped(const Pair *pair, const Match *match, const LocalPlace *place,
                       unsigned last);
/* At a call, the lowering must hold the place of each living variable that has escaped; and must
 * have held it since the last call, if it had escaped by then. */
bool require_locals_in_frame(Matcher *matcher, unsigned index, const Step *lowered);
/* Whether the source's step stores to a local variable, and nothing that follows could tell another
 * thread or a callee so before the variable is gone. */
bool dies_unseen(const Pair *pair, const Match *match, unsigned index);
