/* A counterexample as a litmus test of the target, with a column for each thread. */
#include "gate/finding/instance.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Instance *instance;
    const Target *target;
    Arena *arena;
    /* All of strings. */
    GPtrArray *columns[MAX_CONTEXT_THREADS];
    GPtrArray *initial;
    GPtrArray *equations;
} Writer;

static const char *location_name(const Writer *writer, unsigned location)
{
    return instance_location_name(writer->instance, writer->arena, location);
}

static uint64_t upper_half(Bits value)
{
    return (uint64_t)(value >> 64);
}

/* herd has no integer of 16 bytes, so a processor's is an array. */
static bool is_array(const Writer *writer, unsigned location)
{
    return writer->instance->bytes[SIDE_TARGET][location] > sizeof(uint64_t) &&
           !writer->target->thread_heading;
}

static const char *contents(const Writer *writer, unsigned location, Bits value)
{
    if (is_array(writer, location))
        return arena_printf(writer->arena, "{%" PRIu64 ",%" PRIu64 "}", (uint64_t)value,
                            upper_half(value));
    return arena_strdup(writer->arena, bits_digits(value, 10).text);
}

/* `results` has the value of each part, or is NULL if the outcome does not name them. */
static bool list_call(Writer *writer, const Subject *subject, Listing listing,
                      const uint64_t *results, GError **error)
{
    listing.signature = &subject->function->signature;
    listing.cells = writer->columns[listing.thread];
    listing.initial = writer->initial;
    bool is_listed = writer->target->list(subject->lowered->file, &listing, error);
    for (unsigned i = 0; i < listing.signature->result.part_count; i++) {
        if (is_listed && results)
            g_ptr_array_add(writer->equations, g_strdup_printf("%u:%s=%" PRIu64, listing.thread,
                                                               listing.results[i], results[i]));
        if (is_listed && results && listing.upper_results[i])
            g_ptr_array_add(writer->equations,
                            g_strdup_printf("%u:%s=%" PRIu64, listing.thread,
                                            listing.upper_results[i], upper_half(results[i])));
        g_free(listing.results[i]);
        g_free(listing.upper_results[i]);
    }
    return is_listed;
}

static bool list_function(Writer *writer, const Subject *subject, Listing listing, GError **error)
{
    const Instance *instance = writer->instance;
    unsigned count = instance->signature->parameter_count;
    ListedArgument *arguments = ARENA_NEW(writer->arena, ListedArgument, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned location = instance->arguments[i].location;
        arguments[i] =
            (ListedArgument){location == NO_LOCATION ? NULL : location_name(writer, location),
                             instance->arguments[i].values[SIDE_TARGET]};
    }
    listing.arguments = arguments;
    return list_call(writer, subject, listing, instance->results, error);
}

static bool list_move(Writer *writer, Partners *partners, Listing listing, GError **error)
{
    const Instance *instance = writer->instance;
    const Context *context = instance->context;
    const ContextStep *step = &context->threads[listing.thread].steps[listing.index];
    Operation operation = step->operation;
    if (operation.kind != OPERATION_FENCE)
        operation.bytes = instance->bytes[SIDE_TARGET][step->location];
    const Partner *partner = partners_get(partners, &operation, error);
    ListedArgument arguments[] = {{location_name(writer, step->location)},
                                  {NULL, instance->values[step->token]}};
    listing.arguments = arguments;
    uint64_t value = 0;
    bool is_observed = false;
    for (unsigned i = 0; i < context->slot_count; i++) {
        const Slot *slot = &context->slots[i];
        if (!slot->is_final && slot->thread == listing.thread && slot->step == listing.index) {
            value = instance_value(instance, slot->location, instance->fault->outcome.tokens[i]);
            is_observed = true;
        }
    }
    return partner &&
           list_call(writer, &partner->subject, listing, is_observed ? &value : NULL, error);
}

static void list_locations(Writer *writer)
{
    const Instance *instance = writer->instance;
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        unsigned bytes = instance->bytes[SIDE_TARGET][location];
        if (!bytes)
            continue;
        const char *name = location_name(writer, location);
        const char *value = contents(writer, location, instance->initial[location]);
        g_ptr_array_add(writer->initial,
                        writer->target->location_entry
                            ? writer->target->location_entry(
                                  name, bytes, instance->context->memories[location], value)
                        : is_array(writer, location)
                            ? g_strdup_printf("uint64_t %s[2]=%s", name, value)
                        : bytes == 4 ? g_strdup_printf("%s=%s", name, value)
                                     : g_strdup_printf("uint%u_t %s=%s", 8 * bytes, name, value));
    }
}

static void add_final_values(Writer *writer)
{
    const Instance *instance = writer->instance;
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        if (instance->has_final[location])
            g_ptr_array_add(writer->equations,
                            g_strdup_printf("%s=%s", location_name(writer, location),
                                            contents(writer, location,
                                                     instance_value(instance, location,
                                                                    instance->finals[location]))));
    }
}

static void append_table(GString *text, const Writer *writer)
{
    unsigned count = writer->instance->context->thread_count;
    int widths[MAX_CONTEXT_THREADS] = {0};
    unsigned rows = 0;
    for (unsigned t = 0; t < count; t++) {
        rows = MAX(rows, writer->columns[t]->len);
        for (unsigned row = 0; row < writer->columns[t]->len; row++)
            widths[t] = MAX(widths[t], (int)strlen(writer->columns[t]->pdata[row]));
    }
    for (unsigned row = 0; row < rows; row++) {
        for (unsigned t = 0; t < count; t++)
            g_string_append_printf(
                text, " %-*s %s", widths[t],
                row < writer->columns[t]->len ? (const char *)writer->columns[t]->pdata[row] : "",
                t + 1 < count ? "|" : ";\n");
    }
}

static char *assemble(const Writer *writer, const char *title)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s\n{\n", writer->target->litmus_header, title);
    for (unsigned i = 0; i < writer->initial->len; i++)
        g_string_append_printf(text, "  %s;\n", (const char *)writer->initial->pdata[i]);
    g_string_append(text, "}\n");
    append_table(text, writer);
    g_autofree char *tree = instance_scope_tree(writer->instance, writer->target);
    if (tree && writer->target->scopes[SCOPE_WORKGROUP] && !writer->target->thread_heading)
        g_string_append_printf(text, "scopes: %s\n", tree);
    g_string_append(text, "exists (");
    for (unsigned i = 0; i < writer->equations->len; i++)
        g_string_append_printf(text, "%s%s", i ? " /\\ " : "",
                               (const char *)writer->equations->pdata[i]);
    return g_string_free(g_string_append(text, ")\n"), FALSE);
}

char *instance_write_table(const Instance *instance, const Subject *subject, Partners *partners,
                           const char *title, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) initial = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) equations = g_ptr_array_new_with_free_func(g_free);
    const Target *target = subject->lowered->target;
    Writer writer = {instance, target, arena, .initial = initial, .equations = equations};
    list_locations(&writer);
    for (unsigned t = 0; t < instance->context->thread_count; t++) {
        const ContextThread *thread = &instance->context->threads[t];
        writer.columns[t] = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(columns, writer.columns[t]);
        g_ptr_array_add(writer.columns[t], target->thread_heading
                                               ? target->thread_heading(t, &thread->placement)
                                               : g_strdup_printf("P%u", t));
        for (unsigned i = 0; i < thread->count; i++) {
            Listing listing = {.thread = t, .index = i};
            if (!(thread->steps[i].is_call ? list_function(&writer, subject, listing, error)
                                           : list_move(&writer, partners, listing, error)))
                return NULL;
        }
    }
    add_final_values(&writer);
    return assemble(&writer, title);
}
