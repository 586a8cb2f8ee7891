/* elaborate.h: run a cat file once, on symbolic sets and relations. Private to this folder. */
#pragma once

#include "cat/fusion.h"
#include "cat/syntax.h"

/* The model lives in `arena`, and has no name yet. The options' lists and `error` are not NULL. */
Model *cat_elaborate(const Source *source, const Vocabulary *vocabulary,
                     const ModelOptions *options, Arena *arena, GError **error);

/* Takes `warning`, and adds it to the options' unless they have it. */
void cat_warn(const ModelOptions *options, char *warning);

typedef enum {
    /* The elaborator has failed. */
    VALUE_FAILED,
    VALUE_NODE,
    /* `0` and its complement: a set or a relation, as their use demands. */
    VALUE_NOTHING,
    VALUE_EVERYTHING,
    VALUE_TUPLE,
    VALUE_FUNCTION,
    VALUE_BUILTIN,
    VALUE_PROCEDURE,
    /* What `with` chooses from: the orders that contain a relation. */
    VALUE_ORDERS,
    /* Computed with a construct that cannot be encoded. An error only if a check needs it. */
    VALUE_HIGHER_ORDER,
} ValueKind;

typedef enum { ORDERS_LINEAR, ORDERS_COHERENCE, ORDERS_PARTIAL_COHERENCE } OrdersKind;

typedef struct Environment Environment;
typedef struct Elaborator Elaborator;

typedef struct Value {
    ValueKind kind;
    union {
        const Node *node;
        struct {
            const struct Value *members;
            unsigned count;
        } tuple;
        struct {
            const Form *function;
            const Statement *procedure;
            const Environment *environment;
        } closure;
        struct Value (*builtin)(Elaborator *elaborator, struct Value argument, Position position);
        struct {
            OrdersKind kind;
            const Node *events;
            const Node *contained;
        } orders;
        /* A FORM_HIGHER_ORDER, or a FORM_NAME that herd predefines. */
        const Form *culprit;
    };
    /* What `let` called it. The node takes the name only once that is used, so a library's unused
     * synonym stays out of explanations. */
    const char *name;
} Value;

/* An environment is its latest binding; NULL holds only the predefined names. */
struct Environment {
    const char *name;
    guint hash;
    Value value;
    const Environment *previous;
};

struct Elaborator {
    Arena *arena;
    /* This one outlives the elaborator. */
    Arena *model_arena;
    Dag *dag;
    const Vocabulary *vocabulary;
    const ModelOptions *options;
    GError **error;
    /* Inside a `try`, a mistake sets only this: nobody would read its message. */
    bool has_failed;
    /* See fusion.h. */
    bool fuses_updates;
    bool takes_x_for_amo;
    bool declares_fused;
    bool declares_split;
    /* The first name used that only herd can give a value, or NULL. */
    const char *obstacle;
    unsigned try_depth;
    unsigned depth;
    size_t work;
    /* Of Source: all the files read, which positions borrow. */
    GPtrArray *sources;
    /* By cat_file_identity: the files whose includes are being run. */
    GHashTable *running_files;
    /* From the name of an enum to a Form with its tags. */
    GHashTable *enums;
};

static inline Value value_of_node(const Node *node)
{
    return (Value){.kind = node ? VALUE_NODE : VALUE_FAILED, .node = node};
}

/* A mistake, which `try` catches. */
Value elaborator_fail(Elaborator *elaborator, Position position, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Bracket each recursive step. Entering fails after a failure or beyond a limit, and then needs
 * no leaving. */
bool elaborator_enter(Elaborator *elaborator, Position position);
void elaborator_leave(Elaborator *elaborator);

/* "a set", "a function" and so on. */
const char *value_describe(Value value);
/* NULL, and a failure that speaks of `user`, unless the value is of that type. */
const Node *value_as_node(Elaborator *elaborator, Value value, bool is_set, const char *user,
                          Position position);
static inline bool value_is_set(Value value)
{
    return value.kind == VALUE_NODE && value.node->is_set;
}

Value environment_find(Elaborator *elaborator, const Environment *environment, const Form *name);
const Environment *environment_bind(Elaborator *elaborator, const Environment *environment,
                                    const char *name, Value value);
const Environment *environment_match(Elaborator *elaborator, const Environment *environment,
                                     Pattern pattern, Value value, Position position);

Value evaluate(Elaborator *elaborator, const Environment *environment, const Form *form);
const Environment *evaluate_definitions(Elaborator *elaborator, const Environment *environment,
                                        Definitions definitions);
bool evaluate_variant(const Elaborator *elaborator, const Form *condition);
/* One of the operators from FORM_UNION to FORM_IDENTITY. */
Value evaluate_operator(Elaborator *elaborator, const Form *form, Value left, Value right);

/* `enum` and `instructions`. */
const Environment *bell_declare_tags(Elaborator *elaborator, const Environment *environment,
                                     const Statement *statement);
void bell_declare_instructions(Elaborator *elaborator, const Statement *statement);
/* Those of an enum's name, or of tags in braces; none for any other form. */
Pattern bell_listed_tags(const Elaborator *elaborator, const Form *form);
/* Calls one of herd's functions from a tag to its events or its scope. The value of any other call
 * of a higher-order `function` is that function. */
Value bell_call(Elaborator *elaborator, const Environment *environment, Value function,
                const Form *argument);

/* A primitive, a tag or a built-in function; or else a failure that offers the nearest name. */
Value predefined_find(Elaborator *elaborator, const Environment *environment, const Form *name);
