/* parse_statement.c: a cat file's title and statements. */
#include "cat/syntax.h"

#include "base/suggest.h"

#include <string.h>

static const Statement *parse_statements(Scanner *scanner);

static const char *parse_optional_name(Scanner *scanner)
{
    return scanner_accept(scanner, "as") ? scanner_expect_name(scanner, "a name") : NULL;
}

static void refuse(Statement *statement, const char *construct)
{
    statement->kind = STATEMENT_HIGHER_ORDER;
    statement->name = construct;
}

static void parse_check(Scanner *scanner, Statement *statement)
{
    statement->kind = STATEMENT_CHECK;
    if (scanner_accept(scanner, "flag"))
        statement->use = USE_FLAG;
    else if (scanner_accept(scanner, "undefined_unless"))
        statement->use = USE_UNDEFINED_UNLESS;
    else if (scanner_accept(scanner, "assert"))
        statement->use = USE_ASSERT;
    statement->is_negated = scanner_accept(scanner, "~");
    if (scanner_accept(scanner, "acyclic"))
        statement->check = CHECK_ACYCLIC;
    else if (scanner_accept(scanner, "irreflexive"))
        statement->check = CHECK_IRREFLEXIVE;
    else if (scanner_accept(scanner, "empty"))
        statement->check = CHECK_EMPTY;
    else if (statement->use != USE_AXIOM || statement->is_negated)
        scanner_fail_expected(scanner, "'acyclic', 'irreflexive' or 'empty'");
    else
        scanner_fail_expected(scanner, "a statement such as 'let' or 'acyclic'");
    statement->form = cat_parse_form(scanner);
    statement->name = parse_optional_name(scanner);
}

static void parse_let(Scanner *scanner, Statement *statement)
{
    statement->definitions = cat_parse_definitions(scanner);
    if (statement->definitions.is_recursive && scanner_accept(scanner, "when")) {
        /* herd tests each round of the fixed point. Rounds only add pairs, so the last one decides,
         * unless the check is negated. */
        Statement *parts = ARENA_NEW(scanner->arena, Statement, 2);
        parts[0] = *statement;
        parts[0].next = &parts[1];
        parts[1].position = scanner_position(scanner);
        parse_check(scanner, &parts[1]);
        if (parts[1].is_negated || parts[1].use != USE_AXIOM)
            refuse(&parts[1], "a negated check or a flag after 'when'");
        statement->kind = STATEMENT_BLOCK;
        statement->body = parts;
    }
    scanner_accept(scanner, "in");
}

/* `show a, b` becomes a block with a statement for each name. */
static void parse_shown(Scanner *scanner, Statement *statement)
{
    StatementKind kind = statement->kind;
    statement->kind = STATEMENT_BLOCK;
    const Statement **tail = &statement->body;
    do {
        Statement *item = ARENA_NEW(scanner->arena, Statement, 1);
        *item = (Statement){.kind = kind, .position = scanner_position(scanner)};
        item->form = cat_parse_operators(scanner);
        item->name = parse_optional_name(scanner);
        if (!item->name && item->form->kind != FORM_NAME)
            scanner_fail_expected(scanner, "'as' and a name");
        else if (!item->name)
            item->name = item->form->text;
        *tail = item;
        tail = &item->next;
    } while (scanner_accept(scanner, ","));
}

static void parse_include(Scanner *scanner, Statement *statement)
{
    statement->position = scanner_position(scanner);
    statement->name = scanner_accept_string(scanner);
    if (!statement->name)
        scanner_fail_expected(scanner, "a file's name in quotes");
}

static void parse_procedure(Scanner *scanner, Statement *statement)
{
    bool is_recursive = scanner_accept(scanner, "rec");
    statement->name = cat_expect_name(scanner, "the procedure's name");
    statement->pattern = cat_parse_pattern(scanner);
    scanner_expect(scanner, "=");
    statement->body = parse_statements(scanner);
    scanner_expect(scanner, "end");
    if (is_recursive) {
        Statement *refusal = ARENA_NEW(scanner->arena, Statement, 1);
        refusal->position = statement->position;
        refuse(refusal, "a recursive procedure");
        statement->body = refusal;
    }
}

static void parse_call(Scanner *scanner, Statement *statement)
{
    statement->form = cat_parse_operators(scanner);
    if (statement->form->kind != FORM_APPLY) {
        scanner_fail_at(scanner, ERROR_INPUT, statement->form->position,
                        "expected a procedure and its arguments");
    }
    statement->name = parse_optional_name(scanner);
}

static void parse_with(Scanner *scanner, Statement *statement)
{
    statement->name = cat_expect_name(scanner, "a name");
    scanner_expect(scanner, "from");
    statement->form = cat_parse_form(scanner);
}

static void parse_if(Scanner *scanner, Statement *statement)
{
    statement->form = cat_parse_variant(scanner);
    statement->body = parse_statements(scanner);
    if (scanner_accept(scanner, "else"))
        statement->otherwise = parse_statements(scanner);
    scanner_expect(scanner, "end");
}

static void parse_debug(Scanner *scanner, Statement *statement)
{
    statement->form = cat_parse_form(scanner);
}

static void parse_forall(Scanner *scanner, Statement *statement)
{
    statement->name = cat_expect_name(scanner, "a name");
    scanner_expect(scanner, "in");
    statement->form = cat_parse_form(scanner);
    scanner_expect(scanner, "do");
    statement->body = parse_statements(scanner);
    scanner_expect(scanner, "end");
}

static void parse_match(Scanner *scanner, Statement *statement)
{
    cat_parse_form(scanner);
    scanner_expect(scanner, "with");
    do {
        cat_skip_clause_head(scanner);
        parse_statements(scanner);
    } while (scanner_accept(scanner, "||"));
    scanner_expect(scanner, "end");
    refuse(statement, "'match'");
}

static void parse_enum(Scanner *scanner, Statement *statement)
{
    statement->name = cat_expect_name(scanner, "a name");
    scanner_expect(scanner, "=");
    scanner_accept(scanner, "||");
    const Parameter **tail = &statement->pattern.names;
    do {
        Parameter *tag = ARENA_NEW(scanner->arena, Parameter, 1);
        if (scanner_peek(scanner) == '\'')
            scanner->at++;
        else
            scanner_fail_expected(scanner, "a tag, such as 'once");
        tag->name = scanner_expect_name(scanner, "a tag");
        statement->pattern.count++;
        *tail = tag;
        tail = &tag->next;
    } while (scanner_accept(scanner, "||"));
}

static void parse_instructions(Scanner *scanner, Statement *statement)
{
    statement->name = cat_expect_name(scanner, "a kind of instruction");
    scanner_expect(scanner, "[");
    statement->form = scanner_sees(scanner, "]") ? NULL : cat_parse_form(scanner);
    scanner_expect(scanner, "]");
}

static void parse_default(Scanner *scanner, Statement *statement)
{
    parse_instructions(scanner, statement);
    refuse(statement, "a bell file's 'default'");
}

static const struct {
    const char *keyword;
    StatementKind kind;
    void (*parse)(Scanner *scanner, Statement *statement);
} rules[] = {
    {"let", STATEMENT_LET, parse_let},
    {"show", STATEMENT_SHOW, parse_shown},
    {"unshow", STATEMENT_UNSHOW, parse_shown},
    {"include", STATEMENT_INCLUDE, parse_include},
    {"procedure", STATEMENT_PROCEDURE, parse_procedure},
    {"call", STATEMENT_CALL, parse_call},
    {"with", STATEMENT_WITH, parse_with},
    {"if", STATEMENT_IF, parse_if},
    {"debug", STATEMENT_BLOCK, parse_debug},
    {"forall", STATEMENT_FORALL, parse_forall},
    {"match", STATEMENT_HIGHER_ORDER, parse_match},
    {"enum", STATEMENT_ENUM, parse_enum},
    {"instructions", STATEMENT_INSTRUCTIONS, parse_instructions},
    {"default", STATEMENT_HIGHER_ORDER, parse_default},
};

static Statement *parse_statement(Scanner *scanner)
{
    Statement *statement = ARENA_NEW(scanner->arena, Statement, 1);
    statement->position = scanner_position(scanner);
    for (size_t index = 0; index < G_N_ELEMENTS(rules); index++) {
        if (scanner_accept(scanner, rules[index].keyword)) {
            statement->kind = rules[index].kind;
            rules[index].parse(scanner, statement);
            return statement;
        }
    }
    parse_check(scanner, statement);
    return statement;
}

static const Statement *parse_statements(Scanner *scanner)
{
    if (!scanner_enter(scanner))
        return NULL;
    const Statement *first = NULL;
    const Statement **tail = &first;
    while (!scanner_at_end(scanner) && !scanner_sees(scanner, "end") &&
           !scanner_sees(scanner, "else") && !scanner_sees(scanner, "||")) {
        Statement *statement = parse_statement(scanner);
        *tail = statement;
        tail = &statement->next;
    }
    scanner_leave(scanner);
    return first;
}

bool title_names_file(const Title *title)
{
    return g_str_has_suffix(title->description, ".cat") && !strchr(title->description, ' ');
}

static Title parse_title(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    const char *family = cat_accept_name(scanner);
    const char *description = scanner_accept_string(scanner);
    if (family && !description)
        description = cat_accept_name(scanner);
    scanner_accept(scanner, "catdep");
    Title title = {family ? family : "", description ? description : "", position};
    g_autofree char *hint = suggest_nearest(title.family, (const char *const[]){"include", NULL});
    if (*hint && title_names_file(&title))
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is no statement%s", family, hint);
    return title;
}

static Scanner open_file(const Source *source, Arena *arena, GError **error)
{
    Scanner scanner = scanner_new(source, arena, COMMENT_C | COMMENT_ML | COMMENT_HASH, error);
    scanner.name_extras = ".-'";
    source_require_script(source, error);
    return scanner;
}

bool cat_parse_title(const Source *source, Arena *arena, Title *title, GError **error)
{
    Scanner scanner = open_file(source, arena, error);
    *title = parse_title(&scanner);
    return !scanner_failed(&scanner);
}

const Statement *cat_parse_file(const Source *source, Arena *arena, GError **error)
{
    Scanner scanner = open_file(source, arena, error);
    parse_title(&scanner);
    Statement *file = ARENA_NEW(arena, Statement, 1);
    *file = (Statement){.kind = STATEMENT_BLOCK, .body = parse_statements(&scanner)};
    if (!scanner_at_end(&scanner))
        scanner_fail_expected(&scanner, "a statement such as 'let' or 'acyclic'");
    return scanner_failed(&scanner) ? NULL : file;
}
