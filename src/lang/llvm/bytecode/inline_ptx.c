/* Inline PTX becomes a function of PTX, which takes the inputs and returns the outputs. */
#include "lang/llvm/bytecode/device.h"

#include "lang/ptx/kernel.h"

#include <string.h>

typedef struct {
    GString *heading;
    GString *before;
    GString *after;
    /* Of strings: what stands for $0, $1 and so on. */
    GPtrArray *operands;
} Wrapper;

static void declare_register(Wrapper *wrapper, unsigned width)
{
    unsigned number = wrapper->operands->len;
    g_ptr_array_add(wrapper->operands, g_strdup_printf("%%operand%u", number));
    if (width == 1)
        g_string_append_printf(wrapper->before, ".reg .pred %%operand%u;", number);
    else
        g_string_append_printf(wrapper->before, ".reg .b%u %%operand%u;", width, number);
}

static void add_output(Wrapper *wrapper, unsigned width)
{
    unsigned number = wrapper->operands->len;
    declare_register(wrapper, width);
    g_string_append_printf(wrapper->heading, "%s.param .b%u passed%u", number ? ", " : "",
                           MAX(width, 8), number);
    if (width == 1)
        g_string_append_printf(
            wrapper->after, "selp.b8 %%truth, 1, 0, %%operand%u; st.param.b8 [passed%u], %%truth;",
            number, number);
    else
        g_string_append_printf(wrapper->after, "st.param.b%u [passed%u], %%operand%u;", width,
                               number, number);
}

/* A constraint that is a number ties the input to that output. */
static void add_input(Wrapper *wrapper, unsigned width, const char *constraint, bool is_first)
{
    unsigned number = wrapper->operands->len;
    unsigned holder =
        g_ascii_isdigit(*constraint) ? (unsigned)g_ascii_strtoull(constraint, NULL, 10) : number;
    declare_register(wrapper, width);
    g_string_append_printf(wrapper->heading, "%s.param .b%u passed%u", is_first ? "" : ", ",
                           MAX(width, 8), number);
    if (width == 1)
        g_string_append_printf(
            wrapper->before, "ld.param.b8 %%truth, [passed%u]; setp.ne.b8 %%operand%u, %%truth, 0;",
            number, holder);
    else
        g_string_append_printf(wrapper->before, "ld.param.b%u %%operand%u, [passed%u];", width,
                               holder, number);
}

/* LLVM writes an operand as $1 or ${1:modifier}, a dollar as $$, and a unique number as ${:uid}. */
static gboolean substitute(const GMatchInfo *match, GString *out, void *context)
{
    const GPtrArray *operands = context;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    const char *digits = whole + 1 + (whole[1] == '{');
    guint64 number = g_ascii_isdigit(*digits) ? g_ascii_strtoull(digits, NULL, 10) : G_MAXUINT64;
    g_string_append(out, number < operands->len ? operands->pdata[number]
                         : *digits == ':'       ? "0"
                                                : "$");
    return false;
}

static char *wrap(Compiler *compiler, const char *text, const char *constraints,
                  const Scalars *outputs)
{
    g_autoptr(GString) heading = g_string_new(".func (");
    g_autoptr(GString) before = g_string_new(".reg .b8 %truth;");
    g_autoptr(GString) after = g_string_new(NULL);
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    Wrapper wrapper = {heading, before, after, operands};
    g_auto(GStrv) letters = g_strsplit(constraints, ",", -1);
    for (unsigned i = 0; i < outputs->count; i++)
        add_output(&wrapper, outputs->leaves[i].type.width);
    g_string_append(heading, ") inline (");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(compiler->instruction); i++) {
        LLVMValueRef input = LLVMGetOperand(compiler->instruction, i);
        const char *constraint =
            operands->len < g_strv_length(letters) ? letters[operands->len] : "";
        add_input(&wrapper, scalar_width(compiler, input), constraint, i == 0);
        if (LLVMIsAConstantInt(input) &&
            (g_str_equal(constraint, "n") || g_str_equal(constraint, "i"))) {
            g_free(operands->pdata[operands->len - 1]);
            operands->pdata[operands->len - 1] =
                g_strdup_printf("%lld", LLVMConstIntGetSExtValue(input));
        }
    }
    g_autoptr(GRegex) marks = g_regex_new("\\$(\\$|\\d+|\\{[^}]*\\})", G_REGEX_RAW, 0, NULL);
    g_autofree char *body = g_regex_replace_eval(marks, text, -1, 0, 0, substitute, operands, NULL);
    return g_strdup_printf("%s)\n{\n%s\n%s\n%s\n}\n", heading->str, before->str, body, after->str);
}

/* PTX's manual on inline assembly: without volatile a statement may be moved or deleted, and
 * without the clobber the compiler may move accesses across it. */
static void check_qualifiers(Compiler *compiler, const CodeFunction *function,
                             const char *constraints)
{
    LLVMValueRef assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(compiler->instruction));
    g_auto(GStrv) parts = g_strsplit(constraints, ",", -1);
    if (!assembly || g_strv_contains((const char *const *)parts, "~{memory}"))
        return;
    bool communicates = false, orders = false;
    for (const CodeOp *op = function->ops; op < function->ops + function->op_count; op++) {
        communicates |= op->kind == CODE_STORE || ordering_is_atomic(op->ordering);
        orders |= ordering_acquires(op->ordering) || ordering_releases(op->ordering);
    }
    Bytecode *code = compiler->linker->code;
    if (communicates && !LLVMGetInlineAsmHasSideEffects(assembly))
        code_refuse(compiler,
                    "the compiler may move or delete this asm, which other threads take part in: "
                    "make it volatile, with a \"memory\" clobber");
    else if (orders && !code->warning)
        code->warning =
            arena_printf(code->arena,
                         "the asm at %s:%u orders memory, yet has no \"memory\" clobber; the "
                         "compiler was trusted not to move accesses across it",
                         compiler->line.file, compiler->line.number);
}

void compile_inline_ptx(Compiler *compiler, const char *text, const char *constraints)
{
    LLVMValueRef call = compiler->instruction;
    Scalars outputs = scalars_of(compiler, LLVMTypeOf(call));
    g_autofree char *wrapped = wrap(compiler, text, constraints, &outputs);
    g_autoptr(Source) source = source_from_text("", wrapped);
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxKernel) kernel = ptx_kernel_new(source, &error);
    if (!kernel || !ptx_kernel_decode(kernel, "inline", &error)) {
        g_autofree char *summary = error_summary(error);
        const char *cause = strstr(summary, "error: ");
        code_refuse(compiler, "in inline PTX, %s", cause ? cause + strlen("error: ") : summary);
        return;
    }
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree CodeOperand *arguments = g_new(CodeOperand, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = code_operand(compiler, i);
    uint64_t address = compile_ptx_function(compiler->linker, kernel, "inline PTX", true);
    check_qualifiers(compiler, bytecode_function_at(compiler->linker->code, address), constraints);
    code_call(compiler, code_constant(compiler, address), arguments, count,
              code_register(compiler, call), outputs.count);
}
