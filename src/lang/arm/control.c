/* control.c: branches, returns, conditional execution and hints. */
#include "lang/arm/decoder.h"
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"

#include <string.h>

enum { MAX_IF_THEN_LENGTH = 4 };

void arm_lift_hint(ArmInsn *insn G_GNUC_UNUSED)
{
}

void arm_lift_preload(ArmInsn *insn)
{
    scanner_take_until(insn->operands, "");
    machine_endanger_reservation(insn->machine);
}

static void emit_fault(const ArmInsn *insn, const char *message)
{
    Instr *fault = emit_instr(insn->thread, INSTR_FAULT, insn->position);
    fault->condition = insn->holds;
    fault->message = message;
}

void arm_lift_trap(ArmInsn *insn)
{
    scanner_take_until(insn->operands, "");
    emit_fault(insn, "an execution traps");
}

/* Compilers write a trap by its encoding, as UDF in the Arm or the Thumb instruction set. */
void arm_lift_encoding(ArmInsn *insn)
{
    uint64_t encoding = scanner_expect_integer(insn->operands, "an encoding");
    if ((encoding & ~UINT64_C(0xfff0f)) == 0xe7f000f0 || encoding >> 8 == 0xde)
        emit_fault(insn, "an execution traps");
    else
        asm_unsupported(insn->statement, "an instruction that is given as a number is not decoded");
}

void arm_unpredictable(const ArmInsn *insn, const char *what)
{
    emit_fault(insn, arena_printf(insn->thread->arena, "'%s' with %s is UNPREDICTABLE",
                                  insn->row->mnemonic, what));
}

void arm_skip_unless_condition(ArmInsn *insn)
{
    if (!insn->holds || insn->skip)
        return;
    insn->skip = emit_branch(insn->thread, insn->position, expr_not(insn->holds),
                             thread_new_label(insn->thread));
    insn->skip->is_predicate = true;
}

static bool may_move_stack_pointer(const ArmInsn *insn)
{
    Scanner ahead = *insn->operands;
    return arm_has(insn, ARM_ON_STACK) || arm_accept_word(&ahead, "sp");
}

/* An instruction that moves the stack pointer is skipped together with those of its condition that
 * follow it, up to the return. Skipped one by one, they would leave the stack pointer a choice of
 * two values, at which no access could be followed. */
void arm_begin_condition(ArmInsn *insn, const char *condition)
{
    Machine *machine = insn->machine;
    ArmCallMachine *call = machine->call ? (ArmCallMachine *)machine : NULL;
    bool continues = insn->row->lift == arm_lift_if_then ||
                     (call && g_str_equal(condition, call->condition) && !insn->sets_flags &&
                      insn->row->lift != arm_lift_branch);
    if (call && call->epilogue && (!continues || insn->statement->is_labelled))
        emit_label(insn->thread, ((Instr *)g_steal_pointer(&call->epilogue))->label);
    if (!*condition)
        return;
    insn->holds = machine_snapshot(machine, a64_condition(a64_flags(machine), condition));
    if (call && !call->epilogue && !insn->sets_flags && may_move_stack_pointer(insn)) {
        arm_skip_unless_condition(insn);
        call->epilogue = insn->skip;
        g_strlcpy(call->condition, condition, sizeof call->condition);
    }
    insn->skip = call ? call->epilogue : NULL;
}

/* A call and VMRS change the flags without saying so in their mnemonics. */
void arm_end_condition(const ArmInsn *insn)
{
    ArmCallMachine *call = insn->machine->call ? (ArmCallMachine *)insn->machine : NULL;
    if (!call || !call->epilogue) {
        if (insn->skip)
            emit_label(insn->thread, insn->skip->label);
    } else if (insn->row->lift == arm_lift_call || insn->row->lift == arm_lift_read_float_flags ||
               !asm_mnemonic_at(insn->statement, 1)) {
        emit_label(insn->thread, ((Instr *)g_steal_pointer(&call->epilogue))->label);
    }
}

/* How many instructions the IT block that this mnemonic opens has; 0 for any other mnemonic. */
static int if_then_length(const char *mnemonic)
{
    return mnemonic && g_str_has_prefix(mnemonic, "it") ? (int)strcspn(mnemonic, ".") - 1 : 0;
}

/* Each instruction of the block repeats its condition, so all that is left is to see that they
 * agree. */
void arm_lift_if_then(ArmInsn *insn)
{
    A64Flags flags = a64_flags(insn->machine);
    g_autofree char *name = g_ascii_strdown(scanner_expect_name(insn->operands, "a condition"), -1);
    const Expr *first = a64_condition(flags, name);
    for (int i = 1; i <= if_then_length(insn->statement->mnemonic); i++) {
        const char *mnemonic = asm_mnemonic_at(insn->statement, i);
        char condition[3] = "";
        if (mnemonic && !arm_condition_of(mnemonic, condition))
            continue;
        const Expr *own = a64_condition(flags, *condition ? condition : "al");
        bool agrees = first && own &&
                      (insn->statement->mnemonic[i] == 't'
                           ? expr_equal(own, first)
                           : expr_equal(own, expr_not(first)) || expr_equal(expr_not(own), first));
        if (!agrees)
            scanner_fail_at(insn->operands, ERROR_INPUT, insn->position,
                            "instruction %d of this IT block does not have its condition", i);
    }
}

static Label read_target(ArmInsn *insn)
{
    arm_next_operand(insn);
    Label label = machine_read_label(insn->machine);
    int distance = asm_distance_to(insn->statement, label);
    for (int back = 1; back <= MAX_IF_THEN_LENGTH; back++)
        if (if_then_length(asm_mnemonic_at(insn->statement, distance - back)) >= back)
            asm_unsupported(insn->statement, "a branch into an IT block is UNPREDICTABLE");
    return label;
}

void arm_lift_branch(ArmInsn *insn)
{
    emit_branch(insn->thread, insn->position, insn->holds, read_target(insn));
}

void arm_lift_compare_and_branch(ArmInsn *insn)
{
    ArmRegister tested = arm_read_register(insn);
    const Expr *is_zero = expr_is_zero(arm_value(insn, tested));
    if (insn->holds)
        asm_unknown_instruction(insn->statement);
    machine_spell(insn->machine, "r%u", tested.number);
    emit_branch(insn->thread, insn->position,
                arm_has(insn, ARM_INVERTS) ? expr_not(is_zero) : is_zero, read_target(insn));
}

/* The ABI's check that LR is restored is then the check that this is the return address. A litmus
 * thread has no caller, so it ends. Whatever follows a conditional return depends on its condition.
 */
void arm_return_to(ArmInsn *insn, const Expr *address)
{
    Machine *machine = insn->machine;
    const Expr *link = arm_register(machine, ARM_LR).whole;
    if (address != link && !machine->call)
        asm_unsupported(insn->statement, "a computed jump is not modelled");
    if (address != link)
        arm_assign(insn, link, address);
    if (insn->skip)
        insn->skip->is_predicate = false;
    char condition[3];
    arm_condition_of(insn->statement->mnemonic, condition);
    machine->spelled_mnemonic = arena_printf(insn->thread->arena, "b%s", condition);
    machine_return(machine, insn->skip ? NULL : insn->holds);
}

/* The callee's own instructions must not end the run of skipped ones that the call belongs to. */
static void call_unless_skipped(ArmInsn *insn, const char *name, const Expr *target, bool is_tail)
{
    Machine *machine = insn->machine;
    arm_skip_unless_condition(insn);
    if (insn->skip)
        insn->skip->is_predicate = false;
    Instr **epilogue = machine->call ? &((ArmCallMachine *)machine)->epilogue : &(Instr *){NULL};
    Instr *own = g_steal_pointer(epilogue);
    if (name)
        machine_call(machine, name);
    else
        (is_tail ? machine_jump_to_address : machine_call_address)(machine, target);
    *epilogue = own;
}

void arm_lift_call(ArmInsn *insn)
{
    if (g_str_equal(insn->row->mnemonic, "blx") && arm_sees_register(insn, *insn->operands))
        call_unless_skipped(insn, NULL, arm_value(insn, arm_read_register(insn)), false);
    else
        call_unless_skipped(insn, machine_scan_callee(insn->machine), NULL, false);
}

/* GCC's table for the Arm instruction set is a run of branches, from two instructions on. */
static void branch_into_run(ArmInsn *insn, const Expr *address)
{
    for (int i = 0; g_strcmp0(asm_mnemonic_at(insn->statement, 1), "b") == 0 &&
                    g_strcmp0(asm_mnemonic_at(insn->statement, i + 2), "b") == 0;
         i++) {
        const Expr *entry = expr_with_constant(
            OP_ADD, arm_value_or_pc(insn, (ArmRegister){NULL, ARM_PC}), (Bits)4 * (unsigned)i);
        emit_branch(insn->thread, insn->position, expr_binary(OP_EQ, address, entry),
                    asm_own_label(insn->statement) + (Label)i + 2);
    }
}

/* The address of Thumb code is odd. */
void arm_jump_to(ArmInsn *insn, const Expr *address)
{
    Machine *machine = insn->machine;
    if (!machine->call || insn->sets_flags) {
        asm_unsupported(insn->statement, "a computed jump is not modelled");
        return;
    }
    arm_skip_unless_condition(insn);
    address = machine_snapshot(machine, expr_resize(address, ARM_WORD));
    bool is_thumb = arm_is_thumb(insn);
    if (!is_thumb)
        branch_into_run(insn, address);
    machine_branch_to_label_at(machine, expr_with_constant(OP_SUB, address, is_thumb));
    const char *mnemonic = insn->row->mnemonic;
    if (is_thumb && (g_str_has_prefix(mnemonic, "mov") || g_str_has_prefix(mnemonic, "add")))
        call_unsupported_if(machine->call, insn->position, NULL,
                            "this jump stays in Thumb state, which its target may not be in");
    call_unless_skipped(insn, NULL, address, true);
}

void arm_lift_branch_to_register(ArmInsn *insn)
{
    ArmRegister target = arm_read_register(insn);
    if (target.number == ARM_LR)
        arm_return_to(insn, target.whole);
    else
        arm_jump_to(insn, arm_value(insn, target));
}
