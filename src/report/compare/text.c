#include "report/compare/report.h"
#include "report/text/columns.h"

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

/* "a, b and c" */
static void append_list(GString *out, const GPtrArray *words)
{
    for (unsigned i = 0; i < words->len; i++)
        g_string_append_printf(out, "%s%s",
                               i == 0               ? ""
                               : i + 1 < words->len ? ", "
                                                    : " and ",
                               (const char *)words->pdata[i]);
}

static void append_mapping_verdict(GString *out, const Alphabet *alphabet, unsigned allowing)
{
    const ComparedModel *weaker = &alphabet->sides[allowing];
    const ComparedModel *stronger = &alphabet->sides[!allowing];
    if (weaker->is_mapped && !stronger->is_mapped)
        g_string_append_printf(out, "So the mapping to %s is unsound under %s.\n", weaker->name,
                               stronger->name);
    else if (stronger->is_mapped && !weaker->is_mapped)
        g_string_append_printf(out,
                               "That only shows the mapping to be stronger than needed; "
                               "--allowed-by %s asks whether it is sound.\n",
                               stronger->name);
    if (weaker->target && weaker->target->caveat && !stronger->is_mapped)
        g_string_append_printf(out, "Note: %s.\n", weaker->target->caveat);
}

void compare_append_difference(GString *out, const ModelComparison *comparison,
                               const Difference *difference)
{
    const Alphabet *alphabet = comparison->alphabet;
    const char *allowing = alphabet->sides[difference->allowing].name;
    const char *forbidding = alphabet->sides[!difference->allowing].name;
    unsigned events = difference->draft.step_count;
    if (difference->kind == DIFFERENCE_RACE)
        g_string_append_printf(out,
                               "%s finds a race in this test of %u event%s, and %s finds none.\n",
                               allowing, events, plural(events), forbidding);
    else
        g_string_append_printf(
            out, "%s allows this outcome of %u event%s, and %s forbids it%s%s.\n", allowing, events,
            plural(events), forbidding, difference->reason ? " by " : "",
            difference->reason ? difference->reason : "");
    append_mapping_verdict(out, alphabet, difference->allowing);
    for (unsigned side = 0; side < 1U + alphabet_has_two_tests(alphabet); side++)
        g_string_append_printf(out, "\n%s", difference->tests[side]);
    g_string_append_c(out, '\n');
}

void compare_append_list(GString *out, const ModelComparison *comparison)
{
    static const char *const headings[] = {"Test", "Events", "Allowed by", "Forbidden by"};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        g_ptr_array_add(cells, g_strdup(headings[i]));
    for (unsigned i = 0; i < comparison->differences->len; i++) {
        const Difference *difference = &g_array_index(comparison->differences, Difference, i);
        g_ptr_array_add(cells, g_strdup(difference->name));
        g_ptr_array_add(cells, g_strdup_printf("%u", difference->draft.step_count));
        g_ptr_array_add(cells, g_strdup(comparison->alphabet->sides[difference->allowing].name));
        g_ptr_array_add(cells, g_strdup(difference->kind == DIFFERENCE_RACE ? "(a race)"
                                        : difference->reason                ? difference->reason
                                                                            : ""));
    }
    if (comparison->differences->len > 0)
        columns_append(out, cells, G_N_ELEMENTS(headings));
}

static void append_features(GString *out, const Alphabet *alphabet)
{
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (alphabet->links & 1U << kind)
            g_ptr_array_add(links, (char *)primitive_name(PRIMITIVE_ADDR + kind));
    }
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    for (Scope level = 0; level < SCOPE_COUNT; level++) {
        if (alphabet->levels & 1U << level)
            g_ptr_array_add(levels, (char *)scope_name(level));
    }
    g_string_append(out, links->len ? "; " : "");
    append_list(out, links);
    g_string_append(out, links->len ? " dependencies" : "");
    g_string_append(out, levels->len ? "; threads placed by " : "");
    append_list(out, levels);
}

static void append_coverage(GString *out, const ModelComparison *comparison)
{
    const Alphabet *alphabet = comparison->alphabet;
    g_string_append_printf(out, "Searched: %s tests of %u distinct instructions",
                           alphabet->language->name, alphabet->instructions->len);
    append_features(out, alphabet);
    for (const ComparedModel *side = alphabet->sides; side < alphabet->sides + 2; side++) {
        if (!side->is_mapped)
            continue;
        const char *const *known = side->target ? side->target->mappings : NULL;
        const char *const *chosen = alphabet->options.mappings;
        g_autofree char *names = known && chosen ? g_strjoinv(" and ", (char **)chosen)
                                                 : g_strdup(known ? known[0] : "its mapping");
        g_string_append_printf(out, "; %s through %s", side->name, names);
        if (side->language->layout == LAYOUT_CALLS)
            g_string_append_printf(out, " for %s", side->target->name);
    }
    g_string_append(out, ".\nLeft out: loops, mixed sizes");
    for (unsigned side = 0; side < 2; side++) {
        if (alphabet->sides[side].defines_races && !alphabet->counts_races[side])
            g_string_append_printf(out, ", programs that race under %s",
                                   alphabet->sides[side].name);
    }
    if (comparison->races_searched < comparison->searched &&
        (comparison->options.finds_all || comparison->differences->len == 0))
        g_string_append_printf(
            out, ", a race that only one model finds in more than %u event%s (see --race-events)",
            comparison->races_searched, plural(comparison->races_searched));
    g_string_append(out, alphabet->left_out->len ? ", and the models' " : "");
    append_list(out, alphabet->left_out);
    g_string_append(out, ".\n");
}

static void append_claim(GString *out, const ModelComparison *comparison)
{
    const Alphabet *alphabet = comparison->alphabet;
    const bool *skips = comparison->options.skips;
    unsigned count = comparison->differences->len;
    if (comparison->options.finds_all && count > 0)
        g_string_append_printf(out, "%u minimal test%s; there is no other", count, plural(count));
    else if (count > 0)
        g_string_append(out, "No outcome differs in a race-free test");
    else if (skips[0] || skips[1])
        g_string_append_printf(out, "%s allows nothing that %s forbids in any test",
                               alphabet->sides[skips[0]].name, alphabet->sides[!skips[0]].name);
    else
        g_string_append_printf(out, "%s and %s agree on every test", alphabet->sides[0].name,
                               alphabet->sides[1].name);
    g_string_append_printf(out, " of up to %u event%s.\n", comparison->searched,
                           plural(comparison->searched));
}

void compare_append_conclusion(GString *out, const ModelComparison *comparison)
{
    const GArray *differences = comparison->differences;
    bool is_answered = !comparison->options.finds_all && differences->len > 0 &&
                       g_array_index(differences, Difference, 0).kind == DIFFERENCE_OUTCOME;
    bool has_all_outcomes = comparison->searched >= comparison->options.events;
    unsigned open = 1 + (has_all_outcomes ? comparison->races_searched : comparison->searched);
    if (comparison->status == COMPARISON_TIMED_OUT)
        g_string_append_printf(out,
                               "Undecided: the search %sat size %u ran out of time or memory; "
                               "--timeout gives it longer.\n",
                               has_all_outcomes ? "for races " : "", open);
    if (comparison->status == COMPARISON_UNCONFIRMED)
        g_string_append_printf(out,
                               "%s: the solver gave a test of size %u that the checker does not "
                               "confirm.\n%s",
                               is_answered ? "There may be a smaller test" : "Undecided", open,
                               comparison->unconfirmed ? comparison->unconfirmed : "");
    if (is_answered || comparison->searched == 0)
        return;
    if (comparison->status == COMPARISON_COMPLETE)
        append_claim(out, comparison);
    else
        g_string_append_printf(out, "It was finished for tests of up to %u event%s.\n",
                               comparison->searched, plural(comparison->searched));
    append_coverage(out, comparison);
}
