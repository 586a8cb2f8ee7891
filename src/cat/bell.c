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
    Form *culprit = ARENA_NEW(elaborator->arena, Form, 1);
    *culprit = (Form){FORM_HIGHER_ORDER, statement->position, "a set of tags"};
    environment = environment_bind(elaborator, environment, statement->name,
                                   (Value){VALUE_HIGHER_ORDER, .culprit = culprit});
    /* The set of the events with a tag has its name, with a capital. */
    for (const Parameter *tag = statement->pattern.names; tag; tag = tag->next) {
        const Node *set =
            dag_tag(elaborator->dag, arena_printf(elaborator->arena, "%c%s",
                                                  g_ascii_toupper(*tag->name), tag->name + 1));
        g_array_append_val(elaborator->dag->declared_tags, set->tag);
        environment = environment_bind(elaborator, environment, g_quark_to_string(set->tag),
                                       value_of_node(set));
    }
    return environment;
}

/* herd holds only LISA's instructions to these lists. The kernel's own loads have tags beyond them.
 */
void bell_declare_instructions(Elaborator *elaborator, const Environment *environment,
                               const Statement *statement)
{
    if (may_declare(elaborator, statement, "instructions"))
        evaluate(elaborator, environment, statement->form);
}
