/* Every reference mapping is gated, as it is and with each of its barriers damaged. */
#include "gate/order/partners.h"
#include "lowering.h"

typedef struct {
    Bench *bench;
    const Operation *operation;
    /* "gfx900 load seq_cst workgroup local". */
    char *description;
    char *ir;
    char *reference;
    /* A line for each surprise, so that one run shows them all. */
    GString *surprises;
} Row;

typedef void (*RowFunction)(const Row *row, unsigned *counts);

/* A GPU has eight times a processor's rows. Unless the run is to be thorough, only those of the
 * widest scope meet contexts of more than two threads. */
static bool needs_large_contexts(const Operation *operation)
{
    return g_getenv("FENCELINE_THOROUGH") || g_getenv("FENCELINE_PROVE") ||
           (operation->scope == SCOPE_SYSTEM && operation->memory == MEMORY_GLOBAL);
}

static void for_each_row(Bench *large, Bench *small, RowFunction check, unsigned *counts,
                         GString *surprises)
{
    const Target *target = large->options.target;
    g_autoptr(GArray) operations = partner_operations(target);
    for (unsigned i = 0; i < operations->len; i++) {
        const Operation *operation = &g_array_index(operations, Operation, i);
        Bench *bench = needs_large_contexts(operation) ? large : small;
        g_autofree char *name = partner_name(operation);
        g_autofree char *words = partner_description(operation);
        g_autofree char *description = g_strconcat(target->name, " ", words, NULL);
        g_autofree char *ir = partner_module(target, operation, 1);
        g_autofree char *reference =
            target->reference
                ? target->reference(target, &bench->options.target_options, operation, name)
                : g_strdup(ir);
        assert_non_null(reference);
        check(&(Row){bench, operation, description, ir, reference, surprises}, counts);
    }
}

static void expect_sound(const Row *row, unsigned *counts)
{
    g_autoptr(Judgement) judgement = bench_judge(row->bench, row->ir, row->reference, true);
    if (judgement->verdict != VERDICT_SOUND)
        g_string_append_printf(row->surprises, "%s: %s\n%s", row->description, judgement->reason,
                               judgement->context_threads ? judgement->context_threads : "");
}

/* `counts` is by weakening, of the mutants that were caught. */
static void expect_caught(const Row *row, unsigned *counts)
{
    const Weakening *weakenings = row->bench->options.target->weakenings;
    for (const Weakening *weakening = weakenings; weakening->pattern; weakening++) {
        g_autoptr(GRegex) pattern = g_regex_new(weakening->pattern, G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) place = NULL;
        bool is_harmless = weakening->harmless_in &&
                           g_regex_match_simple(weakening->harmless_in, row->description, 0, 0);
        for (g_regex_match(pattern, row->reference, 0, &place); g_match_info_matches(place);
             g_match_info_next(place, NULL)) {
            int start = 0;
            int end = 0;
            g_match_info_fetch_pos(place, 0, &start, &end);
            g_autofree char *replacement =
                g_match_info_expand_references(place, weakening->replacement, NULL);
            g_autofree char *mutant = g_strdup_printf("%.*s%s%s", start, row->reference,
                                                      replacement, row->reference + end);
            g_autoptr(Judgement) judgement = bench_judge(row->bench, row->ir, mutant, true);
            counts[weakening - weakenings] += judgement->verdict == VERDICT_UNSOUND;
            if (judgement->verdict != (is_harmless ? VERDICT_SOUND : VERDICT_UNSOUND))
                g_string_append_printf(row->surprises, "%s with /%s/ as '%s': %s %s\n",
                                       row->description, weakening->pattern, replacement,
                                       verdict_name(judgement->verdict),
                                       judgement->reason ? judgement->reason : "");
        }
    }
}

static unsigned count_mappings(const Target *target)
{
    return target->mappings ? g_strv_length((char **)target->mappings) : 1;
}

static unsigned count_weakenings(const Target *target)
{
    unsigned count = 0;
    while (target->weakenings && target->weakenings[count].pattern)
        count++;
    return count;
}

static void check_mapping(const Target *target, unsigned mapping, unsigned *counts,
                          GString *surprises)
{
    /* The audit: the solver alone must give the verdicts that the generated contexts give. */
    const char *size = g_getenv("FENCELINE_PROVE");
    JudgeOptions options = {.target_options.mapping = mapping,
                            .prove = size ? (unsigned)g_ascii_strtoull(size, NULL, 10) : 0,
                            .proves_unaided = size != NULL};
    g_autoptr(Bench) large = bench_new(target->name, options);
    options.max_threads = 2;
    g_autoptr(Bench) small = bench_new(target->name, options);
    for_each_row(large, small, expect_sound, NULL, surprises);
    if (count_weakenings(target) > 0)
        for_each_row(large, small, expect_caught, counts, surprises);
}

static void mappings_are_sound_and_their_mutants_are_not(void **state)
{
    g_autoptr(GString) surprises = g_string_new(NULL);
    const char *only = g_getenv("FENCELINE_TARGET");
    for (const Target *const *entry = target_all(); *entry; entry++) {
        const Target *target = *entry;
        if (only && !g_pattern_match_simple(only, target->name))
            continue;
        g_autofree unsigned *counts = g_new0(unsigned, count_weakenings(target) + 1);
        for (unsigned mapping = 0; mapping < count_mappings(target); mapping++)
            check_mapping(target, mapping, counts, surprises);
        unsigned caught = 0;
        for (unsigned i = 0; i < count_weakenings(target); i++)
            caught += counts[i];
        print_message("%s: %u mutants caught\n", target->name, caught);
        if (caught == 0)
            g_string_append_printf(surprises, "%s: no mutant was caught\n", target->name);
    }
    if (surprises->len > 0) {
        g_printerr("%s", surprises->str);
        fail();
    }
}

TEST_SUITE(mutation, cmocka_unit_test(mappings_are_sound_and_their_mutants_are_not))
