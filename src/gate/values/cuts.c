#include "gate/values/cuts.h"

#include "gate/values/calls.h"

typedef struct {
    const Pair *pair;
    /* Every read finds one value, so that the two sides load the same pointers. */
    Sample *sample;
    /* Of uint64_t: the addresses at which pieces must begin. */
    GArray *boundaries;
} Cutter;

typedef struct {
    const Step *step;
    uint64_t address;
    unsigned bytes;
} Range;

/* It has no bytes if the step is no access. */
static Range range_of(const Cutter *cutter, const Side *side, unsigned index)
{
    const Step *step = side_step(side, index);
    if (step->kind == EVENT_FENCE || step_is_of_call(step))
        return (Range){step};
    return (Range){step, sample_value(cutter->sample, step->address),
                   step_bytes(cutter->pair, step)};
}

static bool is_inside(uint64_t boundary, Range range)
{
    return boundary != range.address && boundary - range.address < range.bytes;
}

static bool divides(Range part, Range whole)
{
    return part.bytes &&
           (is_inside(part.address, whole) || is_inside(part.address + part.bytes, whole));
}

static void add_boundaries(const Cutter *cutter, Range range)
{
    g_array_append_vals(cutter->boundaries,
                        (uint64_t[]){range.address, range.address + range.bytes}, 2);
}

/* A volatile access keeps its width only where the target has an instruction for it. */
static bool may_cut(const Pair *pair, const Step *step)
{
    unsigned bytes = step_bytes(pair, step);
    if (step->kind == EVENT_FENCE || step_is_of_call(step) ||
        step->instr->ordering != ORDER_NON_ATOMIC ||
        (step->kind == EVENT_READ && ir_dereferenceable_bytes(pair->source.module, step->instr)))
        return false;
    return !step_is_volatile(step) || 8 * bytes > target_pointer_width(pair->target) ||
           step_alignment(pair, step) < bytes;
}

/* A load that only shrinks is matched as it stands. */
static void follow_lowering(const Cutter *cutter, Range whole)
{
    const Side *lowered = &cutter->pair->lowered;
    unsigned mark = cutter->boundaries->len;
    bool is_split = whole.step->kind == EVENT_WRITE;
    for (unsigned i = 0; i < side_step_count(lowered); i++) {
        Range part = range_of(cutter, lowered, i);
        if (part.step->kind != whole.step->kind || !divides(part, whole))
            continue;
        is_split |= part.bytes >= whole.bytes ||
                    (cutter->boundaries->len > mark &&
                     g_array_index(cutter->boundaries, uint64_t, mark) != part.address);
        add_boundaries(cutter, part);
    }
    if (!is_split)
        g_array_set_size(cutter->boundaries, mark);
}

static Sample *sample_with_equal_reads(const Pair *pair)
{
    Sample *sample = sample_copy(pair->generic);
    const Side *sides[] = {&pair->source, &pair->lowered};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (unsigned i = 0; i < side_step_count(sides[side]); i++) {
            Term value = side_step(sides[side], i)->value;
            if (side_step(sides[side], i)->kind == EVENT_READ)
                sample_set(sample, value, ALL_ONES / UINT8_MAX * 0x40);
        }
    }
    return sample;
}

static void add_cuts(const Cutter *cutter, Range whole, GHashTable *cuts)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < cutter->boundaries->len; i++) {
        uint64_t boundary = g_array_index(cutter->boundaries, uint64_t, i);
        mask |= is_inside(boundary, whole) ? 1U << (boundary - whole.address) : 0;
    }
    unsigned index = 0;
    if (!mask ||
        !g_ptr_array_find(cutter->pair->source.thread->instructions, whole.step->instr, &index))
        return;
    mask |= GPOINTER_TO_UINT(g_hash_table_lookup(cuts, GUINT_TO_POINTER(index)));
    g_hash_table_insert(cuts, GUINT_TO_POINTER(index), GUINT_TO_POINTER(mask));
}

/* The sample may miss an overlap, which leaves the function undecided, or find one by chance, which
 * only makes more pieces. */
GHashTable *find_cuts(const Pair *pair)
{
    const Side *source = &pair->source;
    g_autoptr(Sample) sample = sample_with_equal_reads(pair);
    g_autoptr(GArray) boundaries = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    Cutter cutter = {pair, sample, boundaries};
    for (unsigned i = 0; i < side_step_count(source); i++) {
        if (!may_cut(pair, side_step(source, i)))
            continue;
        Range whole = range_of(&cutter, source, i);
        follow_lowering(&cutter, whole);
        for (unsigned j = 0; step_is_plain(whole.step) && j < side_step_count(source); j++) {
            if (divides(range_of(&cutter, source, j), whole))
                add_boundaries(&cutter, range_of(&cutter, source, j));
        }
    }
    g_autoptr(GHashTable) cuts = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; boundaries->len > 0 && i < side_step_count(source); i++) {
        if (may_cut(pair, side_step(source, i)))
            add_cuts(&cutter, range_of(&cutter, source, i), cuts);
    }
    return g_hash_table_size(cuts) > 0 ? g_steal_pointer(&cuts) : NULL;
}

/* A piece of a computed float is no float, so it keeps its bits exactly. */
static Instr *emit_piece(Thread *thread, const Instr *whole, unsigned offset)
{
    Instr *piece = emit_instr(thread, whole->kind, whole->position);
    *piece = *whole;
    unsigned offsets = MAX(whole->alignment, 1) | offset;
    piece->alignment = offsets & -offsets;
    piece->address = expr_with_constant(OP_ADD, whole->address, offset);
    if (whole->value_state)
        piece->value_state =
            expr_with_constant(OP_AND, whole->value_state, STATE_POISON | STATE_UNDEF);
    return piece;
}

static void emit_pieces(Thread *thread, const Instr *whole, unsigned mask, bool is_big_endian)
{
    const Expr *accessed = whole->kind == INSTR_LOAD ? whole->result : whole->value;
    unsigned bytes = accessed->width / 8;
    const Expr *joined = NULL;
    for (unsigned offset = 0, end = 1; end <= bytes; end++) {
        if (end < bytes && !(mask >> end & 1))
            continue;
        Instr *piece = emit_piece(thread, whole, offset);
        unsigned width = 8 * (end - offset);
        if (whole->kind == INSTR_STORE) {
            piece->value =
                expr_extract(accessed, 8 * (is_big_endian ? bytes - end : offset), width);
        } else {
            piece->result = thread_temporary(thread, width);
            joined = !joined         ? piece->result
                     : is_big_endian ? expr_concat(joined, piece->result)
                                     : expr_concat(piece->result, joined);
        }
        offset = end;
    }
    if (joined)
        emit_assign(thread, whole->position, whole->result, joined);
}

void apply_cuts(Thread *thread, GHashTable *cuts, bool is_big_endian)
{
    gsize count = 0;
    g_autofree Instr **originals = (Instr **)g_ptr_array_steal(thread->instructions, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned mask = GPOINTER_TO_UINT(g_hash_table_lookup(cuts, GUINT_TO_POINTER(i)));
        if (mask)
            emit_pieces(thread, originals[i], mask, is_big_endian);
        else
            g_ptr_array_add(thread->instructions, originals[i]);
    }
}
