#include "gate/values/matcher.h"

#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "gate/values/facts.h"
#include "graph/loop_log.h"
#include "graph/sum.h"

Term matcher_image(Matcher *matcher, Term term)
{
    if (!matcher->pair->is_dynamic[term])
        return term;
    if (matcher->stamps[term] == matcher->now)
        return matcher->images[term];
    TermNode node = *term_node(matcher->pool, term);
    Term operands[3] = {0};
    unsigned arity = operator_arity(node.op);
    for (unsigned i = 0; i < arity; i++)
        operands[i] = matcher_image(matcher, node.operands[i]);
    matcher->stamps[term] = matcher->now;
    return matcher->images[term] =
               arity == 0 ? matcher->bindings[term] : term_rebuild(matcher->pool, &node, operands);
}

void matcher_bind(Matcher *matcher, Term variable, Term value)
{
    matcher->bindings[variable] = value;
    matcher->now++;
}

bool matcher_holds(const Matcher *matcher, Term condition)
{
    return sample_value(matcher->sample, condition) != 0;
}

bool matcher_require(Matcher *matcher, Term condition)
{
    g_array_append_val(matcher->conditions, condition);
    return matcher_holds(matcher, condition);
}

bool matcher_settle(Matcher *matcher, Term condition)
{
    bool is_true = matcher_holds(matcher, condition);
    matcher_require(matcher, is_true ? condition : term_not(matcher->pool, condition));
    return is_true;
}

Term matcher_lane_shift(const Matcher *matcher, const Step *lowered, unsigned index)
{
    TermPool *pool = matcher->pool;
    unsigned outer = step_bytes(matcher->pair, lowered);
    uint64_t spare = outer - step_bytes(matcher->pair, side_step(&matcher->pair->source, index));
    uint64_t distance = 0;
    if (sum_distance(pool, matcher->match->steps[index].address, lowered->address, &distance) &&
        distance <= spare)
        return term_constant(
            pool, 8 * outer,
            8 * (matcher->pair->target->is_big_endian ? spare - distance : distance));
    Term mask = term_constant(pool, 8 * outer, spare);
    Term offset = matcher->match->steps[index].address;
    if (!ordering_is_atomic(side_step(&matcher->pair->source, index)->instr->ordering))
        offset = term_binary(pool, OP_SUB, offset, lowered->address);
    offset = term_and(pool, term_resize(pool, offset, 8 * outer, false), mask);
    if (matcher->pair->target->is_big_endian)
        offset = term_binary(pool, OP_XOR, offset, mask);
    return term_binary(pool, OP_SHL, offset, term_constant(pool, 8 * outer, 3));
}

Term matcher_lane(const Matcher *matcher, const Step *lowered, unsigned index)
{
    TermPool *pool = matcher->pool;
    Term shifted =
        term_binary(pool, OP_LSHR, lowered->value, matcher_lane_shift(matcher, lowered, index));
    return term_resize(pool, shifted,
                       term_width(pool, side_step(&matcher->pair->source, index)->value), false);
}

bool matcher_is_access(const Matcher *matcher, unsigned index)
{
    return matcher->match->steps[index].kind != MATCH_ABSENT &&
           side_step(&matcher->pair->source, index)->kind != EVENT_FENCE;
}

Term matcher_overlap(const Matcher *matcher, unsigned one, unsigned other)
{
    const Pair *pair = matcher->pair;
    const Step *first = side_step(&pair->source, one);
    const Step *second = side_step(&pair->source, other);
    const StepMatch *steps = matcher->match->steps;
    unsigned bytes = step_bytes(pair, first);
    Term overlaps = ranges_overlap(matcher->pool, steps[one].address, bytes, steps[other].address,
                                   step_bytes(pair, second));
    if (term_is_constant(matcher->pool, overlaps))
        return overlaps;
    if (!may_alias(pair, &pair->source, one, other))
        return TERM_FALSE;
    bool are_alike = bytes == step_bytes(pair, second) &&
                     MIN(step_alignment(pair, first), step_alignment(pair, second)) >= bytes;
    return are_alike ? term_equal(matcher->pool, steps[one].address, steps[other].address)
                     : overlaps;
}

bool matcher_require_apart(Matcher *matcher, unsigned one, unsigned other)
{
    return matcher_require(matcher, term_not(matcher->pool, matcher_overlap(matcher, one, other)));
}

bool matcher_keeps_volatile(const Matcher *matcher, const Step *step)
{
    return step_is_volatile(step) && !matcher->request->ignores_volatile;
}

static bool only_observes(const Matcher *matcher, unsigned begin, unsigned end)
{
    for (unsigned i = begin; i < end; i++) {
        const Step *step = side_step(&matcher->pair->source, i);
        bool observes = step->instr->kind == INSTR_FENCE ||
                        (step->kind == EVENT_READ && ordering_is_atomic(step->instr->ordering));
        if (matcher->match->steps[i].kind != MATCH_ABSENT &&
            (!observes || step_is_volatile(step) || step_is_of_call(step)))
            return false;
    }
    return true;
}

static bool start_alike(Matcher *matcher, const LoopPass *pass, const RoundStart *one,
                        const RoundStart *other)
{
    LoopLog *log = matcher->pair->source.trace->loops;
    g_autoptr(GArray) before = loop_log_state(log, pass, one);
    g_autoptr(GArray) after = loop_log_state(log, pass, other);
    bool are_alike = before->len == after->len;
    for (unsigned i = 0; are_alike && i < before->len; i++) {
        Term old = g_array_index(before, Term, i);
        Term now = g_array_index(after, Term, i);
        /* Listing the state may make terms, and those have no image. */
        are_alike = old == now || (MAX(old, now) < matcher->pair->source_end &&
                                   matcher_image(matcher, old) == matcher_image(matcher, now));
    }
    return are_alike;
}

bool matcher_ends_idle_round(Matcher *matcher, unsigned index)
{
    const LoopLog *log = matcher->pair->source.trace->loops;
    for (unsigned i = 0; log && i < log->passes->len; i++) {
        const LoopPass *pass = loop_log_pass(log, i);
        for (unsigned round = 1; round < pass->starts->len; round++) {
            const RoundStart *next = loop_pass_start(pass, round);
            const RoundStart *last = next - 1;
            if (next->steps == index && last->path && next->path &&
                only_observes(matcher, last->steps, index) &&
                matcher_holds(matcher, matcher_image(matcher, last->guard)) &&
                matcher_holds(matcher, matcher_image(matcher, next->guard)) &&
                start_alike(matcher, pass, last, next))
                return true;
        }
    }
    return false;
}
