#include "gate/finding/describe_function.h"

#include "gate/finding/describe.h"

void quote_function(Judgement *judgement, const Pair *pair)
{
    g_autoptr(GString) operations = g_string_new(NULL);
    g_autoptr(GHashTable) quoted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        Position position = side_step(&pair->source, i)->instr->position;
        if (g_hash_table_add(quoted, GSIZE_TO_POINTER(position.offset)))
            g_string_append_printf(operations, "%s\n",
                                   describe_source_line(judgement, pair, position));
    }
    judgement->source_operations = arena_strdup(judgement->arena, operations->str);
    g_autofree char *emitted = pair->target->function_text(pair->subject->lowered->file,
                                                           pair->subject->function->signature.name);
    judgement->emitted = arena_strdup(judgement->arena, emitted ? emitted : "");
}

void measure_lowering(Judgement *judgement, const Pair *pair)
{
    const GPtrArray *instructions = pair->lowered.thread->instructions;
    judgement->first_offset = SIZE_MAX;
    for (unsigned i = 0; i < instructions->len; i++) {
        Position position = ((const Instr *)instructions->pdata[i])->position;
        if (position.source == pair->subject->lowered->source) {
            judgement->first_offset = MIN(judgement->first_offset, position.offset);
            judgement->last_offset = MAX(judgement->last_offset, position.offset);
        }
    }
}

void note_feature(Judgement *judgement, const Call *call)
{
    if (call->feature && judgement->verdict == VERDICT_UNSOUND)
        judgement_add_note(
            judgement,
            arena_printf(judgement->arena,
                         call->has_feature
                             ? "the processor is taken to have %s"
                             : "the processor is taken to lack %s, which would make a wide access "
                               "atomic; if it has that, say so with --features",
                         call->feature));
}

void note_finished_size(Judgement *judgement, unsigned size)
{
    judgement->finished = size;
    if (size > 0)
        judgement->reason = arena_printf(
            judgement->arena, "%s; the search finished up to --prove %u", judgement->reason, size);
}

const char *describe_bounds(const JudgeOptions *options, Judgement *judgement, const Tally *tally)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const Target *target = options->target;
    if (options->prove)
        g_string_assign(text, "on any threads");
    else
        g_string_printf(text, "up to %u threads", tally->max_threads);
    if (tally->retries >= 0)
        g_string_append_printf(text, ", %d %s", tally->retries,
                               tally->retries == 1 ? "retry" : "retries");
    if (judgement->verdict == VERDICT_SOUND && tally->coverage != RETRIES_NONE)
        g_string_append(text, tally->coverage == RETRIES_PROVED
                                  ? "; values for any number of retries"
                                  : "; values only within that bound");
    bool is_scoped =
        target->scopes[SCOPE_WORKGROUP] != NULL || (tally->levels & ~(1U << SCOPE_SYSTEM));
    const char *separator = "; placed across ";
    for (Scope level = SCOPE_WAVEFRONT; is_scoped && level < SCOPE_COUNT; level++) {
        if (tally->levels & 1U << level) {
            g_string_append_printf(text, "%s%s", separator, scope_name(level));
            separator = ", ";
        }
    }
    if (tally->feature)
        g_string_append_printf(text, "; assuming %s", tally->feature);
    return arena_strdup(judgement->arena, text->str);
}
