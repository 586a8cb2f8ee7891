#include "explore/model/checker.h"

#include "explore/model/buffering.h"
#include "explore/model/cycles.h"
#include "explore/model/image.h"

/* The registry's assumptions have a bit for each axiom that prunes, and this one. */
enum { ATOMIC_UPDATES_BIT = 63, LAST_AXIOM_BIT = 62 };

typedef struct {
    const Check *check;
    /* It holds, unless it is negated, if this has no pair (x, x); or else no pair at all. */
    const Formula *formula;
    bool is_about_cycles;
    bool is_deferred;
    bool is_symmetric;
    /* By class. */
    NewCycles *cycles;
} Rule;

struct Checker {
    Algebra *algebra;
    Evaluator evaluator;
    CheckerFacts facts;
    /* Of Rule: the axioms that can fail, and the races. */
    GArray *axioms;
    GArray *races;
    /* NULL if the model forbids load buffering outright. */
    BufferingWatch *buffering;
};

static Rule rule_of(Algebra *algebra, const Check *check, bool is_axiom)
{
    Rule rule = {check, formula_of(algebra, check->node), check->kind != CHECK_EMPTY};
    if (check->kind == CHECK_ACYCLIC)
        rule.formula = formula_apply(algebra, FORMULA_CLOSURE, rule.formula, NULL);
    if (is_axiom && check->kind == CHECK_EMPTY && rule.formula->kind == FORMULA_INTERSECTION) {
        const Formula *back = formula_apply(algebra, FORMULA_INVERSE, rule.formula->left, NULL);
        rule.formula = formula_apply(algebra, FORMULA_SEQUENCE, rule.formula->right, back);
        rule.is_about_cycles = true;
    }
    return rule;
}

/* By class; NULL for the two that are never checked. */
typedef struct {
    const Growth *anywhere[MAX_CLASSES];
    const Growth *latest[MAX_CLASSES];
} Growths;

static void find_growths(const Algebra *algebra, Growths *growths)
{
    for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++) {
        growths->anywhere[class] = growth_of(algebra, class, false);
        growths->latest[class] = growth_of(algebra, class, true);
    }
}

/* A part of the formula from which no later event takes a pair. `known` is by formula. */
static const Formula *lasting_part(Algebra *algebra, const Growths *growths, const Formula *formula,
                                   const Formula **known)
{
    bool may_lose = false;
    for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++)
        may_lose |= growths->anywhere[class][formula->id].may_lose;
    if (!may_lose || known[formula->id])
        return may_lose ? known[formula->id] : formula;
    if (formula->kind == FORMULA_DIFFERENCE || formula->kind == FORMULA_RECURSIVE)
        return formula_apply(algebra, FORMULA_DIFFERENCE, formula, formula);
    return known[formula->id] = formula_apply(
               algebra, formula->kind, lasting_part(algebra, growths, formula->left, known),
               formula->right ? lasting_part(algebra, growths, formula->right, known) : NULL);
}

/* An axiom whose breach may not last cannot prune, but a weaker one may, such as coherence over the
 * part of happens-before that lasts. */
static void add_weaker_axioms(Checker *checker, Growths *growths)
{
    g_autofree const Formula **known = g_new0(const Formula *, checker->algebra->formulas->len);
    GArray *axioms = checker->axioms;
    unsigned count = axioms->len;
    for (unsigned i = 0; i < count; i++) {
        Rule rule = g_array_index(axioms, Rule, i);
        const Formula *whole = rule.formula;
        rule.formula = lasting_part(checker->algebra, growths, whole, known);
        if (rule.formula != whole && !rule.check->is_negated)
            g_array_append_val(axioms, rule);
    }
    if (axioms->len > count)
        find_growths(checker->algebra, growths);
}

static void mark_settled(const Algebra *algebra, const Growths *growths)
{
    for (unsigned id = 0; id < algebra->formulas->len; id++) {
        Formula *formula = algebra->formulas->pdata[id];
        /* Within a recursion, values are not final while it is being solved. */
        formula->is_settled = formula->kind == FORMULA_RECURSIVE || !formula->uses_recursion;
        for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++) {
            const Growth *growth = &growths->anywhere[class][id];
            formula->is_settled &= growth_keeps_old_pairs(growth) && !(growth->may & SKETCH_LEAVES);
        }
    }
}

typedef struct {
    bool can_fail;
    bool can_prune;
    bool keeps_old_pairs;
} RuleTraits;

static RuleTraits traits_of(const Algebra *algebra, const Growths *growths, const Rule *rule)
{
    Sketch breaches = rule->is_about_cycles ? SKETCH_DIAGONAL : UINT16_MAX;
    RuleTraits traits = {rule->check->is_negated, !rule->check->is_negated, true};
    for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++) {
        const Growth *anywhere = &growths->anywhere[class][rule->formula->id];
        traits.can_fail |= (anywhere->gains & breaches) != 0;
        traits.can_prune &=
            !anywhere->may_lose && !(growths->latest[class][rule->formula->id].gains & breaches);
        traits.keeps_old_pairs &= growth_keeps_old_pairs(anywhere);
    }
    return traits;
}

static uint64_t axiom_bit(unsigned index)
{
    return UINT64_C(1) << MIN(index, LAST_AXIOM_BIT);
}

static const Formula *step_of(Algebra *algebra, FormulaKind kind, bool is_external)
{
    const Formula *step = formula_primitive(algebra, kind);
    return is_external ? formula_apply(algebra, FORMULA_DIFFERENCE, step,
                                       formula_primitive(algebra, FORMULA_INT))
                       : step;
}

static const Formula *broken_atomicity(Algebra *algebra, bool is_external)
{
    const Formula *between =
        formula_apply(algebra, FORMULA_SEQUENCE, step_of(algebra, FORMULA_FR, is_external),
                      step_of(algebra, FORMULA_CO, is_external));
    const Formula *back =
        formula_apply(algebra, FORMULA_INVERSE, formula_primitive(algebra, FORMULA_RMW), NULL);
    return formula_apply(algebra, FORMULA_SEQUENCE, between, back);
}

static bool is_sequential_consistency(Algebra *algebra, const Formula *cycles)
{
    bool has_all = cycles->kind == FORMULA_CLOSURE;
    for (FormulaKind kind = FORMULA_PO; has_all && kind <= FORMULA_FR; kind++)
        has_all = formula_is_part_of(algebra, formula_primitive(algebra, kind), cycles->left);
    return has_all;
}

static void plan_axioms(Checker *checker, const Growths *growths, Registry *registry)
{
    Algebra *algebra = checker->algebra;
    GArray *axioms = checker->axioms;
    const Formula *atomicity = broken_atomicity(algebra, false);
    const Formula *external_atomicity = broken_atomicity(algebra, true);
    bool is_atomic_among_threads = false, is_sequential = false;
    bool is_atomic = atomicity->kind == FORMULA_EMPTY, follows_source = is_atomic;
    uint64_t assumptions = UINT64_MAX >> 1;
    for (unsigned i = 0; i < axioms->len; i++) {
        const Rule *rule = &g_array_index(axioms, Rule, i);
        RuleTraits traits = traits_of(algebra, growths, rule);
        assumptions &= traits.can_fail && !traits.can_prune ? ~axiom_bit(i) : UINT64_MAX;
        if (traits.can_prune && rule->is_about_cycles) {
            is_atomic |= rule->formula == atomicity;
            is_atomic_among_threads |= rule->formula == external_atomicity;
            is_sequential |= is_sequential_consistency(algebra, rule->formula);
            follows_source |= sketch_has_cycle_if_update_precedes_source(algebra, rule->formula);
        }
    }
    /* The two halves of an update are next to each other in po, so a write of their own thread that
     * came between them would make a cycle. */
    is_atomic |= is_atomic_among_threads && is_sequential;
    assumptions = registry_agree(registry, assumptions | (uint64_t)(is_atomic && follows_source)
                                                             << ATOMIC_UPDATES_BIT);
    checker->facts.updates_are_atomic = assumptions >> ATOMIC_UPDATES_BIT;
    for (unsigned i = axioms->len; i-- > 0;) {
        Rule *rule = &g_array_index(axioms, Rule, i);
        rule->is_deferred = !(assumptions & axiom_bit(i));
        checker->facts.defers_axioms |= rule->is_deferred;
        rule->cycles = ARENA_NEW(algebra->arena, NewCycles, algebra->class_count);
        for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++) {
            const Growth *growth = growths->anywhere[class];
            if (rule->is_about_cycles && !rule->is_deferred)
                rule->cycles[class] = cycles_through_event(algebra, growth, rule->formula);
            else
                rule->cycles[class].is_incomplete = growth[rule->formula->id].gains;
        }
        /* The search itself keeps an update next to its source, once it knows that it may. */
        bool is_enforced = checker->facts.updates_are_atomic && !rule->is_deferred &&
                           rule->is_about_cycles &&
                           (rule->formula == atomicity || rule->formula == external_atomicity);
        if (is_enforced || !traits_of(algebra, growths, rule).can_fail)
            g_array_remove_index(axioms, i);
    }
}

static uint64_t plain_classes(const Algebra *algebra)
{
    uint64_t classes = 0;
    for (unsigned class = CLASS_UNSEEN + 1; class < algebra->class_count; class ++)
        classes |= (uint64_t)(algebra->classes[class].scope != SCOPE_SYSTEM) << class;
    return classes;
}

static void plan_races(Checker *checker, const Growths *growths)
{
    const Algebra *algebra = checker->algebra;
    uint64_t plain = checker->evaluator.history->plain_classes = plain_classes(algebra);
    checker->facts.races_need_plain_access = true;
    for (unsigned i = 0; i < checker->races->len; i++) {
        Rule *rule = &g_array_index(checker->races, Rule, i);
        rule->is_deferred = rule->is_about_cycles || !rule->check->is_negated ||
                            !traits_of(algebra, growths, rule).keeps_old_pairs;
        rule->is_symmetric = formula_is_symmetric(algebra, rule->formula);
        bool needs_plain = rule->formula->is_within_location;
        for (unsigned class = 0; class < algebra->class_count; class ++)
            needs_plain &= plain >> class & 1 || !(rule->formula->may[class] & ~plain);
        checker->facts.races_need_plain_access &= needs_plain;
    }
}

static bool refuse_dependencies(const Model *model, const GArray *rules, GError **error)
{
    for (unsigned i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        if (rule->formula->uses_dependencies)
            return fail_in(error, ERROR_UNSUPPORTED, model->name,
                           "'%s' needs dependencies, which verify does not track",
                           rule->check->name);
    }
    return true;
}

static void watch_for_buffering(Checker *checker, Registry *registry)
{
    checker->buffering = buffering_watch_new(&checker->evaluator, registry, checker->races->len);
    for (unsigned i = 0; i < checker->axioms->len; i++) {
        const Rule *rule = &g_array_index(checker->axioms, Rule, i);
        if (rule->is_about_cycles && !rule->check->is_negated)
            buffering_watch_add_axiom(checker->buffering, rule->formula);
    }
}

Checker *checker_new(const Model *model, Registry *registry, History *history, GError **error)
{
    if (model->order_count || model->has_partial_coherence) {
        fail_in(error, ERROR_UNSUPPORTED, model->name, "verify does not support a model with %s",
                model->order_count ? "an order chosen by 'linearisations'" : "partial coherence");
        return NULL;
    }
    unsigned class_count = 0;
    const EventClass *classes = registry_classes(registry, &class_count);
    Algebra *algebra = algebra_new(model, classes, class_count);
    Checker *checker = g_new(Checker, 1);
    *checker = (Checker){algebra,
                         {.history = history},
                         {class_count},
                         g_array_new(false, false, sizeof(Rule)),
                         g_array_new(false, false, sizeof(Rule))};
    for (unsigned i = 0; i < model->axiom_count + model->flag_count; i++) {
        bool is_axiom = i < model->axiom_count;
        const Check *check = is_axiom ? &model->axioms[i] : &model->flags[i - model->axiom_count];
        if (is_axiom || check->is_race) {
            Rule rule = rule_of(algebra, check, is_axiom);
            g_array_append_val(is_axiom ? checker->axioms : checker->races, rule);
        }
    }
    Growths growths = {0};
    find_growths(algebra, &growths);
    add_weaker_axioms(checker, &growths);
    mark_settled(algebra, &growths);
    plan_axioms(checker, &growths, registry);
    plan_races(checker, &growths);
    evaluator_init(&checker->evaluator, algebra, history);
    if (!model_forbids_load_buffering(model))
        watch_for_buffering(checker, registry);
    if (refuse_dependencies(model, checker->axioms, error) &&
        refuse_dependencies(model, checker->races, error))
        return checker;
    checker_free(checker);
    return NULL;
}

void checker_free(Checker *checker)
{
    buffering_watch_free(checker->buffering);
    evaluator_clear(&checker->evaluator);
    g_array_unref(checker->axioms);
    g_array_unref(checker->races);
    algebra_free(checker->algebra);
    g_free(checker);
}

CheckerFacts checker_facts(const Checker *checker)
{
    return checker->facts;
}

/* Events with no successor are peeled off until none is left, or none can be. */
static bool has_cycle(Evaluator *evaluator, const Formula *step)
{
    EMPTY_SET(rest, evaluator);
    for (uint32_t event = 0; event < evaluator->history->count; event++) {
        if (evaluator->history->events[event].class != CLASS_UNSEEN)
            bit_add(rest, event);
    }
    uint64_t left = 1;
    for (uint64_t peeled = 1; peeled && left;) {
        EMPTY_SET(leading, evaluator);
        add_image(evaluator, step, BACKWARD, rest, leading);
        peeled = left = 0;
        for (unsigned word = 0; word < evaluator->words; word++) {
            peeled |= rest[word] & ~leading[word];
            left |= rest[word] &= leading[word];
        }
    }
    return left;
}

/* Whether the formula has a pair that the rule speaks of, anywhere in the execution. */
static bool find_pair(Evaluator *evaluator, const Rule *rule, uint32_t pair[2])
{
    pair[0] = pair[1] = NO_INDEX;
    if (rule->is_about_cycles && rule->formula->kind == FORMULA_CLOSURE)
        return has_cycle(evaluator, rule->formula->left);
    for (uint32_t event = evaluator->history->count; event-- > 0;) {
        EMPTY_SET(image, evaluator);
        if (!add_event_image(evaluator, rule->formula, BACKWARD, event, image))
            continue;
        uint32_t other = bits_last_below(image, evaluator->history->count);
        if (rule->is_about_cycles ? bit_has(image, event) : other != NO_INDEX) {
            pair[0] = rule->is_about_cycles ? event : other;
            pair[1] = event;
            return true;
        }
    }
    return false;
}

/* Nearly all of the execution may lead to the new event, and little follows from it. So the way
 * back is followed forward, unless the events that lead to each are kept. */
static bool has_shape(Evaluator *evaluator, const Rule *rule, const NewCycles *cycles)
{
    uint32_t top = evaluator->history->count - 1;
    for (const CycleShape *shape = cycles->shapes; shape < cycles->shapes + cycles->shape_count;
         shape++) {
        EMPTY_SET(reached, evaluator);
        EMPTY_SET(reaching, evaluator);
        if (!add_event_image(evaluator, shape->leaving, FORWARD, top, reached))
            continue;
        if (rule->formula->kind == FORMULA_CLOSURE && !rule->formula->is_settled
                ? add_image(evaluator, shape->returning, FORWARD, reached, reaching) &&
                      bit_has(reaching, top)
                : add_event_image(evaluator, shape->returning, BACKWARD, top, reaching) &&
                      bits_add_common(reached, reached, reaching, evaluator->words))
            return true;
    }
    return false;
}

bool checker_allows_top(Checker *checker, Edges edges)
{
    Evaluator *evaluator = &checker->evaluator;
    evaluator_catch_up(evaluator, edges);
    unsigned class = evaluator->history->events[evaluator->history->count - 1].class;
    for (unsigned i = 0; i < checker->axioms->len; i++) {
        const Rule *rule = &g_array_index(checker->axioms, Rule, i);
        const NewCycles *cycles = &rule->cycles[class];
        uint32_t pair[2];
        if (rule->is_deferred || (edges != EDGES_ALL && !rule->formula->is_monotone) ||
            (!cycles->is_incomplete &&
             (!cycles->shape_count || !has_shape(evaluator, rule, cycles))))
            continue;
        if (!(cycles->is_incomplete || cycles->is_approximate) || find_pair(evaluator, rule, pair))
            return false;
    }
    return true;
}

/* Two accesses to different parts of one location do not conflict. */
static bool are_apart(const History *history, uint32_t one, uint32_t other)
{
    const ThreadState *first = history->events[one].before, *second = history->events[other].before;
    return first && second && first->action.part && second->action.part &&
           first->action.location == second->action.location &&
           !(first->action.part & second->action.part);
}

uint32_t checker_find_race(Checker *checker, uint32_t event, const Check **flag)
{
    Evaluator *evaluator = &checker->evaluator;
    evaluator_catch_up(evaluator, EDGES_ALL);
    for (unsigned i = 0; i < checker->races->len; i++) {
        const Rule *rule = &g_array_index(checker->races, Rule, i);
        if (rule->is_deferred)
            continue;
        EMPTY_SET(others, evaluator);
        add_event_image(evaluator, rule->formula, BACKWARD, event, others);
        if (!rule->is_symmetric)
            add_event_image(evaluator, rule->formula, FORWARD, event, others);
        *flag = rule->check;
        FOR_EACH_EVENT (other, others, evaluator) {
            if (!are_apart(evaluator->history, event, other))
                return other;
        }
    }
    return NO_INDEX;
}

void checker_note_buffering(Checker *checker)
{
    if (checker->buffering)
        buffering_watch_top(checker->buffering);
}

bool checker_allows_all(Checker *checker)
{
    for (unsigned i = 0; checker->facts.defers_axioms && i < checker->axioms->len; i++) {
        const Rule *rule = &g_array_index(checker->axioms, Rule, i);
        uint32_t pair[2];
        evaluator_catch_up(&checker->evaluator, EDGES_ALL);
        if (rule->is_deferred &&
            find_pair(&checker->evaluator, rule, pair) != rule->check->is_negated)
            return false;
    }
    return true;
}

const Check *checker_find_late_race(Checker *checker, uint32_t events[2])
{
    for (unsigned i = 0; i < checker->races->len; i++) {
        const Rule *rule = &g_array_index(checker->races, Rule, i);
        if (!rule->is_deferred)
            continue;
        evaluator_catch_up(&checker->evaluator, EDGES_ALL);
        if (find_pair(&checker->evaluator, rule, events) == rule->check->is_negated)
            return rule->check;
    }
    return NULL;
}

static bool contains(const Node *node, Primitive primitive)
{
    if (node->kind == NODE_UNION)
        return contains(node->left, primitive) || contains(node->right, primitive);
    if (node->kind == NODE_CLOSURE)
        return contains(node->left, primitive);
    return node->kind == NODE_PRIMITIVE && node->primitive == primitive;
}

bool model_forbids_load_buffering(const Model *model)
{
    for (const Check *axiom = model->axioms; axiom < model->axioms + model->axiom_count; axiom++) {
        bool is_acyclic = axiom->kind == CHECK_ACYCLIC ||
                          (axiom->kind == CHECK_IRREFLEXIVE && axiom->node->kind == NODE_CLOSURE);
        if (is_acyclic && !axiom->is_negated && contains(axiom->node, PRIMITIVE_PO) &&
            contains(axiom->node, PRIMITIVE_RF))
            return true;
    }
    return false;
}
