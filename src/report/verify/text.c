#include "report/verify/report.h"

#include "report/text/columns.h"
#include "verify/names.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_QUOTED = 96, MAX_CALLERS = 6, MAX_ROWS = 40 };

VerifiedStatus program_result_status(const ProgramResult *result)
{
    return result->weakest && !result->verification->fault ? result->weakest->status
                                                           : result->verification->status;
}

const char *verified_status_name(VerifiedStatus status)
{
    static const char *const names[] = {"complete", "bounded", "timeout", "partial"};
    return names[status];
}

const Action *program_result_cut(const ProgramResult *result)
{
    return result->weakest ? &result->weakest->cut : &result->verification->exploration.cut;
}

const char *trace_step_text(Arena *arena, const TraceStep *step)
{
    const char *link = !*step->value                 ? ""
                       : !*step->place               ? " "
                       : strstr(step->value, " -> ") ? ": "
                                                     : " = ";
    return arena_printf(arena, "%s%s%s%s%s", step->operation, *step->place ? " " : "", step->place,
                        link, step->value);
}

static void append_source_line(GString *out, Arena *arena, CodeLine line)
{
    g_autoptr(Source) source = line.number && g_file_test(line.file, G_FILE_TEST_IS_REGULAR)
                                   ? source_peek(line.file)
                                   : NULL;
    if (!source || !source_require_text(source, NULL))
        return;
    g_autofree char *text = position_line_text(position_at(source, line.number, 1));
    g_string_append_printf(out, "  %6u | %s\n", line.number,
                           abridge(arena, g_strstrip(text), MAX_QUOTED));
}

static void append_involvement(GString *out, Arena *arena, const Involvement *involvement)
{
    g_string_append_printf(out, "  %s%s%s\n", involvement->text,
                           involvement->line.number ? ", at " : "",
                           name_line(arena, involvement->line));
    append_source_line(out, arena, involvement->line);
    const GArray *stack = involvement->stack;
    for (unsigned i = 1; i < MIN(stack->len, MAX_CALLERS + 1); i++) {
        const StackLine *caller = &g_array_index(stack, StackLine, i);
        g_string_append_printf(out, "           in %s, called at %s\n", caller[-1].function,
                               name_line(arena, caller->line));
    }
}

static void add_cells(GPtrArray *cells, const char *const *texts)
{
    for (; *texts; texts++)
        g_ptr_array_add(cells, (char *)*texts);
}

static const char *short_line(Arena *arena, CodeLine line)
{
    const char *slash = line.number ? strrchr(line.file, '/') : NULL;
    return name_line(arena, (CodeLine){slash ? slash + 1 : line.file, line.number});
}

/* Steps have the numbers of the whole trace, which the JSON and the picture share. */
static void append_trace(GString *out, Arena *arena, const FaultReport *fault)
{
    enum { COLUMNS = 6 };
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    unsigned count = 0;
    for (unsigned i = 0; i < fault->trace->len; i++)
        count += g_array_index(fault->trace, TraceStep, i).matters;
    for (unsigned i = 0, left = count; i < fault->trace->len; i++) {
        const TraceStep *step = &g_array_index(fault->trace, TraceStep, i);
        if (!step->matters || (left-- > MAX_ROWS && !step->is_at_fault))
            continue;
        const char *source = !step->reads || (!*step->value && step->source == NO_INDEX) ? ""
                             : step->source == NO_INDEX
                                 ? "initial value"
                                 : arena_printf(arena, "from %u", step->source + 1);
        add_cells(cells, (const char *const[]){
                             arena_printf(arena, "  %c%4u", step->is_at_fault ? '*' : ' ', i + 1),
                             step->thread, short_line(arena, step->line),
                             trace_step_text(arena, step), step->ordering, source, NULL});
    }
    if (!count)
        return;
    g_string_append_printf(out, "\nThe steps that matter, of %u:\n", fault->trace->len);
    columns_append(out, cells, COLUMNS);
}

static void append_rewriting(GString *out, Arena *arena, const Rewriting *from, const Rewriting *to)
{
    const char *at = to->scope ? "@" : "";
    g_string_append_printf(
        out, "  %s: %s%s%s -> %s%s%s (%s)\n", name_line(arena, to->site->line),
        rewriting_name(arena, from), at, to->scope ? scope_name(to->site->written_scope) : "",
        rewriting_name(arena, to), at, scope_name(to->scope), site_kind_name(to->site));
}

static void append_fault(GString *out, Arena *arena, const Verification *verification)
{
    const FaultReport *fault = verification->fault;
    g_string_append_printf(out, "%s: %s\n\n",
                           fault->line.number ? name_line(arena, fault->line) : verification->path,
                           fault->message);
    for (unsigned i = 0; i < fault->involvements->len; i++)
        append_involvement(out, arena, &g_array_index(fault->involvements, Involvement, i));
    append_trace(out, arena, fault);
    for (unsigned i = 0; i < fault->wider_scopes->len; i++) {
        const Rewriting *wider = &g_array_index(fault->wider_scopes, Rewriting, i);
        g_string_append(out, i ? "" : "\nThe scope that is too narrow, and one that would do:\n");
        append_rewriting(out, arena, wider, wider);
    }
    if (fault->advice)
        g_string_append_printf(out, "\n%s\n", fault->advice);
    if (fault->missing_orderings->len)
        g_string_append(out, "\nThe ordering that is missing, to rule out this execution:\n");
    else if (fault->sought_orderings && !fault->wider_scopes->len && !fault->advice)
        g_string_append(out, "\nNo stronger ordering rules out this execution.\n");
    for (unsigned i = 0; i < fault->missing_orderings->len; i++) {
        const Rewriting *missing = &g_array_index(fault->missing_orderings, Rewriting, i);
        Rewriting now = site_as_run(missing->site);
        append_rewriting(out, arena, &now, missing);
    }
    if (!fault->was_replayed)
        g_string_append(out, "\nThis execution is too large to be confirmed by a replay.\n");
    g_string_append_c(out, '\n');
}

static const char *bound_of(VerifiedStatus status)
{
    return status == VERIFIED_BOUNDED     ? " up to a bound"
           : status == VERIFIED_TIMED_OUT ? " so far"
                                          : "";
}

static void append_weakest(GString *out, Arena *arena, const ProgramResult *result)
{
    const WeakestOrderings *weakest = result->weakest;
    g_string_append_printf(out, "%s under %s: ", result->verification->path,
                           result->verification->options.model->name);
    if (!weakest->is_safe) {
        g_string_append(out, result->verification->fault ? "faulty even with seq_cst throughout\n"
                                                         : "no safe orderings so far\n");
        return;
    }
    g_autoptr(GString) changes = g_string_new(NULL);
    unsigned kept = 0;
    for (unsigned i = 0; i < weakest->choice->len; i++) {
        const Rewriting *chosen = &g_array_index(weakest->choice, Rewriting, i);
        Rewriting written = site_as_written(chosen->site);
        if (chosen->ordering != written.ordering ||
            chosen->failure_ordering != written.failure_ordering ||
            (chosen->scope && chosen->scope != chosen->site->written_scope))
            append_rewriting(changes, arena, &written, chosen);
        else
            kept++;
    }
    const char *bound = bound_of(weakest->status);
    if (!changes->len)
        g_string_append_printf(out, "no fault%s, and no ordering can be weaker\n", bound);
    else
        g_string_append_printf(
            out, "%s as written; the weakest orderings without one%s are\n%s  and %u as written\n",
            weakest->is_safe_as_written ? "no fault" : "a fault", bound, changes->str, kept);
}

void program_append_caveats(GString *out, const json_t *line)
{
    json_t *races = json_is_object(json_object_get(line, "fault"))
                        ? NULL
                        : json_object_get(line, "load_buffering");
    if (json_array_size(races))
        g_string_append_printf(out,
                               "Load buffering (a cycle in po | rf) was not fully explored, and %s "
                               "may allow it here:\n",
                               json_string_value(json_object_get(line, "model")));
    for (size_t i = 0; i < json_array_size(races); i++) {
        const char *read = "", *write = "";
        json_unpack(json_array_get(races, i), "{ssss}", "read", &read, "write", &write);
        g_string_append_printf(
            out, "  the read at %s may take the write at %s, to which it leads\n", read, write);
    }
    if (json_is_true(json_object_get(line, "widens_atomics")))
        g_string_append(
            out, "Atomics of different sizes overlap; each was taken to act on the widest.\n");
}

void program_append_clean(GString *out, const char *path, const char *model, VerifiedStatus status,
                          uint64_t executions)
{
    if (executions == 0 && status == VERIFIED_BOUNDED)
        g_string_append_printf(
            out, "%s under %s: undecided; no execution finishes within the bound\n", path, model);
    else
        g_string_append_printf(out, "%s under %s: no fault%s, in %" PRIu64 " execution%s\n", path,
                               model, bound_of(status), executions, executions == 1 ? "" : "s");
}

void program_append_text(GString *out, const ProgramResult *result)
{
    g_autoptr(Arena) arena = arena_new();
    const Verification *verification = result->verification;
    const char *model = verification->options.model->name;
    uint64_t count = verification->exploration.executions;
    Shard shard = verification->options.shard;
    if (verification->fault)
        append_fault(out, arena, verification);
    if (result->weakest)
        append_weakest(out, arena, result);
    else if (verification->fault)
        g_string_append_printf(out, "%s under %s: a fault (%s)\n", verification->path, model,
                               verification->fault->kind);
    else if (shard.count > 1)
        g_string_append_printf(
            out,
            "%s under %s: undecided until the shards are joined; shard %u/%u has "
            "no fault%s, in %" PRIu64 " execution%s\n",
            verification->path, model, shard.index + 1, shard.count, bound_of(verification->status),
            count, count == 1 ? "" : "s");
    else
        program_append_clean(out, verification->path, model, verification->status, count);
    json_auto_t *line = program_json(result);
    program_append_caveats(out, line);
}

void program_append_doubts(GString *out, const ProgramResult *result)
{
    g_autoptr(Arena) arena = arena_new();
    const Verification *verification = result->verification;
    const Action *cut = program_result_cut(result);
    if (registry_is_cooperative(verification->registry))
        g_string_append_printf(out,
                               "%s: warning: the kernel synchronises its whole grid, so every "
                               "group was taken to be resident\n",
                               verification->path);
    /* A sweep also runs orderings that it then rejects. */
    if (registry_has_failure_status(verification->registry) && !verification->fault &&
        !result->weakest)
        g_string_append_printf(
            out,
            "%s: warning: the program can exit with a status other than 0, which "
            "is not a fault; to make it one, use assert or abort\n",
            verification->path);
    if (verification->code->warning)
        g_string_append_printf(out, "%s: warning: %s\n", verification->path,
                               verification->code->warning);
    if (program_result_status(result) == VERIFIED_TIMED_OUT)
        g_string_append_printf(out, "%s: warning: --timeout ran out before all was explored\n",
                               verification->path);
    else if (program_result_status(result) == VERIFIED_BOUNDED)
        g_string_append_printf(out, "%s: warning: %s; faults may be missing\n",
                               cut->line.number ? name_line(arena, cut->line) : verification->path,
                               cut->message);
    else if (!result->weakest && !verification->fault && !verification->exploration.executions &&
             verification->status == VERIFIED_COMPLETE)
        g_string_append_printf(out, "%s: warning: " NO_EXECUTION_FINISHES "\n", verification->path);
}
