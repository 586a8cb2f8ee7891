/* scope_tree.h: the two notations that place threads in scopes. Reading fails through the
 * scanner. */
#pragma once

#include "base/scanner.h"
#include "program/program.h"

/* Reads what follows "scopes:", such as "(agent (wg P0) (wg 1 2)) (wg 3)", and places every thread
 * of the program. Each must appear once. At a level that the tree skips, a subtree is alone. */
bool scope_tree_read(Scanner *scanner, Program *program);
/* The tree for fewer than 32 threads. It names the system, agents, workgroups, and each scope that
 * has its bit in `levels`. The caller frees it. */
char *scope_tree_text(const Placement *placements, unsigned count, unsigned levels);

/* Reads a thread's heading, "P1" or "P1@cta 0,gpu 0" or "P1@wg 0, dev 0", and adds the thread,
 * which must be the next in order. A number counts within the next wider scope that the heading
 * names, so "cta 0,gpu 0" and "cta 0,gpu 1" differ. A heading that names no agent is on agent 0.
 * NULL after a failure. */
Thread *thread_heading_read(Scanner *scanner, Program *program);
