#include "gate/values/addresses.h"

#include "graph/sum.h"
#include "lang/callees.h"

/* Nothing lies in the first page or the last, and local memory is small. */
enum { LOCAL_ADDRESS_BITS = 31, SYMBOL_PLAY_BYTES = 2 * PAGE_BYTES };

static bool *parts_of(const TermPool *pool, Term term)
{
    bool *is_part = g_new0(bool, pool->count);
    is_part[term] = true;
    term_mark_operands(pool, is_part);
    return is_part;
}

bool term_mentions(const TermPool *pool, Term term, Term part)
{
    g_autofree bool *is_part = parts_of(pool, term);
    return is_part[part];
}

bool comes_from_call(const Pair *pair, Term term)
{
    g_autofree bool *is_part = parts_of(pair->pool, term);
    for (Term part = 0; part <= term; part++) {
        if (is_part[part] && symbol_is_answer(term_symbol_identity(pair->pool, part)))
            return true;
    }
    return false;
}

/* Returns the address space of the base. */
static unsigned find_base(const Pair *pair, const Side *side, Term address, AccessInfo *info)
{
    g_autofree bool *is_part = parts_of(pair->pool, address);
    unsigned space = 0;
    unsigned pointers = 0;
    for (unsigned i = pair->argument_count; i-- > 0;) {
        ScalarType type = pair_argument_type(pair, i);
        if (type.kind == SCALAR_POINTER && is_part[pair->arguments[i]] &&
            !term_is_constant(pair->pool, pair->arguments[i])) {
            info->base = pair->arguments[i];
            info->argument = i;
            space = type.address_space;
            pointers++;
        }
    }
    Sum sum = sum_of_address(pair->pool, address);
    for (unsigned i = 0; i < sum.count; i++) {
        Term term = sum.summands[i].term;
        uint64_t identity = term_symbol_identity(pair->pool, term);
        if (sum.summands[i].is_negated)
            continue;
        info->is_surely_on_base |= term == info->base && pointers == 1;
        if (program_object_at(pair->program, identity) && pointers == 0)
            info->object = program_object_at(pair->program, identity);
    }
    for (unsigned i = 0; i < side_step_count(side); i++)
        info->follows_read |=
            side_step(side, i)->kind == EVENT_READ && is_part[side_step(side, i)->value];
    info->follows_read |= pair->has_calls && comes_from_call(pair, address);
    return space;
}

static bool is_generic(AddressSpace space)
{
    return space.reaches[MEMORY_GLOBAL] && space.reaches[MEMORY_LOCAL];
}

/* A generic pointer points where the pointer that it was cast from does. The host that starts a
 * kernel has only global memory to point to. */
static MemoryKind find_memory(Pair *pair, const Step *step, const AccessInfo *info,
                              unsigned base_space)
{
    AddressSpace space = target_space_numbered(pair->target, ir_address_space(step->instr));
    if (is_generic(space) && info->base != TERM_FALSE)
        space = target_space_numbered(pair->target, base_space);
    if (!is_generic(space))
        return space.reaches[MEMORY_LOCAL] ? MEMORY_LOCAL : MEMORY_GLOBAL;
    if (info->object)
        return tags_have(&info->object->tags, "LOCAL") ? MEMORY_LOCAL : MEMORY_GLOBAL;
    if (pair->subject->function->signature.convention == CONVENTION_KERNEL)
        return MEMORY_GLOBAL;
    pair->has_generic_pointer = true;
    return pair->options.generic_memory;
}

static Term is_outside(TermPool *pool, Term address, uint64_t first, uint64_t last)
{
    return term_binary(pool, OP_ULT, term_constant(pool, 64, last - first),
                       term_binary(pool, OP_SUB, address, term_constant(pool, 64, first)));
}

static Term is_impossible(const Pair *pair, Term address, unsigned bytes, unsigned alignment,
                          unsigned width)
{
    TermPool *pool = pair->pool;
    uint64_t lowest = pair->source.promises.is_null_valid ? 0 : PAGE_BYTES;
    Term low_bits = term_and(pool, address, term_constant(pool, 64, alignment - 1));
    return term_or(pool, term_not(pool, term_has_value(pool, low_bits, 0)),
                   is_outside(pool, address, lowest, width_mask(width) - PAGE_BYTES - bytes));
}

static Term symbol_of(const Pair *pair, const Object *object)
{
    return term_symbol(pair->pool, object->symbol_width, object->address);
}

Term object_term(const Pair *pair, const Object *object)
{
    return term_resize(pair->pool, symbol_of(pair, object), 64, false);
}

/* A pointer that is computed from a variable's address reaches only that variable. */
static Term is_invalid_access(const Pair *pair, const Step *step, const AccessInfo *info)
{
    TermPool *pool = pair->pool;
    unsigned bytes = step_bytes(pair, step);
    Term is_invalid = is_impossible(
        pair, step->address, bytes, step_alignment(pair, step),
        info->memory == MEMORY_LOCAL ? LOCAL_ADDRESS_BITS : target_pointer_width(pair->target));
    if (!info->object || info->object->may_be_larger)
        return is_invalid;
    Term offset = sum_difference(pool, step->address, object_term(pair, info->object));
    return bytes > info->object->bytes
               ? TERM_TRUE
               : term_or(pool, is_invalid,
                         is_outside(pool, offset, 0, info->object->bytes - bytes));
}

void describe_accesses(Pair *pair, Side *side)
{
    side->accesses = ARENA_NEW(pair->program->arena, AccessInfo, side_step_count(side));
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        AccessInfo *info = &side->accesses[i];
        if (step->kind == EVENT_FENCE)
            continue;
        unsigned base_space = find_base(pair, side, step->address, info);
        if (side == &pair->lowered)
            continue;
        info->memory = find_memory(pair, step, info, base_space);
        info->is_undefined = term_and(pair->pool, step->guard, is_invalid_access(pair, step, info));
    }
}

Term symbols_are_laid_out(const Pair *pair, unsigned source_objects)
{
    TermPool *pool = pair->pool;
    const GPtrArray *objects = pair->program->objects;
    Term holds = TERM_TRUE;
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (!object->symbol_width)
            continue;
        Term address = object_term(pair, object);
        unsigned width =
            tags_have(&object->tags, "LOCAL") ? LOCAL_ADDRESS_BITS : object->symbol_width;
        holds = term_and(
            pool, holds,
            term_not(pool, is_impossible(pair, address, object->bytes, object->alignment, width)));
        if (object->anchor)
            holds = term_and(pool, holds,
                             term_equal(pool, symbol_of(pair, object),
                                        term_binary(pool, OP_ADD, symbol_of(pair, object->anchor),
                                                    term_constant(pool, object->symbol_width,
                                                                  (Bits)object->anchor_offset))));
        /* Equal constants may be merged. */
        for (unsigned j = 0; i < source_objects && !object->is_read_only && j < i; j++) {
            const Object *other = objects->pdata[j];
            if (other->symbol_width && !other->is_read_only)
                holds = term_and(
                    pool, holds,
                    term_not(pool, ranges_overlap(pool, address, object->bytes,
                                                  object_term(pair, other), other->bytes)));
        }
    }
    return holds;
}

void place_symbols(const Pair *pair, Sample *sample, uint64_t seed)
{
    for (unsigned i = 0; i < pair->program->objects->len; i++) {
        const Object *object = pair->program->objects->pdata[i];
        uint64_t play = seed ? random_next(&seed) % SYMBOL_PLAY_BYTES : 0;
        if (object->symbol_width)
            sample_set(sample, symbol_of(pair, object),
                       object->address + play - play % object->alignment);
    }
    for (unsigned i = 0; i < pair->program->objects->len; i++) {
        const Object *object = pair->program->objects->pdata[i];
        if (object->anchor)
            sample_set(sample, symbol_of(pair, object),
                       sample_value(sample, symbol_of(pair, object->anchor)) +
                           (Bits)object->anchor_offset);
    }
}

Term ranges_overlap(TermPool *pool, Term one, unsigned one_bytes, Term other, unsigned other_bytes)
{
    Term distance = sum_difference(pool, one, other);
    return term_binary(pool, OP_ULT,
                       term_binary(pool, OP_ADD, distance, term_constant(pool, 64, one_bytes - 1)),
                       term_constant(pool, 64, (uint64_t)one_bytes + other_bytes - 1));
}

bool range_is_within(const TermPool *pool, Term inner, unsigned inner_bytes, Term outer,
                     uint64_t outer_bytes)
{
    uint64_t distance = 0;
    return inner_bytes <= outer_bytes && sum_distance(pool, inner, outer, &distance) &&
           distance <= outer_bytes - inner_bytes;
}

static bool is_stored(const Pair *pair, const Side *side, Term pointer)
{
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if ((step->kind == EVENT_WRITE || step->instr->kind == INSTR_ARGUMENT) &&
            term_mentions(pair->pool, step->value, pointer))
            return true;
    }
    return false;
}

/* Whether `one` goes through a pointer that `other` cannot be using, and that no other may alias.
 */
static bool is_exclusive_of(const Pair *pair, const Side *side, unsigned one, unsigned other)
{
    const AccessInfo *own = &side->accesses[one];
    const AccessInfo *others = &side->accesses[other];
    Term address = side_step(side, other)->address;
    if (own->object)
        return (others->object || own->object->is_unaliased) &&
               !term_mentions(pair->pool, address, symbol_of(pair, own->object));
    return own->is_surely_on_base && side->promises.parameters[own->argument].is_noalias &&
           !term_mentions(pair->pool, address, own->base) &&
           !(others->follows_read && is_stored(pair, side, own->base));
}

bool may_alias(const Pair *pair, const Side *side, unsigned one, unsigned other)
{
    return side->accesses[one].memory == side->accesses[other].memory &&
           !is_exclusive_of(pair, side, one, other) && !is_exclusive_of(pair, side, other, one) &&
           ir_may_alias(side->module, side_step(side, one)->instr, side_step(side, other)->instr);
}
