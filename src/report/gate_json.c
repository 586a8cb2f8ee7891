#include "report/gate_report.h"

#include <jansson.h>

/* Does nothing if `value` is NULL. */
static void set_text(json_t *object, const char *key, const char *value)
{
    g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
    if (valid)
        json_object_set_new(object, key, json_string(valid));
}

static void set_values(json_t *object, const char *key, NamedValues values)
{
    json_t *named = json_object();
    for (unsigned i = 0; i < values.count; i++)
        set_text(named, values.items[i].name, values.items[i].value);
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
        set_text(object, "context", judgement->context);
        set_text(object, "placement", judgement->placement);
        set_values(object, "outcome", judgement->outcome);
        set_text(object, "axiom", judgement->axiom);
        set_text(object, "threads", judgement->context_threads);
    } else {
        set_values(object, "inputs", judgement->inputs);
        set_values(object, "source", judgement->source_results);
        set_values(object, "target", judgement->target_results);
    }
    set_text(object, "operations", judgement->source_operations);
    set_text(object, "emitted", judgement->emitted);
    return object;
}

static json_t *calls_json(const GArray *calls)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < calls->len; i++) {
        const WrapperCall *call = &g_array_index(calls, WrapperCall, i);
        json_t *object = json_object();
        for (unsigned j = 0; j < call->count; j++)
            set_text(object, call->selections[j].role, call->selections[j].name);
        json_array_append_new(list, object);
    }
    return list;
}

static void set_judgement(json_t *object, const Judgement *judgement)
{
    set_text(object, "bounds", judgement->bounds);
    if (judgement->verdict == VERDICT_UNSOUND) {
        set_text(object, "cause", judgement->cause);
        json_object_set_new(object, "counterexample", counterexample_json(judgement));
    }
    json_auto_t *notes = json_array();
    for (unsigned i = 0; i < judgement->notes->len; i++)
        json_array_append_new(notes, json_string(judgement->notes->pdata[i]));
    if (json_array_size(notes))
        json_object_set(object, "notes", notes);
}

char *ruling_json(const Ruling *ruling)
{
    const Judgement *judgement = ruling->judgement;
    const MatrixOperation *operation = ruling->item->operation;
    json_auto_t *object = json_pack("{si}", "schema", 1);
    set_text(object, "file", ruling->workload->name);
    set_text(object, "function", ruling->function);
    set_text(object, "target", ruling->workload->target->name);
    if (operation) {
        json_object_set_new(object, "operation", operation_json(operation));
        set_text(object, "result", result_use_name(operation->result));
        set_text(object, "constant", operation->constant);
    }
    set_text(object, "verdict", ruled_name(ruling->verdict));
    set_text(object, "kind", ruling_kind(ruling));
    json_object_set_new(object, "contexts", json_integer(judgement ? judgement->contexts : 0));
    set_text(object, "reason", ruling->reason);
    set_text(object, "baseline", standing_name(ruling->standing));
    if (judgement)
        set_judgement(object, judgement);
    if (ruling->failing_calls)
        json_object_set_new(object, "failing", calls_json(ruling->failing_calls));
    set_text(object, "caveat", ruling->workload->target->caveat);
    g_autofree char *line = json_dumps(object, JSON_COMPACT);
    return g_strconcat(line, "\n", NULL);
}
