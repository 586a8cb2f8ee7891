#include "report/picture/picture.h"

#include "report/picture/scene_graph.h"

#include <dlfcn.h>
#include <gvc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sharp in print; but a very large picture gets fewer dots, so that it fits in memory. */
enum { PNG_DOTS_PER_INCH = 192, MAX_PNG_SIDE = 8000 };

static const char *const format_names[] = {
    [PICTURE_DOT] = "dot", [PICTURE_SVG] = "svg", [PICTURE_PNG] = "png"};

/* Graphviz keeps its state in globals. The context loads plugins and fonts, so it is made once. */
static GMutex graphviz_lock;
static struct {
    GVC_t *context;
    __typeof__(gvLayout) *lay_out;
    __typeof__(gvRender) *render;
    __typeof__(gvFreeLayout) *free_layout;
} graphviz;

const char *picture_format_name(PictureFormat format)
{
    return format_names[format];
}

bool picture_format_from_name(const char *name, PictureFormat *format)
{
    for (PictureFormat each = PICTURE_DOT; each <= PICTURE_PNG; each++) {
        if (g_str_equal(name, format_names[each])) {
            *format = each;
            return true;
        }
    }
    return false;
}

static void set_resolution(Agraph_t *graph, Box bounds)
{
    double inches = MAX(bounds.right - bounds.left, bounds.bottom - bounds.top) / POINTS_PER_INCH;
    g_autofree char *dots =
        g_strdup_printf("%d", (int)CLAMP(MAX_PNG_SIDE / MAX(inches, 1), 1, PNG_DOTS_PER_INCH));
    agsafeset(graph, "dpi", dots, "");
}

/* To load it with the program would add a tenth to the time of a small test. */
static bool load_graphviz(void)
{
    void *library = dlopen(FENCELINE_LIBGVC, RTLD_LAZY);
    if (!library)
        return false;
    __typeof__(gvContext) *context_new = dlsym(library, "gvContext");
    graphviz.context = context_new();
    graphviz.lay_out = dlsym(library, "gvLayout");
    graphviz.render = dlsym(library, "gvRender");
    graphviz.free_layout = dlsym(library, "gvFreeLayout");
    return true;
}

static bool paint(Agraph_t *graph, PictureFormat format, FILE *stream)
{
    if (format == PICTURE_DOT)
        return agwrite(graph, stream) == 0;
    if (!graphviz.context && !load_graphviz())
        return false;
    bool is_painted = graphviz.lay_out(graphviz.context, graph, "nop2") == 0 &&
                      graphviz.render(graphviz.context, graph, format_names[format], stream) == 0;
    graphviz.free_layout(graphviz.context, graph);
    return is_painted;
}

static bool write_scene(const Scene *scene, const Picture *picture, PictureFormat format,
                        DrawingTime *time, FILE *stream)
{
    gint64 asked = g_get_monotonic_time();
    g_mutex_lock(&graphviz_lock);
    time->deadline += g_get_monotonic_time() - asked;
    agseterr(AGERR);
    Agraph_t *graph = scene_to_graph(scene, picture);
    if (format == PICTURE_PNG)
        set_resolution(graph, scene->bounds);
    bool is_written = paint(graph, format, stream);
    agclose(graph);
    g_mutex_unlock(&graphviz_lock);
    return is_written;
}

/* Graphviz adds comments, and titles that a browser would show as tips: our names for the nodes.
 * Users' text has its '<' escaped, so none of that can match. */
static GBytes *tidy_svg(const char *svg)
{
    g_autoptr(GRegex) litter =
        g_regex_new("(<!--.*?-->|<title>.*?</title>)\n", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    char *tidy = g_regex_replace_literal(litter, svg, -1, 0, "", 0, NULL);
    return g_bytes_new_take(tidy, strlen(tidy));
}

DrawingTime drawing_time_new(double seconds)
{
    return (DrawingTime){g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC)};
}

GBytes *picture_render(const Picture *picture, PictureFormat format, GError **error)
{
    DrawingTime unlimited = {G_MAXINT64 / 2};
    return picture_render_within(picture, format, &unlimited, error);
}

GBytes *picture_render_within(const Picture *picture, PictureFormat format, DrawingTime *time,
                              GError **error)
{
    time->has_run_out |= g_get_monotonic_time() >= time->deadline;
    if (time->has_run_out)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) arrows = g_array_new(false, false, sizeof(Arrow));
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Scene scene = {arena, picture->execution, picture->thread_names, .arrows = arrows,
                   .frames = frames};
    scene_populate(&scene, picture);
    scene_lay_out(&scene);
    time->has_run_out = !scene_route(&scene, time->deadline);
    if (time->has_run_out)
        return NULL;

    char *contents = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&contents, &length);
    bool is_written = stream && write_scene(&scene, picture, format, time, stream);
    is_written &= stream && fclose(stream) == 0 && length > 0;
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(contents, length, free, contents);
    if (is_written)
        return format == PICTURE_SVG ? tidy_svg(contents) : g_steal_pointer(&bytes);
    fail_in(
        error, ERROR_UNSUPPORTED, NULL,
        "Graphviz could not draw a picture as %s; that takes %s, with its neato and pango plugins",
        format_names[format], FENCELINE_LIBGVC);
    return NULL;
}
