/* The manual's examples are true: each ```console block of README.md and docs/ is run.
 *
 * A line "$ command" is followed by its output, both streams, in which a line "..." stands for any
 * number of lines. One shell runs all of a page, in a copy of the project's examples. The variable
 * FENCELINE_PAGE narrows the test to the pages whose path holds that text. */
#include "support.h"

#define END_OF_OUTPUT "\001"

typedef struct {
    GString *command;
    GString *output;
    unsigned line;
} Example;

static void example_clear(void *data)
{
    Example *example = data;
    g_string_free(example->command, true);
    g_string_free(example->output, true);
}

static GArray *find_examples(const char *page)
{
    GArray *examples = g_array_new(false, false, sizeof(Example));
    g_array_set_clear_func(examples, example_clear);
    g_auto(GStrv) lines = g_strsplit(page, "\n", -1);
    bool is_in_block = false;
    Example *last = NULL;
    for (unsigned index = 0; lines[index]; index++) {
        const char *line = lines[index];
        if (strstr(line, "```console") && line[0] == ' ')
            fail_msg("line %u: an indented block would not be run", index + 1);
        if (g_str_has_prefix(line, "```")) {
            is_in_block = g_str_equal(line, "```console");
            last = NULL;
        } else if (is_in_block && g_str_has_prefix(line, "$ ")) {
            Example example = {g_string_new(line + 2), g_string_new(NULL), index + 1};
            g_array_append_val(examples, example);
            last = &g_array_index(examples, Example, examples->len - 1);
        } else if (last && g_str_has_suffix(last->command->str, "\\")) {
            g_string_append_printf(last->command, "\n%s", line);
        } else if (last) {
            g_string_append_printf(last->output, "%s\n", line);
        } else if (is_in_block) {
            fail_msg("line %u: a console block starts with \"$ \"", index + 1);
        }
    }
    return examples;
}

/* The first that a command names and that is not installed, or NULL. The caller frees it. */
static char *find_missing_compiler(const GArray *examples)
{
    g_autoptr(GRegex) compiler =
        g_regex_new("(?<![^\\s'\"=])(?<!numbering "
                    ")(llc|opt|clang|clang\\+\\+|(llvm|spirv)-[a-z]+)(-\\d+)?(?![^\\s'\"])",
                    0, 0, NULL);
    for (unsigned index = 0; index < examples->len; index++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(compiler, g_array_index(examples, Example, index).command->str, 0, &match);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 0);
            g_autofree char *path = g_find_program_in_path(name);
            if (!path)
                return g_steal_pointer(&name);
        }
    }
    return NULL;
}

static GStrv split_lines(const char *text)
{
    g_autofree char *copy = g_strchomp(g_strdup(text));
    GStrv lines = g_strsplit(copy, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return lines;
}

/* As with a shell's `*`, only the latest "..." ever needs to take more lines. */
static bool output_matches(const char *expected, const char *actual)
{
    g_auto(GStrv) patterns = split_lines(expected);
    g_auto(GStrv) lines = split_lines(actual);
    char **pattern = patterns;
    char **after_gap = NULL;
    char **gap_end = NULL;
    for (char **line = lines; *line || *pattern;) {
        if (*pattern && g_str_equal(*pattern, "...")) {
            after_gap = ++pattern;
            gap_end = line;
        } else if (*pattern && *line && g_str_equal(*pattern, *line)) {
            pattern++;
            line++;
        } else if (after_gap && *gap_end) {
            pattern = after_gap;
            line = ++gap_end;
        } else {
            return false;
        }
    }
    return true;
}

/* What each command printed. `tools/run` is there too, as the program itself. */
static GStrv run_examples(const GArray *examples)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) script =
        g_string_new("exec 2>&1; export LC_ALL=C.UTF-8\n"
                     "mkdir bin project project/tools && cp -R \"$1/litmus\" \"$1/models\" "
                     "\"$1/docs\" project &&\n"
                     "ln -s \"$2\" bin/fenceline && ln -s \"$2\" project/tools/run || exit\n"
                     "PATH=$PWD/bin:$PATH; cd project || exit; last_status=0\n");
    for (unsigned index = 0; index < examples->len; index++) {
        g_string_append_printf(
            script, "(exit $last_status)\n%s\nlast_status=$?; printf '" END_OF_OUTPUT "'\n",
            g_array_index(examples, Example, index).command->str);
    }
    const char *arguments[] = {"bash",      "-c",           script->str, "bash",
                               SOURCE_ROOT, FENCELINE_PATH, NULL};
    g_autofree char *printed = NULL;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(scratch->path, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed,
                 NULL, NULL, &error);
    assert_no_error(error);
    return g_strsplit(printed, END_OF_OUTPUT, -1);
}

/* Appends a complaint for each example that is not true. */
static void check_examples(const char *name, const GArray *examples, GString *complaints)
{
    g_auto(GStrv) outputs = run_examples(examples);
    unsigned count = g_strv_length(outputs);
    for (unsigned index = 0; index < examples->len; index++) {
        const Example *example = &g_array_index(examples, Example, index);
        if (index + 1 >= count || !output_matches(example->output->str, outputs[index])) {
            g_string_append_printf(complaints, "%s:%u: $ %s\nprinted instead:\n%s\n", name,
                                   example->line, example->command->str,
                                   index < count ? outputs[index] : "(it never ran)");
        }
    }
}

static void find_pages(const char *folder, GPtrArray *pages)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (g_str_has_suffix(entry, ".md"))
            g_ptr_array_add(pages, g_steal_pointer(&path));
        else
            find_pages(path, pages);
    }
}

static void every_example_in_the_manual_prints_what_it_shows(void **state)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(SOURCE_ROOT "/README.md", G_FILE_TEST_EXISTS))
        g_ptr_array_add(pages, g_strdup(SOURCE_ROOT "/README.md"));
    find_pages(SOURCE_ROOT "/docs", pages);
    const char *wanted = g_getenv("FENCELINE_PAGE");
    g_autoptr(GString) complaints = g_string_new(NULL);
    unsigned total = 0;
    for (unsigned index = 0; index < pages->len; index++) {
        const char *path = pages->pdata[index];
        const char *name = path + strlen(SOURCE_ROOT "/");
        if (wanted && !strstr(name, wanted))
            continue;
        g_autofree char *page = NULL;
        assert_true(g_file_get_contents(path, &page, NULL, NULL));
        g_autoptr(GArray) examples = find_examples(page);
        g_autofree char *missing = find_missing_compiler(examples);
        total += examples->len;
        if (missing)
            print_message("%s is skipped, since %s is not installed\n", name, missing);
        else if (examples->len > 0)
            check_examples(name, examples, complaints);
    }
    assert_int_not_equal(total, 0);
    /* cmocka would cut so long a message short. */
    g_printerr("%s", complaints->str);
    assert_int_equal(complaints->len, 0);
}

static void dots_stand_for_any_lines_and_nothing_else_is_loose(void **state)
{
    assert_true(output_matches("a\n...\nb\nc\n...\n", "a\nb\nx\nb\nc\n\n"));
    assert_true(output_matches("", ""));
    assert_false(output_matches("a\n...\nb\n", "a\nb\nc\n"));
    assert_false(output_matches("a\n", "x\na\n"));
    assert_false(output_matches("a\nb\n", "a\n"));
    assert_false(output_matches("", "a\n"));
}

static void a_false_example_is_caught_on_its_line(void **state)
{
    g_autoptr(GArray) examples =
        find_examples("```sh\n$ false\n```\n```console\n$ cd models; false\n"
                      "$ echo $? \\\n  sc.*\n1 sc.cat\n$ echo one >&2\ntwo\n```\n");
    g_autoptr(GString) complaints = g_string_new(NULL);
    check_examples("page", examples, complaints);
    assert_string_equal(complaints->str, "page:9: $ echo one >&2\nprinted instead:\none\n\n");

    g_autoptr(GArray) compiled =
        find_examples("```console\n$ fenceline gate --cc 'llc-0 -O2' llvm-a.ll\n```\n");
    g_autofree char *missing = find_missing_compiler(compiled);
    assert_string_equal(missing, "llc-0");
}

TEST_SUITE(tutorial, cmocka_unit_test(dots_stand_for_any_lines_and_nothing_else_is_loose),
           cmocka_unit_test(a_false_example_is_caught_on_its_line),
           cmocka_unit_test(every_example_in_the_manual_prints_what_it_shows))
