/* query.h: the question to Z3, for the programs of a space that have so many calls. */
#pragma once

#include "synthesis/unknown_program.h"

typedef struct ProgramQuery ProgramQuery;

/* Copies `space`. */
ProgramQuery *program_query_new(const ProgramSpace *space, unsigned call_count);
void program_query_free(ProgramQuery *query);
const UnknownProgram *program_query_program(const ProgramQuery *query);

/* As synthesis_next, among the programs that meet `assumption`, which is as for solver_check. */
ProofResult program_query_next(ProgramQuery *query, Formula assumption, gint64 deadline,
                               Example *example);
