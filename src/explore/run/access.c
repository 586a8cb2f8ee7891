/* Loads, stores, updates and fences, as actions on whole locations. */
#include "explore/run/interpreter.h"

#include <string.h>

enum { COPY_BYTES = 8 };

typedef struct {
    Interpreter *interpreter;
    const CodeOp *op;
    const LineSite *site;
    Ordering ordering;
    Ordering failure_ordering;
    Landing landing;
} Access;

/* A line has a site if the program itself chose the ordering, perhaps by way of std::atomic. */
const LineSite *access_site(const Interpreter *interpreter, const CodeOp *op)
{
    if (interpreter->postponement.phase == POSTPONED_RUNS)
        return interpreter->postponement.site;
    for (unsigned i = interpreter->frames->len; i-- > 0;) {
        CodeLine line = g_array_index(interpreter->frames, CallFrame, i).op->line;
        if (line.origin != ORIGIN_ATOMIC_HEADER)
            return line.origin == ORIGIN_PROGRAM && !(op->flags & (CODE_LOCKS | CODE_UNLOCKS))
                       ? registry_site(interpreter->registry, line, op)
                       : NULL;
    }
    return NULL;
}

static bool classify(const Access *access, Role role, Ordering ordering, uint8_t *index)
{
    EventClass class = {role, ordering,
                        access->site && access->site->chosen_scope ? access->site->chosen_scope
                                                                   : access->op->scope,
                        access->op->flags & CODE_IS_VOLATILE, access->op->marks};
    if (access->op->kind == CODE_COMPARE_EXCHANGE && access->interpreter->options->code->launch)
        class.marks |= MARK_COMPARES;
    const Allocation *allocation = access->landing.range.allocation;
    if (allocation && allocation->global && allocation->global->is_local)
        class.marks |= MARK_LOCAL | MARK_NOT_GLOBAL;
    return interpreter_classify(access->interpreter, class, index);
}

/* The bytes that the rest of an access has in common with its next location. */
typedef struct {
    unsigned in_location;
    unsigned in_access;
    unsigned count;
} Overlap;

static Overlap overlap_with(const Access *access, const MemoryLocation *location)
{
    unsigned done = (unsigned)access->interpreter->progress.done;
    unsigned first = access->landing.range.offset + done - location->offset;
    return (Overlap){first, done, MIN(location->bytes - first, access->landing.range.bytes - done)};
}

static Action action_on(const Access *access, ActionKind kind, const MemoryLocation *location)
{
    unsigned flags = access->op->flags;
    Purpose purpose = flags & CODE_LOCKS     ? PURPOSE_LOCK
                      : flags & CODE_UNLOCKS ? PURPOSE_UNLOCK
                                             : PURPOSE_ACCESS;
    Action action = {kind, purpose, .location = location, .site = access->site};
    Overlap overlap = location ? overlap_with(access, location) : (Overlap){0};
    if (location && overlap.count < location->bytes)
        action.part = (uint16_t)(width_mask(overlap.count) << overlap.in_location);
    if (action.part && access->site)
        registry_note_mixed_atomics(access->interpreter->registry);
    return action;
}

static const MemoryLocation *locate(const Access *access)
{
    Interpreter *interpreter = access->interpreter;
    const MemoryLocation *location = registry_locate(interpreter->registry, &access->landing.range,
                                                     (unsigned)interpreter->progress.done);
    if (!location)
        interpreter_stop(interpreter,
                         registry_is_outdated(interpreter->registry) ? ACTION_ABANDONED
                                                                     : ACTION_REFUSED,
                         "atomic accesses overlap over more than 16 bytes");
    return location;
}

static Datum bytes_of(Datum whole, unsigned first, unsigned count)
{
    Bits mask = width_mask(8 * count);
    return (Datum){whole.bits >> 8 * first & mask, whole.undefined >> 8 * first & mask};
}

static Datum with_bytes(Datum whole, unsigned first, unsigned count, Datum part)
{
    Bits kept = ~(width_mask(8 * count) << 8 * first);
    return (Datum){(whole.bits & kept) | part.bits << 8 * first,
                   (whole.undefined & kept) | part.undefined << 8 * first};
}

static bool load_directly(const Access *access, Datum *value)
{
    const ByteRange *range = &access->landing.range;
    identity_note_part(access->interpreter, &access->landing);
    *value = contents_read(access->landing.contents, range->allocation->bytes, range->offset,
                           range->bytes);
    if (access->op->flags & CODE_NEEDS_VALUE && value->undefined == width_mask(8 * range->bytes) &&
        range->allocation->storage == STORAGE_HEAP)
        return memory_misuse(access->interpreter, "read of uninitialised memory in",
                             range->allocation,
                             (Datum){range->allocation->address + range->offset});
    return true;
}

/* Leaves the value in `progress.loaded`. */
static bool load(const Access *access)
{
    Interpreter *interpreter = access->interpreter;
    AccessProgress *progress = &interpreter->progress;
    if (access->landing.contents)
        return load_directly(access, &progress->loaded);
    while (progress->done < access->landing.range.bytes) {
        const MemoryLocation *location = locate(access);
        if (!location)
            return false;
        Overlap overlap = overlap_with(access, location);
        Action read = action_on(access, ACTION_READ, location);
        read.needs_value =
            access->op->flags & CODE_NEEDS_VALUE && overlap.count == access->landing.range.bytes;
        if (!classify(access, ROLE_LOAD, access->ordering, &read.class))
            return false;
        read.load_class = read.class;
        if (!interpreter_perform(interpreter, &read))
            return false;
        if (read.part)
            identity_note_bits(interpreter, interpreter->answer.bits);
        progress->loaded =
            with_bytes(progress->loaded, overlap.in_access, overlap.count,
                       bytes_of(interpreter->answer, overlap.in_location, overlap.count));
        progress->done += overlap.count;
    }
    progress->done = 0;
    return true;
}

/* Leaves what the location holds in `progress.found`. */
static bool read_for_update(const Access *access, const MemoryLocation *location)
{
    Interpreter *interpreter = access->interpreter;
    if (interpreter->progress.has_read)
        return true;
    Action read = action_on(access, ACTION_READ, location);
    read.needs_value = access->op->flags & CODE_NEEDS_VALUE;
    read.may_be_spurious = access->op->flags & CODE_IS_WEAK;
    bool may_fail = access->op->kind == CODE_COMPARE_EXCHANGE;
    if (!classify(access, ROLE_RMW_READ, access->ordering, &read.class) ||
        !classify(access, ROLE_LOAD, may_fail ? access->failure_ordering : access->ordering,
                  &read.load_class) ||
        !interpreter_perform(interpreter, &read))
        return false;
    interpreter->progress.found = interpreter->answer;
    interpreter->progress.has_read = 1 + interpreter->variant;
    return true;
}

static bool write_for_update(const Access *access, const MemoryLocation *location, Datum part)
{
    Interpreter *interpreter = access->interpreter;
    AccessProgress *progress = &interpreter->progress;
    Overlap overlap = overlap_with(access, location);
    Action write = action_on(access, ACTION_WRITE, location);
    write.is_update = true;
    write.value = with_bytes(progress->found, overlap.in_location, overlap.count, part);
    write.changes_nothing = datum_equal(&write.value, &progress->found);
    write.cannot_race = write.changes_nothing && access->op->scope == SCOPE_SYSTEM &&
                        !interpreter->options->code->launch &&
                        registry_assume_only_atomic(interpreter->registry, location);
    if (!classify(access, ROLE_RMW_WRITE, access->ordering, &write.class) ||
        !interpreter_perform(interpreter, &write))
        return false;
    progress->has_read = 0;
    progress->found = (Datum){0};
    return true;
}

static void store_directly(const Access *access, Datum value)
{
    const ByteRange *range = &access->landing.range;
    const Allocation *allocation = range->allocation;
    for (unsigned i = 0; allocation->is_shared && i < range->bytes; i++) {
        uint64_t place = hash_step(0, allocation->address + range->offset + i);
        access->interpreter->early_hash ^=
            hash_step(place, access->landing.contents[range->offset + i]) ^
            hash_step(place, (uint8_t)(value.bits >> 8 * i));
    }
    contents_write(access->landing.contents, allocation->bytes, range->offset, range->bytes, value);
}

/* A store to a part of a location is an update of the whole. */
static bool store(const Access *access, Datum value)
{
    Interpreter *interpreter = access->interpreter;
    if (access->landing.contents)
        store_directly(access, value);
    while (!access->landing.contents && interpreter->progress.done < access->landing.range.bytes) {
        const MemoryLocation *location = locate(access);
        if (!location)
            return false;
        Overlap overlap = overlap_with(access, location);
        Action write = action_on(access, ACTION_WRITE, location);
        write.value = bytes_of(value, overlap.in_access, overlap.count);
        if (overlap.count < access->landing.range.bytes)
            identity_note_bits(interpreter, value.bits);
        if (overlap.count < location->bytes
                ? !read_for_update(access, location) ||
                      !write_for_update(access, location, write.value)
                : !classify(access, ROLE_STORE, access->ordering, &write.class) ||
                      !interpreter_perform(interpreter, &write))
            return false;
        interpreter->progress.done += overlap.count;
    }
    interpreter->progress.done = 0;
    return true;
}

/* Padding that was never written compares equal, as compilers arrange by clearing it. */
static bool update(const Access *access, const Datum *operands, Datum *results)
{
    Interpreter *interpreter = access->interpreter;
    const MemoryLocation *location = NULL;
    Datum old;
    if (access->landing.contents) {
        if (!load_directly(access, &old))
            return false;
    } else {
        if (!(location = locate(access)) || !read_for_update(access, location))
            return false;
        Overlap overlap = overlap_with(access, location);
        old = bytes_of(interpreter->progress.found, overlap.in_location, overlap.count);
    }
    bool compares = access->op->kind == CODE_COMPARE_EXCHANGE;
    if (compares && operands[1].undefined == width_mask(access->op->width))
        return memory_misuse(interpreter, "a compare-exchange expects an uninitialised value", NULL,
                             operands[0]);
    bool writes = !compares || (old.bits == operands[1].bits && interpreter->progress.has_read < 2);
    Datum value =
        compares ? operands[2] : compute_formula(access->op->formula, (Datum[]){old, operands[1]});
    if (!compares)
        identity_note_formula(interpreter, access->op->formula, (Datum[]){old, operands[1]});
    if (writes && !location)
        store_directly(access, value);
    else if (writes && !write_for_update(access, location, value))
        return false;
    results[0] = old;
    if (compares)
        results[1] = (Datum){writes};
    return true;
}

/* Shared memory is taken a word at a time, and from the end if the source lies below. */
static bool copy_or_fill(const Access *access, const Datum *operands)
{
    Interpreter *interpreter = access->interpreter;
    AccessProgress *progress = &interpreter->progress;
    bool fills = access->op->kind == CODE_FILL;
    Access to = *access, from = *access;
    if (operands[2].undefined)
        return memory_misuse(interpreter, "use of an uninitialised length", NULL, operands[0]);
    if (!operands[2].bits)
        return true;
    if (!memory_resolve(interpreter, operands[0], operands[2].bits, TO_WRITE, false, &to.landing) ||
        (!fills && !memory_resolve(interpreter, operands[1], operands[2].bits, TO_READ, false,
                                   &from.landing)))
        return false;
    const ByteRange target = to.landing.range, source = from.landing.range;
    bool is_of_kernel = interpreter->options->code->launch;
    if (is_of_kernel && (!kernel_check_access(interpreter, access->op, 0, &target) ||
                         (!fills && !kernel_check_access(interpreter, access->op, 1, &source))))
        return false;
    bool goes_back =
        !fills && target.allocation == source.allocation && source.offset < target.offset;
    unsigned lead = fills || !to.landing.contents ? target.offset : source.offset;
    while (progress->copied < target.bytes) {
        unsigned left = target.bytes - (unsigned)progress->copied;
        unsigned count = MIN(left, goes_back ? (lead + left - 1) % COPY_BYTES + 1
                                             : COPY_BYTES - (lead + progress->copied) % COPY_BYTES);
        unsigned first = goes_back ? left - count : (unsigned)progress->copied;
        to.landing.range = (ByteRange){target.allocation, target.offset + first, count};
        from.landing.range = (ByteRange){source.allocation, source.offset + first, count};
        Bits each_byte = width_mask(8 * count) / UINT8_MAX;
        if (fills)
            progress->loaded = (Datum){(uint8_t)operands[1].bits * each_byte,
                                       (uint8_t)operands[1].undefined * each_byte};
        else if (!progress->has_loaded && !load(&from))
            return false;
        progress->has_loaded = true;
        if ((is_of_kernel && !first && target.bytes > 1 &&
             !kernel_check_stored(interpreter, access->op, &target, progress->loaded)) ||
            !store(&to, progress->loaded))
            return false;
        *progress = (AccessProgress){.copied = progress->copied + count};
    }
    return true;
}

static bool fence(const Access *access)
{
    Action action = action_on(access, ACTION_FENCE, NULL);
    return access->interpreter->is_alone || access->ordering == ORDER_MONOTONIC ||
           (classify(access, ROLE_FENCE, access->ordering, &action.class) &&
            interpreter_perform(access->interpreter, &action));
}

static bool perform(Access *access, const Datum *operands, Datum *results)
{
    Interpreter *interpreter = access->interpreter;
    const CodeOp *op = access->op;
    if (op->kind == CODE_FENCE)
        return fence(access);
    if (op->kind == CODE_COPY || op->kind == CODE_FILL)
        return copy_or_fill(access, operands);
    if (!memory_resolve(interpreter, operands[0], (op->width + 7) / 8,
                        op->kind == CODE_LOAD ? TO_READ : TO_WRITE,
                        ordering_is_atomic(op->ordering), &access->landing))
        return false;
    if (interpreter->options->code->launch &&
        (!kernel_check_access(interpreter, op, 0, &access->landing.range) ||
         !kernel_check_stored(interpreter, op, &access->landing.range,
                              operands[op->kind == CODE_COMPARE_EXCHANGE ? 2 : 1])))
        return false;
    if (op->kind == CODE_STORE)
        return store(access, operands[1]);
    if (op->kind != CODE_LOAD)
        return update(access, operands, results);
    if (!load(access))
        return false;
    *results = (Datum){interpreter->progress.loaded.bits & width_mask(op->width),
                       interpreter->progress.loaded.undefined & width_mask(op->width)};
    return true;
}

/* std::lock tries its mutexes until it has them all, and its caller hears of no failure. */
static bool is_in_std_lock(const Interpreter *interpreter)
{
    for (unsigned i = 0; i < interpreter->frames->len; i++) {
        const CallFrame *frame = &g_array_index(interpreter->frames, CallFrame, i);
        if (frame->op->line.origin == ORIGIN_LIBRARY &&
            g_str_has_prefix(frame->function->name, "lock<"))
            return true;
    }
    return false;
}

bool access_memory(Interpreter *interpreter, const CodeOp *op, const Datum *operands,
                   Datum *results)
{
    Access access = {interpreter, op, NULL, op->ordering, op->failure_ordering};
    if (ordering_is_atomic(op->ordering))
        access.site = access_site(interpreter, op);
    if (access.site && access.site->chosen != ORDER_NONE) {
        access.ordering = access.site->chosen;
        access.failure_ordering = access.site->chosen_failure;
    }
    if (op->flags & CODE_TRIES && !is_in_std_lock(interpreter)) {
        registry_note_lock_attempt(interpreter->registry);
        if (registry_is_outdated(interpreter->registry))
            return interpreter_stop(interpreter, ACTION_ABANDONED, "outdated");
    }
    interpreter->is_alone &= !(op->flags & CODE_IS_WEAK);
    if (!perform(&access, operands, results))
        return false;
    interpreter->progress = (AccessProgress){0};
    return true;
}
