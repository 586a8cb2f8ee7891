/* operators.c: the types and meanings of cat's operators. */
#include "cat/elaborate.h"

typedef enum { TAKES_RELATIONS, TAKES_SETS, TAKES_EITHER } Operands;

static const struct {
    const char *spelling;
    NodeKind kind;
    Operands operands;
} operators[] = {
    [FORM_UNION] = {"'|'", NODE_UNION, TAKES_EITHER},
    [FORM_SEQUENCE] = {"';'", NODE_SEQUENCE, TAKES_RELATIONS},
    [FORM_DIFFERENCE] = {"'\\'", NODE_DIFFERENCE, TAKES_EITHER},
    [FORM_INTERSECTION] = {"'&'", NODE_INTERSECTION, TAKES_EITHER},
    [FORM_PRODUCT] = {"the product '*'", NODE_PRODUCT, TAKES_SETS},
    [FORM_COMPLEMENT] = {"'~'", NODE_DIFFERENCE, TAKES_EITHER},
    [FORM_INVERSE] = {"'^-1'", NODE_INVERSE, TAKES_RELATIONS},
    [FORM_PLUS] = {"'+'", NODE_CLOSURE, TAKES_RELATIONS},
    [FORM_STAR] = {"the closure '*'", NODE_CLOSURE, TAKES_RELATIONS},
    [FORM_OPTIONAL] = {"'?'", NODE_UNION, TAKES_RELATIONS},
    [FORM_IDENTITY] = {"'[...]'", NODE_IDENTITY, TAKES_SETS},
};

static bool is_untyped(Value value)
{
    return value.kind == VALUE_NOTHING || value.kind == VALUE_EVERYTHING;
}

static Value combine_untyped(FormKind kind, Value left, Value right)
{
    bool in_left = left.kind == VALUE_EVERYTHING;
    bool in_right = right.kind == VALUE_EVERYTHING;
    bool in_result = kind == FORM_COMPLEMENT     ? !in_left
                     : kind == FORM_UNION        ? in_left || in_right
                     : kind == FORM_INTERSECTION ? in_left && in_right
                                                 : in_left && !in_right;
    return (Value){in_result ? VALUE_EVERYTHING : VALUE_NOTHING};
}

static const Node *apply(Dag *dag, FormKind kind, const Node *left, const Node *right)
{
    switch (kind) {
    case FORM_COMPLEMENT:
        return dag_apply(dag, NODE_DIFFERENCE, dag_everything(dag, left->is_set), left);
    case FORM_OPTIONAL:
        return dag_optional(dag, left);
    case FORM_STAR:
        return dag_optional(dag, dag_apply(dag, NODE_CLOSURE, left, NULL));
    default:
        return dag_apply(dag, operators[kind].kind, left, right);
    }
}

Value evaluate_operator(Elaborator *elaborator, const Form *form, Value left, Value right)
{
    if (left.kind == VALUE_HIGHER_ORDER)
        return left;
    if (right.kind == VALUE_HIGHER_ORDER)
        return right;
    if (left.kind == VALUE_ORDERS || right.kind == VALUE_ORDERS) {
        Form *culprit = ARENA_NEW(elaborator->arena, Form, 1);
        *culprit = (Form){FORM_HIGHER_ORDER, form->position, "an operator on a set of orders"};
        return (Value){VALUE_HIGHER_ORDER, .culprit = culprit};
    }

    bool takes_sets = operators[form->kind].operands == TAKES_SETS;
    if (operators[form->kind].operands == TAKES_EITHER) {
        if (is_untyped(left) && is_untyped(right))
            return combine_untyped(form->kind, left, right);
        takes_sets = value_is_set(left.kind == VALUE_NODE ? left : right);
    }
    const char *spelling = operators[form->kind].spelling;
    const Node *first = value_as_node(elaborator, left, takes_sets, spelling, form->left->position);
    const Node *second =
        form->right ? value_as_node(elaborator, right, takes_sets, spelling, form->right->position)
                    : NULL;
    if (!first || (form->right && !second))
        return (Value){VALUE_FAILED};
    return value_of_node(apply(elaborator->dag, form->kind, first, second));
}
