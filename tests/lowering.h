/* lowering.h: judges lowerings that tests give as text. */
#pragma once

#include "gate/judge.h"
#include "suite.h"

/* A judge, and what it was last asked about. */
typedef struct {
    JudgeOptions options;
    ModelLibrary *models;
    Judge *judge;
    IrModule *module;
    Lowered *lowered;
    Subject subject;
} Bench;

/* The unroll bound is 2 and the time-out ample, unless `options` sets them. */
Bench *bench_new(const char *target, JudgeOptions options);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

/* Judges the first function of the module `ir`. */
Judgement *bench_judge(Bench *bench, const char *ir, const char *output, bool is_inline);
