#include "syntax/value.h"

#include "program/arithmetic.h"

#include <errno.h>
#include <string.h>

/* More than any type needs. It keeps a look ahead short. */
enum { MAX_SPECIFIERS = 12 };

typedef struct {
    const char *name;
    unsigned bits;
    ValueFormat format;
} NamedType;

/* Each also has an atomic form, such as "atomic_uint". The data model is LP64. */
static const NamedType named_types[] = {
    {"void", 0, FORMAT_UNSIGNED},         {"bool", 1, FORMAT_UNSIGNED},
    {"_Bool", 1, FORMAT_UNSIGNED},        {"char", 8, FORMAT_SIGNED},
    {"schar", 8, FORMAT_SIGNED},          {"uchar", 8, FORMAT_UNSIGNED},
    {"short", 16, FORMAT_SIGNED},         {"ushort", 16, FORMAT_UNSIGNED},
    {"int", 32, FORMAT_SIGNED},           {"uint", 32, FORMAT_UNSIGNED},
    {"long", 64, FORMAT_SIGNED},          {"ulong", 64, FORMAT_UNSIGNED},
    {"llong", 64, FORMAT_SIGNED},         {"ullong", 64, FORMAT_UNSIGNED},
    {"int8_t", 8, FORMAT_SIGNED},         {"uint8_t", 8, FORMAT_UNSIGNED},
    {"int16_t", 16, FORMAT_SIGNED},       {"uint16_t", 16, FORMAT_UNSIGNED},
    {"int32_t", 32, FORMAT_SIGNED},       {"uint32_t", 32, FORMAT_UNSIGNED},
    {"int64_t", 64, FORMAT_SIGNED},       {"uint64_t", 64, FORMAT_UNSIGNED},
    {"int_least8_t", 8, FORMAT_SIGNED},   {"uint_least8_t", 8, FORMAT_UNSIGNED},
    {"int_least16_t", 16, FORMAT_SIGNED}, {"uint_least16_t", 16, FORMAT_UNSIGNED},
    {"int_least32_t", 32, FORMAT_SIGNED}, {"uint_least32_t", 32, FORMAT_UNSIGNED},
    {"int_least64_t", 64, FORMAT_SIGNED}, {"uint_least64_t", 64, FORMAT_UNSIGNED},
    {"intptr_t", 64, FORMAT_SIGNED},      {"uintptr_t", 64, FORMAT_UNSIGNED},
    {"intmax_t", 64, FORMAT_SIGNED},      {"uintmax_t", 64, FORMAT_UNSIGNED},
    {"ptrdiff_t", 64, FORMAT_SIGNED},     {"size_t", 64, FORMAT_UNSIGNED},
    {"ssize_t", 64, FORMAT_SIGNED},       {"float", 32, FORMAT_FLOAT},
    {"double", 64, FORMAT_FLOAT},         {"__int128", 128, FORMAT_SIGNED},
    {"__int128_t", 128, FORMAT_SIGNED},   {"__uint128_t", 128, FORMAT_UNSIGNED},
    {"int128_t", 128, FORMAT_SIGNED},     {"uint128_t", 128, FORMAT_UNSIGNED},
};

static const struct {
    const char *name;
    unsigned qualifier;
} qualifier_words[] = {
    {"_Atomic", QUALIFIER_ATOMIC},
    {"volatile", QUALIFIER_VOLATILE},
    {"global", QUALIFIER_GLOBAL},
    {"__global", QUALIFIER_GLOBAL},
    {"local", QUALIFIER_LOCAL},
    {"__local", QUALIFIER_LOCAL},
    {"const", 0},
    {"restrict", 0},
    {"__restrict", 0},
    {"register", 0},
    {"private", 0},
    {"__private", 0},
};

static bool find_named_type(const char *name, ValueType *type)
{
    bool is_atomic = g_str_has_prefix(name, "atomic_");
    if (is_atomic)
        name = strcmp(name, "atomic_flag") == 0 ? "bool" : name + strlen("atomic_");
    for (size_t i = 0; i < G_N_ELEMENTS(named_types); i++) {
        if (strcmp(named_types[i].name, name) == 0) {
            type->bits = named_types[i].bits;
            type->format = named_types[i].format;
            type->qualifiers |= is_atomic ? QUALIFIER_ATOMIC : 0;
            return true;
        }
    }
    return false;
}

static bool find_qualifier(const char *name, ValueType *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(qualifier_words); i++) {
        if (strcmp(qualifier_words[i].name, name) == 0) {
            type->qualifiers |= qualifier_words[i].qualifier;
            return true;
        }
    }
    return false;
}

typedef struct {
    ValueType type;
    bool has_base;
    bool is_signed;
    bool is_unsigned;
} Specifiers;

/* "_Atomic(T)". If T is a pointer, it is the pointer that is atomic, and a ValueType does not say.
 */
static void read_atomic_operand(Scanner *scanner, Specifiers *specifiers)
{
    ValueType inner = {0};
    if (!scanner_enter(scanner))
        return;
    if (!type_accept(scanner, &inner))
        scanner_fail_expected(scanner, "a type");
    scanner_leave(scanner);
    inner = type_read_stars(scanner, inner);
    scanner_expect(scanner, ")");
    inner.qualifiers |= specifiers->type.qualifiers | (inner.pointer_depth ? 0 : QUALIFIER_ATOMIC);
    specifiers->type = inner;
    specifiers->has_base = true;
}

static bool add_specifier(Scanner *scanner, const char *word, Specifiers *specifiers)
{
    ValueType *type = &specifiers->type;
    if (strcmp(word, "_Atomic") == 0 && scanner_accept(scanner, "(")) {
        read_atomic_operand(scanner, specifiers);
    } else if (strcmp(word, "signed") == 0) {
        specifiers->is_signed = true;
    } else if (strcmp(word, "unsigned") == 0) {
        specifiers->is_unsigned = true;
    } else if (find_qualifier(word, type)) {
        /* Outside OpenCL, these are fine names for a variable. */
        static const char *const spaces[] = {"global", "local", "private", NULL};
        return !g_strv_contains(spaces, word) || g_ascii_isalpha(scanner_peek(scanner)) ||
               scanner_peek(scanner) == '_' ||
               (specifiers->has_base && scanner_peek(scanner) == '*');
    } else if (!specifiers->has_base) {
        specifiers->has_base = find_named_type(word, type);
        return specifiers->has_base;
    } else if (type->format != FORMAT_FLOAT &&
               (strcmp(word, "long") == 0 || strcmp(word, "short") == 0)) {
        find_named_type(word, type);
    } else {
        return strcmp(word, "int") == 0;
    }
    return true;
}

bool type_accept(Scanner *scanner, ValueType *type)
{
    Specifiers specifiers = {.type = {.bits = 32, .format = FORMAT_SIGNED}};
    Scanner after = *scanner;
    for (unsigned i = 0; i < MAX_SPECIFIERS; i++) {
        Scanner ahead = after;
        Specifiers more = specifiers;
        const char *word = scanner_accept_name(&ahead);
        if (!word || !add_specifier(&ahead, word, &more))
            break;
        after = ahead;
        specifiers = more;
    }
    if (!specifiers.has_base && !specifiers.is_signed && !specifiers.is_unsigned)
        return false;
    if (specifiers.is_unsigned && specifiers.type.format == FORMAT_SIGNED)
        specifiers.type.format = FORMAT_UNSIGNED;
    *type = specifiers.type;
    *scanner = after;
    return true;
}

ValueType type_read_stars(Scanner *scanner, ValueType type)
{
    while (scanner_accept(scanner, "*")) {
        type.pointer_depth++;
        while (scanner_accept(scanner, "const") || scanner_accept(scanner, "volatile") ||
               scanner_accept(scanner, "restrict") || scanner_accept(scanner, "__restrict") ||
               scanner_accept(scanner, "_Atomic")) {
        }
    }
    return type;
}

unsigned type_width(ValueType type)
{
    return type.pointer_depth > 0 ? POINTER_BITS : type.bits;
}

unsigned type_bytes(ValueType type)
{
    return type.qualifiers & QUALIFIER_WORD ? POINTER_BITS / 8 : (type_width(type) + 7) / 8;
}

ValueFormat type_format(ValueType type)
{
    return type.pointer_depth > 0 ? FORMAT_UNSIGNED : type.format;
}

static const char *read_integer_digits(const char *text, Literal *literal)
{
    literal->is_decimal = text[0] != '0';
    int prefix = literal->is_decimal ? '\0' : g_ascii_tolower(text[1]);
    int base = literal->is_decimal ? 10 : prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
    const char *suffix = (base == 2 || base == 16) && g_ascii_isxdigit(text[2]) ? text + 2 : text;
    for (int digit; (digit = g_ascii_xdigit_value(*suffix)) >= 0 && digit < base; suffix++) {
        /* Dividing 128 bits is slow, and a small number cannot overflow. */
        if (literal->bits > UINT64_MAX && literal->bits > (ALL_ONES - digit) / base)
            errno = ERANGE;
        literal->bits = literal->bits * base + digit;
    }
    for (; *suffix && strchr("uUlL", *suffix); suffix++) {
        literal->is_unsigned |= g_ascii_tolower(*suffix) == 'u';
        literal->is_long |= g_ascii_tolower(*suffix) == 'l';
    }
    return suffix;
}

static const char *read_float_digits(const char *text, Literal *literal)
{
    char *end = NULL;
    literal->bits = float_to_bits(g_ascii_strtod(text, &end), 64);
    literal->is_float = true;
    literal->is_single = g_ascii_tolower(*end) == 'f';
    return end + literal->is_single;
}

static bool accept_literal(Scanner *scanner, Literal *literal, unsigned width)
{
    Scanner ahead = *scanner;
    bool is_negative = scanner_accept(&ahead, "-");
    Position position = scanner_position(&ahead);
    const char *text = scanner->source->text + position.offset;
    if (scanner_at_end(&ahead) || !g_ascii_isdigit(text[text[0] == '.']))
        return false;

    *literal = (Literal){0};
    char after_digits = g_ascii_tolower(text[strspn(text, "0123456789")]);
    errno = 0;
    const char *end = after_digits == '.' || after_digits == 'e'
                          ? read_float_digits(text, literal)
                          : read_integer_digits(text, literal);
    if ((errno == ERANGE || literal->bits > width_mask(width)) && !literal->is_float)
        return scanner_fail_at(scanner, ERROR_INPUT, position, "the number does not fit in %u bits",
                               width);
    if (g_ascii_isalnum(*end) || *end == '_' || *end == '.')
        return scanner_fail_at(scanner, ERROR_INPUT, position, "malformed number");
    if (is_negative)
        literal->bits = literal->is_float ? literal->bits ^ (UINT64_C(1) << 63)
                                          : -literal->bits & width_mask(width);
    scanner->at = MIN(position.offset + (size_t)(end - text), scanner->end);
    return true;
}

bool literal_accept(Scanner *scanner, Literal *literal)
{
    return accept_literal(scanner, literal, 64);
}

bool literal_accept_wide(Scanner *scanner, Literal *literal)
{
    return accept_literal(scanner, literal, MAX_WIDTH);
}

double literal_as_double(const Literal *literal)
{
    return literal->is_float ? float_from_bits(literal->bits, 64) : (double)(int64_t)literal->bits;
}
