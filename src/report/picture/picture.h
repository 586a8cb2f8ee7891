/* picture.h: an execution, drawn. docs/pictures.md describes what a picture shows. */
#pragma once

#include "check/violation.h"
#include "report/event.h"

typedef enum { PICTURE_DOT, PICTURE_SVG, PICTURE_PNG } PictureFormat;

/* "dot", "svg" or "png", which is also the suffix of the file. */
const char *picture_format_name(PictureFormat format);
bool picture_format_from_name(const char *name, PictureFormat *format);

typedef struct {
    /* Any text, set above the drawing. Either may be NULL. */
    const char *title;
    const char *caption;
    const Execution *execution;
    /* Supplies the relations to show, and the races to mark. */
    const Model *model;
    /* To highlight; may be NULL. */
    const Violation *violation;
    /* By event and by thread, in place of the words that the execution gives. Either may be NULL.
     */
    const EventWords *words;
    const char *const *thread_names;
    /* If the execution is part of a larger one, what orders its events may be left out. The only
     * race to mark is then between these two, unless they are NO_EVENT. */
    const unsigned *only_race;
} Picture;

/* The time that is left for some pictures. */
typedef struct {
    /* On the monotonic clock. It moves on by the time spent waiting while Graphviz serves other
     * threads, so that more jobs do not mean fewer pictures. */
    gint64 deadline;
    /* A picture was left out for lack of time. */
    bool has_run_out;
} DrawingTime;

DrawingTime drawing_time_new(double seconds);

/* The contents of the file, which the caller owns. Any thread may call it, but Graphviz serves one
 * at a time. */
GBytes *picture_render(const Picture *picture, PictureFormat format, GError **error);
/* The same, but NULL without an error if time runs out. Graphviz cannot be stopped, so a picture
 * that it has begun is finished. */
GBytes *picture_render_within(const Picture *picture, PictureFormat format, DrawingTime *time,
                              GError **error);
