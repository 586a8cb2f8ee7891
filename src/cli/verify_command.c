#include "cli/verify.h"

#include "cli/check.h"

void verify_flags_clear(VerifyFlags *flags)
{
    g_strfreev(flags->models);
    char *texts[] = {flags->page,  flags->clang, flags->folder, flags->format,
                     flags->junit, flags->grid,  flags->kernel};
    g_strfreev(flags->arguments);
    g_strfreev(flags->linked);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static ExitStatus run_verify(char **arguments)
{
    g_auto(VerifyFlags) flags = {0};
    g_autofree char *progress = NULL;
    gboolean joins = false;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.models,
         "A built-in model or a .cat file (default: llvm, or ptx for PTX)", "MODEL"},
        progress_entry(&progress, "The scheduling under which nothing may hang (default: fair)"),
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &flags.page,
         "Write one page with each fault and its picture", "FILE"},
        {"no-symmetry", 0, 0, G_OPTION_ARG_NONE, &flags.ignores_symmetry,
         "Try threads that are alike in every order", NULL},
        {"join", 0, 0, G_OPTION_ARG_NONE, &joins,
         "Join what the shards of a run printed with --json; each FILE holds such lines", NULL},
        VERIFY_ENTRIES(&flags),
        LAUNCH_ENTRIES(&flags),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(CommonOptions) common = {0};
    if (!cli_parse(&verify_command, entries, arguments, &common))
        return EXIT_BAD_INPUT;
    if (joins &&
        (!common.operands || common.shard_count > 1 || flags.page || flags.folder || flags.junit))
        return cli_usage_error("--join needs the shards' files, and writes only text or --json");
    if (joins)
        return verify_join(&common);
    if (!common.operands)
        return cli_usage_error("verify needs a program in C, C++ or LLVM IR, or a kernel");
    if (flags.models && flags.models[1])
        return cli_usage_error("verify takes one model");
    g_autoptr(GError) error = NULL;
    return progress_read(progress, &flags.scheduler, &error) ? verify_programs(&flags, &common)
                                                             : cli_report_error(error);
}

const Command verify_command = {
    .name = "verify",
    .operands = "FILE... [-- CLANG-FLAGS]",
    .summary = "Run a whole program in every way that a model allows, and report a fault",
    .examples = "  fenceline verify lock.c\n"
                "  fenceline verify ring_test.c --link ring.c\n"
                "  fenceline verify -m rc11 --draw pictures queue.cpp -- -DTHREADS=3 -Iinclude\n"
                "  fenceline verify --grid 2x32 --arg n=64 --progress obe scan.cu\n"
                "  fenceline verify --unroll 3 --junit verify.xml tests/*.c\n"
                "  fenceline verify --json --shard 1/4 lock.c > 1.jsonl\n"
                "  fenceline verify --join 1.jsonl 2.jsonl 3.jsonl 4.jsonl\n",
    .run = run_verify,
    .takes_programs = true,
};
