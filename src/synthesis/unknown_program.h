/* unknown_program.h: a program of a ProgramSpace, as formulas. */
#pragma once

#include "smt/solver.h"
#include "synthesis/outline.h"

/* The chosen steps come first, and then the calls. */
typedef struct {
    /* What it may be, and by each of those, that it is. */
    const Skeleton *const *options;
    unsigned option_count;
    Formula *is;
    /* An operand is a location as one step names it. Its own are these. */
    unsigned first_operand;
    unsigned operand_count;
    /* Its tokens come after `token_base`. */
    unsigned token_base;
    unsigned token_count;
} UnknownStep;

typedef Formula StepPairs[MAX_EXAMPLE_STEPS][MAX_EXAMPLE_STEPS];

typedef struct {
    Arena *arena;
    Solver *solver;
    const ProgramSpace *space;
    UnknownStep steps[MAX_EXAMPLE_STEPS];
    unsigned step_count;
    unsigned chosen_count;
    /* The threads come in their usual order, in which every program can be written. */
    Formula is_sorted;
    unsigned token_count;
    StepPairs po;
    /* By scope: the two lie in one instance of it. That of SCOPE_SINGLETHREAD is their thread. */
    StepPairs share[SCOPE_COUNT];
    StepPairs links[LINK_KIND_COUNT];
    /* As ProgramSpace.guards_data has it. */
    Formula is_guarded;

    unsigned operand_count;
    /* Two operands are one location. An operand is the same as itself if its step has it. */
    Formula same[MAX_EXAMPLE_LOCATIONS][MAX_EXAMPLE_LOCATIONS];
    Formula is_local[MAX_EXAMPLE_LOCATIONS];
    Formula has_location_tag[MAX_EXAMPLE_LOCATIONS];
    /* Of Formula: those that fix all the others. */
    GPtrArray *variables;
    /* The results of unknown_step_is_among so far. */
    GHashTable *divisions;
} UnknownProgram;

/* Requires that it is well formed. Programs of one space have their variables in one order. Free it
 * before `arena`. */
UnknownProgram *unknown_program_new(Arena *arena, Solver *solver, const ProgramSpace *space,
                                    unsigned call_count);
void unknown_program_free(UnknownProgram *program);

/* That of the examples of a search without calls. */
const UnknownProgram *synthesis_program(Synthesis *synthesis);

/* A new formula, which holds only if the program has the outline. */
Formula unknown_program_fits(const UnknownProgram *program, const Outline *outline);

/* That the step is one of the options that `is_wanted`, which is by option. */
Formula unknown_step_is_among(const UnknownProgram *program, unsigned step, const bool *is_wanted);

/* From the solver's model: all of the example but its outcome. `positions` receives, by step, its
 * index in the example. */
void unknown_program_read(const UnknownProgram *program, Example *example, unsigned *positions);
/* In the solver's model. */
unsigned unknown_step_option(const UnknownProgram *program, unsigned step);
