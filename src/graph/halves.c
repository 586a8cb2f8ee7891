#include "graph/halves.h"

enum { MAX_CHOICES = 16 };

/* `(high << low_width) | low`, where `low` has no bit from `low_width` on. Both are as wide as the
 * whole. */
typedef struct {
    Term high;
    Term low;
    unsigned low_width;
} Halves;

static bool fits_in(const TermPool *pool, Term term, unsigned width)
{
    const TermNode *node = term_node(pool, term);
    return node->op == OP_CONSTANT
               ? node->value <= width_mask(width)
               : node->op == OP_ZEXT && term_width(pool, node->operands[0]) <= width;
}

static bool find_halves(const TermPool *pool, Term left, Term right, Halves *halves)
{
    for (unsigned turn = 0; turn < 2; turn++) {
        const TermNode *shift = term_node(pool, turn ? right : left);
        if (shift->op != OP_SHL || !term_is_constant(pool, shift->operands[1]))
            continue;
        Bits amount = term_node(pool, shift->operands[1])->value;
        *halves = (Halves){shift->operands[0], turn ? left : right, (unsigned)amount};
        if (amount < shift->width && fits_in(pool, halves->low, halves->low_width))
            return true;
    }
    return false;
}

/* Whether `term` is `whole >> amount`. */
static bool is_shifted_down(const TermPool *pool, Term term, uint64_t amount, Term *whole)
{
    const TermNode *node = term_node(pool, term);
    *whole = node->operands[0];
    return node->op == OP_LSHR && term_is_constant(pool, node->operands[1]) &&
           term_node(pool, node->operands[1])->value == amount;
}

/* The low part of a sum is also the sum of the low parts. */
static bool is_low_part(TermPool *pool, Term low, Term whole)
{
    unsigned width = term_width(pool, low);
    TermNode node = *term_node(pool, whole);
    if (low == term_resize(pool, whole, width, false))
        return true;
    if (node.op != OP_ADD && node.op != OP_SUB)
        return false;
    Term left = term_resize(pool, node.operands[0], width, false);
    Term right = term_resize(pool, node.operands[1], width, false);
    return low == term_binary(pool, node.op, left, right);
}

static Term concatenate(TermPool *pool, Term high, Term low)
{
    unsigned width = term_width(pool, high) + term_width(pool, low);
    Term amount = term_constant(pool, width, term_width(pool, low));
    Term shifted = term_binary(pool, OP_SHL, term_resize(pool, high, width, false), amount);
    return term_or(pool, shifted, term_resize(pool, low, width, false));
}

/* Choices may share their arms, and joining follows every way through them. */
static bool has_few_choices(const TermPool *pool, Term term, unsigned *left)
{
    const TermNode *node = term_node(pool, term);
    if (node->op != OP_SELECT)
        return true;
    return (*left)-- > 0 && has_few_choices(pool, node->operands[1], left) &&
           has_few_choices(pool, node->operands[2], left);
}

bool halves_join(TermPool *pool, Term left, Term right, Term *simpler)
{
    Halves halves;
    if (!find_halves(pool, left, right, &halves))
        return false;
    unsigned width = term_width(pool, left);
    TermNode high =
        *term_node(pool, term_resize(pool, halves.high, width - halves.low_width, false));
    Term low_term = term_resize(pool, halves.low, halves.low_width, false);
    TermNode low = *term_node(pool, low_term);
    Term whole;
    if (high.op == OP_TRUNC && is_shifted_down(pool, high.operands[0], halves.low_width, &whole) &&
        term_width(pool, whole) == width && is_low_part(pool, low_term, whole)) {
        *simpler = whole;
        return true;
    }

    unsigned choices = MAX_CHOICES;
    if (high.op != OP_SELECT || low.op != OP_SELECT || high.operands[0] != low.operands[0] ||
        !has_few_choices(pool, low_term, &choices))
        return false;
    Term if_true = concatenate(pool, high.operands[1], low.operands[1]);
    Term if_false = concatenate(pool, high.operands[2], low.operands[2]);
    *simpler = term_select(pool, high.operands[0], if_true, if_false);
    return true;
}

bool halves_truncate(TermPool *pool, Term value, unsigned width, Term *simpler)
{
    TermNode node = *term_node(pool, value);
    bool is_upper = node.op == OP_LSHR;
    TermNode whole = is_upper ? *term_node(pool, node.operands[0]) : node;
    Halves halves;
    Term unused;
    if (whole.op != OP_OR || !find_halves(pool, whole.operands[0], whole.operands[1], &halves))
        return false;
    if (is_upper ? !is_shifted_down(pool, value, halves.low_width, &unused) ||
                       width > node.width - halves.low_width
                 : width > halves.low_width)
        return false;
    *simpler = term_resize(pool, is_upper ? halves.high : halves.low, width, false);
    return true;
}
