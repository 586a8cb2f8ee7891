#include "synthesis/exclusion.h"

#include "synthesis/unknown_program.h"

typedef struct {
    const UnknownProgram *program;
    const Subprogram *part;
    /* By step of the part: the chosen step that stands for it. */
    unsigned places[MAX_CHOSEN_STEPS];
    /* By step of the part and chosen step: that its operation can. */
    Formula can_stand[MAX_CHOSEN_STEPS][MAX_CHOSEN_STEPS];
} Placer;

static Formula as_wanted(Solver *solver, Formula formula, bool is_wanted)
{
    return is_wanted ? formula : solver_not(solver, formula);
}

static Formula relate_alike(const Placer *placer, unsigned earlier, unsigned later)
{
    const UnknownProgram *program = placer->program;
    Solver *solver = program->solver;
    const SubprogramStep *one = &placer->part->steps[earlier];
    const SubprogramStep *other = &placer->part->steps[later];
    unsigned from = placer->places[earlier];
    unsigned to = placer->places[later];
    Formula holds = program->po[from][to];
    if (one->thread != other->thread)
        holds = solver_and(
            solver, solver_not(solver, program->share[SCOPE_SINGLETHREAD][from][to]),
            program->share[placement_meet(&one->placement, &other->placement)][from][to]);
    if (one->has_location && other->has_location)
        holds = solver_and(
            solver, holds,
            as_wanted(
                solver,
                program->same[program->steps[from].first_operand][program->steps[to].first_operand],
                one->location == other->location));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (other->links[kind] & 1U << earlier)
            holds = solver_and(solver, holds, program->links[kind][from][to]);
    }
    return holds;
}

/* The chosen steps of a thread are consecutive, so no other thread's lies between two of them. The
 * first step of a thread takes a range to itself, and `taken` has a bit for each step in a range.
 */
static void exclude_from(Placer *placer, unsigned next, unsigned taken, Formula holds)
{
    Solver *solver = placer->program->solver;
    const Subprogram *part = placer->part;
    if (holds == solver->no)
        return;
    if (next == part->step_count) {
        solver_require(solver, solver_not(solver, holds));
        return;
    }
    bool continues = next > 0 && part->steps[next].thread == part->steps[next - 1].thread;
    for (unsigned place = continues ? placer->places[next - 1] + 1 : 0;
         place < placer->program->chosen_count; place++) {
        if (taken & 1U << place && continues)
            return;
        if (taken & 1U << place)
            continue;
        placer->places[next] = place;
        Formula with_step = solver_and(solver, holds, placer->can_stand[next][place]);
        for (unsigned earlier = 0; earlier < next; earlier++)
            with_step = solver_and(solver, with_step, relate_alike(placer, earlier, next));
        exclude_from(placer, next + 1, taken | 1U << place, with_step);
        taken |= continues ? 1U << place : 0;
    }
}

void synthesis_exclude(Synthesis *synthesis, const Subprogram *part)
{
    Placer placer = {synthesis_program(synthesis), part};
    for (unsigned step = 0; step < part->step_count; step++) {
        for (unsigned place = 0; place < placer.program->chosen_count; place++)
            placer.can_stand[step][place] =
                unknown_step_is_among(placer.program, place, part->steps[step].operations);
    }
    exclude_from(&placer, 0, 0, placer.program->solver->yes);
}
