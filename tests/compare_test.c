/* `compare`: its answers, the tests that it writes, and what it owns up to. */
#include "support.h"

#include "compare/compare.h"
#include "compare/implication.h"

/* A built-in model with one piece of its text replaced. The caller frees it. */
static char *edited(const char *model, const char *old, const char *new)
{
    GString *text = g_string_new(model_builtin_text(model));
    assert_int_equal(g_string_replace(text, old, new, 1), 1);
    return g_string_free(text, FALSE);
}

static void write_edited(const Scratch *scratch, const char *name, const char *model,
                         const char *old, const char *new)
{
    g_autofree char *text = edited(model, old, new);
    scratch_write(scratch, name, text);
}

static void assert_expectations_met(const Scratch *scratch, const char *files)
{
    g_autoptr(Run) run = run_fenceline(scratch->path, "check --expected %s", files);
    assert_string_equal(run->err, "");
    assert_int_equal(run->status, 0);
}

static void sc_and_tso_differ_by_store_buffering(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_fenceline(
        scratch->path, "compare sc tso --json --out sb.litmus --draw pictures --format dot");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "{\"schema\":1,\"models\":[\"sc\",\"tso\"],\"status\":\"complete\","
                              "\"differ\":true,\"events\":4,\"allowed_by\":\"tso\",\"test\":\"");
    assert_contains(run->out, "\"axiom\":\"sequential-consistency\"");
    g_autofree char *test = scratch_read(scratch, "sb.litmus");
    assert_string_equal(test, "X86_64 WR+WR\n"
                              "(* expect: sc Never *)\n"
                              "(* expect: tso Sometimes *)\n"
                              "{ x=0; y=0; }\n"
                              " P0            | P1            ;\n"
                              " movl $1,(x)   | movl $1,(y)   ;\n"
                              " movl (y),%r8d | movl (x),%r8d ;\n"
                              "exists (0:r8=0 /\\ 1:r8=0)\n");
    assert_expectations_met(scratch, "sb.litmus");
    assert_contains(run->out, "\"pictures\":[\"pictures/WR+WR-tso.dot\",\"pictures/WR+WR-sc.");
    g_autofree char *picture = scratch_read(scratch, "pictures/WR+WR-sc.forbidden.dot");
    assert_non_null(picture);
}

static void agreement_says_what_was_searched(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "compare tso sc --events 3");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "tso and sc agree on every test of up to 3 events.\nSearched: x86");
    g_autoptr(Run) json = run_fenceline(NULL, "compare aarch64 aarch64 --events 1 --json");
    assert_contains(json->out, "\"status\":\"complete\",\"differ\":false");
    assert_contains(json->out, "\"left_out\":[\"pick-addr\",\"pick-data\",\"pick-ctrl\"]");
}

static void one_direction_can_be_asked_alone(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "compare sc tso --events 4 --allowed-by sc");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "sc allows nothing that tso forbids");
}

static void a_time_out_is_no_agreement(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "compare c11 cpp20 --timeout 0.000001 --json");
    assert_int_equal(run->status, 3);
    assert_contains(run->out, "\"status\":\"timeout\",\"differ\":null");
    assert_contains(run->out, "\"searched\":0");
}

static void rc11_and_c11_differ_by_load_buffering(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "compare rc11 c11 -j1");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "c11 allows this outcome of 4 events, and rc11 forbids it by "
                              "no-thin-air.\n\nC RW+RW\n");
    assert_int_equal(count_of(run->out, "memory_order_relaxed);\n"), 4);
    assert_contains(run->out, "}\nexists (0:r0=1 /\\ 1:r0=1)\n");
}

static void cpp20_forbids_what_c11_and_the_mapping_to_x86_allow(void **state)
{
    g_autoptr(Run) run = run_fenceline(NULL, "compare c11 cpp20");
    assert_contains(run->out,
                    "c11 allows this outcome of 5 events, and cpp20 forbids it by seq-cst");
    g_autoptr(Run) mapped = run_fenceline(NULL, "compare cpp20 tso --allowed-by tso");
    assert_contains(mapped->out, "tso allows this outcome of 5 events");
    assert_contains(mapped->out, "So the mapping to tso is unsound under cpp20.");
}

static void all_lists_the_known_tests_of_tso(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare sc tso --all --events 5 --out suite");
    assert_int_equal(run->status, 1);
    /* SB, R, RWC and WRW+WR. */
    assert_contains(run->out, "\nWR+WR    4 ");
    assert_contains(run->out, "\nWW+WR    4 ");
    assert_contains(run->out, "\nWR+RR+W  5 ");
    assert_contains(run->out, "\nWR+RW+W  5 ");
    assert_contains(run->out, "\n4 minimal tests; there is no other of up to 5 events.");
    assert_expectations_met(scratch, "suite");
}

static void two_versions_of_a_file_keep_their_own_expectations(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "old/m.cat", model_builtin_text("tso"));
    write_edited(scratch, "new/m.cat", "tso", "empty rmw & (fre; coe) as atomic", "");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare old/m.cat new/m.cat --out found.litmus");
    assert_contains(run->out,
                    "new/m.cat allows this outcome of 2 events, and old/m.cat forbids it");
    assert_expectations_met(scratch, "found.litmus");
    scratch_write(scratch, "new/m.cat", model_builtin_text("tso"));
    g_autoptr(Run) undone = run_fenceline(scratch->path, "check --expected found.litmus");
    assert_int_equal(undone->status, 1);
}

static void models_may_differ_only_in_a_race(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_edited(scratch, "mine.cat", "hsa", "undefined_unless empty race as heterogeneous-race",
                 "");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare mine.cat hsa --events 2 --out race.litmus");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "hsa finds a race in this test of 2 events, and mine.cat finds none");
    assert_expectations_met(scratch, "race.litmus");
    g_autoptr(Run) bounded = run_fenceline(scratch->path, "compare mine.cat hsa --race-events 1");
    assert_int_equal(bounded->status, 0);
    assert_contains(bounded->out, "a race that only one model finds in more than 1 event");
    g_autoptr(Run) with_sc = run_fenceline(NULL, "compare sc rc11 --events 2");
    assert_int_equal(with_sc->status, 0);
    assert_contains(with_sc->out, "programs that race under rc11");
}

/* Both models see the race in the cycle, but rc11 never gets to the writes. */
static void a_race_may_come_from_thin_air(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_edited(scratch, "mine.cat", "rc11", "acyclic po | rf", "acyclic po | [A]; rf; [A]");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare rc11 mine.cat --events 4 --out race.litmus");
    assert_int_equal(run->status, 1);
    assert_contains(run->out,
                    "mine.cat finds a race in this test of 4 events, and rc11 finds none");
    assert_expectations_met(scratch, "race.litmus");
}

static void a_guard_keeps_the_other_executions_from_racing(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(
        scratch, "my model.cat",
        "C \"\"\ninclude \"c11.cat\"\nundefined_unless empty conflict \\ (A * A) as any-conflict");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare c11 'my model.cat' --events 3 --out t.litmus");
    assert_contains(run->out, "memory_order_acquire);\n  if (r0 == ");
    assert_contains(run->err, "my model.cat: warning: no expect line names this model");
    assert_expectations_met(scratch, "t.litmus");
}

static void a_lowering_gets_a_test_of_its_own(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_edited(scratch, "weak.cat", "power", "empty rmw & (fre; coe) as atomicity", "");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare c11 weak.cat --allowed-by weak.cat --out t.litmus");
    assert_contains(run->out, "So the mapping to weak.cat is unsound under c11.");
    g_autofree char *lowered = scratch_read(scratch, "t.power.litmus");
    assert_contains(lowered, "stwcx.");
    g_autoptr(Run) source = run_fenceline(scratch->path, "check -m c11 t.litmus");
    assert_contains(source->out, " Never ");
    g_autoptr(Run) target = run_fenceline(scratch->path, "check -m weak.cat t.power.litmus");
    assert_contains(target->out, " Sometimes ");
}

static void mixing_the_two_mappings_to_power_is_unsound(void **state)
{
    g_autoptr(Run) run = run_fenceline(
        NULL, "compare c11 power --allowed-by power --mapping leading-sync,trailing-sync");
    assert_int_equal(run->status, 1);
    assert_contains(run->out,
                    "power allows this outcome of 4 events, and c11 forbids it by seq-cst");
}

static void amdgpu_gets_the_lowerings_of_its_generation(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_edited(scratch, "weak.cat", "amdgpu", "empty rmw & ((fr & excludes); co) as atomicity",
                 "");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "compare amdgpu weak.cat --target gfx1030 --out t.litmus");
    assert_contains(run->out, "forbids it by atomicity.\n\nGFX1030 ");
    assert_expectations_met(scratch, "t.litmus");
}

static void bad_requests_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"sc", "compare takes two models"},
        {"sc tzo", "did you mean 'tso'"},
        {"sc tso --events 9", "--events takes a number from 1 to 8"},
        {"sc tso --allowed-by power", "one of the two models"},
        {"sc tso --mapping leading-sync", "--mapping is for comparing"},
        {"c11 power --mapping leading-sync,trailing", "the mappings of ppc64le are"},
        {"lkmm power", "no mapping between them"},
        {"c11 power --target gfx900", "--target names a generation"},
        {"sc tso --out models/tso.cat", "would overwrite this model"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_fenceline(NULL, "compare %s", cases[i][0]);
        assert_int_equal(run->status, 2);
        assert_contains(run->err, cases[i][1]);
    }
}

static void sc_refuses_a_barrier_that_it_would_ignore(void **state)
{
    assert_verdict("PTX t\n{ x=0; }\nP0;\nld.weak r0,x;\nexists (0:r0=0)", "sc", "Always");
    assert_check_says("PTX t\n{}\nP0;\nbar.sync 0;\nexists (true)", "sc",
                      "no meaning to a barrier");
}

static bool form_implies(const char *premise, const char *conclusion)
{
    g_autoptr(ModelLibrary) library = model_library_new(NULL);
    const Model *models[2];
    for (unsigned i = 0; i < 2; i++) {
        g_autofree char *text = g_strconcat("X86 \"\"\n", i ? conclusion : premise, NULL);
        g_autoptr(GError) error = NULL;
        model_library_add(library, i ? "b.cat" : "a.cat", text);
        models[i] = model_library_get(library, i ? "b.cat" : "a.cat",
                                      target_find("x86_64", NULL)->vocabulary, &error);
        assert_no_error(error);
    }
    bool is_implied = false;
    assert_int_equal(models[1]->axiom_count, 1);
    implied_axioms(models[0], models[1], &is_implied);
    return is_implied;
}

static void an_axiom_implies_a_weaker_one_and_not_the_reverse(void **state)
{
    static const char *const cases[][2] = {
        {"acyclic po | rf | co", "acyclic co | po"},
        {"acyclic po | rf", "acyclic po & loc | rfe"},
        {"acyclic po | rf", "irreflexive rf | po"},
        {"empty rmw & (fr; co)", "empty rmw & (fre; coe)"},
        {"irreflexive (po | rf)+; co", "irreflexive (po; rf); co"},
        {"empty rf \\ (po & loc)", "empty rf \\ po"},
        {"~empty rf & po", "~empty rf"},
        {"let rec a = po | b; rf and b = co | fr | a; addr  acyclic a | rf",
         "let rec a = po | b; rf and b = co | a; addr  acyclic a | rf"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (!form_implies(cases[i][0], cases[i][1]) || form_implies(cases[i][1], cases[i][0]))
            fail_msg("wrong about '%s' and '%s'", cases[i][0], cases[i][1]);
    }
}

static const Instruction *first_of_kind(const Alphabet *alphabet, OperationKind kind)
{
    unsigned index = 0;
    while (alphabet_instruction(alphabet, index)->kind != kind)
        index++;
    return alphabet_instruction(alphabet, index);
}

/* Whether the test's first read and its last event may be so related. */
static bool has_edge(const Graph *graph, Primitive primitive)
{
    const Relation *relation = &graph->primitives[primitive];
    return relation->guarded_count > 0 ||
           matrix_has(relation->always, graph->location_count, graph->event_count - 1);
}

static void assert_link_is_written(const Alphabet *alphabet, LinkKind kind)
{
    Draft draft = {{{first_of_kind(alphabet, OPERATION_LOAD), .is_observed = true},
                    {first_of_kind(alphabet, OPERATION_STORE), .location = 1, .written = 1}},
                   .step_count = 2,
                   .thread_count = 1,
                   .location_count = 2,
                   .finals = {0, 1}};
    Direction direction = {alphabet};
    for (unsigned is_linked = 0; is_linked < 2; is_linked++) {
        draft.steps[1].links[kind] = is_linked;
        g_autoptr(GError) error = NULL;
        g_autofree char *text = direction_write(&direction, &draft, 1, "t", NULL, &error);
        g_auto(Checked) checked = {0};
        checked_init(&checked, &direction, 1, text, &error);
        assert_no_error(error);
        assert_true(checked.outcomes->can_satisfy);
        assert_int_equal(has_edge(checked.outcomes->graph, PRIMITIVE_ADDR + kind), is_linked);
        if (alphabet->sides[1].language->layout != LAYOUT_COLUMNS)
            assert_int_equal(has_edge(checked.outcomes->graph, PRIMITIVE_SDEP), is_linked);
    }
}

static void every_language_writes_the_dependencies_that_it_searches(void **state)
{
    static const char *const pairs[][2] = {
        {"sc", "aarch64"}, {"sc", "armv7"}, {"sc", "power"}, {"sc", "riscv"}, {"sc", "ptx"},
        {"sc", "hsa"},     {"sc", "lkmm"},  {"c11", "hsa"},  {"llvm", "ptx"}, {"c11", "armv7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Alphabet) alphabet =
            alphabet_new(&(AlphabetOptions){{pairs[i][0], pairs[i][1]}, shared_models()}, &error);
        assert_no_error(error);
        assert_int_equal(alphabet->links, (1U << LINK_KIND_COUNT) - 1);
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            assert_link_is_written(alphabet, kind);
    }
}

/* What the tests of the property below are made of, apart from the code that `compare` uses. */
typedef struct {
    const char *model;
    const char *header;
    /* NULL-terminated: cells, in which X is a location, R a register and N a value. */
    const char *const *instructions;
    /* Pieces of the model's text, each of which can be dropped by leaving the second instead. */
    const char *const (*terms)[2];
    unsigned term_count;
    unsigned events;
} Dropping;

static void add_random_instruction(GRand *random, const Dropping *dropping, unsigned thread,
                                   unsigned number, GString *cells, GString *shown)
{
    int count = (int)g_strv_length((char **)dropping->instructions);
    g_autoptr(GString) code =
        g_string_new(dropping->instructions[g_rand_int_range(random, 0, count)]);
    g_autofree char *value = g_strdup_printf("%u", number + 1);
    g_autofree char *name = g_strdup_printf("%u", number + 8);
    g_string_replace(code, "X", g_rand_int_range(random, 0, 3) ? "x" : "y", 0);
    g_string_replace(code, "N", value, 0);
    if (g_string_replace(code, "R", name, 0))
        g_string_append_printf(shown, "%u:r%s; ", thread, name);
    g_auto(GStrv) lines = g_strsplit(code->str, "; ", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(cells, thread ? " | %s;\n" : "%s | ;\n", *line);
}

static char *random_test(GRand *random, const Dropping *dropping, unsigned size)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (unsigned i = 0; i < size; i++)
        add_random_instruction(random, dropping, g_rand_boolean(random), i, cells, shown);
    return g_strdup_printf("%s t\n{ x=0; y=0; }\nP0 | P1;\n%slocations [%sx; y]\nexists (true)",
                           dropping->header, cells->str, shown->str);
}

static bool checker_tells_apart(ModelLibrary *library, const char *text, const char *const *models)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_from_text("random", text);
    g_autoptr(Test) test = test_new(source, &error);
    assert_no_error(error);
    CheckOptions options = {.timeout_seconds = 600};
    g_autoptr(Outcomes) one = test_check(test, library, models[0], &options, &error);
    g_autoptr(Outcomes) other = test_check(test, library, models[1], &options, &error);
    assert_no_error(error);
    return !outcomes_agree(one, other);
}

/* Returns whether some random test was as small as the answer. */
static bool try_dropping(GRand *random, const Dropping *dropping, const char *const *term)
{
    enum { TESTS_OF_EACH_SIZE = 60 };
    g_autoptr(ModelLibrary) library = model_library_new(NULL);
    g_autofree char *text = edited(dropping->model, term[0], term[1]);
    model_library_add(library, "dropped.cat", text);
    AlphabetOptions options = {{dropping->model, "dropped.cat"}, library};
    g_autoptr(GError) error = NULL;
    g_autoptr(Alphabet) alphabet = alphabet_new(&options, &error);
    assert_no_error(error);
    g_autoptr(ModelComparison) comparison = compare_models(
        alphabet, &(CompareOptions){dropping->events, .jobs = 1, .deadline = G_MAXINT64}, &error);
    assert_no_error(error);
    assert_int_equal(comparison->status, COMPARISON_COMPLETE);
    unsigned answer = comparison->differences->len
                          ? g_array_index(comparison->differences, Difference, 0).draft.step_count
                          : dropping->events + 1;
    for (unsigned size = 1; size <= MIN(answer, dropping->events); size++) {
        for (unsigned i = 0; i < TESTS_OF_EACH_SIZE * size; i++) {
            g_autofree char *test = random_test(random, dropping, size);
            if (!checker_tells_apart(library, test, options.models))
                continue;
            if (size < answer)
                fail_msg("without '%s', compare misses:\n%s", term[0], test);
            return true;
        }
    }
    return false;
}

static void no_random_test_is_smaller_than_the_answer(void **state)
{
    static const char *const of_tso[][2] = {
        {"po-loc | rf | fr | co", "rf | fr | co"},
        {"po-loc | rf | fr | co", "po-loc | fr | co"},
        {"po-loc | rf | fr | co", "po-loc | rf | co"},
        {"po-loc | rf | fr | co", "po-loc | rf | fr"},
        {"empty rmw & (fre; coe) as atomic", ""},
        {"[R]; po; [M] | [W]; po; [W]", "[R]; po; [M]"},
        {"acyclic ppo | drained | rfe | fr | co | observed as tso", ""},
    };
    static const char *const of_ptx[][2] = {
        {"(po | synchronises)+", "synchronises+"},
        {"let overlap = vloc", "let overlap = 0"},
        {"observed?; preserved-cause", "preserved-cause"},
    };
    const Dropping droppings[] = {
        {"tso", "X86_64",
         (const char *const[]){"movl (X),%rRd", "movl $N,(X)", "movl $N,%rRd; xchgl %rRd,(X)",
                               "mfence", NULL},
         of_tso, G_N_ELEMENTS(of_tso), 3},
        {"ptx", "PTX",
         (const char *const[]){"ld.weak rR,X", "st.weak X,N", "ld.acquire.gpu rR,X",
                               "st.release.gpu X,N", "st.relaxed.cta X,N",
                               "atom.relaxed.gpu.exch rR,X,N", "fence.sc.gpu", NULL},
         of_ptx, G_N_ELEMENTS(of_ptx), 2},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    unsigned matched = 0;
    for (unsigned round = 0; round < property_rounds(1); round++) {
        for (const Dropping *each = droppings; each < droppings + G_N_ELEMENTS(droppings); each++) {
            for (unsigned i = 0; i < each->term_count; i++)
                matched += try_dropping(random, each, each->terms[i]);
        }
    }
    /* Otherwise the random tests are too few to find anything. */
    assert_true(matched >= 5);
}

TEST_SUITE(compare, cmocka_unit_test(sc_and_tso_differ_by_store_buffering),
           cmocka_unit_test(agreement_says_what_was_searched),
           cmocka_unit_test(one_direction_can_be_asked_alone),
           cmocka_unit_test(a_time_out_is_no_agreement),
           cmocka_unit_test(rc11_and_c11_differ_by_load_buffering),
           cmocka_unit_test(cpp20_forbids_what_c11_and_the_mapping_to_x86_allow),
           cmocka_unit_test(all_lists_the_known_tests_of_tso),
           cmocka_unit_test(two_versions_of_a_file_keep_their_own_expectations),
           cmocka_unit_test(models_may_differ_only_in_a_race),
           cmocka_unit_test(a_race_may_come_from_thin_air),
           cmocka_unit_test(a_guard_keeps_the_other_executions_from_racing),
           cmocka_unit_test(a_lowering_gets_a_test_of_its_own),
           cmocka_unit_test(mixing_the_two_mappings_to_power_is_unsound),
           cmocka_unit_test(amdgpu_gets_the_lowerings_of_its_generation),
           cmocka_unit_test(bad_requests_are_refused),
           cmocka_unit_test(sc_refuses_a_barrier_that_it_would_ignore),
           cmocka_unit_test(an_axiom_implies_a_weaker_one_and_not_the_reverse),
           cmocka_unit_test(every_language_writes_the_dependencies_that_it_searches),
           cmocka_unit_test(no_random_test_is_smaller_than_the_answer))
