#define _GNU_SOURCE /* vfork, execvpe, pipe2 and closefrom need it. */
#include "gate/driver/process/process.h"

#include "base/embedded.h"
#include "base/lock.h"
#include "gate/driver/process/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_PRINTED_BYTES = 1 << 24,
    POLL_MILLISECONDS = 20,
    EXIT_POLL_MICROSECONDS = 300,
    /* LLVM writes a message word by word, and waking for each costs more than the message. */
    GATHER_MICROSECONDS = 1000,
    ABORT_GRACE_MILLISECONDS = 500,
    /* A server answers at once, unless the machine is very busy. */
    REPLY_MILLISECONDS = 5000,
};

extern const EmbeddedFile fork_server_embedded_files[];

typedef struct Process {
    /* Each is the leader of a process group, or 0. The second is a server's run in progress. */
    pid_t child;
    pid_t fork;
    int pipe;
    /* -1 unless it is a server. */
    int socket;
} Process;

/* The lock is held while a process is made, so process_abandon_all misses none. */
static GMutex processes_lock;
static GSList *processes;

void invocation_clear(Invocation *invocation)
{
    g_strfreev(invocation->words);
    g_strfreev(invocation->environment);
}

/* Ends whole groups, since a wrapper script may have started the real compiler. */
static int reap(Process *process)
{
    int status = 0;
    if (process->fork)
        kill(-process->fork, SIGKILL);
    if (process->child) {
        kill(-process->child, SIGKILL);
        while (waitpid(process->child, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    return status;
}

void process_abandon_all(void)
{
    g_mutex_lock(&processes_lock);
    for (GSList *link = processes; link; link = link->next)
        reap(link->data);
}

/* Runs in the parent's memory, so it makes only system calls. It returns only if it fails. */
static void become_program(const char *program, const Invocation *invocation, int pipe, int socket)
{
    static const int defaulted[] = {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(defaulted); i++)
        signal(defaulted[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(pipe, STDERR_FILENO);
    fcntl(STDERR_FILENO, F_SETFD, 0);
    if (socket >= 0) {
        dup2(socket, FORK_SERVER_SOCKET);
        fcntl(FORK_SERVER_SOCKET, F_SETFD, 0);
    }
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(invocation->output ? open(invocation->output, O_WRONLY | O_CREAT, 0600) : STDERR_FILENO,
         STDOUT_FILENO);
    closefrom((socket >= 0 ? FORK_SERVER_SOCKET : STDERR_FILENO) + 1);
    if (!invocation->directory || chdir(invocation->directory) == 0)
        execvpe(program, invocation->words, invocation->environment);
}

/* GLib would fork, and copying the page tables of a large run takes a third as long as a compiler
 * does. posix_spawn does not, but can neither tie the child's life to ours nor limit its core
 * files. Returns an errno, or 0. Either way the process is to be finished. */
static int start(Process *process, const char *program, const Invocation *invocation, int socket)
{
    LOCK_FOR_SCOPE(&processes_lock);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    volatile int failure = 0;
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t child = vfork();
    if (child == 0) {
        become_program(program, invocation, ends[1], socket);
        failure = errno;
        _exit(EXIT_FAILURE);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (child < 0)
        failure = errno;
    close(ends[1]);
    process->child = MAX(child, 0);
    process->pipe = ends[0];
    processes = g_slist_prepend(processes, process);
    return failure;
}

/* Returns its wait status. */
static int finish(Process *process)
{
    LOCK_FOR_SCOPE(&processes_lock);
    processes = g_slist_remove(processes, process);
    if (process->pipe >= 0)
        close(process->pipe);
    return reap(process);
}

static bool is_readable(int descriptor, int milliseconds)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

/* A child stays a zombie, so that its number still names its group and no other. Of a server, this
 * tells whether it has replied or gone. */
static bool has_ended(const Process *process)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0 || (process->socket >= 0 && is_readable(process->socket, 0));
}

/* Collects what it prints until it ends. False if the time runs out first. */
static bool follow(const Process *process, double seconds, GString *printed)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(MIN(seconds, 1e9) * G_USEC_PER_SEC);
    bool is_open = true;
    while (g_get_monotonic_time() < deadline) {
        bool ended = has_ended(process);
        struct pollfd ready[] = {{.fd = process->pipe, .events = POLLIN},
                                 {.fd = process->socket, .events = POLLIN}};
        if (is_open && poll(ready, 2, ended ? 0 : POLL_MILLISECONDS) > 0 && ready[0].revents) {
            char buffer[4096];
            ssize_t count = read(process->pipe, buffer, sizeof buffer);
            is_open = count > 0;
            if (is_open && printed->len < MAX_PRINTED_BYTES)
                g_string_append_len(printed, buffer, count);
            if (is_open && !ended && (size_t)count < sizeof buffer)
                g_usleep(GATHER_MICROSECONDS);
        } else if (ended) {
            return true;
        } else if (!is_open) {
            g_usleep(EXIT_POLL_MICROSECONDS);
        }
    }
    return has_ended(process);
}

/* Fills in all of the termination but its status. */
static void await_run(const Process *process, double timeout_seconds, Termination *termination)
{
    termination->timed_out = !follow(process, timeout_seconds, termination->printed);
    if (termination->timed_out) {
        /* An LLVM tool answers this signal by naming the function that it is stuck in. */
        kill(-(process->fork ? process->fork : process->child), SIGABRT);
        follow(process, ABORT_GRACE_MILLISECONDS / 1e3, termination->printed);
    }
    termination->is_printed_cut = termination->printed->len >= MAX_PRINTED_BYTES;
}

int process_run(const Invocation *invocation, double timeout_seconds, Termination *termination)
{
    Process process = {.pipe = -1, .socket = -1};
    int failure = start(&process, invocation->words[0], invocation, -1);
    if (!failure)
        await_run(&process, timeout_seconds, termination);
    termination->status = finish(&process);
    return failure;
}

static bool receive(const ForkServer *server, int *message)
{
    return is_readable(server->socket, REPLY_MILLISECONDS) &&
           recv(server->socket, message, sizeof *message, 0) == sizeof *message;
}

ForkServer *fork_server_start(const Invocation *invocation, const char *folder,
                              double timeout_seconds)
{
    const EmbeddedFile *embedded = fork_server_embedded_files;
    const char *name = invocation->words[0];
    g_autofree char *program = strchr(name, '/') ? g_strdup(name) : g_find_program_in_path(name);
    g_autofree char *library = g_build_filename(folder, embedded->path, NULL);
    int ends[2];
    /* A library that the user preloads may be there to see each start of the program. */
    if (!program || g_environ_getenv(invocation->environment, "LD_PRELOAD") ||
        !g_file_set_contents_full(library, embedded->text, (gssize)embedded->length,
                                  G_FILE_SET_CONTENTS_NONE, 0700, NULL) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    GStrv environment = g_strdupv(invocation->environment);
    environment = g_environ_setenv(environment, "LD_PRELOAD", library, true);
    environment = g_environ_setenv(environment, FORK_SERVER_PROGRAM, program, true);
    g_auto(Invocation) serving = {g_strdupv(invocation->words), environment, invocation->directory};

    ForkServer *server = g_new(ForkServer, 1);
    *server = (ForkServer){.pipe = -1, .socket = ends[0]};
    int failure = start(server, program, &serving, ends[1]);
    close(ends[1]);
    g_autoptr(GString) printed = g_string_new(NULL);
    int ready;
    if (failure || !follow(server, timeout_seconds, printed) || !receive(server, &ready))
        g_clear_pointer(&server, fork_server_stop);
    return server;
}

static bool start_fork(ForkServer *server)
{
    LOCK_FOR_SCOPE(&processes_lock);
    return send(server->socket, "", 1, MSG_NOSIGNAL) == 1 && receive(server, &server->fork);
}

static void end_fork(ForkServer *server)
{
    LOCK_FOR_SCOPE(&processes_lock);
    kill(-server->fork, SIGKILL);
    server->fork = 0;
}

bool fork_server_run(ForkServer *server, double timeout_seconds, Termination *termination)
{
    if (!start_fork(server))
        return false;
    await_run(server, timeout_seconds, termination);
    end_fork(server);
    /* What it printed last must not be taken for the next run's. */
    return follow(server, REPLY_MILLISECONDS / 1e3, termination->printed) &&
           receive(server, &termination->status);
}

void fork_server_stop(ForkServer *server)
{
    /* Given the time to wait for its last fork, it leaves no zombie. */
    shutdown(server->socket, SHUT_WR);
    is_readable(server->socket, REPLY_MILLISECONDS);
    finish(server);
    close(server->socket);
    g_free(server);
}
