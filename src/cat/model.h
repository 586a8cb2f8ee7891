/* model.h: a cat model, elaborated to a first-order graph of sets and relations.
 *
 * Functions, procedures, `try`, variants and includes are gone; `~`, `?` and `*` are spelled with
 * the operators below; equal nodes are shared. A model is immutable, so threads may share one. */
#pragma once

#include "base/source.h"
#include "program/vocabulary.h"

typedef enum {
    NODE_EMPTY,
    NODE_PRIMITIVE,
    NODE_TAG,
    /* A strict total order that each execution chooses, on some superset of the set `left`. From
     * `with r from linearisations(S, R)`, where r is this node intersected with S * S. */
    NODE_CHOSEN_ORDER,
    NODE_UNION,
    NODE_INTERSECTION,
    NODE_DIFFERENCE,
    NODE_SEQUENCE,
    NODE_PRODUCT,
    NODE_INVERSE,
    NODE_CLOSURE, /* left+ */
    NODE_IDENTITY, /* [left] */
    NODE_DOMAIN,
    NODE_RANGE,
    /* A name of a `let rec`: the least solution of node = left. */
    NODE_RECURSIVE,
} NodeKind;

/* What a wrong edge in a node could do to the checks above it. */
typedef enum {
    /* A missing edge could let an axiom pass, or raise a flag. */
    POLARITY_FORBIDS = 1 << 0,
    /* A spare edge could. */
    POLARITY_ALLOWS = 1 << 1,
} Polarity;

typedef struct Node {
    /* The index in the model. Operands come first, except the body of a NODE_RECURSIVE. */
    unsigned id;
    NodeKind kind;
    bool is_set;
    const struct Node *left;
    const struct Node *right;
    Primitive primitive;
    Tag tag;
    /* Which of the model's chosen orders this is. */
    unsigned order;
    /* The first name by which the model used it, or NULL. */
    const char *name;
    /* Of Polarity; 0 if no check uses it. */
    unsigned polarity;
    /* Nodes that depend on one another have consecutive ids from `cycle_begin` up to, but without,
     * `cycle_end`. Both are 0 elsewhere. No cycle runs through the right of a difference. */
    unsigned cycle_begin;
    unsigned cycle_end;
} Node;

/* Only an axiom that is not negated is CHECK_ACYCLIC; the others test `r+` for irreflexivity. */
typedef enum { CHECK_ACYCLIC, CHECK_IRREFLEXIVE, CHECK_EMPTY } CheckKind;

/* An axiom must hold. A flag is raised if it holds, so `undefined_unless empty r` is a flag that
 * is negated. */
typedef struct {
    CheckKind kind;
    bool is_negated;
    const Node *node;
    /* Never NULL: an unnamed check is named for its file and line. */
    const char *name;
    /* A flag from `undefined_unless`, or one whose name speaks of a race or of undefinedness. */
    bool is_race;
} Check;

typedef struct {
    const char *name;
    const Node *node;
} Shown;

/* One way to annotate a kind of instruction, from a bell file: a tag from each list, in order. */
typedef struct {
    /* "R", "W", "F" or "RMW". */
    const char *kind;
    /* Each ends with 0. */
    const Tag *choices[TAG_SET_CAPACITY];
    unsigned count;
} DeclaredInstruction;

/* The set of the events with an annotation has its name, with a capital. */
static inline Tag tag_of_annotation(const char *annotation)
{
    g_autofree char *name = g_strdup(annotation);
    name[0] = g_ascii_toupper(name[0]);
    return g_quark_from_string(name);
}

/* Whether a read-modify-write is one event or two, if that had to be guessed. */
typedef enum { GUESSED_NOTHING, GUESSED_ONE_EVENT, GUESSED_TWO_EVENTS } UpdateGuess;

typedef struct {
    /* The built-in name, or the path. */
    const char *name;
    const Node *const *nodes;
    unsigned node_count;
    const Check *axioms;
    unsigned axiom_count;
    const Check *flags;
    unsigned flag_count;
    const Shown *shown;
    unsigned shown_count;
    unsigned order_count;
    /* co is any strict partial order on each location's writes that puts the initial write first,
     * and a final value comes from any maximal write. Declared by "cos-partial.cat". */
    bool has_partial_coherence;
    UpdateGuess update_guess;
    /* Those of a bell file. If there are any, they replace the vocabulary's annotations. */
    const Tag *declared_tags;
    unsigned declared_tag_count;
    const DeclaredInstruction *declared_instructions;
    unsigned declared_instruction_count;
} Model;

typedef struct {
    /* Both NULL-terminated, or NULL. */
    const char *const *include_folders;
    const char *const *variants;
    /* The library's own, so a caller leaves them NULL: the set of variants that models asked about,
     * and the warnings on their texts. */
    GHashTable *asked_variants;
    GPtrArray *warnings;
    /* The path of a file that is read before each model that is not built in, or NULL. */
    const char *bell;
} ModelOptions;

/* Reads each model once, however many tests use it. Thread-safe. It owns all that it returns. */
typedef struct ModelLibrary ModelLibrary;

/* Copies `options`, which may be NULL. */
ModelLibrary *model_library_new(const ModelOptions *options);
void model_library_free(ModelLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelLibrary, model_library_free)

/* `name` is a built-in name or a path. Fails if the model uses a name outside `vocabulary`. */
const Model *model_library_get(ModelLibrary *library, const char *name,
                               const Vocabulary *vocabulary, GError **error);
/* The word that opens the model's title, such as "C" or "PTX"; "" if there is none. */
const char *model_library_family(ModelLibrary *library, const char *name, GError **error);
/* Whether the variant is turned on. It then counts as one that has been asked about. */
bool model_library_asks_variant(ModelLibrary *library, const char *name);
/* A test with a read-modify-write is to run under the model, so a guess now matters. */
void model_library_note_updates(ModelLibrary *library, const Model *model);
/* Warnings on the models used so far, and on each variant that is turned on and that none of them
 * has asked about. The caller frees it. */
char *model_library_warnings(ModelLibrary *library);
/* From now on `name` stands for this text. */
void model_library_add(ModelLibrary *library, const char *name, const char *text);

/* NULL-terminated. */
const char *const *model_builtin_names(void);
/* The quoted part of a built-in model's title. The caller frees it. */
char *model_builtin_description(const char *name);
/* The text of a built-in model, or NULL. */
const char *model_builtin_text(const char *name);
/* The text of a built-in file that models include, named with or without ".cat"; or NULL. */
const char *model_include_text(const char *name);
/* Whether the text parses as one cat statement or more. */
bool model_is_cat(const Source *source);
