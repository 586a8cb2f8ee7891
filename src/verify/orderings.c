#include "verify/orderings.h"

#include "check/sites.h"

#include <string.h>

static SiteKind kind_of(const LineSite *site)
{
    static const SiteKind kinds[] = {[CODE_LOAD] = SITE_LOAD,
                                     [CODE_STORE] = SITE_STORE,
                                     [CODE_UPDATE] = SITE_RMW,
                                     [CODE_COMPARE_EXCHANGE] = SITE_CMPXCHG,
                                     [CODE_FENCE] = SITE_FENCE};
    return kinds[site->kind];
}

/* C11 does not let a compare-exchange fail with more than it succeeds with. */
GArray *site_rewritings(const LineSite *site)
{
    GArray *all = g_array_new(false, false, sizeof(Rewriting));
    Rewriting rewriting = {site, ORDER_MONOTONIC};
    if (site->kind == CODE_FENCE)
        g_array_append_val(all, rewriting);
    for (const Ordering *ordering = site_orderings(kind_of(site)); *ordering; ordering++) {
        rewriting.ordering = *ordering;
        if (site->kind != CODE_COMPARE_EXCHANGE)
            g_array_append_val(all, rewriting);
        for (const Ordering *failure = site_orderings(SITE_LOAD);
             site->kind == CODE_COMPARE_EXCHANGE && *failure; failure++) {
            rewriting.failure_ordering = *failure;
            if (ordering_at_least(*ordering, *failure))
                g_array_append_val(all, rewriting);
        }
    }
    return all;
}

Rewriting site_as_written(const LineSite *site)
{
    return (Rewriting){site, site->written, site->written_failure};
}

Rewriting site_as_run(const LineSite *site)
{
    return site->chosen == ORDER_NONE ? site_as_written(site)
                                      : (Rewriting){site, site->chosen, site->chosen_failure};
}

Scope site_scope(const LineSite *site)
{
    return site->chosen_scope ? site->chosen_scope : site->written_scope;
}

bool rewriting_at_least(const Rewriting *rewriting, const Rewriting *other)
{
    return ordering_at_least(rewriting->ordering, other->ordering) &&
           ordering_at_least(rewriting->failure_ordering, other->failure_ordering);
}

int site_compare(const void *left, const void *right)
{
    const LineSite *one = *(const LineSite *const *)left, *other = *(const LineSite *const *)right;
    if (one->line.file != other->line.file)
        return strcmp(one->line.file, other->line.file);
    const int differences[] = {(int)one->line.number - (int)other->line.number,
                               (int)one->kind - (int)other->kind,
                               (int)one->written - (int)other->written,
                               (int)one->written_failure - (int)other->written_failure,
                               (int)one->written_scope - (int)other->written_scope};
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++) {
        if (differences[i])
            return differences[i];
    }
    return 0;
}

const char *site_kind_name(const LineSite *site)
{
    static const char *const names[] = {[SITE_LOAD] = "load",
                                        [SITE_STORE] = "store",
                                        [SITE_RMW] = "update",
                                        [SITE_CMPXCHG] = "compare-exchange",
                                        [SITE_FENCE] = "fence"};
    return names[kind_of(site)];
}

const char *rewriting_name(Arena *arena, const Rewriting *rewriting)
{
    const char *name = ordering_name_in_c(rewriting->ordering);
    if (rewriting->site->kind == CODE_FENCE && rewriting->ordering == ORDER_MONOTONIC)
        return "none";
    return rewriting->site->kind == CODE_COMPARE_EXCHANGE
               ? arena_printf(arena, "%s/%s", name, ordering_name_in_c(rewriting->failure_ordering))
               : name;
}

bool is_cured(const Finding *finding, const bool *is_wanted, const Model *model,
              const GArray *rewritings)
{
    g_autoptr(Witness) witness = witness_new(finding, is_wanted, rewritings);
    return witness && witness_objection(witness, model);
}

GPtrArray *sites_in(const Finding *finding, const bool *is_wanted)
{
    GPtrArray *sites = g_ptr_array_new();
    for (uint32_t index = 0; index < finding->events->len; index++) {
        const LineSite *site = found_event(finding, index)->action.site;
        if (site && is_wanted[index] && !g_ptr_array_find(sites, site, NULL))
            g_ptr_array_add(sites, (LineSite *)site);
    }
    g_ptr_array_sort(sites, site_compare);
    return sites;
}

/* The strongest that is no stronger than `ceiling`, or than the site already is. */
static Rewriting raised(const LineSite *site, Ordering ceiling)
{
    g_autoptr(GArray) all = site_rewritings(site);
    Rewriting best = site_as_run(site);
    for (unsigned i = 0; i < all->len; i++) {
        const Rewriting *option = &g_array_index(all, Rewriting, i);
        if (ordering_at_least(ceiling, option->ordering) && rewriting_at_least(option, &best))
            best = *option;
    }
    return best;
}

/* Release and acquire are tried before seq_cst, which would often do but is seldom what is meant.
 */
GArray *find_missing_orderings(const Finding *finding, const bool *is_wanted, const Model *model)
{
    g_autoptr(GPtrArray) sites = sites_in(finding, is_wanted);
    GArray *cure = g_array_new(false, false, sizeof(Rewriting));
    for (Ordering ceiling = ORDER_ACQ_REL; ceiling <= ORDER_SEQ_CST && !cure->len; ceiling++) {
        for (unsigned i = 0; i < sites->len; i++) {
            Rewriting rewriting = raised(sites->pdata[i], ceiling),
                      now = site_as_run(rewriting.site);
            if (!rewriting_at_least(&now, &rewriting))
                g_array_append_val(cure, rewriting);
        }
        if (cure->len && !is_cured(finding, is_wanted, model, cure))
            g_array_set_size(cure, 0);
    }
    for (unsigned i = 0; i < cure->len;) {
        Rewriting *slot = &g_array_index(cure, Rewriting, i);
        const Rewriting enough = *slot, now = site_as_run(enough.site);
        g_autoptr(GArray) options = g_array_prepend_val(site_rewritings(now.site), now);
        for (unsigned j = 0; j < options->len; j++) {
            *slot = g_array_index(options, Rewriting, j);
            if (rewriting_at_least(slot, &now) && rewriting_at_least(&enough, slot) &&
                (rewriting_at_least(slot, &enough) || is_cured(finding, is_wanted, model, cure)))
                break;
        }
        if (rewriting_at_least(&now, slot))
            g_array_remove_index(cure, i);
        else
            i++;
    }
    return cure;
}
