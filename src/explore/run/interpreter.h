/* interpreter.h: one thread, run from one action to the next. Private to this folder.
 *
 * An operation that needs an action pauses, and is run again from its start with the answer. One
 * that needs several keeps its place in `progress`. */
#pragma once

#include "explore/run/states.h"

typedef struct {
    const CodeFunction *function;
    const CodeOp *op;
    /* Its first register. */
    unsigned base;
    /* The address of its variadic arguments, or 0. */
    uint64_t variadic;
} CallFrame;

/* What a private allocation holds. Equal ones are one pointer. */
typedef struct {
    uint64_t hash;
    uint64_t length;
    bool is_marked;
    uint8_t bytes[];
} Contents;

/* A private allocation, or a shared one that ends with a frame or with the thread. */
typedef struct {
    Allocation *allocation;
    /* Of a private one: as in the saved state, and a copy once that has been written to. */
    Contents *saved;
    uint8_t *changed;
    /* How many frames there were when it was made; 0 if it belongs to none. */
    unsigned depth;
} Owned;

typedef struct {
    /* Bytes of the access, and of a copy or a fill, that are done. */
    uint64_t done;
    uint64_t copied;
    /* An update has read, and a copy has loaded. */
    uint64_t has_read;
    uint64_t has_loaded;
    /* What has been loaded so far, and what an update found in its location. */
    Datum loaded;
    Datum found;
} AccessProgress;

/* An access that the thread has put off. It is all zeroes if there is none. */
typedef struct {
    Datum operands[2];
    /* Those of the operation in hand, once that is done. */
    Datum results[2];
    const CodeOp *op;
    const LineSite *site;
    CodeLine line;
    enum {
        POSTPONED_NOTHING,
        POSTPONED_DECLINED,
        POSTPONED_WAITS,
        POSTPONED_MAY_RUN,
        POSTPONED_RUNS
    } phase;
} Postponement;

typedef struct {
    const RunOptions *options;
    Registry *registry;

    /* The thread's state. The arrays are of CallFrame, Datum and Owned. */
    unsigned thread;
    GArray *frames;
    GArray *registers;
    GArray *owned;
    unsigned allocation_count;
    unsigned child_count;
    AccessProgress progress;
    Postponement postponement;

    /* Until the first thread starts another or makes a choice, it is alone, and what it writes
     * becomes the initial state. */
    bool is_alone;
    /* Of what it has changed in shared memory meanwhile. */
    uint64_t early_hash;

    bool has_answer;
    Datum answer;
    unsigned variant;
    Action action;
    /* Since the last action: a loop that went round, how many rounds there were in all, and the
     * state at a recent one. */
    const CodeOp *loop;
    uint64_t rounds;
    GArray *recent;
} Interpreter;

void interpreter_init(Interpreter *interpreter, const RunOptions *options, Registry *registry);
void interpreter_clear(Interpreter *interpreter);
/* Drops the frames and what they own. */
void interpreter_reset(Interpreter *interpreter, unsigned thread);
CallFrame *interpreter_push(Interpreter *interpreter, const CodeFunction *function);
/* Until `action` is set. */
void interpreter_run(Interpreter *interpreter);
/* One operation. The second may put it off, or follow it with the one that was put off. */
bool interpreter_step(Interpreter *interpreter);
bool postponing_step(Interpreter *interpreter);
/* In the innermost frame. */
Datum interpreter_operand(const Interpreter *interpreter, CodeOperand operand);

static inline CallFrame *interpreter_frame(const Interpreter *interpreter)
{
    return &g_array_index(interpreter->frames, CallFrame, interpreter->frames->len - 1);
}

/* Each function that returns a bool returns false if the thread has paused or stopped. */
bool interpreter_perform(Interpreter *interpreter, const Action *action);
bool interpreter_stop(Interpreter *interpreter, ActionKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool interpreter_classify(Interpreter *interpreter, EventClass class, uint8_t *index);
/* The innermost line that is the program's own. */
CodeLine interpreter_line(const Interpreter *interpreter);

bool memory_allocate(Interpreter *interpreter, Allocation *request, uint64_t *address);
bool memory_free(Interpreter *interpreter, Datum address);
/* Ends what the frames from that depth on own; for 0, the thread-locals as well. */
bool memory_release(Interpreter *interpreter, unsigned depth);
bool memory_thread_local(Interpreter *interpreter, const CodeGlobal *global, uint64_t *address);
bool memory_end_variable(Interpreter *interpreter, Datum address, bool ends_later);
uint64_t memory_site(const Interpreter *interpreter);

/* Where an access lands. */
typedef struct {
    ByteRange range;
    /* Set if it needs no events: the allocation's bytes, and then their undefined bits. */
    uint8_t *contents;
} Landing;

typedef enum { TO_READ, TO_WRITE } Intent;

bool memory_resolve(Interpreter *interpreter, Datum address, Bits bytes, Intent intent,
                    bool is_atomic, Landing *landing);
bool memory_misuse(Interpreter *interpreter, const char *words, const Allocation *allocation,
                   Datum address);
/* A string in constant memory, or NULL. */
const char *memory_constant_text(Interpreter *interpreter, Datum address);

/* NULL unless the program gives the operation in hand its ordering. */
const LineSite *access_site(const Interpreter *interpreter, const CodeOp *op);
/* `operands` has those of the operation, and `results` its registers. */
bool access_memory(Interpreter *interpreter, const CodeOp *op, const Datum *operands,
                   Datum *results);

/* CODE_BARRIER and CODE_SHARED_OF. */
bool kernel_meet(Interpreter *interpreter, const CodeOp *op, const Datum *operands, Datum *result);
bool kernel_find_shared(Interpreter *interpreter, const Datum *operands, Datum *result);
/* Counts a round of a loop that has an aligned barrier in it. */
void kernel_count_round(Interpreter *interpreter, const CodeOp *loop);
/* Holds an access to the rules of a device. `operand` is 0, or 1 for the source of a copy. */
bool kernel_check_access(Interpreter *interpreter, const CodeOp *op, unsigned operand,
                         const ByteRange *range);
bool kernel_check_stored(Interpreter *interpreter, const CodeOp *op, const ByteRange *range,
                         Datum value);
/* Lets the scheduler suspend the thread before the access, if that could matter. */
bool kernel_keep_running(Interpreter *interpreter, const CodeOp *op);
unsigned kernel_own_group(const Interpreter *interpreter);
/* Where an address in the window of a shared variable leads in that group. */
Datum kernel_shared_address(const CodeGlobal *variable, Datum address, unsigned group);

/* An operation that only computes, other than a division by zero. */
Datum compute_operation(const CodeOp *op, const Datum *operands);
Datum compute_formula(const Expr *formula, const Datum *operands);

/* Each tells the registry of the threads whose addresses are looked into: by an operation that only
 * computes, by a formula, by a load of a part of a private word, and by any use of those bits. */
void identity_note_operation(const Interpreter *interpreter, const CodeOp *op,
                             const Datum *operands);
void identity_note_formula(const Interpreter *interpreter, const Expr *formula,
                           const Datum *operands);
void identity_note_part(const Interpreter *interpreter, const Landing *landing);
void identity_note_bits(const Interpreter *interpreter, Bits bits);

/* Appends the thread's state as words. With a table of Contents, those are added to it and stand
 * as pointers. */
void snapshot_write(const Interpreter *interpreter, GHashTable *contents, bool has_counters,
                    GArray *words, size_t *added_bytes);
void snapshot_read(Interpreter *interpreter, const uint64_t *words);
void snapshot_mark_contents(const uint64_t *words);
GHashTable *contents_table_new(void);
