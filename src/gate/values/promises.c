/* What a function of IR promises its callers. A promise that is broken is undefined behaviour, so
 * the output must keep each one that the source does not make. */
#include "gate/finding/describe.h"
#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "gate/values/rules.h"

typedef struct {
    const RuleCheck *check;
    const Pair *pair;
    const FunctionPromises *given;
    const FunctionPromises *made;
    const Match *match;
} Checker;

static bool report_broken(const Checker *checker, Sample *sample, Position position,
                          const char *promise)
{
    Judgement *judgement = checker->check->judgement;
    describe_undefined_run(
        judgement, checker->pair, sample, position,
        arena_printf(judgement->arena, "the output adds %s, which does not hold", promise),
        "is undefined");
    return false;
}

static bool fail_unchecked(const Checker *checker, const char *promise)
{
    return fail_in(checker->check->error, ERROR_UNSUPPORTED, NULL,
                   "the output adds %s, and the gate cannot tell whether that holds", promise);
}

static bool allows(Effects effects, const Step *step)
{
    return step->kind == EVENT_READ ? effects.may_read : effects.may_write;
}

static bool synchronises(const Instr *instr)
{
    bool orders = MAX(instr->ordering, instr->failure_ordering) > ORDER_MONOTONIC;
    return (orders && instr->scope != SCOPE_SINGLETHREAD) || tags_have(&instr->tags, "VOLATILE");
}

/* A fence orders all memory, and so counts as reading and writing it. */
static bool check_effects(const Checker *checker, unsigned index)
{
    const Step *step = side_step(&checker->pair->lowered, index);
    const AccessInfo *info = &checker->pair->lowered.accesses[index];
    Sample *sample = checker->match->sample;
    if (checker->made->is_nosync && !checker->given->is_nosync && synchronises(step->instr))
        return report_broken(checker, sample, step->instr->position, "nosync");
    Effects made = checker->made->other_effects;
    Effects given = checker->given->other_effects;
    bool is_kept_elsewhere = allows(made, step) || !allows(given, step);
    bool is_kept = is_kept_elsewhere;
    for (unsigned i = 0; i < checker->pair->argument_count; i++) {
        if (info->base == TERM_FALSE ||
            pair_argument_type(checker->pair, i).kind != SCALAR_POINTER ||
            !term_mentions(checker->pair->pool, step->address, checker->pair->arguments[i]))
            continue;
        is_kept = allows(checker->made->parameters[i].effects, step) ||
                  !allows(checker->given->parameters[i].effects, step);
        if (!info->is_surely_on_base && !(is_kept && is_kept_elsewhere))
            return fail_unchecked(checker, "a limit on its use of a parameter's memory");
    }
    return is_kept ||
           report_broken(checker, sample, step->instr->position, "a limit on its use of memory");
}

static bool check_aliasing(const Checker *checker, unsigned earlier, unsigned later)
{
    const Pair *pair = checker->pair;
    const StepMatch *one = &checker->match->steps[earlier];
    const StepMatch *other = &checker->match->steps[later];
    if (one->kind != MATCH_PERFORMED || other->kind != MATCH_PERFORMED)
        return true;
    const Step *first = side_step(&pair->lowered, one->partner);
    const Step *second = side_step(&pair->lowered, other->partner);
    if ((first->kind == EVENT_READ && second->kind == EVENT_READ) ||
        may_alias(pair, &pair->lowered, one->partner, other->partner) ||
        !may_alias(pair, &pair->source, earlier, later))
        return true;
    g_autoptr(Sample) sample =
        rule_find_run(checker->check, checker->match,
                      ranges_overlap(pair->pool, first->address, step_bytes(pair, first),
                                     second->address, step_bytes(pair, second)));
    return sample ? report_broken(checker, sample, second->instr->position,
                                  "a promise that accesses do not alias")
                  : !*checker->check->error;
}

static bool check_load_metadata(const Checker *checker, unsigned index)
{
    const Pair *pair = checker->pair;
    const Step *load = side_step(&pair->lowered, index);
    uint64_t given_bytes = 0;
    bool is_given_defined = false;
    bool is_given_invariant = false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Instr *source = side_step(&pair->source, i)->instr;
        if (checker->match->steps[i].kind == MATCH_PERFORMED &&
            checker->match->steps[i].partner == index) {
            given_bytes = MAX(given_bytes, ir_dereferenceable_bytes(pair->source.module, source));
            is_given_defined |= ir_has_metadata(pair->source.module, source, "noundef");
            is_given_invariant |= ir_has_metadata(pair->source.module, source, "invariant.load");
        }
    }
    if (ir_dereferenceable_bytes(pair->lowered.module, load->instr) > given_bytes)
        return fail_unchecked(checker, "!dereferenceable");
    if (!is_given_invariant && ir_has_metadata(pair->lowered.module, load->instr, "invariant.load"))
        return fail_unchecked(checker, "!invariant.load");
    /* An atomic load is taken to find a plain value, so nothing else would show that it need not.
     */
    bool is_returned = checker->made->has_noundef_result && !checker->given->has_noundef_result &&
                       term_mentions(pair->pool, pair->lowered.results[0], load->value);
    return is_given_defined ||
           !(is_returned || ir_has_metadata(pair->lowered.module, load->instr, "noundef")) ||
           fail_unchecked(checker, "noundef to a value that it loads");
}

static bool is_initialised(const Checker *checker, Term byte)
{
    const Pair *pair = checker->pair;
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (step->kind != EVENT_FENCE && sample_value(checker->match->sample, step->guard) &&
            range_is_within(pair->pool, byte, 1, step->address, step_bytes(pair, step)))
            return step->kind == EVENT_WRITE;
    }
    return false;
}

/* Whether the value may be the pointer, or one near it; or, if `is_secret`, tells anything of it.
 */
static bool carries(const TermPool *pool, Term value, Term pointer, bool is_secret)
{
    return (is_secret || term_width(pool, value) >= term_width(pool, pointer)) &&
           term_mentions(pool, value, pointer);
}

static bool check_parameter(const Checker *checker, unsigned index)
{
    const Pair *pair = checker->pair;
    TermPool *pool = pair->pool;
    const ParameterPromises *made = &checker->made->parameters[index];
    const ParameterPromises *given = &checker->given->parameters[index];
    Term pointer = pair->arguments[index];
    if (made->dereferenceable_bytes > given->dereferenceable_bytes)
        return fail_unchecked(checker, "dereferenceable");
    /* Other threads may use that memory, which no call shows. */
    if (made->is_noalias && !given->is_noalias)
        return fail_unchecked(checker, "noalias");
    bool escapes = false;
    bool is_secret = !made->may_be_revealed && given->may_be_revealed;
    for (unsigned i = 0;
         (is_secret || made->may_be_returned < given->may_be_returned) && i < MAX_VALUE_PARTS; i++)
        escapes |= carries(pool, pair->lowered.results[i], pointer, is_secret);
    for (unsigned i = 0; (is_secret || made->may_be_stored < given->may_be_stored) &&
                         i < side_step_count(&pair->lowered);
         i++)
        escapes |= side_step(&pair->lowered, i)->kind == EVENT_WRITE &&
                   carries(pool, side_step(&pair->lowered, i)->value, pointer, is_secret);
    if (escapes)
        return fail_unchecked(checker,
                              "a promise not to capture a pointer that it stores or returns");
    for (const ByteRange *range = made->initialised;
         range < made->initialised + made->initialised_count; range++) {
        for (uint64_t offset = range->first; offset != range->end; offset++) {
            if (!is_initialised(checker,
                                term_binary(pool, OP_ADD, term_resize(pool, pointer, 64, false),
                                            term_constant(pool, 64, offset))))
                return fail_unchecked(checker, "initializes");
        }
    }
    return true;
}

static bool check_run(const Checker *checker)
{
    const Pair *pair = checker->pair;
    Sample *sample = checker->match->sample;
    if (checker->made->is_noreturn && !checker->given->is_noreturn)
        return report_broken(checker, sample, (Position){0}, "noreturn");
    bool holds = true;
    for (unsigned i = 0; holds && i + 1 < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        holds = !sample_value(sample, step->guard) || step_is_of_call(step) ||
                (check_effects(checker, i) &&
                 (step->kind != EVENT_READ || check_load_metadata(checker, i)));
    }
    for (unsigned later = 0; holds && later < side_step_count(&pair->source); later++) {
        for (unsigned earlier = 0; holds && earlier < later; earlier++)
            holds = check_aliasing(checker, earlier, later);
    }
    for (unsigned i = 0; holds && i < pair->argument_count; i++)
        holds = check_parameter(checker, i);
    return holds;
}

bool rule_promises_hold(const RuleCheck *check)
{
    const Pair *pair = check->pair;
    const IrModule *module = pair->lowered.module;
    if (!module)
        return true;
    Checker checker = {check, pair, &pair->source.promises, &pair->lowered.promises};
    for (unsigned i = 0; i < check->proof->matches->len; i++) {
        checker.match = check->proof->matches->pdata[i];
        if (!check_run(&checker))
            return false;
    }
    if (!checker.given->will_return && pair->source.trace->cut != TERM_FALSE &&
        (checker.made->will_return || checker.made->must_progress > checker.given->must_progress))
        return fail_unchecked(&checker, "a promise that its loops end");
    const IrFunction *function = pair->subject->function;
    const IrFunction *output = ir_module_find_function(module, function->signature.name);
    if (output->is_internal > function->is_internal)
        return fail_unchecked(&checker, "a promise that no other module calls the function");
    if (checker.made->is_null_valid < checker.given->is_null_valid)
        return fail_unchecked(&checker, "a promise that nothing lies at address 0");
    if (ir_module_is_big_endian(module) != ir_module_is_big_endian(pair->source.module))
        return fail_unchecked(&checker, "another byte order");
    const char *about_calls =
        pair->has_calls ? ir_promise_about_calls(pair->source.module, function, module, output)
                        : NULL;
    if (about_calls)
        return fail_unchecked(&checker, about_calls);
    g_autofree char *unchecked =
        ir_unchecked_promise(pair->source.module, function, module, output);
    return !unchecked || fail_unchecked(&checker, unchecked);
}
