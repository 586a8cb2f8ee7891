/* variable.c: the .param and .local variables that a function declares, and calls. */
#include "lang/call.h"
#include "lang/ptx/instruction.h"

PtxParameter ptx_read_variable(Scanner *scanner, unsigned most_bytes)
{
    Position position = scanner_position(scanner);
    uint64_t bytes = 0;
    bool is_float = false;
    while (scanner_accept(scanner, ".")) {
        const char *word = scanner_expect_name(scanner, "a type");
        if (g_str_equal(word, "align"))
            scanner_expect_integer(scanner, "an alignment");
        else if (g_str_equal(word, "v2") || g_str_equal(word, "v4"))
            scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "a vector is not supported here");
        bytes = MAX(bytes, ptx_type_width(word) / 8);
        is_float |= *word == 'f';
    }
    const char *name = scanner_expect_name(scanner, "a variable's name");
    if (scanner_accept(scanner, "[")) {
        uint64_t count = scanner_expect_integer(scanner, "a size");
        bytes *= MIN(count, most_bytes + 1);
        scanner_expect(scanner, "]");
    }
    if (bytes == 0 || bytes > most_bytes)
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position,
                        "a variable of this type or size is not supported");
    return (PtxParameter){name, .bytes = (unsigned)bytes, .is_float = is_float};
}

void ptx_make_words(Thread *thread, PtxParameter *parameter)
{
    unsigned count = (parameter->bytes + 7) / 8;
    parameter->words = ARENA_NEW(thread->arena, const Expr *, count);
    for (unsigned i = 0; i < count; i++)
        parameter->words[i] =
            emit_havoc(thread, (Position){0}, 8 * MIN(parameter->bytes - 8 * i, 8));
}

const Expr *ptx_parameter_bits(const PtxParameter *parameter, unsigned offset, unsigned width)
{
    const Expr *const *word = &parameter->words[offset / 8];
    return expr_extract(width > 64 ? expr_concat(word[1], word[0]) : word[0], offset % 8 * 8,
                        width);
}

void ptx_set_parameter_bits(Thread *thread, Position position, const PtxParameter *parameter,
                            unsigned offset, const Expr *value)
{
    for (unsigned bit = 0; bit < value->width; bit += 64) {
        const Expr *word = parameter->words[(offset + bit / 8) / 8];
        const Expr *part = expr_extract(value, bit, MIN(value->width - bit, 64));
        emit_assign(thread, position, word, expr_insert(word, part, offset % 8 * 8));
    }
}

static bool is_in_function(Instruction *instruction)
{
    return instruction->decoder->host->call ||
           asm_unsupported(instruction->statement, "a litmus test cannot have '%s'",
                           instruction->statement->mnemonic);
}

void ptx_lift_parameter_declaration(Instruction *instruction)
{
    if (!is_in_function(instruction))
        return;
    PtxParameter *parameter = ARENA_NEW(instruction->thread->arena, PtxParameter, 1);
    *parameter = ptx_read_variable(instruction->operands, PTX_MAX_PARAMETER_BYTES);
    ptx_make_words(instruction->thread, parameter);
    g_hash_table_insert(instruction->decoder->parameters, (char *)parameter->name, parameter);
}

void ptx_lift_local_declaration(Instruction *instruction)
{
    if (!is_in_function(instruction))
        return;
    const PtxHost *host = instruction->decoder->host;
    PtxParameter variable = ptx_read_variable(instruction->operands, STACK_BYTES_BELOW);
    const Expr *address = host->allocate(host->context, instruction->statement, variable.bytes);
    g_hash_table_insert(instruction->decoder->locals, (char *)variable.name, (Expr *)address);
}

/* A variable of the source that only this function uses. It is found by its name all the same. */
void ptx_lift_shared_declaration(Instruction *instruction)
{
    if (is_in_function(instruction))
        ptx_read_variable(instruction->operands, INT32_MAX);
}

const PtxParameter *ptx_find_parameter(const Instruction *instruction, const char *name)
{
    const PtxHost *host = instruction->decoder->host;
    const PtxParameter *declared =
        name ? g_hash_table_lookup(instruction->decoder->parameters, name) : NULL;
    for (unsigned i = 0; name && !declared && i < host->parameter_count; i++) {
        if (g_str_equal(name, host->parameters[i].name))
            return &host->parameters[i];
    }
    return declared;
}

/* After the "(". */
static void read_parameters(Instruction *instruction, GArray *parameters)
{
    Scanner *scanner = instruction->operands;
    if (scanner_accept(scanner, ")"))
        return;
    do {
        const PtxParameter *parameter = ptx_find_parameter(instruction, ptx_accept_name(scanner));
        if (parameter)
            g_array_append_val(parameters, *parameter);
        else
            asm_unsupported(instruction->statement, "a call may pass only .param variables");
    } while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");
}

/* "call [(RESULT),] NAME[, (ARGUMENT, ...)]" */
void ptx_lift_call(Instruction *instruction)
{
    Scanner *scanner = instruction->operands;
    ptx_take(instruction, "uni");
    if (!is_in_function(instruction))
        return;
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    if (scanner_accept(scanner, "(")) {
        read_parameters(instruction, results);
        scanner_expect(scanner, ",");
    }
    const char *name = scanner_expect_name(scanner, "a function's name");
    if (scanner_accept(scanner, ",") && scanner_expect(scanner, "("))
        read_parameters(instruction, parameters);
    g_array_append_vals(parameters, results->data, results->len);
    const PtxHost *host = instruction->decoder->host;
    if (!scanner_failed(scanner))
        host->call(host->context, instruction->statement, name,
                   (const PtxParameter *)parameters->data, parameters->len);
}
