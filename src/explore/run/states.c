#include "explore/run/interpreter.h"

#include <string.h>

struct Prologue {
    Interpreter interpreter;
};

struct StateCache {
    const Prologue *prologue;
    Interpreter interpreter;
    GHashTable *states;
    GHashTable *contents;
    /* By thread. */
    GPtrArray *first_states;
    /* Of the steps. */
    Arena *arena;
    size_t bytes;
    GArray *words;
};

Prologue *prologue_run(const RunOptions *options, Registry *registry)
{
    Prologue *prologue = g_new(Prologue, 1);
    interpreter_init(&prologue->interpreter, options, registry);
    prologue->interpreter.is_alone = true;
    interpreter_push(&prologue->interpreter, options->code->process_entry);
    interpreter_run(&prologue->interpreter);
    return prologue;
}

void prologue_free(Prologue *prologue)
{
    interpreter_clear(&prologue->interpreter);
    g_free(prologue);
}

static guint hash_state(const void *state)
{
    return (guint)((const ThreadState *)state)->hash;
}

static gboolean states_equal(const void *left, const void *right)
{
    const ThreadState *one = left, *other = right;
    return one->word_count == other->word_count && one->action.kind == other->action.kind &&
           one->action.message == other->action.message &&
           one->action.misused == other->action.misused &&
           datum_equal(&one->action.value, &other->action.value) &&
           memcmp(one->words, other->words, one->word_count * sizeof(uint64_t)) == 0;
}

StateCache *state_cache_new(const Prologue *prologue)
{
    StateCache *cache = g_new(StateCache, 1);
    *cache = (StateCache){prologue,
                          .states = g_hash_table_new_full(hash_state, states_equal, g_free, NULL),
                          .contents = contents_table_new(),
                          .first_states = g_ptr_array_new(),
                          .arena = arena_new(),
                          .words = g_array_new(false, false, sizeof(uint64_t))};
    interpreter_init(&cache->interpreter, prologue->interpreter.options,
                     prologue->interpreter.registry);
    return cache;
}

void state_cache_free(StateCache *cache)
{
    interpreter_clear(&cache->interpreter);
    g_hash_table_unref(cache->states);
    g_hash_table_unref(cache->contents);
    g_ptr_array_unref(cache->first_states);
    g_array_unref(cache->words);
    arena_free(cache->arena);
    g_free(cache);
}

static ThreadState *save_as(StateCache *cache, const Interpreter *interpreter, bool has_counters)
{
    GArray *words = g_array_set_size(cache->words, 0);
    snapshot_write(interpreter, cache->contents, has_counters, words, &cache->bytes);
    size_t bytes = sizeof(ThreadState) + words->len * sizeof(uint64_t);
    ThreadState *state = g_malloc(bytes);
    *state = (ThreadState){interpreter->action, state, .thread = interpreter->thread,
                           .word_count = words->len};
    for (unsigned i = 0; i < words->len; i++) {
        state->words[i] = g_array_index(words, uint64_t, i);
        state->hash = hash_step(state->hash, state->words[i]);
    }
    ThreadState *known = g_hash_table_lookup(cache->states, state);
    if (known) {

        g_free(state);
        return known;
    }
    g_hash_table_add(cache->states, state);
    cache->bytes += bytes;
    return state;
}

static bool counts_rounds(const Interpreter *interpreter)
{
    for (unsigned i = 0; i < interpreter->frames->len; i++) {
        const CallFrame *frame = &g_array_index(interpreter->frames, CallFrame, i);
        const Datum *counters = &g_array_index(interpreter->registers, Datum, frame->base) +
                                frame->function->parameter_count;
        for (unsigned j = 0; j < frame->function->loop_count; j++) {
            if (counters[j].bits)
                return true;
        }
    }
    return false;
}

static ThreadState *save(StateCache *cache, const Interpreter *interpreter)
{
    ThreadState *state = save_as(cache, interpreter, true);
    /* Several loops may lead here. One that is cut already can no longer be to blame. */
    const CodeOp *loop = interpreter->loop;
    if (loop && loop->line.origin == ORIGIN_PROGRAM &&
        !registry_is_cut(interpreter->registry, loop))
        state->loop = loop;
    if (counts_rounds(interpreter))
        state->core = save_as(cache, interpreter, false);
    return state;
}

ThreadState *state_first(StateCache *cache, const ThreadIdentity *thread)
{
    GPtrArray *known = cache->first_states;
    if (thread->id >= known->len)
        g_ptr_array_set_size(known, (int)thread->id + 1);
    if (!known->pdata[thread->id] && thread->id) {
        interpreter_reset(&cache->interpreter, thread->id);
        interpreter_run(&cache->interpreter);
    }
    if (!known->pdata[thread->id])
        known->pdata[thread->id] =
            save(cache, thread->id ? &cache->interpreter : &cache->prologue->interpreter);
    return known->pdata[thread->id];
}

ThreadState *state_interpret(StateCache *cache, ThreadState *state, const Datum *answer,
                             unsigned variant)
{
    Interpreter *interpreter = &cache->interpreter;
    snapshot_read(interpreter, state->words);
    interpreter->has_answer = true;
    interpreter->answer = answer ? *answer : (Datum){0};
    interpreter->variant = variant;
    StateStep *step = ARENA_NEW(cache->arena, StateStep, 1);
    *step = (StateStep){state->steps, NULL, variant, interpreter->answer};
    interpreter_run(interpreter);
    step->next = save(cache, interpreter);
    state->steps = step;
    cache->bytes += sizeof *step;
    return step->next;
}

size_t state_cache_bytes(const StateCache *cache)
{
    return cache->bytes;
}

void state_mark(ThreadState *state)
{
    if (state)
        state->is_marked = state->core->is_marked = true;
}

static gboolean sweep_state(void *key, void *value, void *context)
{
    ThreadState *state = key;
    bool is_kept = state->is_marked;
    (void)value, (void)context;
    if (is_kept)
        snapshot_mark_contents(state->words);
    state->is_marked = false;
    state->steps = NULL;
    return !is_kept;
}

static gboolean sweep_contents(void *key, void *value, void *context)
{
    Contents *contents = key;
    bool is_kept = contents->is_marked;
    (void)value, (void)context;
    contents->is_marked = false;
    return !is_kept;
}

void state_cache_sweep(StateCache *cache)
{
    for (unsigned i = 0; i < cache->first_states->len; i++)
        state_mark(cache->first_states->pdata[i]);
    g_hash_table_foreach_remove(cache->states, sweep_state, NULL);
    g_hash_table_foreach_remove(cache->contents, sweep_contents, NULL);
    arena_free(cache->arena);
    cache->arena = arena_new();
    cache->bytes = 0;
}

GArray *state_stack(StateCache *cache, const ThreadState *state)
{
    GArray *stack = g_array_new(false, false, sizeof(StackLine));
    snapshot_read(&cache->interpreter, state->words);
    for (unsigned i = cache->interpreter.frames->len; i-- > 0;) {
        const CallFrame *frame = &g_array_index(cache->interpreter.frames, CallFrame, i);
        StackLine line = {frame->function->name, frame->op->line};
        g_array_append_val(stack, line);
    }
    return stack;
}
