/* syntax.h: a cat file as it was written. Private to this folder. */
#pragma once

#include "base/scanner.h"
#include "cat/model.h"

typedef enum {
    FORM_NAME,
    FORM_NOTHING, /* 0 and {} */
    FORM_UNION,
    FORM_SEQUENCE,
    FORM_DIFFERENCE,
    FORM_INTERSECTION,
    FORM_PRODUCT,
    FORM_COMPLEMENT,
    FORM_INVERSE,
    FORM_PLUS,
    FORM_STAR,
    FORM_OPTIONAL,
    FORM_IDENTITY,
    FORM_TUPLE, /* `left` is the first member, and `next` links the rest */
    FORM_APPLY,
    FORM_FUNCTION, /* fun pattern -> left */
    FORM_LET, /* let definitions in left */
    FORM_TRY,
    FORM_IF,
    FORM_VARIANT,
    FORM_NOT,
    FORM_AND,
    FORM_OR,
    /* Valid cat that no solver formula expresses; `text` says what it is. If it is a tag or a set
     * of tags, `pattern` has them. */
    FORM_HIGHER_ORDER,
} FormKind;

typedef struct Parameter {
    const char *name;
    const struct Parameter *next;
} Parameter;

/* Any number of names but one matches a tuple. */
typedef struct {
    const Parameter *names;
    unsigned count;
} Pattern;

typedef struct Form Form;

typedef struct Definition {
    Position position;
    Pattern pattern;
    const Form *body;
    const struct Definition *next;
} Definition;

typedef struct {
    const Definition *first;
    unsigned count;
    bool is_recursive;
} Definitions;

struct Form {
    FormKind kind;
    Position position;
    const char *text;
    const Form *left;
    const Form *right;
    const Form *condition;
    const Form *next;
    Pattern pattern;
    Definitions definitions;
};

typedef enum {
    STATEMENT_LET,
    STATEMENT_CHECK,
    STATEMENT_SHOW,
    STATEMENT_UNSHOW,
    STATEMENT_INCLUDE,
    STATEMENT_PROCEDURE,
    STATEMENT_CALL, /* `form` applies the procedure to its argument */
    STATEMENT_WITH,
    STATEMENT_IF,
    STATEMENT_BLOCK,
    STATEMENT_FORALL,
    STATEMENT_ENUM, /* `pattern` has the tags */
    STATEMENT_INSTRUCTIONS, /* `form` has the sets of tags, and is NULL if there are none */
    STATEMENT_HIGHER_ORDER, /* `name` says what it is */
} StatementKind;

typedef enum { USE_AXIOM, USE_FLAG, USE_UNDEFINED_UNLESS, USE_ASSERT } CheckUse;

typedef struct Statement {
    StatementKind kind;
    Position position;
    const char *name;
    const Form *form;
    Definitions definitions;
    Pattern pattern;
    const struct Statement *body;
    const struct Statement *otherwise;
    CheckKind check;
    CheckUse use;
    bool is_negated;
    const struct Statement *next;
} Statement;

/* Either part is "" if the title lacks it. */
typedef struct {
    const char *family;
    const char *description;
    Position position;
} Title;

/* Whether the description is one word that ends in ".cat". */
bool title_names_file(const Title *title);

/* The results live in `arena` and borrow `source`. `error` must not be NULL. */
bool cat_parse_title(const Source *source, Arena *arena, Title *title, GError **error);
const Statement *cat_parse_file(const Source *source, Arena *arena, GError **error);

/* For the statement parser. None returns NULL after a failure. */
const Form *cat_parse_form(Scanner *scanner);
const Form *cat_parse_operators(Scanner *scanner);
const Form *cat_parse_variant(Scanner *scanner);
Pattern cat_parse_pattern(Scanner *scanner);
/* What follows `let`. */
Definitions cat_parse_definitions(Scanner *scanner);
/* Passes what precedes the body of one clause of a `match`, with its arrow. */
void cat_skip_clause_head(Scanner *scanner);
/* A name that is no keyword. The first gives NULL if none is next. */
const char *cat_accept_name(Scanner *scanner);
const char *cat_expect_name(Scanner *scanner, const char *what);
