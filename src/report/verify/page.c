/* A fault's picture, and a program's part of a page. */
#include "report/verify/report.h"

#include "report/html/html.h"
#include "verify/names.h"

enum { MAX_WORDS = 40 };

static EventWords describe_half(Arena *arena, const TraceStep *step, unsigned number,
                                bool is_second)
{
    const char *ordering = *step->ordering ? arena_printf(arena, "%s, ", step->ordering) : "";
    return (EventWords){arena_printf(arena, "%u", number),
                        is_second ? "its write"
                                  : abridge(arena, trace_step_text(arena, step), MAX_WORDS),
                        is_second || !step->line.number
                            ? step->ordering
                            : arena_printf(arena, "%sline %u", ordering, step->line.number),
                        "", step->line.number};
}

bool program_picture(Arena *arena, const Verification *verification, Picture *picture)
{
    const FaultReport *fault = verification->fault;
    const Witness *witness = fault ? fault->witness : NULL;
    if (!witness)
        return false;
    EventWords *words = ARENA_NEW(arena, EventWords, witness->graph->event_count);
    for (unsigned event = 0; event < witness->graph->event_count; event++)
        words[event] = (EventWords){"init", "", "", ""};
    for (unsigned i = 0; i < fault->trace->len; i++) {
        const TraceStep *step = &g_array_index(fault->trace, TraceStep, i);
        uint32_t halves[] = {step->event, found_update_write(witness->finding, step->event)};
        for (size_t half = 0; half < G_N_ELEMENTS(halves); half++) {
            if (halves[half] != NO_INDEX && witness->events[halves[half]] != NO_EVENT)
                words[witness->events[halves[half]]] = describe_half(arena, step, i + 1, half);
        }
    }
    const char **threads = ARENA_NEW(arena, const char *, witness->program->threads->len);
    for (unsigned i = 0; i < witness->program->threads->len; i++)
        threads[i] = name_thread(&(Namer){arena, verification->code, .finding = witness->finding},
                                 witness->threads[i]);
    const Finding *finding = witness->finding;
    bool has_pair = finding->kind == FINDING_RACE && finding->second != NO_INDEX;
    unsigned *race = ARENA_NEW(arena, unsigned, 2);
    race[0] = has_pair ? witness->events[finding->first] : NO_EVENT;
    race[1] = has_pair ? witness->events[finding->second] : NO_EVENT;
    *picture = (Picture){
        arena_printf(arena, "%s under %s", verification->path, verification->options.model->name),
        fault->message,
        witness->execution,
        verification->options.model,
        .words = words,
        .thread_names = threads,
        .only_race = race};
    return true;
}

static Result result_of_program(const ProgramResult *result)
{
    static const Result by_status[] = {RESULT_SAFE, RESULT_BOUNDED, RESULT_UNDECIDED,
                                       RESULT_UNDECIDED};
    const FaultReport *fault = result->verification->fault;
    if (!fault)
        return by_status[program_result_status(result)];
    return g_str_equal(fault->kind, "race")   ? RESULT_RACE
           : g_str_equal(fault->kind, "hang") ? RESULT_HANG
                                              : RESULT_BAD_OUTCOME;
}

static void add_whole_trace(GString *html, Arena *arena, const FaultReport *fault)
{
    html_add(html, "<details class=text><summary>Every step</summary><pre class=steps>");
    for (unsigned i = 0; i < fault->trace->len; i++) {
        const TraceStep *step = &g_array_index(fault->trace, TraceStep, i);
        html_add(html, "%4u  %-9s %s  %s%s%s\n", i + 1, step->thread, name_line(arena, step->line),
                 trace_step_text(arena, step), *step->ordering ? ", " : "", step->ordering);
    }
    html_add(html, "</pre></details>\n");
}

bool section_add_program(Section *section, const ProgramResult *result, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    section->model_count++;
    section->has_result[result_of_program(result)] = true;
    html_add_result(section->entry, result_of_program(result));
    program_append_text(text, result);
    html_add_lines(section->body, "steps", text->str);
    Picture picture;
    DrawingTime time = {G_MAXINT64 / 2};
    if (program_picture(arena, result->verification, &picture) &&
        !html_add_picture(section->body, &picture, &time, error))
        return false;
    if (result->verification->fault)
        add_whole_trace(section->body, arena, result->verification->fault);
    return true;
}
