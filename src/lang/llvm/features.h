/* features.h: what a processor has, as LLVM's descriptions of AArch64 and x86 tell it.
 *
 * A list of features is separated by commas. Each item is a feature ("lse2" or "+lse2"), the lack
 * of one ("-lse2"), or a processor or an architecture as -mcpu and -march name them ("neoverse-v1",
 * "armv8.4-a+crc"). An item brings all that it implies, and a later one overrides an earlier: a
 * processor or an architecture replaces all that stands before it. */
#pragma once

#include <llvm-c/ExternC.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Items that mean nothing on that processor are passed over. */
bool features_include(const char *triple, const char *list, const char *feature);
/* Whether the item means something there. */
bool features_know(const char *triple, const char *item);

LLVM_C_EXTERN_C_END
