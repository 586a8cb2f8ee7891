#include "gate/finding/instance.h"

#include "gate/values/addresses.h"
#include "syntax/scope_tree.h"

enum { CONTEXT_BYTES = 4, SMALL_VALUES = 8, EXAMPLE_ADDRESS = 0x10000 };
/* Seeds below this accept only values that read the same signed and unsigned, at any width. */
enum { SEEDS_FOR_TIDY_VALUES = 400, LARGEST_TIDY_VALUE = 127 };

uint64_t instance_value(const Instance *instance, unsigned location, uint8_t token)
{
    return token ? instance->values[token] : instance->initial[location];
}

const char *instance_location_name(const Instance *instance, Arena *arena, unsigned location)
{
    if (instance->globals[location])
        return instance->globals[location]->name;
    const char *name = context_location_name(arena, instance->skeleton, location);
    while (instance->program && program_find_object(instance->program, name))
        name = arena_printf(arena, "%s0", name);
    return name;
}

static void use_location(Instance *instance, unsigned location)
{
    instance->bytes[SIDE_SOURCE][location] = instance->bytes[SIDE_TARGET][location] = CONTEXT_BYTES;
}

void instance_of_tokens(Instance *instance, const Counterexample *counterexample)
{
    const OrderFault *fault = &counterexample->fault;
    const Context *context = &fault->context;
    *instance = (Instance){&counterexample->skeleton, fault, context};
    for (unsigned token = 0; token <= context->token_count; token++)
        instance->values[token] = token;
    for (unsigned location = 0; location < instance->skeleton->location_count; location++)
        use_location(instance, location);
    for (unsigned location = MAX_FUNCTION_LOCATIONS; location < context->location_count; location++)
        use_location(instance, location);
    for (unsigned i = 0; i < context->slot_count; i++) {
        if (context->slots[i].is_final) {
            instance->has_final[context->slots[i].location] = true;
            instance->finals[context->slots[i].location] = fault->outcome.tokens[i];
        }
    }
}

typedef struct {
    Instance *instance;
    const Pair *pair;
    const Match *match;
    Sample *sample;
    uint64_t random;
    /* The first seed tries the tokens themselves. */
    bool is_first;
} Chooser;

static uint64_t choose_value(Chooser *chooser, uint64_t first)
{
    uint64_t bits = random_next(&chooser->random);
    return chooser->is_first ? first : bits % 16 == 0 ? UINT64_MAX : (bits >> 8) % SMALL_VALUES;
}

/* A test can call a function whose parameters are scalars, and observe numbers. */
static bool is_callable(const Signature *signature)
{
    bool fits = signature->result.shape != SHAPE_VECTOR;
    for (unsigned i = 0; i < signature->parameter_count; i++)
        fits &= signature->parameters[i].shape == SHAPE_SCALAR;
    for (unsigned i = 0; i < signature->result.part_count; i++)
        fits &= signature->result.parts[i].kind != SCALAR_POINTER;
    return fits;
}

static void measure_locations(const Chooser *chooser)
{
    const Side *sides[] = {&chooser->pair->source, &chooser->pair->lowered};
    for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        const ActionList *list = &chooser->instance->skeleton->sides[side];
        for (const Action *action = list->actions; action < list->actions + list->count; action++) {
            if (action->kind == EVENT_FENCE)
                continue;
            unsigned bytes = step_bytes(chooser->pair, side_step(sides[side], action->step));
            for (SideKind each = side; each <= SIDE_TARGET; each++)
                chooser->instance->bytes[each][action->location] = bytes;
        }
    }
}

static void choose_arguments(Chooser *chooser)
{
    const Pair *pair = chooser->pair;
    for (unsigned i = 0; i < pair->argument_count; i++) {
        Term argument = pair->arguments[i];
        if (!term_is_constant(pair->pool, argument))
            sample_set(
                chooser->sample, argument,
                pair_argument_type(pair, i).kind == SCALAR_POINTER ? 0 : choose_value(chooser, 1));
        if (pair->poison_arguments && pair->poison_arguments[i] != TERM_FALSE)
            sample_set(chooser->sample, pair->poison_arguments[i], 0);
        uint64_t value = sample_value(chooser->sample, argument);
        chooser->instance->arguments[i] = (InstanceArgument){NO_LOCATION, {value, value}};
    }
}

static bool find_global(const Chooser *chooser, const Action *action)
{
    Instance *instance = chooser->instance;
    const Object *global = chooser->pair->source.accesses[action->step].object;
    instance->globals[action->location] = global;
    return global && global->bytes == instance->bytes[SIDE_TARGET][action->location];
}

/* Each location needs a global or a pointer of its own. Its bytes are put at the low end of the
 * word, so that a number means the same at both sizes. */
static bool point_at_locations(Chooser *chooser)
{
    const Pair *pair = chooser->pair;
    Instance *instance = chooser->instance;
    const ActionList *source = &instance->skeleton->sides[SIDE_SOURCE];
    for (const Action *action = source->actions; action < source->actions + source->count;
         action++) {
        unsigned index = 0;
        Term base = pair->source.accesses[action->step].base;
        while (index < pair->argument_count && pair->arguments[index] != base)
            index++;
        if (action->kind == EVENT_FENCE)
            continue;
        if (base == TERM_FALSE && !find_global(chooser, action))
            return false;
        if (base == TERM_FALSE)
            continue;
        InstanceArgument *argument = &instance->arguments[index];
        if (argument->location != NO_LOCATION && argument->location != action->location)
            return false;
        uint64_t distance =
            sample_value(chooser->sample, chooser->match->steps[action->step].address) -
            sample_value(chooser->sample, base);
        uint64_t lane = pair->target->is_big_endian
                            ? instance->bytes[SIDE_TARGET][action->location] -
                                  instance->bytes[SIDE_SOURCE][action->location]
                            : 0;
        *argument = (InstanceArgument){action->location, {-distance, lane - distance}};
        sample_set(chooser->sample, base,
                   (uint64_t)EXAMPLE_ADDRESS * (index + 1) + lane - distance);
    }
    return true;
}

static void choose_memory(Chooser *chooser)
{
    Instance *instance = chooser->instance;
    const Context *context = instance->context;
    for (unsigned location = 0; location < instance->skeleton->location_count; location++) {
        unsigned bytes = instance->bytes[SIDE_SOURCE][location];
        const Object *global = instance->globals[location];
        instance->initial[location] = global ? object_initial(global, 0, bytes)
                                             : choose_value(chooser, 0) & width_mask(8 * bytes);
    }
    for (const ContextThread *thread = context->threads;
         thread < context->threads + context->thread_count; thread++) {
        for (const ContextStep *step = thread->steps; step < thread->steps + thread->count;
             step++) {
            if (!step->token)
                continue;
            instance->values[step->token] =
                step->location >= MAX_FUNCTION_LOCATIONS
                    ? step->token - instance->skeleton->token_count
                    : choose_value(chooser, step->token) &
                          width_mask(8 * instance->bytes[SIDE_SOURCE][step->location]);
        }
    }
}

/* A read that the skeleton leaves out gets the value of the next that it keeps. */
static void follow_execution(const Chooser *chooser, const ContextGraph *check,
                             const Execution *execution)
{
    Instance *instance = chooser->instance;
    const Side *lowered = &chooser->pair->lowered;
    const ActionList *list = &instance->skeleton->sides[SIDE_TARGET];
    for (unsigned i = 0, next_step = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        uint64_t token = execution->values[check->graph->events[check->call_event + i].value];
        for (; action->kind == EVENT_READ && next_step <= action->step; next_step++) {
            if (side_step(lowered, next_step)->kind == EVENT_READ)
                sample_set(chooser->sample, side_step(lowered, next_step)->value,
                           instance_value(instance, action->location, (uint8_t)token));
        }
        if (action->kind == EVENT_WRITE && action->token)
            instance->values[action->token] =
                sample_value(chooser->sample, side_step(lowered, action->step)->value);
    }
}

/* A result may show less than the read did, and the final value can make up for that. */
static void observe_finals(Instance *instance, const ContextGraph *check,
                           const Execution *execution)
{
    const Graph *graph = check->graph;
    const ActionList *list = &instance->skeleton->sides[SIDE_TARGET];
    for (unsigned i = 0; i < list->count; i++) {
        unsigned location = list->actions[i].location;
        if (list->actions[i].kind == EVENT_FENCE || instance->has_final[location])
            continue;
        FOR_EACH_MEMBER (
            write,
            graph->locations[graph->events[check->call_event + i].reaches->location].writes) {
            if (matrix_is_empty(matrix_row(execution->co, write)))
                instance->finals[location] = (uint8_t)execution->values[graph->events[write].value];
        }
        instance->has_final[location] = instance->signature->result.part_count == 0;
    }
}

static bool is_tidy(const Instance *instance, unsigned argument_count)
{
    uint64_t all = 0;
    for (unsigned i = 0; i < MAX_CONTEXT_LOCATIONS; i++)
        all |= instance->initial[i];
    for (unsigned i = 0; i <= instance->context->token_count; i++)
        all |= instance->values[i];
    for (unsigned i = 0; i < argument_count; i++)
        all |=
            instance->arguments[i].location == NO_LOCATION ? instance->arguments[i].values[0] : 0;
    return all <= LARGEST_TIDY_VALUE;
}

bool instance_of_call(Instance *instance, Arena *arena, const Pair *pair, const Match *match,
                      const ContextGraph *check, const Execution *execution, uint64_t seed)
{
    g_autoptr(Sample) sample = sample_copy(match->sample);
    Chooser chooser = {instance, pair, match, sample, seed, seed == 0};
    instance->calls_function = true;
    instance->program = pair->program;
    instance->signature = &pair->subject->function->signature;
    instance->arguments = ARENA_NEW(arena, InstanceArgument, pair->argument_count);
    if (!is_callable(instance->signature))
        return false;
    place_symbols(pair, sample, 0);
    measure_locations(&chooser);
    choose_arguments(&chooser);
    if (!point_at_locations(&chooser))
        return false;
    choose_memory(&chooser);
    follow_execution(&chooser, check, execution);
    observe_finals(instance, check, execution);
    const PassedType *result = &instance->signature->result;
    for (unsigned i = 0; i < result->part_count; i++)
        instance->results[i] =
            sample_value(sample, pair->lowered.results[i]) & width_mask(result->parts[i].width);
    return sample_value(sample, match->formula) &&
           (seed >= SEEDS_FOR_TIDY_VALUES || is_tidy(instance, pair->argument_count));
}

char *instance_scope_tree(const Instance *instance, const Target *target)
{
    const Family *family = &instance->fault->family;
    if (!target->scopes[SCOPE_WORKGROUP] && family->level == SCOPE_SYSTEM &&
        family->near_level == SCOPE_NONE)
        return NULL;
    const Context *context = instance->context;
    Placement placements[MAX_CONTEXT_THREADS];
    for (unsigned i = 0; i < context->thread_count; i++)
        placements[i] = context->threads[i].placement;
    return scope_tree_text(placements, context->thread_count,
                           1U << family->level | 1U << family->near_level);
}
