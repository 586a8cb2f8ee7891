#include "lang/ptx/instruction.h"

static const PtxType types[] = {
    {"pred", TYPE_BITS, 1},     {"b8", TYPE_BITS, 8},       {"b16", TYPE_BITS, 16},
    {"b32", TYPE_BITS, 32},     {"b64", TYPE_BITS, 64},     {"u8", TYPE_UNSIGNED, 8},
    {"u16", TYPE_UNSIGNED, 16}, {"u32", TYPE_UNSIGNED, 32}, {"u64", TYPE_UNSIGNED, 64},
    {"s8", TYPE_SIGNED, 8},     {"s16", TYPE_SIGNED, 16},   {"s32", TYPE_SIGNED, 32},
    {"s64", TYPE_SIGNED, 64},   {"f16", TYPE_FLOAT, 16},    {"f32", TYPE_FLOAT, 32},
    {"f64", TYPE_FLOAT, 64},    {"b128", TYPE_BITS, 128},
};

static const PtxSemantics all_semantics[] = {
    {"weak", "WEAK", .store = "WEAK"},
    {"volatile", "RLX", "RLX", .scope = SCOPE_SYSTEM},
    {"relaxed", "RLX", "RLX", "RLX", "RLX", .takes_scope = true},
    {"acquire", "ACQ", NULL, "ACQ", "RLX", "ACQ", .takes_scope = true},
    {"release", NULL, "REL", "RLX", "REL", "REL", .takes_scope = true},
    {"acq_rel", NULL, NULL, "ACQ", "REL", "ACQ_REL", .takes_scope = true},
    {"sc", .fence = "SC", .takes_scope = true},
};

/* From the narrowest. */
static const struct ScopeRow {
    const char *name;
    Scope scope;
} scopes[] = {
    {"cta", SCOPE_WORKGROUP},
    {"cluster", SCOPE_CLUSTER},
    {"gpu", SCOPE_AGENT},
    {"sys", SCOPE_SYSTEM},
};

const PtxSemantics *ptx_semantics(const char *name)
{
    return ASM_FIND_ROW(all_semantics, name);
}

const char *ptx_scope_name(Scope scope)
{
    const struct ScopeRow *row = scopes;
    while (row->scope < scope)
        row++;
    return row->name;
}

unsigned ptx_type_width(const char *name)
{
    const PtxType *type = ASM_FIND_ROW(types, name);
    return type ? type->width : 0;
}

const void *ptx_take_row(Instruction *instruction, const void *rows, size_t count, size_t row_bytes)
{
    for (unsigned i = 0; i < instruction->qualifiers->len; i++) {
        const void *row = asm_find_row(rows, count, row_bytes, instruction->qualifiers->pdata[i]);
        if (row) {
            g_ptr_array_remove_index(instruction->qualifiers, i);
            return row;
        }
    }
    return NULL;
}

bool ptx_take(Instruction *instruction, const char *qualifier)
{
    return ptx_take_row(instruction, (const void *)&qualifier, 1, sizeof qualifier) != NULL;
}

static void require_generation(Instruction *instruction, unsigned generation)
{
    PtxRemarks *remarks = instruction->decoder->remarks;
    remarks->least_generation = MAX(remarks->least_generation, generation);
}

PtxType ptx_take_type(Instruction *instruction)
{
    if (instruction->row->has_bfloats && ptx_take(instruction, "bf16"))
        return (PtxType){"bf16", TYPE_FLOAT, 16, .is_bfloat = true};
    const PtxType *type = PTX_TAKE_ROW(instruction, types);
    if (type && type->width > 64) {
        bool is_atomic = instruction->row->lift == ptx_lift_atomic;
        require_generation(instruction,
                           is_atomic ? FIRST_CLUSTER_GENERATION : FIRST_MODELLED_GENERATION);
        instruction->writes_b128 = true;
        if (!instruction->row->moves_b128)
            ptx_malformed(instruction, "has no form for this type");
    }
    return type ? *type : (PtxType){NULL, TYPE_SIGNED, 64};
}

const PtxSemantics *ptx_take_semantics(Instruction *instruction, const char *fallback)
{
    const PtxSemantics *semantics = PTX_TAKE_ROW(instruction, all_semantics);
    if (semantics && semantics->takes_scope)
        require_generation(instruction, FIRST_MODELLED_GENERATION);
    return semantics ? semantics : ptx_semantics(fallback);
}

PtxSpace ptx_take_space(Instruction *instruction)
{
    static const struct SpaceRow {
        const char *name;
        PtxSpace space;
    } spaces[] = {
        {"global", SPACE_GLOBAL},         {"shared", SPACE_SHARED},
        {"shared::cta", SPACE_SHARED},    {"shared::cluster", SPACE_CLUSTER_SHARED},
        {"const", SPACE_CONSTANT},        {"param", SPACE_PARAMETER},
        {"param::func", SPACE_PARAMETER}, {"param::entry", SPACE_PARAMETER},
        {"local", SPACE_LOCAL},
    };
    const struct SpaceRow *row = PTX_TAKE_ROW(instruction, spaces);
    return row ? row->space : SPACE_GENERIC;
}

Scope ptx_take_scope(Instruction *instruction)
{
    const struct ScopeRow *row = PTX_TAKE_ROW(instruction, scopes);
    if (row && row->scope == SCOPE_CLUSTER)
        require_generation(instruction, FIRST_CLUSTER_GENERATION);
    return row ? row->scope : SCOPE_NONE;
}

void ptx_refuse_other_qualifiers(Instruction *instruction)
{
    if (instruction->qualifiers->len > 0 && !scanner_failed(instruction->operands))
        asm_unsupported(instruction->statement, "unknown or misplaced qualifier '.%s' in '%s'",
                        (const char *)instruction->qualifiers->pdata[0],
                        instruction->statement->mnemonic);
}

/* A mistyped qualifier is the likelier cause, so it is reported first. */
void ptx_malformed(Instruction *instruction, const char *complaint)
{
    ptx_refuse_other_qualifiers(instruction);
    scanner_fail_at(instruction->operands, ERROR_INPUT, instruction->position, "'%s' %s",
                    instruction->statement->mnemonic, complaint);
}

void ptx_unsupported_form(Instruction *instruction)
{
    asm_unsupported(instruction->statement, "the form '%s' is not supported",
                    instruction->statement->mnemonic);
}
