/* importer.h: the state of one import, which the files of this folder share.
 *
 * The first failure sticks, and the import stops after the instruction at hand. */
#pragma once

#include "lang/call.h"
#include "lang/llvm/parsed.h"
#include "program/rmw.h"

/* An IR value: one expression for each part of its PassedType. */
typedef struct {
    unsigned count;
    const Expr *parts[MAX_VALUE_PARTS];
} Value;

/* One run of one function. */
typedef struct Frame {
    struct Frame *caller;
    LLVMValueRef function;
    /* From each argument and instruction to its Value. */
    GHashTable *values;
    /* From each phi to the Value that its predecessor left for it. */
    GHashTable *incoming;
    /* From each alloca that became registers to the Value that it holds. */
    GHashTable *variables;
    /* From each block to its label. */
    GHashTable *labels;
    Value result;
    Label exit;
} Frame;

typedef struct {
    const IrModule *module;
    Program *program;
    Thread *thread;
    Frame *frame;
    unsigned depth;
    /* What is being imported. */
    LLVMValueRef instruction;
    Position position;
    /* From an instruction to its site. */
    GHashTable *sites;
    unsigned last_site;
    /* Set for the thread of a test. It receives an Observable for each name in the outermost
     * function. */
    GHashTable *names;
    /* Where generic pointer arguments point, if that is known. */
    const MemoryKind *generic_memory;
    GError *error;
} Importer;

/* An instruction, a constant expression or a call, with its operands imported. */
typedef struct {
    LLVMValueRef llvm;
    PassedType type;
    unsigned operand_count;
    const Value *operands;
    const PassedType *operand_types;
} IrOperation;

static inline Value scalar_value(const Expr *expr)
{
    return (Value){1, {expr}};
}

/* import.c: functions and control flow. */

/* Like ir_import, for a caller that has set the first three members. */
bool import_function(Importer *importer, const IrFunction *function, const Expr *const *arguments,
                     const Expr **results, GError **error);
/* These two return false. */
bool import_unsupported(Importer *importer, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool import_unsupported_instruction(Importer *importer);
bool import_type(Importer *importer, LLVMTypeRef type, PassedType *passed);
bool import_value(Importer *importer, LLVMValueRef llvm, Value *value);
/* Imports the first `operand_count` operands. */
bool import_operation(Importer *importer, LLVMValueRef llvm, unsigned operand_count,
                      IrOperation *operation);
Value new_registers(Importer *importer, const PassedType *type);
void assign_value(Importer *importer, const Value *registers, const Value *value);
/* `condition` may be NULL, and `message` must outlive the program. */
void import_fault(Importer *importer, const Expr *condition, const char *message);

/* compute.c: what has no effect on memory. */

bool compute(Importer *importer, const IrOperation *operation, Value *result);
/* rmw_apply, for bfloat too. */
const Expr *apply_rmw(RmwOperation operation, ScalarKind kind, const Expr *old,
                      const Expr *operand);
const Expr *bfloat_to_float(const Expr *value);
/* As a bitcast sees a vector. `value` has at most 64 bits in all. */
const Expr *pack_value(const Importer *importer, const Value *value);
Value unpack_value(const Importer *importer, const Expr *bits, const PassedType *type);
unsigned type_bits(const PassedType *type);

/* objects.c: constants, global variables and allocas. */

bool import_constant(Importer *importer, LLVMValueRef constant, Value *value);
Object *import_global(Importer *importer, LLVMValueRef global);
/* Makes registers or an object for it. */
bool import_alloca(Importer *importer, LLVMValueRef alloca);
/* The first scalar in a variable of the type. */
bool first_scalar_of(const IrModule *module, LLVMTypeRef type, ScalarType *scalar);
/* Sets how values of the type are printed. */
void describe_scalar(ScalarType scalar, Observable *observable);

/* escape.c */

typedef enum { STORAGE_REGISTERS, STORAGE_PRIVATE, STORAGE_SHARED } Storage;

Storage alloca_storage(const IrModule *module, LLVMValueRef alloca);

/* access.c: memory accesses and fences. */

typedef struct {
    Ordering ordering;
    Ordering failure_ordering;
    Scope scope;
    TagSet tags;
    const Expr *address;
    unsigned address_space;
    unsigned alignment;
} Access;

/* From an LLVMAtomicOrdering; ORDER_NONE for any other number. */
Ordering ordering_of(uint64_t ordering);
/* Gives `instr` the access's orderings, scope, tags and site, and returns it. */
Instr *access_describe(Importer *importer, const Access *access, Instr *instr);
/* A non-atomic access through one operand. */
Access plain_access(const IrOperation *operation, unsigned operand);
const Expr *access_load(Importer *importer, const Access *access, unsigned width);
void access_store(Importer *importer, const Access *access, const Expr *value);
/* Returns the old value. */
Value access_rmw(Importer *importer, const Access *access, RmwOperation operation,
                 const PassedType *type, const Value *operand);
/* Returns the old value, and whether it wrote. */
Value access_cmpxchg(Importer *importer, const Access *access, const Expr *expected,
                     const Expr *desired, bool is_weak);
/* `kind` is INSTR_FENCE or INSTR_BARRIER. */
Instr *access_fence(Importer *importer, const Access *access, InstrKind kind);
/* A load, store, fence, cmpxchg or atomicrmw. */
bool import_access(Importer *importer, LLVMValueRef instruction, Value *result);

/* intrinsics.c, expansions.c and builtin_calls.c: calls of functions that the module only declares.
 */

bool import_intrinsic(Importer *importer, const char *name, const IrOperation *call, Value *result);
/* An intrinsic that only advises the optimiser. */
bool is_annotation(LLVMValueRef instruction);
bool import_masked_atomic(Importer *importer, const IrOperation *call, Value *result);
bool import_memory_test(Importer *importer, const IrOperation *call, Value *result);
struct Builtin;
bool import_builtin(Importer *importer, const struct Builtin *builtin, const IrOperation *call,
                    Value *result);
