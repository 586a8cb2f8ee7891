/* Both engines against the oracles, on random tests. */
#include "oracle/oracle.h"
#include "random_litmus.h"
#include "random_program.h"
#include "support.h"

#include "check/test.h"

enum { UNROLL = 2, TIMEOUT_SECONDS = 600 };

typedef struct {
    unsigned compared;
    unsigned with_many_states;
    unsigned with_race;
    unsigned without_race;
    unsigned with_twins;
    unsigned with_wait;
    unsigned bounded;
    unsigned with_hang;
} Variety;

typedef struct {
    const char *text;
    ModelLibrary *library;
    const char *model;
    /* NULL for a built-in one. */
    const char *model_text;
    Variety *variety;
} Trial;

static Test *read_trial(const Trial *trial)
{
    g_autoptr(Source) source = source_from_text("random", trial->text);
    g_autoptr(GError) error = NULL;
    Test *test = test_new(source, &error);
    if (error)
        fail_msg("%s\n%s", error->message, trial->text);
    return test;
}

static Outcomes *run_trial(const Trial *trial, const Test *test, const CheckOptions *options)
{
    g_autoptr(GError) error = NULL;
    Outcomes *outcomes = test_check(test, trial->library, trial->model, options, &error);
    if (error)
        fail_msg("%s\n%s", error->message, trial->text);
    return outcomes;
}

static GHashTable *keys_of(const Outcomes *outcomes)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < outcomes->states->len; i++)
        g_hash_table_add(keys, oracle_key(outcomes->graph->program,
                                          ((const State *)outcomes->states->pdata[i])->values));
    return keys;
}

static void require(const Trial *trial, bool holds, const char *complaint, const char *detail)
{
    if (holds)
        return;
    /* cmocka would cut so long a message short. */
    g_printerr("%s\n%s\n", trial->text, trial->model_text ? trial->model_text : trial->model);
    fail_msg("%s %s", complaint, detail);
}

static void require_subset(const Trial *trial, GHashTable *part, GHashTable *whole,
                           const char *complaint)
{
    GHashTableIter keys;
    g_hash_table_iter_init(&keys, part);
    for (void *key; g_hash_table_iter_next(&keys, &key, NULL);)
        require(trial, g_hash_table_contains(whole, key), complaint, key);
}

static bool uses_sdep(const Model *model)
{
    bool uses = false;
    for (unsigned id = 0; id < model->node_count; id++)
        uses |= model->nodes[id]->kind == NODE_PRIMITIVE &&
                model->nodes[id]->primitive == PRIMITIVE_SDEP;
    return uses;
}

static void count_variety(Variety *variety, const Outcomes *outcomes)
{
    bool is_complete = outcomes->status == OUTCOMES_COMPLETE;
    variety->compared++;
    variety->with_many_states += outcomes->states->len > 2;
    variety->with_twins += outcomes->graph->twin[1] == 0;
    variety->with_race += outcomes->has_race;
    variety->without_race += !outcomes->has_race && outcomes->states->len > 0;
    variety->with_wait += is_complete && outcomes->graph->cut != TERM_FALSE;
    variety->bounded += !is_complete;
    variety->with_hang += outcomes->hang != NULL;
}

/* The oracle goes round a loop once more than the engines do, which tests their `complete`. */
static void compare_engines(const Trial *trial)
{
    g_autoptr(Test) test = read_trial(trial);
    Pairing pairing;
    assert_true(test_pair(test, trial->library, trial->model, &pairing, NULL));
    g_autoptr(Oracle) oracle =
        oracle_axiomatic(test->program, &(AxiomaticOptions){pairing.model, pairing.mapping, UNROLL,
                                                            UNROLL + 1, !trial->model_text});
    for (Engine engine = ENGINE_SMT; oracle && engine <= ENGINE_DIRECT; engine++) {
        CheckOptions options = {engine, UNROLL, TIMEOUT_SECONDS};
        g_autoptr(Outcomes) outcomes = run_trial(trial, test, &options);
        options.verdict_only = true;
        g_autoptr(Outcomes) verdict = run_trial(trial, test, &options);
        require(trial,
                verdict->has_race == outcomes->has_race &&
                    outcomes_observation(verdict) == outcomes_observation(outcomes),
                "--verdict differs", "");
        g_autoptr(GHashTable) found = keys_of(outcomes);
        /* A value out of thin air may be one that the oracle does not try. */
        bool is_exact = outcomes->status == OUTCOMES_COMPLETE && !outcomes->has_thin_air &&
                        !uses_sdep(pairing.model);
        require_subset(trial, is_exact ? oracle->possible : oracle->certain, found, "missing");
        require(trial, outcomes->has_race >= (is_exact ? oracle->may_race : oracle->must_race),
                "missing", "race");
        if (!outcomes->has_thin_air) {
            require_subset(trial, found, oracle->possible, "not allowed:");
            require(trial, outcomes->has_race <= oracle->may_race, "not allowed:", "race");
        }
        count_variety(trial->variety, outcomes);
    }
}

static void assert_varied(const Variety *variety, unsigned rounds)
{
    assert_true(variety->compared > rounds * 3 / 2);
    assert_true(variety->with_many_states > rounds / 4);
    assert_true(variety->with_race > rounds / 8);
    assert_true(variety->without_race > rounds / 8);
}

static void engines_match_brute_force_on_random_programs(void **state)
{
    static const char *const models[] = {"rc11", "c11", "cpp20",   "llvm", "opencl",
                                         "hsa",  "ptx", "ptx-6.0", "sc"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned rounds = property_rounds(90);
    Variety variety = {0};
    for (unsigned round = 0; round < rounds; round++) {
        RandomProgram program =
            round % 5 == 4 ? random_twins(random) : random_program(random, 4 + round % 4);
        g_autofree char *text = random_program_text(&program);
        const char *model = models[round % G_N_ELEMENTS(models)];
        compare_engines(&(Trial){text, shared_models(), model, NULL, &variety});
    }
    assert_true(variety.with_twins > 0);
    assert_varied(&variety, rounds);
}

static void engines_match_brute_force_on_random_models(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned rounds = property_rounds(120);
    Variety variety = {0};
    for (unsigned round = 0; round < rounds; round++) {
        RandomProgram program = random_program(random, 4 + round % 2);
        g_autofree char *text = random_program_text(&program);
        g_autofree char *model = random_model_text(random);
        g_autoptr(ModelLibrary) library = model_library_new(NULL);
        model_library_add(library, "random.cat", model);
        compare_engines(&(Trial){text, library, "random.cat", model, &variety});
    }
    assert_varied(&variety, rounds);
}

static void engines_match_brute_force_with_loops_in_each_dialect(void **state)
{
    static const struct {
        RandomDialect dialect;
        const char *model;
    } pairings[] = {{RANDOM_C, "rc11"},    {RANDOM_C, "cpp20"},     {RANDOM_C, "ptx"},
                    {RANDOM_PTX, "ptx"},   {RANDOM_PTX, "ptx-6.0"}, {RANDOM_AARCH64, "aarch64"},
                    {RANDOM_PPC, "power"}, {RANDOM_RISCV, "riscv"}, {RANDOM_X86, "tso"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned rounds = property_rounds(24);
    Variety variety = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(pairings); i++) {
        unsigned before = variety.compared;
        for (unsigned round = 0; round < rounds; round++) {
            static const RandomShape shapes[] = {
                {2, 2, 1}, {2, 3, 0}, {2, 2, .buffers_loads = true}};
            g_autofree char *text =
                random_litmus(random, pairings[i].dialect, shapes[round % G_N_ELEMENTS(shapes)]);
            compare_engines(&(Trial){text, shared_models(), pairings[i].model, NULL, &variety});
        }
        assert_true(variety.compared - before > rounds);
    }
    assert_true(variety.with_many_states > rounds && variety.with_wait > rounds &&
                variety.bounded > 0);
}

/* The direct engine recognises two axioms by their form, and must not take these for them. */
static void weaker_coherence_and_atomicity_match_brute_force(void **state)
{
    static const char *const models[] = {
        "include \"cos.cat\"\nacyclic po-loc | rf | co | fr\nempty rmw & (fre; coe)\n",
        "include \"cos.cat\"\nacyclic po-loc | rf | co | fr\nempty rmw & (fre; coi)\n",
        "include \"cos.cat\"\nacyclic po-loc \\ R * R | rf | co | fr\n",
        "include \"cos.cat\"\nacyclic po-loc | rf | co\n",
        "include \"cos.cat\"\nirreflexive po-loc | rf | co | fr\n",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    unsigned rounds = property_rounds(30);
    Variety variety = {0};
    for (unsigned round = 0; round < rounds; round++) {
        g_autofree char *text = random_litmus(random, RANDOM_PPC, (RandomShape){2, 2});
        const char *model = models[round % G_N_ELEMENTS(models)];
        g_autoptr(ModelLibrary) library = model_library_new(NULL);
        model_library_add(library, "weak.cat", model);
        compare_engines(&(Trial){text, library, "weak.cat", model, &variety});
    }
    assert_true(variety.compared > rounds && variety.with_many_states > rounds / 4);
}

/* With a wait and so many states, the direct engine asks of each event whether it must happen. One
 * of the twins must store to z, but either may. */
static void learning_from_a_wait_keeps_the_states_of_both_twins(void **state)
{
    enum { BITS = 9 };
    g_autoptr(GString) text = g_string_new(
        "C twins\n{ int a[9]; }\nP0(atomic_int *z) { while (atomic_load(z) != 1) {} }\n");
    for (unsigned twin = 1; twin <= 2; twin++)
        g_string_append_printf(text,
                               "P%u(atomic_int *x, atomic_int *z, atomic_int *w) {\n"
                               "  if (atomic_fetch_add(x, 1) == 0) atomic_store(z, 1);\n"
                               "  else atomic_store(w, 1);\n}\n",
                               twin);
    g_string_append(text, "P3(atomic_int *w, atomic_int *a) {\n  int r0 = atomic_load(w);\n");
    for (unsigned i = 0; i < BITS; i++)
        g_string_append_printf(
            text, "  int r%u = atomic_load_explicit(a + %u, memory_order_relaxed);\n", i + 1, i);
    g_string_append(text, "}\nP4(atomic_int *a) {\n");
    for (unsigned i = 0; i < BITS; i++)
        g_string_append_printf(text, "  atomic_store_explicit(a + %u, 1, memory_order_relaxed);\n",
                               i);
    g_string_append(text, "}\nlocations [");
    for (unsigned i = 0; i <= BITS; i++)
        g_string_append_printf(text, "3:r%u; ", i);
    g_string_append(text, "]\nexists (3:r0=1)\n");
    Trial trial = {text->str, shared_models(), "rc11"};
    g_autoptr(Test) test = read_trial(&trial);
    g_autoptr(Outcomes) outcomes =
        run_trial(&trial, test, &(CheckOptions){ENGINE_DIRECT, UNROLL, TIMEOUT_SECONDS});
    assert_int_equal(outcomes->states->len, 2 << BITS);
}

static void waits_and_hangs_match_the_interleavings(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    unsigned rounds = property_rounds(150);
    Variety variety = {0};
    /* Under a name of its own it runs in every dialect. */
    model_library_add(shared_models(), "interleaving.cat", model_builtin_text("sc"));
    for (unsigned round = 0; round < rounds; round++) {
        RandomShape shape =
            round % 5 == 4 ? (RandomShape){3, 2, 2} : (RandomShape){2, 3, 1 + round % 5 / 2};
        g_autofree char *text = random_litmus(random, round % RANDOM_DIALECTS, shape);
        Trial trial = {text, shared_models(), "interleaving.cat", NULL, &variety};
        g_autoptr(Test) test = read_trial(&trial);
        g_autoptr(Oracle) oracle = oracle_interleaving(test->program);
        CheckOptions options = {round / RANDOM_DIALECTS % 2 ? ENGINE_SMT : ENGINE_DIRECT, UNROLL,
                                TIMEOUT_SECONDS, .finds_hangs = true};
        g_autoptr(Outcomes) outcomes = run_trial(&trial, test, &options);
        g_autoptr(GHashTable) found = keys_of(outcomes);
        require_subset(&trial, found, oracle->possible, "not allowed:");
        require(&trial, !outcomes->hang || oracle->hangs, "not allowed:", "hang");
        if (outcomes->status == OUTCOMES_COMPLETE) {
            require_subset(&trial, oracle->possible, found, "missing");
            require(&trial, outcomes->hang || !oracle->hangs, "missing", "hang");
        }
        count_variety(&variety, outcomes);
    }
    assert_true(variety.with_wait > rounds / 4 && variety.bounded > rounds / 16);
    assert_true(variety.with_hang > rounds / 8 && variety.with_hang < rounds * 7 / 8);
}

/* Hard enough that the direct engine stalls, and Z3 takes turns with it. */
static void a_contended_lock_keeps_its_count_and_a_weakened_one_races(void **state)
{
    for (unsigned is_weakened = 0; is_weakened < 2; is_weakened++) {
        g_autoptr(GString) text = g_string_new("C ticket\n{}\n");
        for (unsigned thread = 0; thread < 4; thread++)
            g_string_append_printf(
                text,
                "P%u(atomic_int *next, atomic_int *served, int *count) {\n"
                "  int ticket = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);\n"
                "  while (atomic_load_explicit(served, memory_order_acquire) != ticket) {}\n"
                "  *count += 1;\n"
                "  atomic_store_explicit(served, ticket + 1, memory_order_%s);\n}\n",
                thread, is_weakened ? "relaxed" : "release");
        g_string_append(text, "forall (count=4)\n");
        assert_verdict(text->str, "rc11", is_weakened ? "Sometimes race" : "Always");
    }
}

static const char copy_cycle[] = "C copies\n{}\n"
                                 "P0(atomic_int *x, atomic_int *y) {\n"
                                 "  atomic_store_explicit(y, atomic_load_explicit(x, "
                                 "memory_order_relaxed), memory_order_relaxed);\n}\n"
                                 "P1(atomic_int *x, atomic_int *y) {\n"
                                 "  atomic_store_explicit(x, atomic_load_explicit(y, "
                                 "memory_order_relaxed), memory_order_relaxed);\n}\n"
                                 "exists (x=42)\n";

static void a_value_out_of_thin_air_is_found_where_the_model_allows_it(void **state)
{
    assert_check_says(copy_cycle, "opencl", "[x]=0;\n[x]=42;\nSometimes");
    assert_verdict(copy_cycle, "c11", "Never");
}

TEST_SUITE(engine, cmocka_unit_test(engines_match_brute_force_on_random_programs),
           cmocka_unit_test(engines_match_brute_force_on_random_models),
           cmocka_unit_test(engines_match_brute_force_with_loops_in_each_dialect),
           cmocka_unit_test(weaker_coherence_and_atomicity_match_brute_force),
           cmocka_unit_test(learning_from_a_wait_keeps_the_states_of_both_twins),
           cmocka_unit_test(waits_and_hangs_match_the_interleavings),
           cmocka_unit_test(a_contended_lock_keeps_its_count_and_a_weakened_one_races),
           cmocka_unit_test(a_value_out_of_thin_air_is_found_where_the_model_allows_it))
