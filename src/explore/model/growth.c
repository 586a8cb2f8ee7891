#include "explore/model/growth.h"

#include <string.h>

enum { POINTS = 4, SKETCH_ENTERS = 0x1110, SKETCH_ALL = 0xFFFF };

static Sketch pair(SketchPoint from, SketchPoint to)
{
    return (Sketch)(1U << (POINTS * from + to));
}

static Sketch from_point(SketchPoint point)
{
    return (Sketch)(0xFU << POINTS * point);
}

static Sketch to_point(SketchPoint point)
{
    return (Sketch)(0x1111U << point);
}

static Sketch compose(Sketch first, Sketch second)
{
    unsigned result = 0;
    for (unsigned middle = 0; middle < POINTS; middle++)
        result |= (first >> middle & 0x1111U) * (second >> POINTS * middle & 0xFU);
    return (Sketch)result;
}

static Sketch invert(Sketch sketch)
{
    Sketch result = 0;
    for (unsigned bit = 0; bit < POINTS * POINTS; bit++)
        result |= sketch >> bit & 1 ? pair(bit % POINTS, bit / POINTS) : 0;
    return result;
}

static Sketch domain_of(Sketch sketch)
{
    return compose(sketch, SKETCH_ALL) & SKETCH_DIAGONAL;
}

typedef struct {
    unsigned class;
    Role role;
    bool is_latest;
} Addition;

/* The pairs that a primitive cannot have, whatever the classes allow. */
static Sketch ruled_out(const Addition *addition, FormulaKind kind)
{
    bool is_update = addition->role == ROLE_RMW_WRITE;
    bool has_source = addition->role != ROLE_STORE && addition->role != ROLE_FENCE;
    SketchPoint reader = is_update ? POINT_OWN_READ : POINT_NEW;
    Sketch past_own_read = is_update ? from_point(POINT_OWN_READ) & SKETCH_OLD : 0;
    Sketch loops = SKETCH_DIAGONAL & ~pair(POINT_OTHERS, POINT_OTHERS);
    switch (kind) {
    case FORMULA_PO:
    case FORMULA_DEPENDENCY:
        return loops | SKETCH_LEAVES | past_own_read;
    case FORMULA_RMW:
        return loops | SKETCH_LEAVES | past_own_read | (SKETCH_ENTERS & ~pair(reader, POINT_NEW));
    case FORMULA_RF:
        return loops | SKETCH_LEAVES | (is_update ? from_point(reader) : 0) |
               (has_source ? to_point(reader) & ~pair(POINT_SOURCE, reader) : 0);
    case FORMULA_CO:
        loops |= is_update ? from_point(reader) | to_point(reader) : 0;
        return loops | (addition->is_latest ? SKETCH_LEAVES : 0) |
               (addition->is_latest && has_source ? from_point(POINT_SOURCE) & SKETCH_OLD : 0);
    case FORMULA_FR:
        loops |= is_update ? to_point(reader) : 0;
        return loops | (addition->is_latest ? SKETCH_LEAVES | past_own_read : 0);
    case FORMULA_FILTER:
        return (Sketch)~SKETCH_DIAGONAL;
    default:
        return 0;
    }
}

static Growth grow_leaf(const Algebra *algebra, const Addition *addition, const Formula *formula)
{
    Growth growth = {formula->domain ? SKETCH_ALL & ~ruled_out(addition, formula->kind) : 0};
    if (!(formula->domain >> addition->class & 1))
        growth.may &= ~from_point(POINT_NEW);
    if (!(formula->range >> addition->class & 1))
        growth.may &= ~to_point(POINT_NEW);
    if (formula->kind == FORMULA_FILTER)
        growth.must =
            growth.may &
            (formula->domain == algebra->all ? ~pair(POINT_OTHERS, POINT_OTHERS) : SKETCH_STAYS);
    if (formula->kind == FORMULA_RMW && addition->role == ROLE_RMW_WRITE)
        growth.must = pair(POINT_OWN_READ, POINT_NEW);
    growth.gains = growth.may & ~SKETCH_OLD;
    return growth;
}

static Growth grow_sequence(Growth left, Growth right)
{
    return (Growth){compose(left.may, right.may), 0,
                    compose(left.gains, right.may) | compose(left.may, right.gains),
                    left.may_lose || right.may_lose};
}

static Growth grow_union(Growth left, Growth right)
{
    return (Growth){left.may | right.may, left.must | right.must, left.gains | right.gains,
                    left.may_lose || right.may_lose};
}

static Growth grow_operator(FormulaKind kind, Growth left, Growth right)
{
    switch (kind) {
    case FORMULA_INVERSE:
        return (Growth){invert(left.may), invert(left.must), invert(left.gains), left.may_lose};
    case FORMULA_UNION:
        return grow_union(left, right);
    case FORMULA_INTERSECTION:
        return (Growth){left.may & right.may, left.must & right.must,
                        (left.gains & right.may) | (left.may & right.gains),
                        left.may_lose || right.may_lose};
    case FORMULA_DIFFERENCE:
        return (Growth){left.may & ~right.must, 0,
                        (right.may_lose ? left.may : left.gains) & ~right.must,
                        left.may_lose || right.gains & left.may & SKETCH_OLD};
    case FORMULA_SEQUENCE:
        return grow_sequence(left, right);
    case FORMULA_CLOSURE:
        for (unsigned doublings = 0; doublings < POINTS; doublings++)
            left = grow_union(left, grow_sequence(left, left));
        return left;
    case FORMULA_DOMAIN:
        return (Growth){domain_of(left.may), 0, domain_of(left.gains), left.may_lose};
    default:
        return (Growth){left.may, 0, left.gains, left.may_lose};
    }
}

const Growth *growth_of(const Algebra *algebra, unsigned class, bool is_latest)
{
    Addition addition = {class, algebra->classes[class].role, is_latest};
    Growth *all = ARENA_NEW(algebra->arena, Growth, algebra->formulas->len);
    for (bool is_unsettled = true, is_first = true; is_unsettled; is_first = false) {
        is_unsettled = false;
        for (unsigned id = 0; id < algebra->formulas->len; id++) {
            const Formula *formula = algebra->formulas->pdata[id];
            Growth growth = formula->left ? grow_operator(formula->kind, all[formula->left->id],
                                                          formula->right ? all[formula->right->id]
                                                                         : (Growth){0})
                                          : grow_leaf(algebra, &addition, formula);
            if (formula->kind == FORMULA_RECURSIVE)
                growth = grow_union(growth, all[id]);
            is_unsettled |= formula->uses_recursion &&
                            (growth.may != all[id].may || growth.gains != all[id].gains ||
                             growth.may_lose != all[id].may_lose);
            is_unsettled |= formula->kind == FORMULA_RECURSIVE && is_first;
            all[id] = growth;
        }
    }
    return all;
}

/* The points whose classes, whichever they are, the formula takes. */
static Sketch points_within(const Algebra *algebra, uint64_t classes)
{
    Sketch points = SKETCH_DIAGONAL & ~pair(POINT_OTHERS, POINT_OTHERS);
    for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++) {
        Role role = classes >> class & 1 ? ROLE_FENCE : algebra->classes[class].role;
        points &= role == ROLE_RMW_READ ? ~from_point(POINT_OWN_READ) : SKETCH_ALL;
        points &= role == ROLE_RMW_WRITE ? ~from_point(POINT_NEW) : SKETCH_ALL;
        points &=
            role == ROLE_RMW_WRITE || role == ROLE_STORE ? ~from_point(POINT_SOURCE) : SKETCH_ALL;
    }
    return points;
}

bool sketch_has_cycle_if_update_precedes_source(const Algebra *algebra, const Formula *formula)
{
    g_autofree Sketch *sure = g_new0(Sketch, formula->id + 1);
    const Sketch primitives[FORMULA_RECURSIVE + 1] = {
        [FORMULA_PO] = pair(POINT_OWN_READ, POINT_NEW),
        [FORMULA_RMW] = pair(POINT_OWN_READ, POINT_NEW),
        [FORMULA_RF] = pair(POINT_SOURCE, POINT_OWN_READ),
        [FORMULA_CO] = pair(POINT_NEW, POINT_SOURCE),
        [FORMULA_LOC] = SKETCH_ALL & ~from_point(POINT_OTHERS) & ~to_point(POINT_OTHERS)};
    for (unsigned id = 0; id <= formula->id; id++) {
        const Formula *part = algebra->formulas->pdata[id];
        if (!part->left || part->kind >= FORMULA_DOMAIN || part->kind == FORMULA_DIFFERENCE)
            sure[id] = part->kind == FORMULA_FILTER ? points_within(algebra, part->domain)
                                                    : primitives[part->kind];
        else
            sure[id] = grow_operator(part->kind, (Growth){sure[part->left->id]},
                                     (Growth){part->right ? sure[part->right->id] : 0})
                           .may;
    }
    return sure[formula->id] & SKETCH_DIAGONAL;
}
