#include "gate/finding/table.h"

#include <inttypes.h>

static const char *location_name(const Table *table, unsigned location)
{
    return instance_location_name(table->instance, table->arena, location);
}

static uint64_t upper_half(Bits value)
{
    return (uint64_t)(value >> 64);
}

/* herd has no integer of 16 bytes, so a processor's is an array. */
static bool is_array(const Table *table, unsigned location)
{
    return table->instance->bytes[SIDE_TARGET][location] > sizeof(uint64_t) &&
           !table->target->thread_heading;
}

static const char *contents(const Table *table, unsigned location, Bits value)
{
    if (is_array(table, location))
        return arena_printf(table->arena, "{%" PRIu64 ",%" PRIu64 "}", (uint64_t)value,
                            upper_half(value));
    return arena_strdup(table->arena, bits_digits(value, 10).text);
}

/* `results` has the value of each part, or is NULL if the outcome does not name them. */
static bool list_call(Table *table, const Subject *subject, Listing listing,
                      const uint64_t *results, GError **error)
{
    listing.signature = &subject->function->signature;
    listing.cells = table->columns[listing.thread];
    listing.initial = table->initial;
    bool is_listed = table->target->list(subject->lowered->file, &listing, error);
    for (unsigned i = 0; i < listing.signature->result.part_count; i++) {
        if (is_listed && results)
            g_ptr_array_add(table->equations, g_strdup_printf("%u:%s=%" PRIu64, listing.thread,
                                                              listing.results[i], results[i]));
        if (is_listed && results && listing.upper_results[i])
            g_ptr_array_add(table->equations,
                            g_strdup_printf("%u:%s=%" PRIu64, listing.thread,
                                            listing.upper_results[i], upper_half(results[i])));
        g_free(listing.results[i]);
        g_free(listing.upper_results[i]);
    }
    return is_listed;
}

static bool list_function(Table *table, const Subject *subject, Listing listing, GError **error)
{
    const Instance *instance = table->instance;
    unsigned count = instance->signature->parameter_count;
    ListedArgument *arguments = ARENA_NEW(table->arena, ListedArgument, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned location = instance->arguments[i].location;
        arguments[i] =
            (ListedArgument){location == NO_LOCATION ? NULL : location_name(table, location),
                             instance->arguments[i].values[SIDE_TARGET]};
    }
    listing.arguments = arguments;
    return list_call(table, subject, listing, instance->results, error);
}

static bool list_move(Table *table, Partners *partners, Listing listing, GError **error)
{
    const Instance *instance = table->instance;
    const Context *context = instance->context;
    const ContextStep *step = &context->threads[listing.thread].steps[listing.index];
    Operation operation = step->operation;
    if (operation.kind != OPERATION_FENCE)
        operation.bytes = instance->bytes[SIDE_TARGET][step->location];
    const Partner *partner = partners_get(partners, &operation, error);
    ListedArgument arguments[] = {{location_name(table, step->location)},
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
           list_call(table, &partner->subject, listing, is_observed ? &value : NULL, error);
}

static void list_locations(Table *table)
{
    const Instance *instance = table->instance;
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        unsigned bytes = instance->bytes[SIDE_TARGET][location];
        if (!bytes)
            continue;
        const char *name = location_name(table, location);
        const char *value = contents(table, location, instance->initial[location]);
        g_ptr_array_add(table->initial,
                        table->target->location_entry
                            ? table->target->location_entry(
                                  name, bytes, instance->context->memories[location], value)
                        : is_array(table, location)
                            ? g_strdup_printf("uint64_t %s[2]=%s", name, value)
                        : bytes == 4 ? g_strdup_printf("%s=%s", name, value)
                                     : g_strdup_printf("uint%u_t %s=%s", 8 * bytes, name, value));
    }
}

static void add_final_values(Table *table)
{
    const Instance *instance = table->instance;
    for (unsigned location = 0; location < MAX_CONTEXT_LOCATIONS; location++) {
        if (instance->has_final[location])
            g_ptr_array_add(table->equations,
                            g_strdup_printf("%s=%s", location_name(table, location),
                                            contents(table, location,
                                                     instance_value(instance, location,
                                                                    instance->finals[location]))));
    }
}

char *table_finish(Table *table, const char *title)
{
    add_final_values(table);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s\n{\n", table->target->litmus_header, title);
    for (unsigned i = 0; i < table->initial->len; i++)
        g_string_append_printf(text, "  %s;\n", (const char *)table->initial->pdata[i]);
    g_string_append(text, "}\n");
    listing_append_columns(text, table->columns, table->instance->context->thread_count);
    g_autofree char *tree = instance_scope_tree(table->instance, table->target);
    if (tree && table->target->scopes[SCOPE_WORKGROUP] && !table->target->thread_heading)
        g_string_append_printf(text, "scopes: %s\n", tree);
    g_string_append(text, "exists (");
    for (unsigned i = 0; i < table->equations->len; i++)
        g_string_append_printf(text, "%s%s", i ? " /\\ " : "",
                               (const char *)table->equations->pdata[i]);
    return g_string_free(g_string_append(text, ")\n"), FALSE);
}

Table table_begin(const Instance *instance, const Target *target)
{
    Table table = {instance, target, arena_new(), .initial = g_ptr_array_new_with_free_func(g_free),
                   .equations = g_ptr_array_new_with_free_func(g_free)};
    list_locations(&table);
    for (unsigned t = 0; t < instance->context->thread_count; t++) {
        const Placement *placement = &instance->context->threads[t].placement;
        table.columns[t] = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(table.columns[t], target->thread_heading
                                              ? target->thread_heading(t, placement)
                                              : g_strdup_printf("P%u", t));
    }
    return table;
}

void table_clear(Table *table)
{
    for (unsigned t = 0; t < table->instance->context->thread_count; t++)
        g_ptr_array_unref(table->columns[t]);
    g_ptr_array_unref(table->initial);
    g_ptr_array_unref(table->equations);
    arena_free(table->arena);
}

char *instance_write_table(const Instance *instance, const Subject *subject, Partners *partners,
                           const char *title, GError **error)
{
    g_auto(Table) table = table_begin(instance, subject->lowered->target);
    for (unsigned t = 0; t < instance->context->thread_count; t++) {
        const ContextThread *thread = &instance->context->threads[t];
        for (unsigned i = 0; i < thread->count; i++) {
            Listing listing = {.thread = t, .index = i};
            if (!(thread->steps[i].is_call ? list_function(&table, subject, listing, error)
                                           : list_move(&table, partners, listing, error)))
                return NULL;
        }
    }
    return table_finish(&table, title);
}
