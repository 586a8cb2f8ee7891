/* scene.h: what a picture holds and where, before Graphviz paints it. Private to the pictures.
 *
 * Graphviz's own layouts cannot keep threads as aligned columns inside nested boxes, so positions
 * are worked out here. Lengths are in points, and y grows downwards. */
#pragma once

#include "report/event.h"
#include "report/picture/picture.h"

enum { FONT_SIZE = 11, SMALL_FONT_SIZE = 10, TITLE_FONT_SIZE = 14 };

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    double left;
    double top;
    double right;
    double bottom;
} Box;

static inline Point box_centre(Box box)
{
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline Box box_around(Point centre, double width, double height)
{
    return (Box){centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
                 centre.y + height / 2};
}

static inline Box box_grown(Box box, double margin)
{
    return (Box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static inline Box box_union(Box one, Box other)
{
    return (Box){MIN(one.left, other.left), MIN(one.top, other.top), MAX(one.right, other.right),
                 MAX(one.bottom, other.bottom)};
}

typedef enum { EMPHASIS_NONE, EMPHASIS_VIOLATION, EMPHASIS_RACE } Emphasis;

typedef struct {
    /* Lines; NULL if the event is not drawn. */
    const char *label;
    Emphasis emphasis;
    Box box;
} Card;

typedef struct {
    const char *relation;
    /* Events. If `from` has no card, it is an initial write, and the arrow starts at a dot. */
    unsigned from;
    unsigned to;
    bool is_two_way;
    Emphasis emphasis;
    /* A cubic Bézier curve, and the tips of the arrowheads beyond its ends. */
    Point curve[4];
    Point start;
    Point end;
    Point label_centre;
    /* An arrow that joins the same two cards as an earlier one rides along it, as a line beside its
     * curve and a word after its label. This counts the arrows before it on that way. */
    unsigned lane;
} Arrow;

static inline bool arrows_share_way(const Arrow *one, const Arrow *other)
{
    return one->from == other->from && one->to == other->to && one->emphasis != EMPHASIS_RACE &&
           other->emphasis != EMPHASIS_RACE;
}

/* A thread, or an instance of a scope. */
typedef struct {
    const char *label;
    /* SCOPE_SINGLETHREAD for a thread. */
    Scope scope;
    unsigned thread;
    /* The index of the enclosing frame, or -1. */
    int parent;
    Box box;
    Point label_centre;
} Frame;

typedef struct {
    Arena *arena;
    const Execution *execution;
    /* As in Picture. */
    const char *const *thread_names;
    /* By event. */
    Card *cards;
    /* Of Arrow, and of Frame with outer ones first. */
    GArray *arrows;
    GArray *frames;
    /* Arrows beyond the number that can be read. */
    unsigned omitted_arrows;
    Box bounds;
} Scene;

/* A generous estimate, since the font that a reader gets is not known. */
double text_width(const char *text, double font_size);

/* The three steps, in order: cards and arrows; the boxes of cards and frames; the curves. */
void scene_populate(Scene *scene, const Picture *picture);
void scene_lay_out(Scene *scene);
/* Gives up, and returns false, at `deadline` on the monotonic clock. */
bool scene_route(Scene *scene, gint64 deadline);
