#include "cli/illustrator.h"

#include "base/limits.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "report/folder.h"
#include "report/html/page.h"
#include "report/json.h"
#include "report/picture/gallery.h"
#include "report/text/explanation.h"

#include <string.h>

struct Illustrator {
    const IllustratorOptions *options;
    const CheckOptions *check;
    PictureFormat format;
    OutputFolder *folder;
    /* Of Section. */
    GPtrArray *sections;
};

/* The pictures of one test under one model. */
typedef struct {
    const char *name;
    /* Of strings, and of as many GBytes. */
    GPtrArray *suffixes;
    GPtrArray *contents;
    /* Where in the output their paths go. */
    size_t offset;
    bool is_in_json;
} Album;

struct Portfolio {
    const Illustrator *illustrator;
    const char *path;
    GString *diagnostics;
    Arena *arena;
    GString *text;
    json_t *json;
    bool has_timed_out;
    /* Of Album. */
    GArray *albums;
    Section *section;
};

void illustrator_options_clear(IllustratorOptions *options)
{
    g_free(options->folder);
    g_free(options->format);
    g_free(options->page);
}

static bool check_usage(const IllustratorOptions *options, const CheckOptions *check,
                        PictureFormat *format, GError **error)
{
    if (!options->folder && (options->format || options->draws_each_state)) {
        return fail_in(error, ERROR_INPUT, NULL, "%s is for pictures, so it needs --draw DIR",
                       options->format ? "--format" : "--each-state");
    }
    if (options->format && !picture_format_from_name(options->format, format)) {
        return fail_in(error, ERROR_INPUT, NULL, "--format is dot, svg or png, not '%s'",
                       options->format);
    }
    if (options->draws_each_state && check->verdict_only)
        return fail_in(error, ERROR_INPUT, NULL,
                       "--each-state needs the states that --verdict leaves out");
    return true;
}

Illustrator *illustrator_new(const IllustratorOptions *options, CheckOptions *check, GError **error)
{
    g_autoptr(Illustrator) illustrator = g_new(Illustrator, 1);
    *illustrator = (Illustrator){options, check, PICTURE_SVG, NULL,
                                 g_ptr_array_new_with_free_func((GDestroyNotify)section_free)};
    if (!check_usage(options, check, &illustrator->format, error))
        return NULL;
    /* The page may be meant for the folder, so that is made first. */
    if (options->folder && !(illustrator->folder = output_folder_new(options->folder, error)))
        return NULL;
    if (options->page && !output_check(options->page, error))
        return NULL;
    if (options->folder || options->page)
        interrupt_guard();
    if (options->draws_each_state || options->page)
        check->witnesses = WITNESSES_OF_STATES;
    else if (options->folder || options->explains)
        check->witnesses = WITNESSES_OF_CONDITION;
    return g_steal_pointer(&illustrator);
}

void illustrator_free(Illustrator *illustrator)
{
    if (!illustrator)
        return;
    output_folder_free(illustrator->folder);
    g_ptr_array_unref(illustrator->sections);
    g_free(illustrator);
}

Portfolio *portfolio_new(const Illustrator *illustrator, size_t number, const char *path,
                         GString *diagnostics)
{
    Portfolio *portfolio = g_new(Portfolio, 1);
    *portfolio =
        (Portfolio){illustrator,
                    path,
                    diagnostics,
                    arena_new(),
                    g_string_new(NULL),
                    .albums = g_array_new(false, false, sizeof(Album)),
                    .section = illustrator->options->page ? section_new(number, path) : NULL};
    return portfolio;
}

static void add_words(Portfolio *portfolio, const Outcomes *outcomes,
                      const Explanation *explanation, bool names_model)
{
    const Execution *witness = outcome_witness(outcomes);
    g_autofree char *text = explanation ? explanation_text(explanation)
                            : witness   ? witness_text(witness)
                                        : NULL;
    if (text && names_model)
        g_string_append_printf(portfolio->text, "Under %s:\n", outcomes->model->name);
    if (text)
        g_string_append(portfolio->text, text);
    portfolio->json = explanation ? explanation_json(explanation) : NULL;
}

static void add_picture_notes(Portfolio *portfolio, const Outcomes *outcomes, const Album *album)
{
    const IllustratorOptions *options = portfolio->illustrator->options;
    if (album->contents->len == 0 && !options->explains && outcome_is_forbidden(outcomes)) {
        g_string_append_printf(portfolio->text,
                               "No picture: %s allows no execution with that outcome; --explain "
                               "draws a forbidden one\n",
                               outcomes->model->name);
    }
    if (options->draws_each_state && outcomes->states->len > MAX_STATE_WITNESSES)
        g_string_append_printf(portfolio->text, "Only %d states are drawn\n", MAX_STATE_WITNESSES);
}

/* Of GBytes, by exhibit; NULL where one is not wanted or time ran out. The states come last, since
 * they may be many, and the other pictures show the verdict. */
static GPtrArray *render_gallery(const Illustrator *illustrator, const GArray *gallery,
                                 DrawingTime *time, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(all, (int)gallery->len);
    for (int of_states = 0; of_states <= !!illustrator->options->draws_each_state; of_states++) {
        for (unsigned index = 0; index < gallery->len; index++) {
            const Exhibit *exhibit = &g_array_index(gallery, Exhibit, index);
            if ((exhibit->kind == EXHIBIT_STATE) != of_states)
                continue;
            all->pdata[index] =
                picture_render_within(&exhibit->picture, illustrator->format, time, error);
            if (!all->pdata[index] && !time->has_run_out)
                return NULL;
        }
    }
    return g_steal_pointer(&all);
}

static bool add_pictures(Portfolio *portfolio, const Outcomes *outcomes,
                         const Explanation *explanation, bool names_model, DrawingTime *time,
                         GError **error)
{
    const Illustrator *illustrator = portfolio->illustrator;
    g_autofree char *model = g_path_get_basename(outcomes->model->name);
    Album album = {arena_printf(portfolio->arena, "%s%s%s", outcomes->graph->program->name,
                                names_model ? "-" : "", names_model ? model : ""),
                   g_ptr_array_new(),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_array_append_val(portfolio->albums, album);
    g_autoptr(GArray) gallery = gallery_of(portfolio->arena, outcomes, explanation);
    g_autoptr(GPtrArray) contents = render_gallery(illustrator, gallery, time, error);
    if (!contents)
        return false;
    for (unsigned index = 0; index < gallery->len; index++) {
        const Exhibit *exhibit = &g_array_index(gallery, Exhibit, index);
        if (!contents->pdata[index])
            continue;
        g_ptr_array_add(album.contents, g_bytes_ref(contents->pdata[index]));
        g_ptr_array_add(album.suffixes,
                        (char *)arena_printf(portfolio->arena, "%s.%s", exhibit->suffix,
                                             picture_format_name(illustrator->format)));
    }
    if (!time->has_run_out)
        add_picture_notes(portfolio, outcomes, &album);
    return true;
}

void illustrator_append_warning(GString *out, const char *path, const char *model,
                                double timeout_seconds)
{
    g_string_append_printf(
        out, "%s: warning: under %s not every picture was drawn within --timeout %g\n", path, model,
        timeout_seconds);
}

bool portfolio_add(Portfolio *portfolio, const Outcomes *outcomes, bool names_model, GError **error)
{
    const IllustratorOptions *options = portfolio->illustrator->options;
    g_clear_pointer(&portfolio->json, json_decref);
    DrawingTime time = drawing_time_new(outcomes->seconds_left);
    g_autoptr(Explanation) explanation = NULL;
    if ((options->explains || options->page) && outcome_is_forbidden(outcomes)) {
        /* An explanation that is too hard must not cost all the pictures. */
        CheckOptions share = *portfolio->illustrator->check;
        share.timeout_seconds = outcomes->seconds_left / (options->page || options->folder ? 2 : 1);
        explanation = explain(outcomes, NULL, &share, error);
        if (!explanation)
            return false;
        portfolio->has_timed_out |=
            options->explains && explanation->status == EXPLANATION_TIMED_OUT;
    }
    if (options->explains)
        add_words(portfolio, outcomes, explanation, names_model);
    /* The page goes first: it has a few dozen pictures at most, where the folder may have 1,000. */
    if (options->page &&
        !section_add_check(portfolio->section, outcomes, explanation, &time, error))
        return false;
    if (options->folder &&
        !add_pictures(portfolio, outcomes, options->explains ? explanation : NULL, names_model,
                      &time, error))
        return false;
    if (time.has_run_out)
        illustrator_append_warning(portfolio->diagnostics, portfolio->path, outcomes->model->name,
                                   portfolio->illustrator->check->timeout_seconds);
    portfolio->has_timed_out |= time.has_run_out;
    return true;
}

void portfolio_add_comparison(Portfolio *portfolio, const GPtrArray *results)
{
    if (portfolio->illustrator->options->page && results->len > 1)
        section_add_comparison(portfolio->section, (const Outcomes *const *)results->pdata,
                               results->len);
}

void portfolio_mark(Portfolio *portfolio, Result result)
{
    if (portfolio->section)
        portfolio->section->has_result[result] = true;
}

bool portfolio_timed_out(const Portfolio *portfolio)
{
    return portfolio->has_timed_out;
}

json_t *portfolio_json(const Portfolio *portfolio)
{
    return portfolio->json;
}

static void mark_new_albums(Portfolio *portfolio, size_t offset, bool is_in_json)
{
    for (unsigned index = 0; index < portfolio->albums->len; index++) {
        Album *album = &g_array_index(portfolio->albums, Album, index);
        if (album->offset == 0) {
            album->offset = offset;
            album->is_in_json = is_in_json;
        }
    }
}

void portfolio_mark_json_line(Portfolio *portfolio, const GString *output)
{
    mark_new_albums(portfolio, output->len - strlen("}\n"), true);
}

void portfolio_append_text(Portfolio *portfolio, GString *output)
{
    g_string_append(output, portfolio->text->str);
    mark_new_albums(portfolio, output->len, false);
}

/* Appends to `mention` what the output is to say of the files that were written. */
static bool write_album(const Illustrator *illustrator, const Album *album, GString *mention,
                        GError **error)
{
    const char *stem = output_folder_claim(illustrator->folder, album->name);
    bool is_written = true;
    for (unsigned index = 0; is_written && index < album->contents->len; index++) {
        GBytes *contents = album->contents->pdata[index];
        g_autofree char *path =
            output_folder_path(illustrator->folder, stem, album->suffixes->pdata[index]);
        is_written = output_replace(path, g_bytes_get_data(contents, NULL),
                                    g_bytes_get_size(contents), error);
        if (is_written && album->is_in_json) {
            g_string_append(mention, mention->len > 0 ? "," : "");
            json_append_text(mention, path);
        } else if (is_written) {
            g_string_append_printf(mention, "Picture %s\n", path);
        }
    }
    return is_written;
}

bool illustrator_take(Illustrator *illustrator, Portfolio *portfolio, GString *output,
                      GError **error)
{
    bool is_written = true;
    size_t inserted = 0;
    g_autoptr(GString) mention = g_string_new(NULL);
    for (unsigned index = 0; index < portfolio->albums->len; index++) {
        const Album *album = &g_array_index(portfolio->albums, Album, index);
        is_written &= write_album(illustrator, album, mention, is_written ? error : NULL);
        g_ptr_array_unref(album->suffixes);
        g_ptr_array_unref(album->contents);
        /* A line that is about several models has one list for them all. */
        if (index + 1 < portfolio->albums->len && album[1].offset == album->offset)
            continue;
        if (album->is_in_json)
            g_string_append_c(g_string_prepend(mention, ",\"pictures\":["), ']');
        g_string_insert(output, (gssize)(album->offset + inserted), mention->str);
        inserted += mention->len;
        g_string_truncate(mention, 0);
    }
    g_autoptr(Section) section = portfolio->section;
    /* --differences leaves nothing to say of a test on which the models agree. */
    if (illustrator->options->page && (section->model_count || portfolio->diagnostics->len)) {
        section_add_diagnostics(section, portfolio->diagnostics->str);
        g_ptr_array_add(illustrator->sections, g_steal_pointer(&section));
    }
    g_array_unref(portfolio->albums);
    json_decref(portfolio->json);
    g_string_free(portfolio->text, true);
    arena_free(portfolio->arena);
    g_free(portfolio);
    return is_written;
}

bool illustrator_finish(const Illustrator *illustrator, const char *note, GError **error)
{
    if (!illustrator->options->page)
        return true;
    g_autofree char *html = page_of("Fenceline check", note, illustrator->sections);
    return output_replace(illustrator->options->page, html, strlen(html), error);
}
