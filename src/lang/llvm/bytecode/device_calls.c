/* The calls that are a GPU's operations: builtins, intrinsics, and what runtime/device declares. */
#include "lang/llvm/bytecode/device.h"

#include <string.h>

enum { ALL_MEMORIES = FENCE_LOCAL | FENCE_GLOBAL };

typedef struct {
    Compiler *compiler;
    Builtin builtin;
    /* One of runtime/device's, whose scopes are numbered as Scope is. */
    bool is_own;
    unsigned width;
    /* What is stored or combined, and what a compare-exchange expects. */
    CodeOperand operand;
    CodeOperand expected;
    /* Two registers: the value read, and whether a compare-exchange wrote. */
    uint32_t outcome;
} BuiltinUse;

/* What the arguments choose, so far. */
typedef struct {
    Ordering ordering;
    Ordering failure_ordering;
    Scope scope;
    Scope extent;
    unsigned memories;
} Chosen;

static CodeOperand argument(const BuiltinUse *use, Parameter parameter)
{
    const char *found = strchr(use->builtin.parameters, (int)parameter);
    return found ? code_operand(use->compiler, (unsigned)(found - use->builtin.parameters))
                 : CODE_NONE;
}

static void deliver(Compiler *compiler, CodeOperand value)
{
    LLVMValueRef call = compiler->instruction;
    if (LLVMGetFirstUse(call))
        code_move(compiler, code_register(compiler, call),
                  code_resize(compiler, value, MAX_WIDTH, scalar_width(compiler, call), false));
}

static void add_fence(Compiler *compiler, Ordering ordering, const Chosen *chosen)
{
    if (!(chosen->memories & ALL_MEMORIES))
        return;
    CodeOp *op = code_emit(compiler, CODE_FENCE, CODE_NONE, CODE_NONE, CODE_NONE);
    op->ordering = op->failure_ordering = ordering;
    op->scope = chosen->scope;
    op->marks = marks_of_memories(chosen->memories);
}

static bool is_full_fence(LLVMValueRef instruction, LLVMAtomicOrdering side)
{
    if (!instruction || !LLVMIsAFenceInst(instruction) || atomic_marks(instruction) != MARK_LOCAL ||
        instruction_scope(instruction) < SCOPE_WORKGROUP)
        return false;
    return LLVMGetOrdering(instruction) == side ||
           LLVMGetOrdering(instruction) >= LLVMAtomicOrderingAcquireRelease;
}

/* The other half of a split barrier, if that is what the instruction calls. */
static bool is_half(LLVMValueRef instruction, unsigned flag, Builtin *half)
{
    LLVMValueRef callee = instruction ? called_function(instruction) : NULL;
    return callee && builtin_find(callee, half) && half->flags & flag;
}

/* A barrier whose fences reach beyond its threads has them on either side. One that orders nothing
 * itself still carries what the program's own fences order, in either memory. */
static void emit_barrier(const BuiltinUse *use, Chosen chosen)
{
    Compiler *compiler = use->compiler;
    LLVMValueRef before = LLVMGetPreviousInstruction(compiler->instruction);
    LLVMValueRef after = LLVMGetNextInstruction(compiler->instruction);
    Builtin half = {0};
    if (use->builtin.flags & BUILTIN_ARRIVES_ONLY && is_half(after, BUILTIN_WAITS_ONLY, &half))
        return;
    if (use->builtin.flags & BUILTIN_ARRIVES_ONLY ||
        argument(use, PARAMETER_THREAD_COUNT) != CODE_NONE ||
        (use->builtin.flags & BUILTIN_WAITS_ONLY &&
         !is_half(before, BUILTIN_ARRIVES_ONLY, &half))) {
        code_refuse(compiler, "a barrier that counts its threads, or that is left before it is "
                              "waited at, is not supported");
        return;
    }
    if (use->builtin.flags & BUILTIN_WAITS_ONLY)
        chosen.ordering = half.ordering == ORDER_MONOTONIC ? ORDER_MONOTONIC : ORDER_ACQ_REL;
    if (is_full_fence(before, LLVMAtomicOrderingRelease) &&
        is_full_fence(after, LLVMAtomicOrderingAcquire) && chosen.extent <= SCOPE_WORKGROUP)
        chosen.ordering = ORDER_ACQ_REL;
    bool in_wavefront = chosen.extent == SCOPE_WAVEFRONT;
    CodeOperand number = argument(use, PARAMETER_BARRIER);
    const CodeOperand operands[] = {
        in_wavefront && number != CODE_NONE ? number : code_constant(compiler, UINT64_MAX),
        CODE_NONE, in_wavefront ? CODE_NONE : number};
    unsigned flags =
        use->builtin.family != FAMILY_INTRINSIC || use->builtin.flags & BUILTIN_IS_ALIGNED
            ? CODE_IS_ALIGNED
            : 0;
    if (ordering_at_least(chosen.ordering, ORDER_ACQ_REL) && chosen.memories & ALL_MEMORIES &&
        chosen.scope == chosen.extent) {
        code_barrier(compiler, chosen.extent, ORDER_ACQ_REL, marks_of_memories(chosen.memories),
                     flags, operands);
        return;
    }
    if (ordering_releases(chosen.ordering))
        add_fence(compiler, ORDER_RELEASE, &chosen);
    code_barrier(compiler, chosen.extent, ORDER_MONOTONIC, marks_of_memories(FENCE_GLOBAL), flags,
                 operands);
    code_barrier(compiler, chosen.extent, ORDER_MONOTONIC, marks_of_memories(FENCE_LOCAL), flags,
                 operands);
    if (ordering_acquires(chosen.ordering))
        add_fence(compiler, ORDER_ACQUIRE, &chosen);
}

static void emit_access(const BuiltinUse *use, Chosen chosen)
{
    static const CodeKind kinds[] = {[BUILTIN_LOAD] = CODE_LOAD,
                                     [BUILTIN_STORE] = CODE_STORE,
                                     [BUILTIN_RMW] = CODE_UPDATE,
                                     [BUILTIN_CMPXCHG] = CODE_COMPARE_EXCHANGE};
    Compiler *compiler = use->compiler;
    const Builtin *builtin = &use->builtin;
    Arena *arena = compiler->linker->code->arena;
    bool compares = builtin->kind == BUILTIN_CMPXCHG;
    CodeOp *op =
        code_emit(compiler, kinds[builtin->kind], argument(use, PARAMETER_OBJECT),
                  compares ? use->expected : use->operand, compares ? use->operand : CODE_NONE);
    op->width = use->width;
    op->alignments[0] = use->width / 8;
    op->ordering = chosen.ordering;
    op->failure_ordering = compares ? chosen.failure_ordering : chosen.ordering;
    op->scope = ordering_is_atomic(chosen.ordering) ? chosen.scope : SCOPE_NONE;
    op->marks = builtin->family == FAMILY_OPENCL  ? MARK_OPENCL
                : chosen.memories == ALL_MEMORIES ? 0
                                                  : MARK_ONE_AS;
    if (builtin->kind == BUILTIN_STORE)
        return;
    op->flags = CODE_NEEDS_VALUE | (builtin->flags & BUILTIN_IS_WEAK ? CODE_IS_WEAK : 0);
    op->result = use->outcome;
    op->result_count = compares ? 2 : 1;
    if (builtin->kind == BUILTIN_RMW)
        op->formula = rmw_apply(builtin->operation, expr_register(arena, use->width, 0),
                                expr_register(arena, use->width, 1));
}

static Chosen with_choice(const BuiltinUse *use, Chosen chosen, Parameter parameter,
                          const Choice *choice)
{
    if (use->builtin.family == FAMILY_SPIRV && parameter == PARAMETER_ORDER)
        chosen.memories &= choice->memories;
    if (parameter == PARAMETER_ORDER)
        chosen.ordering = choice->meaning;
    else if (parameter == PARAMETER_FAILURE_ORDER)
        chosen.failure_ordering = choice->meaning;
    else if (parameter == PARAMETER_SCOPE)
        chosen.scope = choice->meaning;
    else if (parameter == PARAMETER_EXTENT)
        chosen.extent = choice->meaning;
    else
        chosen.memories = choice->meaning;
    return chosen;
}

static unsigned list_choices(const BuiltinUse *use, Parameter parameter, Choice *choices)
{
    if (!use->is_own || parameter != PARAMETER_SCOPE)
        return builtin_choices(&use->builtin, parameter, use->compiler->module->options.numbering,
                               choices);
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_COUNT; scope++)
        choices[scope - SCOPE_SINGLETHREAD] = (Choice){scope, scope};
    return SCOPE_COUNT - SCOPE_SINGLETHREAD;
}

/* No pass has run, so an order is seldom a constant. It gets a branch for each legal value. */
static void dispatch(const BuiltinUse *use, unsigned index, Chosen chosen)
{
    Compiler *compiler = use->compiler;
    Parameter parameter = (unsigned char)use->builtin.parameters[index];
    Choice choices[MAX_CHOICES];
    unsigned count = parameter ? list_choices(use, parameter, choices) : 0;
    if (!parameter && use->builtin.kind == BUILTIN_FENCE)
        add_fence(compiler, chosen.ordering, &chosen);
    else if (!parameter)
        (use->builtin.kind == BUILTIN_BARRIER ? emit_barrier : emit_access)(use, chosen);
    else if (!count)
        dispatch(use, index + 1, chosen);
    if (!count)
        return;
    uint64_t mask = builtin_choice_mask(&use->builtin, parameter);
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(compiler->instruction, index));
    for (unsigned i = 0; constant && i < count; i++) {
        if ((LLVMConstIntGetZExtValue(constant) & mask) == choices[i].number) {
            dispatch(use, index + 1, with_choice(use, chosen, parameter, &choices[i]));
            return;
        }
    }
    CodeOperand value = code_operate(compiler, OP_AND, POINTER_WIDTH, code_operand(compiler, index),
                                     code_constant(compiler, mask));
    unsigned exits[MAX_CHOICES];
    for (unsigned i = 0; i < count; i++) {
        unsigned branch =
            code_skip_if_zero(compiler,
                              code_operate(compiler, OP_EQ, POINTER_WIDTH, value,
                                           code_constant(compiler, choices[i].number)),
                              1);
        dispatch(use, index + 1, with_choice(use, chosen, parameter, &choices[i]));
        exits[i] = compiler->ops->len;
        code_emit(compiler, CODE_JUMP, CODE_NONE, CODE_NONE, CODE_NONE);
        code_land(compiler, branch);
    }
    code_refuse(compiler,
                "this operation cannot have the order, the scope or the flags that it is given");
    for (unsigned i = 0; i < count; i++)
        code_land(compiler, exits[i]);
}

static void compile_operation(BuiltinUse *use)
{
    Compiler *compiler = use->compiler;
    const Builtin *builtin = &use->builtin;
    const char *value = strchr(builtin->parameters, PARAMETER_VALUE);
    CodeOperand expected_at = argument(use, PARAMETER_EXPECTED_POINTER);
    use->width =
        builtin->width ? builtin->width
        : value        ? scalar_width(compiler, LLVMGetOperand(compiler->instruction,
                                                               (unsigned)(value - builtin->parameters)))
        : builtin_returns_value(builtin) ? scalar_width(compiler, compiler->instruction)
                                         : 0;
    use->operand =
        value ? argument(use, PARAMETER_VALUE) : code_constant(compiler, builtin->operand);
    use->expected = expected_at == CODE_NONE ? argument(use, PARAMETER_EXPECTED)
                                             : code_load(compiler, expected_at, use->width);
    use->outcome = code_temporaries(compiler, 2);
    dispatch(use, 0,
             (Chosen){builtin->ordering, builtin->ordering, builtin->scope, builtin->scope,
                      ALL_MEMORIES});
    CodeOperand result = use->outcome;
    if (expected_at != CODE_NONE) {
        result = use->outcome + 1;
        unsigned branch = code_skip_if_zero(
            compiler, code_operate(compiler, OP_XOR, 1, result, code_constant(compiler, 1)), 1);
        code_store(compiler, expected_at, use->outcome, use->width);
        code_land(compiler, branch);
    } else if (builtin->flags & BUILTIN_TESTS) {
        result = code_operate(compiler, OP_ULT, use->width, code_constant(compiler, 0), result);
    }
    deliver(compiler, result);
}

/* The fields that give the sizes, as AMDGPUUsage and the HSA specification lay them out. */
static uint64_t add_launch_block(Linker *linker, LaunchBlock block)
{
    enum { BYTES = 24, PACKET_THREADS = 4, PACKET_TOTALS = 12, IMPLICIT_THREADS = 12 };
    const Launch *launch = linker->code->launch;
    uint8_t *bytes = ARENA_NEW(linker->code->arena, uint8_t, BYTES);
    bool is_packet = block == BLOCK_DISPATCH_PACKET;
    for (size_t i = 0; i < LAUNCH_DIMENSIONS; i++) {
        uint16_t threads = GUINT16_TO_LE(launch->threads[i]);
        uint32_t count = GUINT32_TO_LE(launch->groups[i] * (is_packet ? launch->threads[i] : 1));
        memcpy(bytes + (is_packet ? PACKET_THREADS : IMPLICIT_THREADS) + i * sizeof threads,
               &threads, sizeof threads);
        memcpy(bytes + (is_packet ? PACKET_TOTALS : 0) + i * sizeof count, &count, sizeof count);
    }
    CodeGlobal *global = linker_add_global(linker, BYTES, 0);
    global->variable.name = "the part of the launch's description that Fenceline provides";
    global->initial = bytes;
    global->is_constant = true;
    return global->address;
}

/* Past the last dimension, OpenCL has a size of 1 and an index of 0. */
static void compile_index(Compiler *compiler, const Builtin *builtin)
{
    if (!builtin->quantity) {
        code_move(compiler, code_register(compiler, compiler->instruction),
                  code_constant(compiler, add_launch_block(compiler->linker, builtin->operand)));
        return;
    }
    LLVMValueRef given = builtin->parameters[0] ? LLVMGetOperand(compiler->instruction, 0) : NULL;
    uint64_t dimension = !given                      ? builtin->operand
                         : LLVMIsAConstantInt(given) ? LLVMConstIntGetZExtValue(given)
                                                     : LAUNCH_DIMENSIONS;
    CodeOperand value = code_grid_value(compiler, builtin->quantity, dimension % LAUNCH_DIMENSIONS);
    if (value == CODE_NONE) {
        code_refuse(compiler, "the value '%s' is not supported", builtin->quantity->name);
        return;
    }
    if (dimension >= LAUNCH_DIMENSIONS)
        value = code_constant(compiler, g_str_has_suffix(builtin->quantity->name, "Size") ||
                                            g_str_has_prefix(builtin->quantity->name, "Num"));
    for (unsigned i = 0; dimension >= LAUNCH_DIMENSIONS && i < LAUNCH_DIMENSIONS; i++) {
        CodeOperand is_asked = code_operate(compiler, OP_EQ, POINTER_WIDTH,
                                            code_operand(compiler, 0), code_constant(compiler, i));
        CodeOperand own = code_grid_value(compiler, builtin->quantity, i);
        value = code_result(compiler, code_emit(compiler, CODE_SELECT, is_asked, own, value),
                            CODE_NONE, POINTER_WIDTH);
    }
    deliver(compiler, value);
}

/* They are templates, so their names are mangled. */
static bool find_own_atomic(const char *mangled, Builtin *builtin)
{
    static const char prefix[] = "__fenceline_atomic_";
    char *name = NULL;
    size_t length = g_str_has_prefix(mangled, "_Z") ? g_ascii_strtoull(mangled + 2, &name, 10) : 0;
    if (length < sizeof prefix || !g_str_has_prefix(name, prefix))
        return false;
    g_autofree char *stem = g_strndup(name + strlen(prefix), length - strlen(prefix));
    *builtin =
        g_str_equal(stem, "load")     ? (Builtin){BUILTIN_LOAD, FAMILY_LIBATOMIC, "pos"}
        : g_str_equal(stem, "store")  ? (Builtin){BUILTIN_STORE, FAMILY_LIBATOMIC, "pvos"}
        : g_str_equal(stem, "fence")  ? (Builtin){BUILTIN_FENCE, FAMILY_LIBATOMIC, "os"}
        : g_str_equal(stem, "strong") ? (Builtin){BUILTIN_CMPXCHG, FAMILY_LIBATOMIC, "pEvofs"}
        : g_str_equal(stem, "weak")
            ? (Builtin){BUILTIN_CMPXCHG, FAMILY_LIBATOMIC, "pEvofs", .flags = BUILTIN_IS_WEAK}
            : (Builtin){BUILTIN_RMW, FAMILY_LIBATOMIC, "pvos"};
    return builtin->kind != BUILTIN_RMW || rmw_from_name(stem, &builtin->operation);
}

/* AMD's device library, in IR that was not linked with it. */
static bool find_amd_index(const char *name, Builtin *builtin)
{
    static const char *const rows[][2] = {
        {"__ockl_get_local_id", "LocalInvocationId"},
        {"__ockl_get_local_size", "WorkgroupSize"},
        {"__ockl_get_group_id", "WorkgroupId"},
        {"__ockl_get_num_groups", "NumWorkgroups"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_str_equal(name, rows[i][0])) {
            *builtin = (Builtin){BUILTIN_INDEX, .parameters = {PARAMETER_DIMENSION},
                                 .quantity = grid_quantity(rows[i][1])};
            return true;
        }
    }
    return false;
}

/* A load of no bytes is no event, yet its address is checked. */
static void require_space(Compiler *compiler, CodeOperand address, MemorySpace space)
{
    CodeOp *op = code_emit(compiler, CODE_LOAD, address, CODE_NONE, CODE_NONE);
    op->space = space;
    code_result(compiler, op, CODE_NONE, 0);
}

/* Each type that may be read so is aligned to its size. */
static void copy_read_only(Compiler *compiler, const CodeOperand *given)
{
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(compiler->instruction, 2));
    unsigned size = bytes ? (unsigned)LLVMConstIntGetZExtValue(bytes) : 0;
    require_space(compiler, given[1], IN_GLOBAL_MEMORY);
    CodeOp *op = code_emit(compiler, CODE_COPY, given[0], given[1], given[2]);
    op->flags = CODE_IS_READ_ONLY;
    op->alignments[1] = size & (size - 1) ? 0 : MIN(size, MAX_WIDTH / 8);
}

static bool compile_own_function(Compiler *compiler, const char *name)
{
    LLVMValueRef call = compiler->instruction;
    CodeOperand given[3];
    unsigned count = MIN(LLVMGetNumArgOperands(call), G_N_ELEMENTS(given));
    for (unsigned i = 0; i < G_N_ELEMENTS(given); i++)
        given[i] = i < count ? code_operand(compiler, i) : CODE_NONE;
    LLVMValueRef first = count ? LLVMIsAConstantInt(LLVMGetOperand(call, 0)) : NULL;
    uint64_t extent = first ? LLVMConstIntGetZExtValue(first) : SCOPE_NONE;
    bool is_aligned = g_str_equal(name, "aligned_barrier");
    if ((is_aligned || g_str_equal(name, "barrier")) && extent >= SCOPE_WAVEFRONT &&
        extent <= SCOPE_AGENT)
        deliver(compiler, code_barrier(compiler, (Scope)extent, ORDER_ACQ_REL, MARK_LOCAL,
                                       is_aligned ? CODE_IS_ALIGNED : 0,
                                       (CodeOperand[]){given[1], given[2], CODE_NONE}));
    else if (g_str_equal(name, "vote") || g_str_equal(name, "shuffle"))
        deliver(compiler,
                code_barrier(compiler, SCOPE_WAVEFRONT, ORDER_MONOTONIC, MARK_LOCAL,
                             CODE_EXCHANGES | (g_str_equal(name, "shuffle") ? CODE_SHUFFLES : 0),
                             given));
    else if (g_str_equal(name, "copy_read_only"))
        copy_read_only(compiler, given);
    else if (g_str_equal(name, "require_not_own"))
        require_space(compiler, given[0], IN_GLOBAL_OR_SHARED);
    else if (g_str_equal(name, "shared_of"))
        deliver(compiler,
                code_result(compiler,
                            code_emit(compiler, CODE_SHARED_OF, given[0], given[1], CODE_NONE),
                            CODE_NONE, POINTER_WIDTH));
    else if (g_str_equal(name, "cluster_size"))
        deliver(compiler, code_constant(compiler, compiler->linker->code->launch->cluster_groups));
    else
        return false;
    return true;
}

/* Each of these intrinsics is one instruction of PTX. */
static bool compile_nvvm_intrinsic(Compiler *compiler, const char *name)
{
    static const char *const rows[][2] = {
        {"^shfl\\.sync\\.(up|down|bfly|idx)\\.[if]32$", "shfl.sync.\\1.b32 $0, $2, $3, $4, $1;"},
        {"^shfl\\.sync\\.(up|down|bfly|idx)\\.[if]32p$",
         "shfl.sync.\\1.b32 $0|$1, $3, $4, $5, $2;"},
        {"^vote\\.(all|any|uni)\\.sync$", "vote.sync.\\1.pred $0, $2, $1;"},
        {"^vote\\.ballot\\.sync$", "vote.sync.ballot.b32 $0, $2, $1;"},
        {"^barrier\\.cta\\.red\\.popc(\\.aligned)?\\.all$", "barrier.red.popc\\1.u32 $0, $1, $2;"},
        {"^barrier\\.cta\\.red\\.(and|or)(\\.aligned)?\\.all$",
         "barrier.red.\\1\\2.pred $0, $1, $2;"},
        {"^barrier0\\.popc$", "{ .reg .pred p; setp.ne.b32 p, $1, 0; bar.red.popc.u32 $0, 0, p; }"},
        {"^barrier0\\.(and|or)$",
         "{ .reg .pred p; setp.ne.b32 p, $1, 0; bar.red.\\1.pred p, 0, p; selp.b32 $0, 1, 0, p; }"},
        {"^(nanosleep)$", "\\1.u32 $0;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rows[i][0], 0, 0, NULL);
        if (g_regex_match(pattern, name, 0, NULL)) {
            g_autofree char *text = g_regex_replace(pattern, name, -1, 0, rows[i][1], 0, NULL);
            compile_inline_ptx(compiler, text, "");
            return true;
        }
    }
    return false;
}

bool compile_device_call(Compiler *compiler)
{
    LLVMValueRef callee = LLVMGetCalledValue(compiler->instruction);
    if (LLVMIsAInlineAsm(callee) && g_str_has_prefix(ir_module_triple(compiler->module), "nvptx")) {
        size_t length = 0;
        const char *text = LLVMGetInlineAsmAsmString(callee, &length);
        g_autofree char *code = g_strndup(text, length);
        text = LLVMGetInlineAsmConstraintString(callee, &length);
        g_autofree char *constraints = g_strndup(text, length);
        compile_inline_ptx(compiler, code, constraints);
        return true;
    }
    if (!LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee))
        return false;
    const char *name = value_name(callee);
    BuiltinUse use = {compiler};
    use.is_own = find_own_atomic(name, &use.builtin);
    if (!use.is_own && !find_amd_index(name, &use.builtin) &&
        !(builtin_find(callee, &use.builtin) && use.builtin.family != FAMILY_LIBATOMIC &&
          use.builtin.family != FAMILY_SYNC))
        return g_str_has_prefix(name, "llvm.nvvm.")
                   ? compile_nvvm_intrinsic(compiler, name + strlen("llvm.nvvm."))
               : g_str_has_prefix(name, "__fenceline_")
                   ? compile_own_function(compiler, name + strlen("__fenceline_"))
                   : g_str_equal(name, "llvm.amdgcn.s.sleep");
    if (use.builtin.kind == BUILTIN_INDEX)
        compile_index(compiler, &use.builtin);
    else
        compile_operation(&use);
    return true;
}
