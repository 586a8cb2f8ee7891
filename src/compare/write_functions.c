/* A draft with a function for each thread, in C or in LLVM IR. A source model counts only the
 * dependencies that no compiler could remove, so each one here is real. */
#include "compare/write.h"

#include <string.h>

/* No write stores so much, so an address that is moved only past this value stays where it is. */
enum { BEYOND_VALUES = 99 };

typedef struct {
    const Writing *writing;
    const Draft *draft;
    bool is_ir;
    Arena *arena;
    GString *text;
    GPtrArray *equations;
    /* By step: the number of its register. */
    unsigned registers[MAX_DRAFT_STEPS];
    /* These three count within the thread. */
    unsigned register_count;
    unsigned temporaries;
    unsigned branches;
} Writer;

static void add_line(const Writer *writer, const char *line)
{
    int depth = 1 + (writer->is_ir ? 0 : (int)writer->branches);
    g_string_append_printf(writer->text, "%*s%s\n", 2 * depth, "", line);
}

/* Adds an instruction of IR, and returns its result. */
static const char *compute(Writer *writer, const char *instruction)
{
    const char *name = arena_printf(writer->arena, "%%t%u", writer->temporaries++);
    add_line(writer, arena_printf(writer->arena, "%s = %s", name, instruction));
    return name;
}

static void write_branch(Writer *writer, unsigned source)
{
    unsigned tested = writer->registers[source];
    unsigned value = writer->draft->steps[source].read;
    if (writer->is_ir) {
        const char *holds =
            compute(writer, arena_printf(writer->arena, "icmp eq i32 %%r%u, %u", tested, value));
        g_string_append_printf(writer->text, "  br i1 %s, label %%then%u, label %%end\nthen%u:\n",
                               holds, writer->branches, writer->branches);
    } else {
        add_line(writer, arena_printf(writer->arena, "if (r%u == %u) {", tested, value));
    }
    writer->branches++;
}

/* The sum of the registers that it depends on, and of what they lack of the value in the outcome.
 */
static const char *written_value(Writer *writer, const DraftStep *step)
{
    Arena *arena = writer->arena;
    const char *sum = NULL;
    int rest = (int)step->written;
    for (int i = -1; (i = g_bit_nth_lsf(step->links[LINK_DATA], i)) >= 0;) {
        const char *term =
            arena_printf(arena, writer->is_ir ? "%%r%u" : "r%u", writer->registers[i]);
        rest -= (int)writer->draft->steps[i].read;
        sum = !sum            ? term
              : writer->is_ir ? compute(writer, arena_printf(arena, "add i32 %s, %s", sum, term))
                              : arena_printf(arena, "%s + %s", sum, term);
    }
    if (!sum || !rest)
        return sum ? sum : arena_printf(arena, "%d", rest);
    return writer->is_ir ? compute(writer, arena_printf(arena, "add i32 %s, %d", sum, rest))
                         : arena_printf(arena, "%s %c %d", sum, rest < 0 ? '-' : '+', ABS(rest));
}

static const char *pointer_type(const Writer *writer, unsigned location)
{
    return writer->writing->language->pointers[draft_location_kind(writer->draft, location)];
}

static const char *address_in_ir(Writer *writer, const DraftStep *step)
{
    Arena *arena = writer->arena;
    const char *type = pointer_type(writer, step->location);
    const char *address = arena_printf(arena, "@%s", draft_location_name(step->location));
    for (int i = -1; (i = g_bit_nth_lsf(step->links[LINK_ADDR], i)) >= 0;) {
        const char *is_beyond = compute(writer, arena_printf(arena, "icmp eq i32 %%r%u, %d",
                                                             writer->registers[i], BEYOND_VALUES));
        const char *offset = compute(writer, arena_printf(arena, "zext i1 %s to i64", is_beyond));
        address = compute(
            writer, arena_printf(arena, "getelementptr i32, %s %s, i64 %s", type, address, offset));
    }
    return arena_printf(arena, "%s %s", type, address);
}

static const char *address_in_c(const Writer *writer, const DraftStep *step)
{
    const char *address = draft_location_name(step->location);
    for (int i = -1; (i = g_bit_nth_lsf(step->links[LINK_ADDR], i)) >= 0;)
        address = arena_printf(writer->arena, "(%s + (r%u == %d))", address, writer->registers[i],
                               BEYOND_VALUES);
    return address;
}

static void write_step(Writer *writer, unsigned index)
{
    const DraftStep *step = &writer->draft->steps[index];
    for (int i = -1; (i = g_bit_nth_lsf(step->links[LINK_CTRL] | step->guards, i)) >= 0;)
        write_branch(writer, (unsigned)i);
    g_autoptr(GString) line =
        g_string_new(step->instruction->codes[writer->writing->side].parts[0].code);
    if (step->instruction->kind != OPERATION_FENCE)
        g_string_replace(line, "{x}",
                         writer->is_ir ? address_in_ir(writer, step) : address_in_c(writer, step),
                         0);
    g_string_replace(line, "{n}", written_value(writer, step), 0);
    g_string_replace(line, "{e}", arena_printf(writer->arena, "%u", step->read), 0);
    unsigned number = writer->registers[index] = writer->register_count;
    writer->register_count +=
        g_string_replace(line, "{r}", arena_printf(writer->arena, "r%u", number), 0) > 0;
    add_line(writer, line->str);
    if (step->is_observed)
        g_ptr_array_add(writer->equations,
                        g_strdup_printf("%u:r%u=%u", step->thread, number, step->read));
}

static void write_parameters(const Writer *writer, unsigned thread)
{
    const Draft *draft = writer->draft;
    unsigned used = 0;
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++) {
        if (step->thread == thread && step->instruction->kind != OPERATION_FENCE)
            used |= 1U << step->location;
    }
    const char *separator = "";
    for (int i = -1; (i = g_bit_nth_lsf(used, i)) >= 0; separator = ", ")
        g_string_append_printf(writer->text, "%s%s%s", separator, pointer_type(writer, (unsigned)i),
                               draft_location_name((unsigned)i));
}

static void write_thread(Writer *writer, unsigned thread)
{
    writer->register_count = writer->temporaries = writer->branches = 0;
    g_string_append_printf(writer->text, writer->is_ir ? "define void @P%u(" : "P%u(", thread);
    if (!writer->is_ir)
        write_parameters(writer, thread);
    g_string_append(writer->text, ") {\n");
    for (unsigned i = 0; i < writer->draft->step_count; i++) {
        if (writer->draft->steps[i].thread == thread)
            write_step(writer, i);
    }
    if (writer->is_ir)
        g_string_append(writer->text,
                        writer->branches ? "  br label %end\nend:\n  ret void\n" : "  ret void\n");
    while (!writer->is_ir && writer->branches > 0) {
        writer->branches--;
        add_line(writer, "}");
    }
    g_string_append(writer->text, "}\n");
}

static void write_locations(const Writer *writer)
{
    if (!writer->is_ir)
        g_string_append(writer->text, "{}\n");
    for (unsigned location = 0; writer->is_ir && location < writer->draft->location_count;
         location++)
        g_string_append_printf(writer->text, "@%s =%s global i32 0\n",
                               draft_location_name(location),
                               pointer_type(writer, location) + strlen("ptr"));
}

char *write_functions(const Writing *writing)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) equations = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {writing, writing->draft,     writing->language->layout == LAYOUT_IR,
                     arena,   g_string_new(NULL), equations};
    write_opening(writer.text, writing, writing->language->header);
    write_locations(&writer);
    for (unsigned thread = 0; thread < writing->draft->thread_count; thread++)
        write_thread(&writer, thread);
    write_closing(writer.text, writing, equations);
    return g_string_free(writer.text, FALSE);
}
