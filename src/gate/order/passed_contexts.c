#include "gate/order/passed_contexts.h"

#include "base/lock.h"
#include "base/memo.h"

struct PassedContexts {
    Memo *identities;
    Memo *lowerings;
};

struct LoweringPasses {
    GMutex lock;
    /* A set of ContextIdentity. */
    GHashTable *contexts;
};

static void lowering_passes_free(void *data)
{
    LoweringPasses *passes = data;
    g_hash_table_unref(passes->contexts);
    g_mutex_clear(&passes->lock);
    g_free(passes);
}

PassedContexts *passed_contexts_new(void)
{
    PassedContexts *all = g_new(PassedContexts, 1);
    *all = (PassedContexts){memo_new(g_free), memo_new(lowering_passes_free)};
    return all;
}

void passed_contexts_free(PassedContexts *all)
{
    memo_free(all->lowerings);
    memo_free(all->identities);
    g_free(all);
}

const ContextIdentity *passed_contexts_identify(PassedContexts *all, const Context *context,
                                                const GArray *allowed)
{
    g_autoptr(GByteArray) key = context_key(context);
    bool lists_outcomes = allowed != NULL;
    KEY_APPEND(key, lists_outcomes);
    for (unsigned i = 0; allowed && i < allowed->len; i++)
        g_byte_array_append(key, g_array_index(allowed, Outcome, i).tokens, context->slot_count);
    const ContextIdentity *known = memo_find(all->identities, key);
    return known ? known : memo_add(all->identities, key, g_malloc(1));
}

LoweringPasses *passed_contexts_of(PassedContexts *all, const Skeleton *skeleton)
{
    g_autoptr(GByteArray) key = skeleton_lowering_key(skeleton);
    LoweringPasses *passes = memo_find(all->lowerings, key);
    if (passes)
        return passes;
    passes = g_new(LoweringPasses, 1);
    g_mutex_init(&passes->lock);
    passes->contexts = g_hash_table_new(NULL, NULL);
    return memo_add(all->lowerings, key, passes);
}

bool lowering_has_passed(LoweringPasses *passes, const ContextIdentity *context)
{
    LOCK_FOR_SCOPE(&passes->lock);
    return g_hash_table_contains(passes->contexts, context);
}

void lowering_add_pass(LoweringPasses *passes, const ContextIdentity *context)
{
    LOCK_FOR_SCOPE(&passes->lock);
    g_hash_table_add(passes->contexts, (void *)context);
}
