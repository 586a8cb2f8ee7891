/* The registry's threads, classes, sites and loops. allocation.c has its memory. */
#include "explore/run/registry_state.h"

#include "base/limits.h"
#include "base/lock.h"

#include <string.h>

static guint hash_key(const void *data)
{
    const Key *key = data;
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(key->words); i++)
        hash = hash_step(hash, key->words[i]);
    return (guint)hash;
}

static gboolean keys_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Key)) == 0;
}

GHashTable *key_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_key, keys_equal, g_free, free_value);
}

void key_table_insert(GHashTable *table, Key key, void *value)
{
    g_hash_table_insert(table, g_memdup2(&key, sizeof key), value);
}

Registry *registry_new(const Bytecode *code)
{
    Registry *registry = g_new(Registry, 1);
    *registry = (Registry){
        .code = code,
        .lasting = arena_new(),
        .shared_sites = key_table_new(NULL),
        .layouts = key_table_new(g_free),
        .visitors = key_table_new(g_free),
        .children = key_table_new(NULL),
        .threads = g_ptr_array_new(),
        .sites_by_line = key_table_new(NULL),
        .sites = g_ptr_array_new(),
        .classes[CLASS_INITIAL] = {ROLE_STORE, ORDER_NONE},
        .classes[CLASS_UNSEEN] = {ROLE_FENCE, ORDER_NONE},
        .class_count = CLASS_UNSEEN + 1,
        .assumptions = UINT64_MAX,
        .cut_loops = g_hash_table_new(NULL, NULL),
        .loops_to_cut = g_ptr_array_new(),
        .texts = g_string_chunk_new(1024),
        .allocations = key_table_new(NULL),
        .locations = key_table_new(NULL),
        .regions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .buffering_races = g_array_new(false, false, sizeof(BufferingRace)),
    };
    g_mutex_init(&registry->lock);
    g_ptr_array_add(registry->threads, ARENA_NEW(registry->lasting, ThreadIdentity, 1));
    return registry;
}

void registry_free(Registry *registry)
{
    if (!registry)
        return;
    GHashTable *tables[] = {registry->shared_sites, registry->layouts,       registry->visitors,
                            registry->children,     registry->sites_by_line, registry->cut_loops,
                            registry->allocations,  registry->locations};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(registry->threads);
    g_ptr_array_unref(registry->sites);
    g_ptr_array_unref(registry->loops_to_cut);
    g_ptr_array_unref(registry->regions);
    g_array_unref(registry->buffering_races);
    g_string_chunk_free(registry->texts);
    g_clear_pointer(&registry->arena, arena_free);
    arena_free(registry->lasting);
    g_mutex_clear(&registry->lock);
    g_free(registry);
}

void registry_restart(Registry *registry)
{
    registry->is_outdated = registry->has_checker = registry->is_frozen = false;
    for (unsigned i = 0; i < registry->loops_to_cut->len; i++)
        g_hash_table_add(registry->cut_loops, registry->loops_to_cut->pdata[i]);
    g_ptr_array_set_size(registry->loops_to_cut, 0);
    g_array_set_size(registry->buffering_races, 0);
    registry_restart_memory(registry);
    for (unsigned i = 0; i < registry->threads->len; i++)
        registry_give_locations(registry, registry->threads->pdata[i]);
}

bool registry_is_outdated(const Registry *registry)
{
    return registry->is_outdated;
}

void registry_freeze(Registry *registry)
{
    registry->is_frozen = true;
}

enum { ASSUMED_ANONYMOUS = 1 << 0, IDENTIFIED = 1 << 1 };

bool registry_assume_anonymous(Registry *registry, unsigned thread)
{
    unsigned known = registry->anonymity[thread];
    if (!known && !registry->is_frozen)
        known =
            atomic_fetch_or(&registry->anonymity[thread], ASSUMED_ANONYMOUS) | ASSUMED_ANONYMOUS;
    return known == ASSUMED_ANONYMOUS;
}

void registry_identify(Registry *registry, unsigned thread)
{
    if (atomic_fetch_or(&registry->anonymity[thread], IDENTIFIED) == ASSUMED_ANONYMOUS)
        registry->is_outdated = true;
}

void registry_note_lock_attempt(Registry *registry)
{
    if (!atomic_exchange(&registry->tries_locks, true))
        registry->is_outdated = true;
}

bool registry_tries_locks(const Registry *registry)
{
    return registry->tries_locks;
}

void registry_note_cooperation(Registry *registry)
{
    if (!atomic_exchange(&registry->is_cooperative, true))
        registry->is_outdated = true;
}

bool registry_is_cooperative(const Registry *registry)
{
    return registry->is_cooperative;
}

void registry_note_failure_status(Registry *registry)
{
    registry->has_failure_status = true;
}

bool registry_has_failure_status(const Registry *registry)
{
    return registry->has_failure_status;
}

uint64_t registry_visit(Registry *registry, uint64_t key, unsigned thread)
{
    LOCK_FOR_SCOPE(&registry->lock);
    uint64_t *known = g_hash_table_lookup(registry->visitors, &(Key){{key}});
    if (!known)
        key_table_insert(registry->visitors, (Key){{key}}, known = g_new0(uint64_t, 1));
    if (!(*known >> thread & 1))
        registry->is_outdated = true;
    return *known |= UINT64_C(1) << thread;
}

int thread_identity_compare(const ThreadIdentity *left, const ThreadIdentity *right)
{
    if (left->depth != right->depth)
        return (int)left->depth - (int)right->depth;
    return left->parent == right->parent ? (int)left->birth - (int)right->birth
                                         : thread_identity_compare(left->parent, right->parent);
}

const ThreadIdentity *registry_child(Registry *registry, unsigned parent, unsigned birth)
{
    LOCK_FOR_SCOPE(&registry->lock);
    ThreadIdentity *child = g_hash_table_lookup(registry->children, &(Key){{parent, birth}});
    if (child || registry->threads->len == MAX_PROGRAM_THREADS)
        return child;
    const ThreadIdentity *elder = registry->threads->pdata[parent];
    child = ARENA_NEW(registry->lasting, ThreadIdentity, 1);
    *child = (ThreadIdentity){registry->threads->len, elder, elder->depth + 1, birth};
    const Launch *launch = registry->code->launch;
    child->placement = launch ? launch_placement(launch, launch_index_of(child->id))
                              : placement_sharing(child->id, SCOPE_AGENT);
    registry_give_locations(registry, child);
    g_ptr_array_add(registry->threads, child);
    key_table_insert(registry->children, (Key){{parent, birth}}, child);
    return child;
}

const ThreadIdentity *registry_thread(Registry *registry, uint64_t id)
{
    LOCK_FOR_SCOPE(&registry->lock);
    return id < registry->threads->len ? registry->threads->pdata[id] : NULL;
}

TagSet event_class_own_tags(const EventClass *class)
{
    TagSet tags = tags_of(class->marks & MARK_NOT_GLOBAL ? NULL : "GLOBAL");
    tags_add(&tags, class->marks & MARK_LOCAL ? "LOCAL" : NULL);
    tags_add(&tags, class->marks & MARK_ONE_AS ? "ONE_AS" : NULL);
    tags_add(&tags, class->marks & MARK_OPENCL ? "OPENCL" : NULL);
    tags_add(&tags, class->marks & MARK_REDUCTION ? "RED" : NULL);
    tags_add(&tags, class->marks & MARK_COMPARES ? "CAS" : NULL);
    tags_add(&tags, class->is_volatile ? "VOLATILE" : NULL);
    return tags;
}

TagSet event_class_tags(const EventClass *class)
{
    TagSet tags = event_class_own_tags(class);
    if (class->ordering == ORDER_NONE)
        return tags;
    MappedEvent mapped = source_identity_mapping.map(
        &(SourceEvent){class->role, class->ordering, class->ordering, class->scope, &tags});
    tags_add(&mapped.tags, mapped.scope == SCOPE_NONE ? NULL : scope_tag_name(mapped.scope));
    return mapped.tags;
}

unsigned registry_class_index(Registry *registry, const EventClass *class)
{
    LOCK_FOR_SCOPE(&registry->lock);
    unsigned index = 0;
    for (; index < registry->class_count; index++) {
        const EventClass *known = &registry->classes[index];
        if (known->role == class->role && known->ordering == class->ordering &&
            known->scope == class->scope && known->is_volatile == class->is_volatile &&
            known->marks == class->marks)
            return index;
    }
    if (index < MAX_CLASSES)
        registry->classes[registry->class_count++] = *class;
    return index;
}

const EventClass *registry_classes(Registry *registry, unsigned *count)
{
    LOCK_FOR_SCOPE(&registry->lock);
    *count = registry->class_count;
    return registry->classes;
}

uint64_t registry_agree(Registry *registry, uint64_t assumptions)
{
    LOCK_FOR_SCOPE(&registry->lock);
    if (registry->has_checker && registry->assumptions & ~assumptions)
        registry->is_outdated = true;
    registry->has_checker = true;
    return registry->assumptions &= assumptions;
}

const LineSite *registry_site(Registry *registry, CodeLine line, const CodeOp *op)
{
    LOCK_FOR_SCOPE(&registry->lock);
    Ordering failure = op->kind == CODE_COMPARE_EXCHANGE ? op->failure_ordering : ORDER_NONE;
    Key key = {{(uintptr_t)line.file, (uint64_t)line.number << 32 | op->kind,
                (uint64_t)op->ordering << 32 | failure, op->scope}};
    LineSite *site = g_hash_table_lookup(registry->sites_by_line, &key);
    if (!site) {
        site = ARENA_NEW(registry->lasting, LineSite, 1);
        *site = (LineSite){line, op->kind, op->ordering, failure, .written_scope = op->scope};
        key_table_insert(registry->sites_by_line, key, site);
        g_ptr_array_add(registry->sites, site);
    }
    return site;
}

GPtrArray *registry_sites(const Registry *registry)
{
    return registry->sites;
}

bool buffering_races_have(const GArray *races, const BufferingRace *race)
{
    for (unsigned i = 0; i < races->len; i++) {
        const BufferingRace *known = &g_array_index(races, BufferingRace, i);
        if (code_line_equal(known->read, race->read) && code_line_equal(known->write, race->write))
            return true;
    }
    return false;
}

void registry_note_buffering_race(Registry *registry, const BufferingRace *race)
{
    LOCK_FOR_SCOPE(&registry->lock);
    if (!buffering_races_have(registry->buffering_races, race))
        g_array_append_vals(registry->buffering_races, race, 1);
}

GArray *registry_buffering_races(const Registry *registry)
{
    return registry->buffering_races;
}

void registry_cut_loop(Registry *registry, const CodeOp *loop)
{
    LOCK_FOR_SCOPE(&registry->lock);
    g_ptr_array_add(registry->loops_to_cut, (CodeOp *)loop);
    registry->is_outdated = true;
}

bool registry_is_cut(const Registry *registry, const CodeOp *loop)
{
    return g_hash_table_contains(registry->cut_loops, loop);
}

void registry_forget_cuts(Registry *registry)
{
    g_hash_table_remove_all(registry->cut_loops);
    g_ptr_array_set_size(registry->loops_to_cut, 0);
}

const char *registry_text(Registry *registry, const char *text)
{
    LOCK_FOR_SCOPE(&registry->lock);
    return g_string_chunk_insert_const(registry->texts, text);
}
