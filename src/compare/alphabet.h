/* alphabet.h: the programs on which two models are compared, and how each model gets to run one. */
#pragma once

#include "check/test.h"
#include "compare/instruction.h"

typedef struct {
    /* Built-in names or paths. Each is a side, which is counted from 0. */
    const char *models[2];
    ModelLibrary *library;
    TestOptions test_options;
    /* NULL, or the NULL-terminated names of the reference mappings to mix. */
    const char *const *mappings;
    /* May be NULL. The generation for which a model of AMDGPU gets its code. */
    const Target *target;
} AlphabetOptions;

typedef struct {
    const char *name;
    const Model *model;
    /* That of its test. */
    const Language *language;
    /* If set, its test is the lowering of the program by this target's reference mapping. */
    const Target *target;
    /* It sees the program through a mapping: that one, or the one that `check` uses. */
    bool is_mapped;
    bool defines_races;
    /* By kind of location. */
    TagSet object_tags[MAX_LOCATION_KINDS];
} ComparedModel;

/* Immutable once made, so threads may share one. */
typedef struct {
    Arena *arena;
    AlphabetOptions options;
    ComparedModel sides[2];
    /* Both models see the same events, and run one test. */
    bool are_alike;
    /* Of Partners, which the instructions borrow from. */
    GPtrArray *partners;
    /* That in which the instructions are chosen. */
    const Language *language;
    /* Of Instruction. Of several that neither model tells apart, only the first is here. */
    GPtrArray *instructions;
    /* As in ProgramSpace, without what neither model mentions. */
    unsigned levels;
    unsigned links;
    /* Of strings: the tags and relations that a model mentions and that no program has. */
    GPtrArray *left_out;
    unsigned left_out_tag_count;
    /* By side: a race that only it sees is a difference. */
    bool counts_races[2];
} Alphabet;

/* Borrows what `options` points to. Fails if a model cannot be read, or if no mapping joins the
 * two. */
Alphabet *alphabet_new(const AlphabetOptions *options, GError **error);
void alphabet_free(Alphabet *alphabet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alphabet, alphabet_free)

static inline const Instruction *alphabet_instruction(const Alphabet *alphabet, unsigned index)
{
    return g_ptr_array_index(alphabet->instructions, index);
}

/* Each side has a test of its own. */
static inline bool alphabet_has_two_tests(const Alphabet *alphabet)
{
    return !alphabet->are_alike && (alphabet->sides[0].target || alphabet->sides[1].target);
}

/* alphabet_new calls these three in order. The first lists the instructions of its language, and
 * reads each to find its events. The second gives them their lowerings, on the sides that have a
 * target, and drops those that have none. The third keeps what the models can tell apart. */
bool alphabet_read_instructions(Alphabet *alphabet, GError **error);
bool alphabet_lower(Alphabet *alphabet, GError **error);
void alphabet_reduce(Alphabet *alphabet);

/* Reads a test as that side would. */
Test *alphabet_read_test(const Alphabet *alphabet, unsigned side, const char *text, GError **error);
