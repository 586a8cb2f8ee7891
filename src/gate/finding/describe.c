#include "gate/finding/describe.h"

#include "lang/llvm/debug_info.h"

#include <inttypes.h>

const char *describe_line(Judgement *judgement, Position position)
{
    if (!position.source)
        return "";
    g_autofree char *line = position_line_text(position);
    GString *text = g_string_new(NULL);
    for (const char *c = g_strstrip(line); *c; c++) {
        if (!g_ascii_isspace(*c) || !g_ascii_isspace(c[1]))
            g_string_append_c(text, g_ascii_isspace(*c) ? ' ' : *c);
    }
    g_autofree char *tidy = g_string_free(text, FALSE);
    return arena_strdup(judgement->arena, tidy);
}

const char *describe_source_line(Judgement *judgement, const Pair *pair, Position position)
{
    const char *text = describe_line(judgement, position);
    const char *origin = ir_source_line(pair->subject->module, position);
    if (!origin)
        return text;
    g_autoptr(GRegex) reference = g_regex_new(", !dbg !\\d+", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(reference, text, -1, 0, "", 0, NULL);
    return arena_printf(judgement->arena, "%s ; %s", bare, origin);
}

const char *describe_operation(Judgement *judgement, const Pair *pair, const Step *step)
{
    for (unsigned i = 0; !step && i < side_step_count(&pair->source); i++) {
        const Step *own = side_step(&pair->source, i);
        if (ordering_is_atomic(own->instr->ordering) && own->kind != EVENT_FENCE)
            step = own;
    }
    if (!step)
        return "the function";
    const Instr *instr = step->instr;
    const char *size = step_bytes(pair, step) < 4 ? "sub-word " : "";
    const char *name = instr->kind == INSTR_LOAD               ? "load"
                       : instr->kind == INSTR_STORE            ? "store"
                       : instr->failure_ordering != ORDER_NONE ? "cmpxchg"
                                                               : "read-modify-write";
    if (ir_rmw_name(instr))
        name = arena_printf(judgement->arena, "atomicrmw %s", ir_rmw_name(instr));
    return arena_printf(judgement->arena, "%s%s", size, name);
}

const char *describe_step(Judgement *judgement, const Pair *pair, Sample *sample, const Step *step)
{
    return arena_printf(judgement->arena, "a %s of i%u at 0x%" PRIx64,
                        step->kind == EVENT_READ ? "load" : "store", 8 * step_bytes(pair, step),
                        (uint64_t)sample_value(sample, step->address));
}

void judgement_fail(Judgement *judgement, FaultKind kind, const char *cause, const char *reason)
{
    judgement->verdict = VERDICT_UNSOUND;
    judgement->kind = kind;
    judgement->cause = arena_strdup(judgement->arena, cause);
    judgement->reason = arena_strdup(judgement->arena, reason);
}

void judgement_give_up(Judgement *judgement, const GError *error)
{
    g_autofree char *reason = error_reason(error);
    judgement->verdict = VERDICT_UNKNOWN;
    judgement->reason = arena_strdup(judgement->arena, reason);
}

void named_values_add(Judgement *judgement, NamedValues *values, const char *name,
                      const char *value)
{
    NamedValue *items = ARENA_NEW(judgement->arena, NamedValue, values->count + 1);
    for (unsigned i = 0; i < values->count; i++)
        items[i] = values->items[i];
    items[values->count++] =
        (NamedValue){arena_strdup(judgement->arena, name), arena_strdup(judgement->arena, value)};
    values->items = items;
}
