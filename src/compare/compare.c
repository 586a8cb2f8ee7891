#include "compare/compare.h"

#include "base/parallel.h"
#include "compare/difference.h"
#include "compare/implication.h"
#include "synthesis/exclusion.h"

/* Up to this size a search is quick, so several tests are found and the plainest is shown. */
enum { LARGEST_WITH_CHOICE = 5, CHOICES = 6 };

/* One direction, over all sizes. */
typedef struct {
    Direction direction;
    const CompareOptions *options;
    /* As in ProgramSpace. */
    bool *implied_axioms;
    /* Unless the models' form rules that out, for every size. */
    bool may_differ_in_outcome;
    bool may_differ_in_race;
    bool may_race_from_thin_air;
    /* These three are of the search at hand. */
    bool counts_races;
    bool races_from_thin_air;
    unsigned size;
    /* Of Difference. */
    GArray *found;
    /* Unless all tests are sought, the first race is kept here. */
    Difference race;
    ComparisonStatus status;
    Draft unconfirmed;
} DirectedSearch;

static ProgramSpace space_of(const DirectedSearch *search, const Skeleton **operations)
{
    const Alphabet *alphabet = search->direction.alphabet;
    unsigned allowing = search->direction.allowing;
    const char *location_tag = alphabet->language->location_tag;
    ProgramSpace space = {{alphabet->sides[0].model, alphabet->sides[1].model},
                          allowing,
                          operations,
                          alphabet->instructions->len,
                          search->size,
                          .location_tag = location_tag ? g_quark_from_string(location_tag) : 0,
                          .levels = alphabet->levels,
                          .links = alphabet->links,
                          .counts_races = search->counts_races,
                          .races_from_thin_air = search->races_from_thin_air,
                          .implied_axioms = search->implied_axioms};
    space.avoids_races = !space.counts_races;
    for (unsigned i = 0; i < space.operation_count; i++)
        operations[i] = &alphabet_instruction(alphabet, i)->skeleton;
    for (unsigned side = 0; side < 2; side++) {
        for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++)
            space.object_tags[side][memory] = alphabet->sides[side].object_tags[memory];
    }
    return space;
}

static void exclude_containing(Synthesis *synthesis, const Alphabet *alphabet, const Draft *draft)
{
    unsigned count = alphabet->instructions->len;
    g_autofree bool *operations = g_new(bool, (size_t)draft->step_count *count);
    Subprogram part = {.step_count = draft->step_count};
    for (unsigned i = 0; i < draft->step_count; i++) {
        const DraftStep *step = &draft->steps[i];
        bool *own = &operations[(size_t)i * count];
        for (unsigned other = 0; other < count; other++)
            own[other] =
                instruction_at_most(step->instruction, alphabet_instruction(alphabet, other));
        part.steps[i] =
            (SubprogramStep){own, step->thread, draft->placements[step->thread],
                             step->instruction->kind != OPERATION_FENCE, step->location};
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            part.steps[i].links[kind] = step->links[kind];
    }
    synthesis_exclude(synthesis, &part);
}

static bool wants_more(const DirectedSearch *search)
{
    return search->options->finds_all ||
           search->found->len < (search->size <= LARGEST_WITH_CHOICE ? CHOICES : 1);
}

static void take_example(DirectedSearch *search, Synthesis *synthesis, const Example *example)
{
    const Direction *direction = &search->direction;
    const Alphabet *alphabet = direction->alphabet;
    bool finds_all = search->options->finds_all;
    Difference difference = {
        .allowing = direction->allowing,
        .draft =
            draft_of_example(example, (const Instruction *const *)alphabet->instructions->pdata)};
    Draft given = difference.draft;
    difference.kind = confirm_completing(direction, &difference.draft);
    if (difference.kind == DIFFERENCE_NONE) {
        search->status = COMPARISON_UNCONFIRMED;
        search->unconfirmed = given;
    }
    if (difference.kind < (search->counts_races ? DIFFERENCE_RACE : DIFFERENCE_OUTCOME))
        return;
    difference.kind = shrink(direction, &difference.draft, difference.kind,
                             finds_all ? SHRINK_BY_WEAKENING : SHRINK_FOR_READING);
    if (difference.kind == DIFFERENCE_RACE && !finds_all) {
        search->race = difference;
        return;
    }
    g_array_append_val(search->found, difference);
    exclude_containing(synthesis, alphabet, &difference.draft);
    if (!draft_contains(&given, &difference.draft))
        exclude_containing(synthesis, alphabet, &given);
}

static void search_space(DirectedSearch *search)
{
    const Alphabet *alphabet = search->direction.alphabet;
    g_autofree const Skeleton **operations = g_new(const Skeleton *, alphabet->instructions->len);
    ProgramSpace space = space_of(search, operations);
    g_autoptr(Synthesis) synthesis = synthesis_new(&space);
    for (unsigned i = 0; i < search->found->len; i++)
        exclude_containing(synthesis, alphabet, &g_array_index(search->found, Difference, i).draft);
    while (!search->race.kind && wants_more(search)) {
        Example example;
        ProofResult result = synthesis_next(synthesis, search->options->deadline, &example);
        if (result == PROOF_UNDECIDED)
            search->status = COMPARISON_TIMED_OUT;
        if (result != PROOF_SATISFIABLE)
            break;
        take_example(search, synthesis, &example);
    }
}

static void *search_size(size_t index, void *context)
{
    DirectedSearch *searches = context;
    /* On one thread, the first direction has already answered. */
    if (index > 0 && searches->options->jobs == 1 && !searches->options->finds_all &&
        searches->found->len > 0)
        return NULL;
    if (searches[index].may_differ_in_outcome || searches[index].counts_races)
        search_space(&searches[index]);
    return NULL;
}

static void ignore_result(size_t index G_GNUC_UNUSED, void *result G_GNUC_UNUSED,
                          void *context G_GNUC_UNUSED)
{
}

static int compare_differences(const void *one, const void *other)
{
    return draft_compare(&((const Difference *)one)->draft, &((const Difference *)other)->draft);
}

/* A test may contain one that was found later, with another outcome. */
static void add_minimal(GArray *differences, const GArray *found)
{
    const Difference *all = (const Difference *)found->data;
    for (unsigned i = 0; i < found->len; i++) {
        bool is_minimal = true;
        for (unsigned later = i + 1; is_minimal && later < found->len; later++)
            is_minimal = !draft_contains(&all[i].draft, &all[later].draft);
        if (is_minimal)
            g_array_append_val(differences, all[i]);
    }
}

static void choose_differences(ModelComparison *comparison, const DirectedSearch *searches,
                               unsigned count)
{
    GArray *differences = comparison->differences;
    bool finds_all = comparison->options.finds_all;
    for (unsigned i = 0; i < count; i++) {
        if (finds_all)
            add_minimal(differences, searches[i].found);
        else if (differences->len == 0)
            g_array_append_vals(differences, searches[i].found->data, searches[i].found->len);
    }
    for (unsigned i = 0, outcomes = differences->len; outcomes == 0 && i < count; i++) {
        if (searches[i].race.kind)
            g_array_append_val(differences, searches[i].race);
    }
    g_array_sort(differences, compare_differences);
    if (!finds_all)
        g_array_set_size(differences, MIN(differences->len, 1));
}

static bool finish_differences(ModelComparison *comparison, GError **error)
{
    /* From a shape to how many tests have had it. */
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < comparison->differences->len; i++) {
        Difference *difference = &g_array_index(comparison->differences, Difference, i);
        char *shape = draft_shape(&difference->draft);
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, shape)) + 1;
        difference->name = number > 1 ? arena_printf(comparison->arena, "%s-%u", shape, number)
                                      : arena_strdup(comparison->arena, shape);
        g_hash_table_insert(counts, shape, GUINT_TO_POINTER(number));
        Direction direction = {comparison->alphabet, difference->allowing,
                               comparison->options.engine};
        if (!difference_finish(difference, &direction, comparison->arena, error))
            return false;
    }
    return true;
}

static DirectedSearch begin_search(const ModelComparison *comparison, unsigned allowing)
{
    const Alphabet *alphabet = comparison->alphabet;
    const Model *own = alphabet->sides[allowing].model;
    const Model *other = alphabet->sides[!allowing].model;
    DirectedSearch search = {{alphabet, allowing, comparison->options.engine},
                             &comparison->options,
                             .may_differ_in_outcome = true,
                             .may_differ_in_race = alphabet->counts_races[allowing],
                             .found = g_array_new(FALSE, FALSE, sizeof(Difference))};
    if (!alphabet->are_alike)
        return search;
    search.implied_axioms = ARENA_NEW(comparison->arena, bool, other->axiom_count);
    implied_axioms(own, other, search.implied_axioms);
    search.may_differ_in_race = search.may_differ_in_race && !races_are_implied(own, other);
    search.may_differ_in_outcome = false;
    for (unsigned i = 0; i < other->axiom_count; i++)
        search.may_differ_in_outcome |= !search.implied_axioms[i];
    search.may_race_from_thin_air = search.may_differ_in_outcome &&
                                    alphabet->counts_races[allowing] &&
                                    alphabet->sides[!allowing].defines_races;
    return search;
}

/* Returns how many there are. The first is preferred: that a mapping allows too much matters more
 * than that it allows too little. */
static unsigned begin_searches(const ModelComparison *comparison, DirectedSearch *searches)
{
    const Alphabet *alphabet = comparison->alphabet;
    unsigned first = alphabet->sides[1].is_mapped || !alphabet->sides[0].is_mapped;
    unsigned count = 0;
    for (unsigned i = 0; i < 2; i++) {
        if (!comparison->options.skips[first ^ i])
            searches[count++] = begin_search(comparison, first ^ i);
    }
    return count;
}

static void take_status(ModelComparison *comparison, const DirectedSearch *search)
{
    if (search->status == COMPARISON_UNCONFIRMED && comparison->status == COMPARISON_COMPLETE) {
        g_autofree char *text =
            direction_write(&search->direction, &search->unconfirmed, search->direction.allowing,
                            "unconfirmed", NULL, NULL);
        comparison->unconfirmed = text ? arena_strdup(comparison->arena, text) : NULL;
    }
    if (search->status != COMPARISON_COMPLETE && comparison->status != COMPARISON_TIMED_OUT)
        comparison->status = search->status;
}

static unsigned count_found(const DirectedSearch *searches, unsigned count)
{
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++)
        found += searches[i].found->len + (searches[i].race.kind == DIFFERENCE_RACE);
    return found;
}

/* Counts races up to `race_events`. Returns the size up to which it has missed nothing. */
static unsigned search_sizes(ModelComparison *comparison, DirectedSearch *searches, unsigned count,
                             unsigned events, unsigned race_events)
{
    const CompareOptions *options = &comparison->options;
    unsigned searched = 0;
    for (unsigned size = 1; size <= events && comparison->status != COMPARISON_TIMED_OUT; size++) {
        if (options->on_size)
            options->on_size(options->context, size, count_found(searches, count));
        for (unsigned i = 0; i < count; i++) {
            searches[i].size = size;
            searches[i].counts_races = searches[i].may_differ_in_race && size <= race_events;
        }
        parallel_in_order(count, MIN(options->jobs, count), search_size, ignore_result, searches);
        if (count_found(searches, count) && !options->finds_all)
            break;
        for (unsigned i = 0; i < count; i++)
            take_status(comparison, &searches[i]);
        searched += comparison->status == COMPARISON_COMPLETE;
    }
    return searched;
}

/* An outcome is the better answer, so for one test races are sought only if there is none. */
static void search_outcomes_and_races(ModelComparison *comparison, DirectedSearch *searches,
                                      unsigned count)
{
    const CompareOptions *options = &comparison->options;
    bool may_differ_in_race = false;
    for (unsigned i = 0; i < count; i++)
        may_differ_in_race |= searches[i].may_differ_in_race;
    unsigned race_events =
        may_differ_in_race ? MIN(options->race_events, options->events) : options->events;
    comparison->searched = search_sizes(comparison, searches, count, options->events,
                                        options->finds_all ? race_events : 0);
    if (options->finds_all || !may_differ_in_race) {
        comparison->races_searched = MIN(race_events, comparison->searched);
    } else if (!count_found(searches, count)) {
        for (unsigned i = 0; i < count; i++)
            searches[i].may_differ_in_outcome = false;
        comparison->races_searched =
            search_sizes(comparison, searches, count, race_events, race_events);
    }
}

/* The other searches pass over an execution in which both models see a race. But one of them may
 * forbid it, and have no other way to the racing accesses. */
static void search_races_from_thin_air(ModelComparison *comparison, DirectedSearch *searches,
                                       unsigned count)
{
    unsigned events = MIN(comparison->options.race_events, comparison->races_searched);
    bool is_needed = false;
    for (DirectedSearch *search = searches; search < searches + count; search++) {
        search->may_differ_in_outcome = false;
        search->may_differ_in_race = search->races_from_thin_air = search->may_race_from_thin_air;
        is_needed |= search->may_race_from_thin_air;
    }
    if (is_needed)
        comparison->races_searched = search_sizes(comparison, searches, count, events, events);
}

ModelComparison *compare_models(const Alphabet *alphabet, const CompareOptions *options,
                                GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(ModelComparison) comparison = ARENA_NEW(arena, ModelComparison, 1);
    *comparison = (ModelComparison){arena, alphabet, *options,
                                    .differences = g_array_new(FALSE, FALSE, sizeof(Difference))};
    DirectedSearch searches[2];
    unsigned count = begin_searches(comparison, searches);
    search_outcomes_and_races(comparison, searches, count);
    if (!options->finds_all && !count_found(searches, count) &&
        comparison->status == COMPARISON_COMPLETE)
        search_races_from_thin_air(comparison, searches, count);
    choose_differences(comparison, searches, count);
    for (unsigned i = 0; i < count; i++)
        g_array_unref(searches[i].found);
    return finish_differences(comparison, error) ? g_steal_pointer(&comparison) : NULL;
}

void model_comparison_free(ModelComparison *comparison)
{
    if (!comparison)
        return;
    g_array_unref(comparison->differences);
    arena_free(comparison->arena);
}
