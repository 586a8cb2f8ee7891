#include "gate/values/alone.h"

#include "gate/values/addresses.h"
#include "graph/execute.h"
#include "graph/sum.h"

enum { MAX_RUN_INSTRUCTIONS = 5000 };

/* `offset` counts from the step's address, and is within its bytes. */
static Term byte_of(const Pair *pair, const Step *step, Term offset)
{
    TermPool *pool = pair->pool;
    unsigned bytes = step_bytes(pair, step);
    if (pair->target->is_big_endian)
        offset = term_binary(pool, OP_XOR, offset, term_constant(pool, 64, bytes - 1));
    Term bits = term_binary(pool, OP_SHL, term_resize(pool, offset, 8 * bytes, false),
                            term_constant(pool, 8 * bytes, 3));
    return term_resize(pool, term_binary(pool, OP_LSHR, step->value, bits), 8, false);
}

/* What `step` has for that byte of `read` if it happens and covers it, and otherwise `fallback`. */
static Term byte_by(const Pair *pair, const Step *step, const Step *read, unsigned byte,
                    Term fallback)
{
    TermPool *pool = pair->pool;
    if (step->kind == EVENT_FENCE)
        return fallback;
    Term distance = sum_difference(pool, read->address, step->address);
    Term offset = term_binary(pool, OP_ADD, distance, term_constant(pool, 64, byte));
    Term is_within =
        term_binary(pool, OP_ULT, offset, term_constant(pool, 64, step_bytes(pair, step)));
    return term_select(pool, term_and(pool, step->guard, is_within), byte_of(pair, step, offset),
                       fallback);
}

/* When each byte of a read has the value that the latest earlier access to it left. Failing such an
 * access, it is what the lowering's first read of it found, if `is_beside_lowering`. */
static Term read_is_undisturbed(const Pair *pair, const Side *side, unsigned index,
                                bool is_beside_lowering)
{
    TermPool *pool = pair->pool;
    const Step *read = side_step(side, index);
    Term is_same = TERM_TRUE;
    for (unsigned byte = 0; byte < step_bytes(pair, read); byte++) {
        Term own = byte_of(pair, read, term_constant(pool, 64, byte));
        Term expected = own;
        for (unsigned i = is_beside_lowering ? side_step_count(&pair->lowered) : 0; i-- > 0;) {
            Step first = *side_step(&pair->lowered, i);
            if (first.kind == EVENT_READ)
                expected = byte_by(pair, &first, read, byte, expected);
        }
        for (unsigned i = 0; i < index; i++)
            expected = byte_by(pair, side_step(side, i), read, byte, expected);
        is_same = term_and(pool, is_same, term_equal(pool, own, expected));
    }
    return term_implies(pool, read->guard, is_same);
}

static Term is_misaligned(const Pair *pair, const Step *step)
{
    TermPool *pool = pair->pool;
    Term low_bits =
        term_and(pool, step->address, term_constant(pool, 64, step_bytes(pair, step) - 1));
    return term_not(pool, term_has_value(pool, low_bits, 0));
}

/* Aligned accesses overlap only if the larger holds the smaller, which the prover can tell without
 * subtracting their addresses. */
static Term may_overwrite(const Pair *pair, const Step *step, const Step *read)
{
    TermPool *pool = pair->pool;
    if (step->kind != EVENT_WRITE)
        return TERM_FALSE;
    unsigned bytes = MAX(step_bytes(pair, step), step_bytes(pair, read));
    Term overlap = ranges_overlap(pool, step->address, step_bytes(pair, step), read->address,
                                  step_bytes(pair, read));
    if (!term_is_constant(pool, overlap) && !(bytes & (bytes - 1))) {
        Term block = term_constant(pool, 64, ~(Bits)(bytes - 1));
        overlap = term_or(pool, term_or(pool, is_misaligned(pair, step), is_misaligned(pair, read)),
                          term_equal(pool, term_and(pool, step->address, block),
                                     term_and(pool, read->address, block)));
    }
    return term_and(pool, step->guard, overlap);
}

/* Whether `read` agrees with `step` if that is of just the same bytes, and otherwise `fallback`. */
static Term agrees_as_whole(const Pair *pair, const Step *step, const Step *read, Term fallback)
{
    TermPool *pool = pair->pool;
    unsigned bytes = step_bytes(pair, read);
    if (step->kind == EVENT_FENCE || step_bytes(pair, step) != bytes ||
        ranges_overlap(pool, step->address, bytes, read->address, bytes) == TERM_FALSE)
        return fallback;
    return term_select(pool,
                       term_and(pool, step->guard, term_equal(pool, step->address, read->address)),
                       term_equal(pool, step->value, read->value), fallback);
}

/* Follows from read_is_undisturbed, if that holds of all reads of the side and of the lowering. A
 * write to only some of its bytes leaves the read free. So does any write of the lowering, after
 * which its reads no longer show what memory held at first. */
static Term read_seems_undisturbed(const Pair *pair, const Side *side, unsigned index,
                                   bool is_beside_lowering)
{
    TermPool *pool = pair->pool;
    const Step *read = side_step(side, index);
    Term agrees = TERM_TRUE;
    for (unsigned i = is_beside_lowering ? side_step_count(&pair->lowered) : 0; i-- > 0;) {
        const Step *first = side_step(&pair->lowered, i);
        agrees = first->kind == EVENT_READ
                     ? agrees_as_whole(pair, first, read, agrees)
                     : term_or(pool, may_overwrite(pair, first, read), agrees);
    }
    for (unsigned i = 0; i < index; i++) {
        const Step *earlier = side_step(side, i);
        agrees = agrees_as_whole(pair, earlier, read,
                                 term_or(pool, may_overwrite(pair, earlier, read), agrees));
    }
    return term_implies(pool, read->guard, agrees);
}

static void count_disturbance(TermPool *pool, Disturbances *count, Term is_absent)
{
    count->at_most_one = term_or(pool, count->none, term_and(pool, count->at_most_one, is_absent));
    count->none = term_and(pool, count->none, is_absent);
}

static Disturbances disturbances_of(const Pair *pair, const Side *side, bool is_coarse,
                                    bool is_beside_lowering)
{
    Disturbances count = {TERM_TRUE, TERM_TRUE};
    for (unsigned i = 0; i < side_step_count(side); i++) {
        if (side_step(side, i)->kind == EVENT_READ)
            count_disturbance(pair->pool, &count,
                              is_coarse ? read_seems_undisturbed(pair, side, i, is_beside_lowering)
                                        : read_is_undisturbed(pair, side, i, is_beside_lowering));
    }
    for (unsigned i = 0; i < side->trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(side, i);
        if (havoc_kind(pair, havoc) == HAVOC_STORE_SUCCEEDS)
            count_disturbance(pair->pool, &count, havoc->variable);
    }
    return count;
}

Disturbances count_disturbances(const Pair *pair)
{
    return disturbances_of(pair, &pair->lowered, false, false);
}

Term both_run_alone(const Pair *pair, const Side *source, bool is_coarse)
{
    return term_and(pair->pool, disturbances_of(pair, &pair->lowered, is_coarse, false).none,
                    disturbances_of(pair, source, is_coarse, true).none);
}

Term source_runs_alone(const Pair *pair, const Side *source)
{
    return disturbances_of(pair, source, false, true).none;
}

Term is_disturbed_once(const Pair *pair, const Side *side)
{
    Disturbances count = disturbances_of(pair, side, true, false);
    return term_and(pair->pool, count.at_most_one, term_not(pair->pool, count.none));
}

GArray *find_foreign_write(const Pair *pair, const Side *side, Sample *sample, GArray *initial)
{
    bool is_big_endian = pair->target->is_big_endian;
    GArray *written = memory_new();
    g_autoptr(GArray) now = memory_new();
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if (step->kind == EVENT_FENCE || !sample_value(sample, step->guard))
            continue;
        uint64_t address = sample_value(sample, step->address);
        Bits value = sample_value(sample, step->value);
        unsigned bytes = step_bytes(pair, step);
        if (step->kind == EVENT_READ) {
            if (memory_read(now, address, bytes, value, is_big_endian) != value)
                memory_write(written, address, bytes, value, is_big_endian);
            memory_write(initial, address, bytes,
                         memory_read(initial, address, bytes, value, is_big_endian), is_big_endian);
        }
        memory_write(now, address, bytes, value, is_big_endian);
    }
    return written;
}

void remove_disturbances(const Pair *pair, Sample *sample)
{
    g_autoptr(GArray) nothing = memory_new();
    run_lowering_alone(pair, sample, nothing);
}

void run_lowering_alone(const Pair *pair, Sample *sample, const GArray *initial)
{
    const Trace *trace = pair->lowered.trace;
    for (unsigned i = 0; i < trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(&pair->lowered, i);
        if (havoc_kind(pair, havoc) == HAVOC_STORE_SUCCEEDS)
            sample_set(sample, havoc->variable, 1);
    }
    g_autoptr(GArray) memory = g_array_copy((GArray *)initial);
    sample_run_alone(sample, trace, memory, NULL, pair->target->is_big_endian);
}

/* Until the lowering writes, each of its reads shows memory as others have left it. */
GArray *initial_memory(const Pair *pair, Sample *sample)
{
    GArray *initial = memory_new();
    g_autoptr(GArray) written = memory_new();
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (step->kind == EVENT_FENCE || !sample_value(sample, step->guard))
            continue;
        uint64_t address = sample_value(sample, step->address);
        for (unsigned byte = 0; byte < step_bytes(pair, step); byte++) {
            if (step->kind == EVENT_WRITE)
                memory_write(written, address + byte, 1, 1, false);
            else if (!memory_read(written, address + byte, 1, 0, false))
                memory_write(
                    initial, address + byte, 1,
                    sample_value(sample, byte_of(pair, step, term_constant(pair->pool, 64, byte))),
                    false);
        }
    }
    return initial;
}

/* One path, which is run symbolically while a sample decides its branches. */
typedef struct {
    const Pair *pair;
    const Side *side;
    Sample *sample;
    GArray *memory;
    Path *path;
    /* Which way every choice falls. */
    bool choice;
    /* NULL once it has been made. */
    const ForeignWrite *write;
    unsigned reads;
    Term last_havoc;
} Run;

static void make_foreign_write(Run *run)
{
    for (unsigned i = 0; i < run->write->bytes->len; i++) {
        MemoryByte byte = g_array_index(run->write->bytes, MemoryByte, i);
        memory_write(run->memory, byte.address, 1, byte.value, false);
    }
    run->write = NULL;
}

/* Every store-conditional succeeds here, so the write does not come inside a reservation. */
static bool is_time_for_write(const Run *run, const Instr *instr)
{
    return run->write && run->reads >= run->write->read &&
           (instr->kind == INSTR_LOAD || instr->kind == INSTR_RMW) &&
           (instr->is_exclusive || !sample_value(run->sample, run->path->holds_reservation));
}

static bool is_undefined_access(const Run *run, const Step *step)
{
    uint64_t address = sample_value(run->sample, step->address);
    return run->side != &run->pair->lowered && step->kind != EVENT_FENCE &&
           sample_value(run->sample, step->guard) &&
           (address < PAGE_BYTES || address % step_alignment(run->pair, step) != 0);
}

/* Undefined bits are as the sample has them for the instruction's first run. */
static void decide_havoc(Run *run, const Havoc *havoc)
{
    HavocKind kind = havoc_kind(run->pair, havoc);
    uint64_t value = kind == HAVOC_STORE_SUCCEEDS || (kind == HAVOC_CHOICE && run->choice);
    for (unsigned i = run->side->trace->havocs->len; kind == HAVOC_BITS && i-- > 0;) {
        if (side_havoc(run->side, i)->instr == havoc->instr)
            value = sample_value(run->sample, side_havoc(run->side, i)->variable);
    }
    sample_set(run->sample, havoc->variable, value);
    if (kind != HAVOC_STORE_SUCCEEDS)
        run->last_havoc = havoc->variable;
}

/* Returns false if the run cannot go on. An assumption that fails rules out the last havoc's value.
 */
static bool run_instruction(Run *run, const Instr *instr)
{
    g_autoptr(Trace) trace = trace_new(0);
    execute_instruction(run->pair->program, trace, run->path, instr);
    for (unsigned i = 0; i < trace->havocs->len; i++)
        decide_havoc(run, &g_array_index(trace->havocs, Havoc, i));
    sample_run_alone(run->sample, trace, run->memory, NULL, run->pair->target->is_big_endian);
    if (!sample_value(run->sample, trace->assumed) && run->last_havoc != TERM_FALSE)
        sample_set(run->sample, run->last_havoc, ~sample_value(run->sample, run->last_havoc));
    bool goes_on =
        sample_value(run->sample, trace->assumed) && sample_value(run->sample, run->path->guard);
    for (unsigned i = 0; i < trace->steps->len; i++) {
        const Step *step = &g_array_index(trace->steps, Step, i);
        run->reads += step->kind == EVENT_READ;
        goes_on &= !is_undefined_access(run, step);
    }
    run->path->guard = TERM_TRUE;
    path_forget_dependencies(run->path);
    return goes_on;
}

static GBytes *state_at(const Run *run, unsigned place)
{
    GByteArray *state = g_byte_array_new();
    bool is_disturbed = !run->write;
    KEY_APPEND(state, place);
    KEY_APPEND(state, is_disturbed);
    for (unsigned i = 0; i < run->path->slots->len + 2; i++) {
        Term term = i == 0   ? run->path->holds_reservation
                    : i == 1 ? run->path->reservation.term
                             : g_array_index(run->path->slots, Value, i - 2).term;
        Bits value = sample_value(run->sample, term);
        KEY_APPEND(state, value);
    }
    for (unsigned i = 0; i < run->memory->len; i++)
        KEY_APPEND(state, g_array_index(run->memory, MemoryByte, i).value);
    return g_byte_array_free_to_bytes(state);
}

static unsigned place_of(const Thread *thread, Label label)
{
    unsigned place = 0;
    for (const Instr *instr; (instr = thread->instructions->pdata[place])->kind != INSTR_LABEL ||
                             instr->label != label;)
        place++;
    return place;
}

static bool takes_branch(const Run *run, const Instr *branch)
{
    Term condition =
        branch->condition ? path_evaluate(run->path, branch->condition).term : TERM_TRUE;
    return branch->needs_certainty ? condition == TERM_TRUE : sample_value(run->sample, condition);
}

static RunEnd follow(Run *run)
{
    const Thread *thread = run->side->thread;
    g_autoptr(GHashTable) states =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (unsigned place = 0, count = 0; place < thread->instructions->len; count++) {
        const Instr *instr = thread->instructions->pdata[place++];
        if (is_time_for_write(run, instr))
            make_foreign_write(run);
        if (count == MAX_RUN_INSTRUCTIONS || !run_instruction(run, instr))
            return RUN_GOES_ON;
        if (instr->kind != INSTR_BRANCH || !takes_branch(run, instr))
            continue;
        unsigned target = place_of(thread, instr->label);
        if (target < place && !g_hash_table_add(states, state_at(run, target))) {
            if (!run->write)
                return RUN_REPEATS;
            make_foreign_write(run);
        }
        place = target;
    }
    return RUN_ENDS;
}

RunEnd run_alone_to_end(const Pair *pair, const Side *side, Sample *sample, const GArray *memory,
                        const ForeignWrite *write)
{
    RunEnd end = RUN_REPEATS;
    for (unsigned choice = 0; choice < 2 && end == RUN_REPEATS; choice++) {
        g_autoptr(Machine) machine = machine_new(pair->pool, side->thread);
        g_autoptr(Sample) own_sample = sample_copy(sample);
        g_autoptr(GArray) own_memory = g_array_copy((GArray *)memory);
        Run run = {pair, side, own_sample, own_memory, path_new(machine), choice, write};
        for (unsigned i = 0; i < side->input_count; i++)
            path_assign(run.path, side->inputs[i].target, (Value){side->inputs[i].value});
        end = follow(&run);
        path_free(run.path);
    }
    return end;
}
