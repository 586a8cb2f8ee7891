/* Control: calls, loops, threads and choices. */
#include "explore/run/interpreter.h"

#include "base/limits.h"

#include <string.h>

/* In a loop's counter: the round in hand has had an atomic or volatile access. */
#define COUNTS_ROUND ((Bits)1 << 32)
enum { VARIADIC_BYTES = 8 };

void interpreter_init(Interpreter *interpreter, const RunOptions *options, Registry *registry)
{
    *interpreter = (Interpreter){options,
                                 registry,
                                 .frames = g_array_new(false, false, sizeof(CallFrame)),
                                 .registers = g_array_new(false, true, sizeof(Datum)),
                                 .owned = g_array_new(false, false, sizeof(Owned)),
                                 .recent = g_array_new(false, false, sizeof(uint64_t))};
}

void interpreter_reset(Interpreter *interpreter, unsigned thread)
{
    for (unsigned i = 0; i < interpreter->owned->len; i++)
        g_free(g_array_index(interpreter->owned, Owned, i).changed);
    *interpreter = (Interpreter){interpreter->options,
                                 interpreter->registry,
                                 thread,
                                 g_array_set_size(interpreter->frames, 0),
                                 g_array_set_size(interpreter->registers, 0),
                                 g_array_set_size(interpreter->owned, 0),
                                 .recent = interpreter->recent};
}

void interpreter_clear(Interpreter *interpreter)
{
    interpreter_reset(interpreter, 0);
    g_array_unref(interpreter->frames);
    g_array_unref(interpreter->registers);
    g_array_unref(interpreter->owned);
    g_array_unref(interpreter->recent);
}

CallFrame *interpreter_push(Interpreter *interpreter, const CodeFunction *function)
{
    CallFrame frame = {function, function->ops, interpreter->registers->len};
    g_array_set_size(interpreter->registers, frame.base + function->register_count + 1);
    g_array_append_val(interpreter->frames, frame);
    return interpreter_frame(interpreter);
}

static Datum *registers_of(const Interpreter *interpreter, const CallFrame *frame)
{
    return &g_array_index(interpreter->registers, Datum, frame->base);
}

static Datum operand_value(const Interpreter *interpreter, const Datum *registers,
                           CodeOperand operand)
{
    if (operand < CODE_CONSTANT)
        return registers[operand];
    return operand == CODE_NONE ? (Datum){0}
                                : g_array_index(interpreter->options->code->constants, Datum,
                                                operand - CODE_CONSTANT);
}

Datum interpreter_operand(const Interpreter *interpreter, CodeOperand operand)
{
    return operand_value(interpreter, registers_of(interpreter, interpreter_frame(interpreter)),
                         operand);
}

CodeLine interpreter_line(const Interpreter *interpreter)
{
    for (unsigned i = interpreter->frames->len; i-- > 0;) {
        CodeLine line = g_array_index(interpreter->frames, CallFrame, i).op->line;
        if (line.origin == ORIGIN_PROGRAM)
            return line;
    }
    return (CodeLine){.origin = ORIGIN_LIBRARY};
}

static bool pause_at(Interpreter *interpreter, const Action *action)
{
    interpreter->action = *action;
    interpreter->action.op = interpreter->frames->len ? interpreter_frame(interpreter)->op : NULL;
    interpreter->action.line = interpreter_line(interpreter);
    return false;
}

bool interpreter_perform(Interpreter *interpreter, const Action *action)
{
    interpreter->is_alone = false;
    if (!interpreter->has_answer)
        return pause_at(interpreter, action);
    interpreter->has_answer = false;
    return true;
}

bool interpreter_stop(Interpreter *interpreter, ActionKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pause_at(interpreter,
                    &(Action){kind, .message = registry_text(interpreter->registry, message)});
}

bool interpreter_classify(Interpreter *interpreter, EventClass class, uint8_t *index)
{
    *index = (uint8_t)registry_class_index(interpreter->registry, &class);
    return *index < MAX_CLASSES ||
           interpreter_stop(interpreter, ACTION_REFUSED,
                            "the program has more than %d kinds of access", MAX_CLASSES);
}

static bool require_defined(Interpreter *interpreter, Datum value, const char *words)
{
    return !value.undefined || memory_misuse(interpreter, words, NULL, (Datum){0});
}

/* The write, or the read, by which threads start and are joined. */
static bool hand_over(Interpreter *interpreter, Purpose purpose, const ThreadIdentity *other,
                      Datum value)
{
    bool reads = purpose >= PURPOSE_START;
    Ordering ordering = reads ? ORDER_ACQUIRE : ORDER_RELEASE;
    bool starts = purpose == PURPOSE_SPAWN || purpose == PURPOSE_START;
    Action action = {reads ? ACTION_READ : ACTION_WRITE, purpose,
                     .location = starts ? other->start : other->end, .value = value,
                     .other = other};
    if (!interpreter_classify(interpreter,
                              (EventClass){reads ? ROLE_LOAD : ROLE_STORE, ordering, SCOPE_SYSTEM},
                              &action.class))
        return false;
    action.load_class = action.class;
    action.awaited_writes = purpose == PURPOSE_JOIN;
    return interpreter_perform(interpreter, &action);
}

/* The spawning write holds the function in its low half, and the argument in its high half. */
static bool start_thread(Interpreter *interpreter)
{
    if (!hand_over(interpreter, PURPOSE_START,
                   registry_thread(interpreter->registry, interpreter->thread), (Datum){0}))
        return false;
    Datum *parameters = registers_of(
        interpreter, interpreter_push(interpreter, interpreter->options->code->thread_entry));
    parameters[0] =
        (Datum){(uint64_t)interpreter->answer.bits, (uint64_t)interpreter->answer.undefined};
    parameters[1] = (Datum){interpreter->answer.bits >> 64, interpreter->answer.undefined >> 64};
    return true;
}

static bool end_thread(Interpreter *interpreter, Datum result)
{
    if (!memory_release(interpreter, 0) ||
        !hand_over(interpreter, PURPOSE_END,
                   registry_thread(interpreter->registry, interpreter->thread), result))
        return false;
    interpreter_reset(interpreter, interpreter->thread);
    return pause_at(interpreter, &(Action){ACTION_FINISHED});
}

/* A thread's handle is its id plus one. */
static bool run_thread_operation(Interpreter *interpreter, const CodeOp *op, const Datum *operands,
                                 Datum *result)
{
    const ThreadIdentity *other =
        op->kind == CODE_NEW_THREAD
            ? registry_child(interpreter->registry, interpreter->thread, interpreter->child_count++)
            : registry_thread(interpreter->registry, (uint64_t)operands[0].bits - 1);
    if (op->kind == CODE_NEW_THREAD) {
        registry_identify(interpreter->registry, interpreter->thread);
        *result = (Datum){other ? other->id + 1 : 0};
        return other || interpreter_stop(interpreter, ACTION_REFUSED,
                                         "a program may have %d threads", MAX_PROGRAM_THREADS);
    }
    if (!other || operands[0].undefined)
        return memory_misuse(interpreter, "join of a thread that was not created", NULL,
                             (Datum){0});
    if (op->kind == CODE_SPAWN)
        return hand_over(interpreter, PURPOSE_SPAWN, other,
                         (Datum){operands[2].bits << 64 | operands[1].bits,
                                 operands[2].undefined << 64 | operands[1].undefined});
    if (!hand_over(interpreter, PURPOSE_JOIN, other, (Datum){0}))
        return false;
    *result = interpreter->answer;
    return true;
}

static bool choose(Interpreter *interpreter, const CodeOp *op, Datum count, Datum *result)
{
    bool is_spurious = op->kind == CODE_SPURIOUS;
    *result = (Datum){0};
    /* In a cooperative launch, every group starts. */
    if (!is_spurious && (count.bits <= 1 ||
                         (!interpreter->thread && registry_is_cooperative(interpreter->registry))))
        return true;
    if (!interpreter_perform(
            interpreter,
            &(Action){ACTION_CHOOSE, .class = CLASS_UNSEEN, .may_be_spurious = is_spurious,
                      .choices = is_spurious ? 1 : (unsigned)MIN(count.bits, UINT8_MAX)}))
        return false;
    result->bits = interpreter->variant;
    return true;
}

static bool list_visitors(Interpreter *interpreter, Datum address, Datum *result)
{
    Landing landing;
    if (!memory_resolve(interpreter, address, 0, TO_READ, false, &landing))
        return false;
    *result = (Datum){registry_visit(
        interpreter->registry, hash_step(landing.range.allocation->site, landing.range.offset),
        interpreter->thread)};
    return !registry_is_outdated(interpreter->registry) ||
           interpreter_stop(interpreter, ACTION_ABANDONED, "outdated");
}

/* The arguments lie in a variable of the callee's. Nothing may pause in a call, so if another
 * thread has reached that variable, the call is refused. */
static bool pass_variadic(Interpreter *interpreter, const Datum *arguments, unsigned count)
{
    Allocation request = {STORAGE_STACK, (uint64_t)count * VARIADIC_BYTES,
                          .site = memory_site(interpreter) + 1};
    uint64_t address = 0;
    Landing landing;
    if (registry_site_is_shared(interpreter->registry, request.site))
        return interpreter_stop(interpreter, ACTION_REFUSED, "threads share a va_list");
    if (!memory_allocate(interpreter, &request, &address) ||
        !memory_resolve(interpreter, (Datum){address}, request.bytes, TO_WRITE, false, &landing))
        return false;
    for (unsigned i = 0; i < count; i++)
        contents_write(landing.contents, request.bytes, i * VARIADIC_BYTES, VARIADIC_BYTES,
                       arguments[i]);
    interpreter_frame(interpreter)->variadic = address;
    return true;
}

static bool call(Interpreter *interpreter, const CodeOp *op, Datum address)
{
    const CodeFunction *callee = bytecode_function_at(interpreter->options->code, address.bits);
    if (!callee || address.undefined)
        return memory_misuse(interpreter, "call through a pointer to no function", NULL, address);
    if (!callee->ops)
        return interpreter_stop(interpreter, ACTION_REFUSED,
                                "'%s' is called, which neither the program nor Fenceline defines; "
                                "--link FILE adds another of the program's sources",
                                callee->name);
    if (interpreter->frames->len == MAX_CALL_DEPTH)
        return interpreter_stop(interpreter, ACTION_CUT, "calls nest more than %d deep",
                                MAX_CALL_DEPTH);
    Datum *parameters = registers_of(interpreter, interpreter_push(interpreter, callee));
    const Datum *registers = registers_of(interpreter, interpreter_frame(interpreter) - 1);
    for (unsigned i = 0; i < MIN(callee->parameter_count, op->argument_count); i++)
        parameters[i] = operand_value(interpreter, registers, op->arguments[i]);
    if (!callee->is_variadic || op->argument_count <= callee->parameter_count)
        return true;
    unsigned count = op->argument_count - callee->parameter_count;
    g_autofree Datum *rest = g_new(Datum, count);
    for (unsigned i = 0; i < count; i++)
        rest[i] = operand_value(interpreter, registers, op->arguments[callee->parameter_count + i]);
    return pass_variadic(interpreter, rest, count);
}

static bool return_to_caller(Interpreter *interpreter, const CodeOp *op)
{
    if (!memory_release(interpreter, interpreter->frames->len))
        return false;
    CallFrame *frame = interpreter_frame(interpreter), *caller = frame - 1;
    for (unsigned i = 0; i < caller->op->result_count; i++)
        registers_of(interpreter, caller)[caller->op->result + i] =
            operand_value(interpreter, registers_of(interpreter, frame),
                          i < op->argument_count ? op->arguments[i] : CODE_NONE);
    caller->op++;
    g_array_set_size(interpreter->registers, frame->base);
    g_array_set_size(interpreter->frames, interpreter->frames->len - 1);
    return true;
}

/* Brent's way of finding a cycle, with only a few comparisons after each doubling. */
static bool has_come_round(Interpreter *interpreter)
{
    enum { PATIENCE = 1024, COMPARISONS = 64 };
    uint64_t rounds = interpreter->rounds;
    uint64_t past_doubling = rounds - (UINT64_C(1) << (g_bit_storage(rounds) - 1));
    if (rounds < PATIENCE || past_doubling > COMPARISONS)
        return false;
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(uint64_t));
    snapshot_write(interpreter, NULL, false, words, NULL);
    g_array_append_val(words, interpreter->early_hash);
    if (past_doubling == 0) {
        g_array_append_vals(g_array_set_size(interpreter->recent, 0), words->data, words->len);
        return false;
    }
    return words->len == interpreter->recent->len &&
           memcmp(words->data, interpreter->recent->data, words->len * sizeof(uint64_t)) == 0;
}

static bool go_round(Interpreter *interpreter, const CodeOp *op, Datum *counter)
{
    enum { ROUNDS_BETWEEN_CLOCKS = 1 << 16 };
    const RunOptions *options = interpreter->options;
    bool is_own = op->line.origin == ORIGIN_PROGRAM;
    if (op->barrier_loops)
        kernel_count_round(interpreter, op);
    if (is_own || !interpreter->loop)
        interpreter->loop = op;
    if (!interpreter->is_alone && registry_is_cut(interpreter->registry, op)) {
        if ((uint32_t)++counter->bits > ROUNDS_OF_CUT_LOOP)
            return interpreter_stop(interpreter, ACTION_CUT,
                                    "a loop ran past the limits on an execution, so only its first "
                                    "%d rounds were explored",
                                    ROUNDS_OF_CUT_LOOP + 1);
    } else if (is_own && counter->bits & COUNTS_ROUND) {
        counter->bits += 1 - COUNTS_ROUND;
        if ((uint64_t)counter->bits > options->unroll)
            return interpreter_stop(interpreter, ACTION_CUT, "a loop can run past --unroll %u",
                                    options->unroll);
    }
    if (++interpreter->rounds > MAX_QUIET_ROUNDS)
        return interpreter_stop(interpreter, ACTION_CUT,
                                "a loop went round %d times without an event", MAX_QUIET_ROUNDS);
    if (interpreter->rounds % ROUNDS_BETWEEN_CLOCKS == 0 &&
        g_get_monotonic_time() > options->deadline)
        return interpreter_stop(interpreter, ACTION_ABANDONED, "out of time");
    return !has_come_round(interpreter) || pause_at(interpreter, &(Action){ACTION_SPINS});
}

/* --unroll spares a loop that only computes, fills an array or starts threads. */
static void count_rounds(const Interpreter *interpreter)
{
    for (unsigned i = 0; i < interpreter->frames->len; i++) {
        const CallFrame *frame = &g_array_index(interpreter->frames, CallFrame, i);
        Datum *counters = registers_of(interpreter, frame) + frame->function->parameter_count;
        for (unsigned j = 0; j < frame->function->loop_count; j++)
            counters[j].bits |= COUNTS_ROUND;
    }
}

static bool allocate(Interpreter *interpreter, const CodeOp *op, const Datum *operands,
                     Datum *result)
{
    if (operands[0].bits > INT64_MAX || operands[1].bits & (operands[1].bits - 1))
        return memory_misuse(
            interpreter,
            "allocation of a negative size, or with an alignment that is no power of two", NULL,
            (Datum){0});
    uint64_t address = 0;
    Allocation request = {op->kind == CODE_MALLOC ? STORAGE_HEAP : STORAGE_STACK,
                          (uint64_t)MIN(operands[0].bits, UINT64_MAX),
                          (uint64_t)MIN(operands[1].bits, MAX_ALLOCATION_BYTES),
                          .site = memory_site(interpreter),
                          .variable = op->variable,
                          .is_zeroed = op->flags & CODE_ZEROES};
    if (op->kind == CODE_THREAD_LOCAL
            ? !memory_thread_local(interpreter, op->global, &address)
            : !require_defined(interpreter, operands[0], "allocation of an uninitialised size") ||
                  !memory_allocate(interpreter, &request, &address))
        return false;
    *result = (Datum){address};
    return true;
}

static bool stop_with_text(Interpreter *interpreter, const CodeOp *op, Datum address)
{
    const char *text = memory_constant_text(interpreter, address);
    ActionKind kind = op->kind == CODE_FAIL ? ACTION_FAILS : ACTION_REFUSED;
    if (text && op->line.origin == ORIGIN_LIBRARY && !op->line.number)
        return interpreter_stop(interpreter, kind, "%s", text);
    return interpreter_stop(interpreter, kind, "%s%s%s", op->text, text ? ": " : "",
                            text ? text : "");
}

static bool run_effect(Interpreter *interpreter, const CodeOp *op, const Datum *operands,
                       Datum *results)
{
    Landing landing;
    switch (op->kind) {
    case CODE_LOOP:
        return go_round(interpreter, op, results);
    case CODE_VARIADIC:
        *results = (Datum){interpreter_frame(interpreter)->variadic};
        return true;
    case CODE_THREAD_LOCAL:
    case CODE_ALLOCA:
    case CODE_MALLOC:
        return allocate(interpreter, op, operands, results);
    case CODE_FREE:
        return memory_free(interpreter, operands[0]);
    case CODE_SIZE_OF:
        if (!memory_resolve(interpreter, operands[0], 0, TO_READ, false, &landing))
            return false;
        *results = (Datum){landing.range.allocation->bytes};
        return true;
    case CODE_END_VARIABLE:
        return memory_end_variable(interpreter, operands[0], op->flags & CODE_ENDS_LATER);
    case CODE_NEW_THREAD:
    case CODE_SPAWN:
    case CODE_JOIN:
        return run_thread_operation(interpreter, op, operands, results);
    case CODE_SELF:
        registry_identify(interpreter->registry, interpreter->thread);
        *results = (Datum){interpreter->thread + 1};
        return true;
    case CODE_END_THREAD:
        return end_thread(interpreter, operands[0]);
    case CODE_EXIT_STATUS:
        if ((uint8_t)operands[0].bits != EXIT_SUCCESS)
            registry_note_failure_status(interpreter->registry);
        return true;
    case CODE_END_PROCESS:
        return pause_at(interpreter, &(Action){ACTION_EXITED});
    case CODE_ASSUME:
        return require_defined(interpreter, operands[0], "an uninitialised value is assumed") &&
               (operands[0].bits || pause_at(interpreter, &(Action){ACTION_ASSUMED_FALSE}));
    case CODE_CHOOSE:
    case CODE_SPURIOUS:
        return choose(interpreter, op, operands[0], results);
    case CODE_SIDE_WORD:
        *results = (Datum){registry_side_word(interpreter->registry, (uint64_t)operands[0].bits,
                                              (uint64_t)operands[1].bits)};
        return true;
    case CODE_VISITORS:
        return list_visitors(interpreter, operands[0], results);
    case CODE_BARRIER:
        return kernel_meet(interpreter, op, operands, results);
    case CODE_SHARED_OF:
        return kernel_find_shared(interpreter, operands, results);
    case CODE_FAIL:
    case CODE_REFUSE:
        return stop_with_text(interpreter, op, operands[0]);
    default:
        if ((interpreter->options->code->launch && !kernel_keep_running(interpreter, op)) ||
            !access_memory(interpreter, op, operands, results))
            return false;
        if (interpreter->options->unroll != NO_UNROLL && !interpreter->is_alone &&
            (ordering_is_atomic(op->ordering) || op->flags & CODE_IS_VOLATILE))
            count_rounds(interpreter);
        return true;
    }
}

static bool may_divide(Interpreter *interpreter, Datum divisor)
{
    return require_defined(interpreter, divisor, "division by an uninitialised value") &&
           (divisor.bits || interpreter_stop(interpreter, ACTION_FAILS, "division by zero"));
}

bool interpreter_step(Interpreter *interpreter)
{
    CallFrame *frame = interpreter_frame(interpreter);
    const CodeOp *op = frame->op;
    Datum *registers = registers_of(interpreter, frame);
    const Datum operands[] = {operand_value(interpreter, registers, op->a),
                              operand_value(interpreter, registers, op->b),
                              operand_value(interpreter, registers, op->c)};
    if (op->kind <= CODE_FROM_FLOAT) {
        if (op->operator>= OP_UDIV && op->operator<=
            OP_SREM && !may_divide(interpreter, operands[1]))
            return false;
        if ((operands[0].bits | operands[1].bits | operands[2].bits) >> REGION_BITS)
            identity_note_operation(interpreter, op, operands);
        registers[op->result] = compute_operation(op, operands);
    } else if (op->kind == CODE_JUMP || op->kind == CODE_BRANCH) {
        if (!require_defined(interpreter, operands[0],
                             "a branch depends on an uninitialised value"))
            return false;
        frame->op =
            op->kind == CODE_JUMP || operands[0].bits ? frame->function->ops + op->target : op + 1;
        return true;
    } else if (op->kind == CODE_CALL) {
        return call(interpreter, op, operands[0]);
    } else if (op->kind == CODE_RETURN) {
        return return_to_caller(interpreter, op);
    } else if (!run_effect(interpreter, op, operands,
                           op->result_count ? registers + op->result : NULL)) {
        return false;
    }
    frame->op++;
    return true;
}

void interpreter_run(Interpreter *interpreter)
{
    if (interpreter->frames->len || start_thread(interpreter)) {
        while (interpreter->options->postponable ? postponing_step(interpreter)
                                                 : interpreter_step(interpreter))
            continue;
    }
}
