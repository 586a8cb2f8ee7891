/* process.h: starts a program, collects what it prints, and ends its process group. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GStrv words;
    GStrv environment;
    /* Where it runs; NULL for the working folder. */
    const char *directory;
    /* The file for its standard output; NULL to collect that with its standard error. */
    const char *output;
} Invocation;

void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)

typedef struct {
    /* As from waitpid. */
    int status;
    bool timed_out;
    /* The caller makes it, and what the program prints is appended, up to a limit. */
    GString *printed;
    bool is_printed_cut;
} Termination;

/* Runs it in a process group of its own, which does not outlive the call. Returns 0, or the errno
 * for which it could not be started. */
int process_run(const Invocation *invocation, double timeout_seconds, Termination *termination);

/* A program that is loaded once, and forked for each run. To load LLVM takes several times as long
 * as to compile a few functions. */
typedef struct Process ForkServer;

/* NULL if the program cannot serve, as when it is linked statically; it may have run then. A file
 * is written to `folder`, and is not needed after the call. The invocation has no `output`. */
ForkServer *fork_server_start(const Invocation *invocation, const char *folder,
                              double timeout_seconds);
/* As process_run. False if the server has gone, and then the termination says nothing. */
bool fork_server_run(ForkServer *server, double timeout_seconds, Termination *termination);
void fork_server_stop(ForkServer *server);

/* Kills every program that is running. The calls that run them, and any later ones, never return.
 */
void process_abandon_all(void);
