/* memory.c: accesses and barriers, as events of the llvm model.
 *
 * Orderings and scopes carry over one for one. What SPIR-V adds is that an operation orders only
 * some storage classes: an atomic that orders just its own is ONE_AS, and a barrier is GLOBAL,
 * LOCAL or both. In a module for Vulkan, vulkan.c describes the events instead. */
#include "lang/spirv/lifter.h"
#include "lang/spirv/semantics.h"
#include "lang/spirv/vulkan.h"

static bool is_accessible(Step *step, const SpirvType *type)
{
    for (unsigned i = 0; i < type->part_count; i++) {
        unsigned width = type->parts[i].width;
        if (width != 8 && width != 16 && width != 32 && width != 64)
            spirv_fail(step, ERROR_UNSUPPORTED, "an access of %u bits is not supported", width);
    }
    return !step->lifter->error;
}

static bool is_for_vulkan(const Step *step)
{
    return spirv_is_for_vulkan(step->lifter->module);
}

/* Sets the tags and the scope of a plain access. */
static void read_memory_operands(Step *step, Instr *access, uint64_t *alignment)
{
    if (!spirv_has_operand(step))
        return;
    g_auto(GStrv) words = g_strsplit(spirv_read_word(step), "|", -1);
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "Aligned"))
            *alignment = spirv_read_literal(step);
        else if (g_str_equal(*word, "Volatile"))
            tags_add(&access->tags, "VOLATILE");
        else if (!g_str_equal(*word, "None") && !g_str_equal(*word, "Nontemporal") &&
                 !(is_for_vulkan(step) && vulkan_read_memory_operand(step, *word, access)))
            spirv_fail(step, ERROR_UNSUPPORTED, "the memory operand '%s' is not supported", *word);
    }
}

static void access_plainly(Step *step, InstrKind kind, const Expr *pointer, const SpirvValue *value)
{
    uint64_t alignment = 1;
    Instr described = {kind};
    read_memory_operands(step, &described, &alignment);
    if (!is_accessible(step, value->type))
        return;
    for (unsigned i = 0; i < value->type->part_count; i++) {
        uint64_t offset = value->type->parts[i].offset;
        Instr *access = emit_instr(step->lifter->thread, kind, step->instruction->position);
        access->address = offset ? expr_with_constant(OP_ADD, pointer, offset) : pointer;
        *(kind == INSTR_LOAD ? &access->result : &access->value) = value->parts[i];
        access->ordering = is_for_vulkan(step) ? ORDER_NONE : ORDER_NON_ATOMIC;
        access->tags = described.tags;
        access->scope = described.scope;
        access->alignment = (unsigned)((alignment | offset) & -(alignment | offset));
    }
}

void spirv_lift_load(Step *step)
{
    const Expr *pointer = spirv_read_pointer(step).parts[0];
    step->result = spirv_new_registers(step->lifter, step->result.type);
    access_plainly(step, INSTR_LOAD, pointer, &step->result);
}

void spirv_lift_store(Step *step)
{
    const Expr *pointer = spirv_read_pointer(step).parts[0];
    SpirvValue value = spirv_read_value(step);
    access_plainly(step, INSTR_STORE, pointer, &value);
}

uint64_t spirv_read_constant(Step *step, const char *what)
{
    uint64_t bits = 0;
    if (!spirv_constant(step->lifter->module, spirv_read_word(step), &bits))
        spirv_fail(step, ERROR_UNSUPPORTED, "the %s must be a constant", what);
    return bits;
}

static Scope read_scope(Step *step)
{
    if (is_for_vulkan(step))
        return vulkan_read_scope(step);
    Scope scope = SCOPE_SYSTEM;
    uint64_t number = spirv_read_constant(step, "scope");
    if (!spirv_decode_scope(number, &scope))
        spirv_fail(step, ERROR_UNSUPPORTED, "%u is not a scope of the OpenCL memory model",
                   (unsigned)number);
    return scope;
}

static Semantics read_semantics(Step *step)
{
    Semantics semantics = {.ordering = ORDER_MONOTONIC};
    uint64_t bits = spirv_read_constant(step, "memory semantics");
    if (!spirv_decode_semantics(bits, &semantics))
        spirv_fail(step, ERROR_UNSUPPORTED,
                   "0x%x is not memory semantics of the OpenCL memory model", (unsigned)bits);
    return semantics;
}

/* The operands that every atomic starts with. */
typedef struct {
    SpirvValue pointer;
    Scope scope;
    Ordering ordering;
    bool orders_one_class;
    VulkanTags vulkan;
} Atomic;

/* Returns the ordering, and records which classes it holds for. */
static Ordering read_ordering(Step *step, Atomic *atomic)
{
    Semantics semantics = read_semantics(step);
    Call *call = step->lifter->call;
    StorageClass storage = atomic->pointer.storage;
    if (semantics.ordering == ORDER_MONOTONIC)
        return ORDER_MONOTONIC;
    if (storage == STORAGE_GENERIC &&
        semantics.names[MEMORY_GLOBAL] != semantics.names[MEMORY_LOCAL])
        spirv_fail(step, ERROR_UNSUPPORTED,
                   "the semantics name one storage class, and the pointer's own is not known");

    bool is_local = storage == STORAGE_WORKGROUP;
    if (!semantics.names[is_local ? MEMORY_LOCAL : MEMORY_GLOBAL]) {
        if (call->is_strict)
            return ORDER_MONOTONIC;
        call->assumption =
            "the verdict rests on an atomic ordering its own pointer's storage class "
            "although its semantics do not name it, which Khronos has not settled";
    }
    atomic->orders_one_class |= !semantics.names[is_local ? MEMORY_GLOBAL : MEMORY_LOCAL];
    return semantics.ordering;
}

static Atomic read_atomic(Step *step)
{
    Atomic atomic = {.pointer = spirv_read_pointer(step)};
    atomic.scope = read_scope(step);
    if (is_for_vulkan(step))
        atomic.vulkan = vulkan_read_semantics(step);
    else
        atomic.ordering = read_ordering(step, &atomic);
    if (atomic.pointer.storage == STORAGE_FUNCTION)
        call_note(step->lifter->call,
                  "an atomic works on the Function storage class, which is address space 0 and "
                  "private; an argument there was taken to point to global memory");
    return atomic;
}

/* A load has nothing to release, and a store nothing to acquire. */
static Ordering half_of(Ordering ordering, Ordering half)
{
    if (ordering == ORDER_SEQ_CST)
        return ordering;
    return ordering_at_least(ordering, half) ? half : ORDER_MONOTONIC;
}

static Instr *emit_atomic(Step *step, InstrKind kind, const Atomic *atomic)
{
    Instr *instr = emit_instr(step->lifter->thread, kind, step->instruction->position);
    instr->address = atomic->pointer.parts[0];
    instr->scope = atomic->scope;
    instr->ordering = atomic->ordering;
    if (kind != INSTR_RMW)
        instr->ordering =
            half_of(atomic->ordering, kind == INSTR_LOAD ? ORDER_ACQUIRE : ORDER_RELEASE);
    if (atomic->orders_one_class)
        tags_add(&instr->tags, "ONE_AS");
    if (is_for_vulkan(step))
        vulkan_describe(instr, &atomic->vulkan, NULL);
    return instr;
}

static bool is_atomic_type(Step *step, const SpirvType *type)
{
    if (type->kind > SPIRV_POINTER)
        spirv_fail(step, ERROR_UNSUPPORTED, "an atomic on a composite is not supported");
    return is_accessible(step, type);
}

/* Gives the result a register, and returns it. NULL after a failure. */
static const Expr *make_result(Step *step)
{
    step->result = spirv_new_registers(step->lifter, step->result.type);
    return is_atomic_type(step, step->result.type) ? step->result.parts[0] : NULL;
}

void spirv_lift_atomic_load(Step *step)
{
    Atomic atomic = read_atomic(step);
    const Expr *result = make_result(step);
    if (result)
        emit_atomic(step, INSTR_LOAD, &atomic)->result = result;
}

void spirv_lift_atomic_store(Step *step)
{
    Atomic atomic = read_atomic(step);
    SpirvValue value = spirv_read_value(step);
    if (is_atomic_type(step, value.type))
        emit_atomic(step, INSTR_STORE, &atomic)->value = value.parts[0];
}

static Instr *emit_update(Step *step, const Atomic *atomic, const Expr *old, const Expr *operand)
{
    Instr *rmw = emit_atomic(step, INSTR_RMW, atomic);
    rmw->result = old;
    rmw->value = rmw_apply(step->row->rmw, old, operand);
    return rmw;
}

void spirv_lift_atomic_update(Step *step)
{
    Atomic atomic = read_atomic(step);
    SpirvValue operand = spirv_read_like(step, step->result.type);
    spirv_require(step, !rmw_is_floating(step->row->rmw) || step->result.type->kind == SPIRV_FLOAT);
    const Expr *old = make_result(step);
    if (old)
        emit_update(step, &atomic, old, operand.parts[0]);
}

void spirv_lift_atomic_count(Step *step)
{
    Atomic atomic = read_atomic(step);
    const Expr *old = make_result(step);
    if (old)
        emit_update(step, &atomic, old, expr_constant_like(old, 1));
}

/* The weak form is deprecated, and specified to be the same as the strong one. */
void spirv_lift_compare_exchange(Step *step)
{
    Atomic atomic = read_atomic(step);
    VulkanTags on_failure = is_for_vulkan(step) ? vulkan_read_semantics(step) : (VulkanTags){0};
    Ordering unequal = is_for_vulkan(step) ? ORDER_NONE : read_ordering(step, &atomic);
    SpirvValue value = spirv_read_like(step, step->result.type);
    SpirvValue comparator = spirv_read_like(step, step->result.type);
    const Expr *old = make_result(step);
    if (!old)
        return;
    if (unequal != atomic.ordering && ordering_at_least(unequal, atomic.ordering) &&
        !step->lifter->call->is_strict)
        call_note(step->lifter->call,
                  "the Unequal semantics of a compare-exchange are stronger than the Equal ones, "
                  "which SPIR-V forbids; both were taken as written");
    Instr *rmw = emit_update(step, &atomic, old, value.parts[0]);
    rmw->condition = expr_binary(OP_EQ, old, comparator.parts[0]);
    if (is_for_vulkan(step))
        vulkan_describe(rmw, &atomic.vulkan, &on_failure);
    else
        rmw->failure_ordering = half_of(unequal, ORDER_ACQUIRE);
}

enum { FLAG_WIDTH = 32 };

void spirv_lift_flag_set(Step *step)
{
    Atomic atomic = read_atomic(step);
    if (!spirv_require(step, step->result.type->kind == SPIRV_BOOL))
        return;
    const Expr *old = thread_temporary(step->lifter->thread, FLAG_WIDTH);
    emit_update(step, &atomic, old, expr_constant_like(old, 1));
    step->result.parts[0] = expr_is_nonzero(old);
}

void spirv_lift_flag_clear(Step *step)
{
    Atomic atomic = read_atomic(step);
    emit_atomic(step, INSTR_STORE, &atomic)->value =
        thread_constant(step->lifter->thread, FLAG_WIDTH, 0);
}

static void describe_fence(Instr *fence, Scope scope, Semantics semantics)
{
    tags_add(&fence->tags, semantics.names[MEMORY_GLOBAL] ? "GLOBAL" : NULL);
    tags_add(&fence->tags, semantics.names[MEMORY_LOCAL] ? "LOCAL" : NULL);
    fence->scope = scope;
    fence->ordering = fence->tags.count ? semantics.ordering : ORDER_MONOTONIC;
}

void spirv_lift_control_barrier(Step *step)
{
    if (is_for_vulkan(step)) {
        spirv_fail(step, ERROR_UNSUPPORTED,
                   "a control barrier is not supported under the Vulkan memory model");
        return;
    }
    Instr *barrier = emit_instr(step->lifter->thread, INSTR_BARRIER, step->instruction->position);
    barrier->barrier.extent = read_scope(step);
    Scope scope = read_scope(step);
    describe_fence(barrier, scope, read_semantics(step));
    tags_add(&barrier->tags, "BARRIER");
}

void spirv_lift_memory_barrier(Step *step)
{
    Scope scope = read_scope(step);
    if (is_for_vulkan(step)) {
        VulkanTags tags = vulkan_read_semantics(step);
        Instr *fence = emit_fence(step->lifter->thread, step->instruction->position, NULL);
        fence->scope = scope;
        vulkan_describe(fence, &tags, NULL);
        return;
    }
    Semantics semantics = read_semantics(step);
    if (semantics.ordering == ORDER_MONOTONIC)
        return;
    if (!semantics.names[MEMORY_GLOBAL] && !semantics.names[MEMORY_LOCAL]) {
        call_note(step->lifter->call, "an OpMemoryBarrier names neither CrossWorkgroupMemory nor "
                                      "WorkgroupMemory, and so orders nothing");
        return;
    }
    describe_fence(emit_fence(step->lifter->thread, step->instruction->position, NULL), scope,
                   semantics);
}
