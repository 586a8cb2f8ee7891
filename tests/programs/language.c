// verify => 0 no fault, in 1 execution
#include "common.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    long parts[5];
} Large;

_Thread_local int own = 7;
pthread_key_t key;
atomic_int destroyed;
int constructed;
_Atomic Large large;

__attribute__((constructor)) static void construct(void)
{
    constructed = 1;
}

static long sum_of(Large by_value, int count, ...)
{
    va_list rest;
    va_start(rest, count);
    for (int i = 0; i < count; i++)
        by_value.parts[0] += va_arg(rest, int);
    va_end(rest);
    return by_value.parts[0];
}

static unsigned factorial(unsigned n)
{
    return n ? n * factorial(n - 1) : 1;
}

static void destroy(void *value)
{
    free(value);
    destroyed++;
}

void *work(void *place)
{
    own += 1;
    errno = 3;
    pthread_setspecific(key, strdup("text"));
    atomic_store(&large, ((Large){{1, 2, 3, 4, 5}}));
    printf("%d\n", own);
    assert(own == 8);
    pthread_exit(NULL);
}

int main(int argc, char **argv)
{
    pthread_key_create(&key, destroy);
    RUN(work);
    Large copy = atomic_load(&large);
    int *grown = realloc(calloc(2, sizeof(int)), 3 * sizeof(int));
    int lengths[argc + 1];
    lengths[1] = grown[1];
    assert(own == 7 && !errno && constructed && destroyed == 1 && !lengths[1] && !argv[argc]);
    assert(sum_of(copy, 2, 10, -3) == 8 && copy.parts[0] == 1 && factorial(5) == 120);
    assert((int)(argc * 2.5) == 2 && __builtin_popcount(own) == 3 && -own / 2 == -3);
    assert((unsigned __int128)own << 100 >> 101 == 3 &&
           __builtin_add_overflow(own, INT32_MAX, grown));
    char text[12];
    assert(snprintf(text, sizeof text, "%s %d%% %lx!", "at", -12, 0xbeefUL) == 13 &&
           !strcmp(text, "at -12% bee"));
    fprintf(stderr, "done\n");
}
