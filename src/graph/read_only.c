#include "graph/read_only.h"

#include "graph/sum.h"

enum { ADDRESS_BYTES = 8, MAX_CHOICE_DEPTH = 4 };

static Term symbol_of(TermPool *pool, const Object *object)
{
    return term_resize(pool, term_symbol(pool, object->symbol_width, object->address), 64, false);
}

static Term relocated(TermPool *pool, const Relocation *entry)
{
    unsigned width = entry->target->symbol_width;
    Term value = term_symbol(pool, width, entry->target->address);
    if (entry->base)
        value = term_binary(pool, OP_SUB, value, term_symbol(pool, width, entry->base->address));
    return term_binary(pool, OP_ADD, value, term_constant(pool, width, entry->addend));
}

/* The number of an address is not known, so part of one is some function of its symbol. */
static Term value_at(TermPool *pool, const Object *object, unsigned offset, unsigned width)
{
    unsigned bytes = width / 8;
    Term value = term_constant(pool, width, object_initial(object, offset, bytes));
    for (const Relocation *entry = object->relocations; entry; entry = entry->next) {
        unsigned entry_bytes = entry->bytes ? entry->bytes : entry->target->symbol_width / 8;
        if (entry->offset >= offset + bytes || offset >= entry->offset + entry_bytes)
            continue;
        Term address =
            term_resize(pool, term_resize(pool, relocated(pool, entry), 8 * entry_bytes, false),
                        MAX(width, 64), false);
        int64_t below = object->is_big_endian
                            ? (int64_t)offset + bytes - entry->offset - entry_bytes
                            : (int64_t)entry->offset - offset;
        Term placed = term_binary(pool, below < 0 ? OP_LSHR : OP_SHL, address,
                                  term_constant(pool, MAX(width, 64), 8 * (uint64_t)ABS(below)));
        value = term_or(pool, value, term_resize(pool, placed, width, false));
    }
    return value;
}

/* A tree of choices on the offset's bits, from the bit worth `half` down to that worth `step`. */
static Term look_up(TermPool *pool, const Object *object, Term offset, unsigned width,
                    unsigned first, unsigned half, unsigned step)
{
    if (half < step)
        return value_at(pool, object, first, width);
    Term low = look_up(pool, object, offset, width, first, half / 2, step);
    if (first + half + width / 8 > object->bytes)
        return low;
    Term high = look_up(pool, object, offset, width, first + half, half / 2, step);
    Term is_low = term_has_value(pool, term_and(pool, offset, term_constant(pool, 64, half)), 0);
    return term_select(pool, is_low, low, high);
}

/* A power of two that divides the term, as it is written. */
static uint64_t known_factor(const TermPool *pool, Term term, unsigned depth)
{
    const TermNode *node = term_node(pool, term);
    const TermNode *right = term_node(pool, node->operands[1]);
    if (node->op == OP_CONSTANT)
        return node->value ? MIN(node->value & -node->value, ADDRESS_BYTES) : ADDRESS_BYTES;
    if (node->op == OP_SHL && right->op == OP_CONSTANT)
        return UINT64_C(1) << MIN(right->value, 3);
    if (depth == 0 || operator_arity(node->op) != 2)
        return 1;
    uint64_t one = known_factor(pool, node->operands[0], depth - 1);
    uint64_t other = known_factor(pool, node->operands[1], depth - 1);
    return node->op == OP_MUL || node->op == OP_AND   ? MAX(one, other)
           : node->op == OP_ADD || node->op == OP_SUB ? MIN(one, other)
                                                      : 1;
}

static KnownLoad load_from(TermPool *pool, const Object *object, Term address, unsigned width)
{
    unsigned bytes = width / 8;
    Term offset = sum_difference(pool, address, symbol_of(pool, object));
    Term fits =
        term_binary(pool, OP_ULT, offset, term_constant(pool, 64, object->bytes - bytes + 1));
    if (term_is_constant(pool, offset)) {
        unsigned at = fits == TERM_TRUE ? (unsigned)term_node(pool, offset)->value : 0;
        return (KnownLoad){fits, value_at(pool, object, at, width)};
    }
    unsigned half = 1U << (g_bit_storage(object->bytes) - 1);
    unsigned step = (unsigned)known_factor(pool, offset, MAX_SUMMANDS / 2);
    return (KnownLoad){fits, look_up(pool, object, offset, width, 0, half, step)};
}

/* Tries each object that `base`, a part of the address, adds or chooses. */
static void try_objects(TermPool *pool, const Program *program, Term address, Term base,
                        unsigned depth, KnownLoad *known)
{
    unsigned width = term_width(pool, known->value);
    Sum sum = sum_of_address(pool, base);
    for (unsigned i = 0; i < sum.count; i++) {
        TermNode node = *term_node(pool, sum.summands[i].term);
        const Object *object =
            program_object_at(program, term_symbol_identity(pool, sum.summands[i].term));
        if (object && object->is_read_only && object->bytes >= width / 8) {
            KnownLoad load = load_from(pool, object, address, width);
            known->value = known->is_known == TERM_FALSE
                               ? load.value
                               : term_select(pool, load.is_known, load.value, known->value);
            known->is_known = term_or(pool, known->is_known, load.is_known);
        }
        for (unsigned arm = 1; node.op == OP_SELECT && depth > 0 && arm <= 2; arm++)
            try_objects(pool, program, address, node.operands[arm], depth - 1, known);
    }
}

KnownLoad read_only_load(TermPool *pool, const Program *program, Term address, unsigned width)
{
    KnownLoad known = {TERM_FALSE, term_constant(pool, width, 0)};
    try_objects(pool, program, address, address, MAX_CHOICE_DEPTH, &known);
    return known;
}
