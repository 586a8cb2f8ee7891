/* kernel.h: what the C front end does differently for a test of the Linux kernel's. */
#pragma once

#include "lang/c/linux/linux.h"
#include "lang/c/parser.h"

struct Kernel {
    LinuxOptions options;
    /* The test has used a name that only this dialect has. */
    bool is_recognised;
    /* It has called a macro, whose name C may have too, as it does atomic_fetch_add. */
    bool calls_macro;
    /* It has a spinlock or SRCU. */
    bool has_locks;
    /* It adds to a pointer. */
    bool has_offsets;
};

/* What herd, which has no types, takes any value for. */
extern const ValueType linux_word;

/* dialect.c */

/* As type_accept. `kernel` is a Kernel. */
bool linux_accept_type(void *kernel, Scanner *scanner, ValueType *type);

/* expansion.c */

/* Reads a parameter of the macro being expanded, or one of herd's primitives, if `name` is one. */
bool linux_accept_name(CParser *parser, const char *name, Position position, Operand *result);
/* Reads the arguments, after the '('. */
Operand linux_read_macro_call(CParser *parser, const char *name, Position position);
/* In a macro's body, the position of the call in the test; elsewhere `position`. */
Position linux_position_in_test(const CParser *parser, Position position);

/* primitive.c */

/* Reads the tag and the arguments of `__load` or one of its kin, if `name` is one. */
bool linux_accept_primitive(CParser *parser, const char *name, Position position, Operand *result);

/* control.c */

/* Limits the control dependencies of a finished thread to the statements that a branch decides. */
void linux_limit_control(CParser *parser);
