/* callees.h: calls of functions that the gate does not follow.
 *
 * Such a call is a step of both sides: an INSTR_ARGUMENT for each part of each argument, and then
 * an INSTR_CALL. What the callee answers is arbitrary but shared: the nth call of a run gets the
 * same result on both sides, and throws on both or on neither. That the two make the same calls is
 * for the proof of values to show. */
#pragma once

#include "lang/call.h"
#include "lang/llvm/module.h"

enum { MAX_CALLS_IN_RUN = 24 };

/* One way in which the source calls. The lowering learns from it where the arguments are. */
typedef struct CallType {
    /* Its name is the callee's, or NULL for a call through a pointer. */
    Signature signature;
    bool is_noreturn;
    /* It takes nothing, touches no memory and always returns the same, so its calls are no steps.
     */
    bool is_constant;
    /* A compiler may know more of the callee than that it is some function. */
    bool is_known_to_compiler;
    /* The source has a cleanup for it, so the runs in which it throws are judged. */
    bool may_unwind;
} CallType;

/* What the two sides of one lifting share. The sets are of names. */
struct Callees {
    /* Of CallType. */
    GPtrArray *types;
    /* All that either side knows to be functions, and those that the source follows. */
    GHashTable *functions;
    GHashTable *followed;
    /* Those that neither side may follow, interned. Both sides must be lifted again if it grows. */
    GHashTable *unfollowed;
    /* The source has a handler that catches what a callee throws. */
    bool has_handler;
    /* Instructions of the source that callees_finish_source completes. */
    GArray *pending;
    /* The source's, which says how its functions and variables may be linked. */
    const IrModule *module;
};

Callees *callees_new(const IrModule *module, GHashTable *unfollowed);
void callees_free(Callees *callees);

bool signatures_pass_alike(const Signature *left, const Signature *right);
/* The type that equals `wanted`, which is copied to the program's arena if there is none yet. */
CallType *callees_add_type(Call *call, const CallType *wanted);
/* Whether the source calls a function of that name without following it. */
bool callees_have_type(const Callees *callees, const char *name);
/* In the source, before a call: runs in which the lowering takes it to have another type are left
 * out. So are those in which it throws, unless `unwind` is set, which is where they go on. */
void call_claim_type(Call *call, Position position, const CallType *type);
void call_catch(Call *call, Position position, const CallType *type, const Expr *throws,
                const Label *unwind);
void callees_finish_source(Call *call);

/* In the lowering: a call of `name`, or through a pointer if that is NULL. Runs `lift` for each
 * type that the source gives it, on a branch of its own. With none, the run cannot go on. */
typedef void (*CallLifter)(const CallType *type, void *context);
void call_each_type(Call *call, Position position, const char *name, CallLifter lift,
                    void *context);

/* For the call of a run that comes after so many: a part of its result, or NULL if it has no such
 * part; and whether it throws. */
const Expr *answered_result(Arena *arena, unsigned call, const PassedType *type, unsigned part);
const Expr *answered_throw(Arena *arena, unsigned call);
/* Whether a symbol stands for something that a callee answers. */
bool symbol_is_answer(uint64_t identity);
/* For such a symbol, the one that answers the same question for a run's first call. */
uint64_t answer_of_first_call(uint64_t identity);
/* A register that is set once the run has made so many calls, from 1 to MAX_CALLS_IN_RUN. */
const Expr *call_has_made(const Call *call, unsigned count);
/* NULL beyond the limit on objects. */
const Expr *call_function_address(Call *call, const char *name, unsigned width, GError **error);

typedef struct {
    const CallType *type;
    Position position;
    const Expr *target;
    /* One for each part. An argument is as wide as its part, or as far as it must be extended. The
     * states may be NULL. */
    const Expr *const *arguments;
    const Expr *const *states;
    /* The places of lang/locals.h that the callee may use. The step's address is what
     * call_count_held_places makes of them. */
    const Expr *held;

    /* call_unknown sets these. */
    const Expr *results[MAX_VALUE_PARTS];
    const Expr *throws;
} UnknownCall;

/* A run that is unwinding stops at this call. */
void call_unknown(Call *call, UnknownCall *unknown);
/* A register that is set once the run has come to a landing pad. */
const Expr *call_is_unwinding(Call *call);

/* Where to go to end the run without returning. Nothing is owed at such an end. */
Label call_stop_label(Call *call);
/* Places that label, once the function has been lifted. */
void call_place_stop(Call *call);
