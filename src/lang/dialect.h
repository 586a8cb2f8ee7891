/* dialect.h: the languages in which tests are written, and the models that each runs under. */
#pragma once

#include "cat/model.h"
#include "program/program.h"

typedef struct {
    /* For messages: "PTX litmus". */
    const char *name;
    /* NULL-terminated: the words that open a test, such as "PPC". NULL for LLVM IR. */
    const char *const *headers;
    /* NULL-terminated: the built-in models that make sense, the default first. */
    const char *const *models;
    /* The caller owns the result. Called on any thread. */
    Program *(*read)(const Source *source, GError **error);
} Dialect;

/* By the file's first word, or as LLVM IR. NULL, with an error, if it is no test. */
const Dialect *dialect_of(const Source *source, GError **error);
/* NULL-terminated. */
const Dialect *const *dialect_all(void);

typedef struct {
    const Model *model;
    /* For CheckOptions. */
    const SourceMapping *mapping;
} Pairing;

/* The model `name`, or the default if that is NULL, made ready for `program`. A source program
 * runs through the mapping of the model's family, if that has one. A pairing that makes no sense
 * is an error that says what would work. */
bool dialect_pair(const Dialect *dialect, const Program *program, ModelLibrary *library,
                  const char *name, Pairing *pairing, GError **error);
