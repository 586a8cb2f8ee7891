#include "program/launch.h"

#include <glib.h>

unsigned launch_group_size(const Launch *launch)
{
    return launch->threads[0] * launch->threads[1] * launch->threads[2];
}

unsigned launch_group_count(const Launch *launch)
{
    return launch->groups[0] * launch->groups[1] * launch->groups[2];
}

ThreadRange launch_range(const Launch *launch, unsigned index, Scope scope)
{
    unsigned group = launch_group_size(launch);
    if (scope == SCOPE_WAVEFRONT) {
        unsigned lane = index % group % launch->wavefront_threads;
        return (ThreadRange){index - lane,
                             MIN(launch->wavefront_threads, group - (index - lane) % group)};
    }
    unsigned count = scope < SCOPE_WAVEFRONT    ? 1
                     : scope == SCOPE_WORKGROUP ? group
                     : scope == SCOPE_CLUSTER   ? group * launch->cluster_groups
                                                : group * launch_group_count(launch);
    return (ThreadRange){index - index % count, count};
}

Placement launch_placement(const Launch *launch, unsigned index)
{
    Placement placement = {0};
    for (Scope scope = SCOPE_NONE; scope < SCOPE_AGENT; scope++)
        placement.instance[scope] = launch_range(launch, index, scope).first + 1;
    return placement;
}
