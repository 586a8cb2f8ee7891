#include "syntax/table.h"

#include "syntax/variants.h"

#include "syntax/asm_lexer.h"
#include "syntax/scope_tree.h"

#include <string.h>

typedef struct {
    const TableDialect *dialect;
    Litmus *litmus;
    /* Of AsmCode, by thread. */
    GPtrArray *columns;
} Table;

static void read_headings(Table *table)
{
    Scanner *scanner = &table->litmus->scanner;
    do {
        if (thread_heading_read(scanner, table->litmus->program))
            g_ptr_array_add(table->columns, asm_code_new(table->dialect->assembly));
    } while (scanner_accept(scanner, "|"));
    scanner_expect(scanner, ";");
}

/* Leaves the scanner before the '|' or ';' that ends the cell. */
static void read_cell(Table *table, AsmCode *column)
{
    Scanner *scanner = &table->litmus->scanner;
    char first = scanner_peek(scanner);
    if (first == '|' || first == ';')
        return;
    size_t begin = scanner->at;
    while (asm_accept_label(scanner)) {
    }
    /* The ';' of "LOCK; ADD" does not end the row. */
    Scanner ahead = *scanner;
    const AsmSyntax *syntax = table->dialect->assembly;
    if (syntax->prefixes && asm_find_prefix(syntax, asm_accept_word(&ahead, NULL)) &&
        scanner_accept(&ahead, ";"))
        *scanner = ahead;

    scanner->at = scanner_position(scanner).offset;
    scanner->newline_is_token = true;
    size_t end = asm_skip_until(scanner, "|;\n");
    scanner->newline_is_token = false;
    char stop = scanner_peek(scanner);
    if (stop != '|' && stop != ';') {
        scanner_fail_at(scanner, ERROR_INPUT, (Position){scanner->source, end},
                        "expected ';' at the end of the row");
        return;
    }
    Scanner cell = scanner_slice(scanner, begin, end);
    asm_code_append(column, &cell);
}

static void read_row(Table *table)
{
    Scanner *scanner = &table->litmus->scanner;
    unsigned count = table->columns->len;
    for (unsigned i = 0; i < count && !scanner_failed(scanner); i++) {
        read_cell(table, g_ptr_array_index(table->columns, i));
        bool is_last = i + 1 == count;
        if (!scanner_accept(scanner, is_last ? ";" : "|"))
            scanner_fail(scanner, "this row has too %s columns for the %u thread%s",
                         is_last ? "many" : "few", count, count == 1 ? "" : "s");
    }
}

static const Expr *find_entry_register(const Table *table, Thread *thread,
                                       const RegisterEntry *entry, const char **key)
{
    *key = entry->name;
    if (entry->is_symbolic)
        return thread_register(thread, entry->name, POINTER_BITS);
    return table->dialect->find_register(thread, entry->name, key);
}

static void initialise_register(Table *table, Thread *thread, const RegisterEntry *entry)
{
    Scanner *scanner = &table->litmus->scanner;
    const char *key = NULL;
    const Expr *part = find_entry_register(table, thread, entry, &key);
    if (!part) {
        scanner_fail_at(scanner, ERROR_INPUT, entry->position, "there is no register '%s'",
                        entry->name);
        return;
    }
    if (!entry->has_value)
        return;
    const Expr *whole = part->op == OP_TRUNC ? part->operands[0] : part;
    Bits value = entry->value & width_mask(part->width);
    if (whole->op == OP_VARIABLE)
        emit_assign(thread, entry->position, whole, expr_constant_like(whole, value));
    else if (whole->op != OP_CONSTANT || whole->value != value)
        scanner_fail_at(scanner, ERROR_INPUT, entry->position, "'%s' cannot be given a value",
                        entry->name);
}

static void decode_column(Table *table, Thread *thread)
{
    Litmus *litmus = table->litmus;
    for (unsigned i = 0; i < litmus->registers->len; i++) {
        const RegisterEntry *entry = &g_array_index(litmus->registers, RegisterEntry, i);
        if (entry->is_symbolic || entry->thread == thread->index)
            initialise_register(table, thread, entry);
    }
    if (!scanner_failed(&litmus->scanner))
        table->dialect->decode_thread(litmus, g_ptr_array_index(table->columns, thread->index),
                                      thread, litmus->scanner.error);
}

/* The declaration may spell the register differently, so this goes by the key. */
static const ValueType *declared_type(const Table *table, Thread *thread, const char *key)
{
    const GArray *entries = table->litmus->registers;
    for (unsigned i = 0; i < entries->len; i++) {
        const RegisterEntry *entry = &g_array_index(entries, RegisterEntry, i);
        const char *entry_key = NULL;
        if (entry->has_type && entry->thread == thread->index &&
            find_entry_register(table, thread, entry, &entry_key) && strcmp(entry_key, key) == 0)
            return &entry->type;
    }
    return NULL;
}

/* The lowest index of a register in the expression, or UINT64_MAX if it has none. */
static uint64_t oldest_register(const Expr *value)
{
    uint64_t oldest = value->op == OP_VARIABLE ? value->value : UINT64_MAX;
    for (unsigned i = 0; i < operator_arity(value->op); i++) {
        uint64_t index = oldest_register(value->operands[i]);
        oldest = MIN(oldest, index);
    }
    return oldest;
}

static bool observe_register(void *context, Thread *thread, const char *name,
                             Observable *observable)
{
    const Table *table = context;
    const char *key = name;
    unsigned mentioned = thread->registers->len;
    const Expr *value = table->dialect->find_register(thread, name, &key);
    if (!value)
        return false;
    /* A register is made where it is first named. A zero register is a constant. */
    uint64_t oldest = oldest_register(value);
    if (oldest >= mentioned && oldest != UINT64_MAX)
        program_warn(table->litmus->program, observable->position,
                     "neither P%u's code nor the initial state mentions the register '%s', so it "
                     "is always 0",
                     thread->index, name);
    const ValueType *type = declared_type(table, thread, key);
    unsigned bits = type ? type_width(*type) : table->dialect->untyped_register_bits;
    if (type && type_format(*type) == FORMAT_FLOAT)
        observable->value = expr_resize(value, bits);
    else
        observable->value = bits && bits < value->width ? expr_resize(value, bits) : value;
    observable->key = arena_printf(thread->arena, "%u:%s", thread->index, key);
    observable->format = type ? type_format(*type) : FORMAT_SIGNED;
    if (observable->value->width == 1)
        observable->format = FORMAT_UNSIGNED;
    observable->may_be_pointer = table->litmus->has_addresses && observable->format != FORMAT_FLOAT;
    return true;
}

static Program *read_test(const TableDialect *dialect, Litmus *litmus)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func((GDestroyNotify)asm_code_free);
    Table table = {dialect, litmus, columns};
    litmus_read_prelude(litmus);
    if (dialect->read_after_initial_state)
        dialect->read_after_initial_state(litmus);
    read_headings(&table);
    while (!litmus_code_ends(litmus))
        read_row(&table);
    for (unsigned i = 0; i < columns->len && !scanner_failed(&litmus->scanner); i++)
        decode_column(&table, program_thread(litmus->program, i));
    return litmus_finish(litmus, observe_register, &table);
}

Program *table_read(const TableDialect *dialect, const Source *source, GError **error)
{
    if (dialect->has_system_variants && !variants_check(source, error))
        return NULL;
    GError *failure = NULL;
    g_autoptr(Litmus) litmus = litmus_new(source, &dialect->litmus, &failure);
    Program *program = read_test(dialect, litmus);
    if (dialect->has_system_variants)
        variants_blame_notation(source, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return program;
}
