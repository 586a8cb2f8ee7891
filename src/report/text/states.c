#include "report/text/states.h"

#include "base/format.h"
#include "report/json.h"

/* A long listing repeats a few values, and formatting each anew would take longer than finding the
 * states did. */
enum { REMEMBERED_VALUES = 16 };

typedef struct {
    Bits value;
    const char *text;
    size_t length;
} Entry;

static void append_entry(GString *out, const Program *program, unsigned index, Bits value,
                         StateStyle style)
{
    const Observable *observable = program_observable(program, index);
    g_autofree char *text = program_format_value(program, observable, value);
    if (style == STATE_AS_HERD) {
        format_append(out, observable->object ? "[%s]=%s;" : "%s=%s;", observable->key, text);
        return;
    }
    json_append_text(out, observable->key);
    g_string_append_c(out, ':');
    json_append_text(out, text);
}

/* `memory` has REMEMBERED_VALUES entries for each observable, and their texts live in `arena`. */
static void append_state(GString *out, const Program *program, const State *state, StateStyle style,
                         Entry *memory, Arena *arena)
{
    if (style == STATE_AS_JSON)
        g_string_append_c(out, '{');
    size_t first = out->len;
    for (unsigned i = 0; i < state->value_count; i++) {
        if (!program_observable(program, i)->is_shown)
            continue;
        if (out->len > first)
            g_string_append_c(out, style == STATE_AS_JSON ? ',' : ' ');
        Bits value = state->values[i];
        Entry *entry = &memory[(size_t)i * REMEMBERED_VALUES + value % REMEMBERED_VALUES];
        if (entry->text && entry->value == value) {
            g_string_append_len(out, entry->text, (gssize)entry->length);
            continue;
        }
        size_t start = out->len;
        append_entry(out, program, i, value, style);
        if (!entry->text)
            *entry = (Entry){value, arena_strdup(arena, out->str + start), out->len - start};
    }
    if (style == STATE_AS_JSON)
        g_string_append_c(out, '}');
}

static Entry *memory_new(Arena *arena, const Program *program)
{
    return ARENA_NEW(arena, Entry, program->observables->len * REMEMBERED_VALUES);
}

void states_append(GString *out, const Outcomes *outcomes, StateStyle style, const char *separator)
{
    const Program *program = outcomes->graph->program;
    g_autoptr(Arena) arena = arena_new();
    Entry *memory = memory_new(arena, program);
    for (unsigned i = 0; i < outcomes->states->len; i++) {
        if (i > 0)
            g_string_append(out, separator);
        append_state(out, program, outcomes->states->pdata[i], style, memory, arena);
    }
}

char *state_text(const Program *program, const State *state)
{
    g_autoptr(Arena) arena = arena_new();
    GString *text = g_string_new(NULL);
    append_state(text, program, state, STATE_AS_HERD, memory_new(arena, program), arena);
    return g_string_free(text, FALSE);
}
