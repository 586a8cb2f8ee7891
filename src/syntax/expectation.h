/* expectation.h: the `expect` directives in the comments of a litmus test. */
#pragma once

#include "syntax/question.h"

/* Reads every directive in the scanner's source, without moving the scanner. */
bool expectations_read_all(Scanner *scanner, Program *program);
