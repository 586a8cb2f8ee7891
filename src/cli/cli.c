#include "cli/cli.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "cli/configuration.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT_SECONDS = 60, DEFAULT_UNROLL = 2, MAX_JOBS = 1024 };

/* As typed. */
typedef struct {
    gboolean json;
    int jobs;
    double timeout;
    int unroll;
    char *engine;
    char *shard;
    char *numbering;
    char *configuration_file;
    Configuration configuration;
} CommonFlags;

static void common_flags_clear(CommonFlags *flags)
{
    g_free(flags->engine);
    g_free(flags->shard);
    g_free(flags->numbering);
    g_free(flags->configuration_file);
    configuration_clear(&flags->configuration);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommonFlags, common_flags_clear)

ExitStatus exit_status_worst(ExitStatus left, ExitStatus right)
{
    static const int precedence[] = {
        [EXIT_DECIDED] = 0, [EXIT_UNDECIDED] = 1, [EXIT_FINDING] = 2, [EXIT_BAD_INPUT] = 3};
    return precedence[left] >= precedence[right] ? left : right;
}

void common_options_clear(CommonOptions *options)
{
    g_autofree char *warnings =
        options->models ? model_library_warnings(options->models) : g_strdup("");
    fputs(warnings, stderr);
    model_library_free(options->models);
    g_free(options->configured_model);
    macros_free(options->macros);
    g_strfreev(options->operands);
    g_strfreev(options->clang_flags);
}

static bool choose_engine(const char *name, Engine *engine, GError **error)
{
    static const char *const names[] = {
        [ENGINE_AUTO] = "auto", [ENGINE_SMT] = "smt", [ENGINE_DIRECT] = "direct", NULL};
    for (*engine = ENGINE_AUTO; names[*engine]; ++*engine) {
        if (!name || g_str_equal(name, names[*engine]))
            return true;
    }
    g_autofree char *hint = suggest_nearest(name, names);
    return fail_in(error, ERROR_INPUT, NULL, "--engine is auto, smt or direct, not '%s'%s", name,
                   hint);
}

static bool choose_numbering(const char *name, OpenclNumbering *numbering, GError **error)
{
    static const char *const names[] = {"clang", "spir", NULL};
    *numbering = g_strcmp0(name, "spir") ? NUMBERING_CLANG : NUMBERING_SPIR;
    if (!name || g_strv_contains(names, name))
        return true;
    g_autofree char *hint = suggest_nearest(name, names);
    return fail_in(error, ERROR_INPUT, NULL, "--opencl-numbering is clang or spir, not '%s'%s",
                   name, hint);
}

static bool choose_shard(const char *text, CommonOptions *options, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 0);
    guint64 index = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, UINT32_MAX, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return fail_in(error, ERROR_INPUT, NULL, "--shard takes I/N with I from 1 to N, not '%s'",
                       text);
    options->shard = (unsigned)index;
    options->shard_count = (unsigned)count;
    return true;
}

static bool open_models(CommonFlags *flags, CommonOptions *options, GError **error)
{
    Configuration *configuration = &flags->configuration;
    if (flags->configuration_file) {
        g_autoptr(Source) source = source_read(flags->configuration_file, error);
        if (!source || !configuration_read(configuration, source, error))
            return false;
    }
    g_autofree char *joined =
        configuration->variants ? g_strjoinv(",", configuration->variants) : g_strdup("");
    g_auto(GStrv) variants = g_strsplit(joined, ",", 0);
    options->has_bell = configuration->bell != NULL;
    options->configured_model = g_steal_pointer(&configuration->model);
    options->models = model_library_new(
        &(ModelOptions){(const char *const *)configuration->include_folders,
                        (const char *const *)variants, .bell = configuration->bell});
    if (!configuration->macros)
        return true;
    g_autoptr(Source) source = source_read(configuration->macros, error);
    bool is_legacy = !model_library_asks_variant(options->models, "lkmmv2");
    model_library_asks_variant(options->models, "lkmmv1");
    options->macros = source ? macros_read(source, is_legacy, error) : NULL;
    return options->macros != NULL;
}

static bool adopt_flags(CommonFlags *flags, CommonOptions *options, GError **error)
{
    options->has_timeout = flags->timeout != -G_MAXDOUBLE;
    options->has_unroll = flags->unroll != G_MININT;
    if (flags->jobs < 1 || flags->jobs > MAX_JOBS)
        return fail_in(error, ERROR_INPUT, NULL, "-j takes a number from 1 to %d", MAX_JOBS);
    if (options->has_timeout && !(flags->timeout > 0))
        return fail_in(error, ERROR_INPUT, NULL, "--timeout takes a number of seconds above 0");
    if (options->has_unroll && (flags->unroll < 0 || flags->unroll > MAX_UNROLL))
        return fail_in(error, ERROR_INPUT, NULL, "--unroll takes a number from 0 to %d",
                       MAX_UNROLL);
    options->json = flags->json;
    options->jobs = (unsigned)flags->jobs;
    options->timeout_seconds = options->has_timeout ? MIN(flags->timeout, LONGEST_TIMEOUT_SECONDS)
                                                    : DEFAULT_TIMEOUT_SECONDS;
    options->unroll = options->has_unroll ? (unsigned)flags->unroll : DEFAULT_UNROLL;
    return open_models(flags, options, error) &&
           choose_engine(flags->engine, &options->engine, error) &&
           choose_numbering(flags->numbering, &options->ir.numbering, error) &&
           choose_shard(flags->shard, options, error);
}

static void add_spellings(GStrvBuilder *spellings, const GOptionEntry *entries)
{
    for (; entries->long_name && *entries->long_name; entries++) {
        g_autofree char *spelling = g_strconcat("--", entries->long_name, NULL);
        g_strv_builder_add(spellings, spelling);
    }
}

static void refuse_option(const Command *command, const GError *cause, const GOptionEntry *own,
                          const GOptionEntry *for_litmus_tests, const GOptionEntry *common)
{
    const char *typed = strchr(cause->message, '-');
    if (!g_error_matches(cause, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) || !typed) {
        cli_usage_error("%s", cause->message);
        return;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_spellings(builder, own);
    if (for_litmus_tests)
        add_spellings(builder, for_litmus_tests);
    add_spellings(builder, common);
    g_auto(GStrv) spellings = g_strv_builder_end(builder);
    g_autofree char *name = g_strndup(typed, strcspn(typed, "="));
    g_autofree char *hint = suggest_nearest(name, (const char *const *)spellings);
    bool may_be_for_clang = command->takes_programs && !*hint && !g_str_has_prefix(name, "--");
    cli_usage_error("unknown option '%s'%s", name,
                    may_be_for_clang ? "; clang's options go last, after '--'" : hint);
}

/* People type -j2, -Idir and herd's -conf, which GLib reads as a run of one-letter flags. */
static GStrv respell_options(char **arguments)
{
    static const char *const of_herd[] = {"-bell",    "-cat",    "-conf",    "-macros", "-model",
                                          "-timeout", "-unroll", "-variant", NULL};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool takes_options = true;
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        takes_options &= !g_str_equal(word, "--");
        bool is_jobs = g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2]);
        g_autofree char *doubled = g_strconcat("-", word, NULL);
        bool is_folder = g_str_has_prefix(word, "-I") && word[2];
        if (takes_options && (is_jobs || is_folder))
            g_strv_builder_add_many(words, is_jobs ? "-j" : "-I", word + 2, NULL);
        else if (takes_options && g_strv_contains(of_herd, word))
            g_strv_builder_add(words, g_str_equal(word, "-cat") ? "--model" : doubled);
        else
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

/* Cuts the words short at "--", and returns those after it; NULL if there are none. */
static GStrv take_after_dashes(GStrv words)
{
    while (*words && !g_str_equal(*words, "--"))
        words++;
    GStrv rest = *words && words[1] ? g_strdupv(words + 1) : NULL;
    for (; *words; words++)
        g_clear_pointer(words, g_free);
    return rest;
}

bool cli_parse(const Command *command, const GOptionEntry *entries, char **arguments,
               CommonOptions *options)
{
    g_auto(CommonFlags) flags = {.jobs = (int)MIN(g_get_num_processors(), MAX_JOBS),
                                 .timeout = -G_MAXDOUBLE,
                                 .unroll = G_MININT};
    gboolean wants_help = false;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &flags.json, "Print one JSON object a line", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags.jobs, "Work on N threads (default: all cores)",
         "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &flags.timeout,
         command->timeout_help ? command->timeout_help
         : command->takes_programs
             ? "Give up after this long (default: never for a program, 60 for a test)"
             : "Give up on a test or function after this long (default: 60)",
         "SECONDS"},
        {"unroll", 0, 0, G_OPTION_ARG_INT, &flags.unroll,
         command->takes_programs
             ? "How often a loop may go round again (default: no bound in a program, 2 in a test)"
             : "How often a loop may go round again (default: 2)",
         "N"},
        {"engine", 0, 0, G_OPTION_ARG_FILENAME, &flags.engine,
         "Search with Z3, directly, or as suits (default: auto)", "smt|direct|auto"},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &flags.shard, "Do only part I of N, counted from 1",
         "I/N"},
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.configuration.include_folders,
         "Look for cat files in DIR too", "DIR"},
        {"variant", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.configuration.variants,
         "Turn on a variant of the cat model", "NAME"},
        {"opencl-numbering", 0, 0, G_OPTION_ARG_FILENAME, &flags.numbering,
         "What OpenCL builtins' order arguments mean in IR (default: clang)", "clang|spir"},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry for_litmus_tests[] = {
        {"conf", 0, 0, G_OPTION_ARG_FILENAME, &flags.configuration_file,
         "Take the model, bell and macros from herd's configuration", "FILE"},
        {"bell", 0, 0, G_OPTION_ARG_FILENAME, &flags.configuration.bell,
         "Read this bell file before a .cat file", "FILE"},
        {"macros", 0, 0, G_OPTION_ARG_FILENAME, &flags.configuration.macros,
         "Take the Linux kernel's primitives from this def file", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *program = g_strconcat("fenceline ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    if (command->reads_litmus_tests)
        g_option_context_add_main_entries(context, for_litmus_tests, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) words = respell_options(arguments);
    g_auto(GStrv) rest = command->takes_programs ? take_after_dashes(words) : NULL;
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        refuse_option(command, error, entries,
                      command->reads_litmus_tests ? for_litmus_tests : NULL, common);
        return false;
    }
    if (wants_help) {
        char *help = g_option_context_get_help(context, true, NULL);
        cli_print(help);
        g_free(help);
        exit(EXIT_DECIDED);
    }
    if (rest)
        *(options->operands ? &options->clang_flags : &options->operands) = g_steal_pointer(&rest);
    for (char **operand = options->operands; operand && *operand; operand++)
        source_note_input(*operand);
    if (!adopt_flags(&flags, options, &error))
        cli_report_error(error);
    return !error;
}

TestOptions cli_test_options(const CommonOptions *options, const char *model)
{
    const char *family = model ? model_library_family(options->models, model, NULL) : NULL;
    return (TestOptions){options->ir,
                         {options->macros, options->macros || g_strcmp0(family, "LINUX") == 0},
                         options->has_bell && model && !model_builtin_text(model)};
}

void cli_shard_range(const CommonOptions *options, size_t count, size_t *begin, size_t *end)
{
    *begin = (size_t)((uint64_t)count * (options->shard - 1) / options->shard_count);
    *end = (size_t)((uint64_t)count * options->shard / options->shard_count);
    if (*begin == *end)
        fprintf(stderr,
                "fenceline: warning: shard %u/%u is empty, so it judges nothing: there %s only %zu "
                "to share out\n",
                options->shard, options->shard_count, count == 1 ? "is" : "are", count);
}

ExitStatus exit_status_of(const GError *error)
{
    return g_error_matches(error, FENCELINE_ERROR, ERROR_MEMORY) ? EXIT_UNDECIDED : EXIT_BAD_INPUT;
}

ExitStatus cli_report_error(const GError *error)
{
    fprintf(stderr, "%s\n", error->message);
    return exit_status_of(error);
}

ExitStatus cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "fenceline: error: %s\nTry '%s --help'.\n", cause,
            g_get_prgname() ? g_get_prgname() : "fenceline");
    return EXIT_BAD_INPUT;
}

void cli_print(const char *text)
{
    if (fputs(text, stdout) != EOF && fflush(stdout) == 0)
        return;
    fprintf(stderr, "fenceline: error: cannot write to standard output: %s\n", g_strerror(errno));
    /* Other threads are still at work, so nothing may be torn down under them. */
    _Exit(EXIT_BAD_INPUT);
}
