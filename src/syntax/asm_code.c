#include "syntax/asm_code.h"

#include "syntax/asm_lexer.h"

#include <string.h>

/* These emit nothing, or only padding that does nothing. */
static const char *const harmless_directives[] = {
    ".addrsig",
    ".addrsig_sym",
    ".align",
    ".arch",
    ".arch_extension",
    ".attribute",
    ".balign",
    ".cpu",
    ".file",
    ".global",
    ".globl",
    ".hidden",
    ".ident",
    ".internal",
    ".loc",
    ".localentry",
    ".machine",
    ".option",
    ".p2align",
    ".pragma",
    ".protected",
    ".size",
    ".tlsdesccall",
    ".type",
    ".weak",
    /* Arm's instruction sets, attributes and unwinding tables. */
    ".arm",
    ".cantunwind",
    ".code",
    ".eabi_attribute",
    ".fnend",
    ".fnstart",
    ".fpu",
    ".movsp",
    ".pad",
    ".save",
    ".setfp",
    ".syntax",
    ".thumb",
    ".thumb_func",
    ".vsave",
    /* COFF's symbol table. */
    ".def",
    ".endef",
    ".linkonce",
    ".scl",
    /* Mach-O's linkage, and its hints to the linker. */
    ".build_version",
    ".loh",
    ".no_dead_strip",
    ".private_extern",
    ".weak_def_can_be_hidden",
    ".weak_definition",
    ".weak_reference",
    NULL,
};

static const char *const data_directives[] = {
    ".2byte", ".4byte", ".8byte",  ".ascii", ".asciz", ".byte", ".dword",
    ".fill",  ".half",  ".hword",  ".int",   ".long",  ".quad", ".short",
    ".skip",  ".space", ".string", ".word",  ".xword", ".zero", NULL,
};

AsmCode *asm_code_new(const AsmSyntax *syntax)
{
    AsmCode *code = g_new0(AsmCode, 1);
    code->syntax = syntax;
    code->arena = arena_new();
    code->statements = g_array_sized_new(FALSE, FALSE, sizeof(StoredStatement), 7);
    code->places = g_hash_table_new(g_str_hash, g_str_equal);
    code->numeric_labels = g_array_new(FALSE, FALSE, sizeof(NumericLabel));
    code->text = g_string_new(NULL);
    return code;
}

void asm_code_free(AsmCode *code)
{
    if (!code)
        return;
    g_string_free(code->text, TRUE);
    g_array_unref(code->statements);
    g_hash_table_unref(code->places);
    g_array_unref(code->numeric_labels);
    arena_free(code->arena);
    g_free(code);
}

void asm_code_require_return(AsmCode *code, Position end)
{
    code->forbidden_end = end;
}

const char *asm_code_text(const AsmCode *code)
{
    return code->text->str;
}

/* Each run of blanks becomes one space. */
static void add_text(AsmCode *code, const StoredStatement *statement)
{
    const char *text = statement->position.source->text;
    size_t length = code->text->len;
    size_t begin = statement->position.offset, end = MAX(begin, statement->operands_end);
    char *out = g_string_set_size(code->text, length + end - begin + 1)->str;
    for (size_t at = begin; at < end; at++) {
        if (!g_ascii_isspace(text[at]))
            out[length++] = text[at];
        else if (!g_ascii_isspace(text[at + 1]))
            out[length++] = ' ';
    }
    out[length++] = '\n';
    g_string_truncate(code->text, length);
}

static void define_label(AsmCode *code, Scanner *text, const char *name, Position position)
{
    NumericLabel numeric = {.place = code->statements->len};
    code->has_pending_label = true;
    g_string_append_printf(code->text, "%s:\n", name);
    if (g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT64, &numeric.number, NULL))
        g_array_append_val(code->numeric_labels, numeric);
    else if (!g_hash_table_insert(code->places,
                                  (char *)asm_elf_name(code->syntax, code->arena, name),
                                  GUINT_TO_POINTER(numeric.place)))
        scanner_fail_at(text, ERROR_INPUT, position, "the label '%s' is defined twice", name);
}

static bool is_decoded(const AsmSyntax *syntax, const char *word)
{
    return word[0] != '.' ||
           (syntax->decoded_directives && g_strv_contains(syntax->decoded_directives, word));
}

/* Padding does nothing unless a byte is named for it, other than x86's nop. */
static bool pads_with_data(const char *name, Scanner operands)
{
    enum { X86_NOP = 0x90 };
    uint64_t fill = X86_NOP;
    operands.newline_is_token = true;
    if (g_str_has_suffix(name, "align") && scanner_accept_integer(&operands, &(uint64_t){0}) &&
        scanner_accept(&operands, ","))
        scanner_accept_integer(&operands, &fill);
    return fill != X86_NOP;
}

/* Data with no label may be an instruction that is given as a number. */
static void add_data(AsmCode *code, Position position)
{
    GArray *statements = code->statements;
    if (code->data.source)
        return;
    if (code->syntax->has_literal_pools && code->has_pending_label) {
        g_array_append_vals(statements, &(StoredStatement){.position = position, .is_data = true},
                            1);
        code->has_pending_label = false;
    } else if (statements->len == 0 ||
               !g_array_index(statements, StoredStatement, statements->len - 1).is_data) {
        code->data = position;
    }
}

/* It lets PowerPC's linker fold a load from the global offset table into the access that follows.
 */
static bool is_linker_hint(const char *name, Scanner operands)
{
    operands.newline_is_token = true;
    asm_skip_until(&operands, ",;\n");
    return g_str_equal(name, ".reloc") && scanner_accept(&operands, ",") &&
           scanner_sees(&operands, "R_PPC64_PCREL_OPT");
}

static void skip_directive(AsmCode *code, Scanner *text, const char *name, Position position)
{
    if (g_strv_contains(data_directives, name) || pads_with_data(name, *text)) {
        add_data(code, position);
    } else if (!g_strv_contains(harmless_directives, name) && !g_str_has_prefix(name, ".cfi_") &&
               !g_str_has_prefix(name, ".seh_") && !g_str_has_prefix(name, ".cv_") &&
               !is_linker_hint(name, *text)) {
        scanner_fail_at(text, ERROR_UNSUPPORTED, position, "unsupported directive '%s'", name);
    }
    /* Even in PTX, ".loc" ends with its line. */
    bool newline_was_token = text->newline_is_token;
    text->newline_is_token = true;
    asm_skip_until(text, ";\n");
    text->newline_is_token = newline_was_token;
}

static void add_statement(AsmCode *code, Scanner *text, StoredStatement *statement)
{
    if (code->data.source)
        scanner_fail_at(text, ERROR_UNSUPPORTED, code->data,
                        "data among the instructions is not supported");
    statement->is_labelled = code->has_pending_label;
    code->has_pending_label = false;
    if (statement->mnemonic[0] != '.')
        add_text(code, statement);
    g_array_append_val(code->statements, *statement);
}

static const char *expect_mnemonic(const AsmSyntax *syntax, Scanner *text)
{
    char *word = (char *)asm_accept_word(text, syntax->mnemonic_extras);
    if (!word) {
        scanner_fail_expected(text, "an instruction");
        return "";
    }
    for (char *c = word; syntax->folds_case && *c; c++)
        *c = g_ascii_tolower(*c);
    return word;
}

static void read_guard(Scanner *text, StoredStatement *statement)
{
    statement->guard_begin = text->at;
    scanner_accept(text, "!");
    scanner_accept(text, "%");
    if (!asm_accept_word(text, NULL))
        scanner_fail_expected(text, "a predicate");
    statement->guard_end = text->at;
}

static void read_statement(AsmCode *code, Scanner *text)
{
    const AsmSyntax *syntax = code->syntax;
    StoredStatement statement = {.position = scanner_position(text), .comments = text->comments};
    if (syntax->is_block_structured) {
        statement.mnemonic = scanner_accept(text, "{")   ? "{"
                             : scanner_accept(text, "}") ? "}"
                                                         : NULL;
        if (statement.mnemonic) {
            statement.operands_begin = statement.operands_end = text->at;
            add_statement(code, text, &statement);
            return;
        }
        if (scanner_accept(text, "@"))
            read_guard(text, &statement);
    }

    statement.mnemonic = expect_mnemonic(syntax, text);
    statement.prefix = asm_find_prefix(syntax, statement.mnemonic);
    if (statement.prefix) {
        asm_seek_statement(text);
        statement.mnemonic = expect_mnemonic(syntax, text);
    }
    if (!statement.prefix && !statement.guard_end && !is_decoded(syntax, statement.mnemonic)) {
        skip_directive(code, text, statement.mnemonic, statement.position);
        return;
    }
    statement.operands_begin = text->at;
    statement.operands_end = asm_skip_until(text, ";\n");
    add_statement(code, text, &statement);
}

bool asm_code_append(AsmCode *code, Scanner *text)
{
    Scanner own = *text;
    own.arena = code->arena;
    own.newline_is_token = !code->syntax->is_block_structured;
    while (asm_seek_statement(&own)) {
        Position position = scanner_position(&own);
        const char *label = asm_accept_label(&own);
        if (label)
            define_label(code, &own, label, position);
        else
            read_statement(code, &own);
    }
    text->at = text->end;
    return !scanner_failed(&own);
}
