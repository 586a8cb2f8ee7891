#include "cli/gate.h"

#include "cli/interrupt.h"
#include "cli/output.h"
#include "gate/driver/c_source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { FEWEST_THREADS = 2, MOST_THREADS = 4, NO_PROOF = INT_MIN };

/* As typed. */
typedef struct {
    char *target;
    char *cc;
    GStrv lowered;
    char *spec;
    GStrv exclude;
    char *partner_cc;
    char *clang;
    GStrv only;
    char *abi;
    char *features;
    char *mapping;
    char *source_model;
    char *baseline;
    char *write_baseline;
    char *junit;
    char *out;
    int max_threads;
    int prove;
    gboolean library;
    gboolean atomics_only;
    gboolean cu_mode;
    gboolean verbose;
} GateFlags;

static void gate_flags_clear(GateFlags *flags)
{
    char *owned[] = {flags->target,         flags->cc,      flags->spec,         flags->partner_cc,
                     flags->clang,          flags->mapping, flags->source_model, flags->baseline,
                     flags->write_baseline, flags->junit,   flags->out,          flags->abi,
                     flags->features};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    g_strfreev(flags->only);
    g_strfreev(flags->lowered);
    g_strfreev(flags->exclude);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GateFlags, gate_flags_clear)

static bool names_input(const char *word)
{
    return g_str_has_suffix(word, ".ll") || g_str_has_suffix(word, ".bc") ||
           language_of(word) != LANGUAGE_IR || g_str_has_suffix(word, "compile_commands.json");
}

/* The file after --write-baseline may be left out. GLib would then take the input for it. */
static GStrv spell_out_optional_value(char **arguments)
{
    GStrv words = g_strdupv(arguments);
    for (char **word = words; *word; word++) {
        const char *next = word[1];
        if (!strcmp(*word, "--write-baseline") && (!next || *next == '-' || names_input(next))) {
            g_free(*word);
            *word = g_strdup("--write-baseline=");
        }
    }
    return words;
}

static bool parse(char **arguments, GateFlags *flags, CommonOptions *common)
{
    /* A filename is any bytes, which suits commands and patterns too. */
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"cc", 0, 0, text, &flags->cc,
         "Compile with CMD, which gets 'IN -o OUT' unless it holds {in} and {out}", "CMD"},
        {"lowered", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->lowered,
         "Judge assembly or an object file that was compiled earlier; one for each file", "OUT"},
        {"spec", 0, 0, text, &flags->spec, "A function should mean what its namesake in FILE does",
         "FILE"},
        {"library", 0, 0, G_OPTION_ARG_NONE, &flags->library,
         "Judge the file's atomics wrappers against what their names promise", NULL},
        {"target", 0, 0, text, &flags->target,
         "The target (default: from the triple or the output)", "T"},
        {"abi", 0, 0, text, &flags->abi,
         "The ABI of the output, such as lp64d (default: from --cc, the module or the output)",
         "NAME"},
        {"features", 0, 0, text, &flags->features,
         "What the processor has, such as lse2 or avx (default: from --cc and the functions)",
         "LIST"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->only,
         "Only functions whose names match a regular expression or a glob; repeat it for more",
         "PATTERN"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->exclude,
         "Leave out the files whose paths end as GLOB does; repeat it for more", "GLOB"},
        {"atomics-only", 0, 0, G_OPTION_ARG_NONE, &flags->atomics_only,
         "In IR too, judge only the external functions that have atomics", NULL},
        {"partner-cc", 0, 0, text, &flags->partner_cc,
         "Lower the other threads' operations with a second compiler", "CMD"},
        {"mapping", 0, 0, text, &flags->mapping, "Or by another of the target's reference mappings",
         "NAME"},
        {"source-model", 0, 0, text, &flags->source_model,
         "The model of the source (default: llvm)", "MODEL"},
        {"max-threads", 0, 0, G_OPTION_ARG_INT, &flags->max_threads,
         "The most threads in a context, 2 to 4 (default: 4)", "N"},
        {"prove", 0, 0, G_OPTION_ARG_INT, &flags->prove,
         "Search all contexts of up to N accesses and fences, 1 to 7", "N"},
        {"cu-mode", 0, 0, G_OPTION_ARG_NONE, &flags->cu_mode,
         "AMDGPU: the code is for CU mode (default: if --cc says +cumode)", NULL},
        {"clang", 0, 0, text, &flags->clang,
         "The clang that gives C and C++ their meaning (default: clang-" FENCELINE_LLVM_MAJOR
         ", or else clang)",
         "CMD"},
        {"baseline", 0, 0, text, &flags->baseline, "Fail only on findings that FILE does not list",
         "FILE"},
        {"write-baseline", 0, 0, text, &flags->write_baseline,
         "List this run's findings in FILE (default: that of --baseline)", "[FILE]"},
        {"junit", 0, 0, text, &flags->junit, "Write a JUnit report", "FILE"},
        {"out", 0, 0, text, &flags->out,
         "Write each finding's report, litmus tests and picture into DIR", "DIR"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &flags->verbose,
         "Print a line for every function of the whole matrix, and name all that are skipped",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) words = spell_out_optional_value(arguments);
    return cli_parse(&gate_command, entries, words, common);
}

/* What is wrong with the choice of options, or NULL. */
static const char *misuse(const GateFlags *flags, const CommonOptions *common)
{
    unsigned operands = common->operands ? g_strv_length(common->operands) : 0;
    unsigned outputs = flags->lowered ? g_strv_length(flags->lowered) : 0;
    unsigned databases = 0, uncompiled = 0, streams = 0;
    for (unsigned i = 0; i < operands; i++) {
        const char *path = common->operands[i];
        databases += is_compilation_database(path);
        uncompiled += !is_compilation_database(path) && language_of(path) != LANGUAGE_MACHINE;
        streams += g_str_equal(path, "-");
    }
    for (unsigned i = 0; i < outputs; i++)
        streams += g_str_equal(flags->lowered[i], "-");
    if (flags->cc && flags->lowered)
        return "--cc compiles and --lowered takes what is compiled already: give only one";
    if (flags->library &&
        (flags->cc || flags->lowered || (flags->target && strcmp(flags->target, "ir") != 0)))
        return "--library judges IR as it is, so it takes no --cc, --lowered or other --target";
    if (flags->library && operands == 0)
        return "--library needs a file of LLVM IR";
    if (flags->library && (flags->spec || databases))
        return "--library takes files of LLVM IR, and their names are its specification";
    if (!flags->cc && !flags->lowered && !flags->library && (uncompiled || operands == 0))
        return "gate needs --cc CMD, or a file and either --lowered OUT or --library";
    if (flags->lowered && operands == 0 && !flags->spec)
        return "--lowered needs the file that was compiled, too";
    if (flags->lowered && operands && (outputs != operands || databases))
        return "give one --lowered for each file, in the same order, and no compilation database";
    if ((flags->spec || flags->exclude) && operands + outputs == 0)
        return "--spec and --exclude need files to judge";
    if (flags->spec &&
        (g_str_equal(flags->spec, "-") || language_of(flags->spec) == LANGUAGE_RUST ||
         language_of(flags->spec) == LANGUAGE_MACHINE))
        return "--spec takes a file of C, C++ or LLVM IR";
    if (streams > 1)
        return "only one of the two files can be standard input";
    if (flags->partner_cc && flags->mapping)
        return "--partner-cc takes the place of --mapping: give only one";
    if (flags->max_threads < FEWEST_THREADS || flags->max_threads > MOST_THREADS)
        return "--max-threads takes 2, 3 or 4";
    if (flags->prove != NO_PROOF && (flags->prove < 1 || flags->prove > MAX_PROVED_SIZE))
        return "--prove takes a number from 1 to 7";
    if (flags->write_baseline && !*flags->write_baseline && !flags->baseline)
        return "--write-baseline needs a file, or --baseline FILE";
    return NULL;
}

static bool is_same_file(const char *left, const char *right)
{
    GStatBuf one, other;
    return left && right && g_stat(left, &one) == 0 && g_stat(right, &other) == 0 &&
           S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool check_outputs(const GateRequest *request, GError **error)
{
    if (request->out_folder && g_mkdir_with_parents(request->out_folder, 0777) != 0)
        return fail_in(error, ERROR_INPUT, request->out_folder, "cannot make the folder: %s",
                       g_strerror(errno));
    if (request->workload.specification_path)
        source_note_input(request->workload.specification_path);
    return (!request->new_baseline_path ||
            output_check_as(request->new_baseline_path, FILE_BASELINE, error)) &&
           (!request->junit_path || output_check(request->junit_path, error));
}

static bool read_baseline(const GateFlags *flags, const GateRequest *request, Baseline **baseline,
                          GError **error)
{
    bool is_about_to_exist = !g_strcmp0(flags->baseline, request->new_baseline_path) &&
                             flags->baseline && !g_file_test(flags->baseline, G_FILE_TEST_EXISTS);
    if (!flags->baseline || is_about_to_exist)
        return true;
    g_autoptr(Source) source = source_read(flags->baseline, error);
    *baseline = source ? baseline_read(source, error) : NULL;
    return *baseline != NULL;
}

static char *arguments_to_repeat(const GateFlags *flags, const GateRequest *request)
{
    GString *words = g_string_new(flags->cu_mode ? " --cu-mode" : "");
    g_string_append(words, flags->library ? " --library" : "");
    append_shell_argument(words, " --cc", flags->cc);
    g_string_append(words, flags->atomics_only ? " --atomics-only" : "");
    append_shell_argument(words, " --spec", flags->spec);
    for (char **glob = flags->exclude; glob && *glob; glob++)
        append_shell_argument(words, " --exclude", *glob);
    append_shell_argument(words, " --partner-cc", flags->partner_cc);
    append_shell_argument(words, " --abi", flags->abi);
    append_shell_argument(words, " --features", flags->features);
    append_shell_argument(words, " --mapping", flags->mapping);
    append_shell_argument(words, " --source-model", flags->source_model);
    append_shell_argument(words, " --opencl-numbering",
                          request->common->ir.numbering == NUMBERING_SPIR ? "spir" : NULL);
    append_shell_argument(words, " --clang", flags->clang);
    if (flags->max_threads != MOST_THREADS)
        g_string_append_printf(words, " --max-threads %d", flags->max_threads);
    if (flags->prove != NO_PROOF)
        g_string_append_printf(words, " --prove %d", flags->prove);
    return g_string_free(words, false);
}

/* The assembly of a callable function does not show the mode, but the command does. */
static bool is_cu_mode(const GateFlags *flags)
{
    return flags->cu_mode ||
           (flags->cc && g_regex_match_simple("(\\+|\\s-m)cumode\\b", flags->cc, G_REGEX_RAW, 0));
}

static GateRequest request_of(const GateFlags *flags, const CommonOptions *common)
{
    bool rewrites = flags->write_baseline && !*flags->write_baseline;
    return (GateRequest){
        .common = common,
        .workload = {.specification_path = flags->spec,
                     .skips_plain_functions = flags->atomics_only,
                     .is_library = flags->library,
                     .clang = flags->clang ? flags->clang : default_clang(),
                     .target_options = {.ir = common->ir,
                                        .is_cu_mode = is_cu_mode(flags),
                                        .abi = flags->abi,
                                        .features = flags->features},
                     .only = (const char *const *)flags->only,
                     .jobs = common->jobs,
                     .timeout_seconds = common->timeout_seconds},
        .judge = {.source_model = flags->source_model,
                  .unroll = common->unroll,
                  .accepts_bound = common->has_unroll,
                  .max_threads = (unsigned)flags->max_threads,
                  .timeout_seconds = common->timeout_seconds,
                  .lists_faults = flags->baseline || flags->write_baseline,
                  .prove = (unsigned)MAX(flags->prove, 0)},
        .mapping = flags->mapping,
        .new_baseline_path = rewrites ? flags->baseline : flags->write_baseline,
        .updates_baseline = rewrites || is_same_file(flags->baseline, flags->write_baseline),
        .junit_path = flags->junit,
        .out_folder = flags->out,
        .is_verbose = flags->verbose,
    };
}

static bool read_inputs(const GateFlags *flags, const CommonOptions *common, const Tool *compiler,
                        GPtrArray **inputs, GError **error)
{
    bool has_operands = common->operands && common->operands[0];
    if (!has_operands && !flags->lowered)
        return true;
    InputRequest request = {
        .operands = (const char *const *)(has_operands ? common->operands : flags->lowered),
        .lowered_paths = (const char *const *)flags->lowered,
        .excluded = (const char *const *)flags->exclude,
        .are_outputs = !has_operands,
        .compiler = compiler,
    };
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    *inputs = gate_inputs_new(&request, left_out, error);
    for (unsigned i = 0; i < left_out->len; i++)
        g_printerr("%s: warning: it is neither C nor C++, so it is left out\n",
                   (const char *)left_out->pdata[i]);
    return *inputs != NULL;
}

static ExitStatus run_gate(char **arguments)
{
    g_auto(GateFlags) flags = {.max_threads = MOST_THREADS, .prove = NO_PROOF};
    g_auto(CommonOptions) common = {0};
    if (!parse(arguments, &flags, &common))
        return EXIT_BAD_INPUT;
    if (misuse(&flags, &common))
        return cli_usage_error("%s", misuse(&flags, &common));

    GateRequest request = request_of(&flags, &common);
    WorkloadOptions *workload = &request.workload;
    g_autoptr(GError) error = NULL;
    if (flags.target || flags.library)
        workload->target = target_find(flags.library ? "ir" : flags.target, &error);
    g_autoptr(Tool) compiler = flags.cc ? tool_new(flags.cc, &error) : NULL;
    g_autoptr(Tool) partner = flags.partner_cc ? tool_new(flags.partner_cc, &error) : NULL;
    g_autoptr(Baseline) baseline = NULL;
    g_autoptr(GPtrArray) inputs = NULL;
    if (error || !read_inputs(&flags, &common, compiler, &inputs, &error) ||
        !read_baseline(&flags, &request, &baseline, &error) || !check_outputs(&request, &error))
        return cli_report_error(error);

    g_autofree char *repeated = arguments_to_repeat(&flags, &request);
    workload->compiler = compiler;
    workload->inputs = inputs;
    request.partner = partner;
    request.baseline = baseline;
    request.arguments = repeated;
    interrupt_guard();
    return gate_run(&request);
}

const Command gate_command = {
    .name = "gate",
    .operands = "[FILE... | compile_commands.json]",
    .summary = "Judge a compiler's lowering of atomics; without a file, of every operation",
    .examples = "  fenceline gate --target ppc64le --cc 'llc -mcpu=pwr8'\n"
                "  fenceline gate --target nvptx64 --cc 'llc -mcpu=sm_90' --only cmpxchg_i32\n"
                "  fenceline gate --cc 'llc -mcpu=gfx942' --out findings kernels.ll\n"
                "  fenceline gate --lowered atomics.s atomics.ll\n"
                "  fenceline gate --prove 5 --lowered atomics.s atomics.ll\n"
                "  fenceline gate --cc 'gcc -O2 -S' spinlock.c\n"
                "  fenceline gate --baseline known.jsonl build/compile_commands.json\n"
                "  fenceline gate --cc 'rustc -O' lock.rs\n"
                "  fenceline gate --target aarch64 --spec atomics.c atomics.s\n"
                "  fenceline gate --target ir --cc 'opt -S -passes=instcombine'\n"
                "  fenceline gate --library atomic_functions.ll\n"
                "  fenceline gate --target aarch64 --cc llc --baseline known.jsonl --shard 1/4\n",
    .run = run_gate,
};
