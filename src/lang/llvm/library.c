#include "lang/llvm/library.h"

#include "lang/llvm/builtins.h"
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"

#include <string.h>

enum { INT_WIDTH = 32, LARGEST_SIZE = MAX_WIDTH / 8 };

static PassedType scalar(ScalarKind kind, unsigned width)
{
    return (PassedType){SHAPE_SCALAR, 1, {{kind, width}}};
}

/* A callee may compare the whole register that holds an ordering or an expected value. Any other
 * value is only stored or added, and LLVM does not extend it. */
static PassedType parameter_type(const Builtin *builtin, Parameter parameter, unsigned word_bits,
                                 bool is_word_signed)
{
    if (parameter == PARAMETER_OBJECT || g_ascii_isupper(parameter))
        return scalar(SCALAR_POINTER, word_bits);
    if (parameter == PARAMETER_VALUE)
        return scalar(SCALAR_INTEGER, builtin->width);
    PassedType type = scalar(SCALAR_INTEGER, parameter == PARAMETER_EXPECTED ? builtin->width
                                             : parameter == PARAMETER_SIZE   ? word_bits
                                                                             : INT_WIDTH);
    type.is_signext = is_word_signed && type.parts[0].width == INT_WIDTH;
    type.is_zeroext = type.parts[0].width < INT_WIDTH;
    return type;
}

/* Libatomic's values are unsigned. Libraries disagree on those of the __sync helpers, so nothing is
 * promised of the bits above a small one. */
static PassedType result_type(const Builtin *builtin, bool is_word_signed)
{
    if (!builtin_returns_value(builtin))
        return (PassedType){SHAPE_VOID};
    bool is_bool = builtin->flags & (BUILTIN_TESTS | BUILTIN_RETURNS_SUCCESS) ||
                   strchr(builtin->parameters, PARAMETER_EXPECTED_POINTER);
    PassedType type = scalar(SCALAR_INTEGER, is_bool ? 1 : builtin->width);
    type.is_signext = is_word_signed && type.parts[0].width == INT_WIDTH;
    /* The __sync helpers return unsigned types on RISC-V, and signed ones in some libraries for
     * Arm.
     */
    type.is_zeroext =
        !type.is_signext && (is_bool || builtin->family == FAMILY_LIBATOMIC || is_word_signed);
    return type;
}

bool library_signature(const char *name, unsigned word_bits, bool is_word_signed, Arena *arena,
                       Signature *signature)
{
    Builtin builtin;
    if (!builtin_find_in_library(name, &builtin))
        return false;
    unsigned count = (unsigned)strlen(builtin.parameters);
    PassedType *parameters = ARENA_NEW(arena, PassedType, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = parameter_type(&builtin, (unsigned char)builtin.parameters[i], word_bits,
                                       is_word_signed);
    *signature =
        (Signature){name, CONVENTION_C, count, parameters, result_type(&builtin, is_word_signed)};
    return true;
}

/* Compilers call it for an exchange of any ordering, and the libraries make it a full barrier. */
static void doubt_test_and_set(Call *call, Builtin *builtin)
{
    if (builtin->family != FAMILY_SYNC || builtin->ordering != ORDER_ACQUIRE || call->is_strict)
        return;
    builtin->ordering = ORDER_SEQ_CST;
    call->assumption = "the verdict rests on __sync_lock_test_and_set being seq_cst, as it is in "
                       "libgcc and compiler-rt; GCC's manual promises only an acquire";
}

/* Libraries disagree on whether a small value is signed, so either extension will do. LLVM gives
 * one neither, and libgcc does not need it. */
static const Expr *narrow_argument(Call *call, Position position, const PassedType *type,
                                   const Expr *passed)
{
    const Expr *value = expr_resize(passed, type->parts[0].width);
    if (value->width == passed->width)
        return value;
    if (type->is_zeroext && !call->is_strict) {
        call->assumption = "the verdict rests on the __sync helper ignoring the bits above a small "
                           "expected value, as libgcc's does; the ABI has the caller extend it";
        return value;
    }
    const Expr *is_wrong = expr_differ(passed, expr_resize_signed(value, passed->width));
    if (type->is_zeroext)
        is_wrong =
            expr_binary(OP_AND, is_wrong, expr_differ(passed, expr_resize(value, passed->width)));
    call_fault(call, position, is_wrong, "the library is given an argument that is not extended");
    return value;
}

const Expr *library_call(Call *call, Position position, const Signature *signature,
                         const Expr *const *arguments, Label other_size)
{
    Thread *thread = call->thread;
    Builtin builtin;
    builtin_find_in_library(signature->name, &builtin);
    doubt_test_and_set(call, &builtin);
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    Importer importer = {
        .program = call->program, .thread = thread, .position = position, .sites = sites};
    Value operands[MAX_BUILTIN_PARAMETERS];
    for (unsigned i = 0; i < signature->parameter_count; i++)
        operands[i] = scalar_value(emit_snapshot(
            thread, position,
            narrow_argument(call, position, &signature->parameters[i], arguments[i])));
    IrOperation operation = {NULL, signature->result, signature->parameter_count, operands,
                             signature->parameters};
    Value registers = new_registers(&importer, &signature->result);

    bool has_size = builtin.parameters[0] == PARAMETER_SIZE;
    const Expr *size = has_size ? operands[0].parts[0] : NULL;
    Label done = thread_new_label(thread);
    for (unsigned bytes = has_size ? 1 : LARGEST_SIZE; bytes <= LARGEST_SIZE; bytes *= 2) {
        Label next = thread_new_label(thread);
        if (has_size) {
            operands[0] = scalar_value(expr_constant_like(size, bytes));
            emit_branch(thread, position, expr_differ(size, operands[0].parts[0]), next);
        }
        Value result = {0};
        import_builtin(&importer, &builtin, &operation, &result);
        g_assert_no_error(importer.error);
        assign_value(&importer, &registers, &result);
        emit_branch(thread, position, NULL, done);
        emit_label(thread, next);
    }
    emit_branch(thread, position, NULL, other_size);
    emit_label(thread, done);
    return registers.parts[0];
}

bool library_is_standard(const char *name)
{
    return llvm_is_library_function(name);
}
