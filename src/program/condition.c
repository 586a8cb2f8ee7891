#include "base/format.h"
#include "program/arithmetic.h"
#include "program/program.h"

#include <float.h>
#include <inttypes.h>

const char *observation_name(Observation observation)
{
    static const char *const names[] = {"Never", "Sometimes", "Always"};
    return names[observation];
}

const char *race_expectation_suffix(RaceExpectation race)
{
    static const char *const suffixes[] = {
        [RACE_UNSPECIFIED] = "", [RACE_EXPECTED] = " race", [RACE_NOT_EXPECTED] = " race-free"};
    return suffixes[race];
}

void observable_select_part(Observable *observable)
{
    const Member *member = object_member_at(observable->object, observable->offset);
    observable->is_part = true;
    if (member && member->offset == observable->offset) {
        observable->format = member->format;
        observable->may_be_pointer = member->is_pointer;
    }
}

/* The fewest digits that read back as the same number, in single precision if it is one. */
static char *format_float(double value)
{
    bool is_single = float_from_bits(float_to_bits(value, 32), 32) == value;
    unsigned width = is_single ? 32 : 64;
    for (int digits = FLT_DIG;; digits++) {
        char format[8];
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, value);
        if (digits == DBL_DECIMAL_DIG ||
            float_to_bits(g_ascii_strtod(text, NULL), width) == float_to_bits(value, width))
            return g_strdup(text);
    }
}

char *program_format_value(const Program *program, const Observable *observable, Bits value)
{
    const Object *pointee = observable->may_be_pointer && value <= UINT64_MAX
                                ? program_object_at(program, value)
                                : NULL;
    if (pointee && value == pointee->address)
        return g_strdup(pointee->name);
    if (pointee)
        return g_strdup_printf("%s+%" PRIu64, pointee->name, (uint64_t)value - pointee->address);
    if (observable->format == FORMAT_FLOAT)
        return format_float(float_from_bits(value, 64));
    if (observable->format == FORMAT_UNSIGNED)
        return g_strdup(bits_digits(value, 10).text);
    return g_strdup(signed_digits((SignedBits)value).text);
}

static void append_key(GString *text, const Observable *observable)
{
    format_append(text, observable->object ? "[%s]" : "%s", observable->key);
}

static void append_proposition(GString *text, const Program *program,
                               const Proposition *proposition, bool is_in_conjunction)
{
    switch (proposition ? proposition->kind : PROPOSITION_TRUE) {
    case PROPOSITION_TRUE:
        g_string_append(text, "true");
        break;
    case PROPOSITION_HAS_VALUE: {
        const Observable *observable = program_observable(program, proposition->observable);
        g_autofree char *value = program_format_value(program, observable, proposition->value);
        append_key(text, observable);
        format_append(text, "=%s", value);
        break;
    }
    case PROPOSITION_SAME_VALUE:
        append_key(text, program_observable(program, proposition->observable));
        g_string_append_c(text, '=');
        append_key(text, program_observable(program, proposition->other));
        break;
    case PROPOSITION_NOT:
        g_string_append(text, "not (");
        append_proposition(text, program, proposition->left, false);
        g_string_append_c(text, ')');
        break;
    case PROPOSITION_AND:
        append_proposition(text, program, proposition->left, true);
        g_string_append(text, " /\\ ");
        append_proposition(text, program, proposition->right, true);
        break;
    case PROPOSITION_OR:
        g_string_append(text, is_in_conjunction ? "(" : "");
        append_proposition(text, program, proposition->left, false);
        g_string_append(text, " \\/ ");
        append_proposition(text, program, proposition->right, false);
        g_string_append(text, is_in_conjunction ? ")" : "");
        break;
    }
}

char *program_format_proposition(const Program *program, const Proposition *proposition)
{
    GString *text = g_string_new(NULL);
    append_proposition(text, program, proposition, false);
    return g_string_free(text, FALSE);
}
