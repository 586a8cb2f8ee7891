/* Which addresses may a computed access have? Each term gets a small set of possible values,
 * ignoring order and control flow, and the reads' sets grow until nothing changes. An address
 * with too many values for a set may lie anywhere in its objects. */
#include "graph/builder.h"

#include "program/arithmetic.h"

enum { MAX_VALUES = 48, ANY_VALUE = MAX_VALUES + 1, MAX_MASK_BITS = 5 };

typedef struct {
    /* ANY_VALUE once there are too many. */
    unsigned count;
    Bits values[MAX_VALUES];
} ValueSet;

typedef struct {
    const Builder *builder;
    const TermPool *pool;
    Arena *arena;
    /* By term; NULL if no address can depend on it. */
    ValueSet **sets;
    bool has_grown;
} Analysis;

static bool may_be(const ValueSet *set, Bits value)
{
    for (unsigned i = 0; set->count != ANY_VALUE && i < set->count; i++) {
        if (set->values[i] == value)
            return true;
    }
    return set->count == ANY_VALUE;
}

static void add_value(Analysis *analysis, ValueSet *set, Bits value)
{
    if (may_be(set, value))
        return;
    if (set->count < MAX_VALUES)
        set->values[set->count] = value;
    set->count++;
    analysis->has_grown = true;
}

static void add_anything(Analysis *analysis, ValueSet *set)
{
    analysis->has_grown |= set->count != ANY_VALUE;
    set->count = ANY_VALUE;
}

static void add_set(Analysis *analysis, ValueSet *set, const ValueSet *added)
{
    if (added->count == ANY_VALUE)
        add_anything(analysis, set);
    for (unsigned i = 0; set->count != ANY_VALUE && i < added->count; i++)
        add_value(analysis, set, added->values[i]);
}

/* A mask may leave few values of one that could be anything. */
static void add_any_bits(Analysis *analysis, ValueSet *set, Bits mask)
{
    if (mask > UINT64_MAX || __builtin_popcountll((uint64_t)mask) > MAX_MASK_BITS)
        add_anything(analysis, set);
    for (Bits bits = mask; set->count != ANY_VALUE; bits = (bits - 1) & mask) {
        add_value(analysis, set, bits);
        if (bits == 0)
            break;
    }
}

static void update_term(Analysis *analysis, Term term)
{
    const TermNode *node = term_node(analysis->pool, term);
    ValueSet *set = analysis->sets[term];
    if (node->op == OP_CONSTANT) {
        add_value(analysis, set, node->value);
    } else if (node->width == 1) {
        add_value(analysis, set, 0);
        add_value(analysis, set, 1);
    } else if (node->op == OP_SELECT) {
        add_set(analysis, set, analysis->sets[node->operands[1]]);
        add_set(analysis, set, analysis->sets[node->operands[2]]);
    } else if (node->op != OP_VARIABLE) {
        const ValueSet *left = analysis->sets[node->operands[0]];
        const ValueSet *right = analysis->sets[node->operands[1]];
        if (left->count == ANY_VALUE || right->count == ANY_VALUE) {
            add_any_bits(analysis, set, node->possible_ones);
            return;
        }
        for (unsigned i = 0; set->count != ANY_VALUE && i < left->count * right->count; i++)
            add_value(
                analysis, set,
                operator_apply(node->op, node->width, term_width(analysis->pool, node->operands[0]),
                               left->values[i / right->count], right->values[i % right->count]));
    }
}

/* Adds the objects that some part of the address may point into. Returns false if it may also be a
 * pointer that comes from none of them. */
static bool find_bases(const Analysis *analysis, Term address, GHashTable *bases)
{
    g_autofree bool *is_part = g_new0(bool, analysis->pool->count);
    g_autofree bool *is_based = g_new0(bool, analysis->pool->count);
    is_part[address] = true;
    term_mark_operands(analysis->pool, is_part);
    for (Term term = 0; term <= address; term++) {
        if (!is_part[term])
            continue;
        const ValueSet *set = analysis->sets[term];
        const TermNode *node = term_node(analysis->pool, term);
        for (unsigned i = 0; set->count != ANY_VALUE && i < set->count; i++) {
            const Object *base =
                program_object_at(analysis->builder->graph->program, set->values[i]);
            if (base)
                g_hash_table_add(bases, (void *)base);
            is_based[term] |= base != NULL;
        }
        for (unsigned i = 0; set->count == ANY_VALUE && i < operator_arity(node->op); i++)
            is_based[term] |= is_based[node->operands[i]];
        for (unsigned arm = 1; node->op == OP_SELECT && arm <= 2; arm++)
            is_based[term] &= is_based[node->operands[arm]] ||
                              analysis->sets[node->operands[arm]]->count != ANY_VALUE;
    }
    return is_based[address];
}

static bool is_shared_by_all(const Program *program, const Object *object)
{
    bool is_shared = true;
    for (unsigned i = 1; object->reach != SCOPE_NONE && i < program->threads->len; i++)
        is_shared &= program_scope_between(program, 0, i) <= object->reach;
    return is_shared;
}

static void list_objects(const Analysis *analysis, PlacedStep *placed)
{
    const Graph *graph = analysis->builder->graph;
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    bool is_based = find_bases(analysis, placed->step->address, bases);
    const Object **objects = ARENA_NEW(graph->arena, const Object *, graph->program->objects->len);
    placed->object_count = 0;
    for (unsigned i = 0; i < graph->program->objects->len; i++) {
        const Object *object = graph->program->objects->pdata[i];
        if ((g_hash_table_contains(bases, object) ||
             (!is_based && is_shared_by_all(graph->program, object))) &&
            !object->is_private && object->bytes >= access_bytes(analysis->builder, placed))
            objects[placed->object_count++] = object;
    }
    placed->objects = objects;
}

/* An alias has an address of its own, so any two objects are compared by their memory. A write of
 * some of the bytes and not others can give the read a value that nothing wrote whole. */
static void add_written(Analysis *analysis, ValueSet *set, const PlacedStep *placed, Extent read)
{
    const Step *write = placed->step;
    const ValueSet *addresses = analysis->sets[write->address];
    unsigned bytes = term_width(analysis->pool, write->value) / 8;
    bool is_alike = bytes == read.bytes && read.offset % bytes == 0;
    if (addresses->count == ANY_VALUE && is_alike)
        add_set(analysis, set, analysis->sets[write->value]);
    for (unsigned i = 0; !is_alike && i < placed->object_count; i++) {
        if (physical_object(placed->objects[i]) == read.object)
            add_anything(analysis, set);
    }
    for (unsigned i = 0; addresses->count != ANY_VALUE && i < addresses->count; i++) {
        const Object *object =
            program_object_at(analysis->builder->graph->program, addresses->values[i]);
        if (!object || physical_object(object) != read.object)
            continue;
        unsigned offset = (unsigned)(addresses->values[i] - object->address);
        if (offset == read.offset && is_alike)
            add_set(analysis, set, analysis->sets[write->value]);
        else if (offset < read.offset + read.bytes && read.offset < offset + bytes)
            add_anything(analysis, set);
    }
}

static void update_read(Analysis *analysis, const Step *read)
{
    const Builder *builder = analysis->builder;
    const ValueSet *addresses = analysis->sets[read->address];
    ValueSet *set = analysis->sets[read->value];
    unsigned width = term_width(analysis->pool, read->value);
    if (addresses->count == ANY_VALUE)
        add_anything(analysis, set);
    for (unsigned i = 0; set->count != ANY_VALUE && i < addresses->count; i++) {
        const Object *object = program_object_at(builder->graph->program, addresses->values[i]);
        if (!object)
            continue;
        unsigned offset = (unsigned)(addresses->values[i] - object->address);
        Extent extent = {physical_object(object), offset, width / 8};
        add_value(analysis, set, object_initial(extent.object, offset, extent.bytes));
        /* The size of an element is settled only once the addresses are. */
        for (unsigned element = 1;
             builder->graph->program->is_big_endian && element <= object->element_bytes;
             element *= 2)
            add_value(analysis, set, big_endian_initial(extent, element));
        for (const PlacedStep *other = builder->steps; other < builder->steps + builder->step_count;
             other++) {
            if (other->step->kind == EVENT_WRITE)
                add_written(analysis, set, other, extent);
        }
    }
}

static void start_sets(Analysis *analysis)
{
    const Builder *builder = analysis->builder;
    bool *is_needed = ARENA_NEW(analysis->arena, bool, analysis->pool->count);
    bool *is_read = ARENA_NEW(analysis->arena, bool, analysis->pool->count);
    is_needed[TERM_FALSE] = true;
    for (unsigned i = 0; i < builder->step_count; i++) {
        const Step *step = builder->steps[i].step;
        is_needed[step->address] = is_needed[step->value] = true;
        is_read[step->value] |= step->kind == EVENT_READ;
    }
    term_mark_operands(analysis->pool, is_needed);
    for (Term term = 0; term < analysis->pool->count; term++) {
        if (is_needed[term])
            analysis->sets[term] = ARENA_NEW(analysis->arena, ValueSet, 1);
        if (is_needed[term] && term_node(analysis->pool, term)->op == OP_VARIABLE &&
            !is_read[term] && term_width(analysis->pool, term) > 1)
            add_anything(analysis, analysis->sets[term]);
    }
}

/* No value is computed from itself, so one passes through each read at most once. That bounds the
 * rounds, and keeps a counter's set finite. */
static void solve(Analysis *analysis)
{
    const Builder *builder = analysis->builder;
    unsigned rounds = 1;
    for (unsigned i = 0; i < builder->step_count; i++)
        rounds += builder->steps[i].step->kind == EVENT_READ;
    for (analysis->has_grown = true; analysis->has_grown && rounds > 0; rounds--) {
        analysis->has_grown = false;
        for (Term term = 0; term < analysis->pool->count; term++) {
            if (analysis->sets[term])
                update_term(analysis, term);
        }
        for (PlacedStep *placed = builder->steps; placed < builder->steps + builder->step_count;
             placed++) {
            if (placed->step->kind == EVENT_WRITE &&
                analysis->sets[placed->step->address]->count == ANY_VALUE)
                list_objects(analysis, placed);
        }
        for (unsigned i = 0; i < builder->step_count; i++) {
            if (builder->steps[i].step->kind == EVENT_READ)
                update_read(analysis, builder->steps[i].step);
        }
    }
}

static void list_addresses(const Builder *builder, PlacedStep *placed, const Bits *values,
                           unsigned count)
{
    uint64_t *addresses = ARENA_NEW(builder->graph->arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t address = (uint64_t)values[i];
        const Object *object = program_object_at(builder->graph->program, address);
        if (object && !object->is_private &&
            address + access_bytes(builder, placed) <= object->address + object->bytes &&
            address % MAX(placed->step->instr->alignment, 1) == 0)
            addresses[placed->address_count++] = address;
    }
    placed->addresses = addresses;
}

/* Small objects are cheaper to search with their addresses listed. */
static void add_elements(Analysis *analysis, const PlacedStep *placed, ValueSet *set)
{
    unsigned bytes = access_bytes(analysis->builder, placed);
    for (unsigned i = 0; i < placed->object_count; i++) {
        const Object *object = placed->objects[i];
        for (unsigned offset = 0; offset + bytes <= object->bytes && set->count != ANY_VALUE;
             offset += open_alignment(analysis->builder, placed))
            add_value(analysis, set, object->address + offset);
    }
}

void find_possible_addresses(Builder *builder)
{
    g_autoptr(Arena) arena = arena_new();
    Analysis analysis = {builder, builder->graph->terms, arena};
    for (unsigned i = 0; i < builder->step_count; i++) {
        PlacedStep *placed = &builder->steps[i];
        Term address = placed->step->address;
        if (placed->step->kind == EVENT_FENCE)
            continue;
        if (term_is_constant(analysis.pool, address)) {
            list_addresses(builder, placed, &term_node(analysis.pool, address)->value, 1);
            continue;
        }
        if (!analysis.sets) {
            analysis.sets = ARENA_NEW(arena, ValueSet *, analysis.pool->count);
            start_sets(&analysis);
            solve(&analysis);
        }
        const ValueSet *set = analysis.sets[address];
        ValueSet elements = {0};
        if (set->count == ANY_VALUE) {
            list_objects(&analysis, placed);
            add_elements(&analysis, placed, &elements);
            set = &elements;
        }
        if (set->count != ANY_VALUE) {
            placed->objects = NULL;
            placed->object_count = 0;
            list_addresses(builder, placed, set->values, set->count);
        }
    }
}
