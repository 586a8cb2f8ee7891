/* table.h: litmus tests whose threads are the columns of a table of instructions. */
#pragma once

#include "syntax/asm.h"
#include "syntax/litmus.h"

typedef struct {
    LitmusSyntax litmus;
    const AsmSyntax *assembly;

    /* The register that the initial state or the condition calls `name`, or NULL if the target has
     * none. The result is a register; or its low part, which is initialised by zero-extension; or a
     * constant, for a zero register. `*key` starts as `name`: set it, in the thread's arena, if
     * herd prints another ("x10" for "a0"). Symbolic registers never come here: they are
     * `thread_register(thread, "%x0", 64)`. */
    const Expr *(*find_register)(Thread *thread, const char *name, const char **key);
    /* How many low bits of a register the condition sees, as a signed number, unless the initial
     * state gives it a type. 0 for all. */
    unsigned untyped_register_bits;
    /* Tests may ask for herd's system-level features, which are then refused by name. */
    bool has_system_variants;

    /* Decodes one column, normally by setting up the decoder's state and calling asm_decode. The
     * thread's registers have their initial values already. `litmus_address` resolves an operand
     * that names a location. */
    bool (*decode_thread)(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error);
    /* May be NULL. Reads what stands between the initial state and the headings. */
    void (*read_after_initial_state)(Litmus *litmus);
} TableDialect;

/* A Dialect's `read` is one call of this. The caller owns the result. */
Program *table_read(const TableDialect *dialect, const Source *source, GError **error);
