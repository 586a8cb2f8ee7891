#include "gate/values/repeats.h"

#include "graph/sum.h"

enum { MAX_CANDIDATES = 16 };

/* The bytes that two reads share: how many bits they are, and how far up in each one's value. */
typedef struct {
    unsigned width;
    unsigned whole_shift;
    unsigned part_shift;
} Common;

/* Its width is 0 unless they overlap as they are written. */
static Common common_bytes(const Pair *pair, RepeatedRead repeated)
{
    const Step *whole = side_step(&pair->lowered, repeated.whole);
    const Step *part = side_step(&pair->lowered, repeated.part);
    int64_t whole_bytes = step_bytes(pair, whole);
    int64_t part_bytes = step_bytes(pair, part);
    uint64_t distance = 0;
    if (!sum_distance(pair->pool, part->address, whole->address, &distance))
        return (Common){0};
    int64_t start = sign_extend(distance, target_pointer_width(pair->target));
    if (start >= whole_bytes || start <= -part_bytes)
        return (Common){0};
    if (pair->target->is_big_endian)
        start = whole_bytes - part_bytes - start;
    return (Common){8 * (unsigned)(MIN(whole_bytes, start + part_bytes) - MAX(start, 0)),
                    8 * (unsigned)MAX(start, 0), 8 * (unsigned)MAX(-start, 0)};
}

static Term extract(TermPool *pool, Term value, unsigned shift, unsigned width)
{
    Term amount = term_constant(pool, term_width(pool, value), shift);
    return term_resize(pool, term_binary(pool, OP_LSHR, value, amount), width, false);
}

static Term agree(const Pair *pair, RepeatedRead repeated)
{
    TermPool *pool = pair->pool;
    const Step *whole = side_step(&pair->lowered, repeated.whole);
    const Step *part = side_step(&pair->lowered, repeated.part);
    Common common = common_bytes(pair, repeated);
    Term in_whole = extract(pool, whole->value, common.whole_shift, common.width);
    Term in_part = extract(pool, part->value, common.part_shift, common.width);
    return term_implies(pool, term_and(pool, whole->guard, part->guard),
                        term_equal(pool, in_part, in_whole));
}

static void make_agree(const Pair *pair, RepeatedRead repeated, Sample *sample)
{
    Common common = common_bytes(pair, repeated);
    const Term values[] = {side_step(&pair->lowered, repeated.whole)->value,
                           side_step(&pair->lowered, repeated.part)->value};
    const unsigned shifts[] = {common.whole_shift, common.part_shift};
    unsigned from = repeated.is_part_first;
    Bits mask = width_mask(common.width);
    Bits shared = sample_value(sample, values[from]) >> shifts[from] & mask;
    Bits others = sample_value(sample, values[!from]) & ~(mask << shifts[!from]);
    sample_set(sample, values[!from], others | shared << shifts[!from]);
}

Term repeated_reads_agree(const Pair *pair)
{
    Term all = TERM_TRUE;
    for (unsigned i = 0; i < pair->repeated_reads->len; i++)
        all = term_and(pair->pool, all,
                       agree(pair, g_array_index(pair->repeated_reads, RepeatedRead, i)));
    return all;
}

void make_repeated_reads_agree(const Pair *pair, Sample *sample)
{
    for (unsigned i = 0; i < pair->repeated_reads->len; i++)
        make_agree(pair, g_array_index(pair->repeated_reads, RepeatedRead, i), sample);
}

static bool is_load(const Step *step)
{
    return step->instr->kind == INSTR_LOAD && !step->instr->is_exclusive;
}

/* GCC's code at -O0 gets the value of an assignment by loading what it has just stored. */
static bool may_reload(const Pair *pair, unsigned earlier, unsigned later)
{
    const Step *store = side_step(&pair->lowered, earlier);
    const Step *load = side_step(&pair->lowered, later);
    return !pair->lowered.module && later == earlier + 1 && store->instr->kind == INSTR_STORE &&
           !store->instr->is_exclusive && store->address == load->address &&
           step_bytes(pair, store) == step_bytes(pair, load);
}

/* Of RepeatedRead: the loads of the same bytes that differ in the sample, the earlier one first. */
static GArray *list_candidates(const Pair *pair, Sample *sample)
{
    const Side *lowered = &pair->lowered;
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(RepeatedRead));
    for (unsigned later = 0; later < side_step_count(lowered); later++) {
        const Step *second = side_step(lowered, later);
        for (unsigned earlier = 0;
             is_load(second) && earlier < later && candidates->len < MAX_CANDIDATES; earlier++) {
            const Step *first = side_step(lowered, earlier);
            if (!is_load(first) && !may_reload(pair, earlier, later))
                continue;
            RepeatedRead repeated = step_bytes(pair, first) >= step_bytes(pair, second)
                                        ? (RepeatedRead){earlier, later}
                                        : (RepeatedRead){later, earlier, true};
            if (common_bytes(pair, repeated).width && !sample_value(sample, agree(pair, repeated)))
                g_array_append_val(candidates, repeated);
        }
    }
    return candidates;
}

typedef enum { PERFORMS_NOTHING, PERFORMS_PLAIN, PERFORMS_OTHER } Performance;

static Performance performance_of(const Pair *pair, const Match *match, unsigned lowered)
{
    Performance most = PERFORMS_NOTHING;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        if (match_performs(match, lowered, i))
            most = MAX(most, step_is_plain(side_step(&pair->source, i)) ? PERFORMS_PLAIN
                                                                        : PERFORMS_OTHER);
    }
    return most;
}

static bool try_candidates(const MatchRequest *request, const Sample *original,
                           const RepeatedRead *candidates, unsigned count)
{
    const Pair *pair = request->pair;
    g_autoptr(Sample) sample = sample_copy(original);
    for (unsigned i = 0; i < count; i++)
        make_agree(pair, candidates[i], sample);
    bool gave_up = false;
    g_autoptr(Match) match =
        sample_value(sample, pair->returns) ? match_find(request, sample, &gave_up) : NULL;
    unsigned known = pair->repeated_reads->len;
    for (unsigned i = 0; match && !match->is_unconstrained && i < count; i++) {
        RepeatedRead repeated = candidates[i];
        Performance whole = performance_of(pair, match, repeated.whole);
        Performance part = performance_of(pair, match, repeated.part);
        if (!is_load(side_step(&pair->lowered, repeated.whole)) && part != PERFORMS_NOTHING)
            continue;
        repeated.is_part_first = part == PERFORMS_PLAIN;
        bool is_partial = common_bytes(pair, repeated).width <
                          8 * step_bytes(pair, side_step(&pair->lowered, repeated.part));
        if (MAX(whole, part) == PERFORMS_PLAIN &&
            (is_partial || MIN(whole, part) == PERFORMS_NOTHING))
            g_array_append_val(pair->repeated_reads, repeated);
    }
    return pair->repeated_reads->len > known;
}

bool find_repeated_reads(const MatchRequest *request, Sample *sample)
{
    g_autoptr(GArray) candidates = list_candidates(request->pair, sample);
    const RepeatedRead *all = (const RepeatedRead *)candidates->data;
    for (unsigned i = 0; i < candidates->len; i++) {
        if (try_candidates(request, sample, &all[i], 1))
            return true;
    }
    return candidates->len > 1 && try_candidates(request, sample, all, candidates->len);
}
