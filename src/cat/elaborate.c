/* elaborate.c: what statements do. */
#include "cat/elaborate.h"

#include "cat/files.h"

#include <string.h>

/* What the statements of one block share. */
typedef struct {
    const Environment *environment;
    /* The name of the enclosing `call`, for checks that have none. */
    const char *check_name;
} Frame;

static void run_statements(Elaborator *elaborator, Frame *frame, const Statement *statement);

static const char *locate(Elaborator *elaborator, Position position)
{
    g_autofree char *file = g_path_get_basename(position.source->path);
    /* Counting the lines reads the file up to here. */
    elaborator->work += position.offset / 16;
    return arena_printf(elaborator->arena, "%s:%u", file, position_line(position));
}

static void refuse(Elaborator *elaborator, Position position, const char *construct,
                   const char *remark)
{
    fail_at(elaborator->error, ERROR_UNSUPPORTED, position,
            "%s is beyond the first-order part of cat that Fenceline can encode%s", construct,
            remark);
    elaborator->has_failed = true;
}

/* The value of a form that the model's verdicts rest on. */
static Value demand(Elaborator *elaborator, const Frame *frame, const Form *form)
{
    Value value = evaluate(elaborator, frame->environment, form);
    if (value.kind != VALUE_HIGHER_ORDER)
        return value;
    const Form *culprit = value.culprit;
    const char *construct = culprit->kind == FORM_NAME
                                ? arena_printf(elaborator->arena, "herd's '%s'", culprit->text)
                                : culprit->text;
    refuse(
        elaborator, culprit->position, construct,
        arena_printf(elaborator->arena, ", and %s needs it", locate(elaborator, form->position)));
    return (Value){VALUE_FAILED};
}

static bool speaks_of_race(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "race") || strstr(lower, "racy") || strstr(lower, "undef") ||
           strcmp(lower, "dr") == 0;
}

static void run_check(Elaborator *elaborator, const Frame *frame, const Statement *statement)
{
    static const char *const spellings[] = {[CHECK_ACYCLIC] = "'acyclic'",
                                            [CHECK_IRREFLEXIVE] = "'irreflexive'",
                                            [CHECK_EMPTY] = "'empty'"};
    Value value = demand(elaborator, frame, statement->form);
    bool is_set = statement->check == CHECK_EMPTY && value_is_set(value);
    bool flags_failure = statement->use == USE_UNDEFINED_UNLESS || statement->use == USE_ASSERT;
    Check check = {
        .kind = statement->check,
        .is_negated = statement->is_negated != flags_failure,
        .node = value_as_node(elaborator, value, is_set, spellings[statement->check],
                              statement->form->position),
        .name = statement->name ? statement->name : frame->check_name,
    };
    if (!check.node)
        return;
    check.is_race = statement->use == USE_UNDEFINED_UNLESS ||
                    (statement->use == USE_FLAG && check.name && speaks_of_race(check.name));
    if (!check.name)
        check.name = locate(elaborator, statement->position);
    if (check.kind == CHECK_ACYCLIC && (check.is_negated || statement->use != USE_AXIOM)) {
        check.kind = CHECK_IRREFLEXIVE;
        check.node = dag_apply(elaborator->dag, NODE_CLOSURE, check.node, NULL);
    }
    Dag *dag = elaborator->dag;
    g_array_append_val(statement->use == USE_AXIOM ? dag->axioms : dag->flags, check);
}

static void unshow(Elaborator *elaborator, const char *name)
{
    GArray *shown = elaborator->dag->shown;
    elaborator->work += shown->len;
    for (unsigned index = shown->len; index-- > 0;) {
        if (strcmp(g_array_index(shown, Shown, index).name, name) == 0)
            g_array_remove_index(shown, index);
    }
}

/* Only relations are drawn, and no verdict rests on one that cannot be computed. */
static void run_show(Elaborator *elaborator, const Frame *frame, const Statement *statement)
{
    Value value = evaluate(elaborator, frame->environment, statement->form);
    unshow(elaborator, statement->name);
    if (value.kind == VALUE_NODE && !value.node->is_set && value.node->kind != NODE_EMPTY) {
        Shown shown = {statement->name, value.node};
        g_array_append_val(elaborator->dag->shown, shown);
    }
}

static void run_call(Elaborator *elaborator, const Frame *frame, const Statement *statement)
{
    const Form *call = statement->form;
    Value callee = demand(elaborator, frame, call->left);
    Value argument = evaluate(elaborator, frame->environment, call->right);
    if (callee.kind != VALUE_PROCEDURE) {
        elaborator_fail(elaborator, call->position, "'call' needs a procedure, but this is %s",
                        value_describe(callee));
        return;
    }
    const Statement *procedure = callee.closure.procedure;
    Frame inner = {environment_match(elaborator, callee.closure.environment, procedure->pattern,
                                     argument, call->right->position),
                   statement->name ? statement->name : frame->check_name};
    run_statements(elaborator, &inner, procedure->body);
}

/* Only tags are known before there is an execution. */
static void run_forall(Elaborator *elaborator, const Frame *frame, const Statement *statement)
{
    Pattern tags = bell_listed_tags(elaborator, statement->form);
    if (tags.count == 0)
        refuse(elaborator, statement->position, "'forall'", "");
    for (const Parameter *name = tags.names; name; name = name->next) {
        Form *tag = ARENA_NEW(elaborator->arena, Form, 1);
        *tag = (Form){FORM_HIGHER_ORDER, statement->form->position, "a quoted tag",
                      .pattern = {name, 1}};
        Frame inner = {environment_bind(elaborator, frame->environment, statement->name,
                                        (Value){VALUE_HIGHER_ORDER, .culprit = tag}),
                       frame->check_name};
        run_statements(elaborator, &inner, statement->body);
    }
}

static void require(Elaborator *elaborator, CheckKind kind, const Node *node, const char *name)
{
    Check check = {.kind = kind, .node = node, .name = name};
    if (node->kind != NODE_EMPTY)
        g_array_append_val(elaborator->dag->axioms, check);
}

/* A total order contains a relation just if no pair of it runs backwards or stands still. Said
 * that way, a violation is a cycle, which can be explained. */
static const Node *choose_linear_order(Elaborator *elaborator, Value orders, const char *name)
{
    Dag *dag = elaborator->dag;
    const Node *events = orders.orders.events;
    const Node *pairs = dag_apply(dag, NODE_PRODUCT, events, events);
    const Node *chosen = dag_chosen_order(dag, events);
    const Node *order = dag_apply(dag, NODE_INTERSECTION, chosen, pairs);
    const Node *contained = dag_apply(dag, NODE_INTERSECTION, orders.orders.contained, pairs);
    dag_name(dag, chosen, name);
    dag_name(dag, order, name);
    require(elaborator, CHECK_IRREFLEXIVE,
            dag_apply(dag, NODE_SEQUENCE, contained, dag_optional(dag, order)), name);
    return order;
}

static const Node *choose_coherence(Elaborator *elaborator, Value orders, const char *name)
{
    Dag *dag = elaborator->dag;
    dag->has_partial_coherence |= orders.orders.kind == ORDERS_PARTIAL_COHERENCE;
    const Node *coherence = dag_primitive(dag, PRIMITIVE_CO);
    const Node *writes = dag_primitive(dag, PRIMITIVE_WRITES);
    const Node *pairs = dag_apply(dag, NODE_INTERSECTION, dag_primitive(dag, PRIMITIVE_LOC),
                                  dag_apply(dag, NODE_PRODUCT, writes, writes));
    const Node *contained = dag_apply(dag, NODE_INTERSECTION, orders.orders.contained, pairs);
    require(elaborator, CHECK_EMPTY, dag_apply(dag, NODE_DIFFERENCE, contained, coherence), name);
    return coherence;
}

static void run_with(Elaborator *elaborator, Frame *frame, const Statement *statement)
{
    Value orders = demand(elaborator, frame, statement->form);
    if (elaborator->has_failed)
        return;
    if (orders.kind != VALUE_ORDERS) {
        refuse(elaborator, statement->position, "this 'with'",
               "; it can choose from 'linearisations(S, r)' or 'generate_cos(r)'");
        return;
    }
    const Node *order = orders.orders.kind == ORDERS_LINEAR
                            ? choose_linear_order(elaborator, orders, statement->name)
                            : choose_coherence(elaborator, orders, statement->name);
    frame->environment =
        environment_bind(elaborator, frame->environment, statement->name, value_of_node(order));
}

void cat_warn(const ModelOptions *options, char *warning)
{
    if (g_ptr_array_find_with_equal_func(options->warnings, warning, g_str_equal, NULL))
        g_free(warning);
    else
        g_ptr_array_add(options->warnings, warning);
}

/* Both slips are valid cat, which a model may mean. */
static void warn_of_lost_includes(Elaborator *elaborator, const Source *source)
{
    g_autoptr(GError) error = NULL;
    Title title;
    cat_parse_title(source, elaborator->arena, &title, &error);
    if (g_ascii_islower(*title.family) && title_names_file(&title))
        cat_warn(elaborator->options,
                 warning_at(title.position,
                            "this is the model's title; to read that file, write 'include'"));
    const char *directive = strstr(source->text, "#include");
    if (directive && (directive == source->text || directive[-1] == '\n'))
        cat_warn(elaborator->options,
                 warning_at((Position){source, (size_t)(directive - source->text)},
                            "'#' starts a comment in cat; to read that file, write 'include'"));
}

/* Takes `source`, which is NULL after a failure. */
static void run_file(Elaborator *elaborator, Frame *frame, Source *source, Position from)
{
    if (!source)
        return;
    g_ptr_array_add(elaborator->sources, source);
    g_autofree char *identity = cat_file_identity(source);
    if (g_hash_table_contains(elaborator->running_files, identity)) {
        elaborator_fail(elaborator, from, "'%s' includes itself", source->path);
        return;
    }
    warn_of_lost_includes(elaborator, source);
    g_hash_table_add(elaborator->running_files, identity);
    run_statements(elaborator, frame, cat_parse_file(source, elaborator->arena, elaborator->error));
    g_hash_table_remove(elaborator->running_files, identity);
}

/* The kernel's lock.cat builds rf and co out of sets of relations. Unlike herd's own files it lies
 * in the user's tree, where it may have been edited, so passing it over draws a warning. */
static Source *open_include(Elaborator *elaborator, const Statement *statement)
{
    Source *source = cat_open_include(statement->name, statement->position,
                                      elaborator->options->include_folders, elaborator->error);
    g_autofree char *name = g_path_get_basename(statement->name);
    if (!source || !vocabulary_has_tag(elaborator->vocabulary, "LKR") ||
        !g_str_equal(name, "lock.cat") || cat_is_built_in(source, "lib/lock.cat"))
        return source;
    cat_warn(elaborator->options,
             g_strdup_printf("%s: warning: Fenceline's own lock.cat is used in place of this one; "
                             "'fenceline models lock' prints it",
                             source->path));
    source_unref(source);
    return cat_open_library(name);
}

static void run_include(Elaborator *elaborator, Frame *frame, const Statement *statement)
{
    Source *source = open_include(elaborator, statement);
    elaborator->work += source ? 1000 + source->length / 4 : 0;
    elaborator->declares_fused |= source && cat_is_built_in(source, "lib/fused-rmw.cat");
    elaborator->declares_split |= source && cat_is_built_in(source, "lib/split-rmw.cat");
    if (elaborator->declares_fused && elaborator->declares_split)
        elaborator_fail(elaborator, statement->position,
                        "the model includes both fused-rmw.cat and split-rmw.cat");
    run_file(elaborator, frame, source, statement->position);
}

static void run_statement(Elaborator *elaborator, Frame *frame, const Statement *statement)
{
    const Environment *environment = frame->environment;
    switch (statement->kind) {
    case STATEMENT_LET:
        frame->environment = evaluate_definitions(elaborator, environment, statement->definitions);
        break;
    case STATEMENT_PROCEDURE:
        frame->environment =
            environment_bind(elaborator, environment, statement->name,
                             (Value){VALUE_PROCEDURE, .closure = {.procedure = statement,
                                                                  .environment = environment}});
        break;
    case STATEMENT_CHECK:
        run_check(elaborator, frame, statement);
        break;
    case STATEMENT_SHOW:
        run_show(elaborator, frame, statement);
        break;
    case STATEMENT_UNSHOW:
        unshow(elaborator, statement->name);
        break;
    case STATEMENT_INCLUDE:
        run_include(elaborator, frame, statement);
        break;
    case STATEMENT_CALL:
        run_call(elaborator, frame, statement);
        break;
    case STATEMENT_WITH:
        run_with(elaborator, frame, statement);
        break;
    case STATEMENT_IF:
        run_statements(elaborator, frame,
                       evaluate_variant(elaborator, statement->form) ? statement->body
                                                                     : statement->otherwise);
        break;
    case STATEMENT_BLOCK:
        run_statements(elaborator, frame, statement->body);
        break;
    case STATEMENT_FORALL:
        run_forall(elaborator, frame, statement);
        break;
    case STATEMENT_ENUM:
        frame->environment = bell_declare_tags(elaborator, environment, statement);
        break;
    case STATEMENT_INSTRUCTIONS:
        bell_declare_instructions(elaborator, statement);
        break;
    case STATEMENT_HIGHER_ORDER:
        refuse(elaborator, statement->position, statement->name, "");
        break;
    }
}

static void run_statements(Elaborator *elaborator, Frame *frame, const Statement *statement)
{
    for (; statement && elaborator_enter(elaborator, statement->position);
         statement = statement->next) {
        run_statement(elaborator, frame, statement);
        elaborator_leave(elaborator);
    }
}

/* `fusion` is NULL, or else what a first reading found out. */
static Model *elaborate(const Source *source, const Vocabulary *vocabulary,
                        const ModelOptions *options, const FusionClues *fusion, Arena *arena,
                        GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(Dag) dag = dag_new(scratch);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_unref);
    g_autoptr(GHashTable) running = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) enums = g_hash_table_new(g_str_hash, g_str_equal);
    Elaborator elaborator = {
        .arena = scratch,
        .model_arena = arena,
        .enums = enums,
        .dag = dag,
        .vocabulary = vocabulary,
        .options = options,
        .error = error,
        .fuses_updates = fusion != NULL,
        .takes_x_for_amo = fusion && fusion->uses_ex,
        .sources = sources,
        .running_files = running,
    };
    if (fusion)
        dag->events = fusion_view(dag, dag->events);
    Frame frame = {0};
    if (vocabulary->prelude)
        run_file(&elaborator, &frame, cat_open_library(vocabulary->prelude), (Position){0});
    run_file(&elaborator, &frame, cat_open_library("stdlib.cat"), (Position){0});
    const Environment *standard = frame.environment;
    if (options->bell)
        run_file(&elaborator, &frame, source_read(options->bell, error), (Position){0});
    run_file(&elaborator, &frame, source_ref(source), (Position){0});
    if (*error || fusion)
        return *error ? NULL : dag_finish(dag, arena, error);
    while (!g_str_equal(standard->name, "X"))
        standard = standard->previous;
    FusionClues clues = fusion_clues(dag, vocabulary, standard->value.node);
    bool is_declared = elaborator.declares_fused || elaborator.declares_split;
    bool is_fused = is_declared ? elaborator.declares_fused : clues.guess == GUESSED_ONE_EVENT;
    Model *model = is_fused ? elaborate(source, vocabulary, options, &clues, arena, error)
                            : dag_finish(dag, arena, error);
    if (model && !is_declared)
        model->update_guess = clues.guess;
    return model;
}

Model *cat_elaborate(const Source *source, const Vocabulary *vocabulary,
                     const ModelOptions *options, Arena *arena, GError **error)
{
    bool fuses_updates = g_strv_contains(options->variants, FUSION_VARIANT);
    return elaborate(source, vocabulary, options, fuses_updates ? &(FusionClues){0} : NULL, arena,
                     error);
}
