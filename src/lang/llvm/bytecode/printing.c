/* Output goes nowhere, but a string that is printed is read, and so may race or have been freed. */
#include "lang/llvm/bytecode/compiler.h"

#include <stdlib.h>
#include <string.h>

typedef enum { PRINTS_FORMAT, PRINTS_TEXT, PRINTS_COUNTED_TEXT, PRINTS_STD_STRING } Printed;

static const struct {
    const char *name;
    Printed printed;
    unsigned argument;
} printers[] = {
    {"printf", PRINTS_FORMAT, 0},
    {"fprintf", PRINTS_FORMAT, 1},
    {"dprintf", PRINTS_FORMAT, 1},
    {"__printf_chk", PRINTS_FORMAT, 1},
    {"__fprintf_chk", PRINTS_FORMAT, 2},
    {"perror", PRINTS_TEXT, 0},
    {"puts", PRINTS_TEXT, 0},
    {"fputs", PRINTS_TEXT, 0},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", PRINTS_TEXT, 1},
    {"_ZNSo5writeEPKcl", PRINTS_COUNTED_TEXT, 1},
    {"_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l",
     PRINTS_COUNTED_TEXT, 1},
    {"_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_stringIS4_"
     "S5_T1_EE",
     PRINTS_STD_STRING, 1},
};

static void read_text(Compiler *compiler, CodeOperand text, CodeOperand limit)
{
    LLVMValueRef strnlen = linker_library_symbol(compiler->linker, "strnlen");
    if (!strnlen)
        return;
    /* glibc prints a null pointer as "(null)". */
    unsigned branch = code_skip_if_zero(compiler, text, POINTER_WIDTH);
    code_call(compiler, code_scalar(compiler, strnlen, 0), (CodeOperand[]){text, limit}, 2,
              CODE_NONE, 0);
    code_land(compiler, branch);
}

/* NULL if the call has too few, or if that one is of another kind. */
static LLVMValueRef argument_at(const Compiler *compiler, unsigned index, LLVMTypeKind kind)
{
    if (index >= LLVMGetNumArgOperands(compiler->instruction))
        return NULL;
    LLVMValueRef argument = LLVMGetOperand(compiler->instruction, index);
    return LLVMGetTypeKind(LLVMTypeOf(argument)) == kind ? argument : NULL;
}

static bool is_literal(LLVMValueRef pointer)
{
    return LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer) &&
           LLVMGetInitializer(pointer);
}

static void read_argument(Compiler *compiler, unsigned index, CodeOperand limit)
{
    LLVMValueRef text = argument_at(compiler, index, LLVMPointerTypeKind);
    if (text && !is_literal(text))
        read_text(compiler, code_operand(compiler, index), limit);
}

/* A negative count becomes a huge one, and so is no limit, as in a precision. */
static CodeOperand count_at(Compiler *compiler, unsigned index)
{
    LLVMValueRef count = argument_at(compiler, index, LLVMIntegerTypeKind);
    return count ? code_resize(compiler, code_operand(compiler, index),
                               scalar_width(compiler, count), POINTER_WIDTH, true)
                 : code_constant(compiler, 0);
}

/* `next` is the first argument that the format converts. Numbered arguments end the reading. */
static void read_conversions(Compiler *compiler, const char *format, unsigned next)
{
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        at += 1 + strspn(at + 1, "-+ #'I0123456789");
        next += *at == '*';
        at += *at == '*';
        CodeOperand limit = code_constant(compiler, UINT64_MAX);
        if (at[0] == '.' && at[1] == '*') {
            limit = count_at(compiler, next++);
            at += 2;
        } else if (at[0] == '.') {
            limit =
                code_constant(compiler, g_ascii_isdigit(at[1]) ? strtoull(at + 1, NULL, 10) : 0);
            at += 1 + strspn(at + 1, "0123456789");
        }
        if (*at == 's')
            read_argument(compiler, next, limit);
        at += strspn(at, "hlLqjzZt");
        if (!g_ascii_isalpha(*at) && *at != '%')
            return;
        next += *at != '%' && *at != 'm';
    }
}

static void read_formatted(Compiler *compiler, unsigned index)
{
    LLVMValueRef format = argument_at(compiler, index, LLVMPointerTypeKind);
    LLVMValueRef bytes = format && is_literal(format) ? LLVMGetInitializer(format) : NULL;
    if (!bytes || !LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes)) {
        read_argument(compiler, index, code_constant(compiler, UINT64_MAX));
        return;
    }
    size_t length = 0;
    const char *characters = LLVMGetAsString(bytes, &length);
    g_autofree char *text = g_strndup(characters, length);
    read_conversions(compiler, text, index + 1);
}

/* libstdc++'s string starts with a pointer to its characters, and then their number. */
static void read_std_string(Compiler *compiler, CodeOperand string)
{
    CodeOperand length = code_operate(compiler, OP_ADD, POINTER_WIDTH, string,
                                      code_constant(compiler, POINTER_WIDTH / 8));
    CodeOperand text = code_load(compiler, string, POINTER_WIDTH);
    read_text(compiler, text, code_load(compiler, length, POINTER_WIDTH));
}

void compile_printed_strings(Compiler *compiler, const char *callee)
{
    for (size_t i = 0; i < G_N_ELEMENTS(printers) && !compiler->linker->request; i++) {
        if (!g_str_equal(callee, printers[i].name))
            continue;
        unsigned index = printers[i].argument;
        if (printers[i].printed == PRINTS_FORMAT)
            read_formatted(compiler, index);
        else if (printers[i].printed == PRINTS_TEXT)
            read_argument(compiler, index, code_constant(compiler, UINT64_MAX));
        else if (printers[i].printed == PRINTS_COUNTED_TEXT)
            read_argument(compiler, index, count_at(compiler, index + 1));
        else if (argument_at(compiler, index, LLVMPointerTypeKind))
            read_std_string(compiler, code_operand(compiler, index));
    }
}
