/* module.h: a verified LLVM module, and its functions as neutral instructions.
 *
 * Several threads may use one module at once. */
#pragma once

#include "lang/call.h"

/* What the integers in the order arguments of OpenCL builtins mean. */
typedef enum { NUMBERING_CLANG, NUMBERING_SPIR } OpenclNumbering;

/* Zeroed, it holds the defaults. */
typedef struct {
    OpenclNumbering numbering;
    /* If set, a valid data layout for a module that names none, as a compiler would supply. */
    const char *data_layout;
    bool keeps_debug_info;
} IrOptions;

typedef struct IrModule IrModule;

/* A function that the module defines. The module owns it. */
typedef struct {
    unsigned index;
    /* Only the name is filled in if `unsupported` is set. */
    Signature signature;
    /* Why the signature is beyond Fenceline (an i128, byval, varargs), or NULL. */
    const char *unsupported;
    /* Of the word "define". */
    Position position;
    /* From "define" to the closing brace. */
    const char *text;
    /* It has internal, private or available_externally linkage, so a compiler may drop it or
     * change how it is called. */
    bool is_internal;
    /* As C++'s inline functions and templates are, it is emitted only where it is needed. */
    bool is_inline;
    /* Something other than a direct call uses it: a table of virtual functions, say. */
    bool is_address_taken;
    /* It, or a function of the module that it calls, holds an atomic operation, a fence, or inline
     * assembly that may be either. */
    bool has_atomics;
    /* It is another name for the function at `index`, whose text it has. */
    bool is_alias;
} IrFunction;

bool ir_is_bitcode(const Source *source);

/* Reads text or bitcode, and verifies it. `options` may be NULL. Takes a reference to `source`.
 * Positions borrow from the module, so it must outlive the programs that it is imported into. */
IrModule *ir_module_read(const Source *source, const IrOptions *options, GError **error);
void ir_module_free(IrModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrModule, ir_module_free)

/* What positions point into: the file itself or, for bitcode, its disassembly. */
const Source *ir_module_source(const IrModule *module);
/* "" if the module names none. */
const char *ir_module_triple(const IrModule *module);
/* The module flag "target-abi", or "". */
const char *ir_module_abi(const IrModule *module);
bool ir_module_is_big_endian(const IrModule *module);
/* The data layout that it names, if its pointers have fewer than 64 bits; or else NULL. */
const char *ir_module_narrow_layout(const IrModule *module);

/* In the order of the text. */
unsigned ir_module_function_count(const IrModule *module);
const IrFunction *ir_module_function(const IrModule *module, unsigned index);
/* Of IrFunction: the external aliases of functions. They are found by name too. */
const GPtrArray *ir_module_aliases(const IrModule *module);
/* NULL if the module does not define it. */
const IrFunction *ir_module_find_function(const IrModule *module, const char *name);

/* The module's text with only those functions and what they call. It is cut from the text as it
 * was written, so any compiler that reads the whole reads this too. A function that is named
 * outside any function stays, with an empty body. The caller frees the result. */
char *ir_module_extract(const IrModule *module, const IrFunction *const *functions, unsigned count);

/* Appends one run of `function` to the call's thread, with calls inlined, and sets the call's
 * results. Control reaches the end of what is appended when the function returns. The arguments
 * are zero-extended or truncated to the parameters' widths.
 *
 * - A global variable becomes the Object of its name, which is added unless the program has it.
 * - An alloca becomes registers or a private Object. One whose address escapes is refused.
 * - Atomic operations, fences and plain accesses have an Ordering and the tags of
 *   source_vocabulary. Atomic operations and fences have a scope.
 * - Values have a ValueState, and undefined behaviour is an INSTR_FAULT, but for that of accesses
 *   to memory that is misaligned, missing or promised not to alias.
 *
 * What Fenceline does not model is an ERROR_UNSUPPORTED, after which the thread is of no use. */
bool ir_import(const IrModule *module, const IrFunction *function, Call *call, GError **error);

/* The address space of the pointer through which an imported instruction accesses memory. It is
 * kept among the instruction's tags, so a copy has it too. 0 for any other instruction. */
unsigned ir_address_space(const Instr *instr);
