#include "lang/x86/decoder.h"

/* The operands of a long NOP are padding, and are not evaluated. */
void x86_lift_nothing(X86Insn *insn)
{
    if (g_str_equal(insn->row->operands, "*"))
        scanner_take_until(&insn->machine->statement->operands, "");
}

void x86_lift_trap(X86Insn *insn)
{
    emit_instr(insn->thread, INSTR_FAULT, insn->position)->message = "an execution traps";
}

void x86_lift_fence(X86Insn *insn)
{
    emit_fence(insn->thread, insn->position, insn->row->tags);
}

void x86_lift_jump(X86Insn *insn)
{
    if (scanner_sees(&insn->machine->statement->operands, "*"))
        asm_unsupported(insn->machine->statement, "indirect jumps are not supported");
    else
        emit_branch(insn->thread, insn->position, insn->condition,
                    machine_read_label(insn->machine));
}

void x86_lift_return(X86Insn *insn)
{
    insn->machine->spelled_mnemonic = "jmp";
    machine_return(insn->machine, NULL);
}

static void clobber_caller_saved(const X86Insn *insn)
{
    static const X86Register scratch[] = {X86_RAX, X86_RCX, X86_RDX, X86_RSI, X86_RDI,
                                          X86_R8,  X86_R9,  X86_R10, X86_R11};
    Machine *machine = insn->machine;
    for (size_t i = 0; i < G_N_ELEMENTS(scratch); i++)
        machine_assign(machine, x86_general(machine, scratch[i], 64).value,
                       machine_undefined(machine, 64));
    machine_clobber(machine, "xmm", 0, X86_XMM_COUNT - 1);
    machine_clobber(machine, "high xmm", 0, X86_XMM_COUNT - 1);
    x86_set_flags(insn, x86_undefined_flags(machine), NULL);
}

/* The "__gnu_" conversions are older than _Float16, and take a half for an integer. */
static X86Operand place_of(Machine *machine, const RuntimeCall *call, unsigned width,
                           X86Register general, unsigned xmm)
{
    bool is_integer = width == 16 && g_str_has_prefix(call->name, "__gnu_");
    return is_integer ? x86_general(machine, general, width) : x86_xmm(machine, xmm);
}

void x86_lift_call(X86Insn *insn)
{
    Machine *machine = insn->machine;
    const RuntimeCall *call = machine_read_callee(machine);
    if (!call)
        return;
    const Expr *arguments[MAX_RUNTIME_PARAMETERS];
    for (unsigned i = 0; i < call->parameter_count; i++) {
        X86Operand place = place_of(machine, call, call->parameter_width, X86_RDI, i);
        arguments[i] = x86_read(insn, &place, call->parameter_width);
    }
    const Expr *result = machine_snapshot(machine, runtime_call_apply(call, arguments));
    clobber_caller_saved(insn);
    X86Operand place = place_of(machine, call, call->result_width, X86_RAX, 0);
    x86_write(insn, &place, result);
}

static X86Operand stack_top(const X86Insn *insn)
{
    return (X86Operand){X86_MEMORY, x86_general(insn->machine, X86_RSP, 64).value};
}

void x86_lift_push(X86Insn *insn)
{
    X86Operand top = stack_top(insn);
    const Expr *value = machine_snapshot(insn->machine, x86_read(insn, &insn->operands[0], 64));
    machine_assign(insn->machine, top.value, expr_with_constant(OP_SUB, top.value, 8));
    x86_write(insn, &top, value);
}

void x86_lift_pop(X86Insn *insn)
{
    X86Operand top = stack_top(insn);
    const Expr *value = x86_read(insn, &top, 64);
    machine_assign(insn->machine, top.value, expr_with_constant(OP_ADD, top.value, 8));
    x86_write(insn, &insn->operands[0], value);
}

void x86_lift_leave(X86Insn *insn)
{
    insn->operands[0] = x86_general(insn->machine, X86_RBP, 64);
    machine_assign(insn->machine, stack_top(insn).value, insn->operands[0].value);
    x86_lift_pop(insn);
}
