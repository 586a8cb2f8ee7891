#include "lang/ptx/instruction.h"

enum { MAX_PACKED_PARTS = 4 };

static const PtxType plain_bits = {"b", TYPE_BITS, 64};

/* How many elements the vector operand that is next has; 0 if it is not a vector. Passes its '{'.
 */
static unsigned open_vector(Instruction *instruction, PtxType type)
{
    Scanner ahead = *instruction->operands;
    if (instruction->operands_read > 0)
        scanner_accept(&ahead, ",");
    if (!scanner_accept(&ahead, "{"))
        return 0;
    ptx_open_vector(instruction);

    unsigned count = 1;
    for (const char *text = scanner_take_until(&ahead, "}"); *text; text++)
        count += *text == ',';
    if ((count == 2 || count == MAX_PACKED_PARTS) && type.width / count >= 8)
        return count;
    ptx_malformed(instruction, "cannot be divided into that many parts");
    return 0;
}

static void lift_unpack(Instruction *instruction, PtxType type, unsigned count)
{
    const Expr *destinations[MAX_PACKED_PARTS];
    instruction->writes_b128 = false;
    for (unsigned i = 0; i < count; i++)
        destinations[i] = ptx_read_destination(instruction);
    ptx_close_vector(instruction);
    const Expr *whole = emit_snapshot(instruction->thread, instruction->position,
                                      ptx_read_source(instruction, type));
    unsigned width = type.width / count;
    for (unsigned i = 0; i < count; i++)
        ptx_write(instruction, destinations[i], expr_extract(whole, i * width, width), plain_bits);
}

static const Expr *read_packed(Instruction *instruction, PtxType type)
{
    unsigned count = open_vector(instruction, type);
    if (count == 0)
        return ptx_read_source(instruction, type);
    const Expr *whole = ptx_read_bits(instruction, type.width / count);
    for (unsigned i = 1; i < count; i++)
        whole = expr_concat(ptx_read_bits(instruction, type.width / count), whole);
    ptx_close_vector(instruction);
    return whole;
}

void ptx_lift_move(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    unsigned count = open_vector(instruction, type);
    if (count > 0) {
        lift_unpack(instruction, type, count);
        return;
    }
    const Expr *destination = ptx_read_destination(instruction);
    ptx_write(instruction, destination, read_packed(instruction, type), type);
}

void ptx_lift_convert(Instruction *instruction)
{
    PtxType to = ptx_take_type(instruction);
    PtxType from = ptx_take_type(instruction);
    if (!from.name || (to.kind == TYPE_FLOAT) != (from.kind == TYPE_FLOAT)) {
        ptx_unsupported_form(instruction);
        return;
    }
    if (to.kind == TYPE_FLOAT)
        ptx_take(instruction, "rn");
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *value = ptx_read_source(instruction, from);
    if (from.kind == TYPE_FLOAT)
        value = expr_float_convert(value, to.width);
    else if (from.kind == TYPE_SIGNED)
        value = expr_resize_signed(value, to.width);
    else
        value = expr_resize(value, to.width);
    ptx_write(instruction, destination, value, to);
}

/* An object has the same address in every space, so only the kind of pointer changes. */
void ptx_lift_convert_address(Instruction *instruction)
{
    bool is_from_generic = ptx_take(instruction, "to");
    PtxSpace space = ptx_take_space(instruction);
    PtxType type = ptx_take_type(instruction);
    if (space == SPACE_GENERIC || space == SPACE_PARAMETER)
        ptx_unsupported_form(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *address = ptx_read_source(instruction, type);
    instruction->decoder->remarks->narrows_pointer |= is_from_generic;
    instruction->pointer_space = (is_from_generic ? space : SPACE_GENERIC) + 1;
    ptx_write(instruction, destination, address, type);
}

static PtxType take_field_type(Instruction *instruction)
{
    PtxType type = ptx_take_type(instruction);
    if (type.width >= 32 && type.kind != TYPE_FLOAT)
        return type;
    ptx_malformed(instruction, "needs an integer type of 32 or 64 bits");
    return plain_bits;
}

/* Only the low byte of a field's position or length counts. */
static const Expr *read_field_bound(Instruction *instruction, PtxType type)
{
    return expr_resize(expr_resize(ptx_read_bits(instruction, 32), 8), type.width);
}

static const Expr *low_ones(const Expr *length)
{
    return expr_not(expr_binary(OP_SHL, expr_constant_like(length, UINT64_MAX), length));
}

void ptx_lift_extract_field(Instruction *instruction)
{
    PtxType type = take_field_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *whole = ptx_read_source(instruction, type);
    const Expr *start = read_field_bound(instruction, type);
    const Expr *length = read_field_bound(instruction, type);
    const Expr *field;
    if (type.kind == TYPE_SIGNED) {
        const Expr *width = expr_constant_like(length, type.width);
        const Expr *spare = rmw_apply(RMW_USUB_SAT, width, length);
        const Expr *lowered = expr_binary(OP_ASHR, whole, start);
        field = expr_binary(OP_ASHR, expr_binary(OP_SHL, lowered, spare), spare);
    } else {
        field = expr_binary(OP_AND, expr_binary(OP_LSHR, whole, start), low_ones(length));
    }
    ptx_write(instruction, destination, field, type);
}

void ptx_lift_insert_field(Instruction *instruction)
{
    PtxType type = take_field_type(instruction);
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *field = ptx_read_source(instruction, type);
    const Expr *whole = ptx_read_source(instruction, type);
    const Expr *start = read_field_bound(instruction, type);
    const Expr *mask = expr_binary(OP_SHL, low_ones(read_field_bound(instruction, type)), start);
    const Expr *kept = expr_binary(OP_AND, whole, expr_not(mask));
    const Expr *placed = expr_binary(OP_AND, expr_binary(OP_SHL, field, start), mask);
    ptx_write(instruction, destination, expr_binary(OP_OR, kept, placed), type);
}

/* Three bits of the selector choose one of eight bytes, and the fourth asks for its sign alone. */
static const Expr *permuted_byte(const Expr *bytes, const Expr *selector, unsigned index)
{
    const Expr *chosen = expr_resize(expr_extract(selector, 4 * index, 3), 64);
    const Expr *byte =
        expr_resize(expr_binary(OP_LSHR, bytes, expr_with_constant(OP_SHL, chosen, 3)), 8);
    return expr_select(expr_extract(selector, 4 * index + 3, 1),
                       expr_with_constant(OP_ASHR, byte, 7), byte);
}

void ptx_lift_permute(Instruction *instruction)
{
    if (!ptx_take(instruction, "b32"))
        ptx_malformed(instruction, "needs the type .b32");
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *low = ptx_read_bits(instruction, 32);
    const Expr *bytes = expr_concat(ptx_read_bits(instruction, 32), low);
    const Expr *selector = ptx_read_bits(instruction, 32);
    const Expr *value = permuted_byte(bytes, selector, 0);
    for (unsigned i = 1; i < 4; i++)
        value = expr_concat(permuted_byte(bytes, selector, i), value);
    ptx_write(instruction, destination, value, plain_bits);
}
