/* junit.h: what all JUnit reports share. Every text may be any bytes. */
#pragma once

#include <glib.h>

typedef struct {
    const char *class_name;
    const char *name;
    /* "failure", "error" or "skipped"; NULL if it passed. */
    const char *element;
    /* The first may be NULL. */
    const char *type;
    const char *message;
    const char *body;
} JunitCase;

typedef struct {
    const char *name;
    unsigned tests;
    unsigned failures;
    unsigned errors;
    unsigned skipped;
} JunitSuite;

void junit_add_case(GString *cases, const JunitCase *test);
/* The caller frees it. */
char *junit_of_suite(const JunitSuite *suite, const char *cases);
