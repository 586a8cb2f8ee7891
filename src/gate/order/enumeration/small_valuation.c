#include "gate/order/enumeration/small_valuation.h"

#include "eval/bounds.h"

#include <string.h>

/* When something was worked out, and on which choices it rested. */
typedef struct {
    uint64_t time;
    unsigned choices;
} Stamp;

typedef struct Value {
    Stamp stamp;
    /* Its own, an operand's, or `nothing`. Of a set, only the domain counts. */
    const SmallRelation *relation;
    const Node *node;
    /* Where `is_filter` is set, the operand is the S of an [S] in a sequence. */
    struct Value *operands[2];
    bool is_filter[2];
    /* The operand that is evaluated first: the one that fewer choices can affect. */
    bool first;
    unsigned possible_choices;
    /* On a cycle: the steps of its solution at which this was last evaluated, and last grew. */
    unsigned evaluated;
    unsigned grown;
    SmallRelation *own;
} Value;

typedef struct {
    Stamp stamp;
    bool holds;
} Answer;

struct SmallValuation {
    const Model *model;
    LeafLoader load;
    void *context;
    const SmallOperations *operations;
    unsigned row_count;
    /* Each by node. */
    Value *values;
    SmallRelation *relations;
    /* In the place of each cycle's nodes, the same in the order in which to evaluate them. */
    Value **schedule;
    /* By axiom, and then by flag. */
    Answer *answers;
    uint64_t now;
    /* By set of choices: when the program, or one of those, last changed. */
    uint64_t changed[CHOICE_SETS];
};

static const SmallRelation nothing;

static unsigned choice_of(const Node *leaf)
{
    if (leaf->kind != NODE_PRIMITIVE)
        return leaf->kind == NODE_CHOSEN_ORDER ? CHOICE_ORDER : 0;
    return leaf->primitive == PRIMITIVE_RF   ? CHOICE_RF
           : leaf->primitive == PRIMITIVE_CO ? CHOICE_CO
                                             : 0;
}

static void link_operands(Value *values, Value *value)
{
    const Node *node = value->node;
    const Node *operands[] = {node->left, node->right ? node->right : node->left};
    for (unsigned i = 0; i < 2; i++) {
        value->is_filter[i] = node->kind == NODE_SEQUENCE && operands[i]->kind == NODE_IDENTITY &&
                              !value->is_filter[0];
        value->operands[i] = &values[value->is_filter[i] ? operands[i]->left->id : operands[i]->id];
    }
}

static void find_possible_choices(SmallValuation *valuation)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned id = 0; id < valuation->model->node_count; id++) {
            Value *value = &valuation->values[id];
            if (node_is_leaf(value->node))
                continue;
            unsigned left = value->operands[0]->possible_choices;
            unsigned right = value->operands[1]->possible_choices;
            has_grown |= value->possible_choices != (left | right);
            value->possible_choices = left | right;
            value->first = value->node->kind != NODE_DIFFERENCE &&
                           (right < left || (right == left && value->is_filter[1]));
        }
    }
}

/* Operands come first wherever the cycle allows, so that one round carries an edge far. */
static void schedule_cycle(SmallValuation *valuation, const Node *node, bool *is_met, Value ***next)
{
    is_met[node->id] = true;
    const Node *operands[] = {node->left, node->right};
    for (unsigned i = 0; i < 2; i++) {
        if (operands[i] && operands[i]->cycle_end == node->cycle_end && !is_met[operands[i]->id])
            schedule_cycle(valuation, operands[i], is_met, next);
    }
    *(*next)++ = &valuation->values[node->id];
}

SmallValuation *small_valuation_new(const Model *model, LeafLoader load, void *context)
{
    SmallValuation *valuation = g_new(SmallValuation, 1);
    *valuation =
        (SmallValuation){model,
                         load,
                         context,
                         .values = g_new0(Value, model->node_count),
                         .relations = g_new0(SmallRelation, model->node_count),
                         .schedule = g_new(Value *, model->node_count),
                         .answers = g_new0(Answer, model->axiom_count + model->flag_count)};
    g_autofree bool *is_met = g_new0(bool, model->node_count);
    Value **next = NULL;
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        Value *value = &valuation->values[id];
        *value = (Value){.node = node, .own = &valuation->relations[id]};
        if (node_is_leaf(node))
            value->possible_choices = choice_of(node);
        else
            link_operands(valuation->values, value);
        next = id == node->cycle_begin ? &valuation->schedule[id] : next;
        if (node->cycle_end > 0 && !is_met[id])
            schedule_cycle(valuation, node, is_met, &next);
    }
    find_possible_choices(valuation);
    return valuation;
}

void small_valuation_free(SmallValuation *valuation)
{
    g_free(valuation->values);
    g_free(valuation->relations);
    g_free(valuation->schedule);
    g_free(valuation->answers);
    g_free(valuation);
}

void small_valuation_start(SmallValuation *valuation, unsigned event_count)
{
    valuation->operations = small_operations(event_count);
    valuation->row_count = (MAX(event_count, 1) + BLOCK_EVENTS - 1) / BLOCK_EVENTS * BLOCK_EVENTS;
    valuation->now++;
    for (unsigned choices = 0; choices < CHOICE_SETS; choices++)
        valuation->changed[choices] = valuation->now;
}

void small_valuation_change(SmallValuation *valuation, unsigned choices)
{
    valuation->now++;
    for (unsigned set = 0; set < CHOICE_SETS; set++) {
        if (set & choices)
            valuation->changed[set] = valuation->now;
    }
}

static bool is_current(const SmallValuation *valuation, Stamp stamp)
{
    return stamp.time >= valuation->changed[stamp.choices];
}

static void evaluate(SmallValuation *valuation, Value *value);

static inline const SmallRelation *relation_of(SmallValuation *valuation, Value *value)
{
    if (!is_current(valuation, value->stamp))
        evaluate(valuation, value);
    return value->relation;
}

static const SmallRelation *as_set(SmallRelation *result, EventSet events)
{
    result->domain = events;
    return result;
}

static const SmallRelation *confined(const SmallOperations *operations, SmallRelation *result,
                                     const SmallRelation *relation, EventSet from, EventSet to)
{
    if (!(relation->domain & from) || !(relation->range & to))
        return &nothing;
    if (!(relation->domain & ~from) && !(relation->range & ~to))
        return relation;
    operations->confine(result, relation, from, to);
    return result;
}

static const SmallRelation *apply_to_sets(const Value *value, SmallRelation *result,
                                          const SmallRelation *left, const SmallRelation *right)
{
    switch (value->node->kind) {
    case NODE_UNION:
        return as_set(result, left->domain | right->domain);
    case NODE_INTERSECTION:
        return as_set(result, left->domain & right->domain);
    case NODE_DIFFERENCE:
        return as_set(result, left->domain & ~right->domain);
    case NODE_RANGE:
        return as_set(result, left->range);
    default:
        return as_set(result, left->domain);
    }
}

/* Neither operand is empty. */
static const SmallRelation *apply_to_relations(const SmallOperations *operations,
                                               const Value *value, SmallRelation *result,
                                               const SmallRelation *left,
                                               const SmallRelation *right)
{
    bool may_overlap = left->domain & right->domain && left->range & right->range;
    switch (value->node->kind) {
    case NODE_UNION:
        operations->unite(result, left, right);
        return result;
    case NODE_INTERSECTION:
        if (!may_overlap)
            return &nothing;
        operations->intersect(result, left, right);
        return result;
    case NODE_DIFFERENCE:
        if (!may_overlap)
            return left;
        operations->subtract(result, left, right);
        return result;
    case NODE_SEQUENCE:
        if (value->is_filter[0])
            return confined(operations, result, right, left->domain, UINT64_MAX);
        if (value->is_filter[1])
            return confined(operations, result, left, UINT64_MAX, right->domain);
        if (!(left->range & right->domain))
            return &nothing;
        operations->compose(result, left, right);
        return result;
    case NODE_PRODUCT:
        operations->multiply(result, left->domain, right->domain);
        return result;
    case NODE_INVERSE:
        operations->invert(result, left);
        return result;
    case NODE_CLOSURE:
        operations->close(result, left);
        return result;
    case NODE_IDENTITY:
        operations->identify(result, left->domain);
        return result;
    default:
        return left;
    }
}

/* Returns `result`, an operand's relation or `nothing`. An empty operand that makes the result
 * empty does so whatever the other is, so then the result rests on that operand's choices alone. */
static inline const SmallRelation *apply(SmallValuation *valuation, const Value *value,
                                         SmallRelation *result, unsigned *choices)
{
    NodeKind kind = value->node->kind;
    Value *first = value->operands[value->first];
    Value *second = value->operands[!value->first];
    const SmallRelation *one = relation_of(valuation, first);
    *choices = first->stamp.choices;
    if (!one->domain && kind != NODE_UNION)
        return &nothing;
    const SmallRelation *other = relation_of(valuation, second);
    if (!other->domain && kind != NODE_UNION && kind != NODE_DIFFERENCE) {
        *choices = second->stamp.choices;
        return &nothing;
    }
    *choices |= second->stamp.choices;
    if (!one->domain || !other->domain)
        return one->domain ? one : other;
    const SmallRelation *left = value->first ? other : one;
    const SmallRelation *right = value->first ? one : other;
    return value->node->is_set
               ? apply_to_sets(value, result, left, right)
               : apply_to_relations(valuation->operations, value, result, left, right);
}

static bool grow(SmallValuation *valuation, Value *value)
{
    SmallRelation spare;
    unsigned choices = 0;
    bool was_empty = !value->relation->domain;
    const SmallRelation *fresh = apply(valuation, value, &spare, &choices);
    if (!fresh->domain)
        return false;
    bool has_grown = value->node->is_set ? value->own->domain != fresh->domain
                                         : valuation->operations->assign(value->own, fresh);
    value->relation = as_set(value->own, fresh->domain);
    return has_grown || was_empty;
}

/* Every operator on a cycle is monotone, so iterating from nothing reaches the least solution, in
 * whichever order the nodes are taken. */
static void solve_cycle(SmallValuation *valuation, const Node *member)
{
    Value **begin = valuation->schedule + member->cycle_begin;
    Value **end = valuation->schedule + member->cycle_end;
    for (Value **each = begin; each < end; each++) {
        (*each)->stamp = (Stamp){valuation->now, (*each)->possible_choices};
        (*each)->relation = &nothing;
        (*each)->evaluated = 0;
    }
    for (unsigned step = 1, settled = 0; settled < step;) {
        settled = step;
        for (Value **each = begin; each < end; each++) {
            Value *value = *each;
            if (value->evaluated > MAX(value->operands[0]->grown, value->operands[1]->grown))
                continue;
            value->evaluated = step;
            if (grow(valuation, value))
                value->grown = step++;
        }
    }
    for (Value **each = begin; each < end; each++)
        (*each)->grown = 0;
}

static void load_leaf(SmallValuation *valuation, Value *value)
{
    EventSet rows[MAX_SMALL_EVENTS];
    rows[0] = 0;
    if (!value->node->is_set)
        memset(rows, 0, valuation->row_count * sizeof *rows);
    valuation->load(value->node, rows, valuation->context);
    if (value->node->is_set)
        as_set(value->own, rows[0]);
    else
        valuation->operations->load(value->own, rows);
    value->relation = value->own;
    value->stamp = (Stamp){valuation->now, value->possible_choices};
}

static void evaluate(SmallValuation *valuation, Value *value)
{
    if (!value->operands[0]) {
        load_leaf(valuation, value);
    } else if (value->node->cycle_end > 0) {
        solve_cycle(valuation, value->node);
    } else {
        value->relation = apply(valuation, value, value->own, &value->stamp.choices);
        value->stamp.time = valuation->now;
    }
}

static bool passes(const SmallOperations *operations, CheckKind kind, const SmallRelation *relation)
{
    if (kind == CHECK_EMPTY || !relation->domain)
        return !relation->domain;
    if (kind == CHECK_IRREFLEXIVE)
        return operations->is_irreflexive(relation);
    SmallRelation closure;
    operations->close(&closure, relation);
    return operations->is_irreflexive(&closure);
}

bool small_valuation_holds(SmallValuation *valuation, unsigned index, unsigned *choices)
{
    const Model *model = valuation->model;
    Answer *answer = &valuation->answers[index];
    if (!is_current(valuation, answer->stamp)) {
        const Check *check = index < model->axiom_count ? &model->axioms[index]
                                                        : &model->flags[index - model->axiom_count];
        Value *value = &valuation->values[check->node->id];
        const SmallRelation *relation = relation_of(valuation, value);
        *answer =
            (Answer){{valuation->now, value->stamp.choices},
                     passes(valuation->operations, check->kind, relation) != check->is_negated};
    }
    *choices = answer->stamp.choices;
    return answer->holds;
}

EventSet small_valuation_set(SmallValuation *valuation, const Node *node)
{
    return relation_of(valuation, &valuation->values[node->id])->domain;
}
