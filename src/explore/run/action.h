/* action.h: what a thread does next that others could notice, or why it does nothing more. */
#pragma once

#include "explore/run/registry.h"

typedef enum {
    ACTION_READ,
    ACTION_WRITE,
    ACTION_FENCE,
    ACTION_CHOOSE,
    /* A model sees each as a plain write to all of the allocation. */
    ACTION_ALLOCATE,
    ACTION_FREE,

    /* With any of the rest, the thread has stopped. */
    ACTION_FINISHED,
    /* It called exit, so that no other thread is sure to run on. */
    ACTION_EXITED,
    ACTION_ASSUMED_FALSE,
    /* It goes round a loop for ever without touching shared memory. */
    ACTION_SPINS,
    /* The scheduler never runs it again. */
    ACTION_SUSPENDED,
    /* At a bound on a loop. */
    ACTION_CUT,
    ACTION_FAILS,
    ACTION_MISUSES_MEMORY,
    /* At something that Fenceline does not model. */
    ACTION_REFUSED,
    /* The registry is outdated, or time has run out. */
    ACTION_ABANDONED,
} ActionKind;

typedef enum {
    PURPOSE_ACCESS,
    PURPOSE_LOCK,
    PURPOSE_UNLOCK,
    /* The choice of whether the scheduler leaves the thread here. */
    PURPOSE_SCHEDULE,
    /* The choice of whether an access is put off, or is put off still further. */
    PURPOSE_POSTPONE,
    /* Two writes, and the two reads that wait for them. */
    PURPOSE_SPAWN,
    PURPOSE_END,
    PURPOSE_START,
    PURPOSE_JOIN,
    /* An access to a hidden word of a barrier. */
    PURPOSE_BARRIER,
} Purpose;

typedef struct {
    ActionKind kind;
    Purpose purpose;
    /* Its EventClass; and that of an update's read if no write follows. */
    uint8_t class;
    uint8_t load_class;
    /* The write of an update. */
    bool is_update;
    /* Such a write, of the value that was read; and moreover one that can race with nothing. */
    bool changes_nothing;
    bool cannot_race;
    /* A read that is a fault if nothing was written. */
    bool needs_value;
    /* Its variant 1 is a spurious failure or wake-up. */
    bool may_be_spurious;
    /* An access that is performed late. Or the choice that stands in its place in program order,
     * whose variant 0 puts it off. */
    bool is_postponed;
    /* How many variants a choice has. */
    unsigned choices;
    /* A read that takes place only once its location has so many writes, besides the initial one.
     */
    unsigned awaited_writes;
    /* The mask of a wavefront's barrier. */
    uint64_t lanes;
    const MemoryLocation *location;
    /* If the access is to a part of the location, a bit for each of its bytes; otherwise 0. */
    uint16_t part;
    /* What a write writes. For a misuse of memory, the address. */
    Datum value;
    /* The thread that is spawned or joined. */
    const ThreadIdentity *other;

    const CodeOp *op;
    /* The innermost line that is the program's own. */
    CodeLine line;
    /* NULL unless the program gives it an ordering. */
    const LineSite *site;
    /* Why the thread has stopped. A misuse of an allocation has words that its name can follow. */
    const char *message;
    const Allocation *misused;
} Action;

static inline bool action_is_read_only(const Action *action)
{
    return action->kind == ACTION_READ && action->purpose == PURPOSE_ACCESS &&
           action->op->flags & CODE_IS_READ_ONLY;
}

/* If the thread accesses another group's shared memory, that group's copy of the variable. */
static inline const CodeGlobal *action_remote_variable(const Action *action, const Launch *launch,
                                                       unsigned thread)
{
    const CodeGlobal *global = action->location ? action->location->allocation->global : NULL;
    return global && global->window &&
                   global->group != launch_index_of(thread) / launch_group_size(launch)
               ? global
               : NULL;
}

static inline bool action_has_stopped(const Action *action)
{
    return action->kind >= ACTION_FINISHED;
}
