#include "gate/values/decision_diagram.h"

#include "base/bdd.h"
#include "program/arithmetic.h"

#include <math.h>
#include <string.h>

enum { MAX_NODES = 1 << 16, MAX_STEPS = 3 * MAX_NODES, MAX_INPUT_BITS = 4096 };
enum { MAX_BITS = 8 * sizeof(Bits) };

typedef struct {
    /* The lowest first. NULL until they are needed. */
    Bdd *bits;
    bool steers_shift;
    /* The formula is a conjunction, which needs the term to have this truth value. */
    bool is_required;
    bool truth;
    /* The bits of a variable that it needs to be clear, as those of an aligned address. */
    Bits zeros;
} TermState;

typedef struct {
    const TermPool *pool;
    BddTable *table;

    Arena *arena;
    /* By term. */
    TermState *states;
    unsigned lane_width;
    unsigned input_count;
    unsigned input_bits;
    /* Of Term: the operations whose results are taken to be inputs. */
    GArray *opaque;
} Diagrams;

/* From then on every result is meaningless. */
static bool is_spent(const Diagrams *diagrams)
{
    return diagrams->input_bits > MAX_INPUT_BITS || bdd_table_is_full(diagrams->table);
}

static Bdd negate(Diagrams *diagrams, Bdd operand)
{
    return bdd_choose(diagrams->table, operand, BDD_FALSE, BDD_TRUE);
}

static Bdd differ(Diagrams *diagrams, Bdd left, Bdd right)
{
    Bdd test = MIN(left, right);
    Bdd other = MAX(left, right);
    if (test == BDD_FALSE || test == other)
        return test == other ? BDD_FALSE : other;
    return bdd_choose(diagrams->table, test, negate(diagrams, other), other);
}

/* Only the diagrams' size depends on the order of the inputs. Bits that may meet in one column of a
 * sum must be neighbours, and a narrow value may be shifted to any lane of a word. What decides the
 * shift comes on top. */
static void add_input(Diagrams *diagrams, Term term, Bdd *bits)
{
    unsigned width = term_width(diagrams->pool, term);
    unsigned lane = diagrams->lane_width;
    unsigned input = ++diagrams->input_count;
    diagrams->input_bits += width;
    for (unsigned i = 0; i < width && !is_spent(diagrams); i++) {
        bool is_on_top = width == 1 || diagrams->states[term].steers_shift;
        unsigned column = is_on_top ? MAX_BITS * MAX_BITS + i : i % lane * MAX_BITS + i / lane;
        if (!(diagrams->states[term].zeros >> i & 1))
            bits[i] =
                bdd_variable(diagrams->table, INT32_MAX - (column * (MAX_INPUT_BITS + 1) + input));
    }
}

static void add(Diagrams *diagrams, Bdd *sum, const Bdd *left, const Bdd *right, unsigned width,
                bool subtracts)
{
    Bdd carry = BDD_FALSE;
    for (unsigned i = 0; i < width; i++) {
        Bdd half = differ(diagrams, left[i], right[i]);
        sum[i] = differ(diagrams, half, carry);
        carry = subtracts ? bdd_choose(diagrams->table, half, right[i], carry)
                          : bdd_choose(diagrams->table, half, carry, right[i]);
    }
}

/* Column by column, so that each step adds to the top of the diagram. */
static Bdd are_equal(Diagrams *diagrams, const Bdd *left, const Bdd *right, unsigned width)
{
    Bdd equal = BDD_TRUE;
    for (unsigned column = 0; column < diagrams->lane_width; column++) {
        for (unsigned i = column; i < width; i += diagrams->lane_width)
            equal =
                bdd_choose(diagrams->table, differ(diagrams, left[i], right[i]), BDD_FALSE, equal);
    }
    return equal;
}

static Bdd is_less(Diagrams *diagrams, const Bdd *left, const Bdd *right, unsigned width,
                   bool is_signed)
{
    Bdd less = BDD_FALSE;
    for (unsigned i = 0; i < width; i++)
        less = bdd_choose(diagrams->table, differ(diagrams, left[i], right[i]),
                          is_signed && i + 1 == width ? left[i] : right[i], less);
    return less;
}

static void shift(Diagrams *diagrams, Bdd *result, const TermNode *node, const Bdd *value,
                  const Bdd *count)
{
    unsigned width = node->width;
    Bdd fill = node->op == OP_ASHR ? value[width - 1] : BDD_FALSE;
    memcpy(result, value, width * sizeof *result);
    for (unsigned digit = 0; digit < width; digit++) {
        unsigned distance = digit < g_bit_storage(width) ? 1U << digit : width;
        for (unsigned step = 0; count[digit] != BDD_FALSE && step < width; step++) {
            unsigned i = node->op == OP_SHL ? width - 1 - step : step;
            Bdd moved = step + distance >= width ? fill
                        : node->op == OP_SHL     ? result[i - distance]
                                                 : result[i + distance];
            result[i] = bdd_choose(diagrams->table, count[digit], moved, result[i]);
        }
    }
}

static void set_constant(Bdd *bits, unsigned width, Bits value)
{
    for (unsigned i = 0; i < width; i++)
        bits[i] = (value >> i) & 1 ? BDD_TRUE : BDD_FALSE;
}

/* Numbers are in the order of their signed magnitudes, the zeros are equal, and a NaN is unordered.
 */
static Bdd compare_floats(Diagrams *diagrams, Operator op, const Bdd *left, const Bdd *right,
                          unsigned width)
{
    unsigned sign = width - 1;
    Bdd zero[MAX_BITS] = {BDD_FALSE};
    Bdd infinity[MAX_BITS] = {BDD_FALSE};
    set_constant(infinity, width, float_to_bits(INFINITY, width));
    Bdd has_nan = bdd_or(diagrams->table, is_less(diagrams, infinity, left, sign, false),
                         is_less(diagrams, infinity, right, sign, false));
    Bdd are_zeros = bdd_and(diagrams->table, are_equal(diagrams, left, zero, sign),
                            are_equal(diagrams, right, zero, sign));
    if (op == OP_FEQ)
        return bdd_choose(
            diagrams->table, has_nan, BDD_FALSE,
            bdd_or(diagrams->table, are_zeros, are_equal(diagrams, left, right, width)));
    Bdd less = bdd_choose(diagrams->table, left[sign],
                          bdd_choose(diagrams->table, right[sign],
                                     is_less(diagrams, right, left, sign, false), BDD_TRUE),
                          bdd_choose(diagrams->table, right[sign], BDD_FALSE,
                                     is_less(diagrams, left, right, sign, false)));
    return bdd_choose(diagrams->table, bdd_or(diagrams->table, has_nan, are_zeros), BDD_FALSE,
                      less);
}

static bool have_same_bits(const Diagrams *diagrams, Term one, Term other)
{
    unsigned width = term_width(diagrams->pool, one);
    return width == term_width(diagrams->pool, other) &&
           memcmp(diagrams->states[one].bits, diagrams->states[other].bits, width * sizeof(Bdd)) ==
               0;
}

/* A product, a quotient or a computed float may be anything, but is the same for the same operands.
 * That allows all that the operation does, so a refutation still holds. */
static void add_opaque(Diagrams *diagrams, Term term, Bdd *bits)
{
    const TermNode *node = term_node(diagrams->pool, term);
    unsigned last = operator_arity(node->op) - 1;
    for (unsigned i = 0; i < diagrams->opaque->len; i++) {
        Term known = g_array_index(diagrams->opaque, Term, i);
        const TermNode *other = term_node(diagrams->pool, known);
        for (unsigned turn = 0; other->op == node->op && other->width == node->width &&
                                turn <= operator_is_commutative(node->op);
             turn++) {
            if (have_same_bits(diagrams, node->operands[0], other->operands[turn]) &&
                have_same_bits(diagrams, node->operands[last], other->operands[last - turn])) {
                memcpy(bits, diagrams->states[known].bits, node->width * sizeof *bits);
                return;
            }
        }
    }
    g_array_append_val(diagrams->opaque, term);
    add_input(diagrams, term, bits);
}

static Bdd bit_of(Diagrams *diagrams, const TermNode *node, const Bdd *const *operands, unsigned i)
{
    const Bdd *left = operands[0];
    const Bdd *right = operands[1];
    unsigned width = term_width(diagrams->pool, node->operands[0]);
    switch (node->op) {
    case OP_AND:
        return bdd_and(diagrams->table, left[i], right[i]);
    case OP_OR:
        return bdd_or(diagrams->table, left[i], right[i]);
    case OP_XOR:
        return differ(diagrams, left[i], right[i]);
    case OP_SELECT:
        return bdd_choose(diagrams->table, left[0], right[i], operands[2][i]);
    case OP_EQ:
        return are_equal(diagrams, left, right, width);
    case OP_ULT:
    case OP_SLT:
        return is_less(diagrams, left, right, width, node->op == OP_SLT);
    case OP_FEQ:
    case OP_FLT:
        return compare_floats(diagrams, node->op, left, right, width);
    default:
        return i < width ? left[i] : node->op == OP_SEXT ? left[width - 1] : BDD_FALSE;
    }
}

static Bdd *compute(Diagrams *diagrams, Term term);

/* Wherever the formula holds, a term that it requires has that value. So the other terms may take
 * that for granted, as long as the term itself is then required too. */
static Bdd *bits_of(Diagrams *diagrams, Term term)
{
    TermState *state = &diagrams->states[term];
    if (!state->bits && state->is_required) {
        state->bits = ARENA_NEW(diagrams->arena, Bdd, 1);
        *state->bits = state->truth ? BDD_TRUE : BDD_FALSE;
    }
    if (!state->bits)
        state->bits = compute(diagrams, term);
    return state->bits;
}

static Bdd *compute(Diagrams *diagrams, Term term)
{
    const TermNode *node = term_node(diagrams->pool, term);
    const Bdd *operands[3] = {NULL};
    for (unsigned i = 0; i < operator_arity(node->op) && !is_spent(diagrams); i++) {
        operands[i] = bits_of(diagrams, node->operands[i]);
        if (node->op == OP_SELECT && operands[0][0] <= BDD_TRUE)
            return bits_of(diagrams, node->operands[operands[0][0] == BDD_TRUE ? 1 : 2]);
        if (node->width == 1 && ((node->op == OP_AND && *operands[i] == BDD_FALSE) ||
                                 (node->op == OP_OR && *operands[i] == BDD_TRUE)))
            return bits_of(diagrams, node->operands[i]);
    }
    Bdd *bits = ARENA_NEW(diagrams->arena, Bdd, node->width);
    if (is_spent(diagrams))
        return bits;
    switch (node->op) {
    case OP_CONSTANT:
        set_constant(bits, node->width, node->value);
        break;
    case OP_VARIABLE:
        add_input(diagrams, term, bits);
        break;
    case OP_ADD:
    case OP_SUB:
        add(diagrams, bits, operands[0], operands[1], node->width, node->op == OP_SUB);
        break;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        shift(diagrams, bits, node, operands[0], operands[1]);
        break;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT:
    case OP_EQ:
    case OP_ULT:
    case OP_SLT:
    case OP_FEQ:
    case OP_FLT:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
        for (unsigned i = 0; i < node->width; i++)
            bits[i] = bit_of(diagrams, node, operands, i);
        break;
    default:
        add_opaque(diagrams, term, bits);
    }
    return bits;
}

static void plan_order(Diagrams *diagrams, const Term *terms, unsigned count)
{
    diagrams->lane_width = MAX_BITS;
    for (unsigned i = count; i-- > 0;) {
        const TermNode *node = term_node(diagrams->pool, terms[i]);
        if (node->op == OP_VARIABLE && (node->width == 8 || node->width == 16))
            diagrams->lane_width = MIN(diagrams->lane_width, node->width);
        if (node->op >= OP_SHL && node->op <= OP_ASHR)
            diagrams->states[node->operands[1]].steers_shift = true;
        for (unsigned j = 0;
             diagrams->states[terms[i]].steers_shift && j < operator_arity(node->op); j++)
            diagrams->states[node->operands[j]].steers_shift = true;
    }
}

static int compare_depths(const void *left, const void *right, void *pool)
{
    return (int)term_node(pool, *(const Term *)right)->depth -
           (int)term_node(pool, *(const Term *)left)->depth;
}

static void note_zeros(Diagrams *diagrams, const TermNode *equation)
{
    const TermPool *pool = diagrams->pool;
    const TermNode *masked = term_node(pool, equation->operands[0]);
    const TermNode *value = term_node(pool, equation->operands[1]);
    if (masked->op != OP_AND || value->op != OP_CONSTANT ||
        !term_is_constant(pool, masked->operands[1]))
        return;
    Term term = masked->operands[0];
    if (term_node(pool, term)->op == OP_ZEXT)
        term = term_node(pool, term)->operands[0];
    if (term_node(pool, term)->op == OP_VARIABLE)
        diagrams->states[term].zeros |= term_node(pool, masked->operands[1])->value & ~value->value;
}

/* Takes a conjunction apart. False if it needs some term to be both true and false. */
static bool require(Diagrams *diagrams, Term term, bool truth, GArray *conjuncts)
{
    TermState *state = &diagrams->states[term];
    const TermNode *node = term_node(diagrams->pool, term);
    if (state->is_required)
        return state->truth == truth;
    state->is_required = true;
    state->truth = truth;
    if (node->op == OP_XOR && node->operands[1] == TERM_TRUE)
        return require(diagrams, node->operands[0], !truth, conjuncts);
    if (node->op == (truth ? OP_AND : OP_OR))
        return require(diagrams, node->operands[0], truth, conjuncts) &&
               require(diagrams, node->operands[1], truth, conjuncts);
    if (node->op == OP_EQ && truth)
        note_zeros(diagrams, node);
    g_array_append_val(conjuncts, term);
    return true;
}

bool decision_diagram_refutes(const TermPool *pool, const Term *terms, unsigned count)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) opaque = g_array_new(FALSE, FALSE, sizeof(Term));
    g_autoptr(BddTable) table = bdd_table_new(MAX_NODES, MAX_STEPS);
    Diagrams diagrams = {pool, table, .arena = arena,
                         .states = ARENA_NEW(arena, TermState, pool->count), .opaque = opaque};
    plan_order(&diagrams, terms, count);
    g_autoptr(GArray) conjuncts = g_array_new(FALSE, FALSE, sizeof(Term));
    if (!require(&diagrams, terms[count - 1], true, conjuncts))
        return true;
    /* The deepest is mostly the claim that fails, and often by itself. */
    g_array_sort_with_data(conjuncts, compare_depths, (void *)pool);
    Bdd all = BDD_TRUE;
    for (unsigned i = 0; i < conjuncts->len && all != BDD_FALSE; i++) {
        Term term = g_array_index(conjuncts, Term, i);
        Bdd holds = *compute(&diagrams, term);
        all = diagrams.states[term].truth ? bdd_and(table, holds, all)
                                          : bdd_choose(table, holds, BDD_FALSE, all);
    }
    return all == BDD_FALSE && !is_spent(&diagrams);
}
