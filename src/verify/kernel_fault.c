#include "verify/kernel_fault.h"

#include "verify/orderings.h"

static const char *coordinates(Arena *arena, unsigned linear, const unsigned *sizes)
{
    unsigned x = linear % sizes[0], y = linear / sizes[0] % sizes[1],
             z = linear / sizes[0] / sizes[1];
    return sizes[2] > 1   ? arena_printf(arena, "(%u,%u,%u)", x, y, z)
           : sizes[1] > 1 ? arena_printf(arena, "(%u,%u)", x, y)
                          : arena_printf(arena, "%u", x);
}

static const char *group_name(Arena *arena, const Launch *launch, unsigned index)
{
    return arena_printf(arena, "group %s",
                        coordinates(arena, index / launch_group_size(launch), launch->groups));
}

const char *kernel_thread_name(Arena *arena, const Launch *launch, const ThreadIdentity *identity)
{
    unsigned index = launch_index_of(identity->id);
    return identity->id ? arena_printf(arena, "%s thread %s", group_name(arena, launch, index),
                                       coordinates(arena, index % launch_group_size(launch),
                                                   launch->threads))
                        : "the host";
}

static bool is_at_barrier(const FoundThread *thread)
{
    return thread->next.purpose == PURPOSE_BARRIER && thread->next.kind == ACTION_READ;
}

/* A thread that waits for one at another barrier may wait, through that one, for any in the team.
 */
static bool waits_for_spinner(const Finding *finding, const Launch *launch,
                              const FoundThread *waiter)
{
    for (uint32_t i = 0; i < finding->threads->len; i++) {
        const FoundThread *thread = found_thread(finding, i);
        if (!is_at_barrier(thread) && thread->next.kind != ACTION_FINISHED &&
            placement_meet(&thread->identity->placement, &waiter->identity->placement) <=
                launch->widest_barrier)
            return true;
    }
    return false;
}

bool find_divergence(const Finding *finding, const Launch *launch, uint32_t *waiter,
                     uint32_t *other)
{
    for (*waiter = 0; *waiter < finding->threads->len; ++*waiter) {
        const FoundThread *one = found_thread(finding, *waiter);
        if (!is_at_barrier(one) || waits_for_spinner(finding, launch, one))
            continue;
        ThreadRange range =
            launch_range(launch, launch_index_of(one->identity->id), one->next.op->scope);
        for (*other = 0; *other < finding->threads->len; ++*other) {
            const FoundThread *thread = found_thread(finding, *other);
            unsigned rank = launch_index_of(thread->identity->id) - range.first;
            if (rank < range.count &&
                (one->next.op->scope != SCOPE_WAVEFRONT || one->next.lanes >> rank & 1) &&
                (!is_at_barrier(thread) || thread->next.location != one->next.location))
                return true;
        }
    }
    return false;
}

static bool is_volatile_access(const Finding *finding, uint32_t index)
{
    const EventClass *class = index == NO_INDEX ? NULL : &found_event(finding, index)->class;
    return class && class->is_volatile && !ordering_is_atomic(class->ordering);
}

static const char *volatile_advice(Arena *arena, const Finding *finding, const Launch *launch)
{
    const FoundThread *one = found_thread(finding, found_event(finding, finding->first)->thread);
    const FoundThread *other = found_thread(finding, found_event(finding, finding->second)->thread);
    Scope meet = placement_meet(&one->identity->placement, &other->identity->placement);
    bool is_near = meet <= SCOPE_WORKGROUP;
    const char *replacement =
        launch->language == KERNEL_OPENCL
            ? arena_printf(arena,
                           "atomic_store_explicit with memory_order_release and "
                           "atomic_load_explicit with memory_order_acquire, at memory_scope_%s",
                           is_near ? "work_group" : "device")
        : launch->language == KERNEL_HIP
            ? arena_printf(arena,
                           "__hip_atomic_store with __ATOMIC_RELEASE and __hip_atomic_load with "
                           "__ATOMIC_ACQUIRE, at __HIP_MEMORY_SCOPE_%s",
                           is_near ? "WORKGROUP" : "AGENT")
            : arena_printf(arena,
                           "cuda::atomic_ref<T, cuda::thread_scope_%s>, stored with "
                           "memory_order_release and loaded with memory_order_acquire",
                           is_near ? "block" : "device");
    return arena_printf(
        arena, "A volatile access is not atomic, and orders nothing. For a flag, write %s.%s",
        replacement,
        meet == SCOPE_WAVEFRONT ? " Nor do the lanes of a warp run in lockstep: data between them "
                                  "needs a barrier of the warp."
                                : "");
}

static const char *scheduling_advice(Arena *arena, const Finding *finding, const Launch *launch)
{
    unsigned started = 0;
    for (uint32_t i = 0; i < finding->threads->len; i++) {
        const FoundThread *thread = found_thread(finding, i);
        if (thread->next.kind == ACTION_SUSPENDED)
            return arena_printf(
                arena,
                "Under hsa only the first unfinished group is sure to run, and %s is suspended.",
                group_name(arena, launch, launch_index_of(thread->identity->id)));
        started += thread->identity->id == started + 1;
    }
    return launch->scheduler == SCHEDULER_OBE &&
                   started < launch_range(launch, 0, SCOPE_AGENT).count && !finding->is_excerpt
               ? arena_printf(arena,
                              "Under obe the groups that have started may fill the device, and %s "
                              "never starts.",
                              group_name(arena, launch, started))
               : NULL;
}

const char *kernel_advice(Arena *arena, const Finding *finding, const Launch *launch)
{
    if (finding->kind == FINDING_HANG || finding->kind == FINDING_LIVELOCK)
        return scheduling_advice(arena, finding, launch);
    bool is_volatile_race = finding->kind == FINDING_RACE && finding->second != NO_INDEX &&
                            (is_volatile_access(finding, finding->first) ||
                             is_volatile_access(finding, finding->second));
    return is_volatile_race ? volatile_advice(arena, finding, launch) : NULL;
}

bool scope_is_worth_trying(const Launch *launch, Scope scope)
{
    return scope == SCOPE_WORKGROUP || scope == SCOPE_AGENT ||
           (scope == SCOPE_CLUSTER && launch->cluster_groups > 1);
}

GArray *find_wider_scopes(const Finding *finding, const bool *is_wanted, const Model *model,
                          const Launch *launch)
{
    g_autoptr(GPtrArray) sites = sites_in(finding, is_wanted);
    GArray *cure = g_array_new(false, false, sizeof(Rewriting));
    for (unsigned i = 0; i < sites->len; i++) {
        Rewriting rewriting = site_as_run(sites->pdata[i]);
        rewriting.scope = SCOPE_AGENT;
        if (site_scope(rewriting.site) < SCOPE_AGENT)
            g_array_append_val(cure, rewriting);
    }
    if (cure->len && !is_cured(finding, is_wanted, model, cure))
        g_array_set_size(cure, 0);
    for (unsigned i = cure->len; i-- > 0;) {
        Rewriting *slot = &g_array_index(cure, Rewriting, i);
        Scope now = site_scope(slot->site);
        for (slot->scope = now; slot->scope < SCOPE_AGENT; slot->scope++) {
            if ((slot->scope == now || scope_is_worth_trying(launch, slot->scope)) &&
                is_cured(finding, is_wanted, model, cure))
                break;
        }
        if (slot->scope == now)
            g_array_remove_index(cure, i);
    }
    return cure;
}
