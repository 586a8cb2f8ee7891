#include "syntax/asm_data.h"

#include "base/limits.h"
#include "syntax/asm_lexer.h"

#include <string.h>

typedef struct {
    Scanner *text;
    const AsmSyntax *syntax;
    bool is_big_endian;
    unsigned address_bytes;
    GByteArray *bytes;
    GArray *relocations;
    /* Those of a long ".zero" that were not appended. */
    uint64_t omitted_bytes;
} Reader;

typedef struct {
    const char *directive;
    void (*read)(Reader *reader, unsigned size);
    /* The bytes of a number, where 0 is the target's ".word"; or of the NUL after a string. */
    unsigned size;
} DataRow;

static void append(Reader *reader, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        guint8 byte = (guint8)(value >> 8 * (reader->is_big_endian ? size - 1 - i : i));
        g_byte_array_append(reader->bytes, &byte, 1);
    }
}

static const char *expect_symbol(Reader *reader)
{
    const char *symbol = asm_accept_symbol(reader->text);
    if (!symbol)
        scanner_fail_expected(reader->text, "a number");
    return symbol ? asm_elf_name(reader->syntax, reader->text->arena, symbol) : "";
}

/* "x", "x+8", the ".LBB0_2-.LJTI0_0" of a jump table, or i386's ".L3@GOTOFF" in its place.
 * AArch64's tables have "(.L4 - .L3) / 4". */
static void read_relocation(Reader *reader, unsigned size)
{
    Scanner *text = reader->text;
    bool is_bracketed = scanner_accept(text, "(");
    AsmRelocation entry = {reader->bytes->len, size, expect_symbol(reader)};
    if (scanner_accept(text, "@GOTOFF"))
        entry.base = ASM_OFFSET_TABLE;
    if (scanner_accept(text, "+"))
        entry.addend = scanner_expect_integer(text, "an offset");
    if (scanner_peek(text) == '-' &&
        (entry.addend || !scanner_accept_integer(text, &entry.addend)) && !entry.base &&
        scanner_accept(text, "-"))
        entry.base = expect_symbol(reader);
    if (is_bracketed && scanner_expect(text, ")"))
        entry.counts_words =
            scanner_accept(text, ">>2") || (scanner_accept(text, "/") && scanner_expect(text, "4"));
    if (size > reader->address_bytes || (size < MIN(reader->address_bytes, 4) && !entry.base))
        scanner_fail_at(text, ERROR_UNSUPPORTED, scanner_position(text),
                        "an address of this size in read-only data is not supported");
    g_array_append_val(reader->relocations, entry);
}

static void read_number(Reader *reader, unsigned size)
{
    uint64_t value = 0;
    size = size ? size : reader->syntax->word_bytes;
    if (!scanner_accept_integer(reader->text, &value))
        read_relocation(reader, size);
    append(reader, value, size);
}

/* PowerPC's ".tc x[TC],x". */
static void read_toc_entry(Reader *reader, unsigned size)
{
    asm_skip_until(reader->text, ",\n");
    scanner_expect(reader->text, ",");
    read_number(reader, size);
}

static void read_space(Reader *reader, unsigned size)
{
    uint64_t count = scanner_expect_integer(reader->text, "a size");
    uint64_t fill =
        scanner_accept(reader->text, ",") ? scanner_expect_integer(reader->text, "a byte") : 0;
    reader->omitted_bytes += count - MIN(count, MAX_OBJECT_BYTES + 1);
    for (uint64_t i = 0; i < MIN(count, MAX_OBJECT_BYTES + 1); i++)
        append(reader, fill, size);
}

/* `at` follows a backslash. These are the escapes that compilers write. */
static uint64_t read_escape(Scanner *text, const char **at)
{
    static const char letters[] = "bfnrt\"\\";
    const char *letter = **at ? strchr(letters, **at) : NULL;
    if (letter) {
        ++*at;
        return (uint64_t) "\b\f\n\r\t\"\\"[letter - letters];
    }
    size_t digits = MIN(strspn(*at, "01234567"), 3);
    if (digits == 0)
        scanner_fail(text, "this escape is not supported");
    uint64_t value = 0;
    while (digits-- > 0)
        value = 8 * value + (uint64_t)(*(*at)++ - '0');
    return value;
}

static void read_string(Reader *reader, unsigned size)
{
    Scanner *text = reader->text;
    if (!scanner_expect(text, "\""))
        return;
    const char *at = text->source->text + text->at;
    while (*at && *at != '"' && *at != '\n')
        append(reader, *at++ == '\\' ? read_escape(text, &at) : (uint64_t)(guchar)at[-1], 1);
    if (!scanner_failed(text))
        text->at = (size_t)(at - text->source->text);
    scanner_expect(text, "\"");
    append(reader, 0, size);
}

static const DataRow rows[] = {
    {".byte", read_number, 1},  {".2byte", read_number, 2}, {".half", read_number, 2},
    {".hword", read_number, 2}, {".short", read_number, 2}, {".value", read_number, 2},
    {".word", read_number, 0},  {".4byte", read_number, 4}, {".int", read_number, 4},
    {".long", read_number, 4},  {".8byte", read_number, 8}, {".dword", read_number, 8},
    {".quad", read_number, 8},  {".xword", read_number, 8}, {".tc", read_toc_entry, 8},
    {".zero", read_space, 1},   {".space", read_space, 1},  {".skip", read_space, 1},
    {".ascii", read_string, 0}, {".asciz", read_string, 1}, {".string", read_string, 1},
};

/* Returns false if the directive is not data. */
static bool read_directive(Reader *reader)
{
    Scanner *text = reader->text;
    const char *directive = asm_accept_word(text, NULL);
    const DataRow *row = directive ? ASM_FIND_ROW(rows, directive) : NULL;
    if (!row)
        return false;
    do
        row->read(reader, row->size);
    while (scanner_accept(text, ","));
    if (!scanner_at_end(text) && !strchr(";\n", scanner_peek(text)))
        scanner_fail_at(text, ERROR_UNSUPPORTED, scanner_position(text),
                        "this expression in read-only data is not supported");
    return true;
}

bool asm_measure_data(Scanner directive, const AsmSyntax *syntax, uint64_t *size)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) relocations = g_array_new(FALSE, FALSE, sizeof(AsmRelocation));
    directive.error = &failure;
    Reader reader = {&directive, syntax, false, sizeof(uint64_t), bytes, relocations};
    bool is_data = read_directive(&reader);
    *size = bytes->len + reader.omitted_bytes;
    return is_data && !failure;
}

void asm_read_data(Scanner *text, const AsmSyntax *syntax, bool is_big_endian,
                   unsigned address_bytes, GByteArray *bytes, GArray *relocations)
{
    Reader reader = {text, syntax, is_big_endian, address_bytes, bytes, relocations};
    text->newline_is_token = true;
    while (bytes->len <= MAX_OBJECT_BYTES && asm_seek_statement(text)) {
        /* Several labels may name the same bytes. */
        if (asm_accept_label(text)) {
            if (bytes->len > 0)
                return;
            continue;
        }
        if (!read_directive(&reader))
            return;
    }
}

void asm_read_block(Scanner *text, const AsmSyntax *syntax, bool is_big_endian,
                    unsigned address_bytes, GByteArray *bytes, GArray *relocations)
{
    Reader reader = {text, syntax, is_big_endian, address_bytes, bytes, relocations};
    text->newline_is_token = true;
    while (bytes->len <= MAX_OBJECT_BYTES && asm_seek_statement(text)) {
        if (!asm_accept_label(text) && !read_directive(&reader))
            asm_skip_until(text, ";\n");
    }
}
