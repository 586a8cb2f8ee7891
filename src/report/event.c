#include "report/event.h"

#include "lang/c/linux/linux.h"

#include <inttypes.h>
#include <string.h>

enum { LETTERS = 26, MAX_NAME = 32, MAX_INSTRUCTION = 72, MAX_DECIMAL = 1 << 20 };

/* The tags that source_identity_mapping makes of an ordering. */
static const struct {
    const char *tag;
    Ordering ordering;
} ordering_tags[] = {
    {"NA", ORDER_NON_ATOMIC}, {"UNORD", ORDER_UNORDERED}, {"RLX", ORDER_MONOTONIC},
    {"ACQ", ORDER_ACQUIRE},   {"REL", ORDER_RELEASE},     {"ACQ_REL", ORDER_ACQ_REL},
    {"SC", ORDER_SEQ_CST},
};

const char *abridge(Arena *arena, const char *text, unsigned limit)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    bool is_long = g_utf8_strlen(valid, -1) > limit;
    unsigned room = is_long ? limit - (unsigned)strlen("...") : limit;
    for (const char *at = valid; *at && room > 0; at = g_utf8_next_char(at), room--) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(line, g_unichar_isprint(character) ? character : ' ');
    }
    return arena_printf(arena, "%s%s", line->str, is_long ? "..." : "");
}

static const char *describe_value(Arena *arena, const Execution *execution, const Event *event)
{
    const Program *program = execution->graph->program;
    Bits bits = execution->values[event->value];
    unsigned width = term_width(execution->graph->terms, event->value);
    const Object *pointee = program_object_at(program, bits);
    if (pointee && pointee->address == bits && width >= 32)
        return arena_printf(arena, "&%s", abridge(arena, pointee->name, MAX_NAME));
    SignedBits value = signed_bits(bits, width);
    if (value > -MAX_DECIMAL && value < MAX_DECIMAL)
        return arena_printf(arena, "%" PRId64, (int64_t)value);
    return arena_printf(arena, "0x%s", bits_digits(bits, 16).text);
}

static const char *describe_action(Arena *arena, const Execution *execution, const Event *event)
{
    if (event->kind == EVENT_FENCE)
        return event->instr->kind == INSTR_BARRIER ? "barrier" : "fence";
    const char *place =
        execution_place_name(arena, execution, (unsigned)(event - execution->graph->events));
    return arena_printf(arena, "%c %s=%s", event->kind == EVENT_READ ? 'R' : 'W',
                        abridge(arena, place, MAX_NAME), describe_value(arena, execution, event));
}

typedef struct {
    bool is_ir;
    /* Where every atomic has system scope, or all memory is global, saying so would be noise. */
    bool names_scopes;
    bool names_spaces;
} Manner;

bool program_is_ir(const Program *program)
{
    g_autoptr(GError) error = NULL;
    const Dialect *dialect = program->source ? dialect_of(program->source, &error) : NULL;
    return !dialect || !dialect->headers;
}

static Manner choose_manner(const Execution *execution)
{
    Manner manner = {.is_ir = program_is_ir(execution->graph->program)};
    FOR_EACH_MEMBER (event, execution->executed) {
        Scope scope = execution_scope(execution, event);
        manner.names_scopes |= scope != SCOPE_NONE && scope != SCOPE_SYSTEM;
        manner.names_spaces |=
            execution->graph->events[event].kind != EVENT_FENCE &&
            execution_has_tag(execution, event, g_quark_from_static_string("LOCAL"));
    }
    return manner;
}

/* NULL if the tag is no ordering. */
static const char *describe_ordering(const char *tag, Manner manner)
{
    for (size_t index = 0; index < G_N_ELEMENTS(ordering_tags); index++) {
        Ordering ordering = ordering_tags[index].ordering;
        if (g_str_equal(tag, ordering_tags[index].tag))
            return manner.is_ir ? ordering_name(ordering) : ordering_name_in_c(ordering);
    }
    return NULL;
}

/* For an instruction that has an ordering, which comes first. */
static void add_source_tag(GPtrArray *words, const char *tag, Manner manner)
{
    static const char *const unspoken[] = {"A", "RMW", "NAL", "BARRIER", NULL};
    bool is_space = g_str_equal(tag, "GLOBAL") || g_str_equal(tag, "LOCAL");
    const char *ordering = describe_ordering(tag, manner);
    if (ordering)
        g_ptr_array_insert(words, 0, g_strdup(ordering));
    else if (is_space ? manner.names_spaces : !g_strv_contains(unspoken, tag))
        g_ptr_array_add(words, g_ascii_strdown(tag, -1));
}

static void add_kernel_tag(GPtrArray *words, const char *tag)
{
    static const char *const unspoken[] = {"RMW", "ARITHMETIC", "SRCU", "OBSERVED", "GLOBAL", NULL};
    static const char *const spoken[][2] = {
        {"LKR", "lock"}, {"LKW", "lock"}, {"UL", "unlock"}, {"LF", "failed lock"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spoken); i++)
        tag = g_str_equal(tag, spoken[i][0]) ? spoken[i][1] : tag;
    if (!g_strv_contains(unspoken, tag))
        g_ptr_array_add(words, g_ascii_strdown(tag, -1));
}

/* Tags are read from the execution, not the instruction: a sweep or a mapping changes them. */
static const char *describe_qualities(Arena *arena, const Execution *execution, unsigned index,
                                      Manner manner)
{
    const Event *event = &execution->graph->events[index];
    Scope scope = execution_scope(execution, index);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    bool is_source = event->instr->ordering != ORDER_NONE;
    for (const GuardedTag *tag = event->tags; tag < event->tags + event->tag_count; tag++) {
        const char *name = g_quark_to_string(tag->tag);
        if (!execution->values[tag->condition] || g_str_equal(name, scope_tag_name(scope)))
            continue;
        if (execution->graph->program->vocabulary == &linux_vocabulary)
            add_kernel_tag(words, name);
        else if (is_source)
            add_source_tag(words, name, manner);
        else
            g_ptr_array_add(words, g_strdup(name));
    }
    if (scope != SCOPE_NONE && (manner.names_scopes || !is_source))
        g_ptr_array_add(words, g_strdup(scope_name(scope)));
    g_ptr_array_add(words, NULL);
    g_autofree char *text = g_strjoinv(", ", (char **)words->pdata);
    return arena_strdup(arena, text);
}

/* Up to the end of the statement, or of the thread's column. */
static const char *quote_instruction(Arena *arena, Position position)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int depth = 0;
    for (const char *at = position.source->text + position.offset;
         *at && !strchr("\n;", *at) && text->len <= (size_t)4 * MAX_INSTRUCTION; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth < 0 || (depth == 0 && *at == '|'))
            break;
        if (!g_ascii_isspace(*at) || (text->len && !g_ascii_isspace(at[-1])))
            g_string_append_c(text, *at);
    }
    return abridge(arena, g_strchomp(text->str), MAX_INSTRUCTION);
}

const EventWords *describe_events(Arena *arena, const Execution *execution)
{
    const Graph *graph = execution->graph;
    Manner manner = choose_manner(execution);
    EventWords *all = ARENA_NEW(arena, EventWords, graph->event_count);
    unsigned count = 0;
    FOR_EACH_MEMBER (index, execution->executed) {
        const Event *event = &graph->events[index];
        EventWords *words = &all[index];
        *words = (EventWords){"init", describe_action(arena, execution, event), "", ""};
        if (!event->instr)
            continue;
        words->name = count < LETTERS ? arena_printf(arena, "%c", 'a' + count)
                                      : arena_printf(arena, "e%u", count + 1);
        count++;
        words->qualities = describe_qualities(arena, execution, index, manner);
        if (event->instr->position.source) {
            /* In a sweep, the text would show an ordering that the event does not have. */
            if (graph->site_count == 0)
                words->instruction = quote_instruction(arena, event->instr->position);
            words->line = position_line(event->instr->position);
        }
    }
    return all;
}
