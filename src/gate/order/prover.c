#include "gate/order/prover.h"

#include "base/lock.h"
#include "base/memo.h"

#include <string.h>

/* The thread that holds the lock is the one that searches. */
typedef struct {
    GMutex lock;
    bool is_settled;
    ExampleFault *fault;
    /* Of the last search, if it failed; and how long it was given. */
    GError *error;
    gint64 allowance;
} Entry;

struct OrderProver {
    const OrderSetup *setup;
    Memo *entries;
};

typedef struct {
    ExampleCheck check;
    ProgramSpace space;
    /* Of Skeleton and of Operation, in step. */
    GPtrArray *skeletons;
    GArray *operations;
} Proof;

static void entry_free(void *data)
{
    Entry *entry = data;
    g_mutex_clear(&entry->lock);
    g_clear_error(&entry->error);
    g_free(entry->fault);
    g_free(entry);
}

OrderProver *order_prover_new(const OrderSetup *setup)
{
    OrderProver *prover = g_new(OrderProver, 1);
    *prover = (OrderProver){setup, memo_new(entry_free)};
    return prover;
}

void order_prover_free(OrderProver *prover)
{
    memo_free(prover->entries);
    g_free(prover);
}

unsigned proof_levels(const Target *target, const ProofQuestion *question)
{
    unsigned levels = 0;
    for (unsigned path = 0; path < question->path_count; path++) {
        const ActionList *source = &question->paths[path]->sides[SIDE_SOURCE];
        for (unsigned i = 0; i < source->count; i++)
            levels |=
                source->actions[i].scope > SCOPE_SINGLETHREAD ? 1U << source->actions[i].scope : 0;
    }
    for (Scope level = SCOPE_WAVEFRONT; level < SCOPE_COUNT; level++)
        levels |= target->scopes[level] ? 1U << level : 0;
    return levels;
}

bool proof_observes(const ProofQuestion *question)
{
    bool observes = false;
    for (unsigned i = 0; i < question->path_count; i++) {
        const Skeleton *path = question->paths[i];
        observes |= path->location_count > 0 || !(path->starts_thread || path->ends_thread);
    }
    return observes;
}

static void add_expanded_fence(ActionList *list, bool is_leading)
{
    for (unsigned i = 0; is_leading && i <= list->count; i++) {
        ActionSet *dependencies =
            i < list->count ? list->actions[i].dependencies : list->exit_dependencies;
        for (unsigned j = 0; j < DEPENDENCY_COUNT; j++)
            dependencies[j] <<= 1;
        list->actions[i].origin++;
    }
    if (is_leading)
        memmove(list->actions + 1, list->actions, list->count * sizeof(Action));
    list->actions[is_leading ? 0 : list->count] =
        (Action){EVENT_FENCE, tags_of(EXPANDED_FENCE_TAGS), SCOPE_SYSTEM};
    list->count++;
}

/* The pass has run on the partners if it has left its fences on any path. */
static bool has_expanded_fence(const Proof *proof, const Operation *operation, SideKind side,
                               bool is_leading)
{
    for (unsigned i = 0; i < proof->space.path_count; i++) {
        if (operation_has_expanded_fence(operation, &proof->check.paths[i]->sides[side],
                                         is_leading))
            return true;
    }
    return false;
}

static void add_operation(Proof *proof, const Operation *operation)
{
    const Partner *partner =
        partners_get(proof->check.setup->partners, operation, proof->check.error);
    if (!partner)
        return;
    Skeleton *skeleton = g_memdup2(partner->skeleton, sizeof(Skeleton));
    for (unsigned i = 0; i < 4; i++) {
        if (has_expanded_fence(proof, operation, i / 2, i % 2))
            add_expanded_fence(&skeleton->sides[i / 2], i % 2);
    }
    g_ptr_array_add(proof->skeletons, skeleton);
    g_array_append_vals(proof->operations, operation, 1);
}

static Skeleton *without_meetings(const Skeleton *call)
{
    Skeleton *copy = g_memdup2(call, sizeof(Skeleton));
    ActionList *source = &copy->sides[SIDE_SOURCE];
    for (Action *action = source->actions; action < source->actions + source->count; action++) {
        if (action_orders_only_meeting(action))
            action->tags = (TagSet){0};
    }
    return copy;
}

/* NULL if there is none, or on an error. */
static ExampleFault *search(Proof *proof)
{
    ExampleCheck *check = &proof->check;
    proof->space.operations = (const Skeleton *const *)proof->skeletons->pdata;
    proof->space.operation_count = proof->skeletons->len;
    check->operations = (const Operation *)proof->operations->data;
    g_autoptr(Synthesis) synthesis = synthesis_new(&proof->space);
    ExampleFault *fault = NULL;
    while (!fault && !*check->error) {
        Example example;
        ProofResult result = synthesis_next(synthesis, check->deadline, &example);
        if (result == PROOF_UNSATISFIABLE)
            return NULL;
        if (result == PROOF_UNDECIDED)
            fail_undecided(check->error, check->deadline, "searching contexts");
        else
            fault = example_confirm(check, &example);
    }
    return fault;
}

static ProgramSpace space_for(const OrderSetup *setup, const ProofQuestion *question)
{
    const Target *target = setup->target;
    ProgramSpace space = {{setup->models[SIDE_SOURCE], setup->models[SIDE_TARGET]},
                          SIDE_TARGET,
                          .size = question->size,
                          .path_count = question->path_count,
                          .levels = proof_levels(target, question),
                          .has_one_level = question->paths[0]->doubts_mixed_scopes,
                          .guards_data = true,
                          .counts_races = target_race_is_fault(target)};
    for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++) {
        for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++)
            space.object_tags[side][memory] = context_object_tags(target, side, memory);
    }
    return space;
}

static void settle(const OrderSetup *setup, const ProofQuestion *question, gint64 deadline,
                   Entry *entry)
{
    gint64 allowance = deadline - g_get_monotonic_time();
    /* Another function with this skeleton would only run out of time again. */
    if (entry->is_settled || (entry->error && allowance < 2 * entry->allowance))
        return;
    g_clear_error(&entry->error);
    g_autoptr(GPtrArray) skeletons = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(Operation));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < question->path_count; i++)
        g_ptr_array_add(paths, without_meetings(question->paths[i]));
    Proof proof = {{setup, question->paths, .deadline = deadline, .error = &entry->error},
                   space_for(setup, question),
                   skeletons,
                   operations};
    proof.space.paths = (const Skeleton *const *)paths->pdata;
    g_autoptr(GArray) all = partner_operations(setup->target);
    for (unsigned i = 0; i < all->len && !entry->error; i++)
        add_operation(&proof, &g_array_index(all, Operation, i));
    entry->fault = entry->error ? NULL : search(&proof);
    entry->is_settled = !entry->error;
    entry->allowance = allowance;
}

static Entry *find_entry(OrderProver *prover, const ProofQuestion *question)
{
    g_autoptr(GByteArray) key = g_byte_array_new();
    KEY_APPEND(key, question->size);
    for (unsigned i = 0; i < question->path_count; i++) {
        g_autoptr(GByteArray) more = skeleton_key(question->paths[i], SIDE_TARGET);
        g_byte_array_append(key, more->data, more->len);
    }
    Entry *entry = memo_find(prover->entries, key);
    if (entry)
        return entry;
    entry = g_new0(Entry, 1);
    g_mutex_init(&entry->lock);
    return memo_add(prover->entries, key, entry);
}

bool order_prover_ask(OrderProver *prover, const ProofQuestion *question, gint64 deadline,
                      const ExampleFault **fault, GError **error)
{
    Entry *entry = find_entry(prover, question);
    LOCK_FOR_SCOPE(&entry->lock);
    settle(prover->setup, question, deadline, entry);
    *fault = entry->fault;
    if (entry->error)
        g_propagate_error(error, g_error_copy(entry->error));
    return !entry->error;
}
