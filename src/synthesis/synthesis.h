/* synthesis.h: a search in which the program is unknown too.
 *
 * After Wickerson et al., "Automatically comparing memory consistency models" (POPL 2017). Z3
 * chooses a program, and an execution of it that one model allows. The other model must see no race
 * in that execution, and must allow no execution with the same outcome: the value of every read
 * that shows, and the final value of every location. */
#pragma once

#include "cat/model.h"
#include "smt/prover.h"
#include "synthesis/actions.h"

enum {
    /* Operations that the solver chooses, calls that it only places, and both together. */
    MAX_CHOSEN_STEPS = 8,
    MAX_CALLS = 2,
    MAX_EXAMPLE_STEPS = MAX_CHOSEN_STEPS + MAX_CALLS,
    MAX_EXAMPLE_LOCATIONS = MAX_CHOSEN_STEPS + MAX_CALLS * MAX_FUNCTION_LOCATIONS,
};

/* The programs to search. Their threads have no branches. */
typedef struct {
    /* By SideKind; and the side whose model is to allow the outcome. */
    const Model *models[2];
    SideKind allowing;
    /* Each of `size` steps is one of these. An operation has one location at most. */
    const Skeleton *const *operations;
    unsigned operation_count;
    unsigned size;
    /* The paths through a function. If there are any, each program has one step more, which calls
     * it, and one of the others may be a second call. A call keeps its own locations apart. */
    const Skeleton *const *paths;
    unsigned path_count;
    /* By SideKind and memory: the tags that an access or an initial write gets from its location.
     */
    TagSet object_tags[2][MEMORY_KIND_COUNT];
    /* If not 0, a tag of some locations. It is on every action that accesses one, and on its
     * initial write. */
    Tag location_tag;
    /* A bit for each scope, besides the system, that may be the narrowest to hold two threads. */
    unsigned levels;
    /* That scope is the same for all pairs of threads. */
    bool has_one_level;
    /* A bit for each LinkKind. A link leaves an operation's reads that show. */
    unsigned links;
    /* A program that would race but for synchronisation must test each value that it reads before
     * it goes on. On the allowing side it then has an edge of ctrl from each read to all later
     * steps. */
    bool guards_data;
    /* A race that only the allowing model sees is a difference too. */
    bool counts_races;
    /* Only such races are sought, in executions that the other model forbids, and in which every
     * thread starts by reading some write of the program. That model may see the race there too:
     * if each thread tests what it reads, none of its own executions gets so far. */
    bool races_from_thin_air;
    /* Unless races count, the allowing model too must see no race in its execution. */
    bool avoids_races;
    /* May be NULL. By axiom of the forbidding model: every execution that the other allows meets
     * it. Both sides of each operation must then be alike. */
    const bool *implied_axioms;
} ProgramSpace;

typedef struct {
    const Skeleton *skeleton;
    bool is_call;
    /* An index into the space's operations, or its paths. */
    unsigned index;
    unsigned thread;
    /* By location of the skeleton: the example's. */
    uint8_t locations[MAX_FUNCTION_LOCATIONS];
    /* The skeleton's token k is the example's `token_base + k`. Every location starts at 0. */
    uint8_t token_base;
    /* By action of the source that some read shows: the token that it sees. */
    uint8_t seen[MAX_ACTIONS];
    /* By LinkKind: a bit for each earlier step that it depends on. */
    unsigned links[LINK_KIND_COUNT];
} ExampleStep;

/* A program and an outcome. */
typedef struct {
    /* Thread by thread, in program order. Locations are numbered as they first appear. */
    ExampleStep steps[MAX_EXAMPLE_STEPS];
    unsigned step_count;
    Placement placements[MAX_EXAMPLE_STEPS];
    unsigned thread_count;
    MemoryKind memories[MAX_EXAMPLE_LOCATIONS];
    uint8_t finals[MAX_EXAMPLE_LOCATIONS];
    unsigned location_count;
    unsigned token_count;
    /* The difference is a race, and both models may allow the outcome. */
    bool is_race;
} Example;

/* Use one on the thread that made it. */
typedef struct Synthesis Synthesis;

/* Copies `space`, and borrows what that points to. */
Synthesis *synthesis_new(const ProgramSpace *space);
void synthesis_free(Synthesis *synthesis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Synthesis, synthesis_free)

/* Finds an example that no earlier call has given, though it may be one of those with its threads
 * in another order. The program may have a race in some other execution, so confirm it with the
 * ordinary checker. After PROOF_UNDECIDED, a call with a later deadline goes on. */
ProofResult synthesis_next(Synthesis *synthesis, gint64 deadline, Example *example);
