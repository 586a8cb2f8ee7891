/* evaluate.c: the values of expressions and definitions. */
#include "cat/elaborate.h"

#include "cat/matching.h"

bool evaluate_variant(const Elaborator *elaborator, const Form *condition)
{
    if (condition->kind == FORM_VARIANT) {
        g_hash_table_add(elaborator->options->asked_variants, g_strdup(condition->text));
        return g_str_equal(condition->text, FUSION_VARIANT)
                   ? elaborator->fuses_updates
                   : g_strv_contains(elaborator->options->variants, condition->text);
    }
    bool left = evaluate_variant(elaborator, condition->left);
    if (condition->kind == FORM_NOT)
        return !left;
    bool right = evaluate_variant(elaborator, condition->right);
    return condition->kind == FORM_AND ? left && right : left || right;
}

static const Environment *define(Elaborator *elaborator, const Environment *environment,
                                 const Definition *definition, Value value)
{
    if (value.kind == VALUE_NODE && definition->pattern.count == 1)
        value.name = definition->pattern.names->name;
    return environment_match(elaborator, environment, definition->pattern, value,
                             definition->position);
}

/* Gives each name of the group its entry of `values`. */
static const Environment *bind_group(Elaborator *elaborator, const Environment *environment,
                                     Definitions group, const Value *values)
{
    for (const Definition *member = group.first; member; member = member->next)
        environment =
            environment_bind(elaborator, environment, member->pattern.names->name, *values++);
    return environment;
}

/* Nothing says whether a recursive name is a set or a relation, so the first rounds of the fixed
 * point are run until every name shows its type. A name that never does stays empty. Returns a
 * higher-order value if the group has one. */
static Value find_types(Elaborator *elaborator, const Environment *environment, Definitions group,
                        Value *values)
{
    for (unsigned index = 0; index < group.count; index++)
        values[index] = (Value){VALUE_NOTHING};
    for (bool has_changed = true; has_changed && !elaborator->has_failed;) {
        has_changed = false;
        const Environment *inner = bind_group(elaborator, environment, group, values);
        Value *value = values;
        for (const Definition *member = group.first; member; member = member->next, value++) {
            if (value->kind == VALUE_NODE)
                continue;
            Value found = evaluate(elaborator, inner, member->body);
            if (found.kind == VALUE_HIGHER_ORDER)
                return found;
            if (found.kind == VALUE_NODE) {
                *value = value_of_node(dag_empty(elaborator->dag, found.node->is_set));
                has_changed = true;
            }
        }
    }
    return (Value){VALUE_NOTHING};
}

/* A higher-order value if the group defines anything but sets and relations by name. */
static Value find_recursive_function(Elaborator *elaborator, Definitions group)
{
    for (const Definition *member = group.first; member; member = member->next) {
        if (member->pattern.count != 1)
            return elaborator_fail(elaborator, member->position, "'let rec' cannot bind a tuple");
    }
    for (const Definition *member = group.first; member; member = member->next) {
        if (member->body->kind != FORM_FUNCTION)
            continue;
        Form *culprit = ARENA_NEW(elaborator->arena, Form, 1);
        *culprit = (Form){FORM_HIGHER_ORDER, member->position,
                          arena_printf(elaborator->arena, "the recursive function '%s'",
                                       member->pattern.names->name)};
        return (Value){VALUE_HIGHER_ORDER, .culprit = culprit};
    }
    return (Value){VALUE_NOTHING};
}

static const Environment *tie_knots(Elaborator *elaborator, const Environment *environment,
                                    Definitions group, Value *values)
{
    Node **knots = ARENA_NEW(elaborator->arena, Node *, group.count);
    unsigned index = 0;
    for (const Definition *member = group.first; member; member = member->next, index++) {
        knots[index] = dag_recursive(elaborator->dag, member->pattern.names->name,
                                     value_is_set(values[index]), member->position);
        values[index] = value_of_node(knots[index]);
    }
    environment = bind_group(elaborator, environment, group, values);
    index = 0;
    for (const Definition *member = group.first; member; member = member->next, index++) {
        Value body = evaluate(elaborator, environment, member->body);
        knots[index]->left = value_as_node(elaborator, body, knots[index]->is_set, "'let rec'",
                                           member->body->position);
        if (knots[index]->left)
            dag_name(elaborator->dag, knots[index]->left, knots[index]->name);
    }
    if (!elaborator->has_failed)
        matching_make_monotone(elaborator->dag, knots, group.count);
    return environment;
}

static const Environment *define_recursively(Elaborator *elaborator, const Environment *environment,
                                             Definitions group)
{
    Value *values = ARENA_NEW(elaborator->arena, Value, group.count);
    Value obstacle = find_recursive_function(elaborator, group);
    if (obstacle.kind == VALUE_NOTHING)
        obstacle = find_types(elaborator, environment, group, values);
    if (elaborator->has_failed)
        return environment;
    if (obstacle.kind == VALUE_NOTHING)
        return tie_knots(elaborator, environment, group, values);
    for (unsigned index = 0; index < group.count; index++)
        values[index] = obstacle;
    return bind_group(elaborator, environment, group, values);
}

const Environment *evaluate_definitions(Elaborator *elaborator, const Environment *environment,
                                        Definitions definitions)
{
    if (definitions.is_recursive)
        return define_recursively(elaborator, environment, definitions);
    const Environment *extended = environment;
    for (const Definition *member = definitions.first; member; member = member->next)
        extended =
            define(elaborator, extended, member, evaluate(elaborator, environment, member->body));
    return extended;
}

static Value evaluate_tuple(Elaborator *elaborator, const Environment *environment,
                            const Form *form)
{
    unsigned count = 0;
    for (const Form *member = form->left; member; member = member->next)
        count++;
    Value *members = ARENA_NEW(elaborator->arena, Value, count);
    Value *next = members;
    for (const Form *member = form->left; member; member = member->next)
        *next++ = evaluate(elaborator, environment, member);
    return (Value){VALUE_TUPLE, .tuple = {members, count}};
}

static Value evaluate_call(Elaborator *elaborator, const Environment *environment, const Form *form)
{
    Value function = evaluate(elaborator, environment, form->left);
    Position position = form->right->position;
    if (function.kind == VALUE_HIGHER_ORDER)
        return bell_call(elaborator, environment, function, form->right);
    if (function.kind != VALUE_FUNCTION && function.kind != VALUE_BUILTIN) {
        return elaborator_fail(elaborator, position,
                               "this follows %s, which takes no argument; is an operator missing, "
                               "or a keyword misspelt?",
                               value_describe(function));
    }
    Value argument = evaluate(elaborator, environment, form->right);
    if (function.kind == VALUE_BUILTIN) {
        return argument.kind == VALUE_HIGHER_ORDER
                   ? argument
                   : function.builtin(elaborator, argument, position);
    }
    const Form *code = function.closure.function;
    const Environment *inner = environment_match(elaborator, function.closure.environment,
                                                 code->pattern, argument, position);
    return evaluate(elaborator, inner, code->left);
}

static Value evaluate_try(Elaborator *elaborator, const Environment *environment, const Form *form)
{
    elaborator->try_depth++;
    Value value = evaluate(elaborator, environment, form->left);
    elaborator->try_depth--;
    if (!elaborator->has_failed)
        return value;
    /* A limit that was passed has set the error, and fails the next step again. */
    elaborator->has_failed = false;
    return evaluate(elaborator, environment, form->right);
}

static Value evaluate_form(Elaborator *elaborator, const Environment *environment, const Form *form)
{
    switch (form->kind) {
    case FORM_NAME:
        return environment_find(elaborator, environment, form);
    case FORM_NOTHING:
        return (Value){VALUE_NOTHING};
    case FORM_HIGHER_ORDER:
        return (Value){VALUE_HIGHER_ORDER, .culprit = form};
    case FORM_FUNCTION:
        return (Value){VALUE_FUNCTION, .closure = {.function = form, .environment = environment}};
    case FORM_TUPLE:
        return evaluate_tuple(elaborator, environment, form);
    case FORM_APPLY:
        return evaluate_call(elaborator, environment, form);
    case FORM_TRY:
        return evaluate_try(elaborator, environment, form);
    case FORM_LET:
        environment = evaluate_definitions(elaborator, environment, form->definitions);
        return evaluate(elaborator, environment, form->left);
    case FORM_IF:
        return evaluate(elaborator, environment,
                        evaluate_variant(elaborator, form->condition) ? form->left : form->right);
    default:
        break;
    }
    Value left = evaluate(elaborator, environment, form->left);
    Value right =
        form->right ? evaluate(elaborator, environment, form->right) : (Value){VALUE_NOTHING};
    return evaluate_operator(elaborator, form, left, right);
}

Value evaluate(Elaborator *elaborator, const Environment *environment, const Form *form)
{
    if (!elaborator_enter(elaborator, form->position))
        return (Value){VALUE_FAILED};
    Value value = evaluate_form(elaborator, environment, form);
    elaborator_leave(elaborator);
    return elaborator->has_failed ? (Value){VALUE_FAILED} : value;
}
