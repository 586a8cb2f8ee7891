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
    /* Of Cell: the pieces of private memory accessed so far. */
    GArray *cells;
    /* Of Cell. If set, each load or store of private memory is appended. */
    GArray *accesses;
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

/* From now on, nothing depends on the steps so far. */
void path_forget_dependencies(Path *path);

/* The bytes of one access to a private object. */
typedef struct {
    const Object *object;
    int64_t offset;
    unsigned width;
    /* In place of the bytes themselves, the ValueState of each. */
    bool is_state;
    /* What they hold before any store, if not the object's initial bytes; otherwise TERM_FALSE. */
    Term initial;
} Cell;

/* Where an array of Cell has those bytes, or else its length. */
unsigned cell_index(const GArray *cells, const Cell *wanted);
/* Whether some path has accessed just those bytes. If so, `initial` is not used again. */
bool machine_has_cell(const Machine *machine, const Cell *cell);
Value path_load_private(Path *path, const Cell *cell);
void path_store_private(Path *path, const Cell *cell, Value value);

/* Any operator but OP_CONSTANT and OP_VARIABLE, applied to terms. */
Term term_from_operator(TermPool *pool, const Expr *expr, const Term *operands);
