/* sites.h: the atomic operations that a sweep varies, and the ways in which each may be written. */
#pragma once

#include "graph/graph.h"

typedef enum { SITE_LOAD, SITE_STORE, SITE_RMW, SITE_CMPXCHG, SITE_FENCE } SiteKind;

/* The orderings that it may have, with none before a weaker one, and then ORDER_NONE. */
const Ordering *site_orderings(SiteKind kind);

typedef struct {
    /* "P1.0" */
    const char *name;
    SiteKind kind;
    const Instr *instr;
    /* By ordering, then failure ordering, then scope, so none comes before a weaker one. */
    const SiteOption *options;
    unsigned option_count;
    /* The option that the test has. If the sweep would not try it (`unordered`, say), it stands
     * after the others, at `option_count`. */
    unsigned written;
} Site;

typedef struct {
    Site *items;
    /* The same, for GraphOptions. */
    VariedSite *varied;
    unsigned count;
    bool varies_scopes;
    /* Orderings are named as in C, and not as in LLVM IR. Scripts rely on the latter. */
    bool has_c_names;
    /* The orderings stand for the Linux kernel's, and have its names. */
    bool is_of_kernel;
} Sites;

typedef struct {
    /* NULL-terminated; NULL is every site. */
    const char *const *names;
    bool varies_scopes;
    /* Sites that are one piece of text, in a function that several threads call, become one. It has
     * the name of the first. */
    bool ties_copies;
} SiteRequest;

/* In the order of the text. The result lives in `arena`. */
bool sites_find(Arena *arena, const Program *program, const SiteRequest *request, Sites *sites,
                GError **error);

/* How many combinations there are. It may be beyond any integer. */
double sites_combinations(const Sites *sites);
/* Combinations are numbered with the last site changing fastest. A choice is an array with an
 * option's index for each site. */
void sites_choice_at(const Sites *sites, size_t cell, unsigned *choice);
size_t sites_cell_of(const Sites *sites, const unsigned *choice);

bool site_option_at_least(const Site *site, unsigned option, unsigned other);
bool sites_choice_at_least(const Sites *sites, const unsigned *choice, const unsigned *other);
const char *sites_ordering_name(const Sites *sites, unsigned site, Ordering ordering);
/* "release", "acq_rel/acquire" or "release@agent". The caller frees it. */
char *sites_option_name(const Sites *sites, unsigned site, unsigned option);
