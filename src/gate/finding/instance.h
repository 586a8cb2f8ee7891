/* instance.h: a counterexample with numbers in place of its tokens. */
#pragma once

#include "gate/judge_state.h"

typedef struct {
    /* NO_LOCATION for a number. */
    unsigned location;
    /* By SideKind: the number, or what is added to the location's address. */
    uint64_t values[2];
} InstanceArgument;

typedef struct {
    const Skeleton *skeleton;
    const OrderFault *fault;
    const Context *context;
    /* If not, the function's events are written out, and the arguments and results are unused. */
    bool calls_function;
    const Signature *signature;
    InstanceArgument *arguments;
    uint64_t results[MAX_VALUE_PARTS];

    /* By SideKind and location; 0 if nothing accesses it. A lowering may use the whole word. */
    unsigned bytes[2][MAX_CONTEXT_LOCATIONS];
    uint64_t initial[MAX_CONTEXT_LOCATIONS];
    /* The global variable that a location is, or NULL. */
    const Object *globals[MAX_CONTEXT_LOCATIONS];
    /* Has the function's globals, whose names are taken. May be NULL. */
    const Program *program;
    /* By token. */
    uint64_t values[UINT8_MAX + 1];
    /* By location: whether the outcome names its final value, and that token. */
    bool has_final[MAX_CONTEXT_LOCATIONS];
    uint8_t finals[MAX_CONTEXT_LOCATIONS];
} Instance;

/* Each token stands for itself. Borrows the counterexample. */
void instance_of_tokens(Instance *instance, const Counterexample *counterexample);

/* Chooses numbers, by `seed`, for a call of the function itself, and returns whether they make it
 * run as it does in `execution`, the target's in `check`. `match` has the counterexample's
 * skeleton. The arguments live in `arena`. */
bool instance_of_call(Instance *instance, Arena *arena, const Pair *pair, const Match *match,
                      const ContextGraph *check, const Execution *execution, uint64_t seed);

/* It lives in `arena`, or is the global's own. */
const char *instance_location_name(const Instance *instance, Arena *arena, unsigned location);
uint64_t instance_value(const Instance *instance, unsigned location, uint8_t token);
/* The tree of a `scopes:` directive, or NULL if placement makes no difference. The caller frees it.
 */
char *instance_scope_tree(const Instance *instance, const Target *target);

/* A test in IR, without its `expect`. If the instance calls the function, `module` holds it. The
 * caller frees the result. */
char *instance_write_ir(const Instance *instance, SideKind side, const IrModule *module,
                        const Target *target, const char *title);
/* A test in the target's own dialect, for an instance that calls the function. */
char *instance_write_table(const Instance *instance, const Subject *subject, Partners *partners,
                           const char *title, GError **error);
/* The same for an instance of tokens, whose target has an EventSyntax. It has an instruction for
 * each event of `execution`, which is the target's in the context, and asks for all that it reads.
 */
char *instance_write_events(const Instance *instance, const Target *target,
                            const Execution *execution, const char *title, GError **error);
