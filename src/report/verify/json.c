#include "report/verify/report.h"

#include "report/json.h"
#include "verify/names.h"

static json_t *line_for(const char *path, const char *model, const char *status)
{
    json_t *line = json_pack("{si}", "schema", JSON_SCHEMA);
    json_set_text(line, "file", path);
    json_set_text(line, "model", model);
    json_set_text(line, "status", status);
    return line;
}

static void set_unless_empty(json_t *object, const char *key, const char *text)
{
    json_set_text(object, key, *text ? text : NULL);
}

static json_t *step_json(Arena *arena, const TraceStep *step, unsigned index)
{
    json_t *object = json_pack("{si}", "step", index + 1);
    json_set_text(object, "thread", step->thread);
    set_unless_empty(object, "at", name_line(arena, step->line));
    json_set_text(object, "operation", step->operation);
    set_unless_empty(object, "place", step->place);
    set_unless_empty(object, "value", step->value);
    set_unless_empty(object, "ordering", step->ordering);
    if (step->reads)
        json_object_set_new(object, "from",
                            step->source == NO_INDEX ? json_null()
                                                     : json_integer(step->source + 1));
    json_object_set_new(object, "matters", json_boolean(step->matters));
    json_object_set_new(object, "at_fault", json_boolean(step->is_at_fault));
    return object;
}

static json_t *rewritings_json(Arena *arena, const GArray *rewritings,
                               Rewriting (*before)(const LineSite *site))
{
    json_t *all = json_array();
    for (unsigned i = 0; i < rewritings->len; i++) {
        const Rewriting *rewriting = &g_array_index(rewritings, Rewriting, i);
        Rewriting from = before(rewriting->site);
        json_t *object = json_object();
        json_set_text(object, "at", name_line(arena, rewriting->site->line));
        json_set_text(object, "operation", site_kind_name(rewriting->site));
        json_set_text(object, "from", rewriting_name(arena, &from));
        json_set_text(object, "to", rewriting_name(arena, rewriting));
        if (rewriting->scope) {
            json_set_text(object, "from_scope", scope_name(rewriting->site->written_scope));
            json_set_text(object, "to_scope", scope_name(rewriting->scope));
        }
        json_array_append_new(all, object);
    }
    return all;
}

static json_t *fault_json(Arena *arena, const Verification *verification)
{
    const FaultReport *fault = verification->fault;
    json_t *object = json_object(), *trace = json_array();
    json_set_text(object, "kind", fault->kind);
    json_set_text(object, "message", fault->message);
    json_set_text(object, "at",
                  fault->line.number ? name_line(arena, fault->line) : verification->path);
    json_object_set_new(object, "missing_orderings",
                        rewritings_json(arena, fault->missing_orderings, site_as_run));
    if (verification->code->launch)
        json_object_set_new(object, "wider_scopes",
                            rewritings_json(arena, fault->wider_scopes, site_as_run));
    json_set_text(object, "advice", fault->advice);
    json_object_set_new(object, "replayed", json_boolean(fault->was_replayed));
    for (unsigned i = 0; i < fault->trace->len; i++)
        json_array_append_new(trace,
                              step_json(arena, &g_array_index(fault->trace, TraceStep, i), i));
    json_object_set_new(object, "trace", trace);
    return object;
}

static json_t *buffering_races_json(Arena *arena, const GArray *races)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < races->len; i++) {
        const BufferingRace *race = &g_array_index(races, BufferingRace, i);
        json_t *object = json_object();
        json_set_text(object, "read", name_line(arena, race->read));
        json_set_text(object, "write", name_line(arena, race->write));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *program_json(const ProgramResult *result)
{
    g_autoptr(Arena) arena = arena_new();
    const Verification *verification = result->verification;
    const WeakestOrderings *weakest = result->weakest;
    VerifiedStatus status = program_result_status(result);
    json_t *line = line_for(verification->path, verification->options.model->name,
                            verified_status_name(status));
    if (weakest) {
        json_object_set_new(line, "safe_as_written", json_boolean(weakest->is_safe_as_written));
        json_object_set_new(line, "weakest",
                            weakest->is_safe
                                ? rewritings_json(arena, weakest->choice, site_as_written)
                                : json_null());
    } else {
        json_object_set_new(line, "executions",
                            json_integer((json_int_t)verification->exploration.executions));
        json_object_set_new(line, "blocked",
                            json_integer((json_int_t)verification->exploration.blocked));
    }
    if (status == VERIFIED_BOUNDED)
        json_set_text(line, "cut_at", name_line(arena, program_result_cut(result)->line));
    json_object_set_new(line, "omits_load_buffering",
                        json_boolean(verification->omits_load_buffering));
    json_object_set_new(line, "load_buffering",
                        buffering_races_json(arena, verification->buffering_races));
    json_object_set_new(line, "widens_atomics", json_boolean(verification->widens_atomics));
    json_object_set_new(line, "fault",
                        verification->fault ? fault_json(arena, verification) : json_null());
    return line;
}

json_t *program_json_error(const char *path, const char *model, const GError *error)
{
    json_t *line = line_for(path, model, "error");
    g_autofree char *message = error_summary(error);
    json_set_text(line, "message", message);
    return line;
}
