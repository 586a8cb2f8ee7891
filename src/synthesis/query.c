/* The question has two quantifiers: some execution on the allowing side, and no execution with its
 * outcome on the forbidding side. The search asks the second only of the execution that reads from
 * the same writes and orders them alike, which is nearly always enough. If another execution then
 * explains an example, the way in which it differs becomes a rule, and from then on the execution
 * that the rule gives must fail too. Whatever a rule gives is either no execution or one that a
 * true example must have forbidden, so no rule can hide an example. */
#include "synthesis/query.h"

#include "synthesis/unknown_outcome.h"

/* A program and one of its sides, in a solver of their own. */
typedef struct {
    Solver *solver;
    UnknownProgram *program;
    UnknownEvents events;
    UnknownExecution *execution;
    UnknownOutcome outcome;
} Encoding;

struct ProgramQuery {
    Arena *arena;
    ProgramSpace space;
    unsigned call_count;
    /* The allowing side; and in the same solver the other, with its corresponding execution. */
    Encoding allowed;
    Encoding forbidden;
    Formula is_race;
    /* The forbidding side again, with any execution that its model allows. Made on demand. */
    Encoding explanation;
};

static void encode_side(UnknownProgram *program, SideKind side, Encoding *encoding)
{
    *encoding = (Encoding){program->solver, program, unknown_events_of(program, side)};
    encoding->execution = unknown_execution_new(&encoding->events, NULL, NULL);
    encoding->outcome = unknown_outcome_of(encoding->execution);
    solver_require(program->solver, encoding->outcome.is_founded);
}

static void encode_allowed(ProgramQuery *query, SideKind side, Encoding *encoding)
{
    encode_side(unknown_program_new(query->arena, solver_new(LOGIC_INCREMENTAL), &query->space,
                                    query->call_count),
                side, encoding);
    unknown_execution_require_allowed(encoding->execution);
}

static const Decision *decision_at(const UnknownExecution *execution, unsigned index)
{
    return &g_array_index(execution->decisions, Decision, index);
}

/* Any order will do for the corresponding execution. Where one model is an edit of the other, the
 * same order is the one most likely to explain the outcome. */
static void require_like_orders(const ProgramQuery *query)
{
    const UnknownExecution *allowed = query->allowed.execution;
    const UnknownExecution *forbidden = query->forbidden.execution;
    bool is_alike = allowed->decisions->len == forbidden->decisions->len &&
                    allowed->events->count == forbidden->events->count;
    for (unsigned i = 0; is_alike && i < allowed->decisions->len; i++) {
        const Decision *one = decision_at(allowed, i);
        const Decision *other = decision_at(forbidden, i);
        is_alike = one->kind == other->kind && one->from == other->from && one->to == other->to &&
                   one->order == other->order && one->matters == other->matters;
    }
    Solver *solver = query->allowed.solver;
    for (unsigned i = 0; is_alike && i < allowed->decisions->len; i++) {
        if (decision_at(allowed, i)->kind == DECISION_ORDER)
            solver_require(solver, solver_same(solver, decision_at(allowed, i)->formula,
                                               decision_at(forbidden, i)->formula));
    }
}

static void require_correspondence(const ProgramQuery *query)
{
    Solver *solver = query->allowed.solver;
    const UnknownOutcome *allowed = &query->allowed.outcome;
    const UnknownOutcome *forbidden = &query->forbidden.outcome;
    for (unsigned i = 0; i < allowed->count; i++) {
        if (!allowed->parts[i].is_final)
            solver_require(solver,
                           solver_same(solver, allowed->parts[i].holds, forbidden->parts[i].holds));
    }
    unsigned tokens = query->allowed.program->token_count;
    for (unsigned one = 1; one <= tokens; one++) {
        for (unsigned other = 1; other <= tokens; other++) {
            solver_require_if(solver, allowed->precedes[one][other],
                              forbidden->precedes[one][other]);
            if (forbidden->execution->model->has_partial_coherence)
                solver_require_if(solver, forbidden->precedes[one][other],
                                  allowed->precedes[one][other]);
        }
    }
    require_like_orders(query);
    unknown_execution_require_hidden_updates_atomic(query->forbidden.execution);
}

/* `excuses` holds Formula: each says that the decisions make no execution with the reads wanted. */
static void require_no_explanation(const ProgramQuery *query, UnknownExecution *execution,
                                   const UnknownOutcome *outcome, GPtrArray *excuses)
{
    Solver *solver = query->allowed.solver;
    g_ptr_array_add(excuses, query->is_race);
    bool is_corresponding = execution == query->forbidden.execution;
    g_ptr_array_add(excuses, unknown_execution_is_forbidden(
                                 execution, is_corresponding ? query->space.implied_axioms : NULL));
    g_ptr_array_add(
        excuses, solver_not(solver, unknown_outcome_shows(outcome, &query->allowed.outcome, true)));
    solver_require(solver, solver_any(solver, excuses));
}

static Formula read_initial_values(void *context, const Decision *decision,
                                   unsigned index G_GNUC_UNUSED)
{
    const Encoding *encoding = context;
    return decision->kind == DECISION_INITIAL ? encoding->events.events[decision->to].exists
                                              : encoding->solver->no;
}

/* Nothing synchronises where every read sees the initial value. */
static void require_guards(ProgramQuery *query)
{
    Encoding *forbidden = &query->forbidden;
    UnknownExecution *execution =
        unknown_execution_new(&forbidden->events, read_initial_values, forbidden);
    unknown_execution_require_no_race(
        execution, solver_not(forbidden->solver, forbidden->program->is_guarded));
    unknown_execution_free(execution);
}

static Formula step_starts_thread(const UnknownProgram *program, unsigned step)
{
    Formula follows = program->solver->no;
    for (unsigned other = 0; other < program->step_count; other++)
        follows = solver_or(program->solver, follows, program->po[other][step]);
    return solver_not(program->solver, follows);
}

/* The test of a value will make the later writes depend on it, so they do here too. */
static void require_later_writes_depend(const UnknownEvents *events, unsigned read)
{
    const UnknownProgram *program = events->program;
    const UnknownEvent *from = &events->events[read];
    LinkKind kind = program->space->links & 1U << LINK_CTRL ? LINK_CTRL : LINK_DATA;
    Formula shows = solver_and(program->solver, from->exists, unknown_events_shows(events, read));
    for (const UnknownEvent *to = events->events; to < events->events + events->first_initial;
         to++) {
        if (to->kind == EVENT_WRITE && program->space->links & 1U << kind)
            solver_require_if_both(program->solver, solver_and(program->solver, shows, to->exists),
                                   program->po[from->step][to->step],
                                   program->links[kind][from->step][to->step]);
    }
}

static void require_race_from_thin_air(const ProgramQuery *query)
{
    const Encoding *allowed = &query->allowed;
    Solver *solver = allowed->solver;
    solver_require(solver, query->is_race);
    solver_require(solver, unknown_execution_is_forbidden(query->forbidden.execution,
                                                          query->space.implied_axioms));
    for (unsigned step = 0; step < allowed->program->step_count; step++) {
        Formula reads_write = solver->no;
        for (unsigned read = 0; read < allowed->events.first_initial; read++) {
            const UnknownEvent *event = &allowed->events.events[read];
            if (event->step != step || event->kind != EVENT_READ)
                continue;
            require_later_writes_depend(&allowed->events, read);
            reads_write =
                solver_or(solver, reads_write,
                          solver_and(solver, event->exists,
                                     solver_not(solver, allowed->execution->reads_initial[read])));
        }
        solver_require_if(solver, step_starts_thread(allowed->program, step), reads_write);
    }
}

ProgramQuery *program_query_new(const ProgramSpace *space, unsigned call_count)
{
    Arena *arena = arena_new();
    ProgramQuery *query = ARENA_NEW(arena, ProgramQuery, 1);
    *query = (ProgramQuery){arena, *space, call_count};
    encode_allowed(query, space->allowing, &query->allowed);
    unknown_outcome_choose_finals(&query->allowed.outcome);
    query->is_race = space->counts_races ? unknown_execution_has_race(query->allowed.execution)
                                         : query->allowed.solver->no;
    if (space->avoids_races)
        unknown_execution_require_no_race(query->allowed.execution, query->allowed.solver->yes);
    Encoding *forbidden = &query->forbidden;
    encode_side(query->allowed.program, !space->allowing, forbidden);
    require_correspondence(query);
    if (space->races_from_thin_air)
        require_race_from_thin_air(query);
    else
        unknown_execution_require_no_race(forbidden->execution, forbidden->solver->yes);
    if (space->guards_data)
        require_guards(query);
    g_autoptr(GPtrArray) excuses = g_ptr_array_new();
    require_no_explanation(query, forbidden->execution, &forbidden->outcome, excuses);
    return query;
}

const UnknownProgram *program_query_program(const ProgramQuery *query)
{
    return query->allowed.program;
}

static void encoding_clear(Encoding *encoding)
{
    if (!encoding->solver)
        return;
    unknown_execution_free(encoding->execution);
    unknown_program_free(encoding->program);
    solver_free(encoding->solver);
}

void program_query_free(ProgramQuery *query)
{
    if (!query)
        return;
    unknown_execution_free(query->forbidden.execution);
    encoding_clear(&query->allowed);
    encoding_clear(&query->explanation);
    arena_free(query->arena);
}

static Formula as_in_example(const ProgramQuery *query, Formula formula, Solver *solver,
                             Formula like)
{
    return solver_value(query->allowed.solver, formula) ? like : solver_not(solver, like);
}

/* Whether the forbidding model allows any execution with the example's outcome. */
static ProofResult explain(ProgramQuery *query, gint64 deadline)
{
    Encoding *explanation = &query->explanation;
    const Encoding *allowed = &query->allowed;
    if (!explanation->solver)
        encode_allowed(query, !query->space.allowing, explanation);
    Solver *solver = explanation->solver;
    Formula is_example = solver_fresh(solver);
    for (unsigned i = 0; i < allowed->program->variables->len; i++)
        solver_require_if(solver, is_example,
                          as_in_example(query, allowed->program->variables->pdata[i], solver,
                                        explanation->program->variables->pdata[i]));
    for (unsigned i = 0; i < allowed->outcome.count; i++) {
        if (solver_value(allowed->solver, allowed->outcome.parts[i].holds))
            solver_require_if(solver, is_example, explanation->outcome.parts[i].holds);
    }
    return solver_check(solver, is_example, deadline);
}

/* A write that gives a value back is most often next to that value's own write. */
static Formula coherence_by_values(const ProgramQuery *query, const Decision *decision)
{
    Solver *solver = query->allowed.solver;
    const UnknownOutcome *outcome = &query->forbidden.outcome;
    unsigned tokens = query->allowed.program->token_count;
    Formula is_before = solver->no;
    for (unsigned one = 0; one <= tokens; one++) {
        for (unsigned other = 0; other <= tokens; other++) {
            Formula precedes = one == 0 && other > 0 ? solver->yes : outcome->precedes[one][other];
            if (one == other)
                precedes = solver_not(
                    solver, unknown_events_writes_back(&query->forbidden.events, decision->from));
            is_before =
                solver_or(solver, is_before,
                          solver_and(solver, precedes,
                                     solver_and(solver, outcome->values[decision->from][one],
                                                outcome->values[decision->to][other])));
        }
    }
    return is_before;
}

/* The rule keeps what the corresponding execution decides, wherever the explanation agrees with
 * that. So it gives the explanation for this example, and often one for others. */
static Formula decide_by_rule(void *context, const Decision *decision, unsigned index)
{
    const ProgramQuery *query = context;
    Solver *solver = query->allowed.solver;
    const UnknownEvents *events = &query->forbidden.events;
    bool wanted = solver_value(query->explanation.solver,
                               decision_at(query->explanation.execution, index)->formula);
    Formula usual = decision_at(query->forbidden.execution, index)->formula;
    if (decision->kind == DECISION_COHERENCE &&
        (unknown_events_writes_back(events, decision->from) != solver->no ||
         unknown_events_writes_back(events, decision->to) != solver->no))
        usual = coherence_by_values(query, decision);
    bool agrees = !solver_value(solver, decision->matters) || solver_value(solver, usual) == wanted;
    if (agrees && decision->kind != DECISION_ORDER)
        return usual;
    return wanted ? solver->yes : solver->no;
}

static void add_rule(ProgramQuery *query)
{
    Solver *solver = query->allowed.solver;
    UnknownExecution *execution =
        unknown_execution_new(&query->forbidden.events, decide_by_rule, query);
    UnknownOutcome outcome = unknown_outcome_of(execution);
    g_autoptr(GPtrArray) excuses = g_ptr_array_new();
    for (unsigned i = 0; i < execution->conditions->len; i++)
        g_ptr_array_add(excuses, solver_not(solver, execution->conditions->pdata[i]));
    g_ptr_array_add(excuses, solver_not(solver, outcome.is_founded));
    g_ptr_array_add(excuses, solver_not(solver, unknown_outcome_shows(
                                                    &outcome, &query->allowed.outcome, false)));
    require_no_explanation(query, execution, &outcome, excuses);
    unknown_execution_free(execution);
}

static void exclude_example(const ProgramQuery *query)
{
    const Encoding *allowed = &query->allowed;
    Solver *solver = allowed->solver;
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (unsigned i = 0; i < allowed->program->variables->len; i++) {
        Formula variable = allowed->program->variables->pdata[i];
        g_ptr_array_add(changes,
                        as_in_example(query, variable, solver, solver_not(solver, variable)));
    }
    for (unsigned i = 0; i < allowed->outcome.count; i++) {
        if (solver_value(solver, allowed->outcome.parts[i].holds))
            g_ptr_array_add(changes, solver_not(solver, allowed->outcome.parts[i].holds));
    }
    solver_require(solver, solver_any(solver, changes));
}

ProofResult program_query_next(ProgramQuery *query, Formula assumption, gint64 deadline,
                               Example *example)
{
    const Encoding *allowed = &query->allowed;
    for (;;) {
        ProofResult found = solver_check(allowed->solver, assumption, deadline);
        if (found != PROOF_SATISFIABLE)
            return found;
        ProofResult explained = explain(query, deadline);
        if (explained == PROOF_UNDECIDED)
            return explained;
        if (explained == PROOF_UNSATISFIABLE || solver_value(allowed->solver, query->is_race)) {
            unsigned positions[MAX_EXAMPLE_STEPS];
            unknown_program_read(allowed->program, example, positions);
            unknown_outcome_read(&allowed->outcome, positions, example);
            example->is_race = explained == PROOF_SATISFIABLE;
            exclude_example(query);
            return found;
        }
        add_rule(query);
    }
}
