/* LLVM's intrinsics, other than the atomic ones. */
#include "lang/llvm/importer.h"
#include "lang/llvm/library.h"
#include "program/bits.h"

#include <string.h>

enum { WORD_BYTES = 8, MAX_COPIED_SCALARS = MAX_FILLED_BYTES / WORD_BYTES };
enum { MAX_COPIED_PIECES = 2 * MAX_COPIED_SCALARS };

/* Whether `name` is `stem`, perhaps with the types of an overload after it. */
static bool has_stem(const char *name, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

bool is_annotation(LLVMValueRef instruction)
{
    static const char *const stems[] = {
        "llvm.lifetime",       "llvm.experimental.noalias.scope.decl",
        "llvm.donothing",      "llvm.sideeffect",
        "llvm.prefetch",       "llvm.x86.sse2.pause",
        "llvm.fake.use",       "llvm.amdgcn.s.sleep",
        "llvm.nvvm.nanosleep",
    };
    if (!LLVMIsACallInst(instruction) ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (LLVMIsAInlineAsm(callee)) {
        /* Empty assembly only restrains the optimiser, which gives a program no guarantee. The
         * rest is how spin loops rest. */
        static const char *const hints[] = {"", "nop", "pause", "rep; nop", "yield", NULL};
        size_t length = 0;
        const char *text = LLVMGetInlineAsmAsmString(callee, &length);
        g_autofree char *copy = g_strndup(text, length);
        return g_strv_contains(hints, g_strstrip(copy));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(stems) && LLVMIsAFunction(callee); i++) {
        if (has_stem(value_name(callee), stems[i]))
            return true;
    }
    return false;
}

/* A variable is undef when its life starts, and what a load finds once it has ended is poison. */
bool import_lifetime(Importer *importer, LLVMValueRef call, const char *name)
{
    if (!importer->call || !has_stem(name, "llvm.lifetime"))
        return true;
    LLVMValueRef alloca = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    const Value *variable = g_hash_table_lookup(importer->frame->variables, alloca);
    Value blank;
    set_alloca_alive(importer, alloca, has_stem(name, "llvm.lifetime.start"));
    if (variable &&
        import_constant(importer,
                        (has_stem(name, "llvm.lifetime.end") ? LLVMGetPoison : LLVMGetUndef)(
                            LLVMGetAllocatedType(alloca)),
                        &blank))
        assign_value(importer, variable, &blank);
    return !importer->error;
}

static const Expr *unchanged(const Expr *value)
{
    return value;
}

static const Expr *absolute(const Expr *value)
{
    const Expr *zero = expr_constant_like(value, 0);
    return expr_select(expr_binary(OP_SLT, value, zero), expr_binary(OP_SUB, zero, value), value);
}

static const Expr *float_absolute(const Expr *value)
{
    return expr_with_constant(OP_AND, value, ~sign_bit_of(value->width));
}

static const Expr *copy_sign(const Expr *const *arguments)
{
    return expr_binary(OP_OR, float_absolute(arguments[0]),
                       expr_with_constant(OP_AND, arguments[1], sign_bit_of(arguments[1]->width)));
}

static const Expr *mask_pointer(const Expr *const *arguments)
{
    const Expr *cleared = expr_resize(expr_not(arguments[1]), arguments[0]->width);
    return expr_binary(OP_AND, arguments[0], expr_not(cleared));
}

static const Expr *saturating_sum(const Expr *const *arguments)
{
    const Expr *sum = expr_binary(OP_ADD, arguments[0], arguments[1]);
    return expr_select(expr_binary(OP_ULT, sum, arguments[0]), expr_constant_like(sum, ALL_ONES),
                       sum);
}

static const Expr *funnel_shift(const Expr *const *arguments, bool is_left)
{
    const Expr *width = expr_constant_like(arguments[0], arguments[0]->width);
    const Expr *amount = expr_binary(OP_UREM, arguments[2], width);
    const Expr *rest = expr_binary(OP_SUB, width, amount);
    return expr_binary(OP_OR, expr_binary(OP_SHL, arguments[0], is_left ? amount : rest),
                       expr_binary(OP_LSHR, arguments[1], is_left ? rest : amount));
}

static const Expr *funnel_left(const Expr *const *arguments)
{
    return funnel_shift(arguments, true);
}

static const Expr *funnel_right(const Expr *const *arguments)
{
    return funnel_shift(arguments, false);
}

static bool import_assumption(Importer *importer, const IrOperation *call, Value *result)
{
    (void)result;
    require_defined(importer, &call->operands[0], "an execution assumes undef or poison");
    import_fault(importer, expr_not(call->operands[0].parts[0]),
                 "an execution breaks this assumption");
    return true;
}

static bool import_trap(Importer *importer, const IrOperation *call, Value *result)
{
    (void)call;
    (void)result;
    import_fault(importer, NULL, "an execution traps");
    return true;
}

static bool import_overflow(Importer *importer, const IrOperation *call, Value *result)
{
    if (call->type.part_count != 2)
        return import_unsupported_instruction(importer);
    const char *name = value_name(called_function(call->llvm)) + strlen("llvm.");
    bool is_sum = name[1] == 'a';
    const Expr *left = call->operands[0].parts[0];
    const Expr *right = call->operands[1].parts[0];
    const Expr *wrapped = expr_binary(is_sum ? OP_ADD : OP_SUB, left, right);
    *result = (Value){2, {wrapped, expr_sum_wraps(left, right, wrapped->op, name[0] == 's')}};
    inherit_poison(importer, call, result);
    return true;
}

/* The type of the variable that `pointer` names, if it has exactly that size. */
static LLVMTypeRef whole_variable_type(const Importer *importer, LLVMValueRef pointer,
                                       uint64_t bytes)
{
    pointer = without_casts(pointer);
    LLVMTypeRef type = NULL;
    if (LLVMIsAAllocaInst(pointer))
        type = LLVMGetAllocatedType(pointer);
    else if (LLVMIsAGlobalVariable(pointer))
        type = LLVMGlobalGetValueType(pointer);
    return type && LLVMABISizeOfType(importer->module->layout, type) == bytes ? type : NULL;
}

/* The scalars that memcpy or memset touches: those of a variable that it names whole, and for
 * the other bytes integers of up to a word. What is padding in a union's type may be data. */
static bool touched_scalars(Importer *importer, const IrOperation *call, Leaf *leaves,
                            unsigned *count)
{
    const Expr *length = call->operands[2].parts[0];
    bool is_constant = length->op == OP_CONSTANT && length->value <= MAX_FILLED_BYTES;
    Leaf members[MAX_COPIED_SCALARS];
    unsigned member_total = 0;
    for (unsigned i = 0; is_constant && i < 2 && member_total == 0; i++) {
        LLVMTypeRef type =
            whole_variable_type(importer, LLVMGetOperand(call->llvm, i), length->value);
        if (type &&
            !type_leaves(importer->module, type, members, MAX_COPIED_SCALARS, &member_total))
            member_total = 0;
    }
    uint64_t offset = 0;
    unsigned next = 0;
    for (*count = 0; is_constant && offset < length->value && *count < MAX_COPIED_PIECES;
         ++*count) {
        uint64_t gap = (next < member_total ? members[next].offset : length->value) - offset;
        unsigned bytes = 1U << (g_bit_storage(MIN(gap, WORD_BYTES)) - 1);
        leaves[*count] = gap ? (Leaf){{SCALAR_INTEGER, 8 * bytes}, offset} : members[next++];
        offset += stored_width(leaves[*count].type.width) / 8;
    }
    return (is_constant && offset == length->value) ||
           import_unsupported(
               importer, "memcpy, memmove and memset need a constant length of at most %d bytes",
               MAX_FILLED_BYTES);
}

static Access access_at(const IrOperation *call, unsigned operand, uint64_t offset)
{
    Access access = plain_access(call, operand);
    access.address = expr_with_constant(OP_ADD, access.address, offset);
    uint64_t offsets = MAX(attribute_number(call->llvm, operand + 1, "align"), 1) | offset;
    access.alignment = (unsigned)(offsets & -offsets);
    if (LLVMConstIntGetZExtValue(LLVMGetOperand(call->llvm, 3)))
        tags_add(&access.tags, "VOLATILE");
    return access;
}

/* memcpy and memmove, whose second argument is a pointer, and memset, whose is a byte. */
static bool import_fill(Importer *importer, const IrOperation *call, Value *result)
{
    (void)result;
    Leaf leaves[MAX_COPIED_PIECES];
    Value values[MAX_COPIED_PIECES];
    unsigned count = 0;
    if (call->operand_count != 4 || call->operands[3].parts[0]->width != 1)
        return import_unsupported_instruction(importer);
    if (!touched_scalars(importer, call, leaves, &count))
        return false;
    for (unsigned i = 0; count > 0 && i < 2; i++) {
        if (call->operand_types[i].parts[0].kind == SCALAR_POINTER)
            require_defined(importer, &call->operands[i],
                            "an execution accesses memory through undef or poison");
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned width = stored_width(leaves[i].type.width);
        Access source = access_at(call, 1, leaves[i].offset);
        values[i] =
            call->operand_types[1].parts[0].kind == SCALAR_POINTER
                ? access_load(importer, &source, width)
                : (Value){
                      1,
                      {expr_with_constant(OP_MUL, expr_resize(call->operands[1].parts[0], width),
                                          ALL_ONES / UINT8_MAX)},
                      {call->operands[1].states[0]}};
    }
    for (unsigned i = 0; i < count; i++) {
        Access destination = access_at(call, 0, leaves[i].offset);
        access_store(importer, &destination, values[i]);
    }
    return !importer->error;
}

/* The two ranges are the same or apart, so a lowering may store one word before it loads the next.
 * A local variable overlaps nothing else anyway. */
static bool import_copy(Importer *importer, const IrOperation *call, Value *result)
{
    const Expr *to = call->operands[0].parts[0];
    const Expr *from = call->operands[1].parts[0];
    const Expr *length = call->operands[2].parts[0];
    if (importer->call && importer->call->is_source && to->width == from->width &&
        length->op == OP_CONSTANT && length->value > 1 &&
        !LLVMIsAAllocaInst(LLVMGetOperand(call->llvm, 0)) &&
        !LLVMIsAAllocaInst(LLVMGetOperand(call->llvm, 1)) &&
        call->operand_types[0].parts[0].address_space ==
            call->operand_types[1].parts[0].address_space) {
        const Expr *distance =
            expr_with_constant(OP_ADD, expr_binary(OP_SUB, to, from), length->value - 1);
        import_fault(importer,
                     expr_binary(OP_AND, expr_differ(to, from),
                                 expr_with_constant(OP_ULT, distance, 2 * length->value - 1)),
                     "the source and the destination of a memcpy overlap");
    }
    return import_fill(importer, call, result);
}

/* An intrinsic is imported whole, or computed for each part, or is an operation of atomicrmw. */
typedef struct {
    const char *stem;
    bool (*import)(Importer *importer, const IrOperation *call, Value *result);
    const Expr *(*compute)(const Expr *const *arguments);
    const Expr *(*unary)(const Expr *value);
    RmwOperation operation;
    /* If its second argument is true, this argument gives poison. */
    const Expr *(*is_excluded)(const Expr *value);
} IntrinsicRow;

static const Expr *is_least(const Expr *value)
{
    return expr_with_constant(OP_EQ, value, sign_bit_of(value->width));
}

static const IntrinsicRow intrinsics[] = {
    {"llvm.abs", .unary = absolute, .is_excluded = is_least},
    {"llvm.amdgcn.is.private", .import = import_memory_test},
    {"llvm.amdgcn.is.shared", .import = import_memory_test},
    {"llvm.assume", .import = import_assumption},
    {"llvm.bswap", .unary = expr_swap_bytes},
    {"llvm.copysign", .compute = copy_sign},
    {"llvm.ctlz", .unary = expr_leading_zeros, .is_excluded = expr_is_zero},
    {"llvm.ctpop", .unary = expr_count_ones},
    {"llvm.cttz", .unary = expr_trailing_zeros, .is_excluded = expr_is_zero},
    {"llvm.expect", .unary = unchanged},
    {"llvm.fabs", .unary = float_absolute},
    {"llvm.fshl", .compute = funnel_left},
    {"llvm.fshr", .compute = funnel_right},
    {"llvm.launder.invariant.group", .unary = unchanged},
    {"llvm.maximum", .operation = RMW_FMAXIMUM},
    {"llvm.maximumnum", .operation = RMW_FMAX},
    {"llvm.maxnum", .operation = RMW_FMAX},
    {"llvm.memcpy", .import = import_copy},
    {"llvm.memmove", .import = import_fill},
    {"llvm.memset", .import = import_fill},
    {"llvm.minimum", .operation = RMW_FMINIMUM},
    {"llvm.minimumnum", .operation = RMW_FMIN},
    {"llvm.minnum", .operation = RMW_FMIN},
    {"llvm.ptrmask", .compute = mask_pointer},
    {"llvm.riscv.masked.atomicrmw", .import = import_masked_atomic},
    {"llvm.riscv.masked.cmpxchg", .import = import_masked_atomic},
    {"llvm.sadd.with.overflow", .import = import_overflow},
    {"llvm.smax", .operation = RMW_MAX},
    {"llvm.smin", .operation = RMW_MIN},
    {"llvm.ssub.with.overflow", .import = import_overflow},
    {"llvm.threadlocal.address", .unary = unchanged},
    {"llvm.trap", .import = import_trap},
    {"llvm.uadd.sat", .compute = saturating_sum},
    {"llvm.uadd.with.overflow", .import = import_overflow},
    {"llvm.umax", .operation = RMW_UMAX},
    {"llvm.umin", .operation = RMW_UMIN},
    {"llvm.usub.sat", .operation = RMW_USUB_SAT},
    {"llvm.usub.with.overflow", .import = import_overflow},
};

static const Expr *compute_intrinsic(const IntrinsicRow *row, const IrOperation *call,
                                     unsigned part)
{
    const Expr *arguments[3] = {0};
    for (unsigned i = 0; i < MIN(call->operand_count, G_N_ELEMENTS(arguments)); i++)
        arguments[i] = call->operands[i].parts[part];
    if (row->unary)
        return row->unary(arguments[0]);
    if (row->compute)
        return row->compute(arguments);
    return apply_rmw(row->operation, call->type.parts[part].kind, arguments[0], arguments[1]);
}

/* Those that only move a sign leave a NaN as free as it was. */
static void derive_intrinsic_states(Importer *importer, const IntrinsicRow *row,
                                    const IrOperation *call, Value *result)
{
    inherit_poison(importer, call, result);
    for (unsigned part = 0; importer->call && part < result->count; part++) {
        if (row->is_excluded && LLVMConstIntGetZExtValue(LLVMGetOperand(call->llvm, 1)))
            poison_if(importer, result, part, row->is_excluded(call->operands[0].parts[part]));
        if (row->unary == float_absolute || row->compute == copy_sign)
            result->states[part] = expr_binary(OP_OR, state_of(importer, result, part),
                                               state_of(importer, &call->operands[0], part));
        else
            mark_computed(importer, result, part, call->type.parts[part].kind);
        if (importer->call->is_source && (row->operation == RMW_FMAX || row->operation == RMW_FMIN))
            allow_either_zero(importer, result, part);
    }
}

/* The verifier has checked the call against the intrinsic's type. */
bool import_intrinsic(Importer *importer, const char *name, IrOperation *call, Value *result)
{
    for (const IntrinsicRow *row = intrinsics; row < intrinsics + G_N_ELEMENTS(intrinsics); row++) {
        if (!has_stem(name, row->stem))
            continue;
        if (row->import != import_assumption && row->import != import_fill &&
            row->import != import_copy)
            fix_operands(importer, call,
                         row->import == import_masked_atomic ? STATE_POISON | STATE_UNDEF
                                                             : STATE_UNDEF);
        if (row->import)
            return row->import(importer, call, result);
        result->count = call->type.part_count;
        for (unsigned part = 0; part < result->count; part++)
            result->parts[part] = compute_intrinsic(row, call, part);
        derive_intrinsic_states(importer, row, call, result);
        return true;
    }
    return import_unsupported(importer, "the intrinsic @%s is not supported", name);
}
