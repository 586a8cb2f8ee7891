/* The plan, which works on tiles and runs only what has changed, against the plain evaluator. */
#include "random_program.h"
#include "support.h"

#include "check/test.h"
#include "eval/partial.h"

enum { DECISIONS = 12 };

static bool bounds_may_allow(const Partial *partial, const Check *flag)
{
    g_autoptr(Arena) arena = arena_new();
    Bounds bounds = bounds_new(arena, partial->model, &partial->candidate);
    bool may = !flag || bounds_pass(&bounds, flag, bound_for_check(flag));
    for (unsigned i = 0; i < partial->model->axiom_count; i++) {
        const Check *axiom = &partial->model->axioms[i];
        may &= bounds_pass(&bounds, axiom, bound_for_check(axiom));
    }
    return may;
}

static bool decide_at_random(GRand *random, Partial *partial)
{
    const Graph *graph = partial->graph;
    Need need = partial_need_of_completion(partial);
    OpenEdge edge;
    if (need.kind == NEED_GUESS)
        return dataflow_assume(&partial->flow, need.index, g_rand_boolean(random));
    if (need.kind != NEED_SOURCE)
        return partial_find_open_edge(partial, &edge) &&
               open_edge_settle(&edge, g_rand_boolean(random));
    unsigned location = candidate_reach(&partial->candidate, need.index)->location;
    unsigned write = set_next(graph->locations[location].writes,
                              (unsigned)g_rand_int_range(random, 0, (int)graph->event_count));
    if (write == SET_END || !partial_is_at(partial, write, location))
        write = location;
    return partial_set_source(partial, need.index, write,
                              candidate_reach(&partial->candidate, write));
}

/* By the answer, and by whether the graph needs more than one tile, and more than one word. */
typedef unsigned Answers[2][3];

static void compare_on_a_walk(GRand *random, Partial *partial, Answers answers)
{
    const Model *model = partial->model;
    unsigned events = partial->graph->event_count;
    for (unsigned i = 0; i < DECISIONS; i++) {
        partial_save(partial);
        bool stays = decide_at_random(random, partial) && dataflow_propagate(&partial->flow);
        if (stays) {
            const Check *flag = model->flag_count > 0 && i % 3 == 2 ? model->flags : NULL;
            stays = plan_may_allow(partial->plan, flag);
            assert_int_equal(stays, bounds_may_allow(partial, flag));
            answers[stays][(events > 16) + (events > WORD_BITS)]++;
        }
        if (!stays)
            partial_restore(partial);
        partial_forget(partial);
    }
}

/* Threads that copy between a few locations, some of them only under a condition. */
static char *random_test(GRand *random, unsigned threads)
{
    static const char *const operations[] = {
        "r = atomic_load_explicit(%c, memory_order_acquire);",        "r = atomic_load(%c);",
        "atomic_store_explicit(%c, r + 1, memory_order_release);",    "atomic_store(%c, 1);",
        "if (r) atomic_store_explicit(%c, 2, memory_order_relaxed);", "r = atomic_exchange(%c, 1);",
    };
    GString *text = g_string_new("C random\n{}\n");
    for (unsigned thread = 0; thread < threads; thread++) {
        g_string_append_printf(
            text, "P%u(atomic_int *x, atomic_int *y, atomic_int *z) {\n  int r = 0;\n", thread);
        for (unsigned i = 0; i < 3; i++) {
            const char *operation =
                operations[g_rand_int_range(random, 0, G_N_ELEMENTS(operations))];
            g_string_append_printf(text, operation, 'x' + g_rand_int_range(random, 0, 3));
        }
        g_string_append(text, "\n}\n");
    }
    return g_string_free(g_string_append(text, "exists (x=1)\n"), FALSE);
}

static void the_plan_agrees_with_the_evaluator_at_every_size(void **state)
{
    static const unsigned thread_counts[] = {2, 6, 20};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Answers answers = {0};
    for (unsigned round = 0; round < property_rounds(150); round++) {
        g_autofree char *text =
            random_test(random, thread_counts[round % G_N_ELEMENTS(thread_counts)]);
        g_autofree char *model = random_model_text(random);
        g_autoptr(ModelLibrary) library = model_library_new(NULL);
        model_library_add(library, "random.cat", model);
        g_autoptr(Source) source = source_from_text("random", text);
        g_autoptr(GError) error = NULL;
        g_autoptr(Test) test = test_new(source, &error);
        assert_no_error(error);
        Pairing pairing;
        assert_true(test_pair(test, library, round % 5 ? "random.cat" : "rc11", &pairing, NULL));
        g_autoptr(Graph) graph =
            graph_build(test->program, &(GraphOptions){1, pairing.mapping}, &error);
        assert_no_error(error);
        g_autoptr(Arena) arena = arena_new();
        Partial *partial = partial_new(arena, graph, pairing.model);
        Query query = {TERM_TRUE, .deadline = G_MAXINT64};
        bool is_viable = partial_start(partial, &query);
        assert_int_equal(is_viable, bounds_may_allow(partial, NULL));
        compare_on_a_walk(random, partial, answers);
        partial_free(partial);
    }
    for (unsigned size = 0; size < G_N_ELEMENTS(answers[0]); size++)
        assert_true(answers[false][size] > DECISIONS && answers[true][size] > DECISIONS);
}

TEST_SUITE(plan, cmocka_unit_test(the_plan_agrees_with_the_evaluator_at_every_size))
