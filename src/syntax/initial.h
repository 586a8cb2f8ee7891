/* initial.h: the initial state of a litmus test. */
#pragma once

#include "syntax/litmus.h"

/* Reads from "{" to "}". */
bool initial_state_read(Litmus *litmus);
