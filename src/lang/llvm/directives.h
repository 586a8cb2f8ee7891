/* directives.h: the comments that make a module a test. For this folder. */
#pragma once

#include "lang/llvm/module.h"
#include "lang/llvm/outline.h"
#include "syntax/question.h"

/* Reads the name, the scope tree, the question and the expectations into a program that has all
 * its threads. `error` must not be NULL. */
bool directives_read(const Outline *outline, Program *program, const NameResolver *names,
                     GError **error);

/* The numbering that an "opencl-numbering:" directive chooses. It is needed before the threads are
 * imported, and stays as it is if there is no such directive. */
bool directives_read_numbering(const Outline *outline, OpenclNumbering *numbering, GError **error);
