#include "report/gate/report.h"

#include "report/json.h"

static void set_values(json_t *object, const char *key, NamedValues values)
{
    json_t *named = json_object();
    for (unsigned i = 0; i < values.count; i++)
        json_set_text(named, values.items[i].name, values.items[i].value);
    json_object_set_new(object, key, named);
}

static json_t *operation_json(const MatrixOperation *operation)
{
    g_autofree char *ordering = operation_ordering(operation);
    return json_pack("{ss ss ss ss si}", "op", operation_name(operation), "type", operation->type,
                     "ordering", ordering, "scope", scope_name(operation->scope), "addrspace",
                     (int)operation->address_space);
}

static json_t *counterexample_json(const Judgement *judgement)
{
    json_t *object = json_object();
    if (judgement->context) {
        json_set_text(object, "context", judgement->context);
        json_set_text(object, "placement", judgement->placement);
        set_values(object, "outcome", judgement->outcome);
        json_set_text(object, "axiom", judgement->axiom);
        json_set_text(object, "threads", judgement->context_threads);
    } else {
        set_values(object, "inputs", judgement->inputs);
        set_values(object, "source", judgement->source_results);
        set_values(object, "target", judgement->target_results);
    }
    json_set_text(object, "operations", judgement->source_operations);
    json_set_text(object, "emitted", judgement->emitted);
    return object;
}

static json_t *calls_json(const GArray *calls)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < calls->len; i++) {
        const WrapperCall *call = &g_array_index(calls, WrapperCall, i);
        json_t *object = json_object();
        for (unsigned j = 0; j < call->count; j++)
            json_set_text(object, call->selections[j].role, call->selections[j].name);
        json_array_append_new(list, object);
    }
    return list;
}

static void set_judgement(json_t *object, const Judgement *judgement)
{
    json_set_text(object, "bounds", judgement->bounds);
    if (judgement->finished)
        json_object_set_new(object, judgement->verdict == VERDICT_SOUND ? "proved" : "finished",
                            json_integer(judgement->finished));
    if (judgement->feature)
        json_object_set_new(object, "features", json_pack("[s]", judgement->feature));
    if (judgement->verdict == VERDICT_UNSOUND) {
        json_set_text(object, "cause", judgement->cause);
        json_object_set_new(object, "counterexample", counterexample_json(judgement));
    }
    json_auto_t *notes = json_array();
    for (unsigned i = 0; i < judgement->notes->len; i++) {
        g_autofree char *note = g_utf8_make_valid(judgement->notes->pdata[i], -1);
        json_array_append_new(notes, json_string(note));
    }
    if (json_array_size(notes))
        json_object_set(object, "notes", notes);
}

char *case_result_json(const CaseResult *result)
{
    const Judgement *judgement = result->judgement;
    const MatrixOperation *operation = result->item->operation;
    json_auto_t *object = json_pack("{si}", "schema", JSON_SCHEMA);
    json_set_text(object, "file", result->item->input->name);
    json_set_text(object, "function", result->function);
    if (result->item->demangled)
        json_set_text(object, "demangled", result->item->demangled);
    if (result->source_line)
        json_set_text(object, "at", result->source_line);
    json_set_text(object, "target", result->workload->target->name);
    if (operation) {
        json_object_set_new(object, "operation", operation_json(operation));
        json_set_text(object, "result", result_use_name(operation->result));
        json_set_text(object, "constant", operation->constant);
    }
    json_set_text(object, "verdict", verdict_name(result->verdict));
    json_set_text(object, "kind", case_result_kind(result));
    json_object_set_new(object, "contexts", json_integer(judgement ? judgement->contexts : 0));
    json_set_text(object, "reason", result->reason);
    json_set_text(object, "baseline", baseline_status_name(result->baseline_status));
    if (judgement)
        set_judgement(object, judgement);
    if (result->failing_calls)
        json_object_set_new(object, "failing", calls_json(result->failing_calls));
    json_set_text(object, "caveat", result->workload->target->caveat);
    return json_line(object);
}
