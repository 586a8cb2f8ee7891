/* question.h: herd's `locations`, `filter`, `exists`, `~exists` and `forall`, and `expect`.
 *
 * These read from any scanner, so a dialect may keep them in comments. They fail through it. */
#pragma once

#include "base/scanner.h"
#include "program/program.h"

/* What the names in a condition mean. Each function returns false if there is no such thing; it may
 * fail through the scanner's error first, to give a better message. `observable` arrives with its
 * position, thread and key set, and FORMAT_SIGNED. */
typedef struct {
    /* Sets `value`, and the format. May replace the key, if the register has a canonical name. */
    bool (*find_register)(void *context, Thread *thread, const char *name, Observable *observable);
    /* Sets `object`, and the format. Also finds the objects that pointer values name. */
    bool (*find_location)(void *context, const char *name, Observable *observable);
    void *context;
} NameResolver;

/* Reads "1:" or "P1:", if that is next. */
bool thread_prefix_accept(Scanner *scanner, uint64_t *thread);

/* Whether one of the five clauses is next. */
bool question_is_next(Scanner *scanner);
/* Reads one clause and any ';' after it, into a program that has all its threads. A second
 * condition or filter is an error. Names may hold the scanner's `name_extras`, or be quoted; after
 * the colon, a register may start with '%' or a digit. A leading '%' is not part of the name. */
bool question_read_clause(Scanner *scanner, Program *program, const NameResolver *names);
/* Call once, after the last clause: puts the observables in herd's order. */
void question_finish(Program *program);

/* Reads "MODEL Never|Sometimes|Always [race|race-free]", which follows "expect:", up to the
 * scanner's end. */
bool expectation_read(Scanner *scanner, Program *program);
