#include "lang/llvm/outline.h"

#include "base/limits.h"

#include <string.h>

typedef struct {
    Outline *outline;
    const char *text;
    size_t at;
    unsigned depth;
    /* NULL between definitions. */
    Definition *open;
    bool starts_line;
} Reader;

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || (character && strchr("-$._", character));
}

/* The end of the word or the string at `at`. */
static size_t name_end(const char *text, size_t at)
{
    if (text[at] == '"') {
        at += 1 + strcspn(text + at + 1, "\"");
        return text[at] ? at + 1 : at;
    }
    while (is_word_character(text[at]))
        at++;
    return at;
}

static const char *copy_name(const Reader *reader, size_t begin, size_t end)
{
    const char *text = reader->text;
    if (text[begin] != '"' || end - begin < 2)
        return arena_strndup(reader->outline->arena, text + begin, end - begin);
    char *name = arena_alloc(reader->outline->arena, end - begin);
    size_t length = 0;
    for (size_t at = begin + 1; at + 1 < end; at++) {
        if (text[at] == '\\' && g_ascii_isxdigit(text[at + 1]) && g_ascii_isxdigit(text[at + 2])) {
            name[length++] = (char)(g_ascii_xdigit_value(text[at + 1]) << 4 |
                                    g_ascii_xdigit_value(text[at + 2]));
            at += 2;
        } else {
            name[length++] = text[at];
        }
    }
    return name;
}

static bool is_between_instructions(const Reader *reader)
{
    return reader->open && reader->open->body && reader->depth == 1;
}

static void add_instruction(Reader *reader, size_t offset, const char *name)
{
    InstructionText instruction = {offset, name};
    g_array_append_val(reader->open->instructions, instruction);
}

static void note_global(Reader *reader, const char *name)
{
    Definition *open = reader->open;
    if (!open) {
        g_hash_table_add(reader->outline->mentioned_outside, (char *)name);
    } else if (!open->name) {
        open->name = name;
    } else if (g_str_has_prefix(name, "llvm.dbg.") && open->instructions->len) {
        /* Debug information is stripped, so this call will not be in the module. */
        g_array_set_size(open->instructions, open->instructions->len - 1);
    } else {
        g_ptr_array_add(open->mentions, (char *)name);
    }
}

static void read_marked_name(Reader *reader)
{
    size_t begin = reader->at;
    const char *text = reader->text;
    size_t end = reader->at = name_end(text, begin + 1);
    if (text[begin] == '@')
        note_global(reader, copy_name(reader, begin + 1, end));
    else if (text[begin] == '%' && is_between_instructions(reader) &&
             text[end + strspn(text + end, " \t")] == '=')
        add_instruction(reader, begin, copy_name(reader, begin + 1, end));
    reader->starts_line = false;
}

static void open_definition(Reader *reader, size_t begin)
{
    reader->open = ARENA_NEW(reader->outline->arena, Definition, 1);
    reader->open->whole.begin = begin;
    reader->open->instructions = g_array_new(false, false, sizeof(InstructionText));
    reader->open->mentions = g_ptr_array_new();
    g_ptr_array_add(reader->outline->definitions, reader->open);
}

static void read_word(Reader *reader)
{
    size_t begin = reader->at;
    reader->at = name_end(reader->text, begin);
    if (reader->text[reader->at] == ':') {
        reader->at++;
        reader->starts_line = true;
        return;
    }
    if (is_between_instructions(reader) && reader->starts_line)
        add_instruction(reader, begin, NULL);
    else if (!reader->open && reader->at - begin == strlen("define") &&
             g_str_has_prefix(reader->text + begin, "define"))
        open_definition(reader, begin);
    reader->starts_line = false;
}

static void read_punctuation(Reader *reader)
{
    size_t at = reader->at++;
    char character = reader->text[at];
    Definition *open = reader->open;
    reader->starts_line = false;
    if (strchr("([{<", character)) {
        if (character == '{' && open && open->name && !reader->depth &&
            reader->text[at - 1] != '!') {
            open->body = at;
            reader->starts_line = true;
        }
        reader->depth++;
    } else if (strchr(")]}>", character) && reader->depth && !--reader->depth && open &&
               open->body) {
        open->whole.end = reader->at;
        reader->open = NULL;
    }
}

static void read_token(Reader *reader)
{
    const char *next = reader->text + reader->at;
    if (g_ascii_isspace(*next)) {
        reader->starts_line |= *next == '\n';
        reader->at++;
    } else if (*next == ';') {
        Span comment = {reader->at + 1, reader->at + strcspn(next, "\n")};
        g_array_append_val(reader->outline->comments, comment);
        reader->at = comment.end;
    } else if (next[0] == '/' && next[1] == '*') {
        const char *close = strstr(next + 2, "*/");
        reader->at += close ? (size_t)(close + 2 - next) : strlen(next);
    } else if (strchr("%@!#", *next)) {
        read_marked_name(reader);
    } else if (*next == '"' || is_word_character(*next)) {
        read_word(reader);
    } else {
        read_punctuation(reader);
    }
}

static void definition_clear(void *data)
{
    Definition *definition = data;
    g_array_unref(definition->instructions);
    g_ptr_array_unref(definition->mentions);
}

Outline *outline_read(const Source *source, GError **error)
{
    g_autoptr(Outline) outline = g_new(Outline, 1);
    *outline = (Outline){
        .arena = arena_new(),
        .source = source,
        .definitions = g_ptr_array_new_with_free_func(definition_clear),
        .comments = g_array_new(false, false, sizeof(Span)),
        .mentioned_outside = g_hash_table_new(g_str_hash, g_str_equal),
    };
    Reader reader = {.outline = outline, .text = source->text};
    while (source->text[reader.at]) {
        read_token(&reader);
        if (reader.depth > MAX_NESTING) {
            fail_at(error, ERROR_LIMIT, (Position){source, reader.at - 1},
                    "brackets are nested more than %d deep", MAX_NESTING);
            return NULL;
        }
    }
    return g_steal_pointer(&outline);
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    g_ptr_array_unref(outline->definitions);
    g_array_unref(outline->comments);
    g_hash_table_unref(outline->mentioned_outside);
    arena_free(outline->arena);
    g_free(outline);
}

/* The set of those definitions and of all that they mention, directly or not. */
static GHashTable *needed_definitions(const Outline *outline, const unsigned *indices,
                                      unsigned count)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < outline->definitions->len; i++) {
        Definition *definition = g_ptr_array_index(outline->definitions, i);
        g_hash_table_insert(by_name, (char *)definition->name, definition);
    }
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(pending, g_ptr_array_index(outline->definitions, indices[i]));
    while (pending->len) {
        Definition *definition = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!definition || !g_hash_table_add(needed, definition))
            continue;
        for (unsigned i = 0; i < definition->mentions->len; i++)
            g_ptr_array_add(pending, g_hash_table_lookup(by_name, definition->mentions->pdata[i]));
    }
    return needed;
}

char *outline_extract(const Outline *outline, const unsigned *indices, unsigned count)
{
    g_autoptr(GHashTable) needed = needed_definitions(outline, indices, count);
    const char *text = outline->source->text;
    GString *result = g_string_new(NULL);
    size_t copied = 0;
    for (unsigned i = 0; i < outline->definitions->len; i++) {
        const Definition *definition = g_ptr_array_index(outline->definitions, i);
        if (g_hash_table_contains(needed, definition))
            continue;
        /* Older compilers want numbered names to be consecutive. */
        bool stays = g_ascii_isdigit(definition->name[0]) ||
                     g_hash_table_contains(outline->mentioned_outside, definition->name);
        size_t cut = stays ? definition->body : definition->whole.begin;
        g_string_append_len(result, text + copied, (gssize)(cut - copied));
        copied = definition->whole.end;
        if (stays)
            g_string_append(result, "{\n  unreachable\n}");
        else
            copied += strspn(text + copied, "\n");
    }
    g_string_append(result, text + copied);
    return g_string_free(result, false);
}
