/* A queue of jobs from one thread to another, and a flag for work that is done once. */
#pragma once

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

enum { RING_SLOTS = 16 };

struct ring {
    unsigned pushed, popped;
    int slots[RING_SLOTS];
};

bool ring_push(struct ring *ring, int job);
bool ring_pop(struct ring *ring, int *job);

/* True for one caller alone. */
bool once_claim(int *flag);

#ifdef __cplusplus
}
#endif
