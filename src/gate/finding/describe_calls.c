#include "gate/finding/describe_calls.h"

#include "gate/finding/describe.h"
#include "gate/finding/witness.h"
#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "gate/values/escapes.h"

/* The first steps at which the calls differ. Either may be NULL, for a run that has no more. */
typedef struct {
    const Step *source;
    const Step *lowered;
    /* Counts the parts of the call's arguments from 1. */
    unsigned argument;
    bool is_after_known_call;
} Difference;

static Term as_constant(const Comparison *comparison, Term term)
{
    TermPool *pool = comparison->pair->pool;
    return term_constant(pool, term_width(pool, term), sample_value(comparison->source, term));
}

static const Step *next_step(const Side *side, Sample *sample, unsigned *index)
{
    unsigned found = side_next_call_step(side, sample, *index);
    *index = found == NO_STEP ? NO_STEP : found + 1;
    return found == NO_STEP ? NULL : side_step(side, found);
}

static Difference find_difference(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    Difference at = {0};
    for (unsigned source = 0, lowered = 0;;) {
        at.source = next_step(&pair->source, comparison->source, &source);
        at.lowered = next_step(&pair->lowered, comparison->lowered, &lowered);
        at.argument++;
        if (!at.source || !at.lowered || !call_steps_correspond(at.source, at.lowered))
            return at;
        StatedValue value = {as_constant(comparison, at.source->value),
                             as_constant(comparison, at.source->state)};
        if (!sample_value(comparison->lowered, call_step_agrees(pair, value, at.lowered)))
            return at;
        if (at.source->instr->kind == INSTR_CALL) {
            at.argument = 0;
            at.is_after_known_call |= at.source->instr->call_type->is_known_to_compiler;
        }
    }
}

bool comparison_calls_differ(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    Difference at = find_difference(comparison);
    return at.source || at.lowered ||
           sample_value(comparison->source, pair->source.has_stopped) !=
               sample_value(comparison->lowered, pair->lowered.has_stopped);
}

static bool is_same_call(Difference at)
{
    return at.source && at.lowered && call_steps_correspond(at.source, at.lowered);
}

static bool is_known(const Step *step)
{
    return step && step->instr->call_type->is_known_to_compiler;
}

static bool uses_shared_local(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (sample_value(comparison->source, step->guard) &&
            (local_at(pair, step->value) || local_at(pair, step->address)))
            return true;
    }
    return false;
}

static bool reads_address_of_local(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; pair->locals.objects->len && i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        for (unsigned j = 0; step->kind == EVENT_READ && j < pair->program->objects->len; j++) {
            const Object *object = pair->program->objects->pdata[j];
            if (object->is_private && object->symbol_width &&
                sample_value(comparison->lowered, step->value) + PAGE_BYTES -
                        sample_value(comparison->lowered, object_term(pair, object)) <
                    2 * (Bits)PAGE_BYTES)
                return true;
        }
    }
    return false;
}

const char *comparison_doubt_of_locals(const Comparison *comparison)
{
    return uses_shared_local(comparison) || reads_address_of_local(comparison)
               ? "the lowering differs in a run that uses a local variable whose address escapes; "
                 "make it a parameter or a global"
               : NULL;
}

const char *comparison_doubt_of_calls(const Comparison *comparison)
{
    Difference at = find_difference(comparison);
    if (at.is_after_known_call ||
        (!is_same_call(at) && (is_known(at.source) || is_known(at.lowered))))
        return "the lowering differs round a call of a function that the compiler may know more "
               "of; try -fno-builtin";
    if (!is_same_call(at) && at.source && !at.source->instr->call_type->signature.name)
        return "the lowering leaves out a call through a pointer, and the compiler may know where "
               "that goes; try -fno-devirtualize";
    return comparison_doubt_of_locals(comparison);
}

static const char *describe_call(Judgement *judgement, const Step *step)
{
    const char *name = step ? step->instr->call_type->signature.name : NULL;
    return !step  ? "none"
           : name ? arena_printf(judgement->arena, "the call of %s", name)
                  : "a call through a pointer";
}

static const char *format_step(Judgement *judgement, Sample *sample, const Step *step)
{
    return arena_printf(judgement->arena, "0x%s",
                        bits_digits(sample_value(sample, step->value), 16).text);
}

void describe_call_difference(Judgement *judgement, const Comparison *comparison)
{
    Arena *arena = judgement->arena;
    Difference at = find_difference(comparison);
    const char *call = describe_call(judgement, at.source);
    const char *cause = "a call is left out, added or out of order";
    if (is_same_call(at)) {
        bool is_argument = at.source->instr->kind == INSTR_ARGUMENT;
        witness_contrast(judgement,
                         is_argument ? arena_printf(arena, "argument %u of %s", at.argument, call)
                                     : "callee",
                         format_step(judgement, comparison->source, at.source),
                         format_step(judgement, comparison->lowered, at.lowered));
        cause = is_argument ? "a call gets a wrong argument" : "a call goes to a wrong address";
    } else if (at.source || at.lowered) {
        witness_contrast(judgement, "next call", call, describe_call(judgement, at.lowered));
    } else {
        witness_contrast(judgement, "run", "unwinds", "returns");
        cause = "an exception is lost";
    }
    const Step *culprit = at.lowered ? at.lowered : at.source;
    judgement_fail(judgement, FAULT_VALUE, cause,
                   culprit ? arena_printf(arena, "at '%s': %s",
                                          describe_line(judgement, culprit->instr->position), cause)
                           : cause);
}

/* Whether a compiler may know that the callee leaves the access's memory alone. */
static bool may_be_out_of_reach(const Pair *pair, const Match *match, Crossing crossing)
{
    if (side_step(&pair->source, crossing.call)->instr->call_type->is_known_to_compiler)
        return true;
    if (crossing.access == NO_STEP)
        return false;
    const Step *step = side_step(&pair->source, crossing.access);
    const AccessInfo *info = &pair->source.accesses[crossing.access];
    const IrModule *module = pair->source.module;
    const LocalPlace *local = local_at(pair, step->address);
    if (local)
        return !local_has_escaped(pair, match, local, crossing.call);
    for (unsigned i = 0; info->follows_read && i < crossing.access; i++) {
        const Step *earlier = side_step(&pair->source, i);
        if (earlier->instr->kind == INSTR_CALL && is_known(earlier) &&
            comes_from_call(pair, step->address))
            return true;
    }
    return (info->object && info->object->is_internal) ||
           (info->base != TERM_FALSE &&
            pair->source.promises.parameters[info->argument].is_noalias) ||
           ir_is_in_noalias_callee(module, pair->subject->function, step->instr) ||
           ir_has_metadata(module, step->instr, "invariant.load") ||
           ir_has_metadata(module, step->instr, "invariant.group");
}

static void describe_lost_local(Judgement *judgement, const Pair *pair)
{
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (step->instr->kind != INSTR_ARGUMENT || !is_known(step) || !local_at(pair, step->value))
            continue;
        g_autoptr(GError) error = NULL;
        fail_at(&error, ERROR_UNSUPPORTED, step->instr->position,
                "the lowering gives up a variable early, and the compiler may know that this "
                "callee does not keep its address; try -fno-builtin, or a lower -O");
        judgement_give_up(judgement, error);
        return;
    }
    const char *cause = "a local variable is given up while a callee can reach it";
    witness_contrast(judgement, "at a call", "the variable is alive",
                     pair->lowered.module ? "its life has ended, or the call is marked 'tail'"
                                          : "it is, or has been, below the stack pointer");
    judgement_fail(judgement, FAULT_VALUE, cause, cause);
}

void describe_crossing(Judgement *judgement, const Pair *pair, const Match *lenient)
{
    Crossing crossing;
    if (!find_crossing(pair, lenient, &crossing)) {
        describe_lost_local(judgement, pair);
        return;
    }
    const Step *call = side_step(&pair->source, crossing.call);
    const Step *step =
        crossing.access == NO_STEP ? NULL : side_step(&pair->source, crossing.access);
    if (may_be_out_of_reach(pair, lenient, crossing)) {
        g_autoptr(GError) error = NULL;
        fail_at(&error, ERROR_UNSUPPORTED, (step ? step : call)->instr->position,
                "the lowering moves an access across %s, and the compiler may know that the callee "
                "cannot reach it; try -fno-builtin, or a lower -O",
                describe_call(judgement, call));
        judgement_give_up(judgement, error);
        return;
    }
    const char *cause = !step                      ? "a value is written back across a call"
                        : step->kind == EVENT_READ ? "a load does not stay on its side of a call"
                                                   : "a store does not stay on its side of a call";
    witness_contrast(judgement,
                     step ? arena_printf(judgement->arena, "'%s'",
                                         describe_line(judgement, step->instr->position))
                          : "the write",
                     !step                             ? "none"
                     : crossing.access < crossing.call ? "comes before the call"
                                                       : "comes after the call",
                     "is on its other side, or merged across it");
    judgement_fail(judgement, FAULT_ORDER, cause,
                   arena_printf(judgement->arena, "%s: %s may use that memory", cause,
                                describe_call(judgement, call)));
}
