/* control.c: branches and returns. */
#include "lang/amdgpu/decoder.h"

enum { RETURN_ADDRESS = 30 };

typedef struct ControlRow ControlRow;

struct ControlRow {
    const char *mnemonic;
    void (*lift)(Decoder *decoder, const ControlRow *row);
    bool branches_if_set;
};

static void branch(Decoder *decoder, const ControlRow *row, const Expr *is_set)
{
    Machine *machine = &decoder->machine;
    emit_branch(machine->thread, machine_position(machine),
                !is_set || row->branches_if_set ? is_set : expr_not(is_set),
                machine_read_label(machine));
}

static void lift_jump(Decoder *decoder, const ControlRow *row)
{
    branch(decoder, row, NULL);
}

static void lift_branch_on_scc(Decoder *decoder, const ControlRow *row)
{
    branch(decoder, row, amdgpu_scc(decoder));
}

/* Code for a wavefront of 32 lanes leaves the upper half undefined, and does not test it. */
static void lift_branch_on_vcc(Decoder *decoder, const ControlRow *row)
{
    Operand vcc = amdgpu_register_operand(VCC, decoder->generation->major < 10 ? 2 : 1);
    branch(decoder, row, amdgpu_mask_is_nonzero(amdgpu_read_mask(decoder, &vcc, 32 * vcc.count)));
}

/* Sets registers to what they are known to hold on one arm of the branch. That changes no value,
 * but lets the lane be seen to be on again once a loop has ended. */
static void record_lane(Decoder *decoder, bool is_on, const Expr *retired)
{
    Machine *machine = &decoder->machine;
    machine_assign(machine, amdgpu_lane(decoder, EXEC), thread_constant(machine->thread, 1, is_on));
    if (retired)
        machine_assign(machine, decoder->retired_lane,
                       is_on ? thread_constant(machine->thread, 1, 0)
                             : expr_binary(OP_OR, retired, decoder->lane_before_retiring));
}

static void lift_branch_on_exec(Decoder *decoder, const ControlRow *row)
{
    Machine *machine = &decoder->machine;
    const Expr *is_on = machine_snapshot(machine, amdgpu_lane(decoder, EXEC));
    const Expr *retired =
        decoder->retired_lane ? machine_snapshot(machine, decoder->retired_lane) : NULL;
    record_lane(decoder, row->branches_if_set, retired);
    branch(decoder, row, is_on);
    record_lane(decoder, !row->branches_if_set, retired);
}

static void lift_end(Decoder *decoder, const ControlRow *row G_GNUC_UNUSED)
{
    Machine *machine = &decoder->machine;
    if (machine->call && !machine->call->ends_thread)
        call_fault(machine->call, machine_position(machine), NULL,
                   "the wavefront ends where the function should return");
    machine_return(machine, NULL);
}

static void lift_return(Decoder *decoder, const ControlRow *row G_GNUC_UNUSED)
{
    Machine *machine = &decoder->machine;
    amdgpu_read_operands(decoder);
    const Operand *target = &decoder->operands.at[0];
    if (!amdgpu_expect_operands(decoder, 1))
        return;
    if (!machine->call || machine->call->starts_thread || target->kind != OPERAND_REGISTER ||
        target->first != RETURN_ADDRESS || target->count != 2) {
        asm_unsupported(machine->statement,
                        "only a function's return through s[30:31] is modelled");
        return;
    }
    call_fault(machine->call, machine_position(machine), expr_not(amdgpu_lane(decoder, EXEC)),
               "the function returns with its lane switched off");
    machine_return(machine, NULL);
}

static const ControlRow rows[] = {
    {"s_branch", lift_jump},
    {"s_cbranch_scc0", lift_branch_on_scc, false},
    {"s_cbranch_scc1", lift_branch_on_scc, true},
    {"s_cbranch_vccz", lift_branch_on_vcc, false},
    {"s_cbranch_vccnz", lift_branch_on_vcc, true},
    {"s_cbranch_execz", lift_branch_on_exec, false},
    {"s_cbranch_execnz", lift_branch_on_exec, true},
    {"s_endpgm", lift_end},
    {"s_setpc_b64", lift_return},
};

bool amdgpu_decode_control(Decoder *decoder, const char *mnemonic)
{
    const ControlRow *row = ASM_FIND_ROW(rows, mnemonic);
    if (row)
        row->lift(decoder, row);
    return row != NULL;
}
