#include "lang/amdgpu/pending.h"

enum { MAX_TOUCHED = 24, NO_WAIT = 255 };

typedef struct {
    Position position;
    unsigned touched_count;
    RegisterRange touched[MAX_TOUCHED];
    RegisterRange loaded;
    bool occupies[COUNTER_COUNT];
    bool is_ordered;
    uint8_t spared[COUNTER_COUNT];
    /* The load that it is too early for, if any. */
    Position unfinished;
} Effects;

struct Pending {
    Thread *thread;
    /* From the fault that opens a statement to its Effects. */
    GHashTable *statements;
    Effects *current;
};

Pending *pending_new(Thread *thread)
{
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){thread, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return pending;
}

void pending_free(Pending *pending)
{
    g_hash_table_unref(pending->statements);
    g_free(pending);
}

void pending_begin(Pending *pending, Position position)
{
    pending->current = g_new0(Effects, 1);
    pending->current->position = position;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        pending->current->spared[counter] = NO_WAIT;
    g_hash_table_insert(pending->statements, emit_instr(pending->thread, INSTR_FAULT, position),
                        pending->current);
}

static bool overlap(RegisterRange left, RegisterRange right)
{
    return MAX(left.first, right.first) < MIN(left.first + left.count, right.first + right.count);
}

void pending_touch(Pending *pending, RegisterRange registers)
{
    Effects *effects = pending->current;
    g_assert(effects->touched_count < MAX_TOUCHED);
    effects->touched[effects->touched_count++] = registers;
}

void pending_issue(Pending *pending, Counter counter, bool is_ordered)
{
    pending->current->occupies[counter] = true;
    pending->current->is_ordered = is_ordered;
}

void pending_load(Pending *pending, RegisterRange registers)
{
    pending->current->loaded = registers;
}

void pending_wait(Pending *pending, Counter counter, unsigned spared)
{
    pending->current->spared[counter] = (uint8_t)MIN(spared, pending->current->spared[counter]);
}

/* A later load may name the same register if it is certain to complete later. */
static bool conflicts(const Effects *load, Counter counter, const Effects *later)
{
    for (unsigned i = 0; i < later->touched_count; i++)
        if (overlap(load->loaded, later->touched[i]))
            return true;
    bool is_in_turn = load->is_ordered && later->is_ordered && later->occupies[counter];
    return overlap(load->loaded, later->loaded) && !is_in_turn;
}

typedef struct {
    unsigned index;
    /* Operations that were issued since the load, and complete after it. */
    unsigned younger;
} Visit;

/* NULL unless the instruction opens a statement. */
static Effects *effects_of(const Pending *pending, const Instr *instr)
{
    return instr->kind == INSTR_FAULT ? g_hash_table_lookup(pending->statements, instr) : NULL;
}

static const Instr *instr_at(const Pending *pending, unsigned index)
{
    return g_ptr_array_index(pending->thread->instructions, index);
}

/* Returns false if the load is complete after the statement. */
static bool pass_statement(const Effects *load, Counter counter, Effects *later, Visit *visit)
{
    if (later->spared[counter] <= visit->younger)
        return false;
    if (conflicts(load, counter, later))
        later->unfinished = load->position;
    if (load->is_ordered && later->is_ordered && later->occupies[counter])
        visit->younger = MIN(visit->younger + 1, NO_WAIT - 1);
    return true;
}

static void follow_load(const Pending *pending, const unsigned *label_at, unsigned start,
                        Counter counter)
{
    unsigned count = pending->thread->instructions->len;
    const Effects *load = effects_of(pending, instr_at(pending, start));
    /* One more than the fewest younger operations with which each instruction has been reached. */
    g_autofree uint8_t *fewest = g_new0(uint8_t, count);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_val(open, ((Visit){start + 1, 0}));
    while (open->len > 0) {
        Visit visit = g_array_index(open, Visit, open->len - 1);
        g_array_set_size(open, open->len - 1);
        for (; visit.index < count &&
               (!fewest[visit.index] || visit.younger + 1 < fewest[visit.index]);
             visit.index++) {
            fewest[visit.index] = (uint8_t)(visit.younger + 1);
            const Instr *instr = instr_at(pending, visit.index);
            Effects *later = effects_of(pending, instr);
            if (later && !pass_statement(load, counter, later, &visit))
                break;
            if (instr->kind != INSTR_BRANCH)
                continue;
            g_array_append_val(open, ((Visit){label_at[instr->label], visit.younger}));
            if (!instr->condition)
                break;
        }
    }
}

/* Each statement was opened with a fault. Those that are not needed go again. */
static void settle_faults(const Pending *pending)
{
    GPtrArray *instructions = pending->thread->instructions;
    unsigned kept = 0;
    for (unsigned i = 0; i < instructions->len; i++) {
        Instr *instr = g_ptr_array_index(instructions, i);
        const Effects *effects = effects_of(pending, instr);
        if (effects && !effects->unfinished.source)
            continue;
        if (effects) {
            instr->position = instr->position.source ? instr->position : effects->unfinished;
            instr->message = "a register is used before any wait for the load that fills it";
        }
        instructions->pdata[kept++] = instr;
    }
    g_ptr_array_set_size(instructions, (int)kept);
}

void pending_insert_faults(Pending *pending)
{
    unsigned count = pending->thread->instructions->len;
    g_autofree unsigned *label_at = g_new0(unsigned, pending->thread->label_count + 1);
    for (unsigned i = 0; i < count; i++)
        if (instr_at(pending, i)->kind == INSTR_LABEL)
            label_at[instr_at(pending, i)->label] = i;
    for (unsigned i = 0; i < count; i++) {
        const Effects *effects = effects_of(pending, instr_at(pending, i));
        for (Counter counter = 0; effects && counter < COUNTER_COUNT; counter++)
            if (effects->loaded.count && effects->occupies[counter])
                follow_load(pending, label_at, i, counter);
    }
    settle_faults(pending);
}
