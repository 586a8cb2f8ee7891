// verify -- -DUSER=copies => 0 no fault
// verify -- -DUSER=frees => 1 use after free of pair#1 (allocated at
// verify -- -DUSER=overruns => 1 out of the bounds of pair#1
// verify -- -DUSER=reads_unwritten => 1 read of pair#1->spare, which is uninitialised
// verify -- -DUSER=branches => 1 a branch depends on an uninitialised value
// verify -- -DUSER=clears => 1 data race on pair#1->halves[1]
// verify -- -DUSER=dangles => 1 use after the end of local
// verify -- -DUSER=outlives => 1 use after the end of scoped
// verify -- -DUSER=calls_unknown => 2 error: 'elsewhere' is called
#include "common.h"

typedef struct {
    short halves[2];
    int spare;
    unsigned low : 3, high : 5;
    char name[6];
} Pair;

Pair *shared;
int elsewhere(void);

void *reads(void *unused)
{
    assert(shared->halves[1] == 2 && shared->low == 5 && !strcmp(shared->name, "pair"));
    return NULL;
}

void *copies(void *unused)
{
    Pair copy = *shared;
    assert(copy.halves[0] == 1 && copy.low == 5 && strlen(copy.name) == 4);
    return NULL;
}

void *frees(void *unused)
{
    free(shared);
    return NULL;
}

void *overruns(void *unused)
{
    return (void *)(intptr_t)shared[1].spare;
}

void *reads_unwritten(void *unused)
{
    return (void *)(intptr_t)shared->spare;
}

void *branches(void *unused)
{
    return shared->high ? shared : NULL;
}

void *clears(void *unused)
{
    return memset(shared, 0, sizeof shared->halves);
}

static void lend(int **place)
{
    int local = 0;
    *place = &local;
}

void *dangles(void *unused)
{
    int *borrowed;
    lend(&borrowed);
    return (void *)(intptr_t)*borrowed;
}

void *outlives(void *length)
{
    int *kept;
    {
        int scoped[(intptr_t)length];
        kept = scoped;
    }
    *kept = 1;
    return NULL;
}

void *calls_unknown(void *unused)
{
    return (void *)(intptr_t)elsewhere();
}

int main(void)
{
    Pair *pair = malloc(sizeof *pair);
    pair->halves[0] = 1;
    pair->halves[1] = 2;
    pair->low = 5;
    strcpy(pair->name, "pair");
    shared = pair;
    RUN(reads, USER);
}
