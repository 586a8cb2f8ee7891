#include "syntax/asm_lexer.h"

#include <string.h>

static bool is_among(char character, const char *characters)
{
    while (*characters && *characters != character)
        characters++;
    return *characters;
}

static bool is_word_character(char c, const char *extras)
{
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80 || c == '_' || c == '.' || c == '$' ||
           (extras && is_among(c, extras));
}

const char *asm_accept_word(Scanner *scanner, const char *extras)
{
    if (!is_word_character(scanner_peek(scanner), NULL))
        return NULL;
    const char *text = scanner->source->text;
    size_t begin = scanner->at;
    size_t end = begin;
    while (end < scanner->end && is_word_character(text[end], extras))
        end++;
    scanner->at = end;
    return arena_strndup(scanner->arena, text + begin, end - begin);
}

bool asm_sees_coff_constant(Scanner *scanner)
{
    return scanner_peek(scanner) == '_' &&
           (scanner_sees(scanner, "__real@") || scanner_sees(scanner, "__xmm@") ||
            scanner_sees(scanner, "__ymm@"));
}

const char *asm_accept_symbol(Scanner *scanner)
{
    if (scanner_peek(scanner) != '"')
        return asm_accept_word(scanner, asm_sees_coff_constant(scanner) ? "@" : NULL);
    size_t begin = scanner_position(scanner).offset + 1;
    asm_skip_token(scanner);
    size_t end = MAX(begin, scanner->at - 1);
    g_autofree char *escaped = g_strndup(scanner->source->text + begin, end - begin);
    /* g_strcompress warns of a backslash at the very end. */
    g_autofree char *name =
        g_str_has_suffix(escaped, "\\") ? g_strdup(escaped) : g_strcompress(escaped);
    return arena_strdup(scanner->arena, name);
}

/* As in "li r1". Most statements begin so, and then they begin with no label. */
static bool sees_word_and_operand(Scanner *scanner)
{
    if (!g_ascii_isalpha(scanner_peek(scanner)))
        return false;
    const char *next = scanner->source->text + scanner->at;
    while (is_word_character(*next, NULL))
        next++;
    return next[0] == ' ' && g_ascii_isalnum(next[1]);
}

const char *asm_accept_label(Scanner *scanner)
{
    if (sees_word_and_operand(scanner))
        return NULL;
    Scanner ahead = *scanner;
    const char *name = asm_accept_symbol(&ahead);
    /* PTX has mnemonics such as "ld.shared::cta". */
    if (!name || scanner_sees(&ahead, "::") || !scanner_accept(&ahead, ":"))
        return NULL;
    *scanner = ahead;
    return name;
}

bool asm_seek_statement(Scanner *scanner)
{
    for (;;) {
        char next = scanner_peek(scanner);
        if (next == '#')
            scanner_take_until(scanner, "\n");
        else if (next == '\n' || next == ';')
            asm_skip_token(scanner);
        else
            return next != '\0';
    }
}

void asm_skip_token(Scanner *scanner)
{
    if (scanner_at_end(scanner))
        return;
    const char *text = scanner->source->text;
    size_t at = scanner_position(scanner).offset;
    if (text[at++] == '"') {
        while (at < scanner->end && text[at] != '"' && text[at] != '\n')
            at += text[at] == '\\' ? 2 : 1;
        if (at < scanner->end && text[at] == '"')
            at++;
    }
    scanner->at = MIN(at, scanner->end);
}

size_t asm_skip_until(Scanner *scanner, const char *stops)
{
    size_t end = scanner->at;
    const char *text = scanner->source->text;
    for (char next; (next = scanner_peek(scanner)) && !is_among(next, stops); end = scanner->at) {
        if (next == '"')
            asm_skip_token(scanner);
        else
            scanner->at++;
        while (scanner->at < scanner->end && g_ascii_isalnum(text[scanner->at]))
            scanner->at++;
    }
    return end;
}

const char *asm_find_prefix(const AsmSyntax *syntax, const char *word)
{
    for (const char *const *prefix = syntax->prefixes; word && prefix && *prefix; prefix++) {
        if ((syntax->folds_case ? g_ascii_strcasecmp(*prefix, word) : strcmp(*prefix, word)) == 0)
            return *prefix;
    }
    return NULL;
}

const char *asm_elf_name(const AsmSyntax *syntax, Arena *arena, const char *name)
{
    if (!syntax->is_mach_o || !name)
        return name;
    if (name[0] == 'L' || name[0] == 'l')
        return arena_printf(arena, ".L%s", name + (name[1] == '_' ? 2 : 1));
    return name + (name[0] == '_');
}
