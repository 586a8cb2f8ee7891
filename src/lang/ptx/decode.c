#include "lang/ptx/instruction.h"

#include <string.h>

static const char *const decoded_directives[] = {".reg", ".param", ".local", ".shared", NULL};

const AsmSyntax ptx_syntax = {
    .comments = COMMENT_C,
    .name_extras = "$",
    .mnemonic_extras = ":",
    .is_block_structured = true,
    .decoded_directives = decoded_directives,
};

static const Row rows[] = {
    {"ld", ptx_lift_load, .detail = "GEN", .moves_b128 = true},
    {"st", ptx_lift_store, .detail = "GEN", .moves_b128 = true},
    {"atom", ptx_lift_atomic, .detail = "GEN", .drops_pointer = true, .moves_b128 = true,
     .has_bfloats = true},
    {"red", ptx_lift_reduction, .detail = "GEN", .has_bfloats = true},
    {"fence", .lift = ptx_lift_fence},
    {"membar", .lift = ptx_lift_membar},
    {"bar", .lift = ptx_lift_barrier},
    {"barrier", .lift = ptx_lift_barrier},

    {"add", ptx_lift_sum, OP_ADD, OP_ADD, OP_FADD, .has_bfloats = true},
    {"sub", ptx_lift_sum, OP_SUB, OP_SUB, .on_float = OP_FSUB, .has_bfloats = true},
    {"addc", ptx_lift_sum, OP_ADD, OP_ADD, .takes_carry = true},
    {"subc", ptx_lift_sum, OP_SUB, OP_SUB, .takes_carry = true},
    {"mul", ptx_lift_multiply, OP_MUL, OP_MUL, .on_float = OP_FMUL},
    {"mad", .lift = ptx_lift_multiply_add},
    {"fma", .lift = ptx_lift_fused_multiply_add, .has_bfloats = true},
    {"div", ptx_lift_binary, OP_UDIV, OP_SDIV, .on_float = OP_FDIV},
    {"rem", ptx_lift_binary, OP_UREM, .on_signed = OP_SREM},
    {"and", ptx_lift_binary, OP_AND, OP_AND},
    {"or", ptx_lift_binary, OP_OR, OP_OR},
    {"xor", ptx_lift_binary, OP_XOR, .on_signed = OP_XOR},
    {"shl", ptx_lift_shift, OP_SHL, .on_signed = OP_SHL},
    {"shr", ptx_lift_shift, OP_LSHR, .on_signed = OP_ASHR},
    {"min", .lift = ptx_lift_minimum, .has_bfloats = true},
    {"max", .lift = ptx_lift_maximum, .has_bfloats = true},
    {"neg", .lift = ptx_lift_negate},
    {"abs", .lift = ptx_lift_absolute},
    {"not", .lift = ptx_lift_not},
    {"selp", .lift = ptx_lift_select},

    {"mov", ptx_lift_move, .moves_b128 = true},
    {"cvt", .lift = ptx_lift_convert},
    {"cvta", .lift = ptx_lift_convert_address},
    {"bfe", .lift = ptx_lift_extract_field},
    {"bfi", .lift = ptx_lift_insert_field},
    {"prmt", .lift = ptx_lift_permute},

    {"setp", ptx_lift_compare, .drops_pointer = true},
    {"bra", .lift = ptx_lift_branch},
    {"call", .lift = ptx_lift_call},
    {"ret", .lift = ptx_lift_return},

    {".reg", .lift = ptx_lift_declaration},
    {".param", .lift = ptx_lift_parameter_declaration},
    {".shared", .lift = ptx_lift_shared_declaration},
    {".local", .lift = ptx_lift_local_declaration},
    {"{", .lift = ptx_lift_open_block},
    {"}", .lift = ptx_lift_close_block},

    /* Dartagnan's spellings. */
    {"suld", ptx_lift_load, .detail = "SUR"},
    {"sust", ptx_lift_store, .detail = "SUR"},
    {"suatom", ptx_lift_atomic, .detail = "SUR"},
    {"sured", ptx_lift_reduction, .detail = "SUR"},
    {"tld", ptx_lift_load, .detail = "TEX"},
    {"cold", ptx_lift_load, .detail = "CONST"},
    {"goto", .lift = ptx_lift_branch},
    {"beq", ptx_lift_compare_and_branch, .detail = "eq"},
    {"bne", ptx_lift_compare_and_branch, .detail = "ne"},
    {"blt", ptx_lift_compare_and_branch, .detail = "lt"},
    {"ble", ptx_lift_compare_and_branch, .detail = "le"},
    {"bgt", ptx_lift_compare_and_branch, .detail = "gt"},
    {"bge", ptx_lift_compare_and_branch, .detail = "ge"},
};

/* Splits the mnemonic into its row and its qualifiers. A directive keeps its leading dot. */
static void split_mnemonic(Instruction *instruction)
{
    const char *mnemonic = instruction->statement->mnemonic;
    Arena *arena = instruction->thread->arena;
    size_t length = *mnemonic ? 1 + strcspn(mnemonic + 1, ".") : 0;
    const char *stem = arena_strndup(arena, mnemonic, length);
    const Row *launched =
        instruction->decoder->host->is_launched ? ptx_find_launched_row(stem) : NULL;
    instruction->row = launched ? launched : ASM_FIND_ROW(rows, stem);
    for (const char *dot = mnemonic + length; *dot; dot += 1 + length) {
        length = strcspn(dot + 1, ".");
        g_ptr_array_add(instruction->qualifiers, (char *)arena_strndup(arena, dot + 1, length));
    }
}

static const Expr *read_guard(const Instruction *instruction)
{
    Instruction guard = *instruction;
    guard.operands = &instruction->statement->guard;
    return ptx_read_predicate(&guard);
}

/* A guard is a branch around the instruction, which gives the control dependency too. */
static void lift_guarded(Instruction *instruction)
{
    Label skipped = thread_new_label(instruction->thread);
    emit_branch(instruction->thread, instruction->position, expr_not(read_guard(instruction)),
                skipped);
    instruction->row->lift(instruction);
    emit_label(instruction->thread, skipped);
}

static void lift_guarded_branch(Instruction *instruction)
{
    const Expr *guard = read_guard(instruction);
    ptx_take(instruction, "uni");
    emit_branch(instruction->thread, instruction->position, guard,
                asm_expect_label(instruction->statement));
}

static void decode_statement(Statement *statement, void *context)
{
    g_autoptr(GPtrArray) qualifiers = g_ptr_array_new();
    Instruction instruction = {
        .decoder = context,
        .statement = statement,
        .operands = &statement->operands,
        .thread = statement->thread,
        .position = statement->position,
        .qualifiers = qualifiers,
    };
    split_mnemonic(&instruction);
    if (!instruction.row)
        asm_unknown_instruction(statement);
    else if (!statement->has_guard)
        instruction.row->lift(&instruction);
    else if (instruction.row->lift == ptx_lift_branch)
        lift_guarded_branch(&instruction);
    else
        lift_guarded(&instruction);
    ptx_refuse_other_qualifiers(&instruction);
}

static void leave_uninitialised(Thread *thread, unsigned entry, const GPtrArray *registers)
{
    GPtrArray *instructions = thread->instructions;
    for (unsigned i = 0; i < registers->len; i++) {
        emit_instr(thread, INSTR_HAVOC, (Position){0})->result = g_ptr_array_index(registers, i);
        void *havoc = g_ptr_array_steal_index(instructions, instructions->len - 1);
        g_ptr_array_insert(instructions, (int)(entry + i), havoc);
    }
}

bool ptx_decode(const AsmCode *code, Thread *thread, const PtxHost *host, PtxRemarks *remarks,
                GError **error)
{
    g_autoptr(GPtrArray) registers = g_ptr_array_new();
    g_autoptr(GArray) declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_array_set_clear_func(declarations, declaration_clear);
    g_autoptr(GHashTable) pointer_spaces = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) locals = g_hash_table_new(g_str_hash, g_str_equal);
    Decoder decoder = {host, remarks,        registers,  declarations,
                       0,    pointer_spaces, parameters, locals};
    unsigned entry = thread->instructions->len;
    if (!asm_decode(code, thread, decode_statement, &decoder, error))
        return false;
    leave_uninitialised(thread, entry, registers);
    return true;
}
