/* Each change is kept if the checker still confirms the difference, until none is left to make. */
#include "compare/confirm.h"

typedef struct {
    const Direction *direction;
    ShrinkStyle style;
    Draft *draft;
    DifferenceKind kind;
} Shrinker;

static bool keep_if_confirmed(Shrinker *shrinker, Draft *changed)
{
    draft_tidy(changed);
    DifferenceKind kind =
        changed->step_count ? confirm(shrinker->direction, changed) : DIFFERENCE_NONE;
    if (kind < shrinker->kind)
        return false;
    shrinker->kind = kind;
    *shrinker->draft = *changed;
    return true;
}

static bool remove_step(Shrinker *shrinker, unsigned index)
{
    Draft changed = *shrinker->draft;
    changed.steps[index].instruction = NULL;
    return keep_if_confirmed(shrinker, &changed);
}

/* Guards come after the kinds of link. */
static unsigned *sources_of(DraftStep *step, unsigned kind)
{
    return kind < LINK_KIND_COUNT ? &step->links[kind] : &step->guards;
}

/* A branch that cannot go may still come a step later. */
static bool remove_dependency(Shrinker *shrinker, unsigned index)
{
    Draft *draft = shrinker->draft;
    bool has_next = index + 1 < draft->step_count &&
                    draft->steps[index + 1].thread == draft->steps[index].thread;
    for (unsigned kind = 0; kind <= LINK_KIND_COUNT; kind++) {
        for (int i = -1; (i = g_bit_nth_lsf(*sources_of(&draft->steps[index], kind), i)) >= 0;) {
            Draft changed = *draft;
            *sources_of(&changed.steps[index], kind) &= ~(1U << i);
            if (keep_if_confirmed(shrinker, &changed))
                return true;
            if (kind < LINK_CTRL || !has_next)
                continue;
            *sources_of(&changed.steps[index + 1], kind) |= 1U << i;
            if (keep_if_confirmed(shrinker, &changed))
                return true;
        }
    }
    return false;
}

static bool replace_instruction(Shrinker *shrinker, unsigned index)
{
    const Alphabet *alphabet = shrinker->direction->alphabet;
    const Instruction *old = shrinker->draft->steps[index].instruction;
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        const Instruction *other = alphabet_instruction(alphabet, i);
        bool is_gain = shrinker->style == SHRINK_FOR_READING
                           ? i < old->index && instruction_may_become(old, other)
                           : other != old && instruction_at_most(other, old);
        if (!is_gain)
            continue;
        Draft changed = *shrinker->draft;
        changed.steps[index].instruction = other;
        changed.steps[index].is_observed |= !old->has_result;
        if (keep_if_confirmed(shrinker, &changed))
            return true;
    }
    return false;
}

/* The instruction with the same code for another kind of location, or NULL. */
static const Instruction *instruction_for(const Alphabet *alphabet, const Instruction *instruction,
                                          unsigned location_kind)
{
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        const Instruction *other = alphabet_instruction(alphabet, i);
        if (other->location_kind == location_kind &&
            g_str_equal(other->codes[0].parts[0].code, instruction->codes[0].parts[0].code))
            return other;
    }
    return NULL;
}

static bool move_to_global_memory(Shrinker *shrinker, unsigned index)
{
    const DraftStep *moved = &shrinker->draft->steps[index];
    if (shrinker->style != SHRINK_FOR_READING ||
        moved->instruction->skeleton.memories[0] != MEMORY_LOCAL)
        return false;
    Draft changed = *shrinker->draft;
    for (DraftStep *step = changed.steps; step < changed.steps + changed.step_count; step++) {
        if (step->instruction->kind == OPERATION_FENCE || step->location != moved->location)
            continue;
        step->instruction = instruction_for(shrinker->direction->alphabet, step->instruction,
                                            moved->instruction->location_kind - 1);
        if (!step->instruction)
            return false;
    }
    return keep_if_confirmed(shrinker, &changed);
}

/* All threads then meet at one level: for reading the default if that will do, and otherwise the
 * widest. */
static void place_evenly(Shrinker *shrinker)
{
    static const Scope levels[] = {SCOPE_AGENT, SCOPE_SYSTEM, SCOPE_WORKGROUP};
    bool is_for_reading = shrinker->style == SHRINK_FOR_READING;
    for (size_t i = !is_for_reading; i < (is_for_reading ? G_N_ELEMENTS(levels) : 2); i++) {
        Draft changed = *shrinker->draft;
        for (unsigned thread = 0; thread < changed.thread_count; thread++)
            changed.placements[thread] = placement_sharing(thread, levels[i]);
        if (keep_if_confirmed(shrinker, &changed))
            return;
    }
}

static void remove_final_values(Shrinker *shrinker)
{
    for (unsigned location = 0; location < shrinker->draft->location_count; location++) {
        Draft changed = *shrinker->draft;
        changed.finals[location] = 0;
        if (shrinker->draft->finals[location])
            keep_if_confirmed(shrinker, &changed);
    }
}

/* An update may be there only to write. A load's value stays, since it says which execution is
 * meant. */
static void remove_observations(Shrinker *shrinker)
{
    for (unsigned i = 0; shrinker->kind == DIFFERENCE_OUTCOME && i < shrinker->draft->step_count;
         i++) {
        Draft changed = *shrinker->draft;
        changed.steps[i].is_observed = false;
        if (shrinker->draft->steps[i].is_observed && changed.steps[i].written)
            keep_if_confirmed(shrinker, &changed);
    }
}

DifferenceKind shrink(const Direction *direction, Draft *draft, DifferenceKind kind,
                      ShrinkStyle style)
{
    static bool (*const changes[])(Shrinker *, unsigned) = {
        remove_step, remove_dependency, move_to_global_memory, replace_instruction};
    Shrinker shrinker = {direction, style, draft, kind};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        if (direction->alphabet->levels)
            place_evenly(&shrinker);
        for (size_t change = 0; change < G_N_ELEMENTS(changes); change++) {
            for (unsigned i = 0; i < draft->step_count; i++)
                has_changed |= changes[change](&shrinker, i);
        }
    }
    Draft sorted = *draft;
    draft_sort_threads(&sorted);
    keep_if_confirmed(&shrinker, &sorted);
    remove_final_values(&shrinker);
    remove_observations(&shrinker);
    return shrinker.kind;
}
