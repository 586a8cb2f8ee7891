#include "gate/values/proof_cache.h"

#include "gate/values/local_search.h"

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
    uint32_t count;
    GByteArray *key;
    /* Of Term, in the order of their numbers. */
    GArray *terms;
    GArray *variables;
} Walk;

Memo *proof_cache_new(void)
{
    return memo_new(g_free);
}

static uint32_t walk_term(Walk *walk, Term term)
{
    if (walk->numbers[term])
        return walk->numbers[term];
    const TermNode *node = term_node(walk->pool, term);
    uint32_t operands[3];
    unsigned arity = operator_arity(node->op);
    for (unsigned i = 0; i < arity; i++)
        operands[i] = walk_term(walk, node->operands[i]);
    uint8_t head[] = {(uint8_t)node->op, (uint8_t)node->width};
    KEY_APPEND(walk->key, head);
    g_byte_array_append(walk->key, (const guint8 *)operands, arity * sizeof *operands);
    if (node->op == OP_CONSTANT)
        KEY_APPEND(walk->key, node->value);
    if (node->op == OP_VARIABLE)
        g_array_append_val(walk->variables, term);
    g_array_append_val(walk->terms, term);
    return walk->numbers[term] = ++walk->count;
}

static Walk walk_formula(const TermPool *pool, Term formula)
{
    Walk walk = {pool,
                 g_new0(uint32_t, pool->count),
                 0,
                 g_byte_array_new(),
                 g_array_new(FALSE, FALSE, sizeof(Term)),
                 g_array_new(FALSE, FALSE, sizeof(Term))};
    walk_term(&walk, formula);
    return walk;
}

static void walk_clear(Walk *walk)
{
    g_free(walk->numbers);
    g_byte_array_unref(walk->key);
    g_array_unref(walk->terms);
    g_array_unref(walk->variables);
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

static Proof *prove(const Walk *walk, Term formula, gint64 deadline)
{
    g_autofree Bits *values = g_new0(Bits, walk->pool->count);
    Proof *proof = g_malloc(sizeof(Proof) + walk->variables->len * sizeof(Bits));
    proof->result = local_search_satisfies(walk->pool, (const Term *)walk->terms->data,
                                           walk->terms->len, values)
                        ? PROOF_SATISFIABLE
                        : prover_satisfy(walk->pool, formula, deadline, values);
    for (unsigned i = 0; i < walk->variables->len; i++)
        proof->values[i] = values[g_array_index(walk->variables, Term, i)];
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
    for (unsigned i = 0; proof->result == PROOF_SATISFIABLE && i < walk.variables->len; i++)
        sample_set(sample, g_array_index(walk.variables, Term, i), proof->values[i]);
    return proof->result;
}
