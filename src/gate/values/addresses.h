/* addresses.h: what is known of where a function's accesses point. */
#pragma once

#include "gate/values/pair.h"

/* Sets `side->accesses`. The lowering's are not undefined anywhere, and have no memory. */
void describe_accesses(Pair *pair, Side *side);
/* Every symbol is aligned and in memory, and the first `source_objects` do not overlap. */
Term symbols_are_laid_out(const Pair *pair, unsigned source_objects);
/* Gives each symbol an address that meets that. `seed` 0 gives each its Object.address. */
void place_symbols(const Pair *pair, Sample *sample, uint64_t seed);

/* Its address, in 64 bits. The object is a symbol. */
Term object_term(const Pair *pair, const Object *object);
/* Whether the term is computed from `part`. */
bool term_mentions(const TermPool *pool, Term term, Term part);
Term ranges_overlap(TermPool *pool, Term one, unsigned one_bytes, Term other, unsigned other_bytes);
/* Whether all the bytes of `inner` lie in `outer`, as the two are written. */
bool range_is_within(const TermPool *pool, Term inner, unsigned inner_bytes, Term outer,
                     uint64_t outer_bytes);
/* False if the side, which is of IR, promises that two of its steps never overlap: by their
 * objects, by noalias, or by metadata. */
bool may_alias(const Pair *pair, const Side *side, unsigned one, unsigned other);
/* Whether the term mentions the result of a call of an unknown function. */
bool comes_from_call(const Pair *pair, Term term);
