#include "graph/term.h"

#include "graph/halves.h"
#include "program/arithmetic.h"

#include <string.h>

enum { INITIAL_CAPACITY = 128, NO_TERM = -1 };

static unsigned hash_node(const TermNode *node)
{
    uint64_t hash = (uint64_t)(node->value ^ (node->value >> 64) * 3) ^ ((uint64_t)node->op << 56) ^
                    ((uint64_t)node->width << 48);
    for (unsigned i = 0; i < 3; i++)
        hash = (hash ^ (hash >> 29) ^ node->operands[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return (unsigned)(hash >> 32);
}

static Term *find_slot(const TermPool *pool, const TermNode *node)
{
    for (unsigned slot = hash_node(node);; slot++) {
        Term *entry = &pool->table[slot & (2 * pool->capacity - 1)];
        if (*entry == (Term)NO_TERM)
            return entry;
        const TermNode *known = &pool->nodes[*entry];
        if (known->op == node->op && known->width == node->width && known->value == node->value &&
            memcmp(known->operands, node->operands, sizeof node->operands) == 0)
            return entry;
    }
}

static void grow(TermPool *pool)
{
    pool->capacity = MAX(2 * pool->capacity, INITIAL_CAPACITY);
    pool->nodes = g_renew(TermNode, pool->nodes, pool->capacity);
    pool->table = g_renew(Term, pool->table, 2 * pool->capacity);
    memset(pool->table, 0xff, sizeof(Term) * 2 * pool->capacity);
    for (Term term = 0; term < pool->count; term++)
        *find_slot(pool, &pool->nodes[term]) = term;
}

static Bits possible_ones(const TermPool *pool, const TermNode *node)
{
    const TermNode *nodes = pool->nodes;
    const Term *operands = node->operands;
    switch (node->op) {
    case OP_CONSTANT:
        return node->value;
    case OP_ZEXT:
        return nodes[operands[0]].possible_ones;
    case OP_AND:
        return nodes[operands[0]].possible_ones & nodes[operands[1]].possible_ones;
    case OP_OR:
        return nodes[operands[0]].possible_ones | nodes[operands[1]].possible_ones;
    case OP_SELECT:
        return nodes[operands[1]].possible_ones | nodes[operands[2]].possible_ones;
    default:
        return width_mask(node->width);
    }
}

static Term intern(TermPool *pool, TermNode node)
{
    if (pool->count == pool->capacity)
        grow(pool);
    Term *entry = find_slot(pool, &node);
    if (*entry == (Term)NO_TERM) {
        for (unsigned i = 0; i < operator_arity(node.op); i++)
            node.depth = MAX(node.depth, pool->nodes[node.operands[i]].depth + 1);
        node.possible_ones = possible_ones(pool, &node);
        pool->depth = MAX(pool->depth, node.depth);
        pool->nodes[pool->count] = node;
        *entry = pool->count++;
    }
    return *entry;
}

TermPool *term_pool_new(void)
{
    TermPool *pool = g_new0(TermPool, 1);
    intern(pool, (TermNode){OP_CONSTANT, 1, .value = 0});
    intern(pool, (TermNode){OP_CONSTANT, 1, .value = 1});
    return pool;
}

void term_pool_free(TermPool *pool)
{
    if (!pool)
        return;
    g_free(pool->nodes);
    g_free(pool->table);
    g_free(pool);
}

Term term_constant(TermPool *pool, unsigned width, Bits value)
{
    if (width == 1)
        return value & 1 ? TERM_TRUE : TERM_FALSE;
    return intern(pool, (TermNode){OP_CONSTANT, width, .value = value & width_mask(width)});
}

Term term_variable(TermPool *pool, unsigned width)
{
    return intern(pool, (TermNode){OP_VARIABLE, width, .value = pool->variable_count++});
}

/* The numbers of other variables stay below this. */
#define FIRST_SYMBOL (UINT64_C(1) << 32)

Term term_symbol(TermPool *pool, unsigned width, uint64_t identity)
{
    pool->has_symbols = true;
    return intern(pool, (TermNode){OP_VARIABLE, width, .value = FIRST_SYMBOL + identity});
}

uint64_t term_symbol_identity(const TermPool *pool, Term term)
{
    const TermNode *node = term_node(pool, term);
    return node->op == OP_VARIABLE && node->value >= FIRST_SYMBOL ? node->value - FIRST_SYMBOL : 0;
}

static bool is_choice_of_constants(const TermPool *pool, const TermNode *node)
{
    return node->op == OP_SELECT && term_is_constant(pool, node->operands[1]) &&
           term_is_constant(pool, node->operands[2]);
}

bool term_is_negation(const TermPool *pool, Term left, Term right)
{
    const TermNode *later = term_node(pool, MAX(left, right));
    return later->op == OP_XOR && later->operands[0] == MIN(left, right) &&
           later->operands[1] == TERM_TRUE;
}

static Term simplify_equal_to_constant(TermPool *pool, Term left, Bits constant)
{
    TermNode node = *term_node(pool, left);
    if (node.width == 1)
        return constant ? left : term_not(pool, left);
    if (node.op != OP_ZEXT && node.op != OP_SEXT)
        return NO_TERM;
    unsigned narrow = term_width(pool, node.operands[0]);
    if (operator_apply(node.op, node.width, narrow, constant & width_mask(narrow), 0) != constant)
        return TERM_FALSE;
    return term_has_value(pool, node.operands[0], constant);
}

static Term simplify_with_constant(TermPool *pool, Operator op, Term left, Term right)
{
    TermNode node = *term_node(pool, left);
    Bits constant = term_node(pool, right)->value;
    bool is_zero = constant == 0;
    bool is_ones = constant == width_mask(node.width);

    if (is_zero && (op == OP_ADD || op == OP_OR || op == OP_XOR || (op >= OP_SHL && op <= OP_ASHR)))
        return left;
    if ((is_zero && (op == OP_AND || op == OP_MUL)) || (is_ones && op == OP_OR))
        return right;
    if ((is_ones && op == OP_AND) || (constant == 1 && op == OP_MUL))
        return left;
    if (op == OP_AND && !(node.possible_ones & constant))
        return term_constant(pool, node.width, 0);
    if (is_zero && op == OP_ULT)
        return TERM_FALSE;
    if (op == OP_SUB)
        return term_binary(pool, OP_ADD, left, term_constant(pool, node.width, 0 - constant));
    if (is_choice_of_constants(pool, &node))
        return term_select(pool, node.operands[0], term_binary(pool, op, node.operands[1], right),
                           term_binary(pool, op, node.operands[2], right));
    if (node.op == op && (op == OP_ADD || op == OP_AND || op == OP_OR || op == OP_XOR) &&
        term_is_constant(pool, node.operands[1]))
        return term_binary(pool, op, node.operands[0],
                           term_binary(pool, op, node.operands[1], right));
    return op == OP_EQ ? simplify_equal_to_constant(pool, left, constant) : (Term)NO_TERM;
}

static Term simplify_same_operands(TermPool *pool, Operator op, Term operand)
{
    if (op == OP_AND || op == OP_OR)
        return operand;
    if (op == OP_SUB || op == OP_XOR)
        return term_constant(pool, term_width(pool, operand), 0);
    if (op == OP_ULT || op == OP_SLT)
        return TERM_FALSE;
    return op == OP_EQ ? TERM_TRUE : NO_TERM;
}

Term term_binary(TermPool *pool, Operator op, Term left, Term right)
{
    unsigned operand_width = term_width(pool, left);
    g_assert(operand_width == term_width(pool, right));
    unsigned width = operator_is_comparison(op) ? 1 : operand_width;
    bool left_is_constant = term_is_constant(pool, left);
    bool right_is_constant = term_is_constant(pool, right);
    if (left_is_constant && right_is_constant)
        return term_constant(pool, width,
                             operator_apply(op, width, operand_width, term_node(pool, left)->value,
                                            term_node(pool, right)->value));
    if (operator_is_commutative(op) && (left_is_constant || (!right_is_constant && left > right)))
        return term_binary(pool, op, right, left);

    Term simpler = NO_TERM;
    if (op == OP_OR && width > 1 && halves_join(pool, left, right, &simpler))
        return simpler;
    if (right_is_constant)
        simpler = simplify_with_constant(pool, op, left, right);
    else if (left == right)
        simpler = simplify_same_operands(pool, op, left);
    else if ((op == OP_AND || op == OP_OR) && term_is_negation(pool, left, right))
        simpler = op == OP_OR ? TERM_TRUE : TERM_FALSE;
    return simpler != (Term)NO_TERM ? simpler : intern(pool, (TermNode){op, width, {left, right}});
}

Term term_convert(TermPool *pool, Operator op, Term value, unsigned width)
{
    TermNode node = *term_node(pool, value);
    if (node.width == width)
        return value;
    if (node.op == OP_CONSTANT)
        return term_constant(pool, width, operator_apply(op, width, node.width, node.value, 0));
    if (is_choice_of_constants(pool, &node))
        return term_select(pool, node.operands[0], term_convert(pool, op, node.operands[1], width),
                           term_convert(pool, op, node.operands[2], width));
    bool is_extension = node.op == OP_ZEXT || node.op == OP_SEXT;
    if (is_extension && (op == OP_TRUNC || op == node.op || op == OP_SEXT))
        return term_resize(pool, node.operands[0], width, node.op == OP_SEXT);
    if (node.op == OP_TRUNC && op == OP_TRUNC)
        return term_convert(pool, op, node.operands[0], width);
    Term part = NO_TERM;
    if (op == OP_TRUNC && halves_truncate(pool, value, width, &part))
        return part;
    return intern(pool, (TermNode){op, width, {value}});
}

Term term_resize(TermPool *pool, Term value, unsigned width, bool is_signed)
{
    Operator extension = is_signed ? OP_SEXT : OP_ZEXT;
    return term_convert(pool, width < term_width(pool, value) ? OP_TRUNC : extension, value, width);
}

Term term_select(TermPool *pool, Term condition, Term if_true, Term if_false)
{
    if (condition == TERM_TRUE || if_true == if_false)
        return if_true;
    if (condition == TERM_FALSE)
        return if_false;
    TermNode test = *term_node(pool, condition);
    if (test.op == OP_XOR && test.operands[1] == TERM_TRUE)
        return term_select(pool, test.operands[0], if_false, if_true);

    if (if_true == TERM_TRUE)
        return term_or(pool, condition, if_false);
    if (if_false == TERM_FALSE)
        return term_and(pool, condition, if_true);
    if (if_true == TERM_FALSE)
        return term_and(pool, term_not(pool, condition), if_false);
    if (if_false == TERM_TRUE)
        return term_or(pool, term_not(pool, condition), if_true);
    return intern(pool,
                  (TermNode){OP_SELECT, term_width(pool, if_true), {condition, if_true, if_false}});
}

Term term_not(TermPool *pool, Term value)
{
    if (value <= TERM_TRUE)
        return !value;
    return term_binary(pool, OP_XOR, value, term_constant(pool, term_width(pool, value), ALL_ONES));
}

/* Most guards are plainly true or false, so those cases come first. */
Term term_and(TermPool *pool, Term left, Term right)
{
    if (left <= TERM_TRUE && right <= TERM_TRUE)
        return left & right;
    return term_binary(pool, OP_AND, left, right);
}

Term term_or(TermPool *pool, Term left, Term right)
{
    if (left <= TERM_TRUE && right <= TERM_TRUE)
        return left | right;
    return term_binary(pool, OP_OR, left, right);
}

Term term_implies(TermPool *pool, Term premise, Term conclusion)
{
    return term_or(pool, term_not(pool, premise), conclusion);
}

Term term_equal(TermPool *pool, Term left, Term right)
{
    return term_binary(pool, OP_EQ, left, right);
}

Term term_has_value(TermPool *pool, Term term, Bits value)
{
    return term_equal(pool, term, term_constant(pool, term_width(pool, term), value));
}

Bits term_apply(const TermPool *pool, const TermNode *node, const Bits *values)
{
    const Term *operands = node->operands;
    if (node->op == OP_CONSTANT)
        return node->value;
    if (node->op == OP_SELECT)
        return values[operands[values[operands[0]] ? 1 : 2]];
    /* These are most of the terms, and need no width. */
    if (node->op == OP_EQ)
        return values[operands[0]] == values[operands[1]];
    if (node->op == OP_AND)
        return values[operands[0]] & values[operands[1]];
    if (node->op == OP_OR)
        return values[operands[0]] | values[operands[1]];
    if (node->op == OP_XOR)
        return values[operands[0]] ^ values[operands[1]];
    if (node->op == OP_ZEXT)
        return values[operands[0]];
    return operator_apply(node->op, node->width, term_width(pool, operands[0]), values[operands[0]],
                          values[operands[1]]);
}

void term_evaluate_all(const TermPool *pool, Bits *values)
{
    for (Term term = 0; term < pool->count; term++) {
        if (pool->nodes[term].op != OP_VARIABLE)
            values[term] = term_apply(pool, &pool->nodes[term], values);
    }
}

void term_mark_operands(const TermPool *pool, bool *marked)
{
    for (Term term = pool->count; term-- > 0;) {
        const TermNode *node = &pool->nodes[term];
        for (unsigned i = marked[term] && node->depth > 0 ? operator_arity(node->op) : 0; i-- > 0;)
            marked[node->operands[i]] = true;
    }
}
