#define _GNU_SOURCE /* MAP_ANONYMOUS needs it. */

#include "cli/supervisor.h"

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CAUSE_BYTES = 200 };

/* What a child leaves for its parent. The kept bytes follow, and then a flag for each input. */
typedef struct {
    /* Why it gave up, or "". */
    char cause[MAX_CAUSE_BYTES];
    int inputs_begun;
    alignas(max_align_t) char rest[];
} Shared;

struct Supervisor {
    size_t input_count;
    Shared *shared;
    bool *is_running;
    /* By input. The parent sets them, and a child inherits them. */
    bool *is_suspect;
    char **causes;
    GMutex lock;
};

static volatile sig_atomic_t child;

static void give_up(const char *domain, GLogLevelFlags level G_GNUC_UNUSED, const char *message,
                    void *context)
{
    Supervisor *supervisor = context;
    g_mutex_lock(&supervisor->lock);
    /* GLib's own fatal errors are failures to allocate. */
    g_strlcpy(supervisor->shared->cause, domain ? "out of memory" : message, MAX_CAUSE_BYTES);
    _exit(EXIT_UNDECIDED);
}

static void pass_on(int number)
{
    kill(child, number);
}

/* Returns the child's wait status. A signal to stop goes to the child, which cleans up. */
static int wait_for_child(const sigset_t *stopping, const sigset_t *usual)
{
    struct sigaction before[NSIG];
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(stopping, number) == 1)
            sigaction(number, &(struct sigaction){.sa_handler = pass_on}, &before[number]);
    }
    sigprocmask(SIG_SETMASK, usual, NULL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(stopping, number) == 1)
            sigaction(number, &before[number], NULL);
    }
    return status;
}

/* Returns false in the child. */
static bool run_child(int *status)
{
    static const int stops[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t stopping, usual;
    sigemptyset(&stopping);
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
        sigaddset(&stopping, stops[i]);
    sigprocmask(SIG_BLOCK, &stopping, &usual);
    pid_t parent = getpid();
    child = fork();
    if (child < 0)
        g_error("cannot start a process: %s", g_strerror(errno));
    if (child > 0) {
        *status = wait_for_child(&stopping, &usual);
        return true;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_UNDECIDED);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return false;
}

/* NULL if the child finished, or was told to stop. Z3 and LLVM abort when they cannot allocate. */
static char *cause_of_death(const Shared *shared, int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (*shared->cause)
        return g_strdup(shared->cause);
    if (number == SIGKILL)
        return g_strdup("killed, most likely for lack of memory");
    if (number == SIGABRT || number == SIGSEGV || number == SIGBUS)
        return g_strdup_printf("%s, for lack of memory or else by a bug", g_strsignal(number));
    return NULL;
}

static G_NORETURN void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

/* Returns whether any input may be to blame. One that was alone may still have found the memory
 * taken by those before it, so it gets a second try unless it was the first. */
static bool blame(Supervisor *supervisor, const char *cause)
{
    bool is_blamed = false;
    for (size_t i = 0; i < supervisor->input_count; i++) {
        if (!supervisor->is_running[i])
            continue;
        if (supervisor->is_suspect[i] || supervisor->shared->inputs_begun == 1)
            supervisor->causes[i] = g_strdup(cause);
        supervisor->is_running[i] = false;
        supervisor->is_suspect[i] = is_blamed = true;
    }
    *supervisor->shared->cause = '\0';
    supervisor->shared->inputs_begun = 0;
    return is_blamed;
}

Supervisor *supervisor_start(size_t input_count, size_t kept_bytes)
{
    static Supervisor supervisor;
    Shared *shared = mmap(NULL, sizeof(Shared) + kept_bytes + input_count * sizeof(bool),
                          PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        g_error("%s", g_strerror(errno));
    supervisor = (Supervisor){input_count, shared, (bool *)(shared->rest + kept_bytes),
                              g_new0(bool, input_count), g_new0(char *, input_count)};
    /* If it were ignored, the child's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    for (int status; run_child(&status);) {
        g_autofree char *cause = cause_of_death(shared, status);
        if (!cause)
            end_like(status);
        if (!blame(&supervisor, cause)) {
            fprintf(stderr, "fenceline: error: cannot go on: %s\n", cause);
            _exit(EXIT_UNDECIDED);
        }
    }
    GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;
    g_log_set_handler(NULL, fatal, give_up, &supervisor);
    g_log_set_handler("GLib", fatal, give_up, &supervisor);
    return &supervisor;
}

void *supervisor_kept(const Supervisor *supervisor)
{
    return supervisor->shared->rest;
}

bool supervisor_suspects(const Supervisor *supervisor, size_t index)
{
    return supervisor->is_suspect[index];
}

bool supervisor_begin(Supervisor *supervisor, size_t index, const char *path, GError **error)
{
    if (supervisor->causes[index])
        return fail_in(error, ERROR_MEMORY, path, "given up: %s", supervisor->causes[index]);
    g_atomic_int_inc(&supervisor->shared->inputs_begun);
    supervisor->is_running[index] = true;
    return true;
}

void supervisor_end(Supervisor *supervisor, size_t index)
{
    supervisor->is_running[index] = false;
}

GMutex *supervisor_lock(Supervisor *supervisor)
{
    return &supervisor->lock;
}
