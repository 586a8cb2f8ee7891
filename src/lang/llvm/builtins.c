#include "lang/llvm/builtins.h"

#include "lang/llvm/kernels.h"
#include "lang/llvm/parsed.h"
#include "lang/spirv/semantics.h"

#include <string.h>

typedef struct {
    const char *name;
    BuiltinKind kind;
    /* Without the orders, where the family adds them. */
    const char *parameters;
    RmwOperation operation;
    unsigned flags;
    unsigned operand;
    Ordering ordering;
    Scope scope;
} Row;

/* OpenCL 2.0's, after "atomic_". PoCL's wrappers have the same stems. */
static const Row opencl_rows[] = {
    {"compare_exchange_strong", BUILTIN_CMPXCHG, "pEv"},
    {"compare_exchange_weak", BUILTIN_CMPXCHG, "pEv", .flags = BUILTIN_IS_WEAK},
    {"exchange", BUILTIN_RMW, "pv", RMW_XCHG},
    {"flag_clear", BUILTIN_STORE, "p"},
    {"flag_test_and_set", BUILTIN_RMW, "p", RMW_XCHG, BUILTIN_TESTS, .operand = 1},
    {"load", BUILTIN_LOAD, "p"},
    {"store", BUILTIN_STORE, "pv"},
    {0},
};

static const Row opencl_whole_rows[] = {
    {"atomic_init", BUILTIN_STORE, "pv", .ordering = ORDER_NON_ATOMIC},
    {"atomic_work_item_fence", BUILTIN_FENCE, "mos"},
    {"barrier", BUILTIN_BARRIER, "m", .ordering = ORDER_ACQ_REL, SCOPE_WORKGROUP},
    {"mem_fence", BUILTIN_FENCE, "m", .ordering = ORDER_ACQ_REL, SCOPE_WORKGROUP},
    {"read_mem_fence", BUILTIN_FENCE, "m", .ordering = ORDER_ACQUIRE, SCOPE_WORKGROUP},
    {"sub_group_barrier", BUILTIN_BARRIER, "ms", .ordering = ORDER_ACQ_REL, SCOPE_WAVEFRONT},
    {"work_group_barrier", BUILTIN_BARRIER, "ms", .ordering = ORDER_ACQ_REL, SCOPE_WORKGROUP},
    {"write_mem_fence", BUILTIN_FENCE, "m", .ordering = ORDER_RELEASE, SCOPE_WORKGROUP},
    {0},
};

/* After "atomic_" or "atom_". */
static const Row opencl_1_rows[] = {
    {"cmpxchg", BUILTIN_CMPXCHG, "pev"},
    {"dec", BUILTIN_RMW, "p", RMW_SUB, .operand = 1},
    {"inc", BUILTIN_RMW, "p", RMW_ADD, .operand = 1},
    {"xchg", BUILTIN_RMW, "pv", RMW_XCHG},
    {0},
};

/* After "__spirv_". The operands are those of the instruction of that name. */
static const Row spirv_rows[] = {
    {"AtomicAnd", BUILTIN_RMW, "psov", RMW_AND},
    {"AtomicCompareExchange", BUILTIN_CMPXCHG, "psofve"},
    {"AtomicCompareExchangeWeak", BUILTIN_CMPXCHG, "psofve"},
    {"AtomicExchange", BUILTIN_RMW, "psov", RMW_XCHG},
    {"AtomicFAddEXT", BUILTIN_RMW, "psov", RMW_FADD},
    {"AtomicFMaxEXT", BUILTIN_RMW, "psov", RMW_FMAX},
    {"AtomicFMinEXT", BUILTIN_RMW, "psov", RMW_FMIN},
    {"AtomicFlagClear", BUILTIN_STORE, "pso"},
    {"AtomicFlagTestAndSet", BUILTIN_RMW, "pso", RMW_XCHG, BUILTIN_TESTS, .operand = 1},
    {"AtomicIAdd", BUILTIN_RMW, "psov", RMW_ADD},
    {"AtomicIDecrement", BUILTIN_RMW, "pso", RMW_SUB, .operand = 1},
    {"AtomicIIncrement", BUILTIN_RMW, "pso", RMW_ADD, .operand = 1},
    {"AtomicISub", BUILTIN_RMW, "psov", RMW_SUB},
    {"AtomicLoad", BUILTIN_LOAD, "pso"},
    {"AtomicOr", BUILTIN_RMW, "psov", RMW_OR},
    {"AtomicSMax", BUILTIN_RMW, "psov", RMW_MAX},
    {"AtomicSMin", BUILTIN_RMW, "psov", RMW_MIN},
    {"AtomicStore", BUILTIN_STORE, "psov"},
    {"AtomicUMax", BUILTIN_RMW, "psov", RMW_UMAX},
    {"AtomicUMin", BUILTIN_RMW, "psov", RMW_UMIN},
    {"AtomicXor", BUILTIN_RMW, "psov", RMW_XOR},
    {"ControlBarrier", BUILTIN_BARRIER, "xso"},
    {"MemoryBarrier", BUILTIN_FENCE, "so"},
    {0},
};

/* After "__atomic_", and before the size. */
static const Row sized_rows[] = {
    {"compare_exchange", BUILTIN_CMPXCHG, "pEv"},
    {"exchange", BUILTIN_RMW, "pv", RMW_XCHG},
    {"load", BUILTIN_LOAD, "p"},
    {"store", BUILTIN_STORE, "pv"},
    {"test_and_set", BUILTIN_RMW, "p", RMW_XCHG, BUILTIN_TESTS, .operand = 1},
    {0},
};

static const Row unsized_rows[] = {
    {"__atomic_compare_exchange", BUILTIN_CMPXCHG, "npEVof"},
    {"__atomic_exchange", BUILTIN_RMW, "npVRo", RMW_XCHG},
    {"__atomic_load", BUILTIN_LOAD, "npRo"},
    {"__atomic_store", BUILTIN_STORE, "npVo"},
    {"__sync_synchronize", BUILTIN_FENCE, "", .ordering = ORDER_SEQ_CST},
    {"atomic_thread_fence", BUILTIN_FENCE, "o"},
    {0},
};

/* After "__sync_", and before the size. */
static const Row sync_rows[] = {
    {"bool_compare_and_swap", BUILTIN_CMPXCHG, "pev", .flags = BUILTIN_RETURNS_SUCCESS},
    {"lock_release", BUILTIN_STORE, "p", .ordering = ORDER_RELEASE},
    {"lock_test_and_set", BUILTIN_RMW, "pv", RMW_XCHG, .ordering = ORDER_ACQUIRE},
    {"val_compare_and_swap", BUILTIN_CMPXCHG, "pev"},
    {0},
};

/* After "llvm.nvvm.atomic.", and before ".gen". */
static const Row nvvm_rows[] = {
    {"cas", BUILTIN_CMPXCHG, "pev"},
    {"dec", BUILTIN_RMW, "pv", RMW_UDEC_WRAP},
    {"exch", BUILTIN_RMW, "pv", RMW_XCHG},
    {"inc", BUILTIN_RMW, "pv", RMW_UINC_WRAP},
    {0},
};

#define BARRIER(parameters, order) BUILTIN_BARRIER, parameters, .ordering = (order), SCOPE_WORKGROUP
#define HALF_BARRIER(parameters, half, order, scope)                                               \
    BUILTIN_BARRIER, parameters, .flags = (half), .ordering = (order), scope
#define ARRIVAL(parameters, order, scope)                                                          \
    HALF_BARRIER(parameters, BUILTIN_ARRIVES_ONLY, order, scope)
#define WAIT(parameters, order, scope) HALF_BARRIER(parameters, BUILTIN_WAITS_ONLY, order, scope)
#define SC_FENCE(scope) BUILTIN_FENCE, "", .ordering = ORDER_SEQ_CST, scope
#define UPDATE(operation, order, scope) BUILTIN_RMW, "pv", operation, .ordering = (order), scope

/* After "llvm.". Where a newer LLVM rewrites one as it reads, the row says what that gives. */
static const Row intrinsic_rows[] = {
    {"amdgcn.atomic.cond.sub.u32", UPDATE(RMW_USUB_COND, ORDER_SEQ_CST, SCOPE_AGENT)},
    {"amdgcn.flat.atomic.fmax.num", UPDATE(RMW_FMAX, ORDER_MONOTONIC, SCOPE_AGENT)},
    {"amdgcn.flat.atomic.fmin.num", UPDATE(RMW_FMIN, ORDER_MONOTONIC, SCOPE_AGENT)},
    {"amdgcn.global.atomic.csub", UPDATE(RMW_USUB_SAT, ORDER_SEQ_CST, SCOPE_AGENT)},
    {"amdgcn.global.atomic.fmax.num", UPDATE(RMW_FMAX, ORDER_MONOTONIC, SCOPE_AGENT)},
    {"amdgcn.global.atomic.fmin.num", UPDATE(RMW_FMIN, ORDER_MONOTONIC, SCOPE_AGENT)},
    {"amdgcn.s.barrier", BARRIER("", ORDER_MONOTONIC)},
    {"amdgcn.s.barrier.signal", ARRIVAL("k", ORDER_MONOTONIC, SCOPE_WORKGROUP)},
    {"amdgcn.s.barrier.wait", WAIT("k", ORDER_MONOTONIC, SCOPE_WORKGROUP)},
    {"nvvm.atomic.load.dec.32", UPDATE(RMW_UDEC_WRAP, ORDER_SEQ_CST, SCOPE_SYSTEM)},
    {"nvvm.atomic.load.inc.32", UPDATE(RMW_UINC_WRAP, ORDER_SEQ_CST, SCOPE_SYSTEM)},
    {"nvvm.bar.sync", BARRIER("b", ORDER_ACQ_REL), .flags = BUILTIN_IS_ALIGNED},
    {"nvvm.bar.warp.sync", BUILTIN_BARRIER, "b", .ordering = ORDER_ACQ_REL, SCOPE_WAVEFRONT},
    {"nvvm.barrier.cluster.arrive", ARRIVAL("", ORDER_RELEASE, SCOPE_CLUSTER)},
    {"nvvm.barrier.cluster.arrive.aligned", ARRIVAL("", ORDER_RELEASE, SCOPE_CLUSTER)},
    {"nvvm.barrier.cluster.arrive.relaxed", ARRIVAL("", ORDER_MONOTONIC, SCOPE_CLUSTER)},
    {"nvvm.barrier.cluster.arrive.relaxed.aligned", ARRIVAL("", ORDER_MONOTONIC, SCOPE_CLUSTER)},
    {"nvvm.barrier.cluster.wait", WAIT("", ORDER_ACQUIRE, SCOPE_CLUSTER)},
    {"nvvm.barrier.cluster.wait.aligned", WAIT("", ORDER_ACQUIRE, SCOPE_CLUSTER)},
    {"nvvm.barrier.cta.arrive.aligned.count", ARRIVAL("bt", ORDER_RELEASE, SCOPE_WORKGROUP)},
    {"nvvm.barrier.cta.arrive.count", ARRIVAL("bt", ORDER_RELEASE, SCOPE_WORKGROUP)},
    {"nvvm.barrier.cta.sync.aligned.all", BARRIER("b", ORDER_ACQ_REL), .flags = BUILTIN_IS_ALIGNED},
    {"nvvm.barrier.cta.sync.aligned.count", BARRIER("bt", ORDER_ACQ_REL)},
    {"nvvm.barrier.cta.sync.all", BARRIER("b", ORDER_ACQ_REL)},
    {"nvvm.barrier.cta.sync.count", BARRIER("bt", ORDER_ACQ_REL)},
    {"nvvm.barrier.sync", BARRIER("b", ORDER_ACQ_REL)},
    {"nvvm.barrier0", BARRIER("", ORDER_ACQ_REL), .flags = BUILTIN_IS_ALIGNED},
    {"nvvm.fence.sc.cluster", SC_FENCE(SCOPE_CLUSTER)},
    {"nvvm.membar.cta", SC_FENCE(SCOPE_WORKGROUP)},
    {"nvvm.membar.gl", SC_FENCE(SCOPE_AGENT)},
    {"nvvm.membar.sys", SC_FENCE(SCOPE_SYSTEM)},
    {0},
};

static bool strip_prefix(char **name, const char *prefix)
{
    bool has_prefix = g_str_has_prefix(*name, prefix);
    *name += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

static bool strip_suffix(char *name, const char *suffix)
{
    bool has_suffix = g_str_has_suffix(name, suffix);
    if (has_suffix)
        name[strlen(name) - strlen(suffix)] = '\0';
    return has_suffix;
}

static void add_parameters(Builtin *builtin, const char *parameters)
{
    g_strlcat(builtin->parameters, parameters, sizeof builtin->parameters);
}

static void adopt(const Row *row, Builtin *builtin)
{
    builtin->kind = row->kind;
    builtin->operation = row->operation;
    builtin->flags |= row->flags;
    builtin->operand = row->operand;
    builtin->ordering = row->ordering ? row->ordering : builtin->ordering;
    builtin->scope = row->scope ? row->scope : builtin->scope;
    add_parameters(builtin, row->parameters);
}

static bool find_row(const Row *rows, const char *name, Builtin *builtin)
{
    while (rows->name && strcmp(rows->name, name) != 0)
        rows++;
    if (rows->name)
        adopt(rows, builtin);
    return rows->name;
}

/* "add" and the like, which every family spells as atomicrmw does. */
static bool find_arithmetic(const char *name, Builtin *builtin)
{
    Row row = {name, BUILTIN_RMW, "pv"};
    if (!rmw_from_name(name, &row.operation) || row.operation < RMW_ADD || row.operation > RMW_MIN)
        return false;
    adopt(&row, builtin);
    return true;
}

static void add_orders(Builtin *builtin)
{
    add_parameters(builtin, builtin->kind == BUILTIN_CMPXCHG ? "of" : "o");
}

static bool find_opencl(char *name, Builtin *builtin)
{
    *builtin = (Builtin){.family = FAMILY_OPENCL, .ordering = ORDER_SEQ_CST, .scope = SCOPE_AGENT};
    if (find_row(opencl_whole_rows, name, builtin))
        return true;
    bool is_wrapper = strip_prefix(&name, "__pocl_") &&
                      (strip_suffix(name, "__global") || strip_suffix(name, "__local") ||
                       strip_suffix(name, "__generic"));
    bool is_explicit = strip_suffix(name, "_explicit") || is_wrapper;
    if (!strip_prefix(&name, "atomic_") && !strip_prefix(&name, "atom_"))
        return false;
    if (strip_prefix(&name, "fetch_") ? find_arithmetic(name, builtin)
                                      : find_row(opencl_rows, name, builtin)) {
        if (is_explicit) {
            add_orders(builtin);
            add_parameters(builtin, "s");
        }
        builtin->width = g_str_has_prefix(name, "flag_") ? 32 : 0;
        return true;
    }
    /* OpenCL 1.2 makes these atomic for the device, and gives them no order. */
    builtin->family = FAMILY_OPENCL_1;
    builtin->ordering = ORDER_MONOTONIC;
    return !is_explicit &&
           (find_row(opencl_1_rows, name, builtin) || find_arithmetic(name, builtin));
}

/* `types` is the mangling of the parameters. The first points to the object, and its qualifiers
 * come in any order: "PU3AS4VU7_Atomicj". */
static bool points_to_unsigned(const char *types)
{
    for (types += strspn(types, "PVKr"); *types == 'U'; types += strspn(types, "VKr")) {
        char *qualifier = NULL;
        size_t length = g_ascii_strtoull(types + 1, &qualifier, 10);
        types = qualifier + strnlen(qualifier, length);
    }
    return *types && strchr("htjmy", *types);
}

static bool find_spirv(char *name, Builtin *builtin)
{
    *builtin = (Builtin){.family = FAMILY_SPIRV};
    name[strcspn(name, ".")] = '\0';
    builtin->width = strstr(name, "AtomicFlag") ? 32 : 0;
    return kernel_find_index(name, builtin) ||
           (strip_prefix(&name, "__spirv_") && find_row(spirv_rows, name, builtin));
}

static bool find_mangled(const char *mangled, Builtin *builtin)
{
    char *begin = NULL;
    size_t length = g_ascii_strtoull(mangled, &begin, 10);
    g_autofree char *name = g_strndup(begin, strnlen(begin, length));
    const char *types = begin + strlen(name);
    if (find_spirv(name, builtin))
        return true;
    if (!find_opencl(name, builtin))
        return false;
    if (points_to_unsigned(types) && builtin->operation == RMW_MAX)
        builtin->operation = RMW_UMAX;
    if (points_to_unsigned(types) && builtin->operation == RMW_MIN)
        builtin->operation = RMW_UMIN;
    return true;
}

/* LLVM adds the unsigned extremes to GCC's operations. */
static bool find_sync(char *name, Builtin *builtin)
{
    builtin->family = FAMILY_SYNC;
    builtin->ordering = ORDER_SEQ_CST;
    builtin->flags = strip_suffix(name, "_and_fetch") ? BUILTIN_RETURNS_NEW : 0;
    if (!builtin->flags && !strip_prefix(&name, "fetch_and_"))
        return find_row(sync_rows, name, builtin);
    Row row = {name, BUILTIN_RMW, "pv"};
    if (!rmw_from_name(name, &row.operation) || row.operation < RMW_ADD || row.operation > RMW_UMIN)
        return false;
    adopt(&row, builtin);
    return true;
}

static bool find_libatomic(char *name, Builtin *builtin)
{
    static const char *const sizes[] = {"_1", "_2", "_4", "_8", "_16"};
    *builtin = (Builtin){.family = FAMILY_LIBATOMIC, .scope = SCOPE_SYSTEM};
    name[strcspn(name, ".")] = '\0';
    if (find_row(unsized_rows, name, builtin))
        return true;
    for (unsigned i = 0; i < G_N_ELEMENTS(sizes) && !builtin->width; i++)
        builtin->width = strip_suffix(name, sizes[i]) ? 8U << i : 0;
    if (builtin->width && strip_prefix(&name, "__sync_"))
        return find_sync(name, builtin);
    if (!builtin->width || !strip_prefix(&name, "__atomic_"))
        return false;
    builtin->flags = strip_suffix(name, "_fetch") ? BUILTIN_RETURNS_NEW : 0;
    if (builtin->flags || strip_prefix(&name, "fetch_") ? !find_arithmetic(name, builtin)
                                                        : !find_row(sized_rows, name, builtin))
        return false;
    /* Whatever the size, it sets one byte. */
    if (builtin->flags & BUILTIN_TESTS)
        builtin->width = 8;
    add_orders(builtin);
    return true;
}

static bool find_intrinsic(char *name, Builtin *builtin)
{
    *builtin = (Builtin){.family = FAMILY_INTRINSIC, .ordering = ORDER_MONOTONIC};
    char *rest = strstr(name, ".gen.");
    if (rest && strip_prefix(&name, "nvvm.atomic.")) {
        builtin->scope = strstr(rest, ".cta") ? SCOPE_WORKGROUP : SCOPE_SYSTEM;
        *rest = '\0';
        return find_row(nvvm_rows, name, builtin) || find_arithmetic(name, builtin);
    }
    /* Only the atomic ones have overloads, whose types follow the name. */
    for (const Row *row = intrinsic_rows; row->name; row++) {
        if (row->kind == BUILTIN_RMW && g_str_has_prefix(name, row->name))
            name[strlen(row->name)] = '\0';
    }
    return find_row(intrinsic_rows, name, builtin) || kernel_find_intrinsic(name, builtin);
}

static bool is_floating(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind;
}

static bool parameter_fits(Parameter parameter, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (parameter == PARAMETER_OBJECT || g_ascii_isupper(parameter))
        return kind == LLVMPointerTypeKind;
    if (parameter == PARAMETER_VALUE || parameter == PARAMETER_EXPECTED)
        return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || is_floating(type);
    return kind == LLVMIntegerTypeKind;
}

/* A scope comes last, and may be left out. */
static bool fit_parameters(LLVMValueRef function, Builtin *builtin)
{
    unsigned count = LLVMCountParams(function);
    if (strlen(builtin->parameters) == count + 1)
        strip_suffix(builtin->parameters, "s");
    if (strlen(builtin->parameters) != count)
        return false;
    for (unsigned i = 0; i < count; i++) {
        if (!parameter_fits(builtin->parameters[i], LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    }
    return true;
}

static bool fit_operation(LLVMValueRef function, Builtin *builtin)
{
    static const RmwOperation on_floats[RMW_OPERATION_COUNT] = {
        [RMW_ADD] = RMW_FADD, [RMW_SUB] = RMW_FSUB, [RMW_MAX] = RMW_FMAX, [RMW_MIN] = RMW_FMIN};
    if (builtin->operation == RMW_XCHG || rmw_is_floating(builtin->operation) ||
        !is_floating(LLVMGetReturnType(LLVMGlobalGetValueType(function))))
        return true;
    builtin->operation = on_floats[builtin->operation];
    return rmw_is_floating(builtin->operation);
}

bool builtin_find(LLVMValueRef function, Builtin *builtin)
{
    g_autofree char *copy = g_strdup(value_name(function));
    char *name = copy;
    bool is_named = strip_prefix(&name, "_Z")            ? find_mangled(name, builtin)
                    : strip_prefix(&name, "llvm.")       ? find_intrinsic(name, builtin)
                    : g_str_has_prefix(name, "__spirv_") ? find_spirv(name, builtin)
                                                         : find_libatomic(name, builtin);
    return is_named && fit_parameters(function, builtin) && fit_operation(function, builtin);
}

bool builtin_find_in_library(const char *name, Builtin *builtin)
{
    g_autofree char *copy = g_strdup(name);
    return !strchr(name, '.') && find_libatomic(copy, builtin);
}

bool builtin_returns_value(const Builtin *builtin)
{
    if (builtin->kind == BUILTIN_INDEX)
        return true;
    return builtin->kind != BUILTIN_STORE && strchr(builtin->parameters, PARAMETER_OBJECT) &&
           !strchr(builtin->parameters, PARAMETER_RESULT_POINTER);
}

static bool is_legal_order(const Builtin *builtin, Parameter parameter, Ordering ordering)
{
    bool only_reads = builtin->kind == BUILTIN_LOAD || parameter == PARAMETER_FAILURE_ORDER;
    return ordering == ORDER_SEQ_CST ||
           !((only_reads && ordering_releases(ordering)) ||
             (builtin->kind == BUILTIN_STORE && ordering_acquires(ordering)));
}

static unsigned spirv_choices(const Builtin *builtin, Parameter parameter, Choice *choices)
{
    unsigned count = 0;
    Scope scope = SCOPE_NONE;
    for (unsigned number = 0; spirv_decode_scope(number, &scope); number++) {
        if (parameter == PARAMETER_SCOPE ||
            (parameter == PARAMETER_EXTENT &&
             (scope == SCOPE_WORKGROUP || scope == SCOPE_WAVEFRONT)))
            choices[count++] = (Choice){number, scope, spirv_scope_name(scope)};
    }
    if (parameter != PARAMETER_ORDER && parameter != PARAMETER_FAILURE_ORDER)
        return count;
    for (Ordering ordering = ORDER_MONOTONIC; ordering < ORDER_COUNT; ordering++) {
        for (unsigned memories = 0;
             is_legal_order(builtin, parameter, ordering) && memories < FENCE_IMAGE; memories++) {
            Semantics semantics = {.ordering = ordering,
                                   .names = {[MEMORY_GLOBAL] = memories & FENCE_GLOBAL,
                                             [MEMORY_LOCAL] = memories & FENCE_LOCAL}};
            choices[count++] = (Choice){spirv_encode_semantics(semantics), ordering,
                                        spirv_ordering_name(ordering), memories};
        }
    }
    return count;
}

uint64_t builtin_choice_mask(const Builtin *builtin, Parameter parameter)
{
    bool is_order = parameter == PARAMETER_ORDER || parameter == PARAMETER_FAILURE_ORDER;
    return builtin->family == FAMILY_SPIRV && is_order ? ~(uint64_t)SPIRV_OTHER_CLASSES
                                                       : UINT64_MAX;
}

/* Compilers treat consume as acquire. OpenCL does not have it, and SPIR leaves no gap for it. */
static unsigned order_choices(const Builtin *builtin, Parameter parameter,
                              OpenclNumbering numbering, Choice *choices)
{
    enum { CONSUME = 1 };
    static const Choice orders[] = {
        {0, ORDER_MONOTONIC, "relaxed"}, {CONSUME, ORDER_ACQUIRE, "consume"},
        {2, ORDER_ACQUIRE, "acquire"},   {3, ORDER_RELEASE, "release"},
        {4, ORDER_ACQ_REL, "acq_rel"},   {5, ORDER_SEQ_CST, "seq_cst"},
    };
    bool is_opencl = builtin->family == FAMILY_OPENCL;
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        Choice choice = orders[i];
        if (!is_legal_order(builtin, parameter, choice.meaning) ||
            (is_opencl && choice.number == CONSUME))
            continue;
        choice.number -= is_opencl && numbering == NUMBERING_SPIR && choice.number > CONSUME;
        choices[count++] = choice;
    }
    return count;
}

unsigned builtin_choices(const Builtin *builtin, Parameter parameter, OpenclNumbering numbering,
                         Choice choices[MAX_CHOICES])
{
    static const Choice scopes[] = {
        {0, SCOPE_SINGLETHREAD, "work_item"}, {4, SCOPE_WAVEFRONT, "sub_group"},
        {1, SCOPE_WORKGROUP, "work_group"},   {2, SCOPE_AGENT, "device"},
        {3, SCOPE_SYSTEM, "all_svm_devices"},
    };
    static const char *const memories[] = {
        "0",     "local",       "global",       "local|global",
        "image", "local|image", "global|image", "local|global|image",
    };
    if (builtin->family == FAMILY_SPIRV)
        return spirv_choices(builtin, parameter, choices);
    switch (parameter) {
    case PARAMETER_ORDER:
    case PARAMETER_FAILURE_ORDER:
        return order_choices(builtin, parameter, numbering, choices);
    case PARAMETER_SCOPE:
        for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
            choices[i] = scopes[i];
        return G_N_ELEMENTS(scopes);
    case PARAMETER_MEMORIES:
        for (unsigned flags = 0; flags < G_N_ELEMENTS(memories); flags++)
            choices[flags] = (Choice){flags, flags, memories[flags]};
        return G_N_ELEMENTS(memories);
    default:
        return 0;
    }
}
