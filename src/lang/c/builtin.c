/* The functions of <stdatomic.h>, and OpenCL's additions to them. */
#include "lang/c/parser.h"

#include "base/suggest.h"
#include "program/rmw.h"

#include <string.h>

typedef struct Builtin Builtin;

typedef struct {
    CParser *parser;
    const Builtin *builtin;
    Position position;
    bool is_explicit;
    unsigned site;
} Call;

typedef enum {
    HAS_EXPLICIT_FORM = 1 << 0,
    IS_WEAK = 1 << 1,
    /* It takes no value: the flag is set by a read-modify-write and cleared by a store. */
    IS_ON_FLAG = 1 << 2,
    IS_OPENCL = 1 << 3,
    IS_NO_SITE = 1 << 4,
} BuiltinFlag;

struct Builtin {
    const char *name;
    Operand (*read)(const Call *call);
    unsigned flags;
    RmwOperation operation;
};

typedef enum { USE_ANY, USE_LOAD, USE_STORE } OrderUse;

/* Reads a name that starts with `prefix`, and returns the rest; C++'s "std::" may come first. */
static const char *expect_prefixed(CParser *parser, const char *prefix, const char *what)
{
    Scanner ahead = *parser->scanner;
    if (scanner_accept(&ahead, "std"))
        scanner_expect(&ahead, "::");
    const char *name = scanner_accept_name(&ahead);
    if (!name || !g_str_has_prefix(name, prefix)) {
        scanner_fail_expected(parser->scanner, what);
        return "";
    }
    *parser->scanner = ahead;
    return name + strlen(prefix);
}

static Ordering read_order(CParser *parser, OrderUse use)
{
    /* Compilers treat consume as acquire. */
    static const char *const names[] = {"relaxed", "consume", "acquire", "release",
                                        "acq_rel", "seq_cst", NULL};
    static const Ordering orderings[] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_ACQUIRE,
                                         ORDER_RELEASE,   ORDER_ACQ_REL, ORDER_SEQ_CST};
    Position position = scanner_position(parser->scanner);
    const char *name =
        expect_prefixed(parser, "memory_order_", "an order such as memory_order_relaxed");
    for (size_t i = 0; i < G_N_ELEMENTS(orderings); i++) {
        if (strcmp(name, names[i]) != 0)
            continue;
        Ordering ordering = orderings[i];
        if (ordering != ORDER_SEQ_CST && ((use == USE_LOAD && ordering_releases(ordering)) ||
                                          (use == USE_STORE && ordering_acquires(ordering))))
            c_fail(parser, ERROR_INPUT, position, "%s cannot have memory_order_%s",
                   use == USE_LOAD ? "a load" : "a store", name);
        return ordering;
    }
    g_autofree char *hint = suggest_nearest(name, names);
    c_fail(parser, ERROR_INPUT, position, "unknown memory order '%s'%s", name, hint);
    return ORDER_SEQ_CST;
}

static Ordering read_order_argument(const Call *call, OrderUse use)
{
    if (!call->is_explicit)
        return ORDER_SEQ_CST;
    scanner_expect(call->parser->scanner, ",");
    return read_order(call->parser, use);
}

static Scope read_scope(CParser *parser)
{
    Position position = scanner_position(parser->scanner);
    const char *name =
        expect_prefixed(parser, "memory_scope_", "a scope such as memory_scope_device");
    Scope scope = SCOPE_SYSTEM;
    if (!scope_from_name(name, &scope)) {
        g_autofree char *hint = suggest_nearest(name, scope_spellings());
        c_fail(parser, ERROR_INPUT, position, "unknown scope '%s'%s", name, hint);
    }
    return scope;
}

/* A compare-exchange that fails writes nothing, so has nothing to release. C forbids asking for it,
 * but published tests do. */
static Ordering without_release(Ordering ordering)
{
    if (ordering == ORDER_RELEASE)
        return ORDER_MONOTONIC;
    return ordering == ORDER_ACQ_REL ? ORDER_ACQUIRE : ordering;
}

/* Reads the last arguments: an order, a second for a compare-exchange, and in OpenCL a scope. */
static void finish_atomic(const Call *call, Instr *instr, OrderUse use)
{
    CParser *parser = call->parser;
    c_mark_atomic(parser, instr, read_order_argument(call, use), call->site);
    if (instr->condition)
        instr->failure_ordering = without_release(read_order_argument(call, USE_ANY));
    if (call->is_explicit && parser->is_opencl && scanner_accept(parser->scanner, ","))
        instr->scope = read_scope(parser);
}

static Operand read_pointee(const Call *call)
{
    Operand pointer = c_read_assignment(call->parser);
    if (pointer.type.pointer_depth == 0 && !call->parser->litmus->has_addresses)
        return c_fail(call->parser, ERROR_INPUT, pointer.position,
                      "%s needs a pointer here; is an '&' missing?", call->builtin->name);
    return c_dereference(call->parser, pointer);
}

static Operand read_next_argument(const Call *call)
{
    scanner_expect(call->parser->scanner, ",");
    return c_rvalue(call->parser, c_read_assignment(call->parser));
}

static const Expr *read_stored_value(const Call *call, ValueType type, bool flag_value)
{
    Operand value = call->builtin->flags & IS_ON_FLAG
                        ? c_constant(call->parser, c_bool, flag_value, call->position)
                        : read_next_argument(call);
    return c_to_memory(c_convert(call->parser, value, type));
}

static Operand no_value(const Call *call)
{
    return c_constant(call->parser, c_void, 0, call->position);
}

static Operand read_load(const Call *call)
{
    Operand object = read_pointee(call);
    const Expr *loaded = c_memory_temporary(call->parser, object.type);
    finish_atomic(call, emit_load(call->parser->thread, call->position, loaded, object.expr),
                  USE_LOAD);
    return c_value(object.type, c_from_memory(loaded, object.type), call->position);
}

static Operand read_store(const Call *call)
{
    Operand object = read_pointee(call);
    const Expr *value = read_stored_value(call, object.type, false);
    finish_atomic(call, emit_store(call->parser->thread, call->position, object.expr, value),
                  USE_STORE);
    return no_value(call);
}

static Operand read_init(const Call *call)
{
    Operand object = read_pointee(call);
    c_assign(call->parser, object, read_next_argument(call));
    return no_value(call);
}

static RmwOperation operation_on(const Call *call, ValueType type)
{
    RmwOperation operation = call->builtin->operation;
    if (type_format(type) == FORMAT_UNSIGNED && (operation == RMW_MIN || operation == RMW_MAX))
        return operation == RMW_MIN ? RMW_UMIN : RMW_UMAX;
    if (type_format(type) == FORMAT_FLOAT && (operation == RMW_ADD || operation == RMW_SUB))
        return operation == RMW_ADD ? RMW_FADD : RMW_FSUB;
    if (operation != RMW_XCHG && (type_format(type) == FORMAT_FLOAT || type_width(type) == 1))
        c_fail(call->parser, ERROR_INPUT, call->position, "%s does not apply to this type",
               call->builtin->name);
    return operation;
}

static Operand read_fetch(const Call *call)
{
    CParser *parser = call->parser;
    Operand object = read_pointee(call);
    RmwOperation operation = operation_on(call, object.type);
    const Expr *loaded = c_memory_temporary(parser, object.type);
    Operand old = c_value(object.type, c_from_memory(loaded, object.type), call->position);
    const Expr *stored = NULL;
    if (object.type.pointer_depth > 0 && (operation == RMW_ADD || operation == RMW_SUB)) {
        Operand step = c_apply_binary(parser, c_binary_operator("+"),
                                      c_constant(parser, object.type, 0, call->position),
                                      read_next_argument(call));
        stored = rmw_apply(operation, loaded, c_convert(parser, step, object.type));
    } else {
        stored = rmw_apply(operation, loaded, read_stored_value(call, object.type, true));
    }
    finish_atomic(call, emit_rmw(parser->thread, call->position, loaded, object.expr, stored),
                  USE_ANY);
    return old;
}

/* After a success a local holds that value already. Storing it regardless spares a branch, which
 * would give all later events a dependency that the source does not have. */
static void write_back(CParser *parser, Operand expected, Operand seen, const Expr *succeeded)
{
    Label done = thread_new_label(parser->thread);
    if (!expected.is_private)
        emit_branch(parser->thread, seen.position, succeeded, done);
    c_assign(parser, expected, seen);
    emit_label(parser->thread, done);
}

static Operand read_compare_exchange(const Call *call)
{
    CParser *parser = call->parser;
    Thread *thread = parser->thread;
    Operand object = read_pointee(call);
    scanner_expect(parser->scanner, ",");
    Operand expected = read_pointee(call);
    if (type_width(expected.type) != type_width(object.type))
        return c_fail(parser, ERROR_INPUT, expected.position,
                      "the expected value must have the size of the atomic object");
    expected.type = object.type;
    const Expr *desired = read_stored_value(call, object.type, true);
    const Expr *wanted = c_to_memory(c_rvalue(parser, expected).expr);
    if (scanner_failed(parser->scanner))
        return no_value(call);

    const Expr *loaded = c_memory_temporary(parser, object.type);
    const Expr *condition = expr_binary(OP_EQ, loaded, wanted);
    if (call->builtin->flags & IS_WEAK)
        condition = expr_binary(OP_AND, condition, emit_havoc(thread, call->position, 1));
    Instr *rmw = emit_rmw(thread, call->position, loaded, object.expr, desired);
    rmw->condition = condition;
    rmw->wrote = thread_temporary(thread, 1);
    finish_atomic(call, rmw, USE_ANY);
    write_back(parser, expected,
               c_value(object.type, c_from_memory(loaded, object.type), call->position),
               rmw->wrote);
    return c_value(c_bool, rmw->wrote, call->position);
}

static Operand read_thread_fence(const Call *call)
{
    Instr *fence = emit_fence(call->parser->thread, call->position, "GLOBAL");
    c_mark_atomic(call->parser, fence, read_order(call->parser, USE_ANY), call->site);
    return no_value(call);
}

/* It orders a thread only against its own signal handlers, and a test has none. */
static Operand read_signal_fence(const Call *call)
{
    read_order(call->parser, USE_ANY);
    return no_value(call);
}

static TagSet read_regions(CParser *parser)
{
    TagSet regions = {0};
    do {
        if (scanner_accept(parser->scanner, "CLK_GLOBAL_MEM_FENCE"))
            tags_add(&regions, "GLOBAL");
        else if (scanner_accept(parser->scanner, "CLK_LOCAL_MEM_FENCE"))
            tags_add(&regions, "LOCAL");
        else if (!scanner_accept(parser->scanner, "0"))
            scanner_fail_expected(parser->scanner, "CLK_GLOBAL_MEM_FENCE or CLK_LOCAL_MEM_FENCE");
    } while (scanner_accept(parser->scanner, "|"));
    return regions;
}

static Operand read_work_item_fence(const Call *call)
{
    CParser *parser = call->parser;
    Instr *fence = emit_fence(parser->thread, call->position, NULL);
    fence->tags = read_regions(parser);
    scanner_expect(parser->scanner, ",");
    c_mark_atomic(parser, fence, read_order(parser, USE_ANY), call->site);
    scanner_expect(parser->scanner, ",");
    fence->scope = read_scope(parser);
    return no_value(call);
}

/* Barriers with one label are one barrier in the kernel's text. Those with none are group 0. */
static unsigned barrier_group(CParser *parser)
{
    GHashTable *groups = parser->barrier_groups;
    char *label = (char *)parser->statement_label;
    if (label && !g_hash_table_contains(groups, label))
        g_hash_table_insert(groups, label, GUINT_TO_POINTER(g_hash_table_size(groups) + 1));
    return label ? GPOINTER_TO_UINT(g_hash_table_lookup(groups, label)) : 0;
}

static Operand read_barrier(const Call *call)
{
    CParser *parser = call->parser;
    Instr *barrier = emit_instr(parser->thread, INSTR_BARRIER, call->position);
    barrier->tags = read_regions(parser);
    tags_add(&barrier->tags, "BARRIER");
    barrier->scope = SCOPE_WORKGROUP;
    barrier->barrier.group = barrier_group(parser);
    if (scanner_accept(parser->scanner, ",") && read_scope(parser) != SCOPE_WORKGROUP)
        c_fail(parser, ERROR_UNSUPPORTED, call->position,
               "only barriers at memory_scope_work_group are supported");
    return no_value(call);
}

static const Builtin builtins[] = {
    {"atomic_compare_exchange_strong", read_compare_exchange, HAS_EXPLICIT_FORM},
    {"atomic_compare_exchange_weak", read_compare_exchange, HAS_EXPLICIT_FORM | IS_WEAK},
    {"atomic_exchange", read_fetch, HAS_EXPLICIT_FORM, RMW_XCHG},
    {"atomic_fetch_add", read_fetch, HAS_EXPLICIT_FORM, RMW_ADD},
    {"atomic_fetch_and", read_fetch, HAS_EXPLICIT_FORM, RMW_AND},
    {"atomic_fetch_max", read_fetch, HAS_EXPLICIT_FORM, RMW_MAX},
    {"atomic_fetch_min", read_fetch, HAS_EXPLICIT_FORM, RMW_MIN},
    {"atomic_fetch_or", read_fetch, HAS_EXPLICIT_FORM, RMW_OR},
    {"atomic_fetch_sub", read_fetch, HAS_EXPLICIT_FORM, RMW_SUB},
    {"atomic_fetch_xor", read_fetch, HAS_EXPLICIT_FORM, RMW_XOR},
    {"atomic_flag_clear", read_store, HAS_EXPLICIT_FORM | IS_ON_FLAG},
    {"atomic_flag_test_and_set", read_fetch, HAS_EXPLICIT_FORM | IS_ON_FLAG, RMW_XCHG},
    {"atomic_init", read_init, IS_NO_SITE},
    {"atomic_load", read_load, HAS_EXPLICIT_FORM},
    {"atomic_signal_fence", read_signal_fence, IS_NO_SITE},
    {"atomic_store", read_store, HAS_EXPLICIT_FORM},
    {"atomic_thread_fence", read_thread_fence},
    {"atomic_work_item_fence", read_work_item_fence, IS_OPENCL},
    {"barrier", read_barrier, IS_OPENCL | IS_NO_SITE},
    {"work_group_barrier", read_barrier, IS_OPENCL | IS_NO_SITE},
};

static Operand fail_unknown_function(CParser *parser, const char *name, const char *stem,
                                     Position position)
{
    const char *names[G_N_ELEMENTS(builtins) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        names[i] = builtins[i].name;
    g_autofree char *hint = suggest_nearest(stem, names);
    return c_fail(parser, ERROR_INPUT, position, "unknown function '%s'%s", name, hint);
}

Operand c_read_call(CParser *parser, const char *name, Position position)
{
    static const char suffix[] = "_explicit";
    Call call = {parser, .position = position, .is_explicit = g_str_has_suffix(name, suffix)};
    g_autofree char *stem = g_strndup(name, strlen(name) - (call.is_explicit ? strlen(suffix) : 0));
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (strcmp(builtins[i].name, stem) == 0)
            call.builtin = &builtins[i];
    }
    if (!call.builtin || (call.is_explicit && !(call.builtin->flags & HAS_EXPLICIT_FORM)))
        return fail_unknown_function(parser, name, stem, position);
    if ((call.builtin->flags & IS_OPENCL) && !parser->is_opencl)
        return c_fail(parser, ERROR_INPUT, position, "%s needs a test that starts with OPENCL",
                      name);
    /* Before the arguments, which may hold operations that come later in the text. */
    if (!(call.builtin->flags & IS_NO_SITE))
        call.site = ++parser->site_count;
    Operand result = call.builtin->read(&call);
    scanner_expect(parser->scanner, ")");
    return result;
}
