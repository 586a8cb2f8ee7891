/* What the checks of the two models mention decides what is worth searching, and what a claim that
 * they agree must own up to. */
#include "base/memo.h"
#include "compare/alphabet.h"

static bool mentions(const Model *model, NodeKind kind, unsigned what)
{
    for (unsigned i = 0; i < model->node_count; i++) {
        const Node *node = model->nodes[i];
        if (node->polarity && node->kind == kind &&
            (kind == NODE_TAG ? node->tag : node->primitive) == what)
            return true;
    }
    return false;
}

/* Whether an event's own kind and tags decide if it is in the node. */
static bool is_class(const Node *node)
{
    switch (node->kind) {
    case NODE_EMPTY:
    case NODE_PRIMITIVE:
    case NODE_TAG:
        return node->is_set;
    case NODE_UNION:
    case NODE_INTERSECTION:
    case NODE_DIFFERENCE:
        return node->is_set && is_class(node->left) && is_class(node->right);
    default:
        return false;
    }
}

static bool has_tag(const Action *action, Tag tag)
{
    return tags_have_tag(&action->tags, tag) ||
           (action->scope != SCOPE_NONE &&
            tag == g_quark_from_string(scope_tag_name(action->scope)));
}

static bool is_in_class(const Node *node, const Action *action)
{
    switch (node->kind) {
    case NODE_PRIMITIVE:
        return node->primitive == PRIMITIVE_ALL ||
               node->primitive == (action->kind == EVENT_READ    ? PRIMITIVE_READS
                                   : action->kind == EVENT_WRITE ? PRIMITIVE_WRITES
                                                                 : PRIMITIVE_FENCES);
    case NODE_TAG:
        return has_tag(action, node->tag);
    case NODE_UNION:
        return is_in_class(node->left, action) || is_in_class(node->right, action);
    case NODE_INTERSECTION:
        return is_in_class(node->left, action) && is_in_class(node->right, action);
    case NODE_DIFFERENCE:
        return is_in_class(node->left, action) && !is_in_class(node->right, action);
    default:
        return false;
    }
}

static void add_if_class(GPtrArray *classes, const Node *node)
{
    if (node && is_class(node) && !g_ptr_array_find(classes, node, NULL))
        g_ptr_array_add(classes, (Node *)node);
}

/* Of Node: the classes through which alone the model's checks see an event's tags. */
static GPtrArray *outermost_classes(const Model *model)
{
    GPtrArray *classes = g_ptr_array_new();
    for (unsigned i = 0; i < model->node_count; i++) {
        const Node *node = model->nodes[i];
        if (node->polarity && !is_class(node)) {
            add_if_class(classes, node->left);
            add_if_class(classes, node->right);
        }
    }
    for (unsigned i = 0; i < model->axiom_count; i++)
        add_if_class(classes, model->axioms[i].node);
    for (unsigned i = 0; i < model->flag_count; i++)
        add_if_class(classes, model->flags[i].node);
    return classes;
}

static void append_side(GByteArray *key, const ActionList *list, const GPtrArray *classes)
{
    KEY_APPEND(key, list->count);
    KEY_APPEND(key, list->exit_dependencies);
    for (const Action *action = list->actions; action < list->actions + list->count; action++) {
        KEY_APPEND(key, action->kind);
        KEY_APPEND(key, action->shares_instruction);
        KEY_APPEND(key, action->shows);
        KEY_APPEND(key, action->dependencies);
        for (unsigned i = 0; i < classes->len; i++) {
            bool is_in = is_in_class(classes->pdata[i], action);
            KEY_APPEND(key, is_in);
        }
    }
}

static bool mentions_any_beyond(const Model *model, const TagSet *tags, const TagSet *others)
{
    for (unsigned i = 0; i < tags->count; i++) {
        if (!tags_have_tag(others, tags->tags[i]) && mentions(model, NODE_TAG, tags->tags[i]))
            return true;
    }
    return false;
}

static bool tells_from_global(const Alphabet *alphabet, unsigned local_kind)
{
    for (const ComparedModel *side = alphabet->sides; side < alphabet->sides + 2; side++) {
        const TagSet *local = &side->object_tags[local_kind];
        if (mentions_any_beyond(side->model, local, local - 1) ||
            mentions_any_beyond(side->model, local - 1, local))
            return true;
    }
    return false;
}

static void merge_instructions(Alphabet *alphabet)
{
    g_autoptr(GPtrArray) first_classes = outermost_classes(alphabet->sides[0].model);
    g_autoptr(GPtrArray) second_classes = outermost_classes(alphabet->sides[1].model);
    g_autoptr(GHashTable) keys =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    unsigned kept = 0;
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        Instruction *instruction = alphabet->instructions->pdata[i];
        if (instruction->skeleton.memories[0] == MEMORY_LOCAL &&
            !tells_from_global(alphabet, instruction->location_kind))
            continue;
        GByteArray *key = g_byte_array_new();
        KEY_APPEND(key, instruction->kind);
        KEY_APPEND(key, instruction->location_kind);
        append_side(key, &instruction->skeleton.sides[0], first_classes);
        append_side(key, &instruction->skeleton.sides[1], second_classes);
        if (!g_hash_table_add(keys, g_byte_array_free_to_bytes(key)))
            continue;
        instruction->index = kept;
        alphabet->instructions->pdata[kept++] = instruction;
    }
    g_ptr_array_set_size(alphabet->instructions, (int)kept);
}

static void leave_out(Alphabet *alphabet, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(alphabet->left_out, name, g_str_equal, NULL))
        g_ptr_array_add(alphabet->left_out, (char *)name);
}

static bool some_event_has(const Alphabet *alphabet, unsigned side, Tag tag)
{
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        const ActionList *list = &alphabet_instruction(alphabet, i)->skeleton.sides[side];
        for (const Action *action = list->actions; action < list->actions + list->count; action++) {
            if (has_tag(action, tag))
                return true;
        }
    }
    return false;
}

/* What a mapping never gives is no gap in a question about that mapping. But where both sides are
 * mapped, the program should have all that it can pass on to them. */
static bool answers_for_gaps(const Alphabet *alphabet, unsigned side)
{
    const ComparedModel *own = &alphabet->sides[side];
    return alphabet->are_alike || !own->is_mapped ||
           (!own->target && alphabet->sides[!side].is_mapped);
}

static void name_missing(Alphabet *alphabet, unsigned side)
{
    const Model *model = alphabet->sides[side].model;
    for (unsigned i = 0; i < model->node_count; i++) {
        const Node *node = model->nodes[i];
        if (node->polarity && node->kind == NODE_TAG &&
            node->tag != g_quark_from_string(UNALIGNED_TAG) &&
            !some_event_has(alphabet, side, node->tag)) {
            leave_out(alphabet, g_quark_to_string(node->tag));
            alphabet->left_out_tag_count++;
        }
    }
    static const Primitive unsearched[] = {PRIMITIVE_VLOC, PRIMITIVE_PICK_ADDR, PRIMITIVE_PICK_DATA,
                                           PRIMITIVE_PICK_CTRL, PRIMITIVE_SYNCBAR};
    for (size_t i = 0; i < G_N_ELEMENTS(unsearched); i++) {
        if (mentions(model, NODE_PRIMITIVE, unsearched[i]))
            leave_out(alphabet, primitive_name(unsearched[i]));
    }
}

/* Sets, by node, whether it is empty in every test for lack of some tag. */
static void find_empty_nodes(const Alphabet *alphabet, unsigned side, bool *is_empty)
{
    const Model *model = alphabet->sides[side].model;
    for (unsigned id = 0; id < model->node_count; id++) {
        const Node *node = model->nodes[id];
        if (node->kind == NODE_TAG)
            is_empty[id] = !some_event_has(alphabet, side, node->tag);
        else if (node->kind == NODE_UNION)
            is_empty[id] = is_empty[node->left->id] && is_empty[node->right->id];
        else if (node->kind == NODE_RECURSIVE || node->kind == NODE_CHOSEN_ORDER || !node->left)
            is_empty[id] = false;
        else
            is_empty[id] =
                is_empty[node->left->id] ||
                (node->right && node->kind != NODE_DIFFERENCE && is_empty[node->right->id]);
    }
}

/* `is_skipped` is by node. */
static void add_primitives(const Node *node, bool *is_skipped, bool *is_used)
{
    if (!node || is_skipped[node->id])
        return;
    is_skipped[node->id] = true;
    if (node->kind == NODE_PRIMITIVE)
        is_used[node->primitive] = true;
    add_primitives(node->left, is_skipped, is_used);
    add_primitives(node->right, is_skipped, is_used);
}

/* By Primitive: whether it can make a difference to a check, given the tags that events have. */
typedef struct {
    bool of[PRIMITIVE_COUNT];
} Uses;

static Uses find_uses(const Alphabet *alphabet, unsigned side)
{
    const Model *model = alphabet->sides[side].model;
    g_autofree bool *is_skipped = g_new0(bool, model->node_count);
    find_empty_nodes(alphabet, side, is_skipped);
    Uses uses = {0};
    for (unsigned i = 0; i < model->axiom_count; i++)
        add_primitives(model->axioms[i].node, is_skipped, uses.of);
    for (unsigned i = 0; i < model->flag_count; i++)
        add_primitives(model->flags[i].node, is_skipped, uses.of);
    return uses;
}

static bool can_write(const Language *language, LinkKind kind)
{
    const EventSyntax *syntax = language->syntax;
    if (language->layout == LAYOUT_CALLS)
        return false;
    return !syntax || (kind == LINK_ADDR   ? syntax->address_dependency
                       : kind == LINK_DATA ? syntax->data_dependency
                                           : syntax->control_dependency);
}

/* Dependencies of data give every sdep that the others could. */
static void choose_link(Alphabet *alphabet, const Uses *uses, LinkKind kind)
{
    bool is_wanted = false;
    bool is_writable = true;
    for (unsigned side = 0; side < 2; side++) {
        bool is_named = uses[side].of[PRIMITIVE_ADDR + kind] ||
                        (kind == LINK_DATA && uses[side].of[PRIMITIVE_SDEP]);
        is_wanted |= is_named;
        is_writable &= !is_named || can_write(alphabet->sides[side].language, kind);
    }
    if (is_wanted && is_writable)
        alphabet->links |= 1U << kind;
    else if (is_wanted)
        leave_out(alphabet, primitive_name(PRIMITIVE_ADDR + kind));
}

/* Threads share local memory only within a workgroup. */
static void choose_levels(Alphabet *alphabet, const Uses *uses)
{
    unsigned written = alphabet->language->levels;
    for (const ComparedModel *side = alphabet->sides; side < alphabet->sides + 2; side++)
        written &= side->language->levels ? side->language->levels : written;
    for (Scope level = SCOPE_WAVEFRONT; level < SCOPE_SYSTEM; level++) {
        Primitive same = PRIMITIVE_SAME_WAVEFRONT + (level - SCOPE_WAVEFRONT);
        if (!uses[0].of[same] && !uses[1].of[same])
            continue;
        if (written & 1U << level)
            alphabet->levels |= 1U << level;
        else
            leave_out(alphabet, primitive_name(same));
    }
    for (unsigned i = 0; i < alphabet->instructions->len; i++) {
        if (alphabet_instruction(alphabet, i)->skeleton.memories[0] == MEMORY_LOCAL)
            alphabet->levels |= 1U << SCOPE_WORKGROUP;
    }
}

void alphabet_reduce(Alphabet *alphabet)
{
    Uses uses[2];
    for (unsigned side = 0; side < 2; side++) {
        uses[side] = find_uses(alphabet, side);
        if (answers_for_gaps(alphabet, side))
            name_missing(alphabet, side);
    }
    merge_instructions(alphabet);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        choose_link(alphabet, uses, kind);
    choose_levels(alphabet, uses);
}
