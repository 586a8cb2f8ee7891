/* A draft as a table of assembly, or of one of the dialects that look like it. */
#include "compare/write.h"

typedef struct {
    const Writing *writing;
    EventWriter events;
    /* By step: the register of what it reads. */
    RegisterSet results[MAX_DRAFT_STEPS];
    /* What the next event of the thread has a control dependency on. */
    RegisterSet control;
} Writer;

static RegisterSet registers_of(const RegisterSet *registers, unsigned chosen)
{
    RegisterSet set = 0;
    for (int i = -1; (i = g_bit_nth_lsf(chosen, i)) >= 0;)
        set |= registers[i];
    return set;
}

static const char *number(const Writer *writer, unsigned value)
{
    return arena_printf(writer->events.arena, "%u", value);
}

/* A processor has no races to keep away, so its guard is only the dependency that a branch gives.
 */
static void write_guards(Writer *writer, const DraftStep *step)
{
    const char *guard = writer->writing->language->guard;
    if (!guard) {
        writer->control |= registers_of(writer->results, step->guards);
        return;
    }
    g_autoptr(GString) code = g_string_new(guard);
    g_string_replace(code, "{t}", number(writer, step->thread), 0);
    for (int i = -1; (i = g_bit_nth_lsf(step->guards, i)) >= 0;)
        event_writer_add_code(
            &writer->events, code->str,
            &(WrittenEvent){.read = number(writer, writer->writing->draft->steps[i].read)},
            writer->results[i]);
}

static bool write_step(Writer *writer, unsigned index, GError **error)
{
    const DraftStep *step = &writer->writing->draft->steps[index];
    const Code *code = &step->instruction->codes[writer->writing->side];
    write_guards(writer, step);
    writer->control |= registers_of(writer->results, step->links[LINK_CTRL]);
    RegisterSet own[MAX_PARTS] = {0};
    for (unsigned i = 0; i < code->count; i++) {
        const Part *part = &code->parts[i];
        WrittenEvent event = {
            part->code,
            part->kind,
            draft_location_name(step->location),
            number(writer, step->written),
            number(writer, step->read),
            code->scope,
            registers_of(writer->results, step->links[LINK_ADDR]) |
                registers_of(own, part->depends_on[LINK_ADDR]),
            registers_of(writer->results, step->links[LINK_DATA]) |
                registers_of(own, part->depends_on[LINK_DATA]),
            writer->control | registers_of(own, part->depends_on[LINK_CTRL]),
            !step->is_observed,
        };
        if (!event_writer_add(&writer->events, &event, &own[i], error))
            return false;
        if (part->kind == OPERATION_LOAD || part->kind == OPERATION_EXCHANGE)
            writer->results[index] = own[i];
    }
    writer->control |= registers_of(own, code->exit_control);
    return true;
}

static bool write_thread(Writer *writer, unsigned thread, GPtrArray *column, GError **error)
{
    const Draft *draft = writer->writing->draft;
    g_ptr_array_add(column, g_strdup_printf("P%u", thread));
    event_writer_begin_thread(&writer->events, thread, column);
    writer->control = 0;
    bool has_guard = false;
    for (unsigned i = 0; i < draft->step_count; i++) {
        if (draft->steps[i].thread != thread)
            continue;
        if (!write_step(writer, i, error))
            return false;
        has_guard |= draft->steps[i].guards != 0;
    }
    if (has_guard && writer->writing->language->guard)
        g_ptr_array_add(column, g_strdup_printf("End%u:", thread));
    return true;
}

char *write_columns(const Writing *writing, GError **error)
{
    const Draft *draft = writing->draft;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) initial = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) equations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Writer writer = {writing, {writing->language->syntax, arena, initial, equations}};
    for (unsigned location = 0; location < draft->location_count; location++)
        g_ptr_array_add(initial, g_strdup_printf("%s=0", draft_location_name(location)));
    for (unsigned thread = 0; thread < draft->thread_count; thread++) {
        g_ptr_array_add(columns, g_ptr_array_new_with_free_func(g_free));
        if (!write_thread(&writer, thread, columns->pdata[thread], error))
            return NULL;
    }
    return write_table(writing, writing->language->header, initial, columns, equations);
}
