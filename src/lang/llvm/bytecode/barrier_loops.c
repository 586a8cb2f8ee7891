/* The threads of an aligned barrier must come to it in the same round of each loop about it. Only
 * such loops have their rounds counted, since a count makes each round a new state. */
#include "lang/llvm/bytecode/device.h"

enum { MOST_LOOPS = 64 };

/* `meeting` is the set of the functions that may come to an aligned barrier. */
static bool may_meet(const Bytecode *code, GHashTable *meeting, const CodeOp *op)
{
    if (op->kind != CODE_CALL)
        return op->kind == CODE_BARRIER && op->flags & CODE_IS_ALIGNED;
    return op->a < CODE_CONSTANT ||
           g_hash_table_contains(
               meeting,
               bytecode_function_at(
                   code, g_array_index(code->constants, Datum, op->a - CODE_CONSTANT).bits));
}

static GHashTable *find_meeting_functions(const Bytecode *code)
{
    GHashTable *meeting = g_hash_table_new(NULL, NULL);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = code->functions->len; i-- > 0;) {
            CodeFunction *function = code->functions->pdata[i];
            for (unsigned j = 0; j < function->op_count; j++)
                has_grown |= may_meet(code, meeting, &function->ops[j]) &&
                             g_hash_table_add(meeting, function);
        }
    }
    return meeting;
}

/* Adds the operations that lead to `end` without passing the loop's head, which the jump after
 * `end` goes to. If the function's start is one, that jump only goes back in the text. */
static void add_body(const CodeFunction *function, unsigned end, uint64_t loop, uint64_t *bodies)
{
    g_autofree bool *leads = g_new0(bool, function->op_count + 1);
    unsigned head = function->ops[end + 1].target;
    leads[end] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = function->op_count; i-- > 0;) {
            const CodeOp *op = &function->ops[i];
            bool jumps = op->kind == CODE_JUMP || op->kind == CODE_BRANCH;
            bool goes_on = op->kind != CODE_JUMP && op->kind != CODE_RETURN && op->kind < CODE_FAIL;
            if (!leads[i] && ((jumps && op->target != head && leads[op->target]) ||
                              (goes_on && i + 1 != head && leads[i + 1])))
                has_grown = leads[i] = true;
        }
    }
    for (unsigned i = 0; (!leads[0] || !head) && i < function->op_count; i++)
        bodies[i] |= leads[i] ? loop : 0;
}

/* 0 unless the operation ends a round. */
static uint64_t loop_ended_by(const CodeFunction *function, const CodeOp *op)
{
    unsigned index = op->result - function->parameter_count;
    return op->kind == CODE_LOOP && index < MOST_LOOPS ? UINT64_C(1) << index : 0;
}

static void mark_function(const Bytecode *code, GHashTable *meeting, CodeFunction *function)
{
    CodeOp *ops = function->ops;
    g_autofree uint64_t *bodies = g_new0(uint64_t, function->op_count);
    for (unsigned i = 0; i < function->op_count; i++) {
        if (loop_ended_by(function, &ops[i]))
            add_body(function, i, loop_ended_by(function, &ops[i]), bodies);
    }
    uint64_t counted = 0;
    for (unsigned i = 0; i < function->op_count; i++) {
        if (may_meet(code, meeting, &ops[i]))
            counted |= ops[i].barrier_loops = bodies[i];
    }
    for (unsigned i = 0; i < function->op_count; i++) {
        uint64_t own = loop_ended_by(function, &ops[i]) & counted;
        for (unsigned j = 0; own && j < function->op_count; j++)
            ops[i].barrier_loops |=
                bodies[j] & own ? loop_ended_by(function, &ops[j]) & counted : 0;
    }
}

void mark_barrier_loops(const Bytecode *code)
{
    g_autoptr(GHashTable) meeting = find_meeting_functions(code);
    for (unsigned i = 0; i < code->functions->len; i++) {
        if (g_hash_table_contains(meeting, code->functions->pdata[i]))
            mark_function(code, meeting, code->functions->pdata[i]);
    }
}
