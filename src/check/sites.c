#include "check/sites.h"

#include <string.h>

/* Each list ends at ORDER_NONE. */
static const Ordering legal_orderings[][ORDER_COUNT] = {
    [SITE_LOAD] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_SEQ_CST},
    [SITE_STORE] = {ORDER_MONOTONIC, ORDER_RELEASE, ORDER_SEQ_CST},
    [SITE_RMW] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
    [SITE_CMPXCHG] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
    [SITE_FENCE] = {ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
};

static SiteKind kind_of(const Instr *instr)
{
    switch (instr->kind) {
    case INSTR_LOAD:
        return SITE_LOAD;
    case INSTR_STORE:
        return SITE_STORE;
    case INSTR_RMW:
        return instr->failure_ordering == ORDER_NONE ? SITE_RMW : SITE_CMPXCHG;
    default:
        return SITE_FENCE;
    }
}

static void list_options(Arena *arena, Site *site, bool varies_scopes)
{
    const SiteOption written = {site->instr->ordering, site->instr->failure_ordering,
                                site->instr->scope};
    SiteOption *options = ARENA_NEW(arena, SiteOption, ORDER_COUNT * ORDER_COUNT * SCOPE_COUNT);
    bool is_cmpxchg = site->kind == SITE_CMPXCHG;
    Scope widest = varies_scopes ? SCOPE_SYSTEM : written.scope;
    for (const Ordering *ordering = legal_orderings[site->kind]; *ordering; ordering++) {
        const Ordering *failure = legal_orderings[SITE_LOAD];
        do {
            for (Scope scope = varies_scopes ? SCOPE_SINGLETHREAD : widest; scope <= widest;
                 scope++)
                options[site->option_count++] =
                    (SiteOption){*ordering, is_cmpxchg ? *failure : ORDER_NONE, scope};
        } while (is_cmpxchg && *++failure);
    }
    options[site->option_count] = written;
    while (memcmp(&options[site->written], &written, sizeof written) != 0)
        site->written++;
    site->options = options;
}

static int compare_sites(const void *left, const void *right)
{
    return (int)(*(const Instr *const *)left)->site - (int)(*(const Instr *const *)right)->site;
}

/* The first instruction of each site. */
static GPtrArray *site_instructions(const Thread *thread)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < thread->instructions->len; i++) {
        Instr *instr = thread->instructions->pdata[i];
        if (instr->site > 0 && ordering_is_atomic(instr->ordering) &&
            g_hash_table_add(seen, GUINT_TO_POINTER(instr->site)))
            g_ptr_array_add(firsts, instr);
    }
    g_ptr_array_sort(firsts, compare_sites);
    return firsts;
}

static bool check_names(const Program *program, const char *const *names, GPtrArray *known,
                        GError **error)
{
    const char *path = program->source ? program->source->path : NULL;
    if (known->len == 0)
        return fail_in(error, ERROR_INPUT, path,
                       "there is nothing to vary: a sweep takes an LLVM IR, C or OpenCL test with "
                       "atomic operations or fences");
    g_ptr_array_add(known, NULL);
    for (; names && *names; names++) {
        if (g_strv_contains((const char *const *)known->pdata, *names))
            continue;
        g_autofree char *list = g_strjoinv(", ", (char **)known->pdata);
        return fail_in(error, ERROR_INPUT, path, "there is no site '%s'; the sites are %s", *names,
                       list);
    }
    return true;
}

bool sites_find(Arena *arena, const Program *program, const char *const *names, bool varies_scopes,
                Sites *sites, GError **error)
{
    size_t most = 0;
    for (unsigned i = 0; i < program->threads->len; i++)
        most += program_thread(program, i)->instructions->len;
    *sites = (Sites){ARENA_NEW(arena, Site, most), ARENA_NEW(arena, VariedSite, most),
                     .varies_scopes = varies_scopes};
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (unsigned thread = 0; thread < program->threads->len; thread++) {
        g_autoptr(GPtrArray) firsts = site_instructions(program_thread(program, thread));
        for (unsigned i = 0; i < firsts->len; i++) {
            const Instr *instr = firsts->pdata[i];
            const char *name = arena_printf(arena, "P%u.%u", thread, instr->site - 1);
            g_ptr_array_add(known, (char *)name);
            if (names && !g_strv_contains(names, name))
                continue;
            Site *site = &sites->items[sites->count];
            *site = (Site){name, kind_of(instr), instr};
            list_options(arena, site, varies_scopes);
            sites->varied[sites->count++] = (VariedSite){
                thread, instr->site, site->options, MAX(site->option_count, site->written + 1)};
        }
    }
    return check_names(program, names, known, error);
}

double sites_combinations(const Sites *sites)
{
    double count = 1;
    for (unsigned i = 0; i < sites->count; i++)
        count *= sites->items[i].option_count;
    return count;
}

void sites_choice_at(const Sites *sites, size_t cell, unsigned *choice)
{
    for (unsigned i = sites->count; i-- > 0; cell /= sites->items[i].option_count)
        choice[i] = (unsigned)(cell % sites->items[i].option_count);
}

size_t sites_cell_of(const Sites *sites, const unsigned *choice)
{
    size_t cell = 0;
    for (unsigned i = 0; i < sites->count; i++)
        cell = cell * sites->items[i].option_count + choice[i];
    return cell;
}

bool site_option_at_least(const Site *site, unsigned option, unsigned other)
{
    const SiteOption *strong = &site->options[option];
    const SiteOption *weak = &site->options[other];
    return ordering_at_least(strong->ordering, weak->ordering) &&
           ordering_at_least(strong->failure_ordering, weak->failure_ordering) &&
           strong->scope >= weak->scope;
}

bool sites_choice_at_least(const Sites *sites, const unsigned *choice, const unsigned *other)
{
    for (unsigned i = 0; i < sites->count; i++) {
        if (!site_option_at_least(&sites->items[i], choice[i], other[i]))
            return false;
    }
    return true;
}

char *sites_option_name(const Sites *sites, unsigned site, unsigned option)
{
    const SiteOption *chosen = &sites->items[site].options[option];
    GString *name = g_string_new(ordering_name(chosen->ordering));
    if (chosen->failure_ordering != ORDER_NONE)
        g_string_append_printf(name, "/%s", ordering_name(chosen->failure_ordering));
    if (sites->varies_scopes)
        g_string_append_printf(name, "@%s", scope_name(chosen->scope));
    return g_string_free(name, FALSE);
}
