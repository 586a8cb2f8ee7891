/* A search over the source's steps. Each choice adds conditions, which are built as terms and
 * tested on the sample at once, so the explanation that is found is also a formula for the prover.
 * Choices that a compiler rarely gives cause for have a price, and the budget grows from nothing.
 */
#include "gate/values/addresses.h"
#include "gate/values/barriers.h"
#include "gate/values/calls.h"
#include "gate/values/match_checks.h"
#include "graph/sum.h"

enum { MAX_CHOICES = 50000 };
/* A kernel swaps many accesses between two barriers before it moves one across. */
enum { CROSSING_PRICE = 4 };

/* Where the search stands. */
typedef struct {
    unsigned step;
    unsigned havoc;
    /* The lowering's steps from here on come after all that are matched. */
    unsigned frontier;
    int budget;
    /* The same, for volatile accesses alone; and what that becomes after the pieces of one. */
    unsigned volatile_frontier;
    unsigned volatile_end;
    /* Some read that matters is merged, forwarded or out of order. */
    bool has_moved_read;
    /* Some read that matters has no value, or is atomic and has no read of the lowering to itself.
     */
    bool has_lost_read;
    /* Some access has moved across a barrier. */
    bool has_crossed;
} Cursor;

/* A wider access is atomic only if it is aligned. */
static Term covers(const Matcher *matcher, const Step *lowered, unsigned index)
{
    TermPool *pool = matcher->pool;
    const Step *step = side_step(&matcher->pair->source, index);
    Term address = matcher->match->steps[index].address;
    uint64_t outer = step_bytes(matcher->pair, lowered);
    uint64_t inner = step_bytes(matcher->pair, step);
    if (outer <= inner)
        return outer == inner ? term_equal(pool, lowered->address, address) : TERM_FALSE;
    if (ordering_is_atomic(step->instr->ordering))
        return term_equal(pool, lowered->address,
                          term_and(pool, address, term_constant(pool, 64, ~(outer - 1))));
    if (range_is_within(pool, address, (unsigned)inner, lowered->address, outer))
        return TERM_TRUE;
    if ((outer & (outer - 1)) || (inner & (inner - 1)))
        return TERM_FALSE;
    Term offset = term_binary(pool, OP_SUB, address, lowered->address);
    return term_has_value(pool, term_and(pool, offset, term_constant(pool, 64, ~(outer - inner))),
                          0);
}

static Term write_agrees(Matcher *matcher, unsigned index, StatedValue lowered)
{
    const Pair *pair = matcher->pair;
    const Step *step = side_step(&pair->source, index);
    StatedValue source = {matcher_image(matcher, step->value), matcher_image(matcher, step->state)};
    Term agrees = value_refines(matcher->pool, source, lowered);
    if (pair->source.accesses[index].extreme_operand == TERM_FALSE)
        return agrees;
    Term old = matcher_image(matcher, side_step(&pair->source, index - 1)->value);
    Term operand = matcher_image(matcher, pair->source.accesses[index].extreme_operand);
    Term is_defined = term_not(
        matcher->pool, state_includes(matcher->pool, lowered.state, STATE_POISON | STATE_UNDEF));
    return term_or(matcher->pool, agrees,
                   term_and(matcher->pool, is_defined,
                            extreme_is_tolerated(matcher->pool, old, operand, lowered.bits)));
}

/* A read with no value does not make this provisional: its variable stays free, so the proof covers
 * whatever it sees. */
static bool accept_unconstrained(Matcher *matcher, Cursor at, bool is_cut)
{
    matcher->match->is_cut = is_cut;
    matcher->match->is_unconstrained = true;
    matcher->match->is_provisional = at.has_moved_read;
    matcher->match->end = at.step;
    matcher->has_met_provisional |= at.has_moved_read;
    return !at.has_moved_read || matcher->takes_provisional ||
           match_is_confirmed(matcher->pair, matcher->match, matcher->request->explained);
}

static bool can_pay(Matcher *matcher, int budget)
{
    matcher->was_over_budget |= budget < 0;
    return budget >= 0;
}

static bool finish(Matcher *matcher, Cursor at)
{
    const Pair *pair = matcher->pair;
    const Trace *source = pair->source.trace;
    Term is_undefined = term_or(matcher->pool, matcher_image(matcher, pair->source.faulted),
                                term_not(matcher->pool, matcher_image(matcher, source->assumed)));
    if (matcher_settle(matcher, is_undefined))
        return accept_unconstrained(matcher, at, false);
    /* A wait that the lowering does not make is no excuse for one that ends early. */
    if (matcher_settle(matcher, matcher_image(matcher, source->cut)))
        return !at.has_lost_read && accept_unconstrained(matcher, at, true);
    if (!check_effects(matcher, at.frontier, &at.budget) || !can_pay(matcher, at.budget) ||
        !check_calls(matcher) || !check_barriers(matcher) || !require_no_traps(matcher))
        return false;
    settle_events(matcher);
    matcher->match->is_unconstrained = matcher->match->is_provisional = false;
    if (!matcher->request->filter ||
        matcher->request->filter(matcher->match, matcher->request->context))
        return true;
    matcher->keeps_to_barriers |= !at.has_crossed;
    return false;
}

static bool explore(Matcher *matcher, Cursor at);

/* The pieces of one instruction's access have no order among themselves. */
static bool has_next_piece(const Pair *pair, unsigned index)
{
    const Step *step = side_step(&pair->source, index);
    uint64_t distance = 0;
    return pair->has_volatile && index + 1 < side_step_count(&pair->source) &&
           step->kind != EVENT_FENCE && step->kind == step[1].kind &&
           step->instr != step[1].instr && step->instr->origin == step[1].instr->origin &&
           sum_distance(pair->pool, step[1].address, step->address, &distance) &&
           distance == step_bytes(pair, step);
}

/* Goes on to the next step if the price can be paid and `condition` holds. A write of the lowering
 * that is passed over has a price too, here or at the end. */
static bool choose(Matcher *matcher, Cursor at, MatchKind kind, unsigned partner, int price,
                   Term condition)
{
    unsigned mark = matcher->conditions->len;
    if (kind == MATCH_PERFORMED &&
        matcher_keeps_volatile(matcher, side_step(&matcher->pair->source, at.step)))
        at.volatile_end = MAX(at.volatile_end, partner + 1);
    if (!has_next_piece(matcher->pair, at.step))
        at.volatile_frontier = at.volatile_end;
    if (barriers_separate(matcher, at.step, kind, partner)) {
        if (matcher->keeps_to_barriers)
            return false;
        price += CROSSING_PRICE;
        at.has_crossed = true;
    }
    StepMatch *matched = &matcher->match->steps[at.step++];
    matched->kind = kind;
    matched->partner = partner;
    at.budget -= price;
    for (; kind == MATCH_PERFORMED && at.frontier <= partner; at.frontier++) {
        const Step *passed = side_step(&matcher->pair->lowered, at.frontier);
        at.budget -= at.frontier < partner && passed->kind == EVENT_WRITE &&
                     matcher_holds(matcher, passed->guard);
    }
    if (matcher_require(matcher, condition) && can_pay(matcher, at.budget) && explore(matcher, at))
        return true;
    g_array_set_size(matcher->conditions, mark);
    return false;
}

/* When that step of the lowering can perform the source's, or TERM_FALSE if it does not here. */
static Term can_perform(const Matcher *matcher, unsigned partner, Cursor at)
{
    unsigned index = at.step;
    const Step *lowered = side_step(&matcher->pair->lowered, partner);
    if (lowered->kind != side_step(&matcher->pair->source, index)->kind ||
        !matcher_holds(matcher, lowered->guard))
        return TERM_FALSE;
    /* An update may be done on the word that holds it, and by a loop. */
    const Step *source = side_step(&matcher->pair->source, index);
    if (matcher_keeps_volatile(matcher, source) &&
        (partner < at.volatile_frontier ||
         (source->instr->kind != INSTR_RMW &&
          (step_bytes(matcher->pair, lowered) != step_bytes(matcher->pair, source) ||
           (source->instr->ordering == ORDER_NON_ATOMIC && lowered->instr->kind == INSTR_RMW) ||
           (matcher->pair->lowered.module && !step_is_volatile(lowered))))))
        return TERM_FALSE;
    Term is_covered = covers(matcher, lowered, index);
    if (!matcher_holds(matcher, is_covered) ||
        (!matcher->request->ignores_calls &&
         calls_separate(matcher->pair, matcher->match, index, partner)))
        return TERM_FALSE;
    return term_and(matcher->pool, lowered->guard, is_covered);
}

static void bind_read(Matcher *matcher, unsigned index, Term value)
{
    matcher->match->steps[index].value = value;
    matcher_bind(matcher, side_step(&matcher->pair->source, index)->value, value);
}

static bool forward(Matcher *matcher, Cursor at)
{
    const Side *source = &matcher->pair->source;
    const StepMatch *steps = matcher->match->steps;
    const Step *read = side_step(source, at.step);
    Term is_latest = TERM_TRUE;
    for (unsigned write = at.step; write-- > 0;) {
        if (!matcher_is_access(matcher, write) || side_step(source, write)->kind != EVENT_WRITE ||
            steps[write].kind == MATCH_UNCHANGED)
            continue;
        Term value = side_step(source, write)->value;
        if (matcher_overlap(matcher, write, at.step) == TERM_TRUE &&
            term_width(matcher->pool, value) == term_width(matcher->pool, read->value) &&
            range_is_within(matcher->pool, steps[write].address, 1, steps[at.step].address, 1)) {
            bind_read(matcher, at.step, matcher_image(matcher, value));
            at.has_moved_read = true;
            at.has_lost_read |= !step_is_plain(read);
            return choose(matcher, at, MATCH_FORWARDED, write, 1, is_latest);
        }
        is_latest = term_and(matcher->pool, is_latest,
                             term_not(matcher->pool, matcher_overlap(matcher, write, at.step)));
    }
    return false;
}

/* A load may shrink to the bytes that matter. The others keep the source's variable, so the
 * prover must show that they make no difference. */
static bool narrow(Matcher *matcher, Cursor at, unsigned read)
{
    const Pair *pair = matcher->pair;
    TermPool *pool = matcher->pool;
    const Step *whole = side_step(&pair->source, at.step);
    const Step *part = side_step(&pair->lowered, read);
    if (part->instr->kind != INSTR_LOAD || step_bytes(pair, part) >= step_bytes(pair, whole))
        return false;
    Term spare = term_constant(pool, 64, step_bytes(pair, whole) - step_bytes(pair, part));
    Term offset = sum_simplify(
        pool, term_binary(pool, OP_SUB, part->address, matcher->match->steps[at.step].address));
    Term is_within =
        term_and(pool, part->guard, term_not(pool, term_binary(pool, OP_ULT, spare, offset)));
    if (!matcher_holds(matcher, is_within))
        return false;
    if (pair->target->is_big_endian)
        offset = term_binary(pool, OP_SUB, spare, offset);
    unsigned width = term_width(pool, whole->value);
    Term shift = term_binary(pool, OP_SHL, term_resize(pool, offset, width, false),
                             term_constant(pool, width, 3));
    Term ones = term_constant(pool, width, width_mask(term_width(pool, part->value)));
    Term rest =
        term_and(pool, whole->value, term_not(pool, term_binary(pool, OP_SHL, ones, shift)));
    Term seen = term_binary(pool, OP_SHL, term_resize(pool, part->value, width, false), shift);
    bind_read(matcher, at.step, term_or(pool, rest, seen));
    at.has_moved_read |= read < at.frontier;
    at.has_lost_read = true;
    return choose(matcher, at, MATCH_PERFORMED, read, 1 + (read < at.frontier), is_within);
}

static bool is_at_most(const Step *step, Ordering ordering)
{
    return step->kind != EVENT_FENCE && step->instr->ordering <= ordering &&
           !step_is_volatile(step);
}

/* The latest access to the same bytes, if neither is more than unordered and nothing in between can
 * synchronise; or else NO_STEP. `is_latest` receives when those in between leave the bytes alone.
 */
static unsigned previous_access(Matcher *matcher, unsigned index, Term *is_latest)
{
    const Pair *pair = matcher->pair;
    const StepMatch *steps = matcher->match->steps;
    const Step *own = side_step(&pair->source, index);
    for (unsigned i = index; is_at_most(own, ORDER_UNORDERED) && i-- > 0;) {
        const Step *step = side_step(&pair->source, i);
        if (steps[i].kind == MATCH_ABSENT)
            continue;
        if (!is_at_most(step, ORDER_MONOTONIC) || step->instr->failure_ordering > ORDER_MONOTONIC)
            break;
        if (steps[i].address == steps[index].address &&
            step_bytes(pair, step) == step_bytes(pair, own))
            return is_at_most(step, ORDER_UNORDERED) && (step_is_plain(step) || !step_is_plain(own))
                       ? i
                       : NO_STEP;
        if (step->kind == EVENT_WRITE || !step_is_plain(own))
            *is_latest = term_and(matcher->pool, *is_latest,
                                  term_not(matcher->pool, matcher_overlap(matcher, i, index)));
    }
    return NO_STEP;
}

/* Two loads may be merged into one, which then turns out to be of no use. */
static bool repeat_unseen_read(Matcher *matcher, Cursor at)
{
    const Side *source = &matcher->pair->source;
    Term is_latest = TERM_TRUE;
    unsigned earlier = previous_access(matcher, at.step, &is_latest);
    if (earlier == NO_STEP || matcher->match->steps[earlier].kind != MATCH_UNSEEN)
        return false;
    matcher_bind(matcher, side_step(source, at.step)->value,
                 matcher_image(matcher, side_step(source, earlier)->value));
    return choose(matcher, at, MATCH_UNSEEN, NO_STEP, 1, is_latest);
}

/* The last read comes first: those before it are usually the rounds of a loop that failed. */
static bool match_read(Matcher *matcher, Cursor at)
{
    const Pair *pair = matcher->pair;
    const Step *step = side_step(&pair->source, at.step);
    bool is_used = pair->source.accesses[at.step].is_used;
    bool must_happen = matcher_keeps_volatile(matcher, step) && step->instr->kind == INSTR_LOAD;
    if (!is_used && !must_happen)
        return choose(matcher, at, MATCH_UNSEEN, NO_STEP, 0, TERM_TRUE);
    for (unsigned read = side_step_count(&pair->lowered); read-- > 0;) {
        Term condition = can_perform(matcher, read, at);
        if (condition == TERM_FALSE)
            continue;
        must_happen |= pair->source.accesses[at.step].may_end_round_trip;
        Cursor next = at;
        next.has_moved_read |= read < at.frontier;
        next.has_lost_read |= read < at.frontier && !step_is_plain(step);
        bind_read(matcher, at.step,
                  matcher_lane(matcher, side_step(&pair->lowered, read), at.step));
        if (choose(matcher, next, MATCH_PERFORMED, read, read < at.frontier, condition))
            return true;
    }
    if (must_happen)
        return false;
    if (forward(matcher, at))
        return true;
    bool may_shrink = step->instr->kind == INSTR_LOAD && !step_is_volatile(step);
    for (unsigned read = side_step_count(&pair->lowered); may_shrink && read-- > 0;) {
        if (narrow(matcher, at, read))
            return true;
    }
    matcher->match->steps[at.step].value = TERM_FALSE;
    at.has_lost_read = true;
    if (repeat_unseen_read(matcher, at))
        return true;
    /* The variable stays free, so the prover must show that its value makes no difference. */
    matcher_bind(matcher, step->value, step->value);
    return choose(matcher, at, MATCH_UNSEEN, NO_STEP, 2, TERM_TRUE);
}

/* A write may go if it leaves its bytes as they were just seen or made. Another thread's write in
 * between would race with a plain one. Contexts judge one that is unordered. */
static bool drop_idle_write(Matcher *matcher, Cursor at)
{
    const Side *source = &matcher->pair->source;
    const Step *write = side_step(source, at.step);
    Term is_latest = TERM_TRUE;
    unsigned index = previous_access(matcher, at.step, &is_latest);
    if (index == NO_STEP)
        return false;
    const Step *earlier = side_step(source, index);
    Term is_idle = term_and(matcher->pool, is_latest,
                            term_equal(matcher->pool, matcher_image(matcher, earlier->value),
                                       matcher_image(matcher, write->value)));
    if (earlier->kind == EVENT_WRITE)
        return step_is_plain(write) && earlier->state == write->state &&
               choose(matcher, at, MATCH_ABSENT, NO_STEP, 1, is_idle);
    return step_is_plain(write) ? choose(matcher, at, MATCH_ABSENT, NO_STEP, 1, is_idle)
                                : choose(matcher, at, MATCH_UNCHANGED, index, 1, is_idle);
}

static bool match_write(Matcher *matcher, Cursor at)
{
    const Pair *pair = matcher->pair;
    bool is_rmw = side_step(&pair->source, at.step)->instr->kind == INSTR_RMW;
    const StepMatch *own_read = is_rmw ? &matcher->match->steps[at.step - 1] : NULL;
    for (unsigned write = 0; write < side_step_count(&pair->lowered); write++) {
        Term condition = can_perform(matcher, write, at);
        if (condition == TERM_FALSE)
            continue;
        unsigned paired = side_paired_read(&pair->lowered, matcher->sample, write);
        int price = write < at.frontier;
        price += own_read && own_read->kind == MATCH_PERFORMED && own_read->partner != paired;
        StatedValue value = {matcher_lane(matcher, side_step(&pair->lowered, write), at.step),
                             side_step(&pair->lowered, write)->state};
        if (choose(matcher, at, MATCH_PERFORMED, write, price,
                   term_and(matcher->pool, condition, write_agrees(matcher, at.step, value))))
            return true;
    }
    const Step *step = side_step(&pair->source, at.step);
    if (matcher_keeps_volatile(matcher, step))
        return false;
    if (is_rmw) {
        StatedValue old = {matcher_image(matcher, step[-1].value)};
        return choose(matcher, at, MATCH_UNCHANGED, at.step - 1, 1,
                      write_agrees(matcher, at.step, old));
    }
    Term is_blank = state_includes(matcher->pool, matcher_image(matcher, step->state),
                                   STATE_POISON | STATE_UNDEF);
    return (step_is_plain(step) && choose(matcher, at, MATCH_ABSENT, NO_STEP, 1, is_blank)) ||
           drop_idle_write(matcher, at) ||
           choose(matcher, at, MATCH_OVERWRITTEN, NO_STEP, 2, TERM_TRUE);
}

/* A choice of one bit, such as whether a weak cmpxchg fails, is the source's to make. Of the values
 * that undefined bits may have, only the usual ones are tried. */
static bool match_havoc(Matcher *matcher, Cursor at, const Havoc *havoc)
{
    unsigned mark = matcher->conditions->len;
    at.havoc++;
    if (havoc_kind(matcher->pair, havoc) == HAVOC_BITS) {
        matcher_bind(matcher, havoc->variable,
                     term_constant(matcher->pool, term_width(matcher->pool, havoc->variable), 0));
        return explore(matcher, at);
    }
    bool happens = matcher_holds(matcher, matcher_image(matcher, havoc->guard));
    for (Term value = TERM_FALSE; value <= (happens ? TERM_TRUE : TERM_FALSE); value++) {
        matcher_bind(matcher, havoc->variable, value);
        if (explore(matcher, at))
            return true;
        g_array_set_size(matcher->conditions, mark);
    }
    return false;
}

static bool explore(Matcher *matcher, Cursor at)
{
    const Pair *pair = matcher->pair;
    const Trace *source = pair->source.trace;
    if (++matcher->choices > MAX_CHOICES)
        return false;
    const Step *step = at.step < source->steps->len ? side_step(&pair->source, at.step) : NULL;
    if (at.havoc < source->havocs->len) {
        const Havoc *havoc = &g_array_index(source->havocs, Havoc, at.havoc);
        /* A term is made after its operands. */
        if (!step ||
            havoc->variable <= MAX(MAX(step->guard, step->state), MAX(step->address, step->value)))
            return match_havoc(matcher, at, havoc);
    }
    if (matcher->request->skips_idle_rounds && matcher_ends_idle_round(matcher, at.step))
        return false;
    if (!step)
        return finish(matcher, at);
    if (!matcher_settle(matcher, matcher_image(matcher, step->guard))) {
        if (step->kind == EVENT_READ)
            matcher_bind(matcher, step->value,
                         term_constant(matcher->pool, 8 * step_bytes(pair, step), 0));
        return choose(matcher, at, MATCH_ABSENT, NO_STEP, 0, TERM_TRUE);
    }
    if (step->kind == EVENT_FENCE)
        return choose(matcher, at, MATCH_UNSEEN, NO_STEP, 0, TERM_TRUE);
    if (matcher_settle(matcher,
                       matcher_image(matcher, pair->source.accesses[at.step].is_undefined)))
        return accept_unconstrained(matcher, at, false);
    matcher->match->steps[at.step].address = matcher_image(matcher, step->address);
    matcher->match->steps[at.step].value = TERM_FALSE;
    return step->kind == EVENT_READ ? match_read(matcher, at) : match_write(matcher, at);
}

static int compare_terms(const void *left, const void *right)
{
    Term one = *(const Term *)left;
    Term other = *(const Term *)right;
    return (one > other) - (one < other);
}

/* Sorted and without repeats, so that a fence more or less leaves the formula as it is. */
static Term conjunction(TermPool *pool, GArray *conditions)
{
    g_array_sort(conditions, compare_terms);
    Term all = TERM_TRUE;
    for (unsigned i = 0; i < conditions->len; i++) {
        Term condition = g_array_index(conditions, Term, i);
        if (i == 0 || condition != g_array_index(conditions, Term, i - 1))
            all = term_and(pool, all, condition);
    }
    return all;
}

static bool explore_by_price(Matcher *matcher)
{
    matcher->choices = 0;
    matcher->was_over_budget = true;
    for (int budget = 0; matcher->was_over_budget && matcher->choices <= MAX_CHOICES; budget++) {
        matcher->was_over_budget = false;
        g_array_set_size(matcher->conditions, 0);
        if (explore(matcher, (Cursor){.budget = budget}))
            return true;
    }
    return false;
}

/* An explanation that nothing has confirmed yet is taken only where there is no other. */
Match *match_find(const MatchRequest *request, Sample *sample, bool *gave_up)
{
    const Pair *pair = request->pair;
    g_autoptr(Match) match =
        g_malloc0(sizeof(Match) + side_step_count(&pair->source) * sizeof(StepMatch));
    match->sample = sample_copy(sample);
    g_autofree Term *bindings = g_new(Term, pair->source_end);
    g_autofree Term *images = g_new(Term, pair->source_end);
    g_autofree unsigned *stamps = g_new0(unsigned, pair->source_end);
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(Term));
    for (Term term = 0; term < pair->source_end; term++)
        bindings[term] = term;
    Matcher matcher = {pair,     pair->pool, match->sample, request,  match,
                       bindings, images,     stamps,        .now = 1, conditions};

    bool is_found = explore_by_price(&matcher);
    *gave_up = !is_found && matcher.choices > MAX_CHOICES;
    matcher.takes_provisional = true;
    if (!is_found && !(matcher.has_met_provisional && explore_by_price(&matcher)))
        return NULL;
    *gave_up = false;
    match->formula = conjunction(pair->pool, conditions);
    return g_steal_pointer(&match);
}
