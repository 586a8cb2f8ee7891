#include "gate/values/local_search.h"

#include "gate/values/sample.h"

enum { MAX_MOVES = 160, MOVES_PER_START = 80 };

typedef struct {
    const TermPool *pool;
    Bits *values;
    uint64_t random;
} Search;

/* A term, and the value that it should have. */
typedef struct {
    Term term;
    Bits value;
} Wish;

static bool toss(Search *search)
{
    return random_next(&search->random) & 1;
}

/* Most variables are pointers or small numbers. */
static Bits some_value(Search *search, unsigned width)
{
    uint64_t bits = random_next(&search->random);
    Bits pointer = (bits >> 40 | 0x100) << 4;
    return (width >= 32 && bits % 4 ? pointer : (bits >> 8) % 3) & width_mask(width);
}

/* For one operand of `left < right`, or of its negation. */
static Bits ordered_value(Search *search, bool is_left, bool is_less, Bits other, unsigned width)
{
    Bits value = some_value(search, width);
    if ((is_left ? value < other : other < value) == is_less)
        return value;
    if (is_less)
        return is_left ? (toss(search) ? 0 : other - 1) : other + 1;
    return other;
}

/* The operand that has to change, if only one of them can. */
static unsigned choose_operand(Search *search, const TermNode *node, Bits wanted)
{
    bool is_wrong[2];
    for (unsigned i = 0; i < 2; i++) {
        Bits value = search->values[node->operands[i]];
        if (term_is_constant(search->pool, node->operands[i]))
            return !i;
        is_wrong[i] = node->op == OP_AND ? ~value & wanted : node->op == OP_OR && value & ~wanted;
    }
    return is_wrong[0] == is_wrong[1] ? toss(search) : is_wrong[1];
}

static Wish pass_to_operand(Search *search, const TermNode *node, Bits wanted)
{
    unsigned side = choose_operand(search, node, wanted);
    Term term = node->operands[side];
    unsigned width = term_width(search->pool, term);
    Bits own = search->values[term];
    Bits other = search->values[node->operands[!side]];
    Bits sign = node->op == OP_SLT ? sign_bit_of(width) : 0;
    switch (node->op) {
    case OP_AND:
        return (Wish){term, (own & ~other) | wanted};
    case OP_OR:
        return (Wish){term, (own | ~other) & wanted};
    case OP_XOR:
        return (Wish){term, wanted ^ other};
    case OP_ADD:
        return (Wish){term, wanted - other};
    case OP_SUB:
        return (Wish){term, side ? other - wanted : wanted + other};
    case OP_SHL:
        return (Wish){term, side || other >= width ? 0 : wanted >> other};
    case OP_LSHR:
    case OP_ASHR:
        return (Wish){term, side || other >= width ? 0 : wanted << other};
    case OP_EQ: {
        Bits value = some_value(search, width);
        return (Wish){term, wanted ? other : value + (value == other)};
    }
    case OP_ULT:
    case OP_SLT:
        return (Wish){term, ordered_value(search, !side, wanted, other ^ sign, width) ^ sign};
    default:
        return (Wish){term, some_value(search, width)};
    }
}

static Wish pass_down(Search *search, Wish wish)
{
    const TermNode *node = term_node(search->pool, wish.term);
    const Term *operands = node->operands;
    Bits first = search->values[operands[0]];
    if (operator_arity(node->op) == 2)
        return pass_to_operand(search, node, wish.value);
    if (node->op != OP_SELECT)
        return (Wish){operands[0], (first & ~width_mask(node->width)) | wish.value};
    Term taken = operands[first ? 1 : 2];
    bool turns =
        term_is_constant(search->pool, taken) ||
        (toss(search) && (search->values[operands[first ? 2 : 1]] == wish.value || toss(search)));
    return turns ? (Wish){operands[0], !first} : (Wish){taken, wish.value};
}

static void make_move(Search *search, Term formula)
{
    Wish wish = {formula, 1};
    while (operator_arity(term_node(search->pool, wish.term)->op) > 0) {
        wish = pass_down(search, wish);
        wish.value &= width_mask(term_width(search->pool, wish.term));
    }
    if (!term_is_constant(search->pool, wish.term))
        search->values[wish.term] = wish.value;
}

bool local_search_satisfies(const TermPool *pool, const Term *terms, unsigned count, Bits *values)
{
    Search search = {pool, values};
    Term formula = terms[count - 1];
    for (unsigned move = 0; move < MAX_MOVES; move++) {
        for (const Term *term = terms; term < terms + count; term++) {
            const TermNode *node = term_node(pool, *term);
            if (node->op != OP_VARIABLE)
                values[*term] = term_apply(pool, node, values);
            else if (move % MOVES_PER_START == 0)
                values[*term] = node->width == 1 ? toss(&search) : some_value(&search, node->width);
        }
        if (values[formula])
            return true;
        make_move(&search, formula);
    }
    return false;
}
