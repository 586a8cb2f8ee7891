#include "lang/call.h"
#include "lang/ptx/instruction.h"

/* These tune the caches, and leave the memory model alone. */
static const char *const cache_hints[] = {
    "ca",
    "cg",
    "cs",
    "lu",
    "cv",
    "wb",
    "wt",
    "L1::evict_normal",
    "L1::evict_unchanged",
    "L1::evict_first",
    "L1::evict_last",
    "L1::no_allocate",
    "L2::64B",
    "L2::128B",
    "L2::256B",
};

typedef struct {
    const PtxSemantics *semantics;
    Scope scope;
    PtxSpace space;
    PtxType type;
    /* More than 1 for a vector. */
    unsigned count;
    bool is_non_coherent;
} Access;

enum { MAX_ELEMENTS = 4 };

static Access take_access(Instruction *instruction, const char *default_semantics)
{
    Access access = {.semantics = ptx_take_semantics(instruction, default_semantics), .count = 1};
    access.scope = ptx_take_scope(instruction);
    access.space = ptx_take_space(instruction);
    access.type = ptx_take_type(instruction);
    if (access.space == SPACE_LOCAL && !instruction->decoder->host->allocate)
        asm_unsupported(instruction->statement, "a litmus test has no .local memory");
    if (access.space > SPACE_CLUSTER_SHARED && access.semantics->takes_scope &&
        instruction->decoder->host->call)
        ptx_malformed(instruction, "is atomic on global and shared memory only");
    if (access.type.width < 8) {
        ptx_malformed(instruction, "cannot hold a predicate in memory");
        access.type.width = 8;
    }
    return access;
}

static Access take_load_or_store(Instruction *instruction, bool is_load)
{
    Access access = take_access(instruction, "weak");
    const PtxSemantics *semantics = access.semantics;
    access.is_non_coherent = is_load && instruction->decoder->host->is_compiled &&
                             access.space == SPACE_GLOBAL && semantics == ptx_semantics("weak") &&
                             ptx_take(instruction, "nc");
    while (PTX_TAKE_ROW(instruction, cache_hints))
        ;
    /* A vector is its elements' accesses in no order. Program order stands in for that, which is
     * the same unless they acquire or release. */
    if (semantics != ptx_semantics("acquire") && semantics != ptx_semantics("release"))
        access.count = ptx_take(instruction, "v2") ? 2 : ptx_take(instruction, "v4") ? 4 : 1;
    if (access.scope == SCOPE_SYSTEM && semantics == ptx_semantics("relaxed"))
        ptx_take(instruction, "mmio");

    if (!(is_load ? semantics->load : semantics->store))
        ptx_malformed(instruction, is_load ? "must be .weak, .relaxed, .acquire or .volatile"
                                           : "must be .weak, .relaxed, .release or .volatile");
    else if (semantics->takes_scope && access.scope == SCOPE_NONE)
        ptx_malformed(instruction, "needs a scope: .cta, .cluster, .gpu or .sys");
    else if (!semantics->takes_scope && access.scope != SCOPE_NONE)
        ptx_malformed(instruction, "takes a scope only with .relaxed, .acquire or .release");
    else if (!is_load && access.space == SPACE_CONSTANT)
        ptx_malformed(instruction, "writes to constant memory");
    if (!semantics->takes_scope)
        access.scope = semantics->scope;
    return access;
}

static void describe(const Instruction *instruction, const Access *access, Instr *instr,
                     const char *tags)
{
    instr->scope = access->scope;
    instr->tags = tags_of(access->space == SPACE_CONSTANT ? "CONST" : instruction->row->detail);
    tags_add(&instr->tags, tags);
    if (!instruction->decoder->host->call)
        return;
    instr->alignment = access->type.width / 8;
    tags_add(&instr->tags, access->is_non_coherent ? NON_COHERENT_TAG : NULL);
    if (access->space == SPACE_GLOBAL || ptx_is_shared(access->space))
        tags_add(&instr->tags, access->space == SPACE_GLOBAL ? PTX_GLOBAL_TAG : PTX_SHARED_TAG);
}

/* Dartagnan writes "ld r0, 1" and "ld r0, r1" for a move. */
static bool is_move(Instruction *instruction)
{
    if (instruction->qualifiers->len > 0)
        return false;
    Scanner ahead = *instruction->operands;
    ptx_accept_name(&ahead);
    scanner_accept(&ahead, ",");
    const char *name = ptx_accept_name(&ahead);
    return name ? ptx_find_register(instruction, name, false) != NULL : !scanner_sees(&ahead, "[");
}

/* Where the elements of a load or a store lie: in a parameter, or else in memory. */
typedef struct {
    const PtxParameter *parameter;
    unsigned offset;
    const Expr *address;
} Place;

static bool read_place(Instruction *instruction, Access *access, Place *place)
{
    *place = (Place){0};
    if (access->space == SPACE_PARAMETER)
        place->parameter =
            ptx_read_parameter(instruction, access->count * access->type.width / 8, &place->offset);
    else
        place->address = ptx_read_address(instruction, access->space, &access->type);
    return !scanner_failed(instruction->operands);
}

static const Expr *address_at(const Place *place, unsigned offset)
{
    return offset == 0 ? place->address : expr_with_constant(OP_ADD, place->address, offset);
}

static const Expr *load_element(Instruction *instruction, const Access *access, const Place *place,
                                unsigned index)
{
    unsigned width = access->type.width;
    unsigned offset = place->offset + index * width / 8;
    if (place->parameter)
        return ptx_parameter_bits(place->parameter, offset, width);
    const Expr *value = thread_temporary(instruction->thread, width);
    Instr *load =
        emit_load(instruction->thread, instruction->position, value, address_at(place, offset));
    describe(instruction, access, load, access->semantics->load);
    load->alignment *= index == 0 ? access->count : 1;
    return value;
}

static void store_element(Instruction *instruction, const Access *access, const Place *place,
                          unsigned index)
{
    const Expr *value = ptx_read_source(instruction, access->type);
    unsigned offset = place->offset + index * access->type.width / 8;
    if (place->parameter) {
        ptx_set_parameter_bits(instruction->thread, instruction->position, place->parameter, offset,
                               value);
        return;
    }
    Instr *store =
        emit_store(instruction->thread, instruction->position, address_at(place, offset), value);
    describe(instruction, access, store, access->semantics->store);
    store->alignment *= index == 0 ? access->count : 1;
}

void ptx_lift_load(Instruction *instruction)
{
    if (is_move(instruction)) {
        ptx_lift_move(instruction);
        return;
    }
    Access access = take_load_or_store(instruction, true);
    const unsigned count = access.count;
    const Expr *destinations[MAX_ELEMENTS], *values[MAX_ELEMENTS];
    if (count > 1)
        ptx_open_vector(instruction);
    for (unsigned i = 0; i < count; i++)
        destinations[i] = ptx_read_destination(instruction);
    if (count > 1)
        ptx_close_vector(instruction);
    Place place;
    if (!read_place(instruction, &access, &place))
        return;
    for (unsigned i = 0; i < count; i++)
        values[i] = load_element(instruction, &access, &place, i);
    for (unsigned i = 0; i < count; i++)
        ptx_write(instruction, destinations[i], values[i], access.type);
}

void ptx_lift_store(Instruction *instruction)
{
    Access access = take_load_or_store(instruction, false);
    Place place;
    if (!read_place(instruction, &access, &place))
        return;
    if (access.count > 1)
        ptx_open_vector(instruction);
    for (unsigned i = 0; i < access.count; i++)
        store_element(instruction, &access, &place, i);
    if (access.count > 1)
        ptx_close_vector(instruction);
}

typedef struct {
    const char *name;
    RmwOperation on_unsigned, on_signed;
    /* In place of those, for the operations that only Dartagnan has. */
    Operator op;
    bool compares;
    /* The types that the ISA has it for. */
    const char *types;
} AtomicOperation;

static const AtomicOperation atomic_operations[] = {
    {"exch", RMW_XCHG, RMW_XCHG, .types = "b32 b64 b128"},
    {"cas", RMW_XCHG, RMW_XCHG, .compares = true, .types = "b16 b32 b64 b128"},
    {"add", RMW_ADD, RMW_ADD, .types = "u32 s32 u64 f16 bf16 f32 f64"},
    {"and", RMW_AND, RMW_AND, .types = "b32 b64"},
    {"or", RMW_OR, RMW_OR, .types = "b32 b64"},
    {"xor", RMW_XOR, RMW_XOR, .types = "b32 b64"},
    {"min", RMW_UMIN, RMW_MIN, .types = "u32 s32 u64 s64"},
    {"max", RMW_UMAX, RMW_MAX, .types = "u32 s32 u64 s64"},
    {"inc", RMW_UINC_WRAP, RMW_UINC_WRAP, .types = "u32"},
    {"dec", RMW_UDEC_WRAP, RMW_UDEC_WRAP, .types = "u32"},
    {"sub", .op = OP_SUB},
    {"mul", .op = OP_MUL},
    {"div", .op = OP_SDIV},
};

static const Expr *updated(const AtomicOperation *operation, PtxType type, const Expr *old,
                           const Expr *operand)
{
    if (operation->op != OP_CONSTANT)
        return expr_binary(operation->op, old, operand);
    if (type.kind == TYPE_FLOAT)
        return ptx_combine(type, RMW_FADD, old, operand);
    return rmw_apply(type.kind == TYPE_SIGNED ? operation->on_signed : operation->on_unsigned, old,
                     operand);
}

/* NULL after a failure. */
static const AtomicOperation *take_atomic(Instruction *instruction, Access *access)
{
    *access = take_access(instruction, "relaxed");
    if (access->scope == SCOPE_NONE)
        access->scope = SCOPE_AGENT;
    bool is_float = access->type.kind == TYPE_FLOAT;
    if (is_float)
        ptx_take(instruction, "noftz");

    const AtomicOperation *operation = PTX_TAKE_ROW(instruction, atomic_operations);
    if (!operation)
        ptx_malformed(instruction, "needs an operation, such as .add, .exch or .cas");
    else if (!access->semantics->atomic_read)
        ptx_malformed(instruction, "must be .relaxed, .acquire, .release or .acq_rel");
    else if (access->space >= SPACE_CONSTANT)
        ptx_malformed(instruction, "works on global and shared memory only");
    else if (is_float ? operation->on_unsigned != RMW_ADD
                      : access->type.name && operation->op != OP_CONSTANT)
        ptx_malformed(instruction, "has no form for this type");
    return scanner_failed(instruction->operands) ? NULL : operation;
}

/* A litmus test may use forms that only models have, but compiler output may not. */
static void require_real_form(Instruction *instruction, const AtomicOperation *operation,
                              const Access *access, bool is_reduction)
{
    g_auto(GStrv) types = g_strsplit(operation->types ? operation->types : "", " ", -1);
    if (!access->type.name || !g_strv_contains((const char *const *)types, access->type.name))
        ptx_malformed(instruction, "has no form for this type");
    else if (is_reduction && operation->on_unsigned == RMW_XCHG)
        ptx_malformed(instruction, "has no such operation");
    else if (is_reduction && g_str_equal(access->semantics->atomic_read, "ACQ"))
        ptx_malformed(instruction, "must be .relaxed or .release");
}

static void lift_read_modify_write(Instruction *instruction, bool is_reduction)
{
    Access access;
    const AtomicOperation *operation = take_atomic(instruction, &access);
    if (!operation)
        return;
    if (instruction->decoder->host->call)
        require_real_form(instruction, operation, &access, is_reduction);
    const Expr *destination = is_reduction ? NULL : ptx_read_destination(instruction);
    const Expr *address = ptx_read_address(instruction, access.space, &access.type);
    const Expr *old = thread_temporary(instruction->thread, access.type.width);
    const Expr *matches = operation->compares
                              ? expr_binary(OP_EQ, old, ptx_read_source(instruction, access.type))
                              : NULL;
    const Expr *value =
        updated(operation, access.type, old, ptx_read_source(instruction, access.type));
    /* The memory model counts an atomic as a write only if it "results in a write". Dartagnan,
     * whose spelling has no type, lets a failing cas write back what it read. */
    if (matches && !access.type.name) {
        value = expr_select(matches, value, old);
        matches = NULL;
    }

    Instr *rmw = emit_rmw(instruction->thread, instruction->position, old, address, value);
    describe(instruction, &access, rmw, is_reduction ? "RED" : NULL);
    rmw->condition = matches;
    rmw->read_tags = tags_of(access.semantics->atomic_read);
    rmw->write_tags = tags_of(access.semantics->atomic_write);
    if (access.type.kind == TYPE_FLOAT && access.type.width == 32 && !ptx_is_shared(access.space))
        instruction->decoder->remarks->flushes_subnormals = true;
    if (destination)
        ptx_write(instruction, destination, old, access.type);
}

void ptx_lift_atomic(Instruction *instruction)
{
    lift_read_modify_write(instruction, false);
}

void ptx_lift_reduction(Instruction *instruction)
{
    lift_read_modify_write(instruction, true);
}
