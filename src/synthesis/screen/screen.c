#include "synthesis/screen/screen.h"

#include "synthesis/screen/shape_model.h"

/* These take 160 MB with their index. */
enum { MAX_BDD_NODES = 1 << 23 };

struct Screen {
    Arena *arena;
    const ProgramSpace *space;
    unsigned step_count;
    Forms forms;
    BddTable *table;
    ShapeModel *allowing;
    ShapeModel *forbidding;
    /* Where to go on. */
    unsigned size;
    uint64_t program;
    /* When the shape at hand is not yet ruled out. */
    Bdd open;
    /* Of Outline; and the same as a set of GBytes. */
    GArray *outlines;
    GHashTable *known;
    bool is_complete;
    /* The screen cannot do its work in this space. */
    bool has_given_up;
};

static const Model *model_of(const Screen *screen, bool is_allowing)
{
    return screen->space->models[is_allowing ? screen->space->allowing : !screen->space->allowing];
}

static Bdd without_races(const Screen *screen, bool is_allowing, Bdd open)
{
    const Model *model = model_of(screen, is_allowing);
    for (const Check *flag = model->flags; open && flag < model->flags + model->flag_count;
         flag++) {
        if (flag->is_race && flag->is_negated)
            open =
                bdd_and_not(screen->table, open,
                            shape_model_finds(is_allowing ? screen->allowing : screen->forbidding,
                                              flag, LOWER));
    }
    return open;
}

/* The part of `open` in which the allowing model may allow an execution that has the shape. */
static Bdd may_be_allowed(const Screen *screen, Bdd open)
{
    const Model *model = model_of(screen, true);
    for (const Check *axiom = model->axioms; open && axiom < model->axioms + model->axiom_count;
         axiom++) {
        if (!axiom->is_negated)
            open =
                bdd_and_not(screen->table, open, shape_model_finds(screen->allowing, axiom, LOWER));
    }
    return screen->space->avoids_races ? without_races(screen, true, open) : open;
}

static bool is_implied(const Screen *screen, unsigned axiom)
{
    return screen->space->implied_axioms && screen->space->implied_axioms[axiom];
}

static Bdd may_be_forbidden(const Screen *screen)
{
    const Model *model = model_of(screen, false);
    Bdd any = BDD_FALSE;
    for (unsigned i = 0; i < model->axiom_count && any != BDD_TRUE; i++) {
        if (!is_implied(screen, i))
            any = bdd_or(screen->table, any,
                         shape_model_finds(screen->forbidding, &model->axioms[i], UPPER));
    }
    return any;
}

static bool is_never_allowed(const Shape *shape, void *context)
{
    const Screen *screen = context;
    return shape_model_load(screen->allowing, shape) &&
           may_be_allowed(screen, BDD_TRUE) == BDD_FALSE;
}

/* Two accesses of one call are taken for two steps here. That changes no edge of po or of
 * communication between them, and those are what the targets' axioms on coherence speak of. */
static bool allows_only_coherence(Screen *screen)
{
    screen->allowing = shape_model_new(screen->table, screen->space, &screen->forms,
                                       screen->space->allowing, PART_ANY);
    bool is_coherent = shapes_visit_incoherent(&screen->forms, is_never_allowed, screen);
    g_clear_pointer(&screen->allowing, shape_model_free);
    return is_coherent;
}

static bool prepare(Screen *screen)
{
    const ProgramSpace *space = screen->space;
    const Model *model = model_of(screen, false);
    if (space->counts_races || model->has_partial_coherence ||
        model_of(screen, true)->has_partial_coherence ||
        !forms_of(&screen->forms, screen->arena, space) ||
        screen->forms.omits_reads[!space->allowing] ||
        (screen->forms.moves_accesses && space->allowing == SIDE_SOURCE))
        return false;
    screen->forbidding =
        shape_model_new(screen->table, space, &screen->forms, !space->allowing, PART_COMPONENT);
    for (unsigned i = 0; i < model->axiom_count; i++) {
        if (!is_implied(screen, i) &&
            !axiom_lies_in_component(&model->axioms[i], shape_model_traits(screen->forbidding)))
            return false;
    }
    if (!allows_only_coherence(screen))
        return false;
    screen->allowing =
        shape_model_new(screen->table, space, &screen->forms, space->allowing,
                        screen->forms.moves_accesses                 ? PART_WITH_SOURCES
                        : screen->forms.omits_reads[space->allowing] ? PART_WITH_WRITES
                                                                     : PART_COMPONENT);
    return true;
}

Screen *screen_new(const ProgramSpace *space)
{
    Arena *arena = arena_new();
    Screen *screen = ARENA_NEW(arena, Screen, 1);
    *screen = (Screen){arena,
                       space,
                       space->size + (space->path_count > 0),
                       .table = bdd_table_new(MAX_BDD_NODES, UINT64_MAX),
                       .size = 1,
                       .outlines = g_array_new(FALSE, FALSE, sizeof(Outline)),
                       .known = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                      (GDestroyNotify)g_bytes_unref, NULL),
                       .is_complete = true};
    screen->has_given_up = !prepare(screen);
    return screen;
}

void screen_free(Screen *screen)
{
    shape_model_free(screen->allowing);
    shape_model_free(screen->forbidding);
    bdd_table_free(screen->table);
    g_array_unref(screen->outlines);
    g_hash_table_unref(screen->known);
    arena_free(screen->arena);
}

static bool forbid_variant(const Shape *variant, void *context)
{
    Screen *screen = context;
    shape_model_load(screen->forbidding, variant);
    screen->open = bdd_and(screen->table, screen->open, may_be_forbidden(screen));
    return screen->open != BDD_FALSE;
}

/* Where an update writes back or a value is unread, several executions correspond to one that is
 * allowed. Take the one with the fewest components that may be forbidden. A variant of a component
 * changes no other, so in an example every variant of some component may be forbidden. */
static Bdd may_be_example(Screen *screen, const Shape *shape)
{
    screen->open = may_be_allowed(screen, may_be_forbidden(screen));
    bool has_variants = false;
    for (unsigned i = 0; i < shape->vertex_count; i++)
        has_variants |= shape->vertices[i].writes_back || shape->vertices[i].is_unread;
    if (!has_variants)
        return without_races(screen, false, screen->open);
    if (screen->open != BDD_FALSE)
        shapes_visit_variants(shape, forbid_variant, screen);
    return screen->open;
}

/* Goes through the ways to say which steps are calls. */
static void add_outlines(Screen *screen, const Shape *shape, Outline outline, unsigned index,
                         unsigned calls, Bdd open)
{
    if (open == BDD_FALSE || calls > MAX_CALLS || index - calls > screen->space->size)
        return;
    if (index == shape->step_count) {
        if (index < screen->step_count)
            screen->is_complete = false;
        else if (g_hash_table_add(screen->known, g_bytes_new(&outline, sizeof outline)))
            g_array_append_val(screen->outlines, outline);
        return;
    }
    const ShapeStep *step = &shape->steps[index];
    const ShapeVertex *vertex = &shape->vertices[step->first_vertex];
    Bdd is_call = shape_step_is_among(screen->table, shape, index, step->form->calls);
    outline.steps[index] = (OutlineStep){(uint8_t)step->thread, true};
    add_outlines(screen, shape, outline, index + 1, calls + 1,
                 bdd_and(screen->table, open, is_call));
    outline.steps[index] = (OutlineStep){(uint8_t)step->thread, false, vertex->reads,
                                         vertex->writes, vertex->location};
    add_outlines(screen, shape, outline, index + 1, calls,
                 bdd_and_not(screen->table, open, is_call));
}

/* A shape that is smaller than the programs has no outline, since any steps may stand round it.
 * Once one survives, the others of those sizes can tell nothing more. */
static bool examine(const Shape *shape, void *context)
{
    Screen *screen = context;
    screen->has_given_up =
        !shape_model_load(screen->forbidding, shape) || !shape_model_load(screen->allowing, shape);
    if (!screen->has_given_up)
        add_outlines(screen, shape, (Outline){0}, 0, 0, may_be_example(screen, shape));
    screen->has_given_up |= bdd_table_is_full(screen->table);
    return !screen->has_given_up &&
           (screen->is_complete || shape->step_count == screen->step_count);
}

/* An example with one call, and with few updates, is the easiest to read. */
static int compare_outlines(const void *left, const void *right)
{
    int difference = 0;
    for (unsigned i = 0; i < MAX_EXAMPLE_STEPS; i++) {
        const OutlineStep *one = &((const Outline *)left)->steps[i];
        const OutlineStep *other = &((const Outline *)right)->steps[i];
        difference += MAX_EXAMPLE_STEPS * (one->is_call - other->is_call) +
                      (one->reads && one->writes) - (other->reads && other->writes);
    }
    return difference;
}

bool screen_run(Screen *screen, gint64 deadline)
{
    for (; !screen->has_given_up && screen->size <= screen->step_count; screen->size++) {
        bool is_wanted = screen->is_complete || screen->size == screen->step_count;
        if (is_wanted &&
            !shapes_visit_cyclic(&screen->forms, screen->size, &screen->program, deadline, examine,
                                 screen) &&
            g_get_monotonic_time() > deadline)
            return false;
        screen->program = 0;
        g_array_sort(screen->outlines, compare_outlines);
    }
    return true;
}

const GArray *screen_outlines(const Screen *screen)
{
    return screen->outlines;
}

bool screen_is_complete(const Screen *screen)
{
    return screen->is_complete && !screen->has_given_up;
}
