/* scene_content.c: which events and edges a picture shows. */
#include "report/picture/scene.h"

enum { MAX_ARROWS = 2000, MAX_RACES = 8, MAX_CARD_LINE = 36, MAX_RELATION_NAME = 24 };

typedef struct {
    Scene *scene;
    const Graph *graph;
    unsigned size;
    /* The pairs that an arrow joins. */
    Matrix joined;
} Painter;

static Arrow *find_arrow(const Painter *painter, const char *relation, unsigned from, unsigned to)
{
    const GArray *arrows = painter->scene->arrows;
    for (unsigned index = 0; matrix_has(painter->joined, from, to) && index < arrows->len;
         index++) {
        Arrow *arrow = &g_array_index(arrows, Arrow, index);
        if (arrow->from == from && arrow->to == to && g_str_equal(arrow->relation, relation))
            return arrow;
    }
    return NULL;
}

static void add_arrow(Painter *painter, const char *name, unsigned from, unsigned to,
                      Emphasis emphasis)
{
    Scene *scene = painter->scene;
    if (scene->arrows->len >= MAX_ARROWS) {
        scene->omitted_arrows++;
        return;
    }
    const char *relation = abridge(scene->arena, name, MAX_RELATION_NAME);
    if (from == to || find_arrow(painter, relation, from, to))
        return;
    Arrow *reverse = find_arrow(painter, relation, to, from);
    if (reverse && reverse->lane == 0 && reverse->emphasis == emphasis &&
        emphasis != EMPHASIS_VIOLATION && !g_str_equal(relation, "rf")) {
        reverse->is_two_way = true;
        return;
    }
    Arrow arrow = {relation, from, to, emphasis == EMPHASIS_RACE, emphasis};
    for (unsigned index = 0; matrix_has(painter->joined, from, to) && index < scene->arrows->len;
         index++)
        arrow.lane += arrows_share_way(&g_array_index(scene->arrows, Arrow, index), &arrow);
    g_array_append_val(scene->arrows, arrow);
    matrix_add(painter->joined, from, to);
    if (emphasis != EMPHASIS_NONE)
        scene->cards[from].emphasis = scene->cards[to].emphasis = emphasis;
}

static bool is_drawn(const Painter *painter, unsigned event)
{
    return set_has(painter->scene->execution->executed, event) &&
           (painter->graph->events[event].instr || painter->scene->cards[event].emphasis);
}

static void add_relation(Painter *painter, const char *name, Matrix pairs)
{
    for (unsigned from = 0; from < painter->size; from++) {
        FOR_EACH_MEMBER (to, matrix_row(pairs, from)) {
            if (is_drawn(painter, from) && is_drawn(painter, to))
                add_arrow(painter, name, from, to, EMPHASIS_NONE);
        }
    }
}

/* The pairs of `pairs` that are not one of them followed by one of `onward`. */
static Matrix without_shortcuts(const Painter *painter, Matrix pairs, Matrix onward)
{
    Matrix result = matrix_new(painter->scene->arena, painter->size);
    matrix_sequence(result, pairs, onward);
    matrix_difference(result, pairs, result);
    return result;
}

/* Leaves out the pairs that others imply by transitivity. Those on a cycle all stay. */
static Matrix reduced(const Painter *painter, Matrix pairs)
{
    Arena *arena = painter->scene->arena;
    Matrix closure = matrix_new(arena, painter->size);
    Matrix backward = matrix_new(arena, painter->size);
    Matrix onward = matrix_new(arena, painter->size);
    matrix_closure(closure, pairs);
    matrix_inverse(backward, closure);
    matrix_difference(onward, pairs, backward);
    matrix_closure(closure, onward);
    Matrix result = without_shortcuts(painter, onward, closure);
    matrix_intersection(backward, backward, pairs);
    matrix_union(result, result, backward);
    return result;
}

static Matrix primitive_pairs(const Painter *painter, Primitive primitive)
{
    const Execution *execution = painter->scene->execution;
    const Relation *relation = &painter->graph->primitives[primitive];
    Matrix pairs = matrix_clone(painter->scene->arena, relation->always);
    for (unsigned index = 0; index < relation->guarded_count; index++) {
        const GuardedEdge *edge = &relation->guarded[index];
        if (execution->values[edge->condition])
            matrix_add(pairs, edge->from, edge->to);
    }
    matrix_restrict_domain(pairs, execution->executed, pairs);
    matrix_restrict_range(pairs, pairs, execution->executed);
    return pairs;
}

static bool is_machine_code(const Graph *graph)
{
    return graph->event_count > graph->location_count &&
           graph->events[graph->location_count].instr->ordering == ORDER_NONE;
}

/* An arrow that implies program order stands in for it. */
static void add_program_order(Painter *painter)
{
    Matrix order = primitive_pairs(painter, PRIMITIVE_PO);
    Matrix atomic = primitive_pairs(painter, PRIMITIVE_RMW);
    add_relation(painter, "rmw", atomic);
    if (is_machine_code(painter->graph)) {
        Matrix data = primitive_pairs(painter, PRIMITIVE_DATA);
        Matrix control = primitive_pairs(painter, PRIMITIVE_CTRL);
        matrix_difference(data, data, atomic);
        add_relation(painter, "addr", primitive_pairs(painter, PRIMITIVE_ADDR));
        add_relation(painter, "data", data);
        control = without_shortcuts(painter, control, order);
        matrix_difference(control, control, atomic);
        add_relation(painter, "ctrl", control);
    }
    Matrix next = without_shortcuts(painter, order, order);
    for (unsigned index = 0; index < painter->scene->arrows->len; index++) {
        static const char *const implying[] = {"rmw", "addr", "data", "ctrl", NULL};
        const Arrow *arrow = &g_array_index(painter->scene->arrows, Arrow, index);
        if (g_strv_contains(implying, arrow->relation))
            matrix_remove(next, arrow->from, arrow->to);
    }
    add_relation(painter, "po", next);
}

static void add_communication(Painter *painter)
{
    const Execution *execution = painter->scene->execution;
    for (unsigned write = 0; write < painter->size; write++) {
        FOR_EACH_MEMBER (read, matrix_row(execution->rf, write))
            add_arrow(painter, "rf", write, read, EMPHASIS_NONE);
    }
    add_relation(painter, "co", without_shortcuts(painter, execution->co, execution->co));

    Matrix sources = matrix_new(painter->scene->arena, painter->size);
    Matrix from_read = matrix_new(painter->scene->arena, painter->size);
    matrix_inverse(sources, execution->rf);
    matrix_sequence(from_read, sources, execution->co);
    from_read = without_shortcuts(painter, from_read, execution->co);
    /* That an update overwrites what it read goes without saying. */
    matrix_difference(from_read, from_read, primitive_pairs(painter, PRIMITIVE_RMW));
    add_relation(painter, "fr", from_read);
}

static void add_shown(Painter *painter, const Shown *shown, Matrix pairs, bool has_violation)
{
    static const char *const basic[] = {"po",   "rf",   "co",   "fr", "rmw",
                                        "addr", "data", "ctrl", NULL};
    if (g_strv_contains(basic, shown->name) &&
        (is_machine_code(painter->graph) || shown->node->kind != NODE_PRIMITIVE ||
         shown->node->primitive < PRIMITIVE_ADDR))
        return;
    NodeKind kind = shown->node->kind;
    bool is_transitive = kind == NODE_CLOSURE || kind == NODE_RECURSIVE;
    /* Around a forbidden cycle, a closure relates everything to everything. */
    if (has_violation && (is_transitive || !matrix_is_acyclic(pairs)))
        return;
    Matrix kept = reduced(painter, pairs);
    if (is_transitive)
        matrix_difference(kept, kept, painter->joined);
    add_relation(painter, shown->name, kept);
}

static void add_races(Painter *painter, const Model *model, const Valuation *valuation)
{
    for (const Check *flag = model->flags; flag < model->flags + model->flag_count; flag++) {
        if (!flag->is_race || !flag->is_negated || flag->kind != CHECK_EMPTY || flag->node->is_set)
            continue;
        for (unsigned from = 0; from < painter->size; from++) {
            FOR_EACH_MEMBER (to, matrix_row(valuation_of(valuation, flag->node), from)) {
                if (painter->scene->arrows->len < MAX_RACES)
                    add_arrow(painter, "race", from, to, EMPHASIS_RACE);
            }
        }
    }
}

static void add_violation(Painter *painter, const Violation *violation)
{
    if (violation->first != NO_EVENT)
        painter->scene->cards[violation->first].emphasis = EMPHASIS_VIOLATION;
    for (unsigned index = 0; index < violation->link_count; index++) {
        const Link *link = &violation->links[index];
        add_arrow(painter, link->relation, link->fact.from, link->fact.to, EMPHASIS_VIOLATION);
    }
}

static void add_cards(const Painter *painter, const EventWords *words_given)
{
    Scene *scene = painter->scene;
    const EventWords *all =
        words_given ? words_given : describe_events(scene->arena, scene->execution);
    FOR_EACH_MEMBER (event, scene->execution->executed) {
        if (!is_drawn(painter, event))
            continue;
        const EventWords *words = &all[event];
        const Instr *instr = painter->graph->events[event].instr;
        /* An ordering says all there is to say of a source instruction, and its text of any other.
         */
        bool is_quoted = instr && instr->ordering == ORDER_NONE && words->instruction[0];
        const char *detail =
            abridge(scene->arena, is_quoted ? words->instruction : words->qualities, MAX_CARD_LINE);
        const char *label = arena_printf(scene->arena, "%s: %s%s%s", words->name, words->action,
                                         detail[0] ? "\n" : "", detail);
        scene->cards[event].label = label;
    }
}

void scene_populate(Scene *scene, const Picture *picture)
{
    const Graph *graph = scene->execution->graph;
    const Model *model = picture->model;
    Painter painter = {scene, graph, graph->event_count,
                       matrix_new(scene->arena, graph->event_count)};
    g_autoptr(Valuation) valuation = valuation_new(model, scene->execution);
    scene->cards = ARENA_NEW(scene->arena, Card, graph->event_count);
    if (picture->violation)
        add_violation(&painter, picture->violation);
    else if (!picture->only_race)
        add_races(&painter, model, valuation);
    else if (picture->only_race[0] != NO_EVENT && picture->only_race[1] != NO_EVENT)
        add_arrow(&painter, "race", picture->only_race[0], picture->only_race[1], EMPHASIS_RACE);
    add_program_order(&painter);
    add_communication(&painter);
    for (const Shown *shown = model->shown; shown < model->shown + model->shown_count; shown++)
        add_shown(&painter, shown, valuation_of(valuation, shown->node), picture->violation);
    add_cards(&painter, picture->words);
}
