/* A call of a builtin, as the operation that its name and arguments stand for. */
#include "lang/llvm/kernels.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Importer *importer;
    const Builtin *builtin;
    const IrOperation *call;
    ScalarType type;
    /* What is stored, or combined with the old value; and what a compare-exchange expects. */
    const Expr *operand;
    const Expr *expected;
    /* Registers: the value read, and whether a compare-exchange wrote. */
    Value outcome;
} BuiltinCall;

/* What the arguments choose, so far. */
typedef struct {
    Access access;
    unsigned memories;
    Scope extent;
} Chosen;

/* -1 if the builtin has no such parameter. */
static int index_of(const BuiltinCall *use, Parameter parameter)
{
    const char *found = strchr(use->builtin->parameters, (int)parameter);
    return found ? (int)(found - use->builtin->parameters) : -1;
}

static const Expr *argument(const BuiltinCall *use, Parameter parameter)
{
    int index = index_of(use, parameter);
    return index < 0 ? NULL : use->call->operands[index].parts[0];
}

/* Where no instruction will do, clang passes the size of an _Atomic object and not its alignment.
 * But the buffer that it makes for the value has the object's type. */
static bool has_aligned_buffer(const BuiltinCall *use)
{
    int index =
        MAX(index_of(use, PARAMETER_RESULT_POINTER), index_of(use, PARAMETER_VALUE_POINTER));
    if (index < 0 || !use->importer->call || !use->importer->call->is_from_c)
        return false;
    LLVMValueRef buffer = without_casts(LLVMGetOperand(use->call->llvm, (unsigned)index));
    return LLVMIsAAllocaInst(buffer) && 8 * LLVMGetAlignment(buffer) >= use->type.width;
}

/* The forms with a size take objects of any alignment. */
static Access access_through(const BuiltinCall *use, Parameter pointer)
{
    Access access = plain_access(use->call, (unsigned)index_of(use, pointer));
    access.alignment =
        argument(use, PARAMETER_SIZE) && !(pointer == PARAMETER_OBJECT && has_aligned_buffer(use));
    return access;
}

/* A value that is passed either itself or through a pointer; NULL if it is neither. */
static const Expr *passed_value(const BuiltinCall *use, Parameter itself, Parameter pointer)
{
    if (!argument(use, pointer))
        return argument(use, itself) ? expr_resize(argument(use, itself), use->type.width) : NULL;
    Access access = access_through(use, pointer);
    return access_load(use->importer, &access, use->type.width).parts[0];
}

static bool find_type(BuiltinCall *use)
{
    const Expr *size = argument(use, PARAMETER_SIZE);
    int value = index_of(use, PARAMETER_VALUE);
    use->type = (ScalarType){SCALAR_INTEGER, use->builtin->width};
    if (size && size->op == OP_CONSTANT && size->value <= MAX_WIDTH / 8)
        use->type.width = 8 * (unsigned)size->value;
    else if (!size && !use->type.width)
        use->type = value < 0 ? use->call->type.parts[0] : use->call->operand_types[value].parts[0];
    return is_access_width(use->type.width) ||
           import_unsupported(
               use->importer,
               "an atomic object must have a constant size of 1, 2, 4, 8 or 16 bytes");
}

static Barrier describe_barrier(const BuiltinCall *use, Scope extent)
{
    Importer *importer = use->importer;
    const Expr *count = argument(use, PARAMETER_THREAD_COUNT);
    const Expr *kind = argument(use, PARAMETER_BARRIER_KIND);
    Barrier barrier = {.resource = argument(use, PARAMETER_BARRIER),
                       .arrives_only = use->builtin->flags & BUILTIN_ARRIVES_ONLY,
                       .waits_only = use->builtin->flags & BUILTIN_WAITS_ONLY,
                       .extent = extent};
    if (count)
        barrier.resource = expr_concat(count, barrier.resource);
    if (kind && (kind->op != OP_CONSTANT || kind->value != width_mask(kind->width)))
        import_unsupported(importer, "only the workgroup's barrier, -1, is supported");
    if (!importer->call && (count || kind || extent != SCOPE_WORKGROUP))
        import_unsupported(importer, "a test supports only barriers of a whole workgroup");
    barrier.may_be_one_wavefront =
        importer->call && !barrier.resource && use->builtin->family == FAMILY_INTRINSIC &&
        use->builtin->ordering == ORDER_MONOTONIC && kernel_may_be_one_wavefront(importer);
    return barrier;
}

static void emit_fence_or_barrier(const BuiltinCall *use, Chosen chosen)
{
    Access *access = &chosen.access;
    if (chosen.memories & FENCE_GLOBAL)
        tags_add(&access->tags, "GLOBAL");
    if (chosen.memories & FENCE_LOCAL)
        tags_add(&access->tags, "LOCAL");
    if (!access->tags.count)
        access->ordering = ORDER_MONOTONIC;
    if (use->builtin->kind == BUILTIN_BARRIER) {
        tags_add(&access->tags, "BARRIER");
        access_fence(use->importer, access, INSTR_BARRIER)->barrier =
            describe_barrier(use, chosen.extent);
    } else if (access->tags.count) {
        access_fence(use->importer, access, INSTR_FENCE);
    }
}

static void emit_operation(const BuiltinCall *use, Chosen chosen)
{
    Importer *importer = use->importer;
    const Access *access = &chosen.access;
    if (access->address && use->builtin->family == FAMILY_SPIRV &&
        chosen.memories != (FENCE_GLOBAL | FENCE_LOCAL))
        tags_add(&chosen.access.tags, "ONE_AS");
    PassedType type = {SHAPE_SCALAR, 1, {use->type}};
    Value operand = scalar_value(use->operand);
    Value outcome = {0};
    switch (use->builtin->kind) {
    case BUILTIN_LOAD:
        outcome = access_load(importer, access, use->type.width);
        break;
    case BUILTIN_STORE:
        access_store(importer, access, operand);
        break;
    case BUILTIN_RMW:
        outcome = access_rmw(importer, access, use->builtin->operation, &type, &operand);
        break;
    case BUILTIN_CMPXCHG:
        outcome = access_cmpxchg(importer, access, use->expected, operand,
                                 use->builtin->flags & BUILTIN_IS_WEAK);
        break;
    default:
        emit_fence_or_barrier(use, chosen);
    }
    for (unsigned i = 0; i < outcome.count; i++)
        emit_assign(importer->thread, importer->position, use->outcome.parts[i], outcome.parts[i]);
}

static Chosen with_choice(const BuiltinCall *use, Chosen chosen, Parameter parameter,
                          const Choice *choice)
{
    unsigned meaning = choice->meaning;
    if (use->builtin->family == FAMILY_SPIRV &&
        (parameter == PARAMETER_ORDER ||
         (parameter == PARAMETER_FAILURE_ORDER && meaning != ORDER_MONOTONIC)))
        chosen.memories &= choice->memories;
    if (parameter == PARAMETER_ORDER)
        chosen.access.ordering = meaning;
    else if (parameter == PARAMETER_FAILURE_ORDER)
        chosen.access.failure_ordering = meaning;
    else if (parameter == PARAMETER_SCOPE)
        chosen.access.scope = meaning;
    else if (parameter == PARAMETER_EXTENT)
        chosen.extent = meaning;
    else
        chosen.memories = meaning;
    return chosen;
}

static void fault_illegal(const BuiltinCall *use, unsigned index, const Choice *choices,
                          unsigned count)
{
    g_autoptr(GString) legal = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(legal, "%s%" PRIu64 " (%s)", i ? ", " : "", choices[i].number,
                               choices[i].name);
    Parameter parameter = (unsigned char)use->builtin->parameters[index];
    bool has_numbering = use->builtin->family == FAMILY_OPENCL &&
                         (parameter == PARAMETER_ORDER || parameter == PARAMETER_FAILURE_ORDER);
    import_fault(use->importer, NULL,
                 arena_printf(use->importer->program->arena,
                              "argument %u of this call must be one of %s%s", index + 1, legal->str,
                              has_numbering ? "; see --opencl-numbering" : ""));
}

/* An argument that is not a constant gets a branch for each value that it may legally have. */
static void dispatch(const BuiltinCall *use, unsigned index, Chosen chosen)
{
    Parameter parameter = (unsigned char)use->builtin->parameters[index];
    if (!parameter) {
        emit_operation(use, chosen);
        return;
    }
    Importer *importer = use->importer;
    Choice choices[MAX_CHOICES];
    unsigned count = builtin_choices(
        use->builtin, parameter,
        importer->module ? importer->module->options.numbering : NUMBERING_CLANG, choices);
    if (!count) {
        dispatch(use, index + 1, chosen);
        return;
    }
    const Expr *value = use->call->operands[index].parts[0];
    uint64_t mask = builtin_choice_mask(use->builtin, parameter);
    for (unsigned i = 0; i < count && value->op == OP_CONSTANT; i++) {
        if ((value->value & mask) == choices[i].number) {
            dispatch(use, index + 1, with_choice(use, chosen, parameter, &choices[i]));
            return;
        }
    }
    Label done = thread_new_label(importer->thread);
    for (unsigned i = 0; i < count && value->op != OP_CONSTANT; i++) {
        Label next = thread_new_label(importer->thread);
        const Expr *is_chosen = expr_with_constant(
            OP_EQ, expr_with_constant(OP_AND, expr_resize(value, 64), mask), choices[i].number);
        emit_branch(importer->thread, importer->position, expr_not(is_chosen), next);
        dispatch(use, index + 1, with_choice(use, chosen, parameter, &choices[i]));
        emit_branch(importer->thread, importer->position, NULL, done);
        emit_label(importer->thread, next);
    }
    fault_illegal(use, index, choices, count);
    emit_label(importer->thread, done);
}

/* Whether the pointer is to a local variable that no other thread can reach. */
static bool is_private(const Importer *importer, LLVMValueRef pointer)
{
    pointer = without_casts(pointer);
    return LLVMIsAAllocaInst(pointer) && alloca_storage(importer, pointer) == STORAGE_PRIVATE;
}

/* After a success a private variable holds that value already. Storing it regardless spares a
 * branch, which would give all later events a dependency that the source does not have. Nor may
 * machine code count on the library's branch. */
static void write_back(const BuiltinCall *use)
{
    Importer *importer = use->importer;
    unsigned index = (unsigned)index_of(use, PARAMETER_EXPECTED_POINTER);
    Access access = plain_access(use->call, index);
    Label done = thread_new_label(importer->thread);
    LLVMValueRef call = use->call->llvm;
    if (!call || !is_private(importer, LLVMGetOperand(call, index)))
        emit_branch(importer->thread, importer->position, use->outcome.parts[1], done)
            ->is_predicate = !call;
    access_store(importer, &access, part_of(&use->outcome, 0));
    emit_label(importer->thread, done);
}

/* Returns what the call returns, if anything. */
static const Expr *deliver(const BuiltinCall *use)
{
    const Expr *old = use->outcome.parts[0];
    if (argument(use, PARAMETER_EXPECTED_POINTER)) {
        write_back(use);
        return use->outcome.parts[1];
    }
    if (argument(use, PARAMETER_RESULT_POINTER)) {
        Access access = access_through(use, PARAMETER_RESULT_POINTER);
        access_store(use->importer, &access, scalar_value(old));
    }
    if (use->builtin->flags & BUILTIN_RETURNS_SUCCESS)
        return use->outcome.parts[1];
    if (use->builtin->flags & BUILTIN_RETURNS_NEW)
        return apply_rmw(use->builtin->operation, use->type.kind, old, use->operand);
    return use->builtin->flags & BUILTIN_TESTS ? expr_is_nonzero(old) : old;
}

static bool prepare_access(BuiltinCall *use, Access *access)
{
    if (!find_type(use))
        return false;
    Thread *thread = use->importer->thread;
    *access = access_through(use, PARAMETER_OBJECT);
    if (use->builtin->family == FAMILY_OPENCL)
        tags_add(&access->tags, "OPENCL");
    if (use->builtin->kind == BUILTIN_CMPXCHG)
        access->failure_ordering = use->builtin->ordering;
    use->expected = passed_value(use, PARAMETER_EXPECTED, PARAMETER_EXPECTED_POINTER);
    use->operand = passed_value(use, PARAMETER_VALUE, PARAMETER_VALUE_POINTER);
    if (!use->operand)
        use->operand = thread_constant(thread, use->type.width, use->builtin->operand);
    use->outcome =
        (Value){2, {thread_temporary(thread, use->type.width), thread_temporary(thread, 1)}};
    return true;
}

bool import_builtin(Importer *importer, const Builtin *builtin, const IrOperation *call,
                    Value *result)
{
    BuiltinCall use = {importer, builtin, call};
    Chosen chosen = {.memories = FENCE_GLOBAL | FENCE_LOCAL, .extent = builtin->scope};
    if (call->type.shape != (builtin_returns_value(builtin) ? SHAPE_SCALAR : SHAPE_VOID))
        return fail_at(&importer->error, ERROR_INPUT, importer->position,
                       "@%s is declared with the wrong type of result",
                       value_name(called_function(call->llvm)));
    if (builtin->kind == BUILTIN_INDEX)
        return kernel_import_index(importer, builtin, call, result);
    if (argument(&use, PARAMETER_OBJECT) && !prepare_access(&use, &chosen.access))
        return false;
    chosen.access.ordering = builtin->ordering;
    chosen.access.scope = builtin->scope;
    dispatch(&use, 0, chosen);
    const Expr *returned = deliver(&use);
    if (builtin_returns_value(builtin))
        *result = scalar_value(expr_resize(returned, call->type.parts[0].width));
    return !importer->error;
}
