/* Which addresses may a computed access have? Each term gets a small set of possible values,
 * ignoring order and control flow, and the reads' sets grow until nothing changes. */
#include "graph/builder.h"

#include "program/arithmetic.h"

enum { MAX_VALUES = 48, ANY_VALUE = MAX_VALUES + 1 };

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
        if (left->count == ANY_VALUE || right->count == ANY_VALUE)
            add_anything(analysis, set);
        for (unsigned i = 0; set->count != ANY_VALUE && i < left->count * right->count; i++)
            add_value(
                analysis, set,
                operator_apply(node->op, node->width, term_width(analysis->pool, node->operands[0]),
                               left->values[i / right->count], right->values[i % right->count]));
    }
}

/* An alias has an address of its own, so any two objects are compared by their memory. */
static bool may_write_to(const Analysis *analysis, const Step *write, const Object *memory,
                         uint64_t offset)
{
    const ValueSet *addresses = analysis->sets[write->address];
    for (unsigned i = 0; addresses->count != ANY_VALUE && i < addresses->count; i++) {
        const Object *object =
            program_object_at(analysis->builder->graph->program, addresses->values[i]);
        if (object && physical_object(object) == memory &&
            addresses->values[i] - object->address == offset)
            return true;
    }
    return addresses->count == ANY_VALUE;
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
        add_value(analysis, set, object_initial(physical_object(object), offset, width / 8));
        for (const PlacedStep *other = builder->steps; other < builder->steps + builder->step_count;
             other++) {
            const Step *write = other->step;
            if (write->kind == EVENT_WRITE && term_width(analysis->pool, write->value) == width &&
                may_write_to(analysis, write, physical_object(object), offset))
                add_set(analysis, set, analysis->sets[write->value]);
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
        for (unsigned i = 0; i < builder->step_count; i++) {
            if (builder->steps[i].step->kind == EVENT_READ)
                update_read(analysis, builder->steps[i].step);
        }
    }
}

/* Every element of the objects that some part of the address may point into, or else of all. */
static void add_elements(const Analysis *analysis, Term address, GArray *addresses)
{
    const Program *program = analysis->builder->graph->program;
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    g_autofree bool *is_part = g_new0(bool, analysis->pool->count);
    is_part[address] = true;
    term_mark_operands(analysis->pool, is_part);
    for (Term term = 0; term < address; term++) {
        const ValueSet *set = analysis->sets[term];
        for (unsigned i = 0; is_part[term] && set->count != ANY_VALUE && i < set->count; i++) {
            const Object *base = program_object_at(program, set->values[i]);
            if (base)
                g_hash_table_add(bases, (void *)base);
        }
    }
    for (unsigned i = 0; i < program->objects->len; i++) {
        const Object *object = program->objects->pdata[i];
        if (g_hash_table_size(bases) > 0 && !g_hash_table_contains(bases, object))
            continue;
        for (uint64_t at = object->address; at < object->address + object->bytes;
             at += MAX(object->element_bytes, 1))
            g_array_append_val(addresses, at);
    }
}

static void free_addresses(void *addresses)
{
    if (addresses)
        g_array_unref(addresses);
}

GPtrArray *find_possible_addresses(const Builder *builder)
{
    g_autoptr(Arena) arena = arena_new();
    Analysis analysis = {builder, builder->graph->terms, arena};
    GPtrArray *result = g_ptr_array_new_full(builder->step_count, free_addresses);
    g_ptr_array_set_size(result, (int)builder->step_count);
    for (unsigned i = 0; i < builder->step_count; i++) {
        const Step *step = builder->steps[i].step;
        if (step->kind == EVENT_FENCE || term_is_constant(analysis.pool, step->address))
            continue;
        if (!analysis.sets) {
            analysis.sets = ARENA_NEW(arena, ValueSet *, analysis.pool->count);
            start_sets(&analysis);
            solve(&analysis);
        }
        const ValueSet *set = analysis.sets[step->address];
        result->pdata[i] = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        if (set->count == ANY_VALUE)
            add_elements(&analysis, step->address, result->pdata[i]);
        for (unsigned j = 0; set->count != ANY_VALUE && j < set->count; j++)
            g_array_append_vals((GArray *)result->pdata[i], &(uint64_t){set->values[j]}, 1);
    }
    return result;
}
