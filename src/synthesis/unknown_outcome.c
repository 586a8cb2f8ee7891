#include "synthesis/unknown_outcome.h"

typedef struct {
    UnknownOutcome outcome;
    const UnknownExecution *execution;
    const UnknownEvents *events;
    const UnknownProgram *program;
    Solver *solver;
    /* The initial value's is 0. */
    unsigned token_count;
    GArray *parts;
} Builder;

static Formula **table_of_falsehoods(const Builder *builder, unsigned rows)
{
    Formula **table = ARENA_NEW(builder->program->arena, Formula *, rows);
    for (unsigned row = 0; row < rows; row++) {
        table[row] = ARENA_NEW(builder->program->arena, Formula, builder->token_count);
        for (unsigned token = 0; token < builder->token_count; token++)
            table[row][token] = builder->solver->no;
    }
    return table;
}

static void add_way(const Builder *builder, Formula *any, Formula one, Formula other)
{
    *any = solver_or(builder->solver, *any, solver_and(builder->solver, one, other));
}

static bool writes_token(const ActionList *list G_GNUC_UNUSED, const Action *same G_GNUC_UNUSED,
                         const Action *action, unsigned token)
{
    return action->kind == EVENT_WRITE && action->token == token;
}

static bool is_first_to_write(const ActionList *list, const Action *same, const Action *action,
                              unsigned token)
{
    const Action *first = list->actions;
    while (first < action && !writes_token(list, same, first, token))
        first++;
    return first == action && writes_token(list, same, action, token);
}

/* By event and token, for the step's own tokens. */
static Formula **test_tokens(const Builder *builder, ActionTest *test)
{
    Formula **table = table_of_falsehoods(builder, builder->events->count);
    for (unsigned event = 0; event < builder->events->first_initial; event++) {
        const UnknownStep *step = &builder->program->steps[builder->events->events[event].step];
        for (unsigned token = 1; token <= step->token_count; token++)
            table[event][step->token_base + token] =
                unknown_events_test(builder->events, event, event, test, token);
    }
    return table;
}

static void take_values(const Builder *builder, Formula **values, unsigned read)
{
    values[read][0] = builder->execution->reads_initial[read];
    for (unsigned token = 0; token < builder->token_count; token++) {
        for (unsigned write = 0; write < builder->events->first_initial; write++)
            add_way(builder, &values[read][token],
                    unknown_execution_edge(builder->execution, builder->execution->rf, write, read),
                    values[write][token]);
    }
}

/* Returns whether the event may write back what an earlier one has read. */
static bool write_back_values(const Builder *builder, Formula **values, Formula **earlier,
                              unsigned write)
{
    const UnknownEvent *events = builder->events->events;
    bool may_write_back = false;
    for (unsigned read = write; read-- > 0 && events[read].step == events[write].step;) {
        Formula is_origin =
            unknown_events_within_step(builder->events, PRIMITIVE_SDEP, read, write);
        may_write_back |= is_origin != builder->solver->no;
        for (unsigned token = 0; token < builder->token_count; token++)
            add_way(builder, &values[write][token], is_origin, earlier[read][token]);
    }
    return may_write_back;
}

/* Each round lets a value pass through one more write that gives it back. */
static void add_values(Builder *builder)
{
    const UnknownEvents *events = builder->events;
    Solver *solver = builder->solver;
    Formula **values = table_of_falsehoods(builder, events->count);
    unsigned write_backs = 0;
    for (unsigned round = 0; round <= write_backs; round++) {
        Formula **earlier = values;
        values = test_tokens(builder, writes_token);
        write_backs = 0;
        for (unsigned event = 0; event < events->first_initial; event++)
            write_backs += write_back_values(builder, values, earlier, event);
        for (unsigned event = 0; event < events->first_initial; event++) {
            if (events->events[event].kind == EVENT_READ)
                take_values(builder, values, event);
        }
    }
    builder->outcome.values = values;
    builder->outcome.is_founded = solver->yes;
    for (unsigned event = 0; write_backs > 0 && event < events->first_initial; event++) {
        Formula has_value = solver_not(solver, events->events[event].exists);
        for (unsigned token = 0; token < builder->token_count; token++)
            has_value = solver_or(solver, has_value, values[event][token]);
        if (events->events[event].kind != EVENT_FENCE)
            builder->outcome.is_founded =
                solver_and(solver, builder->outcome.is_founded, has_value);
    }
    for (unsigned event = events->first_initial; event < events->count; event++)
        values[event][0] = solver->yes;
}

static void add_precedence(Builder *builder)
{
    unsigned count = builder->events->first_initial;
    Formula **writes = test_tokens(builder, is_first_to_write);
    Formula **precedes = builder->outcome.precedes =
        table_of_falsehoods(builder, builder->token_count);
    for (unsigned pair = 0; pair < count * count; pair++) {
        unsigned from = pair / count;
        unsigned to = pair % count;
        Formula co = unknown_execution_edge(builder->execution, builder->execution->co, from, to);
        for (unsigned one = 1; co != builder->solver->no && one < builder->token_count; one++) {
            for (unsigned other = 1; other < builder->token_count; other++)
                add_way(builder, &precedes[one][other], co,
                        solver_and(builder->solver, writes[from][one], writes[to][other]));
        }
    }
}

static bool shows_action(const ActionList *list G_GNUC_UNUSED, const Action *same G_GNUC_UNUSED,
                         const Action *action, unsigned shown)
{
    return action->shows & action_set_of(shown);
}

static bool is_shown_from(const ActionList *list, const Action *first, unsigned shown)
{
    for (const Action *action = first; action < list->actions + list->count; action++) {
        if (action->shows & action_set_of(shown))
            return true;
    }
    return false;
}

static bool is_shown_later(const ActionList *list, const Action *same G_GNUC_UNUSED,
                           const Action *action, unsigned shown)
{
    return is_shown_from(list, action + 1, shown);
}

/* A lowering may take a value without reading it, from a write of its own. */
static void observe_forwarded(const Builder *builder, unsigned index, unsigned shown, Formula *seen)
{
    const UnknownStep *step = &builder->program->steps[index];
    for (unsigned option = 0; option < step->option_count; option++) {
        const ActionList *source = &step->options[option]->sides[SIDE_SOURCE];
        const ActionList *own = &step->options[option]->sides[builder->events->side];
        if (!is_shown_from(source, source->actions, shown) ||
            is_shown_from(own, own->actions, shown))
            continue;
        unsigned token = source->actions[shown].token;
        add_way(builder, &seen[token ? step->token_base + token : 0], step->is[option],
                builder->solver->yes);
    }
}

/* Where several reads stand for one of the source's, the side that is to allow the outcome may show
 * any of them. */
static void observe_read(const Builder *builder, unsigned step, unsigned shown)
{
    Solver *solver = builder->solver;
    const UnknownEvents *events = builder->events;
    Formula *seen = *table_of_falsehoods(builder, 1);
    Formula is_open = solver->yes;
    observe_forwarded(builder, step, shown, seen);
    for (unsigned read = 0; read < events->first_initial; read++) {
        if (events->events[read].step != step || events->events[read].kind != EVENT_READ)
            continue;
        Formula is_taken = unknown_events_test(events, read, read, shows_action, shown);
        Formula is_repeated = unknown_events_test(events, read, read, is_shown_later, shown);
        if (events->side == builder->program->space->allowing && is_repeated != solver->no)
            is_taken = solver_and(
                solver, is_taken,
                solver_or(solver, solver_not(solver, is_repeated), solver_fresh(solver)));
        for (unsigned token = 0; token < builder->token_count; token++)
            add_way(builder, &seen[token], solver_and(solver, is_open, is_taken),
                    builder->outcome.values[read][token]);
        is_open = solver_and(
            solver, is_open,
            solver_not(solver, solver_and(solver, is_taken, events->events[read].exists)));
    }
    for (unsigned token = 0; token < builder->token_count; token++)
        g_array_append_vals(builder->parts,
                            &(OutcomePart){false, step, shown, 0, token, seen[token]}, 1);
}

static void observe_final(const Builder *builder, OutcomePart final)
{
    Solver *solver = builder->solver;
    const UnknownEvents *events = builder->events;
    final.holds = solver->no;
    for (unsigned write = 0; write < events->count; write++) {
        const UnknownEvent *event = &events->events[write];
        if (event->kind != EVENT_WRITE)
            continue;
        Formula is_last =
            solver_and(solver, event->exists, builder->outcome.values[write][final.token]);
        for (unsigned later = 0; later < events->first_initial; later++)
            is_last = solver_and(
                solver, is_last,
                solver_not(solver, unknown_execution_edge(builder->execution,
                                                          builder->execution->co, write, later)));
        add_way(builder, &final.holds, is_last,
                event->operand == final.operand
                    ? solver->yes
                    : builder->program->same[event->operand][final.operand]);
    }
    g_array_append_val(builder->parts, final);
}

static void observe_step(const Builder *builder, unsigned index)
{
    const UnknownStep *step = &builder->program->steps[index];
    ActionSet shown = 0;
    for (unsigned option = 0; option < step->option_count; option++) {
        const ActionList *source = &step->options[option]->sides[SIDE_SOURCE];
        for (unsigned i = 0; i < source->count; i++)
            shown |= source->actions[i].shows;
    }
    for (; shown; shown &= shown - 1)
        observe_read(builder, index, action_set_first(shown));
    for (unsigned i = 0; i < step->operand_count; i++) {
        for (unsigned token = 0; token <= step->token_count; token++)
            observe_final(builder, (OutcomePart){true, index, 0, step->first_operand + i,
                                                 token ? step->token_base + token : 0});
    }
}

UnknownOutcome unknown_outcome_of(const UnknownExecution *execution)
{
    const UnknownProgram *program = execution->events->program;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(OutcomePart));
    Builder builder = {{execution}, execution,       execution->events,
                       program,     program->solver, program->token_count + 1,
                       parts};
    add_values(&builder);
    add_precedence(&builder);
    for (unsigned step = 0; step < program->step_count; step++)
        observe_step(&builder, step);
    builder.outcome.count = parts->len;
    builder.outcome.parts = ARENA_NEW(program->arena, OutcomePart, parts->len);
    for (unsigned i = 0; i < parts->len; i++)
        builder.outcome.parts[i] = g_array_index(parts, OutcomePart, i);
    return builder.outcome;
}

void unknown_outcome_choose_finals(UnknownOutcome *outcome)
{
    const UnknownProgram *program = outcome->execution->events->program;
    Solver *solver = program->solver;
    OutcomePart *end = outcome->parts + outcome->count;
    if (!outcome->execution->model->has_partial_coherence)
        return;
    for (OutcomePart *one = outcome->parts; one < end; one++) {
        if (one->is_final)
            one->holds = solver_and(solver, one->holds, solver_fresh(solver));
    }
    for (const OutcomePart *one = outcome->parts; one < end; one++) {
        g_autoptr(GPtrArray) endings = g_ptr_array_new();
        for (const OutcomePart *other = outcome->parts; one->is_final && other < end; other++) {
            if (!other->is_final)
                continue;
            Formula ends =
                solver_and(solver, program->same[one->operand][other->operand], other->holds);
            g_ptr_array_add(endings, ends);
            if (other->token != one->token)
                solver_require_if(solver, ends, solver_not(solver, one->holds));
        }
        if (one->is_final && one->token == 0)
            solver_require_if(solver, program->same[one->operand][one->operand],
                              solver_any(solver, endings));
    }
}

Formula unknown_outcome_shows(const UnknownOutcome *outcome, const UnknownOutcome *wanted,
                              bool is_final)
{
    Solver *solver = outcome->execution->events->program->solver;
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (unsigned i = 0; i < outcome->count; i++) {
        if (outcome->parts[i].is_final == is_final)
            g_ptr_array_add(missing, solver_and(solver, wanted->parts[i].holds,
                                                solver_not(solver, outcome->parts[i].holds)));
    }
    return solver_not(solver, solver_any(solver, missing));
}

void unknown_outcome_read(const UnknownOutcome *outcome, const unsigned *positions,
                          Example *example)
{
    const UnknownProgram *program = outcome->execution->events->program;
    for (const OutcomePart *each = outcome->parts; each < outcome->parts + outcome->count; each++) {
        if (each->token == 0 || !solver_value(program->solver, each->holds))
            continue;
        unsigned writer = 0;
        while (each->token > program->steps[writer].token_base + program->steps[writer].token_count)
            writer++;
        uint8_t token = (uint8_t)(example->steps[positions[writer]].token_base + each->token -
                                  program->steps[writer].token_base);
        ExampleStep *step = &example->steps[positions[each->step]];
        if (each->is_final)
            example->finals[step->locations[each->operand -
                                            program->steps[each->step].first_operand]] = token;
        else
            step->seen[each->action] = token;
    }
}
