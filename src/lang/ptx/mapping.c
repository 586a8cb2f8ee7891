#include "lang/ptx/decode.h"
#include "lang/ptx/ptx.h"

static const char *const tags[] = {"WEAK", "RLX", "ACQ",   "REL", "ACQ_REL", "SC",      "GEN",
                                   "SUR",  "TEX", "CONST", "RED", "ALIAS",   "BARRIER", NULL};

const Vocabulary ptx_vocabulary = {"PTX", tags};

/* The qualifier of each instruction. */
typedef struct {
    const char *load, *store, *atom, *fence;
    /* Of a fence before an access. */
    const char *leading_fence;
} MappingRow;

static const MappingRow mapping[ORDER_COUNT] = {
    [ORDER_NON_ATOMIC] = {"weak", "weak", .atom = "weak"},
    [ORDER_UNORDERED] = {"relaxed", "relaxed", .atom = "relaxed"},
    [ORDER_MONOTONIC] = {"relaxed", "relaxed", .atom = "relaxed"},
    [ORDER_ACQUIRE] = {"acquire", "relaxed", "acquire", .fence = "acquire"},
    [ORDER_RELEASE] = {"relaxed", "release", "release", .fence = "release"},
    [ORDER_ACQ_REL] = {"acquire", "release", "acq_rel", .fence = "acq_rel"},
    /* The fence.sc already releases. It does not acquire what is read after it. */
    [ORDER_SEQ_CST] = {"acquire", "relaxed", "acquire", "sc", .leading_fence = "sc"},
};

static const char *strength_tag(const MappingRow *row, Role role)
{
    switch (role) {
    case ROLE_LOAD:
        return ptx_semantics(row->load)->load;
    case ROLE_STORE:
        return ptx_semantics(row->store)->store;
    case ROLE_RMW_READ:
        return ptx_semantics(row->atom)->atomic_read;
    case ROLE_RMW_WRITE:
        return ptx_semantics(row->atom)->atomic_write;
    default:
        return row->fence ? ptx_semantics(row->fence)->fence : NULL;
    }
}

/* One atom.cas serves both outcomes of a cmpxchg, so it has the join of their orderings. */
static MappedEvent map_event(const SourceEvent *event)
{
    MappedEvent mapped = {.tags = tags_of("GEN")};
    const MappingRow *row = &mapping[MAX(event->joined, ORDER_NON_ATOMIC)];
    if (ordering_is_atomic(event->joined)) {
        mapped.scope =
            event->scope == SCOPE_NONE ? SCOPE_SYSTEM : MAX(event->scope, SCOPE_WORKGROUP);
    } else if (tags_have(event->tags, "VOLATILE")) {
        row = &mapping[ORDER_MONOTONIC];
        mapped.scope = SCOPE_SYSTEM;
    }
    tags_add(&mapped.tags, strength_tag(row, event->role));
    if (row->leading_fence && event->role != ROLE_FENCE) {
        mapped.leading_fence = tags_of("GEN");
        tags_add(&mapped.leading_fence, ptx_semantics(row->leading_fence)->fence);
    }
    return mapped;
}

const SourceMapping ptx_source_mapping = {&ptx_vocabulary, map_event};

static void append_access(GString *text, const Operation *operation, const char *scope)
{
    const MappingRow *row = &mapping[operation->ordering];
    const char *space = operation->memory == MEMORY_LOCAL ? "shared" : "global";
    unsigned width = 8 * operation->bytes;
    unsigned passed = MAX(width, 32);
    g_string_append_printf(text, "\t.reg .b64 %%address;\n\t.reg .b%u %%value;\n", passed);
    g_string_append(text, "\tld.param.b64 %address, [address];\n");
    bool is_pair = width > 64;
    if (is_pair)
        g_string_append(text, "\t.reg .b64 %low, %high;\n");
    if (is_pair && operation->kind != OPERATION_LOAD)
        g_string_append(
            text, "\tld.param.v2.b64 {%low, %high}, [value];\n\tmov.b128 %value, {%low, %high};\n");
    else if (operation->kind != OPERATION_LOAD)
        g_string_append_printf(text, "\tld.param.b%u %%value, [value];\n", passed);
    if (row->leading_fence)
        g_string_append_printf(text, "\tfence.%s%s;\n", row->leading_fence, scope);

    if (operation->kind == OPERATION_LOAD)
        g_string_append_printf(text, "\tld.%s%s.%s.b%u %%value, [%%address];\n", row->load, scope,
                               space, width);
    else if (operation->kind == OPERATION_STORE)
        g_string_append_printf(text, "\tst.%s%s.%s.b%u [%%address], %%value;\n", row->store, scope,
                               space, width);
    else
        g_string_append_printf(text, "\tatom.%s%s.%s.exch.b%u %%value, [%%address], %%value;\n",
                               row->atom, scope, space, width);
    if (is_pair && operation->kind != OPERATION_STORE)
        g_string_append(
            text,
            "\tmov.b128 {%low, %high}, %value;\n\tst.param.v2.b64 [result], {%low, %high};\n");
    else if (operation->kind != OPERATION_STORE)
        g_string_append_printf(text, "\tst.param.b%u [result], %%value;\n", passed);
}

static void append_signature(GString *text, const Operation *operation, const char *name)
{
    OperationKind kind = operation->kind;
    unsigned passed = MAX(8 * operation->bytes, 32);
    g_string_append(text, ".visible .func ");
    if (kind == OPERATION_LOAD || kind == OPERATION_EXCHANGE)
        g_string_append_printf(text, "(.param .b%u result) ", passed);
    g_string_append_printf(text, "%s(%s", name,
                           kind == OPERATION_FENCE ? "" : ".param .b64 address");
    if (kind == OPERATION_STORE || kind == OPERATION_EXCHANGE)
        g_string_append_printf(text, ", .param .b%u value", passed);
    g_string_append(text, ")\n");
}

char *ptx_reference(G_GNUC_UNUSED const Target *target, G_GNUC_UNUSED const TargetOptions *options,
                    const Operation *operation, const char *name)
{
    if (operation->kind == OPERATION_EXCHANGE && operation->bytes < 4)
        return NULL;
    g_autofree char *scope = operation->scope == SCOPE_NONE
                                 ? g_strdup("")
                                 : g_strconcat(".", ptx_scope_name(operation->scope), NULL);
    GString *text = g_string_new(".version 8.7\n.target sm_90\n.address_size 64\n");
    append_signature(text, operation, name);
    g_string_append(text, "{\n");
    if (operation->kind == OPERATION_FENCE)
        g_string_append_printf(text, "\tfence.%s%s;\n", mapping[operation->ordering].fence, scope);
    else
        append_access(text, operation, scope);
    g_string_append(text, "\tret;\n}\n");
    /* In a litmus test, all the calls of a thread share their registers. */
    if (operation->bytes > sizeof(uint64_t))
        g_string_replace(text, "%value", "%pair", 0);
    return g_string_free(text, FALSE);
}

/* One thread needs no ordering, and all that can reach shared memory are in one CTA. */
#define ONE_THREAD "singlethread"
#define ONE_CTA "(load|store|exchange|xchg) .* local"

const Weakening ptx_weakenings[] = {
    {"^\\s*fence\\..*$", "", ONE_THREAD},
    {"fence\\.sc", "fence.acq_rel", ONE_THREAD},
    {"\\.acq_rel", ".acquire", ONE_THREAD},
    {"\\.acq_rel", ".release", ONE_THREAD},
    {"(?<=ld|atom)\\.acquire", ".relaxed", ONE_THREAD},
    {"(?<=st|atom)\\.release", ".relaxed", ONE_THREAD},
    {"(?<=ld|st)\\.relaxed\\.\\w+", ".weak", ONE_THREAD},
    {"\\.sys", ".gpu", ONE_CTA},
    {"\\.gpu", ".cluster", ONE_CTA},
    {"\\.cluster", ".cta", ONE_CTA},
    {0},
};
