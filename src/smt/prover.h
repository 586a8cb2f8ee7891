/* prover.h: satisfiability of terms alone, with no memory model. */
#pragma once

#include "graph/term.h"

typedef enum { PROOF_UNSATISFIABLE, PROOF_SATISFIABLE, PROOF_UNDECIDED } ProofResult;

/* If `formula` can be true and `values` is not NULL, fills it, by term, with an example. The
 * deadline is on g_get_monotonic_time's clock. Any thread may call this. */
ProofResult prover_satisfy(const TermPool *pool, Term formula, gint64 deadline, Bits *values);

/* Static: why Z3 last left a question of this thread's undecided. */
const char *prover_last_failure(void);
/* Static. */
const char *prover_version(void);
