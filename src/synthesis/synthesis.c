#include "synthesis/synthesis.h"

#include "synthesis/query.h"
#include "synthesis/screen/screen.h"

struct Synthesis {
    ProgramSpace space;
    Screen *screen;
    /* By the number of calls; made on demand. */
    ProgramQuery *queries[MAX_CALLS + 1];
    /* The outline at hand, and its formula once that is made. */
    unsigned outline;
    Formula fits;
    /* After the outlines, the number of calls in the programs at hand. */
    unsigned call_count;
};

Synthesis *synthesis_new(const ProgramSpace *space)
{
    Synthesis *synthesis = g_new(Synthesis, 1);
    *synthesis = (Synthesis){*space, .call_count = space->path_count > 0};
    synthesis->screen = screen_new(&synthesis->space);
    return synthesis;
}

void synthesis_free(Synthesis *synthesis)
{
    if (!synthesis)
        return;
    for (unsigned i = 0; i <= MAX_CALLS; i++)
        program_query_free(synthesis->queries[i]);
    screen_free(synthesis->screen);
    g_free(synthesis);
}

static ProgramQuery *query_with(Synthesis *synthesis, unsigned call_count)
{
    if (!synthesis->queries[call_count])
        synthesis->queries[call_count] = program_query_new(&synthesis->space, call_count);
    return synthesis->queries[call_count];
}

const UnknownProgram *synthesis_program(Synthesis *synthesis)
{
    return program_query_program(query_with(synthesis, 0));
}

static ProofResult search_outlines(Synthesis *synthesis, gint64 deadline, Example *example)
{
    const GArray *outlines = screen_outlines(synthesis->screen);
    for (; synthesis->outline < outlines->len; synthesis->outline++, synthesis->fits = NULL) {
        const Outline *outline = &g_array_index(outlines, Outline, synthesis->outline);
        unsigned call_count = 0;
        for (unsigned i = 0; i < MAX_EXAMPLE_STEPS; i++)
            call_count += outline->steps[i].is_call;
        ProgramQuery *query = query_with(synthesis, call_count);
        if (!synthesis->fits)
            synthesis->fits = unknown_program_fits(program_query_program(query), outline);
        ProofResult result = program_query_next(query, synthesis->fits, deadline, example);
        if (result != PROOF_UNSATISFIABLE)
            return result;
    }
    return PROOF_UNSATISFIABLE;
}

static ProofResult search_all(Synthesis *synthesis, gint64 deadline, Example *example)
{
    unsigned most = synthesis->space.path_count ? MIN(MAX_CALLS, synthesis->space.size + 1) : 0;
    for (; synthesis->call_count <= most; synthesis->call_count++) {
        ProgramQuery *query = query_with(synthesis, synthesis->call_count);
        const UnknownProgram *program = program_query_program(query);
        solver_require(program->solver, program->is_sorted);
        ProofResult result = program_query_next(query, NULL, deadline, example);
        if (result != PROOF_UNSATISFIABLE)
            return result;
    }
    return PROOF_UNSATISFIABLE;
}

ProofResult synthesis_next(Synthesis *synthesis, gint64 deadline, Example *example)
{
    if (!screen_run(synthesis->screen, deadline))
        return PROOF_UNDECIDED;
    ProofResult result = search_outlines(synthesis, deadline, example);
    return result != PROOF_UNSATISFIABLE || screen_is_complete(synthesis->screen)
               ? result
               : search_all(synthesis, deadline, example);
}
