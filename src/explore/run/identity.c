/* What lets a thread find out which it is. Threads that run the same code differ only in their
 * handles and in the addresses of what they allocate. So they stay interchangeable while the
 * program only copies such an address, offsets it, tags it or tests it for equality. */
#include "explore/run/interpreter.h"

#include "base/limits.h"

/* A tag may lie below the least alignment, and above the address. */
enum { LOW_TAG_BITS = 3, HALF = 64 };
#define ADDRESS_MASK ((UINT64_C(1) << ADDRESS_BITS) - 1)
#define UNTAGGED_MASK (ADDRESS_MASK >> LOW_TAG_BITS << LOW_TAG_BITS)

/* An offset may have taken the address out of its allocation, so it is the region that counts. */
static void identify_owner(const Interpreter *interpreter, uint64_t word)
{
    uint64_t region = (word & ADDRESS_MASK) >> REGION_BITS;
    if (region >= FIRST_THREAD_REGION && region - FIRST_THREAD_REGION < MAX_PROGRAM_THREADS)
        registry_identify(interpreter->registry, (unsigned)region - FIRST_THREAD_REGION);
}

void identity_note_bits(const Interpreter *interpreter, Bits bits)
{
    identify_owner(interpreter, (uint64_t)bits);
    identify_owner(interpreter, (uint64_t)(bits >> HALF));
}

static bool is_offset(uint64_t word)
{
    return !((word & ADDRESS_MASK) >> REGION_BITS) || !((~word & ADDRESS_MASK) >> REGION_BITS);
}

static bool is_tag(uint64_t word)
{
    return !(word & UNTAGGED_MASK);
}

/* For an operator that works on each half of a pair of pointers as it would on one. */
static bool keeps_words_opaque(Operator op, uint64_t left, uint64_t right)
{
    bool share_region = !(((left ^ right) & ADDRESS_MASK) >> REGION_BITS);
    switch (op) {
    case OP_ADD:
        return is_offset(left) || is_offset(right);
    case OP_SUB:
        return is_offset(right) || share_region;
    case OP_ULT:
    case OP_SLT:
        return is_offset(left) || is_offset(right) || share_region;
    case OP_AND:
        return is_tag(left) || is_tag(right) || is_tag(~left) || is_tag(~right);
    case OP_OR:
    case OP_XOR:
        return is_tag(left) || is_tag(right);
    default:
        return false;
    }
}

static bool keeps_opaque(Operator op, unsigned width, Bits left, Bits right)
{
    switch (op) {
    case OP_EQ:
    case OP_ZEXT:
    case OP_SELECT:
        return true;
    case OP_TRUNC:
        return width >= HALF || width <= LOW_TAG_BITS;
    case OP_SHL:
        return right % HALF == 0;
    case OP_LSHR:
        return right % HALF == 0 || (right >= ADDRESS_BITS && width == HALF);
    default:
        return keeps_words_opaque(op, (uint64_t)left, (uint64_t)right) &&
               keeps_words_opaque(op, (uint64_t)(left >> HALF), (uint64_t)(right >> HALF));
    }
}

void identity_note_formula(const Interpreter *interpreter, const Expr *formula,
                           const Datum *operands)
{
    Bits values[3] = {0};
    for (unsigned i = 0; i < operator_arity(formula->op); i++) {
        identity_note_formula(interpreter, formula->operands[i], operands);
        values[i] = compute_formula(formula->operands[i], operands).bits;
    }
    for (unsigned i = 0; i < 2 && !keeps_opaque(formula->op, formula->width, values[0], values[1]);
         i++)
        identity_note_bits(interpreter, values[i]);
}

void identity_note_operation(const Interpreter *interpreter, const CodeOp *op,
                             const Datum *operands)
{
    if (op->kind == CODE_FORMULA) {
        identity_note_formula(interpreter, op->formula, operands);
    } else if (op->kind == CODE_TO_FLOAT || op->kind == CODE_MATH ||
               (op->kind == CODE_OPERATE &&
                !keeps_opaque(op->operator, op->width, operands[0].bits, operands[1].bits))) {
        identity_note_bits(interpreter, operands[0].bits);
        identity_note_bits(interpreter, operands[1].bits);
    }
}

void identity_note_part(const Interpreter *interpreter, const Landing *landing)
{
    enum { WORD_BYTES = HALF / 8 };
    const ByteRange *range = &landing->range;
    unsigned first = range->offset / WORD_BYTES * WORD_BYTES;
    if (range->bytes < WORD_BYTES && first + WORD_BYTES <= range->allocation->bytes)
        identity_note_bits(
            interpreter,
            contents_read(landing->contents, range->allocation->bytes, first, WORD_BYTES).bits);
}
