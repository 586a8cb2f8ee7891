/* cli.h: what the subcommands share: common options, diagnostics and exit statuses. */
#pragma once

#include "check/test.h"

typedef enum {
    EXIT_DECIDED = 0,
    EXIT_FINDING = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3
} ExitStatus;

/* Keeps a deadline in microseconds far from overflow. */
static const double LONGEST_TIMEOUT_SECONDS = 1e9;

/* Whichever takes precedence: bad input, then a finding, then something undecided. */
ExitStatus exit_status_worst(ExitStatus left, ExitStatus right);

typedef struct {
    bool json;
    unsigned jobs;
    double timeout_seconds;
    unsigned unroll;
    /* Whether those two were given, since a whole program has neither by default. */
    bool has_timeout;
    bool has_unroll;
    Engine engine;
    IrOptions ir;
    /* --shard I/N, with I counted from 1; 1/1 by default. */
    unsigned shard;
    unsigned shard_count;
    /* Knows -I and --variant. */
    ModelLibrary *models;
    /* From --conf and --macros; each may be NULL. */
    char *configured_model;
    Macros *macros;
    bool has_bell;
    /* NULL-terminated: what is left after the options. */
    GStrv operands;
    /* What follows a "--" that comes after an operand, if the command takes programs; or NULL. */
    GStrv clang_flags;
} CommonOptions;

/* Also warns of a --variant that changed nothing, which only the end of a run can tell. */
void common_options_clear(CommonOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommonOptions, common_options_clear)

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples;
    /* `arguments` starts with the subcommand's name. */
    ExitStatus (*run)(char **arguments);
    bool takes_programs;
    /* It takes herd's configuration, bell and def files. */
    bool reads_litmus_tests;
    /* May be NULL. For a command whose --timeout is not for each test or function. */
    const char *timeout_help;
} Command;

/* Parses the common options and the command's own `entries`. Reports bad usage itself, and then
 * returns false. `options` must be cleared either way. */
bool cli_parse(const Command *command, const GOptionEntry *entries, char **arguments,
               CommonOptions *options);

/* How to read a test that is to run under `model`, which may be NULL. */
TestOptions cli_test_options(const CommonOptions *options, const char *model);

/* This shard's part of `count` items: from `*begin` up to, but without, `*end`. The parts are
 * consecutive, so the shards' output concatenates to the whole. Warns if it is empty. */
void cli_shard_range(const CommonOptions *options, size_t count, size_t *begin, size_t *end);

/* EXIT_BAD_INPUT, unless it is for lack of memory. */
ExitStatus exit_status_of(const GError *error);
/* Both print to standard error. The second returns EXIT_BAD_INPUT. */
ExitStatus cli_report_error(const GError *error);
ExitStatus cli_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes to standard output. If that fails, the program ends with EXIT_BAD_INPUT. */
void cli_print(const char *text);

extern const Command check_command;
extern const Command compare_command;
extern const Command gate_command;
extern const Command herd_command;
extern const Command models_command;
extern const Command sweep_command;
extern const Command targets_command;
extern const Command verify_command;
