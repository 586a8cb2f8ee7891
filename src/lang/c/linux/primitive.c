/* The operations in which a def file's macros end, with the events that herd7 gives them. */
#include "lang/c/linux/kernel.h"

#include <string.h>

enum { MAX_TAG_LENGTH = 48 };

typedef struct {
    CParser *parser;
    /* In the test. */
    Position position;
    /* As the model spells it, or NULL. */
    const char *tag;
    bool is_legacy;
    unsigned site;
    Evaluation arguments;
} Use;

static bool has_tag(const Use *use, const char *tag)
{
    return g_strcmp0(use->tag, tag) == 0;
}

static Operand no_value(const Use *use)
{
    return c_constant(use->parser, c_void, 0, use->position);
}

/* An instruction whose tag a sweep may change has the ordering for which linux_mapping gives it. */
static void mark(const Use *use, Instr *instr)
{
    use->parser->access_count++;
    use->parser->atomic_count++;
    for (Ordering each = ORDER_MONOTONIC; use->tag && !use->is_legacy && each < ORDER_COUNT;
         each++) {
        Role role = instr->kind == INSTR_FENCE ? ROLE_FENCE : ROLE_LOAD;
        MappedEvent mapped = linux_mapping.map(&(SourceEvent){role, each, .tags = &(TagSet){0}});
        if (tags_have(&mapped.tags, use->tag)) {
            instr->ordering = each;
            instr->site = use->site;
            return;
        }
    }
    tags_add(&instr->tags, use->tag);
}

static Operand read_variable(const Use *use)
{
    Operand place = c_read_assignment(use->parser);
    if (place.kind != OPERAND_MEMORY)
        return c_fail(use->parser, ERROR_INPUT, place.position,
                      "this needs a variable in memory; is a '*' missing?");
    return place;
}

static Operand read_pointee(const Use *use)
{
    return c_dereference(use->parser, c_read_assignment(use->parser));
}

static Operand read_next(const Use *use, ValueType type)
{
    scanner_expect(use->parser->scanner, ",");
    Operand value = c_read_unsequenced_with(use->parser, use->arguments);
    return c_value(type, c_convert(use->parser, value, type), use->position);
}

static const Expr *in_memory(Operand value)
{
    return c_to_memory(value.expr, value.type);
}

static Operand from_memory(const Use *use, const Expr *bytes, ValueType type)
{
    return c_value(type, c_from_memory(bytes, type), use->position);
}

static Instr *load(const Use *use, Operand place)
{
    Instr *instr = emit_load(use->parser->thread, use->position,
                             c_memory_temporary(use->parser, place.type), place.expr);
    mark(use, instr);
    return instr;
}

static Operand read_load(const Use *use)
{
    Operand place = read_variable(use);
    Instr *instr = load(use, place);
    instr->is_compared = has_tag(use, SRCU_LOCK_TAG);
    return from_memory(use, instr->result, place.type);
}

static Operand read_store(const Use *use)
{
    Operand place = read_variable(use);
    const Expr *value = in_memory(read_next(use, place.type));
    Instr *instr = emit_store(use->parser->thread, use->position, place.expr, value);
    instr->is_compared = has_tag(use, SRCU_UNLOCK_TAG);
    mark(use, instr);
    return no_value(use);
}

static Operand read_fence(const Use *use)
{
    mark(use, emit_fence(use->parser->thread, use->position, NULL));
    return no_value(use);
}

/* Before lkmmv2, only the read of an update could acquire and only its write release, a failed one
 * did neither, and a fully ordered one stood between two fences. The first of those comes before
 * the read that decides whether there is a write, so the outcome is guessed. */
static void emit_legacy_update(const Use *use, Instr update)
{
    Thread *thread = use->parser->thread;
    bool is_fenced = has_tag(use, "Mb");
    const Expr *writes =
        is_fenced && update.condition ? emit_havoc(thread, use->position, 1) : NULL;
    tags_add(&update.success_tags,
             has_tag(use, "Acquire") || has_tag(use, "Noreturn") ? use->tag : "Once");
    tags_add(&update.failure_tags, "Once");
    tags_add(&update.write_tags, has_tag(use, "Release") ? use->tag : "Once");
    for (unsigned side = 0; side < 2; side++) {
        Label skipped = thread_new_label(thread);
        if (writes)
            emit_branch(thread, use->position, expr_not(writes), skipped);
        if (is_fenced)
            emit_fence(thread, use->position, use->tag);
        emit_label(thread, skipped);
        if (side == 0)
            *emit_instr(thread, INSTR_RMW, use->position) = update;
    }
    if (writes)
        emit_instr(thread, INSTR_ASSUME, use->position)->condition =
            expr_binary(OP_EQ, writes, update.condition);
}

/* `update` has the result, the value and the condition. */
static void emit_update(const Use *use, Operand place, Instr update)
{
    update.kind = INSTR_RMW;
    update.position = use->position;
    update.address = place.expr;
    tags_add(&update.tags, "RMW");
    if (use->is_legacy) {
        mark(&(Use){use->parser}, &update);
        emit_legacy_update(use, update);
    } else {
        mark(use, &update);
        *emit_instr(use->parser->thread, INSTR_RMW, use->position) = update;
    }
}

static Operand read_exchange(const Use *use)
{
    Operand place = read_pointee(use);
    const Expr *loaded = c_memory_temporary(use->parser, place.type);
    emit_update(use, place,
                (Instr){.result = loaded, .value = in_memory(read_next(use, place.type))});
    return from_memory(use, loaded, place.type);
}

static Operand read_compare_exchange(const Use *use)
{
    Operand place = read_pointee(use);
    Operand expected = read_next(use, place.type);
    Operand desired = read_next(use, place.type);
    const Expr *loaded = c_memory_temporary(use->parser, place.type);
    Operand old = from_memory(use, loaded, place.type);
    if (!scanner_failed(use->parser->scanner))
        emit_update(use, place,
                    (Instr){.result = loaded,
                            .value = in_memory(desired),
                            .condition = expr_binary(OP_EQ, old.expr, expected.expr)});
    return old;
}

static Operand read_add_unless(const Use *use)
{
    Operand place = read_pointee(use);
    Operand addend = read_next(use, place.type);
    Operand limit = read_next(use, place.type);
    if (scanner_failed(use->parser->scanner))
        return no_value(use);
    const Expr *loaded = c_memory_temporary(use->parser, place.type);
    const Expr *old = c_from_memory(loaded, place.type);
    const Expr *adds = expr_differ(old, limit.expr);
    emit_update(use, place,
                (Instr){.result = loaded,
                        .value = c_to_memory(expr_binary(OP_ADD, old, addend.expr), place.type),
                        .condition = adds,
                        .write_tags = tags_of("ARITHMETIC")});
    return c_value(c_bool, adds, use->position);
}

/* Sets the values before and after. */
static void read_arithmetic(const Use *use, Operand *old, Operand *updated)
{
    static const struct {
        const char *spelling;
        Operator op;
    } operators[] = {{"+", OP_ADD}, {"-", OP_SUB}, {"&", OP_AND}, {"|", OP_OR}, {"^", OP_XOR}};
    Scanner *scanner = use->parser->scanner;
    Operand place = read_pointee(use);
    scanner_expect(scanner, ",");
    size_t row = 0;
    while (row < G_N_ELEMENTS(operators) && !scanner_accept(scanner, operators[row].spelling))
        row++;
    if (row == G_N_ELEMENTS(operators))
        scanner_fail_expected(scanner, "one of + - & &~ | ^");
    bool complements = scanner_accept(scanner, "~");
    const Expr *operand = read_next(use, place.type).expr;
    *old = *updated = no_value(use);
    if (scanner_failed(scanner))
        return;
    const Expr *loaded = c_memory_temporary(use->parser, place.type);
    *old = *updated = from_memory(use, loaded, place.type);
    operand = emit_snapshot(use->parser->thread, use->position,
                            complements ? expr_not(operand) : operand);
    updated->expr = expr_binary(operators[row].op, old->expr, operand);
    /* In herd even the old value depends on the operand. */
    old->expr = expr_binary(OP_OR, old->expr, expr_with_constant(OP_AND, operand, 0));
    emit_update(use, place,
                (Instr){.result = loaded,
                        .value = in_memory(*updated),
                        .write_tags = tags_of("ARITHMETIC")});
}

static Operand read_fetch_operation(const Use *use)
{
    Operand old, updated;
    read_arithmetic(use, &old, &updated);
    return old;
}

static Operand read_operation_return(const Use *use)
{
    Operand old, updated;
    read_arithmetic(use, &old, &updated);
    return updated;
}

static Operand read_operation(const Use *use)
{
    Use tagged = *use;
    tagged.tag = use->is_legacy ? "Noreturn" : use->tag;
    if (!tagged.tag)
        return c_fail(use->parser, ERROR_INPUT, use->position,
                      "under the variant lkmmv2, __atomic_op needs a tag");
    read_fetch_operation(&tagged);
    return no_value(use);
}

/* A spinlock holds 1 while it is taken, so its rf and co are those of any other variable. */
static Instr *attempt_lock(const Use *use, Operand lock)
{
    const Expr *loaded = c_memory_temporary(use->parser, lock.type);
    Instr *attempt = emit_rmw(use->parser->thread, use->position, loaded, lock.expr,
                              expr_constant_like(loaded, 1));
    attempt->condition = expr_is_zero(loaded);
    attempt->success_tags = tags_of("LKR");
    attempt->failure_tags = tags_of("LF");
    attempt->write_tags = tags_of("LKW");
    mark(use, attempt);
    return attempt;
}

static Operand read_lock(const Use *use)
{
    Thread *thread = use->parser->thread;
    Operand lock = read_pointee(use);
    if (use->parser->test->kernel->options.locks_spin) {
        Label again = thread_new_label(thread);
        emit_label(thread, again);
        emit_branch(thread, use->position, expr_not(attempt_lock(use, lock)->condition), again);
    } else {
        const Expr *is_free = g_steal_pointer(&attempt_lock(use, lock)->condition);
        emit_instr(thread, INSTR_ASSUME, use->position)->condition = is_free;
    }
    return no_value(use);
}

static Operand read_try_lock(const Use *use)
{
    return c_value(c_bool, attempt_lock(use, read_pointee(use))->condition, use->position);
}

static Operand read_is_locked(const Use *use)
{
    Instr *test = load(use, read_pointee(use));
    tags_add(&test->tags, "IS_LOCKED");
    return c_value(c_bool, expr_is_nonzero(test->result), use->position);
}

static Operand read_unlock(const Use *use)
{
    Operand lock = read_pointee(use);
    Instr *store = emit_store(use->parser->thread, use->position, lock.expr,
                              in_memory(c_constant(use->parser, lock.type, 0, use->position)));
    tags_add(&store->tags, "UL");
    mark(use, store);
    return no_value(use);
}

/* Only an access has a location, so this is a read, which linux-events.cat hides from the model. */
static Operand read_srcu(const Use *use)
{
    if (has_tag(use, SRCU_LOCK_TAG) || has_tag(use, SRCU_UNLOCK_TAG))
        return c_fail(use->parser, ERROR_UNSUPPORTED, use->position,
                      "__srcu{srcu-lock} and __srcu{srcu-unlock}, of kernels before 6.4, are not "
                      "supported; later ones use __load and __store");
    tags_add(&load(use, read_pointee(use))->tags, "SRCU");
    return no_value(use);
}

typedef enum { TAG_NONE, TAG_OPTIONAL, TAG_NEEDED } TagUse;

static const struct {
    const char *name;
    Operand (*read)(const Use *use);
    TagUse tag;
} primitives[] = {
    {"__atomic_add_unless", read_add_unless, TAG_NEEDED},
    {"__atomic_fetch_op", read_fetch_operation, TAG_NEEDED},
    {"__atomic_op", read_operation, TAG_OPTIONAL},
    {"__atomic_op_return", read_operation_return, TAG_NEEDED},
    {"__cmpxchg", read_compare_exchange, TAG_NEEDED},
    {"__fence", read_fence, TAG_NEEDED},
    {"__islocked", read_is_locked},
    {"__load", read_load, TAG_NEEDED},
    {"__lock", read_lock},
    {"__srcu", read_srcu, TAG_NEEDED},
    {"__store", read_store, TAG_NEEDED},
    {"__trylock", read_try_lock},
    {"__unlock", read_unlock},
    {"__xchg", read_exchange, TAG_NEEDED},
};

static const char *read_tag(Scanner *scanner)
{
    scanner_expect(scanner, "{");
    Position position = scanner_position(scanner);
    Scanner words = *scanner;
    words.name_extras = "-";
    const char *tag = scanner_expect_name(&words, "a tag");
    scanner->at = words.at;
    if (scanner_sees(scanner, ","))
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "an event can have only one tag");
    if (strlen(tag) > MAX_TAG_LENGTH)
        scanner_fail_at(scanner, ERROR_LIMIT, position, "a tag may have %d characters at most",
                        MAX_TAG_LENGTH);
    return scanner_expect(scanner, "}") ? g_quark_to_string(tag_of_annotation(tag)) : NULL;
}

static void note_use(const Use *use, bool is_on_lock)
{
    Kernel *kernel = use->parser->test->kernel;
    kernel->is_recognised |= !use->parser->expansion;
    kernel->has_locks |= is_on_lock || has_tag(use, SRCU_LOCK_TAG) || has_tag(use, "Sync-srcu");
    if (kernel->options.needs_every_hang && (has_tag(use, "Sync-rcu") || has_tag(use, "Sync-srcu")))
        c_fail(use->parser, ERROR_UNSUPPORTED, use->position,
               "--progress cannot tell whether a grace period ends");
}

bool linux_accept_primitive(CParser *parser, const char *name, Position position, Operand *result)
{
    const Macros *macros = parser->test->kernel->options.macros;
    /* herd had this one built in, so older def files lack it. */
    bool is_implied = macros_are_legacy(macros) && g_str_equal(name, "atomic_add_unless") &&
                      !macros_find(macros, name);
    name = is_implied ? "__atomic_add_unless" : name;
    size_t row = 0;
    while (row < G_N_ELEMENTS(primitives) && !g_str_equal(primitives[row].name, name))
        row++;
    if (row == G_N_ELEMENTS(primitives))
        return false;
    Scanner *scanner = parser->scanner;
    Use use = {parser, linux_position_in_test(parser, position),
               .is_legacy = macros_are_legacy(macros), .site = ++parser->site_count,
               .arguments = c_begin_evaluation(parser)};
    TagUse tag = primitives[row].tag;
    if (is_implied)
        use.tag = "Mb";
    else if (tag == TAG_NEEDED || (tag == TAG_OPTIONAL && scanner_sees(scanner, "{")))
        use.tag = read_tag(scanner);
    note_use(&use, tag == TAG_NONE);
    bool has_arguments = primitives[row].read != read_fence && scanner_expect(scanner, "(");
    *result = scanner_failed(scanner) ? no_value(&use) : primitives[row].read(&use);
    if (has_arguments)
        scanner_expect(scanner, ")");
    return true;
}
