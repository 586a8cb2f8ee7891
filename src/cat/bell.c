/* bell.c: the declarations of a bell file. */
#include "cat/elaborate.h"

static bool may_declare(Elaborator *elaborator, const Statement *statement, const char *keyword)
{
    if (elaborator->vocabulary->annotations)
        return true;
    fail_at(elaborator->error, ERROR_UNSUPPORTED, statement->position,
            "'%s' declares tags, as a bell file does; %s tests have their own, and they are "
            "predefined sets",
            keyword, elaborator->vocabulary->name);
    elaborator->has_failed = true;
    return false;
}

const Environment *bell_declare_tags(Elaborator *elaborator, const Environment *environment,
                                     const Statement *statement)
{
    if (!may_declare(elaborator, statement, "enum"))
        return environment;
    Form *tags = ARENA_NEW(elaborator->arena, Form, 1);
    *tags = (Form){FORM_HIGHER_ORDER, statement->position, "a set of tags",
                   .pattern = statement->pattern};
    g_hash_table_insert(elaborator->enums, (char *)statement->name, tags);
    environment = environment_bind(elaborator, environment, statement->name,
                                   (Value){VALUE_HIGHER_ORDER, .culprit = tags});
    for (const Parameter *name = statement->pattern.names; name; name = name->next) {
        Tag tag = tag_of_annotation(name->name);
        const Node *set = dag_tag(elaborator->dag, g_quark_to_string(tag));
        g_array_append_val(elaborator->dag->declared_tags, tag);
        environment = environment_bind(elaborator, environment, set->name, value_of_node(set));
    }
    return environment;
}

Pattern bell_listed_tags(const Elaborator *elaborator, const Form *form)
{
    if (form->kind == FORM_NAME)
        form = g_hash_table_lookup(elaborator->enums, form->text);
    return form && form->kind == FORM_HIGHER_ORDER ? form->pattern : (Pattern){0};
}

/* NULL after a failure. */
static const Tag *list_tags(Elaborator *elaborator, const Form *form)
{
    Pattern listed = bell_listed_tags(elaborator, form);
    if (listed.count == 0) {
        elaborator_fail(elaborator, form->position,
                        "expected the name of an enum, or tags in braces, as in {'a, 'b}");
        return NULL;
    }
    elaborator->work += listed.count;
    Tag *tags = ARENA_NEW(elaborator->model_arena, Tag, listed.count + 1);
    Tag *next = tags;
    for (const Parameter *name = listed.names; name; name = name->next)
        *next++ = tag_of_annotation(name->name);
    return tags;
}

void bell_declare_instructions(Elaborator *elaborator, const Statement *statement)
{
    if (!may_declare(elaborator, statement, "instructions"))
        return;
    DeclaredInstruction declared = {arena_strdup(elaborator->model_arena, statement->name)};
    const Form *form = statement->form;
    for (form = form && form->kind == FORM_TUPLE ? form->left : form; form; form = form->next) {
        if (declared.count == TAG_SET_CAPACITY) {
            elaborator_fail(elaborator, form->position, "an instruction may have %d tags at most",
                            TAG_SET_CAPACITY);
            return;
        }
        declared.choices[declared.count++] = list_tags(elaborator, form);
    }
    g_array_append_val(elaborator->dag->declared_instructions, declared);
}

static const Node *scope_relation(Dag *dag, Scope scope)
{
    const Node *events =
        dag_apply(dag, NODE_DIFFERENCE, dag->events, dag_primitive(dag, PRIMITIVE_INITIAL));
    const Node *pairs = dag_apply(dag, NODE_PRODUCT, events, events);
    if (scope == SCOPE_SYSTEM)
        return pairs;
    Primitive within = scope == SCOPE_SINGLETHREAD
                           ? PRIMITIVE_INT
                           : PRIMITIVE_SAME_WAVEFRONT + (scope - SCOPE_WAVEFRONT);
    return dag_apply(dag, NODE_INTERSECTION, pairs, dag_primitive(dag, within));
}

Value bell_call(Elaborator *elaborator, const Environment *environment, Value function,
                const Form *argument)
{
    const char *name = function.culprit->kind == FORM_NAME ? function.culprit->text : "";
    if (!elaborator->vocabulary->annotations || !g_str_has_prefix(name, "tag2"))
        return function;
    Value tag = evaluate(elaborator, environment, argument);
    if (tag.kind != VALUE_HIGHER_ORDER || tag.culprit->pattern.count != 1)
        return function;
    const char *annotation = tag.culprit->pattern.names->name;
    Scope scope = SCOPE_NONE;
    if (g_str_equal(name, "tag2scope") && scope_from_name(annotation, &scope))
        return value_of_node(scope_relation(elaborator->dag, scope));
    if (g_str_equal(name, "tag2events") || g_str_equal(name, "tag2instrs"))
        return value_of_node(
            dag_tag(elaborator->dag, g_quark_to_string(tag_of_annotation(annotation))));
    return function;
}
