#include "gate/values/repeats.h"

#include "gate/values/addresses.h"
#include "graph/sum.h"

enum { MAX_CANDIDATES = 16 };

/* How far up in the whole's value the part lies. */
static unsigned shift_of(const Pair *pair, RepeatedRead repeated)
{
    const Step *whole = side_step(&pair->lowered, repeated.whole);
    const Step *part = side_step(&pair->lowered, repeated.part);
    uint64_t distance = 0;
    sum_distance(pair->pool, part->address, whole->address, &distance);
    return 8 * (pair->target->is_big_endian
                    ? step_bytes(pair, whole) - step_bytes(pair, part) - (unsigned)distance
                    : (unsigned)distance);
}

static Term agree(const Pair *pair, RepeatedRead repeated)
{
    TermPool *pool = pair->pool;
    const Step *whole = side_step(&pair->lowered, repeated.whole);
    const Step *part = side_step(&pair->lowered, repeated.part);
    Term shifted =
        term_binary(pool, OP_LSHR, whole->value,
                    term_constant(pool, term_width(pool, whole->value), shift_of(pair, repeated)));
    return term_implies(
        pool, term_and(pool, whole->guard, part->guard),
        term_equal(pool, part->value,
                   term_resize(pool, shifted, term_width(pool, part->value), false)));
}

static void make_agree(const Pair *pair, RepeatedRead repeated, Sample *sample)
{
    Term whole = side_step(&pair->lowered, repeated.whole)->value;
    Term part = side_step(&pair->lowered, repeated.part)->value;
    unsigned shift = shift_of(pair, repeated);
    Bits others =
        sample_value(sample, whole) & ~(width_mask(term_width(pair->pool, part)) << shift);
    if (repeated.is_part_first)
        sample_set(sample, whole, others | sample_value(sample, part) << shift);
    else
        sample_set(sample, part, sample_value(sample, whole) >> shift);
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

static bool contains(const Pair *pair, const Step *whole, const Step *part)
{
    return range_is_within(pair->pool, part->address, step_bytes(pair, part), whole->address,
                           step_bytes(pair, whole));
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
            if (!is_load(first) ||
                !(contains(pair, first, second) || contains(pair, second, first)))
                continue;
            RepeatedRead repeated = contains(pair, first, second)
                                        ? (RepeatedRead){earlier, later}
                                        : (RepeatedRead){later, earlier, true};
            if (!sample_value(sample, agree(pair, repeated)))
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
        repeated.is_part_first = part == PERFORMS_PLAIN;
        if (MAX(whole, part) == PERFORMS_PLAIN && MIN(whole, part) == PERFORMS_NOTHING)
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
