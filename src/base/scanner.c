#include "base/scanner.h"

#include "base/limits.h"

#include <string.h>

enum { MAX_QUOTED_BYTES = 40 };

Scanner scanner_new(const Source *source, Arena *arena, unsigned comments, GError **error)
{
    return (Scanner){.source = source,
                     .arena = arena,
                     .error = error,
                     .end = source->length,
                     .comments = comments};
}

Scanner scanner_slice(const Scanner *scanner, size_t begin, size_t end)
{
    Scanner slice = *scanner;
    slice.at = begin;
    slice.end = end;
    return slice;
}

bool scanner_failed(const Scanner *scanner)
{
    return *scanner->error != NULL;
}

static char char_at(const Scanner *scanner, size_t offset)
{
    if (offset >= scanner->end)
        return '\0';
    return scanner->source->text[offset];
}

static bool is_at(const Scanner *scanner, const char *text)
{
    for (size_t i = 0; text[i]; i++) {
        if (char_at(scanner, scanner->at + i) != text[i])
            return false;
    }
    return true;
}

static void skip_block_comment(Scanner *scanner, const char *open, const char *close, bool nests)
{
    Position start = {scanner->source, scanner->at};
    scanner->at += strlen(open);
    for (unsigned depth = 1; depth > 0;) {
        if (scanner->at >= scanner->end) {
            scanner_fail_at(scanner, ERROR_INPUT, start, "this comment has no closing '%s'", close);
            return;
        }
        if (is_at(scanner, close)) {
            depth--;
            scanner->at += strlen(close);
        } else if (nests && is_at(scanner, open)) {
            depth++;
            scanner->at += strlen(open);
        } else {
            scanner->at++;
        }
    }
}

static bool at_line_comment(const Scanner *scanner, char next)
{
    return ((scanner->comments & COMMENT_C) && next == '/' && is_at(scanner, "//")) ||
           ((scanner->comments & COMMENT_HASH) && next == '#') ||
           ((scanner->comments & COMMENT_AT) && next == '@') ||
           ((scanner->comments & COMMENT_SEMICOLON) && next == ';');
}

/* To GLib, unlike C, a vertical tab is no space. */
static bool is_blank(char character)
{
    return g_ascii_isspace(character) || character == '\v';
}

G_NO_INLINE static char skip_blanks_and_comments(Scanner *scanner)
{
    static const char no_break_space[] = "\xC2\xA0";
    if (scanner_failed(scanner))
        scanner->at = scanner->end;
    while (scanner->at < scanner->end) {
        char next = scanner->source->text[scanner->at];
        if (g_ascii_isalnum(next))
            return next;
        if (next == '\n' && (scanner->comments & COMMENT_MARGIN)) {
            size_t margin = strspn(scanner->source->text + scanner->at, "\n \t;");
            scanner->at = MIN(scanner->at + margin, scanner->end);
        } else if (is_blank(next) && !(next == '\n' && scanner->newline_is_token)) {
            scanner->at++;
        } else if (is_at(scanner, no_break_space)) {
            scanner->at += strlen(no_break_space);
        } else if (at_line_comment(scanner, next)) {
            while (scanner->at < scanner->end && scanner->source->text[scanner->at] != '\n')
                scanner->at++;
        } else if ((scanner->comments & COMMENT_C) && is_at(scanner, "/*")) {
            skip_block_comment(scanner, "/*", "*/", false);
        } else if ((scanner->comments & COMMENT_ML) && is_at(scanner, "(*")) {
            skip_block_comment(scanner, "(*", "*)", true);
        } else {
            return next;
        }
    }
    return '\0';
}

static bool starts_token(const char *text)
{
    unsigned char next = (unsigned char)text[0];
    if (next > '@')
        return next < 0x80;
    return next > ' ' && next != '/' && next != '#' && next != ';' && next != '@' &&
           (next != '(' || text[1] != '*');
}

/* Between most tokens there are only spaces. */
G_NO_INLINE static char skip_spaces_first(Scanner *scanner)
{
    const char *text = scanner->source->text;
    size_t at = scanner->at;
    while (at < scanner->end && text[at] == ' ')
        at++;
    scanner->at = at;
    if (*scanner->error || (at < scanner->end && !starts_token(text + at)))
        return skip_blanks_and_comments(scanner);
    return char_at(scanner, at);
}

/* Returns the next character. A parser asks many times at each token, so most calls have nothing to
 * skip. */
static inline char skip_blanks(Scanner *scanner)
{
    const char *next = scanner->source->text + scanner->at;
    if (scanner->at < scanner->end && starts_token(next) && !*scanner->error)
        return *next;
    return skip_spaces_first(scanner);
}

static bool starts_name(char character)
{
    return g_ascii_isalpha(character) || character == '_';
}

static bool continues_name(const Scanner *scanner, char character)
{
    return g_ascii_isalnum(character) || character == '_' ||
           (character && scanner->name_extras && strchr(scanner->name_extras, character));
}

bool scanner_fail_at(Scanner *scanner, ErrorCode code, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(scanner->error, code, position, format, arguments);
    va_end(arguments);
    scanner->at = scanner->end;
    return false;
}

bool scanner_fail(Scanner *scanner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(scanner->error, ERROR_INPUT, scanner_position(scanner), format, arguments);
    va_end(arguments);
    scanner->at = scanner->end;
    return false;
}

bool scanner_fail_expected(Scanner *scanner, const char *what)
{
    char next = scanner_peek(scanner);
    if (next == '\0' && scanner->end == scanner->source->length)
        return scanner_fail(scanner, "expected %s, found the end of the file", what);
    if (next == '\0' || next == '\n')
        return scanner_fail(scanner, "expected %s, found nothing more", what);
    if (g_ascii_iscntrl(next))
        return scanner_fail(scanner, "expected %s, found control character %d", what, next);

    const char *found = scanner->source->text + scanner->at;
    int length = (int)(g_utf8_next_char(found) - found);
    while ((g_ascii_isalnum(next) || next == '_') && length < MAX_QUOTED_BYTES &&
           continues_name(scanner, char_at(scanner, scanner->at + (size_t)length)))
        length++;
    return scanner_fail(scanner, "expected %s, found '%.*s'", what, length, found);
}

Position scanner_position(Scanner *scanner)
{
    skip_blanks(scanner);
    return (Position){scanner->source, scanner->at};
}

char scanner_peek(Scanner *scanner)
{
    return skip_blanks(scanner);
}

bool scanner_at_end(Scanner *scanner)
{
    return skip_blanks(scanner) == '\0';
}

/* The first character is known to match. */
G_NO_INLINE static bool match_rest(Scanner *scanner, const char *text, bool passes)
{
    size_t length = 0;
    for (; text[length]; length++) {
        if (char_at(scanner, scanner->at + length) != text[length])
            return false;
    }
    bool ends_like_name =
        length > 0 && (g_ascii_isalnum(text[length - 1]) || text[length - 1] == '_');
    if (ends_like_name && continues_name(scanner, char_at(scanner, scanner->at + length)))
        return false;
    scanner->at += passes ? length : 0;
    return true;
}

bool scanner_sees(Scanner *scanner, const char *text)
{
    return skip_blanks(scanner) == text[0] && match_rest(scanner, text, false);
}

bool scanner_accept(Scanner *scanner, const char *text)
{
    return skip_blanks(scanner) == text[0] && match_rest(scanner, text, true);
}

bool scanner_expect(Scanner *scanner, const char *text)
{
    if (scanner_accept(scanner, text))
        return true;
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    return scanner_fail_expected(scanner, g_str_equal(text, "\n") ? "the end of the line" : quoted);
}

const char *scanner_accept_name(Scanner *scanner)
{
    if (!starts_name(scanner_peek(scanner)))
        return NULL;
    size_t begin = scanner->at, end = begin + 1;
    while (continues_name(scanner, char_at(scanner, end)))
        end++;
    scanner->at = end;
    return arena_strndup(scanner->arena, scanner->source->text + begin, scanner->at - begin);
}

const char *scanner_expect_name(Scanner *scanner, const char *what)
{
    const char *name = scanner_accept_name(scanner);
    if (!name)
        scanner_fail_expected(scanner, what);
    return name ? name : "";
}

bool scanner_accept_integer(Scanner *scanner, uint64_t *value)
{
    bool is_negative = scanner_peek(scanner) == '-';
    size_t at = scanner->at + is_negative;
    if (!g_ascii_isdigit(char_at(scanner, at)))
        return false;

    bool is_hex = char_at(scanner, at) == '0' && g_ascii_tolower(char_at(scanner, at + 1)) == 'x' &&
                  g_ascii_isxdigit(char_at(scanner, at + 2));
    int base = is_hex ? 16 : 10;
    uint64_t magnitude = 0;
    for (at += is_hex ? 2 : 0;; at++) {
        int digit = g_ascii_xdigit_value(char_at(scanner, at));
        if (digit < 0 || digit >= base)
            break;
        if (!g_uint64_checked_mul(&magnitude, magnitude, (uint64_t)base) ||
            !g_uint64_checked_add(&magnitude, magnitude, (uint64_t)digit))
            return scanner_fail(scanner, "this number does not fit in 64 bits");
    }
    if (is_negative && magnitude > (UINT64_C(1) << 63))
        return scanner_fail(scanner, "this number does not fit in 64 bits");
    scanner->at = at;
    *value = is_negative ? 0 - magnitude : magnitude;
    return true;
}

uint64_t scanner_expect_integer(Scanner *scanner, const char *what)
{
    uint64_t value = 0;
    if (!scanner_accept_integer(scanner, &value))
        scanner_fail_expected(scanner, what);
    return value;
}

const char *scanner_accept_string(Scanner *scanner)
{
    if (scanner_peek(scanner) != '"')
        return NULL;
    const char *contents = scanner->source->text + scanner->at + 1;
    const char *close = memchr(contents, '"', scanner->end - scanner->at - 1);
    if (!close) {
        scanner_fail(scanner, "this string has no closing quote");
        return NULL;
    }
    scanner->at += (size_t)(close - contents) + 2;
    return arena_strndup(scanner->arena, contents, (size_t)(close - contents));
}

const char *scanner_take_until(Scanner *scanner, const char *stops)
{
    if (scanner_failed(scanner))
        scanner->at = scanner->end;
    const char *text = scanner->source->text;
    size_t begin = scanner->at;
    bool is_stop[UCHAR_MAX + 1] = {true};
    for (; *stops; stops++)
        is_stop[(unsigned char)*stops] = true;
    size_t end = begin;
    while (end < scanner->end && !is_stop[(unsigned char)text[end]])
        end++;
    scanner->at = end;
    return g_strstrip((char *)arena_strndup(scanner->arena, text + begin, scanner->at - begin));
}

bool scanner_enter(Scanner *scanner)
{
    if (scanner->depth >= MAX_NESTING)
        return scanner_fail_at(scanner, ERROR_LIMIT, scanner_position(scanner),
                               "this is nested deeper than the limit of %d", MAX_NESTING);
    scanner->depth++;
    return true;
}

void scanner_leave(Scanner *scanner)
{
    scanner->depth--;
}
