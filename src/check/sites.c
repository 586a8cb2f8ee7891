#include "check/sites.h"

#include "lang/c/linux/linux.h"

#include <string.h>

/* Each list ends at ORDER_NONE. */
static const Ordering legal_orderings[][ORDER_COUNT] = {
    [SITE_LOAD] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_SEQ_CST},
    [SITE_STORE] = {ORDER_MONOTONIC, ORDER_RELEASE, ORDER_SEQ_CST},
    [SITE_RMW] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
    [SITE_CMPXCHG] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
    [SITE_FENCE] = {ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST},
};

/* A cmpxchg of the kernel's has one ordering. For what each stands for, see linux_mapping. */
static const Ordering kernel_orderings[][ORDER_COUNT] = {
    [SITE_LOAD] = {ORDER_MONOTONIC, ORDER_ACQUIRE},
    [SITE_STORE] = {ORDER_MONOTONIC, ORDER_RELEASE},
    [SITE_RMW] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_SEQ_CST},
    [SITE_FENCE] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_SEQ_CST},
};

const Ordering *site_orderings(SiteKind kind)
{
    return legal_orderings[kind];
}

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

static void list_options(Arena *arena, Site *site, const Sites *sites)
{
    bool varies_scopes = sites->varies_scopes;
    const SiteOption written = {site->instr->ordering, site->instr->failure_ordering,
                                site->instr->scope};
    SiteOption *options = ARENA_NEW(arena, SiteOption, ORDER_COUNT * ORDER_COUNT * SCOPE_COUNT);
    bool is_cmpxchg = site->kind == SITE_CMPXCHG;
    Scope widest = varies_scopes ? SCOPE_SYSTEM : written.scope;
    for (const Ordering *ordering =
             (sites->is_of_kernel ? kernel_orderings : legal_orderings)[site->kind];
         *ordering; ordering++) {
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
    if (known->len == 0 && program->vocabulary == &linux_vocabulary)
        return fail_in(error, ERROR_INPUT, path,
                       "there is nothing to vary: a sweep needs marked accesses or barriers, and "
                       "from a def file only those under the variant lkmmv2");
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

/* A site of one thread, before any are tied. */
typedef struct {
    const char *name;
    SitePlace place;
    const Instr *instr;
    bool is_taken;
} Candidate;

/* One piece of text may stand for several operations, if it is a macro. */
static bool is_same_text(const Instr *left, const Instr *right)
{
    return left->position.source && left->position.source == right->position.source &&
           left->position.offset == right->position.offset && kind_of(left) == kind_of(right) &&
           left->ordering == right->ordering && left->failure_ordering == right->failure_ordering &&
           left->scope == right->scope;
}

/* Adds the first candidate, with those of the others that are tied to it, if any is asked for. */
static void add_site(Arena *arena, Candidate *first, const Candidate *end,
                     const SiteRequest *request, Sites *sites)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(SitePlace));
    bool is_wanted = !request->names;
    for (Candidate *each = first; each < (request->ties_copies ? end : first + 1); each++) {
        if (each != first && !is_same_text(first->instr, each->instr))
            continue;
        each->is_taken = true;
        is_wanted = is_wanted || g_strv_contains(request->names, each->name);
        g_array_append_val(found, each->place);
    }
    if (!is_wanted)
        return;
    SitePlace *places = ARENA_NEW(arena, SitePlace, found->len);
    memcpy(places, found->data, found->len * sizeof *places);
    Site *site = &sites->items[sites->count];
    *site = (Site){first->name, kind_of(first->instr), first->instr};
    list_options(arena, site, sites);
    sites->varied[sites->count++] =
        (VariedSite){places, found->len, site->options, MAX(site->option_count, site->written + 1)};
}

bool sites_find(Arena *arena, const Program *program, const SiteRequest *request, Sites *sites,
                GError **error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (unsigned thread = 0; thread < program->threads->len; thread++) {
        g_autoptr(GPtrArray) firsts = site_instructions(program_thread(program, thread));
        for (unsigned i = 0; i < firsts->len; i++) {
            const Instr *instr = firsts->pdata[i];
            const char *name = arena_printf(arena, "P%u.%u", thread, instr->site - 1);
            g_ptr_array_add(known, (char *)name);
            Candidate candidate = {name, {thread, instr->site}, instr};
            g_array_append_val(candidates, candidate);
        }
    }
    *sites = (Sites){ARENA_NEW(arena, Site, candidates->len),
                     ARENA_NEW(arena, VariedSite, candidates->len),
                     .varies_scopes = request->varies_scopes,
                     .is_of_kernel = program->vocabulary == &linux_vocabulary};
    if (sites->is_of_kernel && sites->varies_scopes)
        return fail_in(error, ERROR_INPUT, program->source->path,
                       "the Linux kernel has no scopes for --scopes to vary");
    Candidate *all = (Candidate *)candidates->data;
    for (unsigned i = 0; i < candidates->len; i++) {
        if (!all[i].is_taken)
            add_site(arena, &all[i], all + candidates->len, request, sites);
    }
    return check_names(program, request->names, known, error);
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

const char *sites_ordering_name(const Sites *sites, unsigned site, Ordering ordering)
{
    if (sites->is_of_kernel) {
        Role role = sites->items[site].kind == SITE_FENCE ? ROLE_FENCE : ROLE_LOAD;
        Tag tag =
            linux_mapping.map(&(SourceEvent){role, ordering, .tags = &(TagSet){0}}).tags.tags[0];
        g_autofree char *name = g_ascii_strdown(g_quark_to_string(tag), -1);
        return g_intern_string(name);
    }
    return sites->has_c_names ? ordering_name_in_c(ordering) : ordering_name(ordering);
}

char *sites_option_name(const Sites *sites, unsigned site, unsigned option)
{
    const SiteOption *chosen = &sites->items[site].options[option];
    GString *name = g_string_new(sites_ordering_name(sites, site, chosen->ordering));
    if (chosen->failure_ordering != ORDER_NONE)
        g_string_append_printf(name, "/%s",
                               sites_ordering_name(sites, site, chosen->failure_ordering));
    if (sites->varies_scopes)
        g_string_append_printf(name, "@%s", scope_name(chosen->scope));
    return g_string_free(name, FALSE);
}
