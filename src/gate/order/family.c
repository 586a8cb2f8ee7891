#include "gate/order/family.h"

#include <string.h>

const EdgeRow edge_rows[EDGE_KIND_COUNT] = {
    [EDGE_RF] = {"rf", EVENT_WRITE, EVENT_READ, .synchronises = true},
    [EDGE_FR] = {"fr", EVENT_READ, EVENT_WRITE},
    [EDGE_CO] = {"co", EVENT_WRITE, EVENT_WRITE},
    [EDGE_FR_RF] = {"fr;rf", EVENT_READ, EVENT_READ, .is_relayed = true},
    [EDGE_CO_RF] = {"co;rf", EVENT_WRITE, EVENT_READ, .is_relayed = true},
    [EDGE_RF_RF] = {"rf;rf", EVENT_WRITE, EVENT_READ, .is_relayed = true, .synchronises = true},
};

static const OtherAccesses other_accesses[] = {
    {"", "", ""},   {"W", "", ""},  {"", "R", ""},  {"", "W", ""},  {"R", "", ""},
    {"", "", "X"},  {"", "", "W"},  {"", "", "R"},  {"", "", "RR"}, {"R", "", "W"},
    {"", "R", "W"}, {"W", "", "W"}, {"", "W", "W"},
};

/* A set of scopes. */
typedef unsigned Levels;

typedef struct {
    const Skeleton *skeleton;
    const Target *target;
    unsigned max_threads;
    /* Where threads can be placed, and the scopes that the function names. */
    Levels levels;
    Levels own_levels;
    bool has_fence;
    bool has_seq_cst;
    bool has_singlethread;
    GArray *families;
} Generator;

static const Action *source_action(const Skeleton *skeleton, unsigned index)
{
    return &skeleton->sides[SIDE_SOURCE].actions[index];
}

const Action *access_write(const Skeleton *skeleton, unsigned first)
{
    const Action *action = source_action(skeleton, first);
    if (action->kind == EVENT_WRITE)
        return action;
    bool is_rmw = first + 1 < skeleton->sides[SIDE_SOURCE].count && action[1].shares_instruction;
    return is_rmw ? action + 1 : NULL;
}

static bool starts_access(const Skeleton *skeleton, unsigned index)
{
    const Action *action = source_action(skeleton, index);
    return action->kind != EVENT_FENCE && !action->shares_instruction;
}

unsigned skeleton_place_count(const Skeleton *skeleton)
{
    unsigned accesses = 0;
    for (unsigned i = 0; i < skeleton->sides[SIDE_SOURCE].count; i++)
        accesses += starts_access(skeleton, i);
    return accesses * (accesses + 3) / 2;
}

bool skeleton_has_seq_cst(const Skeleton *skeleton)
{
    for (unsigned i = 0; i < skeleton->sides[SIDE_SOURCE].count; i++) {
        if (tags_have(&source_action(skeleton, i)->tags, "SC"))
            return true;
    }
    return false;
}

static unsigned count_weak_edges(const Family *family)
{
    unsigned count = 0;
    for (unsigned i = 0; i < family->edge_count; i++)
        count += !edge_rows[family->edges[i]].synchronises;
    return count;
}

bool family_needs_seq_cst(const Family *family)
{
    return count_weak_edges(family) > 1;
}

bool family_uses_entering(const Family *family)
{
    return family->place != PLACE_LEAVES && family->place != PLACE_RELAYS &&
           family->place != PLACE_MEETS &&
           (family->place != PLACE_BETWEEN || family->variant == VARIANT_EXCHANGE_AS_FENCE);
}

bool family_uses_leaving(const Family *family)
{
    return family->place == PLACE_LEAVES || family->place == PLACE_SPANS ||
           family->place == PLACE_RELAYS || family->place == PLACE_ROUND_TRIP;
}

static bool is_local(const Generator *generator, unsigned action)
{
    const Skeleton *skeleton = generator->skeleton;
    return skeleton->memories[source_action(skeleton, action)->location] == MEMORY_LOCAL;
}

static Scope widest_of(Levels levels)
{
    return (Scope)g_bit_nth_msf(levels, -1);
}

/* The levels at which threads can share the family's locations. */
static Levels reachable_levels(const Generator *generator, const Family *family)
{
    bool shares_local = family_edge_is_local(family, 0) || family_edge_is_local(family, 1) ||
                        (family_uses_entering(family) && is_local(generator, family->entering)) ||
                        (family_uses_leaving(family) && is_local(generator, family->leaving)) ||
                        (family->place == PLACE_ROUND_TRIP && is_local(generator, family->data));
    return shares_local ? generator->levels & ((2U << SCOPE_WORKGROUP) - 1) : generator->levels;
}

/* Threads that are further apart share less, so large contexts go only to the limit of each scope
 * that the function names. Small ones go to every level below too, where their own operations are
 * lowered more cheaply; and to the widest, where the function can only be data. */
static void add_placements(Generator *generator, Family family)
{
    Levels reachable = reachable_levels(generator, &family);
    Scope widest = widest_of(reachable);
    Scope own = MIN(widest_of(generator->own_levels), widest);
    for (Scope level = SCOPE_WAVEFRONT; level <= widest; level++) {
        bool is_wanted = level == own || generator->own_levels & 1U << level;
        if (family.thread_count == 1)
            is_wanted = level == own;
        else if (family.thread_count == 2)
            is_wanted = level <= own || (level == widest && !family_needs_seq_cst(&family));
        if (family.variant != VARIANT_PLAIN)
            is_wanted &= level == own || generator->own_levels & 1U << level;
        family.level = level;
        if (is_wanted && reachable & 1U << level)
            g_array_append_val(generator->families, family);
    }
    family.has_handler = true;
    family.level = SCOPE_SYSTEM;
    if (generator->has_singlethread && widest == SCOPE_SYSTEM &&
        generator->target->has_signal_handlers && family.thread_count == 2 &&
        family.variant <= VARIANT_PARTNER_EXCHANGES)
        g_array_append_val(generator->families, family);
}

/* A chain of three threads in which two are close, and synchronise at a narrower scope. */
static void add_mixed_placements(Generator *generator, Family family)
{
    Scope own = widest_of(generator->own_levels);
    Levels near_levels = generator->levels & (1U << SCOPE_WORKGROUP | 1U << own);
    for (Scope near = SCOPE_WAVEFRONT; near < SCOPE_SYSTEM; near++) {
        family.near_level = near;
        family.level = near < own ? own : SCOPE_SYSTEM;
        for (family.near_thread = 0; near_levels & 1U << near && family.near_thread < 3;
             family.near_thread++) {
            if (family.edges[family.near_thread] == EDGE_RF)
                g_array_append_val(generator->families, family);
        }
    }
}

static void add_variants(Generator *generator, Family family)
{
    bool needs_seq_cst = family_needs_seq_cst(&family);
    add_placements(generator, family);
    if (family.edge_count == 3 && family.thread_count == 3 && !needs_seq_cst)
        add_mixed_placements(generator, family);
    if (family.thread_count > 2)
        return;
    for (family.variant = VARIANT_PARTNER_EXCHANGES; family.variant <= VARIANT_LOCAL;
         family.variant++) {
        if (family.variant == VARIANT_PARTNER_EXCHANGES ? family.place != PLACE_BETWEEN
            : family.variant == VARIANT_LOCAL
                ? family.place != PLACE_SPANS && target_space_of(generator->target, MEMORY_LOCAL)
                : family.place != PLACE_SPANS && needs_seq_cst)
            add_placements(generator, family);
    }
    bool mixes_memories =
        family.place == PLACE_BETWEEN && target_space_of(generator->target, MEMORY_LOCAL);
    for (family.variant = VARIANT_FIRST_LOCAL;
         mixes_memories && family.variant <= VARIANT_SECOND_LOCAL; family.variant++)
        add_placements(generator, family);
    family.variant = VARIANT_RESULT_UNUSED;
    if (family.place == PLACE_BETWEEN && generator->has_fence && family.edges[1] == EDGE_RF &&
        generator->target->has_no_return_atomics)
        add_placements(generator, family);
    const Skeleton *skeleton = generator->skeleton;
    family.variant = VARIANT_EXCHANGE_AS_FENCE;
    for (unsigned i = 0; family.place == PLACE_BETWEEN && i < skeleton->sides[SIDE_SOURCE].count;
         i++) {
        family.entering = (uint8_t)i;
        if (needs_seq_cst && source_action(skeleton, i)->kind == EVENT_READ &&
            access_write(skeleton, i))
            add_placements(generator, family);
    }
}

/* An RMW is at both ends of an edge of rf or fr already, so co would say the same again. */
static bool can_end(const Skeleton *skeleton, unsigned first, EdgeKind edge, bool is_leaving)
{
    bool reads = source_action(skeleton, first)->kind == EVENT_READ;
    bool writes = access_write(skeleton, first) != NULL;
    if (reads && writes)
        return edge != EDGE_CO && (edge != EDGE_CO_RF || !is_leaving);
    return (is_leaving ? edge_rows[edge].from : edge_rows[edge].to) ==
           (reads ? EVENT_READ : EVENT_WRITE);
}

static bool function_fits(const Skeleton *skeleton, const Family *family)
{
    EdgeKind first = family->edges[0];
    if (family->place == PLACE_RELAYS) {
        bool reads = source_action(skeleton, family->leaving)->kind == EVENT_READ;
        return edge_rows[first].is_relayed && first != (reads ? EDGE_CO_RF : EDGE_RF_RF);
    }
    return (!family_uses_leaving(family) || can_end(skeleton, family->leaving, first, true)) &&
           (!family_uses_entering(family) ||
            can_end(skeleton, family->entering, family->edges[family->edge_count - 1], false));
}

/* Far from the function, the kind of an edge makes little difference to what is asked of it. So the
 * longest cycles have from-read there and not coherence, and relays only next to the function.
 * Those that seq_cst must forbid are for functions that have it. */
static bool is_worth_asking(const Generator *generator, const Family *family)
{
    unsigned last = family->edge_count - 1;
    unsigned weak_edges = count_weak_edges(family);
    if (family->place == PLACE_BETWEEN && !generator->has_fence && family->thread_count > 2)
        return false;
    if (family->thread_count == 4 && family->edge_count > 2 && weak_edges > 1 &&
        !generator->has_seq_cst)
        return false;
    if (family->place == PLACE_RELAYS)
        return family->edge_count == 2 && family->edges[1] != EDGE_CO_RF &&
               family->edges[1] != EDGE_RF_RF;
    for (unsigned i = 0; i <= last; i++) {
        EdgeKind edge = family->edges[i];
        bool is_adjacent = (i == 0 && family->place != PLACE_ENTERS) ||
                           (i == last && family->place != PLACE_LEAVES);
        if (edge == EDGE_RF_RF && (!is_adjacent || family->thread_count > 3 || weak_edges != 1))
            return false;
        if (family->thread_count == 4 && !is_adjacent && (edge == EDGE_CO || edge == EDGE_CO_RF))
            return false;
        if (family->edge_count == 3 && edge_rows[edge].is_relayed && weak_edges > 2)
            return false;
    }
    return family->edge_count < 4 || weak_edges < 2 ||
           (weak_edges == 2 &&
            edge_rows[family->edges[0]].synchronises == edge_rows[family->edges[2]].synchronises);
}

static void add_cycles(Generator *generator, Family family)
{
    if (family.edge_count >= 2 && function_fits(generator->skeleton, &family) &&
        is_worth_asking(generator, &family))
        add_variants(generator, family);
    for (EdgeKind edge = 0; edge < EDGE_KIND_COUNT; edge++) {
        Family longer = family;
        longer.thread_count += 1 + edge_rows[edge].is_relayed;
        if (longer.thread_count > generator->max_threads)
            continue;
        longer.edges[longer.edge_count++] = (uint8_t)edge;
        add_cycles(generator, longer);
    }
}

static bool is_first_at_location(const Skeleton *skeleton, unsigned first)
{
    for (unsigned i = 0; i < first; i++) {
        if (starts_access(skeleton, i) &&
            source_action(skeleton, i)->location == source_action(skeleton, first)->location)
            return false;
    }
    return true;
}

static void add_one_location_families(Generator *generator, unsigned first)
{
    if (!is_first_at_location(generator->skeleton, first))
        return;
    for (const OtherAccesses *others = other_accesses;
         others < other_accesses + G_N_ELEMENTS(other_accesses); others++)
        add_placements(generator, (Family){PLACE_ONE_LOCATION, (uint8_t)first, .others = others,
                                           .thread_count = *others->partner ? 2 : 1});
}

/* The first access to the location after the round trip, if that is worth a context: the location
 * is plain data that the function uses before and after, and not in between. Where it is atomic or
 * used on one side only, a cycle has no race and asks the same. */
static bool find_data(const Skeleton *skeleton, unsigned location, Family *family)
{
    bool is_before = false;
    bool is_plain = false;
    family->data = 0;
    for (uint8_t i = 0; i < skeleton->sides[SIDE_SOURCE].count; i++) {
        const Action *action = source_action(skeleton, i);
        if (action->kind == EVENT_FENCE || action->location != location)
            continue;
        if (i >= family->leaving && i <= family->entering)
            return false;
        is_before |= i < family->leaving;
        is_plain |= action->scope == SCOPE_NONE;
        family->data = i > family->entering && !family->data ? i : family->data;
    }
    return is_before && is_plain && family->data;
}

static void add_round_trips(Generator *generator, uint8_t leaving, uint8_t entering)
{
    static const OtherAccesses uses[] = {{"", "", "R"}, {"", "", "W"}};
    const Skeleton *skeleton = generator->skeleton;
    const Action *write = access_write(skeleton, leaving);
    const Action *read = source_action(skeleton, entering);
    if (!write || !write->token || write->scope == SCOPE_NONE || !read->shows ||
        read->scope == SCOPE_NONE)
        return;
    Family family = {PLACE_ROUND_TRIP, entering, leaving, .thread_count = 2};
    for (unsigned location = 0; location < skeleton->location_count; location++) {
        for (family.others = uses; family.others < uses + G_N_ELEMENTS(uses); family.others++) {
            if (find_data(skeleton, location, &family))
                add_placements(generator, family);
        }
    }
}

static void add_meeting(Generator *generator, Family family, Scope extent)
{
    bool shares_local = family_meets_caller(&family) ? family.variant == VARIANT_LOCAL
                                                     : is_local(generator, family.data);
    Scope widest = shares_local ? MIN(extent, SCOPE_WORKGROUP) : extent;
    for (family.level = SCOPE_WAVEFRONT; family.level <= widest; family.level++) {
        if (generator->levels & 1U << family.level)
            g_array_append_val(generator->families, family);
    }
}

static void add_meetings_at(Generator *generator, Family family, Scope extent)
{
    static const OtherAccesses uses[] = {{"", "", "R"},  {"", "", "W"},  {"W", "", "R"},
                                         {"R", "", "W"}, {"W", "", "W"}, {"", "R", "W"},
                                         {"", "W", "R"}, {"", "W", "W"}};
    const Skeleton *skeleton = generator->skeleton;
    for (family.others = uses; family.others < uses + G_N_ELEMENTS(uses); family.others++) {
        Family each = family;
        for (; !family_meets_caller(&family) && each.data < skeleton->sides[SIDE_SOURCE].count;
             each.data++) {
            if (starts_access(skeleton, each.data) && is_first_at_location(skeleton, each.data))
                add_meeting(generator, each, extent);
        }
        if (!(*family.others->before && family.arrival) && !(*family.others->after && family.wait))
            continue;
        add_meeting(generator, each, extent);
        each.variant = VARIANT_LOCAL;
        if (target_space_of(generator->target, MEMORY_LOCAL))
            add_meeting(generator, each, extent);
    }
}

/* The other thread's access comes before its first barrier, or after one. A thread that has waited
 * for an arrival is too late for the wait that goes with it. */
static void add_meetings(Generator *generator)
{
    const ActionList *source = &generator->skeleton->sides[SIDE_SOURCE];
    Family family = {PLACE_MEETS, .thread_count = 2};
    for (unsigned start = 0, waits = 0; start <= source->count; start++) {
        const Action *arrival = start ? &source->actions[start - 1] : NULL;
        waits += arrival && arrival->waits;
        if (arrival && !arrival->arrives)
            continue;
        family.arrival += arrival != NULL;
        family.wait = 0;
        Scope extent = arrival ? arrival->extent : SCOPE_NONE;
        bool has_arrived_again = !arrival;
        for (unsigned i = start, passed = waits; i < source->count && !family.wait; i++) {
            const Action *action = &source->actions[i];
            has_arrived_again |= action->arrives;
            passed += action->waits;
            if (action->waits && has_arrived_again) {
                family.wait = (uint8_t)passed;
                extent = arrival ? MIN(extent, action->extent) : action->extent;
            }
        }
        add_meetings_at(generator, family, extent);
        if (arrival && arrival->extent > extent)
            add_meetings_at(generator,
                            (Family){PLACE_MEETS, .thread_count = 2, .arrival = family.arrival},
                            arrival->extent);
    }
}

static void add_places(Generator *generator, uint8_t first)
{
    const Skeleton *skeleton = generator->skeleton;
    add_one_location_families(generator, first);
    if (!skeleton->starts_thread)
        add_cycles(generator, (Family){PLACE_LEAVES, .leaving = first});
    if (!skeleton->ends_thread)
        add_cycles(generator, (Family){PLACE_ENTERS, .entering = first});
    if (access_write(skeleton, first))
        add_cycles(generator, (Family){PLACE_RELAYS, .leaving = first});
    for (unsigned second = first + 1; second < skeleton->sides[SIDE_SOURCE].count; second++) {
        if (starts_access(skeleton, second))
            add_round_trips(generator, first, (uint8_t)second);
        if (starts_access(skeleton, second) &&
            source_action(skeleton, second)->location != source_action(skeleton, first)->location)
            add_cycles(generator, (Family){PLACE_SPANS, first, (uint8_t)second});
    }
}

/* Of two contexts with as many threads, the one that needs less ordering is easier to read. */
static unsigned rank(const Family *family)
{
    unsigned shape = family->place == PLACE_ONE_LOCATION || family->place == PLACE_MEETS ? 0
                     : count_weak_edges(family) == 0                                     ? 2
                     : family_needs_seq_cst(family)                                      ? 3
                                                                                         : 1;
    bool is_special =
        family->variant != VARIANT_PLAIN || family->near_level != SCOPE_NONE || family->has_handler;
    return ((family->thread_count * 2 + is_special) * SCOPE_COUNT + family->level) * 4 + shape;
}

static int compare_families(const void *left, const void *right)
{
    return (int)rank(left) - (int)rank(right);
}

GArray *families_of(const Skeleton *skeleton, const Target *target, unsigned max_threads)
{
    Generator generator = {skeleton, target, max_threads,
                           .has_seq_cst = skeleton_has_seq_cst(skeleton),
                           .families = g_array_new(FALSE, FALSE, sizeof(Family))};
    const ActionList *source = &skeleton->sides[SIDE_SOURCE];
    for (const Action *action = source->actions; action < source->actions + source->count;
         action++) {
        generator.has_fence |= action->kind == EVENT_FENCE;
        generator.has_singlethread |= action->scope == SCOPE_SINGLETHREAD;
        if (action->scope > SCOPE_SINGLETHREAD)
            generator.own_levels |= 1U << action->scope;
    }
    if (!generator.own_levels)
        generator.own_levels = 1U << SCOPE_SYSTEM;
    generator.levels = generator.own_levels;
    for (Scope level = SCOPE_WAVEFRONT; level < SCOPE_COUNT; level++)
        generator.levels |= target->scopes[level] ? 1U << level : 0;

    for (unsigned first = 0; first < source->count; first++) {
        if (starts_access(skeleton, first))
            add_places(&generator, (uint8_t)first);
    }
    if (!skeleton->starts_thread && !skeleton->ends_thread)
        add_cycles(&generator, (Family){PLACE_BETWEEN});
    add_meetings(&generator);
    g_array_sort(generator.families, compare_families);
    return generator.families;
}

/* Under the names of Maranget, Sarkar and Sewell's tutorial on Arm and Power. */
static const struct {
    const char *edges;
    const char *name;
} cycle_names[] = {
    {"rf fr", "MP"},
    {"rf co", "S"},
    {"rf rf", "LB"},
    {"fr fr", "SB"},
    {"co fr", "R"},
    {"co co", "2+2W"},
    {"rf fr;rf", "WRC"},
    {"rf co;rf", "WWC"},
    {"fr fr;rf", "RWC"},
    {"co fr;rf", "WRR+2W"},
    {"fr co;rf", "WRW+WR"},
    {"co co;rf", "WRW+2W"},
    {"fr;rf fr;rf", "IRIW"},
    {"fr;rf co;rf", "IRRWIW"},
    {"co;rf co;rf", "IRWIW"},
    {"rf rf fr", "ISA2"},
    {"rf rf rf", "3.LB"},
    {"fr fr fr", "3.SB"},
    {"co co co", "3.2W"},
    {"rf fr fr", "W+RWC"},
    {"rf co fr", "Z6.0"},
    {"co rf co", "Z6.1"},
    {"rf rf co", "Z6.2"},
    {"co rf fr", "Z6.3"},
    {"co fr fr", "Z6.4"},
    {"co co fr", "Z6.5"},
    {"rf;rf fr", "MP+release-sequence"},
    {"rf;rf co", "S+release-sequence"},
};

static char *spell_edges(const Family *family, unsigned first)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < family->edge_count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               edge_rows[family->edges[(first + i) % family->edge_count]].name);
    return g_string_free(text, FALSE);
}

static char *one_location_name(const Family *family, const Skeleton *skeleton)
{
    const OtherAccesses *others = family->others;
    bool reads = source_action(skeleton, family->entering)->kind == EVENT_READ;
    const char *own = !access_write(skeleton, family->entering) ? "R" : reads ? "X" : "W";
    if (*others->before || *others->after)
        return g_strconcat("Co", others->before, own, others->after, NULL);
    return g_strconcat(own, *others->partner ? "+" : "", others->partner, NULL);
}

char *family_name(const Family *family, const Skeleton *skeleton)
{
    if (family->place == PLACE_ONE_LOCATION)
        return one_location_name(family, skeleton);
    if (family->place == PLACE_MEETS)
        return g_strconcat(family->others->before, *family->others->before ? "+" : "", "barrier",
                           *family->others->after ? "+" : "", family->others->after, "+",
                           family->others->partner, NULL);
    if (family->place == PLACE_ROUND_TRIP)
        return g_strconcat("round-trip+", family->others->partner, NULL);
    for (unsigned first = 0; first < family->edge_count; first++) {
        g_autofree char *edges = spell_edges(family, first);
        for (size_t i = 0; i < G_N_ELEMENTS(cycle_names); i++) {
            if (g_str_equal(edges, cycle_names[i].edges))
                return g_strdup(cycle_names[i].name);
        }
    }
    return g_strdelimit(spell_edges(family, 0), " ", '+');
}
