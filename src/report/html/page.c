#include "report/html/page.h"

#include "base/embedded.h"
#include "report/html/html.h"

/* In the order of meson.build. */
enum { STYLE_FILE, SCRIPT_FILE };
extern const EmbeddedFile page_embedded_files[];

Section *section_new(size_t number, const char *path)
{
    Section *section = g_new(Section, 1);
    *section = (Section){g_strdup_printf("t%zu", number + 1), g_strdup(path),
                         .entry = g_string_new(NULL),         .heading = g_string_new(NULL),
                         .diagnostics = g_string_new(NULL),   .comparison = g_string_new(NULL),
                         .body = g_string_new(NULL),          .source = g_string_new(NULL)};
    return section;
}

void section_free(Section *section)
{
    if (!section)
        return;
    GString *parts[] = {section->entry,      section->heading, section->diagnostics,
                        section->comparison, section->body,    section->source};
    for (size_t index = 0; index < G_N_ELEMENTS(parts); index++)
        g_string_free(parts[index], true);
    g_free(section->anchor);
    g_free(section->path);
    g_free(section->name);
    g_free(section);
}

void section_add_diagnostics(Section *section, const char *text)
{
    html_add_lines(section->diagnostics, "diagnostics", text);
    bool *has = section->has_result;
    has[RESULT_WARNED] = *text && !has[RESULT_ERROR] && !has[RESULT_UNMET];
}

/* A test counts as safe only if every model has found it so. */
static bool counts_as(const Section *section, Result result)
{
    for (Result other = RESULT_BOUNDED; result == RESULT_SAFE && other <= RESULT_UNDECIDED;
         other++) {
        if (section->has_result[other] || section->has_result[RESULT_ERROR])
            return false;
    }
    return section->has_result[result];
}

static void add_filter(GString *html, Section *const *sections, unsigned count)
{
    html_add(html,
             "<form class=filter role=search>\n<fieldset aria-label=Result>\n"
             "<label><input type=radio name=result value='' checked> %u tests</label>\n",
             count);
    for (Result result = 0; result < RESULT_COUNT; result++) {
        unsigned having = 0;
        for (unsigned index = 0; index < count; index++)
            having += counts_as(sections[index], result);
        if (having == 0)
            continue;
        html_add(html, "<label><input type=radio name=result value='%s'> %u ",
                 result_words(result)->class, having);
        html_add_result(html, result);
        html_add(html, "</label>\n");
    }
    html_add(html, "</fieldset>\n<p hidden><input type=search name=words aria-label=Filter "
                   "placeholder='Filter by name, file or result'>\n"
                   "<output name=shown class=meta></output></p>\n</form>\n");
}

static void add_section(GString *html, const Section *section)
{
    html_add(html, "<section>\n");
    if (section->heading->len == 0)
        html_add(html, "<h2>%s</h2>\n", section->path);
    g_string_append_printf(html, "%s%s%s%s%s</section>\n", section->heading->str,
                           section->diagnostics->str, section->comparison->str, section->body->str,
                           section->source->str);
}

/* A line of the index, which unfolds into the section. */
static void add_entry(GString *html, const Section *section)
{
    html_add(html, "<details class=test data-results='");
    for (Result result = 0; result < RESULT_COUNT; result++) {
        if (counts_as(section, result))
            html_add(html, "%s ", result_words(result)->class);
    }
    html_add(html, "' id='%s'>\n<summary><span class=name>%s</span> <span class=meta>%s</span> ",
             section->anchor, section->name ? section->name : section->path,
             section->name ? section->path : "");
    g_string_append(html, section->entry->str);
    for (Result result = RESULT_DIFFERS; result < RESULT_COUNT; result++) {
        if (section->has_result[result])
            html_add_result(html, result);
    }
    html_add(html, "</summary>\n");
    add_section(html, section);
    html_add(html, "</details>\n");
}

/* The policy lets the page load nothing, and run no script but its own. */
static void add_head(GString *html, const char *title)
{
    guint8 digest[32];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)page_embedded_files[SCRIPT_FILE].text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    g_autofree char *hash = g_base64_encode(digest, length);
    html_add(
        html,
        "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n<title>%s</title>\n",
        hash, title);
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n",
                           page_embedded_files[STYLE_FILE].text);
}

char *page_of(const char *title, const char *note, const GPtrArray *sections)
{
    GString *html = g_string_new(NULL);
    Section *const *all = (Section *const *)sections->pdata;
    add_head(html, title);
    html_add(html, "<body>\n<main>\n<h1>%s</h1>\n", title);
    if (note)
        html_add(html, "<p>%s</p>\n", note);
    if (sections->len > 1)
        add_filter(html, all, sections->len);
    for (unsigned index = 0; index < sections->len; index++)
        (sections->len > 1 ? add_entry : add_section)(html, all[index]);
    html_add(html, "</main>\n");
    if (!sections->len || !all[0]->is_program)
        html_add(
            html,
            "<footer>\n<p>The bad outcome is a state that satisfies the condition of "
            "<code>exists</code> or <code>~exists</code>, or violates that of <code>forall</code>. "
            "Safe means that no execution has it, none races, and, if hangs were sought, none "
            "hangs.</p>\n"
            "<p>In a table, the arrow keys move from one picture to the next. Enter goes to the "
            "picture, and Escape comes back.</p>\n</footer>\n");
    g_string_append_printf(html, "<script>%s</script>\n</body>\n</html>\n",
                           page_embedded_files[SCRIPT_FILE].text);
    return g_string_free(html, false);
}
