/* lifter.h: a SPIR-V function while it is lifted. Private to this folder.
 *
 * The first failure sticks. After it the readers return harmless values of the type asked for, so
 * a lifter need not check before it builds expressions from them. */
#pragma once

#include "lang/call.h"
#include "lang/spirv/type.h"
#include "program/rmw.h"

typedef struct {
    const SpirvType *type;
    const Expr *parts[MAX_SPIRV_PARTS];
    /* Where a pointer points: its type's class or, for a generic one, the class that it was cast
     * from. STORAGE_GENERIC if that is not known. */
    StorageClass storage;
} SpirvValue;

typedef struct {
    const SpirvModule *module;
    Call *call;
    Thread *thread;
    GError *error;
    /* From the definition of a constant or a global variable to its SpirvValue. */
    GHashTable *constants;
    /* Of calls, and of constants made of constants. */
    unsigned depth;
    unsigned steps;
    /* Function variables lie below it. NULL until there is one. */
    const Expr *stack;
    uint64_t stack_used;
} Lifter;

/* One run of one function. */
typedef struct {
    Lifter *lifter;
    const SpirvInstruction *function;
    /* Its OpFunctionEnd. */
    const SpirvInstruction *end;
    /* From a definition to the SpirvValue of its registers; from an OpLabel to its Label, plus one.
     */
    GHashTable *values;
    GHashTable *labels;
    /* The OpLabel of the block that is being lifted; NULL after its last instruction. */
    const SpirvInstruction *block;
    SpirvValue result;
    Label exit;
} Activation;

typedef struct OpcodeRow OpcodeRow;

/* One instruction, whose operands are read in order. */
typedef struct {
    Activation *activation;
    Lifter *lifter;
    const SpirvInstruction *instruction;
    const OpcodeRow *row;
    unsigned next_operand;
    /* Its type is set if the instruction has a result, and the lifter sets the rest. */
    SpirvValue result;
} Step;

struct OpcodeRow {
    const char *opcode;
    void (*lift)(Step *step);
    Operator op;
    RmwOperation rmw;
    /* Comparisons: the operands change places; the answer is inverted. */
    bool swaps, inverts;
};

/* opcodes.c */
/* Returns the instruction's result, which is not yet in registers. */
SpirvValue spirv_lift_instruction(Activation *activation, const SpirvInstruction *instruction);

/* operand.c */
void spirv_fail(Step *step, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Fails, and returns false, unless the operands' types suit the instruction. */
bool spirv_require(Step *step, bool types_suit);
bool spirv_has_operand(const Step *step);
const char *spirv_read_word(Step *step);
uint64_t spirv_read_literal(Step *step);
/* A type that a value can have. */
const SpirvType *spirv_read_type(Step *step);
SpirvValue spirv_read_value(Step *step);
/* Its parts must be as many and as wide as those of `type`. */
SpirvValue spirv_read_like(Step *step, const SpirvType *type);
/* An integer, and a pointer: each has one part. */
const Expr *spirv_read_integer(Step *step);
SpirvValue spirv_read_pointer(Step *step);
SpirvValue spirv_zero(const Lifter *lifter, const SpirvType *type);
SpirvValue spirv_new_registers(const Lifter *lifter, const SpirvType *type);
/* The registers of an instruction of the function, which may come later in the text. */
SpirvValue *spirv_registers(Activation *activation, const SpirvInstruction *definition);
void spirv_assign(Step *step, const SpirvValue *registers, const SpirvValue *value);
void spirv_lift_constant(Step *step);
void spirv_lift_null(Step *step);
void spirv_lift_undefined(Step *step);

/* compute.c */
void spirv_lift_binary(Step *step);
void spirv_lift_shift(Step *step);
void spirv_lift_combination(Step *step);
void spirv_lift_comparison(Step *step);
void spirv_lift_float_inequality(Step *step);
void spirv_lift_unordered(Step *step);
void spirv_lift_is_nan(Step *step);
void spirv_lift_not(Step *step);
void spirv_lift_negate(Step *step);
void spirv_lift_sign_bit(Step *step);
void spirv_lift_convert(Step *step);
void spirv_lift_bitcast(Step *step);
void spirv_lift_select(Step *step);
void spirv_lift_construct(Step *step);
void spirv_lift_extract(Step *step);
void spirv_lift_insert(Step *step);

/* pointer.c */
void spirv_lift_variable(Step *step);
void spirv_lift_class_cast(Step *step);
void spirv_lift_access_chain(Step *step);
void spirv_lift_pointer_chain(Step *step);
void spirv_lift_lifetime(Step *step);

/* memory.c */
/* The next operand, which must be a constant. */
uint64_t spirv_read_constant(Step *step, const char *what);
void spirv_lift_load(Step *step);
void spirv_lift_store(Step *step);
void spirv_lift_atomic_load(Step *step);
void spirv_lift_atomic_store(Step *step);
void spirv_lift_atomic_update(Step *step);
void spirv_lift_atomic_count(Step *step);
void spirv_lift_compare_exchange(Step *step);
void spirv_lift_flag_set(Step *step);
void spirv_lift_flag_clear(Step *step);
void spirv_lift_memory_barrier(Step *step);
void spirv_lift_control_barrier(Step *step);

/* control.c */
/* Appends one run of the function. There must be an argument for each parameter. */
SpirvValue spirv_run_function(Lifter *lifter, const SpirvInstruction *function,
                              const SpirvValue *arguments, unsigned count);
void spirv_lift_call(Step *step);
void spirv_lift_branch(Step *step);
void spirv_lift_conditional_branch(Step *step);
void spirv_lift_switch(Step *step);
void spirv_lift_return(Step *step);
void spirv_lift_unreachable(Step *step);
void spirv_lift_hint(Step *step);
