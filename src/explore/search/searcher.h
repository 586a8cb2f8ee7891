/* searcher.h: one depth-first search of a part of the executions. Private to this folder. */
#pragma once

#include "explore/explore.h"
#include "explore/model/checker.h"

/* A point of the search with several ways on. The indices of the open ones say where it is. */
typedef struct {
    uint32_t index;
    /* The ways from this one on are another searcher's. */
    uint32_t end;
    /* The share of all the work that lies beyond each way, if they are all alike. */
    double share;
} Fork;

/* The executions from those beyond a path on, as far as the searcher does not give them away. */
typedef struct {
    /* Of uint32_t. */
    GArray *path;
    uint64_t executions;
    uint64_t blocked;
    /* The first, and the path to it or NULL. */
    Action cut;
    GArray *cut_path;
} Task;

/* How the search is cut into parts for shards. */
typedef struct {
    Shard shard;
    /* How many forks lie above a part. */
    uint32_t depth;
    bool is_survey;
    /* What the survey found. Every shard explores the part in which that met a fault, and so ends.
     */
    uint64_t parts;
    uint64_t digest;
    uint64_t faulty_part;
} Division;

typedef struct Team Team;

/* A stack that the frames of the search share. */
typedef struct {
    HistoryEvent *events;
    uint32_t count;
    uint32_t capacity;
} EventStack;

typedef struct {
    const ExploreOptions *options;
    Registry *registry;
    Team *team;
    Task *task;
    /* NULL if the search is not shared with other processes. */
    Division *division;
    StateCache *states;
    History *history;
    Checker *checker;
    CheckerFacts facts;
    /* The search is to unwind. */
    bool is_over;
    uint32_t next_stamp;

    Fork *forks;
    uint32_t fork_count;
    uint32_t fork_capacity;
    /* The ways on from the open forks, and the events that revisits have set aside. */
    EventStack pending;
    /* By event, for one revisit at a time. */
    uint32_t *renumbered;
    uint32_t *predecessors;

    /* Since the team last heard. */
    uint32_t ends;
    uint64_t unreported_executions;
    double unreported_share;
} Searcher;

/* Explores what lies beyond the history, and leaves that as it was. */
void search_onwards(Searcher *searcher);

/* Each of `count` ways that the searcher is to take, and then NO_INDEX. */
uint32_t fork_first(Searcher *searcher, uint32_t count);
uint32_t fork_next(Searcher *searcher, uint32_t count);
void team_note_cut(Searcher *searcher, const Action *cut);
/* Call at each end of the search, whether or not that is an execution. */
void team_note_end(Searcher *searcher);
/* Both end the searcher's task. The first takes the finding. */
void team_report(Searcher *searcher, Finding *finding);
void team_abandon(Searcher *searcher);
/* For when the registry has more classes. It may end the task. */
void searcher_renew_checker(Searcher *searcher);

/* Whether another survey is needed, for which it then sets the depth. */
bool division_deepen(Division *division);
/* Whether to take the way in hand from the last fork. */
bool division_enters(const Searcher *searcher);
/* Every shard meets the ends that lie above the parts, and one of them counts each. */
bool division_counts_end(const Searcher *searcher);
void division_note_finding(const Searcher *searcher);

static inline HistoryEvent *event_stack_grow(EventStack *stack)
{
    if (stack->count == stack->capacity) {
        stack->capacity = 2 * stack->capacity + 64;
        stack->events = g_renew(HistoryEvent, stack->events, stack->capacity);
    }
    return &stack->events[stack->count++];
}

/* The next event of the thread, without its stamp. `source` is NO_INDEX unless it reads. */
void event_prepare(Searcher *searcher, const ThreadHistory *thread, uint32_t source,
                   unsigned variant, HistoryEvent *event);
/* The thread does nothing after it, unless it is revisited. */
static inline bool event_blocks(const HistoryEvent *event)
{
    return event->round_start != NO_INDEX || event->after->action.kind == ACTION_ASSUMED_FALSE;
}
bool may_fail_spuriously(const History *history, const ThreadHistory *thread);

/* Each pushes the ways in which the thread's next event can be added onto `pending`. */
void list_sources(Searcher *searcher, const ThreadHistory *thread);
void list_source(Searcher *searcher, const ThreadHistory *thread, uint32_t source);
void list_places(Searcher *searcher, const ThreadHistory *thread);
/* The reads that the thread's next write may revisit; each is the `source` of what is pushed. */
void list_revisits(Searcher *searcher, const ThreadHistory *thread);
/* Explores the executions in which that write revisits the read. */
void revisit(Searcher *searcher, uint32_t writer, uint32_t read);

/* Whether the thread's next event, which starts a thread, starts a twin. */
bool symmetry_starts_twin(const Searcher *searcher, const ThreadHistory *parent);
/* For a thread that is like its elder twin: whether that one must go first. */
bool symmetry_holds_back(Searcher *searcher, const ThreadHistory *thread);
/* What the order of twins leaves to the thread's next read, and to its next write. */
bool symmetry_allows_source(const History *history, const ThreadHistory *thread, uint32_t source);
uint32_t symmetry_first_place(const History *history, const ThreadHistory *thread);
/* For an event that is followed by a join, which may tell twins apart. */
void symmetry_inspect_join(Searcher *searcher, const HistoryEvent *event);

/* The thread whose event comes next, or NULL. It depends on nothing but the execution. */
const ThreadHistory *schedule(Searcher *searcher);

/* Each returns false if it has ended the task. The first is for the event just added. */
bool inspect_top(Searcher *searcher);
bool inspect_thread(Searcher *searcher, uint32_t thread);
/* For a thread whose next event starts from a state that it has been in before. */
bool inspect_repetition(Searcher *searcher, const ThreadHistory *thread);
/* For an execution of a kernel that has gone as far as it can. */
bool inspect_kernel(Searcher *searcher);
/* When no thread can go on. */
void inspect_end(Searcher *searcher);
/* When the execution has grown past a limit, in this thread. */
void inspect_overflow(Searcher *searcher, const ThreadHistory *thread);
bool may_race(const Searcher *searcher, const HistoryEvent *event);

bool history_hangs(const History *history);
/* The first of some events, up to the top, that can be repeated for ever; or NO_INDEX. */
uint32_t history_find_livelock(Searcher *searcher, const ThreadHistory *thread);

/* Completes a finding whose first fields are set. `thread` is an id until then. */
Finding *finding_new(const Searcher *searcher, Finding finding);
