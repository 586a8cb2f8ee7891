#include "lang/isa/rules.h"

#include "lang/locals.h"

/* The width of a reservation that the caller, or an earlier call, may have left. */
enum { FOREIGN_RESERVATION = 0xff, MAX_CONSTRAINED_INSTRUCTIONS = 16 };

/* A stack's guard may be one page, and nothing says how large the caller's frame is. */
enum { STACK_REACH_BYTES = 4096 };

/* Takes the function's instructions off the thread, to be put back one by one. */
static GPtrArray *take_body(Machine *machine)
{
    GPtrArray *all = machine->thread->instructions;
    GPtrArray *body = g_ptr_array_new();
    for (unsigned i = machine->entry; i < all->len; i++)
        g_ptr_array_add(body, all->pdata[i]);
    g_ptr_array_set_size(all, (int)machine->entry);
    return body;
}

static bool is_access(const Instr *instr)
{
    return instr->kind == INSTR_LOAD || instr->kind == INSTR_STORE || instr->kind == INSTR_RMW;
}

static const Expr *both(const Expr *left, const Expr *right)
{
    return expr_binary(OP_AND, left, right);
}

static void fault_on_stack(Machine *machine, const Instr *access, const Expr *address,
                           const Expr *condition, const char *message)
{
    Instr *fault = emit_instr(machine->thread, INSTR_FAULT, access->position);
    fault->address = address;
    fault->condition = condition;
    fault->message = message;
}

static const Expr *lies_within(const Expr *offset, const Expr *end, unsigned first, unsigned limit)
{
    return both(expr_not(expr_with_constant(OP_SLT, offset, first)),
                expr_with_constant(OP_SLT, end, limit + 1));
}

static unsigned red_zone_bytes(const Machine *machine)
{
    return machine->call->signature->has_no_red_zone ? 0 : machine->abi->red_zone_bytes;
}

/* A local variable whose address escapes is no private memory, so no signal clobbers it. */
static void check_shared_access(Machine *machine, const Instr *access, const Expr *offset)
{
    if (!machine->stack->shared_ranges)
        return;
    const Expr *pointer = thread_find_register(machine->thread, machine->stack_pointer);
    const Expr *lowest =
        expr_with_constant(OP_SUB, machine_stack_offset(machine, pointer), red_zone_bytes(machine));
    for (const SharedRange *range = machine->stack->shared_ranges; range; range = range->next) {
        const Expr *distance =
            expr_with_constant(OP_SUB, offset, (Bits)range->offset + machine->abi->pushed_bytes);
        Instr *fault = emit_instr(machine->thread, INSTR_FAULT, access->position);
        fault->condition = both(expr_with_constant(OP_ULT, distance, range->bytes),
                                expr_binary(OP_SLT, offset, lowest));
        fault->needs_certainty = true;
        fault->message = "a signal may overwrite this variable, which lies below the stack pointer";
    }
}

/* A locked instruction that changes nothing, as in x86's idiom for a fence, harms no frame. */
static void check_stack_access(Machine *machine, const Instr *access, const Expr *address)
{
    const Abi *abi = machine->abi;
    const Expr *offset = machine_stack_offset(machine, address);
    if (access->alignment > 1)
        fault_on_stack(machine, access, address,
                       machine_stack_is_misaligned(machine, address, access->alignment),
                       "this access to the stack is misaligned, and traps");
    const Expr *pointer = thread_find_register(machine->thread, machine->stack_pointer);
    const Expr *lowest =
        expr_with_constant(OP_SUB, machine_stack_offset(machine, pointer), STACK_REACH_BYTES);
    fault_on_stack(machine, access, address,
                   expr_binary(OP_OR, expr_binary(OP_SLT, offset, lowest),
                               expr_not(expr_with_constant(OP_SLT, offset, STACK_REACH_BYTES))),
                   "this access lies far from the function's frame, where the stack may not exist");
    check_shared_access(machine, access, offset);
    if (access->kind == INSTR_LOAD)
        return;
    const Expr *end = expr_with_constant(OP_ADD, offset, access->value->width / 8);
    const Expr *is_lent = expr_binary(
        OP_OR, lies_within(offset, end, abi->caller_frame_first, abi->caller_frame_end),
        lies_within(offset, end, abi->pushed_bytes, abi->pushed_bytes + machine->argument_bytes));
    if (machine->referenced_end)
        is_lent = expr_binary(OP_OR, is_lent,
                              lies_within(offset, end, REFERENCED_OFFSET, machine->referenced_end));
    const Expr *harms = expr_not(expr_binary(OP_OR, expr_with_constant(OP_SLT, end, 1), is_lent));
    if (access->kind == INSTR_RMW)
        harms = both(harms, expr_differ(access->result, access->value));
    fault_on_stack(machine, access, address, harms,
                   abi->pushed_bytes
                       ? "the function overwrites its return address, or its caller's frame"
                       : "the function overwrites its caller's frame");
}

/* A signal's frame goes below wherever the stack pointer is at the time. */
static void check_stack_pointer(Machine *machine, const Instr *change)
{
    const Expr *offset = machine_stack_offset(machine, change->result);
    call_fault(
        machine->call, change->position, expr_binary(OP_SLT, expr_constant_like(offset, 0), offset),
        "the stack pointer leaves the function's frame, so a signal would overwrite other memory");
    if (machine->abi->is_stack_always_aligned)
        call_fault(
            machine->call, change->position,
            machine_stack_is_misaligned(machine, change->result, machine->abi->stack_alignment),
            "the stack pointer is misaligned, which the ABI never allows");
}

void guard_reserved_registers(Machine *machine)
{
    for (const char *const *name = machine->abi->reserved; name && *name; name++) {
        const Expr *reserved = thread_find_register(machine->thread, *name);
        if (!reserved)
            continue;
        const Expr *on_entry = machine_value_on_entry(machine, reserved);
        g_autoptr(GPtrArray) body = take_body(machine);
        for (unsigned i = 0; i < body->len; i++) {
            Instr *instr = body->pdata[i];
            g_ptr_array_add(machine->thread->instructions, instr);
            if (instr->result == reserved)
                call_fault(machine->call, instr->position, expr_differ(reserved, on_entry),
                           "the function changes %s, which the ABI reserves", *name);
        }
    }
}

const Expr *machine_places_below(Machine *machine, unsigned margin)
{
    const GArray *places = machine->call->locals->places;
    const Expr *below = thread_constant(machine->thread, MAX_SHARED_LOCALS, 0);
    for (unsigned i = 0; i < places->len; i++) {
        const Expr *top = machine_stack_offset(
            machine, machine_register(machine, machine->stack_pointer, machine_word_bits(machine)));
        int64_t start = g_array_index(places, LocalPlace, i).offset + machine->abi->pushed_bytes;
        below = expr_binary(
            OP_OR, below,
            expr_select(expr_binary(OP_SLT, expr_constant_like(top, (Bits)start + margin), top),
                        expr_constant_like(below, (Bits)1 << i), expr_constant_like(below, 0)));
    }
    return below;
}

/* Another thread may use a variable whose address was stored for as long as the function waits for
 * it. Whether the variable is still alive is more than this side knows. */
static void guard_shared_places(Machine *machine, const Instr *instr, bool jumps_back)
{
    const GArray *places = machine->call->locals->places;
    const Expr *below = machine_places_below(machine, red_zone_bytes(machine));
    const Expr *once_held = thread_register(machine->thread, "locals once held", below->width);
    Bits stored = 0;
    for (unsigned i = 0; i < places->len; i++)
        stored |= (Bits)g_array_index(places, LocalPlace, i).is_stored << i;
    if (!jumps_back) {
        call_lose_places(machine->call, instr->position, below);
        emit_assign(machine->thread, instr->position, once_held,
                    expr_binary(OP_OR, once_held, expr_not(below)));
    } else if (stored) {
        call_unsupported_if(
            machine->call, instr->position,
            expr_is_nonzero(
                expr_with_constant(OP_AND, expr_binary(OP_AND, once_held, below), stored)),
            "the lowering may wait here, having given up the stack of a variable whose address it "
            "stores; check that no other thread still uses that");
    }
}

/* A signal may come after any instruction, and its handler may use all the stack below the red
 * zone. Only a store, or a change of the stack pointer, can leave something there. */
void guard_stack(Machine *machine)
{
    if (!machine->stack)
        return;
    const Expr *pointer = thread_find_register(machine->thread, machine->stack_pointer);
    unsigned red_zone = red_zone_bytes(machine);
    g_autoptr(GPtrArray) body = take_body(machine);
    for (const SharedRange *range = machine->stack->shared_ranges; range; range = range->next) {
        if (range->offset + range->bytes + machine->abi->pushed_bytes > 0)
            call_unsupported_if(machine->call, (Position){0}, NULL,
                                "the gate cannot tell where the lowering keeps a local variable "
                                "whose address escapes");
    }
    const Instr *exposing = NULL;
    bool is_shared = machine->stack->shared_ranges;
    g_autofree bool *is_placed = g_new0(bool, machine->thread->label_count);
    for (unsigned i = 0; i < body->len; i++) {
        Instr *instr = body->pdata[i];
        if (exposing && instr->kind == INSTR_LABEL) {
            emit_instr(machine->thread, INSTR_CLOBBER, exposing->position)->address =
                expr_with_constant(OP_SUB, pointer, red_zone);
            exposing = NULL;
        }
        if (instr->kind == INSTR_LABEL)
            is_placed[instr->label] = true;
        if (is_shared && instr->kind == INSTR_BRANCH && is_placed[instr->label])
            guard_shared_places(machine, instr, true);
        /* A push writes where no variable is yet, and may be how the function makes room for one.
         */
        if (machine->abi->pushed_bytes && instr->kind == INSTR_STORE && !instr->frame_top &&
            instr->address == pointer && i > 0 && ((Instr *)body->pdata[i - 1])->result == pointer)
            instr->frame_top = expr_with_constant(OP_ADD, pointer, instr->value->width / 8);
        g_ptr_array_add(machine->thread->instructions, instr);
        /* An access reads into a temporary, so its address is still the same afterwards. */
        if (is_access(instr))
            check_stack_access(machine, instr, instr->address);
        if (instr->result == pointer)
            check_stack_pointer(machine, instr);
        if (is_shared && instr->result == pointer)
            guard_shared_places(machine, instr, false);
        if (instr->result == pointer || (is_access(instr) && instr->kind != INSTR_LOAD))
            exposing = instr;
    }
}

static const Expr *reservation_is_at_risk(Machine *machine)
{
    return thread_register(machine->thread, "reservation at risk", 1);
}

void machine_endanger_reservation(Machine *machine)
{
    if (machine->call)
        machine_assign(machine, reservation_is_at_risk(machine),
                       thread_constant(machine->thread, 1, 1));
}

/* A register that is set while the latest store-conditional is one that failed. */
static const Expr *is_retrying(Machine *machine)
{
    return thread_register(machine->thread, "retrying", 1);
}

static void note_load(Machine *machine)
{
    const Expr *is_at_risk = reservation_is_at_risk(machine);
    if (machine->abi->reservation == RESERVATION_ALLOWS_LOADS_ONCE)
        machine_assign(machine, is_at_risk, expr_binary(OP_OR, is_at_risk, is_retrying(machine)));
    else if (machine->abi->reservation != RESERVATION_ALLOWS_LOADS)
        machine_endanger_reservation(machine);
}

void machine_load_constant(Machine *machine)
{
    if (machine->call)
        note_load(machine);
}

/* Registers. The width is 0 once a store-conditional has ended the reservation. */
typedef struct {
    const Expr *width;
    const Expr *address;
    const Expr *instructions;
    const Expr *is_at_risk;
} Reservation;

static bool puts_at_risk(ReservationRule rule, const Instr *instr)
{
    return is_access(instr) || (rule == RESERVATION_CONSTRAINED && instr->kind == INSTR_FENCE);
}

static void set(Machine *machine, const Expr *target, uint64_t value)
{
    emit_assign(machine->thread, (Position){0}, target, expr_constant_like(target, value));
}

static void check_store_conditional(Machine *machine, const Reservation *held, const Instr *store)
{
    Call *call = machine->call;
    const Expr *is_held = expr_is_nonzero(held->width);
    call_fault(call, store->position, expr_with_constant(OP_EQ, held->width, FOREIGN_RESERVATION),
               "this store-conditional follows no load-reserve of the function's, and may succeed "
               "on a reservation from before the call");
    call_fault(call, store->position,
               both(is_held,
                    expr_binary(OP_OR, expr_differ(held->address, store->address),
                                expr_differ(held->width,
                                            expr_constant_like(held->width, store->value->width)))),
               "this store-conditional has another address or size than its load-reserve, so the "
               "architecture does not say whether it stores");
    const Expr *is_too_long =
        expr_not(expr_with_constant(OP_ULT, held->instructions, MAX_CONSTRAINED_INSTRUCTIONS));
    call_fault(
        call, store->position, both(is_held, expr_binary(OP_OR, held->is_at_risk, is_too_long)),
        "this store-conditional may fail every time: since its load-reserve there has been %s",
        (const char *const[]){
            "a store, such as a spill, or a call",
            "another access, such as a spill, or a call, a prefetch or an ISB",
            "a store, such as a spill, or a call, a prefetch or an ISB, or a load in a retry",
            "another access, such as a spill, or something else that a "
            "constrained loop may not have"}[machine->abi->reservation]);
    set(machine, held->width, 0);
}

static bool has_store_conditional(const Thread *thread)
{
    for (unsigned i = 0; i < thread->instructions->len; i++) {
        const Instr *instr = thread->instructions->pdata[i];
        if (instr->kind == INSTR_STORE && instr->is_exclusive)
            return true;
    }
    return false;
}

void guard_reservations(Machine *machine)
{
    Thread *thread = machine->thread;
    ReservationRule rule = machine->abi->reservation;
    if (!has_store_conditional(thread))
        return;
    Reservation held = {thread_temporary(thread, 8),
                        thread_temporary(thread, machine_word_bits(machine)),
                        thread_temporary(thread, 8), reservation_is_at_risk(machine)};
    g_autoptr(GPtrArray) body = take_body(machine);
    g_autofree bool *is_placed = g_new0(bool, thread->label_count);
    set(machine, held.width, FOREIGN_RESERVATION);
    for (unsigned i = 0; i < body->len; i++) {
        Instr *instr = body->pdata[i];
        if (instr->is_exclusive && instr->kind == INSTR_LOAD) {
            set(machine, held.width, instr->result->width);
            set(machine, held.instructions, 0);
            set(machine, held.is_at_risk, false);
            emit_assign(thread, (Position){0}, held.address, instr->address);
        } else if (instr->is_exclusive) {
            check_store_conditional(machine, &held, instr);
        } else if (instr->kind == INSTR_LOAD) {
            note_load(machine);
        } else if (puts_at_risk(rule, instr)) {
            set(machine, held.is_at_risk, true);
        } else if (instr->kind == INSTR_LABEL) {
            is_placed[instr->label] = true;
        } else if (rule == RESERVATION_CONSTRAINED && instr->kind == INSTR_BRANCH &&
                   is_placed[instr->label]) {
            emit_assign(thread, (Position){0}, held.is_at_risk,
                        instr->condition ? expr_binary(OP_OR, held.is_at_risk, instr->condition)
                                         : thread_constant(thread, 1, 1));
        }
        g_ptr_array_add(thread->instructions, instr);
        if (rule == RESERVATION_ALLOWS_LOADS_ONCE && instr->is_exclusive && instr->wrote)
            machine_assign(machine, is_retrying(machine), expr_not(instr->wrote));
        /* Each statement starts with a label. The count stops at the limit, so that a loop which
         * never ends is seen to repeat its state. */
        if (rule == RESERVATION_CONSTRAINED && instr->kind == INSTR_LABEL)
            emit_assign(thread, (Position){0}, held.instructions,
                        expr_binary(OP_ADD, held.instructions,
                                    expr_resize(expr_with_constant(OP_ULT, held.instructions,
                                                                   MAX_CONSTRAINED_INSTRUCTIONS),
                                                8)));
    }
}
