#include "smt/solver.h"

#include "base/limits.h"

/* A context keeps every formula that it has made, so it is replaced after about this many. */
enum { FORMULAS_PER_CONTEXT = 100000, FORMULAS_PER_SOLVER = 200 };

typedef struct {
    Z3_context z3;
    size_t formulas;
    unsigned solvers;
} Context;

static void context_free(void *data)
{
    Context *context = data;
    Z3_del_context(context->z3);
    g_free(context);
}

static GPrivate thread_context = G_PRIVATE_INIT(context_free);

static Context *current_context(void)
{
    return g_private_get(&thread_context);
}

/* Z3's own handler exits with status 1, which would read as a finding. */
static G_NORETURN void stop_on_error(Z3_context z3, Z3_error_code code)
{
    g_error("Z3: %s", Z3_get_error_msg(z3, code));
}

static Context *acquire_context(void)
{
    Context *context = current_context();
    if (!context || (context->solvers == 0 && context->formulas > FORMULAS_PER_CONTEXT)) {
        g_private_replace(&thread_context, NULL);
        Z3_config config = Z3_mk_config();
        context = g_new(Context, 1);
        *context = (Context){Z3_mk_context(config)};
        Z3_del_config(config);
        Z3_set_error_handler(context->z3, stop_on_error);
        g_private_set(&thread_context, context);
    }
    context->solvers++;
    context->formulas += FORMULAS_PER_SOLVER;
    return context;
}

Solver *solver_new(Logic logic)
{
    Z3_context z3 = acquire_context()->z3;
    Solver *solver = g_new(Solver, 1);
    *solver = (Solver){z3, .yes = Z3_mk_true(z3), .no = Z3_mk_false(z3)};
    const char *name = logic == LOGIC_INCREMENTAL ? "QF_FD" : "QF_BV";
    solver->handle = logic == LOGIC_ANY ? Z3_mk_solver(z3)
                                        : Z3_mk_solver_for_logic(z3, Z3_mk_string_symbol(z3, name));
    Z3_solver_inc_ref(z3, solver->handle);
    return solver;
}

static void drop_model(Solver *solver)
{
    if (solver->model)
        Z3_model_dec_ref(solver->z3, g_steal_pointer(&solver->model));
}

void solver_free(Solver *solver)
{
    if (!solver)
        return;
    drop_model(solver);
    Z3_solver_dec_ref(solver->z3, solver->handle);
    current_context()->solvers--;
    g_free(solver);
}

bool solver_is_full(const Solver *solver)
{
    return solver->formulas > MAX_FORMULAS;
}

bool solver_is_spent(const Solver *solver, gint64 deadline)
{
    return solver_is_full(solver) || g_get_monotonic_time() >= deadline;
}

static Z3_ast counted(Solver *solver, Z3_ast ast)
{
    solver->formulas++;
    current_context()->formulas++;
    return ast;
}

Formula solver_fresh(Solver *solver)
{
    return counted(solver, Z3_mk_fresh_const(solver->z3, "b", Z3_mk_bool_sort(solver->z3)));
}

Z3_ast solver_fresh_vector(Solver *solver, unsigned width)
{
    return counted(solver, Z3_mk_fresh_const(solver->z3, "v", Z3_mk_bv_sort(solver->z3, width)));
}

Formula solver_not(Solver *solver, Formula formula)
{
    if (formula == solver->yes || formula == solver->no)
        return formula == solver->yes ? solver->no : solver->yes;
    return Z3_mk_not(solver->z3, formula);
}

Formula solver_and(Solver *solver, Formula left, Formula right)
{
    if (left == solver->no || right == solver->yes || left == right || solver_is_full(solver))
        return left;
    if (right == solver->no || left == solver->yes)
        return right;
    return counted(solver, Z3_mk_and(solver->z3, 2, (Formula[]){left, right}));
}

Formula solver_or(Solver *solver, Formula left, Formula right)
{
    if (left == solver->yes || right == solver->no || left == right || solver_is_full(solver))
        return left;
    if (right == solver->yes || left == solver->no)
        return right;
    return counted(solver, Z3_mk_or(solver->z3, 2, (Formula[]){left, right}));
}

Formula solver_same(Solver *solver, Formula left, Formula right)
{
    return solver_and(solver, solver_or(solver, solver_not(solver, left), right),
                      solver_or(solver, left, solver_not(solver, right)));
}

Formula solver_any(Solver *solver, const GPtrArray *formulas)
{
    g_autofree Formula *open = g_new(Formula, formulas->len);
    unsigned count = 0;
    for (unsigned i = 0; i < formulas->len; i++) {
        if (formulas->pdata[i] == solver->yes)
            return solver->yes;
        if (formulas->pdata[i] != solver->no)
            open[count++] = formulas->pdata[i];
    }
    if (count <= 1)
        return count == 0 ? solver->no : open[0];
    return counted(solver, Z3_mk_or(solver->z3, count, open));
}

void solver_require(Solver *solver, Formula formula)
{
    if (formula != solver->yes && !solver_is_full(solver))
        Z3_solver_assert(solver->z3, solver->handle, formula);
}

void solver_require_if(Solver *solver, Formula premise, Formula conclusion)
{
    solver_require(solver, solver_or(solver, solver_not(solver, premise), conclusion));
}

void solver_require_if_both(Solver *solver, Formula one, Formula other, Formula conclusion)
{
    solver_require_if(solver, one, solver_or(solver, solver_not(solver, other), conclusion));
}

/* Z3's limit is per check, and setting it costs more than an easy check, so it is renewed only now
 * and then. Z3 must leave Ctrl-C alone, or it would take it for a time-out. */
static void limit_time(Solver *solver, gint64 now, gint64 deadline)
{
    if (deadline == solver->deadline && now - solver->limit_set_at < G_USEC_PER_SEC / 4)
        return;
    Z3_context z3 = solver->z3;
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "timeout"),
                       (unsigned)MIN((deadline - now) / 1000 + 1, INT32_MAX));
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver->handle, params);
    Z3_params_dec_ref(z3, params);
    solver->limit_set_at = now;
    solver->deadline = deadline;
}

static _Thread_local const char *last_failure = "it gave no reason";

const char *prover_last_failure(void)
{
    return last_failure;
}

/* An error, such as a lack of memory, leaves no reason with the solver. */
static void note_failure(const Solver *solver)
{
    Z3_error_code code = Z3_get_error_code(solver->z3);
    last_failure =
        g_intern_string(code != Z3_OK ? Z3_get_error_msg(solver->z3, code)
                                      : Z3_solver_get_reason_unknown(solver->z3, solver->handle));
}

ProofResult solver_check(Solver *solver, Formula assumption, gint64 deadline)
{
    gint64 now = g_get_monotonic_time();
    if (solver_is_full(solver))
        last_failure = "the question has more formulas than the limit";
    if (now >= deadline || solver_is_full(solver))
        return PROOF_UNDECIDED;
    drop_model(solver);
    limit_time(solver, now, deadline);
    Z3_set_error_handler(solver->z3, NULL);
    Z3_lbool result = assumption
                          ? Z3_solver_check_assumptions(solver->z3, solver->handle, 1, &assumption)
                          : Z3_solver_check(solver->z3, solver->handle);
    if (result == Z3_L_UNDEF)
        note_failure(solver);
    Z3_set_error_handler(solver->z3, stop_on_error);
    if (result != Z3_L_TRUE)
        return result == Z3_L_FALSE ? PROOF_UNSATISFIABLE : PROOF_UNDECIDED;
    solver->model = Z3_solver_get_model(solver->z3, solver->handle);
    Z3_model_inc_ref(solver->z3, solver->model);
    return PROOF_SATISFIABLE;
}

Bits solver_value(Solver *solver, Z3_ast ast)
{
    Z3_ast value = ast;
    uint64_t bits = 0;
    if (ast != solver->yes && ast != solver->no)
        Z3_model_eval(solver->z3, solver->model, ast, true, &value);
    if (value == solver->yes || value == solver->no)
        return value == solver->yes;
    if (Z3_get_numeral_uint64(solver->z3, value, &bits))
        return bits;
    Bits wide = 0;
    for (const char *digit = Z3_get_numeral_string(solver->z3, value); *digit; digit++)
        wide = 10 * wide + (unsigned)g_ascii_digit_value(*digit);
    return wide;
}
