/* passed_contexts.h: the contexts that each lowering is known to pass.
 *
 * Once the source has chosen a context and its allowed outcomes, only the lowering's events decide
 * whether it passes. Operations of different orderings and scopes often have one lowering, and most
 * of their contexts in common. All here is thread-safe. */
#pragma once

#include "gate/order/context_events.h"

typedef struct PassedContexts PassedContexts;
/* Each has one address for all that are equal, and lasts as long as its PassedContexts. */
typedef struct ContextIdentity ContextIdentity;
typedef struct LoweringPasses LoweringPasses;

PassedContexts *passed_contexts_new(void);
void passed_contexts_free(PassedContexts *all);

/* For a context with one call. `allowed` is as in Selection. */
const ContextIdentity *passed_contexts_identify(PassedContexts *all, const Context *context,
                                                const GArray *allowed);
LoweringPasses *passed_contexts_of(PassedContexts *all, const Skeleton *skeleton);

bool lowering_has_passed(LoweringPasses *passes, const ContextIdentity *context);
void lowering_add_pass(LoweringPasses *passes, const ContextIdentity *context);
