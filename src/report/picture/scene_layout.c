/* scene_layout.c: threads side by side, inside the scopes that hold them. */
#include "report/picture/scene.h"

#include <string.h>

enum {
    CARD_PADDING = 9,
    LINE_HEIGHT = 13,
    MIN_CARD_WIDTH = 88,
    ROW_GAP = 48,
    /* Above a thread's first card, there is room for its name and for an initial value's dot. */
    THREAD_HEADER = 46,
    THREAD_PADDING = 18,
    THREAD_GAP = 78,
    SCOPE_HEADER = 20,
    SCOPE_PADDING = 9,
};

typedef struct {
    Scene *scene;
    const Program *program;
    /* The scopes that get boxes, widest first, and then SCOPE_SINGLETHREAD. */
    Scope levels[SCOPE_COUNT];
    unsigned level_count;
    double card_height;
    double thread_height;
} Layout;

static double character_width(gunichar character)
{
    if (character >= 0x80)
        return g_unichar_iswide(character) ? 1.1 : 0.7;
    if (strchr(" .,:;'|!ijlft()[]-r", (int)character))
        return 0.37;
    return strchr("mwMW=+<>%@&#", (int)character) ? 0.92 : g_ascii_isupper(character) ? 0.7 : 0.63;
}

double text_width(const char *text, double font_size)
{
    double widest = 0;
    double width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        width = *text == '\n' ? 0 : width + character_width(g_utf8_get_char(text));
        widest = MAX(widest, width);
    }
    return widest * font_size;
}

/* A scope gets boxes if an event names it, or if it is the narrowest that holds some two threads.
 * A test that neither names a scope nor places its threads gets none. */
static void choose_levels(Layout *layout)
{
    const Execution *execution = layout->scene->execution;
    bool is_used[SCOPE_COUNT] = {false};
    FOR_EACH_MEMBER (event, execution->executed)
        is_used[execution_scope(execution, event)] = true;
    is_used[SCOPE_SYSTEM] = false;
    bool is_scoped = is_used[SCOPE_SINGLETHREAD] || is_used[SCOPE_AGENT];
    for (unsigned one = 0; one < layout->program->threads->len; one++) {
        for (unsigned other = 0; other < one; other++)
            is_used[program_scope_between(layout->program, one, other)] = true;
    }
    is_scoped |= is_used[SCOPE_WAVEFRONT] || is_used[SCOPE_WORKGROUP] || is_used[SCOPE_CLUSTER] ||
                 is_used[SCOPE_SYSTEM];
    is_used[SCOPE_WORKGROUP] = is_used[SCOPE_AGENT] = is_scoped;
    is_used[SCOPE_SINGLETHREAD] = true;
    for (Scope scope = SCOPE_SYSTEM; scope != SCOPE_NONE; scope--) {
        if (is_used[scope])
            layout->levels[layout->level_count++] = scope;
    }
}

static void measure_cards(Layout *layout)
{
    const Graph *graph = layout->scene->execution->graph;
    unsigned most_lines = 1;
    unsigned most_rows = 1;
    for (unsigned event = 0, rows = 0; event < graph->event_count; event++) {
        const char *label = layout->scene->cards[event].label;
        if (event == 0 || graph->events[event].thread != graph->events[event - 1].thread)
            rows = 0;
        if (!label)
            continue;
        unsigned lines = 1;
        for (; *label; label++)
            lines += *label == '\n';
        rows += graph->events[event].thread != NO_THREAD;
        most_lines = MAX(most_lines, lines);
        most_rows = MAX(most_rows, rows);
    }
    layout->card_height = most_lines * LINE_HEIGHT + CARD_PADDING + 2;
    layout->thread_height =
        THREAD_HEADER + most_rows * (layout->card_height + ROW_GAP) - ROW_GAP + THREAD_PADDING;
}

static const char *thread_label(const Layout *layout, unsigned thread)
{
    const Scene *scene = layout->scene;
    return scene->thread_names ? scene->thread_names[thread]
                               : arena_printf(scene->arena, "P%u", thread);
}

static double card_width(const Layout *layout, unsigned thread)
{
    const Graph *graph = layout->scene->execution->graph;
    double width = MIN_CARD_WIDTH;
    for (unsigned event = 0; event < graph->event_count; event++) {
        const char *label = layout->scene->cards[event].label;
        if (label && graph->events[event].thread == thread)
            width = MAX(width, text_width(label, FONT_SIZE) + 2 * CARD_PADDING);
    }
    return width;
}

/* The first card's top left corner is at `corner`, and each next one's is `step` further. */
static void place_cards(const Layout *layout, unsigned thread, Point corner, Point step)
{
    const Graph *graph = layout->scene->execution->graph;
    double width = card_width(layout, thread);
    for (unsigned event = 0; event < graph->event_count; event++) {
        Card *card = &layout->scene->cards[event];
        if (!card->label || graph->events[event].thread != thread)
            continue;
        card->box = (Box){corner.x, corner.y, corner.x + width, corner.y + layout->card_height};
        layout->scene->bounds = box_union(layout->scene->bounds, card->box);
        corner = (Point){corner.x + step.x, corner.y + step.y};
    }
}

static Box place_thread(const Layout *layout, unsigned thread, Point corner)
{
    place_cards(layout, thread, (Point){corner.x + THREAD_PADDING, corner.y + THREAD_HEADER},
                (Point){0, layout->card_height + ROW_GAP});
    return (Box){corner.x, corner.y, corner.x + card_width(layout, thread) + 2 * THREAD_PADDING,
                 corner.y + layout->thread_height};
}

static bool is_first_of_instance(const Layout *layout, unsigned thread, Scope scope)
{
    for (unsigned other = 0; other < thread; other++) {
        if (program_scope_between(layout->program, thread, other) <= scope)
            return false;
    }
    return true;
}

/* Places the frames of one level that lie in the frame `parent`, or all of them if that is -1. */
static Box place_frames(const Layout *layout, unsigned level, int parent, Point corner)
{
    GArray *frames = layout->scene->frames;
    Scope scope = layout->levels[level];
    bool is_thread = scope == SCOPE_SINGLETHREAD;
    Box all = {corner.x, corner.y, corner.x, corner.y};
    for (unsigned thread = 0; thread < layout->program->threads->len; thread++) {
        const Frame *outer = parent < 0 ? NULL : &g_array_index(frames, Frame, parent);
        if (!is_first_of_instance(layout, thread, scope) ||
            (outer && program_scope_between(layout->program, thread, outer->thread) > outer->scope))
            continue;
        int index = (int)frames->len;
        Frame frame = {is_thread ? thread_label(layout, thread) : scope_name(scope), scope, thread,
                       parent};
        g_array_append_val(frames, frame);
        if (is_thread) {
            frame.box = place_thread(layout, thread, corner);
        } else {
            Point inner = {corner.x + SCOPE_PADDING, corner.y + SCOPE_HEADER};
            frame.box = box_grown(place_frames(layout, level + 1, index, inner), SCOPE_PADDING);
            frame.box.top = corner.y;
        }
        frame.label_centre = (Point){box_centre(frame.box).x, corner.y + (is_thread ? 13 : 10)};
        g_array_index(frames, Frame, index) = frame;
        all = box_union(all, frame.box);
        corner.x = frame.box.right + THREAD_GAP - (layout->level_count - 1 - level) * SCOPE_PADDING;
    }
    return all;
}

void scene_lay_out(Scene *scene)
{
    Layout layout = {scene, scene->execution->graph->program};
    choose_levels(&layout);
    measure_cards(&layout);
    Box frames = place_frames(&layout, 0, -1, (Point){0, 0});
    scene->bounds = frames;

    double step = card_width(&layout, NO_THREAD) + THREAD_GAP;
    double row_width = -THREAD_GAP;
    for (unsigned event = 0; event < scene->execution->graph->location_count; event++)
        row_width += scene->cards[event].label ? step : 0;
    place_cards(&layout, NO_THREAD,
                (Point){box_centre(frames).x - row_width / 2, -layout.card_height - ROW_GAP / 2.0},
                (Point){step, 0});
}
