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
    /* The ValueState of each; NULL if it has none, as always outside the gate. */
    const Expr *states[MAX_VALUE_PARTS];
} Value;

/* Where an exception goes. Only the gate follows one, and only through cleanups. */
typedef struct {
    bool is_judged;
    /* If not, it leaves the outermost function. */
    bool has_cleanup;
    Label label;
} Unwinding;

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
    /* From each block to its label, and from an invoke to that of its way to its cleanup. */
    GHashTable *labels;
    /* From each alloca that is one of lang/locals.h to its index. */
    GHashTable *locals;
    Value result;
    Label exit;
    /* For an exception that leaves the function. */
    Unwinding unwinding;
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
    /* The constant variables that have been given this module's contents. */
    GHashTable *constants;
    /* From an instruction to its site. */
    GHashTable *sites;
    unsigned last_site;
    /* Set for the thread of a test. It receives an Observable for each name in the outermost
     * function. */
    GHashTable *names;
    /* Set in the gate, which keeps track of states and puts variables at any address. */
    Call *call;
    /* The functions whose addresses instructions have used so far. */
    GPtrArray *named_functions;
    /* For an exception from the call that is being imported. */
    Unwinding unwinding;
    GError *error;
} Importer;

/* An instruction, a constant expression or a call, with its operands imported. */
typedef struct {
    LLVMValueRef llvm;
    PassedType type;
    unsigned operand_count;
    Value *operands;
    const PassedType *operand_types;
} IrOperation;

static inline Value scalar_value(const Expr *expr)
{
    return (Value){1, {expr}};
}

static inline Value part_of(const Value *value, unsigned part)
{
    return (Value){1, {value->parts[part]}, {value->states[part]}};
}

static inline void append_part(Value *value, Value scalar)
{
    value->parts[value->count] = scalar.parts[0];
    value->states[value->count++] = scalar.states[0];
}

/* import.c: functions and control flow. */

/* Like ir_import, for a caller that has set the first three members. Without a `call`, the function
 * has no parameters, and the `site`s of its operations count on from the highest in the thread. */
bool import_function(Importer *importer, const IrFunction *function, GError **error);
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

/* Appends a run of the function, which the module defines. */
bool run_function(Importer *importer, LLVMValueRef function, const Value *arguments, Value *result);

/* calls.c */

/* A call or an invoke, but for the latter's jump. */
bool import_call(Importer *importer, LLVMValueRef instruction, Value *result);
/* Whether the gate makes a step of the call, and not what the callee does. */
bool is_unknown_call(const Importer *importer, LLVMValueRef call);
bool import_function_address(Importer *importer, LLVMValueRef constant, unsigned width,
                             Value *value);
/* Whether the instruction is an invoke whose way of unwinding is imported. */
bool lands_in_cleanup(const Importer *importer, LLVMValueRef invoke);
bool import_landing_pad(Importer *importer, LLVMValueRef pad, Value *result);
void import_resume(Importer *importer);

/* compute.c: what has no effect on memory. */

bool compute(Importer *importer, IrOperation *operation, Value *result);
/* rmw_apply, for bfloat too. */
const Expr *apply_rmw(RmwOperation operation, ScalarKind kind, const Expr *old,
                      const Expr *operand);
/* As a bitcast sees a vector. `value` has at most MAX_WIDTH bits in all. */
const Expr *pack_value(const Importer *importer, const Value *value);
Value unpack_value(const Importer *importer, const Expr *bits, const PassedType *type);
unsigned type_bits(const PassedType *type);

/* poison.c: the states of values. Outside the gate these change nothing. */

const Expr *state_of(const Importer *importer, const Value *value, unsigned part);
/* Whether it has any of `states`. */
const Expr *state_has(const Importer *importer, const Value *value, unsigned part, unsigned states);
/* `condition` may be NULL, for never. */
void poison_if(Importer *importer, Value *value, unsigned part, const Expr *condition);
/* Notes that the part comes from arithmetic, if it is of a floating-point kind. */
void mark_computed(Importer *importer, Value *value, unsigned part, ScalarKind kind);
void allow_either_zero(Importer *importer, Value *value, unsigned part);
/* Undef or poison in the value is undefined behaviour. */
void require_defined(Importer *importer, const Value *value, const char *message);
/* The value without those states, and with any bits that they allow. */
Value with_arbitrary_bits(Importer *importer, Value value, unsigned states);
/* Does that to each operand, and to the NaNs of those that are used as integers. */
void fix_operands(Importer *importer, IrOperation *operation, unsigned states);
/* The state that all parts share, for one access that holds them. Any other becomes bits. */
const Expr *state_of_packed(Importer *importer, Value *value);
/* Makes each part poison if the same part of an operand is; or any part, if their shapes differ. */
void inherit_poison(Importer *importer, const IrOperation *operation, Value *result);
/* All that follows for an operation that treats its parts alike, but for fast-math flags. */
void derive_states(Importer *importer, const IrOperation *operation, LLVMOpcode opcode,
                   Value *result);
void apply_fast_math(Importer *importer, const IrOperation *operation, Value *result);

/* constraints.c */

/* `owner` is a function or a call. */
void apply_attributes(Importer *importer, LLVMValueRef owner, LLVMAttributeIndex index,
                      const PassedType *type, Value *value);
void apply_load_metadata(Importer *importer, LLVMValueRef load, Value *loaded);

/* objects.c: constants, global variables and allocas. */

bool import_constant(Importer *importer, LLVMValueRef constant, Value *value);
Object *import_global(Importer *importer, LLVMValueRef global);
/* Of a call that is an annotation. */
bool import_lifetime(Importer *importer, LLVMValueRef call, const char *name);
/* Makes registers or an object for it. */
bool import_alloca(Importer *importer, LLVMValueRef alloca);
/* Replaces an argument by the address of the callee's copy. It is a pointer to the original, or
 * else the parts themselves. */
bool import_byval(Importer *importer, const PassedType *type, bool is_pointer, Value *value);
/* Does nothing unless the alloca is one of lang/locals.h. */
void set_alloca_alive(Importer *importer, LLVMValueRef alloca, bool is_alive);
/* The first scalar in a variable of the type. */
bool first_scalar_of(const IrModule *module, LLVMTypeRef type, ScalarType *scalar);
/* Sets how values of the type are printed. */
void describe_scalar(ScalarType scalar, Observable *observable);

/* escape.c */

typedef enum { STORAGE_REGISTERS, STORAGE_PRIVATE, STORAGE_SHARED } Storage;

Storage alloca_storage(const Importer *importer, LLVMValueRef alloca);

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
/* Each moves one scalar. */
Value access_load(Importer *importer, const Access *access, unsigned width);
void access_store(Importer *importer, const Access *access, Value value);
/* Returns the old value. */
Value access_rmw(Importer *importer, const Access *access, RmwOperation operation,
                 const PassedType *type, const Value *operand);
/* Returns the old value, and whether it wrote. */
Value access_cmpxchg(Importer *importer, const Access *access, const Expr *expected, Value desired,
                     bool is_weak);
/* `kind` is INSTR_FENCE or INSTR_BARRIER. */
Instr *access_fence(Importer *importer, const Access *access, InstrKind kind);
/* A load, store, fence, cmpxchg or atomicrmw. */
bool import_access(Importer *importer, LLVMValueRef instruction, Value *result);

/* intrinsics.c, expansions.c and builtin_calls.c: calls of functions that the module only declares.
 */

bool import_intrinsic(Importer *importer, const char *name, IrOperation *call, Value *result);
/* An intrinsic that only advises the optimiser. */
bool is_annotation(LLVMValueRef instruction);
bool import_masked_atomic(Importer *importer, const IrOperation *call, Value *result);
bool import_memory_test(Importer *importer, const IrOperation *call, Value *result);
struct Builtin;
bool import_builtin(Importer *importer, const struct Builtin *builtin, const IrOperation *call,
                    Value *result);
