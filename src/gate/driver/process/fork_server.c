/* fork_server.c: a library that stops a program before its main function, and forks it for each
 * run. The technique is that of Michal Zalewski's fuzzer, AFL. */
#define _GNU_SOURCE /* W_EXITCODE needs it. */
#include "fork_server.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A launcher that ignores LD_PRELOAD passes it on to a program that it starts. That one must not
 * serve, since the launcher's own work on the input would be left out of every run. A fork has only
 * the thread that made it, so a program that has started others cannot serve either. */
static bool may_serve(void)
{
    const char *meant = getenv(FORK_SERVER_PROGRAM);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const char *running = (const char *)getauxval(AT_EXECFN);
    return meant && running && !strcmp(meant, running) && __libc_single_threaded;
}

static void reply(int message)
{
    if (send(FORK_SERVER_SOCKET, &message, sizeof message, MSG_NOSIGNAL) != sizeof message)
        _exit(EXIT_FAILURE);
}

/* The fork stays a zombie, so that its number still names its group. */
static int await_status(pid_t child)
{
    siginfo_t info;
    while (waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT) != 0)
        if (errno != EINTR)
            _exit(EXIT_FAILURE);
    return info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0)
                                      : W_EXITCODE(0, info.si_status);
}

/* Only the forks return, and so go on to the program. */
__attribute__((constructor)) static void serve(void)
{
    if (!may_serve())
        _exit(EXIT_FAILURE);
    unsetenv(FORK_SERVER_PROGRAM);
    unsetenv("LD_PRELOAD");
    reply(0);
    pid_t server = getpid();
    for (pid_t child = 0;;) {
        char request;
        bool is_asked = recv(FORK_SERVER_SOCKET, &request, 1, 0) == 1 && request == '\0';
        if (child)
            waitpid(child, NULL, 0);
        child = is_asked ? fork() : -1;
        if (child < 0)
            _exit(EXIT_SUCCESS);
        /* Both make the group, so that it is there whichever goes on first. */
        setpgid(child, child);
        if (child == 0)
            break;
        reply(child);
        reply(await_status(child));
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server)
        _exit(EXIT_FAILURE);
    close(FORK_SERVER_SOCKET);
}
