/* The registry's memory: allocations, their addresses, and how they are cut into locations. */
#include "explore/run/registry_state.h"

#include "base/limits.h"
#include "base/lock.h"

#include <string.h>

enum { FIRST_OFFSET = 1 << 16, WORD_BYTES = 8, WIDEST_LOCATION = MAX_WIDTH / 8 };
/* From this size on, an allocation is taken for an array, whose elements are all cut alike. */
enum { ARRAY_BYTES = 256 };

/* What is known of one byte of the allocations of a site. */
enum {
    /* Some access starts here, or ends just before. */
    BYTE_STARTS = 1 << 0,
    /* Some atomic access covers both this byte and the one before. That overrides BYTE_STARTS. */
    BYTE_IS_JOINED = 1 << 1,
    /* A location was made that starts here, or that has the byte further in. */
    BYTE_WAS_FIRST = 1 << 2,
    BYTE_WAS_INNER = 1 << 3,
    BYTE_HAS_PLAIN_ACCESS = 1 << 4,
    BYTE_ASSUMED_ATOMIC = 1 << 5,
};

Datum contents_read(const uint8_t *contents, uint64_t size, unsigned offset, unsigned bytes)
{
    Datum value = {0};
    for (unsigned i = bytes; i-- > 0;) {
        value.bits = value.bits << 8 | contents[offset + i];
        value.undefined = value.undefined << 8 | contents[size + offset + i];
    }
    return value;
}

void contents_write(uint8_t *contents, uint64_t size, unsigned offset, unsigned bytes, Datum value)
{
    for (unsigned i = 0; i < bytes; i++, value.bits >>= 8, value.undefined >>= 8) {
        contents[offset + i] = (uint8_t)value.bits;
        contents[size + offset + i] = (uint8_t)value.undefined;
    }
}

void allocation_fill(const Allocation *allocation, uint8_t *contents)
{
    if (allocation->global && allocation->global->initial)
        memcpy(contents, allocation->global->initial, allocation->bytes);
    else
        memset(contents, 0, allocation->bytes);
    memset(contents + allocation->bytes, allocation->is_zeroed ? 0 : UINT8_MAX, allocation->bytes);
}

uint8_t *registry_early_contents(Registry *registry, Allocation *allocation)
{
    LOCK_FOR_SCOPE(&registry->lock);
    if (!allocation->early_contents) {
        allocation->early_contents = ARENA_NEW(registry->arena, uint8_t, 2 * allocation->bytes);
        if (!allocation->is_zeroed || (allocation->global && allocation->global->initial))
            allocation_fill(allocation, allocation->early_contents);
    }
    return allocation->early_contents;
}

static Datum initial_value(const Allocation *allocation, unsigned offset, unsigned bytes)
{
    if (allocation->early_contents)
        return contents_read(allocation->early_contents, allocation->bytes, offset, bytes);
    Datum value = {0, allocation->is_zeroed ? 0 : width_mask(8 * bytes)};
    for (unsigned i = bytes; allocation->global && allocation->global->initial && i-- > 0;)
        value.bits = value.bits << 8 | allocation->global->initial[offset + i];
    return value;
}

static const MemoryLocation *location_at(Registry *registry, const Allocation *allocation,
                                         unsigned offset, unsigned bytes)
{
    Key key = {{(uintptr_t)allocation, offset, bytes}};
    MemoryLocation *location = g_hash_table_lookup(registry->locations, &key);
    if (!location) {
        location = ARENA_NEW(registry->arena, MemoryLocation, 1);
        *location = (MemoryLocation){registry->location_count++, allocation, offset, bytes,
                                     initial_value(allocation, offset, bytes)};
        key_table_insert(registry->locations, key, location);
    }
    return location;
}

static GPtrArray *region_at(Registry *registry, unsigned index)
{
    while (registry->regions->len <= index)
        g_ptr_array_add(registry->regions, g_ptr_array_new());
    return registry->regions->pdata[index];
}

static Allocation *place(Registry *registry, const Allocation *request, unsigned index)
{
    GPtrArray *region = region_at(registry, index);
    const Allocation *last = region->len ? region->pdata[region->len - 1] : NULL;
    uint64_t address = request->address;
    if (!address)
        address = align_up(last ? last->address + object_spacing(last->bytes)
                                : ((uint64_t)index << REGION_BITS) + FIRST_OFFSET,
                           MAX(request->alignment, WORD_BYTES));
    if ((address + request->bytes) >> REGION_BITS != index)
        return NULL;
    Allocation *allocation = ARENA_NEW(registry->arena, Allocation, 1);
    *allocation = *request;
    allocation->address = address;
    g_ptr_array_add(region, allocation);
    return allocation;
}

void registry_restart_memory(Registry *registry)
{
    g_clear_pointer(&registry->arena, arena_free);
    registry->arena = arena_new();
    g_hash_table_remove_all(registry->allocations);
    g_hash_table_remove_all(registry->locations);
    g_ptr_array_set_size(registry->regions, 0);
    registry->location_count = 0;
    for (unsigned i = 0; i < registry->code->globals->len; i++) {
        const CodeGlobal *global = registry->code->globals->pdata[i];
        if (!global->is_thread_local)
            place(registry,
                  &(Allocation){STORAGE_GLOBAL, global->bytes,
                                .site = (global->window ? global->window : global)->address,
                                .variable = global->variable, .global = global,
                                .is_zeroed = !global->is_local, .is_shared = true,
                                .address = global->address},
                  GLOBAL_REGION);
    }
}

void registry_give_locations(Registry *registry, ThreadIdentity *thread)
{
    Allocation *allocation = ARENA_NEW(registry->arena, Allocation, 1);
    *allocation = (Allocation){STORAGE_HIDDEN, 2 * WIDEST_LOCATION, .thread = thread->id,
                               .is_zeroed = true, .is_shared = true};
    thread->start = location_at(registry, allocation, 0, WIDEST_LOCATION);
    thread->end = location_at(registry, allocation, WIDEST_LOCATION, WIDEST_LOCATION);
}

bool registry_site_is_shared(Registry *registry, uint64_t site)
{
    LOCK_FOR_SCOPE(&registry->lock);
    return g_hash_table_contains(registry->shared_sites, &(Key){{site}});
}

void registry_share(Registry *registry, const Allocation *allocation)
{
    LOCK_FOR_SCOPE(&registry->lock);
    key_table_insert(registry->shared_sites, (Key){{allocation->site}}, NULL);
    registry->is_outdated = true;
}

Allocation *registry_allocate(Registry *registry, const Allocation *request)
{
    LOCK_FOR_SCOPE(&registry->lock);
    Key key = {{request->site, request->bytes, request->thread, request->serial}};
    Allocation *allocation = g_hash_table_lookup(registry->allocations, &key);
    if (allocation ||
        !(allocation = place(registry, request, FIRST_THREAD_REGION + request->thread)))
        return allocation;
    allocation->is_shared = request->bytes > MAX_PRIVATE_BYTES ||
                            g_hash_table_contains(registry->shared_sites, &(Key){{request->site}});
    if (allocation->is_shared)
        allocation->lifetime = location_at(registry, allocation, 0, 0);
    key_table_insert(registry->allocations, key, allocation);
    return allocation;
}

static Allocation *find_nearest(Registry *registry, uint64_t address)
{
    enum { NEAR_BYTES = 128 };
    if (address >> REGION_BITS >= registry->regions->len)
        return NULL;
    const GPtrArray *region = registry->regions->pdata[address >> REGION_BITS];
    unsigned low = 0, high = region->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((Allocation *)region->pdata[middle])->address <= address + NEAR_BYTES)
            low = middle + 1;
        else
            high = middle;
    }
    Allocation *found = low ? region->pdata[low - 1] : NULL;
    return found && address < found->address + object_spacing(found->bytes) ? found : NULL;
}

Allocation *registry_find(Registry *registry, uint64_t address)
{
    LOCK_FOR_SCOPE(&registry->lock);
    return find_nearest(registry, address);
}

uint64_t registry_side_word(Registry *registry, uint64_t address, uint64_t index)
{
    LOCK_FOR_SCOPE(&registry->lock);
    Key key = {{address, index, UINT64_MAX}};
    Allocation *word = g_hash_table_lookup(registry->allocations, &key);
    if (!word) {
        const Allocation *beside = find_nearest(registry, address);
        word = place(registry,
                     &(Allocation){STORAGE_HIDDEN, WORD_BYTES, .site = index,
                                   .variable.name = beside ? beside->variable.name : NULL,
                                   .is_zeroed = true, .is_shared = true},
                     HIDDEN_REGION);
        key_table_insert(registry->allocations, key, word);
    }
    return word ? word->address : 0;
}

/* It has an entry for the byte past the end too. */
static uint8_t *layout_of(Registry *registry, const Allocation *allocation)
{
    Key key = {{allocation->site, allocation->bytes}};
    uint8_t *layout = g_hash_table_lookup(registry->layouts, &key);
    if (!layout)
        key_table_insert(registry->layouts, key, layout = g_malloc0(allocation->bytes + 1));
    return layout;
}

static bool is_boundary(uint8_t byte)
{
    return (byte & (BYTE_STARTS | BYTE_IS_JOINED)) == BYTE_STARTS;
}

/* Returns false if that changes a location which is already in use. */
static bool note_access(uint8_t *layout, const ByteRange *access)
{
    bool is_kept = true;
    unsigned end = access->offset + access->bytes;
    for (unsigned i = access->offset; i <= end; i++) {
        uint8_t before = layout[i];
        if (i == access->offset || i == end)
            layout[i] |= BYTE_STARTS;
        else if (access->is_atomic)
            layout[i] |= BYTE_IS_JOINED;
        if (i < end && !access->is_atomic)
            layout[i] |= BYTE_HAS_PLAIN_ACCESS;
        if (is_boundary(before) != is_boundary(layout[i]))
            is_kept &=
                !(before & (BYTE_WAS_FIRST | BYTE_WAS_INNER)) &&
                !(is_boundary(before) && i && layout[i - 1] & (BYTE_WAS_FIRST | BYTE_WAS_INNER));
        if (layout[i] != before && before & BYTE_ASSUMED_ATOMIC &&
            layout[i] & BYTE_HAS_PLAIN_ACCESS)
            is_kept = false;
    }
    return is_kept;
}

const MemoryLocation *registry_locate(Registry *registry, const ByteRange *access, unsigned done)
{
    LOCK_FOR_SCOPE(&registry->lock);
    const Allocation *allocation = access->allocation;
    uint8_t *layout = layout_of(registry, allocation);
    if (!note_access(layout, access)) {
        /* Otherwise each element of an array that was cleared would cost a start of its own. */
        for (uint64_t i = 0; allocation->bytes >= ARRAY_BYTES && i < allocation->bytes;
             i += access->bytes)
            layout[i] |= BYTE_STARTS;
        registry->is_outdated = true;
    }
    unsigned first = access->offset + done, end = first + 1;
    while (!is_boundary(layout[first]))
        first--;
    while (!is_boundary(layout[end]))
        end++;
    if (registry->is_outdated || end - first > WIDEST_LOCATION)
        return NULL;
    for (unsigned i = first; i < end; i++)
        layout[i] |= i == first ? BYTE_WAS_FIRST : BYTE_WAS_INNER;

    return location_at(registry, allocation, first, end - first);
}

bool registry_assume_only_atomic(Registry *registry, const MemoryLocation *location)
{
    LOCK_FOR_SCOPE(&registry->lock);
    uint8_t *bytes = layout_of(registry, location->allocation) + location->offset;
    for (unsigned i = 0; i < location->bytes; i++) {
        if (bytes[i] & BYTE_HAS_PLAIN_ACCESS ||
            (registry->is_frozen && !(bytes[i] & BYTE_ASSUMED_ATOMIC)))
            return false;
    }
    for (unsigned i = 0; i < location->bytes; i++)
        bytes[i] |= BYTE_ASSUMED_ATOMIC;
    return true;
}

void registry_note_mixed_atomics(Registry *registry)
{
    LOCK_FOR_SCOPE(&registry->lock);
    registry->has_mixed_atomics = true;
}

bool registry_has_mixed_atomics(const Registry *registry)
{
    return registry->has_mixed_atomics;
}
