#include "lang/isa/arguments.h"
#include "lang/isa/calls.h"
#include "lang/isa/symbols.h"
#include "lang/x86/decoder.h"

#include <string.h>

/* The operands of a long NOP are padding, and are not evaluated. */
void x86_lift_nothing(X86Insn *insn)
{
    if (g_str_equal(insn->row->operands, "*"))
        scanner_take_until(&insn->machine->statement->operands, "");
}

/* Operand-size prefixes, which do nothing before a 64-bit call. */
void x86_lift_padding(X86Insn *insn)
{
    Statement *statement = insn->machine->statement;
    const char *next = asm_mnemonic_at(statement, 1);
    if ((insn->row->mnemonic[0] == '.' &&
         !scanner_accept(&statement->operands,
                         g_str_equal(insn->row->mnemonic, ".byte") ? "0x66" : "0x6666")) ||
        !next || !g_str_has_prefix(next, "call") || machine_word_bits(insn->machine) != 64)
        asm_unsupported(statement, "data among the instructions is not supported");
}

void x86_lift_trap(X86Insn *insn)
{
    emit_instr(insn->thread, INSTR_FAULT, insn->position)->message = "an execution traps";
}

void x86_lift_fence(X86Insn *insn)
{
    emit_fence(insn->thread, insn->position, insn->row->tags);
}

/* False if the operand is a label. */
static bool accept_indirect_target(X86Insn *insn)
{
    Scanner *operands = &insn->machine->statement->operands;
    Scanner before = *operands;
    bool is_indirect = insn->is_intel && x86_accept_register(insn, &insn->operands[0]);
    *operands = before;
    is_indirect |= insn->is_intel &&
                   memchr(operands->source->text + operands->at, '[', operands->end - operands->at);
    if (!is_indirect && !scanner_accept(operands, "*"))
        return false;
    insn->operands[0] = x86_read_operand(insn);
    return true;
}

static const Expr *indirect_target(const X86Insn *insn)
{
    return x86_read(insn, &insn->operands[0], machine_word_bits(insn->machine));
}

void x86_lift_jump(X86Insn *insn)
{
    Machine *machine = insn->machine;
    const Expr *target =
        !insn->condition && accept_indirect_target(insn) ? indirect_target(insn) : NULL;
    if (target && machine->call)
        machine_branch_to_label_at(machine, target);
    if (target)
        machine_jump_to_address(machine, target);
    else
        emit_branch(insn->thread, insn->position, insn->condition, machine_read_label(machine));
}

/* In 32-bit code, a function takes the pointer to its result off the stack. */
void x86_lift_return(X86Insn *insn)
{
    Machine *machine = insn->machine;
    Bits popped = insn->operand_count ? insn->operands[0].value->value : 0;
    if (insn->width == 16)
        asm_unsupported(machine->statement, "a return to an address of 16 bits is not modelled");
    if (machine->call && !machine->frame->caller) {
        bool pops_pointer = machine_word_bits(machine) == 32 &&
                            passing_has_result_pointer(machine->abi, machine->call->signature);
        if (popped != (pops_pointer ? 4 : 0))
            x86_fault_if(machine, NULL,
                         "the function pops the wrong number of bytes as it returns");
    } else if (popped) {
        machine_assign(machine, x86_word(machine, X86_RSP),
                       expr_with_constant(OP_ADD, x86_word(machine, X86_RSP), popped));
    }
    machine->spelled_mnemonic = "jmp";
    machine_return(machine, NULL);
}

static X86Operand stack_top(const X86Insn *insn)
{
    return (X86Operand){X86_MEMORY, x86_word(insn->machine, X86_RSP)};
}

static void push(const X86Insn *insn, const Expr *value)
{
    X86Operand top = stack_top(insn);
    value = machine_snapshot(insn->machine, value);
    machine_assign(insn->machine, top.value,
                   expr_with_constant(OP_SUB, top.value, value->width / 8));
    x86_write(insn, &top, value);
}

void x86_lift_push(X86Insn *insn)
{
    push(insn, x86_read(insn, &insn->operands[0], insn->width));
}

void x86_lift_pop(X86Insn *insn)
{
    X86Operand top = stack_top(insn);
    const Expr *value = x86_read(insn, &top, insn->width);
    machine_assign(insn->machine, top.value,
                   expr_with_constant(OP_ADD, top.value, insn->width / 8));
    x86_write(insn, &insn->operands[0], value);
}

void x86_lift_leave(X86Insn *insn)
{
    insn->operands[0] = x86_general(insn->machine, X86_RBP, insn->width);
    machine_assign(insn->machine, stack_top(insn).value, insn->operands[0].value);
    x86_lift_pop(insn);
}

/* 32-bit code learns its own address by a call: of the next instruction, or of GCC's helper that
 * copies the return address to the register in its name. */
static bool call_for_address(const X86Insn *insn)
{
    static const char thunk[] = "__x86.get_pc_thunk.";
    Machine *machine = insn->machine;
    Statement *statement = machine->statement;
    Scanner before = statement->operands;
    if (!machine->call || machine_word_bits(machine) != 32)
        return false;
    const char *name = machine_scan_name(machine);
    g_autofree char *register_name =
        g_str_has_prefix(name, thunk) ? g_strconcat("e", name + sizeof thunk - 1, NULL) : NULL;
    Label next = asm_own_label(statement) + 1;
    Label label;
    X86Register number;
    if (asm_find_label(statement, name, &label) && label == next) {
        push(insn, machine_code_address(machine, next));
    } else if (register_name && x86_find_general(register_name, &number, &(X86Operand){0})) {
        push(insn, machine_code_address(machine, next));
        X86Insn pop = *insn;
        pop.width = 32;
        pop.operands[0] = x86_general(machine, number, 32);
        x86_lift_pop(&pop);
    } else {
        statement->operands = before;
        return false;
    }
    return true;
}

/* The descriptor's function finds it in the accumulator, and changes only that and the flags. */
static void call_tls_descriptor(const X86Insn *insn)
{
    Machine *machine = insn->machine;
    const Expr *accumulator = x86_word(machine, X86_RAX);
    x86_fault_if(machine, expr_differ(insn->operands[0].value, accumulator),
                 "a TLS descriptor must be called through the accumulator");
    emit_instr(insn->thread, INSTR_CLOBBER, insn->position)->address = stack_top(insn).value;
    machine_assign(machine, accumulator, machine_tls_resolve(machine, accumulator));
    x86_set_flags(insn, x86_undefined_flags(machine), NULL);
}

void x86_lift_call(X86Insn *insn)
{
    Machine *machine = insn->machine;
    bool is_indirect = accept_indirect_target(insn);
    if (is_indirect && insn->operands[0].is_tls_call)
        call_tls_descriptor(insn);
    else if (is_indirect)
        machine_call_address(machine, indirect_target(insn));
    else if (!call_for_address(insn))
        machine_call(machine, machine_scan_callee(machine));
}
