#include "base/suggest.h"
#include "cli/cli.h"
#include "cli/interrupt.h"
#include "cli/version.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static const Command *const commands[] = {&check_command,  &compare_command, &gate_command,
                                          &sweep_command,  &verify_command,  &models_command,
                                          &targets_command};

static char *overview(void)
{
    GString *text = g_string_new("Usage: fenceline COMMAND [OPTION...] [FILE...]\n\n"
                                 "A checker for scoped memory models, and a gate on the lowering "
                                 "of atomics.\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    g_string_append(text, "\n'fenceline COMMAND --help' gives the options and examples.\n"
                          "'fenceline --version' names the Z3 and LLVM in use.\n");
    return g_string_free(text, FALSE);
}

static ExitStatus print_and_free(char *text)
{
    cli_print(text);
    g_free(text);
    return EXIT_DECIDED;
}

static ExitStatus run(int count, char **arguments)
{
    /* Only so that GLib prints file names and help in the user's encoding. */
    setlocale(LC_CTYPE, "");
    interrupt_on_fatal_errors();
    g_autofree char *own_name = g_path_get_basename(count > 0 ? arguments[0] : "");
    bool is_herd = g_str_equal(own_name, "herd7");
    if (is_herd && count == 2 && g_str_equal(arguments[1], "-version"))
        return print_and_free(version_text());
    if (is_herd)
        return herd_command.run(arguments);
    if (count < 2) {
        g_autofree char *text = overview();
        fputs(text, stderr);
        return EXIT_BAD_INPUT;
    }
    const char *word = arguments[1];
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, word))
        return print_and_free(overview());
    if (g_str_equal(word, "--version"))
        return print_and_free(version_text());

    const char *names[G_N_ELEMENTS(commands) + 3] = {"--help", "--version"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(word, commands[i]->name))
            return commands[i]->run(arguments + 1);
        names[i + 2] = commands[i]->name;
    }
    g_autofree char *hint = suggest_nearest(word, names);
    return cli_usage_error("unknown command '%s'%s", word, hint);
}

/* The destructors of LLVM and the other libraries only free memory, and take a tenth of a short
 * run. The leak checker does need an ordinary exit. */
int main(int count, char **arguments)
{
    ExitStatus status = run(count, arguments);
#ifndef __SANITIZE_ADDRESS__
    fflush(NULL);
    _Exit(status);
#endif
    return (int)status;
}
