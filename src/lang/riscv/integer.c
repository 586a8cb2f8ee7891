/* integer.c: integer arithmetic and branches, with M, Zba, Zbb, Zbs and Zicond. */
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"
#include "lang/riscv/decoder.h"

#include "program/bits.h"
#include "program/rmw.h"

enum {
    /* The second source, if it is not a register. */
    IMMEDIATE = 1 << 0,
    ZERO = 1 << 1,
    MINUS_ONE = 1 << 2,
    SWAPPED = 1 << 3,
    NOT_SECOND = 1 << 4,
    NEGATED = 1 << 5,
    UNSIGNED = 1 << 6,
    /* The second source is the number of a bit, and stands for that bit alone. */
    ONE_BIT = 1 << 7,
    INITIAL_EXEC = 1 << 8,
};

enum { XLEN = 0 };

typedef struct {
    const Expr *left;
    const Expr *right;
} Sources;

static bool is_shift(const RiscvRow *row)
{
    return row->op == OP_SHL || row->op == OP_LSHR || row->op == OP_ASHR;
}

static const Expr *read_second(Machine *machine, unsigned flags)
{
    if (flags & (ZERO | MINUS_ONE))
        return machine_constant(machine, flags & ZERO ? 0 : UINT64_MAX);
    return flags & IMMEDIATE ? riscv_read_immediate(machine) : riscv_read_gpr(machine);
}

static Sources read_sources(Machine *machine, const RiscvRow *row)
{
    const Expr *first = expr_resize(riscv_read_gpr(machine), row->bits);
    const Expr *second = expr_resize(read_second(machine, row->flags), row->bits);
    if (row->flags & ONE_BIT)
        second = expr_binary(OP_SHL, machine_constant(machine, 1),
                             expr_with_constant(OP_AND, second, row->bits - 1));
    if (row->flags & NOT_SECOND)
        second = expr_not(second);
    return row->flags & SWAPPED ? (Sources){second, first} : (Sources){first, second};
}

static const Expr *read_and_apply(Machine *machine, const RiscvRow *row)
{
    Sources sources = read_sources(machine, row);
    if (is_shift(row))
        sources.right = expr_with_constant(OP_AND, sources.right, row->bits - 1);
    const Expr *result = expr_binary(row->op, sources.left, sources.right);
    return row->flags & NEGATED ? expr_not(result) : result;
}

static void lift_binary(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *result = read_and_apply(machine, row);
    if (row->op == OP_ADD)
        riscv_skip_thread_hint(machine);
    (result->width == 1 ? riscv_assign_unsigned : riscv_assign_signed)(machine, target, result);
}

/* Division by zero gives all ones, where SMT-LIB's result depends on the dividend's sign. */
static void lift_signed_quotient(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Sources sources = read_sources(machine, row);
    const Expr *quotient = expr_binary(OP_SDIV, sources.left, sources.right);
    machine_assign(machine, target,
                   expr_select(expr_is_zero(sources.right), machine_constant(machine, UINT64_MAX),
                               expr_resize_signed(quotient, target->width)));
}

static void lift_high_product(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Sources sources = read_sources(machine, row);
    machine_assign(machine, target,
                   expr_high_product(sources.left, sources.right, !(row->flags & UNSIGNED)));
}

static void lift_rotate(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Sources sources = read_sources(machine, row);
    const Expr *amount = sources.right;
    if (row->flags & NEGATED)
        amount = expr_binary(OP_SUB, expr_constant_like(amount, 0), amount);
    riscv_assign_signed(machine, target, expr_rotate_left(sources.left, amount));
}

static void lift_test_bit(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    machine_assign(machine, target, expr_with_constant(OP_AND, read_and_apply(machine, row), 1));
}

static void lift_shift_word(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *word = expr_resize(expr_resize(riscv_read_gpr(machine), row->bits), target->width);
    machine_assign(machine, target,
                   expr_with_constant(OP_SHL, word, machine_read_below(machine, 64)));
}

enum { LEADING_ZEROS, TRAILING_ZEROS, ONES, SWAP_BYTES };

static void lift_unary(Machine *machine, const RiscvRow *row)
{
    static const Expr *(*const operations[])(const Expr *) = {
        [LEADING_ZEROS] = expr_leading_zeros,
        [TRAILING_ZEROS] = expr_trailing_zeros,
        [ONES] = expr_count_ones,
        [SWAP_BYTES] = expr_swap_bytes,
    };
    const Expr *target = riscv_read_gpr(machine);
    const Expr *source = expr_resize(riscv_read_gpr(machine), row->bits);
    riscv_assign_unsigned(machine, target, operations[row->op](source));
}

static void lift_extreme(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Sources sources = read_sources(machine, row);
    machine_assign(machine, target, rmw_apply(row->op, sources.left, sources.right));
}

static void lift_zero_if(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Sources sources = read_sources(machine, row);
    const Expr *clears =
        row->flags & NEGATED ? expr_is_nonzero(sources.right) : expr_is_zero(sources.right);
    machine_assign(machine, target,
                   expr_select(clears, machine_constant(machine, 0), sources.left));
}

/* `op` is the shift. */
static void lift_shift_add(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *index = expr_resize(expr_resize(riscv_read_gpr(machine), row->bits), target->width);
    machine_assign(
        machine, target,
        expr_binary(OP_ADD, expr_with_constant(OP_SHL, index, row->op), riscv_read_gpr(machine)));
}

static void lift_extend(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *low = expr_resize(riscv_read_gpr(machine), row->bits);
    (row->flags & UNSIGNED ? riscv_assign_unsigned : riscv_assign_signed)(machine, target, low);
}

static void lift_load_immediate(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    const Expr *target = riscv_read_gpr(machine);
    machine_next_operand(machine);
    uint64_t value = (uint64_t)machine_scan_immediate(machine, INT64_MIN, INT64_MAX);
    machine_assign(machine, target, machine_constant(machine, value));
}

static void lift_load_upper(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    const Expr *target = riscv_read_gpr(machine);
    machine_assign(machine, target, riscv_read_upper(machine));
}

static void lift_load_address(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    const Expr *target = riscv_read_gpr(machine);
    machine_next_operand(machine);
    machine_assign(machine, target, machine_scan_symbol(machine));
}

static void lift_load_thread_local(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    machine_next_operand(machine);
    machine_assign(machine, target,
                   (row->flags & INITIAL_EXEC ? machine_thread_offset : machine_tls_index)(
                       machine, riscv_scan_thread_local(machine)));
}

static const Expr *scan_relative_target(Machine *machine)
{
    static const struct Relocator {
        const char *name;
        const Expr *(*scan)(Machine *machine);
        const Expr *(*entry)(Machine *machine, const Expr *address);
    } relocators[] = {
        {"pcrel_hi", machine_scan_symbol},
        {"got_pcrel_hi", machine_scan_symbol, machine_table_entry},
        {"tls_ie_pcrel_hi", riscv_scan_thread_local, machine_thread_offset_entry},
        {"tls_gd_pcrel_hi", riscv_scan_thread_local, machine_tls_index},
    };
    Scanner *operands = machine_next_operand(machine);
    const char *name = scanner_accept(operands, "%") ? scanner_accept_name(operands) : NULL;
    const struct Relocator *row = name ? ASM_FIND_ROW(relocators, name) : NULL;
    if (!row) {
        asm_unsupported(machine->statement, "auipc is modelled only with %%pcrel_hi and its like");
        return machine_constant(machine, 0);
    }
    scanner_expect(operands, "(");
    const Expr *address = row->scan(machine);
    scanner_expect(operands, ")");
    return row->entry ? row->entry(machine, address) : address;
}

static void lift_relative_address(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *address = scan_relative_target(machine);
    machine_assign(
        machine, target,
        expr_binary(OP_SUB, address,
                    riscv_relative_low_part(machine, asm_own_label(machine->statement))));
}

static void lift_branch(Machine *machine, const RiscvRow *row)
{
    const Expr *condition = read_and_apply(machine, row);
    /* herd lacks beqz and bnez. */
    if (row->op == OP_EQ && row->flags & ZERO) {
        machine->spelled_mnemonic = row->flags & NEGATED ? "bne" : "beq";
        machine_spell(machine, ",x0");
    }
    emit_branch(machine->thread, machine_position(machine), condition, machine_read_label(machine));
}

static void lift_jump(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    emit_branch(machine->thread, machine_position(machine), NULL, machine_read_label(machine));
}

static void lift_return(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    machine->spelled_mnemonic = "j";
    machine_return(machine, NULL);
}

/* GCC's way to return. */
static void lift_jump_register(Machine *machine, const RiscvRow *row)
{
    if (scanner_accept(&machine->statement->operands, "ra")) {
        lift_return(machine, row);
        return;
    }
    const Expr *target = riscv_read_gpr(machine);
    if (machine->call)
        machine_branch_to_label_at(machine, target);
    machine_jump_to_address(machine, target);
}

static void lift_call(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    machine_call(machine, machine_scan_callee(machine));
}

static void lift_call_register(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    machine_call_address(machine, riscv_read_gpr(machine));
}

/* The jump is made through T1. */
static void lift_tail(Machine *machine, const RiscvRow *row)
{
    machine_clobber(machine, "x", 6, 6);
    lift_jump(machine, row);
}

static void lift_nothing(Machine *machine G_GNUC_UNUSED, const RiscvRow *row G_GNUC_UNUSED)
{
}

static void lift_trap(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    emit_instr(machine->thread, INSTR_FAULT, machine_position(machine))->message =
        "an execution traps";
}

/* The base integer set, which is all that a constrained loop may hold. */
static const RiscvRow rows[] = {
    {"nop", .lift = lift_nothing},
    {"li", .lift = lift_load_immediate},
    {"lui", .lift = lift_load_upper},
    {"la", .lift = lift_load_address},
    {"lla", .lift = lift_load_address},
    {"la.tls.ie", lift_load_thread_local, .flags = INITIAL_EXEC},
    {"la.tls.gd", .lift = lift_load_thread_local},
    {"auipc", .lift = lift_relative_address},
    {"mv", lift_extend, .bits = XLEN},
    {"sext.w", lift_extend, .bits = 32},
    {"zext.b", lift_extend, .bits = 8, .flags = UNSIGNED},

    {"add", lift_binary, OP_ADD, XLEN, 0},
    {"addw", lift_binary, OP_ADD, 32, 0},
    {"addi", lift_binary, OP_ADD, XLEN, IMMEDIATE},
    {"addiw", lift_binary, OP_ADD, 32, IMMEDIATE},
    {"sub", lift_binary, OP_SUB, XLEN, 0},
    {"subw", lift_binary, OP_SUB, 32, 0},
    {"neg", lift_binary, OP_SUB, XLEN, ZERO | SWAPPED},
    {"negw", lift_binary, OP_SUB, 32, ZERO | SWAPPED},

    {"and", lift_binary, OP_AND, XLEN, 0},
    {"andi", lift_binary, OP_AND, XLEN, IMMEDIATE},
    {"or", lift_binary, OP_OR, XLEN, 0},
    {"ori", lift_binary, OP_OR, XLEN, IMMEDIATE},
    {"xor", lift_binary, OP_XOR, XLEN, 0},
    {"xori", lift_binary, OP_XOR, XLEN, IMMEDIATE},
    {"not", lift_binary, OP_XOR, XLEN, MINUS_ONE},

    {"sll", lift_binary, OP_SHL, XLEN, 0},
    {"sllw", lift_binary, OP_SHL, 32, 0},
    {"slli", lift_binary, OP_SHL, XLEN, IMMEDIATE},
    {"slliw", lift_binary, OP_SHL, 32, IMMEDIATE},
    {"srl", lift_binary, OP_LSHR, XLEN, 0},
    {"srlw", lift_binary, OP_LSHR, 32, 0},
    {"srli", lift_binary, OP_LSHR, XLEN, IMMEDIATE},
    {"srliw", lift_binary, OP_LSHR, 32, IMMEDIATE},
    {"sra", lift_binary, OP_ASHR, XLEN, 0},
    {"sraw", lift_binary, OP_ASHR, 32, 0},
    {"srai", lift_binary, OP_ASHR, XLEN, IMMEDIATE},
    {"sraiw", lift_binary, OP_ASHR, 32, IMMEDIATE},

    {"slt", lift_binary, OP_SLT, XLEN, 0},
    {"slti", lift_binary, OP_SLT, XLEN, IMMEDIATE},
    {"sltu", lift_binary, OP_ULT, XLEN, 0},
    {"sltiu", lift_binary, OP_ULT, XLEN, IMMEDIATE},
    {"sgt", lift_binary, OP_SLT, XLEN, SWAPPED},
    {"sgtu", lift_binary, OP_ULT, XLEN, SWAPPED},
    {"seqz", lift_binary, OP_EQ, XLEN, ZERO},
    {"snez", lift_binary, OP_EQ, XLEN, ZERO | NEGATED},
    {"sltz", lift_binary, OP_SLT, XLEN, ZERO},
    {"sgtz", lift_binary, OP_SLT, XLEN, ZERO | SWAPPED},

    {"beq", lift_branch, OP_EQ, XLEN, 0},
    {"bne", lift_branch, OP_EQ, XLEN, NEGATED},
    {"blt", lift_branch, OP_SLT, XLEN, 0},
    {"bge", lift_branch, OP_SLT, XLEN, NEGATED},
    {"bgt", lift_branch, OP_SLT, XLEN, SWAPPED},
    {"ble", lift_branch, OP_SLT, XLEN, SWAPPED | NEGATED},
    {"bltu", lift_branch, OP_ULT, XLEN, 0},
    {"bgeu", lift_branch, OP_ULT, XLEN, NEGATED},
    {"bgtu", lift_branch, OP_ULT, XLEN, SWAPPED},
    {"bleu", lift_branch, OP_ULT, XLEN, SWAPPED | NEGATED},
    {"beqz", lift_branch, OP_EQ, XLEN, ZERO},
    {"bnez", lift_branch, OP_EQ, XLEN, ZERO | NEGATED},
    {"bltz", lift_branch, OP_SLT, XLEN, ZERO},
    {"bgez", lift_branch, OP_SLT, XLEN, ZERO | NEGATED},
    {"bgtz", lift_branch, OP_SLT, XLEN, ZERO | SWAPPED},
    {"blez", lift_branch, OP_SLT, XLEN, ZERO | SWAPPED | NEGATED},
    {"j", .lift = lift_jump},
    {"jr", .lift = lift_jump_register},
    {"ret", .lift = lift_return},
    {"call", .lift = lift_call},
    {"jalr", .lift = lift_call_register},
    {"tail", .lift = lift_tail},
    {"unimp", .lift = lift_trap},
    {"ebreak", .lift = lift_trap},
};

static const RiscvRow extension_rows[] = {
    {"pause", .lift = lift_nothing},
    {"sext.b", lift_extend, .bits = 8},
    {"sext.h", lift_extend, .bits = 16},
    {"zext.h", lift_extend, .bits = 16, .flags = UNSIGNED},
    {"zext.w", lift_extend, .bits = 32, .flags = UNSIGNED},
    {"mul", lift_binary, OP_MUL, XLEN, 0},
    {"mulw", lift_binary, OP_MUL, 32, 0},
    {"mulh", lift_high_product, .bits = XLEN},
    {"mulhu", lift_high_product, .bits = XLEN, .flags = UNSIGNED},
    {"div", lift_signed_quotient, .bits = XLEN},
    {"divw", lift_signed_quotient, .bits = 32},
    {"divu", lift_binary, OP_UDIV, XLEN, 0},
    {"divuw", lift_binary, OP_UDIV, 32, 0},
    {"rem", lift_binary, OP_SREM, XLEN, 0},
    {"remw", lift_binary, OP_SREM, 32, 0},
    {"remu", lift_binary, OP_UREM, XLEN, 0},
    {"remuw", lift_binary, OP_UREM, 32, 0},
    {"add.uw", lift_shift_add, 0, 32, 0},
    {"sh1add", lift_shift_add, 1, XLEN, 0},
    {"sh2add", lift_shift_add, 2, XLEN, 0},
    {"sh3add", lift_shift_add, 3, XLEN, 0},
    {"sh1add.uw", lift_shift_add, 1, 32, 0},
    {"sh2add.uw", lift_shift_add, 2, 32, 0},
    {"sh3add.uw", lift_shift_add, 3, 32, 0},
    {"andn", lift_binary, OP_AND, XLEN, NOT_SECOND},
    {"orn", lift_binary, OP_OR, XLEN, NOT_SECOND},
    {"xnor", lift_binary, OP_XOR, XLEN, NEGATED},
    {"bset", lift_binary, OP_OR, XLEN, ONE_BIT},
    {"bseti", lift_binary, OP_OR, XLEN, ONE_BIT | IMMEDIATE},
    {"bclr", lift_binary, OP_AND, XLEN, ONE_BIT | NOT_SECOND},
    {"bclri", lift_binary, OP_AND, XLEN, ONE_BIT | NOT_SECOND | IMMEDIATE},
    {"binv", lift_binary, OP_XOR, XLEN, ONE_BIT},
    {"binvi", lift_binary, OP_XOR, XLEN, ONE_BIT | IMMEDIATE},
    {"bext", lift_test_bit, OP_LSHR, XLEN, 0},
    {"bexti", lift_test_bit, OP_LSHR, XLEN, IMMEDIATE},
    {"clz", lift_unary, LEADING_ZEROS, XLEN, 0},
    {"clzw", lift_unary, LEADING_ZEROS, 32, 0},
    {"ctz", lift_unary, TRAILING_ZEROS, XLEN, 0},
    {"ctzw", lift_unary, TRAILING_ZEROS, 32, 0},
    {"cpop", lift_unary, ONES, XLEN, 0},
    {"cpopw", lift_unary, ONES, 32, 0},
    {"rev8", lift_unary, SWAP_BYTES, XLEN, 0},
    {"slli.uw", lift_shift_word, .bits = 32},
    {"rol", lift_rotate, .bits = XLEN},
    {"rolw", lift_rotate, .bits = 32},
    {"ror", lift_rotate, .bits = XLEN, .flags = NEGATED},
    {"rorw", lift_rotate, .bits = 32, .flags = NEGATED},
    {"rori", lift_rotate, .bits = XLEN, .flags = NEGATED | IMMEDIATE},
    {"roriw", lift_rotate, .bits = 32, .flags = NEGATED | IMMEDIATE},
    {"max", lift_extreme, RMW_MAX, XLEN, 0},
    {"maxu", lift_extreme, RMW_UMAX, XLEN, 0},
    {"min", lift_extreme, RMW_MIN, XLEN, 0},
    {"minu", lift_extreme, RMW_UMIN, XLEN, 0},
    {"czero.eqz", lift_zero_if, .bits = XLEN},
    {"czero.nez", lift_zero_if, .bits = XLEN, .flags = NEGATED},
};

bool riscv_lift_integer(Machine *machine)
{
    const RiscvRow *row = ASM_FIND_ROW(rows, machine->statement->mnemonic);
    if (!row && (row = ASM_FIND_ROW(extension_rows, machine->statement->mnemonic)))
        machine_endanger_reservation(machine);
    if (!row)
        return false;
    RiscvRow sized = *row;
    sized.bits = row->bits == XLEN ? machine_word_bits(machine) : row->bits;
    row->lift(machine, &sized);
    return true;
}
