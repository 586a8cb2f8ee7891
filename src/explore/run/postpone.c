/* Load buffering, by performing a load or an update after later writes of its thread.
 *
 * The thread goes on with an undefined result in the meantime. So whatever would depend on the
 * value is undefined too, or stops the thread, and no value can come out of thin air. The registers
 * that hold mere copies of the result get the value once it is read. */
#include "explore/run/interpreter.h"

#include <string.h>

/* Among the undefined bits of a register, it marks such a copy. */
#define IS_COPY ((Bits)1 << (MAX_WIDTH - 1))

static Datum awaited_result(const CodeOp *op)
{
    return (Datum){0, width_mask(op->width) | IS_COPY};
}

static void deliver(const Interpreter *interpreter, Datum result)
{
    Datum awaited = awaited_result(interpreter->postponement.op);
    for (unsigned i = 0; i < interpreter->registers->len; i++) {
        Datum *held = &g_array_index(interpreter->registers, Datum, i);
        *held = datum_equal(held, &awaited) ? result : *held;
    }
}

static bool is_noticed(const CodeOp *op)
{
    return ordering_is_atomic(op->ordering) || op->flags & CODE_IS_VOLATILE;
}

static bool may_be_postponed(const Interpreter *interpreter, const CodeOp *op)
{
    const GArray *races = interpreter->options->postponable;
    if ((op->kind != CODE_LOAD && op->kind != CODE_UPDATE) || !is_noticed(op) ||
        op->width == MAX_WIDTH || interpreter->is_alone)
        return false;
    for (unsigned i = 0; i < races->len; i++) {
        if (code_line_equal(g_array_index(races, BufferingRace, i).read,
                            interpreter_line(interpreter)))
            return true;
    }
    return false;
}

static bool choose(Interpreter *interpreter, bool is_first)
{
    return interpreter_perform(interpreter, &(Action){ACTION_CHOOSE, PURPOSE_POSTPONE, CLASS_UNSEEN,
                                                      .is_postponed = is_first, .choices = 2});
}

static Datum *results_of(const Interpreter *interpreter, const CodeOp *op)
{
    return &g_array_index(interpreter->registers, Datum,
                          interpreter_frame(interpreter)->base +
                              (op->result_count ? op->result : 0));
}

static bool postpone_or_run(Interpreter *interpreter, const CodeOp *op)
{
    Postponement *postponement = &interpreter->postponement;
    if (postponement->phase == POSTPONED_NOTHING && !choose(interpreter, true))
        return false;
    if (postponement->phase == POSTPONED_DECLINED || interpreter->variant) {
        postponement->phase = POSTPONED_DECLINED;
        if (!interpreter_step(interpreter))
            return false;
        postponement->phase = POSTPONED_NOTHING;
        return true;
    }
    *postponement = (Postponement){
        {interpreter_operand(interpreter, op->a), interpreter_operand(interpreter, op->b)},
        .op = op,
        ordering_is_atomic(op->ordering) ? access_site(interpreter, op) : NULL,
        interpreter_line(interpreter),
        POSTPONED_WAITS};
    *results_of(interpreter, op) = awaited_result(op);
    interpreter_frame(interpreter)->op++;
    return true;
}

/* The thread stays at the write that it has done, since only some operations can pause. */
static bool resume(Interpreter *interpreter, const CodeOp *write)
{
    Postponement *postponement = &interpreter->postponement;
    if (postponement->phase == POSTPONED_MAY_RUN) {
        if (!choose(interpreter, false))
            return false;
        postponement->phase = interpreter->variant ? POSTPONED_WAITS : POSTPONED_RUNS;
    }
    Datum result;
    if (postponement->phase == POSTPONED_RUNS &&
        !access_memory(interpreter, postponement->op, postponement->operands, &result)) {
        interpreter->action.op = postponement->op;
        interpreter->action.line = postponement->line;
        interpreter->action.is_postponed = true;
        return false;
    }
    memcpy(results_of(interpreter, write), postponement->results,
           write->result_count * sizeof(Datum));
    memset(postponement->results, 0, sizeof postponement->results);
    if (postponement->phase == POSTPONED_RUNS) {
        deliver(interpreter, result);
        memset(postponement, 0, sizeof *postponement);
    }
    interpreter_frame(interpreter)->op++;
    return true;
}

/* These would take an undefined value for some number or hand it on, or pass an access to the same
 * place. */
static bool is_in_the_way(const Interpreter *interpreter, const CodeOp *op)
{
    const Postponement *postponement = &interpreter->postponement;
    Datum first = interpreter_operand(interpreter, op->a);
    return (op->kind == CODE_MOVE && op->flags & CODE_ZEROES && first.undefined) ||
           ((op->kind == CODE_COMPARE_EXCHANGE || op->kind == CODE_BARRIER) &&
            interpreter_operand(interpreter, op->b).undefined) ||
           (postponement->phase == POSTPONED_WAITS && op->kind >= CODE_LOAD &&
            op->kind <= CODE_COMPARE_EXCHANGE && first.bits == postponement->operands[0].bits);
}

/* Only a change of width that loses no bit makes a copy of a copy. */
static bool compute(Interpreter *interpreter, const CodeOp *op)
{
    Datum awaited = awaited_result(interpreter->postponement.op),
          operand = interpreter_operand(interpreter, op->a);
    bool copies = op->kind == CODE_OPERATE && (op->operator== OP_TRUNC || op->operator== OP_ZEXT) &&
                  op->width >= interpreter->postponement.op->width &&
                  datum_equal(&operand, &awaited);
    if (!interpreter_step(interpreter))
        return false;
    Datum *result = results_of(interpreter, op);
    if (copies)
        *result = awaited;
    else if (result->undefined & IS_COPY && op->width < MAX_WIDTH)
        result->undefined &= ~IS_COPY;
    return true;
}

bool postponing_step(Interpreter *interpreter)
{
    Postponement *postponement = &interpreter->postponement;
    const CodeOp *op = interpreter_frame(interpreter)->op;
    if (postponement->phase > POSTPONED_WAITS)
        return resume(interpreter, op);
    if (is_in_the_way(interpreter, op))
        return interpreter_stop(interpreter, ACTION_ASSUMED_FALSE, "cannot be put off so far");
    if (postponement->phase < POSTPONED_WAITS && may_be_postponed(interpreter, op))
        return postpone_or_run(interpreter, op);
    if (postponement->phase == POSTPONED_WAITS && op->kind > CODE_MOVE &&
        op->kind <= CODE_FROM_FLOAT)
        return compute(interpreter, op);
    if (!interpreter_step(interpreter))
        return false;
    bool tells_others =
        op->kind == CODE_BARRIER ||
        (op->kind >= CODE_STORE && op->kind <= CODE_COMPARE_EXCHANGE && is_noticed(op));
    if (postponement->phase == POSTPONED_WAITS && tells_others) {
        memcpy(postponement->results, results_of(interpreter, op),
               op->result_count * sizeof(Datum));
        postponement->phase = POSTPONED_MAY_RUN;
        interpreter_frame(interpreter)->op = op;
    }
    return true;
}
