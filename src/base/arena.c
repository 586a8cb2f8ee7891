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

/* Returns the length, or `size` if the text does not fit or the format has more than %s and %u. */
static size_t format_name(char *text, size_t size, const char *format, va_list arguments)
{
    size_t length = 0;
    for (; *format && length < size; format++) {
        char digits[sizeof "4294967295"] = "";
        char *first = digits + sizeof digits - 1;
        const char *part = first;
        if (*format != '%') {
            text[length++] = *format;
        } else if (*++format == 's') {
            part = va_arg(arguments, const char *);
        } else if (*format == 'u') {
            for (unsigned rest = va_arg(arguments, unsigned); rest > 0 || !*first; rest /= 10)
                *--first = (char)('0' + rest % 10);
            part = first;
        } else {
            part = NULL;
        }
        if (!part)
            return size;
        while (*part && length < size)
            text[length++] = *part++;
    }
    return length;
}

/* Each mention of a register makes a name such as "0:r1", for which the C library takes ten times
 * as long as format_name. */
const char *arena_printf(Arena *arena, const char *format, ...)
{
    char name[64];
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_name(name, sizeof name, format, arguments);
    va_end(arguments);
    if (length < sizeof name)
        return arena_strndup(arena, name, length);
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
