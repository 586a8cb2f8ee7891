#include "lang/aarch64/decoder.h"
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"

#include <string.h>

/* Code has no addresses of its own, so each place that needs one gets a number above all data. */
#define FIRST_CODE_ADDRESS UINT64_C(0xc0000000)

void a64_lift_hint(A64Insn *insn)
{
    if (g_str_has_prefix(insn->row->mnemonic, "prf"))
        machine_endanger_reservation(insn->machine);
    if (g_str_equal(insn->row->operands, "*"))
        scanner_take_until(&insn->statement->operands, "");
}

/* Compiled code signs its return address on entry and checks it before it returns. Nothing else
 * sees the signature. */
void a64_lift_sign_link(A64Insn *insn)
{
    if (insn->machine->litmus)
        asm_unsupported(insn->statement, "pointer authentication is out of scope");
    insn->machine->spelled_mnemonic = "nop";
}

/* Compilers write newer hints by number, for the sake of older assemblers. */
void a64_lift_numbered_hint(A64Insn *insn)
{
    enum {
        SEVL = 5,
        PACIASP = 25,
        PACIBSP = 27,
        AUTIASP = 29,
        AUTIBSP = 31,
        BTI = 32,
        BTI_JC = 38
    };
    uint64_t number = insn->operands[0].number;
    bool is_landing_pad = number >= BTI && number <= BTI_JC && number % 2 == 0;
    bool signs_link =
        number == PACIASP || number == AUTIASP || number == PACIBSP || number == AUTIBSP;
    if (number > SEVL && !is_landing_pad && !(signs_link && !insn->machine->litmus))
        asm_unsupported(insn->statement, "this hint is not modelled");
    insn->machine->spelled_mnemonic = "nop";
}

void a64_lift_trap(A64Insn *insn)
{
    emit_instr(insn->thread, INSTR_FAULT, insn->position)->message = "an execution traps";
}

void a64_lift_branch(A64Insn *insn)
{
    emit_branch(insn->thread, insn->position, insn->condition, insn->operands[0].label);
}

static void branch_on_zero(const A64Insn *insn, const Expr *value, Label label)
{
    emit_branch(insn->thread, insn->position,
                insn->row->inverts ? expr_is_nonzero(value) : expr_is_zero(value), label);
}

void a64_lift_compare_and_branch(A64Insn *insn)
{
    branch_on_zero(insn, insn->operands[0].value, insn->operands[1].label);
}

/* CBEQ and its kin compare as CMP does, but leave the flags alone. */
void a64_lift_branch_on_comparison(A64Insn *insn)
{
    unsigned width = insn->row->bytes ? 8 * insn->row->bytes : insn->width;
    const Expr *holds =
        a64_condition(a64_flags_after(OP_SUB, expr_resize(insn->operands[0].value, width),
                                      expr_resize(insn->operands[1].value, width)),
                      insn->statement->mnemonic + strlen(insn->row->mnemonic));
    if (holds)
        emit_branch(insn->thread, insn->position, holds, insn->operands[2].label);
    else
        asm_unknown_instruction(insn->statement);
}

void a64_lift_test_and_branch(A64Insn *insn)
{
    uint64_t bit = insn->operands[1].number;
    if (bit >= insn->width)
        scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                        "the bit number must be below %u", insn->width);
    else
        branch_on_zero(insn, expr_extract(insn->operands[0].value, (unsigned)bit, 1),
                       insn->operands[2].label);
}

static A64LitmusMachine *litmus_of(const A64Insn *insn)
{
    return (A64LitmusMachine *)insn->machine;
}

static const Expr *place_address(A64LitmusMachine *litmus, unsigned index)
{
    return thread_constant(litmus->machine.thread, 64, FIRST_CODE_ADDRESS + UINT64_C(4) * index);
}

static const Expr *take_address(A64LitmusMachine *litmus, Label label)
{
    unsigned index = 0;
    while (index < litmus->places->len && g_array_index(litmus->places, Label, index) != label)
        index++;
    if (index == litmus->places->len)
        g_array_append_val(litmus->places, label);
    return place_address(litmus, index);
}

/* Returns the label to branch to. The place may come later in the text, so the code that finds it
 * is emitted last. */
static Label aim_jump(A64LitmusMachine *litmus, const A64Insn *insn, const Expr *target)
{
    if (!litmus->jump_target) {
        litmus->jump_target = thread_temporary(insn->thread, 64);
        litmus->dispatch = thread_new_label(insn->thread);
        litmus->first_jump = insn->position;
    }
    machine_assign(insn->machine, litmus->jump_target, target);
    return litmus->dispatch;
}

/* X30 starts as 0, so a RET that follows no call ends the thread. */
void a64_finish_jumps(A64LitmusMachine *litmus)
{
    Thread *thread = litmus->machine.thread;
    if (!litmus->jump_target)
        return;
    Label end = thread_new_label(thread);
    emit_branch(thread, litmus->first_jump, NULL, end);
    emit_label(thread, litmus->dispatch);
    for (unsigned i = 0; i < litmus->places->len; i++)
        emit_branch(thread, litmus->first_jump,
                    expr_binary(OP_EQ, litmus->jump_target, place_address(litmus, i)),
                    g_array_index(litmus->places, Label, i));
    Instr *fault = emit_instr(thread, INSTR_FAULT, litmus->first_jump);
    fault->condition = expr_is_nonzero(litmus->jump_target);
    fault->message = "the thread jumps to an address that none of its ADR, BL or BLR produced";
    emit_label(thread, end);
}

static void branch_and_link(A64LitmusMachine *litmus, const A64Insn *insn, Label callee)
{
    Label after = thread_new_label(insn->thread);
    machine_assign(insn->machine, a64_general_register(insn->machine, A64_LINK_REGISTER),
                   take_address(litmus, after));
    emit_branch(insn->thread, insn->position, NULL, callee);
    emit_label(insn->thread, after);
}

/* A litmus test may call an outline atomic too. */
void a64_lift_call(A64Insn *insn)
{
    Machine *machine = insn->machine;
    Scanner ahead = insn->statement->operands;
    const char *name = machine->call ? NULL : scanner_accept_name(&ahead);
    if (name && a64_call_outline_atomic(machine, name))
        insn->statement->operands = ahead;
    else if (machine->litmus)
        branch_and_link(litmus_of(insn), insn, asm_expect_label(insn->statement));
    else
        machine_call(machine, machine_scan_callee(machine));
}

void a64_lift_call_register(A64Insn *insn)
{
    A64LitmusMachine *litmus = insn->machine->litmus ? litmus_of(insn) : NULL;
    if (litmus)
        branch_and_link(litmus, insn, aim_jump(litmus, insn, insn->operands[0].value));
    else
        a64_call_address(insn, insn->operands[0].value);
}

void a64_lift_jump_to_register(A64Insn *insn)
{
    Machine *machine = insn->machine;
    const Expr *target = insn->operands[0].value;
    if (machine->call)
        machine_branch_to_label_at(machine, target);
    if (machine->litmus)
        emit_branch(insn->thread, insn->position, NULL, aim_jump(litmus_of(insn), insn, target));
    else
        machine_jump_to_address(machine, target);
}

void a64_lift_return(A64Insn *insn)
{
    const Expr *link = a64_general_register(insn->machine, A64_LINK_REGISTER);
    if (!g_str_equal(insn->row->mnemonic, "ret"))
        a64_lift_sign_link(insn);
    insn->operands[0].value =
        scanner_at_end(&insn->statement->operands) ? link : a64_read_operand(insn, 'x').value;
    if (!insn->machine->litmus && insn->operands[0].value == link) {
        insn->machine->spelled_mnemonic = "b";
        machine_return(insn->machine, NULL);
        return;
    }
    a64_lift_jump_to_register(insn);
}

void a64_lift_address(A64Insn *insn)
{
    Machine *machine = insn->machine;
    scanner_expect(&insn->statement->operands, ",");
    a64_write(insn, insn->operands[0].reg,
              machine->litmus ? take_address(litmus_of(insn), asm_expect_label(insn->statement))
                              : machine_scan_symbol(machine));
}
