/* One search in several processes. The ways on from the forks at some depth are its parts, and a
 * hash of a part's path says which shard explores it.
 *
 * The shards must see the same tree down to that depth, and the tree depends on what the registry
 * has learnt. So each first makes the same survey, with one job: it goes through all the forks
 * above the parts, and down one way into each part. */
#include "explore/search/searcher.h"

/* Parts differ widely in size, so it takes many to even the shards out. */
enum { PARTS_FOR_EACH_SHARD = 512, MOST_PARTS = 1 << 18 };

static uint64_t hash_of_path(const Searcher *searcher, uint32_t depth)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < depth; i++)
        hash = hash_step(hash + 1, searcher->forks[i].index);
    return hash_step(hash, depth);
}

static bool is_own(const Division *division, uint64_t part)
{
    return part % division->shard.count == division->shard.index;
}

bool division_enters(const Searcher *searcher)
{
    Division *division = searcher->division;
    uint32_t depth = searcher->fork_count;
    const Fork *fork = &searcher->forks[depth - 1];
    if (depth != division->depth)
        return depth < division->depth || !division->is_survey ||
               fork->index == hash_of_path(searcher, depth - 1) % fork->end;
    uint64_t part = hash_of_path(searcher, depth);
    if (!division->is_survey)
        return is_own(division, part) || part == division->faulty_part;
    division->parts++;
    division->digest = hash_step(division->digest, part);
    return true;
}

bool division_counts_end(const Searcher *searcher)
{
    const Division *division = searcher->division;
    return !division ||
           is_own(division, hash_of_path(searcher, MIN(searcher->fork_count, division->depth)));
}

void division_note_finding(const Searcher *searcher)
{
    Division *division = searcher->division;
    if (division && division->is_survey && searcher->fork_count >= division->depth)
        division->faulty_part = hash_of_path(searcher, division->depth);
}

bool division_deepen(Division *division)
{
    enum { SLOWEST_GROWTH = 8 };
    uint64_t wanted = MIN((uint64_t)division->shard.count * PARTS_FOR_EACH_SHARD, MOST_PARTS);
    division->is_survey = !division->depth || (division->parts && division->parts < wanted);
    if (division->is_survey)
        *division = (Division){division->shard,
                               division->depth + 1 + division->depth / SLOWEST_GROWTH, true};
    return division->is_survey;
}
