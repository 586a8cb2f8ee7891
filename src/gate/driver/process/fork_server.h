/* fork_server.h: what process.c and the library that it preloads into a compiler agree on.
 *
 * They talk over a socket that keeps messages apart. The server first sends one int, to say that it
 * is ready. It answers each NUL byte with two more: the number of a new fork, which leads a process
 * group, and that fork's wait status once it has ended. The number names no other process until the
 * next byte is sent. The server ends at any other message, or when the socket is closed. */
#pragma once

enum { FORK_SERVER_SOCKET = 3 };

/* This variable holds the path of the program that is to serve. */
#define FORK_SERVER_PROGRAM "FENCELINE_FORK_SERVER"
