#include "lang/aarch64/decoder.h"

/* The widest access that is single-copy atomic on every processor. */
enum { ATOMIC_BITS = 64 };

static unsigned access_width(const A64Insn *insn, const A64Operand *data)
{
    return insn->bytes ? 8 * insn->bytes : data->value->width;
}

/* Only the accesses that acquire, release or reserve have tags, and those trap unless aligned. */
static Instr *describe(const A64Insn *insn, Instr *instr, unsigned width)
{
    tags_add(&instr->tags, insn->row->tags);
    instr->alignment = insn->machine->call && insn->row->tags ? width / 8 : 0;
    return instr;
}

static Instr *load(const A64Insn *insn, const Expr *result, const Expr *address)
{
    return describe(insn, emit_load(insn->thread, insn->position, result, address), result->width);
}

static Instr *store(const A64Insn *insn, const Expr *value, const Expr *address)
{
    return describe(insn, emit_store(insn->thread, insn->position, address, value), value->width);
}

typedef Instr *Transfer(const A64Insn *insn, const Expr *data, const Expr *address);

static const Expr *past(const Expr *address, const Expr *data)
{
    return expr_with_constant(OP_ADD, address, data->width / 8);
}

/* Returns a label for the caller to place after what is passed over. */
static Label skip_if(const A64Insn *insn, const Expr *condition)
{
    Instr *branch =
        emit_branch(insn->thread, insn->position, condition, thread_new_label(insn->thread));
    branch->is_predicate = true;
    return branch->label;
}

/* The model orders two accesses that acquire or release. Every execution in which they are not
 * ordered agrees with one order or the other, so there is a choice of the two. Where the source
 * has a 16-byte atomic, which the halves then serve, either order shows that they tear. Returns
 * the access of `low`. */
static Instr *transfer_halves(const A64Insn *insn, Transfer *transfer, const Expr *low,
                              const Expr *high, const Expr *address)
{
    const Call *call = insn->machine->call;
    bool has_choice =
        insn->row->is_unordered && (!call || call->widest_atomic_bytes <= ATOMIC_BITS / 8);
    const Expr *is_high_first = has_choice ? emit_havoc(insn->thread, insn->position, 1) : NULL;
    if (is_high_first) {
        Label skipped = skip_if(insn, expr_not(is_high_first));
        transfer(insn, high, past(address, low));
        emit_label(insn->thread, skipped);
    }
    Instr *low_access = transfer(insn, low, address);
    Label skipped = is_high_first ? skip_if(insn, is_high_first) : 0;
    transfer(insn, high, past(address, low));
    if (is_high_first)
        emit_label(insn->thread, skipped);
    return low_access;
}

/* A Q register is two accesses, whatever the processor has. */
static const Expr *load_value(const A64Insn *insn, unsigned width, const Expr *address)
{
    const Expr *low = thread_temporary(insn->thread, MIN(width, ATOMIC_BITS));
    if (width <= ATOMIC_BITS)
        return load(insn, low, address)->result;
    const Expr *high = thread_temporary(insn->thread, ATOMIC_BITS);
    transfer_halves(insn, load, low, high, address);
    return expr_concat(high, low);
}

static void store_register(const A64Insn *insn, const A64Operand *data, const Expr *address)
{
    if (data->reg.width > ATOMIC_BITS && data->reg.upper)
        transfer_halves(insn, store, data->reg.whole, data->reg.upper, address);
    else
        store(insn, expr_resize(data->value, access_width(insn, data)), address);
}

static void deliver(const A64Insn *insn, const A64Operand *data, const Expr *loaded)
{
    a64_write_operand(insn, data, insn->row->is_signed ? expr_resize_signed(loaded, 64) : loaded);
}

static void write_back(const A64Insn *insn, const A64Operand *address)
{
    if (address->written_back)
        a64_write(insn, address->reg, address->written_back);
}

void a64_lift_load(A64Insn *insn)
{
    const A64Operand *address = &insn->operands[1];
    const Expr *loaded = load_value(insn, access_width(insn, &insn->operands[0]), address->value);
    write_back(insn, address);
    deliver(insn, &insn->operands[0], loaded);
}

void a64_lift_store(A64Insn *insn)
{
    store_register(insn, &insn->operands[0], insn->operands[1].value);
    write_back(insn, &insn->operands[1]);
}

static bool is_pair_of_one_size(const A64Insn *insn)
{
    return insn->operands[0].reg.width == insn->operands[1].reg.width ||
           scanner_fail_at(&insn->statement->operands, ERROR_INPUT, insn->position,
                           "the registers differ in size");
}

/* Litmus tests have no LSE2, as in herd. No other thread sees a pair on the stack. */
static bool is_one_access(const A64Insn *insn)
{
    const A64Operand *first = &insn->operands[0];
    Machine *machine = insn->machine;
    return machine->call && !first->reg.is_float && access_width(insn, first) == ATOMIC_BITS &&
           insn->operands[2].reg.whole !=
               thread_find_register(insn->thread, machine->stack_pointer) &&
           call_is_atomic_with(machine->call, "lse2", 2 * ATOMIC_BITS / 8);
}

static void require_distinct(const A64Insn *insn, A64Register first, A64Register second)
{
    if (first.whole == second.whole)
        emit_instr(insn->thread, INSTR_FAULT, insn->position)->message =
            "a pair that is loaded into one register twice is CONSTRAINED UNPREDICTABLE";
}

void a64_lift_load_pair(A64Insn *insn)
{
    if (!is_pair_of_one_size(insn))
        return;
    const Expr *address = insn->operands[2].value;
    unsigned width = access_width(insn, &insn->operands[0]);
    const Expr *first = thread_temporary(insn->thread, width);
    const Expr *second = thread_temporary(insn->thread, width);
    if (is_one_access(insn)) {
        const Expr *both = load(insn, thread_temporary(insn->thread, 2 * width), address)->result;
        first = expr_resize(both, width);
        second = expr_extract(both, width, width);
    } else if (width > ATOMIC_BITS) {
        first = load_value(insn, width, address);
        second = load_value(insn, width, past(address, first));
    } else {
        transfer_halves(insn, load, first, second, address);
    }
    write_back(insn, &insn->operands[2]);
    deliver(insn, &insn->operands[0], first);
    deliver(insn, &insn->operands[1], second);
}

/* The order matters to STILP, which pushes the higher address first. */
void a64_lift_store_pair(A64Insn *insn)
{
    if (!is_pair_of_one_size(insn))
        return;
    const A64Operand *first = &insn->operands[0];
    const A64Operand *second = &insn->operands[1];
    const A64Operand *address = &insn->operands[2];
    if (is_one_access(insn)) {
        store(insn, expr_concat(second->value, first->value), address->value);
    } else if (address->written_back == address->value || first->reg.width > ATOMIC_BITS) {
        store_register(insn, second, past(address->value, first->value));
        store_register(insn, first, address->value);
    } else {
        transfer_halves(insn, store, first->value, second->value, address->value);
    }
    write_back(insn, address);
}

/* The graph knows which address is reserved; this is the width reserved, or 0 after CLREX. */
static const Expr *reserved_width(const A64Insn *insn)
{
    return thread_register(insn->thread, "reserved width", 8);
}

static void reserve(const A64Insn *insn, unsigned width)
{
    emit_assign(insn->thread, insn->position, reserved_width(insn),
                thread_constant(insn->thread, 8, width));
}

/* Set if the latest LDXP of two X registers read them one by one. */
static const Expr *is_torn(const A64Insn *insn)
{
    return thread_register(insn->thread, "pair is torn", 1);
}

/* Two X registers are read in one piece only if a store-exclusive of them then succeeds. So there
 * is a choice: one access, or two after which it fails. */
void a64_lift_load_exclusive(A64Insn *insn)
{
    Thread *thread = insn->thread;
    const Expr *address = insn->operands[1].value;
    const Expr *loaded = thread_temporary(thread, access_width(insn, &insn->operands[0]));
    bool may_tear = loaded->width > ATOMIC_BITS;
    if (insn->operands[0].second.width)
        require_distinct(insn, insn->operands[0].reg, insn->operands[0].second);
    if (may_tear)
        machine_assign(insn->machine, is_torn(insn), emit_havoc(thread, insn->position, 1));
    Label in_halves = may_tear ? skip_if(insn, is_torn(insn)) : 0;
    load(insn, loaded, address)->is_exclusive = true;
    reserve(insn, loaded->width);
    if (may_tear) {
        Label done = skip_if(insn, NULL);
        emit_label(thread, in_halves);
        const Expr *low = thread_temporary(thread, ATOMIC_BITS);
        const Expr *high = thread_temporary(thread, ATOMIC_BITS);
        transfer_halves(insn, load, low, high, address)->is_exclusive = true;
        machine_assign(insn->machine, loaded, expr_concat(high, low));
        reserve(insn, 0);
        emit_label(thread, done);
    }
    deliver(insn, &insn->operands[0], loaded);
}

void a64_lift_clear_exclusive(A64Insn *insn)
{
    reserve(insn, 0);
}

/* The encoding has one number for the zero register too, so "stxr wzr, wzr" is such an overlap. */
static bool status_overlaps(const A64Insn *insn)
{
    const Expr *status = insn->operands[0].reg.whole;
    const A64Operand *data = &insn->operands[1];
    return expr_equal(status, data->reg.whole) ||
           (data->second.width && expr_equal(status, data->second.whole)) ||
           expr_equal(status, insn->operands[2].reg.whole);
}

void a64_lift_store_exclusive(A64Insn *insn)
{
    if (status_overlaps(insn)) {
        emit_instr(insn->thread, INSTR_FAULT, insn->position)->message =
            "a store-exclusive whose status register is also its data or its address is "
            "CONSTRAINED UNPREDICTABLE: it may trap, do nothing, or store any value";
    }
    const Expr *value =
        expr_resize(insn->operands[1].value, access_width(insn, &insn->operands[1]));
    const Expr *wrote = thread_temporary(insn->thread, 1);
    bool may_be_torn = value->width > ATOMIC_BITS;
    if (may_be_torn)
        machine_assign(insn->machine, wrote, expr_constant_like(wrote, 0));
    Label done = may_be_torn ? skip_if(insn, is_torn(insn)) : 0;
    Instr *instr = store(insn, value, insn->operands[2].value);
    instr->is_exclusive = true;
    instr->wrote = wrote;
    if (may_be_torn)
        emit_label(insn->thread, done);

    const Expr *failed = expr_not(wrote);
    const Expr *matches = expr_with_constant(OP_EQ, reserved_width(insn), instr->value->width);
    emit_instr(insn->thread, INSTR_ASSUME, insn->position)->condition =
        expr_binary(OP_OR, failed, matches);
    a64_write(insn, insn->operands[0].reg, failed);
}

/* An atomic whose destination is the zero register does not acquire, whatever it is called. */
static Instr *emit_atomic(const A64Insn *insn, A64Register destination, const Expr *old,
                          const Expr *stored)
{
    Instr *instr = emit_rmw(insn->thread, insn->position, old, insn->operands[2].value, stored);
    tags_add(&instr->tags, "X");
    tags_add(&instr->tags, insn->row->tags);
    if (!destination.whole)
        tags_add(&instr->read_tags, "NoRet");
    else if (insn->acquires)
        tags_add(&instr->read_tags, "A");
    if (insn->releases)
        tags_add(&instr->write_tags, "L");
    return instr;
}

void a64_lift_atomic(A64Insn *insn)
{
    unsigned width = access_width(insn, &insn->operands[0]);
    const Expr *old = thread_temporary(insn->thread, width);
    const Expr *operand = expr_resize(insn->operands[0].value, width);
    if (insn->row->inverts)
        operand = expr_not(operand);
    if (insn->operands[1].second.width)
        require_distinct(insn, insn->operands[1].reg, insn->operands[1].second);
    emit_atomic(insn, insn->operands[1].reg, old, rmw_apply(insn->row->rmw, old, operand));
    a64_write_operand(insn, &insn->operands[1], old);
}

/* The architecture leaves two things to the processor, and each changes what is ordered. After a
 * match the result may come from the register compared, so that what uses it has only a pick
 * dependency on the read. After a mismatch the old value may be written back; the gate leaves that
 * out, because there a write marks success, and lowered atomics do not rely on what it can break:
 * a dependency through the store before it. */
void a64_lift_compare_and_swap(A64Insn *insn)
{
    Thread *thread = insn->thread;
    unsigned width = access_width(insn, &insn->operands[0]);
    const Expr *old = thread_temporary(thread, width);
    const Expr *expected = expr_resize(insn->operands[0].value, width);
    const Expr *matches = expr_binary(OP_EQ, old, expected);
    const Expr *writes = matches;
    if (insn->machine->litmus)
        writes = expr_binary(OP_OR, matches, emit_havoc(thread, insn->position, 1));
    const Expr *stored = expr_pick(matches, expr_resize(insn->operands[1].value, width), old);
    emit_atomic(insn, insn->operands[0].reg, old, stored)->condition = writes;

    const Expr *predicts = emit_havoc(thread, insn->position, 1);
    a64_write_operand(insn, &insn->operands[0],
                      expr_pick(predicts, expr_pick(matches, expected, old), old));
}

void a64_lift_barrier(A64Insn *insn)
{
    Scanner *scanner = &insn->statement->operands;
    Position position = scanner_position(scanner);
    const char *option = scanner_expect_name(scanner, "a barrier option, such as SY or ISHLD");
    g_autofree char *written = g_strconcat(insn->row->mnemonic, ".", option, NULL);
    g_autofree char *tag = g_ascii_strup(written, -1);
    if (vocabulary_has_tag(&a64_vocabulary, tag))
        emit_fence(insn->thread, insn->position, tag);
    else
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is not a barrier option", option);
}

void a64_lift_isb(A64Insn *insn)
{
    if (!scanner_accept(&insn->statement->operands, "sy"))
        scanner_accept(&insn->statement->operands, "SY");
    emit_fence(insn->thread, insn->position, "ISB");
    machine_endanger_reservation(insn->machine);
}
