/* The events of an instruction are those of a test that has only it, and then a fence. */
#include "compare/alphabet.h"
#include "compare/write.h"

#include <string.h>

enum { READING_SECONDS = 60 };

static Instruction *add_instruction(Alphabet *alphabet, OperationKind kind, unsigned location_kind,
                                    const Code *code)
{
    Instruction *instruction = ARENA_NEW(alphabet->arena, Instruction, 1);
    instruction->kind = kind;
    instruction->location_kind = location_kind;
    instruction->codes[0] = instruction->codes[1] = *code;
    instruction->has_result = instruction_reads(instruction) && strstr(code->parts[0].code, "{r}");
    g_ptr_array_add(alphabet->instructions, instruction);
    return instruction;
}

static void add_pattern(Alphabet *alphabet, const Pattern *pattern)
{
    const char *const *pointers = alphabet->language->pointers;
    unsigned most = pattern->kind == OPERATION_FENCE ? 1 : MAX_LOCATION_KINDS;
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    pattern_expand(pattern->code, alphabet->arena, codes);
    for (unsigned kind = 0; kind < most && pointers[kind]; kind++) {
        bool is_allowed = !pattern->location_kinds || pattern->location_kinds & 1U << kind;
        for (unsigned i = 0; is_allowed && i < codes->len; i++)
            add_instruction(alphabet, pattern->kind, kind,
                            &(Code){{{pattern->kind, codes->pdata[i]}}, 1});
    }
}

static bool has_tag(const EventRow *row, const char *name)
{
    TagSet tags = tags_of(row->tags);
    return tags_have(&tags, name);
}

static bool is_exclusive(const EventRow *row, OperationKind kind)
{
    return row->kind == kind && has_tag(row, "X") && !has_tag(row, "CAS");
}

/* A store-exclusive succeeds only after a load-exclusive, so the two are one update. A
 * compare-and-swap that fails may or may not write back, so it has no one list of events. */
static void add_rows(Alphabet *alphabet, const EventSyntax *syntax, OperationKind kind)
{
    for (const EventRow *row = syntax->rows; row->code; row++) {
        if (row->kind != kind || is_exclusive(row, OPERATION_STORE) ||
            (kind == OPERATION_LOAD && has_tag(row, "CAS")))
            continue;
        bool is_scoped = strstr(row->code, "{s}") != NULL;
        for (Scope scope = SCOPE_COUNT; scope-- > 0;) {
            if (is_scoped ? syntax->scopes[scope] != NULL : scope == SCOPE_NONE)
                add_instruction(alphabet, kind, 0, &(Code){{{kind, row->code}}, 1, .scope = scope});
        }
    }
    for (const EventRow *load = syntax->rows; kind == OPERATION_EXCHANGE && load->code; load++) {
        for (const EventRow *store = syntax->rows; store->code; store++) {
            if (is_exclusive(load, OPERATION_LOAD) && is_exclusive(store, OPERATION_STORE))
                add_instruction(alphabet, kind, 0,
                                &(Code){{{load->kind, load->code}, {store->kind, store->code}}, 2});
        }
    }
}

static void list_instructions(Alphabet *alphabet)
{
    const Language *language = alphabet->language;
    for (OperationKind kind = OPERATION_LOAD; kind <= OPERATION_FENCE; kind++) {
        if (language->syntax)
            add_rows(alphabet, language->syntax, kind);
        for (const Pattern *pattern = language->patterns; pattern->code; pattern++) {
            if (pattern->kind == kind)
                add_pattern(alphabet, pattern);
        }
    }
}

static bool relates(const Execution *execution, Primitive primitive, unsigned from, unsigned to)
{
    const Relation *relation = &execution->graph->primitives[primitive];
    bool holds = matrix_has(relation->always, from, to);
    for (const GuardedEdge *edge = relation->guarded;
         edge < relation->guarded + relation->guarded_count; edge++)
        holds |= edge->from == from && edge->to == to && execution->values[edge->condition];
    return holds;
}

static TagSet tags_at(const Execution *execution, unsigned index)
{
    const Event *event = &execution->graph->events[index];
    Scope scope = execution_scope(execution, index);
    TagSet tags = {0};
    for (const GuardedTag *each = event->tags; each < event->tags + event->tag_count; each++) {
        if (execution->values[each->condition] &&
            (scope == SCOPE_NONE || each->tag != g_quark_from_string(scope_tag_name(scope))))
            tags_add_tag(&tags, each->tag);
    }
    return tags;
}

/* What depends on the instruction afterwards is what the closing fence depends on. */
static void read_actions(const Execution *execution, const Instruction *instruction,
                         ActionList *list)
{
    const Graph *graph = execution->graph;
    unsigned events[MAX_ACTIONS];
    for (unsigned event = graph->location_count; event < graph->event_count; event++) {
        if (!execution->values[graph->events[event].guard])
            continue;
        bool is_closing = event + 1 == graph->event_count;
        Action *action = &list->actions[list->count];
        ActionSet *dependencies = is_closing ? list->exit_dependencies : action->dependencies;
        for (unsigned i = 0; i < list->count * DEPENDENCY_COUNT; i++) {
            if (relates(execution, PRIMITIVE_RMW + i % DEPENDENCY_COUNT,
                        events[i / DEPENDENCY_COUNT], event))
                dependencies[i % DEPENDENCY_COUNT] |= action_set_of(i / DEPENDENCY_COUNT);
        }
        if (is_closing)
            return;
        action->kind = graph->events[event].kind;
        action->tags = tags_at(execution, event);
        action->scope = execution_scope(execution, event);
        action->ordering = graph->events[event].instr->ordering;
        action->shares_instruction = list->count > 0 && relates(execution, PRIMITIVE_SAME_INSTANCE,
                                                                events[list->count - 1], event);
        action->token = action->kind == EVENT_WRITE;
        action->shows = action->kind == EVENT_READ && instruction->has_result;
        events[list->count++] = event;
    }
}

/* `mapping` may be NULL. So may `object_tags`, which receives those of the location. */
static bool run_alone(const Alphabet *alphabet, const Test *test, const SourceMapping *mapping,
                      const Instruction *instruction, ActionList *list, TagSet *object_tags,
                      GError **error)
{
    const Model *sc =
        model_library_get(alphabet->options.library, "sc",
                          mapping ? mapping->vocabulary : test->program->vocabulary, error);
    CheckOptions options = {ENGINE_DIRECT, .timeout_seconds = READING_SECONDS, .verdict_only = true,
                            .witnesses = WITNESSES_OF_CONDITION, .mapping = mapping};
    g_autoptr(Outcomes) outcomes =
        sc ? outcomes_enumerate(test->program, sc, &options, error) : NULL;
    if (!outcomes)
        return false;
    if (!outcomes->satisfying)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "'%s' does not do what compare expects of it",
                       instruction->codes[0].parts[0].code);
    read_actions(outcomes->satisfying, instruction, list);
    if (instruction->kind != OPERATION_FENCE)
        *object_tags = tags_at(outcomes->satisfying, 0);
    return true;
}

static void describe(Instruction *instruction, const Language *language, const ActionList *list)
{
    TagSet tags = {0};
    for (const Action *action = list->actions; action < list->actions + list->count; action++) {
        tags_add_all(&tags, &action->tags);
        instruction->scope = MAX(instruction->scope, action->scope);
        instruction->ordering = action->ordering;
    }
    instruction_set_tags(instruction, language, &tags);
}

static bool read_instruction(Alphabet *alphabet, Instruction *instruction, const Instruction *fence,
                             GError **error)
{
    bool is_access = instruction->kind != OPERATION_FENCE;
    Draft draft = {{{instruction, .written = 1, .is_observed = instruction->has_result}, {fence}},
                   2,
                   .thread_count = 1,
                   .location_count = is_access,
                   .finals = {instruction_writes(instruction)}};
    g_autofree char *text = write_test(&(Writing){alphabet->language, &draft, 0, "alone"}, error);
    g_autoptr(Test) test = text ? alphabet_read_test(alphabet, 0, text, error) : NULL;
    g_autofree ActionList *own = g_new0(ActionList, 1);
    TagSet object_tags = {0};
    if (!test || !run_alone(alphabet, test, NULL, instruction, own, &object_tags, error))
        return false;
    describe(instruction, alphabet->language, own);
    Skeleton *skeleton = &instruction->skeleton;
    skeleton->location_count = is_access;
    skeleton->token_count = instruction_writes(instruction);
    skeleton->memories[0] = instruction->location_kind % MEMORY_KIND_COUNT;
    for (unsigned side = 0; side < 2; side++) {
        ComparedModel *compared = &alphabet->sides[side];
        Pairing pairing;
        if (compared->target)
            continue;
        if (!test_pair(test, alphabet->options.library, compared->name, &pairing, error))
            return false;
        if (!pairing.mapping)
            skeleton->sides[side] = *own;
        else if (!run_alone(alphabet, test, pairing.mapping, instruction, &skeleton->sides[side],
                            &object_tags, error))
            return false;
        if (is_access)
            compared->object_tags[instruction->location_kind] = object_tags;
    }
    return true;
}

bool alphabet_read_instructions(Alphabet *alphabet, GError **error)
{
    list_instructions(alphabet);
    unsigned fence = 0;
    while (alphabet_instruction(alphabet, fence)->kind != OPERATION_FENCE)
        fence++;
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        if (!read_instruction(alphabet, alphabet->instructions->pdata[i],
                              alphabet_instruction(alphabet, fence), error))
            return false;
    }
    return true;
}
