/* taint.h: the steps that a value syntactically depends on. Immutable; NULL is none. */
#pragma once

#include "graph/term.h"

typedef struct {
    unsigned step;
    /* The dependency passes through the condition of an OP_PICK. */
    bool is_pick;
    Term condition;
} Origin;

typedef struct {
    unsigned count;
    Origin origins[];
} Taint;

const Taint *taint_of_step(Arena *arena, unsigned step);
const Taint *taint_union(Arena *arena, TermPool *pool, const Taint *left, const Taint *right);
const Taint *taint_select(Arena *arena, TermPool *pool, Term condition, const Taint *if_true,
                          const Taint *if_false);
const Taint *taint_as_pick(Arena *arena, const Taint *taint);
