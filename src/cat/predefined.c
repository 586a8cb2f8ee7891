/* predefined.c: the names that not even the standard library defines. */
#include "cat/elaborate.h"

#include "base/suggest.h"

#include <string.h>

/* herd's, for higher-order values and for events that are not accesses or fences. They are listed
 * so that `try` cannot quietly put something else in their place. */
static const char *const beyond_reach[] = {
    "ADDR",         "DATA",       "NDATA",           "Rreg",       "Wreg",
    "bisimulation", "classes",    "classes-loc",     "cross",      "delift",
    "fail",         "fulldelift", "generate_orders", "iico_ctrl",  "iico_data",
    "iico_order",   "lift",       "loc2events",      "map",        "partition",
    "rf-reg",       "same-instr", "same-static",     "tag2events", "tag2fenced",
    "tag2instrs",   "tag2level",  "tag2scope",       NULL,
};

/* Dartagnan's names for tags. */
static const struct {
    const char *name;
    const char *tag;
} synonyms[] = {
    {"A", "X"}, {"isync", "ISYNC"}, {"lwsync", "LWSYNC"}, {"mfence", "MFENCE"}, {"sync", "SYNC"}};

static Value project(Elaborator *elaborator, NodeKind kind, Value argument, Position position)
{
    const char *user = kind == NODE_DOMAIN ? "'domain'" : "'range'";
    const Node *relation = value_as_node(elaborator, argument, false, user, position);
    return value_of_node(relation ? dag_apply(elaborator->dag, kind, relation, NULL) : NULL);
}

static Value call_domain(Elaborator *elaborator, Value argument, Position position)
{
    return project(elaborator, NODE_DOMAIN, argument, position);
}

static Value call_range(Elaborator *elaborator, Value argument, Position position)
{
    return project(elaborator, NODE_RANGE, argument, position);
}

static Value orders_containing(Elaborator *elaborator, OrdersKind kind, const Node *events,
                               Value relation, Position position)
{
    const Node *contained = value_as_node(elaborator, relation, false, "an order", position);
    return (Value){contained ? VALUE_ORDERS : VALUE_FAILED, .orders = {kind, events, contained}};
}

static Value call_linearisations(Elaborator *elaborator, Value argument, Position position)
{
    if (argument.kind != VALUE_TUPLE || argument.tuple.count != 2)
        return elaborator_fail(elaborator, position, "'linearisations' takes a set and a relation");
    const Value *members = argument.tuple.members;
    for (unsigned index = 0; index < argument.tuple.count; index++) {
        if (members[index].kind == VALUE_HIGHER_ORDER)
            return members[index];
    }
    const Node *events = value_as_node(elaborator, members[0], true, "'linearisations'", position);
    return orders_containing(elaborator, ORDERS_LINEAR, events, members[1], position);
}

static Value call_generate_cos(Elaborator *elaborator, Value argument, Position position)
{
    return orders_containing(elaborator, ORDERS_COHERENCE, NULL, argument, position);
}

static Value call_generate_partial_cos(Elaborator *elaborator, Value argument, Position position)
{
    return orders_containing(elaborator, ORDERS_PARTIAL_COHERENCE, NULL, argument, position);
}

/* Values are compared only where the kernel's model asks, so a flag tells of any other pair. */
static Value call_different_values(Elaborator *elaborator, Value argument, Position position)
{
    Dag *dag = elaborator->dag;
    if (!vocabulary_has_tag(elaborator->vocabulary, SRCU_LOCK_TAG))
        return elaborator_fail(elaborator, position,
                               "'different-values' is not defined for %s tests",
                               elaborator->vocabulary->name);
    const Node *pairs = value_as_node(elaborator, argument, false, "'different-values'", position);
    if (!pairs)
        return value_of_node(NULL);
    const Node *compared =
        dag_apply(dag, NODE_UNION, dag_tag(dag, SRCU_LOCK_TAG), dag_tag(dag, SRCU_UNLOCK_TAG));
    Check beyond = {
        CHECK_EMPTY, true,
        dag_apply(dag, NODE_DIFFERENCE, pairs, dag_apply(dag, NODE_PRODUCT, compared, compared)),
        "different-values-compares-only-srcu-events"};
    g_array_append_val(dag->flags, beyond);
    return value_of_node(
        dag_apply(dag, NODE_INTERSECTION, pairs, dag_primitive(dag, PRIMITIVE_OTHER_VALUE)));
}

static const struct {
    const char *name;
    Value (*call)(Elaborator *elaborator, Value argument, Position position);
} builtins[] = {
    {"different-values", call_different_values},
    {"domain", call_domain},
    {"range", call_range},
    {"linearisations", call_linearisations},
    {"generate_cos", call_generate_cos},
    {"generate_partial_cos", call_generate_partial_cos},
};

static char *suggest_name(const Elaborator *elaborator, const Environment *environment,
                          const char *typed)
{
    if (elaborator->obstacle) {
        return g_strdup_printf("; this model also uses herd's '%s', which Fenceline cannot encode",
                               elaborator->obstacle);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Environment *binding = environment; binding; binding = binding->previous)
        g_ptr_array_add(names, (char *)binding->name);
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        g_ptr_array_add(names, (char *)primitive_name(primitive));
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_COUNT; scope++)
        g_ptr_array_add(names, (char *)scope_tag_name(scope));
    for (const char *const *tag = elaborator->vocabulary->tags; *tag; tag++)
        g_ptr_array_add(names, (char *)*tag);
    for (const char *const *tag = elaborator->vocabulary->annotations; tag && *tag; tag++)
        g_ptr_array_add(names, (char *)*tag);
    for (size_t index = 0; index < G_N_ELEMENTS(builtins); index++)
        g_ptr_array_add(names, (char *)builtins[index].name);
    g_ptr_array_add(names, NULL);
    return suggest_nearest(typed, (const char *const *)names->pdata);
}

static Value view(Elaborator *elaborator, const Node *leaf)
{
    return value_of_node(elaborator->fuses_updates ? fusion_view(elaborator->dag, leaf) : leaf);
}

Value predefined_find(Elaborator *elaborator, const Environment *environment, const Form *name)
{
    Primitive primitive = PRIMITIVE_ALL;
    if (primitive_from_name(name->text, &primitive))
        return view(elaborator, dag_primitive(elaborator->dag, primitive));
    if (elaborator->takes_x_for_amo && g_str_equal(name->text, "X"))
        return view(elaborator, dag_tag(elaborator->dag, "AMO"));
    if (vocabulary_has_tag(elaborator->vocabulary, name->text))
        return view(elaborator, dag_tag(elaborator->dag, name->text));
    for (size_t index = 0; index < G_N_ELEMENTS(builtins); index++) {
        if (strcmp(builtins[index].name, name->text) == 0)
            return (Value){VALUE_BUILTIN, .builtin = builtins[index].call};
    }
    if (g_strv_contains(beyond_reach, name->text)) {
        elaborator->obstacle = elaborator->obstacle ? elaborator->obstacle : name->text;
        return (Value){VALUE_HIGHER_ORDER, .culprit = name};
    }
    /* herd's models use `try` to ask which names there are, and must get herd's answer. */
    for (size_t index = 0; !elaborator->try_depth && index < G_N_ELEMENTS(synonyms); index++) {
        if (g_str_equal(synonyms[index].name, name->text) &&
            vocabulary_has_tag(elaborator->vocabulary, synonyms[index].tag))
            return view(elaborator, dag_tag(elaborator->dag, synonyms[index].tag));
    }

    g_autofree char *suggestion =
        elaborator->try_depth ? g_strdup("") : suggest_name(elaborator, environment, name->text);
    return elaborator_fail(elaborator, name->position, "'%s' is not defined for %s tests%s",
                           name->text, elaborator->vocabulary->name, suggestion);
}
