/* The functions of <stdatomic.h>, OpenCL's additions to them, and GCC's __atomic builtins. */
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
    Evaluation arguments;
} Call;

typedef enum {
    HAS_EXPLICIT_FORM = 1 << 0,
    IS_WEAK = 1 << 1,
    /* It takes no value: the flag is set by a read-modify-write and cleared by a store. */
    IS_ON_FLAG = 1 << 2,
    IS_OPENCL = 1 << 3,
    IS_NO_SITE = 1 << 4,
    /* One of GCC's, which always take orders. Its compare-exchange is told whether it is weak. */
    IS_GNU = 1 << 5,
    YIELDS_NEW = 1 << 6,
} BuiltinFlag;

struct Builtin {
    const char *name;
    Operand (*read)(const Call *call);
    unsigned flags;
    RmwOperation operation;
};

static Ordering read_order_argument(const Call *call, OrderUse use)
{
    if (!call->is_explicit)
        return ORDER_SEQ_CST;
    scanner_expect(call->parser->scanner, ",");
    return c_read_order(call->parser, use);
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
    if (call->is_explicit && parser->test->is_opencl && scanner_accept(parser->scanner, ","))
        instr->scope = c_read_scope(parser);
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
    return c_read_unsequenced_with(call->parser, call->arguments);
}

static const Expr *read_stored_value(const Call *call, ValueType type, bool flag_value)
{
    Operand value = call->builtin->flags & IS_ON_FLAG
                        ? c_constant(call->parser, c_bool, flag_value, call->position)
                        : read_next_argument(call);
    return c_to_memory(c_convert(call->parser, value, type), type);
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
    /* GCC's builtins step a pointer by bytes. */
    if (object.type.pointer_depth > 0 && (operation == RMW_ADD || operation == RMW_SUB) &&
        !(call->builtin->flags & IS_GNU)) {
        Operand step = c_apply_binary(parser, c_binary_operator("+"),
                                      c_constant(parser, object.type, 0, call->position),
                                      read_next_argument(call));
        stored = rmw_apply(operation, loaded, c_convert(parser, step, object.type));
    } else {
        stored = rmw_apply(operation, loaded, read_stored_value(call, object.type, true));
    }
    finish_atomic(call, emit_rmw(parser->thread, call->position, loaded, object.expr, stored),
                  USE_ANY);
    return call->builtin->flags & YIELDS_NEW ? c_value(object.type, stored, call->position) : old;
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

static bool read_weakness(const Call *call)
{
    if (!(call->builtin->flags & IS_GNU))
        return call->builtin->flags & IS_WEAK;
    scanner_expect(call->parser->scanner, ",");
    Operand weak = c_rvalue(call->parser, c_read_assignment(call->parser));
    if (weak.expr->op != OP_CONSTANT)
        c_fail(call->parser, ERROR_INPUT, weak.position, "expected true or false");
    return weak.expr->value != 0;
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
    const Expr *wanted = c_to_memory(c_rvalue(parser, expected).expr, object.type);
    if (scanner_failed(parser->scanner))
        return no_value(call);

    const Expr *loaded = c_memory_temporary(parser, object.type);
    const Expr *condition = expr_binary(OP_EQ, loaded, wanted);
    if (read_weakness(call))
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
    c_mark_atomic(call->parser, fence, c_read_order(call->parser, USE_ANY), call->site);
    return no_value(call);
}

/* It orders a thread only against its own signal handlers, and a test has none. */
static Operand read_signal_fence(const Call *call)
{
    c_read_order(call->parser, USE_ANY);
    return no_value(call);
}

static Operand read_work_item_fence(const Call *call)
{
    CParser *parser = call->parser;
    Instr *fence = emit_fence(parser->thread, call->position, NULL);
    fence->tags = c_read_regions(parser);
    scanner_expect(parser->scanner, ",");
    c_mark_atomic(parser, fence, c_read_order(parser, USE_ANY), call->site);
    scanner_expect(parser->scanner, ",");
    fence->scope = c_read_scope(parser);
    return no_value(call);
}

/* Barriers with one label are one barrier in the kernel's text. Those with none are group 0. */
static unsigned barrier_group(CParser *parser)
{
    GHashTable *groups = parser->test->barrier_groups;
    char *label = (char *)parser->statement_label;
    if (label && !g_hash_table_contains(groups, label))
        g_hash_table_insert(groups, label, GUINT_TO_POINTER(g_hash_table_size(groups) + 1));
    return label ? GPOINTER_TO_UINT(g_hash_table_lookup(groups, label)) : 0;
}

static Operand read_barrier(const Call *call)
{
    CParser *parser = call->parser;
    Instr *barrier = emit_instr(parser->thread, INSTR_BARRIER, call->position);
    barrier->tags = c_read_regions(parser);
    tags_add(&barrier->tags, "BARRIER");
    barrier->scope = SCOPE_WORKGROUP;
    barrier->barrier.group = barrier_group(parser);
    if (scanner_accept(parser->scanner, ",") && c_read_scope(parser) != SCOPE_WORKGROUP)
        c_fail(parser, ERROR_UNSUPPORTED, call->position,
               "only barriers at memory_scope_work_group are supported");
    return no_value(call);
}

static const Builtin builtins[] = {
    {"__atomic_add_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_ADD},
    {"__atomic_and_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_AND},
    {"__atomic_clear", read_store, IS_GNU | IS_ON_FLAG},
    {"__atomic_compare_exchange_n", read_compare_exchange, IS_GNU},
    {"__atomic_exchange_n", read_fetch, IS_GNU, RMW_XCHG},
    {"__atomic_fetch_add", read_fetch, IS_GNU, RMW_ADD},
    {"__atomic_fetch_and", read_fetch, IS_GNU, RMW_AND},
    {"__atomic_fetch_nand", read_fetch, IS_GNU, RMW_NAND},
    {"__atomic_fetch_or", read_fetch, IS_GNU, RMW_OR},
    {"__atomic_fetch_sub", read_fetch, IS_GNU, RMW_SUB},
    {"__atomic_fetch_xor", read_fetch, IS_GNU, RMW_XOR},
    {"__atomic_load_n", read_load, IS_GNU},
    {"__atomic_nand_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_NAND},
    {"__atomic_or_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_OR},
    {"__atomic_signal_fence", read_signal_fence, IS_NO_SITE},
    {"__atomic_store_n", read_store, IS_GNU},
    {"__atomic_sub_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_SUB},
    {"__atomic_test_and_set", read_fetch, IS_GNU | IS_ON_FLAG, RMW_XCHG},
    {"__atomic_thread_fence", read_thread_fence},
    {"__atomic_xor_fetch", read_fetch, IS_GNU | YIELDS_NEW, RMW_XOR},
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

static const char explicit_suffix[] = "_explicit";

/* The name without that suffix. The caller frees it. */
static char *stem_of(const char *name)
{
    bool is_explicit = g_str_has_suffix(name, explicit_suffix);
    return g_strndup(name, strlen(name) - (is_explicit ? strlen(explicit_suffix) : 0));
}

static const Builtin *find_builtin(const char *stem)
{
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (strcmp(builtins[i].name, stem) == 0)
            return &builtins[i];
    }
    return NULL;
}

bool c_is_builtin(const char *name)
{
    g_autofree char *stem = stem_of(name);
    return find_builtin(stem) != NULL;
}

static Operand fail_unknown_function(CParser *parser, const char *name, const char *stem,
                                     Position position)
{
    const char *names[G_N_ELEMENTS(builtins) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        names[i] = builtins[i].name;
    g_autofree char *hint = suggest_nearest(stem, names);
    return c_fail(parser, ERROR_INPUT, position, "unknown function '%s'%s", name, hint);
}

Operand c_read_builtin_call(CParser *parser, const char *name, Position position)
{
    g_autofree char *stem = stem_of(name);
    Call call = {parser, find_builtin(stem), position, g_str_has_suffix(name, explicit_suffix)};
    if (!call.builtin || (call.is_explicit && !(call.builtin->flags & HAS_EXPLICIT_FORM)))
        return fail_unknown_function(parser, name, stem, position);
    if ((call.builtin->flags & IS_OPENCL) && !parser->test->is_opencl)
        return c_fail(parser, ERROR_INPUT, position, "%s needs a test that starts with OPENCL",
                      name);
    /* Before the arguments, which may hold operations that come later in the text. */
    if (!(call.builtin->flags & IS_NO_SITE))
        call.site = ++parser->site_count;
    call.is_explicit |= (call.builtin->flags & IS_GNU) != 0;
    call.arguments = c_begin_evaluation(parser);
    Operand result = call.builtin->read(&call);
    scanner_expect(parser->scanner, ")");
    return result;
}
