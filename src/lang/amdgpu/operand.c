/* operand.c: the text of operands and modifiers. */
#include "lang/amdgpu/decoder.h"
#include "syntax/asm_lexer.h"

#include <inttypes.h>
#include <string.h>

static Scanner *scanner_of(Decoder *decoder)
{
    return &decoder->machine.statement->operands;
}

Operand amdgpu_register_operand(unsigned first, unsigned count)
{
    return (Operand){OPERAND_REGISTER, .first = first, .count = count};
}

typedef struct {
    const char *name;
    Operand operand;
} NamedOperand;

static const NamedOperand named_operands[] = {
    {"vcc", {OPERAND_REGISTER, .first = VCC, .count = 2}},
    {"vcc_lo", {OPERAND_REGISTER, .first = VCC, .count = 1}},
    {"vcc_hi", {OPERAND_REGISTER, .first = VCC + 1, .count = 1}},
    {"exec", {OPERAND_REGISTER, .first = EXEC, .count = 2}},
    {"exec_lo", {OPERAND_REGISTER, .first = EXEC, .count = 1}},
    {"exec_hi", {OPERAND_REGISTER, .first = EXEC + 1, .count = 1}},
    {"m0", {OPERAND_REGISTER, .first = M0, .count = 1}},
    {"null", {OPERAND_NOTHING}},
    {"off", {OPERAND_NOTHING}},
    {"src_shared_base", {OPERAND_APERTURE, .value = APERTURE_SHARED}},
    {"src_private_base", {OPERAND_APERTURE, .value = APERTURE_PRIVATE}},
};

bool amdgpu_register_from_name(const char *name, Operand *operand)
{
    const NamedOperand *named = ASM_FIND_ROW(named_operands, name);
    unsigned number = 0;
    if (named)
        *operand = named->operand;
    else if (asm_numbered_name(name, "v", VGPR_COUNT, &number))
        *operand = amdgpu_register_operand(FIRST_VGPR + number, 1);
    else if (asm_numbered_name(name, "s", SGPR_COUNT, &number))
        *operand = amdgpu_register_operand(number, 1);
    else if (asm_numbered_name(name, "ttmp", TTMP_COUNT, &number))
        *operand = amdgpu_register_operand(FIRST_TTMP + number, 1);
    else
        return false;
    return true;
}

/* After "v[" or "s[". */
static Operand read_range(Decoder *decoder, bool is_vector)
{
    int64_t last = (is_vector ? VGPR_COUNT : SGPR_COUNT) - 1;
    int64_t low = machine_scan_number(&decoder->machine, 0, last);
    int64_t high = low;
    if (scanner_accept(scanner_of(decoder), ":"))
        high = machine_scan_number(&decoder->machine, low, last);
    scanner_expect(scanner_of(decoder), "]");
    return amdgpu_register_operand((is_vector ? FIRST_VGPR : 0) + (unsigned)low,
                                   (unsigned)(high - low + 1));
}

static bool accept_number(Scanner *scanner, Operand *operand)
{
    const char *start = scanner->source->text + scanner_position(scanner).offset;
    const char *digits = start + (*start == '-');
    if (scanner_at_end(scanner) || !g_ascii_isdigit(*digits))
        return false;
    if (digits[strspn(digits, "0123456789")] != '.') {
        *operand = (Operand){OPERAND_INTEGER};
        operand->value = scanner_expect_integer(scanner, "a number");
        return true;
    }
    char *end = NULL;
    double number = g_ascii_strtod(start, &end);
    scanner->at = (size_t)(end - scanner->source->text);
    *operand = (Operand){OPERAND_FLOAT};
    memcpy(&operand->value, &number, sizeof number);
    return true;
}

static Operand read_plain_operand(Decoder *decoder)
{
    Scanner *scanner = scanner_of(decoder);
    Operand operand = {OPERAND_INTEGER};
    if (accept_number(scanner, &operand))
        return operand;
    Scanner before = *scanner;
    const char *name = scanner_accept_name(scanner);
    if (name && (g_str_equal(name, "v") || g_str_equal(name, "s")) && scanner_accept(scanner, "["))
        return read_range(decoder, *name == 'v');
    if (!name || scanner_sees(scanner, "@") || !amdgpu_register_from_name(name, &operand)) {
        *scanner = before;
        operand.relocated = amdgpu_read_relocation(decoder, asm_accept_symbol(scanner));
    } else if (operand.first >= FIRST_VGPR && scanner_accept(scanner, ".")) {
        bool is_high = scanner_accept(scanner, "h");
        if (!is_high)
            scanner_expect(scanner, "l");
        operand.field = (Field){is_high ? 16 : 0, 16};
    }
    return operand;
}

static bool accept_function(Scanner *scanner, const char *name)
{
    return scanner_accept(scanner, name) && scanner_expect(scanner, "(");
}

static Operand read_operand(Decoder *decoder)
{
    Scanner *scanner = scanner_of(decoder);
    Position position = scanner_position(scanner);
    Scanner ahead = *scanner;
    bool has_minus = scanner_accept(&ahead, "-") && !g_ascii_isdigit(scanner_peek(&ahead));
    if (has_minus)
        *scanner = ahead;
    bool has_neg = !has_minus && accept_function(scanner, "neg");
    bool has_bars = scanner_accept(scanner, "|");
    bool has_abs = !has_bars && accept_function(scanner, "abs");
    bool has_sext = accept_function(scanner, "sext");

    Operand operand = read_plain_operand(decoder);
    for (int open = has_neg + has_abs + has_sext; open > 0; open--)
        scanner_expect(scanner, ")");
    if (has_bars)
        scanner_expect(scanner, "|");
    operand.position = position;
    operand.is_negated = has_minus || has_neg;
    operand.is_absolute = has_bars || has_abs;
    operand.is_sign_extended = has_sext;
    return operand;
}

/* A name, and then ":VALUE", ":[LIST]" or "(VALUE)". */
static const char *read_modifier(Scanner *scanner)
{
    const char *name = scanner_expect_name(scanner, "a modifier");
    if (scanner_accept(scanner, "(")) {
        const char *value = scanner_take_until(scanner, ")");
        scanner_expect(scanner, ")");
        return arena_printf(scanner->arena, "%s(%s)", name, value);
    }
    if (scanner_sees(scanner, "::") || !scanner_accept(scanner, ":"))
        return name;
    uint64_t number = 0;
    if (scanner_accept_integer(scanner, &number))
        return arena_printf(scanner->arena, "%s:%" PRId64, name, (int64_t)number);
    if (!scanner_accept(scanner, "["))
        return arena_printf(scanner->arena, "%s:%s", name, scanner_expect_name(scanner, "a value"));
    const char *list = scanner_take_until(scanner, "]");
    scanner_expect(scanner, "]");
    return arena_printf(scanner->arena, "%s:[%s]", name, list);
}

static bool sees_modifier(Scanner ahead)
{
    const char *name = scanner_accept_name(&ahead);
    Operand operand;
    return name && !amdgpu_register_from_name(name, &operand) && !scanner_sees(&ahead, "[");
}

void amdgpu_read_operands(Decoder *decoder)
{
    Scanner *scanner = scanner_of(decoder);
    Operands *operands = &decoder->operands;
    *operands = (Operands){0};
    if (!scanner_at_end(scanner) && !sees_modifier(*scanner)) {
        do
            operands->at[operands->count++] = read_operand(decoder);
        while (operands->count < MAX_OPERANDS && scanner_accept(scanner, ","));
    }
    while (!scanner_at_end(scanner) && !scanner_sees(scanner, "::") &&
           operands->modifier_count < MAX_MODIFIERS) {
        operands->modifiers[operands->modifier_count++] = read_modifier(scanner);
        if (!scanner_accept(scanner, "&"))
            scanner_accept(scanner, ",");
    }
}

bool amdgpu_expect_operands(Decoder *decoder, unsigned count)
{
    const Statement *statement = decoder->machine.statement;
    if (decoder->operands.count != count)
        scanner_fail_at(scanner_of(decoder), ERROR_INPUT, statement->position,
                        "'%s' takes %u operand%s here", statement->mnemonic, count,
                        count == 1 ? "" : "s");
    return !scanner_failed(scanner_of(decoder));
}

void amdgpu_finish_operands(Decoder *decoder)
{
    Statement *statement = decoder->machine.statement;
    for (unsigned i = 0; i < decoder->operands.modifier_count; i++)
        if (decoder->operands.modifiers[i])
            asm_unsupported(statement, "'%s' is not supported on '%s'",
                            decoder->operands.modifiers[i], statement->mnemonic);
}

static const char *take(Decoder *decoder, const char *text, bool is_prefix)
{
    for (unsigned i = 0; i < decoder->operands.modifier_count; i++) {
        const char **modifier = &decoder->operands.modifiers[i];
        if (*modifier &&
            (is_prefix ? g_str_has_prefix(*modifier, text) : g_str_equal(*modifier, text)))
            return g_steal_pointer(modifier);
    }
    return NULL;
}

bool amdgpu_take_flag(Decoder *decoder, const char *flag)
{
    return take(decoder, flag, false) != NULL;
}

const char *amdgpu_take_value(Decoder *decoder, const char *prefix)
{
    const char *modifier = take(decoder, prefix, true);
    return modifier ? modifier + strlen(prefix) : NULL;
}

int64_t amdgpu_take_offset(Decoder *decoder, int64_t least, int64_t most)
{
    const char *text = amdgpu_take_value(decoder, "offset:");
    gint64 offset = 0;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &offset, NULL))
        scanner_fail_at(scanner_of(decoder), ERROR_INPUT, machine_position(&decoder->machine),
                        "on %s this offset must be from %" PRId64 " to %" PRId64,
                        decoder->generation->name, least, most);
    return offset;
}

const char *amdgpu_take_cache_bits(Decoder *decoder)
{
    static const char *const known[] = {"glc", "dlc", "sc0", "sc1", "scope:"};
    g_autoptr(GString) bits = g_string_new(NULL);
    if (decoder->generation->major >= 12)
        amdgpu_take_flag(decoder, "scope:SCOPE_CU");
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        const char *bit = take(decoder, known[i], true);
        if (bit)
            g_string_append_printf(bits, "%s%s", bits->len ? " " : "", bit);
    }
    return arena_strdup(decoder->machine.thread->arena, bits->str);
}
