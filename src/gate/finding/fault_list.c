#include "gate/finding/fault_list.h"

#include "gate/finding/describe.h"

#include <inttypes.h>

static void list_fault(Judgement *judgement, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(judgement->faults, name, g_str_equal, NULL))
        g_ptr_array_add(judgement->faults, (void *)arena_strdup(judgement->arena, name));
}

/* Counts the source's operations from 1, so that all rounds of a loop have one number. */
static unsigned operation_number(const Pair *pair, unsigned step)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    const Instr *wanted = side_step(&pair->source, step)->instr;
    for (unsigned i = 0; side_step(&pair->source, i)->instr != wanted; i++)
        g_hash_table_add(met, (void *)side_step(&pair->source, i)->instr);
    return g_hash_table_size(met) + 1;
}

void list_access_fault(Judgement *judgement, const Pair *pair, unsigned step, const char *cause)
{
    list_fault(judgement, arena_printf(judgement->arena, "operation %u: %s",
                                       operation_number(pair, step), cause));
}

static void append_access(GString *name, const Pair *pair, const Skeleton *skeleton,
                          const char *relation, unsigned first)
{
    g_string_append_printf(
        name, " %s %s %u", relation, describe_access(pair, skeleton, first),
        operation_number(pair, skeleton->sides[SIDE_SOURCE].actions[first].step));
}

/* The many cycles of more than two threads go by their size alone. */
void list_order_fault(Judgement *judgement, const Pair *pair, const Skeleton *skeleton,
                      const Family *family)
{
    g_autofree char *shape = family->thread_count > 2
                                 ? g_strdup_printf("%u threads%s", family->thread_count,
                                                   family_needs_seq_cst(family) ? " seq_cst" : "")
                                 : family_name(family, skeleton);
    g_autoptr(GString) name = g_string_new(shape);
    if (family_uses_entering(family))
        append_access(name, pair, skeleton, "to", family->entering);
    if (family_uses_leaving(family))
        append_access(name, pair, skeleton, "from", family->leaving);
    if (family->has_handler || family->level != SCOPE_SYSTEM)
        g_string_append_printf(
            name, " @%s", scope_name(family->has_handler ? SCOPE_SINGLETHREAD : family->level));
    list_fault(judgement, name->str);
}

static uint64_t mix(uint64_t digest, uint64_t value)
{
    digest ^= value * UINT64_C(0xD1342543DE82EF95);
    return random_next(&digest);
}

/* Variables go by what they are, and operands that may change places are added, since the order in
 * which terms were made depends on the registers. */
static uint64_t *digest_terms(const Pair *pair)
{
    const TermPool *pool = pair->pool;
    uint64_t *digests = g_new0(uint64_t, pair->lowered_end);
    for (unsigned i = 0; i < pair->argument_count; i++)
        digests[pair->arguments[i]] = 2 * i + 1;
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        if (side_step(&pair->lowered, i)->kind == EVENT_READ)
            digests[side_step(&pair->lowered, i)->value] = 2 * i + 2;
    }
    for (Term term = 0; term < pair->lowered_end; term++) {
        const TermNode *node = term_node(pool, term);
        const Object *symbol = program_object_at(pair->program, term_symbol_identity(pool, term));
        uint64_t digest = node->op == OP_CONSTANT
                              ? (uint64_t)(node->value + 3 * (node->value >> 64))
                          : symbol ? symbol->address
                                   : digests[term];
        for (unsigned i = 0; i < operator_arity(node->op); i++)
            digest += mix(digests[node->operands[i]], operator_is_commutative(node->op) ? 0 : i);
        digests[term] = mix(mix(digest, node->op), node->width);
    }
    return digests;
}

static uint64_t digest_instruction(const Instr *instr)
{
    const TagSet *sets[] = {&instr->tags, &instr->read_tags, &instr->write_tags,
                            &instr->success_tags, &instr->failure_tags};
    uint64_t digest = mix(mix(instr->ordering, instr->failure_ordering), instr->scope);
    for (size_t set = 0; set < G_N_ELEMENTS(sets); set++) {
        for (unsigned i = 0; i < sets[set]->count; i++)
            digest += mix(g_str_hash(g_quark_to_string(sets[set]->tags[i])), set);
    }
    return digest;
}

void list_masking_fault(Judgement *judgement, const Pair *pair)
{
    const Side *lowered = &pair->lowered;
    g_autofree uint64_t *digests = digest_terms(pair);
    uint64_t digest = mix(digests[lowered->faulted], digests[lowered->trace->cut]);
    for (unsigned i = 0; i < MAX_VALUE_PARTS; i++)
        digest = mix(digest, digests[lowered->results[i]]);
    for (unsigned i = 0; i < side_step_count(lowered); i++) {
        const Step *step = side_step(lowered, i);
        digest = mix(mix(digest, step->kind), digest_instruction(step->instr));
        digest = mix(mix(mix(digest, digests[step->guard]), digests[step->address]),
                     digests[step->value]);
    }
    for (unsigned i = 0; i < lowered->trace->edges->len; i++) {
        const StepEdge *edge = &g_array_index(lowered->trace->edges, StepEdge, i);
        digest += mix(mix(edge->relation, edge->from), edge->to);
    }
    list_fault(judgement,
               arena_printf(judgement->arena, "%s #%012" PRIx64, judgement->cause, digest >> 16));
}
