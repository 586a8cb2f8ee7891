#include "base/arena.h"

#include "base/format.h"

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Memory is zeroed a little ahead, so that a small allocation needs no call, and a small arena
 * touches little of its block. */
enum { BLOCK_BYTES = 16 << 10, ZEROED_AHEAD = 512, MAX_SPARE_BLOCKS = 32 };

/* AddressSanitizer sees a use after free only if the block really is freed. */
#ifdef __SANITIZE_ADDRESS__
enum { KEEPS_SPARES = 0 };
#else
enum { KEEPS_SPARES = 1 };
#endif

typedef struct Block {
    struct Block *previous;
    size_t bytes;
    max_align_t memory[];
} Block;

/* It lies in its own first block. */
struct Arena {
    Block *blocks;
    char *free;
    char *zeroed_end;
    char *end;
};

/* A small test makes a dozen arenas, and malloc is slow to hand out blocks of this size, so each
 * thread keeps some. */
typedef struct {
    Block *blocks[MAX_SPARE_BLOCKS];
    unsigned count;
} Spares;

static void spares_free(void *data)
{
    Spares *spares = data;
    while (spares->count > 0)
        g_free(spares->blocks[--spares->count]);
    g_free(spares);
}

static Spares *own_spares(void)
{
    static GPrivate key = G_PRIVATE_INIT(spares_free);
    Spares *spares = g_private_get(&key);
    if (!spares)
        g_private_set(&key, spares = g_new0(Spares, 1));
    return spares;
}

static char *add_block(Arena *arena, size_t bytes)
{
    Spares *spares = own_spares();
    Block *block = bytes == BLOCK_BYTES && spares->count > 0 ? spares->blocks[--spares->count]
                                                             : g_malloc(sizeof(Block) + bytes);
    *block = (Block){arena->blocks, bytes};
    arena->blocks = block;
    return (char *)block->memory;
}

Arena *arena_new(void)
{
    Arena first = {0};
    Arena *arena = arena_alloc(&first, sizeof first);
    *arena = first;
    return arena;
}

void arena_free(Arena *arena)
{
    Spares *spares = own_spares();
    for (Block *block = arena ? arena->blocks : NULL, *previous; block; block = previous) {
        previous = block->previous;
        if (KEEPS_SPARES && block->bytes == BLOCK_BYTES && spares->count < MAX_SPARE_BLOCKS)
            spares->blocks[spares->count++] = block;
        else
            g_free(block);
    }
}

G_NO_INLINE static void *allocate_and_zero(Arena *arena, size_t bytes)
{
    if (bytes > (uintptr_t)arena->end - (uintptr_t)arena->free) {
        if (bytes > BLOCK_BYTES / 2)
            return memset(add_block(arena, bytes), 0, bytes);
        arena->free = arena->zeroed_end = add_block(arena, BLOCK_BYTES);
        arena->end = arena->free + BLOCK_BYTES;
    }
    void *memory = arena->free;
    arena->free += bytes;
    char *zeroed_end = arena->free + MIN(ZEROED_AHEAD, arena->end - arena->free);
    memset(arena->zeroed_end, 0, (size_t)(zeroed_end - arena->zeroed_end));
    arena->zeroed_end = zeroed_end;
    return memory;
}

void *arena_alloc(Arena *arena, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (bytes > (uintptr_t)arena->zeroed_end - (uintptr_t)arena->free)
        return allocate_and_zero(arena, bytes);
    void *memory = arena->free;
    arena->free += bytes;
    return memory;
}

const char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

const char *arena_strdup(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    char name[64];
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_simply(name, sizeof name, format, arguments);
    va_end(arguments);
    if (length < sizeof name)
        return arena_strndup(arena, name, length);
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
