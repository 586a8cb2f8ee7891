#include "oracle.h"
#include "processor.h"

enum { MOST_THREADS = 3, MOST_WORDS = 2, MOST_OBSERVABLES = 16, WORD_BYTES = 4, UNFAIR = -1 };

/* Memory is the test's first object, an array of words. */
typedef struct {
    Processor processors[MOST_THREADS];
    uint64_t memory[MOST_WORDS];
} Snapshot;

typedef struct {
    unsigned to;
    /* UNFAIR if the step failed for no reason, which it cannot do for ever. */
    int thread;
} Move;

typedef struct {
    Snapshot snapshot;
    GArray *moves;
    /* For Tarjan's algorithm. Both count from 1. */
    unsigned visit;
    unsigned component;
} Vertex;

typedef struct {
    const Program *program;
    Oracle *oracle;
    GPtrArray *vertices;
    /* From the bytes of a snapshot to its index. */
    GHashTable *known;
    GArray *stack;
    unsigned visits;
} Space;

static void vertex_free(void *vertex)
{
    g_array_unref(((Vertex *)vertex)->moves);
    g_free(vertex);
}

static GBytes *identity_of(const Space *space, const Snapshot *snapshot)
{
    GByteArray *key = g_byte_array_new();
    g_byte_array_append(key, (const guint8 *)snapshot->memory, sizeof snapshot->memory);
    for (unsigned thread = 0; thread < space->program->threads->len; thread++) {
        const Processor *processor = &snapshot->processors[thread];
        uint64_t place[] = {processor->next,
                            processor->holds_reservation ? processor->reservation.bits : 0};
        g_byte_array_append(key, (const guint8 *)place, sizeof place);
        for (unsigned i = 0; i < processor->thread->registers->len; i++)
            g_byte_array_append(key, (const guint8 *)&processor->registers[i].bits,
                                sizeof(uint64_t));
        for (unsigned i = 0; i < space->program->objects->len; i++)
            g_byte_array_append(key, (const guint8 *)&processor->locals[i].bits, sizeof(uint64_t));
    }
    return g_byte_array_free_to_bytes(key);
}

static unsigned vertex_of(Space *space, const Snapshot *snapshot)
{
    g_autoptr(GBytes) key = identity_of(space, snapshot);
    void *index = NULL;
    if (!g_hash_table_lookup_extended(space->known, key, NULL, &index)) {
        index = GUINT_TO_POINTER(space->vertices->len);
        Vertex *vertex = g_new(Vertex, 1);
        *vertex = (Vertex){*snapshot, g_array_new(false, false, sizeof(Move))};
        g_ptr_array_add(space->vertices, vertex);
        g_hash_table_insert(space->known, g_steal_pointer(&key), index);
    }
    return GPOINTER_TO_UINT(index);
}

static uint64_t *word_at(const Space *space, Snapshot *snapshot, uint64_t address)
{
    uint64_t index =
        (address - ((const Object *)space->program->objects->pdata[0])->address) / WORD_BYTES;
    g_assert(index < MOST_WORDS);
    return &snapshot->memory[index];
}

/* One instruction, and those after it up to the next access, choice or jump back. */
static void advance(const Space *space, Snapshot *snapshot, unsigned thread, bool luck)
{
    Processor *processor = &snapshot->processors[thread];
    const Instr *instr = processor_next(processor);
    uint64_t input =
        instr_reads(instr) && !processor_is_on_its_own(processor)
            ? *word_at(space, snapshot, processor_evaluate(processor, instr->address).bits)
            : luck;
    unsigned jumps = processor->backward_jumps;
    Action actions[2];
    unsigned made = processor_step(processor, input, actions);
    if (made > 0 && actions[made - 1].kind == ACTION_WRITE) {
        const Action *write = &actions[made - 1];
        *word_at(space, snapshot, write->address.bits) = write->value.bits;
        for (Processor *other = snapshot->processors; other < snapshot->processors + MOST_THREADS;
             other++)
            other->holds_reservation &=
                other == processor || other->reservation.bits != write->address.bits;
    }
    while (processor->backward_jumps == jumps && processor_is_on_its_own(processor))
        processor_step(processor, 0, actions);
}

static void expand(Space *space, Vertex *vertex)
{
    const Program *program = space->program;
    for (unsigned thread = 0; thread < program->threads->len; thread++) {
        const Instr *instr = processor_next(&vertex->snapshot.processors[thread]);
        for (int luck = 1; instr && luck >= !instr_needs_luck(instr); luck--) {
            Snapshot after = vertex->snapshot;
            advance(space, &after, thread, luck);
            if (!after.processors[thread].is_impossible)
                g_array_append_vals(vertex->moves,
                                    &(Move){vertex_of(space, &after), luck ? (int)thread : UNFAIR},
                                    1);
        }
    }
    if (vertex->moves->len > 0)
        return;
    Bits values[MOST_OBSERVABLES];
    for (unsigned i = 0; i < program->observables->len; i++) {
        const Observable *seen = program_observable(program, i);
        values[i] =
            seen->object
                ? *word_at(space, &vertex->snapshot, seen->object->address + seen->offset)
                : processor_evaluate(&vertex->snapshot.processors[seen->thread], seen->value).bits;
    }
    g_hash_table_add(space->oracle->possible, oracle_key(program, values));
}

/* The states from `bottom` of the stack up all reach each other. They are a hang if every thread
 * that has not finished has a step among them. */
static void close_component(Space *space, unsigned bottom)
{
    const unsigned *members = &g_array_index(space->stack, unsigned, bottom);
    unsigned count = space->stack->len - bottom;
    const Vertex *first = space->vertices->pdata[members[0]];
    for (unsigned i = 0; i < count; i++)
        ((Vertex *)space->vertices->pdata[members[i]])->component = first->visit;
    unsigned moving = 0;
    for (unsigned i = 0; i < count; i++) {
        const GArray *moves = ((const Vertex *)space->vertices->pdata[members[i]])->moves;
        for (unsigned j = 0; j < moves->len; j++) {
            Move move = g_array_index(moves, Move, j);
            if (move.thread != UNFAIR &&
                ((const Vertex *)space->vertices->pdata[move.to])->component == first->visit)
                moving |= 1U << move.thread;
        }
    }
    unsigned unfinished = 0;
    for (unsigned thread = 0; thread < space->program->threads->len; thread++)
        unfinished |= processor_next(&first->snapshot.processors[thread]) ? 1U << thread : 0;
    space->oracle->hangs |= moving != 0 && moving == unfinished;
    g_array_set_size(space->stack, bottom);
}

/* Returns the earliest open visit that fair steps lead back to. */
static unsigned find_components(Space *space, unsigned index)
{
    Vertex *vertex = space->vertices->pdata[index];
    if (vertex->visit)
        return vertex->component ? UINT32_MAX : vertex->visit;
    unsigned lowest = vertex->visit = ++space->visits;
    unsigned bottom = space->stack->len;
    g_array_append_val(space->stack, index);
    for (unsigned i = 0; i < vertex->moves->len; i++) {
        Move move = g_array_index(vertex->moves, Move, i);
        unsigned reached = move.thread == UNFAIR ? lowest : find_components(space, move.to);
        lowest = MIN(lowest, reached);
    }
    if (lowest == vertex->visit)
        close_component(space, bottom);
    return lowest;
}

Oracle *oracle_interleaving(const Program *program)
{
    g_assert(program->threads->len <= MOST_THREADS);
    g_autoptr(GPtrArray) vertices = g_ptr_array_new_with_free_func(vertex_free);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(unsigned));
    Space space = {program, oracle_new(), vertices, known, stack};
    Snapshot start = {0};
    for (unsigned thread = 0; thread < program->threads->len; thread++)
        start.processors[thread] = processor_new(program, thread);
    vertex_of(&space, &start);
    for (unsigned i = 0; i < vertices->len; i++)
        expand(&space, vertices->pdata[i]);
    for (unsigned i = 0; i < vertices->len; i++)
        find_components(&space, i);
    return space.oracle;
}
