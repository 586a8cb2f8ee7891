#include "lang/c/preprocess.h"

#include "base/limits.h"
#include "base/scanner.h"

#include <string.h>

typedef struct {
    /* NULL unless the macro takes arguments. */
    GPtrArray *parameters;
    const char *body;
    bool is_expanding;
} Macro;

typedef struct {
    /* Over the file. It stands at the outermost macro while that expands, for errors. */
    Scanner scanner;
    /* From a name to its Macro. */
    GHashTable *macros;
    size_t expanded_bytes;
} Preprocessor;

static void macro_free(void *data)
{
    Macro *macro = data;
    if (macro->parameters)
        g_ptr_array_unref(macro->parameters);
    g_free(macro);
}

static size_t length_through(const char *text, size_t from, const char *close)
{
    const char *found = strstr(text + from, close);
    return found ? (size_t)(found - text) + strlen(close) : strlen(text);
}

static bool is_comment(const char *text)
{
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

/* A name, a number, a C comment or else one byte. `text` is not empty. */
static size_t token_length(const char *text)
{
    if (is_comment(text))
        return text[1] == '/' ? strcspn(text, "\n") : length_through(text, 2, "*/");
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return MAX(length, 1);
}

/* Comments and newlines become blanks, so that an expansion stays on its line. */
static void append_token(GString *out, const char *token, size_t length)
{
    if (is_comment(token) || token[0] == '\n')
        g_string_append_c(out, ' ');
    else
        g_string_append_len(out, token, (gssize)length);
}

static bool spend(Preprocessor *preprocessor, size_t bytes)
{
    preprocessor->expanded_bytes += bytes;
    Scanner *scanner = &preprocessor->scanner;
    if (preprocessor->expanded_bytes > MAX_SCRIPT_BYTES)
        scanner_fail_at(scanner, ERROR_LIMIT, scanner_position(scanner),
                        "the macros expand beyond the limit of %d MiB", MAX_SCRIPT_BYTES >> 20);
    return !scanner_failed(scanner);
}

static const char *expand_token(Preprocessor *preprocessor, const char *text, GString *out);

static void expand_all(Preprocessor *preprocessor, const char *text, GString *out)
{
    if (!spend(preprocessor, strlen(text) + 1) || !scanner_enter(&preprocessor->scanner))
        return;
    while (*text && !scanner_failed(&preprocessor->scanner))
        text = expand_token(preprocessor, text, out);
    scanner_leave(&preprocessor->scanner);
}

/* `text` follows the '('. Adds each argument, expanded, and returns what follows the ')'. */
static const char *read_arguments(Preprocessor *preprocessor, const char *text,
                                  GPtrArray *arguments)
{
    g_autoptr(GString) argument = g_string_new(NULL);
    for (size_t depth = 0; *text && !scanner_failed(&preprocessor->scanner);
         text += token_length(text)) {
        if (depth > 0 || (*text != ',' && *text != ')')) {
            depth += *text == '(';
            depth -= *text == ')';
            append_token(argument, text, token_length(text));
            continue;
        }
        GString *expanded = g_string_new(NULL);
        expand_all(preprocessor, g_strstrip(argument->str), expanded);
        g_ptr_array_add(arguments, g_string_free(expanded, FALSE));
        g_string_truncate(argument, 0);
        if (*text == ')')
            return text + 1;
    }
    scanner_fail(&preprocessor->scanner, "the macro's arguments have no closing ')'");
    return text;
}

/* The caller frees the result. */
static char *substitute(Preprocessor *preprocessor, const Macro *macro, const GPtrArray *arguments)
{
    GString *out = g_string_new(NULL);
    for (const char *at = macro->body; *at; at += token_length(at)) {
        g_autofree char *token = g_strndup(at, token_length(at));
        unsigned index = 0;
        bool is_parameter =
            g_ptr_array_find_with_equal_func(macro->parameters, token, g_str_equal, &index);
        const char *replacement = is_parameter ? g_ptr_array_index(arguments, index) : token;
        if (!spend(preprocessor, strlen(replacement) + 1))
            break;
        g_string_append(out, replacement);
    }
    return g_string_free(out, FALSE);
}

/* Returns what follows the token and its arguments. */
static const char *expand_token(Preprocessor *preprocessor, const char *text, GString *out)
{
    size_t length = token_length(text);
    g_autofree char *name = g_strndup(text, length);
    Macro *macro = g_hash_table_lookup(preprocessor->macros, name);
    const char *rest = text + length;
    const char *open = macro ? rest + strspn(rest, " \t\n") : rest;
    if (!macro || macro->is_expanding || (macro->parameters && *open != '(')) {
        g_string_append(out, name);
        return rest;
    }

    g_autofree char *body = NULL;
    if (macro->parameters) {
        g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
        rest = read_arguments(preprocessor, open + 1, arguments);
        bool is_empty = arguments->len == 1 && *(char *)g_ptr_array_index(arguments, 0) == '\0';
        unsigned wanted = macro->parameters->len;
        if (arguments->len != wanted && !(is_empty && wanted == 0)) {
            scanner_fail(&preprocessor->scanner, "the macro '%s' takes %u argument%s", name, wanted,
                         wanted == 1 ? "" : "s");
            return rest;
        }
        body = substitute(preprocessor, macro, arguments);
    }
    /* The blanks keep "-N" from becoming "--1". */
    g_string_append_c(out, ' ');
    macro->is_expanding = true;
    expand_all(preprocessor, body ? body : macro->body, out);
    macro->is_expanding = false;
    g_string_append_c(out, ' ');
    return rest;
}

static const char *read_rest_of_directive(Scanner *scanner)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    const char *text = scanner->source->text;
    while (scanner->at < scanner->end && text[scanner->at] != '\n') {
        const char *token = text + scanner->at;
        size_t blanks = *token == '\\' ? strspn(token + 1, " \t") : 0;
        bool continues = *token == '\\' && token[blanks + 1] == '\n';
        size_t length = continues ? blanks + 2 : token_length(token);
        append_token(rest, continues ? " " : token, continues ? 1 : length);
        scanner->at += length;
    }
    return arena_strdup(scanner->arena, g_strstrip(rest->str));
}

static void read_define(Preprocessor *preprocessor)
{
    Scanner *scanner = &preprocessor->scanner;
    Macro *macro = g_new0(Macro, 1);
    g_hash_table_insert(preprocessor->macros,
                        (char *)scanner_expect_name(scanner, "the name of a macro"), macro);
    if (scanner->source->text[scanner->at] == '(' && scanner_accept(scanner, "(")) {
        macro->parameters = g_ptr_array_new();
        while (!scanner_failed(scanner) && !scanner_accept(scanner, ")")) {
            if (macro->parameters->len > 0)
                scanner_expect(scanner, ",");
            if (macro->parameters->len == MAX_NESTING)
                scanner_fail(scanner, "a macro may have %d parameters at most", MAX_NESTING);
            g_ptr_array_add(macro->parameters, (char *)scanner_expect_name(scanner, "a parameter"));
        }
    }
    macro->body = read_rest_of_directive(scanner);
}

/* Any other '#' is left to the parser, since a description may hold one. */
static bool accept_directive(Preprocessor *preprocessor)
{
    static const char *const conditionals[] = {"if",   "ifdef", "ifndef", "elif",
                                               "else", "endif", NULL};
    Scanner *scanner = &preprocessor->scanner;
    Position position = scanner_position(scanner);
    scanner_expect(scanner, "#");
    const char *name = scanner_accept_name(scanner);
    if (!name)
        return false;
    if (g_str_equal(name, "define"))
        read_define(preprocessor);
    else if (g_str_equal(name, "undef"))
        g_hash_table_remove(preprocessor->macros, scanner_expect_name(scanner, "a macro's name"));
    else if (g_str_equal(name, "include") || g_str_equal(name, "pragma"))
        read_rest_of_directive(scanner);
    else if (g_strv_contains(conditionals, name))
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "#%s is not supported", name);
    else
        return false;
    return true;
}

/* The length of what must stay as it is, or 0: an `expect` directive anywhere, and herd's comments
 * and doc strings outside braces. */
static size_t verbatim_length(const char *text, bool is_in_braces)
{
    if (g_str_has_prefix(text, "expect:"))
        return strcspn(text, "\n");
    if (is_in_braces)
        return 0;
    if (text[0] == '"')
        return strcspn(text + 1, "\"\n") + 1;
    return text[0] == '(' && text[1] == '*' ? length_through(text, 2, "*)") : 0;
}

static void pad_lines(GString *out, size_t written_from, const char *begin, const char *end)
{
    size_t lines = 0;
    for (const char *at = begin; at < end; at++)
        lines += *at == '\n';
    for (size_t i = written_from; i < out->len; i++)
        lines -= out->str[i] == '\n';
    while (lines-- > 0)
        g_string_append_c(out, '\n');
}

static void expand_file(Preprocessor *preprocessor, GString *out)
{
    Scanner *scanner = &preprocessor->scanner;
    const char *text = scanner->source->text;
    bool starts_line = true;
    size_t braces = 0;
    for (const char *at = text; *at && !scanner_failed(scanner);) {
        const char *begin = at;
        size_t written_from = out->len;
        size_t verbatim = verbatim_length(at, braces > 0);
        scanner->at = (size_t)(at - text);
        if (verbatim > 0) {
            g_string_append_len(out, at, (gssize)verbatim);
            at += verbatim;
        } else if (starts_line && *at == '#' && accept_directive(preprocessor)) {
            at = text + scanner->at;
        } else {
            at = expand_token(preprocessor, at, out);
        }
        pad_lines(out, written_from, begin, at);
        braces += *begin == '{';
        braces -= *begin == '}' && braces > 0;
        starts_line = *begin == '\n' || (starts_line && g_ascii_isspace(*begin));
    }
}

Source *c_preprocess(const Source *source, GError **error)
{
    if (!source_require_script(source, error))
        return NULL;
    if (!strchr(source->text, '#'))
        return source_ref(source);
    GError *failure = NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, macro_free);
    Preprocessor preprocessor = {scanner_new(source, arena, COMMENT_C, &failure), macros};
    preprocessor.scanner.newline_is_token = true;
    g_autoptr(GString) out = g_string_new(NULL);
    expand_file(&preprocessor, out);
    if (!failure)
        return source_from_text(source->path, out->str);
    g_propagate_error(error, failure);
    return NULL;
}
