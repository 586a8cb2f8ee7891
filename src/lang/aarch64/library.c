/* The outline atomics of libgcc and compiler-rt, as in __aarch64_cas4_acq. */
#include "lang/aarch64/decoder.h"

#include <string.h>

enum { LAST_SCRATCH_REGISTER = 18, LAST_FLOAT = 31 };

typedef struct {
    const char *name;
    RmwOperation rmw;
    bool inverts;
    bool compares;
} OutlineOperation;

typedef struct {
    const char *name;
    const char *read_tags;
    const char *write_tags;
    bool ends_with_barrier;
} OutlineOrder;

static const OutlineOperation operations[] = {
    {"cas", RMW_XCHG, .compares = true}, {"swp", RMW_XCHG},  {"ldadd", RMW_ADD},
    {"ldclr", RMW_AND, .inverts = true}, {"ldeor", RMW_XOR}, {"ldset", RMW_OR},
};

static const OutlineOrder orders[] = {
    {"relax", "X", "X"},       {"acq", "X A", "X"},        {"rel", "X", "X L"},
    {"acq_rel", "X A", "X L"}, {"sync", "X", "X L", true},
};

void a64_clobber_temporaries(Machine *machine)
{
    machine_clobber(machine, "X", 0, LAST_SCRATCH_REGISTER);
    machine_assign(machine, a64_general_register(machine, A64_LINK_REGISTER),
                   machine_undefined(machine, 64));
    machine_clobber(machine, "V", 0, A64_FIRST_SAVED_FLOAT - 1);
    machine_clobber(machine, "V", A64_LAST_SAVED_FLOAT + 1, LAST_FLOAT);
    machine_clobber(machine, A64_UPPER_PREFIX, 0, LAST_FLOAT);
    a64_set_flags(&(A64Insn){.machine = machine,
                             .thread = machine->thread,
                             .position = machine_position(machine)},
                  (A64Flags){machine_undefined(machine, 1), machine_undefined(machine, 1),
                             machine_undefined(machine, 1), machine_undefined(machine, 1)});
}

static void return_value(Machine *machine, const Expr *value)
{
    machine_leave_to_callee(machine);
    a64_clobber_temporaries(machine);
    for (unsigned i = 0; 64 * i < value->width; i++)
        machine_assign(machine, a64_general_register(machine, i),
                       i ? expr_extract(value, 64, 64) : expr_resize(value, 64));
}

static void assume(const A64Insn *insn, const Expr *condition)
{
    emit_instr(insn->thread, INSTR_ASSUME, insn->position)->condition = condition;
}

static const Expr *helper_operand(const A64Insn *insn, unsigned index, unsigned width)
{
    if (width <= 64)
        return expr_resize(a64_general_register(insn->machine, index), width);
    return expr_concat(a64_general_register(insn->machine, 2 * index + 1),
                       a64_general_register(insn->machine, 2 * index));
}

/* A helper runs an LSE instruction if the processor has them, and an exclusive loop if not, so a
 * caller can count only on what both give. That is the last round of the loop, which is no full
 * barrier, less the control dependency on its comparison, which CAS does not have. A
 * 16-byte comparison that fails reads in one piece, as CASP does. */
static void call_outline(const A64Insn *insn, const OutlineOperation *operation, unsigned width,
                         const OutlineOrder *order)
{
    Thread *thread = insn->thread;
    const Expr *address = a64_general_register(insn->machine, width > 64            ? 4
                                                              : operation->compares ? 2
                                                                                    : 1);
    const Expr *first = helper_operand(insn, 0, width);
    const Expr *old = thread_temporary(thread, width);
    Instr *load = emit_load(thread, insn->position, old, address);
    load->is_exclusive = true;
    tags_add(&load->tags, order->read_tags);

    Label done = thread_new_label(thread);
    const Expr *operand = operation->inverts ? expr_not(first) : first;
    if (operation->compares) {
        /* In the gate a havoc of one bit is a free choice, which this is not. */
        const Expr *differs =
            expr_resize(emit_havoc(thread, insn->position, insn->machine->call ? 8 : 1), 1);
        assume(insn, expr_binary(OP_XOR, differs, expr_binary(OP_EQ, old, first)));
        emit_branch(thread, insn->position, differs, done);
        operand = helper_operand(insn, 1, width);
    }
    Instr *store =
        emit_store(thread, insn->position, address, rmw_apply(operation->rmw, old, operand));
    store->is_exclusive = true;
    store->wrote = thread_temporary(thread, 1);
    tags_add(&store->tags, order->write_tags);
    assume(insn, store->wrote);
    emit_label(thread, done);

    if (order->ends_with_barrier)
        emit_fence(thread, insn->position, "DMB.ISH");
    return_value(insn->machine, old);
}

bool a64_call_outline_atomic(Machine *machine, const char *name)
{
    static const char prefix[] = "__aarch64_";
    if (!g_str_has_prefix(name, prefix))
        return false;
    name += strlen(prefix);
    const char *size = name + strcspn(name, "1248");
    bool is_pair = g_str_has_prefix(name, "cas16_");
    if (!size[0] || size[1 + is_pair] != '_')
        return false;
    g_autofree char *stem = g_strndup(name, (size_t)(size - name));
    const OutlineOperation *operation = ASM_FIND_ROW(operations, stem);
    const OutlineOrder *order = ASM_FIND_ROW(orders, size + 2 + is_pair);
    if (operation && order)
        call_outline(&(A64Insn){.machine = machine,
                                .thread = machine->thread,
                                .position = machine_position(machine)},
                     operation, is_pair ? 128 : 8 * (unsigned)g_ascii_digit_value(size[0]), order);
    return operation && order;
}
