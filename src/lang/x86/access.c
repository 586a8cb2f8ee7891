#include "lang/x86/decoder.h"

const Expr *x86_read(const X86Insn *insn, const X86Operand *operand, unsigned width)
{
    if (operand->kind != X86_MEMORY)
        return expr_extract(operand->value, operand->low_bit, width);
    const Expr *loaded = thread_temporary(insn->thread, width);
    emit_load(insn->thread, insn->position, loaded, operand->value);
    return loaded;
}

const Expr *x86_source(const X86Insn *insn)
{
    return emit_snapshot(insn->thread, insn->position,
                         x86_read(insn, &insn->operands[1], insn->width));
}

void x86_write(const X86Insn *insn, const X86Operand *operand, const Expr *value)
{
    if (operand->kind == X86_MEMORY)
        emit_store(insn->thread, insn->position, operand->value, value);
    else if (operand->kind == X86_GENERAL && value->width >= 32)
        emit_assign(insn->thread, insn->position, operand->value,
                    expr_resize(value, operand->value->width));
    else
        emit_assign(insn->thread, insn->position, operand->value,
                    expr_insert(operand->value, value, operand->low_bit));
}

const Expr *x86_begin_update(const X86Insn *insn)
{
    if (insn->is_locked)
        return thread_temporary(insn->thread, insn->width);
    return emit_snapshot(insn->thread, insn->position,
                         x86_read(insn, &insn->operands[0], insn->width));
}

/* A failing LOCK CMPXCHG writes the old value back. Nobody can tell, as its locked read already
 * orders all that the write would. */
void x86_end_update(const X86Insn *insn, const Expr *old, const Expr *value, const Expr *writes)
{
    const X86Operand *destination = &insn->operands[0];
    if (!insn->is_locked) {
        x86_write(insn, destination, writes ? expr_select(writes, value, old) : value);
        return;
    }
    /* An access to a function's own stack is no event, but locking it still drains the store
     * buffer. If the register points elsewhere after all, the fence repeats what the lock does. */
    if (destination->is_in_frame && insn->machine->call)
        emit_fence(insn->thread, insn->position, "MFENCE");
    Instr *rmw = emit_rmw(insn->thread, insn->position, old, destination->value, value);
    rmw->condition = writes;
    tags_add(&rmw->tags, "X");
}

void x86_fault_if(Machine *machine, const Expr *condition, const char *message)
{
    Instr *fault = emit_instr(machine->thread, INSTR_FAULT, machine_position(machine));
    fault->condition = condition;
    fault->message = message;
}

void x86_unsupported_if(Machine *machine, const Expr *condition, const char *message)
{
    if (machine->call)
        call_unsupported_if(machine->call, machine_position(machine), condition, "%s", message);
    else
        x86_fault_if(machine, condition, message);
}

void x86_require_alignment(const X86Insn *insn, const Expr *address, unsigned bytes)
{
    x86_fault_if(insn->machine, expr_is_nonzero(expr_with_constant(OP_AND, address, bytes - 1)),
                 arena_printf(insn->thread->arena,
                              "this operand is not aligned to %u bytes, so the instruction traps",
                              bytes));
}
