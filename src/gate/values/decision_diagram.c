#include "gate/values/decision_diagram.h"

#include "program/arithmetic.h"

#include <math.h>
#include <string.h>

enum {
    MAX_NODES = 1 << 16,
    MAX_STEPS = 3 * MAX_NODES,
    CACHE_SIZE = 1 << 14,
    MAX_INPUT_BITS = 4096
};
enum { MAX_BITS = 8 * sizeof(Bits) };

/* A function of the input bits, as the index of its root. Equal functions have one index. */
typedef uint32_t Diagram;
enum { NEVER, ALWAYS };

typedef struct {
    /* Of the bit that it tests. That is above those of its branches, and 0 for a constant. */
    uint32_t level;
    Diagram if_set;
    Diagram if_clear;
} DiagramNode;

typedef struct {
    Diagram operands[3];
    Diagram result;
} CachedChoice;

typedef struct {
    /* The lowest first. NULL until they are needed. */
    Diagram *bits;
    bool steers_shift;
    /* The formula is a conjunction, which needs the term to have this truth value. */
    bool is_required;
    bool truth;
    /* The bits of a variable that it needs to be clear, as those of an aligned address. */
    Bits zeros;
} TermState;

typedef struct {
    const TermPool *pool;
    DiagramNode *nodes;
    unsigned node_count;
    /* An open hash table of the nodes, with twice as many places as there may be. */
    uint16_t *places;
    CachedChoice *cache;
    unsigned steps;
    /* From then on every result is meaningless. */
    bool is_spent;

    Arena *arena;
    /* By term. */
    TermState *states;
    unsigned lane_width;
    unsigned input_count;
    unsigned input_bits;
    /* Of Term: the operations whose results are taken to be inputs. */
    GArray *opaque;
} Diagrams;

static unsigned hash_triple(uint32_t one, uint32_t two, uint32_t three)
{
    uint64_t mixed =
        ((uint64_t)one << 32 | (uint64_t)two << 16 | three) * UINT64_C(0x9E3779B97F4A7C15);
    return (unsigned)(mixed >> 40);
}

static Diagram make_node(Diagrams *diagrams, DiagramNode node)
{
    if (node.if_set == node.if_clear)
        return node.if_set;
    for (unsigned slot = hash_triple(node.level, node.if_set, node.if_clear);; slot++) {
        uint16_t *place = &diagrams->places[slot % (2 * MAX_NODES)];
        if (*place && memcmp(&diagrams->nodes[*place], &node, sizeof node) == 0)
            return *place;
        if (*place)
            continue;
        diagrams->is_spent |= diagrams->node_count == MAX_NODES;
        if (diagrams->is_spent)
            return NEVER;
        diagrams->nodes[diagrams->node_count] = node;
        return *place = (uint16_t)diagrams->node_count++;
    }
}

static Diagram choose(Diagrams *diagrams, Diagram test, Diagram if_true, Diagram if_false)
{
    if_true = if_true == test ? ALWAYS : if_true;
    if_false = if_false == test ? NEVER : if_false;
    if (test <= ALWAYS || if_true == if_false)
        return test == NEVER ? if_false : if_true;
    if (if_true == ALWAYS && if_false == NEVER)
        return test;
    CachedChoice asked = {{test, if_true, if_false}};
    CachedChoice *cached = &diagrams->cache[hash_triple(test, if_true, if_false) % CACHE_SIZE];
    if (memcmp(cached->operands, asked.operands, sizeof asked.operands) == 0)
        return cached->result;
    diagrams->is_spent |= ++diagrams->steps > MAX_STEPS;
    if (diagrams->is_spent)
        return NEVER;

    const DiagramNode *nodes = diagrams->nodes;
    uint32_t level = MAX(nodes[test].level, MAX(nodes[if_true].level, nodes[if_false].level));
    Diagram set[3];
    Diagram clear[3];
    for (unsigned i = 0; i < 3; i++) {
        const DiagramNode *node = &nodes[asked.operands[i]];
        set[i] = node->level == level ? node->if_set : asked.operands[i];
        clear[i] = node->level == level ? node->if_clear : asked.operands[i];
    }
    Diagram if_set = choose(diagrams, set[0], set[1], set[2]);
    Diagram if_clear = choose(diagrams, clear[0], clear[1], clear[2]);
    asked.result = make_node(diagrams, (DiagramNode){level, if_set, if_clear});
    *cached = asked;
    return asked.result;
}

static Diagram negate(Diagrams *diagrams, Diagram operand)
{
    return choose(diagrams, operand, NEVER, ALWAYS);
}

static Diagram both(Diagrams *diagrams, Diagram left, Diagram right)
{
    return choose(diagrams, MIN(left, right), MAX(left, right), NEVER);
}

static Diagram either(Diagrams *diagrams, Diagram left, Diagram right)
{
    return choose(diagrams, MIN(left, right), ALWAYS, MAX(left, right));
}

static Diagram differ(Diagrams *diagrams, Diagram left, Diagram right)
{
    Diagram test = MIN(left, right);
    Diagram other = MAX(left, right);
    if (test == NEVER || test == other)
        return test == other ? NEVER : other;
    return choose(diagrams, test, negate(diagrams, other), other);
}

/* Only the diagrams' size depends on the order of the inputs. Bits that may meet in one column of a
 * sum must be neighbours, and a narrow value may be shifted to any lane of a word. What decides the
 * shift comes on top. */
static void add_input(Diagrams *diagrams, Term term, Diagram *bits)
{
    unsigned width = term_width(diagrams->pool, term);
    unsigned lane = diagrams->lane_width;
    unsigned input = ++diagrams->input_count;
    diagrams->input_bits += width;
    diagrams->is_spent |= diagrams->input_bits > MAX_INPUT_BITS;
    for (unsigned i = 0; i < width && !diagrams->is_spent; i++) {
        bool is_on_top = width == 1 || diagrams->states[term].steers_shift;
        unsigned column = is_on_top ? MAX_BITS * MAX_BITS + i : i % lane * MAX_BITS + i / lane;
        if (!(diagrams->states[term].zeros >> i & 1))
            bits[i] = make_node(
                diagrams, (DiagramNode){column * (MAX_INPUT_BITS + 1) + input, ALWAYS, NEVER});
    }
}

static void add(Diagrams *diagrams, Diagram *sum, const Diagram *left, const Diagram *right,
                unsigned width, bool subtracts)
{
    Diagram carry = NEVER;
    for (unsigned i = 0; i < width; i++) {
        Diagram half = differ(diagrams, left[i], right[i]);
        sum[i] = differ(diagrams, half, carry);
        carry = subtracts ? choose(diagrams, half, right[i], carry)
                          : choose(diagrams, half, carry, right[i]);
    }
}

/* Column by column, so that each step adds to the top of the diagram. */
static Diagram are_equal(Diagrams *diagrams, const Diagram *left, const Diagram *right,
                         unsigned width)
{
    Diagram equal = ALWAYS;
    for (unsigned column = 0; column < diagrams->lane_width; column++) {
        for (unsigned i = column; i < width; i += diagrams->lane_width)
            equal = choose(diagrams, differ(diagrams, left[i], right[i]), NEVER, equal);
    }
    return equal;
}

static Diagram is_less(Diagrams *diagrams, const Diagram *left, const Diagram *right,
                       unsigned width, bool is_signed)
{
    Diagram less = NEVER;
    for (unsigned i = 0; i < width; i++)
        less = choose(diagrams, differ(diagrams, left[i], right[i]),
                      is_signed && i + 1 == width ? left[i] : right[i], less);
    return less;
}

static void shift(Diagrams *diagrams, Diagram *result, const TermNode *node, const Diagram *value,
                  const Diagram *count)
{
    unsigned width = node->width;
    Diagram fill = node->op == OP_ASHR ? value[width - 1] : NEVER;
    memcpy(result, value, width * sizeof *result);
    for (unsigned digit = 0; digit < width; digit++) {
        unsigned distance = digit < g_bit_storage(width) ? 1U << digit : width;
        for (unsigned step = 0; count[digit] != NEVER && step < width; step++) {
            unsigned i = node->op == OP_SHL ? width - 1 - step : step;
            Diagram moved = step + distance >= width ? fill
                            : node->op == OP_SHL     ? result[i - distance]
                                                     : result[i + distance];
            result[i] = choose(diagrams, count[digit], moved, result[i]);
        }
    }
}

static void set_constant(Diagram *bits, unsigned width, Bits value)
{
    for (unsigned i = 0; i < width; i++)
        bits[i] = (value >> i) & 1 ? ALWAYS : NEVER;
}

/* Numbers are in the order of their signed magnitudes, the zeros are equal, and a NaN is unordered.
 */
static Diagram compare_floats(Diagrams *diagrams, Operator op, const Diagram *left,
                              const Diagram *right, unsigned width)
{
    unsigned sign = width - 1;
    Diagram zero[MAX_BITS] = {NEVER};
    Diagram infinity[MAX_BITS] = {NEVER};
    set_constant(infinity, width, float_to_bits(INFINITY, width));
    Diagram has_nan = either(diagrams, is_less(diagrams, infinity, left, sign, false),
                             is_less(diagrams, infinity, right, sign, false));
    Diagram are_zeros = both(diagrams, are_equal(diagrams, left, zero, sign),
                             are_equal(diagrams, right, zero, sign));
    if (op == OP_FEQ)
        return choose(diagrams, has_nan, NEVER,
                      either(diagrams, are_zeros, are_equal(diagrams, left, right, width)));
    Diagram less =
        choose(diagrams, left[sign],
               choose(diagrams, right[sign], is_less(diagrams, right, left, sign, false), ALWAYS),
               choose(diagrams, right[sign], NEVER, is_less(diagrams, left, right, sign, false)));
    return choose(diagrams, either(diagrams, has_nan, are_zeros), NEVER, less);
}

static bool have_same_bits(const Diagrams *diagrams, Term one, Term other)
{
    unsigned width = term_width(diagrams->pool, one);
    return width == term_width(diagrams->pool, other) &&
           memcmp(diagrams->states[one].bits, diagrams->states[other].bits,
                  width * sizeof(Diagram)) == 0;
}

/* A product, a quotient or a computed float may be anything, but is the same for the same operands.
 * That allows all that the operation does, so a refutation still holds. */
static void add_opaque(Diagrams *diagrams, Term term, Diagram *bits)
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

static Diagram bit_of(Diagrams *diagrams, const TermNode *node, const Diagram *const *operands,
                      unsigned i)
{
    const Diagram *left = operands[0];
    const Diagram *right = operands[1];
    unsigned width = term_width(diagrams->pool, node->operands[0]);
    switch (node->op) {
    case OP_AND:
        return both(diagrams, left[i], right[i]);
    case OP_OR:
        return either(diagrams, left[i], right[i]);
    case OP_XOR:
        return differ(diagrams, left[i], right[i]);
    case OP_SELECT:
        return choose(diagrams, left[0], right[i], operands[2][i]);
    case OP_EQ:
        return are_equal(diagrams, left, right, width);
    case OP_ULT:
    case OP_SLT:
        return is_less(diagrams, left, right, width, node->op == OP_SLT);
    case OP_FEQ:
    case OP_FLT:
        return compare_floats(diagrams, node->op, left, right, width);
    default:
        return i < width ? left[i] : node->op == OP_SEXT ? left[width - 1] : NEVER;
    }
}

static Diagram *compute(Diagrams *diagrams, Term term);

/* Wherever the formula holds, a term that it requires has that value. So the other terms may take
 * that for granted, as long as the term itself is then required too. */
static Diagram *bits_of(Diagrams *diagrams, Term term)
{
    TermState *state = &diagrams->states[term];
    if (!state->bits && state->is_required) {
        state->bits = ARENA_NEW(diagrams->arena, Diagram, 1);
        *state->bits = state->truth ? ALWAYS : NEVER;
    }
    if (!state->bits)
        state->bits = compute(diagrams, term);
    return state->bits;
}

static Diagram *compute(Diagrams *diagrams, Term term)
{
    const TermNode *node = term_node(diagrams->pool, term);
    const Diagram *operands[3] = {NULL};
    for (unsigned i = 0; i < operator_arity(node->op) && !diagrams->is_spent; i++) {
        operands[i] = bits_of(diagrams, node->operands[i]);
        if (node->op == OP_SELECT && operands[0][0] <= ALWAYS)
            return bits_of(diagrams, node->operands[operands[0][0] == ALWAYS ? 1 : 2]);
        if (node->width == 1 && ((node->op == OP_AND && *operands[i] == NEVER) ||
                                 (node->op == OP_OR && *operands[i] == ALWAYS)))
            return bits_of(diagrams, node->operands[i]);
    }
    Diagram *bits = ARENA_NEW(diagrams->arena, Diagram, node->width);
    if (diagrams->is_spent)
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
    g_autofree DiagramNode *nodes = g_new(DiagramNode, MAX_NODES);
    nodes[NEVER] = nodes[ALWAYS] = (DiagramNode){0};
    Diagrams diagrams = {pool,
                         nodes,
                         ALWAYS + 1,
                         ARENA_NEW(arena, uint16_t, 2 * MAX_NODES),
                         ARENA_NEW(arena, CachedChoice, CACHE_SIZE),
                         .arena = arena,
                         .states = ARENA_NEW(arena, TermState, pool->count),
                         .opaque = opaque};
    plan_order(&diagrams, terms, count);
    g_autoptr(GArray) conjuncts = g_array_new(FALSE, FALSE, sizeof(Term));
    if (!require(&diagrams, terms[count - 1], true, conjuncts))
        return true;
    /* The deepest is mostly the claim that fails, and often by itself. */
    g_array_sort_with_data(conjuncts, compare_depths, (void *)pool);
    Diagram all = ALWAYS;
    for (unsigned i = 0; i < conjuncts->len && all != NEVER; i++) {
        Term term = g_array_index(conjuncts, Term, i);
        Diagram holds = *compute(&diagrams, term);
        all = diagrams.states[term].truth ? both(&diagrams, holds, all)
                                          : choose(&diagrams, holds, NEVER, all);
    }
    return all == NEVER && !diagrams.is_spent;
}
