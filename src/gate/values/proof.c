/* Random runs come first. They find the common paths and most faults at no cost, and usually leave
 * the prover a single question, whose answer is that nothing is left. */
#include "gate/values/proof.h"

#include "gate/values/addresses.h"
#include "gate/values/alone.h"
#include "gate/values/calls.h"
#include "gate/values/facts.h"
#include "gate/values/progress.h"
#include "gate/values/proof_cache.h"
#include "gate/values/repeats.h"

enum { UNRELATED_RUNS = 8, PALETTE_SIZE = 3, MAX_MATCHES = 2000, MAX_SPLITS = 1000 };
/* After so many runs in a row that bring nothing new, it looks for a proof that is known already;
 * after so many, it ends if it is only to try some; and after so many, it turns to the prover. */
enum { IDLE_RUNS_TO_LOOK = 2, IDLE_RUNS_TO_TRY = 12, IDLE_RUNS_TO_STOP = 400 };
/* Example addresses: the first pointer, and the distance to the next. */
enum { EXAMPLE_ADDRESS = 0x10000 };
/* Counts up to MAX_EVENTS. */
enum { COUNTER_WIDTH = 11 };

typedef struct {
    const ProofRequest *request;
    const Pair *pair;
    TermPool *pool;
    ValueProof *proof;
    MatchRequest matching;
    /* Of Match: those that are unconstrained only if some other match bears them out. */
    GPtrArray *provisional;
    /* A read has turned out to be a repeat, so the proof must start again. */
    bool has_new_repeat;
    Term is_explained;
    /* The same without the provisional matches. */
    Term is_surely_explained;
    uint64_t random;
    unsigned splits;
    GError **error;
} Search;

/* The bound holds for nested loops together: a compare-and-swap loop round a reservation loop has
 * as many attempts as either alone. That is only so where the source has no loop of its own. An
 * instruction that may read whole or in halves makes an attempt in either way. */
Term attempts_are_within_bound(const Pair *pair, const bool *is_left_out)
{
    TermPool *pool = pair->pool;
    const Side *lowered = &pair->lowered;
    unsigned source_reads = 0;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++)
        source_reads += side_step(&pair->source, i)->kind == EVENT_READ;
    unsigned limit = (pair->options.unroll + 1) * MAX(source_reads, 1);
    Term is_within = TERM_TRUE;
    for (unsigned i = 0; pair->source.trace->cut == TERM_FALSE && i < side_step_count(lowered);
         i++) {
        const Step *step = side_step(lowered, i);
        Term runs = term_constant(pool, COUNTER_WIDTH, 0);
        unsigned copies = 0;
        for (unsigned j = 0; step->kind == EVENT_READ && step->instr->is_exclusive && j < i; j++) {
            const Step *earlier = side_step(lowered, j);
            if (earlier->kind != EVENT_READ || !earlier->instr->is_exclusive ||
                earlier->instr->position.offset != step->instr->position.offset ||
                (is_left_out && (is_left_out[i] || is_left_out[j])))
                continue;
            runs = term_binary(pool, OP_ADD, runs,
                               term_resize(pool, earlier->guard, COUNTER_WIDTH, false));
            copies++;
        }
        if (copies >= limit)
            is_within =
                term_and(pool, is_within,
                         term_implies(pool, step->guard,
                                      term_binary(pool, OP_ULT, runs,
                                                  term_constant(pool, COUNTER_WIDTH, limit))));
    }
    return is_within;
}

static void align_pointers(const Pair *pair, Sample *sample)
{
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        Term base = pair->source.accesses[i].base;
        if (base == TERM_FALSE)
            continue;
        uint64_t excess = sample_value(sample, step->address) % step_alignment(pair, step);
        sample_set(sample, base, sample_value(sample, base) - excess);
    }
}

static void place_pointers(const Pair *pair, Sample *sample, uint64_t offsets)
{
    for (unsigned i = 0; i < pair->argument_count; i++, offsets >>= 3) {
        if (pair_argument_type(pair, i).kind == SCALAR_POINTER &&
            !term_is_constant(pair->pool, pair->arguments[i]))
            sample_set(sample, pair->arguments[i], EXAMPLE_ADDRESS * (i + 1) + offsets % 8);
    }
    align_pointers(pair, sample);
}

/* Early runs have unrelated values, which explain themselves in only one way. Later ones draw on a
 * few values with equal bytes, so that comparisons succeed at any width and offset. */
static Sample *random_run(Search *search, unsigned round)
{
    const Pair *pair = search->pair;
    Bits palette[PALETTE_SIZE];
    for (unsigned i = 0; i < PALETTE_SIZE; i++) {
        uint64_t bits = random_next(&search->random);
        palette[i] = bits % 4 == 0 ? (Bits)((bits >> 8) % 3) - 1 : (bits >> 56) * (ALL_ONES / 0xff);
    }
    Sample *sample = sample_new(search->pool);
    for (Term term = 0; term < pair->lowered_end; term++) {
        const TermNode *node = term_node(search->pool, term);
        if (node->op != OP_VARIABLE)
            continue;
        Bits bits = random_bits(&search->random, node->width);
        bool is_free = node->width == 1 || round < UNRELATED_RUNS;
        sample_set(sample, term, is_free ? bits : palette[(uint64_t)bits % (2 + round / 2 % 2)]);
    }
    place_symbols(pair, sample, random_next(&search->random));
    place_pointers(pair, sample, random_next(&search->random));
    for (unsigned i = 0; pair->poison_arguments && i < pair->argument_count; i++) {
        if (pair->poison_arguments[i] != TERM_FALSE)
            sample_set(sample, pair->poison_arguments[i], 0);
    }
    make_repeated_reads_agree(pair, sample);
    if (round % 2 == 0)
        remove_disturbances(pair, sample);
    return sample;
}

static bool is_open(const Search *search, Sample *sample)
{
    return sample_value(sample, search->proof->is_relevant) &&
           !sample_value(sample, search->is_explained);
}

/* Returns false if the search is over: the run is a failure, or an error is set. */
static bool explain(Search *search, Sample *sample)
{
    bool gave_up = false;
    Match *match = match_find(&search->matching, sample, &gave_up);
    if (!match) {
        search->has_new_repeat =
            !search->proof->failure && find_repeated_reads(&search->matching, sample);
        search->proof->gave_up = gave_up;
        sample_free(search->proof->failure);
        search->proof->failure = sample_copy(sample);
        search->proof->status = VALUES_DIFFER;
        return false;
    }
    search->is_explained = term_or(search->pool, search->is_explained, match->formula);
    search->proof->passes_source_bound |= match->is_unconstrained && match->is_cut;
    if (!match->is_provisional)
        search->is_surely_explained =
            term_or(search->pool, search->is_surely_explained, match->formula);
    if (match->is_provisional)
        g_ptr_array_add(search->provisional, match);
    else if (match->is_unconstrained)
        match_free(match);
    else
        g_ptr_array_add(search->proof->matches, match);
    if (search->proof->matches->len > MAX_MATCHES)
        return fail_in(search->error, ERROR_LIMIT, NULL,
                       "the function has more paths than the limit of %d", MAX_MATCHES);
    return true;
}

static Term is_left_open(const Search *search, Term premise)
{
    TermPool *pool = search->pool;
    return term_and(pool, term_and(pool, premise, search->proof->is_relevant),
                    term_not(pool, search->is_explained));
}

static bool explain_random_runs(Search *search, bool are_undisturbed)
{
    Memo *proof_cache = search->request->proof_cache;
    for (unsigned round = 0, idle = 0; idle < IDLE_RUNS_TO_STOP; round += are_undisturbed ? 2 : 1) {
        g_autoptr(Sample) sample = random_run(search, round);
        idle = is_open(search, sample) ? 0 : idle + 1;
        if (idle == 0 && !explain(search, sample))
            return false;
        if (proof_cache
                ? idle == IDLE_RUNS_TO_LOOK && proof_cache_refutes(proof_cache, search->pool,
                                                                   is_left_open(search, TERM_TRUE))
                : idle == IDLE_RUNS_TO_TRY)
            break;
    }
    return true;
}

static bool explain_on_path(Search *search, Facts *facts, Term premise)
{
    for (;;) {
        Term is_open = facts_simplify(facts, is_left_open(search, premise));
        g_autoptr(Sample) sample = pair_solve(search->pair, search->request->proof_cache,
                                              term_and(search->pool, facts->premise, is_open),
                                              search->request->deadline, search->error);
        if (!sample)
            return !*search->error;
        if (!explain(search, sample))
            return false;
    }
}

/* Splits on whether each step from `index` on happens. */
static bool explain_paths(Search *search, Facts *facts, Term premise, unsigned index)
{
    const Side *lowered = &search->pair->lowered;
    if (g_get_monotonic_time() > search->request->deadline)
        return fail_timed_out(search->error, "proving the values equal");
    if (facts_simplify(facts, search->proof->is_relevant) == TERM_FALSE)
        return true;
    for (; index < side_step_count(lowered) && search->splits < MAX_SPLITS; index++) {
        Term guard = facts_simplify(facts, side_step(lowered, index)->guard);
        if (term_is_constant(search->pool, guard))
            continue;
        search->splits++;
        g_autoptr(Facts) otherwise = facts_new(search->pool, facts);
        facts_assume(otherwise, guard, false);
        facts_assume(facts, guard, true);
        return explain_paths(search, otherwise, premise, index + 1) &&
               explain_paths(search, facts, premise, index + 1);
    }
    return explain_on_path(search, facts, premise);
}

static bool explain_the_rest(Search *search, Term premise)
{
    Memo *proof_cache = search->request->proof_cache;
    if (proof_cache_refutes(proof_cache, search->pool, is_left_open(search, premise)))
        return true;
    g_autoptr(Facts) facts = facts_new(search->pool, NULL);
    facts_assume(facts, search->proof->has_valid_arguments, true);
    if (!explain_paths(search, facts, premise, 0))
        return false;
    proof_cache_add_refuted(proof_cache, search->pool, is_left_open(search, premise));
    return true;
}

/* Keeps the changed run as the failure if it is one too. */
static void try_simpler(Search *search, Sample *sample)
{
    ValueProof *proof = search->proof;
    g_autoptr(Sample) simpler = sample;
    if (proof->is_undisturbed)
        remove_disturbances(search->pair, simpler);
    if (!is_open(search, simpler))
        return;
    bool gave_up = false;
    g_autoptr(Match) match = match_find(&search->matching, simpler, &gave_up);
    if (match || gave_up)
        return;
    sample_free(proof->failure);
    proof->failure = g_steal_pointer(&simpler);
}

static bool is_pointer_argument(const Pair *pair, Term term)
{
    for (unsigned i = 0; i < pair->argument_count; i++) {
        if (pair->arguments[i] == term)
            return pair_argument_type(pair, i).kind == SCALAR_POINTER;
    }
    return false;
}

static void simplify_failure(Search *search)
{
    const Pair *pair = search->pair;
    ValueProof *proof = search->proof;
    Sample *tidy = sample_copy(proof->failure);
    place_symbols(pair, tidy, 0);
    try_simpler(search, tidy);
    /* A fault may need one place within a word. The lowest that shows it is tried last. */
    for (uint64_t offset = 8; offset-- > 0;) {
        Sample *placed = sample_copy(proof->failure);
        place_pointers(pair, placed, offset);
        try_simpler(search, placed);
    }
    for (Term term = 0; term < pair->lowered_end; term++) {
        if (term_node(search->pool, term)->op != OP_VARIABLE || is_pointer_argument(pair, term) ||
            term_symbol_identity(search->pool, term))
            continue;
        Bits old = sample_value(proof->failure, term);
        bool is_bit = term_width(search->pool, term) == 1 && term >= pair->source_end;
        const Bits simple[] = {
            is_bit, 1, 2, width_mask(term_width(search->pool, term)), old & 0xff, old & 0xffff};
        for (size_t i = 0; i < G_N_ELEMENTS(simple) && sample_value(proof->failure, term) == old &&
                           old != simple[i];
             i++) {
            Sample *changed = sample_copy(proof->failure);
            sample_set(changed, term, simple[i]);
            try_simpler(search, changed);
        }
    }
}

/* A fault that needs no second thread is easier to read, and of another kind. */
static void improve_failure(Search *search)
{
    ValueProof *proof = search->proof;
    Term is_undisturbed = count_disturbances(search->pair).none;
    if (!sample_value(proof->failure, is_undisturbed) && explain_random_runs(search, true))
        explain_the_rest(search, is_undisturbed);
    g_clear_error(search->error);
    proof->is_undisturbed = sample_value(proof->failure, is_undisturbed);
    if (!proof->gave_up)
        simplify_failure(search);
}

/* A provisional match that was found before the one that would confirm it may have paired the reads
 * in some other way. */
static bool explain_unconfirmed_again(Search *search)
{
    GPtrArray *provisional = search->provisional;
    unsigned count = provisional->len;
    for (unsigned i = count; i-- > 0;) {
        if (!match_is_confirmed(search->pair, provisional->pdata[i], search->proof->matches))
            g_ptr_array_remove_index(provisional, i);
    }
    if (provisional->len == count)
        return true;
    search->is_explained = search->is_surely_explained;
    for (unsigned i = 0; i < provisional->len; i++)
        search->is_explained =
            term_or(search->pool, search->is_explained, ((Match *)provisional->pdata[i])->formula);
    search->splits = 0;
    return explain_the_rest(search, TERM_TRUE);
}

static bool confirm_provisional(const Search *search)
{
    for (unsigned i = 0; i < search->provisional->len; i++) {
        if (!match_is_confirmed(search->pair, search->provisional->pdata[i],
                                search->proof->matches))
            return fail_at(search->error, ERROR_UNSUPPORTED,
                           search->pair->subject->function->position,
                           "the lowering merges or moves reads in a run in which the source may be "
                           "undefined, or goes past the bound on loops");
    }
    return true;
}

/* One narrower load cannot tear, but whether it keeps the location's order is a question for a
 * model of mixed-size accesses. */
static bool keeps_atomic_widths(const Search *search)
{
    const Pair *pair = search->pair;
    for (unsigned m = 0; m < search->proof->matches->len; m++) {
        const Match *match = search->proof->matches->pdata[m];
        for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
            const Step *step = side_step(&pair->source, i);
            if (match->steps[i].kind != MATCH_PERFORMED || step_is_plain(step))
                continue;
            const Step *partner = side_step(&pair->lowered, match->steps[i].partner);
            if (step_is_under_aligned(pair, step) && !ordering_is_atomic(partner->instr->ordering))
                return fail_under_aligned(step, search->error);
            if (step_bytes(pair, partner) < step_bytes(pair, step))
                return fail_at(search->error, ERROR_UNSUPPORTED, partner->instr->position,
                               "this reads only the bytes of an atomic load that are used, and "
                               "contexts do not mix sizes");
        }
    }
    return true;
}

static bool explain_all_runs(Search *search)
{
    const Pair *pair = search->pair;
    TermPool *pool = search->pool;
    ValueProof *proof = search->proof;
    g_ptr_array_set_size(proof->matches, 0);
    g_ptr_array_set_size(search->provisional, 0);
    g_clear_pointer(&proof->failure, sample_free);
    *proof = (ValueProof){VALUES_PROVED, .matches = proof->matches};
    proof->has_valid_arguments =
        term_and(pool, term_and(pool, pair->lowered.trace->assumed, pair->is_laid_out),
                 term_not(pool, source_is_undefined(pair, &pair->source, true)));
    Term ends = term_and(pool, term_or(pool, pair->returns, pair->lowered.faulted),
                         attempts_are_within_bound(pair, NULL));
    proof->is_relevant = term_and(pool, term_and(pool, proof->has_valid_arguments, ends),
                                  repeated_reads_agree(pair));
    search->is_explained = search->is_surely_explained = TERM_FALSE;
    search->has_new_repeat = false;
    search->splits = 0;
    return explain_random_runs(search, false) && search->request->proof_cache &&
           explain_the_rest(search, TERM_TRUE) && explain_unconfirmed_again(search);
}

/* Finds out whether one rule alone leaves the failure without an explanation. */
static void diagnose_failure(const MatchRequest *strict, ValueProof *proof)
{
    static const ValueStatus rules[] = {VALUES_TRAP, VALUES_CHANGE_VOLATILE, VALUES_CROSS_CALL};
    const Pair *pair = strict->pair;
    MatchRequest request = *strict;
    request.ignores_traps = true;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && !proof->gave_up; i++) {
        bool gave_up = false;
        request.ignores_volatile = rules[i] == VALUES_CHANGE_VOLATILE;
        request.ignores_calls = rules[i] == VALUES_CROSS_CALL;
        if (request.ignores_volatile > pair->has_volatile ||
            request.ignores_calls > pair->has_calls)
            continue;
        g_autoptr(Match) match = match_find(&request, proof->failure, &gave_up);
        /* An access that has moved across a call may trap there too, which says less. */
        if (!match || match->is_unconstrained ||
            (proof->lenient &&
             !(request.ignores_calls && find_crossing(pair, match, &(Crossing){0}))))
            continue;
        proof->status = rules[i];
        match_free(proof->lenient);
        proof->lenient = g_steal_pointer(&match);
    }
}

/* Such a failure is no fault of values. The caller knows why it refused the explanation. */
static bool is_only_filtered(const Search *search)
{
    MatchRequest unfiltered = search->matching;
    unfiltered.filter = NULL;
    bool gave_up = false;
    g_autoptr(Match) match = search->matching.filter && !search->proof->gave_up
                                 ? match_find(&unfiltered, search->proof->failure, &gave_up)
                                 : NULL;
    return match != NULL;
}

ValueProof *value_proof_new(const ProofRequest *request, GError **error)
{
    const Pair *pair = request->pair;
    g_autoptr(ValueProof) proof = g_new0(ValueProof, 1);
    proof->matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    g_autoptr(GPtrArray) provisional = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
    GError *failure = NULL;
    Search search = {request,
                     pair,
                     pair->pool,
                     proof,
                     {pair, request->filter, request->context, proof->matches},
                     provisional,
                     .error = &failure};
    bool is_proved = explain_all_runs(&search);
    while (search.has_new_repeat)
        is_proved = explain_all_runs(&search);
    if (is_proved && confirm_provisional(&search) && keeps_atomic_widths(&search))
        check_progress(request, proof, &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    bool is_shown = proof->status == VALUES_DIFFER && !is_only_filtered(&search);
    if (is_shown && request->proof_cache)
        improve_failure(&search);
    if (is_shown)
        diagnose_failure(&search.matching, proof);
    proof->pieces = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < proof->matches->len; i++)
        match_add_pieces(pair, proof->matches->pdata[i], proof->pieces);
    return g_steal_pointer(&proof);
}

/* Changes every variable that has that value, or else `variable` alone. */
static void try_value(const ValueProof *proof, const Pair *pair, const Match *match,
                      Sample **sample, Term variable, Bits value)
{
    Bits old = sample_value(*sample, variable);
    for (unsigned is_alone = 0; is_alone < 2; is_alone++) {
        g_autoptr(Sample) changed = sample_copy(*sample);
        sample_set(changed, variable, value);
        for (Term term = 0; !is_alone && term < pair->lowered_end; term++) {
            if (term_node(pair->pool, term)->op == OP_VARIABLE &&
                term_width(pair->pool, term) > 1 && sample_value(*sample, term) == old)
                sample_set(changed, term, value);
        }
        if (sample_value(changed, match->formula) && sample_value(changed, proof->is_relevant)) {
            sample_free(*sample);
            *sample = g_steal_pointer(&changed);
        }
        value = random_bits(&(uint64_t){value}, term_width(pair->pool, variable)) & ~(Bits)15;
    }
}

Sample *value_proof_distinct_run(const ValueProof *proof, const Pair *pair, const Match *match)
{
    Sample *sample = sample_copy(match->sample);
    for (Term term = 0; term < pair->lowered_end; term++) {
        if (term_node(pair->pool, term)->op == OP_VARIABLE && term_width(pair->pool, term) > 1)
            try_value(proof, pair, match, &sample, term, sample_value(pair->generic, term));
    }
    return sample;
}

void value_proof_free(ValueProof *proof)
{
    if (!proof)
        return;
    g_clear_pointer(&proof->pieces, g_ptr_array_unref);
    g_ptr_array_unref(proof->matches);
    sample_free(proof->failure);
    match_free(proof->lenient);
    g_clear_pointer(&proof->foreign_write, g_array_unref);
    g_free(proof);
}
