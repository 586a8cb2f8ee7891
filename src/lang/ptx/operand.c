#include "lang/grid.h"
#include "lang/ptx/instruction.h"
#include "program/arithmetic.h"
#include "syntax/value.h"

void ptx_next_operand(Instruction *instruction)
{
    ptx_refuse_other_qualifiers(instruction);
    if (instruction->operands_read++ > 0)
        scanner_expect(instruction->operands, ",");
}

static const Expr *zero(const Instruction *instruction, unsigned width)
{
    return thread_constant(instruction->thread, width, 0);
}

static void fail_unknown_name(Instruction *instruction, Position position, const char *name)
{
    scanner_fail_at(instruction->operands, ERROR_UNSUPPORTED, position,
                    "'%s' is not a register or a variable that is known here", name);
}

const Expr *ptx_read_destination(Instruction *instruction)
{
    ptx_next_operand(instruction);
    Scanner *scanner = instruction->operands;
    Position position = scanner_position(scanner);
    if (scanner_accept(scanner, "_"))
        return thread_temporary(instruction->thread, MAX_WIDTH);
    bool is_braced = scanner_accept(scanner, "{");
    const char *name = ptx_accept_name(scanner);
    if (is_braced)
        scanner_expect(scanner, "}");
    const Expr *found = name ? ptx_find_register(instruction, name, true) : NULL;
    if (!name)
        scanner_fail_expected(scanner, "a register");
    else if (!found)
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is not a register", name);
    return found ? found : thread_temporary(instruction->thread, MAX_WIDTH);
}

static bool fits(Instruction *instruction, const Expr *holder, unsigned width)
{
    if (holder->width < width)
        ptx_malformed(instruction, "names a register that is narrower than its type");
    return holder->width >= width;
}

void ptx_write(Instruction *instruction, const Expr *destination, const Expr *value, PtxType type)
{
    if (!fits(instruction, destination, value->width))
        return;
    emit_assign(instruction->thread, instruction->position, destination,
                type.kind == TYPE_SIGNED ? expr_resize_signed(value, destination->width)
                                         : expr_resize(value, destination->width));
    bool is_pointer = !instruction->row->drops_pointer && !instruction->mixes_spaces;
    unsigned space = is_pointer ? instruction->pointer_space : 0;
    g_hash_table_insert(instruction->decoder->pointer_spaces, (Expr *)destination,
                        GUINT_TO_POINTER(space));
}

static unsigned pointer_space_of(const Instruction *instruction, const Expr *holder)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(instruction->decoder->pointer_spaces, holder));
}

static void follow_pointer(Instruction *instruction, const Expr *holder)
{
    unsigned space = pointer_space_of(instruction, holder);
    if (instruction->pointer_space == 0)
        instruction->pointer_space = space;
    else if (space != 0 && space != instruction->pointer_space)
        instruction->mixes_spaces = true;
}

/* "0f" and 8 hexadecimal digits, or "0d" and 16, are the bits of a float or a double. */
static bool accept_float_bits(Scanner *scanner, unsigned *width, uint64_t *bits)
{
    if (scanner_peek(scanner) != '0' || scanner->end - scanner->at < 2)
        return false;
    const char *text = scanner->source->text + scanner->at;
    char letter = g_ascii_tolower(text[1]);
    if (letter != 'f' && letter != 'd')
        return false;
    *width = letter == 'f' ? 32 : 64;
    *bits = 0;
    size_t length = 2 + *width / 4;
    for (size_t i = 2; i < length; i++) {
        if (scanner->at + i >= scanner->end || !g_ascii_isxdigit(text[i]))
            return scanner_fail(scanner, "'0%c' takes %u hexadecimal digits", text[1], *width / 4);
        *bits = *bits << 4 | (unsigned)g_ascii_xdigit_value(text[i]);
    }
    scanner->at += length;
    return true;
}

static const Expr *accept_constant(Instruction *instruction, PtxType type)
{
    Scanner *scanner = instruction->operands;
    Position position = scanner_position(scanner);
    bool wants_float = type.kind == TYPE_FLOAT;
    unsigned width = 0;
    Literal literal = {0};
    uint64_t float_bits = 0;
    if (accept_float_bits(scanner, &width, &float_bits)) {
        literal.bits = float_bits;
        if (width != type.width && wants_float)
            literal.bits = float_to_bits(float_from_bits(literal.bits, width), type.width);
        else if (width != type.width)
            scanner_fail_at(scanner, ERROR_INPUT, position, "this float is not of the type needed");
    } else if (!literal_accept(scanner, &literal)) {
        return NULL;
    } else if (wants_float) {
        literal.bits = float_to_bits(literal_as_double(&literal), type.width);
    } else if (literal.is_float) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "expected an integer");
    }
    return thread_constant(instruction->thread, type.width, literal.bits);
}

static const Expr *find_variable(Instruction *instruction, const char *name, PtxSpace space,
                                 bool is_accessed, unsigned *width)
{
    const PtxHost *host = instruction->decoder->host;
    const Expr *local = g_hash_table_lookup(instruction->decoder->locals, name);
    if (local)
        return local;
    if (!host->find_variable || *name == '%')
        return NULL;
    return host->find_variable(host->context, instruction->statement, name, space, is_accessed,
                               width);
}

/* Takes the ".x" that may follow the name. NULL if there is no such register. */
static const Expr *find_special_register(Instruction *instruction, const char *name, unsigned width)
{
    const GridQuantity *quantity = grid_quantity(g_str_equal(name, "WARP_SZ") ? "warpsize"
                                                 : *name == '%'               ? name + 1
                                                                              : "");
    if (!quantity || !instruction->decoder->host->is_compiled)
        return NULL;
    if (!grid_has_dimensions(quantity))
        return grid_value(instruction->thread, quantity, 0, width);
    static const char *const components[GRID_DIMENSIONS] = {".x", ".y", ".z"};
    for (unsigned i = 0; i < GRID_DIMENSIONS; i++) {
        if (scanner_accept(instruction->operands, components[i]))
            return grid_value(instruction->thread, quantity, i, width);
    }
    return NULL;
}

static const Expr *read_value(Instruction *instruction, PtxType type)
{
    Scanner *scanner = instruction->operands;
    const Expr *constant = accept_constant(instruction, type);
    if (constant)
        return constant;

    Position position = scanner_position(scanner);
    const char *name = ptx_accept_name(scanner);
    if (!name) {
        scanner_fail_expected(scanner, "a register or a number");
        return zero(instruction, type.width);
    }
    const Expr *holder = ptx_find_register(instruction, name, false);
    if (holder) {
        fits(instruction, holder, type.width);
        follow_pointer(instruction, holder);
        return expr_resize(holder, type.width);
    }
    const Expr *special = find_special_register(instruction, name, type.width);
    if (special)
        return special;
    const Expr *address = find_variable(instruction, name, SPACE_GENERIC, false, NULL);
    if (!address)
        fail_unknown_name(instruction, position, name);
    return address ? expr_resize(address, type.width) : zero(instruction, type.width);
}

const Expr *ptx_read_source(Instruction *instruction, PtxType type)
{
    ptx_next_operand(instruction);
    /* Triton writes a scalar as a vector of one. */
    bool is_braced = scanner_accept(instruction->operands, "{");
    const Expr *value = read_value(instruction, type);
    if (is_braced)
        scanner_expect(instruction->operands, "}");
    return value;
}

const Expr *ptx_read_bits(Instruction *instruction, unsigned width)
{
    return ptx_read_source(instruction, (PtxType){"b", TYPE_BITS, width});
}

const Expr *ptx_read_predicate(Instruction *instruction)
{
    if (instruction->operands_read++ > 0)
        scanner_expect(instruction->operands, ",");
    bool is_negated = scanner_accept(instruction->operands, "!");
    const Expr *value = read_value(instruction, (PtxType){"pred", TYPE_BITS, 1});
    return is_negated ? expr_not(value) : value;
}

/* llc writes a negative offset as "+-12". */
static uint64_t read_offset(Scanner *scanner)
{
    Literal offset = {0};
    if ((scanner_accept(scanner, "+") || scanner_sees(scanner, "-")) &&
        (!literal_accept(scanner, &offset) || offset.is_float))
        scanner_fail_expected(scanner, "an offset in bytes");
    return offset.bits;
}

/* Global addresses are generic ones too, and a CTA's shared memory is part of its cluster's. */
static bool needs_conversion(PtxSpace from, PtxSpace to)
{
    return from != to && !(from == SPACE_GLOBAL && to == SPACE_GENERIC) &&
           !(from == SPACE_SHARED && to == SPACE_CLUSTER_SHARED);
}

/* An object has one address here, but on the device each space has its own. Without this check,
 * code that confuses them would pass for correct. */
static void check_space(Instruction *instruction, const Expr *holder, PtxSpace space)
{
    unsigned known = pointer_space_of(instruction, holder);
    if (known > 0 && !instruction->decoder->host->is_launched &&
        needs_conversion((PtxSpace)(known - 1), space))
        emit_instr(instruction->thread, INSTR_FAULT, instruction->position)->message =
            "the address is of another state space, and no 'cvta' converts it";
}

static const Expr *read_base(Instruction *instruction, PtxSpace space, PtxType *type)
{
    Scanner *scanner = instruction->operands;
    Position position = scanner_position(scanner);
    const char *name = ptx_accept_name(scanner);
    if (!name) {
        scanner_fail_expected(scanner, "a location or a register that holds an address");
        return zero(instruction, 64);
    }
    const Expr *holder = ptx_find_register(instruction, name, false);
    if (holder) {
        check_space(instruction, holder, space);
        return holder;
    }
    unsigned width = type->name ? type->width : 0;
    const Expr *address = find_variable(instruction, name, space, true, &width);
    if (!address) {
        fail_unknown_name(instruction, position, name);
        return zero(instruction, 64);
    }
    type->width = width;
    return address;
}

const Expr *ptx_read_address(Instruction *instruction, PtxSpace space, PtxType *type)
{
    ptx_next_operand(instruction);
    Scanner *scanner = instruction->operands;
    if (!scanner_accept(scanner, "["))
        return read_base(instruction, space, type);
    const Expr *base = read_base(instruction, space, type);
    uint64_t offset = read_offset(scanner);
    scanner_expect(scanner, "]");
    return offset == 0 ? base : expr_with_constant(OP_ADD, base, offset);
}

const PtxParameter *ptx_read_parameter(Instruction *instruction, unsigned bytes, unsigned *offset)
{
    ptx_next_operand(instruction);
    Scanner *scanner = instruction->operands;
    scanner_expect(scanner, "[");
    Position position = scanner_position(scanner);
    const PtxParameter *parameter = ptx_find_parameter(instruction, ptx_accept_name(scanner));
    uint64_t start = read_offset(scanner);
    scanner_expect(scanner, "]");

    if (!parameter || start >= parameter->bytes || start + bytes > parameter->bytes ||
        start % bytes != 0) {
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position,
                        "this is not an aligned part of one of the function's parameters");
        return NULL;
    }
    instruction->pointer_space = parameter->is_pointer ? parameter->space + 1 : 0;
    *offset = (unsigned)start;
    return parameter;
}

void ptx_open_vector(Instruction *instruction)
{
    ptx_next_operand(instruction);
    scanner_expect(instruction->operands, "{");
    instruction->operands_read = 0;
}

void ptx_close_vector(Instruction *instruction)
{
    scanner_expect(instruction->operands, "}");
}
