#include "gate/values/pair.h"

#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "gate/values/cuts.h"
#include "gate/values/escapes.h"
#include "gate/values/proof_cache.h"
#include "graph/loop_log.h"
#include "program/rmw.h"

/* Where x86-64 and AArch64 start to give address spaces a meaning: segments, and narrow pointers.
 */
enum { FIRST_SPECIAL_SPACE = 256 };
/* A compiler may rotate or peel a loop, so that one of its rounds is more than one in the source.
 */
enum { SPARE_SOURCE_ROUNDS = 2 };

ScalarType pair_argument_type(const Pair *pair, unsigned index)
{
    const PassedType *parameter = pair->subject->function->signature.parameters;
    for (; index >= parameter->part_count; parameter++)
        index -= parameter->part_count;
    return parameter->parts[index];
}

static void make_arguments(Pair *pair)
{
    const Subject *subject = pair->subject;
    const Signature *signature = &subject->function->signature;
    pair->argument_count = signature_part_count(signature);
    pair->arguments = ARENA_NEW(pair->program->arena, Term, pair->argument_count);
    for (unsigned i = 0; i < pair->argument_count; i++)
        pair->arguments[i] = term_variable(pair->pool, pair_argument_type(pair, i).width);
    for (unsigned i = 0; i < subject->fixed_count; i++) {
        Term *argument = &pair->arguments[subject->fixed[i].index];
        *argument =
            term_constant(pair->pool, term_width(pair->pool, *argument), subject->fixed[i].value);
    }
    if (!pair->target->module)
        return;
    pair->poison_arguments = ARENA_NEW(pair->program->arena, Term, pair->argument_count);
    for (unsigned i = 0, next = 0; i < signature->parameter_count; i++) {
        Term is_poison = term_variable(pair->pool, 1);
        for (unsigned part = 0; part < signature->parameters[i].part_count; part++, next++)
            pair->poison_arguments[next] =
                term_is_constant(pair->pool, pair->arguments[next]) ? TERM_FALSE : is_poison;
    }
}

static const Expr *add_input(const Pair *pair, Side *side, Term value)
{
    const TermNode *node = term_node(pair->pool, value);
    if (node->op == OP_CONSTANT)
        return thread_constant(side->thread, node->width, node->value);
    const Expr *holder = thread_temporary(side->thread, node->width);
    side->inputs[side->input_count++] = (RegisterInput){holder, value};
    return holder;
}

/* Code for a GPU has its callees inlined, or turned into instructions that no name tells. */
static bool reads_calls(const Target *target)
{
    return target->module || !target->scopes[SCOPE_WORKGROUP];
}

/* Gives the side a thread, and returns a call on it with the pair's arguments. */
static Call enter(Pair *pair, Side *side)
{
    Arena *arena = pair->program->arena;
    const Subject *subject = pair->subject;
    const TargetOptions *options = &subject->lowered->options;
    side->thread = program_add_thread(pair->program, (Position){0}, NULL);
    side->inputs = ARENA_NEW(arena, RegisterInput, 2 * (size_t)pair->argument_count);
    const Expr **arguments = ARENA_NEW(arena, const Expr *, pair->argument_count);
    const Expr **states =
        pair->poison_arguments ? ARENA_NEW(arena, const Expr *, pair->argument_count) : NULL;
    for (unsigned i = 0; i < pair->argument_count; i++) {
        arguments[i] = add_input(pair, side, pair->arguments[i]);
        if (states)
            states[i] = expr_resize(add_input(pair, side, pair->poison_arguments[i]), STATE_WIDTH);
    }
    const Expr *plain_load_state = pair->options.loads_poison
                                       ? thread_constant(side->thread, STATE_WIDTH, STATE_POISON)
                                       : NULL;
    return (Call){.program = pair->program,
                  .thread = side->thread,
                  .signature = &subject->function->signature,
                  .arguments = arguments,
                  .argument_states = states,
                  .plain_load_state = plain_load_state,
                  .is_source = side == &pair->source,
                  .is_from_c = side == &pair->source && subject->is_from_c,
                  .is_big_endian = pair->target->is_big_endian,
                  .triple = options->triple ? options->triple : ir_module_triple(subject->module),
                  .abi = pair->options.abi ? pair->options.abi
                         : options->abi    ? options->abi
                                           : ir_module_abi(subject->module),
                  .generic_memory = pair->options.generic_memory,
                  .is_inline = subject->is_inline,
                  .is_strict = pair->options.is_strict,
                  .callees = reads_calls(pair->target) ? pair->callees : NULL,
                  .locals = &pair->locals};
}

/* NULL if the gate can judge the step. */
static const char *objection_to(const Pair *pair, const Side *side, unsigned index)
{
    const Step *step = side_step(side, index);
    if (step->kind == EVENT_FENCE || side == &pair->lowered)
        return NULL;
    if (target_space_count(pair->target) == 1 &&
        ir_address_space(step->instr) >= FIRST_SPECIAL_SPACE)
        return "this address space, which selects a segment or a kind of pointer, is not supported";
    return NULL;
}

/* The count of calls only says which answers come next, and is no state of the function's. */
static void describe_state(Liveness *liveness, const Call *call, bool has_calls)
{
    for (unsigned count = 1; has_calls && count <= MAX_CALLS_IN_RUN; count++)
        liveness_ignore(liveness, call_has_made(call, count));
    for (unsigned i = 0; i < call->signature->result.part_count; i++) {
        liveness_note_result(liveness, call->results[i]);
        liveness_note_result(liveness, call->result_states[i]);
    }
    liveness_note_result(liveness, call->has_stopped);
}

static bool run_side(Pair *pair, Side *side, const Call *call, unsigned unroll, GError **error)
{
    side->trace = trace_thread(pair->pool, pair->program, side->thread, unroll, side->inputs,
                               side->input_count, error);
    if (!side->trace)
        return false;
    for (unsigned i = 0; i < call->signature->result.part_count; i++) {
        if (!call->results[i])
            return fail_in(error, ERROR_UNSUPPORTED, NULL, "the lowering returns no result");
        side->results[i] = trace_final_value(side->trace, pair->pool, call->results[i]);
        if (call->result_states[i])
            side->result_states[i] =
                trace_final_value(side->trace, pair->pool, call->result_states[i]);
    }
    if (call->has_stopped)
        side->has_stopped = trace_final_value(side->trace, pair->pool, call->has_stopped);
    side->faulted = TERM_FALSE;
    for (unsigned i = 0; i < side->trace->faults->len; i++) {
        const Fault *fault = &g_array_index(side->trace->faults, Fault, i);
        /* A fault of the source would excuse the run. */
        if (call->is_source && call_is_limit(call, fault->message))
            return fail_at(error, ERROR_UNSUPPORTED, fault->position, "%s", fault->message);
        side->faulted = term_or(pair->pool, side->faulted, fault->guard);
    }
    bool has_calls = false;
    for (unsigned i = 0; i < side_step_count(side); i++) {
        has_calls |= step_is_of_call(side_step(side, i));
        const char *objection = objection_to(pair, side, i);
        if (objection)
            return fail_at(error, ERROR_UNSUPPORTED, side_step(side, i)->instr->position, "%s",
                           objection);
    }
    pair->has_calls |= has_calls;
    if (side->trace->loops)
        describe_state(side->trace->loops->liveness, call, has_calls);
    describe_accesses(pair, side);
    return true;
}

/* The source's expression is kept as rmw_apply built it, with the operand as its second branch. */
static Term find_extreme_operand(const Pair *pair, const Step *step)
{
    const Instr *instr = step->instr;
    const TermNode *value = term_node(pair->pool, step->value);
    if (instr->kind != INSTR_RMW || step->kind != EVENT_WRITE || instr->value->op != OP_SELECT ||
        instr->value->width < 16 || instr->value->width > 64 || value->op != OP_SELECT)
        return TERM_FALSE;
    const Expr *operand = instr->value->operands[1];
    if (!expr_equal(instr->value, rmw_apply(RMW_FMAX, instr->result, operand)) &&
        !expr_equal(instr->value, rmw_apply(RMW_FMIN, instr->result, operand)))
        return TERM_FALSE;
    /* The condition is a negation, which term_select turns round. */
    bool is_turned = term_node(pair->pool, value->operands[0])->op == OP_FEQ;
    return value->operands[is_turned ? 2 : 1];
}

/* Whether the step is the read of an update that follows an atomic write, with plain accesses
 * before and after both. Even if its value is dropped, the order of writes tells whether another
 * thread has had its turn at those. A load whose value is dropped tells nobody. */
static bool may_end_round_trip(const Side *source, unsigned index)
{
    bool is_plain_before = false;
    bool has_written = false;
    for (unsigned i = 0; i < side_step_count(source); i++) {
        const Step *step = side_step(source, i);
        bool is_atomic = ordering_is_atomic(step->instr->ordering);
        if (i > index && !is_atomic)
            return has_written && side_step(source, index)->instr->kind == INSTR_RMW;
        is_plain_before |= i < index && !is_atomic;
        has_written |= i < index && is_plain_before && is_atomic && step->kind == EVENT_WRITE;
    }
    return false;
}

static void find_used_reads(Pair *pair)
{
    const Side *source = &pair->source;
    g_autofree bool *is_used = g_new0(bool, pair->pool->count);
    for (unsigned i = 0; i < MAX_VALUE_PARTS; i++)
        is_used[source->results[i]] = is_used[source->result_states[i]] = true;
    is_used[source->faulted] = is_used[source->trace->cut] = is_used[source->trace->assumed] = true;
    is_used[source->has_stopped] = true;
    for (unsigned i = 0; i < side_step_count(source); i++) {
        const Step *step = side_step(source, i);
        is_used[step->guard] = is_used[step->address] = is_used[step->state] = true;
        is_used[step->value] |= step->kind == EVENT_WRITE || step_is_of_call(step);
    }
    term_mark_operands(pair->pool, is_used);
    for (unsigned i = 0; i < side_step_count(source); i++) {
        AccessInfo *access = &source->accesses[i];
        access->may_end_round_trip = may_end_round_trip(source, i);
        access->is_used = is_used[side_step(source, i)->value] || access->may_end_round_trip;
    }
}

static void classify_terms(Pair *pair, Term first_dynamic)
{
    pair->source_end = pair->pool->count;
    pair->is_dynamic = ARENA_NEW(pair->program->arena, bool, pair->source_end);
    for (Term term = first_dynamic; term < pair->source_end; term++) {
        const TermNode *node = term_node(pair->pool, term);
        pair->is_dynamic[term] = node->op == OP_VARIABLE && !term_symbol_identity(pair->pool, term);
        for (unsigned i = 0; i < operator_arity(node->op); i++)
            pair->is_dynamic[term] |= pair->is_dynamic[node->operands[i]];
    }
}

static void allow_any_returned_nan(Call *call)
{
    const PassedType *result = &call->signature->result;
    const Expr *computed = thread_constant(call->thread, STATE_WIDTH, STATE_COMPUTED_FLOAT);
    for (unsigned i = 0; i < result->part_count; i++) {
        const Expr *state = call->result_states[i];
        if (result->parts[i].kind == SCALAR_FLOAT)
            call->result_states[i] = state ? expr_binary(OP_OR, state, computed) : computed;
    }
}

static bool lift_source(Pair *pair, GHashTable *cuts, GError **error)
{
    const Subject *subject = pair->subject;
    Side *source = &pair->source;
    Term first_dynamic = pair->pool->count;
    g_auto(Call) call = enter(pair, source);
    source->module = subject->module;
    source->promises =
        ir_function_promises(subject->module, subject->function, pair->program->arena);
    if (!ir_import(subject->module, subject->function, &call, error))
        return false;
    if (cuts)
        apply_cuts(source->thread, cuts, call.is_big_endian);
    if (pair->target->changes_returned_nans)
        allow_any_returned_nan(&call);
    if (!run_side(pair, source, &call, pair->options.unroll + SPARE_SOURCE_ROUNDS, error))
        return false;
    for (unsigned i = 0; i < side_step_count(source); i++) {
        source->accesses[i].extreme_operand = find_extreme_operand(pair, side_step(source, i));
        pair->has_volatile |= step_is_volatile(side_step(source, i));
    }
    find_used_reads(pair);
    classify_terms(pair, first_dynamic);
    pair->source_object_count = pair->program->objects->len;
    if (source->trace->cut == TERM_FALSE)
        return true;
    pair->brief_source = *source;
    return run_side(pair, &pair->brief_source, &call, pair->options.unroll, error);
}

/* A compiler that reads IR prefers the function's own processor to that of its command. One that
 * reads C never sees the function's, which is only what clang took by default. */
static void describe_processor(Pair *pair)
{
    const Signature *own = &pair->subject->function->signature;
    const TargetOptions *told = &pair->subject->lowered->options;
    bool is_from_c = pair->subject->is_from_c;
    const char *lists[] = {is_from_c ? own->processor : told->processor,
                           is_from_c ? told->processor : own->processor, own->features,
                           told->features};
    Call *call = &pair->call;
    call->processor = pair->target->triple;
    call->features = "";
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        call->features = lists[i]
                             ? arena_printf(pair->program->arena, "%s,%s", call->features, lists[i])
                             : call->features;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (step->kind != EVENT_FENCE && ordering_is_atomic(step->instr->ordering))
            call->widest_atomic_bytes = MAX(call->widest_atomic_bytes, step_bytes(pair, step));
    }
}

static bool lift_lowering(Pair *pair, GError **error)
{
    Side *lowered = &pair->lowered;
    const void *file = pair->subject->lowered->file;
    const Signature *signature = &pair->subject->function->signature;
    bool is_gpu = pair->target->scopes[SCOPE_WORKGROUP] && !pair->target->module;
    for (unsigned i = 0; is_gpu && i < signature->parameter_count; i++) {
        if (signature->parameters[i].is_sret || signature->parameters[i].is_byval)
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "an 'sret' or 'byval' parameter is not supported on a GPU");
    }
    pair->call = enter(pair, lowered);
    describe_processor(pair);
    if (!pair->target->lift(file, &pair->call, error))
        return false;
    const Instr *end = emit_fence(lowered->thread, (Position){0}, NULL);
    if (!run_side(pair, lowered, &pair->call, pair->options.unroll, error))
        return false;
    unsigned count = side_step_count(lowered);
    if (count > 0 && side_step(lowered, count - 1)->instr == end)
        pair->returns = side_step(lowered, count - 1)->guard;
    if (pair->target->module) {
        lowered->module = pair->target->module(file);
        lowered->promises = ir_function_promises(
            lowered->module, ir_module_find_function(lowered->module, pair->call.signature->name),
            pair->program->arena);
    }
    pair->is_laid_out = term_and(pair->pool, symbols_are_laid_out(pair, pair->source_object_count),
                                 arguments_avoid_locals(pair));
    pair->lowered_end = pair->pool->count;
    return true;
}

static void make_generic_sample(Pair *pair)
{
    uint64_t state = 0;
    pair->generic = sample_new(pair->pool);
    for (Term term = 0; term < pair->lowered_end; term++) {
        if (term_node(pair->pool, term)->op == OP_VARIABLE)
            sample_set(pair->generic, term,
                       random_bits(&state, term_width(pair->pool, term)) & ~(Bits)15);
    }
    /* Output of IR may have narrower pointers to local memory than its source, and must still be
     * seen to use the same address. */
    for (unsigned i = 0; pair->lowered.module && i < side_step_count(&pair->source); i++) {
        const AccessInfo *access = &pair->source.accesses[i];
        if (access->memory == MEMORY_LOCAL && access->base != TERM_FALSE)
            sample_set(pair->generic, access->base,
                       sample_value(pair->generic, access->base) & INT32_MAX);
    }
    place_symbols(pair, pair->generic, 1);
}

/* Whether the hardware keeps such an access whole is beyond the models. An access that still has an
 * ordering is one of IR or of libatomic, for which any alignment will do. */
static bool check_under_aligned(const Pair *pair, GError **error)
{
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        if (ordering_is_atomic(side_step(&pair->lowered, i)->instr->ordering))
            return true;
    }
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (step_is_under_aligned(pair, side_step(&pair->source, i)))
            return fail_under_aligned(side_step(&pair->source, i), error);
    }
    return true;
}

bool fail_under_aligned(const Step *step, GError **error)
{
    return fail_at(error, ERROR_UNSUPPORTED, step->instr->position,
                   "an atomic access that is aligned to less than its size is supported only as a "
                   "call of libatomic; align it");
}

static Pair *begin_pair(const Subject *subject, const PairOptions *options, GHashTable *unfollowed,
                        GArray *places)
{
    Pair *pair = g_new(Pair, 1);
    *pair = (Pair){subject,
                   subject->lowered->target,
                   *options,
                   program_new(ir_module_source(subject->module), &source_vocabulary),
                   .callees = callees_new(subject->module, unfollowed),
                   .locals = {g_array_ref(places), g_ptr_array_new()},
                   .pool = term_pool_new(),
                   .repeated_reads = g_array_new(FALSE, FALSE, sizeof(RepeatedRead))};
    make_arguments(pair);
    return pair;
}

Pair *pair_new(const Subject *subject, const PairOptions *options, GError **error)
{
    if (subject->function->unsupported) {
        fail_at(error, ERROR_UNSUPPORTED, subject->function->position, "%s",
                subject->function->unsupported);
        return NULL;
    }
    g_autoptr(GHashTable) unfollowed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(LocalPlace));
    g_autoptr(GHashTable) cuts = NULL;
    /* Lifting shows which callees to leave alone and where variables lie, each of which only grows,
     * and then where to cut accesses. */
    for (;;) {
        unsigned unfollowed_count = g_hash_table_size(unfollowed);
        unsigned place_count = places->len;
        g_autoptr(GError) failure = NULL;
        g_autoptr(Pair) pair = begin_pair(subject, options, unfollowed, places);
        bool is_lifted = lift_source(pair, cuts, &failure) && lift_lowering(pair, &failure);
        if (g_hash_table_size(unfollowed) > unfollowed_count) {
            g_array_set_size(places, 0);
        } else if (!is_lifted || !place_escaping_locals(pair, places, &failure) ||
                   !check_under_aligned(pair, &failure)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        } else if (places->len == place_count) {
            make_generic_sample(pair);
            if (cuts || !(cuts = find_cuts(pair)))
                return g_steal_pointer(&pair);
        }
    }
}

void pair_free(Pair *pair)
{
    if (!pair)
        return;
    sample_free(pair->generic);
    trace_free(pair->source.trace);
    trace_free(pair->brief_source.trace);
    trace_free(pair->lowered.trace);
    g_array_unref(pair->repeated_reads);
    call_clear(&pair->call);
    callees_free(pair->callees);
    g_array_unref(pair->locals.places);
    g_ptr_array_unref(pair->locals.objects);
    term_pool_free(pair->pool);
    program_free(pair->program);
    g_free(pair);
}

Sample *pair_solve(const Pair *pair, Memo *proof_cache, Term formula, gint64 deadline,
                   GError **error)
{
    if (formula == TERM_FALSE || *error)
        return NULL;
    g_autoptr(Sample) sample = sample_copy(pair->generic);
    ProofResult result = proof_cache_satisfy(proof_cache, formula, deadline, sample);
    if (result == PROOF_UNDECIDED)
        fail_undecided(error, deadline, "proving the values equal");
    return result == PROOF_SATISFIABLE ? g_steal_pointer(&sample) : NULL;
}

Term source_is_undefined(const Pair *pair, const Side *side, bool is_static)
{
    Term is_undefined = TERM_FALSE;
    unsigned steps = side_step_count(side);
    for (unsigned i = 0; i < steps + side->trace->faults->len; i++) {
        Term term = i < steps ? side->accesses[i].is_undefined
                              : g_array_index(side->trace->faults, Fault, i - steps).guard;
        if (!is_static || !pair->is_dynamic[term])
            is_undefined = term_or(pair->pool, is_undefined, term);
    }
    return is_undefined;
}

unsigned side_paired_read(const Side *side, Sample *sample, unsigned write)
{
    for (unsigned i = 0; i < side->trace->edges->len; i++) {
        const StepEdge *edge = &g_array_index(side->trace->edges, StepEdge, i);
        if (edge->relation == PRIMITIVE_RMW && edge->to == write &&
            sample_value(sample, side_step(side, edge->from)->guard) &&
            sample_value(sample, edge->condition))
            return edge->from;
    }
    return NO_STEP;
}

char *error_reason(const GError *error)
{
    static const char nowhere[] = "fenceline: error: ";
    g_autofree char *summary = error_summary(error);
    return g_strdup(summary + (g_str_has_prefix(summary, nowhere) ? sizeof nowhere - 1 : 0));
}

bool fail_timed_out(GError **error, const char *activity)
{
    return fail_in(error, ERROR_LIMIT, NULL, "timed out while %s; raise --timeout", activity);
}

/* Z3's own clock may stop it a little early. */
bool fail_undecided(GError **error, gint64 deadline, const char *activity)
{
    enum { CLOCK_SLACK_MICROSECONDS = 20000 };
    if (g_get_monotonic_time() + CLOCK_SLACK_MICROSECONDS >= deadline)
        return fail_timed_out(error, activity);
    return fail_in(error, ERROR_LIMIT, NULL, "Z3 failed while %s, with time to spare: %s", activity,
                   prover_last_failure());
}
