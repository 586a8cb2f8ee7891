#include "lang/lisa/lisa.h"

#include "base/suggest.h"
#include "lang/lisa/hsa.h"
#include "syntax/table.h"

#include <string.h>

/* Every value is an int, as in herd. Addresses fit in one. */
enum { VALUE_BITS = 32, REGISTER_COUNT = 1000 };

typedef struct {
    Litmus *litmus;
    Statement *statement;
    Scanner *operands;
    Thread *thread;
    /* While an RMW's operation is read, its register stands for the value loaded. */
    const Expr *replaced;
    const Expr *replacement;
} Decoder;

static const Expr *find_register(Thread *thread, const char *name, const char **key G_GNUC_UNUSED)
{
    unsigned number = 0;
    return asm_numbered_name(name, "r", REGISTER_COUNT, &number)
               ? thread_register(thread, name, VALUE_BITS)
               : NULL;
}

static const Expr *accept_register(Decoder *decoder)
{
    Scanner ahead = *decoder->operands;
    bool is_symbolic = scanner_accept(&ahead, "%");
    const char *name = scanner_accept_name(&ahead);
    if (!name)
        return NULL;
    const Expr *reg = is_symbolic
                          ? thread_register(decoder->thread,
                                            arena_printf(ahead.arena, "%%%s", name), POINTER_BITS)
                          : find_register(decoder->thread, name, NULL);
    if (reg)
        *decoder->operands = ahead;
    return reg;
}

static const Expr *expect_register(Decoder *decoder)
{
    const Expr *reg = accept_register(decoder);
    if (reg)
        return reg;
    scanner_fail_expected(decoder->operands, "a register such as r0");
    return thread_temporary(decoder->thread, VALUE_BITS);
}

static void assign(Decoder *decoder, const Expr *reg, const Expr *value)
{
    emit_assign(decoder->thread, decoder->statement->position, reg, expr_resize(value, reg->width));
}

/* A register, a number, or the address of a location. */
static const Expr *read_value(Decoder *decoder)
{
    const Expr *reg = accept_register(decoder);
    if (reg)
        return expr_resize(reg == decoder->replaced ? decoder->replacement : reg, VALUE_BITS);
    Position position = scanner_position(decoder->operands);
    uint64_t number = 0;
    if (scanner_accept_integer(decoder->operands, &number)) {
        if (number > UINT32_MAX && (uint64_t)sign_extend(number, VALUE_BITS) != number)
            scanner_fail_at(decoder->operands, ERROR_INPUT, position,
                            "this number does not fit in 32 bits");
        return thread_constant(decoder->thread, VALUE_BITS, number);
    }
    const char *name = scanner_expect_name(decoder->operands, "a register, a number or a location");
    return expr_resize(litmus_address(decoder->litmus, decoder->thread, name, position),
                       VALUE_BITS);
}

/* The same, where an address may come to be observed. */
static const Expr *read_datum(Decoder *decoder)
{
    Scanner ahead = *decoder->operands;
    const char *name = scanner_accept_name(&ahead);
    if (name && !find_register(decoder->thread, name, NULL))
        decoder->litmus->has_addresses = true;
    return read_value(decoder);
}

static const Expr *read_address(Decoder *decoder)
{
    const Expr *address = read_value(decoder);
    if (scanner_accept(decoder->operands, "+"))
        address = expr_binary(OP_ADD, address, read_value(decoder));
    return address;
}

static const Expr *read_operation(Decoder *decoder)
{
    static const struct Operation {
        const char *name;
        Operator op;
        bool is_negated;
    } operations[] = {
        {"add", OP_ADD}, {"and", OP_AND},      {"xor", OP_XOR},
        {"eq", OP_EQ},   {"neq", OP_EQ, true}, {"ne", OP_EQ, true},
    };
    Scanner *operands = decoder->operands;
    if (!scanner_accept(operands, "("))
        return read_datum(decoder);
    Position position = scanner_position(operands);
    const char *name = scanner_expect_name(operands, "an operation");
    const struct Operation *operation = ASM_FIND_ROW(operations, name);
    if (!operation) {
        scanner_fail_at(operands, ERROR_INPUT, position,
                        "unknown operation '%s'; LISA has add, and, xor, eq and neq", name);
        return thread_constant(decoder->thread, VALUE_BITS, 0);
    }
    const Expr *left = read_datum(decoder);
    const Expr *result = expr_binary(operation->op, left, read_datum(decoder));
    scanner_expect(operands, ")");
    return expr_resize(operation->is_negated ? expr_not(result) : result, VALUE_BITS);
}

typedef struct {
    const char *kind;
    const char *order;
    Scope scope;
    /* In place of those three, under a bell file. */
    TagSet tags;
} Annotations;

const Vocabulary bell_vocabulary = {"LISA", (const char *const[]){NULL},
                                    (const char *const[]){NULL}};

static bool has_bell(const Decoder *decoder)
{
    return decoder->litmus->program->vocabulary == &bell_vocabulary;
}

static void read_tag(Scanner *operands, TagSet *tags)
{
    Position position = scanner_position(operands);
    Tag tag = tag_of_annotation(scanner_expect_name(operands, "an annotation"));
    if (tags_have_tag(tags, tag))
        scanner_fail_at(operands, ERROR_INPUT, position, "this annotation is there twice");
    else if (tags->count == TAG_SET_CAPACITY)
        scanner_fail_at(operands, ERROR_LIMIT, position, "more annotations than the limit of %d",
                        TAG_SET_CAPACITY);
    else
        tags_add_tag(tags, tag);
}

static void read_annotation(Scanner *operands, Annotations *annotations)
{
    static const char *const kinds[] = {"ordinary", "atomic", NULL};
    static const char *const orders[] = {"rlx", "scacq", "screl", "scar", NULL};
    static const char *const all[] = {"ordinary", "atomic", "rlx", "scacq", "screl",  "scar",
                                      "wi",       "wave",   "wg",  "agent", "system", NULL};
    Position position = scanner_position(operands);
    const char *name = scanner_expect_name(operands, "an annotation");
    const Annotations before = *annotations;
    bool is_second = false;
    if (g_strv_contains(kinds, name)) {
        annotations->kind = name;
        is_second = before.kind;
    } else if (g_strv_contains(orders, name)) {
        annotations->order = name;
        is_second = before.order;
    } else if (scope_from_name(name, &annotations->scope)) {
        is_second = before.scope != SCOPE_NONE;
    } else {
        g_autofree char *hint = suggest_nearest(name, all);
        scanner_fail_at(operands, ERROR_INPUT, position, "unknown annotation or scope '%s'%s", name,
                        hint);
    }
    if (is_second)
        scanner_fail_at(operands, ERROR_INPUT, position,
                        "'%s' conflicts with an earlier annotation", name);
}

static Annotations read_annotations(const Decoder *decoder)
{
    Scanner *operands = decoder->operands;
    Annotations annotations = {0};
    if (!scanner_accept(operands, "[") || scanner_accept(operands, "]"))
        return annotations;
    do {
        if (has_bell(decoder))
            read_tag(operands, &annotations.tags);
        else
            read_annotation(operands, &annotations);
    } while (scanner_accept(operands, ","));
    scanner_expect(operands, "]");
    return annotations;
}

static const char *find_annotation_fault(InstrKind kind, const Annotations *annotations)
{
    if (kind == INSTR_FENCE)
        return annotations->kind || !annotations->order || !annotations->scope ||
                       strcmp(annotations->order, "rlx") == 0
                   ? "a fence needs scacq, screl or scar, and a scope, as in f[scar,agent]"
                   : NULL;
    if (!annotations->kind || !annotations->order || !annotations->scope)
        return "an access needs a kind, an order and a scope, as in [atomic,rlx,agent]";
    if (kind == INSTR_LOAD && strcmp(annotations->order, "screl") == 0)
        return "a load cannot be screl";
    if (kind == INSTR_STORE && strcmp(annotations->order, "scacq") == 0)
        return "a store cannot be scacq";
    if (strcmp(annotations->kind, "atomic") == 0)
        return NULL;
    if (kind == INSTR_RMW)
        return "a read-modify-write must be atomic";
    return strcmp(annotations->order, "rlx") != 0 || annotations->scope != SCOPE_SINGLETHREAD
               ? "an ordinary access must be [ordinary,rlx,wi]"
               : NULL;
}

static void add_upper_case_tag(Instr *instr, const char *name)
{
    g_autofree char *tag = name ? g_ascii_strup(name, -1) : NULL;
    tags_add(&instr->tags, tag);
}

static void annotate(Decoder *decoder, Instr *instr, Annotations annotations)
{
    instr->tags = annotations.tags;
    if (has_bell(decoder))
        return;
    bool is_bare = !annotations.kind && !annotations.order && !annotations.scope;
    if (is_bare && (instr->kind == INSTR_LOAD || instr->kind == INSTR_STORE))
        annotations = (Annotations){"ordinary", "rlx", SCOPE_SINGLETHREAD};
    const char *fault = find_annotation_fault(instr->kind, &annotations);
    if (fault)
        scanner_fail_at(decoder->operands, ERROR_INPUT, instr->position, "%s", fault);
    add_upper_case_tag(instr, annotations.kind);
    add_upper_case_tag(instr, annotations.order);
    instr->scope = annotations.scope;
}

static void decode_read(Decoder *decoder)
{
    Annotations annotations = read_annotations(decoder);
    const Expr *reg = expect_register(decoder);
    const Expr *loaded = thread_temporary(decoder->thread, VALUE_BITS);
    annotate(
        decoder,
        emit_load(decoder->thread, decoder->statement->position, loaded, read_address(decoder)),
        annotations);
    assign(decoder, reg, loaded);
}

static void decode_write(Decoder *decoder)
{
    Annotations annotations = read_annotations(decoder);
    const Expr *address = read_address(decoder);
    annotate(
        decoder,
        emit_store(decoder->thread, decoder->statement->position, address, read_datum(decoder)),
        annotations);
}

static void decode_rmw(Decoder *decoder)
{
    Annotations annotations = read_annotations(decoder);
    const Expr *reg = expect_register(decoder);
    const Expr *loaded = thread_temporary(decoder->thread, VALUE_BITS);
    decoder->replaced = reg;
    decoder->replacement = loaded;
    const Expr *stored = read_operation(decoder);
    decoder->replaced = NULL;
    annotate(decoder,
             emit_rmw(decoder->thread, decoder->statement->position, loaded, read_address(decoder),
                      stored),
             annotations);
    assign(decoder, reg, loaded);
}

static void decode_fence(Decoder *decoder)
{
    annotate(decoder, emit_fence(decoder->thread, decoder->statement->position, NULL),
             read_annotations(decoder));
}

static void decode_move(Decoder *decoder)
{
    const Expr *reg = expect_register(decoder);
    assign(decoder, reg, read_operation(decoder));
}

static void decode_branch(Decoder *decoder)
{
    if (scanner_accept(decoder->operands, "["))
        scanner_expect(decoder->operands, "]");
    const Expr *reg = accept_register(decoder);
    emit_branch(decoder->thread, decoder->statement->position, reg ? expr_is_nonzero(reg) : NULL,
                asm_expect_label(decoder->statement));
}

static void decode_nothing(Decoder *decoder G_GNUC_UNUSED)
{
}

static void decode_statement(Statement *statement, void *litmus)
{
    static const struct Instruction {
        const char *mnemonic;
        void (*decode)(Decoder *decoder);
    } instructions[] = {
        {"r", decode_read},   {"w", decode_write},  {"rmw", decode_rmw},     {"f", decode_fence},
        {"mov", decode_move}, {"b", decode_branch}, {"nop", decode_nothing},
    };
    const struct Instruction *instruction = ASM_EXPECT_ROW(instructions, statement);
    if (instruction)
        instruction->decode(&(Decoder){litmus, statement, &statement->operands, statement->thread});
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    return asm_decode(code, thread, decode_statement, litmus, error);
}

static Program *read_with(const Vocabulary *vocabulary, const Source *source, GError **error)
{
    static const AsmSyntax assembly = {0};
    const TableDialect table = {
        .litmus = {vocabulary},
        .assembly = &assembly,
        .find_register = find_register,
        .decode_thread = decode_thread,
    };
    return table_read(&table, source, error);
}

static Program *read_lisa(const Source *source, GError **error)
{
    return read_with(&hsa_vocabulary, source, error);
}

static Program *read_under_bell(const Source *source, GError **error)
{
    return read_with(&bell_vocabulary, source, error);
}

const Dialect bell_dialect = {
    .name = "LISA litmus with a bell file",
    .models = (const char *const[]){"sc", NULL},
    .read = read_under_bell,
};

const Dialect lisa_dialect = {
    .name = "LISA litmus",
    .headers = (const char *const[]){"LISA", "Bell", "BELL", NULL},
    .models = (const char *const[]){"hsa", "sc", NULL},
    .read = read_lisa,
};
