/* The shortcuts of the order question change no answer on random skeletons of each target. */
#include "gate/judge_state.h"
#include "gate/order/enumeration/enumerator.h"
#include "lowering.h"

enum { SKELETONS = 40, CONTEXTS = 10, SHARED_LOWERINGS = 12, SOURCES_PER_LOWERING = 5 };

typedef struct {
    const OrderSetup *setup;
    ContextEnumerator *enumerator;
    GRand *random;
    /* By Enumeration, how often that was the answer on the critical outcome, and on races. */
    unsigned *critical;
    unsigned *races;
} Trial;

static unsigned pick(const Trial *trial, unsigned count)
{
    return (unsigned)g_rand_int_range(trial->random, 0, (int)count);
}

/* A second read that shows the same value, and then perhaps a write that puts it back. */
static void repeat_read(const Trial *trial, ActionList *list, const Action *read)
{
    Action *again = &list->actions[list->count++];
    *again =
        (Action){EVENT_READ, read->tags, read->scope, .shows = pick(trial, 2) ? read->shows : 0};
    if (pick(trial, 2))
        return;
    again[1] = (Action){EVENT_WRITE, read->tags, read->scope, .origin = (uint8_t)(list->count - 1)};
    list->count++;
}

static void damage(const Trial *trial, ActionList *list)
{
    Action *action = &list->actions[pick(trial, list->count)];
    if (action->kind == EVENT_READ && pick(trial, 2))
        repeat_read(trial, list, action);
    else if (action->scope != SCOPE_NONE && pick(trial, 2))
        action->scope = SCOPE_WORKGROUP;
    else
        action->tags.count = pick(trial, action->tags.count + 1);
}

static Skeleton *random_skeleton(const Trial *trial, const GArray *operations)
{
    g_autoptr(GError) error = NULL;
    const Partner *partner =
        partners_get(trial->setup->partners,
                     &g_array_index(operations, Operation, pick(trial, operations->len)), &error);
    assert_no_error(error);
    Skeleton *skeleton = g_memdup2(partner->skeleton, sizeof(Skeleton));
    if (skeleton->sides[SIDE_TARGET].count > 0 && pick(trial, 2))
        damage(trial, &skeleton->sides[SIDE_TARGET]);
    return skeleton;
}

static void expect_answer(Enumeration answer, bool is_found, unsigned *counts)
{
    counts[answer]++;
    if (answer != ENUMERATION_DECLINED)
        assert_int_equal(answer == ENUMERATION_FOUND, is_found);
}

static void expect_outcomes(const Trial *trial, ContextGraph *check)
{
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Outcome));
    if (!context_enumerator_add_outcomes(trial->enumerator, listed))
        return;
    g_autoptr(GArray) expected = context_graph_outcomes(check);
    assert_int_equal(listed->len, expected->len);
    assert_int_not_equal(context_enumerator_find_other(trial->enumerator, expected),
                         ENUMERATION_FOUND);
    if (expected->len == 0)
        return;
    g_array_remove_index(expected, pick(trial, expected->len));
    assert_int_not_equal(context_enumerator_find_other(trial->enumerator, expected),
                         ENUMERATION_NONE);
}

static void compare(const Trial *trial, const Skeleton *skeleton, const Context *context,
                    SideKind side)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ContextGraph) check =
        context_graph_new(trial->setup, skeleton, context, side, G_MAXINT64, &error);
    assert_no_error(error);
    assert_non_null(context_enumerator_load(trial->enumerator, skeleton, context, side, &error));
    expect_answer(context_enumerator_find_critical(trial->enumerator),
                  context_graph_allows(check, check->is_critical), trial->critical);
    expect_answer(context_enumerator_find_race(trial->enumerator), context_graph_race(check),
                  trial->races);
    if (context->thread_count <= 2)
        expect_outcomes(trial, check);
    assert_no_error(error);
}

static void try_skeleton(const Trial *trial, const Skeleton *skeleton)
{
    const Target *target = trial->setup->target;
    g_autoptr(GArray) families = families_of(skeleton, target, 2 + pick(trial, 3));
    unsigned style_count = target->lacks_seq_cst ? STYLE_SEQ_CST_ACCESSES : STYLE_COUNT;
    for (unsigned i = 0; i < CONTEXTS; i++) {
        const Family *family = &g_array_index(families, Family, pick(trial, families->len));
        Style own = pick(trial, 2) ? STYLE_BARE : pick(trial, style_count);
        Context context;
        if (!context_build(&context, skeleton, target, family,
                           (Styles){own, pick(trial, style_count)}))
            continue;
        compare(trial, skeleton, &context, SIDE_SOURCE);
        compare(trial, skeleton, &context, SIDE_TARGET);
    }
}

static void enumeration_agrees_with_the_engines(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) models = g_hash_table_new(g_str_hash, g_str_equal);
    unsigned races[ENUMERATION_DECLINED + 1] = {0};
    for (const Target *const *target = target_all(); *target; target++) {
        if (!g_hash_table_add(models, (char *)(*target)->model) && !g_getenv("FENCELINE_THOROUGH"))
            continue;
        g_autoptr(Bench) bench = bench_new((*target)->name, (JudgeOptions){0});
        g_autoptr(ContextEnumerator) enumerator = context_enumerator_new(&bench->judge->setup);
        g_autoptr(GArray) operations = partner_operations(*target);
        unsigned critical[ENUMERATION_DECLINED + 1] = {0};
        Trial trial = {&bench->judge->setup, enumerator, random, critical, races};
        for (unsigned i = 0; i < SKELETONS; i++) {
            g_autofree Skeleton *skeleton = random_skeleton(&trial, operations);
            try_skeleton(&trial, skeleton);
        }
        assert_true(critical[ENUMERATION_NONE] > 10 * critical[ENUMERATION_DECLINED]);
        assert_true(critical[ENUMERATION_FOUND] > 0);
    }
    assert_true(races[ENUMERATION_NONE] > 0 && races[ENUMERATION_FOUND] > 0);
}

/* The operations are of one kind, so the lowering performs either. */
static Skeleton *with_other_source(const Trial *trial, const GArray *operations,
                                   const Skeleton *lowered)
{
    const ActionList *own = &lowered->sides[SIDE_SOURCE];
    for (;;) {
        g_autofree Skeleton *other = random_skeleton(trial, operations);
        const ActionList *source = &other->sides[SIDE_SOURCE];
        if (source->count == own->count && source->actions->kind == own->actions->kind &&
            source->actions->shows == own->actions->shows) {
            other->sides[SIDE_TARGET] = lowered->sides[SIDE_TARGET];
            return g_steal_pointer(&other);
        }
    }
}

/* Returns how many families fail. */
static unsigned expect_same_failures(Order *shared, const OrderSetup *setup,
                                     const Skeleton *skeleton)
{
    Order *fresh = order_new(setup);
    g_autoptr(GArray) expected = order_failing_families(fresh, skeleton, 2, G_MAXINT64);
    g_autoptr(GArray) found = order_failing_families(shared, skeleton, 2, G_MAXINT64);
    order_free(fresh);
    assert_true(expected && found);
    assert_int_equal(found->len, expected->len);
    return found->len;
}

static void what_one_source_passed_hides_no_fault_of_another(void **state)
{
    static const char *const targets[] = {"gfx942", "nvptx64", "ppc64le", "ir"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autoptr(Bench) bench = bench_new(targets[i], (JudgeOptions){0});
        Trial trial = {&bench->judge->setup, .random = random};
        g_autoptr(GArray) operations = partner_operations(trial.setup->target);
        unsigned unsound = 0;
        for (unsigned j = 0; j < SHARED_LOWERINGS; j++) {
            g_autofree Skeleton *lowered = random_skeleton(&trial, operations);
            for (unsigned k = 0; k < SOURCES_PER_LOWERING; k++) {
                g_autofree Skeleton *skeleton = with_other_source(&trial, operations, lowered);
                unsound += expect_same_failures(bench->judge->order, trial.setup, skeleton) > 0;
            }
        }
        assert_in_range(unsound, 1, SHARED_LOWERINGS * SOURCES_PER_LOWERING - 1);
    }
}

/* A context that shared another's identity would be skipped in a fresh Order too. */
static void contexts_with_one_key_have_one_answer(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Bench) bench = bench_new("gfx942", (JudgeOptions){0});
    g_autoptr(ContextEnumerator) enumerator = context_enumerator_new(&bench->judge->setup);
    Trial trial = {&bench->judge->setup, enumerator, random};
    const Target *target = trial.setup->target;
    g_autoptr(GArray) operations = partner_operations(target);
    unsigned repeats = 0;
    for (unsigned i = 0; i < SHARED_LOWERINGS; i++) {
        g_autofree Skeleton *lowered = random_skeleton(&trial, operations);
        Memo *answers = memo_new(g_free);
        for (unsigned j = 0; j < SOURCES_PER_LOWERING; j++) {
            g_autofree Skeleton *skeleton = with_other_source(&trial, operations, lowered);
            g_autoptr(GArray) families = families_of(skeleton, target, 3);
            for (unsigned k = 0; k < families->len; k++) {
                Context context;
                if (!context_build(&context, skeleton, target, &g_array_index(families, Family, k),
                                   (Styles){pick(&trial, STYLE_COUNT), pick(&trial, STYLE_COUNT)}))
                    continue;
                assert_non_null(
                    context_enumerator_load(enumerator, skeleton, &context, SIDE_TARGET, NULL));
                Enumeration answer = context_enumerator_find_critical(enumerator);
                g_autoptr(GByteArray) key = context_key(&context);
                repeats += memo_find(answers, key) != NULL;
                const Enumeration *first =
                    memo_add(answers, key, g_memdup2(&answer, sizeof answer));
                assert_int_equal(*first, answer);
            }
        }
        memo_free(answers);
    }
    assert_true(repeats > 0);
}

TEST_SUITE(enumerator, cmocka_unit_test(enumeration_agrees_with_the_engines),
           cmocka_unit_test(what_one_source_passed_hides_no_fault_of_another),
           cmocka_unit_test(contexts_with_one_key_have_one_answer))
