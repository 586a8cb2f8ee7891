/* arena.h: many small allocations that are freed together. Not thread-safe. */
#pragma once

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* The memory is zeroed. */
void *arena_alloc(Arena *arena, size_t bytes);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

const char *arena_strndup(Arena *arena, const char *text, size_t length);
const char *arena_strdup(Arena *arena, const char *text);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
