/* vector.c: VSX and VMX, as far as compilers use them to copy, fill and assemble data.
 *
 * As in the ISA, elements count from the most significant in either byte order. */
#include "lang/ppc/decoder.h"

enum {
    /* Its registers are numbered as VMX's, which are the upper 32 of VSX's. */
    VMX = 1 << 0,
    INDEXED = 1 << 1,
    PREFIXED = 1 << 2,
    NOT_SECOND = 1 << 3,
    NOT_RESULT = 1 << 4,
    /* It takes the second half of each source. */
    LOW = 1 << 5,
    /* It has one source, which stands for two. */
    UNARY = 1 << 6,
};

enum { VECTOR_BITS = 128, MAX_ELEMENTS = 16, FIRST_VMX = 32 };

static unsigned read_vsr(Machine *machine, const PpcRow *row)
{
    return row->flags & VMX ? FIRST_VMX + ppc_read_register_number(machine, "v", 32)
                            : ppc_read_register_number(machine, "vs", 64);
}

static const Expr *element(Machine *machine, unsigned number, unsigned index, unsigned bits)
{
    unsigned low_bit = VECTOR_BITS - bits * (index + 1);
    return expr_extract(low_bit < 64 ? ppc_second_doubleword(machine, number)
                                     : ppc_fpr(machine, number, 64),
                        low_bit % 64, bits);
}

static void write_elements(Machine *machine, unsigned number, const Expr *const *elements)
{
    unsigned per_half = 64 / elements[0]->width;
    const Expr *halves[2];
    for (unsigned half = 0; half < 2; half++) {
        const Expr *value = *elements++;
        for (unsigned i = 1; i < per_half; i++)
            value = expr_concat(value, *elements++);
        halves[half] = machine_snapshot(machine, value);
    }
    ppc_set_fpr(machine, number, halves[0]);
    machine_assign(machine, ppc_second_doubleword(machine, number), halves[1]);
}

static void splat(Machine *machine, unsigned number, const Expr *value)
{
    const Expr *elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < MAX_ELEMENTS; i++)
        elements[i] = value;
    write_elements(machine, number, elements);
}

/* Both doublewords get the double that equals the single, which stays known as a single. */
static void splat_single(Machine *machine, unsigned number, uint64_t single)
{
    ppc_set_fpr(machine, number, thread_constant(machine->thread, 32, single));
    machine_assign(machine, ppc_second_doubleword(machine, number), ppc_fpr(machine, number, 64));
}

static const Expr *read_address(Machine *machine, const PpcRow *row)
{
    if (!machine->call)
        asm_unsupported(machine->statement, "Fenceline does not model vectors in a test's memory");
    const Expr *address = row->flags & PREFIXED
                              ? ppc_read_prefixed_address(machine).address
                              : ppc_read_address(machine, row->flags & INDEXED).address;
    if (machine->call && row->flags & VMX)
        call_unsupported_if(
            machine->call, machine_position(machine),
            expr_is_nonzero(expr_with_constant(OP_AND, address, VECTOR_BITS / 8 - 1)),
            "an lvx or stvx that drops the low bits of its address is not modelled");
    return address;
}

/* An instruction moves elements of `row->bits`, each in the processor's byte order. These two give
 * the register's doubleword that is at that index in memory, and turn one into the other. */
static unsigned doubleword_at(const Machine *machine, const PpcRow *row, unsigned index)
{
    return row->bits == VECTOR_BITS && machine->call && !machine->call->is_big_endian ? 1 - index
                                                                                      : index;
}

static const Expr *reorder(const Machine *machine, const PpcRow *row, const Expr *doubleword)
{
    return row->bits == 32 && machine->call && !machine->call->is_big_endian
               ? expr_concat(expr_resize(doubleword, 32), expr_extract(doubleword, 32, 32))
               : doubleword;
}

static const Expr *load(Machine *machine, const Expr *address, unsigned bits)
{
    const Expr *loaded = thread_temporary(machine->thread, bits);
    emit_load(machine->thread, machine_position(machine), loaded, address)->tags =
        tags_of(TEARING_TAG);
    return loaded;
}

static void lift_load(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    const Expr *address = read_address(machine, row);
    const Expr *doublewords[2];
    for (unsigned i = 0; i < 2; i++)
        doublewords[doubleword_at(machine, row, i)] = reorder(
            machine, row, load(machine, expr_with_constant(OP_ADD, address, (Bits)8 * i), 64));
    write_elements(machine, target, doublewords);
}

static void lift_load_splat(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    splat(machine, target, load(machine, read_address(machine, row), row->bits));
}

static void lift_store(Machine *machine, const PpcRow *row)
{
    unsigned source = read_vsr(machine, row);
    const Expr *address = read_address(machine, row);
    for (unsigned i = 0; i < 2; i++) {
        const Expr *value =
            reorder(machine, row, element(machine, source, doubleword_at(machine, row, i), 64));
        emit_store(machine->thread, machine_position(machine),
                   expr_with_constant(OP_ADD, address, (Bits)8 * i), value)
            ->tags = tags_of(TEARING_TAG);
    }
}

typedef struct {
    unsigned target;
    unsigned sources[2];
} Operands;

static Operands read_operands(Machine *machine, const PpcRow *row)
{
    Operands operands = {read_vsr(machine, row)};
    operands.sources[0] = read_vsr(machine, row);
    operands.sources[1] = row->flags & UNARY ? operands.sources[0] : read_vsr(machine, row);
    return operands;
}

/* Compilers copy and clear a float in this way, and a single should stay known as one. */
static bool lift_idiom(Machine *machine, const PpcRow *row, Operands operands)
{
    if (operands.sources[0] != operands.sources[1] || row->flags & (NOT_SECOND | NOT_RESULT))
        return false;
    if (row->op == OP_OR)
        ppc_copy_vsr(machine, operands.target, operands.sources[0]);
    else if (row->op == OP_XOR)
        splat_single(machine, operands.target, 0);
    return row->op == OP_OR || row->op == OP_XOR;
}

static void lift_binary(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    if (lift_idiom(machine, row, operands))
        return;
    const Expr *elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < VECTOR_BITS / row->bits; i++) {
        const Expr *right = element(machine, operands.sources[1], i, row->bits);
        elements[i] = expr_binary(row->op, element(machine, operands.sources[0], i, row->bits),
                                  row->flags & NOT_SECOND ? expr_not(right) : right);
        elements[i] = row->flags & NOT_RESULT ? expr_not(elements[i]) : elements[i];
    }
    write_elements(machine, operands.target, elements);
}

static void lift_permute_doublewords(Machine *machine, const PpcRow *row)
{
    enum { SWAP = 2 };
    Operands operands = read_operands(machine, row);
    unsigned choice = row->flags & UNARY ? SWAP : machine_read_below(machine, 4);
    const Expr *doublewords[] = {element(machine, operands.sources[0], choice / 2, 64),
                                 element(machine, operands.sources[1], choice % 2, 64)};
    write_elements(machine, operands.target, doublewords);
}

static void lift_merge(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    unsigned count = VECTOR_BITS / row->bits;
    const Expr *elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        elements[i] = element(machine, operands.sources[i % 2],
                              (row->flags & LOW ? count + i : i) / 2, row->bits);
    write_elements(machine, operands.target, elements);
}

static void lift_shift_elements(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    unsigned count = VECTOR_BITS / row->bits;
    unsigned shift = machine_read_below(machine, count);
    const Expr *elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        elements[i] =
            element(machine, operands.sources[i + shift >= count], (i + shift) % count, row->bits);
    write_elements(machine, operands.target, elements);
}

static void lift_unpack_words(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    const Expr *doublewords[2];
    for (unsigned i = 0; i < 2; i++)
        doublewords[i] = expr_resize_signed(
            element(machine, operands.sources[0], row->flags & LOW ? 2 + i : i, 32), 64);
    write_elements(machine, operands.target, doublewords);
}

static void lift_extend_doublewords(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    const Expr *doublewords[2];
    for (unsigned i = 0; i < 2; i++)
        doublewords[i] = expr_resize_signed(
            expr_resize(element(machine, operands.sources[0], i, 64), row->bits), 64);
    write_elements(machine, operands.target, doublewords);
}

static void lift_splat_element(Machine *machine, const PpcRow *row)
{
    Operands operands = read_operands(machine, row);
    unsigned index = machine_read_below(machine, VECTOR_BITS / row->bits);
    splat(machine, operands.target, element(machine, operands.sources[0], index, row->bits));
}

static uint64_t read_immediate(Machine *machine)
{
    machine_next_operand(machine);
    return (uint64_t)machine_scan_immediate(machine, INT32_MIN, UINT32_MAX);
}

static void lift_splat_immediate(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    splat(machine, target, thread_constant(machine->thread, row->bits, read_immediate(machine)));
}

static void lift_splat_float(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    splat_single(machine, target, read_immediate(machine));
}

static void lift_splat_gpr(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    splat(machine, target, expr_resize(ppc_read_gpr(machine), row->bits));
}

static void lift_move_from_gprs(Machine *machine, const PpcRow *row)
{
    unsigned target = read_vsr(machine, row);
    const Expr *doublewords[2] = {ppc_read_base(machine)};
    doublewords[1] = ppc_read_gpr(machine);
    write_elements(machine, target, doublewords);
}

static void lift_move_second_to_gpr(Machine *machine, const PpcRow *row)
{
    const Expr *target = ppc_read_gpr(machine);
    machine_assign(machine, target, element(machine, read_vsr(machine, row), 1, 64));
}

static const PpcRow rows[] = {
    {"lxvd2x", lift_load, .bits = 64, .flags = INDEXED},
    {"lxvw4x", lift_load, .bits = 32, .flags = INDEXED},
    {"lxv", lift_load, .bits = 128},
    {"lxvx", lift_load, .bits = 128, .flags = INDEXED},
    {"plxv", lift_load, .bits = 128, .flags = PREFIXED},
    {"lvx", lift_load, .bits = 128, .flags = VMX | INDEXED},
    {"lxvdsx", lift_load_splat, .bits = 64, .flags = INDEXED},
    {"lxvwsx", lift_load_splat, .bits = 32, .flags = INDEXED},
    {"stxvd2x", lift_store, .bits = 64, .flags = INDEXED},
    {"stxvw4x", lift_store, .bits = 32, .flags = INDEXED},
    {"stxv", lift_store, .bits = 128},
    {"stxvx", lift_store, .bits = 128, .flags = INDEXED},
    {"pstxv", lift_store, .bits = 128, .flags = PREFIXED},
    {"stvx", lift_store, .bits = 128, .flags = VMX | INDEXED},

    {"xxlor", lift_binary, OP_OR, .bits = 64},
    {"xxlorc", lift_binary, OP_OR, 64, .flags = NOT_SECOND},
    {"xxlnor", lift_binary, OP_OR, 64, .flags = NOT_RESULT},
    {"xxland", lift_binary, OP_AND, .bits = 64},
    {"xxlandc", lift_binary, OP_AND, 64, .flags = NOT_SECOND},
    {"xxlnand", lift_binary, OP_AND, 64, .flags = NOT_RESULT},
    {"xxlxor", lift_binary, OP_XOR, .bits = 64},
    {"xxleqv", lift_binary, OP_XOR, 64, .flags = NOT_RESULT},
    {"vmr", lift_binary, OP_OR, 64, .flags = VMX | UNARY},
    {"vor", lift_binary, OP_OR, 64, .flags = VMX},
    {"vand", lift_binary, OP_AND, 64, .flags = VMX},
    {"vxor", lift_binary, OP_XOR, 64, .flags = VMX},
    {"vaddubm", lift_binary, OP_ADD, 8, .flags = VMX},
    {"vadduhm", lift_binary, OP_ADD, 16, .flags = VMX},
    {"vadduwm", lift_binary, OP_ADD, 32, .flags = VMX},
    {"vaddudm", lift_binary, OP_ADD, 64, .flags = VMX},
    {"vsububm", lift_binary, OP_SUB, 8, .flags = VMX},
    {"vsubuhm", lift_binary, OP_SUB, 16, .flags = VMX},
    {"vsubuwm", lift_binary, OP_SUB, 32, .flags = VMX},
    {"vsubudm", lift_binary, OP_SUB, 64, .flags = VMX},

    {"xxpermdi", .lift = lift_permute_doublewords},
    {"xxswapd", lift_permute_doublewords, .flags = UNARY},
    {"xxmrghd", lift_merge, .bits = 64},
    {"xxmrgld", lift_merge, .bits = 64, .flags = LOW},
    {"xxmrghw", lift_merge, .bits = 32},
    {"xxmrglw", lift_merge, .bits = 32, .flags = LOW},
    {"vmrghw", lift_merge, .bits = 32, .flags = VMX},
    {"vmrglw", lift_merge, .bits = 32, .flags = VMX | LOW},
    {"xxsldwi", lift_shift_elements, .bits = 32},
    {"vsldoi", lift_shift_elements, .bits = 8, .flags = VMX},
    {"vupkhsw", lift_unpack_words, .flags = VMX | UNARY},
    {"vupklsw", lift_unpack_words, .flags = VMX | UNARY | LOW},
    {"vextsb2d", lift_extend_doublewords, .bits = 8, .flags = VMX | UNARY},
    {"vextsw2d", lift_extend_doublewords, .bits = 32, .flags = VMX | UNARY},

    {"xxspltd", lift_splat_element, .bits = 64, .flags = UNARY},
    {"xxspltw", lift_splat_element, .bits = 32, .flags = UNARY},
    {"vspltw", lift_splat_element, .bits = 32, .flags = VMX | UNARY},
    {"vsplth", lift_splat_element, .bits = 16, .flags = VMX | UNARY},
    {"vspltb", lift_splat_element, .bits = 8, .flags = VMX | UNARY},
    {"xxspltib", lift_splat_immediate, .bits = 8},
    {"xxspltiw", lift_splat_immediate, .bits = 32},
    {"vspltisb", lift_splat_immediate, .bits = 8, .flags = VMX},
    {"vspltish", lift_splat_immediate, .bits = 16, .flags = VMX},
    {"vspltisw", lift_splat_immediate, .bits = 32, .flags = VMX},
    {"xxspltidp", .lift = lift_splat_float},
    {"mtvsrws", lift_splat_gpr, .bits = 32},
    {"mtvsrdd", .lift = lift_move_from_gprs},
    {"mfvsrld", .lift = lift_move_second_to_gpr},
};

const PpcRow *ppc_vector_row(const char *mnemonic)
{
    return ASM_FIND_ROW(rows, mnemonic);
}
