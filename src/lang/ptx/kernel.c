#include "lang/ptx/kernel.h"

#include "base/limits.h"
#include "program/arithmetic.h"
#include "syntax/asm_lexer.h"
#include "syntax/value.h"

#include <string.h>

enum { MAX_CALLS_IN_KERNEL = 1000 };

Instr *ptx_emit_operation(Thread *thread, Position position, const char *name, const Expr *result,
                          const Expr *first, const Expr *second, const Expr *third)
{
    Instr *instr = emit_instr(thread, INSTR_CALL, position);
    instr->message = name;
    instr->result = result;
    instr->address = first;
    instr->value = second;
    instr->condition = third;
    return instr;
}

/* A float may be written as its bits, after "0f" or "0d". */
static bool accept_element(Scanner *scanner, const char *type, Bits *bits)
{
    Scanner ahead = *scanner;
    const char *word = asm_accept_word(&ahead, NULL);
    if (word && word[0] == '0' && word[1] && strchr("fFdD", word[1])) {
        *bits = g_ascii_strtoull(word + 2, NULL, 16);
        *scanner = ahead;
        return true;
    }
    Literal literal = {0};
    if (!literal_accept(scanner, &literal))
        return false;
    *bits = *type == 'f' ? float_to_bits(literal_as_double(&literal), ptx_type_width(type))
                         : literal.bits;
    return true;
}

static void read_initialiser(PtxKernel *kernel, Scanner *scanner, const char *type,
                             PtxVariable *variable)
{
    unsigned each = ptx_type_width(type) / 8;
    variable->initial = ARENA_NEW(kernel->arena, uint8_t, variable->bytes);
    for (uint64_t offset = 0; !scanner_at_end(scanner) && !scanner_sees(scanner, ";");) {
        Bits bits = 0;
        if (scanner_accept(scanner, "{") || scanner_accept(scanner, "}") ||
            scanner_accept(scanner, ","))
            continue;
        if (offset == variable->bytes || !accept_element(scanner, type, &bits)) {
            variable->is_unknown = true;
            return;
        }
        for (unsigned byte = 0; byte < each; byte++)
            variable->initial[offset++] = (uint8_t)(bits >> 8 * byte);
    }
}

/* What follows the state space: "[.align N] .TYPE NAME[[COUNT]]... [= VALUES]". */
static void read_variable(PtxKernel *kernel, Scanner *scanner, PtxSpace space, bool is_extern)
{
    PtxVariable variable = {.space = space, .is_unknown = is_extern && space != SPACE_SHARED};
    Position position = scanner_position(scanner);
    const char *type = "";
    while (scanner_accept(scanner, ".")) {
        type = scanner_expect_name(scanner, "a type");
        if (g_str_equal(type, "align"))
            variable.alignment = (uint16_t)scanner_expect_integer(scanner, "an alignment");
        else if (!ptx_type_width(type))
            scanner_fail_at(scanner, ERROR_UNSUPPORTED, position,
                            "a variable with '.%s' is not supported", type);
    }
    variable.bytes = ptx_type_width(type) / 8;
    variable.name = asm_accept_word(scanner, NULL);
    if (!variable.name)
        scanner_fail_expected(scanner, "a variable's name");
    while (scanner_accept(scanner, "[")) {
        uint64_t count = 0;
        scanner_accept_integer(scanner, &count);
        variable.bytes *= MIN(count, (uint64_t)MAX_ALLOCATION_BYTES + 1);
        if (variable.bytes > MAX_ALLOCATION_BYTES)
            scanner_fail_at(scanner, ERROR_LIMIT, position, "a variable may have %d bytes",
                            MAX_ALLOCATION_BYTES);
        scanner_expect(scanner, "]");
    }
    if (scanner_accept(scanner, "="))
        read_initialiser(kernel, scanner, type, &variable);
    g_array_append_val(kernel->variables, variable);
}

static void list_declarations(PtxKernel *kernel, Scanner *scanner)
{
    for (const char *last = NULL; !scanner_at_end(scanner);) {
        const char *word = asm_accept_word(scanner, ":");
        bool is_extern = !g_strcmp0(last, ".extern");
        last = word;
        if (!word)
            asm_skip_token(scanner);
        else if (g_str_equal(word, ".param"))
            asm_skip_until(scanner, ",);");
        else if (g_str_equal(word, ".global") || g_str_equal(word, ".const"))
            read_variable(kernel, scanner, word[1] == 'g' ? SPACE_GLOBAL : SPACE_CONSTANT,
                          is_extern);
        else if (g_str_equal(word, ".shared"))
            read_variable(kernel, scanner, SPACE_SHARED, is_extern);
        else if (g_str_equal(word, ".entry") && (word = asm_accept_word(scanner, NULL)) &&
                 asm_file_has_function(kernel->file, word) &&
                 !g_ptr_array_find_with_equal_func(kernel->entries, word, g_str_equal, NULL))
            g_ptr_array_add(kernel->entries, (char *)word);
    }
}

PtxKernel *ptx_kernel_new(const Source *source, GError **error)
{
    AsmFile *file = asm_file_new(source, &ptx_syntax, error);
    if (!file)
        return NULL;
    g_autoptr(PtxKernel) kernel = g_new(PtxKernel, 1);
    *kernel = (PtxKernel){arena_new(), file, g_ptr_array_new(),
                          g_array_new(false, false, sizeof(PtxVariable))};
    GError *failure = NULL;
    Scanner scanner = scanner_new(source, kernel->arena, ptx_syntax.comments, &failure);
    list_declarations(kernel, &scanner);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    return g_steal_pointer(&kernel);
}

void ptx_kernel_free(PtxKernel *kernel)
{
    g_clear_pointer(&kernel->thread, thread_free);
    g_array_unref(kernel->variables);
    g_ptr_array_unref(kernel->entries);
    asm_file_free(kernel->file);
    arena_free(kernel->arena);
    g_free(kernel);
}

static const Expr *ask(const Statement *statement, const char *operation, uint64_t operand)
{
    Thread *thread = statement->thread;
    return ptx_emit_operation(thread, statement->position, operation, thread_temporary(thread, 64),
                              thread_constant(thread, 64, operand), NULL, NULL)
        ->result;
}

static const Expr *find_variable(void *context, const Statement *statement, const char *name,
                                 G_GNUC_UNUSED PtxSpace space, G_GNUC_UNUSED bool is_accessed,
                                 unsigned *width)
{
    const GArray *variables = ((PtxKernel *)context)->variables;
    if (width && *width == 0)
        *width = 64;
    for (unsigned i = 0; i < variables->len; i++) {
        if (g_str_equal(g_array_index(variables, PtxVariable, i).name, name))
            return ask(statement, PTX_VARIABLE, i);
    }
    return NULL;
}

static const Expr *allocate(G_GNUC_UNUSED void *context, Statement *statement, unsigned bytes)
{
    return ask(statement, PTX_ALLOCATE, bytes);
}

static void call(void *context, Statement *statement, const char *name,
                 const PtxParameter *parameters, unsigned count);

static bool decode_body(PtxKernel *kernel, const char *name, const Frame *frame, GError **error)
{
    g_autoptr(AsmCode) code = asm_file_function(kernel->file, name, error);
    PtxHost host = {NULL,
                    find_variable,
                    kernel,
                    frame->parameters,
                    frame->count,
                    allocate,
                    call,
                    .is_compiled = true,
                    .is_launched = true};
    return code && ptx_decode(code, kernel->thread, &host, &(PtxRemarks){0}, error);
}

static void call(void *context, Statement *statement, const char *name,
                 const PtxParameter *parameters, unsigned count)
{
    PtxKernel *kernel = context;
    Frame frame;
    if (g_str_equal(name, "__assertfail"))
        ptx_emit_operation(kernel->thread, statement->position, PTX_FAIL, NULL, NULL, NULL, NULL);
    else if (g_str_equal(name, "vprintf"))
        return;
    else if (!asm_file_has_function(kernel->file, name))
        emit_instr(kernel->thread, INSTR_FAULT, statement->position)->message =
            arena_printf(kernel->arena, "'%s' is called, which the file does not define", name);
    else if (++kernel->inlined_calls > MAX_CALLS_IN_KERNEL)
        asm_unsupported(statement, "the kernel is recursive, or has more than %d calls",
                        MAX_CALLS_IN_KERNEL);
    else if (ptx_bind_frame(kernel->file, statement, name, parameters, count, &frame))
        decode_body(kernel, name, &frame, statement->operands.error);
}

static bool read_cluster(PtxKernel *kernel, const char *name, GError **error)
{
    GError *failure = NULL;
    Scanner scanner = asm_file_signature(kernel->file, name, kernel->arena, &failure);
    while (!scanner_at_end(&scanner) && !scanner_accept(&scanner, ".reqnctapercluster"))
        asm_skip_token(&scanner);
    uint64_t size = 0;
    scanner_accept_integer(&scanner, &size);
    kernel->cluster_groups = (unsigned)MIN(size, MAX_PROGRAM_THREADS);
    while (scanner_accept(&scanner, ",")) {
        if (!scanner_accept(&scanner, "1"))
            scanner_fail(&scanner, "a cluster may have several groups only along x");
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool ptx_kernel_decode(PtxKernel *kernel, const char *name, GError **error)
{
    Thread *thread = kernel->thread = thread_new(kernel->arena, 0);
    if (!ptx_read_heading(kernel->file, name, kernel->arena, &kernel->frame, error) ||
        !read_cluster(kernel, name, error))
        return false;
    for (unsigned i = 0; i < kernel->frame.count; i++)
        ptx_make_words(thread, &kernel->frame.parameters[i]);
    g_ptr_array_set_size(thread->instructions, 0);
    return decode_body(kernel, name, &kernel->frame, error);
}
