/* path.h: the symbolic state of a thread on some set of paths through its code. */
#pragma once

#include "graph/taint.h"
#include "program/program.h"

typedef struct {
    Term term;
    const Taint *taint;
} Value;

/* What all the paths of one thread share. */
typedef struct {
    Arena *arena;
    TermPool *pool;
    const Thread *thread;
    /* The pieces of private memory accessed so far. */
    GArray *cells;
} Machine;

Machine *machine_new(TermPool *pool, const Thread *thread);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

typedef struct {
    Machine *machine;
    /* The thread is on one of these paths. */
    Term guard;
    /* Of Value: the registers, then the machine's cells. */
    GArray *slots;
    /* What the branches so far have tested. */
    const Taint *control;
    /* The address reserved, tainted by the load that reserved it. */
    Value reservation;
    Term holds_reservation;
} Path;

Path *path_new(Machine *machine);
/* A copy that goes on where `condition` holds, while `path` goes on where it does not. */
Path *path_split(Path *path, Term condition);
/* Takes both, which no execution shares. Either may be NULL. */
Path *path_join(Path *left, Path *right);
void path_free(Path *path);

Value path_evaluate(const Path *path, const Expr *expr);
void path_assign(Path *path, const Expr *target, Value value);

/* The access lies within the private `object`. */
Value path_load_private(Path *path, const Object *object, uint64_t address, unsigned width);
void path_store_private(Path *path, const Object *object, uint64_t address, Value value);

/* Any operator but OP_CONSTANT and OP_VARIABLE, applied to terms. */
Term term_from_operator(TermPool *pool, const Expr *expr, const Term *operands);
