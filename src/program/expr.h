/* expr.h: bit-vector expressions over one thread's registers.
 *
 * Widths run from 1 to MAX_WIDTH, and a truth value has width 1. Expressions are kept exactly as
 * built, because `r ^ r` still carries a dependency. A new expression lives in its operands' arena.
 */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_WIDTH = 128 };

/* A value of any width. It needs only a word's alignment, so that it packs beside other words. */
typedef unsigned __int128 Bits __attribute__((aligned(8)));
typedef __int128 SignedBits;

#define ALL_ONES (~(Bits)0)

typedef enum {
    OP_CONSTANT,
    /* A register in an expression; an unknown in a term. */
    OP_VARIABLE,
    /* The address of an object that may lie anywhere. Expressions only: as a term it is a variable.
     */
    OP_SYMBOL,

    /* Two operands and the result share a width. Division by zero and oversized shifts follow
     * SMT-LIB: a shift by the width or more shifts everything out. */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_UDIV,
    OP_SDIV,
    OP_UREM,
    OP_SREM,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHL,
    OP_LSHR,
    OP_ASHR,
    /* IEEE binary16, 32 or 64, rounded to nearest even. A NaN result is the canonical quiet one. */
    OP_FADD,
    OP_FSUB,
    OP_FMUL,
    OP_FDIV,

    /* Two operands of one width; the result has width 1. */
    OP_EQ,
    OP_ULT,
    OP_SLT,
    OP_FEQ,
    OP_FLT,

    /* One operand; the result has another width. */
    OP_ZEXT,
    OP_SEXT,
    OP_TRUNC,
    OP_FCONVERT,

    /* condition, if true, if false. The result depends on all three. */
    OP_SELECT,
    /* The same value, but it depends only on the operand chosen, and has a pick dependency on the
     * condition. Expressions only. */
    OP_PICK,
} Operator;

typedef struct Expr {
    Operator op;
    unsigned width;
    /* A constant's bits, a register's index in its thread, or a symbol's Object.address. */
    Bits value;
    const struct Expr *operands[3];
    /* Operators in the tree, saturating. */
    unsigned size;
    Arena *arena;
} Expr;

static inline Bits width_mask(unsigned width)
{
    return width >= MAX_WIDTH ? ALL_ONES : ((Bits)1 << width) - 1;
}

static inline Bits sign_bit_of(unsigned width)
{
    return (Bits)1 << (width - 1);
}

static inline SignedBits signed_bits(Bits bits, unsigned width)
{
    return (SignedBits)(((bits & width_mask(width)) ^ sign_bit_of(width)) - sign_bit_of(width));
}

/* The same for a width of at most 64. */
static inline int64_t sign_extend(uint64_t bits, unsigned width)
{
    return (int64_t)signed_bits(bits, width);
}

/* The number in base 10 or 16, with no prefix. */
typedef struct {
    char text[sizeof "-170141183460469231731687303715884105728"];
} Digits;

Digits bits_digits(Bits bits, unsigned base);
Digits signed_digits(SignedBits number);

unsigned operator_arity(Operator op);
bool operator_is_comparison(Operator op);
bool operator_is_commutative(Operator op);
bool operator_is_floating(Operator op);

/* `value` is truncated to the width. */
const Expr *expr_constant(Arena *arena, unsigned width, Bits value);
const Expr *expr_constant_like(const Expr *model, Bits value);
/* Use thread_register or thread_temporary to get an index. */
const Expr *expr_register(Arena *arena, unsigned width, unsigned index);
/* Use object_address. */
const Expr *expr_symbol(Arena *arena, unsigned width, uint64_t identity);

/* Unequal widths are a bug in the caller, and abort. */
const Expr *expr_binary(Operator op, const Expr *left, const Expr *right);
const Expr *expr_with_constant(Operator op, const Expr *left, Bits right);
const Expr *expr_select(const Expr *condition, const Expr *if_true, const Expr *if_false);
const Expr *expr_pick(const Expr *condition, const Expr *if_true, const Expr *if_false);
/* Extend, truncate or return `value` itself, as the widths require. */
const Expr *expr_resize(const Expr *value, unsigned width);
const Expr *expr_resize_signed(const Expr *value, unsigned width);
const Expr *expr_float_convert(const Expr *value, unsigned width);

/* Bitwise, and so logical at width 1. */
const Expr *expr_not(const Expr *value);
const Expr *expr_differ(const Expr *left, const Expr *right);
const Expr *expr_is_zero(const Expr *value);
const Expr *expr_is_nonzero(const Expr *value);
const Expr *expr_is_nan(const Expr *value);
const Expr *expr_extract(const Expr *value, unsigned low_bit, unsigned width);
/* `whole` with `part` written over its bits from `low_bit`. */
const Expr *expr_insert(const Expr *whole, const Expr *part, unsigned low_bit);
const Expr *expr_concat(const Expr *high, const Expr *low);

bool expr_equal(const Expr *left, const Expr *right);
