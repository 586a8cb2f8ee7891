#include "base/arena.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

enum { BLOCK_BYTES = 16 << 10 };

typedef struct Block {
    struct Block *previous;
    max_align_t memory[];
} Block;

struct Arena {
    Block *blocks;
    char *free;
    size_t free_bytes;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

void arena_free(Arena *arena)
{
    while (arena && arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        g_free(block);
    }
    g_free(arena);
}

static void *add_block(Arena *arena, size_t bytes)
{
    Block *block = g_malloc(sizeof(Block) + bytes);
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->memory;
}

void *arena_alloc(Arena *arena, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (bytes > BLOCK_BYTES / 4)
        return memset(add_block(arena, bytes), 0, bytes);
    if (bytes > arena->free_bytes) {
        arena->free = add_block(arena, BLOCK_BYTES);
        arena->free_bytes = BLOCK_BYTES;
    }
    void *memory = arena->free;
    arena->free += bytes;
    arena->free_bytes -= bytes;
    return memset(memory, 0, bytes);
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
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
