/* Advanced SIMD, as far as compilers use it round atomics: to copy, fill and assemble data, and for
 * the arithmetic of small vectors. Apple writes "add.2d v0, v1, v2" for "add v0.2d, v1.2d, v2.2d".
 */
#include "lang/aarch64/decoder.h"

#include "program/bits.h"
#include "syntax/asm_lexer.h"

#include <string.h>

enum { VECTOR_REGISTERS = 32, VECTOR_BITS = 128 };

/* A whole vector, one lane of one, or a scalar register, which is a vector of one lane. */
typedef struct {
    A64Register reg;
    unsigned lane_bits;
    bool is_lane;
    unsigned index;
} Vector;

typedef struct VectorRow VectorRow;

typedef struct {
    A64Insn *insn;
    Scanner *scanner;
    const VectorRow *row;
    /* What follows the mnemonic's dot, or NULL. */
    const char *arrangement;
} VectorInsn;

struct VectorRow {
    const char *mnemonic;
    void (*lift)(VectorInsn *self);
    /* If this is OP_CONSTANT, `rmw` combines the lanes. */
    Operator op;
    RmwOperation rmw;
    bool inverts;
    bool is_signed;
};

static void read_arrangement(VectorInsn *self, Vector *vector)
{
    static const struct Arrangement {
        const char *name;
        unsigned lane_bits;
        /* 0 for one lane, whose index follows. */
        unsigned width;
    } arrangements[] = {
        {"8b", 8, 64},  {"16b", 8, 128}, {"4h", 16, 64}, {"8h", 16, 128},
        {"2s", 32, 64}, {"4s", 32, 128}, {"1d", 64, 64}, {"2d", 64, 128},
        {"b", 8},       {"h", 16},       {"s", 32},      {"d", 64},
    };
    const char *written = scanner_accept(self->scanner, ".") ? asm_accept_word(self->scanner, NULL)
                                                             : self->arrangement;
    g_autofree char *name = g_ascii_strdown(written ? written : "", -1);
    const struct Arrangement *found = ASM_FIND_ROW(arrangements, name);
    if (!found) {
        asm_unsupported(self->insn->statement, "this arrangement of a vector is not supported");
        return;
    }
    vector->lane_bits = found->lane_bits;
    vector->reg.width = found->width ? found->width : VECTOR_BITS;
}

static void accept_index(VectorInsn *self, Vector *vector)
{
    if (!scanner_accept(self->scanner, "["))
        return;
    vector->is_lane = true;
    vector->reg.width = VECTOR_BITS;
    vector->index =
        (unsigned)machine_scan_number(self->insn->machine, 0, VECTOR_BITS / vector->lane_bits - 1);
    scanner_expect(self->scanner, "]");
}

static bool accept_vector_name(Scanner *scanner, unsigned *number)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    if (!name || g_ascii_tolower(name[0]) != 'v' ||
        !asm_numbered_name(name + 1, "", VECTOR_REGISTERS, number))
        return false;
    *scanner = ahead;
    return true;
}

static Vector scan_vector(VectorInsn *self)
{
    unsigned number;
    if (!accept_vector_name(self->scanner, &number)) {
        A64Register scalar = a64_read_operand(self->insn, 'a').reg;
        return (Vector){scalar, scalar.width};
    }
    Vector vector = {a64_vector_register(self->insn->machine, number, VECTOR_BITS), 8};
    read_arrangement(self, &vector);
    accept_index(self, &vector);
    return vector;
}

static Vector next_vector(VectorInsn *self)
{
    scanner_expect(self->scanner, ",");
    return scan_vector(self);
}

static unsigned lane_count(Vector vector)
{
    return vector.is_lane ? 1 : vector.reg.width / vector.lane_bits;
}

/* An operand of one lane has it at every index. */
static const Expr *lane_of(const VectorInsn *self, Vector vector, unsigned index)
{
    if (!vector.reg.upper || vector.lane_bits == VECTOR_BITS)
        return a64_register_value(self->insn->thread, vector.reg);
    unsigned bit = vector.lane_bits * (vector.is_lane ? vector.index : index % lane_count(vector));
    return expr_extract(bit < 64 ? vector.reg.whole : vector.reg.upper, bit % 64, vector.lane_bits);
}

/* Each lane is truncated or zero-extended to fit. */
static void write_lanes(const VectorInsn *self, Vector target, const Expr *const *lanes)
{
    if (target.is_lane) {
        unsigned bit = target.lane_bits * target.index;
        const Expr *half = bit < 64 ? target.reg.whole : target.reg.upper;
        machine_assign(self->insn->machine, half,
                       expr_insert(half, expr_resize(lanes[0], target.lane_bits), bit % 64));
        return;
    }
    const Expr *value = expr_resize(lanes[0], target.lane_bits);
    for (unsigned i = 1; i < lane_count(target); i++)
        value = expr_concat(expr_resize(lanes[i], target.lane_bits), value);
    a64_write(self->insn, target.reg, value);
}

/* For an operation that treats all bits alike. */
static Vector in_doublewords(Vector vector)
{
    if (!vector.is_lane && lane_count(vector) > 1)
        vector.lane_bits = 64;
    return vector;
}

static const Expr *extended(const VectorInsn *self, const Expr *lane, unsigned width)
{
    return self->row->is_signed ? expr_resize_signed(lane, width) : expr_resize(lane, width);
}

static uint64_t next_immediate(VectorInsn *self)
{
    scanner_expect(self->scanner, ",");
    return a64_read_operand(self->insn, 'i').number;
}

/* Also DUP, which copies one lane to all, and those that narrow or widen each lane. */
static void lift_move(VectorInsn *self)
{
    Vector target = scan_vector(self);
    Vector source = next_vector(self);
    if (lane_count(source) > 1 && source.lane_bits == target.lane_bits) {
        source = in_doublewords(source);
        target = in_doublewords(target);
    }
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++) {
        lanes[i] = extended(self, lane_of(self, source, i), target.lane_bits);
        lanes[i] = self->row->inverts ? expr_not(lanes[i]) : lanes[i];
    }
    write_lanes(self, target, lanes);
}

/* "msl" shifts ones in. */
static const Expr *read_lane_constant(VectorInsn *self, Vector target)
{
    uint64_t number = next_immediate(self);
    if (scanner_accept(self->scanner, ",")) {
        bool shifts_ones = scanner_accept(self->scanner, "msl");
        if (!shifts_ones)
            scanner_expect(self->scanner, "lsl");
        scanner_accept(self->scanner, "#");
        unsigned shift = (unsigned)machine_scan_number(self->insn->machine, 0, 24);
        number = ((number + shifts_ones) << shift) - shifts_ones;
    }
    return thread_constant(self->insn->thread, target.lane_bits,
                           self->row->inverts ? ~number : number);
}

static void lift_fill(VectorInsn *self)
{
    Vector target = scan_vector(self);
    const Expr *constant = read_lane_constant(self, target);
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = constant;
    write_lanes(self, target, lanes);
}

static bool have_one_shape(VectorInsn *self, Vector left, Vector right)
{
    return (left.lane_bits == right.lane_bits && left.lane_bits <= 64) ||
           asm_unsupported(self->insn->statement, "the lanes of these vectors differ in size");
}

static const Expr *combine(const VectorRow *row, const Expr *left, const Expr *right)
{
    right = row->inverts ? expr_not(right) : right;
    if (row->op == OP_CONSTANT)
        return rmw_apply(row->rmw, left, right);
    return expr_resize_signed(expr_binary(row->op, left, right), left->width);
}

static void lift_binary(VectorInsn *self)
{
    const VectorRow *row = self->row;
    Vector target = scan_vector(self);
    Vector left = next_vector(self);
    Vector right = next_vector(self);
    if (!have_one_shape(self, target, left) || !have_one_shape(self, target, right))
        return;
    bool is_floating =
        row->op == OP_CONSTANT ? rmw_is_floating(row->rmw) : operator_is_floating(row->op);
    if (is_floating && target.lane_bits < 16) {
        asm_unsupported(self->insn->statement, "no float has 8 bits");
        return;
    }
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = combine(row, lane_of(self, left, i), lane_of(self, right, i));
    write_lanes(self, target, lanes);
}

/* Also the forms that widen each lane first. */
static void lift_shift(VectorInsn *self)
{
    Vector target = scan_vector(self);
    Vector source = next_vector(self);
    uint64_t amount = next_immediate(self);
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = expr_with_constant(
            self->row->op, extended(self, lane_of(self, source, i), target.lane_bits), amount);
    write_lanes(self, target, lanes);
}

static void lift_count_ones(VectorInsn *self)
{
    Vector target = scan_vector(self);
    Vector source = next_vector(self);
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = expr_count_ones(lane_of(self, source, i));
    write_lanes(self, target, lanes);
}

static void lift_sum_of_lanes(VectorInsn *self)
{
    Vector target = scan_vector(self);
    Vector source = next_vector(self);
    const Expr *sum = extended(self, lane_of(self, source, 0), target.lane_bits);
    for (unsigned i = 1; i < lane_count(source); i++)
        sum = expr_binary(OP_ADD, sum, extended(self, lane_of(self, source, i), target.lane_bits));
    if (lane_count(target) == 1)
        write_lanes(self, target, &sum);
    else
        asm_unknown_instruction(self->insn->statement);
}

static void lift_extract(VectorInsn *self)
{
    Vector target = scan_vector(self);
    Vector low = next_vector(self);
    Vector high = next_vector(self);
    uint64_t first = next_immediate(self) % lane_count(target);
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = lane_of(self, first + i < lane_count(target) ? low : high, (unsigned)first + i);
    write_lanes(self, target, lanes);
}

/* "{ v0.s }[1], [x0]". Other forms move whole registers, or interleave several. */
static Vector read_listed_lane(VectorInsn *self, A64Operand *address, bool needs_index)
{
    scanner_expect(self->scanner, "{");
    Vector vector = scan_vector(self);
    if (scanner_accept(self->scanner, "}"))
        accept_index(self, &vector);
    if (!self->insn->machine->call || vector.is_lane != needs_index || !vector.reg.upper ||
        vector.lane_bits > 64)
        asm_unsupported(self->insn->statement, "vectors are out of scope");
    scanner_expect(self->scanner, ",");
    *address = a64_read_operand(self->insn, 'b');
    return vector;
}

/* LD1R fills every lane with what it loads. */
static void lift_load_lane(VectorInsn *self)
{
    A64Operand address;
    Vector target = read_listed_lane(self, &address, !g_str_has_suffix(self->row->mnemonic, "r"));
    const Expr *loaded = thread_temporary(self->insn->thread, target.lane_bits);
    emit_load(self->insn->thread, self->insn->position, loaded, address.value);
    const Expr *lanes[VECTOR_BITS / 8];
    for (unsigned i = 0; i < lane_count(target); i++)
        lanes[i] = loaded;
    write_lanes(self, target, lanes);
}

static void lift_store_lane(VectorInsn *self)
{
    A64Operand address;
    Vector source = read_listed_lane(self, &address, true);
    emit_store(self->insn->thread, self->insn->position, address.value, lane_of(self, source, 0));
}

static const VectorRow rows[] = {
    {"mov", lift_move},
    {"fmov", lift_move},
    {"ins", lift_move},
    {"umov", lift_move},
    {"smov", lift_move, .is_signed = true},
    {"dup", lift_move},
    {"xtn", lift_move},
    {"uxtl", lift_move},
    {"sxtl", lift_move, .is_signed = true},
    {"mvn", lift_move, .inverts = true},
    {"not", lift_move, .inverts = true},
    {"movi", lift_fill},
    {"mvni", lift_fill, .inverts = true},
    {"ext", lift_extract},

    {"add", lift_binary, OP_ADD},
    {"sub", lift_binary, OP_SUB},
    {"mul", lift_binary, OP_MUL},
    {"and", lift_binary, OP_AND},
    {"bic", lift_binary, OP_AND, .inverts = true},
    {"orr", lift_binary, OP_OR},
    {"orn", lift_binary, OP_OR, .inverts = true},
    {"eor", lift_binary, OP_XOR},
    {"cmeq", lift_binary, OP_EQ},
    {"smax", lift_binary, .rmw = RMW_MAX},
    {"smin", lift_binary, .rmw = RMW_MIN},
    {"umax", lift_binary, .rmw = RMW_UMAX},
    {"umin", lift_binary, .rmw = RMW_UMIN},
    {"fadd", lift_binary, .rmw = RMW_FADD},
    {"fsub", lift_binary, .rmw = RMW_FSUB},
    {"fmul", lift_binary, OP_FMUL},
    {"fmaxnm", lift_binary, .rmw = RMW_FMAX},
    {"fminnm", lift_binary, .rmw = RMW_FMIN},
    {"fmax", lift_binary, .rmw = RMW_FMAXIMUM},
    {"fmin", lift_binary, .rmw = RMW_FMINIMUM},
    {"shl", lift_shift, OP_SHL},
    {"shll", lift_shift, OP_SHL},
    {"ushll", lift_shift, OP_SHL},
    {"sshll", lift_shift, OP_SHL, .is_signed = true},
    {"ushr", lift_shift, OP_LSHR},
    {"sshr", lift_shift, OP_ASHR},
    {"cnt", lift_count_ones},
    {"addv", lift_sum_of_lanes},
    {"uaddlv", lift_sum_of_lanes},

    {"ld1", lift_load_lane},
    {"ld1r", lift_load_lane},
    {"st1", lift_store_lane},
};

static bool names_vector(Scanner operands)
{
    unsigned number;
    do {
        scanner_accept(&operands, "{");
        if (accept_vector_name(&operands, &number))
            return !scanner_sees(&operands, "@");
        asm_skip_until(&operands, ",");
    } while (scanner_accept(&operands, ","));
    return false;
}

bool a64_decode_vector(A64Insn *insn)
{
    Statement *statement = insn->statement;
    const char *dot = strchr(statement->mnemonic, '.');
    g_autofree char *stem = g_strndup(statement->mnemonic, strcspn(statement->mnemonic, "."));
    VectorInsn self = {insn, &statement->operands, ASM_FIND_ROW(rows, stem), dot ? dot + 1 : NULL};
    if (!self.row || (self.row->lift != lift_fill && !names_vector(statement->operands)))
        return false;
    Scanner ahead = statement->operands;
    machine_spell(insn->machine, "%s", scanner_take_until(&ahead, "/;"));
    self.row->lift(&self);
    return true;
}
