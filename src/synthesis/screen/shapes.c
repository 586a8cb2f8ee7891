#include "synthesis/screen/shapes.h"

#include "base/word_set.h"

/* Two reads and the writes that they read from are the most that incoherence needs. */
enum { MAX_INCOHERENT_STEPS = 4, PROGRAMS_BETWEEN_CLOCKS = 1024 };

typedef struct {
    const Forms *forms;
    unsigned size;
    bool is_cyclic;
    uint64_t first_program;
    gint64 deadline;
    ShapeVisitor *visit;
    void *context;

    /* The shape whose variants are wanted, or NULL. */
    const Shape *original;
    Shape shape;
    /* By step: its form's index. */
    unsigned choices[MAX_EXAMPLE_STEPS];
    /* By vertex: a bit for each later vertex of its thread, and for each at its location. */
    uint32_t later[MAX_SHAPE_VERTICES];
    uint32_t near[MAX_SHAPE_VERTICES];
    uint32_t writers;
} Lister;

static bool is_access(const ShapeVertex *vertex)
{
    return vertex->reads || vertex->writes;
}

/* A read lies between the write that it reads from and the next. */
static int position_of(const ShapeVertex *vertex)
{
    return vertex->writes ? 2 * vertex->rank : 2 * vertex->source + 1;
}

static bool is_strongly_connected(const Lister *lister)
{
    const Shape *shape = &lister->shape;
    uint32_t all = (uint32_t)((UINT64_C(1) << shape->vertex_count) - 1);
    uint32_t reaches[MAX_SHAPE_VERTICES];
    for (unsigned from = 0; from < shape->vertex_count; from++) {
        reaches[from] = lister->later[from] | 1U << from;
        FOR_EACH_IN_WORD (to, lister->near[from])
            reaches[from] |=
                (uint32_t)(position_of(&shape->vertices[from]) < position_of(&shape->vertices[to]))
                << to;
    }
    for (unsigned middle = 0; middle < shape->vertex_count; middle++) {
        for (unsigned from = 0; from < shape->vertex_count; from++)
            reaches[from] |= reaches[from] >> middle & 1 ? reaches[middle] : 0;
    }
    for (unsigned from = 0; from < shape->vertex_count; from++)
        all &= reaches[from];
    return (unsigned)__builtin_popcount(all) == shape->vertex_count;
}

static uint32_t writer_of_rank(const Lister *lister, unsigned rank)
{
    FOR_EACH_IN_WORD (writer, lister->writers) {
        if (lister->shape.vertices[writer].rank == rank)
            return 1U << writer;
    }
    return 0;
}

typedef enum { IS_COHERENT, BREAKS_ATOMICITY, BREAKS_THREAD_ORDER } Coherence;

/* Judges the vertices `kept`, of one location, and the sources of those among them in `known`. */
static Coherence coherence_of(const Lister *lister, uint32_t kept, uint32_t known)
{
    Coherence found = IS_COHERENT;
    const ShapeVertex *vertices = lister->shape.vertices;
    FOR_EACH_IN_WORD (read, known)
        known &= writer_of_rank(lister, vertices[read].source) & ~kept ? ~(1U << read) : ~0U;
    for (unsigned one = 0; one < lister->shape.vertex_count; one++) {
        const ShapeVertex *first = &vertices[one];
        if (!(kept >> one & 1))
            continue;
        int last_seen =
            MAX(known >> one & 1 ? 2 * first->source + 1 : 0, first->writes ? 2 * first->rank : 0);
        if (known >> one & 1 && first->writes && first->source >= first->rank)
            return BREAKS_THREAD_ORDER;
        FOR_EACH_IN_WORD (other, kept) {
            const ShapeVertex *second = &vertices[other];
            if (known >> one & 1 && first->writes && second->writes &&
                first->source < second->rank && second->rank < first->rank)
                found = BREAKS_ATOMICITY;
            if (lister->later[one] >> other & 1 &&
                ((second->writes && 2 * second->rank < last_seen) ||
                 (known >> other & 1 && 2 * second->source + 1 < last_seen)))
                return BREAKS_THREAD_ORDER;
        }
    }
    return found;
}

static bool is_least_incoherent(Lister *lister)
{
    uint32_t all = (1U << lister->shape.vertex_count) - 1;
    uint32_t known = 0;
    FOR_EACH_IN_WORD (read, all) {
        const ShapeVertex *vertex = &lister->shape.vertices[read];
        known |= (uint32_t)(vertex->reads && vertex->source != UNKNOWN_SOURCE) << read;
    }
    /* No one fault rests on the sources of more than two reads. */
    Coherence fault =
        __builtin_popcount(known) <= 2 ? coherence_of(lister, all, known) : IS_COHERENT;
    bool is_least = fault != IS_COHERENT;
    lister->shape.keeps_thread_order = fault != BREAKS_THREAD_ORDER;
    FOR_EACH_IN_WORD (vertex, is_least ? all : 0) {
        uint32_t others = ~(1U << vertex);
        is_least &= coherence_of(lister, all & others, known & others) < fault &&
                    (!(known >> vertex & 1) || coherence_of(lister, all, known & others) < fault);
    }
    return is_least;
}

static const ShapeVertex *vertex_of_rank(const Shape *shape, unsigned location, unsigned rank)
{
    for (const ShapeVertex *vertex = shape->vertices;
         vertex < shape->vertices + shape->vertex_count; vertex++) {
        if (vertex->writes && vertex->location == location && vertex->rank == rank)
            return vertex;
    }
    return NULL;
}

unsigned shape_origin(const Shape *shape, const ShapeVertex *read)
{
    const ShapeVertex *write = vertex_of_rank(shape, read->location, read->source);
    return write && write->writes_back ? shape_origin(shape, write) : read->source;
}

static bool is_variant(const Shape *shape, const Shape *original)
{
    for (unsigned i = 0; i < shape->vertex_count; i++) {
        const ShapeVertex *own = &shape->vertices[i];
        const ShapeVertex *given = &original->vertices[i];
        if (own->reads && !own->is_unread) {
            const ShapeVertex *writer =
                vertex_of_rank(shape, own->location, shape_origin(shape, own));
            if (shape_origin(original, given) !=
                (writer ? original->vertices[writer - shape->vertices].rank : 0))
                return false;
        }
        for (unsigned j = 0; own->writes && !own->writes_back && j < i; j++) {
            const ShapeVertex *other = &shape->vertices[j];
            if (other->writes && !other->writes_back && other->location == own->location &&
                (other->rank < own->rank) != (original->vertices[j].rank < given->rank))
                return false;
        }
    }
    return true;
}

static bool is_wanted(Lister *lister)
{
    if (lister->original)
        return is_variant(&lister->shape, lister->original);
    return lister->is_cyclic ? is_strongly_connected(lister) : is_least_incoherent(lister);
}

/* Against the writes, which all have their ranks, and the reads before it. */
static bool keeps_thread_order(const Lister *lister, unsigned index)
{
    const ShapeVertex *vertices = lister->shape.vertices;
    int own = position_of(&vertices[index]);
    FOR_EACH_IN_WORD (other, lister->near[index]) {
        if (lister->later[other] >> index & 1 &&
            (vertices[other].writes || !vertices[index].writes) &&
            position_of(&vertices[other]) > own)
            return false;
        if (!vertices[index].writes && lister->later[index] >> other & 1 &&
            vertices[other].writes && position_of(&vertices[other]) < own)
            return false;
    }
    return true;
}

static bool choose_sources(Lister *lister, unsigned index)
{
    if (index == lister->shape.vertex_count)
        return !is_wanted(lister) || lister->visit(&lister->shape, lister->context);
    ShapeVertex *vertex = &lister->shape.vertices[index];
    vertex->source = lister->is_cyclic ? (uint8_t)(vertex->rank - 1) : UNKNOWN_SOURCE;
    bool is_chosen = vertex->reads && !(lister->is_cyclic && vertex->writes);
    if (!(is_chosen && lister->is_cyclic) && !choose_sources(lister, index + 1))
        return false;
    int writes = __builtin_popcount(lister->near[index] & lister->writers);
    for (vertex->source = 0; is_chosen && vertex->source <= writes; vertex->source++) {
        if ((!lister->is_cyclic || keeps_thread_order(lister, index)) &&
            !choose_sources(lister, index + 1))
            return false;
    }
    return true;
}

static bool choose_ranks(Lister *lister, uint32_t writers)
{
    if (!writers)
        return choose_sources(lister, 0);
    unsigned index = (unsigned)__builtin_ctz(writers);
    ShapeVertex *vertex = &lister->shape.vertices[index];
    uint64_t taken = 0;
    FOR_EACH_IN_WORD (other, lister->near[index] & lister->writers & ~writers)
        taken |= UINT64_C(1) << lister->shape.vertices[other].rank;
    int writes = __builtin_popcount(lister->near[index] & lister->writers);
    for (vertex->rank = 1; vertex->rank <= writes; vertex->rank++) {
        if (!(taken >> vertex->rank & 1) &&
            (!lister->is_cyclic || keeps_thread_order(lister, index)) &&
            !choose_ranks(lister, writers & (writers - 1)))
            return false;
    }
    return true;
}

/* In a coherent shape no edge leads back within a thread. So a cycle enters each thread by its
 * first vertex and leaves it by its last, and has more than one location. */
static bool may_be_cyclic(const Lister *lister)
{
    const Shape *shape = &lister->shape;
    bool has_two_locations = false;
    for (unsigned start = 0, end; start < shape->vertex_count; start = end + 1) {
        uint32_t others = ~(lister->later[start] | 1U << start);
        end = start + (unsigned)__builtin_popcount(lister->later[start]);
        for (unsigned i = 0; i < 2; i++) {
            unsigned vertex = i ? end : start;
            if (!(lister->near[vertex] & others) || !(lister->near[vertex] & lister->writers))
                return false;
        }
    }
    for (unsigned vertex = 0; vertex < shape->vertex_count; vertex++)
        has_two_locations |= lister->near[vertex] && lister->near[vertex] != lister->near[0];
    return has_two_locations;
}

static void relate_locations(Lister *lister)
{
    const Shape *shape = &lister->shape;
    uint32_t by_location[MAX_SHAPE_VERTICES] = {0};
    for (unsigned i = 0; i < shape->vertex_count; i++)
        by_location[shape->vertices[i].location] |= (uint32_t)is_access(&shape->vertices[i]) << i;
    for (unsigned i = 0; i < shape->vertex_count; i++)
        lister->near[i] =
            is_access(&shape->vertices[i]) ? by_location[shape->vertices[i].location] : 0;
}

static bool visit_program(Lister *lister)
{
    Shape *shape = &lister->shape;
    if (++shape->program < lister->first_program)
        return true;
    if (shape->program % PROGRAMS_BETWEEN_CLOCKS == 1 && g_get_monotonic_time() > lister->deadline)
        return false;
    relate_locations(lister);
    return (lister->is_cyclic && shape->vertex_count > 1 && !may_be_cyclic(lister)) ||
           choose_ranks(lister, lister->writers);
}

/* Two vertices of one step share a location just if their form says so. */
static bool fits_form(const Shape *shape, const ShapeStep *step, unsigned index)
{
    const Vertex *own = step->form->vertices;
    const ShapeVertex *placed = &shape->vertices[step->first_vertex];
    for (unsigned other = 0; other < index; other++) {
        if (is_access(&placed[other]) && (own[other].location == own[index].location) !=
                                             (placed[other].location == placed[index].location))
            return false;
    }
    return true;
}

static bool choose_locations(Lister *lister, const ShapeStep *step, unsigned index, unsigned used)
{
    Shape *shape = &lister->shape;
    if (step == shape->steps + shape->step_count)
        return visit_program(lister);
    if (index == step->form->vertex_count)
        return choose_locations(lister, step + 1, 0, used);
    ShapeVertex *vertex = &shape->vertices[step->first_vertex + index];
    if (!is_access(vertex))
        return choose_locations(lister, step, index + 1, used);
    for (vertex->location = 0; vertex->location <= (lister->is_cyclic ? used : 0);
         vertex->location++) {
        if (fits_form(shape, step, index) &&
            !choose_locations(lister, step, index + 1, MAX(used, vertex->location + 1U)))
            return false;
    }
    return true;
}

static void relate_threads(Lister *lister)
{
    const Shape *shape = &lister->shape;
    lister->writers = 0;
    for (unsigned i = shape->vertex_count; i-- > 0;) {
        const ShapeVertex *vertex = &shape->vertices[i];
        bool is_last = i + 1 == shape->vertex_count || vertex[1].thread != vertex->thread;
        lister->later[i] = is_last ? 0 : lister->later[i + 1] | 2U << i;
        lister->writers |= (uint32_t)vertex->writes << i;
    }
}

/* Incoherence is a matter of the allowing side, which has no write-backs and no unread values. */
static bool place_vertices(Lister *lister)
{
    Shape *shape = &lister->shape;
    shape->vertex_count = 0;
    for (ShapeStep *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        step->first_vertex = shape->vertex_count;
        for (const Vertex *own = step->form->vertices;
             own < step->form->vertices + step->form->vertex_count; own++) {
            ShapeVertex vertex = {own->reads,
                                  own->writes,
                                  0,
                                  (uint8_t)step->thread,
                                  .writes_back = own->writes_back,
                                  .is_unread = own->is_unread};
            if (!lister->is_cyclic)
                vertex = (ShapeVertex){own->reads && !own->is_unread,
                                       own->writes && !own->writes_back, .thread = vertex.thread};
            shape->vertices[shape->vertex_count++] = vertex;
        }
    }
    relate_threads(lister);
    for (unsigned i = 0; i < shape->vertex_count; i++) {
        bool is_inner = i > 0 && lister->later[i - 1] && lister->later[i];
        if (!is_access(&shape->vertices[i]) &&
            !(lister->is_cyclic && (is_inner || shape->vertex_count == 1)))
            return true;
    }
    return choose_locations(lister, shape->steps, 0, 0);
}

/* `twin` is the step in the same place of an equally long thread, whose forms have been the same so
 * far; or else the step itself. */
static bool choose_forms(Lister *lister, unsigned index, unsigned twin, unsigned calls)
{
    Shape *shape = &lister->shape;
    if (index == shape->step_count)
        return place_vertices(lister);
    unsigned length = 0;
    unsigned earlier = 0;
    for (unsigned i = 0; i < shape->step_count; i++) {
        length += shape->steps[i].thread == shape->steps[index].thread;
        earlier += shape->steps[i].thread + 1 == shape->steps[index].thread;
    }
    if (index == 0 || shape->steps[index - 1].thread != shape->steps[index].thread)
        twin = length == earlier ? index - length : index;
    for (unsigned choice = twin < index ? lister->choices[twin] : 0; choice < lister->forms->count;
         choice++) {
        const Form *form = shape->steps[index].form = lister->forms->forms[choice];
        bool is_call = __builtin_popcountll(form->calls) == (int)form->piece_count;
        lister->choices[index] = choice;
        if (lister->is_cyclic ? is_call && calls == MAX_CALLS : form->vertex_count > 1)
            continue;
        if (!choose_forms(lister, index + 1, choice == lister->choices[twin] ? twin + 1 : index + 1,
                          calls + is_call))
            return false;
    }
    return true;
}

static bool choose_threads(Lister *lister, unsigned index, unsigned thread, unsigned longest)
{
    if (index == lister->size)
        return choose_forms(lister, 0, 0, 0);
    for (unsigned length = MIN(longest, lister->size - index); length > 0; length--) {
        for (unsigned i = 0; i < length; i++)
            lister->shape.steps[index + i].thread = thread;
        if (!choose_threads(lister, index + length, thread + 1, length))
            return false;
    }
    return true;
}

bool shapes_visit_cyclic(const Forms *forms, unsigned size, uint64_t *program, gint64 deadline,
                         ShapeVisitor *visit, void *context)
{
    Lister lister = {
        forms,    size,  true,    *program,
        deadline, visit, context, .shape = {.step_count = size, .keeps_thread_order = true}};
    bool has_finished = choose_threads(&lister, 0, 0, size);
    *program = lister.shape.program;
    return has_finished;
}

bool shapes_visit_variants(const Shape *shape, ShapeVisitor *visit, void *context)
{
    Lister lister = {
        .is_cyclic = true, .visit = visit, .context = context, .original = shape, .shape = *shape};
    relate_threads(&lister);
    relate_locations(&lister);
    return choose_ranks(&lister, lister.writers);
}

bool shapes_visit_incoherent(const Forms *forms, ShapeVisitor *visit, void *context)
{
    Lister lister = {forms, .deadline = G_MAXINT64, .visit = visit, .context = context};
    for (lister.size = 1; lister.size <= MAX_INCOHERENT_STEPS; lister.size++) {
        lister.shape.step_count = lister.size;
        if (!choose_threads(&lister, 0, 0, lister.size))
            return false;
    }
    return true;
}
