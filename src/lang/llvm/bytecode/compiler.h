/* compiler.h: what the parts of the bytecode compiler share. Private to this folder. */
#pragma once

#include "lang/llvm/bytecode/compile.h"
#include "lang/llvm/members.h"
#include "lang/llvm/parsed.h"

/* The scalars of one value. */
enum { MAX_SCALARS = 64, POINTER_WIDTH = 64 };

typedef struct {
    Bytecode *code;
    const IrModule *program;
    /* NULL until it is needed. */
    const IrModule *library;
    LibraryFunction load_library;
    void *context;
    /* From a function to its index plus one, and from a variable to its CodeGlobal. */
    GHashTable *functions;
    GHashTable *globals;
    /* Functions and variables that have an address, and are still to be compiled. */
    GQueue pending;
    uint64_t next_address;
    /* From LLVM's description of a type to a DebugType. */
    GHashTable *types;
    /* Of the files' names. */
    GHashTable *files;
    GError *error;
    /* Only for a kernel. */
    const LaunchRequest *request;
    CodeGlobal *dynamic_shared;
    /* NULL-terminated. */
    const char **parameter_names;
    /* One that was given no value. A misspelt --arg, which may be the cause, is reported first. */
    const char *unset_parameter;
} Linker;

/* Each is still empty. */
CodeFunction *linker_add_function(Linker *linker, const char *name);
CodeGlobal *linker_add_global(Linker *linker, uint64_t bytes, unsigned alignment);

/* What defines the function or variable, in either module; itself if nothing does. */
LLVMValueRef linker_resolve(Linker *linker, LLVMValueRef symbol);
/* What the library defines by that name, or NULL. A kernel has no library. */
LLVMValueRef linker_library_symbol(Linker *linker, const char *name);
/* Both queue the symbol for compiling. */
uint64_t linker_function_address(Linker *linker, LLVMValueRef function);
const CodeGlobal *linker_global(Linker *linker, LLVMValueRef variable);
/* False if the scalar constant is beyond Fenceline, or is the address of a thread-local. */
bool linker_evaluate(Linker *linker, LLVMValueRef constant, Datum *datum);

typedef struct {
    Linker *linker;
    const IrModule *module;
    CodeFunction *function;
    /* Of CodeOp. */
    GArray *ops;
    /* From a value to its first register plus one. A variable whose address is never taken is a
     * register too, and is in `promoted` as well. */
    GHashTable *registers;
    GHashTable *promoted;
    /* The instruction in hand. */
    LLVMValueRef instruction;
    CodeLine line;
} Compiler;

typedef struct {
    unsigned count;
    Leaf leaves[MAX_SCALARS];
} Scalars;

/* None for void, or for a type that is beyond Fenceline. */
Scalars scalars_of(const Compiler *compiler, LLVMTypeRef type);
unsigned scalar_width(const Compiler *compiler, LLVMValueRef value);

/* The operation stays valid until the next is made. */
CodeOp *code_emit(Compiler *compiler, CodeKind kind, CodeOperand a, CodeOperand b, CodeOperand c);
/* Has it write the given register, or a new one for CODE_NONE. Returns the register. */
uint32_t code_result(Compiler *compiler, CodeOp *op, uint32_t result, unsigned width);
uint32_t code_temporaries(Compiler *compiler, unsigned count);
CodeOperand code_constant(Compiler *compiler, Bits bits);
CodeOperand code_undefined(Compiler *compiler, unsigned width);
CodeOperand code_operate(Compiler *compiler, Operator operator, unsigned width, CodeOperand a,
                         CodeOperand b);
CodeOperand code_resize(Compiler *compiler, CodeOperand value, unsigned from, unsigned to,
                        bool is_signed);
void code_move(Compiler *compiler, uint32_t result, CodeOperand value);
/* A plain access. */
CodeOperand code_load(Compiler *compiler, CodeOperand address, unsigned width);
void code_store(Compiler *compiler, CodeOperand address, CodeOperand value, unsigned width);
/* A branch past what follows, if `value` is zero. code_land ends it. */
unsigned code_skip_if_zero(Compiler *compiler, CodeOperand value, unsigned width);
void code_land(Compiler *compiler, unsigned branch);
void code_refuse(Compiler *compiler, const char *format, ...) G_GNUC_PRINTF(2, 3);
void code_call(Compiler *compiler, CodeOperand callee, const CodeOperand *arguments, unsigned count,
               uint32_t result, unsigned result_count);

/* One scalar of a value; the first scalar of an operand of the instruction in hand; and the first
 * register of a value that an instruction makes. */
CodeOperand code_scalar(Compiler *compiler, LLVMValueRef value, unsigned index);
CodeOperand code_operand(Compiler *compiler, unsigned index);
uint32_t code_register(Compiler *compiler, LLVMValueRef value);

Compiler compiler_begin(Linker *linker, const IrModule *module, CodeFunction *function);
void compiler_finish(Compiler *compiler);
void compile_function(Linker *linker, LLVMValueRef body, CodeFunction *function);

/* Each compiles the instruction in hand, or returns false if it is of another kind. */
bool compile_computation(Compiler *compiler);
bool compile_access(Compiler *compiler);
/* A call of llvm.lifetime.start or llvm.lifetime.end. */
void compile_lifetime(Compiler *compiler);
/* Of an atomic instruction; SCOPE_NONE if its name is not known. */
Scope instruction_scope(LLVMValueRef instruction);
/* `name` is that of an intrinsic, without "llvm.". */
bool compile_arithmetic_intrinsic(Compiler *compiler, const char *name);
bool compile_math_call(Compiler *compiler, LLVMValueRef callee);
void compile_call(Compiler *compiler);
/* If the call in hand is to a function that prints, the reads of its strings. */
void compile_printed_strings(Compiler *compiler, const char *callee);
/* Gives a body to a function that the compiler itself provides, for calls through a pointer. */
bool compile_primitive_function(Linker *linker, LLVMValueRef declaration, CodeFunction *function);
bool is_primitive_function(LLVMValueRef declaration);
