/* A draft as a table in which each step is its reference lowering, copied whole. */
#include "compare/write.h"

typedef struct {
    const Writing *writing;
    GPtrArray *initial;
    GPtrArray *equations;
} Writer;

static const Subject *subject_of(const Writer *writer, const DraftStep *step)
{
    return &step->instruction->codes[writer->writing->side].partner->subject;
}

static bool write_step(const Writer *writer, const DraftStep *step, Listing *listing,
                       GError **error)
{
    if (listing->index == MAX_LISTED_CALLS || step->guards)
        return fail_in(error, ERROR_LIMIT, NULL, "a thread has a branch, or more than %d steps",
                       MAX_LISTED_CALLS);
    const Subject *subject = subject_of(writer, step);
    ListedArgument arguments[] = {{draft_location_name(step->location)}, {NULL, step->written}};
    Listing own = *listing;
    own.signature = &subject->function->signature;
    own.arguments = arguments;
    bool is_listed = subject->lowered->target->list(subject->lowered->file, &own, error);
    if (is_listed && step->is_observed)
        g_ptr_array_add(writer->equations,
                        g_strdup_printf("%u:%s=%u", step->thread, own.results[0], step->read));
    g_free(own.results[0]);
    listing->index++;
    return is_listed;
}

char *write_calls(const Writing *writing, GError **error)
{
    const Draft *draft = writing->draft;
    g_autoptr(GPtrArray) initial = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) equations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Writer writer = {writing, initial, equations};
    const Target *target = subject_of(&writer, draft->steps)->lowered->target;
    for (unsigned location = 0; location < draft->location_count; location++)
        g_ptr_array_add(initial, target->location_entry(draft_location_name(location), 4,
                                                        draft_location_kind(draft, location), "0"));
    Listing listing = {0};
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++) {
        if (step->thread == columns->len) {
            listing = (Listing){.thread = step->thread,
                                .cells = g_ptr_array_new_with_free_func(g_free),
                                .initial = initial};
            g_ptr_array_add(columns, listing.cells);
            listing_add_cell(&listing, "P%u", step->thread);
        }
        if (!write_step(&writer, step, &listing, error))
            return NULL;
    }
    return write_table(writing, target->litmus_header, initial, columns, equations);
}
