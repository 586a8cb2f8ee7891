/* rmw.h: the operations of LLVM's `atomicrmw`, which every dialect's atomics are made of. */
#pragma once

#include "program/expr.h"

typedef enum {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
    RMW_USUB_COND,
    RMW_USUB_SAT,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_FMAXIMUM,
    RMW_FMINIMUM,
    RMW_OPERATION_COUNT,
} RmwOperation;

/* LLVM's spelling. */
const char *rmw_name(RmwOperation operation);
bool rmw_from_name(const char *name, RmwOperation *operation);
bool rmw_is_floating(RmwOperation operation);

/* The value stored. Floating-point minimum and maximum order -0 below +0. */
const Expr *rmw_apply(RmwOperation operation, const Expr *old, const Expr *operand);
/* The same for a floating-point operation on bfloats. */
const Expr *rmw_apply_to_bfloats(RmwOperation operation, const Expr *old, const Expr *operand);
const Expr *bfloat_to_float(const Expr *value);
const Expr *float_to_bfloat(const Expr *value);
