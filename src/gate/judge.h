/* judge.h: whether one function's lowering is sound. docs/gate.md describes the method. */
#pragma once

#include "eval/execution.h"
#include "lang/target.h"

enum { MAX_PROVED_SIZE = 7 };

typedef struct {
    const Target *target;
    TargetOptions target_options;
    /* A built-in name or a path, over source_vocabulary. NULL is "llvm". */
    const char *source_model;
    /* Another compiler's output for judge_partner_module, to lower the operations of contexts in
     * place of the reference mapping. May be NULL. Borrowed for the life of the judge. */
    const Lowered *partner;
    /* How often each loop may go round again. */
    unsigned unroll;
    /* Contexts have 2 to 4 threads at most; 0 is 4. */
    unsigned max_threads;
    /* For each function. */
    double timeout_seconds;
    /* Go on after a function's first fault, to fill in Judgement.faults. */
    bool lists_faults;
    /* If not 0, the solver chooses the contexts, with up to this many accesses and fences. */
    unsigned prove;
    /* For an audit of the generated contexts: a proof does not try those of its size first. */
    bool proves_unaided;
    /* A loop of the source that counts is judged within `unroll`, and does not give `unknown`. */
    bool accepts_bound;
} JudgeOptions;

/* Remembers every answer that other functions can share, so make one for a whole run. Any number
 * of threads may use it at once. */
typedef struct Judge Judge;

/* Borrows `models`. */
Judge *judge_new(const JudgeOptions *options, ModelLibrary *models, GError **error);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

/* The IR module that a partner compiler must lower, in one piece. The caller frees it. */
char *judge_partner_module(const Target *target);

/* An argument that has one value on both sides, as a library wrapper's order does. */
typedef struct {
    /* Counts the parts of all parameters. */
    unsigned index;
    uint64_t value;
} FixedArgument;

typedef struct {
    const IrModule *module;
    const IrFunction *function;
    /* Holds a function of the same name and signature. */
    const Lowered *lowered;
    const FixedArgument *fixed;
    unsigned fixed_count;
    /* The lowering is a row of a reference mapping: see Call. */
    bool is_inline;
    /* The IR is what clang makes of C, and the compiler saw the C. */
    bool is_from_c;
} Subject;

/* A judgement is never VERDICT_REFUSED, which says that the compiler gave nothing to judge. */
typedef enum {
    VERDICT_SOUND,
    VERDICT_UNSOUND,
    VERDICT_UNKNOWN,
    VERDICT_REFUSED,
    VERDICT_COUNT
} Verdict;
typedef enum { FAULT_ORDER, FAULT_SCOPE, FAULT_ATOMICITY, FAULT_VALUE } FaultKind;

/* As reports spell them: "sound", "order". */
const char *verdict_name(Verdict verdict);
const char *fault_kind_name(FaultKind kind);

typedef struct {
    const char *name;
    const char *value;
} NamedValue;

typedef struct {
    const NamedValue *items;
    unsigned count;
} NamedValues;

typedef struct Counterexample Counterexample;

/* Its arena holds all its strings, and it borrows nothing. */
typedef struct {
    Arena *arena;
    Verdict verdict;
    /* One line. NULL if sound. If an error caused `unknown`, its first line, with the position. */
    const char *reason;
    /* Contexts in which the source forbids something, has no race, and the target was asked. */
    unsigned contexts;
    /* No context of up to this many accesses and fences gains an outcome; 0 if that is not shown.
     * It is all that JudgeOptions.prove asks for if the function is sound. */
    unsigned finished;
    /* "up to 4 threads, 2 retries; placed across workgroup, agent, system". */
    const char *bounds;
    /* The static name of the processor's feature that was assumed, or NULL. */
    const char *feature;
    /* Of strings. */
    GPtrArray *notes;
    /* The part of the output that was judged, as offsets of its first and last statements. */
    size_t first_offset;
    size_t last_offset;
    /* Of strings, if the options ask for it: a name for each fault, as a baseline lists them. */
    GPtrArray *faults;

    /* The rest is set only if unsound. */
    FaultKind kind;
    /* Equal for functions that have one fault. Stable between runs, and fit for a heading. */
    const char *cause;
    /* Lines: the source's memory operations, and the function as emitted. */
    const char *source_operations;
    const char *emitted;

    /* Of a fault that a context shows; otherwise NULL. The smallest context's name, as "SB"; its
     * threads, a line each; and "different workgroups of one agent". */
    const char *context;
    const char *context_threads;
    const char *placement;
    /* What the target allows and the source does not. */
    NamedValues outcome;
    /* The source's axiom that forbids it; or the flag, if the fault is that the target races. */
    const char *axiom;

    /* Of a fault that one thread shows: the arguments and the memory read; and what each side then
     * returns and leaves in memory. */
    NamedValues inputs;
    NamedValues source_results;
    NamedValues target_results;

    /* For judge_replay; NULL unless `context` is set. */
    Counterexample *counterexample;
} Judgement;

/* Never fails: what cannot be decided is VERDICT_UNKNOWN. The caller owns the result. */
Judgement *judge_function(Judge *judge, const Subject *subject);
void judgement_free(Judgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)
/* Copies `note`, unless the judgement has it already. */
void judgement_add_note(Judgement *judgement, const char *note);

/* A counterexample, ready to file. */
typedef struct {
    /* Tests that `fenceline check` runs, with `expect` directives. The source's is LLVM IR. */
    char *source_test;
    /* NULL if the target cannot write it; `omission` then says why. */
    char *target_test;
    char *omission;
    /* ".litmus" or ".ll". */
    const char *target_suffix;
    /* The target's execution that has the outcome, for a picture. */
    const Model *model;
    Execution *execution;
    Graph *graph;
    Program *program;
} Replay;

/* `judgement` is this judge's of this subject, and has a counterexample. It costs a few
 * milliseconds, so ask only for those that are shown. The result borrows the judge and what the
 * subject names. */
Replay *judge_replay(Judge *judge, const Subject *subject, const Judgement *judgement,
                     GError **error);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)
