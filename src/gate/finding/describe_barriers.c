#include "gate/finding/describe_barriers.h"

#include "gate/finding/describe.h"
#include "gate/finding/witness.h"
#include "gate/values/barriers.h"

typedef struct {
    BarrierPhase source;
    BarrierPhase lowered;
} Difference;

static Difference find_difference(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    Difference at = {0};
    do {
        at.source = side_next_phase(&pair->source, comparison->source, at.source);
        at.lowered = side_next_phase(&pair->lowered, comparison->lowered, at.lowered);
    } while (barrier_phases_correspond(at.source, at.lowered) &&
             sample_value(comparison->source, at.source.step->value) ==
                 sample_value(comparison->lowered, at.lowered.step->value));
    return at;
}

bool comparison_barriers_differ(const Comparison *comparison)
{
    Difference at = find_difference(comparison);
    return at.source.step || at.lowered.step;
}

static const char *describe_phase(Judgement *judgement, Sample *sample, BarrierPhase phase)
{
    if (!phase.step)
        return "none";
    return arena_printf(judgement->arena, "%s at barrier 0x%s of the %s",
                        phase.is_wait ? "waits" : "arrives",
                        bits_digits(sample_value(sample, phase.step->value), 16).text,
                        scope_name(barrier_extent(&phase.step->instr->barrier)));
}

/* NULL if the threads surely fail to meet as the source has them. */
static const char *find_doubt(Difference at)
{
    if (!at.source.step)
        return "the lowering adds a barrier, and the gate cannot tell whether all threads reach it";
    const Barrier *barrier = &at.source.step->instr->barrier;
    if (barrier->may_be_one_wavefront)
        return "the lowering has no barrier here, which only workgroups of one wavefront allow; "
               "gate the kernel with a larger workgroup";
    if (at.lowered.step &&
        barrier_extent(&at.lowered.step->instr->barrier) > barrier_extent(barrier))
        return "the lowering's barrier is for more threads than the source's";
    return NULL;
}

void describe_barrier_difference(Judgement *judgement, const Comparison *comparison)
{
    Difference at = find_difference(comparison);
    Position position = (at.source.step ? at.source.step : at.lowered.step)->instr->position;
    if (find_doubt(at)) {
        g_autoptr(GError) error = NULL;
        fail_at(&error, ERROR_UNSUPPORTED, position, "%s", find_doubt(at));
        judgement_give_up(judgement, error);
        return;
    }
    witness_contrast(judgement, "next barrier",
                     describe_phase(judgement, comparison->source, at.source),
                     describe_phase(judgement, comparison->lowered, at.lowered));
    const char *cause = "a barrier is left out, or is not the source's";
    judgement_fail(
        judgement, FAULT_ORDER, cause,
        arena_printf(judgement->arena, "at '%s': %s", describe_line(judgement, position), cause));
}
