/* The search over unknown programs: its screen against Z3 alone, and the gate's proofs. */
#include "gate/judge_state.h"
#include "lowering.h"
#include "support.h"
#include "synthesis/query.h"
#include "synthesis/screen/screen.h"

enum { FEW_OPERATIONS = 4, ROUNDS = 18 };

static const char *const processors[] = {"x86_64", "aarch64", "armv7", "ppc64le", "riscv64"};

/* A fence that has no tag orders nothing, and an access without its tags is a plain one. */
static void damage(Skeleton *skeleton, GRand *random)
{
    ActionList *list = &skeleton->sides[SIDE_TARGET];
    if (list->count > 0)
        list->actions[g_rand_int_range(random, 0, (int)list->count)].tags = (TagSet){0};
}

static Skeleton *random_operation(const Bench *bench, GRand *random)
{
    g_autoptr(GArray) all = partner_operations(bench->options.target);
    const Operation *operation = NULL;
    /* Most differences need ordered operations. */
    for (unsigned i = 0; i < 3 && !(operation && operation->ordering > ORDER_MONOTONIC); i++)
        operation = &g_array_index(all, Operation, g_rand_int_range(random, 0, (int)all->len));
    Skeleton *copy = g_memdup2(
        partners_get(bench->judge->setup.partners, operation, NULL)->skeleton, sizeof(Skeleton));
    if (g_rand_int_range(random, 0, 4) == 0)
        damage(copy, random);
    return copy;
}

/* An exchange becomes an update that changes nothing, and its lowering loses its write, and perhaps
 * its read. Fences from two other operations stand round it. */
static Skeleton *idle_update(const Bench *bench, GRand *random)
{
    Partners *partners = bench->judge->setup.partners;
    Operation exchange = {OPERATION_EXCHANGE,
                          g_rand_int_range(random, ORDER_MONOTONIC, ORDER_COUNT), SCOPE_SYSTEM,
                          .bytes = 4};
    Skeleton *update =
        g_memdup2(partners_get(partners, &exchange, NULL)->skeleton, sizeof(Skeleton));
    ActionList *target = &update->sides[SIDE_TARGET];
    bool is_read = g_rand_boolean(random);
    update->token_count = update->sides[SIDE_SOURCE].actions[1].token = 0;
    update->sides[SIDE_SOURCE].actions[0].shows = is_read;
    *target = (ActionList){0};
    for (unsigned i = 0; i < 2; i++) {
        Operation fence = {OPERATION_FENCE, g_rand_int_range(random, ORDER_ACQ_REL, ORDER_COUNT),
                           SCOPE_SYSTEM, .bytes = 4};
        const ActionList *lowered =
            &partners_get(partners, &fence, NULL)->skeleton->sides[SIDE_TARGET];
        if (lowered->count > 0)
            target->actions[target->count++] = lowered->actions[0];
        if (is_read && i == 0)
            target->actions[target->count++] = (Action){EVENT_READ, .shows = 1};
    }
    return update;
}

/* The second operation comes after the first, at a location of its own. */
static void append_operation(Skeleton *path, const Skeleton *more)
{
    unsigned shown = path->sides[SIDE_SOURCE].count;
    for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        ActionList *list = &path->sides[side];
        unsigned first = list->count;
        for (unsigned i = 0; i < more->sides[side].count; i++) {
            Action *action = &list->actions[list->count++];
            *action = more->sides[side].actions[i];
            action->location += action->kind == EVENT_FENCE ? 0 : path->location_count;
            action->token += action->token ? path->token_count : 0;
            action->shows <<= shown;
            for (unsigned j = 0; j < DEPENDENCY_COUNT; j++)
                action->dependencies[j] <<= first;
        }
    }
    path->location_count += more->location_count;
    path->token_count += more->token_count;
}

/* Z3 alone is too slow where such a model forbids. */
static bool is_recursive(const Model *model)
{
    for (unsigned id = 0; id < model->node_count; id++) {
        if (model->nodes[id]->kind == NODE_RECURSIVE)
            return true;
    }
    return false;
}

static bool z3_finds_example(const ProgramSpace *space)
{
    bool is_found = false;
    for (unsigned calls = space->path_count; calls <= MAX_CALLS * space->path_count && !is_found;
         calls++) {
        Example example;
        ProgramQuery *query = program_query_new(space, calls);
        ProofResult result = program_query_next(query, program_query_program(query)->is_sorted,
                                                G_MAXINT64, &example);
        assert_int_not_equal(result, PROOF_UNDECIDED);
        is_found = result == PROOF_SATISFIABLE;
        program_query_free(query);
    }
    return is_found;
}

static void the_screen_hides_no_example(void **state)
{
    const char *longer = g_getenv("FENCELINE_ROUNDS");
    unsigned rounds = ROUNDS * (longer ? (unsigned)g_ascii_strtoull(longer, NULL, 10) : 1);
    unsigned screened[2] = {0};
    for (unsigned seed = 0; seed < rounds; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const char *source =
            (const char *[]){"llvm", "rc11", "cpp20", "sc"}[g_rand_int_range(random, 0, 4)];
        g_autoptr(Bench) bench = bench_new(processors[seed % G_N_ELEMENTS(processors)],
                                           (JudgeOptions){.source_model = source});
        g_autoptr(GPtrArray) operations = g_ptr_array_new_with_free_func(g_free);
        for (unsigned i = 0; i < FEW_OPERATIONS + 2; i++)
            g_ptr_array_add(operations, random_operation(bench, random));
        const Skeleton *const *skeletons = (const Skeleton *const *)operations->pdata;
        ProgramSpace space = {
            {bench->judge->setup.models[SIDE_SOURCE], bench->judge->setup.models[SIDE_TARGET]},
            SIDE_TARGET,
            skeletons,
            FEW_OPERATIONS,
            4};
        if (seed % 3 == 1) {
            append_operation(operations->pdata[FEW_OPERATIONS], skeletons[FEW_OPERATIONS + 1]);
            space.paths = skeletons + FEW_OPERATIONS;
            space.path_count = 1;
            space.size = 2;
        } else if (seed % 6 == 3) {
            g_ptr_array_add(operations, idle_update(bench, random));
            space.operations = (const Skeleton *const *)operations->pdata;
            space.paths = space.operations + operations->len - 1;
            space.path_count = 1;
            space.size = 2;
        } else if (seed % 3 == 2 && !is_recursive(space.models[SIDE_TARGET])) {
            space.allowing = SIDE_SOURCE;
            space.operation_count = 2;
            space.links = 1U << LINK_ADDR;
        }
        Example example;
        g_autoptr(Synthesis) synthesis = synthesis_new(&space);
        bool is_found = synthesis_next(synthesis, G_MAXINT64, &example) == PROOF_SATISFIABLE;
        if (is_found != z3_finds_example(&space))
            fail_msg("with seed %u, only %s finds an example", seed,
                     is_found ? "the screened search" : "Z3");
        Screen *screen = screen_new(&space);
        screen_run(screen, G_MAXINT64);
        screened[is_found] += screen_is_complete(screen);
        screen_free(screen);
    }
    print_message("the screen settled %u spaces with an example and %u without\n", screened[true],
                  screened[false]);
    assert_true(screened[false] > 0 && screened[true] > 0);
}

static Judgement *prove(const char *target, unsigned size, const char *ir, const char *output)
{
    g_autoptr(Bench) bench =
        bench_new(target, (JudgeOptions){.prove = size, .proves_unaided = true});
    Judgement *judgement = bench_judge(bench, ir, output, false);
    g_autoptr(Replay) replay = judgement->counterexample
                                   ? judge_replay(bench->judge, &bench->subject, judgement, NULL)
                                   : NULL;
    if (judgement->counterexample) {
        assert_contains(replay->source_test, "expect: llvm Never");
        assert_contains(replay->target_test, " Sometimes");
    }
    return judgement;
}

static const char release_store[] = "define void @f(ptr %p, i32 %v) {\n"
                                    "  store atomic i32 %v, ptr %p release, align 4\n"
                                    "  ret void\n}\n";

static void the_solver_needs_three_accesses_to_miss_a_release(void **state)
{
    g_autoptr(Judgement) small = prove("ppc64le", 2, release_store, "f: stw 4, 0(3); blr\n");
    assert_int_equal(small->verdict, VERDICT_SOUND);
    assert_int_equal(small->finished, 2);
    g_autoptr(Judgement) large = prove("ppc64le", 5, release_store, "f: stw 4, 0(3); blr\n");
    assert_int_equal(large->verdict, VERDICT_UNSOUND);
    assert_int_equal(large->finished, 0);
    assert_contains(large->cause, "a store is not ordered after what precedes it");
}

static void the_solver_finds_a_lost_update(void **state)
{
    g_autoptr(Judgement) judgement = prove("x86_64", 3,
                                           "define void @f(ptr %p) {\n"
                                           "  atomicrmw add ptr %p, i32 1 monotonic\n"
                                           "  ret void\n}\n",
                                           "f: incl (%rdi); ret\n");
    assert_int_equal(judgement->verdict, VERDICT_UNSOUND);
    assert_int_equal(judgement->kind, FAULT_ATOMICITY);
}

static void an_update_that_changes_nothing_may_be_a_fenced_load(void **state)
{
    g_autoptr(Judgement) judgement = prove("x86_64", 4,
                                           "define i32 @f(ptr %p) {\n"
                                           "  %r = atomicrmw or ptr %p, i32 0 seq_cst\n"
                                           "  ret i32 %r\n}\n",
                                           "f: mfence; movl (%rdi), %eax; ret\n");
    assert_int_equal(judgement->verdict, VERDICT_SOUND);
}

static void an_update_that_changes_nothing_is_more_than_a_load(void **state)
{
    static const char *const sources[] = {
        "define i32 @f(ptr %p) {\n  %r = atomicrmw or ptr %p, i32 0 acq_rel\n  ret i32 %r\n}\n",
        "define void @f(ptr %p) {\n  %r = atomicrmw or ptr %p, i32 0 acq_rel\n  ret void\n}\n"};
    for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(Bench) bench =
            bench_new("x86_64", (JudgeOptions){.prove = 5, .proves_unaided = true});
        g_autoptr(Judgement) judgement =
            bench_judge(bench, sources[i], i ? "f: ret\n" : "f: movl (%rdi), %eax; ret\n", false);
        assert_int_equal(judgement->verdict, VERDICT_UNSOUND);
    }
}

static void a_time_out_gives_the_size_that_was_finished(void **state)
{
    g_autoptr(Bench) bench =
        bench_new("ppc64le", (JudgeOptions){.prove = MAX_PROVED_SIZE, .timeout_seconds = 1.5});
    g_autoptr(Judgement) judgement =
        bench_judge(bench, release_store, "f: lwsync; stw 4, 0(3); blr\n", false);
    assert_int_equal(judgement->verdict, VERDICT_UNKNOWN);
    assert_in_range(judgement->finished, 0, MAX_PROVED_SIZE - 1);
    if (judgement->finished > 0)
        assert_contains(judgement->reason, "finished up to --prove");
}

TEST_SUITE(synthesis, cmocka_unit_test(the_screen_hides_no_example),
           cmocka_unit_test(the_solver_needs_three_accesses_to_miss_a_release),
           cmocka_unit_test(the_solver_finds_a_lost_update),
           cmocka_unit_test(an_update_that_changes_nothing_may_be_a_fenced_load),
           cmocka_unit_test(an_update_that_changes_nothing_is_more_than_a_load),
           cmocka_unit_test(a_time_out_gives_the_size_that_was_finished))
