#include "graph/taint.h"

static Taint *allocate(Arena *arena, unsigned capacity)
{
    return arena_alloc(arena, sizeof(Taint) + capacity * sizeof(Origin));
}

static unsigned count_of(const Taint *taint)
{
    return taint ? taint->count : 0;
}

const Taint *taint_of_step(Arena *arena, unsigned step)
{
    Taint *taint = allocate(arena, 1);
    taint->origins[taint->count++] = (Origin){step, false, TERM_TRUE};
    return taint;
}

static void add_under(Taint *result, TermPool *pool, Term condition, const Taint *added)
{
    for (unsigned i = 0; i < count_of(added); i++) {
        Origin origin = added->origins[i];
        origin.condition = term_and(pool, condition, origin.condition);
        Origin *slot = result->origins;
        while (slot < result->origins + result->count &&
               (slot->step != origin.step || slot->is_pick != origin.is_pick))
            slot++;
        if (slot < result->origins + result->count)
            slot->condition = term_or(pool, slot->condition, origin.condition);
        else if (origin.condition != TERM_FALSE)
            result->origins[result->count++] = origin;
    }
}

const Taint *taint_union(Arena *arena, TermPool *pool, const Taint *left, const Taint *right)
{
    if (!left || !right || left == right)
        return left ? left : right;
    Taint *result = allocate(arena, left->count + right->count);
    add_under(result, pool, TERM_TRUE, left);
    add_under(result, pool, TERM_TRUE, right);
    return result;
}

const Taint *taint_select(Arena *arena, TermPool *pool, Term condition, const Taint *if_true,
                          const Taint *if_false)
{
    if (if_true == if_false)
        return if_true;
    Taint *result = allocate(arena, count_of(if_true) + count_of(if_false));
    add_under(result, pool, condition, if_true);
    add_under(result, pool, term_not(pool, condition), if_false);
    return result;
}

const Taint *taint_as_pick(Arena *arena, const Taint *taint)
{
    if (!taint)
        return NULL;
    Taint *result = allocate(arena, taint->count);
    for (; result->count < taint->count; result->count++) {
        result->origins[result->count] = taint->origins[result->count];
        result->origins[result->count].is_pick = true;
    }
    return result;
}
