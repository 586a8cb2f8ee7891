/* --draw and --html: which files appear, and what they hold. */
#include "support.h"

#include <cgraph.h>
#include <jansson.h>

#define EXAMPLE(path) "'" SOURCE_ROOT "/litmus/" path "'"

static Agraph_t *read_dot(const Scratch *scratch, const char *name)
{
    g_autofree char *text = scratch_read(scratch, name);
    assert_non_null(text);
    Agraph_t *graph = agmemread(text);
    assert_non_null(graph);
    return graph;
}

static char initial_of(Agnode_t *node)
{
    const char *label = agget(node, "label");
    return *(label[0] ? label : ".");
}

/* The edges of one relation, as in "ab cd ", with '.' for an initial value. */
static void assert_edges(Agraph_t *graph, const char *relation, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge)) {
            if (g_str_equal(agget(edge, "label"), relation))
                g_string_append_printf(found, "%c%c ", initial_of(node), initial_of(aghead(edge)));
        }
    }
    assert_string_equal(found->str, expected);
}

static unsigned count_of(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void a_picture_has_the_edges_of_its_execution_and_no_shortcuts(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "t.litmus",
                  "C T\n{}\nP0(atomic_int *x) { *x = 1; *x = 2; *x = 3; }\n"
                  "P1(atomic_int *x) { int r = *x; int s = *x; }\nexists (1:r=0 /\\ 1:s=2)");
    scratch_write(scratch, "m.cat", "include \"sc.cat\"\nlet writes = [W]; po; [W]\nshow writes");
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "check -m m.cat --draw . --format dot t.litmus");
    assert_contains(run->out, "Picture ./T.dot\n\n");
    Agraph_t *graph = read_dot(scratch, "T.dot");
    assert_edges(graph, "po", "ab bc de ");
    assert_edges(graph, "co", "ab bc ");
    assert_edges(graph, "rf", "be .d ");
    assert_edges(graph, "fr", "da ec ");
    assert_edges(graph, "writes", "ab bc ");
    agclose(graph);
}

static void races_scopes_and_forbidden_cycles_are_marked(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "check --explain --draw . --format dot %s %s",
                      EXAMPLE("opencl/MP+too-narrow.litmus"), EXAMPLE("c/MP+rel+acq.litmus"));
    assert_int_equal(run->status, 0);
    g_autofree char *racy = scratch_read(scratch, "MP+too-narrow.race.dot");
    assert_contains(racy, "label=race");
    assert_int_equal(count_of(racy, "label=workgroup"), 2);
    g_autofree char *forbidden = scratch_read(scratch, "MP+rel+acq.forbidden.dot");
    assert_contains(forbidden, "forbidden cycle");
    assert_lacks(forbidden, "workgroup");
    assert_lacks(forbidden, "label=race");
    assert_null(scratch_read(scratch, "MP+rel+acq.dot"));
}

static void each_state_and_each_model_gets_a_file(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_fenceline(
        scratch->path, "check -m sc -m rc11 --json --each-state --draw a/b --format png %s",
        EXAMPLE("c/SB.litmus"));
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    json_auto_t *strong = json_loads(lines[0], 0, NULL);
    json_auto_t *weak = json_loads(lines[1], 0, NULL);
    assert_int_equal(json_array_size(json_object_get(strong, "pictures")), 3);
    assert_int_equal(json_array_size(json_object_get(weak, "pictures")), 5);
    const char *last = json_string_value(json_array_get(json_object_get(weak, "pictures"), 4));
    assert_string_equal(last, "a/b/SB-rc11.state-4.png");
    g_autofree char *png = scratch_read(scratch, last);
    assert_true(g_str_has_prefix(png, "\x89PNG"));
}

static void nothing_to_draw_and_bad_options_are_said(void **state)
{
    static const char *const refusals[][2] = {
        {"--format png", "needs --draw"},
        {"--draw . --format pdf", "dot, svg or png"},
        {"--draw . --each-state --verdict", "--verdict"},
        {"--draw file/below", "cannot make this folder"},
        {"--html absent/page.html", "cannot write it"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "file", "");
    for (size_t index = 0; index < G_N_ELEMENTS(refusals); index++) {
        g_autoptr(Run) run =
            run_fenceline(scratch->path, "check %s %s", refusals[index][0], EXAMPLE("c/SB.litmus"));
        assert_int_equal(run->status, 2);
        assert_contains(run->err, refusals[index][1]);
        assert_string_equal(run->out, "");
    }
    g_autoptr(Run) empty =
        run_fenceline(scratch->path, "check -m sc --draw . %s", EXAMPLE("c/SB.litmus"));
    assert_contains(empty->out, "No picture: sc allows no execution");

    scratch_write(scratch, "SB.svg/taken", "");
    g_autoptr(Run) blocked =
        run_fenceline(scratch->path, "check --draw . %s", EXAMPLE("c/SB.litmus"));
    assert_int_equal(blocked->status, 2);
    assert_contains(blocked->out, "Observation SB Sometimes");
}

static void append_text(GMarkupParseContext *context, const char *text, gsize length, void *all,
                        GError **error)
{
    g_string_append_len(all, text, (gssize)length);
}

static void names_stay_text_and_files_stay_in_their_folder(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "<i>'.ll",
                  "; litmus: ../<b>&lt;\"\\N'--></title>é\n; exists (0:r=0)\n@\"<u>\\5CG&amp;\" = "
                  "global i32 0\n"
                  "define void @P0() {\n  %r = load i32, ptr @\"<u>\\5CG&amp;\"\n  ret void\n}\n");
    g_autoptr(Run) run = run_fenceline(
        scratch->path, "check --draw out --html page.html \"<i>'.ll\" \"<i>'.ll\" '<s>'");
    assert_contains(run->out, "Picture out/____b__lt___N_--___title___.svg");
    g_autofree char *svg = scratch_read(scratch, "out/____b__lt___N_--___title___-2.svg");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const GMarkupParser parser = {.text = append_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    g_markup_parse_context_parse(context, svg, -1, &error);
    assert_no_error(error);
    assert_contains(text->str, "../<b>&lt;\"\\N'--></title>é under llvm");
    assert_contains(text->str, "R <u>\\G&amp;=0");

    g_autofree char *page = scratch_read(scratch, "page.html");
    assert_contains(page, "../&lt;b&gt;&amp;lt;");
    assert_contains(page, "&lt;s&gt;: error");
    for (const char *letter = "bius"; *letter; letter++)
        assert_lacks(page, ((char[]){'<', *letter, '>', '\0'}));
}

/* The part of the page that the element `id` opens. The caller frees it. */
static char *panel_of(const char *page, const char *id)
{
    g_autofree char *opening = g_strdup_printf(" id='%s'>", id);
    const char *start = strstr(page, opening);
    assert_non_null(start);
    const char *end = strstr(start + 1, " id='");
    return end ? g_strndup(start, (size_t)(end - start)) : g_strdup(start);
}

static char *page_from(const char *arguments)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_fenceline(scratch->path, "%s --html page.html", arguments);
    assert_int_equal(run->status, 0);
    char *page = scratch_read(scratch, "page.html");
    assert_int_equal(count_of(page, " src="), count_of(page, " src='data:"));
    for (const char *link = page; (link = strstr(link + 1, " href='"));) {
        const char *target = link + strlen(" href='#");
        assert_int_equal(target[-1], '#');
        g_autofree char *id = g_strndup(target, strcspn(target, "'"));
        g_free(panel_of(page, id));
    }
    return page;
}

static void a_page_leads_from_each_state_to_its_picture(void **state)
{
    g_autofree char *page =
        page_from("check " EXAMPLE("c/SB.litmus") " " EXAMPLE("c/MP+rel+acq.litmus"));
    g_autofree char *last = panel_of(page, "t1-1.state-4");
    assert_contains(last, "<img alt='Allowed: 0:r0=1, 1:r0=1'");
    g_autofree char *why = panel_of(page, "t2-1.forbidden");
    assert_contains(why, "<pre>Forbidden by coherence");
}

static void a_page_leads_from_each_cell_to_its_own_evidence(void **state)
{
    g_autofree char *page = page_from("sweep " EXAMPLE("c/MP+rel+acq.litmus"));
    assert_int_equal(count_of(page, "<td class='cell race"), 5);
    assert_int_equal(count_of(page, "<td class='cell good"), 4);
    g_autofree char *relaxed = panel_of(page, "cell-0");
    assert_contains(relaxed, "alt='Allowed, and flagged data-race");
    g_autofree char *strongest = panel_of(page, "cell-8");
    assert_contains(strongest, "b: W flag=1  seq_cst");
    assert_lacks(strongest, "memory_order_release)\n");
}

static void a_large_sweep_has_a_panel_for_each_result(void **state)
{
    g_autofree char *listed = page_from("sweep " EXAMPLE("c/IRIW.litmus"));
    assert_int_equal(count_of(listed, " id='result-"), 2);
    assert_lacks(listed, " id='cell-");
    g_autofree char *searched = page_from("sweep --weakest " EXAMPLE("c/IRIW.litmus"));
    g_autofree char *weakest = panel_of(searched, "weakest-1");
    assert_contains(weakest, "Forbidden by seq-cst");
}

TEST_SUITE(picture, cmocka_unit_test(a_picture_has_the_edges_of_its_execution_and_no_shortcuts),
           cmocka_unit_test(races_scopes_and_forbidden_cycles_are_marked),
           cmocka_unit_test(each_state_and_each_model_gets_a_file),
           cmocka_unit_test(nothing_to_draw_and_bad_options_are_said),
           cmocka_unit_test(names_stay_text_and_files_stay_in_their_folder),
           cmocka_unit_test(a_page_leads_from_each_state_to_its_picture),
           cmocka_unit_test(a_page_leads_from_each_cell_to_its_own_evidence),
           cmocka_unit_test(a_large_sweep_has_a_panel_for_each_result))
