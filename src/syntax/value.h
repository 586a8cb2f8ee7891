/* value.h: the C types that litmus tests give to locations and registers, and literal values. */
#pragma once

#include "base/scanner.h"
#include "program/condition.h"

typedef enum {
    QUALIFIER_ATOMIC = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_GLOBAL = 1 << 2,
    QUALIFIER_LOCAL = 1 << 3,
    /* In memory it is extended to the size of a pointer. */
    QUALIFIER_WORD = 1 << 4,
} Qualifier;

enum { POINTER_BITS = 64 };

/* A number, or a pointer to ... a number. A plain value. */
typedef struct {
    /* These three describe the number. `bits` is 1 for bool and 0 for void. */
    unsigned bits;
    ValueFormat format;
    unsigned qualifiers;
    unsigned pointer_depth;
} ValueType;

/* Reads specifiers and qualifiers, such as "volatile unsigned long" or "_Atomic(int)", if a type is
 * next. Stars belong to a declarator: `type_read_stars` adds them. */
bool type_accept(Scanner *scanner, ValueType *type);
ValueType type_read_stars(Scanner *scanner, ValueType type);

/* Of a value of the type; in memory, a bool takes a byte. */
unsigned type_width(ValueType type);
unsigned type_bytes(ValueType type);
ValueFormat type_format(ValueType type);

typedef struct {
    /* An integer, wrapped to 64 bits, or the bits of a double. */
    Bits bits;
    bool is_float;
    /* C's suffixes and base, which decide its type. */
    bool is_unsigned;
    bool is_long;
    bool is_single;
    bool is_decimal;
} Literal;

/* Reads a number as C writes it, with an optional '-', if one is next. */
bool literal_accept(Scanner *scanner, Literal *literal);
/* The same, for a value that may have 128 bits. A negative number is extended to all of them. */
bool literal_accept_wide(Scanner *scanner, Literal *literal);
/* The literal's value as a double. */
double literal_as_double(const Literal *literal);
