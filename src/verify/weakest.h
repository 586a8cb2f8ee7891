/* weakest.h: orderings, one for each line and kind of operation, under which a program has no
 * fault, and of which none can be made weaker on its own. Stronger is not assumed to be safer: the
 * choice was itself explored in full. */
#pragma once

#include "verify/verification.h"

typedef struct {
    /* Of Rewriting, for every site that some execution reached, in the order of the text. */
    GArray *choice;
    bool is_safe_as_written;
    /* False if the program is faulty even with seq_cst throughout, and the verification then has
     * that fault; or if time ran out before any safe choice was known. */
    bool is_safe;
    /* Bounded if the choice was explored with a loop cut. After a time-out, it may not be weakest.
     */
    VerifiedStatus status;
    Action cut;
    unsigned trials;
} WeakestOrderings;

void weakest_orderings_clear(WeakestOrderings *weakest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeakestOrderings, weakest_orderings_clear)

/* The result borrows from the verification. With `varies_scopes`, which needs a kernel, each of its
 * rewritings has the narrowest scope too. */
bool find_weakest_orderings(Verification *verification, bool varies_scopes,
                            WeakestOrderings *weakest, GError **error);
