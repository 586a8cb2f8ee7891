/* launch.h: a grid of threads that all run one kernel, on one device.
 *
 * A thread's index counts through its group first, with x the fastest dimension. */
#pragma once

#include "program/scheduler.h"
#include "program/vocabulary.h"

/* That of C; RED, on PTX's reductions; and KERNEL, which no event has, for a model to try. */
extern const Vocabulary kernel_vocabulary;

enum { LAUNCH_DIMENSIONS = 3 };

typedef enum { KERNEL_CUDA, KERNEL_HIP, KERNEL_OPENCL, KERNEL_PTX } KernelLanguage;

typedef struct {
    unsigned groups[LAUNCH_DIMENSIONS];
    unsigned threads[LAUNCH_DIMENSIONS];
    /* How many groups along x make a cluster, and how many threads a wavefront. */
    unsigned cluster_groups;
    unsigned wavefront_threads;
    /* It schedules whole clusters, whose threads are fair. */
    Scheduler scheduler;
    /* The compiler sets these two. The first holds all the threads that any barrier brings
     * together. */
    Scope widest_barrier;
    KernelLanguage language;
} Launch;

/* Threads with consecutive indices. */
typedef struct {
    unsigned first;
    unsigned count;
} ThreadRange;

unsigned launch_group_size(const Launch *launch);
unsigned launch_group_count(const Launch *launch);
/* The instance of the scope that holds the thread. */
ThreadRange launch_range(const Launch *launch, unsigned index, Scope scope);
Placement launch_placement(const Launch *launch, unsigned index);

/* A thread that is no part of the grid starts it, and has the id 0. */
static inline unsigned launch_index_of(unsigned thread_id)
{
    return thread_id - 1;
}

/* How the user asks for a kernel to be run. */
typedef struct {
    /* Its cluster is 0 for whatever the kernel declares. */
    Launch launch;
    /* NULL if the file has just one. */
    const char *kernel;
    /* Each is "NAME=VALUE". NULL-terminated, or NULL. */
    const char *const *arguments;
    /* The size of dynamic shared memory, or 0 for the limit. */
    unsigned shared_bytes;
} LaunchRequest;
