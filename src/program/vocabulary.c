#include "program/vocabulary.h"

#include "program/launch.h"

static const char *const primitive_names[PRIMITIVE_COUNT] = {
    [PRIMITIVE_ALL] = "_",
    [PRIMITIVE_READS] = "R",
    [PRIMITIVE_WRITES] = "W",
    [PRIMITIVE_FENCES] = "F",
    [PRIMITIVE_INITIAL] = "IW",
    [PRIMITIVE_PO] = "po",
    [PRIMITIVE_RF] = "rf",
    [PRIMITIVE_CO] = "co",
    [PRIMITIVE_LOC] = "loc",
    [PRIMITIVE_VLOC] = "vloc",
    [PRIMITIVE_INT] = "int",
    [PRIMITIVE_SAME_INSTANCE] = "same-instance",
    [PRIMITIVE_SAME_ACCESS] = "same-access",
    [PRIMITIVE_SAME_WAVEFRONT] = "same-wavefront",
    [PRIMITIVE_SAME_WORKGROUP] = "same-workgroup",
    [PRIMITIVE_SAME_CLUSTER] = "same-cluster",
    [PRIMITIVE_SAME_AGENT] = "same-agent",
    [PRIMITIVE_RMW] = "rmw",
    [PRIMITIVE_ADDR] = "addr",
    [PRIMITIVE_DATA] = "data",
    [PRIMITIVE_CTRL] = "ctrl",
    [PRIMITIVE_PICK_ADDR] = "pick-addr",
    [PRIMITIVE_PICK_DATA] = "pick-data",
    [PRIMITIVE_PICK_CTRL] = "pick-ctrl",
    [PRIMITIVE_SDEP] = "sdep",
    [PRIMITIVE_SYNCBAR] = "syncbar",
    [PRIMITIVE_OTHER_VALUE] = "(other value)",
    [PRIMITIVE_REWRITTEN_BY] = "(rewritten by)",
    [PRIMITIVE_REPEATS] = "(repeats for ever)",
    [PRIMITIVE_DIFFERS_FROM] = "(differs from)",
};

const char *primitive_name(Primitive primitive)
{
    return primitive_names[primitive];
}

bool primitive_from_name(const char *name, Primitive *primitive)
{
    for (Primitive each = 0; each < PRIMITIVE_COUNT; each++) {
        if (g_str_equal(name, primitive_names[each])) {
            *primitive = each;
            return true;
        }
    }
    return false;
}

bool primitive_is_set(Primitive primitive)
{
    return primitive < PRIMITIVE_PO;
}

bool vocabulary_has_tag(const Vocabulary *vocabulary, const char *name)
{
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_COUNT; scope++) {
        if (g_str_equal(name, scope_tag_name(scope)))
            return true;
    }
    return g_str_equal(name, UNALIGNED_TAG) || g_strv_contains(vocabulary->tags, name) ||
           (vocabulary->annotations && g_strv_contains(vocabulary->annotations, name));
}

/* No event has CON, since compilers treat consume as acquire, but herd's C models name it. */
#define SOURCE_TAGS                                                                                \
    "NA", "A", "UNORD", "RLX", "CON", "ACQ", "REL", "ACQ_REL", "SC", "RMW", "VOLATILE", "ONE_AS",  \
        "BARRIER", "GLOBAL", "LOCAL", "NAL", "OPENCL"
static const char *const source_tags[] = {SOURCE_TAGS, NULL};
static const char *const kernel_tags[] = {SOURCE_TAGS, "RED", "CAS", "KERNEL", NULL};

const Vocabulary source_vocabulary = {"C, OpenCL and LLVM IR", source_tags};
const Vocabulary kernel_vocabulary = {"kernels", kernel_tags};

static MappedEvent map_identically(const SourceEvent *event)
{
    static const char *const ordering_tags[ORDER_COUNT] = {
        [ORDER_NON_ATOMIC] = "NA", [ORDER_UNORDERED] = "A UNORD", [ORDER_MONOTONIC] = "A RLX",
        [ORDER_ACQUIRE] = "A ACQ", [ORDER_RELEASE] = "A REL",     [ORDER_ACQ_REL] = "A ACQ_REL",
        [ORDER_SEQ_CST] = "A SC",
    };
    MappedEvent mapped = {.tags = *event->tags, .scope = event->scope};
    tags_add(&mapped.tags, ordering_tags[event->ordering]);
    if (event->role == ROLE_RMW_READ || event->role == ROLE_RMW_WRITE)
        tags_add(&mapped.tags, "RMW");
    return mapped;
}

const SourceMapping source_identity_mapping = {&source_vocabulary, map_identically};
