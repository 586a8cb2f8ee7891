#include "verify/weakest.h"

#include "verify/kernel_fault.h"

typedef struct {
    Verification *verification;
    WeakestOrderings *result;
    bool varies_scopes;
    GError *error;
    /* Of BufferingRace: those of the last safe choice, or NULL. */
    GArray *buffering_races;
} Descent;

static void choose(const Rewriting *rewriting)
{
    LineSite *site = (LineSite *)rewriting->site;
    site->chosen = rewriting->ordering;
    site->chosen_failure = rewriting->failure_ordering;
}

static bool must_stop(const Descent *descent)
{
    return descent->error || descent->result->status == VERIFIED_TIMED_OUT;
}

/* Executions with load buffering are not all explored, so a choice that lets in more of them is not
 * known to be safe. */
static bool adds_load_buffering(const Descent *descent)
{
    const GArray *races = descent->verification->buffering_races;
    for (unsigned i = 0; descent->buffering_races && i < races->len; i++) {
        if (!buffering_races_have(descent->buffering_races,
                                  &g_array_index(races, BufferingRace, i)))
            return true;
    }
    return false;
}

static bool is_safe(Descent *descent)
{
    const Verification *verification = descent->verification;
    if (must_stop(descent))
        return false;
    descent->result->trials++;
    bool is_explored = verification_explore(descent->verification, &descent->error);
    /* A weaker choice that leads to something unsupported is not known to be safe. */
    if (!is_explored && verification->exploration.finding && descent->result->is_safe)
        g_clear_error(&descent->error);
    if (!is_explored || verification->exploration.finding || adds_load_buffering(descent))
        return false;
    /* A choice that can only be explored in part is no improvement on one that was explored whole.
     */
    if (verification->status == VERIFIED_BOUNDED && descent->result->is_safe &&
        descent->result->status == VERIFIED_COMPLETE)
        return false;
    descent->result->status = verification->status;
    descent->result->cut = verification->exploration.cut;
    if (verification->status == VERIFIED_TIMED_OUT)
        return false;
    g_clear_pointer(&descent->buffering_races, g_array_unref);
    descent->buffering_races = g_array_ref(verification->buffering_races);
    return true;
}

/* A faulty run stops early, so it may not have reached every site. */
static bool is_safe_at_strongest(Descent *descent)
{
    const GPtrArray *sites = registry_sites(descent->verification->registry);
    for (unsigned known = 0; known < sites->len && !must_stop(descent);) {
        for (; known < sites->len; known++) {
            g_autoptr(GArray) options = site_rewritings(sites->pdata[known]);
            choose(&g_array_index(options, Rewriting, options->len - 1));
            LineSite *site = sites->pdata[known];
            site->chosen_scope =
                descent->varies_scopes ? MAX(site->written_scope, SCOPE_AGENT) : SCOPE_NONE;
        }
        if (is_safe(descent))
            return true;
    }
    return false;
}

/* Keeps the option if it is weaker than the site is now, and safe. */
static bool try_option(Descent *descent, const Rewriting *option)
{
    const Rewriting now = site_as_run(option->site);
    Ordering chosen = option->site->chosen;
    if (!rewriting_at_least(&now, option) || rewriting_at_least(option, &now))
        return false;
    choose(option);
    if (is_safe(descent))
        return true;
    choose(&(Rewriting){now.site, chosen, now.failure_ordering});
    return false;
}

static bool narrow(Descent *descent, LineSite *site)
{
    const Scope chosen = site->chosen_scope, now = site_scope(site);
    for (site->chosen_scope = SCOPE_WORKGROUP; site->chosen_scope < now; site->chosen_scope++) {
        if (scope_is_worth_trying(descent->verification->code->launch, site->chosen_scope) &&
            is_safe(descent))
            return true;
    }
    site->chosen_scope = chosen;
    return false;
}

static GPtrArray *sorted_sites(const Descent *descent)
{
    GPtrArray *sites =
        g_ptr_array_copy(registry_sites(descent->verification->registry), NULL, NULL);
    g_ptr_array_sort(sites, site_compare);
    return sites;
}

static bool weaken_each(Descent *descent)
{
    g_autoptr(GPtrArray) sites = sorted_sites(descent);
    bool has_weakened = false;
    for (unsigned i = 0; i < sites->len; i++) {
        g_autoptr(GArray) options = site_rewritings(sites->pdata[i]);
        for (unsigned j = 0; j < options->len; j++)
            has_weakened |= try_option(descent, &g_array_index(options, Rewriting, j));
        has_weakened |= descent->varies_scopes && narrow(descent, sites->pdata[i]);
    }
    return has_weakened;
}

bool find_weakest_orderings(Verification *verification, bool varies_scopes,
                            WeakestOrderings *weakest, GError **error)
{
    Descent descent = {verification, weakest, varies_scopes};
    weakest->is_safe_as_written = is_safe(&descent);
    weakest->is_safe = weakest->is_safe_as_written || is_safe_at_strongest(&descent);
    /* Going back to what is written first keeps the list of changes short. */
    g_autoptr(GPtrArray) raised = sorted_sites(&descent);
    for (unsigned i = 0; weakest->is_safe && i < raised->len; i++) {
        Rewriting written = site_as_written(raised->pdata[i]);
        try_option(&descent, &written);
    }
    while (weakest->is_safe && weaken_each(&descent))
        continue;

    g_autoptr(GPtrArray) sites = sorted_sites(&descent);
    weakest->choice = g_array_new(false, false, sizeof(Rewriting));
    for (unsigned i = 0; weakest->is_safe && i < sites->len; i++) {
        Rewriting rewriting = site_as_run(sites->pdata[i]);
        rewriting.scope = varies_scopes ? site_scope(rewriting.site) : SCOPE_NONE;
        g_array_append_val(weakest->choice, rewriting);
    }
    if (descent.buffering_races) {
        g_array_unref(verification->buffering_races);
        verification->buffering_races = descent.buffering_races;
        verification->omits_load_buffering = descent.buffering_races->len;
    }
    if (descent.error) {
        g_propagate_error(error, descent.error);
        return false;
    }
    return weakest->is_safe || must_stop(&descent) || verification_run(verification, error);
}

void weakest_orderings_clear(WeakestOrderings *weakest)
{
    g_clear_pointer(&weakest->choice, g_array_unref);
}
