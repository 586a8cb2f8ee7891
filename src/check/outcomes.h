/* outcomes.h: the final states that a model allows for one program. */
#pragma once

#include "check/search.h"

typedef enum {
    WITNESSES_NONE,
    /* One execution that satisfies the condition, and one that does not. */
    WITNESSES_OF_CONDITION,
    /* Those, and one for each state, up to MAX_STATE_WITNESSES. */
    WITNESSES_OF_STATES,
} WitnessPolicy;

typedef struct {
    Engine engine;
    unsigned unroll;
    double timeout_seconds;
    /* Decide the condition and the flags, and list no states. */
    bool verdict_only;
    WitnessPolicy witnesses;
    /* NULL is source_identity_mapping. */
    const SourceMapping *mapping;
    /* Look for an execution that never ends under the scheduler. */
    bool finds_hangs;
    Scheduler scheduler;
    /* If not 0, no search goes on past this time either. */
    gint64 deadline;
} CheckOptions;

/* When a search that starts now must end, on g_get_monotonic_time's clock. */
gint64 check_deadline(const CheckOptions *options);

typedef enum {
    OUTCOMES_COMPLETE,
    /* An allowed execution was cut at the unroll bound, in a loop that was not just waiting. */
    OUTCOMES_BOUNDED,
    OUTCOMES_TIMED_OUT,
} OutcomesStatus;

typedef struct {
    /* By observable, as program_format_value takes them; 0 for one that is not shown. */
    Bits *values;
    unsigned value_count;
    bool satisfies_condition;
    Execution *witness;
} State;

typedef struct Widening Widening;

typedef struct {
    const Check *flag;
    Execution *witness;
    /* A pair in the flag's relation, or NO_EVENT twice. */
    unsigned first;
    unsigned second;
    /* NULL unless widening_find has set it. */
    const Widening *widening;
} RaisedFlag;

typedef struct {
    const Graph *graph;
    const Model *model;
    /* Unless this is OUTCOMES_COMPLETE, a missing state or flag may still be allowed. */
    OutcomesStatus status;
    /* If it is OUTCOMES_BOUNDED, a loop that is to blame. The graph owns it. */
    const Cut *cut;
    /* Some allowed execution runs to its end, whatever the filter says of it. */
    bool can_finish;
    /* One that stalls for good, if such were sought; some of the graph's stalls hold in it. */
    Execution *hang;
    /* Of State, sorted; NULL if only the verdict was asked for. */
    GPtrArray *states;
    /* Whether some state satisfies the condition, and whether some state does not. */
    bool can_satisfy;
    bool can_violate;
    Execution *satisfying;
    Execution *violating;
    /* Of RaisedFlag. */
    GArray *flags;
    bool has_race;
    /* The model allows a state only through a value that is computed from itself. There may be one
     * for every value, so beyond one, only those that bear on the verdict are listed. */
    bool has_thin_air;
    /* What test_check has left of the time-out, for explaining and drawing. It may be negative. */
    double seconds_left;
    Graph *owned_graph;
} Outcomes;

/* Borrows both inputs for the life of the result, which the caller owns. Returns NULL and sets
 * `error` if the program passes a limit, or an allowed execution faults. */
Outcomes *outcomes_enumerate(const Program *program, const Model *model,
                             const CheckOptions *options, GError **error);
void outcomes_free(Outcomes *outcomes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcomes, outcomes_free)

/* One graph and its encoding, for many enumerations that differ in their site choices. For use on
 * the thread that made it. */
typedef struct Enumerator Enumerator;

/* Borrows `graph` and `model`. The graph must outlive the outcomes too. */
Enumerator *enumerator_new(Graph *graph, const Model *model, const CheckOptions *options);
/* One with an encoding of its own, which any thread may make. */
Enumerator *enumerator_clone(const Enumerator *original, const CheckOptions *options);
void enumerator_free(Enumerator *enumerator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Enumerator, enumerator_free)
/* From now on a run asks nothing more once its outcomes are unsafe, so they say little else. */
void enumerator_stop_if_unsafe(Enumerator *enumerator);
/* `choices` holds an option's index for each varied site. */
Outcomes *enumerator_run(Enumerator *enumerator, const unsigned *choices, GError **error);

/* The order in which states are listed. */
int state_compare(const Program *program, const State *one, const State *other);

/* Fails if the graph cuts an atomic access into pieces, and the model would take them for unrelated
 * accesses. */
bool check_sizes(const Graph *graph, const Model *model, GError **error);

Observation outcomes_observation(const Outcomes *outcomes);
/* Whether two models are known to give one program the same states, observation, race and hang. */
bool outcomes_agree(const Outcomes *one, const Outcomes *other);
/* The condition of `exists` and `~exists`, or the opposite of that of `forall`. */
bool outcomes_have_bad_outcome(const Outcomes *outcomes);
/* Some execution finishes, but none passes the filter. */
bool outcomes_are_all_filtered(const Outcomes *outcomes);
/* A race, a hang or the bad outcome was found. */
bool outcomes_are_unsafe(const Outcomes *outcomes);
/* None of those was, the time was enough, and some execution finishes. */
bool outcomes_are_safe(const Outcomes *outcomes);
/* herd's Ok or No. */
bool outcomes_ok(const Outcomes *outcomes);
/* "complete", "bounded" or "timeout". */
const char *outcomes_status_name(OutcomesStatus status);
