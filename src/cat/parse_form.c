/* parse_form.c: cat's expressions, with herd's precedences. */
#include "cat/syntax.h"

#include <string.h>

static const char *const keywords[] = {
    "acyclic",      "and",         "as",
    "assert",       "begin",       "call",
    "catdep",       "debug",       "default",
    "do",           "else",        "empty",
    "end",          "enum",        "flag",
    "forall",       "from",        "fun",
    "if",           "in",          "include",
    "instructions", "irreflexive", "let",
    "match",        "not",         "procedure",
    "rec",          "show",        "subset",
    "then",         "try",         "undefined_unless",
    "unshow",       "variant",     "when",
    "with",         NULL,
};

/* Loosest first. */
static const struct {
    const char *spelling;
    /* A longer token that begins the same way. */
    const char *unless;
    FormKind kind;
} infix_operators[] = {
    {"|", "||", FORM_UNION},       {"++", NULL, FORM_HIGHER_ORDER}, {";", NULL, FORM_SEQUENCE},
    {"\\", NULL, FORM_DIFFERENCE}, {"&", "&&", FORM_INTERSECTION},
};

static Form *make(Scanner *scanner, FormKind kind, Position position, const Form *left,
                  const Form *right)
{
    Form *form = ARENA_NEW(scanner->arena, Form, 1);
    *form = (Form){.kind = kind, .position = position, .left = left, .right = right};
    return form;
}

static Form *make_leaf(Scanner *scanner, FormKind kind, Position position, const char *text)
{
    Form *form = make(scanner, kind, position, NULL, NULL);
    form->text = text;
    return form;
}

/* Runs a rule that may come back to itself. */
static const Form *nested(Scanner *scanner, const Form *(*rule)(Scanner *))
{
    if (!scanner_enter(scanner))
        return make_leaf(scanner, FORM_NOTHING, (Position){0}, NULL);
    const Form *form = rule(scanner);
    scanner_leave(scanner);
    return form;
}

const char *cat_accept_name(Scanner *scanner)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    if (!name || g_strv_contains(keywords, name))
        return NULL;
    *scanner = ahead;
    return name;
}

const char *cat_expect_name(Scanner *scanner, const char *what)
{
    const char *name = cat_accept_name(scanner);
    if (!name)
        scanner_fail_expected(scanner, what);
    return name ? name : "";
}

static bool sees_atom(Scanner *scanner)
{
    char next = scanner_peek(scanner);
    Scanner ahead = *scanner;
    return (next && strchr("0'{([", next)) || cat_accept_name(&ahead) ||
           scanner_sees(scanner, "begin");
}

/* Tells the product `a * b` from `a*` at the end of a statement. */
static bool sees_operand(Scanner *scanner)
{
    Scanner ahead = *scanner;
    while (scanner_accept(&ahead, "~")) {
    }
    return sees_atom(&ahead);
}

static const Form *parse_enclosed(Scanner *scanner, const char *closer)
{
    const Form *form = cat_parse_form(scanner);
    scanner_expect(scanner, closer);
    return form;
}

/* None unless all the members are tags. */
static Pattern tags_among(Scanner *scanner, const Form *members)
{
    Pattern tags = {0};
    for (const Form *member = members->kind == FORM_TUPLE ? members->left : members; member;
         member = member->next, tags.count++) {
        if (member->kind != FORM_HIGHER_ORDER || member->pattern.count != 1)
            return (Pattern){0};
        Parameter *tag = ARENA_NEW(scanner->arena, Parameter, 1);
        *tag = (Parameter){member->pattern.names->name, tags.names};
        tags.names = tag;
    }
    return tags;
}

static const Form *parse_atom(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    const char *name = cat_accept_name(scanner);
    if (name)
        return make_leaf(scanner, FORM_NAME, position, name);
    if (scanner_accept(scanner, "(")) {
        return scanner_accept(scanner, ")") ? make(scanner, FORM_TUPLE, position, NULL, NULL)
                                            : parse_enclosed(scanner, ")");
    }
    if (scanner_accept(scanner, "["))
        return make(scanner, FORM_IDENTITY, position, parse_enclosed(scanner, "]"), NULL);
    if (scanner_accept(scanner, "begin"))
        return parse_enclosed(scanner, "end");
    if (scanner_accept(scanner, "{")) {
        if (scanner_accept(scanner, "}"))
            return make_leaf(scanner, FORM_NOTHING, position, NULL);
        Form *set = make_leaf(scanner, FORM_HIGHER_ORDER, position, "a set of values, '{...}'");
        set->pattern = tags_among(scanner, parse_enclosed(scanner, "}"));
        return set;
    }
    if (scanner_peek(scanner) == '\'') {
        scanner->at++;
        Parameter *quoted = ARENA_NEW(scanner->arena, Parameter, 1);
        quoted->name = scanner_expect_name(scanner, "a tag");
        Form *tag = make_leaf(scanner, FORM_HIGHER_ORDER, position, "a quoted tag");
        tag->pattern = (Pattern){quoted, 1};
        return tag;
    }
    if (!scanner_accept(scanner, "0"))
        scanner_fail_expected(scanner, "a set or a relation");
    return make_leaf(scanner, FORM_NOTHING, position, NULL);
}

static const Form *parse_application(Scanner *scanner)
{
    const Form *form = parse_atom(scanner);
    if (form->kind != FORM_NAME)
        return form;
    while (sees_atom(scanner))
        form = make(scanner, FORM_APPLY, form->position, form, parse_atom(scanner));
    return form;
}

/* What follows '^'. */
static FormKind parse_exponent(Scanner *scanner)
{
    if (scanner_accept(scanner, "+"))
        return FORM_PLUS;
    if (scanner_accept(scanner, "*"))
        return FORM_STAR;
    scanner_expect(scanner, "-1");
    return FORM_INVERSE;
}

static bool sees_postfix(Scanner *scanner)
{
    char next = scanner_peek(scanner);
    return next && strchr("*+?^", next) && !scanner_sees(scanner, "++");
}

static const Form *parse_factor(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    if (scanner_accept(scanner, "~")) {
        const Form *operand = nested(scanner, parse_factor);
        if (sees_postfix(scanner)) {
            scanner_fail(scanner, "'~' and '%c' bind equally tightly; add parentheses",
                         scanner_peek(scanner));
        }
        return make(scanner, FORM_COMPLEMENT, position, operand, NULL);
    }
    const Form *form = parse_application(scanner);
    while (scanner_accept(scanner, "^"))
        form = make(scanner, parse_exponent(scanner), position, form, NULL);
    return form;
}

static const Form *parse_postfix(Scanner *scanner)
{
    const Form *form = parse_factor(scanner);
    while (sees_postfix(scanner)) {
        Position position = scanner_position(scanner);
        if (scanner_accept(scanner, "^"))
            form = make(scanner, parse_exponent(scanner), position, form, NULL);
        else if (scanner_accept(scanner, "+"))
            form = make(scanner, FORM_PLUS, position, form, NULL);
        else if (scanner_accept(scanner, "?"))
            form = make(scanner, FORM_OPTIONAL, position, form, NULL);
        else if (scanner_accept(scanner, "*") && sees_operand(scanner))
            form = make(scanner, FORM_PRODUCT, position, form, parse_factor(scanner));
        else
            form = make(scanner, FORM_STAR, position, form, NULL);
    }
    return form;
}

static bool accept_infix(Scanner *scanner, unsigned level)
{
    const char *unless = infix_operators[level].unless;
    return scanner_peek(scanner) == infix_operators[level].spelling[0] &&
           !(unless && scanner_sees(scanner, unless)) &&
           scanner_accept(scanner, infix_operators[level].spelling);
}

static const Form *parse_infix(Scanner *scanner, unsigned level)
{
    if (level == G_N_ELEMENTS(infix_operators))
        return parse_postfix(scanner);
    const Form *left = parse_infix(scanner, level + 1);
    for (;;) {
        Position position = scanner_position(scanner);
        if (!accept_infix(scanner, level))
            return left;
        const Form *right = parse_infix(scanner, level + 1);
        FormKind kind = infix_operators[level].kind;
        left = kind == FORM_HIGHER_ORDER
                   ? make_leaf(scanner, kind, position, "adding to a set of values with '++'")
                   : make(scanner, kind, position, left, right);
    }
}

const Form *cat_parse_operators(Scanner *scanner)
{
    return parse_infix(scanner, 0);
}

static const Form *parse_tuple(Scanner *scanner)
{
    const Form *first = cat_parse_operators(scanner);
    if (!scanner_sees(scanner, ","))
        return first;
    Form *last = ARENA_NEW(scanner->arena, Form, 1);
    *last = *first;
    const Form *tuple = make(scanner, FORM_TUPLE, first->position, last, NULL);
    while (scanner_accept(scanner, ",")) {
        Form *member = ARENA_NEW(scanner->arena, Form, 1);
        *member = *cat_parse_operators(scanner);
        last->next = member;
        last = member;
    }
    return tuple;
}

static Pattern parse_names(Scanner *scanner, bool allows_many)
{
    Pattern pattern = {0};
    const Parameter **tail = &pattern.names;
    do {
        Parameter *parameter = ARENA_NEW(scanner->arena, Parameter, 1);
        parameter->name = cat_expect_name(scanner, "a name");
        *tail = parameter;
        tail = &parameter->next;
        pattern.count++;
    } while (allows_many && scanner_accept(scanner, ","));
    return pattern;
}

Pattern cat_parse_pattern(Scanner *scanner)
{
    if (!scanner_accept(scanner, "("))
        return parse_names(scanner, false);
    Pattern pattern = scanner_sees(scanner, ")") ? (Pattern){0} : parse_names(scanner, true);
    scanner_expect(scanner, ")");
    return pattern;
}

/* Any number of patterns, then `separator` and the body. */
static const Form *parse_function(Scanner *scanner, const char *separator)
{
    const Form *function = NULL;
    const Form **body = &function;
    while (sees_atom(scanner)) {
        Form *inner = make(scanner, FORM_FUNCTION, scanner_position(scanner), NULL, NULL);
        inner->pattern = cat_parse_pattern(scanner);
        *body = inner;
        body = &inner->left;
    }
    scanner_expect(scanner, separator);
    *body = cat_parse_form(scanner);
    return function;
}

Definitions cat_parse_definitions(Scanner *scanner)
{
    Definitions definitions = {.is_recursive = scanner_accept(scanner, "rec")};
    const Definition **tail = &definitions.first;
    do {
        Definition *definition = ARENA_NEW(scanner->arena, Definition, 1);
        definition->position = scanner_position(scanner);
        definition->pattern =
            scanner_sees(scanner, "(") ? cat_parse_pattern(scanner) : parse_names(scanner, true);
        definition->body = parse_function(scanner, "=");
        *tail = definition;
        tail = &definition->next;
        definitions.count++;
    } while (scanner_accept(scanner, "and"));
    return definitions;
}

static const Form *parse_variant_literal(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    if (scanner_accept(scanner, "not"))
        return make(scanner, FORM_NOT, position, nested(scanner, parse_variant_literal), NULL);
    if (scanner_accept(scanner, "(")) {
        const Form *form = nested(scanner, cat_parse_variant);
        scanner_expect(scanner, ")");
        return form;
    }
    scanner_accept(scanner, "variant");
    const char *name = scanner_accept_string(scanner);
    if (!name)
        scanner_fail_expected(scanner, "a variant's name in quotes");
    return make_leaf(scanner, FORM_VARIANT, position, name);
}

static const Form *parse_variant_conjunction(Scanner *scanner)
{
    const Form *left = parse_variant_literal(scanner);
    if (!scanner_accept(scanner, "&&"))
        return left;
    return make(scanner, FORM_AND, left->position, left,
                nested(scanner, parse_variant_conjunction));
}

const Form *cat_parse_variant(Scanner *scanner)
{
    const Form *left = parse_variant_conjunction(scanner);
    if (!scanner_accept(scanner, "||"))
        return left;
    return make(scanner, FORM_OR, left->position, left, nested(scanner, cat_parse_variant));
}

static bool sees_variant(Scanner *scanner)
{
    Scanner ahead = *scanner;
    while (scanner_accept(&ahead, "(")) {
    }
    return scanner_peek(&ahead) == '"' || scanner_sees(&ahead, "not") ||
           scanner_sees(&ahead, "variant");
}

static const Form *parse_if(Scanner *scanner, Position position)
{
    Form *form = make(scanner, FORM_IF, position, NULL, NULL);
    if (sees_variant(scanner)) {
        form->condition = cat_parse_variant(scanner);
    } else {
        form = make_leaf(scanner, FORM_HIGHER_ORDER, position, "an 'if' that compares values");
        cat_parse_form(scanner);
        if (!scanner_accept(scanner, "subset") && !scanner_accept(scanner, "in"))
            scanner_expect(scanner, "=");
        cat_parse_form(scanner);
    }
    scanner_expect(scanner, "then");
    form->left = parse_enclosed(scanner, "else");
    form->right = cat_parse_form(scanner);
    return form;
}

void cat_skip_clause_head(Scanner *scanner)
{
    scanner_take_until(scanner, ">");
    if (!scanner_accept(scanner, ">"))
        scanner_fail_expected(scanner, "'->'");
}

static const Form *parse_match(Scanner *scanner, Position position)
{
    parse_enclosed(scanner, "with");
    do {
        cat_skip_clause_head(scanner);
        cat_parse_form(scanner);
    } while (scanner_accept(scanner, "||"));
    scanner_expect(scanner, "end");
    return make_leaf(scanner, FORM_HIGHER_ORDER, position, "'match'");
}

static const Form *parse_form(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    if (scanner_accept(scanner, "let")) {
        Form *form = make(scanner, FORM_LET, position, NULL, NULL);
        form->definitions = cat_parse_definitions(scanner);
        scanner_expect(scanner, "in");
        form->left = cat_parse_form(scanner);
        return form;
    }
    if (scanner_accept(scanner, "try")) {
        const Form *attempt = parse_enclosed(scanner, "with");
        return make(scanner, FORM_TRY, position, attempt, cat_parse_form(scanner));
    }
    if (scanner_accept(scanner, "fun"))
        return parse_function(scanner, "->");
    if (scanner_accept(scanner, "if"))
        return parse_if(scanner, position);
    if (scanner_accept(scanner, "match"))
        return parse_match(scanner, position);
    return parse_tuple(scanner);
}

const Form *cat_parse_form(Scanner *scanner)
{
    return nested(scanner, parse_form);
}
