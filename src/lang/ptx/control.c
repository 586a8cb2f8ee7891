#include "lang/ptx/instruction.h"

/* A comparison is the set of orderings in which it holds. */
enum { LESS = 1 << 0, EQUAL = 1 << 1, GREATER = 1 << 2, UNORDERED = 1 << 3 };

typedef struct {
    const char *name;
    unsigned holds_if;
    bool is_unsigned;
    bool is_float;
} Comparison;

static const Comparison comparisons[] = {
    {"eq", .holds_if = EQUAL},
    {"ne", .holds_if = LESS | GREATER},
    {"lt", .holds_if = LESS},
    {"le", .holds_if = LESS | EQUAL},
    {"gt", .holds_if = GREATER},
    {"ge", .holds_if = GREATER | EQUAL},
    {"lo", LESS, .is_unsigned = true},
    {"ls", LESS | EQUAL, .is_unsigned = true},
    {"hi", GREATER, .is_unsigned = true},
    {"hs", GREATER | EQUAL, .is_unsigned = true},
    {"equ", UNORDERED | EQUAL, .is_float = true},
    {"neu", UNORDERED | LESS | GREATER, .is_float = true},
    {"ltu", UNORDERED | LESS, .is_float = true},
    {"leu", UNORDERED | LESS | EQUAL, .is_float = true},
    {"gtu", UNORDERED | GREATER, .is_float = true},
    {"geu", UNORDERED | GREATER | EQUAL, .is_float = true},
    {"num", LESS | EQUAL | GREATER, .is_float = true},
    {"nan", UNORDERED, .is_float = true},
};

static const Expr *either(const Expr *left, const Expr *right)
{
    return left ? expr_binary(OP_OR, left, right) : right;
}

static const Expr *compare_floats(unsigned holds_if, const Expr *left, const Expr *right)
{
    const Expr *holds = NULL;
    if (holds_if & LESS)
        holds = either(holds, expr_binary(OP_FLT, left, right));
    if (holds_if & EQUAL)
        holds = either(holds, expr_binary(OP_FEQ, left, right));
    if (holds_if & GREATER)
        holds = either(holds, expr_binary(OP_FLT, right, left));
    if (holds_if & UNORDERED)
        holds = either(holds, either(expr_is_nan(left), expr_is_nan(right)));
    return holds;
}

static const Expr *compare_integers(unsigned holds_if, Operator less, const Expr *left,
                                    const Expr *right)
{
    bool is_negated = holds_if != LESS && holds_if != EQUAL && holds_if != GREATER;
    unsigned tested = is_negated ? ~holds_if & (LESS | EQUAL | GREATER) : holds_if;
    const Expr *holds = tested == GREATER ? expr_binary(less, right, left)
                                          : expr_binary(tested == LESS ? less : OP_EQ, left, right);
    return is_negated ? expr_not(holds) : holds;
}

static const Expr *read_comparison(Instruction *instruction, const Comparison *comparison,
                                   PtxType type)
{
    const Expr *left = ptx_read_source(instruction, type);
    const Expr *right = ptx_read_source(instruction, type);
    if (type.kind == TYPE_FLOAT)
        return compare_floats(comparison->holds_if, left, right);
    bool is_signed = type.kind == TYPE_SIGNED && !comparison->is_unsigned;
    return compare_integers(comparison->holds_if, is_signed ? OP_SLT : OP_ULT, left, right);
}

void ptx_lift_compare(Instruction *instruction)
{
    static const struct Combination {
        const char *name;
        Operator op;
    } combinations[] = {{"and", OP_AND}, {"or", OP_OR}, {"xor", OP_XOR}};

    const Comparison *comparison = PTX_TAKE_ROW(instruction, comparisons);
    const struct Combination *combination = PTX_TAKE_ROW(instruction, combinations);
    PtxType type = ptx_take_type(instruction);
    if (!comparison || (type.kind == TYPE_FLOAT ? comparison->is_unsigned : comparison->is_float)) {
        ptx_malformed(instruction, "needs a comparison that suits its type, such as .eq");
        return;
    }
    const Expr *destination = ptx_read_destination(instruction);
    const Expr *holds = read_comparison(instruction, comparison, type);
    if (combination)
        holds = expr_binary(combination->op, holds, ptx_read_predicate(instruction));
    ptx_write(instruction, destination, holds, (PtxType){"pred", TYPE_BITS, 1});
}

void ptx_lift_compare_and_branch(Instruction *instruction)
{
    const Comparison *comparison = ASM_FIND_ROW(comparisons, instruction->row->detail);
    const Expr *holds = read_comparison(instruction, comparison, ptx_take_type(instruction));
    ptx_next_operand(instruction);
    emit_branch(instruction->thread, instruction->position, holds,
                asm_expect_label(instruction->statement));
}

void ptx_lift_branch(Instruction *instruction)
{
    ptx_take(instruction, "uni");
    emit_branch(instruction->thread, instruction->position, NULL,
                asm_expect_label(instruction->statement));
}

void ptx_lift_return(Instruction *instruction)
{
    ptx_take(instruction, "uni");
    emit_branch(instruction->thread, instruction->position, NULL,
                asm_exit_label(instruction->statement));
}
