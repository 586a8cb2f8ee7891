/* input.h: the files that one run of the gate reads, each with the way to its lowering. */
#pragma once

#include "gate/driver/tool.h"

typedef enum {
    LANGUAGE_IR,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_RUST,
    /* Assembly or an object file, which has no meaning but what a specification gives it. */
    LANGUAGE_MACHINE,
} Language;

/* By the file's extension. Any that it does not know is IR. */
Language language_of(const char *path);
bool is_compilation_database(const char *path);

/* It owns all that it points to. */
typedef struct {
    /* As reports call it: a path from the working folder. */
    char *name;
    /* As the compiler is given it, in the compiler's folder. */
    char *path;
    /* The operand that stands for it: its name, or the database that lists it. */
    char *operand;
    Language language;
    /* At most one is set: the compiler, or the path of what it wrote earlier. */
    Tool *compiler;
    char *lowered_path;
    /* The shortest end of its absolute path that no other input's has: mostly its last component.
     */
    char *short_name;
    /* Where a build compiles one file in several ways, " (2)" and so on; or else "". Reports put it
     * after the name, and it ends the short name. */
    char occurrence[sizeof " (4294967295)"];
} GateInput;

void gate_input_free(GateInput *input);

typedef struct {
    /* NULL-terminated, as are the next two, which may be NULL. */
    const char *const *operands;
    /* One for each operand. */
    const char *const *lowered_paths;
    /* Globs: a file is left out if one matches its name, or the name's end after a '/'. */
    const char *const *excluded;
    /* The operands are those paths themselves, and only a specification gives them a meaning. */
    bool are_outputs;
    /* May be NULL. For a database it replaces the program of each command. */
    const Tool *compiler;
} InputRequest;

/* Of GateInput, in the order given; at least one. Appends to `left_out`, which owns its strings,
 * each file of a database that is neither C nor C++. */
GPtrArray *gate_inputs_new(const InputRequest *request, GPtrArray *left_out, GError **error);
