#include "syntax/litmus.h"

#include "base/suggest.h"
#include "syntax/expectation.h"
#include "syntax/initial.h"
#include "syntax/scope_tree.h"

#include <string.h>

enum { SCALAR_BYTES = 8 };

Litmus *litmus_new(const Source *source, const LitmusSyntax *syntax, GError **error)
{
    Litmus *litmus = g_new0(Litmus, 1);
    litmus->program = program_new(source, syntax->vocabulary);
    litmus->scanner = scanner_new(source, litmus->program->arena, COMMENT_C | COMMENT_ML, error);
    litmus->syntax = syntax;
    litmus->registers = g_array_sized_new(FALSE, FALSE, sizeof(RegisterEntry), 8);
    litmus->locations = g_hash_table_new(g_str_hash, g_str_equal);
    return litmus;
}

void litmus_free(Litmus *litmus)
{
    if (!litmus)
        return;
    g_hash_table_unref(litmus->locations);
    g_array_unref(litmus->registers);
    if (litmus->program)
        program_free(litmus->program);
    g_free(litmus);
}

static void read_title(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    litmus->header = scanner_expect_name(scanner, "the name of a dialect");
    scanner->newline_is_token = true;
    scanner->at = scanner_position(scanner).offset;
    const char *name = scanner_take_until(scanner, " \t\n{");
    if (name[0] == '\0')
        scanner_fail_expected(scanner, "the name of the test");
    scanner->newline_is_token = false;
    size_t length = strlen(name) - (g_str_has_suffix(name, ".litmus") ? strlen(".litmus") : 0);
    litmus->program->name = arena_strndup(scanner->arena, name, length);
}

/* Published tests leave the string open now and then; a line that starts with '{' ends it. */
static void skip_doc_string(Scanner *scanner)
{
    const char *text = scanner->source->text;
    size_t at = scanner_position(scanner).offset + 1;
    while (at < scanner->end && text[at] != '"' && !(text[at] == '\n' && text[at + 1] == '{'))
        at++;
    scanner->at = MIN(at + 1, scanner->end);
}

static bool follows_word(Scanner *scanner)
{
    const char *text = scanner->source->text;
    size_t at = scanner_position(scanner).offset;
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    return at > 0 && g_ascii_isalpha(text[at - 1]);
}

static bool sees_code(const Litmus *litmus)
{
    Scanner ahead = litmus->scanner;
    if (litmus->syntax->sees_code && !follows_word(&ahead) && litmus->syntax->sees_code(ahead))
        return true;
    return scanner_accept(&ahead, "P0") && !scanner_at_end(&ahead) &&
           strchr("(|;@", scanner_peek(&ahead));
}

/* As with a doc string, a comment that is never closed ends at a line that starts with '{'. */
static bool description_continues(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    g_autoptr(GError) open_comment = NULL;
    Scanner ahead = *scanner;
    ahead.error = &open_comment;
    scanner_peek(&ahead);
    const char *text = scanner->source->text;
    const char *initial_state = open_comment ? strstr(text + scanner->at, "\n{") : NULL;
    if (initial_state)
        scanner->at = (size_t)(initial_state - text);
    return !scanner_at_end(scanner) && !scanner_sees(scanner, "{") && !sees_code(litmus);
}

/* herd takes anything here: an alias, doc strings, and lines of "Key=value". Returns the place of
 * a line that looks like an initial value, if any does. */
static Position skip_description(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    Position stray_value = {0};
    while (description_continues(litmus)) {
        Position position = scanner_position(scanner);
        if (scanner_peek(scanner) == '"')
            skip_doc_string(scanner);
        else if (scanner_accept(scanner, "="))
            stray_value = strchr(scanner_take_until(scanner, "\n"), ';') ? position : stray_value;
        else if (!scanner_accept_name(scanner))
            scanner->at = (size_t)(g_utf8_next_char(scanner->source->text + position.offset) -
                                   scanner->source->text);
    }
    return stray_value;
}

bool litmus_read_prelude(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    if (!source_require_script(scanner->source, scanner->error))
        return false;
    read_title(litmus);
    expectations_read_all(scanner, litmus->program);
    Position stray_value = skip_description(litmus);
    if (!sees_code(litmus))
        return initial_state_read(litmus);
    if (stray_value.source)
        scanner_fail_at(scanner, ERROR_INPUT, stray_value, "initial values go between '{' and '}'");
    return !scanner_failed(scanner);
}

bool litmus_accept_type(const Litmus *litmus, Scanner *scanner, ValueType *type)
{
    const LitmusSyntax *syntax = litmus->syntax;
    return syntax->accept_type ? syntax->accept_type(syntax->context, scanner, type)
                               : type_accept(scanner, type);
}

static Location *track_object(Litmus *litmus, Object *object)
{
    Location *location = ARENA_NEW(litmus->program->arena, Location, 1);
    location->object = object;
    g_hash_table_insert(litmus->locations, (char *)object->name, location);
    return location;
}

Location *litmus_add_location(Litmus *litmus, const char *name, uint64_t bytes, Position position)
{
    if (scanner_failed(&litmus->scanner))
        return NULL;
    Program *program = litmus->program;
    Object *object = program_add_object(program, arena_strdup(program->arena, name), bytes,
                                        position, litmus->scanner.error);
    return object ? track_object(litmus, object) : NULL;
}

static Location *find_location(Litmus *litmus, const char *name)
{
    Location *location = g_hash_table_lookup(litmus->locations, name);
    if (location)
        return location;
    /* A dialect may have added the object itself. */
    Object *object = program_find_object(litmus->program, name);
    return object ? track_object(litmus, object) : NULL;
}

Location *litmus_location(Litmus *litmus, const char *name, Position position)
{
    if (scanner_failed(&litmus->scanner))
        return NULL;
    Location *location = find_location(litmus, name);
    return location ? location : litmus_add_location(litmus, name, SCALAR_BYTES, position);
}

const Expr *litmus_address(Litmus *litmus, const Thread *thread, const char *name,
                           Position position)
{
    const Location *location = litmus_location(litmus, name, position);
    return location ? object_address(location->object, thread, POINTER_BITS)
                    : thread_constant(thread, POINTER_BITS, 0);
}

const RegisterEntry *litmus_register_entry(const Litmus *litmus, unsigned thread, const char *name)
{
    for (unsigned i = 0; i < litmus->registers->len; i++) {
        const RegisterEntry *entry = &g_array_index(litmus->registers, RegisterEntry, i);
        if ((entry->is_symbolic || entry->thread == thread) && strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

static bool accept_scopes_keyword(Scanner *scanner)
{
    Scanner ahead = *scanner;
    if (!scanner_accept(&ahead, "scopes") || !scanner_accept(&ahead, ":"))
        return false;
    *scanner = ahead;
    return true;
}

bool litmus_code_ends(Litmus *litmus)
{
    Scanner ahead = litmus->scanner;
    return scanner_at_end(&ahead) || question_is_next(&ahead) || scanner_sees(&ahead, "<<") ||
           accept_scopes_keyword(&ahead);
}

/* NameResolver has one context, and its two functions belong to different parties here. */
typedef struct {
    Litmus *litmus;
    bool (*find_register)(void *context, Thread *thread, const char *name, Observable *observable);
    void *context;
} Resolution;

static bool resolve_register(void *context, Thread *thread, const char *name,
                             Observable *observable)
{
    const Resolution *resolution = context;
    return resolution->find_register(resolution->context, thread, name, observable);
}

/* To herd, a location without a type is an int. One that starts negative is left as wide as its
 * accesses, because herd's narrow stores keep none of the old bits. */
static unsigned observed_bytes(const Location *location)
{
    const Object *object = location->object;
    if (location->has_type)
        return MIN(type_bytes(location->type), object->element_bytes);
    if (object->element_bytes != SCALAR_BYTES ||
        (int64_t)object_initial(object, 0, SCALAR_BYTES) < 0)
        return 0;
    return sizeof(int32_t);
}

/* herd runs a test whose question names a location of its own, so that is no error here either. */
static Location *add_unmentioned_location(Litmus *litmus, const char *name, Position position)
{
    const GPtrArray *objects = litmus->program->objects;
    g_autofree const char **known = g_new0(const char *, objects->len + 1);
    for (unsigned i = 0; i < objects->len; i++)
        known[i] = ((const Object *)objects->pdata[i])->name;
    g_autofree char *hint = suggest_nearest(name, known);
    program_warn(litmus->program, position,
                 "neither the code nor the initial state mentions the location '%s'%s", name, hint);
    return litmus_location(litmus, name, position);
}

static bool resolve_location(void *context, const char *name, Observable *observable)
{
    Litmus *litmus = ((const Resolution *)context)->litmus;
    const Location *location = find_location(litmus, name);
    if (!location && !litmus->refuses_new_locations)
        location = add_unmentioned_location(litmus, name, observable->position);
    if (!location)
        return false;
    observable->object = location->object;
    observable->least_bytes = observed_bytes(location);
    if (location->has_type)
        observable->format = type_format(location->type);
    else if (location->starts_as_float)
        observable->format = FORMAT_FLOAT;
    observable->may_be_pointer = observable->format != FORMAT_FLOAT &&
                                 (litmus->has_addresses || location->type.pointer_depth > 0);
    return true;
}

/* These hold options for herd's pictures. */
static void skip_option_block(Scanner *scanner, Position position)
{
    const char *text = scanner->source->text;
    const char *end = strstr(text + scanner->at, ">>");
    if (end)
        scanner->at = (size_t)(end - text) + strlen(">>");
    else
        scanner_fail_at(scanner, ERROR_INPUT, position, "this '<<' has no '>>'");
}

static void check_threads(Litmus *litmus)
{
    unsigned count = litmus->program->threads->len;
    if (count == 0)
        scanner_fail_expected(&litmus->scanner, "the thread P0");
    for (unsigned i = 0; i < litmus->registers->len; i++) {
        const RegisterEntry *entry = &g_array_index(litmus->registers, RegisterEntry, i);
        if (entry->thread >= count)
            scanner_fail_at(&litmus->scanner, ERROR_INPUT, entry->position,
                            "there is no thread P%u", entry->thread);
    }
}

Program *litmus_finish(Litmus *litmus,
                       bool (*find_register)(void *context, Thread *thread, const char *name,
                                             Observable *observable),
                       void *context)
{
    Scanner *scanner = &litmus->scanner;
    Resolution resolution = {litmus, find_register, context};
    NameResolver names = {resolve_register, resolve_location, &resolution};
    check_threads(litmus);
    bool has_scopes = false;
    while (!scanner_at_end(scanner)) {
        Position position = scanner_position(scanner);
        if (scanner_accept(scanner, "<<")) {
            skip_option_block(scanner, position);
        } else if (accept_scopes_keyword(scanner)) {
            if (has_scopes)
                scanner_fail_at(scanner, ERROR_INPUT, position, "the test has two scope trees");
            has_scopes = true;
            scope_tree_read(scanner, litmus->program);
            scanner_accept(scanner, ";");
        } else {
            question_read_clause(scanner, litmus->program, &names);
        }
    }
    if (scanner_failed(scanner))
        return NULL;
    question_finish(litmus->program);
    return g_steal_pointer(&litmus->program);
}
