/* engine.h: the engine that has Z3 choose rf, co and the values. */
#pragma once

#include "eval/query.h"

/* The graph and the model are encoded once, by the first query. For use on one thread. */
typedef struct SmtEngine SmtEngine;

/* Borrows both. */
SmtEngine *smt_engine_new(const Graph *graph, const Model *model);
void smt_engine_free(SmtEngine *engine);

/* Every witness is replayed, and a disagreement is ERROR_INTERNAL. */
SearchStatus smt_engine_run(SmtEngine *engine, const Query *query, Found *found, GError **error);

/* Of the Z3 in use. */
const char *smt_version(void);
