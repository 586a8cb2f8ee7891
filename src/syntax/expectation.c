#include "syntax/expectation.h"

#include <string.h>

static bool accept_observation(Scanner *scanner, Observation *observation)
{
    for (*observation = OBSERVED_NEVER; *observation <= OBSERVED_ALWAYS; (*observation)++) {
        if (scanner_accept(scanner, observation_name(*observation)))
            return true;
    }
    return false;
}

static const char *take_model(Scanner *scanner)
{
    scanner->at = scanner_position(scanner).offset;
    return scanner_take_until(scanner, " \t\n");
}

bool expectation_read(Scanner *scanner, Program *program)
{
    Expectation expectation = {.position = scanner_position(scanner)};
    if (scanner_at_end(scanner))
        return scanner_fail_expected(scanner, "the name of a model");
    expectation.model = arena_strdup(program->arena, take_model(scanner));
    if (!accept_observation(scanner, &expectation.observation))
        return scanner_fail_expected(scanner, "Never, Sometimes or Always after the model's name");
    if (scanner_accept(scanner, "race-free"))
        expectation.race = RACE_NOT_EXPECTED;
    else if (scanner_accept(scanner, "race"))
        expectation.race = RACE_EXPECTED;
    if (!scanner_at_end(scanner))
        return scanner_fail_expected(scanner, "'race', 'race-free' or the end of the directive");
    g_array_append_val(program->expectations, expectation);
    return !scanner_failed(scanner);
}

static const char keyword[] = "expect:";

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

static size_t directive_end(const char *text, size_t at)
{
    while (text[at] && text[at] != '\n' && !g_str_has_prefix(text + at, keyword) &&
           !(text[at] == '*' && (text[at + 1] == ')' || text[at + 1] == '/')))
        at++;
    return at;
}

/* Comments cannot be told from C by their brackets, because of "(*x)", so this goes by the line. A
 * directive that starts its line must be well formed; in mid-line, anything else is prose. */
bool expectations_read_all(Scanner *scanner, Program *program)
{
    const char *text = scanner->source->text;
    for (const char *found = strstr(text, keyword); found && !scanner_failed(scanner);
         found = strstr(found + 1, keyword)) {
        size_t at = (size_t)(found - text);
        size_t begin = at + strlen(keyword);
        Scanner rest = scanner_slice(scanner, begin, directive_end(text, begin));
        rest.comments = 0;
        if (starts_comment_line(text, at) || has_directive_shape(rest))
            expectation_read(&rest, program);
    }
    return !scanner_failed(scanner);
}
