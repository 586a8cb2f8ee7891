/* A thread's state as words. Only live registers are among them, so two rounds of a wait that
 * differ in nothing that matters give the same words. */
#include "explore/run/interpreter.h"

#include <string.h>

enum { OWNED_WORDS = 3 };
/* Stands before a Datum that is more than a word. */
#define WIDE_DATUM UINT64_C(0x8000000000000001)

static guint hash_contents(const void *contents)
{
    return (guint)((const Contents *)contents)->hash;
}

static gboolean contents_equal(const void *left, const void *right)
{
    const Contents *one = left, *other = right;
    return one->length == other->length && memcmp(one->bytes, other->bytes, one->length) == 0;
}

GHashTable *contents_table_new(void)
{
    return g_hash_table_new_full(hash_contents, contents_equal, g_free, NULL);
}

static Contents *save_contents(GHashTable *table, const Owned *owned, size_t *added_bytes)
{
    uint64_t length = 2 * owned->allocation->bytes;
    Contents *contents = g_malloc(sizeof(Contents) + length);
    *contents = (Contents){.length = length};
    memcpy(contents->bytes, owned->changed, length);
    for (uint64_t i = 0; i < length; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, contents->bytes + i, MIN(sizeof word, length - i));
        contents->hash = hash_step(contents->hash + 1, word);
    }
    Contents *known = g_hash_table_lookup(table, contents);
    if (known) {
        g_free(contents);
        return known;
    }
    g_hash_table_add(table, contents);
    *added_bytes += sizeof(Contents) + length;
    return contents;
}

static void put(GArray *words, uint64_t word)
{
    g_array_append_val(words, word);
}

static void put_bytes(GArray *words, const void *bytes, size_t length)
{
    unsigned first = words->len;
    g_array_set_size(words, first + (unsigned)(length / sizeof(uint64_t)));
    put(words, 0);
    memcpy(&g_array_index(words, uint64_t, first), bytes, length);
}

static const uint64_t *take_bytes(const uint64_t *words, void *bytes, size_t length)
{
    memcpy(bytes, words, length);
    return words + length / sizeof(uint64_t) + 1;
}

static void put_frame(const Interpreter *interpreter, const CallFrame *frame, bool has_counters,
                      GArray *words)
{
    const CodeFunction *function = frame->function;
    put(words, (uintptr_t)function);
    put(words, (uintptr_t)frame->op);
    put(words, frame->variadic);
    for (unsigned i = 0; i < frame->op->live_count; i++) {
        unsigned index = frame->op->live[i];
        Datum value = g_array_index(interpreter->registers, Datum, frame->base + index);
        if (!has_counters && index - function->parameter_count < function->loop_count)
            value = (Datum){0};
        bool is_wide = value.undefined || value.bits > UINT64_MAX || value.bits == WIDE_DATUM;
        put(words, is_wide ? WIDE_DATUM : (uint64_t)value.bits);
        if (is_wide)
            put_bytes(words, &value, sizeof value);
    }
}

void snapshot_write(const Interpreter *interpreter, GHashTable *contents, bool has_counters,
                    GArray *words, size_t *added_bytes)
{
    static const AccessProgress none;
    put(words, interpreter->owned->len);
    for (unsigned i = 0; i < interpreter->owned->len; i++) {
        const Owned *owned = &g_array_index(interpreter->owned, Owned, i);
        put(words, (uintptr_t)owned->allocation);
        put(words, owned->depth);
        if (owned->changed && !contents)
            put_bytes(words, owned->changed, 2 * owned->allocation->bytes);
        else
            put(words, (uintptr_t)(owned->changed ? save_contents(contents, owned, added_bytes)
                                                  : owned->saved));
    }
    put(words, interpreter->thread);
    put(words, (uint64_t)interpreter->allocation_count << 32 | interpreter->child_count);
    bool has_progress = memcmp(&interpreter->progress, &none, sizeof none) != 0;
    bool has_postponement = interpreter->postponement.phase != POSTPONED_NOTHING;
    put(words, interpreter->frames->len << 2 | has_postponement << 1 | has_progress);
    if (has_progress)
        put_bytes(words, &interpreter->progress, sizeof none);
    if (has_postponement)
        put_bytes(words, &interpreter->postponement, sizeof(Postponement));
    for (unsigned i = 0; i < interpreter->frames->len; i++)
        put_frame(interpreter, &g_array_index(interpreter->frames, CallFrame, i), has_counters,
                  words);
}

void snapshot_read(Interpreter *interpreter, const uint64_t *words)
{
    uint64_t owned_count = *words++;
    interpreter_reset(interpreter, (unsigned)words[owned_count * OWNED_WORDS]);
    for (; owned_count > 0; owned_count--, words += OWNED_WORDS) {
        Owned owned = {(Allocation *)words[0], (Contents *)words[2], NULL, (unsigned)words[1]};
        g_array_append_val(interpreter->owned, owned);
    }
    interpreter->allocation_count = (unsigned)(words[1] >> 32);
    interpreter->child_count = (unsigned)words[1];
    uint64_t frame_count = words[2] >> 2;
    bool has_postponement = words[2] & 2;
    words = words[2] & 1 ? take_bytes(words + 3, &interpreter->progress, sizeof(AccessProgress))
                         : words + 3;
    if (has_postponement)
        words = take_bytes(words, &interpreter->postponement, sizeof(Postponement));
    for (; frame_count > 0; frame_count--) {
        CallFrame *frame = interpreter_push(interpreter, (const CodeFunction *)*words++);
        frame->op = (const CodeOp *)*words++;
        frame->variadic = *words++;
        for (unsigned i = 0; i < frame->op->live_count; i++) {
            Datum *value =
                &g_array_index(interpreter->registers, Datum, frame->base + frame->op->live[i]);
            *value = (Datum){*words++};
            if (value->bits == WIDE_DATUM)
                words = take_bytes(words, value, sizeof *value);
        }
    }
}

void snapshot_mark_contents(const uint64_t *words)
{
    for (uint64_t i = 1; i <= words[0]; i++) {
        Contents *contents = (Contents *)words[i * OWNED_WORDS];
        if (contents)
            contents->is_marked = true;
    }
}
