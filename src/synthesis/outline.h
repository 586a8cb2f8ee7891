/* outline.h: a program of a space, but for which operation or path each step is. */
#pragma once

#include "synthesis/synthesis.h"

typedef struct {
    uint8_t thread;
    bool is_call;
    /* The rest is set only for an operation. */
    bool reads;
    bool writes;
    uint8_t location;
} OutlineStep;

typedef struct {
    /* Thread by thread, in program order. */
    OutlineStep steps[MAX_EXAMPLE_STEPS];
} Outline;
