/* instruction.h: one of the steps that a test may be made of, as each of two models sees it. */
#pragma once

#include "compare/language.h"
#include "gate/order/partners.h"
#include "synthesis/synthesis.h"

enum { MAX_PARTS = 6 };

/* One line of code that makes events. */
typedef struct {
    OperationKind kind;
    const char *code;
    /* By LinkKind: a bit for each earlier part whose result it depends on. */
    unsigned depends_on[LINK_KIND_COUNT];
} Part;

/* There are several parts in a pair of exclusives, and in a lowering that has fences. */
typedef struct {
    Part parts[MAX_PARTS];
    unsigned count;
    /* A bit for each part that all later code has a control dependency on. */
    unsigned exit_control;
    Scope scope;
    /* Under LAYOUT_CALLS, in place of all that. */
    const Partner *partner;
} Code;

typedef struct {
    /* Its place among the alphabet's, where the plainest come first. */
    unsigned index;
    OperationKind kind;
    unsigned location_kind;
    /* By side. */
    Code codes[2];
    Skeleton skeleton;
    /* The value that it reads goes to a register. */
    bool has_result;

    /* As it is written, before any mapping. */
    Ordering ordering;
    Scope scope;
    TagSet tags;
    /* Those tags, and those that they are stronger than. */
    TagSet implied_tags;
    /* Its own among the language's weakening tags, which are in neither of the two above. */
    TagSet weakening_tags;
} Instruction;

static inline bool instruction_reads(const Instruction *instruction)
{
    return instruction->kind == OPERATION_LOAD || instruction->kind == OPERATION_EXCHANGE;
}

static inline bool instruction_writes(const Instruction *instruction)
{
    return instruction->kind == OPERATION_STORE || instruction->kind == OPERATION_EXCHANGE;
}

/* Whether `other` does nothing that `instruction` does not: an update may give way to a load. */
bool instruction_may_become(const Instruction *instruction, const Instruction *other);
/* Sets the three sets of tags, from those of all its events. */
void instruction_set_tags(Instruction *instruction, const Language *language, const TagSet *tags);
/* Whether `weaker` is `stronger`, or is what that becomes if it loses some ordering, some scope, or
 * half of an update. This is a partial order. */
bool instruction_at_most(const Instruction *weaker, const Instruction *stronger);
