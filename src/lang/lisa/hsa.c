#include "lang/lisa/hsa.h"

const Vocabulary hsa_vocabulary = {
    "LISA and HSA",
    (const char *const[]){"ORDINARY", "ATOMIC", "RLX", "SCACQ", "SCREL", "SCAR", "LOCAL", NULL},
};

/* HSA has no acquire or release that is weaker than sequentially consistent, and nothing between
 * ordinary and relaxed. A load cannot release, nor a store acquire. */
static MappedEvent map_to_hsa(const SourceEvent *event)
{
    if (!ordering_is_atomic(event->ordering))
        return (MappedEvent){tags_of("ORDINARY RLX"), SCOPE_SINGLETHREAD};
    bool acquires = ordering_acquires(event->ordering) && event->role != ROLE_STORE;
    bool releases = ordering_releases(event->ordering) && event->role != ROLE_LOAD;
    static const char *const orders[2][2] = {{"RLX", "SCREL"}, {"SCACQ", "SCAR"}};
    MappedEvent mapped = {tags_of(orders[acquires][releases]), event->scope};
    if (event->role != ROLE_FENCE)
        tags_add(&mapped.tags, "ATOMIC");
    return mapped;
}

const SourceMapping hsa_mapping = {&hsa_vocabulary, map_to_hsa};
