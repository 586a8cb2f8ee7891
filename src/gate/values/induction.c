/* A shorter run is the same trace with its variables renamed: each round takes those of a later
 * one. Terms are hash-consed, so the states of a plain retry loop then turn out to be the same
 * terms, and the prover is needed only to tell which rounds to drop. */
#include "gate/values/induction.h"

#include "gate/values/calls.h"
#include "gate/values/facts.h"
#include "gate/values/repeats.h"

/* The ways to shorten a run grow with the square of its rounds. */
enum { LAST_ROUND_TO_CLOSE = 12 };

/* An operator on the images of its operands, and the variable that stands for the result. */
typedef struct {
    TermNode node;
    Term variable;
} Application;

/* A substitution for the variables that are no older than `first`. */
typedef struct {
    TermPool *pool;
    Term first;
    /* From a term to its image, both plus one. */
    GHashTable *images;
    /* Of Application. If set, costly arithmetic is replaced too, each term by a variable of its
     * own. */
    GArray *abstracted;
    /* Every callee's answer is replaced by that of the first call. */
    bool merges_answers;
} Renaming;

/* An attempt to close one pass at one round. */
typedef struct {
    const Induction *induction;
    const Pair *pair;
    const Side *side;
    TermPool *pool;
    const LoopPass *pass;
    unsigned round;
    /* Only the states are compared, and not what the rounds do. */
    bool ignores_effects;
    /* A round that is kept reads at once what the later round read last. A round may get its value
     * from either of two instructions, as when the first attempt of a compare-and-swap is peeled.
     */
    bool keeps_last_read;
    /* Of the runs that start that round, and are not yet known to shorten. */
    Facts *facts;
} Closing;

static Renaming renaming_new(TermPool *pool, Term first)
{
    return (Renaming){pool, first, g_hash_table_new(NULL, NULL)};
}

static void renaming_clear(Renaming *renaming)
{
    g_hash_table_unref(renaming->images);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Renaming, renaming_clear)

static Term set_image(Renaming *renaming, Term term, Term image)
{
    g_hash_table_insert(renaming->images, GUINT_TO_POINTER(term + 1), GUINT_TO_POINTER(image + 1));
    return image;
}

static bool is_costly(Operator op)
{
    return (op >= OP_MUL && op <= OP_SREM) || (op >= OP_FADD && op <= OP_FDIV) || op == OP_FCONVERT;
}

static Term image_of(Renaming *renaming, Term term)
{
    if (term < renaming->first)
        return term;
    unsigned entry =
        GPOINTER_TO_UINT(g_hash_table_lookup(renaming->images, GUINT_TO_POINTER(term + 1)));
    TermNode node = *term_node(renaming->pool, term);
    uint64_t symbol = renaming->merges_answers ? term_symbol_identity(renaming->pool, term) : 0;
    if (symbol_is_answer(symbol))
        return term_symbol(renaming->pool, node.width, answer_of_first_call(symbol));
    if (entry || operator_arity(node.op) == 0)
        return entry ? entry - 1 : term;
    for (unsigned i = 0; i < operator_arity(node.op); i++)
        node.operands[i] = image_of(renaming, node.operands[i]);
    if (!renaming->abstracted || !is_costly(node.op))
        return set_image(renaming, term, term_rebuild(renaming->pool, &node, node.operands));
    Application application = {node, term_variable(renaming->pool, node.width)};
    g_array_append_val(renaming->abstracted, application);
    return set_image(renaming, term, application.variable);
}

static Term are_congruent(TermPool *pool, const Application *one, const Application *other)
{
    if (one->node.op != other->node.op || one->node.width != other->node.width ||
        term_width(pool, one->node.operands[0]) != term_width(pool, other->node.operands[0]))
        return TERM_TRUE;
    Term in_order = TERM_TRUE;
    Term swapped = operator_is_commutative(one->node.op);
    for (unsigned i = 0; i < operator_arity(one->node.op); i++) {
        in_order = term_and(pool, in_order,
                            term_equal(pool, one->node.operands[i], other->node.operands[i]));
        if (swapped != TERM_FALSE)
            swapped =
                term_and(pool, swapped,
                         term_equal(pool, one->node.operands[i], other->node.operands[1 - i]));
    }
    return term_implies(pool, term_or(pool, in_order, swapped),
                        term_equal(pool, one->variable, other->variable));
}

/* All that is left of costly arithmetic is that equal operands give equal results. */
static Term abstract(TermPool *pool, Term formula)
{
    g_autoptr(GArray) applications = g_array_new(false, false, sizeof(Application));
    g_auto(Renaming) renaming = renaming_new(pool, 0);
    renaming.abstracted = applications;
    formula = image_of(&renaming, formula);
    for (unsigned i = 0; i < applications->len; i++) {
        for (unsigned j = 0; j < i; j++)
            formula = term_and(pool, formula,
                               are_congruent(pool, &g_array_index(applications, Application, i),
                                             &g_array_index(applications, Application, j)));
    }
    return formula;
}

static const RoundStart *start_of(const Closing *closing, unsigned round)
{
    return loop_pass_start(closing->pass, round);
}

static bool are_copies(const Closing *closing, const Step *one, const Step *other)
{
    return one->instr == other->instr && one->kind == other->kind &&
           term_width(closing->pool, one->value) == term_width(closing->pool, other->value);
}

/* The step of round `to` that stands where this one does in round `from`, or NULL. */
static const Step *find_copy(const Closing *closing, unsigned index, unsigned from, unsigned to)
{
    const Step *step = side_step(closing->side, index);
    unsigned rank = 0;
    for (unsigned i = start_of(closing, from)->steps; i < index; i++)
        rank += are_copies(closing, step, side_step(closing->side, i));
    for (unsigned i = start_of(closing, to)->steps; i < start_of(closing, to + 1)->steps; i++) {
        if (are_copies(closing, step, side_step(closing->side, i)) && rank-- == 0)
            return side_step(closing->side, i);
    }
    return NULL;
}

/* A havoc may have any value, so one that finds no copy can keep its own. */
static void rename_havocs(const Closing *closing, Renaming *renaming, unsigned from, unsigned to)
{
    unsigned next = start_of(closing, to)->havocs;
    for (unsigned i = start_of(closing, from)->havocs; i < start_of(closing, from + 1)->havocs;
         i++) {
        const Havoc *havoc = side_havoc(closing->side, i);
        for (unsigned j = next; j < start_of(closing, to + 1)->havocs; j++) {
            const Havoc *copy = side_havoc(closing->side, j);
            if (copy->instr != havoc->instr || term_width(closing->pool, copy->variable) !=
                                                   term_width(closing->pool, havoc->variable))
                continue;
            set_image(renaming, havoc->variable, copy->variable);
            next = j + 1;
            break;
        }
    }
}

/* What the round last read at the step's address. `has_read` receives when it read there at all. */
static Term last_read(const Closing *closing, const Step *step, unsigned round, Term *has_read)
{
    TermPool *pool = closing->pool;
    Term value = step->value;
    *has_read = TERM_FALSE;
    for (unsigned i = start_of(closing, round)->steps; i < start_of(closing, round + 1)->steps;
         i++) {
        const Step *read = side_step(closing->side, i);
        if (read->kind != EVENT_READ || read->address != step->address ||
            term_width(pool, read->value) != term_width(pool, value))
            continue;
        value = *has_read == TERM_FALSE ? read->value
                                        : term_select(pool, read->guard, read->value, value);
        *has_read = term_or(pool, *has_read, read->guard);
    }
    return value;
}

static void rename_round(const Closing *closing, Renaming *renaming, unsigned from, unsigned to)
{
    rename_havocs(closing, renaming, from, to);
    for (unsigned i = start_of(closing, from)->steps; i < start_of(closing, from + 1)->steps; i++) {
        const Step *step = side_step(closing->side, i);
        const Step *copy = step->kind == EVENT_READ ? find_copy(closing, i, from, to) : NULL;
        if (step->kind == EVENT_READ && closing->keeps_last_read)
            set_image(renaming, step->value, last_read(closing, step, to, &(Term){0}));
        else if (copy)
            set_image(renaming, step->value, copy->value);
    }
}

/* When the write puts back, atomically, what has just been read there. */
static Term writes_back(const Closing *closing, unsigned write)
{
    TermPool *pool = closing->pool;
    const GArray *edges = closing->side->trace->edges;
    const Step *step = side_step(closing->side, write);
    Term does = TERM_FALSE;
    for (unsigned i = 0; i < edges->len; i++) {
        const StepEdge *edge = &g_array_index(edges, StepEdge, i);
        const Step *read = side_step(closing->side, edge->from);
        if (edge->relation != PRIMITIVE_RMW || edge->to != write ||
            step_bytes(closing->pair, read) != step_bytes(closing->pair, step))
            continue;
        Term is_same = term_and(pool, term_equal(pool, read->address, step->address),
                                term_equal(pool, read->value, step->value));
        does = term_or(pool, does,
                       term_and(pool, term_and(pool, read->guard, edge->condition), is_same));
    }
    return does;
}

static bool is_invariant(const Closing *closing, Term term, GHashTable *seen)
{
    const TermNode *node = term_node(closing->pool, term);
    if (term < closing->pass->first_term || !g_hash_table_add(seen, GUINT_TO_POINTER(term)))
        return true;
    bool is_so = node->op != OP_VARIABLE || term_symbol_identity(closing->pool, term);
    for (unsigned i = 0; is_so && i < operator_arity(node->op); i++)
        is_so = is_invariant(closing, node->operands[i], seen);
    return is_so;
}

/* An access is known not to trap if the proof has met it, and no round has a say in its address. */
static bool is_proved_access(const Closing *closing, const Step *step)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!is_invariant(closing, facts_simplify(closing->facts, step->address), seen))
        return false;
    const GPtrArray *matches = closing->induction->proof->matches;
    for (unsigned i = 0; i < side_step_count(closing->side); i++) {
        const Step *copy = side_step(closing->side, i);
        for (unsigned m = 0;
             copy->instr == step->instr && copy->kind == step->kind && m < matches->len; m++) {
            if (sample_value(((Match *)matches->pdata[m])->sample, copy->guard))
                return true;
        }
    }
    return false;
}

/* When a run that has the step is as good as one without it. A loop of the source may owe a
 * volatile access in each round. */
static Term is_idle(const Closing *closing, unsigned index)
{
    const Pair *pair = closing->pair;
    const Step *step = side_step(closing->side, index);
    if (step->kind == EVENT_FENCE)
        return step->instr->kind == INSTR_FENCE;
    if ((pair->has_volatile && pair->source.trace->cut != TERM_FALSE) ||
        !is_proved_access(closing, step))
        return TERM_FALSE;
    return step->kind == EVENT_READ ? TERM_TRUE : writes_back(closing, index);
}

/* When the shorter run's step is made by the longer run too, as `copy`. */
static Term is_kept(const Closing *closing, Renaming *renaming, const Step *step, const Step *copy)
{
    TermPool *pool = closing->pool;
    const Term parts[][2] = {
        {step->address, copy->address}, {step->value, copy->value}, {step->state, copy->state}};
    Term is_so = copy->guard;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        is_so =
            term_and(pool, is_so, term_equal(pool, image_of(renaming, parts[i][0]), parts[i][1]));
    return is_so;
}

static bool require(const Closing *closing, Term *all, Term condition)
{
    *all = term_and(closing->pool, *all, facts_simplify(closing->facts, condition));
    return *all != TERM_FALSE;
}

/* The same for a read that takes the round's last value. It must be the only access of its own
 * round, so that none changes places with it. */
static Term is_last_read_kept(const Closing *closing, Renaming *renaming, const Step *step,
                              unsigned round, Term has_accessed)
{
    TermPool *pool = closing->pool;
    Term has_read = TERM_FALSE;
    if (step->kind == EVENT_READ)
        last_read(closing, step, round, &has_read);
    return term_and(pool, term_and(pool, has_read, term_not(pool, has_accessed)),
                    term_equal(pool, image_of(renaming, step->address), step->address));
}

/* The longer run does what the shorter does, and beyond that only what is idle. */
static bool require_effects(const Closing *closing, Renaming *renaming, unsigned first,
                            unsigned count, Term *all)
{
    TermPool *pool = closing->pool;
    const Side *side = closing->side;
    g_autofree Term *is_in_shorter = g_new0(Term, side_step_count(side));
    for (unsigned round = first; round + count < closing->round; round++) {
        Term has_accessed = TERM_FALSE;
        for (unsigned i = start_of(closing, round)->steps; i < start_of(closing, round + 1)->steps;
             i++) {
            const Step *step = side_step(side, i);
            const Step *copy = find_copy(closing, i, round, round + count);
            Term happens = image_of(renaming, step->guard);
            Term is_made = TERM_FALSE;
            if (closing->keeps_last_read && step->kind != EVENT_FENCE) {
                is_made = is_last_read_kept(closing, renaming, step, round + count, has_accessed);
                has_accessed = term_or(pool, has_accessed, happens);
            } else if (copy) {
                is_made = is_kept(closing, renaming, step, copy);
                is_in_shorter[copy - side_step(side, 0)] = happens;
            }
            if (!require(closing, all, term_implies(pool, happens, is_made)))
                return false;
        }
    }
    for (unsigned i = start_of(closing, first)->steps; i < start_of(closing, closing->round)->steps;
         i++) {
        Term is_extra = facts_simplify(closing->facts, term_and(pool, side_step(side, i)->guard,
                                                                term_not(pool, is_in_shorter[i])));
        if (is_extra != TERM_FALSE &&
            !require(closing, all, term_implies(pool, is_extra, is_idle(closing, i))))
            return false;
    }
    return true;
}

/* A round that calls is never idle, so this only tells a loop that carries what a callee has just
 * answered from one that counts. */
static Term has_same_shape(const Closing *closing, Term before, Term after)
{
    g_auto(Renaming) merging = renaming_new(closing->pool, 0);
    merging.merges_answers = true;
    return term_equal(closing->pool, image_of(&merging, facts_simplify(closing->facts, before)),
                      image_of(&merging, facts_simplify(closing->facts, after)));
}

/* When the run can do without `count` rounds from `first` on. */
static Term can_drop(const Closing *closing, unsigned first, unsigned count)
{
    TermPool *pool = closing->pool;
    LoopLog *log = closing->side->trace->loops;
    const RoundStart *shorter = start_of(closing, closing->round - count);
    if (!shorter->path)
        return TERM_FALSE;
    g_auto(Renaming) renaming = renaming_new(pool, closing->pass->first_term);
    for (unsigned round = first; round + count < closing->round; round++)
        rename_round(closing, &renaming, round, round + count);
    g_autoptr(GArray) before = loop_log_state(log, closing->pass, shorter);
    g_autoptr(GArray) after = loop_log_state(log, closing->pass, start_of(closing, closing->round));
    Term all = TERM_TRUE;
    bool ignores_answers = closing->ignores_effects && closing->pair->has_calls;
    for (unsigned i = 0; i < before->len; i++) {
        Term old = image_of(&renaming, g_array_index(before, Term, i));
        Term new = g_array_index(after, Term, i);
        if (!(ignores_answers && has_same_shape(closing, old, new) == TERM_TRUE) &&
            !require(closing, &all, term_equal(pool, old, new)))
            return TERM_FALSE;
    }
    if (ignores_answers)
        return all;
    if (require(closing, &all,
                image_of(&renaming, term_and(pool, shorter->guard, shorter->assumed))) &&
        !closing->ignores_effects)
        require_effects(closing, &renaming, first, count, &all);
    return all;
}

/* The arithmetic that a loop retries has no say in whether it repeats itself, so the prover is
 * spared that. A formula that is false with any values there is false with the right ones. */
static bool is_impossible(const Closing *closing, Term formula)
{
    const Induction *induction = closing->induction;
    g_autoptr(Sample) sample =
        pair_solve(closing->pair, induction->request->proof_cache, abstract(closing->pool, formula),
                   induction->request->deadline, induction->error);
    return !sample && !*induction->error;
}

/* Leaves the facts with the runs that no dropping of rounds shortens, and returns whether none is
 * left. */
static bool all_runs_shorten(const Closing *closing, bool must_ask)
{
    Facts *facts = closing->facts;
    Term before = facts->premise;
    for (unsigned count = 1; count <= closing->round; count++) {
        for (unsigned first = 0; first + count <= closing->round && facts->premise != TERM_FALSE;
             first++)
            facts_assume(facts, can_drop(closing, first, count), false);
    }
    return facts->premise == TERM_FALSE ||
           ((must_ask || facts->premise != before) && is_impossible(closing, facts->premise));
}

/* `spare_rounds` holds the guards of the rounds at which inner loops are closed. The first time
 * that a run starts a round at which some loop is closed, it has started none of those. */
static bool is_closed(Closing closing, const GArray *spare_rounds)
{
    const RoundStart *start = start_of(&closing, closing.round);
    g_autoptr(Facts) facts = closing.facts = facts_new(closing.pool, NULL);
    for (unsigned i = 0; i < spare_rounds->len; i++)
        facts_assume(facts, g_array_index(spare_rounds, Term, i), false);
    facts_assume(facts, start->guard, true);
    facts_assume(facts, start->assumed, true);
    bool is_last = closing.round + 1 == closing.pass->starts->len;
    if (all_runs_shorten(&closing, is_last))
        return true;
    closing.keeps_last_read = true;
    if (closing.round > 1 && all_runs_shorten(&closing, false))
        return true;
    Term is_valid = term_and(closing.pool, closing.induction->proof->has_valid_arguments,
                             repeated_reads_agree(closing.pair));
    return is_last && is_impossible(&closing, term_and(closing.pool, facts->premise, is_valid));
}

static void examine_pass(const Induction *induction, unsigned index, GArray *outer_spare_rounds);

static void examine_passes(const Induction *induction, unsigned outer, unsigned round,
                           GArray *spare_rounds)
{
    const LoopLog *log = induction->side->trace->loops;
    for (unsigned i = outer == NO_PASS ? 0 : outer + 1; i < log->passes->len; i++) {
        const LoopPass *pass = loop_log_pass(log, i);
        if (pass->outer == outer && pass->outer_round == round)
            examine_pass(induction, i, spare_rounds);
    }
}

static void examine_pass(const Induction *induction, unsigned index, GArray *outer_spare_rounds)
{
    const Pair *pair = induction->request->pair;
    const LoopPass *pass = loop_log_pass(induction->side->trace->loops, index);
    Closing closing = {induction,  pair, induction->side,
                       pair->pool, pass, .ignores_effects = induction->side != &pair->lowered};
    g_autoptr(GArray) spare_rounds = g_array_new(false, false, sizeof(Term));
    bool is_found = false;
    while (!is_found && closing.round < pass->starts->len) {
        examine_passes(induction, index, closing.round++, spare_rounds);
        is_found = pass->is_cut &&
                   closing.round < MIN(pass->starts->len, LAST_ROUND_TO_CLOSE + 1) &&
                   is_closed(closing, spare_rounds);
    }
    if (!is_found && pass->is_cut && !closing.ignores_effects) {
        closing.ignores_effects = true;
        closing.round = MIN(pass->starts->len - 1, LAST_ROUND_TO_CLOSE);
        is_found = is_closed(closing, spare_rounds);
    }
    induction->kinds[index] = !pass->is_cut             ? PASS_BOUNDED
                              : !is_found               ? PASS_OPEN
                              : closing.ignores_effects ? PASS_BUSY
                                                        : PASS_IDLE;
    g_array_append_vals(outer_spare_rounds, spare_rounds->data, spare_rounds->len);
    if (!is_found)
        return;
    const RoundStart *spare = loop_pass_start(pass, closing.round);
    g_array_append_val(outer_spare_rounds, spare->guard);
    for (unsigned i = spare->steps; i < pass->end_step; i++)
        induction->is_spare[i] = true;
}

void induction_run(Induction *induction)
{
    Arena *arena = induction->request->pair->program->arena;
    if (!induction->side->trace->loops)
        return;
    induction->kinds = ARENA_NEW(arena, PassKind, induction->side->trace->loops->passes->len);
    induction->is_spare = ARENA_NEW(arena, bool, side_step_count(induction->side));
    g_autoptr(GArray) spare_rounds = g_array_new(false, false, sizeof(Term));
    examine_passes(induction, NO_PASS, 0, spare_rounds);
}
