/* attributes.h: what attributes and metadata promise about a function's use of memory. Those that
 * constrain a single value are part of the function as it is imported. */
#pragma once

#include "lang/llvm/module.h"

typedef struct {
    uint64_t first;
    uint64_t end;
} ByteRange;

typedef struct {
    bool may_read;
    bool may_write;
} Effects;

/* Of one part of one parameter. */
typedef struct {
    /* So many bytes can be read there; if `may_be_null`, only if it is not null. */
    uint64_t dereferenceable_bytes;
    bool may_be_null;
    bool is_noalias;
    /* Nobody reads what it points to once the function has returned. */
    bool is_dead_on_return;
    Effects effects;
    bool may_be_stored;
    bool may_be_returned;
    /* Something about its address may reach a result or a store. */
    bool may_be_revealed;
    /* The function writes these bytes before it reads them or returns. */
    const ByteRange *initialised;
    unsigned initialised_count;
} ParameterPromises;

typedef struct {
    /* On memory that it reaches through no argument. */
    Effects other_effects;
    bool is_nosync;
    bool is_noreturn;
    bool will_return;
    bool must_progress;
    bool is_null_valid;
    bool has_noundef_result;
    /* As many as signature_part_count. */
    const ParameterPromises *parameters;
} FunctionPromises;

/* The parameters live in `arena`. */
FunctionPromises ir_function_promises(const IrModule *module, const IrFunction *function,
                                      Arena *arena);

/* The name of an attribute, a flag or a kind of metadata that `output` has more often than
 * `source`, and that nothing checks; or NULL. The caller frees it. */
char *ir_unchecked_promise(const IrModule *source_module, const IrFunction *source,
                           const IrModule *output_module, const IrFunction *output);

/* Static: an attribute that `output` or one of its callees has gained, and that an unknown callee
 * could break; or NULL. */
const char *ir_promise_about_calls(const IrModule *source_module, const IrFunction *source,
                                   const IrModule *output_module, const IrFunction *output);

/* The rest take instructions that were imported from `module`. */

/* False if type-based or scoped alias metadata says that the two accesses never overlap. */
bool ir_may_alias(const IrModule *module, const Instr *one, const Instr *other);
/* How many bytes can be read where a loaded pointer points, unless it is null. */
uint64_t ir_dereferenceable_bytes(const IrModule *module, const Instr *load);
/* Whether the access has metadata of that kind, such as "invariant.load". */
bool ir_has_metadata(const IrModule *module, const Instr *access, const char *kind);
/* Whether it comes from a function that `function` calls, and that has a noalias parameter. */
bool ir_is_in_noalias_callee(const IrModule *module, const IrFunction *function,
                             const Instr *access);
/* Whether the value of a load is frozen, so that all uses see one value even in a race. */
bool ir_is_frozen(const IrModule *module, const Instr *load);
/* Static: "umax" for an atomicrmw, and NULL for anything else. */
const char *ir_rmw_name(const Instr *access);
