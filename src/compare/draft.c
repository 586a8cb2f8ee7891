#include "compare/draft.h"

#include "syntax/scope_tree.h"

#include <string.h>

enum { ABSENT = MAX_EXAMPLE_LOCATIONS };

Draft draft_of_example(const Example *example, const Instruction *const *instructions)
{
    Draft draft = {.step_count = example->step_count};
    for (unsigned i = 0; i < example->step_count; i++) {
        const ExampleStep *given = &example->steps[i];
        const Instruction *instruction = instructions[given->index];
        DraftStep *step = &draft.steps[i];
        *step = (DraftStep){instruction, given->thread, given->locations[0], given->token_base + 1U,
                            .is_observed = instruction->has_result};
        const ActionList *source = &instruction->skeleton.sides[SIDE_SOURCE];
        for (unsigned action = 0; action < source->count; action++)
            step->read = source->actions[action].shows ? given->seen[action] : step->read;
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            step->links[kind] = given->links[kind];
        draft.placements[given->thread] = example->placements[given->thread];
        if (instruction->kind != OPERATION_FENCE)
            draft.finals[step->location] = example->finals[step->location];
    }
    draft_tidy(&draft);
    return draft;
}

/* What `value` at that location becomes once the writes are numbered afresh; 0 if none has it. */
static unsigned renumber_value(const Draft *draft, unsigned location, unsigned value)
{
    unsigned number = 0;
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++) {
        if (!step->instruction || !instruction_writes(step->instruction) ||
            step->location != location)
            continue;
        number++;
        if (step->written == value)
            return number;
    }
    return 0;
}

/* `places` has the new index of each step. */
static unsigned renumber_sources(const Draft *draft, unsigned sources, const unsigned *places)
{
    unsigned kept = 0;
    for (int i = -1; (i = g_bit_nth_lsf(sources, i)) >= 0;) {
        const Instruction *instruction = draft->steps[i].instruction;
        kept |= instruction && instruction->has_result ? 1U << places[i] : 0;
    }
    return kept;
}

static DraftStep renumber_step(const Draft *draft, const DraftStep *old, const unsigned *places)
{
    const Instruction *instruction = old->instruction;
    DraftStep step = {instruction};
    if (instruction_writes(instruction)) {
        step.written = renumber_value(draft, old->location, old->written);
        step.links[LINK_DATA] = renumber_sources(draft, old->links[LINK_DATA], places);
    }
    if (instruction_reads(instruction)) {
        step.read = renumber_value(draft, old->location, old->read);
        step.is_observed = old->is_observed && instruction->has_result && (step.read || !old->read);
    }
    if (instruction->kind != OPERATION_FENCE)
        step.links[LINK_ADDR] = renumber_sources(draft, old->links[LINK_ADDR], places);
    return step;
}

void draft_tidy(Draft *draft)
{
    Draft tidy = {0};
    unsigned places[MAX_DRAFT_STEPS] = {0};
    /* By old location: one more than the new. */
    unsigned locations[MAX_DRAFT_STEPS] = {0};
    unsigned thread = ABSENT;
    /* Both reach all later steps, so only the first step to have one names it. */
    unsigned control = 0, guards = 0, named_control = 0, named_guards = 0;
    for (unsigned i = 0; i < draft->step_count; i++) {
        const DraftStep *old = &draft->steps[i];
        if (i > 0 && old->thread != old[-1].thread)
            control = guards = 0;
        control |= renumber_sources(draft, old->links[LINK_CTRL], places);
        guards |= renumber_sources(draft, old->guards, places);
        if (!old->instruction)
            continue;
        if (old->thread != thread)
            tidy.placements[tidy.thread_count++] = draft->placements[old->thread];
        thread = old->thread;
        places[i] = tidy.step_count++;
        DraftStep *step = &tidy.steps[places[i]];
        *step = renumber_step(draft, old, places);
        step->thread = tidy.thread_count - 1;
        step->links[LINK_CTRL] = control & ~named_control;
        step->guards = guards & ~named_guards;
        named_control |= control;
        named_guards |= guards;
        if (old->instruction->kind == OPERATION_FENCE)
            continue;
        if (!locations[old->location])
            locations[old->location] = ++tidy.location_count;
        step->location = locations[old->location] - 1;
        tidy.finals[step->location] =
            renumber_value(draft, old->location, draft->finals[old->location]);
    }
    *draft = tidy;
}

unsigned draft_location_kind(const Draft *draft, unsigned location)
{
    const DraftStep *step = draft->steps;
    while (step->instruction->kind == OPERATION_FENCE || step->location != location)
        step++;
    return step->instruction->location_kind;
}

const char *draft_location_name(unsigned location)
{
    static const char *const names[] = {"x", "y", "z", "a", "b", "c", "d", "e"};
    G_STATIC_ASSERT(G_N_ELEMENTS(names) >= MAX_DRAFT_STEPS);
    return names[location];
}

char *draft_shape(const Draft *draft)
{
    static const char letters[] = {[OPERATION_LOAD] = 'R',
                                   [OPERATION_STORE] = 'W',
                                   [OPERATION_EXCHANGE] = 'U',
                                   [OPERATION_FENCE] = 'F'};
    GString *shape = g_string_new(NULL);
    for (unsigned i = 0; i < draft->step_count; i++) {
        if (i > 0 && draft->steps[i].thread != draft->steps[i - 1].thread)
            g_string_append_c(shape, '+');
        g_string_append_c(shape, letters[draft->steps[i].instruction->kind]);
    }
    return g_string_free(shape, FALSE);
}

/* A thread's steps depend only on one another, so their sources all move as far as they do. */
static void append_thread(Draft *sorted, const Draft *draft, unsigned thread)
{
    for (unsigned i = 0; i < draft->step_count; i++) {
        if (draft->steps[i].thread != thread)
            continue;
        unsigned place = sorted->step_count++;
        DraftStep *step = &sorted->steps[place];
        *step = draft->steps[i];
        step->guards = step->guards << place >> i;
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            step->links[kind] = step->links[kind] << place >> i;
    }
}

static bool comes_before(const char *one, const char *other)
{
    return strlen(one) != strlen(other) ? strlen(one) > strlen(other) : strcmp(one, other) > 0;
}

void draft_sort_threads(Draft *draft)
{
    g_autofree char *shape = draft_shape(draft);
    g_auto(GStrv) shapes = g_strsplit(shape, "+", -1);
    Draft sorted = *draft;
    sorted.step_count = 0;
    for (unsigned placed = 0; placed < draft->thread_count; placed++) {
        unsigned next = 0;
        for (unsigned thread = 1; thread < draft->thread_count; thread++)
            next = comes_before(shapes[thread], shapes[next]) ? thread : next;
        append_thread(&sorted, draft, next);
        *shapes[next] = '\0';
    }
    draft_tidy(&sorted);
    *draft = sorted;
}

static Scope scope_between(const Draft *draft, unsigned one, unsigned other)
{
    return placement_meet(&draft->placements[one], &draft->placements[other]);
}

char *draft_scope_tree(const Draft *draft)
{
    unsigned levels = 0;
    for (unsigned one = 0; one < draft->thread_count; one++) {
        for (unsigned other = 0; other < one; other++)
            levels |= 1U << scope_between(draft, one, other);
    }
    return levels & ~(1U << SCOPE_AGENT)
               ? scope_tree_text(draft->placements, draft->thread_count, levels)
               : NULL;
}

/* With those of control that reach it from earlier in its thread. */
static unsigned links_to(const Draft *draft, unsigned index, LinkKind kind)
{
    unsigned links = 0;
    for (unsigned i = kind == LINK_CTRL ? 0 : index; i <= index; i++)
        links |=
            draft->steps[i].thread == draft->steps[index].thread ? draft->steps[i].links[kind] : 0;
    return links;
}

/* `places` has the step of `whole` for each step of `part` up to `last`. */
static bool agrees_with_earlier(const Draft *whole, const Draft *part, const unsigned *places,
                                unsigned last)
{
    const DraftStep *wanted = &part->steps[last];
    const DraftStep *given = &whole->steps[places[last]];
    for (unsigned i = 0; i < last; i++) {
        const DraftStep *wanted_before = &part->steps[i];
        const DraftStep *given_before = &whole->steps[places[i]];
        bool shares_thread = wanted_before->thread == wanted->thread;
        if (places[i] == places[last] || shares_thread != (given_before->thread == given->thread) ||
            (shares_thread && places[i] > places[last]) ||
            scope_between(whole, given_before->thread, given->thread) >
                scope_between(part, wanted_before->thread, wanted->thread))
            return false;
        if (wanted->instruction->kind != OPERATION_FENCE &&
            wanted_before->instruction->kind != OPERATION_FENCE &&
            (wanted_before->location == wanted->location) !=
                (given_before->location == given->location))
            return false;
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
            if (wanted->links[kind] & 1U << i &&
                !(links_to(whole, places[last], kind) & 1U << places[i]))
                return false;
        }
    }
    return true;
}

static bool place_from(const Draft *whole, const Draft *part, unsigned *places, unsigned next)
{
    if (next == part->step_count)
        return true;
    for (places[next] = 0; places[next] < whole->step_count; places[next]++) {
        if (instruction_at_most(part->steps[next].instruction,
                                whole->steps[places[next]].instruction) &&
            agrees_with_earlier(whole, part, places, next) &&
            place_from(whole, part, places, next + 1))
            return true;
    }
    return false;
}

bool draft_contains(const Draft *whole, const Draft *part)
{
    unsigned places[MAX_DRAFT_STEPS];
    return place_from(whole, part, places, 0);
}

/* What makes a test harder to read, the worst first. */
enum { COST_STEPS, COST_UPDATES, COST_LINKS, COST_FINALS, COST_THREADS, COST_RARITY, COST_COUNT };

static void add_costs(const Draft *draft, int sign, int *costs)
{
    costs[COST_STEPS] += sign * (int)draft->step_count;
    costs[COST_THREADS] += sign * (int)draft->thread_count;
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++) {
        costs[COST_UPDATES] += sign * (step->instruction->kind == OPERATION_EXCHANGE);
        costs[COST_LINKS] += sign * __builtin_popcount(step->guards);
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            costs[COST_LINKS] += sign * __builtin_popcount(step->links[kind]);
        costs[COST_RARITY] += sign * (int)step->instruction->index;
    }
    for (unsigned location = 0; location < draft->location_count; location++)
        costs[COST_FINALS] += sign * (draft->finals[location] != 0);
}

int draft_compare(const Draft *one, const Draft *other)
{
    int costs[COST_COUNT] = {0};
    add_costs(one, 1, costs);
    add_costs(other, -1, costs);
    for (unsigned i = 0; i < COST_COUNT; i++) {
        if (costs[i])
            return costs[i];
    }
    g_autofree char *one_shape = draft_shape(one);
    g_autofree char *other_shape = draft_shape(other);
    return g_strcmp0(other_shape, one_shape);
}
