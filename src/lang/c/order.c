/* C leaves open which operand of an operator is evaluated first. When several touch shared memory
 * the choice changes the outcomes, so the thread gets a copy of them in each order. */
#include "lang/c/parser.h"

#include "base/limits.h"

enum { MAX_UNSEQUENCED = 4 };

typedef struct {
    Thread *thread;
    Position position;
    /* The instructions that were cut, which started at `base`. */
    const GPtrArray *original;
    unsigned base;
    Evaluation accesses[MAX_UNSEQUENCED];
    unsigned count;
} Orders;

Evaluation c_begin_evaluation(const CParser *parser)
{
    return (Evaluation){parser->thread->instructions->len, 0, parser->access_count,
                        parser->atomic_count};
}

Evaluation c_end_evaluation(const CParser *parser, Evaluation begun)
{
    return (Evaluation){begun.begin, parser->thread->instructions->len,
                        parser->access_count - begun.accesses,
                        parser->atomic_count - begun.atomics};
}

GPtrArray *c_cut_instructions(Thread *thread, unsigned begin)
{
    GPtrArray *cut = g_ptr_array_new();
    for (unsigned i = begin; i < thread->instructions->len; i++)
        g_ptr_array_add(cut, g_ptr_array_index(thread->instructions, i));
    g_ptr_array_set_size(thread->instructions, (int)begin);
    return cut;
}

/* An expression branches only within itself, so every label in it can be renamed. */
static void emit_copy(const Orders *orders, const Evaluation *evaluation)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
    for (unsigned i = evaluation->begin; i < evaluation->end; i++) {
        const Instr *original = g_ptr_array_index(orders->original, i - orders->base);
        Instr *copy = emit_instr(orders->thread, original->kind, original->position);
        *copy = *original;
        if (copy->kind != INSTR_LABEL && copy->kind != INSTR_BRANCH)
            continue;
        void *key = GUINT_TO_POINTER(original->label);
        if (!g_hash_table_contains(renamed, key))
            g_hash_table_insert(renamed, key, GUINT_TO_POINTER(thread_new_label(orders->thread)));
        copy->label = GPOINTER_TO_UINT(g_hash_table_lookup(renamed, key));
    }
}

/* `remaining` has a bit for each access that has not run yet. */
static void emit_orders(const Orders *orders, unsigned remaining)
{
    Thread *thread = orders->thread;
    Label done = thread_new_label(thread);
    for (unsigned i = 0; i < orders->count; i++) {
        if (!(remaining & (1U << i)))
            continue;
        bool is_last_choice = remaining >> (i + 1) == 0;
        Label next_choice = thread_new_label(thread);
        if (!is_last_choice)
            emit_branch(thread, orders->position, emit_havoc(thread, orders->position, 1),
                        next_choice);
        emit_copy(orders, &orders->accesses[i]);
        if (remaining != 1U << i)
            emit_orders(orders, remaining & ~(1U << i));
        if (!is_last_choice) {
            emit_branch(thread, orders->position, NULL, done);
            emit_label(thread, next_choice);
        }
    }
    emit_label(thread, done);
}

void c_unsequence(CParser *parser, const Evaluation *evaluations, unsigned count, Position position)
{
    unsigned accesses = 0;
    bool has_atomic = false;
    for (unsigned i = 0; i < count; i++) {
        accesses += evaluations[i].accesses > 0;
        has_atomic |= evaluations[i].atomics > 0;
    }
    /* Only a program that races can tell the order of adjacent non-atomic accesses. */
    if (accesses < 2 || (accesses > MAX_UNSEQUENCED && !has_atomic))
        return;
    if (accesses > MAX_UNSEQUENCED || parser->thread->instructions->len > MAX_STEPS / 64) {
        c_fail(parser, ERROR_LIMIT, position,
               "the accesses in this expression can run in too many orders; "
               "give some of them statements of their own");
        return;
    }

    g_autoptr(GPtrArray) original = c_cut_instructions(parser->thread, evaluations[0].begin);
    Orders orders = {parser->thread, position, original, evaluations[0].begin};
    for (unsigned i = 0; i < count; i++) {
        if (evaluations[i].accesses > 0)
            orders.accesses[orders.count++] = evaluations[i];
        else
            emit_copy(&orders, &evaluations[i]);
    }
    emit_orders(&orders, (1U << orders.count) - 1);
}

Operand c_read_unsequenced_with(CParser *parser, Evaluation begun)
{
    Evaluation evaluations[] = {c_end_evaluation(parser, begun), c_begin_evaluation(parser)};
    Operand value = c_rvalue(parser, c_read_assignment(parser));
    evaluations[1] = c_end_evaluation(parser, evaluations[1]);
    c_unsequence(parser, evaluations, G_N_ELEMENTS(evaluations), value.position);
    return value;
}
