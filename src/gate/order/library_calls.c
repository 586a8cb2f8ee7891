#include "gate/order/library_calls.h"

#include "gate/order/partners.h"

enum { ADDRESS = PRIMITIVE_ADDR - PRIMITIVE_RMW, DATA = PRIMITIVE_DATA - PRIMITIVE_RMW };
enum { PICKED = PRIMITIVE_PICK_ADDR - PRIMITIVE_ADDR };

typedef struct {
    const ActionList *old;
    ActionList *list;
    /* By old action: the new one that has its value. */
    unsigned places[MAX_ACTIONS];
    /* What all later actions depend on, through the branches of the operations so far. */
    ActionSet inherited[DEPENDENCY_COUNT];
} Rewriter;

static ActionSet moved(const Rewriter *rewriter, ActionSet old)
{
    ActionSet set = 0;
    for (; old; old &= old - 1)
        set |= action_set_of(rewriter->places[action_set_first(old)]);
    return set;
}

static void copy_action(Rewriter *rewriter, unsigned index)
{
    Action action = rewriter->old->actions[index];
    if (action.kind == EVENT_WRITE && !action.token)
        action.origin = (uint8_t)rewriter->places[action.origin];
    for (unsigned i = 0; i < DEPENDENCY_COUNT; i++)
        action.dependencies[i] = moved(rewriter, action.dependencies[i]) | rewriter->inherited[i];
    rewriter->places[index] = rewriter->list->count;
    rewriter->list->actions[rewriter->list->count++] = action;
}

static bool takes_dependency(const Action *action, unsigned dependency)
{
    if (dependency == ADDRESS || dependency == ADDRESS + PICKED)
        return action->kind != EVENT_FENCE;
    if (dependency == DATA || dependency == DATA + PICKED)
        return action->token;
    return dependency != DEPENDENCY_RMW;
}

/* The operation is the old actions from `first` to `last`. */
static void splice(Rewriter *rewriter, unsigned first, unsigned last, const ActionList *mapping)
{
    ActionList *list = rewriter->list;
    const Action *read = &rewriter->old->actions[first];
    const Action *write = &rewriter->old->actions[last];
    unsigned base = list->count;
    ActionSet earlier = action_set_of(first) - 1;
    rewriter->places[first] = base;
    for (unsigned i = 0; i < mapping->count; i++) {
        Action action = mapping->actions[i];
        for (unsigned j = 0; j < DEPENDENCY_COUNT; j++) {
            action.dependencies[j] = action.dependencies[j] << base | rewriter->inherited[j];
            if (takes_dependency(&action, j))
                action.dependencies[j] |= moved(rewriter, write->dependencies[j] & earlier);
        }
        if (action.shows)
            rewriter->places[first] = base + i;
        action.origin = action.kind == EVENT_WRITE && !action.token ? action.origin + base : 0;
        if (action.token) {
            action.token = write->token;
            action.origin = write->token ? 0 : (uint8_t)rewriter->places[write->origin];
            rewriter->places[last] = base + i;
        }
        action.shows = action.shows ? read->shows : 0;
        action.location = action.kind == EVENT_FENCE ? 0 : read->location;
        action.step = action.kind == EVENT_WRITE ? write->step : read->step;
        list->actions[list->count++] = action;
    }
    for (unsigned i = 0; i < DEPENDENCY_COUNT; i++)
        rewriter->inherited[i] |= mapping->exit_dependencies[i] << base;
}

/* The read of an update stands alone where its write changes nothing and is left out. */
static Operation operation_of(const Action *action, bool is_update)
{
    Operation operation = {is_update                     ? OPERATION_EXCHANGE
                           : action->kind == EVENT_READ  ? OPERATION_LOAD
                           : action->kind == EVENT_WRITE ? OPERATION_STORE
                                                         : OPERATION_FENCE,
                           action->ordering, action->scope, .bytes = 4};
    if (operation.kind == OPERATION_LOAD && action->ordering == ORDER_RELEASE)
        operation.ordering = ORDER_MONOTONIC;
    if (operation.kind == OPERATION_LOAD && action->ordering == ORDER_ACQ_REL)
        operation.ordering = ORDER_ACQUIRE;
    return operation;
}

static bool calls_library(const Pair *pair, const ActionList *list)
{
    bool does = false;
    for (unsigned i = 0; i < list->count; i++)
        does |= list->actions[i].ordering != ORDER_NONE;
    return does && pair->target->vocabulary != &source_vocabulary;
}

bool skeleton_lower_library_calls(Skeleton *skeleton, const Pair *pair, GError **error)
{
    static const ActionList nothing;
    ActionList *list = &skeleton->sides[SIDE_TARGET];
    if (!calls_library(pair, list))
        return true;
    g_autofree ActionList *old = g_memdup2(list, sizeof *list);
    Rewriter rewriter = {old, list};
    list->count = 0;
    for (unsigned i = 0; i < old->count; i++) {
        const Action *action = &old->actions[i];
        bool is_update = i + 1 < old->count && action[1].shares_instruction;
        const ActionList *mapping = NULL;
        if (action->kind == EVENT_FENCE && action->ordering == ORDER_MONOTONIC) {
            mapping = &nothing;
        } else if (action->ordering != ORDER_NONE) {
            Operation operation = operation_of(action, is_update);
            const Partner *partner =
                partners_get_reference(pair->options.partners, &operation, error);
            if (!partner)
                return false;
            mapping = &partner->skeleton->sides[SIDE_TARGET];
        }
        if (list->count + (mapping ? mapping->count : 1) >= MAX_ACTIONS)
            return fail_at(error, ERROR_LIMIT, pair->subject->function->position,
                           "one run of this function has more events than the limit of %d",
                           MAX_ACTIONS);
        if (mapping)
            splice(&rewriter, i, i + is_update, mapping);
        else
            copy_action(&rewriter, i);
        i += mapping && is_update;
    }
    for (unsigned i = 0; i < DEPENDENCY_COUNT; i++)
        list->exit_dependencies[i] =
            moved(&rewriter, old->exit_dependencies[i]) | rewriter.inherited[i];
    return true;
}
