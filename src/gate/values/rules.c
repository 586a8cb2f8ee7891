#include "gate/values/rules.h"

#include "gate/finding/describe.h"
#include "gate/finding/fault_list.h"

/* The first fault stays the judgement's own. */
static void fail_access(Judgement *judgement, const Pair *pair, unsigned index, FaultKind kind,
                        const Instr *instr, const char *cause)
{
    if (judgement->faults)
        list_access_fault(judgement, pair, index, cause);
    if (judgement->verdict == VERDICT_SOUND)
        judgement_fail(judgement, kind, cause,
                       arena_printf(judgement->arena, "at '%s': %s",
                                    describe_line(judgement, instr->position), cause));
}

static bool check_access(const Pair *pair, unsigned index, const Instr *lowered,
                         Judgement *judgement)
{
    const Target *target = pair->target;
    const Instr *source = side_step(&pair->source, index)->instr;
    MemoryKind memory = pair->source.accesses[index].memory;
    const char *confinement =
        target->confining_tags[memory == MEMORY_LOCAL ? MEMORY_GLOBAL : MEMORY_LOCAL];
    if (confinement && tags_have(&lowered->tags, confinement)) {
        fail_access(judgement, pair, index, FAULT_VALUE, lowered,
                    "the instruction cannot reach the memory that the pointer points to");
        return false;
    }
    if (target->is_volatile && source->ordering == ORDER_NON_ATOMIC &&
        step_is_volatile(side_step(&pair->source, index)) &&
        !target->is_volatile(pair->subject->lowered->file, lowered, memory)) {
        fail_access(judgement, pair, index, FAULT_VALUE, lowered,
                    "a volatile access becomes an ordinary one");
        return false;
    }
    if (ordering_is_atomic(source->ordering) && tags_have(&lowered->tags, TEARING_TAG)) {
        fail_access(judgement, pair, index, FAULT_ATOMICITY, lowered,
                    "the architecture does not make this instruction's access atomic");
        return false;
    }
    const char *objection =
        target->check_access && source->ordering >= ORDER_MONOTONIC
            ? target->check_access(pair->subject->lowered->file, lowered, source->scope, memory)
            : NULL;
    if (objection)
        fail_access(judgement, pair, index, FAULT_SCOPE, lowered, objection);
    return !objection;
}

static bool has_fence(const Pair *pair, const Match *match)
{
    for (unsigned i = 0; i + 1 < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (step->instr->kind == INSTR_FENCE && sample_value(match->sample, step->guard))
            return true;
    }
    return false;
}

static Ordering ordering_in_run(const Step *step, bool writes)
{
    const Instr *instr = step->instr;
    return !writes && instr->failure_ordering != ORDER_NONE ? instr->failure_ordering
                                                            : instr->ordering;
}

/* The library owes only what it is asked for, though this processor's mapping may give more. With
 * fences round the call, the contexts have decided. */
static bool check_library_call(const Pair *pair, const Match *match, unsigned index,
                               Judgement *judgement)
{
    const Step *source = side_step(&pair->source, index);
    const Step *lowered = side_step(&pair->lowered, match->steps[index].partner);
    if (lowered->instr->ordering == ORDER_NONE || pair->target->vocabulary == &source_vocabulary)
        return true;
    bool is_read = source->kind == EVENT_READ;
    Ordering wanted =
        ordering_in_run(source, !is_read || (source->instr->kind == INSTR_RMW &&
                                             match->steps[index + 1].kind != MATCH_ABSENT));
    Ordering given =
        ordering_in_run(lowered, !is_read || sample_value(match->sample, lowered->writes));
    if (ordering_at_least(given, wanted) || has_fence(pair, match))
        return true;
    fail_access(judgement, pair, index, FAULT_ORDER, lowered->instr,
                "the library is asked for a weaker ordering than the source's");
    return false;
}

static bool is_never_written(const Pair *pair, unsigned index)
{
    const Side *source = &pair->source;
    const AccessInfo *info = &source->accesses[index];
    if (!step_is_plain(side_step(source, index)))
        return false;
    if (ir_has_metadata(source->module, side_step(source, index)->instr, "invariant.load"))
        return true;
    return pair->call.starts_thread && info->is_surely_on_base &&
           source->promises.parameters[info->argument].is_noalias &&
           !source->promises.parameters[info->argument].effects.may_write;
}

static bool check_non_coherent_loads(const RuleCheck *check, const Match *match)
{
    const Pair *pair = check->pair;
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Instr *load = side_step(&pair->lowered, i)->instr;
        for (unsigned j = 0;
             tags_have(&load->tags, NON_COHERENT_TAG) && j < side_step_count(&pair->source); j++) {
            if (match_performs(match, i, j) && !is_never_written(pair, j))
                return fail_at(check->error, ERROR_UNSUPPORTED, load->position,
                               "this load is not coherent, and the source does not say that its "
                               "memory stays as it is; mark the pointer noalias and readonly");
        }
    }
    return true;
}

bool rule_accesses_reach(const RuleCheck *check)
{
    const Pair *pair = check->pair;
    bool holds = true;
    for (unsigned m = 0; m < check->proof->matches->len; m++) {
        const Match *match = check->proof->matches->pdata[m];
        if (check->judgement->verdict == VERDICT_SOUND && !check_non_coherent_loads(check, match))
            return false;
        for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
            if (match->steps[i].kind == MATCH_PERFORMED && (holds || check->judgement->faults))
                holds &=
                    check_access(pair, i, side_step(&pair->lowered, match->steps[i].partner)->instr,
                                 check->judgement) &&
                    check_library_call(pair, match, i, check->judgement);
        }
    }
    return holds;
}

Sample *rule_find_run(const RuleCheck *check, const Match *match, Term condition)
{
    TermPool *pool = check->pair->pool;
    if (sample_value(match->sample, condition))
        return sample_copy(match->sample);
    Term is_in_match = term_and(pool, match->formula, check->proof->is_relevant);
    return pair_solve(check->pair, check->proof_cache, term_and(pool, is_in_match, condition),
                      check->deadline, check->error);
}

static bool is_ever_reached(const Pair *pair, const ValueProof *proof, const Instr *instr,
                            EventKind kind)
{
    const Side *source = &pair->source;
    for (unsigned m = 0; m < proof->matches->len; m++) {
        const Match *match = proof->matches->pdata[m];
        for (unsigned i = 0; i < side_step_count(source); i++) {
            if (side_step(source, i)->instr == instr && side_step(source, i)->kind == kind &&
                match->steps[i].kind != MATCH_ABSENT)
                return true;
        }
    }
    return false;
}

/* The source itself must have a defined way to succeed and return. */
bool rule_can_succeed(const RuleCheck *check)
{
    const Pair *pair = check->pair;
    for (unsigned i = 0; pair->source.trace->havocs->len && i < side_step_count(&pair->source);
         i++) {
        const Step *step = side_step(&pair->source, i);
        if (step->kind != EVENT_WRITE || step->instr->failure_ordering == ORDER_NONE ||
            !is_ever_reached(pair, check->proof, step->instr, EVENT_READ) ||
            is_ever_reached(pair, check->proof, step->instr, EVENT_WRITE))
            continue;
        Term succeeds = term_and(pair->pool, step->guard, check->proof->has_valid_arguments);
        Term fails = term_or(pair->pool, pair->source.trace->cut,
                             source_is_undefined(pair, &pair->source, false));
        g_autoptr(Sample) sample = pair_solve(
            pair, check->proof_cache, term_and(pair->pool, succeeds, term_not(pair->pool, fails)),
            check->deadline, check->error);
        if (sample)
            fail_access(check->judgement, pair, i, FAULT_VALUE, step->instr,
                        "a weak cmpxchg never succeeds");
        if (sample || *check->error)
            return false;
    }
    return true;
}
