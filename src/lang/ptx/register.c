#include "base/limits.h"
#include "lang/ptx/instruction.h"

const char *ptx_accept_name(Scanner *scanner)
{
    if (!scanner_accept(scanner, "%"))
        return scanner_accept_name(scanner);
    return arena_printf(scanner->arena, "%%%s", scanner_expect_name(scanner, "a register's name"));
}

void declaration_clear(void *declaration)
{
    g_hash_table_unref(((Declaration *)declaration)->registers);
}

static void declare(Instruction *instruction, unsigned width)
{
    Scanner *scanner = instruction->operands;
    Decoder *decoder = instruction->decoder;
    Declaration declaration = {ptx_accept_name(scanner), .width = width,
                               .block_depth = decoder->block_depth};
    if (!declaration.name) {
        scanner_fail_expected(scanner, "a register's name");
        return;
    }
    declaration.is_numbered = scanner_accept(scanner, "<");
    if (declaration.is_numbered) {
        scanner_expect_integer(scanner, "a number of registers");
        scanner_expect(scanner, ">");
    }
    declaration.registers = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_append_val(decoder->declarations, declaration);
}

void ptx_lift_declaration(Instruction *instruction)
{
    Scanner *scanner = instruction->operands;
    scanner_expect(scanner, ".");
    const char *type = scanner_expect_name(scanner, "a type");
    unsigned width = ptx_type_width(type);
    if (width == 0) {
        asm_unsupported(instruction->statement, "registers of type '.%s' are not supported", type);
        return;
    }
    do
        declare(instruction, width);
    while (scanner_accept(scanner, ","));
}

void ptx_lift_open_block(Instruction *instruction)
{
    instruction->decoder->block_depth++;
}

void ptx_lift_close_block(Instruction *instruction)
{
    Decoder *decoder = instruction->decoder;
    if (decoder->block_depth == 0) {
        ptx_malformed(instruction, "closes no block");
        return;
    }
    decoder->block_depth--;
    GArray *declarations = decoder->declarations;
    while (declarations->len > 0 &&
           g_array_index(declarations, Declaration, declarations->len - 1).block_depth >
               decoder->block_depth)
        g_array_set_size(declarations, declarations->len - 1);
}

static bool declares(const Declaration *declaration, const char *name)
{
    unsigned number;
    return declaration->is_numbered ? asm_numbered_name(name, declaration->name, MAX_STEPS, &number)
                                    : g_str_equal(name, declaration->name);
}

const Expr *ptx_find_register(Instruction *instruction, const char *name, bool is_written)
{
    const Decoder *decoder = instruction->decoder;
    const PtxHost *host = decoder->host;
    if (host->find_register)
        return host->find_register(host->context, instruction->thread, name,
                                   !is_written                ? 0
                                   : instruction->writes_b128 ? 128
                                                              : 64);

    for (unsigned i = decoder->declarations->len; i-- > 0;) {
        const Declaration *declaration = &g_array_index(decoder->declarations, Declaration, i);
        if (!declares(declaration, name))
            continue;
        const Expr *found = g_hash_table_lookup(declaration->registers, name);
        if (!found) {
            found = thread_temporary(instruction->thread, declaration->width);
            g_ptr_array_add(decoder->registers, (Expr *)found);
            g_hash_table_insert(declaration->registers, (char *)name, (Expr *)found);
        }
        return found;
    }
    return NULL;
}
