#include "gate/driver/operations.h"

typedef struct {
    const char *name;
    unsigned bytes;
    bool is_floating;
    /* Processors convert it by calling a library, whose code the gate does not see. */
    bool needs_gpu;
} TypeRow;

static const TypeRow types[] = {
    {"i8", 1},
    {"i16", 2},
    {"i32", 4},
    {"i64", 8},
    {"i128", 16},
    {"half", 2, .is_floating = true, .needs_gpu = true},
    {"float", 4, .is_floating = true},
    {"double", 8, .is_floating = true},
};

/* Each ends with ORDER_NONE. */
static const Ordering load_orderings[] = {ORDER_UNORDERED, ORDER_MONOTONIC, ORDER_ACQUIRE,
                                          ORDER_SEQ_CST, ORDER_NONE};
static const Ordering store_orderings[] = {ORDER_UNORDERED, ORDER_MONOTONIC, ORDER_RELEASE,
                                           ORDER_SEQ_CST, ORDER_NONE};
static const Ordering rmw_orderings[] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE,
                                         ORDER_ACQ_REL,   ORDER_SEQ_CST, ORDER_NONE};
static const Ordering *const fence_orderings = rmw_orderings + 1;
static const Ordering *const failure_orderings = load_orderings + 1;

const char *operation_name(const MatrixOperation *operation)
{
    static const char *const names[] = {
        [FORM_LOAD] = "load",
        [FORM_STORE] = "store",
        [FORM_FENCE] = "fence",
        [FORM_CMPXCHG] = "cmpxchg",
        [FORM_CMPXCHG_WEAK] = "cmpxchg_weak",
    };
    return operation->form == FORM_RMW ? rmw_name(operation->rmw) : names[operation->form];
}

const char *result_use_name(ResultUse result)
{
    return (const char *const[]){"value", "flag", "unused"}[result];
}

static bool is_cmpxchg(const MatrixOperation *operation)
{
    return operation->form == FORM_CMPXCHG || operation->form == FORM_CMPXCHG_WEAK;
}

static bool has_result(const MatrixOperation *operation)
{
    return operation->form != FORM_STORE && operation->form != FORM_FENCE;
}

static char *join_orderings(const MatrixOperation *operation, const char *separator)
{
    return g_strjoin(separator, ordering_name(operation->ordering),
                     is_cmpxchg(operation) ? ordering_name(operation->failure_ordering) : NULL,
                     NULL);
}

char *operation_ordering(const MatrixOperation *operation)
{
    return join_orderings(operation, "/");
}

static char *function_name(const MatrixOperation *operation)
{
    g_autofree char *orderings = join_orderings(operation, "_");
    const char *scope = scope_name(operation->scope);
    if (operation->form == FORM_FENCE)
        return g_strdup_printf("fence_%s_%s", orderings, scope);
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s_%s_%s_%s_as%u", operation_name(operation), operation->type, orderings,
                    scope, operation->address_space);
    if (operation->constant)
        g_string_append(name, operation->constant[0] == '0' ? "_zero" : "_ones");
    if (has_result(operation))
        g_string_append_printf(name, "_%s", result_use_name(operation->result));
    return g_string_free(name, false);
}

/* Compilers treat specially an operand that changes nothing, and one that a zero register holds. */
static const char *special_constant(const MatrixOperation *operation)
{
    if (operation->form != FORM_RMW)
        return is_cmpxchg(operation) || operation->form == FORM_STORE ? "0" : NULL;
    switch (operation->rmw) {
    case RMW_XCHG:
    case RMW_ADD:
    case RMW_SUB:
    case RMW_OR:
    case RMW_XOR:
        return "0";
    case RMW_AND:
        return "-1";
    default:
        return NULL;
    }
}

static void add_results(GArray *all, MatrixOperation operation)
{
    for (ResultUse use = RESULT_VALUE; use <= RESULT_UNUSED; use++) {
        bool exists = use == RESULT_UNUSED || (use == RESULT_VALUE && has_result(&operation)) ||
                      (is_cmpxchg(&operation) && !operation.constant);
        if (!exists)
            continue;
        operation.result = use;
        operation.name = function_name(&operation);
        g_array_append_val(all, operation);
    }
}

static void add_scopes(GArray *all, const Target *target, MatrixOperation operation)
{
    unsigned spaces = operation.form == FORM_FENCE ? 1 : target_space_count(target);
    for (Scope scope = SCOPE_SYSTEM; scope > SCOPE_NONE; scope--) {
        for (unsigned i = 0; i < spaces && target->scopes[scope]; i++) {
            operation.scope = scope;
            if (operation.form != FORM_FENCE)
                operation.address_space = target_space(target, i)->number;
            operation.constant = NULL;
            add_results(all, operation);
            operation.constant = special_constant(&operation);
            if (operation.constant && scope == SCOPE_SYSTEM)
                add_results(all, operation);
        }
    }
}

static void add_orderings(GArray *all, const Target *target, MatrixOperation operation,
                          const Ordering *orderings)
{
    for (; *orderings != ORDER_NONE; orderings++) {
        operation.ordering = *orderings;
        if (!is_cmpxchg(&operation)) {
            add_scopes(all, target, operation);
            continue;
        }
        for (const Ordering *failure = failure_orderings; *failure != ORDER_NONE; failure++) {
            operation.failure_ordering = *failure;
            add_scopes(all, target, operation);
        }
    }
}

static void add_types(GArray *all, const Target *target, MatrixOperation operation,
                      const Ordering *orderings)
{
    bool is_floating = operation.form == FORM_RMW && rmw_is_floating(operation.rmw);
    bool is_gpu = target->scopes[SCOPE_WORKGROUP] != NULL;
    for (const TypeRow *type = types; type < types + G_N_ELEMENTS(types); type++) {
        operation.type = type->name;
        operation.bytes = type->bytes;
        if (type->is_floating == is_floating && (is_gpu || !type->needs_gpu) &&
            (type->bytes <= sizeof(uint64_t) || target->has_i128))
            add_orderings(all, target, operation, orderings);
    }
}

static void operation_clear(void *operation)
{
    g_free(((MatrixOperation *)operation)->name);
}

GArray *operations_of(const Target *target)
{
    GArray *all = g_array_new(false, false, sizeof(MatrixOperation));
    g_array_set_clear_func(all, operation_clear);
    add_types(all, target, (MatrixOperation){.form = FORM_LOAD}, load_orderings);
    add_types(all, target, (MatrixOperation){.form = FORM_STORE}, store_orderings);
    add_orderings(all, target, (MatrixOperation){.form = FORM_FENCE, .type = "void"},
                  fence_orderings);
    for (RmwOperation rmw = 0; rmw < RMW_OPERATION_COUNT; rmw++)
        add_types(all, target, (MatrixOperation){.form = FORM_RMW, .rmw = rmw}, rmw_orderings);
    add_types(all, target, (MatrixOperation){.form = FORM_CMPXCHG}, rmw_orderings);
    add_types(all, target, (MatrixOperation){.form = FORM_CMPXCHG_WEAK}, rmw_orderings);
    return all;
}

static const char *result_type(const MatrixOperation *operation)
{
    return (const char *const[]){operation->type, "i32", "void"}[operation->result];
}

static void append_parameters(GString *text, const MatrixOperation *operation, const char *pointer)
{
    if (operation->form == FORM_FENCE)
        return;
    g_string_append(text, pointer);
    if (is_cmpxchg(operation))
        g_string_append_printf(text, ", %s %%expected", operation->type);
    if (operation->form != FORM_LOAD && !operation->constant)
        g_string_append_printf(text, ", %s %%v", operation->type);
}

static void append_instruction(GString *text, const Target *target,
                               const MatrixOperation *operation, const char *pointer)
{
    const char *type = operation->type;
    const char *value = operation->constant ? operation->constant : "%v";
    if (operation->form == FORM_FENCE)
        g_string_append(text, "  fence");
    else if (operation->form == FORM_LOAD)
        g_string_append_printf(text, "  %%r = load atomic %s, %s", type, pointer);
    else if (operation->form == FORM_STORE)
        g_string_append_printf(text, "  store atomic %s %s, %s", type, value, pointer);
    else if (operation->form == FORM_RMW)
        g_string_append_printf(text, "  %%r = atomicrmw %s %s, %s %s", rmw_name(operation->rmw),
                               pointer, type, value);
    else
        g_string_append_printf(text, "  %%pair = cmpxchg %s%s, %s %%expected, %s %s",
                               operation->form == FORM_CMPXCHG_WEAK ? "weak " : "", pointer, type,
                               type, value);

    if (*target->scopes[operation->scope])
        g_string_append_printf(text, " syncscope(\"%s\")", target->scopes[operation->scope]);
    g_autofree char *orderings = join_orderings(operation, " ");
    g_string_append_printf(text, " %s", orderings);
    if (operation->form != FORM_FENCE)
        g_string_append_printf(text, ", align %u", operation->bytes);
    g_string_append_c(text, '\n');
}

static void append_function(GString *text, const Target *target, const MatrixOperation *operation)
{
    const char *type = operation->type;
    g_autofree char *pointer =
        operation->address_space
            ? g_strdup_printf("%s addrspace(%u)* %%p", type, operation->address_space)
            : g_strdup_printf("%s* %%p", type);
    g_string_append_printf(text, "\ndefine %s @%s(", result_type(operation), operation->name);
    append_parameters(text, operation, pointer);
    g_string_append(text, ") nounwind {\n");
    append_instruction(text, target, operation, pointer);
    if (operation->result == RESULT_FLAG)
        g_string_append_printf(text,
                               "  %%flag = extractvalue { %s, i1 } %%pair, 1\n"
                               "  %%r = zext i1 %%flag to i32\n",
                               type);
    else if (operation->result == RESULT_VALUE && is_cmpxchg(operation))
        g_string_append_printf(text, "  %%r = extractvalue { %s, i1 } %%pair, 0\n", type);
    g_string_append_printf(text, "  ret %s%s\n}\n", result_type(operation),
                           operation->result == RESULT_UNUSED ? "" : " %r");
}

char *operations_module(const Target *target, const MatrixOperation *operations, size_t count)
{
    GString *text = g_string_new(NULL);
    if (target->triple && *target->triple)
        g_string_append_printf(text, "target triple = \"%s\"\n", target->triple);
    for (size_t i = 0; i < count; i++)
        append_function(text, target, &operations[i]);
    return g_string_free(text, false);
}
