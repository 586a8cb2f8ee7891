#include "lang/isa/runtime.h"

#include <string.h>

static const RuntimeCall calls[] = {
    {"__addsf3", 2, 32, 32, RMW_FADD},
    {"__adddf3", 2, 64, 64, RMW_FADD},
    {"__subsf3", 2, 32, 32, RMW_FSUB},
    {"__subdf3", 2, 64, 64, RMW_FSUB},
    {"__aeabi_fadd", 2, 32, 32, RMW_FADD},
    {"__aeabi_dadd", 2, 64, 64, RMW_FADD},
    {"__aeabi_fsub", 2, 32, 32, RMW_FSUB},
    {"__aeabi_dsub", 2, 64, 64, RMW_FSUB},
    {"fmaxf", 2, 32, 32, RMW_FMAX},
    {"fmax", 2, 64, 64, RMW_FMAX},
    {"fminf", 2, 32, 32, RMW_FMIN},
    {"fmin", 2, 64, 64, RMW_FMIN},
    {"fmaximumf", 2, 32, 32, RMW_FMAXIMUM},
    {"fmaximum", 2, 64, 64, RMW_FMAXIMUM},
    {"fminimumf", 2, 32, 32, RMW_FMINIMUM},
    {"fminimum", 2, 64, 64, RMW_FMINIMUM},

    {"__extendhfsf2", .parameter_count = 1, .parameter_width = 16, .result_width = 32},
    {"__gnu_h2f_ieee", .parameter_count = 1, .parameter_width = 16, .result_width = 32},
    {"__aeabi_h2f", .parameter_count = 1, .parameter_width = 16, .result_width = 32},
    {"__aeabi_f2h", .parameter_count = 1, .parameter_width = 32, .result_width = 16},
    {"__extendsfdf2", .parameter_count = 1, .parameter_width = 32, .result_width = 64},
    {"__truncsfhf2", .parameter_count = 1, .parameter_width = 32, .result_width = 16},
    {"__gnu_f2h_ieee", .parameter_count = 1, .parameter_width = 32, .result_width = 16},
    {"__truncsfbf2", 1, 32, 16, .returns_bfloat = true},
    {"__truncdfhf2", .parameter_count = 1, .parameter_width = 64, .result_width = 16},
    {"__truncdfsf2", .parameter_count = 1, .parameter_width = 64, .result_width = 32},
};

const RuntimeCall *runtime_call_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (strcmp(calls[i].name, name) == 0)
            return &calls[i];
    return NULL;
}

/* compiler-rt makes a NaN quiet, and keeps its sign and what fits of its payload. */
static const Expr *truncate_to_bfloat(const Expr *value)
{
    enum { BFLOAT_WIDTH = 16, QUIET_BIT = 0x40 };
    const Expr *upper = expr_extract(value, BFLOAT_WIDTH, BFLOAT_WIDTH);
    return expr_select(expr_is_nan(value), expr_with_constant(OP_OR, upper, QUIET_BIT),
                       float_to_bfloat(value));
}

const Expr *runtime_call_apply(const RuntimeCall *call, const Expr *const *arguments)
{
    if (call->returns_bfloat)
        return truncate_to_bfloat(arguments[0]);
    if (call->parameter_count == 1)
        return expr_float_convert(arguments[0], call->result_width);
    return rmw_apply(call->operation, arguments[0], arguments[1]);
}
