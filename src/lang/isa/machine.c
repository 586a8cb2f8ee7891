#include "lang/isa/machine.h"

#include "lang/callees.h"
#include "lang/isa/calls.h"
#include "lang/isa/linkage.h"
#include "lang/isa/rules.h"
#include "syntax/asm_lexer.h"

#include <inttypes.h>
#include <string.h>

Machine machine_for_call(Call *call, const AsmFile *file, const Abi *abi,
                         void (*decode)(Machine *machine))
{
    return (Machine){.decode = decode,
                     .thread = call->thread,
                     .call = call,
                     .file = file,
                     .stack_pointer = abi ? abi->stack_pointer : NULL,
                     .abi = abi,
                     .entry = call->thread->instructions->len};
}

void machine_decode_statement(Statement *statement, void *machine)
{
    Machine *self = machine;
    self->statement = statement;
    self->operands_read = 0;
    self->decode(self);
    machine_finish_statement(self);
    self->statement = NULL;
}

bool machine_decode(Machine *machine, const AsmCode *code, GError **error)
{
    return asm_decode(code, machine->thread, machine_decode_statement, machine, error);
}

/* One use of machine_clobber. */
typedef struct Clobber {
    const Instr *place;
    RegisterRun run;
    /* How many registers the thread had by then. */
    unsigned known;
    const struct Clobber *next;
} Clobber;

static void clobber_from(Machine *machine, const Clobber *clobber, unsigned first_index)
{
    for (unsigned number = clobber->run.first; number <= clobber->run.last; number++) {
        g_autofree char *name = g_strdup_printf("%s%u", clobber->run.prefix, number);
        const Expr *clobbered = thread_find_register(machine->thread, name);
        if (clobbered && clobbered->value >= first_index)
            machine_assign(machine, clobbered, machine_undefined(machine, clobbered->width));
    }
}

/* A register that is first mentioned further on may still have been set before, by a jump back. */
static void complete_clobbers(Machine *machine)
{
    GPtrArray *instructions = machine->thread->instructions;
    unsigned place = instructions->len;
    for (const Clobber *clobber = machine->clobbers; clobber; clobber = clobber->next) {
        unsigned first = instructions->len;
        while (instructions->pdata[--place] != clobber->place)
            continue;
        clobber_from(machine, clobber, clobber->known);
        for (unsigned i = first; i < instructions->len; i++)
            g_ptr_array_insert(instructions, (int)(place + 1 + i - first),
                               g_ptr_array_steal_index(instructions, i));
    }
}

bool machine_decode_function(Machine *machine, GError **error)
{
    g_autoptr(AsmCode) code =
        asm_file_function(machine->file, machine->call->signature->name, error);
    machine->frame = ARENA_NEW(machine->thread->arena, CallFrame, 1);
    machine->frame->name = machine->call->signature->name;
    if (!code || !machine_decode(machine, code, error))
        return false;
    complete_clobbers(machine);
    guard_stack(machine);
    guard_reserved_registers(machine);
    guard_reservations(machine);
    machine_require_restored(machine, machine->stack_pointer, machine->stack_pointer);
    for (const RegisterRun *saved = machine->abi->saved; saved->prefix; saved++) {
        if (saved->last)
            machine_require_all_restored(machine, saved->prefix, saved->first, saved->last);
        else
            machine_require_restored(machine, saved->prefix,
                                     saved->shown ? saved->shown : saved->prefix);
    }
    linkage_check_function(machine);
    call_place_stop(machine->call);
    return true;
}

typedef struct {
    const char *mnemonic;
    const char *callee;
    bool is_found;
} CallSearch;

static void look_for_call(Statement *statement, void *context)
{
    CallSearch *search = context;
    const char *callee = asm_accept_symbol(&statement->operands);
    search->is_found |= callee && g_str_has_prefix(statement->mnemonic, search->mnemonic) &&
                        g_str_has_prefix(callee, search->callee);
    asm_skip_until(&statement->operands, "");
}

void machine_visit_function(const AsmFile *file, const char *function, StatementDecoder visit,
                            void *context)
{
    g_autoptr(AsmCode) code = asm_file_function(file, function, NULL);
    g_autoptr(Arena) arena = arena_new();
    Thread *scratch = thread_new(arena, 0);
    if (code)
        asm_decode(code, scratch, visit, context, NULL);
    thread_free(scratch);
}

bool machine_function_calls(const AsmFile *file, const char *function, const char *mnemonic,
                            const char *callee)
{
    CallSearch search = {mnemonic, callee};
    machine_visit_function(file, function, look_for_call, &search);
    return search.is_found;
}

unsigned machine_word_bits(const Machine *machine)
{
    return machine->abi ? machine->abi->word_bits : 64;
}

/* A register's first mention need not be the first to run, so its value is set at the entry. */
static void move_to_entry(Machine *machine, unsigned first)
{
    GPtrArray *instructions = machine->thread->instructions;
    for (unsigned i = first; i < instructions->len; i++)
        g_ptr_array_insert(instructions, (int)machine->entry++,
                           g_ptr_array_steal_index(instructions, i));
}

/* The stack's symbol is where the stack pointer stood before the call. Accesses to it are not
 * events, so a locked one must emit its fence itself. */
static const Expr *value_at_entry(Machine *machine, const char *name, unsigned width)
{
    Object *stack = g_strcmp0(name, machine->stack_pointer) == 0
                        ? machine_add_symbol(machine, STACK_OBJECT_NAME, 1)
                        : NULL;
    if (!stack)
        return machine_undefined(machine, width);
    stack->is_private = stack->is_uninitialised = true;
    stack->alignment = machine->abi->stack_alignment;
    machine->stack = stack;
    return expr_with_constant(OP_SUB, object_address(stack, machine->thread, width),
                              machine->abi->pushed_bytes);
}

const Expr *machine_stack_offset(const Machine *machine, const Expr *address)
{
    const Expr *offset = expr_binary(
        OP_SUB, address, object_address(machine->stack, machine->thread, address->width));
    return expr_with_constant(OP_ADD, offset, machine->abi->pushed_bytes);
}

const Expr *machine_stack_is_misaligned(const Machine *machine, const Expr *address,
                                        unsigned alignment)
{
    const Expr *offset = expr_binary(
        OP_SUB, address, object_address(machine->stack, machine->thread, address->width));
    return expr_is_nonzero(expr_with_constant(OP_AND, offset, alignment - 1));
}

void machine_leave_to_callee(Machine *machine)
{
    const Expr *pointer = machine->call ? machine_register(machine, machine->stack_pointer,
                                                           machine_word_bits(machine))
                                        : NULL;
    if (!pointer || !machine->stack)
        return;
    call_fault(machine->call, machine_position(machine),
               machine_stack_is_misaligned(
                   machine, expr_with_constant(OP_ADD, pointer, machine->tail_call_bytes),
                   machine->abi->stack_alignment),
               "the stack pointer is misaligned at this call");
    emit_instr(machine->thread, INSTR_CLOBBER, machine_position(machine))->address = pointer;
    machine_endanger_reservation(machine);
}

const Expr *machine_register(Machine *machine, const char *name, unsigned width)
{
    if (machine->listing && g_str_equal(name, machine->stack_pointer))
        asm_unsupported(machine->statement, "a litmus test has no stack");
    const Expr *known = thread_find_register(machine->thread, name);
    if (known)
        return known;
    const Expr *fresh = thread_register(machine->thread, name, width);
    if (machine->call) {
        unsigned first = machine->thread->instructions->len;
        emit_assign(machine->thread, (Position){0}, fresh, value_at_entry(machine, name, width));
        move_to_entry(machine, first);
    }
    return fresh;
}

const Expr *machine_numbered_register(Machine *machine, const char *prefix, unsigned number,
                                      unsigned width)
{
    return machine_register(machine, arena_printf(machine->thread->arena, "%s%u", prefix, number),
                            width);
}

const Expr *machine_undefined(Machine *machine, unsigned width)
{
    if (!machine->call)
        return thread_constant(machine->thread, width, 0);
    /* A havoc of one bit is a choice that every context would explore. */
    return expr_resize(emit_havoc(machine->thread, (Position){0}, MAX(width, 8)), width);
}

void machine_clobber(Machine *machine, const char *prefix, unsigned first, unsigned last)
{
    Thread *thread = machine->thread;
    Clobber *clobber = ARENA_NEW(thread->arena, Clobber, 1);
    Instr *place = emit_instr(thread, INSTR_ASSUME, (Position){0});
    place->condition = thread_constant(thread, 1, 1);
    *clobber = (Clobber){place, {prefix, first, last}, thread->registers->len, machine->clobbers};
    machine->clobbers = clobber;
    clobber_from(machine, clobber, 0);
}

void machine_assign_on_entry(Machine *machine, const Expr *reg, const Expr *value)
{
    unsigned first = machine->thread->instructions->len;
    emit_assign(machine->thread, (Position){0}, reg, value);
    move_to_entry(machine, first);
}

const Expr *machine_value_on_entry(Machine *machine, const Expr *reg)
{
    const Expr *found = thread_temporary(machine->thread, reg->width);
    machine_assign_on_entry(machine, found, reg);
    return found;
}

void machine_require_restored(Machine *machine, const char *name, const char *shown)
{
    const Expr *now = thread_find_register(machine->thread, name);
    if (now && !machine->call->is_inline)
        call_fault(machine->call, machine->last_return,
                   expr_not(expr_binary(OP_EQ, now, machine_value_on_entry(machine, now))),
                   "the function does not restore %s for its caller", shown);
}

void machine_require_all_restored(Machine *machine, const char *prefix, unsigned first,
                                  unsigned last)
{
    for (unsigned number = first; number <= last; number++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, number);
        machine_require_restored(machine, name, name);
    }
}

Position machine_position(const Machine *machine)
{
    return machine->statement ? machine->statement->position : (Position){0};
}

const Expr *machine_constant(const Machine *machine, uint64_t value)
{
    return thread_constant(machine->thread, machine_word_bits(machine), value);
}

void machine_assign(Machine *machine, const Expr *target, const Expr *value)
{
    if (target->op != OP_CONSTANT)
        emit_assign(machine->thread, machine_position(machine), target, value);
}

const Expr *machine_snapshot(Machine *machine, const Expr *value)
{
    return emit_snapshot(machine->thread, machine_position(machine), value);
}

static Label spell_label(Machine *machine, Label label)
{
    if (machine->listing) {
        g_autofree char *name = machine_label_name(machine->listing, label);
        machine_spell(machine, "%s", name);
    }
    return label;
}

char *machine_label_name(const Listing *listing, Label label)
{
    g_autofree char *number = g_strdup_printf("%u", label);
    return listing_label(listing, number);
}

void machine_return(Machine *machine, const Expr *condition)
{
    machine->last_return = machine_position(machine);
    if (machine->listing && machine->spelled_operands->len)
        machine_spell(machine, ",");
    emit_branch(machine->thread, machine_position(machine), condition,
                spell_label(machine, asm_exit_label(machine->statement)));
}

Scanner *machine_next_operand(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (machine->operands_read++)
        scanner_expect(operands, ",");
    if (machine->listing && machine->spelled_operands->len)
        machine_spell(machine, ",");
    return operands;
}

unsigned machine_operands_left(const Machine *machine)
{
    Scanner ahead = machine->statement->operands;
    unsigned count = machine->operands_read == 0 && !scanner_at_end(&ahead);
    for (char next; (next = scanner_peek(&ahead)); ahead.at++)
        count += next == ',';
    return count;
}

int64_t machine_scan_number(Machine *machine, int64_t least, int64_t most)
{
    Scanner *operands = &machine->statement->operands;
    Position position = scanner_position(operands);
    int64_t number = (int64_t)scanner_expect_integer(operands, "a number");
    if (number < least || number > most) {
        scanner_fail_at(operands, ERROR_INPUT, position,
                        "this operand of '%s' must be from %" PRId64 " to %" PRId64,
                        machine->statement->mnemonic, least, most);
        return least;
    }
    return number;
}

int64_t machine_scan_immediate(Machine *machine, int64_t least, int64_t most)
{
    int64_t number = machine->litmus ? machine_scan_number(machine, INT64_MIN, INT64_MAX)
                                     : machine_scan_number(machine, least, most);
    machine_spell(machine, "%" PRId64, number);
    return number;
}

unsigned machine_read_below(Machine *machine, unsigned limit)
{
    machine_next_operand(machine);
    unsigned number = (unsigned)machine_scan_number(machine, 0, limit - 1);
    machine_spell(machine, "%u", number);
    return number;
}

Label machine_read_label(Machine *machine)
{
    Label label;
    machine_next_operand(machine);
    return machine_accept_tail_call(machine, &label)
               ? label
               : spell_label(machine, asm_expect_label(machine->statement));
}

const Expr *machine_accept_symbolic_register(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (!machine->litmus || !scanner_accept(operands, "%"))
        return NULL;
    g_autofree char *name = g_strconcat("%", scanner_expect_name(operands, "a name"), NULL);
    return thread_register(machine->thread, name, 64);
}

void machine_spell(Machine *machine, const char *format, ...)
{
    if (!machine->listing)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(machine->spelled_operands, format, arguments);
    va_end(arguments);
}

void machine_refuse(Machine *machine, const OutOfScope *rows)
{
    const char *mnemonic = machine->statement->mnemonic;
    for (const OutOfScope *row = rows; row->mnemonics; row++) {
        if (g_regex_match_simple(row->mnemonics, mnemonic, G_REGEX_ANCHORED, 0)) {
            asm_unsupported(machine->statement, "'%s' is out of scope: Fenceline does not model %s",
                            mnemonic, row->feature);
            return;
        }
    }
    asm_unknown_instruction(machine->statement);
}
