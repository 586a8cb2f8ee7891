#include "synthesis/unknown_program.h"

static Formula new_variable(UnknownProgram *program)
{
    Formula variable = solver_fresh(program->solver);
    g_ptr_array_add(program->variables, variable);
    return variable;
}

/* Z3 is told that the step is then none of the others. It would otherwise find that out one option
 * at a time, and a GPU has hundreds. */
Formula unknown_step_is_among(const UnknownProgram *program, unsigned step, const bool *is_wanted)
{
    Solver *solver = program->solver;
    const UnknownStep *own = &program->steps[step];
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < own->option_count; i++)
        g_ptr_array_add(is_wanted[i] ? wanted : others, own->is[i]);
    Formula is_among = others->len == 0 ? solver->yes : solver_any(solver, wanted);
    if (wanted->len > 0 && others->len > 0 && g_hash_table_add(program->divisions, is_among))
        solver_require(
            solver, solver_same(solver, is_among, solver_not(solver, solver_any(solver, others))));
    return is_among;
}

static Formula step_has(const UnknownProgram *program, unsigned step,
                        bool (*has)(const Skeleton *, unsigned), unsigned what)
{
    const UnknownStep *own = &program->steps[step];
    g_autofree bool *is_wanted = g_new(bool, own->option_count);
    for (unsigned i = 0; i < own->option_count; i++)
        is_wanted[i] = has(own->options[i], what);
    return unknown_step_is_among(program, step, is_wanted);
}

static bool has_location(const Skeleton *skeleton, unsigned location)
{
    return location < skeleton->location_count;
}

static bool has_local_location(const Skeleton *skeleton, unsigned location)
{
    return has_location(skeleton, location) && skeleton->memories[location] == MEMORY_LOCAL;
}

static bool has_tagged_access(const Skeleton *skeleton, Tag tag)
{
    const ActionList *list = &skeleton->sides[SIDE_SOURCE];
    for (const Action *action = list->actions; action < list->actions + list->count; action++) {
        if (action->kind != EVENT_FENCE && tags_have_tag(&action->tags, tag))
            return true;
    }
    return false;
}

static bool can_give_link(const Skeleton *skeleton, unsigned kind G_GNUC_UNUSED)
{
    const ActionList *list = &skeleton->sides[SIDE_SOURCE];
    for (unsigned i = 0; i < list->count; i++) {
        if (list->actions[i].shows)
            return true;
    }
    return false;
}

static bool can_take_link(const Skeleton *skeleton, unsigned kind)
{
    return kind == LINK_CTRL ||
           (kind == LINK_ADDR ? skeleton->location_count : skeleton->token_count) > 0;
}

static void add_step(UnknownProgram *program, const Skeleton *const *options, unsigned count)
{
    Solver *solver = program->solver;
    UnknownStep *step = &program->steps[program->step_count++];
    *step = (UnknownStep){options, count, ARENA_NEW(program->arena, Formula, count),
                          program->operand_count, .token_base = program->token_count};
    /* Z3 would flatten a chain of disjunctions, so each link is a variable. */
    Formula is_earlier = solver->no;
    for (unsigned i = 0; i < count; i++) {
        step->is[i] = count == 1 ? solver->yes : new_variable(program);
        solver_require_if(solver, is_earlier, solver_not(solver, step->is[i]));
        Formula is_taken = solver_fresh(solver);
        solver_require(solver,
                       solver_same(solver, is_taken, solver_or(solver, is_earlier, step->is[i])));
        is_earlier = is_taken;
        step->operand_count = MAX(step->operand_count, options[i]->location_count);
        step->token_count = MAX(step->token_count, options[i]->token_count);
    }
    solver_require(solver, is_earlier);
    program->operand_count += step->operand_count;
    program->token_count += step->token_count;
}

static void require_transitive(const UnknownProgram *program, StepPairs pairs)
{
    unsigned count = program->step_count;
    for (unsigned first = 0; first < count; first++) {
        for (unsigned second = 0; second < count; second++) {
            for (unsigned third = 0; second != first && third < count; third++) {
                if (third != second)
                    solver_require_if_both(program->solver, pairs[first][second],
                                           pairs[second][third], pairs[first][third]);
            }
        }
    }
}

static bool may_precede(const UnknownProgram *program, unsigned from, unsigned to)
{
    unsigned size = program->chosen_count;
    return from != to && (from < to || from >= size) &&
           !(from >= size && program->steps[from].options[0]->ends_thread) &&
           !(to >= size && program->steps[to].options[0]->starts_thread);
}

/* Threads have no names, so the chosen steps are taken thread by thread: first those beside the
 * first call, and then the threads that have the most. */
static void sort_threads(UnknownProgram *program)
{
    Solver *solver = program->solver;
    unsigned size = program->chosen_count;
    Formula(*together)[MAX_EXAMPLE_STEPS] = program->share[SCOPE_SINGLETHREAD];
    bool has_call = program->step_count > size;
    for (unsigned last = 1; last < size; last++) {
        if (has_call)
            solver_require_if_both(solver, program->is_sorted, together[size][last],
                                   together[size][0]);
        for (unsigned first = 0; first + 1 < last; first++)
            solver_require_if(solver, together[first][last], together[first][last - 1]);
        for (unsigned start = 1; start < last; start++) {
            unsigned earlier = last - start + 1;
            Formula is_longer = solver_and(solver, together[start][last],
                                           solver_not(solver, together[start - 1][start]));
            solver_require_if_both(
                solver, program->is_sorted, is_longer,
                solver_or(solver, has_call ? together[size][start - 1] : solver->no,
                          earlier <= start ? together[start - earlier][start - 1] : solver->no));
        }
    }
}

static void add_threads(UnknownProgram *program)
{
    Solver *solver = program->solver;
    unsigned count = program->step_count;
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++)
            program->po[from][to] =
                may_precede(program, from, to) ? new_variable(program) : solver->no;
    }
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++)
            program->share[SCOPE_SINGLETHREAD][from][to] =
                from == to ? solver->yes
                           : solver_or(solver, program->po[MIN(from, to)][MAX(from, to)],
                                       program->po[MAX(from, to)][MIN(from, to)]);
    }
    require_transitive(program, program->po);
    require_transitive(program, program->share[SCOPE_SINGLETHREAD]);
    sort_threads(program);
}

static void add_level(UnknownProgram *program, Scope level)
{
    Solver *solver = program->solver;
    const ProgramSpace *space = program->space;
    bool is_chosen = level < SCOPE_SYSTEM && space->levels & 1U << level;
    Formula holds_all = level == SCOPE_SYSTEM               ? solver->yes
                        : is_chosen && space->has_one_level ? new_variable(program)
                                                            : solver->no;
    for (unsigned one = 0; one < program->step_count; one++) {
        for (unsigned other = 0; other <= one; other++) {
            Formula narrower = program->share[level - 1][one][other];
            Formula shares = solver_or(solver, narrower, holds_all);
            if (is_chosen && !space->has_one_level && one != other) {
                shares = new_variable(program);
                solver_require_if(solver, narrower, shares);
            }
            program->share[level][one][other] = program->share[level][other][one] = shares;
        }
    }
    if (is_chosen && !space->has_one_level)
        require_transitive(program, program->share[level]);
}

static void relate_operands(UnknownProgram *program, unsigned one, unsigned other,
                            Formula share_workgroup)
{
    Solver *solver = program->solver;
    Formula same = program->same[one][other] = program->same[other][one] = new_variable(program);
    solver_require_if(solver, same, program->same[one][one]);
    solver_require_if(solver, same, program->same[other][other]);
    solver_require_if_both(solver, same, program->is_local[one], program->is_local[other]);
    solver_require_if_both(solver, same, program->is_local[other], program->is_local[one]);
    solver_require_if_both(solver, same, program->is_local[one], share_workgroup);
    solver_require_if(
        solver, same,
        solver_same(solver, program->has_location_tag[one], program->has_location_tag[other]));
}

static void add_locations(UnknownProgram *program)
{
    unsigned owners[MAX_EXAMPLE_LOCATIONS];
    for (unsigned step = 0, one = 0; step < program->step_count; step++) {
        for (unsigned i = 0; i < program->steps[step].operand_count; i++, one++) {
            owners[one] = step;
            program->same[one][one] = step_has(program, step, has_location, i);
            program->is_local[one] = step_has(program, step, has_local_location, i);
            program->has_location_tag[one] =
                step_has(program, step, has_tagged_access, program->space->location_tag);
            for (unsigned other = 0; other < one; other++) {
                program->same[one][other] = program->same[other][one] = program->solver->no;
                if (owners[other] != step)
                    relate_operands(program, one, other,
                                    program->share[SCOPE_WORKGROUP][step][owners[other]]);
            }
        }
    }
    for (unsigned first = 0; first < program->operand_count; first++) {
        for (unsigned third = 0; third < first; third++) {
            for (unsigned second = 0; second < program->operand_count; second++) {
                if (second != first && second != third)
                    solver_require_if_both(program->solver, program->same[first][second],
                                           program->same[second][third],
                                           program->same[first][third]);
            }
        }
    }
}

static void add_links(UnknownProgram *program, LinkKind kind)
{
    Solver *solver = program->solver;
    for (unsigned from = 0; from < program->step_count; from++) {
        Formula *links = program->links[kind][from];
        for (unsigned to = 0; to < program->step_count; to++) {
            bool is_chosen =
                program->space->links & 1U << kind && program->po[from][to] != solver->no;
            links[to] = is_chosen ? new_variable(program) : solver->no;
            solver_require_if(solver, links[to], program->po[from][to]);
            solver_require_if(solver, links[to], step_has(program, from, can_give_link, kind));
            solver_require_if(solver, links[to], step_has(program, to, can_take_link, kind));
        }
        for (unsigned to = 0; kind == LINK_CTRL && to < program->step_count; to++) {
            for (unsigned later = 0; later < program->step_count; later++)
                solver_require_if_both(solver, links[to], program->po[to][later], links[later]);
        }
    }
}

UnknownProgram *unknown_program_new(Arena *arena, Solver *solver, const ProgramSpace *space,
                                    unsigned call_count)
{
    UnknownProgram *program = ARENA_NEW(arena, UnknownProgram, 1);
    program->arena = arena;
    program->solver = solver;
    program->space = space;
    program->variables = g_ptr_array_new();
    program->divisions = g_hash_table_new(NULL, NULL);
    program->chosen_count = space->size + (call_count > 0) - call_count;
    program->is_sorted = solver_fresh(solver);
    program->is_guarded = space->guards_data ? solver_fresh(solver) : solver->no;
    for (unsigned i = 0; i < program->chosen_count; i++)
        add_step(program, space->operations, space->operation_count);
    for (unsigned i = 0; i < call_count; i++)
        add_step(program, space->paths, space->path_count);
    add_threads(program);
    for (Scope level = SCOPE_WAVEFRONT; level < SCOPE_COUNT; level++)
        add_level(program, level);
    add_locations(program);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        add_links(program, kind);
    return program;
}

void unknown_program_free(UnknownProgram *program)
{
    g_ptr_array_unref(program->variables);
    g_hash_table_unref(program->divisions);
}

static bool does(const Skeleton *skeleton, unsigned kind)
{
    const ActionList *list = &skeleton->sides[SIDE_SOURCE];
    for (unsigned i = 0; i < list->count; i++) {
        if (list->actions[i].kind == kind)
            return true;
    }
    return false;
}

static void require_as(const UnknownProgram *program, Formula premise, Formula formula,
                       bool is_true)
{
    solver_require_if(program->solver, premise,
                      is_true ? formula : solver_not(program->solver, formula));
}

Formula unknown_program_fits(const UnknownProgram *program, const Outline *outline)
{
    Formula fits = solver_fresh(program->solver);
    unsigned places[MAX_EXAMPLE_STEPS];
    unsigned next[] = {0, program->chosen_count};
    for (unsigned i = 0; i < program->step_count; i++) {
        const OutlineStep *step = &outline->steps[i];
        unsigned own = places[i] = next[step->is_call]++;
        if (!step->is_call) {
            require_as(program, fits, step_has(program, own, does, EVENT_READ), step->reads);
            require_as(program, fits, step_has(program, own, does, EVENT_WRITE), step->writes);
        }
        for (unsigned j = 0; j < i; j++) {
            const OutlineStep *earlier = &outline->steps[j];
            require_as(program, fits, program->po[places[j]][own], earlier->thread == step->thread);
            require_as(program, fits, program->po[own][places[j]], false);
            if ((step->reads || step->writes) && (earlier->reads || earlier->writes))
                require_as(program, fits,
                           program->same[program->steps[own].first_operand]
                                        [program->steps[places[j]].first_operand],
                           earlier->location == step->location);
        }
    }
    return fits;
}

static bool holds(const UnknownProgram *program, Formula formula)
{
    return solver_value(program->solver, formula) != 0;
}

unsigned unknown_step_option(const UnknownProgram *program, unsigned step)
{
    unsigned option = 0;
    while (!holds(program, program->steps[step].is[option]))
        option++;
    return option;
}

/* The first call's thread comes first. `order` receives the steps as the example has them. */
static void read_threads(const UnknownProgram *program, Example *example, unsigned *order)
{
    unsigned count = program->step_count;
    unsigned placed = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned first = (i + program->chosen_count) % count;
        unsigned start = example->step_count;
        for (unsigned step = 0; step < count; step++) {
            if (placed & 1U << step ||
                !holds(program, program->share[SCOPE_SINGLETHREAD][first][step]))
                continue;
            unsigned position = start;
            for (unsigned other = 0; other < count; other++)
                position += holds(program, program->po[other][step]);
            placed |= 1U << step;
            order[position] = step;
            example->steps[position].thread = example->thread_count;
            example->step_count++;
        }
        example->thread_count += example->step_count > start;
    }
    for (unsigned i = 0; i < count; i++) {
        for (Scope level = SCOPE_SINGLETHREAD; level < SCOPE_SYSTEM; level++) {
            unsigned first = 0;
            while (!holds(program, program->share[level][order[first]][order[i]]))
                first++;
            example->placements[example->steps[i].thread].instance[level] =
                example->steps[first].thread + 1;
        }
    }
}

void unknown_program_read(const UnknownProgram *program, Example *example, unsigned *positions)
{
    *example = (Example){0};
    unsigned order[MAX_EXAMPLE_STEPS] = {0};
    unsigned operands[MAX_EXAMPLE_LOCATIONS] = {0};
    read_threads(program, example, order);
    for (unsigned i = 0; i < program->step_count; i++) {
        const UnknownStep *unknown = &program->steps[order[i]];
        ExampleStep *step = &example->steps[i];
        unsigned option = unknown_step_option(program, order[i]);
        positions[order[i]] = i;
        step->skeleton = unknown->options[option];
        step->is_call = order[i] >= program->chosen_count;
        step->index = option;
        step->token_base = (uint8_t)example->token_count;
        example->token_count += step->skeleton->token_count;
        for (unsigned own = 0; own < step->skeleton->location_count; own++) {
            unsigned location = 0;
            operands[example->location_count] = unknown->first_operand + own;
            while (!holds(program, program->same[operands[location]][unknown->first_operand + own]))
                location++;
            example->location_count += location == example->location_count;
            example->memories[location] = step->skeleton->memories[own];
            step->locations[own] = (uint8_t)location;
        }
        for (unsigned j = 0; j < i * LINK_KIND_COUNT; j++)
            step->links[j / i] |=
                (unsigned)holds(program, program->links[j / i][order[j % i]][order[i]]) << j % i;
    }
}
