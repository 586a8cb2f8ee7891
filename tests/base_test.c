#include "suite.h"

#include "base/matrix.h"
#include "base/parallel.h"
#include "base/scanner.h"
#include "base/suggest.h"

static Matrix random_matrix(Arena *arena, GRand *random, unsigned size)
{
    Matrix matrix = matrix_new(arena, size);
    for (int edges = g_rand_int_range(random, 0, (int)size * 3 / 2); edges > 0; edges--)
        matrix_add(matrix, g_rand_int(random) % size, g_rand_int(random) % size);
    return matrix;
}

static void closure_is_the_limit_of_repeated_sequence(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned acyclic = 0;
    for (unsigned size = 2; size < 140; size++) {
        g_autoptr(Arena) arena = arena_new();
        Matrix step = random_matrix(arena, random, size);
        Matrix limit = matrix_clone(arena, step);
        Matrix next = matrix_new(arena, size);
        for (matrix_sequence(next, limit, step); !matrix_is_subset(next, limit);
             matrix_sequence(next, limit, step))
            matrix_union(limit, limit, next);

        matrix_closure(next, step);
        assert_true(matrix_equal(next, limit));
        assert_int_equal(matrix_is_acyclic(step), matrix_is_irreflexive(limit));
        acyclic += matrix_is_acyclic(step);
    }
    assert_in_range(acyclic, 10, 128);
}

static void errors_point_at_the_same_character_however_the_file_was_saved(void **state)
{
    const char *saved[] = {"a\n/* é */ b", "\uFEFFa\r\n/* é */ b\r\n", "a\n/* \xE9 */ b"};
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) {
        g_autoptr(Source) source = source_from_text("f", saved[i]);
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GError) error = NULL;
        Scanner scanner = scanner_new(source, arena, COMMENT_C, &error);
        assert_true(scanner_expect(&scanner, "a"));
        assert_false(scanner_expect(&scanner, "c"));
        assert_contains(error->message, "f:2:9: error: expected 'c', found 'b'");
        assert_contains(error->message, "\n        ^");
    }
}

static void integers_fill_64_bits_and_no_more(void **state)
{
    g_autoptr(Source) source = source_from_text("f", "-1 0xffffffffffffffff 18446744073709551616");
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Scanner scanner = scanner_new(source, arena, 0, &error);
    assert_int_equal(scanner_expect_integer(&scanner, "a number"), UINT64_MAX);
    assert_int_equal(scanner_expect_integer(&scanner, "a number"), UINT64_MAX);
    assert_null(error);
    scanner_expect_integer(&scanner, "a number");
    assert_contains(error->message, "does not fit");
}

static void *square(size_t index, void *context)
{
    return GSIZE_TO_POINTER(index * index);
}

static void collect(size_t index, void *result, void *context)
{
    g_ptr_array_add(context, result);
}

static void parallel_results_arrive_in_order(void **state)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    parallel_in_order(5000, 4, square, collect, results);
    assert_int_equal(results->len, 5000);
    for (size_t i = 0; i < results->len; i++)
        assert_int_equal(GPOINTER_TO_SIZE(results->pdata[i]), i * i);
}

static void only_near_names_are_suggested(void **state)
{
    const char *const names[] = {"power", "riscv", NULL};
    g_autofree char *near = suggest_nearest("pwoer", names);
    g_autofree char *far = suggest_nearest("itanium", names);
    assert_contains(near, "'power'");
    assert_string_equal(far, "");
}

TEST_SUITE(base, cmocka_unit_test(closure_is_the_limit_of_repeated_sequence),
           cmocka_unit_test(errors_point_at_the_same_character_however_the_file_was_saved),
           cmocka_unit_test(integers_fill_64_bits_and_no_more),
           cmocka_unit_test(parallel_results_arrive_in_order),
           cmocka_unit_test(only_near_names_are_suggested))
