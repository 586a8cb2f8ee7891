#include "syntax/asm.h"

#include "base/limits.h"
#include "syntax/asm_code.h"
#include "syntax/asm_lexer.h"

#include <string.h>

typedef struct {
    bool is_target;
    Label label;
} Place;

struct AsmDecoding {
    const AsmCode *code;
    unsigned current;
    /* One before each statement, one after the last, and then the exit. */
    Place *places;
};

static const StoredStatement *stored_statement(const AsmCode *code, unsigned index)
{
    return &g_array_index(code->statements, StoredStatement, index);
}

static Scanner part_of(const StoredStatement *stored, const AsmCode *code, Arena *arena,
                       size_t begin, size_t end, GError **error)
{
    Scanner whole = scanner_new(stored->position.source, arena, stored->comments, error);
    if (code->syntax->name_extras)
        whole.name_extras = code->syntax->name_extras;
    return scanner_slice(&whole, begin, end);
}

static void decode_statement(AsmDecoding *decoding, Thread *thread, StatementDecoder decode,
                             void *context, GError **error)
{
    const AsmCode *code = decoding->code;
    const StoredStatement *stored = stored_statement(code, decoding->current);
    if (stored->is_data) {
        emit_instr(thread, INSTR_FAULT, stored->position)->message = "control runs into data";
        return;
    }
    Statement statement = {
        .mnemonic = stored->mnemonic,
        .prefix = stored->prefix,
        .has_guard = stored->guard_end != 0,
        .guard =
            part_of(stored, code, thread->arena, stored->guard_begin, stored->guard_end, error),
        .operands = part_of(stored, code, thread->arena, stored->operands_begin,
                            stored->operands_end, error),
        .position = stored->position,
        .is_labelled = stored->is_labelled || decoding->places[decoding->current].is_target,
        .thread = thread,
        .decoding = decoding,
    };
    decode(&statement, context);
    if (thread->instructions->len > MAX_STEPS)
        fail_at(error, ERROR_LIMIT, stored->position,
                "the thread is longer than the limit of %d instructions", MAX_STEPS);
    if (!scanner_at_end(&statement.guard))
        asm_unsupported(&statement, "'%s' cannot have a guard", statement.mnemonic);
    if (!scanner_at_end(&statement.operands))
        scanner_fail_expected(&statement.operands, "the end of the instruction");
}

static void emit_forbidden_end(const AsmCode *code, Thread *thread)
{
    if (code->data.source)
        emit_instr(thread, INSTR_FAULT, code->data)->message = "control runs into data";
    else if (code->forbidden_end.source)
        emit_instr(thread, INSTR_FAULT, code->forbidden_end)->message =
            "control runs past the end of the function";
}

bool asm_decode(const AsmCode *code, Thread *thread, StatementDecoder decode, void *context,
                GError **error)
{
    unsigned count = code->statements->len;
    g_autofree Place *places = g_new0(Place, count + 2);
    /* Every place gets a label, since a target such as ".-8" is known only once it is passed. */
    for (unsigned i = 0; i < count + 2; i++)
        places[i].label = thread_new_label(thread);
    AsmDecoding decoding = {.code = code, .places = places};
    GError *failure = NULL;
    /* A decoder may also fail through a scanner of its own that shares the caller's error. */
    GError **sink = error ? error : &failure;
    for (; decoding.current < count && !*sink; decoding.current++) {
        emit_label(thread, places[decoding.current].label);
        decode_statement(&decoding, thread, decode, context, sink);
    }
    if (*sink) {
        g_clear_error(&failure);
        return false;
    }
    emit_label(thread, places[count].label);
    emit_forbidden_end(code, thread);
    emit_label(thread, places[count + 1].label);
    return true;
}

static Label label_at(Statement *statement, unsigned index)
{
    Place *place = &statement->decoding->places[index];
    place->is_target = true;
    return place->label;
}

Label asm_own_label(const Statement *statement)
{
    return statement->decoding->places[statement->decoding->current].label;
}

Label asm_entry_label(const Statement *statement)
{
    return statement->decoding->places[0].label;
}

Label asm_exit_label(Statement *statement)
{
    return label_at(statement, statement->decoding->code->statements->len + 1);
}

/* "1f" is the next "1:", and "1b" the latest. */
static bool find_numeric_place(const AsmDecoding *decoding, const char *name, unsigned *place)
{
    char *direction = NULL;
    uint64_t number = g_ascii_strtoull(name, &direction, 10);
    bool is_forward = strcmp(direction, "f") == 0;
    if (!g_ascii_isdigit(name[0]) || (!is_forward && strcmp(direction, "b") != 0))
        return false;
    bool found = false;
    const GArray *labels = decoding->code->numeric_labels;
    for (unsigned i = 0; i < labels->len && !(found && is_forward); i++) {
        const NumericLabel *label = &g_array_index(labels, NumericLabel, i);
        if (label->number == number && (label->place > decoding->current) == is_forward) {
            *place = label->place;
            found = true;
        }
    }
    return found;
}

static bool read_relative_place(Statement *statement, unsigned *place)
{
    const AsmDecoding *decoding = statement->decoding;
    Scanner *operands = &statement->operands;
    bool is_backward = scanner_accept(operands, "-");
    uint64_t bytes = 0;
    if (is_backward || scanner_accept(operands, "+"))
        bytes = scanner_expect_integer(operands, "a distance in bytes");
    unsigned size = decoding->code->syntax->instruction_bytes;
    unsigned room =
        is_backward ? decoding->current : decoding->code->statements->len - decoding->current;
    if (size == 0 || bytes % size != 0 || bytes / size > room)
        return false;
    unsigned distance = (unsigned)(bytes / size);
    *place = is_backward ? decoding->current - distance : decoding->current + distance;
    return true;
}

bool asm_find_label(Statement *statement, const char *name, Label *label)
{
    void *place = NULL;
    if (!g_hash_table_lookup_extended(statement->decoding->code->places, name, NULL, &place))
        return false;
    *label = label_at(statement, GPOINTER_TO_UINT(place));
    return true;
}

Label asm_expect_label(Statement *statement)
{
    Scanner *operands = &statement->operands;
    Position position = scanner_position(operands);
    const AsmCode *code = statement->decoding->code;
    const char *name = asm_accept_symbol(operands);
    unsigned place = 0;
    Label named;
    if (!name) {
        scanner_fail_expected(operands, "a label");
    } else if (strcmp(name, ".") == 0 || strcmp(name, "$") == 0) {
        if (!read_relative_place(statement, &place))
            scanner_fail_at(operands, ERROR_UNSUPPORTED, position,
                            "cannot tell which instruction this branch goes to");
    } else if (asm_find_label(statement, asm_elf_name(code->syntax, operands->arena, name),
                              &named)) {
        return named;
    } else if (!find_numeric_place(statement->decoding, name, &place)) {
        scanner_fail_at(operands, ERROR_UNSUPPORTED, position,
                        "the label '%s' is not defined in this code", name);
    }
    return label_at(statement, place);
}

/* The places got their labels one after another. */
int asm_distance_to(const Statement *statement, Label label)
{
    return (int)label - (int)asm_own_label(statement);
}

const char *asm_mnemonic_at(const Statement *statement, int distance)
{
    const AsmCode *code = statement->decoding->code;
    int64_t index = (int64_t)statement->decoding->current + distance;
    if (index < 0 || index >= code->statements->len)
        return NULL;
    return stored_statement(code, (unsigned)index)->mnemonic;
}

Position asm_data_at(const Statement *statement, int distance)
{
    const AsmCode *code = statement->decoding->code;
    int64_t index = (int64_t)statement->decoding->current + distance;
    if (index < 0 || index >= code->statements->len ||
        !stored_statement(code, (unsigned)index)->is_data)
        return (Position){0};
    return stored_statement(code, (unsigned)index)->position;
}

bool asm_unsupported(Statement *statement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return scanner_fail_at(&statement->operands, ERROR_UNSUPPORTED, statement->position, "%s",
                           message);
}

bool asm_unknown_instruction(Statement *statement)
{
    return asm_unsupported(statement, "unsupported instruction '%s'", statement->mnemonic);
}

const void *asm_find_row(const void *rows, size_t count, size_t row_bytes, const char *name)
{
    for (size_t i = 0; name && i < count; i++) {
        const void *row = (const char *)rows + i * row_bytes;
        const char *own = *(const char *const *)row;
        /* Most rows differ in the first two characters, which spares a call. */
        if (own && own[0] == name[0] && (!name[0] || own[1] == name[1]) && strcmp(own, name) == 0)
            return row;
    }
    return NULL;
}

const void *asm_expect_row(const void *rows, size_t count, size_t row_bytes, Statement *statement)
{
    const void *row = asm_find_row(rows, count, row_bytes, statement->mnemonic);
    if (!row)
        asm_unknown_instruction(statement);
    return row;
}

bool asm_numbered_name(const char *name, const char *prefix, unsigned limit, unsigned *number)
{
    for (; *prefix; prefix++, name++) {
        if (*name != *prefix)
            return false;
    }
    uint64_t value = 0;
    const char *end = name;
    for (; g_ascii_isdigit(*end) && value < limit; end++)
        value = 10 * value + (unsigned)(*end - '0');
    if (end == name || *end || value >= limit || (name[0] == '0' && name[1]))
        return false;
    *number = (unsigned)value;
    return true;
}
