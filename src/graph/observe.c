/* The terms for what the test observes and asks, and the threads that it cannot tell apart. */
#include "graph/builder.h"

#include "program/arithmetic.h"

static bool is_float(const Observable *observable, unsigned width)
{
    return observable->format == FORMAT_FLOAT && (width == 16 || width == 32 || width == 64);
}

static Term with_untouched_bytes(TermPool *terms, const Observable *observable, Term value)
{
    unsigned width = term_width(terms, value);
    unsigned whole = 8 * observable->least_bytes;
    if (width >= whole || observable->format == FORMAT_FLOAT)
        return value;
    Bits initial = object_initial(physical_object(observable->object), observable->offset,
                                  observable->least_bytes);
    return term_binary(terms, OP_OR, term_resize(terms, value, whole, false),
                       term_constant(terms, whole, initial & ~width_mask(width)));
}

static Term final_value(const Builder *builder, unsigned index)
{
    Graph *graph = builder->graph;
    const Observable *observable = program_observable(graph->program, index);
    if (!observable->object)
        return trace_final_value(builder->traces->pdata[observable->thread], graph->terms,
                                 observable->value);
    Extent extent = builder->observed[index];
    Term whole = term_constant(graph->terms, 8 * extent.bytes, 0);
    for (Location *location = graph->locations; location < graph->locations + graph->location_count;
         location++) {
        unsigned offset = location->offset - extent.offset;
        if (location->object != extent.object || offset >= extent.bytes)
            continue;
        if (location->final_value == TERM_FALSE)
            location->final_value = term_variable(graph->terms, location->bytes * 8);
        whole = term_with_piece(graph->terms, whole, location->final_value,
                                piece_shift(builder, extent.bytes, offset, location->bytes));
    }
    return with_untouched_bytes(graph->terms, observable, whole);
}

static Term has_value(const Graph *graph, Term value, const Proposition *proposition)
{
    unsigned width = term_width(graph->terms, value);
    Bits wanted = proposition->value;
    if (is_float(program_observable(graph->program, proposition->observable), width))
        return term_has_value(graph->terms, value,
                              float_to_bits(float_from_bits(wanted, 64), width));
    Bits extended = (Bits)signed_bits(wanted, width);
    bool fits = wanted <= width_mask(width) || wanted == extended || wanted == (uint64_t)extended;
    return fits ? term_has_value(graph->terms, value, wanted) : TERM_FALSE;
}

static Term are_equal(const Graph *graph, unsigned one, unsigned other)
{
    Term sides[] = {graph->observed[one], graph->observed[other]};
    unsigned width = MAX(term_width(graph->terms, sides[0]), term_width(graph->terms, sides[1]));
    for (unsigned i = 0; i < 2; i++)
        sides[i] = term_resize(graph->terms, sides[i], width,
                               program_observable(graph->program, i ? other : one)->format ==
                                   FORMAT_SIGNED);
    return term_equal(graph->terms, sides[0], sides[1]);
}

static Term translate(const Graph *graph, const Term *values, const Proposition *proposition)
{
    TermPool *terms = graph->terms;
    switch (proposition ? proposition->kind : PROPOSITION_TRUE) {
    case PROPOSITION_HAS_VALUE:
        return has_value(graph, values[proposition->observable], proposition);
    case PROPOSITION_SAME_VALUE:
        return are_equal(graph, proposition->observable, proposition->other);
    case PROPOSITION_NOT:
        return term_not(terms, translate(graph, values, proposition->left));
    case PROPOSITION_AND:
    case PROPOSITION_OR: {
        Term left = translate(graph, values, proposition->left);
        return term_binary(terms, proposition->kind == PROPOSITION_AND ? OP_AND : OP_OR, left,
                           translate(graph, values, proposition->right));
    }
    default:
        return TERM_TRUE;
    }
}

void add_observations(Builder *builder)
{
    Graph *graph = builder->graph;
    const Program *program = graph->program;
    Term *values = ARENA_NEW(graph->arena, Term, program->observables->len);
    graph->observed = ARENA_NEW(graph->arena, Term, program->observables->len);
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *observable = program_observable(program, i);
        values[i] = final_value(builder, i);
        unsigned width = term_width(graph->terms, values[i]);
        graph->observed[i] = is_float(observable, width)
                                 ? term_convert(graph->terms, OP_FCONVERT, values[i], 64)
                                 : term_resize(graph->terms, values[i], MAX(width, 64),
                                               observable->format == FORMAT_SIGNED && width > 1);
    }
    graph->condition = translate(graph, values, program->condition);
    graph->filter = translate(graph, values, program->filter);
}

static bool is_singled_out(const Builder *builder, unsigned thread)
{
    const Program *program = builder->graph->program;
    if (builder->options->scheduler == SCHEDULER_HSA)
        return true;
    /* A computed location belongs to the first access that may reach it, whichever twin that is. */
    unsigned location_count = builder->graph->location_count;
    if (location_count > 0 && !builder->graph->locations[location_count - 1].object)
        return true;
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *observable = program_observable(program, i);
        if (!observable->object && observable->thread == thread)
            return true;
    }
    for (unsigned i = 0; i < builder->options->varied_count; i++) {
        const VariedSite *site = &builder->options->varied[i];
        for (unsigned place = 0; place < site->place_count; place++) {
            if (site->places[place].thread == thread)
                return true;
        }
    }
    return false;
}

static bool stand_alike(const Program *program, const Thread *one, const Thread *other)
{
    for (unsigned i = 0; i < program->threads->len; i++) {
        const Thread *third = program_thread(program, i);
        if (third != one && third != other &&
            placement_meet(&third->placement, &one->placement) !=
                placement_meet(&third->placement, &other->placement))
            return false;
    }
    return true;
}

void find_twins(Builder *builder)
{
    Graph *graph = builder->graph;
    const Program *program = graph->program;
    graph->twin = ARENA_NEW(graph->arena, unsigned, program->threads->len);
    for (unsigned i = 0; i < program->threads->len; i++) {
        const Thread *thread = program_thread(program, i);
        unsigned first = is_singled_out(builder, i) ? i : 0;
        while (first < i && (graph->twin[first] != first || is_singled_out(builder, first) ||
                             !thread_same_code(program_thread(program, first), thread) ||
                             !stand_alike(program, program_thread(program, first), thread)))
            first++;
        graph->twin[i] = first;
    }
}
