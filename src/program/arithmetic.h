/* arithmetic.h: what each operator computes on concrete bits. */
#pragma once

#include "program/expr.h"

/* Any operator of one or two operands. The operands have `operand_width`, the result `width`. */
Bits operator_apply(Operator op, unsigned width, unsigned operand_width, Bits left, Bits right);

/* `width` is 16, 32 or 64. */
double float_from_bits(uint64_t bits, unsigned width);
uint64_t float_to_bits(double value, unsigned width);
