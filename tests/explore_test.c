/* The explorer against the engines of `check`, on random programs. One text serves both: its
 * functions P0, P1 and so on are a litmus test's threads, and with a `main` they are a program. */
#include "support.h"

#include "check/test.h"
#include "explore/explore.h"
#include "lang/llvm/bytecode/compile.h"
#include "verify/fault.h"

enum { TIMEOUT_SECONDS = 600, MOST_OPERATIONS = 9 };

#define PICK(random, ...)                                                                          \
    ((const char *const[]){__VA_ARGS__})[g_rand_int_range(                                         \
        random, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

typedef struct {
    GRand *random;
    unsigned operations;
    bool has_waits;
    bool has_plain_accesses;
    /* Several threads will run each function, so what is read stays in their own memory. */
    bool has_twins;
    /* Two threads, each of which starts at the location at which the other ends. */
    bool is_crossed;
} Recipe;

static void append_load(GString *text, GRand *random, const char *place, unsigned n)
{
    g_string_append_printf(text, "  %%r%u = load atomic volatile i32, ptr @%s %s, align 4\n", n,
                           place, PICK(random, "monotonic", "acquire", "seq_cst"));
}

static void append_exchange(GString *text, GRand *random, const char *place, unsigned n,
                            const char *expected)
{
    g_string_append_printf(text,
                           "  %%p%u = cmpxchg %s volatile ptr @%s, i32 %s, i32 %u %s\n"
                           "  %%r%u = extractvalue { i32, i1 } %%p%u, 0\n"
                           "  %%won%u = extractvalue { i32, i1 } %%p%u, 1\n",
                           n, PICK(random, "", "", "weak"), place, expected, n + 1,
                           PICK(random, "monotonic monotonic", "acquire monotonic",
                                "release monotonic", "acq_rel acquire", "seq_cst seq_cst"),
                           n, n, n, n);
}

static void append_update(GString *text, GRand *random, const char *place, unsigned n,
                          const char *operation, unsigned operand)
{
    g_string_append_printf(text, "  %%r%u = atomicrmw volatile %s ptr @%s, i32 %u %s\n", n,
                           operation, place, operand,
                           PICK(random, "monotonic", "acquire", "release", "acq_rel", "seq_cst"));
}

/* A wait for a change, a retry loop, or a lock that is taken by exchanging. */
static void append_wait(GString *text, GRand *random, const char *place, unsigned n)
{
    int kind = g_rand_int_range(random, 0, 5);
    if (kind == 4)
        append_load(text, random, place, n + MOST_OPERATIONS);
    g_string_append_printf(text, "  br label %%first%u\nfirst%u:\n  br label %%again%u\nagain%u:\n",
                           n, n, n, n);
    if (kind == 4)
        g_string_append_printf(text, "  %%old%u = phi i32 [%%r%u, %%first%u], [%%r%u, %%again%u]\n",
                               n, n + MOST_OPERATIONS, n, n, n);
    if (kind == 0) {
        append_load(text, random, place, n);
        g_string_append_printf(text, "  %%won%u = icmp ne i32 %%r%u, 0\n", n, n);
    } else if (kind == 1) {
        append_update(text, random, place, n, "xchg", 1);
        g_string_append_printf(text, "  %%won%u = icmp ne i32 %%r%u, 1\n", n, n);
    } else {
        g_autofree char *expected = kind == 2   ? g_strdup("0")
                                    : kind == 4 ? g_strdup_printf("%%old%u", n)
                                                : g_strdup_printf("%%r%u", n + MOST_OPERATIONS);
        if (kind == 3)
            append_load(text, random, place, n + MOST_OPERATIONS);
        append_exchange(text, random, place, n, expected);
    }
    g_string_append_printf(text, "  br i1 %%won%u, label %%done%u, label %%again%u\ndone%u:\n", n,
                           n, n, n);
}

/* Returns whether it reads, into register `n`. */
static bool append_operation(GString *text, const Recipe *recipe, unsigned n)
{
    GRand *random = recipe->random;
    const char *place = PICK(random, "x", "y");
    unsigned half = recipe->operations / 2;
    if (recipe->is_crossed && (n % half == 0 || n % half == half - 1))
        place = (n % half == 0) == (n < half) ? "x" : "y";
    int kind = g_rand_int_range(random, 0, recipe->has_waits ? 13 : 10);
    bool is_plain = recipe->has_plain_accesses && g_rand_int_range(random, 0, 6) == 0;
    if (kind < 3 && is_plain)
        g_string_append_printf(text, "  store volatile i32 %u, ptr @%s\n", n + 1, place);
    else if (kind < 3)
        g_string_append_printf(text, "  store atomic volatile i32 %u, ptr @%s %s, align 4\n",
                               recipe->has_waits && kind == 0 ? 0 : n + 1, place,
                               PICK(random, "monotonic", "release", "seq_cst"));
    else if (kind == 3)
        g_string_append_printf(text, "  fence %s\n",
                               PICK(random, "acquire", "release", "seq_cst", "seq_cst"));
    else if (kind < 7 && is_plain)
        g_string_append_printf(text, "  %%r%u = load volatile i32, ptr @%s\n", n, place);
    else if (kind < 7)
        append_load(text, random, place, n);
    else if (kind < 9)
        append_update(text, random, place, n, kind == 7 ? "xor" : "xchg",
                      kind == 7 ? 16U << n : n + 1);
    else if (kind == 9)
        append_exchange(text, random, place, n, PICK(random, "0", "0", "1"));
    else
        append_wait(text, random, place, n);
    return kind > 3;
}

/* What is read goes to a variable of its own, so that memory holds all of the state. */
static char *random_threads(const Recipe *recipe, unsigned threads)
{
    GString *text = g_string_new("; litmus: random\n; locations [x; y;");
    for (unsigned n = 0; n < recipe->operations; n++)
        g_string_append_printf(text, " seen%u;", n);
    g_string_append(text, "]\n; exists (x=1)\n@x = global i32 0\n@y = global i32 0\n");
    for (unsigned n = 0; n < recipe->operations; n++)
        g_string_append_printf(text, "@seen%u = global i32 0\n", n);
    for (unsigned thread = 0, n = 0; thread < threads; thread++) {
        g_string_append_printf(text, "define void @P%u() {\n%s", thread,
                               recipe->has_twins ? "  %own = alloca i32\n  store i32 0, ptr %own\n"
                                                 : "");
        for (int read = -1; n < recipe->operations && n * threads / recipe->operations == thread;
             n++) {
            bool is_guarded = read >= 0 && g_rand_int_range(recipe->random, 0, 4) == 0;
            if (is_guarded)
                g_string_append_printf(text,
                                       "  %%c%u = icmp ne i32 %%r%d, 0\n"
                                       "  br i1 %%c%u, label %%then%u, label %%join%u\nthen%u:\n",
                                       n, read, n, n, n, n);
            if (append_operation(text, recipe, n)) {
                if (!recipe->has_twins)
                    g_string_append_printf(text, "  store i32 %%r%u, ptr @seen%u\n", n, n);
                else if (g_rand_int_range(recipe->random, 0, 4) == 0)
                    g_string_append_printf(
                        text, "  %%kept%u = atomicrmw add ptr %%own, i32 %%r%u monotonic\n", n, n);
                read = is_guarded ? read : (int)n;
            }
            if (is_guarded)
                g_string_append_printf(text, "  br label %%join%u\njoin%u:\n", n, n);
        }
        g_string_append(text, "  ret void\n}\n");
    }
    return g_string_free(text, false);
}

/* `functions` has the digit of each thread's. */
static Bytecode *compile_with_main(const char *threads_text, const char *functions)
{
    g_autoptr(GString) text = g_string_new(threads_text);
    g_string_append(text, "declare i32 @pthread_create(ptr, ptr, ptr, ptr)\n"
                          "define i32 @main() {\n  %t = alloca i64\n");
    for (const char *digit = functions; *digit; digit++)
        g_string_append_printf(
            text, "  call i32 @pthread_create(ptr %%t, ptr null, ptr @P%c, ptr null)\n", *digit);
    g_string_append(text, "  ret i32 0\n}\n");
    g_autoptr(Source) source = source_from_text("random.ll", text->str);
    g_autoptr(GError) error = NULL;
    g_autoptr(IrModule) module = ir_module_read(source, NULL, &error);
    Bytecode *code =
        module ? ir_compile_program(module, "random.ll", NULL, NULL, NULL, &error) : NULL;
    assert_no_error(error);
    return code;
}

typedef struct {
    const Program *program;
    /* Of strings. */
    GHashTable *states;
    GHashTable *executions;
    bool has_duplicate;
} Observations;

static void append_event_name(GString *key, const History *history, uint32_t event)
{
    unsigned place = 0;
    for (uint32_t earlier = event; earlier != NO_INDEX; earlier = history->events[earlier].previous)
        place++;
    g_string_append_printf(key, "%d.%u ", (int)history->events[event].thread, place);
}

static void observe(const History *history, void *context)
{
    Observations *seen = context;
    if (!history) {
        g_hash_table_remove_all(seen->states);
        g_hash_table_remove_all(seen->executions);
        return;
    }
    GString *state = g_string_new(NULL), *execution = g_string_new(NULL);
    for (unsigned i = 0; i < seen->program->observables->len; i++) {
        unsigned value = 0;
        for (const HistoryEvent *event = history->events; event < history->events + history->count;
             event++) {
            if (event->kind == ACTION_WRITE &&
                event->position + 1 == history_at(history, event->location)->write_count &&
                !g_strcmp0(event->location->allocation->variable.name,
                           program_observable(seen->program, i)->key))
                value = (unsigned)event->value->bits;
        }
        g_string_append_printf(state, "%u ", value);
    }
    for (uint32_t i = 0; i < history->started_count; i++) {
        for (uint32_t index = history->threads[history->started[i]].last; index != NO_INDEX;
             index = history->events[index].previous) {
            const HistoryEvent *event = &history->events[index];
            g_string_append_printf(execution, "%u/%u ", event->variant,
                                   event->kind == ACTION_WRITE ? event->position : 0);
            if (event->source != NO_INDEX)
                append_event_name(execution, history, event->source);
        }
    }
    g_hash_table_add(seen->states, g_string_free(state, false));
    seen->has_duplicate |= !g_hash_table_add(seen->executions, g_string_free(execution, false));
}

typedef struct {
    unsigned with_many_states;
    unsigned with_race;
    unsigned with_hang;
    /* Those with a load-buffering race, and those of them with a state that was left out. */
    unsigned with_buffering;
    unsigned with_state_left_out;
} Variety;

/* NULL if the two agree. */
static const char *compare_states(const Outcomes *outcomes, const Observations *seen)
{
    for (unsigned i = 0; i < outcomes->states->len; i++) {
        const State *state = outcomes->states->pdata[i];
        g_autoptr(GString) key = g_string_new(NULL);
        for (unsigned j = 0; j < state->value_count; j++)
            g_string_append_printf(key, "%u ", (unsigned)state->values[j]);
        if (!g_hash_table_contains(seen->states, key->str))
            return "a state is missing";
    }
    if (outcomes->status == OUTCOMES_COMPLETE &&
        g_hash_table_size(seen->states) != outcomes->states->len)
        return "a state is not allowed";
    return seen->has_duplicate ? "an execution is explored twice" : NULL;
}

static const char *compare(const Outcomes *outcomes, const Exploration *exploration,
                           const Observations *seen)
{
    const Finding *finding = exploration->finding;
    if (!finding)
        return outcomes->has_race ? "a race is missing"
               : outcomes->hang   ? "a hang is missing"
                                  : compare_states(outcomes, seen);
    if (outcomes->status != OUTCOMES_COMPLETE)
        return NULL;
    if (finding->kind == FINDING_RACE)
        return outcomes->has_race || outcomes->hang ? NULL : "a race is not allowed";
    return finding->kind == FINDING_HANG && outcomes->hang ? NULL : "a fault is not allowed";
}

static void compare_engines(const Recipe *recipe, const char *model_text, Variety *variety)
{
    unsigned threads = recipe->is_crossed ? 2 : (unsigned)g_rand_int_range(recipe->random, 2, 5);
    g_autofree char *text = random_threads(recipe, threads);
    g_autoptr(ModelLibrary) library = model_library_new(NULL);
    model_library_add(library, "trial.cat", model_text);
    g_autoptr(Source) source = source_from_text("random", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Test) test = test_new(source, &error);
    assert_no_error(error);
    CheckOptions options = {ENGINE_DIRECT, recipe->has_waits ? 2 : 0, TIMEOUT_SECONDS,
                            .finds_hangs = recipe->has_waits};
    g_autoptr(Outcomes) outcomes = test_check(test, library, "trial.cat", &options, &error);
    assert_no_error(error);

    g_autofree char *functions = g_strndup("0123", threads);
    g_autoptr(Bytecode) code = compile_with_main(text, functions);
    g_autoptr(Registry) registry = registry_new(code);
    g_autoptr(GHashTable) states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) executions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Observations seen = {test->program, states, executions};
    g_auto(Exploration) exploration = {0};
    explore(
        &(ExploreOptions){{code, NO_UNROLL, G_MAXINT64}, outcomes->model, 1, NULL, observe, &seen},
        registry, &exploration, &error);
    if (!error && exploration.finding)
        fault_report_free(
            fault_report_new(exploration.finding, code, registry, outcomes->model, &error));
    bool may_buffer = !error && !exploration.finding && registry_buffering_races(registry)->len;
    variety->with_buffering += may_buffer;
    variety->with_state_left_out += may_buffer && g_hash_table_size(states) < outcomes->states->len;
    const char *complaint = error        ? error->message
                            : may_buffer ? NULL
                                         : compare(outcomes, &exploration, &seen);
    if (complaint) {
        g_printerr("%s\n%s\n", text, model_text);
        fail_msg("%s", complaint);
    }
    variety->with_many_states += !exploration.finding && outcomes->states->len > 4;
    variety->with_race += outcomes->has_race;
    variety->with_hang += outcomes->hang != NULL;
}

#define WITHOUT_LOAD_BUFFERING(model) "C \"trial\"\ninclude \"" model ".cat\"\nacyclic po | rf\n"

static const char *random_known_model(GRand *random)
{
    /* The last two are as people write them: with recursion, and with an update as one event. */
    return PICK(random, WITHOUT_LOAD_BUFFERING("rc11"), WITHOUT_LOAD_BUFFERING("rc11"),
                WITHOUT_LOAD_BUFFERING("sc"), WITHOUT_LOAD_BUFFERING("llvm"),
                WITHOUT_LOAD_BUFFERING("cpp20"),
                "C \"trial\"\ninclude \"cos.cat\"\n"
                "let rec hb = po | [A]; rf; [A] | hb; hb\nlet rec eco = rf | co | fr | eco; eco\n"
                "irreflexive hb; eco?\nempty rmw & (fre; coe)\nacyclic po | rf\n",
                "C \"trial\"\ninclude \"fused-rmw.cat\"\ninclude \"cos.cat\"\n"
                "acyclic po-loc | rf | co | fr\nacyclic po | rf\n");
}

static void explorer_reaches_the_states_and_races_of_the_direct_engine(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    Variety variety = {0};
    unsigned rounds = property_rounds(150);
    for (unsigned round = 0; round < rounds; round++) {
        Recipe recipe = {random, (unsigned)g_rand_int_range(random, 5, MOST_OPERATIONS), false,
                         round % 3 == 0};
        compare_engines(&recipe, random_known_model(random), &variety);
    }
    assert_true(variety.with_many_states > rounds / 3 && variety.with_race > rounds / 30);
}

static void no_state_is_left_out_without_a_load_buffering_race(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    Variety variety = {0};
    unsigned rounds = property_rounds(250);
    for (unsigned round = 0; round < rounds; round++) {
        Recipe recipe = {random, round % 2 ? 4 : 6, .is_crossed = true};
        compare_engines(&recipe, model_builtin_text(PICK(random, "llvm", "c11", "cpp20")),
                        &variety);
    }
    assert_true(variety.with_state_left_out > rounds / 100 && variety.with_buffering < rounds / 4);
}

static void waits_and_retry_loops_lose_no_state_and_no_hang(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(17);
    Variety variety = {0};
    unsigned rounds = property_rounds(80);
    for (unsigned round = 0; round < rounds; round++) {
        Recipe recipe = {random, (unsigned)g_rand_int_range(random, 4, 7), true, round % 4 == 0};
        compare_engines(&recipe,
                        PICK(random, WITHOUT_LOAD_BUFFERING("rc11"), WITHOUT_LOAD_BUFFERING("sc")),
                        &variety);
    }
    assert_true(variety.with_many_states > rounds / 10 && variety.with_hang > rounds / 10);
}

static void append_relation(GString *text, GRand *random, unsigned depth)
{
    int shape = depth ? g_rand_int_range(random, 0, 10) : 0;
    g_string_append_c(text, '(');
    if (shape <= 1) {
        g_string_append(text, PICK(random, "own(po)", "own(po)", "own(rf)", "own(rf)", "own(co)",
                                   "own(fr)", "own(fr)", "own(po-loc)", "own(rfe)", "own(rmw)",
                                   "own(po \\ loc)"));
    } else if (shape == 2) {
        g_string_append(
            text, PICK(random, "[R];", "[W];", "[ACQ|SC];", "[_\\REL];", "[range(own(rfe))];"));
        append_relation(text, random, depth - 1);
    } else if (shape == 3) {
        append_relation(text, random, depth - 1);
        g_string_append(text, PICK(random, "+", "+", "+", "^-1"));
    } else {
        append_relation(text, random, depth - 1);
        g_string_append(text,
                        PICK(random, " | ", " | ", " | ", " ; ", " ; ", " ; ", " & ", " \\ "));
        append_relation(text, random, depth - 1);
    }
    g_string_append_c(text, ')');
}

/* The axioms do not see the events that start and end threads, which the litmus test lacks. */
static char *random_model(GRand *random)
{
    GString *text = g_string_new("C \"random\"\ninclude \"split-rmw.cat\"\ninclude \"cos.cat\"\n"
                                 "let Own = VOLATILE | F\n"
                                 "let own(r) = [Own | IW]; r; [Own]\nacyclic po | rf\n");
    g_string_append(text, PICK(random, "", "acyclic po-loc | rf | co | fr\n",
                               "acyclic po-loc | rf | co | fr\n"));
    g_string_append(text, PICK(random, "", "empty rmw & (fr; co)\n"));
    for (int checks = g_rand_int_range(random, 1, 3); checks > 0; checks--) {
        g_string_append(text, PICK(random, "acyclic ", "acyclic own(po) | ", "irreflexive ",
                                   "irreflexive own(fr | co); ", "empty own(fre) & "));
        append_relation(text, random, 3);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

static void explorer_follows_random_models(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    Variety variety = {0};
    unsigned rounds = property_rounds(150);
    for (unsigned round = 0; round < rounds; round++) {
        g_autofree char *model = random_model(random);
        compare_engines(&(Recipe){random, (unsigned)g_rand_int_range(random, 4, 7)}, model,
                        &variety);
    }
    assert_true(variety.with_many_states > rounds / 5);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Places in coherence stand for writes and the threads are sorted, so a permutation of like threads
 * gives the same text. */
static void observe_orbit(const History *history, void *orbits)
{
    if (!history) {
        g_hash_table_remove_all(orbits);
        return;
    }
    g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < history->started_count; i++) {
        GString *text = g_string_new(NULL);
        for (uint32_t index = history->threads[history->started[i]].last; index != NO_INDEX;
             index = history->events[index].previous) {
            const HistoryEvent *event = &history->events[index];
            uint32_t write = event->kind == ACTION_WRITE ? index : event->source;
            g_string_append_printf(text, "%u/%u/%u ", event->before->action.line.number,
                                   event->variant,
                                   write == NO_INDEX ? 0 : history->events[write].position);
        }
        g_ptr_array_add(threads, g_string_free(text, false));
    }
    g_ptr_array_sort(threads, compare_texts);
    g_ptr_array_add(threads, NULL);
    g_hash_table_add(orbits, g_strjoinv("|", (char **)threads->pdata));
}

typedef struct {
    uint64_t executions;
    unsigned orbits;
    bool has_fault;
} Tally;

static Tally tally_of(ExploreOptions options)
{
    g_autoptr(Registry) registry = registry_new(options.run.code);
    g_autoptr(GHashTable) orbits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Exploration) exploration = {0};
    options.observe = observe_orbit;
    options.context = orbits;
    assert_true(explore(&options, registry, &exploration, NULL));
    return (Tally){exploration.executions, g_hash_table_size(orbits), exploration.finding};
}

/* What is explored with symmetry is a part of the whole, so equal counts mean equal sets. */
static void symmetry_keeps_an_execution_of_each_orbit(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    unsigned rounds = property_rounds(80), reduced = 0, faulty = 0;
    for (unsigned round = 0; round < rounds; round++) {
        const char *functions = PICK(random, "00", "000", "001", "011", "0011", "0001", "0111");
        unsigned count = strchr(functions, '1') ? 2 : 1;
        unsigned operations = count * (strlen(functions) == 2 ? 4 : 2) + (strlen(functions) == 3);
        Recipe recipe = {random, operations, round % 3 == 0, round % 8 == 0, true};
        g_autofree char *text = random_threads(&recipe, count);
        g_autoptr(Bytecode) code = compile_with_main(text, functions);
        g_autoptr(ModelLibrary) library = model_library_new(NULL);
        const Model *model = model_library_get(library, PICK(random, "rc11", "rc11", "sc"),
                                               &source_vocabulary, NULL);
        ExploreOptions options = {{code, NO_UNROLL, G_MAXINT64}, model, 1};
        Tally all = tally_of(options);
        options.uses_symmetry = true;
        Tally some = tally_of(options);
        if (some.has_fault != all.has_fault || (!all.has_fault && some.orbits != all.orbits))
            fail_msg("%s under %s: %u of %u orbits\n%s", functions, model->name, some.orbits,
                     all.orbits, text);
        reduced += !all.has_fault && some.executions < all.executions;
        faulty += all.has_fault;
    }
    assert_true(reduced > rounds / 3 && faulty > rounds / 20);
}

TEST_SUITE(explore, cmocka_unit_test(symmetry_keeps_an_execution_of_each_orbit),
           cmocka_unit_test(explorer_reaches_the_states_and_races_of_the_direct_engine),
           cmocka_unit_test(no_state_is_left_out_without_a_load_buffering_race),
           cmocka_unit_test(waits_and_retry_loops_lose_no_state_and_no_hang),
           cmocka_unit_test(explorer_follows_random_models))
