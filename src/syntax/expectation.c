#include "syntax/expectation.h"

#include "base/suggest.h"
#include "cat/model.h"

#include <string.h>

static const char keyword[] = "expect:";

static bool accept_observation(Scanner *scanner, Observation *observation)
{
    for (*observation = OBSERVED_NEVER; *observation <= OBSERVED_ALWAYS; (*observation)++) {
        if (scanner_accept(scanner, observation_name(*observation)))
            return true;
    }
    return false;
}

/* Word processors and web pages put no-break and zero-width spaces where one sees a blank. Saved as
 * Latin-1, a no-break space is read as the replacement character. */
static bool is_blank(const char *at)
{
    enum { REPLACEMENT_CHARACTER = 0xFFFD };
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT ||
           character == REPLACEMENT_CHARACTER;
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(at))
        at = g_utf8_next_char(at);
    return at;
}

static const char *skip_word(const char *at, const char *end)
{
    while (at < end && !is_blank(at))
        at = g_utf8_next_char(at);
    return at;
}

static void pass_blanks(Scanner *scanner)
{
    const char *text = scanner->source->text;
    scanner->at = (size_t)(skip_blanks(text + scanner->at, text + scanner->end) - text);
}

static const char *take_model(Scanner *scanner)
{
    const char *text = scanner->source->text;
    pass_blanks(scanner);
    const char *begin = text + scanner->at;
    const char *end = skip_word(begin, text + scanner->end);
    scanner->at = (size_t)(end - text);
    pass_blanks(scanner);
    return arena_strndup(scanner->arena, begin, (size_t)(end - begin));
}

bool expectation_read(Scanner *scanner, Program *program)
{
    Expectation expectation = {.position = scanner_position(scanner)};
    if (scanner_at_end(scanner))
        return scanner_fail_expected(scanner, "the name of a model");
    expectation.model = arena_strdup(program->arena, take_model(scanner));
    if (!accept_observation(scanner, &expectation.observation))
        return scanner_fail_expected(scanner, "Never, Sometimes or Always after the model's name");
    pass_blanks(scanner);
    if (scanner_accept(scanner, "race-free"))
        expectation.race = RACE_NOT_EXPECTED;
    else if (scanner_accept(scanner, "race"))
        expectation.race = RACE_EXPECTED;
    pass_blanks(scanner);
    if (!scanner_at_end(scanner))
        return scanner_fail_expected(scanner, "'race', 'race-free' or the end of the directive");
    g_array_append_val(program->expectations, expectation);
    return !scanner_failed(scanner);
}

/* Whether only blanks and the stars of a comment lie between the start of a line or of a comment
 * and `at`. */
static bool starts_comment_line(const char *text, size_t at)
{
    while (at > 0 && strchr(" \t*", text[at - 1]))
        at--;
    return at == 0 || text[at - 1] == '\n' || text[at - 1] == '/' ||
           (text[at - 1] == '(' && text[at] == '*');
}

static bool has_directive_shape(Scanner rest)
{
    Observation observation;
    take_model(&rest);
    return accept_observation(&rest, &observation);
}

static size_t directive_end(const Scanner *scanner, size_t at)
{
    const char *text = scanner->source->text;
    while (at < scanner->end && text[at] != '\n' &&
           strncmp(text + at, keyword, strlen(keyword)) != 0 &&
           !(text[at] == '*' && (text[at + 1] == ')' || text[at + 1] == '/')))
        at++;
    return at;
}

enum { MAX_WORDS = 4, MAX_ATTEMPT_BYTES = 512 };

/* What follows a word that is like "expect". */
typedef struct {
    /* ':' or '=', or 0 for neither. */
    char separator;
    /* Without quotes, brackets and punctuation; "" where there are no more. */
    const char *words[MAX_WORDS];
} Attempt;

static Attempt split_attempt(Arena *arena, const char *at, const char *end)
{
    static const char full_width_colon[] = "\xEF\xBC\x9A";
    static const char punctuation[] = "\"'`()[],.:;";
    static const char *const nouns[] = {"result", "outcome", "observation"};
    Attempt attempt = {0};
    at = skip_blanks(at, end);
    for (size_t i = 0; i < G_N_ELEMENTS(nouns); i++) {
        if (g_ascii_strncasecmp(at, nouns[i], strlen(nouns[i])) == 0)
            at = skip_blanks(at + strlen(nouns[i]), end);
    }
    bool is_wide = g_str_has_prefix(at, full_width_colon);
    if (at < end && (is_wide || strchr(":;=-", *at))) {
        attempt.separator = *at == '=' ? '=' : ':';
        at += is_wide ? strlen(full_width_colon) : strspn(at, ":;=->");
    }
    for (unsigned i = 0; i < MAX_WORDS; i++) {
        const char *first = skip_blanks(at, end);
        at = skip_word(first, end);
        const char *equals = first < at ? memchr(first, '=', (size_t)(at - first)) : NULL;
        const char *last = equals ? equals : at;
        at = equals ? equals + 1 : at;
        while (last > first && strchr(punctuation, last[-1]))
            last--;
        while (first < last && strchr("\"'`([", *first))
            first++;
        attempt.words[i] = arena_strndup(arena, first, (size_t)(last - first));
    }
    return attempt;
}

static bool is_near(const char *word, const char *const *candidates)
{
    g_autofree char *hint = suggest_nearest(word, candidates);
    return *hint != '\0';
}

static bool is_same_word(const char *typed, const char *word)
{
    return g_ascii_strcasecmp(typed, word) == 0;
}

/* NULL if the word names no model. */
static const char *model_named(const char *word)
{
    for (const char *const *name = model_builtin_names(); *name; name++) {
        if (is_same_word(word, *name))
            return *name;
    }
    return g_str_has_suffix(word, ".cat") ? word : NULL;
}

static bool observation_named(const char *word, Observation *observation)
{
    for (*observation = OBSERVED_NEVER; *observation <= OBSERVED_ALWAYS; (*observation)++) {
        if (is_same_word(word, observation_name(*observation)))
            return true;
    }
    return false;
}

static bool understand(const Attempt *attempt, Expectation *expectation)
{
    const char *race = attempt->words[2];
    expectation->model = model_named(attempt->words[0]);
    expectation->race = is_same_word(race, "race")        ? RACE_EXPECTED
                        : is_same_word(race, "race-free") ? RACE_NOT_EXPECTED
                                                          : RACE_UNSPECIFIED;
    return expectation->model && observation_named(attempt->words[1], &expectation->observation) &&
           (expectation->race != RACE_UNSPECIFIED || !*race) && !*attempt->words[3];
}

/* Prose such as "we expect sc to forbid this" has a model and no observation after it, and
 * "Expected: it never happens" an observation and no model. */
static bool resembles_directive(const Attempt *attempt)
{
    static const char *const observations[] = {"Never", "Sometimes", "Always", NULL};
    static const char *const verdicts[] = {"Allowed", "Forbidden", "Required", "Ok", "No", NULL};
    const char *first = attempt->words[0];
    const char *second = attempt->words[1];
    Observation observation;
    if (model_named(first))
        return is_near(second, observations) ||
               (attempt->separator == ':' && (!*second || is_near(second, verdicts)));
    if (observation_named(first, &observation))
        return attempt->separator && (!*second || model_named(second));
    return attempt->separator && observation_named(second, &observation) &&
           (!*attempt->words[2] || is_near(first, model_builtin_names()));
}

/* Without a bound, each word like "expect" in a long line would be followed to the line's end. */
static Attempt attempt_at(const Scanner *scanner, size_t at, size_t end, Arena *arena)
{
    const char *text = scanner->source->text;
    Scanner rest = scanner_slice(scanner, at, MIN(at + MAX_ATTEMPT_BYTES, end));
    return split_attempt(arena, text + at, text + directive_end(&rest, at));
}

/* As under the heading "Expect:". In LLVM IR the next line lies beyond the scanner's comment. */
static bool next_line_resembles_directive(const Scanner *scanner, size_t at, Arena *arena)
{
    const Source *source = scanner->source;
    const char *line = memchr(source->text + at, '\n', MIN(MAX_ATTEMPT_BYTES, source->length - at));
    if (!line)
        return false;
    size_t first = (size_t)(line - source->text) + strspn(line, "\n \t*/;-");
    Attempt attempt = attempt_at(scanner, first, source->length, arena);
    attempt.separator = ':';
    return resembles_directive(&attempt);
}

/* `at` and `after` enclose a word. */
static void read_if_mistyped(const Scanner *scanner, size_t at, size_t after, Program *program)
{
    static const char *const spellings[] = {"expect", "expectation", NULL};
    const char *text = scanner->source->text;
    if (after - at < strlen("xpct") || after - at > strlen("expectations") ||
        !(strchr("eExX", text[at]) || text[at + 1] == 'x' || text[at + 1] == 'X'))
        return;
    g_autofree char *word = g_strndup(text + at, after - at);
    /* Nearly every test has "exists", which is not near. */
    if (g_str_equal(word, "exists") || !is_near(word, spellings))
        return;
    Attempt attempt = attempt_at(scanner, after, scanner->end, program->arena);
    Expectation expectation = {.position = {scanner->source, at}};
    bool starts_comment =
        starts_comment_line(text, at) || skip_blanks(text + scanner->at, text + at) == text + at;
    if ((attempt.separator || starts_comment) && understand(&attempt, &expectation)) {
        g_array_append_val(program->expectations, expectation);
        program_warn(program, expectation.position,
                     "taken for 'expect: %s %s%s'; write it that way", expectation.model,
                     observation_name(expectation.observation),
                     race_expectation_suffix(expectation.race));
    } else if (*attempt.words[0] ? resembles_directive(&attempt)
                                 : next_line_resembles_directive(scanner, after, program->arena)) {
        program_warn(program, expectation.position,
                     "this is not checked; a directive reads 'expect: MODEL Never|Sometimes|Always "
                     "[race|race-free]'");
    }
}

/* Moves `*at` to the start of the next word, and returns its end; or `*at` itself, if none is left.
 */
static size_t find_word(const Scanner *scanner, size_t *at)
{
    const char *text = scanner->source->text;
    size_t after = *at;
    while (after < scanner->end && !g_ascii_isalpha(text[after]))
        after++;
    *at = after;
    while (after < scanner->end && g_ascii_isalpha(text[after]))
        after++;
    return after;
}

void expectations_read_mistyped(const Scanner *comment, Program *program)
{
    for (size_t at = comment->at, after = 0; (after = find_word(comment, &at)) > at; at = after)
        read_if_mistyped(comment, at, after, program);
}

/* A directive that starts its line must be well formed; in mid-line, anything else is prose. */
static bool read_if_directive(Scanner *scanner, size_t word, size_t after, Program *program)
{
    const char *text = scanner->source->text;
    size_t length = strlen(keyword) - 1;
    if (text[after] != ':' || after - word < length ||
        strncmp(text + after - length, keyword, length + 1) != 0)
        return false;
    Scanner rest = scanner_slice(scanner, after + 1, directive_end(scanner, after + 1));
    rest.comments = 0;
    if (!starts_comment_line(text, after - length) && !has_directive_shape(rest))
        return false;
    expectation_read(&rest, program);
    return true;
}

/* Comments cannot be told from C by their brackets, because of "(*x)", so this goes by the line. */
bool expectations_read_all(Scanner *scanner, Program *program)
{
    Scanner all = scanner_slice(scanner, 0, scanner->source->length);
    const char *text = scanner->source->text;
    for (size_t at = 0, after = 0; !scanner_failed(&all); at = after) {
        /* A word with neither of these letters is no directive, mistyped or not. */
        at += strcspn(text + at, "eExX");
        while (at > after && g_ascii_isalpha(text[at - 1]))
            at--;
        if ((after = find_word(&all, &at)) == at)
            break;
        if (!read_if_directive(&all, at, after, program))
            read_if_mistyped(&all, at, after, program);
    }
    return !scanner_failed(scanner);
}
