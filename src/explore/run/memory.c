/* Allocating and freeing, and finding what an address points into. */
#include "explore/run/interpreter.h"

#include "base/limits.h"

#include <string.h>

/* Enough to tell apart the callers of a wrapper such as std::allocator. */
enum { SITE_FRAMES = 8, NULL_PAGE_BYTES = 1 << 16 };

bool memory_misuse(Interpreter *interpreter, const char *words, const Allocation *allocation,
                   Datum address)
{
    interpreter_stop(interpreter, ACTION_MISUSES_MEMORY, "%s", words);
    interpreter->action.misused = allocation;
    interpreter->action.value = address;
    return false;
}

uint64_t memory_site(const Interpreter *interpreter)
{
    uint64_t site = 0;
    const CallFrame *top = interpreter_frame(interpreter);
    for (unsigned i = 0; i < MIN(interpreter->frames->len, SITE_FRAMES); i++)
        site = hash_step(site, (uintptr_t)(top - i)->op);
    return site;
}

static bool mark_lifetime(Interpreter *interpreter, ActionKind kind, Allocation *allocation)
{
    if (!allocation->is_shared)
        return true;
    if (interpreter->is_alone) {
        allocation->was_freed_early = kind == ACTION_FREE;
        return true;
    }
    Action action = {kind, .location = allocation->lifetime};
    return interpreter_classify(interpreter, (EventClass){ROLE_STORE, ORDER_NON_ATOMIC},
                                &action.class) &&
           interpreter_perform(interpreter, &action);
}

bool memory_allocate(Interpreter *interpreter, Allocation *request, uint64_t *address)
{
    /* A private variable takes the place of the last one that its site made, or else two rounds of
     * a wait that calls a function would never be alike. */
    enum { REUSED_SERIAL = 1U << 30 };
    bool is_reused = request->storage == STORAGE_STACK && request->bytes <= MAX_PRIVATE_BYTES &&
                     !registry_site_is_shared(interpreter->registry, request->site);
    request->thread = interpreter->thread;
    request->serial = is_reused ? REUSED_SERIAL : interpreter->allocation_count;
    for (unsigned i = 0; is_reused && i < interpreter->owned->len; i++)
        request->serial +=
            g_array_index(interpreter->owned, Owned, i).allocation->site == request->site;
    request->line = interpreter_line(interpreter);
    Allocation *allocation = request->bytes <= MAX_ALLOCATION_BYTES
                                 ? registry_allocate(interpreter->registry, request)
                                 : NULL;
    if (!allocation)
        return interpreter_stop(interpreter, ACTION_REFUSED,
                                "one allocation may have %d bytes, and one thread's %d GB in all",
                                MAX_ALLOCATION_BYTES, MAX_THREAD_GIGABYTES);
    if (!mark_lifetime(interpreter, ACTION_ALLOCATE, allocation))
        return false;
    interpreter->allocation_count += !is_reused;
    *address = allocation->address;
    if (allocation->is_shared && allocation->storage == STORAGE_HEAP)
        return true;
    Owned owned = {allocation,
                   .depth = allocation->storage == STORAGE_STACK ? interpreter->frames->len : 0};
    if (!allocation->is_shared)
        allocation_fill(allocation, owned.changed = g_malloc(2 * allocation->bytes + 1));
    g_array_append_val(interpreter->owned, owned);
    return true;
}

bool memory_thread_local(Interpreter *interpreter, const CodeGlobal *global, uint64_t *address)
{
    if (global->is_external)
        return interpreter_stop(interpreter, ACTION_REFUSED, "'%s' is not defined in the program",
                                global->variable.name);
    for (unsigned i = 0; i < interpreter->owned->len; i++) {
        const Allocation *allocation = g_array_index(interpreter->owned, Owned, i).allocation;
        *address = allocation->address;
        if (allocation->global == global)
            return true;
    }
    Allocation request = {
        STORAGE_THREAD_LOCAL,         global->bytes,    global->alignment, .site = global->address,
        .variable = global->variable, .global = global, .is_zeroed = true};
    return memory_allocate(interpreter, &request, address);
}

static Owned *find_private(const Interpreter *interpreter, uint64_t address)
{
    for (unsigned i = interpreter->owned->len; i-- > 0;) {
        Owned *owned = &g_array_index(interpreter->owned, Owned, i);
        if (address - owned->allocation->address <= owned->allocation->bytes)
            return owned->allocation->is_shared ? NULL : owned;
    }
    return NULL;
}

static void disown(Interpreter *interpreter, Owned *owned)
{
    g_free(owned->changed);
    g_array_remove_index(interpreter->owned, (unsigned)(owned - (Owned *)interpreter->owned->data));
}

static uint8_t *to_change(Owned *owned)
{
    if (!owned->changed) {
        owned->changed = g_malloc(owned->saved->length + 1);
        memcpy(owned->changed, owned->saved->bytes, owned->saved->length);
    }
    return owned->changed;
}

bool memory_release(Interpreter *interpreter, unsigned depth)
{
    for (unsigned i = interpreter->owned->len; i-- > 0;) {
        Owned *owned = &g_array_index(interpreter->owned, Owned, i);
        /* The first thread's thread-locals last as long as the process. */
        bool lasts = owned->allocation->storage == STORAGE_THREAD_LOCAL && !interpreter->thread;
        if (owned->depth && owned->depth < depth)
            break;
        if (owned->depth < depth || lasts)
            continue;
        if (!mark_lifetime(interpreter, ACTION_FREE, owned->allocation))
            return false;
        disown(interpreter, owned);
    }
    return true;
}

bool memory_end_variable(Interpreter *interpreter, Datum address, bool ends_later)
{
    Owned *all = (Owned *)interpreter->owned->data;
    unsigned first = 0;
    while (first < interpreter->owned->len && all[first].allocation->address != address.bits)
        first++;
    for (unsigned i = interpreter->owned->len; i-- > first;) {
        if (i > first && !(ends_later && all[i].depth))
            continue;
        if (!mark_lifetime(interpreter, ACTION_FREE, all[i].allocation))
            return false;
        disown(interpreter, &all[i]);
    }
    return true;
}

static bool share(Interpreter *interpreter, const Allocation *allocation)
{
    registry_share(interpreter->registry, allocation);
    return interpreter_stop(interpreter, ACTION_ABANDONED, "outdated");
}

/* NULL if the thread has stopped. */
static Allocation *find_live(Interpreter *interpreter, Datum address, Owned **owned, bool frees)
{
    *owned = find_private(interpreter, (uint64_t)address.bits);
    Allocation *allocation = *owned ? (*owned)->allocation
                                    : registry_find(interpreter->registry, (uint64_t)address.bits);
    if (address.undefined)
        memory_misuse(interpreter, "use of an uninitialised pointer", NULL, address);
    else if (address.bits < NULL_PAGE_BYTES)
        memory_misuse(interpreter, "access through a null pointer", NULL, address);
    else if (!allocation)
        memory_misuse(interpreter, "access through a pointer to no object", NULL, address);
    else if (!allocation->is_shared && allocation->thread != interpreter->thread)
        share(interpreter, allocation);
    else if (allocation->is_shared ? allocation->was_freed_early
                                   : !find_private(interpreter, allocation->address))
        memory_misuse(interpreter,
                      allocation->storage != STORAGE_HEAP ? "use after the end of"
                      : frees                             ? "double free of"
                                                          : "use after free of",
                      allocation, address);
    else
        return allocation;
    return NULL;
}

bool memory_free(Interpreter *interpreter, Datum address)
{
    if (!address.bits && !address.undefined)
        return true;
    Owned *owned = NULL;
    Allocation *allocation = find_live(interpreter, address, &owned, true);
    if (!allocation)
        return false;
    if (allocation->storage != STORAGE_HEAP || allocation->address != address.bits)
        return memory_misuse(interpreter, "free of a pointer that malloc did not return, into",
                             allocation, address);
    if (owned)
        disown(interpreter, owned);
    return mark_lifetime(interpreter, ACTION_FREE, allocation);
}

bool memory_resolve(Interpreter *interpreter, Datum address, Bits bytes, Intent intent,
                    bool is_atomic, Landing *landing)
{
    Owned *owned = NULL;
    Allocation *allocation = find_live(interpreter, address, &owned, false);
    if (!allocation)
        return false;
    const CodeGlobal *global = allocation->global;
    Bits offset = address.bits - allocation->address;
    if (global && global->is_external)
        return interpreter_stop(interpreter, ACTION_REFUSED,
                                "'%s' is not defined in the program, or not in a supported way",
                                global->variable.name);
    if (offset > allocation->bytes || bytes > allocation->bytes - offset)
        return memory_misuse(interpreter, "access out of the bounds of", allocation, address);
    if (global && global->copies)
        return memory_resolve(interpreter,
                              kernel_shared_address(global, address, kernel_own_group(interpreter)),
                              bytes, intent, is_atomic, landing);
    bool is_constant = global && global->is_constant;
    if (is_constant && intent == TO_WRITE)
        return memory_misuse(interpreter, "write to the constant", allocation, address);
    /* Even an atomic that only one thread uses can order the thread's other accesses. */
    if (owned && is_atomic && !interpreter->is_alone)
        return share(interpreter, allocation);

    *landing = (Landing){{allocation, (unsigned)offset, (unsigned)bytes, is_atomic}};
    if (owned) {
        landing->contents =
            intent == TO_WRITE || owned->changed ? to_change(owned) : owned->saved->bytes;
    } else if (interpreter->is_alone || is_constant) {
        landing->contents = registry_early_contents(interpreter->registry, allocation);
    }
    return true;
}

const char *memory_constant_text(Interpreter *interpreter, Datum address)
{
    const Allocation *allocation = registry_find(interpreter->registry, (uint64_t)address.bits);
    const CodeGlobal *global = allocation ? allocation->global : NULL;
    if (!global || !global->is_constant || !global->initial ||
        address.bits - global->address >= global->bytes || global->initial[global->bytes - 1])
        return NULL;
    return (const char *)global->initial + (size_t)(address.bits - global->address);
}
