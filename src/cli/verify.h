/* verify.h: a run of `verify`, or of `sweep --weakest` on a whole program. */
#pragma once

#include "cli/cli.h"
#include "program/launch.h"

/* As typed. */
typedef struct {
    GStrv models;
    char *page;
    GStrv linked;
    char *clang;
    char *folder;
    char *format;
    char *junit;
    Scheduler scheduler;
    char *grid;
    char *kernel;
    GStrv arguments;
    int cluster;
    int shared_bytes;
    bool varies_scopes;
    gboolean ignores_symmetry;
    /* An option of `sweep` was given that only a litmus test takes. */
    bool has_options_for_tests;
} VerifyFlags;

void verify_flags_clear(VerifyFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VerifyFlags, verify_flags_clear)

/* The options that only a whole program takes. */
/* clang-format off */
#define VERIFY_ENTRIES(flags) \
    {"link", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->linked, \
     "Another source file of the program; repeat it for more", "FILE"}, \
    {"clang", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->clang, \
     "The clang that compiles a program", "COMMAND"}, \
    {"draw", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->folder, \
     "Draw a program's fault into DIR", "DIR"}, \
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->format, \
     "Draw as svg (the default), png or dot", "FORMAT"}, \
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->junit, \
     "Write a JUnit report on the programs", "FILE"}

#define LAUNCH_ENTRIES(flags) \
    {"grid", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->grid, \
     "Run a kernel in so many groups of so many threads", "GROUPSxTHREADS"}, \
    {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->kernel, \
     "The kernel to run, if the file has several", "NAME"}, \
    {"arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->arguments, \
     "A parameter's number, or the numbers in its buffer", "NAME=VALUE"}, \
    {"cluster", 0, 0, G_OPTION_ARG_INT, &(flags)->cluster, \
     "How many groups along x make a cluster", "N"}, \
    {"shared-bytes", 0, 0, G_OPTION_ARG_INT, &(flags)->shared_bytes, \
     "The size of dynamic shared memory", "N"}
/* clang-format on */

/* The request borrows from the flags, and has no grid unless they do. */
bool verify_flags_read_launch(const VerifyFlags *flags, LaunchRequest *request, GError **error);

ExitStatus verify_programs(const VerifyFlags *flags, const CommonOptions *common);
/* The operands are files of JSON lines. */
ExitStatus verify_join(const CommonOptions *common);

/* Each is for the one operand of `sweep`. The first says whether its name or the options show that
 * it is a program. The last does nothing, and returns false, unless it can be loaded as one. */
bool verify_flags_are_for_program(const VerifyFlags *flags, const CommonOptions *common);
ExitStatus verify_weakest(const VerifyFlags *flags, const CommonOptions *common);
bool verify_weakest_if_program(const VerifyFlags *flags, const CommonOptions *common,
                               ExitStatus *status);
