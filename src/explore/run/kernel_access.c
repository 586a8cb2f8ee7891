/* What a device asks of one access, beyond what C does. */
#include "explore/run/interpreter.h"

static MemorySpace space_of(const Allocation *allocation)
{
    if (allocation->storage == STORAGE_STACK)
        return IN_ANY_MEMORY;
    return allocation->global && allocation->global->is_local ? IN_SHARED_MEMORY : IN_GLOBAL_MEMORY;
}

static bool misuse(Interpreter *interpreter, const char *words, const ByteRange *range)
{
    return memory_misuse(interpreter, words, range->allocation,
                         (Datum){range->allocation->address + range->offset});
}

bool kernel_check_access(Interpreter *interpreter, const CodeOp *op, unsigned operand,
                         const ByteRange *range)
{
    static const char *const wrong_spaces[] = {[IN_GLOBAL_MEMORY] = "access for global memory to",
                                               [IN_SHARED_MEMORY] = "access for shared memory to",
                                               [IN_GLOBAL_OR_SHARED] =
                                                   "atomic operation on the thread's own variable"};
    const Allocation *allocation = range->allocation;
    const CodeGlobal *global = allocation->global;
    unsigned cluster = interpreter->options->code->launch->cluster_groups;
    unsigned alignment = op->alignments[operand];
    MemorySpace space = space_of(allocation);
    if (alignment && (allocation->address + range->offset) % alignment)
        return misuse(interpreter, "misaligned access to", range);
    if (op->space == IN_GLOBAL_OR_SHARED ? space == IN_ANY_MEMORY : op->space && op->space != space)
        return misuse(interpreter, wrong_spaces[op->space], range);
    if (allocation->storage == STORAGE_STACK && allocation->thread != interpreter->thread)
        return misuse(interpreter, "access to another thread's own variable", range);
    if (global && global->window &&
        global->group / cluster != kernel_own_group(interpreter) / cluster)
        return misuse(interpreter, "access from another cluster to", range);
    if (global && global->is_unset)
        return interpreter_stop(
            interpreter, ACTION_REFUSED,
            "the constant '%s' needs the value that the host gives it: give --arg %s=VALUE",
            global->variable.name, global->variable.name);
    return true;
}

/* The host may read all of global memory afterwards, except the device's heap. Padding is left
 * undefined by correct code, but no value starts with it. */
bool kernel_check_stored(Interpreter *interpreter, const CodeOp *op, const ByteRange *range,
                         Datum value)
{
    return !(value.undefined & 1) || op->flags & CODE_IS_PADDING ||
           space_of(range->allocation) != IN_GLOBAL_MEMORY ||
           range->allocation->storage == STORAGE_HEAP ||
           misuse(interpreter, "an undefined value is stored in", range);
}
