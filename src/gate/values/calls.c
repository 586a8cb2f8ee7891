#include "gate/values/calls.h"

#include "gate/values/escapes.h"

unsigned side_next_call_step(const Side *side, Sample *sample, unsigned index)
{
    for (; index < side_step_count(side); index++) {
        const Step *step = side_step(side, index);
        if (step_is_of_call(step) && sample_value(sample, step->guard))
            return index;
    }
    return NO_STEP;
}

bool call_steps_correspond(const Step *source, const Step *lowered)
{
    return source->instr->kind == lowered->instr->kind &&
           source->instr->call_type == lowered->instr->call_type;
}

/* Each side gives the bits that it knows to matter. */
Term call_step_agrees(const Pair *pair, StatedValue source, const Step *lowered)
{
    TermPool *pool = pair->pool;
    unsigned width = MIN(term_width(pool, source.bits), term_width(pool, lowered->value));
    source.bits = term_resize(pool, source.bits, width, false);
    return value_refines(
        pool, source,
        (StatedValue){term_resize(pool, lowered->value, width, false), lowered->state});
}

static bool source_calls_at(const Pair *pair, const Match *match, unsigned index)
{
    return side_step(&pair->source, index)->instr->kind == INSTR_CALL &&
           match->steps[index].kind != MATCH_ABSENT;
}

static unsigned source_piece(const Pair *pair, const Match *match, unsigned index)
{
    unsigned piece = 0;
    for (unsigned i = 0; i < index; i++)
        piece += source_calls_at(pair, match, i);
    return piece;
}

static unsigned lowered_piece(const Pair *pair, const Match *match, unsigned index)
{
    unsigned piece = 0;
    for (unsigned i = 0; i < index; i++) {
        const Step *step = side_step(&pair->lowered, i);
        piece += step->instr->kind == INSTR_CALL && sample_value(match->sample, step->guard);
    }
    return piece;
}

bool calls_separate(const Pair *pair, const Match *match, unsigned source, unsigned lowered)
{
    return pair->has_calls &&
           source_piece(pair, match, source) != lowered_piece(pair, match, lowered);
}

/* The call that ends that piece, or NO_STEP. */
static unsigned call_after(const Pair *pair, const Match *match, unsigned piece)
{
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (source_calls_at(pair, match, i) && piece-- == 0)
            return i;
    }
    return NO_STEP;
}

/* Of the calls between the two pieces, the last is the one that most variables have escaped to. */
static bool note_crossing(const Pair *pair, const Match *match, unsigned access, unsigned one,
                          unsigned other, Crossing *crossing)
{
    if (one != other)
        *crossing = (Crossing){access, call_after(pair, match, MAX(one, other) - 1)};
    return one != other;
}

/* The write that replaces one that is left out is the next to its address that is performed. */
static unsigned replacing_write(const Pair *pair, const Match *match, unsigned index)
{
    const StepMatch *steps = match->steps;
    unsigned count = side_step_count(&pair->source);
    for (unsigned later = index + 1; later < count; later++) {
        const Step *step = side_step(&pair->source, later);
        if (step->kind == EVENT_WRITE && steps[later].kind == MATCH_PERFORMED &&
            steps[later].address == steps[index].address &&
            step_bytes(pair, step) >= step_bytes(pair, side_step(&pair->source, index)))
            return later;
    }
    return count;
}

static bool source_access_crosses(const Pair *pair, const Match *match, unsigned index,
                                  Crossing *crossing)
{
    const StepMatch *matched = &match->steps[index];
    unsigned piece = source_piece(pair, match, index);
    if (matched->kind == MATCH_FORWARDED || matched->kind == MATCH_OVERWRITTEN) {
        unsigned other = matched->kind == MATCH_FORWARDED ? matched->partner
                                                          : replacing_write(pair, match, index);
        return note_crossing(pair, match, index, piece, source_piece(pair, match, other), crossing);
    }
    for (unsigned i = 0; matched->kind == MATCH_PERFORMED && i < side_step_count(&pair->lowered);
         i++) {
        if (match_performs(match, i, index) &&
            note_crossing(pair, match, index, piece, lowered_piece(pair, match, i), crossing))
            return true;
    }
    return false;
}

static bool is_performing(const Pair *pair, const Match *match, unsigned lowered)
{
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (match_performs(match, lowered, i))
            return true;
    }
    return false;
}

bool find_crossing(const Pair *pair, const Match *match, Crossing *crossing)
{
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (source_access_crosses(pair, match, i, crossing))
            return true;
    }
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (step->kind != EVENT_WRITE || !sample_value(match->sample, step->guard) ||
            is_performing(pair, match, i))
            continue;
        unsigned origin = write_origin(pair, match->sample, i);
        if (origin != NO_STEP &&
            note_crossing(pair, match, NO_STEP, lowered_piece(pair, match, origin),
                          lowered_piece(pair, match, i), crossing))
            return true;
    }
    return false;
}

bool check_calls(Matcher *matcher)
{
    const Pair *pair = matcher->pair;
    if (!pair->has_calls)
        return true;
    unsigned next = side_next_call_step(&pair->lowered, matcher->sample, 0);
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (!step_is_of_call(step) || matcher->match->steps[i].kind == MATCH_ABSENT)
            continue;
        const Step *own = next == NO_STEP ? NULL : side_step(&pair->lowered, next);
        StatedValue value = {matcher_image(matcher, step->value),
                             matcher_image(matcher, step->state)};
        if (!own || !call_steps_correspond(step, own) ||
            !matcher_require(matcher, call_step_agrees(pair, value, own)) ||
            !(matcher->request->ignores_calls || require_locals_in_frame(matcher, i, own)))
            return false;
        next = side_next_call_step(&pair->lowered, matcher->sample, next + 1);
    }
    return next == NO_STEP &&
           matcher_require(matcher,
                           term_equal(pair->pool, matcher_image(matcher, pair->source.has_stopped),
                                      pair->lowered.has_stopped)) &&
           (matcher->request->ignores_calls ||
            !find_crossing(pair, matcher->match, &(Crossing){0}));
}

void match_add_pieces(const Pair *pair, const Match *match, GPtrArray *pieces)
{
    const Side *lowered = &pair->lowered;
    unsigned count = side_step_count(&pair->source);
    for (unsigned number = 0, first = 0; first != NO_STEP; number++) {
        Match *piece = g_memdup2(match, sizeof(Match) + count * sizeof(StepMatch));
        g_ptr_array_add(pieces, piece);
        for (unsigned i = 0, own = 0; pair->has_calls && i < count; i++) {
            if (own != number || step_is_of_call(side_step(&pair->source, i)))
                piece->steps[i].kind = MATCH_ABSENT;
            own += source_calls_at(pair, match, i);
        }
        unsigned next = side_next_call_step(lowered, match->sample, first);
        piece->first_lowered = first;
        piece->last_lowered = next == NO_STEP ? side_step_count(lowered) - 1 : next;
        while (next != NO_STEP && side_step(lowered, next)->instr->kind != INSTR_CALL)
            next++;
        first = next == NO_STEP ? NO_STEP : next + 1;
    }
}
