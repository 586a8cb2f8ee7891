/* A target's side of an instruction of source code is what the gate makes of its reference mapping.
 */
#include "compare/alphabet.h"
#include "lang/reference.h"

/* `parts` has the part of each action. */
static unsigned parts_of(ActionSet actions, const unsigned *parts)
{
    unsigned set = 0;
    for (; actions; actions &= actions - 1)
        set |= 1U << parts[action_set_first(actions)];
    return set;
}

static bool find_code(const Alphabet *alphabet, const Target *target, const ActionList *list,
                      Code *code, GError **error)
{
    static const OperationKind kinds[] = {[EVENT_READ] = OPERATION_LOAD,
                                          [EVENT_WRITE] = OPERATION_STORE,
                                          [EVENT_FENCE] = OPERATION_FENCE};
    *code = (Code){0};
    unsigned parts[MAX_ACTIONS];
    for (unsigned first = 0, last = 0; first < list->count; first = last + 1) {
        last = first + (first + 1 < list->count && list->actions[first + 1].shares_instruction);
        TagSet tags = list->actions[first].tags;
        tags_add_all(&tags, &list->actions[last].tags);
        Part part = {last > first ? OPERATION_EXCHANGE : kinds[list->actions[first].kind]};
        part.code = event_syntax_find(target->event_syntax, part.kind, &tags, alphabet->arena);
        if (!part.code || code->count == MAX_PARTS)
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "a test cannot say what the reference mapping of %s does", target->name);
        parts[first] = parts[last] = code->count;
        for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
            part.depends_on[kind] =
                parts_of(list->actions[last].dependencies[PRIMITIVE_ADDR + kind - PRIMITIVE_RMW],
                         parts) &
                ~(1U << code->count);
        code->parts[code->count++] = part;
    }
    code->exit_control = parts_of(list->exit_dependencies[PRIMITIVE_CTRL - PRIMITIVE_RMW], parts);
    return true;
}

/* Of an instruction of IR: it is volatile, or orders only one memory. */
static bool is_qualified(const Instruction *instruction)
{
    return tags_have(&instruction->tags, "VOLATILE") ||
           tags_have(&instruction->weakening_tags, "ONE_AS") ||
           (instruction->kind == OPERATION_FENCE &&
            tags_have(&instruction->tags, "GLOBAL") != tags_have(&instruction->tags, "LOCAL"));
}

/* Returns whether the target's reference mapping has a row for it. */
static bool find_operation(const Target *target, const Instruction *instruction,
                           Operation *operation)
{
    bool is_atomic = ordering_is_atomic(instruction->ordering);
    *operation = (Operation){instruction->kind, instruction->ordering,
                             is_atomic ? instruction->scope : SCOPE_NONE,
                             instruction->skeleton.memories[0], 4};
    return (!is_atomic ||
            (target->scopes[operation->scope] && operation->scope != SCOPE_SINGLETHREAD)) &&
           target_space_of(target, operation->memory) && operation->ordering != ORDER_UNORDERED;
}

static bool lower(const Alphabet *alphabet, unsigned side, const Partner *partner,
                  Instruction *instruction, GError **error)
{
    const ComparedModel *compared = &alphabet->sides[side];
    ActionList *list = &instruction->skeleton.sides[side];
    *list = partner->skeleton->sides[SIDE_TARGET];
    instruction->codes[side].partner = partner;
    return compared->language->layout == LAYOUT_CALLS ||
           find_code(alphabet, compared->target, list, &instruction->codes[side], error);
}

/* Puts a copy of each instruction, lowered by that mapping, at the end of `lowered`. */
static bool lower_all(const Alphabet *alphabet, unsigned side, const char *mapping,
                      GPtrArray *lowered, GError **error)
{
    JudgeOptions *options = ARENA_NEW(alphabet->arena, JudgeOptions, 1);
    options->target = alphabet->sides[side].target;
    if (!reference_mapping_find(options->target, mapping, &options->target_options.mapping, error))
        return false;
    Partners *partners = partners_new(options);
    g_ptr_array_add(alphabet->partners, partners);
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        Operation operation;
        if ((alphabet->language->layout == LAYOUT_IR &&
             is_qualified(alphabet_instruction(alphabet, i))) ||
            !find_operation(options->target, alphabet_instruction(alphabet, i), &operation))
            continue;
        Instruction *copy = ARENA_NEW(alphabet->arena, Instruction, 1);
        *copy = *alphabet_instruction(alphabet, i);
        g_ptr_array_add(lowered, copy);
        const Partner *partner = partners_get_reference(partners, &operation, error);
        if (!partner || !lower(alphabet, side, partner, copy, error))
            return false;
    }
    return true;
}

/* A read shows the value of the first side's read, which a mapping may have put after a fence. */
static void show_first_read(Skeleton *skeleton)
{
    ActionSet shown = 0;
    for (ActionList *list = skeleton->sides; list < skeleton->sides + 2; list++) {
        for (unsigned i = 0; i < list->count; i++) {
            if (list->actions[i].shows)
                list->actions[i].shows = shown = shown ? shown : action_set_of(i);
        }
    }
}

bool alphabet_lower(Alphabet *alphabet, GError **error)
{
    static const char *const usual[] = {NULL};
    bool has_choice = false;
    for (unsigned side = 0; side < 2; side++) {
        const Target *target = alphabet->sides[side].target;
        if (!target)
            continue;
        for (MemoryKind memory = 0; memory < MEMORY_KIND_COUNT; memory++)
            alphabet->sides[side].object_tags[memory] = tags_of(target->object_tags[memory]);
        has_choice |= target->mappings != NULL;
        const char *const *mapping =
            target->mappings && alphabet->options.mappings ? alphabet->options.mappings : usual;
        g_autoptr(GPtrArray) lowered = g_ptr_array_new();
        do {
            if (!lower_all(alphabet, side, *mapping, lowered, error))
                return false;
        } while (*mapping && *++mapping);
        g_ptr_array_unref(alphabet->instructions);
        alphabet->instructions = g_steal_pointer(&lowered);
    }
    for (unsigned i = 0; i < alphabet->instructions->len; i++)
        show_first_read(&((Instruction *)alphabet->instructions->pdata[i])->skeleton);
    return has_choice || !alphabet->options.mappings ||
           fail_in(error, ERROR_INPUT, NULL,
                   "--mapping is for comparing a model of C with one of a processor that has "
                   "several reference mappings, as in 'compare c11 power'");
}
