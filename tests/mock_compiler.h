/* mock_compiler.h: a folder in which the gate drives shell scripts that stand for compilers.
 *
 * They compile IR to IR, so copying is a sound lowering. The folder has "tmp", for the gate's
 * temporary files, and "in.ll", whose functions are a, b, c, d and e. */
#pragma once

#include "support.h"

/* `script` is the body of "./cc". It finds its files in $in and $out, logs each run as a line of
 * "runs", and copies one file to the other unless it exits first. */
Scratch *mock_new(const char *script);
/* Writes another such script. */
void mock_add(const Scratch *scratch, const char *name, const char *script);

/* Makes b's release store monotonic. */
#define MOCK_WEAKENS_B "sed '/i32 2,/s/release/monotonic/' \"$in\" > \"$out\"; exit"

/* Runs a shell command in the folder. There, `gate` is "fenceline gate --target ir". */
Run *mock_shell(const Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "a=sound b=refused ", from JSON lines. The caller frees it. */
char *mock_verdicts(const char *json_lines);
#define assert_verdicts(json_lines, expected)                                                      \
    do {                                                                                           \
        g_autofree char *verdicts = mock_verdicts(json_lines);                                     \
        assert_string_equal(verdicts, expected);                                                   \
    } while (0)

/* No temporary file is left, and no process whose number a script wrote to "pid". */
void assert_nothing_is_left(const Scratch *scratch);
