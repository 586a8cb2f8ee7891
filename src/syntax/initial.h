/* initial.h: the initial state of a litmus test. */
#pragma once

#include "syntax/litmus.h"

/* Reads from "{" to "}". */
bool initial_state_read(Litmus *litmus);
/* Reads one entry, such as "int x = 1, y", up to its ';'. */
void initial_entry_read(Litmus *litmus);
/* Reads "aliases OTHER", and makes `name` another name for that location's memory. */
void initial_alias_read(Litmus *litmus, const char *name, Position position,
                        bool shares_virtual_address);
