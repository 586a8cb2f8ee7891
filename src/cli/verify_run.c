#include "cli/verify.h"

#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "report/folder.h"
#include "report/json.h"
#include "report/verify/shards.h"
#include "verify/kernel_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const VerifyFlags *flags;
    const CommonOptions *common;
    bool seeks_weakest;
    VerifyOptions options;
    LaunchRequest request;
    /* That of the file in hand. */
    const char *model_name;
    Progress progress;
    gint64 started_at;

    PictureFormat format;
    OutputFolder *folder;
    /* Of Section. */
    GPtrArray *sections;
    JunitSuite suite;
    GString *cases;
} Run;

static void run_clear(Run *run)
{
    output_folder_free(run->folder);
    g_ptr_array_unref(run->sections);
    g_string_free(run->cases, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static char *describe_duration(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
    size_t unit = 0;
    while (unit + 1 < G_N_ELEMENTS(units) && seconds < 2 * units[unit].seconds)
        unit++;
    return seconds > 1000 * units[0].seconds
               ? g_strdup("years")
               : g_strdup_printf("%.0f %s", seconds / units[unit].seconds, units[unit].name);
}

static void show_progress(uint64_t executions, double share, void *context)
{
    enum { PERCENT = 100 };
    Run *run = context;
    double seconds = (double)(g_get_monotonic_time() - run->started_at) / G_USEC_PER_SEC;
    if (!run->progress.is_enabled || seconds < 1 || share <= 0)
        return;
    share = MIN(share, 1);
    g_autofree char *left = describe_duration(seconds * (1 - share) / share);
    g_autofree char *activity =
        run->seeks_weakest
            ? g_strdup_printf("trying orderings: %" PRIu64 " executions", executions)
            : g_strdup_printf("%" PRIu64 " executions, perhaps %s to go", executions, left);
    progress_show(&run->progress, activity, MAX((size_t)(share * PERCENT), 1), PERCENT);
}

static Run run_new(const VerifyFlags *flags, const CommonOptions *common, bool seeks_weakest)
{
    return (Run){flags,
                 common,
                 seeks_weakest,
                 {{flags->clang, (const char *const *)common->clang_flags,
                   .linked = (const char *const *)flags->linked},
                  NULL,
                  common->has_unroll ? common->unroll : NO_UNROLL,
                  common->has_timeout ? common->timeout_seconds : 0,
                  common->jobs,
                  show_progress,
                  .uses_symmetry = !flags->ignores_symmetry,
                  .shard = {common->shard - 1, common->shard_count}},
                 .progress = progress_new(),
                 .format = PICTURE_SVG,
                 .sections = g_ptr_array_new_with_free_func((GDestroyNotify)section_free),
                 .suite.name = seeks_weakest ? "fenceline sweep" : "fenceline verify",
                 .cases = g_string_new(NULL)};
}

static bool find_model(Run *run, const char *path, GError **error)
{
    const VerifyFlags *flags = run->flags;
    ModelLibrary *library = run->common->models;
    bool is_kernel = flags->grid || program_language(path) >= PROGRAM_CUDA;
    run->options.context = run;
    run->model_name = flags->models                           ? flags->models[0]
                      : program_language(path) == PROGRAM_PTX ? "ptx"
                                                              : "llvm";
    g_autoptr(GError) cause = NULL;
    run->options.model =
        is_kernel ? kernel_model_get(library, run->model_name, &cause)
                  : model_library_get(library, run->model_name, &source_vocabulary, &cause);
    if (cause && model_builtin_text(run->model_name))
        return fail_in(error, ERROR_INPUT, NULL,
                       "the model '%s' gives no meaning to %s; use one such as %s", run->model_name,
                       is_kernel ? "a kernel" : "a program",
                       is_kernel ? "llvm, opencl or ptx" : "llvm, rc11, cpp20 or sc");
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return run->options.model;
}

static bool open_outputs(Run *run, GError **error)
{
    const VerifyFlags *flags = run->flags;
    if (flags->has_options_for_tests)
        return fail_in(error, ERROR_INPUT, NULL,
                       "--vary and --csv are for litmus tests, not for whole programs");
    if (!verify_flags_read_launch(flags, &run->request, error))
        return false;
    run->options.load.request = flags->grid ? &run->request : NULL;
    if (flags->format && !flags->folder)
        return fail_in(error, ERROR_INPUT, NULL,
                       "--format is for pictures, so it needs --draw DIR");
    if (flags->format && !picture_format_from_name(flags->format, &run->format))
        return fail_in(error, ERROR_INPUT, NULL, "--format is dot, svg or png, not '%s'",
                       flags->format);
    return (!flags->folder || (run->folder = output_folder_new(flags->folder, error))) &&
           (!flags->page || output_check(flags->page, error)) &&
           (!flags->junit || output_check(flags->junit, error));
}

/* Sets `*path` if there is a picture. */
static bool draw(Run *run, const Verification *verification, char **path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Picture picture;
    if (!run->folder || !program_picture(arena, verification, &picture))
        return true;
    g_autoptr(GBytes) contents = picture_render(&picture, run->format, error);
    g_autofree char *name = g_path_get_basename(verification->path);
    *strrchr(name, '.') = '\0';
    *path = output_folder_path(
        run->folder, output_folder_claim(run->folder, name),
        arena_printf(arena, ".%s.%s", verification->fault->kind, picture_format_name(run->format)));
    return contents && output_replace(*path, g_bytes_get_data(contents, NULL),
                                      g_bytes_get_size(contents), error);
}

/* Takes the line. `verification` may be NULL. */
static void print_json(const Run *run, json_t *line, const Verification *verification,
                       const char *report, const char *warnings)
{
    if (run->options.shard.count > 1)
        shard_describe(line, run->options.shard, verification, report, warnings);
    g_autofree char *text = json_line(line);
    json_decref(line);
    cli_print(text);
}

static Section *add_section(Run *run, const char *path)
{
    Section *section = section_new(run->sections->len, path);
    section->is_program = true;
    g_ptr_array_add(run->sections, section);
    return section;
}

static void add_case(Run *run, const JunitCase *test)
{
    run->suite.tests++;
    run->suite.failures += !g_strcmp0(test->element, "failure");
    run->suite.errors += !g_strcmp0(test->element, "error");
    junit_add_case(run->cases, test);
}

static ExitStatus report_error(Run *run, const char *path, const Verification *verification,
                               const GError *error)
{
    g_autofree char *message = g_strconcat(error->message, "\n", NULL);
    g_autofree char *summary = error_summary(error);
    if (run->common->json)
        print_json(run, program_json_error(path, run->model_name, error), verification, "",
                   message);
    add_case(run, &(JunitCase){run->model_name, path, "error", "error", summary, error->message});
    Section *section = add_section(run, path);
    section->has_result[RESULT_ERROR] = true;
    section_add_diagnostics(section, error->message);
    return cli_report_error(error);
}

static ExitStatus report(Run *run, const ProgramResult *result)
{
    const Verification *verification = result->verification;
    const FaultReport *fault = verification->fault;
    VerifiedStatus status = program_result_status(result);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) doubts = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *picture = NULL;
    program_append_text(text, result);
    program_append_doubts(doubts, result);
    JunitCase test = {run->model_name, verification->path};
    bool is_done = status == VERIFIED_COMPLETE || status == VERIFIED_PARTIAL;
    if (fault || !is_done)
        test = (JunitCase){test.class_name,
                           test.name,
                           fault ? "failure" : "error",
                           fault ? fault->kind : verified_status_name(status),
                           fault ? fault->message : doubts->str,
                           text->str};
    add_case(run, &test);
    Section *section = add_section(run, verification->path);
    if (!draw(run, verification, &picture, &error) ||
        (run->flags->page && !section_add_program(section, result, &error)))
        g_clear_pointer(&picture, g_free);
    section_add_diagnostics(section, doubts->str);

    if (run->common->json) {
        json_t *line = program_json(result);
        json_set_text(line, "picture", picture);
        print_json(run, line, verification, text->str, doubts->str);
    } else {
        if (picture)
            g_string_append_printf(text, "Picture %s\n", picture);
        cli_print(text->str);
    }
    fputs(doubts->str, stderr);
    if (error)
        return cli_report_error(error);
    return fault ? EXIT_FINDING : is_done ? EXIT_DECIDED : EXIT_UNDECIDED;
}

static ExitStatus judge(Run *run, Verification *verification)
{
    g_autoptr(GError) error = NULL;
    g_auto(WeakestOrderings) weakest = {0};
    run->started_at = g_get_monotonic_time();
    bool has_run =
        run->seeks_weakest
            ? find_weakest_orderings(verification, run->flags->varies_scopes, &weakest, &error)
            : verification_run(verification, &error);
    progress_hide(&run->progress);
    return has_run
               ? report(run, &(ProgramResult){verification, run->seeks_weakest ? &weakest : NULL})
               : report_error(run, verification->path, verification, error);
}

static ExitStatus write_reports(const Run *run, ExitStatus status)
{
    const VerifyFlags *flags = run->flags;
    g_autoptr(GError) error = NULL;
    g_autofree char *page =
        flags->page ? page_of(run->seeks_weakest ? "Fenceline sweep" : "Fenceline verify", NULL,
                              run->sections)
                    : NULL;
    g_autofree char *junit = flags->junit ? junit_of_suite(&run->suite, run->cases->str) : NULL;
    if ((page && !output_replace(flags->page, page, strlen(page), &error)) ||
        (junit && !output_replace(flags->junit, junit, strlen(junit), &error)))
        return cli_report_error(error);
    return status;
}

static ExitStatus run_all(const VerifyFlags *flags, const CommonOptions *common, bool seeks_weakest)
{
    g_auto(Run) run = run_new(flags, common, seeks_weakest);
    g_autoptr(GError) refusal = NULL;
    interrupt_guard();
    if (!find_model(&run, common->operands[0], &refusal) || !open_outputs(&run, &refusal))
        return cli_report_error(refusal);
    ExitStatus status = EXIT_DECIDED;
    for (char **path = common->operands; *path; path++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Verification) verification =
            find_model(&run, *path, &error) ? verification_new(*path, &run.options, &error) : NULL;
        status = exit_status_worst(status, verification ? judge(&run, verification)
                                                        : report_error(&run, *path, NULL, error));
    }
    return write_reports(&run, status);
}

ExitStatus verify_programs(const VerifyFlags *flags, const CommonOptions *common)
{
    return run_all(flags, common, false);
}

bool verify_flags_are_for_program(const VerifyFlags *flags, const CommonOptions *common)
{
    return common->clang_flags || flags->linked || flags->clang || flags->folder || flags->format ||
           flags->junit || program_language(common->operands[0]) == PROGRAM_CXX ||
           program_language(common->operands[0]) >= PROGRAM_CUDA || flags->grid || flags->kernel ||
           flags->arguments || flags->cluster || flags->shared_bytes;
}

ExitStatus verify_weakest(const VerifyFlags *flags, const CommonOptions *common)
{
    return run_all(flags, common, true);
}

bool verify_weakest_if_program(const VerifyFlags *flags, const CommonOptions *common,
                               ExitStatus *status)
{
    const char *path = common->operands[0];
    if (program_language(path) == PROGRAM_UNKNOWN || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_auto(Run) run = run_new(flags, common, true);
    g_autoptr(GError) error = NULL;
    g_autoptr(Verification) verification =
        find_model(&run, path, &error) ? verification_new(path, &run.options, &error) : NULL;
    if (!verification)
        return false;
    interrupt_guard();
    *status = open_outputs(&run, &error) ? write_reports(&run, judge(&run, verification))
                                         : cli_report_error(error);
    return true;
}
