#include "cli/cli.h"
#include "cli/illustrator.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "report/compare/report.h"
#include "report/folder.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_EVENTS = 6, DEFAULT_RACE_EVENTS = 4, DEFAULT_SECONDS = 600 };

/* As typed. */
typedef struct {
    int events;
    int race_events;
    gboolean finds_all;
    char *allowed_by;
    char *mappings;
    char *target;
    char *out;
    IllustratorOptions illustrations;
} Flags;

static void flags_clear(Flags *flags)
{
    g_free(flags->allowed_by);
    g_free(flags->mappings);
    g_free(flags->target);
    g_free(flags->out);
    illustrator_options_clear(&flags->illustrations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

typedef struct {
    const Flags *flags;
    const CommonOptions *common;
    const Alphabet *alphabet;
    Illustrator *illustrator;
    /* Where --all writes its tests, or NULL. */
    OutputFolder *folder;
    Progress progress;
} Run;

static void show_size(void *context, unsigned size, unsigned found)
{
    Run *run = context;
    g_autofree char *activity = found ? g_strdup_printf("Searching size %u, %u found", size, found)
                                      : g_strdup_printf("Searching size %u", size);
    /* The bar may stand for minutes, so it must not be skipped for coming soon after the last. */
    progress_hide(&run->progress);
    progress_show(&run->progress, activity, size - 1, (size_t)run->flags->events);
}

/* The second model's own test goes beside the first: "t.litmus" and "t.power.litmus". */
static char *path_for_side(const Alphabet *alphabet, const char *path, unsigned side)
{
    if (side == 0)
        return g_strdup(path);
    const Target *target = alphabet->sides[side].target;
    size_t stem = strlen(path) - (g_str_has_suffix(path, ".litmus") ? strlen(".litmus") : 0);
    return g_strdup_printf("%.*s.%s.litmus", (int)stem, path, target ? target->model : "source");
}

static unsigned test_count(const Alphabet *alphabet)
{
    return 1U + alphabet_has_two_tests(alphabet);
}

static bool prepare_output(Run *run, GError **error)
{
    const char *out = run->flags->out;
    if (!out)
        return true;
    interrupt_guard();
    if (run->flags->finds_all)
        return (run->folder = output_folder_new(out, error)) != NULL;
    for (unsigned side = 0; side < test_count(run->alphabet); side++) {
        g_autofree char *path = path_for_side(run->alphabet, out, side);
        if (!output_check_as(path, FILE_TEST, error))
            return false;
    }
    return true;
}

/* Each path goes to `paths`. */
static bool save(const Run *run, const Difference *difference, json_t *paths, GError **error)
{
    if (!run->flags->out)
        return true;
    const char *suffix = run->alphabet->sides[0].language->layout == LAYOUT_IR ? ".ll" : ".litmus";
    g_autofree char *first =
        run->folder ? output_folder_path(run->folder,
                                         output_folder_claim(run->folder, difference->name), suffix)
                    : g_strdup(run->flags->out);
    for (unsigned side = 0; side < test_count(run->alphabet); side++) {
        g_autofree char *path = path_for_side(run->alphabet, first, side);
        if (!output_replace(path, difference->tests[side], strlen(difference->tests[side]), error))
            return false;
        g_autofree char *valid = g_utf8_make_valid(path, -1);
        json_array_append_new(paths, json_string(valid));
    }
    return true;
}

/* A witness under the one model, and an explanation under the other, as `check --explain` has. */
static bool illustrate(const Run *run, const Difference *difference, Portfolio *portfolio,
                       GError **error)
{
    Direction direction = {run->alphabet, difference->allowing, run->common->engine};
    for (unsigned i = 0; i < 2; i++) {
        unsigned side = difference->allowing ^ i;
        g_auto(Checked) checked = {0};
        if (!checked_init(&checked, &direction, side, difference->tests[side], error) ||
            !portfolio_add(portfolio, checked.outcomes, true, error))
            return false;
    }
    return true;
}

static bool report_difference(const Run *run, const ModelComparison *comparison,
                              const Difference *difference, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    bool is_told = !run->common->json && !run->folder;
    json_auto_t *paths = json_array();
    if (!save(run, difference, paths, error))
        return false;
    if (is_told)
        compare_append_difference(out, comparison, difference);
    Portfolio *portfolio = portfolio_new(run->illustrator, 0, difference->name, diagnostics);
    bool explains = is_told && !run->flags->finds_all;
    bool is_drawn = !(explains || run->flags->illustrations.folder) ||
                    illustrate(run, difference, portfolio, error);
    if (run->common->json) {
        json_auto_t *line = compare_json(comparison, difference);
        if (run->flags->out)
            json_object_set(line, "files", paths);
        g_autofree char *text = json_line(line);
        portfolio_mark_json_line(portfolio, g_string_append(out, text));
    } else if (explains) {
        portfolio_append_text(portfolio, out);
    }
    is_drawn &= illustrator_take(run->illustrator, portfolio, out, is_drawn ? error : NULL);
    for (size_t i = 0; explains && i < json_array_size(paths); i++)
        g_string_append_printf(out, "Test %s\n", json_string_value(json_array_get(paths, i)));
    cli_print(out->str);
    fputs(diagnostics->str, stderr);
    return is_drawn;
}

static bool report(const Run *run, const ModelComparison *comparison, GError **error)
{
    const GArray *differences = comparison->differences;
    for (unsigned i = 0; i < differences->len; i++) {
        if (!report_difference(run, comparison, &g_array_index(differences, Difference, i), error))
            return false;
    }
    for (unsigned side = 0; run->flags->out && differences->len > 0 && side < 2; side++) {
        if (g_array_index(differences, Difference, 0).lacks_expectation[side])
            fprintf(stderr,
                    "%s: warning: no expect line names this model, since that takes a name that "
                    "ends in .cat and has no blanks or brackets\n",
                    run->alphabet->sides[side].name);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (!run->common->json) {
        if (run->flags->finds_all)
            compare_append_list(out, comparison);
        compare_append_conclusion(out, comparison);
    } else if (run->flags->finds_all || differences->len == 0) {
        json_auto_t *line = compare_json(comparison, NULL);
        g_autofree char *text = json_line(line);
        g_string_append(out, text);
    }
    cli_print(out->str);
    return true;
}

static ExitStatus compare(Run *run, gint64 start)
{
    const CommonOptions *common = run->common;
    const char *allowed_by = run->flags->allowed_by;
    double seconds = common->has_timeout ? common->timeout_seconds : DEFAULT_SECONDS;
    bool is_first = allowed_by && g_str_equal(allowed_by, common->operands[0]);
    CompareOptions options = {(unsigned)run->flags->events,
                              {allowed_by && !is_first, is_first},
                              run->flags->finds_all,
                              common->engine,
                              common->jobs,
                              start + (gint64)(seconds * G_USEC_PER_SEC),
                              show_size,
                              run,
                              (unsigned)run->flags->race_events};
    g_autoptr(GError) error = NULL;
    if (!prepare_output(run, &error))
        return cli_report_error(error);
    g_autoptr(ModelComparison) comparison = compare_models(run->alphabet, &options, &error);
    progress_hide(&run->progress);
    if (!comparison || !report(run, comparison, &error))
        return cli_report_error(error);
    if (comparison->differences->len > 0)
        return EXIT_FINDING;
    return comparison->status == COMPARISON_COMPLETE ? EXIT_DECIDED : EXIT_UNDECIDED;
}

/* EXIT_DECIDED if all is well. */
static ExitStatus check_usage(const Flags *flags, const CommonOptions *common)
{
    if (!common->operands || g_strv_length(common->operands) != 2)
        return cli_usage_error("compare takes two models, each a built-in name or a .cat file");
    if (flags->events < 1 || flags->events > MAX_COMPARED_EVENTS)
        return cli_usage_error("--events takes a number from 1 to %d", MAX_COMPARED_EVENTS);
    if (flags->race_events < 0)
        return cli_usage_error("--race-events takes a number from 0 up");
    if (flags->allowed_by &&
        !g_strv_contains((const char *const *)common->operands, flags->allowed_by))
        return cli_usage_error("--allowed-by takes one of the two models, '%s' or '%s'",
                               common->operands[0], common->operands[1]);
    if (flags->mappings && !*flags->mappings)
        return cli_usage_error("--mapping takes a name, or several with commas between");
    if (common->shard_count > 1)
        return cli_usage_error("compare makes one search, which --shard cannot divide");
    return EXIT_DECIDED;
}

static ExitStatus run_compare(char **arguments)
{
    gint64 start = g_get_monotonic_time();
    g_auto(Flags) flags = {DEFAULT_EVENTS, DEFAULT_RACE_EVENTS, .illustrations.explains = true};
    const GOptionEntry entries[] = {
        {"events", 0, 0, G_OPTION_ARG_INT, &flags.events,
         "Search tests of up to N accesses and fences (default: 6)", "N"},
        {"race-events", 0, 0, G_OPTION_ARG_INT, &flags.race_events,
         "The same for tests in which only a race differs (default: 4)", "N"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &flags.finds_all,
         "List every minimal test, and not only a smallest", NULL},
        {"allowed-by", 0, 0, G_OPTION_ARG_FILENAME, &flags.allowed_by,
         "Look only for what this one of the two allows", "MODEL"},
        {"mapping", 0, 0, G_OPTION_ARG_FILENAME, &flags.mappings,
         "Lower by this reference mapping, or by any mix of several", "NAME,..."},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &flags.target,
         "Lower for this generation of AMDGPU (default: gfx942)", "NAME"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &flags.out,
         "Write the test to FILE; with --all, each test into that folder", "FILE"},
        {"draw", 0, 0, G_OPTION_ARG_FILENAME, &flags.illustrations.folder,
         "Draw the outcome under each model into DIR", "DIR"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags.illustrations.format,
         "Draw as svg (the default), png or dot", "FORMAT"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&compare_command, entries, arguments, &common) ||
        check_usage(&flags, &common) != EXIT_DECIDED)
        return EXIT_BAD_INPUT;
    g_auto(GStrv) mappings = flags.mappings ? g_strsplit(flags.mappings, ",", 0) : NULL;
    AlphabetOptions options = {{common.operands[0], common.operands[1]},
                               common.models,
                               cli_test_options(&common, NULL),
                               (const char *const *)mappings};
    g_autoptr(GError) error = NULL;
    if (flags.target && !(options.target = target_find(flags.target, &error)))
        return cli_report_error(error);
    g_autoptr(Alphabet) alphabet = alphabet_new(&options, &error);
    CheckOptions check = direction_check_options(&(Direction){.engine = common.engine});
    g_autoptr(Illustrator) illustrator =
        alphabet ? illustrator_new(&flags.illustrations, &check, &error) : NULL;
    if (!illustrator)
        return cli_report_error(error);
    Run run = {&flags, &common, alphabet, illustrator, .progress = progress_new()};
    ExitStatus status = compare(&run, start);
    output_folder_free(run.folder);
    return status;
}

const Command compare_command = {
    .name = "compare",
    .operands = "MODEL MODEL",
    .summary = "Find a smallest litmus test that tells two models apart",
    .examples = "  fenceline compare sc tso\n"
                "  fenceline compare rc11 mine.cat --out found.litmus --draw pictures\n"
                "  fenceline compare sc aarch64 --all --events 4 --out suite\n"
                "  fenceline compare c11 power --allowed-by power --mapping "
                "leading-sync,trailing-sync\n",
    .run = run_compare,
    .reads_litmus_tests = true,
    .timeout_help = "Give up after this long (default: 600)",
};
