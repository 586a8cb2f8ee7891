#include "synthesis/actions.h"

bool link_gives_edge(LinkKind link, Primitive primitive, EventKind to)
{
    if (to == EVENT_WRITE)
        return primitive == PRIMITIVE_ADDR + link || primitive == PRIMITIVE_SDEP;
    return primitive == PRIMITIVE_ADDR + link &&
           (link == LINK_CTRL || (link == LINK_ADDR && to == EVENT_READ));
}

bool primitive_holds_event(Primitive primitive, EventKind kind, bool is_initial)
{
    const bool holds[] = {[PRIMITIVE_ALL] = true,
                          [PRIMITIVE_READS] = kind == EVENT_READ,
                          [PRIMITIVE_WRITES] = kind == EVENT_WRITE,
                          [PRIMITIVE_FENCES] = kind == EVENT_FENCE,
                          [PRIMITIVE_INITIAL] = is_initial};
    return holds[primitive];
}

bool action_has_tag(const Action *action, Tag tag)
{
    return tags_have_tag(&action->tags, tag) ||
           (action->scope != SCOPE_NONE &&
            tag == g_quark_from_static_string(scope_tag_name(action->scope)));
}

static bool is_among(const ActionList *list, const Action *action, const ActionSet *dependencies,
                     Primitive primitive)
{
    return primitive >= PRIMITIVE_RMW && primitive <= PRIMITIVE_PICK_CTRL &&
           dependencies[primitive - PRIMITIVE_RMW] &
               action_set_of((unsigned)(action - list->actions));
}

bool actions_are_related(const ActionList *list, const Action *from, const Action *to,
                         Primitive primitive)
{
    if (primitive == PRIMITIVE_SAME_INSTANCE)
        return MIN(from, to) + 1 == MAX(from, to) && MAX(from, to)->shares_instruction;
    if (primitive == PRIMITIVE_SDEP)
        return to->kind == EVENT_WRITE && !to->token && from == &list->actions[to->origin];
    return is_among(list, from, to->dependencies, primitive);
}

bool action_leads_out(const ActionList *list, const Action *action, Primitive primitive)
{
    return is_among(list, action, list->exit_dependencies, primitive);
}

void row_of_events_extend(GArray *row, const unsigned *kinds, unsigned count)
{
    unsigned width = count + 1;
    g_autofree unsigned *common = g_new0(unsigned, (size_t)(row->len + 1) * width);
    for (unsigned i = row->len; i-- > 0;) {
        for (unsigned j = count; j-- > 0;)
            common[i * width + j] =
                g_array_index(row, unsigned, i) == kinds[j]
                    ? common[(i + 1) * width + j + 1] + 1
                    : MAX(common[(i + 1) * width + j], common[i * width + j + 1]);
    }
    for (unsigned i = 0, j = 0, at = 0; j < count; at++) {
        bool has_ended = at == row->len;
        if (!has_ended && g_array_index(row, unsigned, at) == kinds[j]) {
            i++;
            j++;
        } else if (!has_ended && common[(i + 1) * width + j] >= common[i * width + j + 1]) {
            i++;
        } else {
            g_array_insert_vals(row, at, &kinds[j++], 1);
        }
    }
}
