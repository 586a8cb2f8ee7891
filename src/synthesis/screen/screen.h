/* screen.h: rules out most programs of a space, so that Z3 is asked about the rest alone.
 *
 * Z3 needs millions of conflicts to show that no program of six steps is an example. But where
 * every axiom of the forbidding model is about a cycle, an execution that breaks one does so within
 * a strongly connected component, and there are only some 25,000 shapes that a coherent component
 * of six steps can have. For each, both models are evaluated at once on all the operations that fit
 * it. A shape is ruled out if the allowing model must forbid it whenever the other may.
 *
 * Nothing is assumed of the models. What the screen needs of them it reads from their definitions,
 * or checks: see traits.h. */
#pragma once

#include "synthesis/outline.h"

typedef struct Screen Screen;

/* Borrows `space`. */
Screen *screen_new(const ProgramSpace *space);
void screen_free(Screen *screen);

/* False at the deadline; a later call goes on. */
bool screen_run(Screen *screen, gint64 deadline);
/* These are for a screen that has run. Of Outline; and whether every example fits one of those. */
const GArray *screen_outlines(const Screen *screen);
bool screen_is_complete(const Screen *screen);
