#include "gate/finding/comparison.h"

#include "gate/finding/describe_barriers.h"
#include "gate/finding/describe_calls.h"
#include "gate/values/alone.h"

static void record_states(const Pair *pair, const Side *side, Sample *sample, GArray *states)
{
    g_array_set_size(states, 0);
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if (step->kind == EVENT_WRITE && is_access_in(sample, step))
            memory_write(states, sample_value(sample, step->address), step_bytes(pair, step),
                         sample_value(sample, step->state) * (ALL_ONES / UINT8_MAX), false);
    }
}

static void follow_lowering(Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Step *step = side_step(&pair->lowered, i);
        if (is_access_in(comparison->lowered, step))
            memory_write(comparison->after_lowered.bytes,
                         sample_value(comparison->lowered, step->address), step_bytes(pair, step),
                         sample_value(comparison->lowered, step->value), comparison->is_big_endian);
    }
    record_states(pair, &pair->lowered, comparison->lowered, comparison->after_lowered.states);
}

/* Returns how many writes it makes. What the lowering did not read may hold anything, and gets a
 * value that can serve as a pointer. */
static unsigned run_source(Comparison *comparison, uint64_t choice)
{
    const Pair *pair = comparison->pair;
    const Side *source = &pair->source;
    for (unsigned i = 0; i < source->trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(source, i);
        sample_set(comparison->source, havoc->variable,
                   havoc_kind(pair, havoc) == HAVOC_CHOICE ? choice : 0);
    }
    for (unsigned i = 0; i < side_step_count(source); i++) {
        const Step *step = side_step(source, i);
        if (step->kind == EVENT_READ && step_bytes(pair, step) == sizeof(uint64_t))
            sample_set(comparison->source, step->value, sample_value(pair->generic, step->value));
    }
    GArray *after = comparison->after_source.bytes;
    g_array_set_size(after, 0);
    g_array_append_vals(after, comparison->initial->data, comparison->initial->len);
    sample_run_alone(comparison->source, source->trace, after, comparison->initial,
                     comparison->is_big_endian);
    record_states(pair, source, comparison->source, comparison->after_source.states);
    unsigned writes = 0;
    for (unsigned i = 0; i < side_step_count(source); i++)
        writes += side_step(source, i)->kind == EVENT_WRITE &&
                  is_access_in(comparison->source, side_step(source, i));
    return writes;
}

static Term as_constant(const Comparison *comparison, Term term)
{
    TermPool *pool = comparison->pair->pool;
    return term_constant(pool, term_width(pool, term), sample_value(comparison->source, term));
}

static bool results_differ(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < pair->subject->function->signature.result.part_count; i++) {
        StatedValue value = {as_constant(comparison, pair->source.results[i]),
                             as_constant(comparison, pair->source.result_states[i])};
        if (!sample_value(comparison->lowered, result_agrees(pair, i, value)))
            return true;
    }
    return false;
}

unsigned comparison_byte(const Comparison *comparison, const FinalMemory *after, uint64_t address)
{
    uint64_t state = after ? memory_read(after->states, address, 1, 0, false) : 0;
    if (state & (STATE_POISON | STATE_UNDEF))
        return state & STATE_POISON ? BYTE_POISON : BYTE_UNDEF;
    const GArray *memory = after ? after->bytes : comparison->initial;
    uint64_t low = memory_read(comparison->initial, address, 1, 0, false);
    uint64_t high = memory_read(comparison->initial, address, 1, UINT8_MAX, false);
    low = memory_read(memory, address, 1, low, false);
    return low == memory_read(memory, address, 1, high, false) ? (unsigned)low : BYTE_UNREAD;
}

static bool byte_differs(const Comparison *comparison, uint64_t address)
{
    unsigned source = comparison_byte(comparison, &comparison->after_source, address);
    unsigned lowered = comparison_byte(comparison, &comparison->after_lowered, address);
    return source > BYTE_UNREAD ? lowered > source : lowered != source;
}

bool comparison_memories_differ(const Comparison *comparison)
{
    const GArray *memories[] = {comparison->after_source.bytes, comparison->after_lowered.bytes};
    for (size_t side = 0; side < G_N_ELEMENTS(memories); side++) {
        for (unsigned i = 0; i < memories[side]->len; i++) {
            if (byte_differs(comparison, g_array_index(memories[side], MemoryByte, i).address))
                return true;
        }
    }
    return false;
}

Comparison comparison_of(const Pair *pair, Sample *lowered)
{
    Comparison comparison = {pair,
                             pair->target->is_big_endian,
                             lowered,
                             sample_copy(lowered),
                             initial_memory(pair, lowered),
                             {memory_new(), memory_new()},
                             {memory_new(), memory_new()},
                             .differs = true};
    follow_lowering(&comparison);
    unsigned writes[2];
    for (unsigned choice = 0; choice < 2; choice++) {
        writes[choice] = run_source(&comparison, choice);
        comparison.differs &=
            results_differ(&comparison) || comparison_memories_differ(&comparison) ||
            comparison_calls_differ(&comparison) || comparison_barriers_differ(&comparison);
    }
    run_source(&comparison, writes[1] > writes[0] ||
                                (writes[1] == writes[0] &&
                                 sample_value(comparison.source, pair->source.trace->cut) == 0));
    comparison.differs &= !sample_value(comparison.source, pair->source.trace->cut);
    return comparison;
}

void comparison_clear(Comparison *comparison)
{
    GArray *memories[] = {comparison->initial, comparison->after_lowered.bytes,
                          comparison->after_lowered.states, comparison->after_source.bytes,
                          comparison->after_source.states};
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++)
        g_array_unref(memories[i]);
    sample_free(comparison->source);
}

/* One access of one side. */
typedef struct {
    const Step *step;
    uint64_t address;
    unsigned bytes;
} Access;

/* It has no bytes if the step does not happen. */
static Access access_at(const Comparison *comparison, const Side *side, unsigned index)
{
    Sample *sample = side == &comparison->pair->source ? comparison->source : comparison->lowered;
    const Step *step = side_step(side, index);
    return (Access){step, sample_value(sample, step->address),
                    is_access_in(sample, step) ? step_bytes(comparison->pair, step) : 0};
}

static bool overlap(Access one, Access other)
{
    return one.bytes && other.bytes &&
           (one.address - other.address < other.bytes || other.address - one.address < one.bytes);
}

static bool covers(Access outer, Access inner)
{
    return inner.bytes <= outer.bytes && inner.address - outer.address <= outer.bytes - inner.bytes;
}

const Step *comparison_wrong_write(const Comparison *comparison)
{
    const Side *source = &comparison->pair->source;
    for (unsigned i = 0; i < side_step_count(source); i++) {
        Access own = access_at(comparison, source, i);
        if (own.step->instr->kind == INSTR_LOAD || !ordering_is_atomic(own.step->instr->ordering))
            continue;
        for (unsigned byte = 0; byte < own.bytes; byte++) {
            if (byte_differs(comparison, own.address + byte))
                return own.step;
        }
    }
    return NULL;
}

const Step *comparison_introduced_store(const Comparison *comparison)
{
    const Side *lowered = &comparison->pair->lowered;
    for (unsigned i = 0; i < side_step_count(lowered); i++) {
        Access store = access_at(comparison, lowered, i);
        if (store.step->kind != EVENT_WRITE ||
            side_paired_read(lowered, comparison->lowered, i) != NO_STEP)
            continue;
        for (unsigned byte = 0; byte < store.bytes; byte++) {
            if (memory_read(comparison->after_source.states, store.address + byte, 1, UINT8_MAX,
                            false) == UINT8_MAX)
                return store.step;
        }
    }
    return NULL;
}

const Step *comparison_split_access(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        Access atomic = access_at(comparison, &pair->source, i);
        bool is_covered = false;
        bool is_touched = false;
        bool is_whole =
            ordering_is_atomic(atomic.step->instr->ordering) ||
            (step_is_volatile(atomic.step) && step_alignment(pair, atomic.step) >= atomic.bytes);
        for (unsigned j = 0; is_whole && j < side_step_count(&pair->lowered); j++) {
            Access own = access_at(comparison, &pair->lowered, j);
            if (own.step->kind != atomic.step->kind || !overlap(own, atomic))
                continue;
            is_touched = true;
            is_covered |= covers(own, atomic) && own.address % own.bytes == 0;
        }
        if (is_touched && !is_covered &&
            (atomic.step->kind == EVENT_WRITE || pair->source.accesses[i].is_used))
            return atomic.step;
    }
    return NULL;
}

/* Compilers may merge the accesses to one location, and split, join or repeat plain ones, in more
 * ways than a match knows. */
bool comparison_has_known_rewritings(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        Access own = access_at(comparison, &pair->source, i);
        bool is_atomic = ordering_is_atomic(own.step->instr->ordering);
        for (unsigned j = 0; j < i; j++) {
            Access earlier = access_at(comparison, &pair->source, j);
            if (earlier.step->instr != own.step->instr && overlap(earlier, own) &&
                (is_atomic || earlier.step->kind == EVENT_WRITE))
                return false;
        }
        unsigned pieces = 0;
        for (unsigned j = 0; !is_atomic && j < side_step_count(&pair->lowered); j++) {
            Access part = access_at(comparison, &pair->lowered, j);
            if (part.step->kind == own.step->kind && overlap(part, own))
                pieces += covers(part, own) ? 1 : 2;
        }
        if (pieces > 1)
            return false;
    }
    return true;
}

static bool lowering_uses(const Pair *pair, const Object *object)
{
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        if (pair->lowered.accesses[i].object == object)
            return true;
    }
    return false;
}

static const char *doubt_of_access(const Comparison *comparison, unsigned index)
{
    const Pair *pair = comparison->pair;
    const IrModule *module = pair->source.module;
    Access own = access_at(comparison, &pair->source, index);
    const Object *object = pair->source.accesses[index].object;
    if (!own.bytes)
        return NULL;
    if (object && object->is_unaliased && step_is_plain(own.step) && !lowering_uses(pair, object))
        return "the compiler may know from the rest of the file what a static variable holds, or "
               "that nothing reads it";
    if (ir_has_metadata(module, own.step->instr, "invariant.load") ||
        ir_has_metadata(module, own.step->instr, "invariant.group"))
        return "the source has a load that is marked invariant, which is not modelled";
    for (unsigned i = 0; i < index; i++) {
        Access earlier = access_at(comparison, &pair->source, i);
        if (!overlap(earlier, own))
            continue;
        if (own.step->kind == EVENT_READ &&
            sample_value(comparison->source, earlier.step->state) & (STATE_POISON | STATE_UNDEF))
            return "the source stores undef or poison and loads it again";
        if (earlier.step->address != own.step->address &&
            (ir_is_in_noalias_callee(module, pair->subject->function, own.step->instr) ||
             ir_is_in_noalias_callee(module, pair->subject->function, earlier.step->instr)))
            return "the difference needs two pointers to overlap, which a noalias parameter of a "
                   "callee may rule out";
    }
    return NULL;
}

/* That is how a large structure is passed, where the ABI wants a pointer to a copy. */
static bool writes_dead_memory(const Comparison *comparison, const Side *side)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const AccessInfo *info = &side->accesses[i];
        if (side_step(side, i)->kind == EVENT_WRITE && access_at(comparison, side, i).bytes &&
            info->base != TERM_FALSE &&
            pair->source.promises.parameters[info->argument].is_dead_on_return)
            return true;
    }
    return false;
}

const char *comparison_doubt(const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    if (writes_dead_memory(comparison, &pair->source) ||
        writes_dead_memory(comparison, &pair->lowered))
        return "the function writes to an argument that is dead on return, which is not modelled";
    const Side *source = &pair->source;
    if (sample_value(comparison->source, source_is_undefined(pair, source, false)))
        return "the lowering differs in a run in which the source may be undefined";
    for (unsigned i = 0; i < source->trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(source, i);
        if (havoc_kind(pair, havoc) == HAVOC_BITS && sample_value(comparison->source, havoc->guard))
            return "the source computes with undef, frozen poison, a NaN's bits or fast-math "
                   "flags, and the lowering does not "
                   "take the usual value";
    }
    for (unsigned i = 0; i < side_step_count(&pair->lowered); i++) {
        const Object *object = pair->lowered.accesses[i].object;
        if (object && object->is_read_only && access_at(comparison, &pair->lowered, i).bytes &&
            side_step(&pair->lowered, i)->kind == EVENT_READ)
            return "the lowering reads beyond the read-only data that it names";
    }
    for (unsigned i = 0; i < pair->source_object_count; i++) {
        const Object *object = pair->program->objects->pdata[i];
        if (object->is_internal && object->is_read_only && !object->is_unaliased &&
            !call_mentions(&pair->call, object) && !pair->lowered.module)
            return "the source uses the address of a constant that the output does not name";
    }
    const char *doubt = comparison_doubt_of_calls(comparison);
    for (unsigned i = 0; !doubt && i < side_step_count(source); i++)
        doubt = doubt_of_access(comparison, i);
    return doubt;
}
