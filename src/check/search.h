/* search.h: answer queries on one graph under one model, with whichever engine suits. */
#pragma once

#include "eval/query.h"

typedef enum { ENGINE_AUTO, ENGINE_SMT, ENGINE_DIRECT } Engine;

/* Keeps its encoding between queries. For use on the thread that made it. */
typedef struct Search Search;

/* Borrows both. The graph's pool must gain no terms from now on. */
Search *search_new(const Graph *graph, const Model *model, Engine engine);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* Every execution that Z3 finds is replayed by the evaluator before `found` sees it. */
SearchStatus search_run(Search *search, const Query *query, GError **error);
