/* compare.c: the comparisons that scalar and vector instructions share. */
#include "lang/amdgpu/decoder.h"

/* A pointer's value does not tell where it points, so a test against an aperture is answered by
 * what the caller has said. No pointer of a test points to scratch memory. */
static const Expr *are_equal(Decoder *decoder, const Operand *left, const Operand *right,
                             DataType type)
{
    const Expr *equal =
        expr_binary(OP_EQ, amdgpu_read(decoder, left, type), amdgpu_read(decoder, right, type));
    const Call *call = decoder->machine.call;
    const Expr *is_local =
        thread_constant(decoder->machine.thread, 1, call && call->generic_memory == MEMORY_LOCAL);
    for (const Operand *side = left; side; side = side == left ? right : NULL) {
        if (side->kind != OPERAND_REGISTER || side->first >= FIRST_VGPR)
            continue;
        const Expr *tests_shared = amdgpu_holds_aperture(decoder, side, APERTURE_SHARED);
        if (!call)
            amdgpu_unsupported_if(decoder, tests_shared, "tests for LDS pointers in a litmus test");
        equal = expr_select(amdgpu_holds_aperture(decoder, side, APERTURE_PRIVATE),
                            thread_constant(decoder->machine.thread, 1, 0),
                            expr_select(tests_shared, is_local, equal));
    }
    return equal;
}

/* The outcomes of a comparison for which a predicate holds. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

typedef struct {
    const char *name;
    unsigned outcomes;
    bool is_only_floating;
} Predicate;

static const Predicate predicates[] = {
    {"lt", LESS},
    {"eq", EQUAL},
    {"le", LESS | EQUAL},
    {"gt", GREATER},
    {"lg", LESS | GREATER},
    {"ne", LESS | GREATER},
    {"ge", GREATER | EQUAL},
    {"o", LESS | EQUAL | GREATER, true},
    {"u", UNORDERED, true},
    {"nge", UNORDERED | LESS, true},
    {"nlg", UNORDERED | EQUAL, true},
    {"ngt", UNORDERED | LESS | EQUAL, true},
    {"nle", UNORDERED | GREATER, true},
    {"neq", UNORDERED | LESS | GREATER, true},
    {"nlt", UNORDERED | GREATER | EQUAL, true},
};

static const Expr *or_else(const Expr *condition, bool is_included, const Expr *alternative)
{
    return is_included ? expr_binary(OP_OR, condition, alternative) : condition;
}

const Expr *amdgpu_compare(Decoder *decoder, const char *predicate, const Operand *left,
                           const Operand *right, DataType type)
{
    const Predicate *row = ASM_FIND_ROW(predicates, predicate);
    bool is_floating = type.kind == 'f';
    if (!row || (row->is_only_floating && !is_floating))
        return NULL;
    if (!is_floating && row->outcomes == EQUAL)
        return are_equal(decoder, left, right, type);
    if (!is_floating && row->outcomes == (LESS | GREATER))
        return expr_not(are_equal(decoder, left, right, type));

    const Expr *a = amdgpu_read(decoder, left, type);
    const Expr *b = amdgpu_read(decoder, right, type);
    const Expr *unordered = is_floating ? expr_binary(OP_OR, expr_is_nan(a), expr_is_nan(b)) : NULL;
    Operator less = type.kind == 'i' ? OP_SLT : OP_ULT;
    if (!is_floating) {
        bool is_swapped = row->outcomes == GREATER || row->outcomes == (LESS | EQUAL);
        const Expr *strict = expr_binary(less, is_swapped ? b : a, is_swapped ? a : b);
        return row->outcomes & EQUAL ? expr_not(strict) : strict;
    }
    if (row->outcomes == (LESS | EQUAL | GREATER))
        return expr_not(unordered);
    const Expr *holds = or_else(thread_constant(decoder->machine.thread, 1, 0),
                                row->outcomes & UNORDERED, unordered);
    holds = or_else(holds, row->outcomes & LESS, expr_binary(OP_FLT, a, b));
    holds = or_else(holds, row->outcomes & EQUAL, expr_binary(OP_FEQ, a, b));
    return or_else(holds, row->outcomes & GREATER, expr_binary(OP_FLT, b, a));
}
