/* command.h: what the words of a compiler's command say. `compiler` may always be NULL. */
#pragma once

#include "gate/driver/tool.h"

/* Each gives what the command names last, which it owns; or NULL. */
const char *command_triple(const Tool *compiler);
const char *command_architecture(const Tool *compiler);
const char *command_abi(const Tool *compiler);
/* What -x says; or "c++" for a driver such as g++, which takes every file for that. */
const char *command_language(const Tool *compiler);

/* Adds the options that change what C or C++ means, such as -D and -I. */
void command_add_language_options(const Tool *compiler, GStrvBuilder *options);
