#include "lang/llvm/processors.h"

#include "lang/llvm/llvm.h"

#include <string.h>

/* The options of DMB that order all accesses: inner shareable, outer shareable and system. */
enum { DMB_ISH = 11, DMB_OSH = 3, DMB_SY = 15 };

typedef struct Row Row;

typedef struct {
    Importer *importer;
    const Row *row;
    const IrOperation *call;
} Use;

struct Row {
    /* After "llvm.", and before the types of an overload. */
    const char *stem;
    Value (*import)(const Use *use);
    Ordering ordering;
    /* Of an access, unless its pointer has an elementtype. */
    unsigned width;
    const char *tags;
    /* PowerPC's store returns 1 if it wrote, and Arm's 0. */
    bool returns_success;
};

static const Expr *operand_at(const Use *use, unsigned index)
{
    return use->call->operands[index].parts[0];
}

static Value import_fence(const Use *use)
{
    Access access = {use->row->ordering, .scope = SCOPE_SYSTEM, .tags = tags_of(use->row->tags)};
    access_fence(use->importer, &access, INSTR_FENCE);
    return (Value){0};
}

static Value import_dmb(const Use *use)
{
    const Expr *option = operand_at(use, 0);
    if (option->op != OP_CONSTANT ||
        (option->value != DMB_ISH && option->value != DMB_OSH && option->value != DMB_SY))
        import_unsupported(use->importer,
                           "no fence of IR is like this DMB; gate the code that llc makes of it");
    return import_fence(use);
}

/* A branch on the value, and an isync. That makes its load an acquire, and orders no other. */
static Value import_cfence(const Use *use)
{
    LLVMValueRef value = LLVMGetOperand(use->call->llvm, 0);
    while (LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    const GPtrArray *instructions = use->importer->thread->instructions;
    for (unsigned i = instructions->len; i-- > 0;) {
        Instr *instr = instructions->pdata[i];
        if (instr->kind == INSTR_ASSIGN || instr->kind == INSTR_HAVOC || instr->kind == INSTR_FAULT)
            continue;
        if (instr->kind != INSTR_LOAD || instr->origin != value ||
            instr->ordering < ORDER_MONOTONIC)
            break;
        instr->ordering = instr->ordering == ORDER_MONOTONIC ? ORDER_ACQUIRE : instr->ordering;
        tags_add(&instr->tags, use->row->tags);
        return (Value){0};
    }
    import_unsupported(use->importer, "a cfence must come straight after its atomic load");
    return (Value){0};
}

/* The graph knows which address is reserved. This is how many bits are, or 0. */
static const Expr *reserved_width(const Use *use)
{
    return thread_register(use->importer->thread, "the reserved width", 8);
}

static void reserve(const Use *use, unsigned width)
{
    emit_assign(use->importer->thread, use->importer->position, reserved_width(use),
                expr_constant_like(reserved_width(use), width));
}

static Value import_clear(const Use *use)
{
    reserve(use, 0);
    return (Value){0};
}

static unsigned pointer_index(const Use *use)
{
    return use->call->operand_types[0].parts[0].kind == SCALAR_POINTER
               ? 0
               : use->call->operand_count - 1;
}

static unsigned access_width(const Use *use)
{
    LLVMAttributeRef element = attribute_at(use->call->llvm, pointer_index(use) + 1, "elementtype");
    return use->row->width ? use->row->width
                           : (unsigned)LLVMSizeOfTypeInBits(use->importer->module->layout,
                                                            LLVMGetTypeAttributeValue(element));
}

static Instr *emit_exclusive(const Use *use, InstrKind kind, const Expr *value, unsigned offset)
{
    Access access = plain_access(use->call, pointer_index(use));
    access.ordering = use->row->ordering;
    access.scope = SCOPE_SYSTEM;
    access.alignment = value->width / 8;
    Instr *instr = emit_instr(use->importer->thread, kind, use->importer->position);
    instr->address = offset ? expr_with_constant(OP_ADD, access.address, offset) : access.address;
    *(kind == INSTR_LOAD ? &instr->result : &instr->value) = value;
    instr->is_exclusive = true;
    return access_describe(use->importer, &access, instr);
}

static bool is_big_endian(const Use *use)
{
    return LLVMByteOrder(use->importer->module->layout) == LLVMBigEndian;
}

/* The first of a pair lies at the lower address. */
static const Expr *join_pair(const Use *use, const Expr *first, const Expr *second)
{
    return is_big_endian(use) ? expr_concat(first, second) : expr_concat(second, first);
}

/* LDXP reads its 16 bytes in one piece only if a store-exclusive then succeeds. */
static void load_maybe_in_halves(const Use *use, const Expr *loaded)
{
    Thread *thread = use->importer->thread;
    Position position = use->importer->position;
    Label in_halves = thread_new_label(thread);
    Label done = thread_new_label(thread);
    emit_branch(thread, position, emit_havoc(thread, position, 1), in_halves);
    emit_exclusive(use, INSTR_LOAD, loaded, 0);
    emit_branch(thread, position, NULL, done);
    emit_label(thread, in_halves);
    const Expr *halves[2];
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = thread_temporary(thread, loaded->width / 2);
        emit_exclusive(use, INSTR_LOAD, halves[i], i * loaded->width / 16);
    }
    emit_assign(thread, position, loaded, join_pair(use, halves[0], halves[1]));
    reserve(use, 0);
    emit_label(thread, done);
}

static Value import_load(const Use *use)
{
    unsigned width = access_width(use);
    const Expr *loaded = thread_temporary(use->importer->thread, width);
    reserve(use, width);
    if (width == MAX_WIDTH)
        load_maybe_in_halves(use, loaded);
    else
        emit_exclusive(use, INSTR_LOAD, loaded, 0);
    if (use->call->type.part_count == 1)
        return scalar_value(expr_resize(loaded, use->call->type.parts[0].width));
    const Expr *low = expr_resize(loaded, width / 2);
    const Expr *high = expr_extract(loaded, width / 2, width / 2);
    return is_big_endian(use) ? (Value){2, {high, low}} : (Value){2, {low, high}};
}

static Value import_store(const Use *use)
{
    Thread *thread = use->importer->thread;
    Position position = use->importer->position;
    unsigned width = access_width(use);
    const Expr *value = use->call->operand_count == 3
                            ? join_pair(use, operand_at(use, 0), operand_at(use, 1))
                            : expr_resize(operand_at(use, pointer_index(use) == 0), width);
    const Expr *wrote = thread_temporary(thread, 1);
    Label done = thread_new_label(thread);
    emit_assign(thread, position, wrote, expr_constant_like(wrote, false));
    emit_branch(thread, position, expr_not(expr_with_constant(OP_EQ, reserved_width(use), width)),
                done);
    Instr *store = emit_exclusive(use, INSTR_STORE, value, 0);
    store->wrote = wrote;
    for (unsigned i = 0; i < use->call->operand_count; i++) {
        if (i != pointer_index(use))
            store->value_state = expr_binary(OP_OR, store->value_state,
                                             state_of(use->importer, &use->call->operands[i], 0));
    }
    emit_label(thread, done);
    return scalar_value(expr_resize(use->row->returns_success ? wrote : expr_not(wrote),
                                    use->call->type.parts[0].width));
}

/* LDAR and STLR are how seq_cst accesses are lowered, and their exclusive kin order as much. */
static const Row rows[] = {
    {"aarch64.clrex", import_clear},
    {"aarch64.dmb", import_dmb, ORDER_SEQ_CST},
    {"aarch64.ldaxp", import_load, ORDER_SEQ_CST, 128},
    {"aarch64.ldaxr", import_load, ORDER_SEQ_CST},
    {"aarch64.ldxp", import_load, ORDER_MONOTONIC, 128},
    {"aarch64.ldxr", import_load, ORDER_MONOTONIC},
    {"aarch64.stlxp", import_store, ORDER_SEQ_CST, 128},
    {"aarch64.stlxr", import_store, ORDER_SEQ_CST},
    {"aarch64.stxp", import_store, ORDER_MONOTONIC, 128},
    {"aarch64.stxr", import_store, ORDER_MONOTONIC},
    {"arm.clrex", import_clear},
    {"arm.dmb", import_dmb, ORDER_SEQ_CST, .tags = TRAILING_FENCES_TAG},
    {"arm.ldaex", import_load, ORDER_SEQ_CST},
    {"arm.ldaexd", import_load, ORDER_SEQ_CST, 64},
    {"arm.ldrex", import_load, ORDER_MONOTONIC},
    {"arm.ldrexd", import_load, ORDER_MONOTONIC, 64},
    {"arm.stlex", import_store, ORDER_SEQ_CST},
    {"arm.stlexd", import_store, ORDER_SEQ_CST, 64},
    {"arm.strex", import_store, ORDER_MONOTONIC},
    {"arm.strexd", import_store, ORDER_MONOTONIC, 64},
    {"ppc.cfence", import_cfence, .tags = LEADING_FENCES_TAG},
    {"ppc.lbarx", import_load, ORDER_MONOTONIC, 8},
    {"ppc.ldarx", import_load, ORDER_MONOTONIC, 64},
    {"ppc.lharx", import_load, ORDER_MONOTONIC, 16},
    {"ppc.lwarx", import_load, ORDER_MONOTONIC, 32},
    {"ppc.lwsync", import_fence, ORDER_ACQ_REL, .tags = LEADING_FENCES_TAG},
    {"ppc.stbcx", import_store, ORDER_MONOTONIC, 8, .returns_success = true},
    {"ppc.stdcx", import_store, ORDER_MONOTONIC, 64, .returns_success = true},
    {"ppc.sthcx", import_store, ORDER_MONOTONIC, 16, .returns_success = true},
    {"ppc.stwcx", import_store, ORDER_MONOTONIC, 32, .returns_success = true},
    {"ppc.sync", import_fence, ORDER_SEQ_CST, .tags = LEADING_FENCES_TAG},
};

static const Row *find_row(const char *name)
{
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        size_t length = strlen(row->stem);
        if (strncmp(name, row->stem, length) == 0 && (!name[length] || name[length] == '.'))
            return row;
    }
    return NULL;
}

/* The processor promises more than is read into them, so they cannot stand in a source. */
bool is_processor_intrinsic(const Importer *importer, const char *name)
{
    return importer->call && !importer->call->is_source && g_str_has_prefix(name, "llvm.") &&
           find_row(name + strlen("llvm."));
}

bool import_processor_intrinsic(Importer *importer, const char *name, const IrOperation *call,
                                Value *result)
{
    Use use = {importer, find_row(name + strlen("llvm.")), call};
    bool is_access = use.row->import == import_load || use.row->import == import_store;
    if (is_access && (!is_access_width(access_width(&use)) ||
                      (!use.row->width && access_width(&use) == MAX_WIDTH)))
        return import_unsupported_instruction(importer);
    *result = use.row->import(&use);
    return !importer->error;
}
