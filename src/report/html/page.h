/* page.h: one HTML file that holds its own styles, script and pictures. */
#pragma once

#include "check/sweep.h"
#include "report/html/result.h"
#include "report/picture/gallery.h"

/* What one input adds to a page. Any thread may fill one, and it outlives the outcomes. */
typedef struct {
    char *anchor;
    char *path;
    /* NULL until the test has been read. */
    char *name;
    unsigned model_count;
    /* It is a whole program, and not a litmus test. */
    bool is_program;
    bool has_result[RESULT_COUNT];
    /* As HTML: its result under each model, for the index; then its parts, from the top. */
    GString *entry;
    GString *heading;
    GString *diagnostics;
    GString *comparison;
    GString *body;
    GString *source;
} Section;

/* `number` is the input's place in the run. */
Section *section_new(size_t number, const char *path);
void section_free(Section *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Section, section_free)

/* Call once for each model. `explanation` may be NULL. */
bool section_add_check(Section *section, const Outcomes *outcomes, const Explanation *explanation,
                       DrawingTime *time, GError **error);
/* The table of each state against each model. */
void section_add_comparison(Section *section, const Outcomes *const *outcomes, unsigned count);
/* For the only section of a page. The sweep has its weakest choices, and all its cells or none. */
bool section_add_sweep(Section *section, const Sweep *sweep, unsigned jobs, DrawingTime *time,
                       GError **error);
/* All that standard error got for the input. Call it last. */
void section_add_diagnostics(Section *section, const char *text);

/* `sections` is of Section. `note` goes above them, and may be NULL. The caller frees the result.
 */
char *page_of(const char *title, const char *note, const GPtrArray *sections);
