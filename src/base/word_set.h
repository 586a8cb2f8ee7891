/* word_set.h: sets of numbers below 64, as the bits of one word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From the least up. `set` is evaluated once. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared. */
#define FOR_EACH_IN_WORD(member, set)                                                              \
    for (uint64_t member##_rest = (set), member;                                                   \
         member##_rest && ((member) = (unsigned)__builtin_ctzll(member##_rest), true);             \
         member##_rest &= member##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */
