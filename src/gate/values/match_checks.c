#include "gate/values/match_checks.h"

#include "gate/values/addresses.h"
#include "gate/values/escapes.h"
#include "gate/values/traps.h"

Term result_agrees(const Pair *pair, unsigned part, StatedValue source)
{
    TermPool *pool = pair->pool;
    const PassedType *type = &pair->subject->function->signature.result;
    StatedValue lowered = {pair->lowered.results[part], pair->lowered.result_states[part]};
    if (type->is_signext || type->is_zeroext)
        source.bits =
            term_resize(pool, source.bits, term_width(pool, lowered.bits), type->is_signext);
    lowered.bits = term_resize(pool, lowered.bits, term_width(pool, source.bits), false);
    return value_refines(pool, source, lowered);
}

unsigned write_origin(const Pair *pair, Sample *sample, unsigned write)
{
    const Step *step = side_step(&pair->lowered, write);
    unsigned origin = side_paired_read(&pair->lowered, sample, write);
    for (unsigned i = write; origin == NO_STEP && i-- > 0;) {
        const Step *earlier = side_step(&pair->lowered, i);
        if (earlier->kind != EVENT_FENCE && sample_value(sample, earlier->guard) &&
            sample_value(sample, earlier->address) == sample_value(sample, step->address))
            origin = i;
    }
    bool fits = origin != NO_STEP &&
                step_bytes(pair, side_step(&pair->lowered, origin)) == step_bytes(pair, step);
    return fits ? origin : NO_STEP;
}

/* Contexts watch these bytes, and so will see what a write to them does to other threads. */
static bool is_source_location(const Matcher *matcher, const Step *step)
{
    const Pair *pair = matcher->pair;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        Term address = matcher->match->steps[i].address;
        if (matcher_is_access(matcher, i) &&
            step_bytes(pair, side_step(&pair->source, i)) == step_bytes(pair, step) &&
            sample_value(matcher->sample, address) ==
                sample_value(matcher->sample, step->address) &&
            sample_value(pair->generic, address) == sample_value(pair->generic, step->address))
            return true;
    }
    return false;
}

static bool is_lane_taken(const Matcher *matcher, unsigned write, unsigned index)
{
    bool is_taken = false;
    for (unsigned i = 0; i < side_step_count(&matcher->pair->source); i++)
        is_taken |= match_performs(matcher->match, write, i) &&
                    matcher_overlap(matcher, i, index) == TERM_TRUE;
    return is_taken;
}

/* A copy may end with a store that overlaps the one before it, and so write some plain bytes twice.
 * Contexts judge where each of the two stands. */
static void claim_repeated_writes(Matcher *matcher, unsigned write)
{
    const Pair *pair = matcher->pair;
    const Step *step = side_step(&pair->lowered, write);
    bool performs_some = false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++)
        performs_some |= match_performs(matcher->match, write, i);
    for (unsigned i = 0; performs_some && i < side_step_count(&pair->source); i++) {
        StepMatch *matched = &matcher->match->steps[i];
        const Step *source = side_step(&pair->source, i);
        if (source->kind != EVENT_WRITE || matched->kind != MATCH_PERFORMED ||
            matched->partner == write || !step_is_plain(source) ||
            matched->repeat_count == MAX_REPEATS || step->instr->kind != INSTR_STORE ||
            step->instr->is_exclusive || pair->lowered.module ||
            !range_is_within(matcher->pool, matched->address, step_bytes(pair, source),
                             step->address, step_bytes(pair, step)) ||
            is_lane_taken(matcher, write, i))
            continue;
        Term agrees =
            term_equal(matcher->pool, matcher_lane(matcher, step, i),
                       matcher_lane(matcher, side_step(&pair->lowered, matched->partner), i));
        if (matcher_holds(matcher, agrees) && matcher_require(matcher, agrees))
            matched->repeats[matched->repeat_count++] = write;
    }
}

/* Whatever a write of the lowering does not store for the source, it must write back as it found
 * it: atomically, unless contexts can judge that. */
static bool account_for_write(Matcher *matcher, unsigned write, unsigned frontier, int *budget)
{
    TermPool *pool = matcher->pool;
    const Pair *pair = matcher->pair;
    const Step *step = side_step(&pair->lowered, write);
    unsigned width = term_width(pool, step->value);
    Term kept = term_constant(pool, width, ALL_ONES);
    bool is_matched = false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (!match_performs(matcher->match, write, i))
            continue;
        Term ones = term_constant(pool, width,
                                  width_mask(term_width(pool, side_step(&pair->source, i)->value)));
        Term stored = term_binary(pool, OP_SHL, ones, matcher_lane_shift(matcher, step, i));
        if (!matcher_require(matcher, term_equal(pool, term_and(pool, kept, stored), stored)))
            return false;
        kept = term_and(pool, kept, term_not(pool, stored));
        is_matched = true;
    }
    *budget -= !is_matched && write >= frontier;
    unsigned index = write_origin(pair, matcher->sample, write);
    bool is_atomic = side_paired_read(&pair->lowered, matcher->sample, write) != NO_STEP;
    if (index == NO_STEP || (!is_atomic && (is_matched || !is_source_location(matcher, step))))
        return matcher_require(matcher, term_has_value(pool, kept, 0));
    const Step *origin = side_step(&pair->lowered, index);
    for (unsigned i = index + 1; !is_atomic && i < write; i++) {
        const Step *between = side_step(&pair->lowered, i);
        if (between->kind == EVENT_WRITE && matcher_holds(matcher, between->guard) &&
            !matcher_require(matcher, term_not(pool, ranges_overlap(pool, between->address,
                                                                    step_bytes(pair, between),
                                                                    step->address, width / 8))))
            return false;
    }
    if (!is_matched &&
        !matcher_require(
            matcher, term_not(pool, state_includes(pool, step->state, STATE_POISON | STATE_UNDEF))))
        return false;
    return matcher_require(matcher, term_equal(pool, origin->address, step->address)) &&
           matcher_require(matcher, term_equal(pool, term_and(pool, step->value, kept),
                                               term_and(pool, origin->value, kept)));
}

/* Two accesses that change places must not overlap, unless both only read. Where both are atomic
 * and of one size, the skeleton gives them one location instead, for contexts to judge. */
static bool check_reversal(Matcher *matcher, unsigned earlier, unsigned later)
{
    const Pair *pair = matcher->pair;
    const Step *one = side_step(&pair->source, earlier);
    const Step *other = side_step(&pair->source, later);
    const StepMatch *steps = matcher->match->steps;
    if (steps[earlier].kind != MATCH_PERFORMED || steps[later].kind != MATCH_PERFORMED)
        return true;
    bool is_reversed = match_reverses(matcher->match, earlier, later);
    bool is_repeat_reversed = false;
    for (unsigned i = 0; i < steps[earlier].repeat_count; i++)
        is_repeat_reversed |= steps[earlier].repeats[i] > steps[later].partner;
    for (unsigned i = 0; i < steps[later].repeat_count; i++)
        is_repeat_reversed |= steps[later].repeats[i] < steps[earlier].partner;
    bool is_one_size = step_bytes(pair, one) == step_bytes(pair, other);
    if (is_reversed && is_one_size &&
        (steps[earlier].address == steps[later].address ||
         (ordering_is_atomic(one->instr->ordering) &&
          ordering_is_atomic(other->instr->ordering)))) {
        matcher_settle(matcher, matcher_overlap(matcher, earlier, later));
        return true;
    }
    return !(is_reversed || is_repeat_reversed) ||
           (one->kind == EVENT_READ && other->kind == EVENT_READ) ||
           matcher_require_apart(matcher, earlier, later);
}

/* Only a race could come between a store that is all plain and a load that follows it at once. */
static bool claim_reload(const Matcher *matcher, unsigned store, unsigned load)
{
    const Pair *pair = matcher->pair;
    unsigned plain_bytes = 0;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *source = side_step(&pair->source, i);
        if (match_performs(matcher->match, load, i))
            return false;
        if (match_performs(matcher->match, store, i) && step_is_plain(source))
            plain_bytes += step_bytes(pair, source);
    }
    return plain_bytes == step_bytes(pair, side_step(&pair->lowered, store));
}

/* The proof takes a repeated read to see what the first did. That is so only if both stand for one
 * plain read of the source, as the contexts then check. */
static bool claim_repeated_read(Matcher *matcher, RepeatedRead repeated)
{
    const Pair *pair = matcher->pair;
    if (!matcher_holds(matcher, side_step(&pair->lowered, repeated.whole)->guard) ||
        !matcher_holds(matcher, side_step(&pair->lowered, repeated.part)->guard))
        return true;
    if (side_step(&pair->lowered, repeated.whole)->kind == EVENT_WRITE)
        return claim_reload(matcher, repeated.whole, repeated.part);
    bool is_claimed = false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        StepMatch *matched = &matcher->match->steps[i];
        bool has_whole = match_performs(matcher->match, repeated.whole, i);
        bool has_part = match_performs(matcher->match, repeated.part, i);
        const Step *source = side_step(&pair->source, i);
        const Step *other = side_step(&pair->lowered, has_whole ? repeated.part : repeated.whole);
        if ((!has_whole && !has_part) ||
            ranges_overlap(matcher->pool, matched->address, step_bytes(pair, source),
                           other->address, step_bytes(pair, other)) == TERM_FALSE)
            continue;
        if (!step_is_plain(source) || matched->repeat_count == MAX_REPEATS ||
            ir_is_frozen(pair->source.module, source->instr))
            return false;
        if (has_whole != has_part)
            matched->repeats[matched->repeat_count++] = has_whole ? repeated.part : repeated.whole;
        is_claimed = true;
    }
    return is_claimed;
}

/* Whether that step of the lowering performs nothing, and touches bytes that the source only loads
 * and stores as volatile. A read-modify-write may be how it does an atomic one. */
static bool adds_volatile_access(const Matcher *matcher, unsigned index)
{
    const Pair *pair = matcher->pair;
    const Step *step = side_step(&pair->lowered, index);
    bool is_added = false;
    bool is_update = step->instr->kind == INSTR_RMW || step->instr->is_exclusive;
    if (step->kind == EVENT_FENCE)
        return false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *source = side_step(&pair->source, i);
        if (match_performs(matcher->match, index, i))
            return false;
        if (!matcher_is_access(matcher, i) ||
            ranges_overlap(matcher->pool, step->address, step_bytes(pair, step),
                           matcher->match->steps[i].address, step_bytes(pair, source)) != TERM_TRUE)
            continue;
        if (!matcher_keeps_volatile(matcher, source) || source->instr->kind == INSTR_RMW ||
            (is_update && ordering_is_atomic(source->instr->ordering)))
            return false;
        is_added = true;
    }
    return is_added;
}

/* No read in between may see the write through another pointer. Whether another thread may is left
 * to the contexts. */
static bool is_overwritten(Matcher *matcher, unsigned index)
{
    const Pair *pair = matcher->pair;
    const StepMatch *steps = matcher->match->steps;
    for (unsigned later = index + 1; later < side_step_count(&pair->source); later++) {
        const Step *step = side_step(&pair->source, later);
        if (steps[later].kind != MATCH_PERFORMED)
            continue;
        if (step->kind == EVENT_WRITE && steps[later].address == steps[index].address &&
            step_bytes(pair, step) >= step_bytes(pair, side_step(&pair->source, index)))
            return true;
        if (step->kind == EVENT_READ && !matcher_require_apart(matcher, index, later))
            return false;
    }
    return dies_unseen(pair, matcher->match, index);
}

bool check_effects(Matcher *matcher, unsigned frontier, int *budget)
{
    const Pair *pair = matcher->pair;
    if (!matcher_holds(matcher, pair->returns))
        return false;
    for (unsigned i = 0; i < pair->subject->function->signature.result.part_count; i++) {
        if (!matcher_require(
                matcher, result_agrees(
                             pair, i,
                             (StatedValue){matcher_image(matcher, pair->source.results[i]),
                                           matcher_image(matcher, pair->source.result_states[i])})))
            return false;
    }
    for (unsigned i = 0; i < side_step_count(&pair->source); i++)
        matcher->match->steps[i].repeat_count = 0;
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        if (side_step(&pair->lowered, i)->kind == EVENT_WRITE)
            claim_repeated_writes(matcher, i);
    }
    for (unsigned i = 0; i < pair->repeated_reads->len; i++) {
        if (!claim_repeated_read(matcher, g_array_index(pair->repeated_reads, RepeatedRead, i)))
            return false;
    }
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (matcher->match->steps[i].kind == MATCH_OVERWRITTEN && !is_overwritten(matcher, i))
            return false;
        for (unsigned earlier = 0; earlier < i; earlier++) {
            if (!check_reversal(matcher, earlier, i))
                return false;
        }
    }
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (matcher_holds(matcher, step->guard) &&
            ((pair->has_volatile && adds_volatile_access(matcher, i)) ||
             (step->kind == EVENT_WRITE && !account_for_write(matcher, i, frontier, budget))))
            return false;
    }
    return true;
}

bool require_no_traps(Matcher *matcher)
{
    const Side *lowered = &matcher->pair->lowered;
    for (unsigned i = 0; !matcher->request->ignores_traps && i < side_step_count(lowered); i++) {
        const Step *step = side_step(lowered, i);
        for (TrapKind kind = 0; step->kind != EVENT_FENCE && matcher_holds(matcher, step->guard) &&
                                kind < TRAP_KIND_COUNT;
             kind++) {
            if (!matcher_require(matcher,
                                 term_not(matcher->pool,
                                          access_may_trap(matcher->pair, matcher->match, i, kind))))
                return false;
        }
    }
    return true;
}

void settle_events(Matcher *matcher)
{
    const Side *lowered = &matcher->pair->lowered;
    for (unsigned i = 0; i < side_step_count(lowered); i++)
        matcher_settle(matcher, side_step(lowered, i)->guard);
    for (unsigned i = 0; i < lowered->trace->edges->len; i++) {
        const StepEdge *edge = &g_array_index(lowered->trace->edges, StepEdge, i);
        if (edge->condition != TERM_TRUE && matcher_holds(matcher, edge->condition) &&
            matcher_holds(matcher, side_step(lowered, edge->from)->guard) &&
            matcher_holds(matcher, side_step(lowered, edge->to)->guard))
            matcher_require(matcher, edge->condition);
    }
}
