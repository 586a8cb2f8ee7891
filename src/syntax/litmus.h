/* litmus.h: the envelope of a litmus test, which is all of it but the threads' code.
 *
 * A dialect calls litmus_read_prelude, reads the threads from `scanner`, and calls litmus_finish.
 * Column-table dialects have table.h do that for them. Everything fails through `scanner`. */
#pragma once

#include "syntax/question.h"
#include "syntax/value.h"

typedef struct Litmus Litmus;

typedef struct {
    const Vocabulary *vocabulary;
    /* May be NULL. Reads the rest of an entry of the initial state that starts "NAME @", and adds
     * the object itself. */
    void (*read_annotated_location)(Litmus *litmus, const char *name, Position position);
    /* May be NULL. Whether code is next, in a dialect whose code may come before the initial state.
     * The prelude stops there, and leaves the initial state to the dialect. */
    bool (*sees_code)(Scanner ahead);
    /* May be NULL. Takes the place of type_accept, and is given `context`. */
    bool (*accept_type)(void *context, Scanner *scanner, ValueType *type);
    void *context;
} LitmusSyntax;

/* An entry of the initial state that is about a register. */
typedef struct {
    const char *name;
    Position position;
    /* A symbolic register, such as "%x0", is in every thread; its name keeps the '%'. */
    bool is_symbolic;
    unsigned thread;
    bool has_type;
    ValueType type;
    bool has_value;
    Bits value;
} RegisterEntry;

/* What is known of a location besides its Object. */
typedef struct {
    Object *object;
    /* Unless it is an array or a float it has 8 bytes, so that an access of any size fits. */
    bool has_type;
    /* Of its elements, if it is an array. */
    ValueType type;
    bool is_array;
    /* The initial value of a location without a type, if that is a float. */
    bool starts_as_float;
    /* An entry of the initial state has given it a value. */
    bool is_initialised;
    /* The type is from the initial state. */
    bool is_declared;
} Location;

struct Litmus {
    Program *program;
    Scanner scanner;
    const LitmusSyntax *syntax;
    /* The file's first word. */
    const char *header;
    /* Of RegisterEntry. */
    GArray *registers;
    /* From a name to its Location. */
    GHashTable *locations;
    /* Some initial value is an address, so observed values may be. */
    bool has_addresses;
    /* If set, the question may name only locations that the test has mentioned already. */
    bool refuses_new_locations;
};

/* `error` must not be NULL. */
Litmus *litmus_new(const Source *source, const LitmusSyntax *syntax, GError **error);
void litmus_free(Litmus *litmus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Litmus, litmus_free)

/* Reads from the header to the end of the initial state, and the `expect` directives in all the
 * file's comments. */
bool litmus_read_prelude(Litmus *litmus);

/* As type_accept, with the types of the dialect. */
bool litmus_accept_type(const Litmus *litmus, Scanner *scanner, ValueType *type);

/* The location of that name, made on first use, since tests need not declare them. NULL after a
 * failure. */
Location *litmus_location(Litmus *litmus, const char *name, Position position);
/* Adds a location of that many bytes. NULL after a failure. */
Location *litmus_add_location(Litmus *litmus, const char *name, uint64_t bytes, Position position);
/* Its address, 64 bits wide. Never NULL: after a failure it is 0. */
const Expr *litmus_address(Litmus *litmus, const Thread *thread, const char *name,
                           Position position);
/* What the initial state says of a register, or NULL. */
const RegisterEntry *litmus_register_entry(const Litmus *litmus, unsigned thread, const char *name);

/* Whether the threads' code is over. */
bool litmus_code_ends(Litmus *litmus);

/* Reads the scope tree and the question, to the end of the file. `find_register` and `context` are
 * those of a NameResolver. The caller owns the result, which is NULL after any failure. */
Program *litmus_finish(Litmus *litmus,
                       bool (*find_register)(void *context, Thread *thread, const char *name,
                                             Observable *observable),
                       void *context);
