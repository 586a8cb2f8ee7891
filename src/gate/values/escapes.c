#include "gate/values/escapes.h"

#include "base/limits.h"
#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "graph/sum.h"

/* A pointer into a private symbol. */
typedef struct {
    const Object *object;
    int64_t offset;
} Pointer;

/* One that a step passes or stores. */
typedef struct {
    Pointer pointer;
    const Step *step;
    /* Of an argument: how many of its call's follow it. */
    unsigned arguments_left;
} Escape;

static const Object *private_symbol(const Pair *pair, Term term)
{
    const Object *object = program_object_at(pair->program, term_symbol_identity(pair->pool, term));
    return object && object->is_private ? object : NULL;
}

static Pointer pointer_of(const Pair *pair, Term term)
{
    Sum sum = sum_of_address(pair->pool, term);
    bool is_offset = sum.count == 1 && !sum.summands[0].is_negated;
    return (Pointer){is_offset ? private_symbol(pair, sum.summands[0].term) : NULL,
                     (int64_t)sum.constant};
}

bool is_in_frame(const Pair *pair, Term address)
{
    const Object *object = pair->locals.places->len ? pointer_of(pair, address).object : NULL;
    return object && object->shared_ranges;
}

const LocalPlace *local_at(const Pair *pair, Term address)
{
    const GArray *places = pair->locals.places;
    Pointer pointer = places->len ? pointer_of(pair, address) : (Pointer){0};
    const LocalPlace *found = NULL;
    for (unsigned i = 0; pointer.object && i < places->len; i++) {
        const LocalPlace *place = &g_array_index(places, LocalPlace, i);
        if (g_str_equal(place->base, pointer.object->name) && place->offset <= pointer.offset &&
            pointer.offset - place->offset < place->bytes + (found ? 0 : 1))
            found = place;
    }
    return found;
}

static bool may_publish(const Step *step)
{
    return step->kind == EVENT_WRITE || step->instr->kind == INSTR_ARGUMENT;
}

/* Variables whose lives do not overlap may have one place. */
bool local_has_escaped(const Pair *pair, const Match *match, const LocalPlace *place, unsigned last)
{
    for (unsigned i = 0; i <= last; i++) {
        const Step *step = side_step(&pair->source, i);
        if (may_publish(step) && match->steps[i].kind != MATCH_ABSENT &&
            local_at(pair, step->value) == place)
            return true;
    }
    return false;
}

bool require_locals_in_frame(Matcher *matcher, unsigned index, const Step *lowered)
{
    const Pair *pair = matcher->pair;
    TermPool *pool = pair->pool;
    const GArray *places = pair->locals.places;
    if (lowered->instr->kind != INSTR_CALL || !lowered->instr->address)
        return true;
    unsigned previous = 0;
    for (unsigned i = 0; i < index; i++) {
        if (side_step(&pair->source, i)->instr->kind == INSTR_CALL &&
            matcher->match->steps[i].kind != MATCH_ABSENT)
            previous = i;
    }
    Bits escaped = 0;
    for (unsigned i = 0; i < places->len; i++) {
        const LocalPlace *place = &g_array_index(places, LocalPlace, i);
        escaped |= (Bits)local_has_escaped(pair, matcher->match, place, index) << i;
        if (previous && local_has_escaped(pair, matcher->match, place, previous))
            escaped |= (Bits)1 << (MAX_SHARED_LOCALS + i);
    }
    Term needed = term_and(pool, matcher_image(matcher, side_step(&pair->source, index)->address),
                           term_constant(pool, 64, escaped));
    return matcher_require(matcher,
                           term_equal(pool, term_and(pool, needed, lowered->address), needed));
}

bool dies_unseen(const Pair *pair, const Match *match, unsigned index)
{
    const Step *store = side_step(&pair->source, index);
    for (unsigned i = index + 1; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (match->steps[i].kind != MATCH_ABSENT && !step_is_plain(step))
            return false;
    }
    return step_is_plain(store) && local_at(pair, store->address);
}

Term arguments_avoid_locals(const Pair *pair)
{
    TermPool *pool = pair->pool;
    Term avoid = TERM_TRUE;
    for (unsigned i = 0; pair->locals.objects->len && i < pair->program->objects->len; i++) {
        const Object *object = pair->program->objects->pdata[i];
        for (unsigned j = 0; object->is_private && object->symbol_width && j < pair->argument_count;
             j++) {
            if (pair_argument_type(pair, j).kind != SCALAR_POINTER)
                continue;
            Term distance =
                term_binary(pool, OP_SUB, term_resize(pool, pair->arguments[j], 64, false),
                            object_term(pair, object));
            avoid = term_and(pool, avoid,
                             term_binary(pool, OP_ULT,
                                         term_constant(pool, 64, 2 * (Bits)MAX_OBJECT_BYTES),
                                         term_binary(pool, OP_ADD, distance,
                                                     term_constant(pool, 64, MAX_OBJECT_BYTES))));
        }
    }
    return avoid;
}

/* By term: whether its value comes from a private symbol, other than by a test. With `is_unplaced`,
 * only from one that holds no shared place. */
static bool *find_private_terms(const Pair *pair, bool is_unplaced)
{
    const TermPool *pool = pair->pool;
    bool *is_private = g_new0(bool, pool->count);
    for (Term term = 0; term < pool->count; term++) {
        const TermNode *node = term_node(pool, term);
        const Object *object = private_symbol(pair, term);
        is_private[term] = object && !(is_unplaced && object->shared_ranges);
        for (unsigned i = 0; !operator_is_comparison(node->op) && i < operator_arity(node->op); i++)
            is_private[term] |= is_private[node->operands[i]];
    }
    return is_private;
}

static bool check_addresses(const Pair *pair, const Side *side, GError **error)
{
    g_autofree bool *is_private = find_private_terms(pair, false);
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if (step->kind != EVENT_FENCE && is_private[step->address] &&
            !is_in_frame(pair, step->address))
            return fail_at(error, ERROR_UNSUPPORTED, step->instr->position,
                           "the gate does not follow an address %s that is computed; make the "
                           "variable a parameter or a global",
                           side == &pair->source ? "in a local variable" : "on the stack");
    }
    return true;
}

/* Of Escape. */
static GArray *list_escapes(const Pair *pair, const Side *side)
{
    GArray *escapes = g_array_new(FALSE, FALSE, sizeof(Escape));
    for (unsigned i = 0; i < side_step_count(side); i++) {
        Escape escape = {.step = side_step(side, i)};
        if (may_publish(escape.step))
            escape.pointer = pointer_of(pair, escape.step->value);
        while (escape.step[escape.arguments_left].instr->kind == INSTR_ARGUMENT)
            escape.arguments_left++;
        if (escape.pointer.object)
            g_array_append_val(escapes, escape);
    }
    return escapes;
}

/* With `is_strict`, two stores must also have one address. */
static bool go_the_same_way(const Escape *one, const Escape *other, bool is_strict)
{
    return one->step->instr->call_type == other->step->instr->call_type &&
           one->arguments_left == other->arguments_left &&
           (!is_strict || one->arguments_left || one->step->address == other->step->address);
}

static bool are_equal(Pointer one, Pointer other)
{
    return one.object == other.object && one.offset == other.offset;
}

/* Of Pointer: the distinct ones that go the same way as `model`, in order. */
static GArray *pointers_like(const GArray *escapes, const Escape *model, bool is_strict)
{
    GArray *pointers = g_array_new(FALSE, FALSE, sizeof(Pointer));
    for (unsigned i = 0; i < escapes->len; i++) {
        const Escape *escape = &g_array_index(escapes, Escape, i);
        bool is_new = go_the_same_way(escape, model, is_strict);
        for (unsigned j = 0; is_new && j < pointers->len; j++)
            is_new = !are_equal(g_array_index(pointers, Pointer, j), escape->pointer);
        if (is_new)
            g_array_append_val(pointers, escape->pointer);
    }
    return pointers;
}

/* The nth pointer that goes some way is taken for the lowering's nth, or for its last. */
static Pointer find_counterpart(const GArray *source, const GArray *lowered, const Escape *escape)
{
    for (unsigned is_strict = 2; is_strict-- > 0;) {
        g_autoptr(GArray) own = pointers_like(source, escape, is_strict);
        g_autoptr(GArray) others = pointers_like(lowered, escape, is_strict);
        unsigned rank = 0;
        while (!are_equal(g_array_index(own, Pointer, rank), escape->pointer))
            rank++;
        if (others->len)
            return g_array_index(others, Pointer, MIN(rank, others->len - 1));
    }
    return (Pointer){0};
}

static bool can_hold(const Object *base, int64_t offset, const Object *variable)
{
    int64_t end = offset + variable->bytes;
    return base->alignment >= variable->alignment && offset % (int64_t)variable->alignment == 0 &&
           (base->is_uninitialised ? end <= 0 && offset >= -MAX_OBJECT_BYTES
                                   : offset >= 0 && end <= base->bytes);
}

static bool has_place(const GArray *places, unsigned index)
{
    for (unsigned i = 0; i < places->len; i++) {
        if (g_array_index(places, LocalPlace, i).index == index)
            return true;
    }
    return false;
}

static bool fail_to_place(GError **error, Position position)
{
    return fail_at(error, ERROR_UNSUPPORTED, position,
                   "the gate cannot tell where the lowering keeps a local variable whose address "
                   "escapes here; make it a parameter or a global");
}

/* An address that escapes after arithmetic or a choice has no counterpart to look for. */
static bool check_values(const Pair *pair, GError **error)
{
    const Side *source = &pair->source;
    g_autofree bool *is_private = find_private_terms(pair, true);
    for (unsigned i = 0; i < side_step_count(source); i++) {
        const Step *step = side_step(source, i);
        if (may_publish(step) && is_private[step->value])
            return fail_to_place(error, step->instr->position);
    }
    for (unsigned i = 0; i < MAX_VALUE_PARTS; i++) {
        if (is_private[source->results[i]])
            return fail_to_place(error, pair->subject->function->position);
    }
    return true;
}

bool place_escaping_locals(const Pair *pair, GArray *places, GError **error)
{
    g_autoptr(GArray) source = list_escapes(pair, &pair->source);
    g_autoptr(GArray) lowered = list_escapes(pair, &pair->lowered);
    unsigned count = places->len;
    if (!check_addresses(pair, &pair->source, error) ||
        !check_addresses(pair, &pair->lowered, error))
        return false;
    for (unsigned i = 0; i < source->len; i++) {
        const Escape *escape = &g_array_index(source, Escape, i);
        const Object *variable = escape->pointer.object;
        unsigned index = 0;
        if (!g_ptr_array_find(pair->locals.objects, variable, &index) || has_place(places, index))
            continue;
        Pointer other = find_counterpart(source, lowered, escape);
        int64_t offset = other.offset - escape->pointer.offset;
        if (!other.object || !can_hold(other.object, offset, variable) ||
            places->len == MAX_SHARED_LOCALS)
            return fail_to_place(error, escape->step->instr->position);
        LocalPlace place = {index, g_intern_string(other.object->name), offset, variable->bytes,
                            escape->step->kind == EVENT_WRITE};
        g_array_append_val(places, place);
    }
    return places->len > count || !pair->locals.objects->len || check_values(pair, error);
}
