/* A processor orders all that follows a branch after it. A compiler does not, so in the kernel's
 * model a control dependency ends where the branch's paths meet again, at its post-dominator. Each
 * branch gets a register that is always zero, but depends on the branch's condition until then. */
#include "lang/c/linux/kernel.h"

#include "base/matrix.h"

enum { MAX_INSTRUCTIONS = 8192, MAX_BRANCHES = 256 };

typedef struct {
    Arena *arena;
    Thread *thread;
    /* The thread's instructions as they were. Index `count` is its end. */
    Instr **code;
    unsigned count;
    /* By label: its index. */
    unsigned *labels;
    /* By register: the load whose result it is, or NULL. */
    const Instr **loads;
    Matrix post_dominators;
    /* By index: the union of the registers of the branches that decide whether it runs; its own
     * register if it is such a branch; and a list of those whose paths meet there. */
    const Expr **control;
    const Expr **own;
    GSList **meeting;
} Control;

static bool decides(const Instr *instr)
{
    return instr->kind == INSTR_BRANCH && instr->condition;
}

/* Both are the same unless there is a choice. */
static void find_successors(const Control *control, unsigned at, unsigned successors[2])
{
    const Instr *instr = control->code[at];
    successors[0] = instr->kind == INSTR_BRANCH ? control->labels[instr->label] : at + 1;
    successors[1] = decides(instr) ? at + 1 : successors[0];
}

static void find_post_dominators(Control *control)
{
    Matrix all = set_new(control->arena, control->count + 1);
    Matrix common = set_new(control->arena, control->count + 1);
    Matrix result = control->post_dominators = matrix_new(control->arena, control->count + 1);
    for (unsigned at = 0; at <= control->count; at++)
        set_add(all, at);
    for (unsigned at = 0; at < control->count; at++)
        matrix_copy(matrix_row(result, at), all);
    matrix_add(result, control->count, control->count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned at = control->count; at-- > 0;) {
            unsigned next[2];
            find_successors(control, at, next);
            matrix_intersection(common, matrix_row(result, next[0]), matrix_row(result, next[1]));
            set_add(common, at);
            has_changed |= !matrix_equal(common, matrix_row(result, at));
            matrix_copy(matrix_row(result, at), common);
        }
    }
}

static const Expr *either(const Expr *some, const Expr *more)
{
    return some && more ? expr_binary(OP_OR, some, more) : some ? some : more;
}

static void mark_decided(Control *control, unsigned branch)
{
    const Expr *own = control->own[branch] = thread_temporary(control->thread, 1);
    Matrix seen = set_new(control->arena, control->count + 1);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(unsigned));
    unsigned next[2];
    find_successors(control, branch, next);
    g_array_append_vals(pending, next, 2);
    for (unsigned i = 0; i < pending->len; i++) {
        unsigned at = g_array_index(pending, unsigned, i);
        if (set_has(seen, at))
            continue;
        set_add(seen, at);
        if (at != branch && matrix_has(control->post_dominators, branch, at)) {
            control->meeting[at] = g_slist_prepend(control->meeting[at], (void *)own);
            continue;
        }
        control->control[at] = either(control->control[at], own);
        find_successors(control, at, next);
        g_array_append_vals(pending, next, 2);
    }
}

/* As in herd, a load that stands in the condition itself passes on what its address depends on. */
static const Expr *addresses_in(const Control *control, const Expr *expr)
{
    const Instr *load = expr->op == OP_VARIABLE ? control->loads[expr->value] : NULL;
    const Expr *found = load ? expr_is_zero(load->address) : NULL;
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        found = either(found, addresses_in(control, expr->operands[i]));
    return found;
}

static void rewrite(const Control *control, unsigned at)
{
    Thread *thread = control->thread;
    Instr *instr = control->code[at];
    const Expr *zero = thread_constant(thread, 1, 0);
    if (instr->kind == INSTR_LABEL)
        g_ptr_array_add(thread->instructions, instr);
    for (const GSList *ended = control->meeting[at]; ended; ended = ended->next)
        emit_assign(thread, instr->position, ended->data, zero);
    if (decides(instr)) {
        const Expr *tested = either(instr->condition, addresses_in(control, instr->condition));
        emit_assign(thread, instr->position, control->own[at],
                    either(control->own[at], expr_binary(OP_AND, tested, zero)));
        instr->is_predicate = true;
    }
    /* A later branch on what is assigned here depends on these branches too, but nothing else that
     * uses the value does. That is a pick dependency. */
    if (control->control[at] && (instr->kind == INSTR_ASSIGN || instr->kind == INSTR_STORE))
        instr->value = expr_pick(control->control[at], instr->value, instr->value);
    if (instr->address || instr->kind == INSTR_FENCE)
        instr->control = control->control[at] ? control->control[at] : zero;
    if (instr->kind != INSTR_LABEL)
        g_ptr_array_add(thread->instructions, instr);
}

void linux_limit_control(CParser *parser)
{
    if (scanner_failed(parser->scanner))
        return;
    Thread *thread = parser->thread;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) code = c_cut_instructions(thread, 0);
    Control control = {arena,
                       thread,
                       (Instr **)code->pdata,
                       code->len,
                       ARENA_NEW(arena, unsigned, thread->label_count),
                       ARENA_NEW(arena, const Instr *, thread->registers->len),
                       .control = ARENA_NEW(arena, const Expr *, code->len + 1),
                       .own = ARENA_NEW(arena, const Expr *, code->len + 1),
                       .meeting = ARENA_NEW(arena, GSList *, code->len + 1)};
    unsigned branches = 0;
    for (unsigned at = 0; at < control.count; at++) {
        const Instr *instr = control.code[at];
        if (instr->kind == INSTR_LABEL)
            control.labels[instr->label] = at;
        else if (instr->kind == INSTR_LOAD)
            control.loads[instr->result->value] = instr;
        branches += decides(instr);
        if (branches > MAX_BRANCHES || (branches > 0 && at > MAX_INSTRUCTIONS)) {
            c_fail(parser, ERROR_LIMIT, scanner_position(parser->scanner),
                   "P%u is longer than the limit of %d branches among %d instructions",
                   thread->index, MAX_BRANCHES, MAX_INSTRUCTIONS);
            return;
        }
    }
    if (branches > 0)
        find_post_dominators(&control);
    for (unsigned at = 0; at < control.count; at++) {
        if (decides(control.code[at]))
            mark_decided(&control, at);
    }
    for (unsigned at = 0; at < control.count; at++)
        rewrite(&control, at);
    for (unsigned at = 0; at <= control.count; at++)
        g_slist_free(control.meeting[at]);
}
