/* mapping.c: the reference mapping, which follows from a generation's facts. */
#include "lang/amdgpu/output.h"

typedef struct {
    const Generation *generation;
    const Operation *operation;
    bool is_local;
    /* Of the threads that the operation synchronises with: LDS reaches only a workgroup. */
    Scope scope;
    unsigned meet;
    unsigned depth;
    GString *text;
} Writer;

static void add_line(Writer *writer, const char *line)
{
    g_string_append_printf(writer->text, "\t%s\n", line);
}

static void wait_for_loads(Writer *writer)
{
    add_line(writer, writer->generation->major >= 12 ? "s_wait_loadcnt 0x0" : "s_waitcnt vmcnt(0)");
}

static void wait_for_lds(Writer *writer)
{
    add_line(writer, writer->generation->major >= 12 ? "s_wait_dscnt 0x0" : "s_waitcnt lgkmcnt(0)");
}

static void wait_for_stores(Writer *writer)
{
    unsigned major = writer->generation->major;
    if (major < 10)
        wait_for_loads(writer);
    else
        add_line(writer, major >= 12 ? "s_wait_storecnt 0x0" : "s_waitcnt_vscnt null, 0x0");
}

/* Even where a workgroup shares one cache, it waits for vector accesses: another wavefront may
 * relay the release to a wider scope, and can wait only for its own. LDS keeps its own order. */
static void wait_for_all(Writer *writer)
{
    wait_for_loads(writer);
    if (writer->generation->major >= 10)
        wait_for_stores(writer);
    if (!writer->is_local)
        wait_for_lds(writer);
}

/* Loads are waited for first, so that it also covers the writes of a thread that they acquire from
 * at a narrower scope. */
static void write_back(Writer *writer)
{
    const CacheOperation *row = writer->generation->cache_operations;
    while (row->reaches < writer->meet)
        row++;
    add_line(writer, writer->generation->major >= 12 ? "s_wait_loadcnt_dscnt 0x0"
                                                     : "s_waitcnt vmcnt(0) lgkmcnt(0)");
    add_line(writer, row->text);
    wait_for_stores(writer);
}

/* From the outside inwards, so that no cache refills from a stale one. */
static void invalidate(Writer *writer)
{
    unsigned dropped = 0;
    for (unsigned level = writer->meet; level-- > 0;) {
        if (dropped & (1U << level))
            continue;
        const CacheOperation *row = writer->generation->cache_operations;
        while (!(row->drops & (1U << level)))
            row++;
        add_line(writer, row->text);
        dropped = row->drops;
    }
}

/* For 1, 2, 4 and 8 bytes; before gfx11 and since. */
static const char *const global_mnemonics[ACCESS_KIND_COUNT][2][4] = {
    {{"load_ubyte", "load_ushort", "load_dword", "load_dwordx2"},
     {"load_u8", "load_u16", "load_b32", "load_b64"}},
    {{"store_byte", "store_short", "store_dword", "store_dwordx2"},
     {"store_b8", "store_b16", "store_b32", "store_b64"}},
    {{NULL, NULL, "atomic_swap", "atomic_swap_x2"},
     {NULL, NULL, "atomic_swap_b32", "atomic_swap_b64"}},
};

static const char *const lds_mnemonics[ACCESS_KIND_COUNT][2][4] = {
    {{"read_u8", "read_u16", "read_b32", "read_b64"},
     {"load_u8", "load_u16", "load_b32", "load_b64"}},
    {{"write_b8", "write_b16", "write_b32", "write_b64"},
     {"store_b8", "store_b16", "store_b32", "store_b64"}},
    {{NULL, NULL, "wrxchg_rtn_b32", "wrxchg_rtn_b64"},
     {NULL, NULL, "storexchg_rtn_b32", "storexchg_rtn_b64"}},
};

static void add_access(Writer *writer, AccessKind kind)
{
    const Generation *generation = writer->generation;
    bool is_local = writer->is_local;
    bool is_wide = writer->operation->bytes == 8;
    const char *mnemonic =
        (is_local ? lds_mnemonics : global_mnemonics)[kind][generation->major >= 11]
                                                     [g_bit_storage(writer->operation->bytes) - 1];
    g_string_append_printf(writer->text, "\t%s_%s ", is_local ? "ds" : "global", mnemonic);
    bool returns = kind != ACCESS_STORE && !writer->operation->discards_result;
    bool has_return_bit = returns && kind == ACCESS_RMW;
    if (returns)
        g_string_append(writer->text, is_wide ? "v[0:1], " : "v0, ");
    g_string_append(writer->text, is_local ? "v0" : "v[0:1]");
    if (kind != ACCESS_LOAD)
        g_string_append_printf(writer->text, is_wide ? ", v[%u:%u]" : ", v%u", 2U - is_local,
                               3U - is_local);
    if (!is_local) {
        const Policy *policy = generation->policies[kind];
        while (policy->depth < writer->depth)
            policy++;
        g_string_append_printf(writer->text, ", off%s%s%s%s", has_return_bit ? " " : "",
                               has_return_bit ? generation->return_bit : "",
                               *policy->bits ? " " : "", policy->bits);
    }
    g_string_append_c(writer->text, '\n');
}

static void add_operation(Writer *writer)
{
    static const AccessKind kinds[] = {[OPERATION_LOAD] = ACCESS_LOAD,
                                       [OPERATION_STORE] = ACCESS_STORE,
                                       [OPERATION_EXCHANGE] = ACCESS_RMW};
    OperationKind kind = writer->operation->kind;
    /* A wavefront's accesses take effect in the order of issue. */
    Ordering ordering =
        writer->scope >= SCOPE_WORKGROUP ? writer->operation->ordering : ORDER_MONOTONIC;
    bool releases = ordering_releases(ordering) && kind != OPERATION_LOAD;
    bool acquires = ordering_acquires(ordering) && kind != OPERATION_STORE;
    if (releases && writer->generation->policies[ACCESS_STORE][0].depth < writer->meet)
        write_back(writer);
    else if (releases || ordering == ORDER_SEQ_CST || (acquires && kind == OPERATION_FENCE))
        wait_for_all(writer);
    if (kind != OPERATION_FENCE) {
        add_access(writer, kinds[kind]);
        if (acquires)
            (writer->is_local ? wait_for_lds : wait_for_loads)(writer);
    }
    if (acquires)
        invalidate(writer);
}

char *amdgpu_reference(const Target *target, const TargetOptions *options,
                       const Operation *operation, const char *name)
{
    if (operation->kind == OPERATION_EXCHANGE && operation->bytes < 4)
        return NULL;
    const Generation *generation = target->variant;
    bool is_local = operation->kind != OPERATION_FENCE && operation->memory == MEMORY_LOCAL;
    Scope scope = is_local ? MIN(operation->scope, SCOPE_WORKGROUP) : operation->scope;
    Writer writer = {generation,
                     operation,
                     is_local,
                     scope,
                     generation_meet(generation, scope, options->is_cu_mode),
                     generation_depth_needed(generation, scope, options->is_cu_mode),
                     g_string_new(NULL)};
    g_string_printf(writer.text, "\t.text\n\t.type %s,@function\n%s:\n", name, name);
    add_operation(&writer);
    g_string_append_printf(writer.text, "\ts_setpc_b64 s[30:31]\n\t.size %s, .-%s\n", name, name);
    return g_string_free(writer.text, FALSE);
}

#define ACCESS "(?:global_(?:load|store|atomic)|ds)_"
#define LOAD_WAIT "\\ts_wait(?:cnt vmcnt\\(0\\)|_loadcnt 0x0)\\n"
#define STORE_WAIT "\\ts_wait(?:cnt_vscnt null,|_storecnt) 0x0\\n"
#define LDS_WAIT "\\ts_wait(?:cnt lgkmcnt\\(0\\)|_dscnt 0x0)\\n"

const Weakening amdgpu_weakenings[] = {
    /* On gfx9 the wavefronts of a workgroup go through one cache in the order of issue. */
    {"(" ACCESS ".*\\n)\\ts_wait.*\\n", "\\1", "^gfx9.* workgroup global"},
    /* And where loads have a counter of their own, an earlier seq_cst one has waited already. */
    {"(:\\n|wbl2.*\\n)" LOAD_WAIT, "\\1", "^gfx9.* (workgroup|local)|^gfx1.* load seq_cst"},
    /* An acquiring fence needs this too, after an atomic that returns nothing. */
    {STORE_WAIT, ""},
    {"(\\ts_wait.*\\n)" LDS_WAIT, "\\1"},
    {"\\ts_wait.*\\n(?=\\t(buffer_wbl2|global_wb))", ""},
    /* Invalidates and write-backs, left out or in the wrong order. */
    {"\\t\\w*inv.*\\n", ""},
    {"(\\t\\w*inv.*\\n)(\\t\\w*inv.*\\n)", "\\2\\1"},
    {"\\t(buffer_wbl2|global_wb).*\\n", ""},
    /* Each cache bit, and each scope narrowed by one. */
    {"(global_load.*) glc", "\\1"},
    {" dlc", ""},
    {" sc1", ""},
    {"((load|store|buffer)_.*) sc0", "\\1"},
    {"SCOPE_SYS", "SCOPE_DEV"},
    {"SCOPE_DEV", "SCOPE_SE"},
    {"SCOPE_SE", "SCOPE_CU"},
    {0},
};
