#include "gate/values/proof_cache.h"

#include "gate/values/decision_diagram.h"
#include "gate/values/local_search.h"

#include <string.h>

typedef struct {
    ProofResult result;
    /* For each of the formula's variables, in the order in which a walk meets them. */
    Bits values[];
} Proof;

/* A formula on its own, numbered by its shape and not by what else its pool held. */
typedef struct {
    const TermPool *pool;
    /* By term; 0 until it is met. */
    uint32_t *numbers;
    /* In the order of their numbers. */
    Term *terms;
    uint32_t count;
    /* It has room for any formula, and is filled up to `end`. */
    GByteArray *key;
    uint8_t *end;
} Walk;

/* The operator, the width, and then a constant's value or the operands' numbers. */
enum { MAX_KEY_BYTES_PER_TERM = 2 + sizeof(Bits) };

Memo *proof_cache_new(void)
{
    return memo_new(g_free);
}

static uint32_t walk_term(Walk *walk, Term term)
{
    if (walk->numbers[term])
        return walk->numbers[term];
    const TermNode *node = term_node(walk->pool, term);
    uint32_t operands[3] = {0};
    unsigned arity = operator_arity(node->op);
    for (unsigned i = 0; i < arity; i++)
        operands[i] = walk_term(walk, node->operands[i]);
    *walk->end++ = (uint8_t)node->op;
    *walk->end++ = (uint8_t)node->width;
    if (node->op == OP_CONSTANT)
        memcpy(walk->end, &node->value, sizeof node->value);
    else
        memcpy(walk->end, operands, sizeof operands);
    walk->end += node->op == OP_CONSTANT ? sizeof node->value : arity * sizeof *operands;
    walk->terms[walk->count] = term;
    return walk->numbers[term] = ++walk->count;
}

static Walk walk_formula(const TermPool *pool, Term formula)
{
    /* Operands come before their terms. */
    unsigned most = formula + 1;
    GByteArray *key = g_byte_array_set_size(g_byte_array_new(), most * MAX_KEY_BYTES_PER_TERM);
    Walk walk = {pool, g_new0(uint32_t, most), g_new(Term, most), 0, key, key->data};
    walk_term(&walk, formula);
    g_byte_array_set_size(key, (unsigned)(walk.end - key->data));
    return walk;
}

static void walk_clear(Walk *walk)
{
    g_free(walk->numbers);
    g_byte_array_unref(walk->key);
    g_free(walk->terms);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

bool proof_cache_refutes(Memo *proof_cache, const TermPool *pool, Term formula)
{
    g_auto(Walk) walk = walk_formula(pool, formula);
    const Proof *proof = memo_find(proof_cache, walk.key);
    return proof && proof->result == PROOF_UNSATISFIABLE;
}

void proof_cache_add_refuted(Memo *proof_cache, const TermPool *pool, Term formula)
{
    g_auto(Walk) walk = walk_formula(pool, formula);
    Proof *proof = g_new(Proof, 1);
    proof->result = PROOF_UNSATISFIABLE;
    memo_add(proof_cache, walk.key, proof);
}

static bool is_variable(const Walk *walk, unsigned index)
{
    return term_node(walk->pool, walk->terms[index])->op == OP_VARIABLE;
}

static unsigned count_variables(const Walk *walk)
{
    unsigned count = 0;
    for (unsigned i = 0; i < walk->count; i++)
        count += is_variable(walk, i);
    return count;
}

static Proof *prove(const Walk *walk, Term formula, gint64 deadline)
{
    g_autofree Bits *values = g_new0(Bits, walk->pool->count);
    Proof *proof = g_malloc(sizeof(Proof) + count_variables(walk) * sizeof(Bits));
    if (local_search_satisfies(walk->pool, walk->terms, walk->count, values))
        proof->result = PROOF_SATISFIABLE;
    else if (decision_diagram_refutes(walk->pool, walk->terms, walk->count))
        proof->result = PROOF_UNSATISFIABLE;
    else
        proof->result = prover_satisfy(walk->pool, formula, deadline, values);
    for (unsigned i = 0, next = 0; i < walk->count; i++) {
        if (is_variable(walk, i))
            proof->values[next++] = values[walk->terms[i]];
    }
    return proof;
}

ProofResult proof_cache_satisfy(Memo *proof_cache, Term formula, gint64 deadline, Sample *sample)
{
    g_auto(Walk) walk = walk_formula(sample->pool, formula);
    Proof *proof = memo_find(proof_cache, walk.key);
    if (!proof) {
        proof = prove(&walk, formula, deadline);
        if (proof->result == PROOF_UNDECIDED) {
            g_free(proof);
            return PROOF_UNDECIDED;
        }
        proof = memo_add(proof_cache, walk.key, proof);
    }
    for (unsigned i = 0, next = 0; proof->result == PROOF_SATISFIABLE && i < walk.count; i++) {
        if (is_variable(&walk, i))
            sample_set(sample, walk.terms[i], proof->values[next++]);
    }
    return proof->result;
}
