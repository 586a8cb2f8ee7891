/* context.h: a small program round one call of the function, and the outcome to look for. */
#pragma once

#include "gate/order/family.h"

enum {
    MAX_CONTEXT_STEPS = MAX_PROVED_SIZE + 1,
    MAX_SLOTS = 32,
    MAX_CONTEXT_LOCATIONS = MAX_FUNCTION_LOCATIONS + 2 * MAX_CONTEXT_THREADS,
};

typedef struct {
    /* If it is a call, first or second, the rest is unused. */
    bool is_call;
    bool is_second;
    Operation operation;
    uint8_t location;
    /* The token that it writes; the function's come first. Every location starts at 0. */
    uint8_t token;
    /* If one is set, the operation is a barrier that orders nothing itself. It waits for that
     * arrival of the function, or arrives for that wait, as in Family. */
    uint8_t waits_for;
    uint8_t arrives_for;
} ContextStep;

typedef struct {
    ContextStep steps[MAX_CONTEXT_STEPS];
    unsigned count;
    Placement placement;
} ContextThread;

/* Something that the context observes. */
typedef struct {
    /* A location's final value; or else what the source's read `action` of a move sees. */
    bool is_final;
    uint8_t location;
    uint8_t thread;
    uint8_t step;
    uint8_t action;
    /* In the critical outcome. */
    uint8_t token;
    /* A race counts only where the slots that are premises have their critical values: a program
     * touches plain data only once it has seen the flag. */
    bool is_premise;
} Slot;

typedef struct {
    ContextThread threads[MAX_CONTEXT_THREADS];
    unsigned thread_count;
    MemoryKind memories[MAX_CONTEXT_LOCATIONS];
    unsigned location_count;
    unsigned token_count;
    Slot slots[MAX_SLOTS];
    unsigned slot_count;
    /* There is no one critical outcome: all are compared. */
    bool is_exhaustive;
    /* As in Family. */
    bool has_handler;
    bool has_meeting;
    /* Each thread stops after a read whose slot lacks its critical value. */
    bool is_guarded;
    /* NULL, or the path of a second call. Its actions have the context's locations and tokens. */
    const Skeleton *second_call;
} Context;

static inline const Skeleton *context_call(const Context *context, const ContextStep *step,
                                           const Skeleton *first)
{
    return step->is_second ? context->second_call : first;
}

/* How a thread keeps its two accesses in order. A style's successor by STYLE_STEP is stronger. */
typedef enum {
    STYLE_BARE,
    STYLE_ACQ_REL_ACCESSES,
    STYLE_ACQ_REL_FENCE,
    STYLE_SEQ_CST_ACCESSES,
    STYLE_SEQ_CST_FENCE,
    STYLE_COUNT,
} Style;

enum { STYLE_STEP = STYLE_SEQ_CST_ACCESSES - STYLE_ACQ_REL_ACCESSES };

typedef struct {
    /* Of the function's caller, and of the other threads. */
    Style own;
    Style others;
} Styles;

/* Returns false if there is no such context, or if it is that of a weaker style. */
bool context_build(Context *context, const Skeleton *skeleton, const Target *target,
                   const Family *family, Styles styles);
/* For contexts without a second call. Their keys are equal only if they run and observe the same.
 */
GByteArray *context_key(const Context *context);
