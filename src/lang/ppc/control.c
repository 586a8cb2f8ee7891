/* control.c: comparisons, the condition register, and branches. */
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"
#include "lang/ppc/decoder.h"

#include <string.h>

enum {
    IMMEDIATE = 1 << 0,
    NEGATED = 1 << 1,
    NOT_SECOND = 1 << 2,
    RETURNS = 1 << 3,
    /* The bit is an operand, and not the row's own. */
    NAMES_BIT = 1 << 4,
    ONE_FIELD = 1 << 5,
    FROM_GPR = 1 << 6,
};

static const Expr *negated_if(bool is_negated, const Expr *bit)
{
    return is_negated ? expr_not(bit) : bit;
}

static void lift_compare(Machine *machine, const PpcRow *row)
{
    unsigned field = ppc_read_optional_field(machine, 2);
    const Expr *left = ppc_read_gpr(machine);
    const Expr *(*read_immediate)(Machine *) =
        row->op == OP_SLT ? ppc_read_signed : ppc_read_unsigned;
    const Expr *right = row->flags & IMMEDIATE ? read_immediate(machine) : ppc_read_gpr(machine);
    ppc_compare(machine, field, row->op, expr_resize(left, row->bits),
                expr_resize(right, row->bits));
}

static void lift_cr_logic(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_cr_bit(machine);
    /* `bits` counts the operands. The short forms repeat the last. */
    const Expr *left = row->bits > 1 ? ppc_read_cr_bit(machine) : target;
    const Expr *right = row->bits > 2 ? ppc_read_cr_bit(machine) : left;
    const Expr *result = expr_binary(row->op, left, negated_if(row->flags & NOT_SECOND, right));
    machine_assign(machine, target, negated_if(row->flags & NEGATED, result));
}

static void lift_move_field(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    unsigned target = ppc_read_register_number(machine, "cr", 8);
    unsigned source = ppc_read_register_number(machine, "cr", 8);
    const Expr *bits[CR_FIELD_BITS];
    for (unsigned i = 0; i < CR_FIELD_BITS; i++)
        bits[i] = ppc_cr_bit(machine, source * CR_FIELD_BITS + i);
    ppc_set_cr_field(machine, target, bits);
}

static bool selects_bit(unsigned fields, unsigned bit)
{
    return fields & (0x80U >> (bit / CR_FIELD_BITS));
}

static void lift_move_from_cr(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    /* GCC writes mfocrf as mfcr with a field. */
    bool is_partial = row->flags & ONE_FIELD || machine_operands_left(machine) > 0;
    unsigned fields = is_partial ? machine_read_below(machine, 256) : 0xff;
    const Expr *value = is_partial ? machine_undefined(machine, 64) : machine_constant(machine, 0);
    for (unsigned bit = 0; bit < 32; bit++)
        if (selects_bit(fields, bit))
            value = expr_insert(value, ppc_cr_bit(machine, bit), 31 - bit);
    machine_assign(machine, target, value);
}

static void lift_move_to_cr(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    unsigned fields = machine_read_below(machine, 256);
    const Expr *source = ppc_read_gpr(machine);
    for (unsigned bit = 0; bit < 32; bit++)
        if (selects_bit(fields, bit))
            machine_assign(machine, ppc_cr_bit(machine, bit), expr_extract(source, 31 - bit, 1));
}

static void lift_select(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *if_set = ppc_read_base(machine);
    const Expr *if_clear = ppc_read_gpr(machine);
    const Expr *bit =
        row->flags & NAMES_BIT ? ppc_read_cr_bit(machine) : ppc_cr_bit(machine, row->bits);
    machine_assign(machine, target, expr_select(bit, if_set, if_clear));
}

static void lift_set_boolean(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    const Expr *bit = negated_if(row->flags & NEGATED, ppc_read_cr_bit(machine));
    machine_assign(machine, target,
                   row->op == OP_SEXT ? expr_resize_signed(bit, 64) : expr_resize(bit, 64));
}

static void lift_set_sign(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    const Expr *target = ppc_read_gpr(machine);
    unsigned first = ppc_read_register_number(machine, "cr", 8) * CR_FIELD_BITS;
    const Expr *is_less = expr_resize_signed(ppc_cr_bit(machine, first + CR_LESS), 64);
    const Expr *is_greater = expr_resize(ppc_cr_bit(machine, first + CR_GREATER), 64);
    machine_assign(machine, target, expr_binary(OP_OR, is_less, is_greater));
}

static void finish_branch(Machine *machine, const PpcRow *row, const Expr *condition)
{
    if (!(row->flags & RETURNS)) {
        Label label = machine_read_label(machine);
        emit_branch(machine->thread, machine_position(machine), condition, label);
        return;
    }
    const char *suffix = g_strrstr(row->mnemonic, "lr");
    machine->spelled_mnemonic =
        arena_strndup(machine->thread->arena, row->mnemonic, (size_t)(suffix - row->mnemonic));
    machine_return(machine, condition);
}

static void lift_jump(Machine *machine, const PpcRow *row)
{
    finish_branch(machine, row, NULL);
}

static void lift_branch(Machine *machine, const PpcRow *row)
{
    const Expr *bit = NULL;
    if (row->flags & NAMES_BIT) {
        bit = ppc_read_cr_bit(machine);
    } else {
        unsigned field = ppc_read_optional_field(machine, row->flags & RETURNS ? 0 : 1);
        bit = ppc_cr_bit(machine, field * CR_FIELD_BITS + row->bits);
    }
    finish_branch(machine, row, negated_if(row->flags & NEGATED, bit));
}

static const Expr *count_register(Machine *machine)
{
    return machine_register(machine, "ctr", 64);
}

static void lift_counting_branch(Machine *machine, const PpcRow *row)
{
    const Expr *count = count_register(machine);
    machine_assign(machine, count, expr_with_constant(OP_SUB, count, 1));
    finish_branch(machine, row, negated_if(row->flags & NEGATED, expr_is_zero(count)));
}

static void lift_move_count(Machine *machine, const PpcRow *row)
{
    const Expr *gpr = ppc_read_gpr(machine);
    if (row->flags & FROM_GPR)
        machine_assign(machine, count_register(machine), gpr);
    else
        machine_assign(machine, gpr, count_register(machine));
}

static void lift_call(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    const char *name = machine_scan_callee(machine);
    /* This tells the linker which instructions made the argument. */
    if (g_str_equal(name, "__tls_get_addr") && scanner_accept(&machine->statement->operands, "("))
        scanner_take_until(&machine->statement->operands, "");
    machine_call(machine, name);
}

/* Under the second ABI, a callee finds its TOC from its own address in r12. */
static void lift_jump_to_count(Machine *machine, const PpcRow *row)
{
    const Expr *target = count_register(machine);
    if (machine->call && row->flags & RETURNS && machine_branch_to_label_at(machine, target))
        call_unsupported_if(machine->call, machine_position(machine), NULL,
                            "the gate cannot tell where this goes; try -fno-jump-tables");
    if (machine->call && g_str_equal(machine->abi->name, "elfv1"))
        call_unsupported_if(
            machine->call, machine_position(machine), NULL,
            "a call through a function descriptor is not modelled; try -mabi=elfv2");
    else if (machine->call)
        call_fault(machine->call, machine_position(machine),
                   expr_differ(target, ppc_gpr(machine, 12)), "the callee's address is not in r12");
    (row->flags & RETURNS ? machine_jump_to_address : machine_call_address)(machine, target);
}

static void lift_raw_branch(Machine *machine, const PpcRow *row)
{
    enum { IGNORES_COUNT = 4, IF_SET = 8, IGNORES_BIT = 16 };
    unsigned options = machine_read_below(machine, 32);
    const Expr *bit = negated_if(!(options & IF_SET), ppc_read_cr_bit(machine));
    if (!(options & IGNORES_COUNT))
        asm_unsupported(machine->statement,
                        "a branch on the count register is modelled only as bdz or bdnz");
    /* A hint of where the return goes. */
    if (row->flags & RETURNS && scanner_accept(&machine->statement->operands, ","))
        machine_scan_number(machine, 0, 3);
    finish_branch(machine, row, options & IGNORES_BIT ? NULL : bit);
}

static void lift_move_link(Machine *machine, const PpcRow *row)
{
    const Expr *gpr = ppc_read_gpr(machine);
    const Expr *link = machine_register(machine, "lr", 64);
    /* blr always returns, which is right only for code that a compiler wrote. */
    if (!machine->call)
        asm_unsupported(machine->statement, "calls are not modelled in litmus tests");
    else if (row->flags & FROM_GPR)
        machine_assign(machine, link, gpr);
    else
        machine_assign(machine, gpr, link);
}

/* `outcomes` is the instruction's TO field. */
static void trap_on(Machine *machine, unsigned outcomes, unsigned width, bool is_immediate)
{
    const Expr *left = expr_resize(ppc_read_gpr(machine), width);
    const Expr *right =
        expr_resize(is_immediate ? ppc_read_signed(machine) : ppc_read_gpr(machine), width);
    const Expr *holds[] = {expr_binary(OP_ULT, right, left), expr_binary(OP_ULT, left, right),
                           expr_binary(OP_EQ, left, right), expr_binary(OP_SLT, right, left),
                           expr_binary(OP_SLT, left, right)};
    const Expr *traps = thread_constant(machine->thread, 1, 0);
    for (unsigned bit = 0; bit < G_N_ELEMENTS(holds); bit++)
        traps = outcomes >> bit & 1 ? expr_binary(OP_OR, traps, holds[bit]) : traps;
    Instr *fault = emit_instr(machine->thread, INSTR_FAULT, machine_position(machine));
    fault->condition = traps;
    fault->message = "an execution traps";
}

/* "tw" or "td", a condition unless the first operand gives one, and "i" for an immediate. */
static void lift_conditional_trap(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    static const struct TrapCondition {
        const char *name;
        unsigned outcomes;
    } conditions[] = {{"lgt", 1}, {"llt", 2}, {"eq", 4},  {"lge", 5}, {"lle", 6}, {"gt", 8},
                      {"ge", 12}, {"lt", 16}, {"le", 20}, {"ne", 24}, {"u", 31}};
    const char *mnemonic = machine->statement->mnemonic;
    bool is_immediate = g_str_has_suffix(mnemonic, "i");
    g_autofree char *name = g_strndup(mnemonic + 2, strlen(mnemonic + 2) - is_immediate);
    const struct TrapCondition *condition = ASM_FIND_ROW(conditions, name);
    if (*name && !condition)
        asm_unknown_instruction(machine->statement);
    else
        trap_on(machine, condition ? condition->outcomes : machine_read_below(machine, 32),
                mnemonic[1] == 'w' ? 32 : 64, is_immediate);
}

static void lift_trap(Machine *machine, const PpcRow *row G_GNUC_UNUSED)
{
    emit_instr(machine->thread, INSTR_FAULT, machine_position(machine))->message =
        "an execution traps";
}

static void lift_nothing(Machine *machine G_GNUC_UNUSED, const PpcRow *row G_GNUC_UNUSED)
{
}

static const PpcRow rows[] = {
    {"nop", .lift = lift_nothing},
    {"trap", .lift = lift_trap},

    {"cmpw", lift_compare, OP_SLT, .bits = 32},
    {"cmpd", lift_compare, OP_SLT, .bits = 64},
    {"cmplw", lift_compare, OP_ULT, .bits = 32},
    {"cmpld", lift_compare, OP_ULT, .bits = 64},
    {"cmpwi", lift_compare, OP_SLT, 32, .flags = IMMEDIATE},
    {"cmpdi", lift_compare, OP_SLT, 64, .flags = IMMEDIATE},
    {"cmplwi", lift_compare, OP_ULT, 32, .flags = IMMEDIATE},
    {"cmpldi", lift_compare, OP_ULT, 64, .flags = IMMEDIATE},

    {"crand", lift_cr_logic, OP_AND, .bits = 3},
    {"crandc", lift_cr_logic, OP_AND, 3, .flags = NOT_SECOND},
    {"crnand", lift_cr_logic, OP_AND, 3, .flags = NEGATED},
    {"cror", lift_cr_logic, OP_OR, .bits = 3},
    {"crorc", lift_cr_logic, OP_OR, 3, .flags = NOT_SECOND},
    {"crnor", lift_cr_logic, OP_OR, 3, .flags = NEGATED},
    {"crxor", lift_cr_logic, OP_XOR, .bits = 3},
    {"creqv", lift_cr_logic, OP_XOR, 3, .flags = NEGATED},
    {"crmove", lift_cr_logic, OP_OR, .bits = 2},
    {"crnot", lift_cr_logic, OP_OR, 2, .flags = NEGATED},
    {"crclr", lift_cr_logic, OP_XOR, .bits = 1},
    {"crset", lift_cr_logic, OP_XOR, 1, .flags = NEGATED},
    {"mcrf", .lift = lift_move_field},
    {"mfcr", .lift = lift_move_from_cr},
    {"mfocrf", lift_move_from_cr, .flags = ONE_FIELD},
    {"mtcrf", .lift = lift_move_to_cr},
    {"mtocrf", .lift = lift_move_to_cr},

    {"isel", lift_select, .flags = NAMES_BIT},
    {"isellt", lift_select, .bits = CR_LESS},
    {"iselgt", lift_select, .bits = CR_GREATER},
    {"iseleq", lift_select, .bits = CR_EQUAL},
    {"setb", .lift = lift_set_sign},
    {"setbc", lift_set_boolean, .op = OP_ZEXT},
    {"setbcr", lift_set_boolean, OP_ZEXT, .flags = NEGATED},
    {"setnbc", lift_set_boolean, .op = OP_SEXT},
    {"setnbcr", lift_set_boolean, OP_SEXT, .flags = NEGATED},

    {"b", .lift = lift_jump},
    {"bc", .lift = lift_raw_branch},
    {"bt", lift_branch, .flags = NAMES_BIT},
    {"bf", lift_branch, .flags = NAMES_BIT | NEGATED},
    {"blt", lift_branch, .bits = CR_LESS},
    {"bgt", lift_branch, .bits = CR_GREATER},
    {"beq", lift_branch, .bits = CR_EQUAL},
    {"bun", lift_branch, .bits = CR_OVERFLOW},
    {"bge", lift_branch, .bits = CR_LESS, .flags = NEGATED},
    {"bnl", lift_branch, .bits = CR_LESS, .flags = NEGATED},
    {"ble", lift_branch, .bits = CR_GREATER, .flags = NEGATED},
    {"bng", lift_branch, .bits = CR_GREATER, .flags = NEGATED},
    {"bne", lift_branch, .bits = CR_EQUAL, .flags = NEGATED},
    {"bnu", lift_branch, .bits = CR_OVERFLOW, .flags = NEGATED},
    {"bdz", .lift = lift_counting_branch},
    {"bdnz", lift_counting_branch, .flags = NEGATED},

    {"blr", lift_jump, .flags = RETURNS},
    {"bclr", lift_raw_branch, .flags = RETURNS},
    {"bltlr", lift_branch, .bits = CR_LESS, .flags = RETURNS},
    {"bgtlr", lift_branch, .bits = CR_GREATER, .flags = RETURNS},
    {"beqlr", lift_branch, .bits = CR_EQUAL, .flags = RETURNS},
    {"bgelr", lift_branch, .bits = CR_LESS, .flags = RETURNS | NEGATED},
    {"blelr", lift_branch, .bits = CR_GREATER, .flags = RETURNS | NEGATED},
    {"bnelr", lift_branch, .bits = CR_EQUAL, .flags = RETURNS | NEGATED},
    {"bdzlr", lift_counting_branch, .flags = RETURNS},
    {"bdnzlr", lift_counting_branch, .flags = RETURNS | NEGATED},

    {"bl", .lift = lift_call},
    {"bctrl", .lift = lift_jump_to_count},
    {"bctr", lift_jump_to_count, .flags = RETURNS},
    {"mflr", .lift = lift_move_link},
    {"mtlr", lift_move_link, .flags = FROM_GPR},
    {"mfctr", .lift = lift_move_count},
    {"mtctr", lift_move_count, .flags = FROM_GPR},
};

const PpcRow *ppc_control_row(const char *mnemonic)
{
    static const PpcRow conditional_trap = {"tw", .lift = lift_conditional_trap};
    if (g_str_has_prefix(mnemonic, "tw") || g_str_has_prefix(mnemonic, "td"))
        return &conditional_trap;
    return ASM_FIND_ROW(rows, mnemonic);
}
