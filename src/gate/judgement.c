#include "gate/judge_state.h"

const char *verdict_name(Verdict verdict)
{
    return (const char *const[]){"sound", "unsound", "unknown", "refused"}[verdict];
}

const char *fault_kind_name(FaultKind kind)
{
    return (const char *const[]){"order", "scope", "atomicity", "value"}[kind];
}

Judgement *judgement_new(const Judge *judge)
{
    Arena *arena = arena_new();
    Judgement *judgement = ARENA_NEW(arena, Judgement, 1);
    *judgement = (Judgement){arena, VERDICT_SOUND, .notes = g_ptr_array_new(),
                             .faults = judge->options.lists_faults ? g_ptr_array_new() : NULL};
    return judgement;
}

void judgement_free(Judgement *judgement)
{
    if (!judgement)
        return;
    g_ptr_array_unref(judgement->notes);
    g_clear_pointer(&judgement->faults, g_ptr_array_unref);
    arena_free(judgement->arena);
}

void judgement_add_note(Judgement *judgement, const char *note)
{
    if (!g_ptr_array_find_with_equal_func(judgement->notes, note, g_str_equal, NULL))
        g_ptr_array_add(judgement->notes, (void *)arena_strdup(judgement->arena, note));
}

void judgement_forget_fault(Judgement *judgement)
{
    *judgement = (Judgement){judgement->arena, VERDICT_SOUND, .notes = judgement->notes,
                             .faults = judgement->faults};
    if (judgement->faults)
        g_ptr_array_set_size(judgement->faults, 0);
}
