/* suspicion.h: guesses which functions a compiler will fail on next, from the words that they share
 * with those that it has failed on. A guess decides only the order in which they are compiled. */
#pragma once

#include "lang/llvm/module.h"

typedef struct Suspicion Suspicion;

/* The functions are then known by their indices. */
Suspicion *suspicion_new(const IrFunction *const *functions, unsigned count);
void suspicion_free(Suspicion *suspicion);

void suspicion_learn(Suspicion *suspicion, unsigned function, bool has_failed);
/* Puts the likeliest to fail first. */
void suspicion_sort(const Suspicion *suspicion, unsigned *functions, unsigned count);
