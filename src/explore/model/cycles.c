#include "explore/model/cycles.h"

#include <string.h>

/* Sharing in a model can make the ways through it exponentially many. */
enum { MAX_STEPS_TAKEN = 2000 };

typedef struct {
    Algebra *algebra;
    const Growth *growth;
    /* Of CycleShape. */
    GArray *shapes;
    NewCycles result;
    unsigned steps;
} Finder;

static const Formula *then(const Finder *finder, const Formula *first, const Formula *second)
{
    return formula_apply(finder->algebra, FORMULA_SEQUENCE, first, second);
}

static const Formula *optional(const Finder *finder, const Formula *formula)
{
    return formula_apply(finder->algebra, FORMULA_UNION, formula_identity(finder->algebra),
                         formula);
}

static void add_shape(const Finder *finder, CycleShape shape)
{
    if (!(shape.leaving->range & shape.returning->domain))
        return;
    for (unsigned i = 0; i < finder->shapes->len; i++) {
        CycleShape *known = &g_array_index(finder->shapes, CycleShape, i);
        if (known->returning == shape.returning || known->leaving == shape.leaving) {
            *known = (CycleShape){
                formula_apply(finder->algebra, FORMULA_UNION, known->leaving, shape.leaving),
                formula_apply(finder->algebra, FORMULA_UNION, known->returning, shape.returning)};
            return;
        }
    }
    g_array_append_val(finder->shapes, shape);
}

/* The cycle is `before`, then `part`, then `after`. It leaves the event somewhere in `part`. */
static void find_exits(Finder *finder, const Formula *before, const Formula *part,
                       const Formula *after)
{
    const Growth *growth = &finder->growth[part->id];
    if (growth_keeps_old_pairs(growth)) {
        if (growth->gains & SKETCH_LEAVES)
            add_shape(finder, (CycleShape){then(finder, part, after), before});
        return;
    }
    FormulaKind kind = finder->steps++ < MAX_STEPS_TAKEN ? part->kind : FORMULA_EMPTY;
    finder->result.is_approximate |= kind == FORMULA_INTERSECTION || kind == FORMULA_DIFFERENCE;
    if (kind == FORMULA_SEQUENCE) {
        find_exits(finder, before, part->left, then(finder, part->right, after));
        find_exits(finder, then(finder, before, part->left), part->right, after);
    } else if (kind == FORMULA_UNION || kind == FORMULA_INTERSECTION) {
        find_exits(finder, before, part->left, after);
        find_exits(finder, before, part->right, after);
    } else if (kind == FORMULA_DIFFERENCE && !finder->growth[part->right->id].may_lose) {
        find_exits(finder, before, part->left, after);
    } else if (kind == FORMULA_CLOSURE) {
        find_exits(finder, then(finder, before, optional(finder, part)), part->left,
                   then(finder, optional(finder, part), after));
    } else {
        finder->result.is_incomplete = true;
    }
}

/* Whether it may relate the event to itself without an exit that find_exits would see. */
static bool may_stay(const Growth *growth, const Formula *formula)
{
    if (!(growth[formula->id].gains & SKETCH_STAYS) || growth_keeps_old_pairs(&growth[formula->id]))
        return growth[formula->id].gains & SKETCH_STAYS;
    if (formula->kind == FORMULA_SEQUENCE)
        return may_stay(growth, formula->left) && may_stay(growth, formula->right);
    if (formula->kind == FORMULA_UNION)
        return may_stay(growth, formula->left) || may_stay(growth, formula->right);
    return formula->kind != FORMULA_CLOSURE || may_stay(growth, formula->left);
}

NewCycles cycles_through_event(Algebra *algebra, const Growth *growth, const Formula *formula)
{
    if (!(growth[formula->id].gains & SKETCH_DIAGONAL))
        return (NewCycles){0};
    g_autoptr(GArray) shapes = g_array_new(false, false, sizeof(CycleShape));
    Finder finder = {algebra, growth, shapes};
    const Formula *identity = formula_identity(algebra);
    /* A cycle of a closure can be taken to start with the step in which it leaves the event. */
    bool repeats = formula->kind == FORMULA_CLOSURE;
    const Formula *step = repeats ? formula->left : formula;
    find_exits(&finder, repeats ? optional(&finder, formula) : identity, step, identity);
    if (may_stay(growth, step))
        add_shape(&finder, (CycleShape){step, identity});
    CycleShape *kept = ARENA_NEW(algebra->arena, CycleShape, shapes->len);
    for (unsigned i = 0; i < shapes->len; i++)
        kept[i] = g_array_index(shapes, CycleShape, i);
    finder.result.shapes = kept;
    finder.result.shape_count = shapes->len;
    return finder.result;
}
