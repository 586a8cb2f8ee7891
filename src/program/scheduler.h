/* scheduler.h: which threads are sure to keep running. After Sorensen et al., "Specifying and
 * testing GPU workgroup progress models", OOPSLA 2021. */
#pragma once

typedef enum {
    /* All. */
    SCHEDULER_FAIR,
    /* Occupancy-bound execution: those that have taken a step. */
    SCHEDULER_OBE,
    /* The unfinished one with the lowest index. */
    SCHEDULER_HSA,
} Scheduler;
