/* partners.h: the operations that contexts are made of, each with its lowering by the reference
 * mapping or by a second compiler. */
#pragma once

#include "gate/order/skeleton.h"

typedef struct {
    Operation operation;
    /* The operation as a function of IR, and its lowering. */
    Subject subject;
    /* Its shortest run, with one location and at most one token. */
    Skeleton *skeleton;

    IrModule *owned_module;
    Lowered *owned_lowered;
} Partner;

/* Thread-safe. Each operation is lifted when it is first asked for. */
typedef struct Partners Partners;

/* Borrows `options`. */
Partners *partners_new(const JudgeOptions *options);
void partners_free(Partners *partners);
const Partner *partners_get(Partners *partners, const Operation *operation, GError **error);
/* The same by the reference mapping, even where another compiler lowers the contexts. */
const Partner *partners_get_reference(Partners *partners, const Operation *operation,
                                      GError **error);

/* IR has that ordering for that kind. */
bool operation_is_legal(const Operation *operation);
/* Of Operation: all that contexts may ask of the target, on 4 bytes. */
GArray *partner_operations(const Target *target);
/* The caller frees these. "load acquire workgroup local"; a module in which the function
 * partner_name does the operation. */
char *partner_description(const Operation *operation);
char *partner_name(const Operation *operation);
char *partner_module(const Target *target, const Operation *operations, unsigned count);
/* The operation as an instruction of IR, without a result. `value` may be NULL if it takes none. */
void partner_append_instruction(GString *text, const char *syncscope, const Operation *operation,
                                const char *pointer, const char *value);
