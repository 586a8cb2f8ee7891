#include "random_program.h"
#include "support.h"

#include "check/sweep.h"

enum { UNROLL = 2, TIMEOUT_SECONDS = 600, CELLS_PER_ROUND = 30 };

typedef struct {
    RandomProgram program;
    ModelLibrary *library;
    SweepOptions options;
    GStrv sites;
    /* By site. */
    unsigned operations[RANDOM_MOST_OPERATIONS];
    Test *test;
} Round;

static Test *read_program(const RandomProgram *program)
{
    g_autofree char *text = random_program_text(program);
    g_autoptr(Source) source = source_from_text("random.ll", text);
    g_autoptr(GError) error = NULL;
    Test *test = test_new(source, &error);
    assert_no_error(error);
    return test;
}

/* Varies some of a random program's sites, under a built-in model or a random one. */
static Round round_new(GRand *random, unsigned number, unsigned most_sites, bool varies_scopes)
{
    static const char *const models[] = {"llvm", "ptx", "opencl", "hsa", "rc11", "c11", "mine.cat"};
    Round round = {random_program(random, 5 + number % 2), model_library_new(NULL)};
    g_autofree char *model = random_model_text(random);
    model_library_add(round.library, "mine.cat", model);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    unsigned seen[3] = {0};
    for (unsigned i = 0, count = 0; i < round.program.count; i++) {
        const RandomOperation *operation = &round.program.operations[i];
        if (operation->option.ordering == ORDER_NON_ATOMIC)
            continue;
        g_autofree char *name =
            g_strdup_printf("P%u.%u", operation->thread, seen[operation->thread]++);
        if (count < most_sites && (count == 0 || g_rand_int_range(random, 0, 3) > 0)) {
            round.operations[count++] = i;
            g_strv_builder_add(names, name);
        }
    }
    round.sites = g_strv_builder_end(names);
    round.options =
        (SweepOptions){models[number % G_N_ELEMENTS(models)],
                       {(const char *const *)round.sites, varies_scopes},
                       {number % 5 == 4 ? ENGINE_SMT : ENGINE_AUTO, UNROLL, TIMEOUT_SECONDS}};
    round.test = read_program(&round.program);
    return round;
}

static void round_clear(Round *round)
{
    test_free(round->test);
    g_strfreev(round->sites);
    model_library_free(round->library);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

static Sweep *sweep_of(const Round *round, bool is_listed)
{
    g_autoptr(GError) error = NULL;
    Sweep *sweep = sweep_new(round->test, round->library, &round->options, &error);
    size_t count = 0;
    if (sweep && is_listed && sweep_count_cells(sweep, &count, &error))
        sweep_list(sweep, 0, count, 2, NULL, NULL, &error);
    if (!error)
        sweep_find_weakest(sweep, &error);
    assert_no_error(error);
    return sweep;
}

static void assert_cell_is_its_variant(const Round *round, const Sweep *sweep, size_t cell)
{
    unsigned choice[RANDOM_MOST_OPERATIONS];
    sites_choice_at(&sweep->sites, cell, choice);
    RandomProgram variant = round->program;
    for (unsigned i = 0; i < sweep->sites.count; i++)
        variant.operations[round->operations[i]].option = sweep->sites.items[i].options[choice[i]];
    g_autoptr(Test) test = read_program(&variant);
    g_autoptr(GError) error = NULL;
    g_autoptr(Outcomes) alone =
        test_check(test, round->library, round->options.model,
                   &(CheckOptions){ENGINE_AUTO, UNROLL, TIMEOUT_SECONDS}, &error);
    assert_no_error(error);
    g_autofree char *expected = outcomes_summary(alone);
    g_autofree char *swept = outcomes_summary(sweep_cell(sweep, cell)->outcomes);
    if (!alone->has_thin_air && !g_str_equal(expected, swept))
        fail_msg("under %s:\n%s\ncheck:\n%s\nsweep:\n%s", round->options.model,
                 test->program->source->text, expected, swept);
}

static void each_cell_equals_a_separate_check_of_its_variant(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned rounds = property_rounds(42);
    unsigned with_differences = 0;
    for (unsigned number = 0; number < rounds; number++) {
        bool varies_scopes = number % 2;
        g_auto(Round) round =
            round_new(random, number, varies_scopes && number % 5 == 4 ? 1 : 2, varies_scopes);
        if (!round.sites[0])
            continue;
        g_autoptr(Sweep) sweep = sweep_of(&round, true);
        with_differences += sweep->results->len > 1;
        for (unsigned i = 0; i < sweep->results->len; i++)
            assert_cell_is_its_variant(&round, sweep,
                                       g_array_index(sweep->results, CellResult, i).first_cell);
        for (size_t i = 0; i < MIN(sweep->end, CELLS_PER_ROUND); i++)
            assert_cell_is_its_variant(&round, sweep,
                                       sweep->end <= CELLS_PER_ROUND
                                           ? i
                                           : (size_t)g_rand_int_range(random, 0, (int)sweep->end));
    }
    assert_true(with_differences > rounds / 10);
}

static bool is_weakest_by_definition(const Sweep *sweep, size_t cell)
{
    unsigned choice[RANDOM_MOST_OPERATIONS], other[RANDOM_MOST_OPERATIONS];
    sites_choice_at(&sweep->sites, cell, choice);
    bool is_weakest = outcomes_are_safe(sweep_cell(sweep, cell)->outcomes);
    for (size_t i = 0; is_weakest && i < sweep->end; i++) {
        sites_choice_at(&sweep->sites, i, other);
        is_weakest = i == cell || !sites_choice_at_least(&sweep->sites, choice, other) ||
                     !outcomes_are_safe(sweep_cell(sweep, i)->outcomes);
    }
    return is_weakest;
}

/* Returns whether the very weakest choice is unsafe and some other is safe. */
static bool assert_weakest_agree(const Round *round)
{
    g_autoptr(Sweep) listed = sweep_of(round, true);
    g_autoptr(Sweep) searched = sweep_of(round, false);
    assert_int_equal(listed->weakest->len, searched->weakest->len);
    assert_int_equal(listed->written, searched->written);
    unsigned found = 0;
    for (size_t cell = 0; cell < listed->end; cell++) {
        if (!is_weakest_by_definition(listed, cell))
            continue;
        assert_true(found < listed->weakest->len);
        assert_int_equal(sites_cell_of(&listed->sites, listed->weakest->pdata[found]), cell);
        assert_int_equal(sites_cell_of(&listed->sites, searched->weakest->pdata[found++]), cell);
    }
    assert_int_equal(found, listed->weakest->len);
    return found > 0 && !outcomes_are_safe(sweep_cell(listed, 0)->outcomes);
}

/* Makes the condition ask for a state that the weakest cell has and the strongest lacks. */
static void ask_for_a_fragile_state(Round *round)
{
    g_autoptr(Sweep) sweep = sweep_of(round, true);
    const GPtrArray *weak = sweep_cell(sweep, 0)->outcomes->states;
    const GPtrArray *strong = sweep_cell(sweep, sweep->end - 1)->outcomes->states;
    const Program *program = round->test->program;
    unsigned same = 0;
    while (same < MIN(weak->len, strong->len) &&
           !state_compare(program, weak->pdata[same], strong->pdata[same]))
        same++;
    for (unsigned i = 0; same < weak->len && i < program->observables->len; i++) {
        const char *name = strchr(program_observable(program, i)->key, 'r');
        if (name)
            round->program.asked[name[1] - '0'] = (unsigned)((State *)weak->pdata[same])->values[i];
    }
    g_clear_pointer(&sweep, sweep_free);
    test_free(round->test);
    round->test = read_program(&round->program);
}

static void search_and_listing_find_exactly_the_minimal_safe_cells(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    unsigned rounds = property_rounds(70);
    unsigned telling = 0;
    for (unsigned number = 0; number < rounds; number++) {
        g_auto(Round) round = round_new(random, number, number % 2 ? 2 : 4, number % 2);
        round.options.check.engine = ENGINE_AUTO;
        if (!round.sites[0])
            continue;
        ask_for_a_fragile_state(&round);
        telling += assert_weakest_agree(&round);
    }
    assert_true(telling > rounds / 20);
}

static void the_matrix_marks_the_written_and_the_weakest_cell(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "sweep litmus/c/MP+rel+acq.litmus");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "P0.0       monotonic  acquire  seq_cst  <- P1.0\n"
                              "monotonic   A!         A!       A!\n"
                              "release     A!        [B*]      B\n");
    assert_contains(run->out, "B: 2 states, without the bad outcome");
    assert_contains(run->out, "The test as written is minimal.");
}

static void more_than_two_sites_are_grouped_by_outcome(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "sweep litmus/c/IRIW.litmus");
    assert_contains(run->out, "B (1)    seq_cst");
    assert_contains(run->out, "The test as written is too weak.");
}

static void a_stronger_choice_is_not_assumed_to_be_safe(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "odd.cat", "\"odd\"\nflag ~empty (RLX | SC) & R as race\n");
    scratch_write(scratch, "t.litmus",
                  "C t\n{}\nP0(atomic_int *x) { int r = atomic_load(x); }\nexists (0:r=1)\n");
    g_autoptr(Run) run = run_fenceline(scratch->path, "sweep --json --weakest -m odd.cat t.litmus");
    assert_contains(run->out, "\"weakest\":[{\"P0.0\":\"acquire\"}],\"as_written\":\"too weak\"");
}

static void a_huge_listing_is_refused_and_the_search_answers(void **state)
{
    g_autoptr(Run) listing = run_fenceline(NULL, "sweep -m llvm --scopes litmus/c/IRIW.litmus");
    assert_int_equal(listing->status, 2);
    assert_contains(listing->err, "--weakest");
    g_autoptr(Run) search =
        run_fenceline(NULL, "sweep -m llvm --scopes --weakest --csv litmus/c/IRIW.litmus");
    assert_int_equal(search->status, 0);
    assert_contains(search->out, "IRIW,llvm,seq_cst@agent,seq_cst@agent,");
}

static void shards_concatenate_to_the_whole_listing(void **state)
{
    const char *command = "sweep --json litmus/c/MP+fences.litmus";
    g_autoptr(Run) whole = run_fenceline(NULL, "%s", command);
    g_autoptr(Run) first = run_fenceline(NULL, "%s --shard 1/2", command);
    g_autoptr(Run) second = run_fenceline(NULL, "%s --shard 2/2", command);
    g_autofree char *joined = g_strconcat(first->out, second->out, NULL);
    assert_contains(first->out, "\"choice\"");
    assert_string_equal(joined, whole->out);
}

static void a_name_stays_text_in_csv(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "t.litmus",
                  "C =cmd(\"a\",1)\n{}\nP0(atomic_int *x) { atomic_store(x, 1); }\nexists (x=1)\n");
    g_autoptr(Run) run = run_fenceline(scratch->path, "sweep --csv t.litmus");
    assert_contains(run->out,
                    "\n\"'=cmd(\"\"a\"\",1)\",rc11,release,complete,true,Always,false,false,");
}

static void an_unknown_site_gets_the_list_of_sites(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "sweep --vary P0.7 litmus/c/MP+rel+acq.litmus");
    assert_int_equal(run->status, 2);
    assert_contains(run->err, "there is no site 'P0.7'; the sites are P0.0, P1.0");
}

static void tied_sites_take_one_choice_in_every_thread(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "sb.ll",
                  "; exists (0:r=0 /\\ 1:r=0)\n@x = global i32 0\n@y = global i32 0\n"
                  "define i32 @side(ptr %mine, ptr %other) {\n"
                  "  store atomic i32 1, ptr %mine monotonic, align 4\n"
                  "  %r = load atomic i32, ptr %other monotonic, align 4\n  ret i32 %r\n}\n"
                  "define void @P0() {\n  %r = call i32 @side(ptr @x, ptr @y)\n  ret void\n}\n"
                  "define void @P1() {\n  %r = call i32 @side(ptr @y, ptr @x)\n  ret void\n}\n");
    g_autoptr(Run) tied = run_fenceline(scratch->path, "sweep --json --tie --vary P0.0,P1.1 sb.ll");
    assert_contains(tied->out, "\"weakest\":[{\"P0.0\":\"seq_cst\",\"P0.1\":\"seq_cst\"}]");
    g_autoptr(Run) apart = run_fenceline(scratch->path, "sweep --json --vary P0.0,P1.1 sb.ll");
    assert_contains(apart->out, "\"weakest\":[]");
}

TEST_SUITE(sweep, cmocka_unit_test(tied_sites_take_one_choice_in_every_thread),
           cmocka_unit_test(each_cell_equals_a_separate_check_of_its_variant),
           cmocka_unit_test(search_and_listing_find_exactly_the_minimal_safe_cells),
           cmocka_unit_test(the_matrix_marks_the_written_and_the_weakest_cell),
           cmocka_unit_test(more_than_two_sites_are_grouped_by_outcome),
           cmocka_unit_test(a_stronger_choice_is_not_assumed_to_be_safe),
           cmocka_unit_test(a_huge_listing_is_refused_and_the_search_answers),
           cmocka_unit_test(shards_concatenate_to_the_whole_listing),
           cmocka_unit_test(a_name_stays_text_in_csv),
           cmocka_unit_test(an_unknown_site_gets_the_list_of_sites))
