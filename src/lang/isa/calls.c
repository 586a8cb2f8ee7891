#include "lang/isa/calls.h"

#include "base/limits.h"
#include "lang/callees.h"
#include "lang/isa/arguments.h"
#include "lang/isa/linkage.h"
#include "lang/isa/rules.h"
#include "lang/isa/symbols.h"
#include "lang/llvm/library.h"
#include "lang/locals.h"
#include "syntax/asm_lexer.h"

const char *machine_scan_callee(Machine *machine)
{
    static const char *const suffixes[] = {"@plt", "@PLT", "@notoc", "@local", "(PLT)"};
    const char *name = machine_scan_name(machine);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        scanner_accept(&machine->statement->operands, suffixes[i]);
    return name;
}

static const Expr *stack_pointer(Machine *machine)
{
    return machine_register(machine, machine->stack_pointer, machine_word_bits(machine));
}

/* NULL where a call pushes its return address. */
static const Expr *link_register(Machine *machine)
{
    const char *name = machine->abi->passing->link_register;
    return name ? machine_register(machine, name, machine_word_bits(machine)) : NULL;
}

static void place_missing_labels(Thread *thread, unsigned first_instruction, Label first_label)
{
    g_autofree bool *is_placed = g_new0(bool, thread->label_count);
    for (unsigned i = first_instruction; i < thread->instructions->len; i++) {
        const Instr *instr = thread->instructions->pdata[i];
        is_placed[instr->label] |= instr->kind == INSTR_LABEL;
    }
    for (Label label = first_label; label < thread->label_count; label++) {
        if (!is_placed[label])
            emit_label(thread, label);
    }
}

/* Much of a callee may never run from here, so what is not modelled counts only if it is reached.
 */
static void decode_in_callee(Statement *statement, void *context)
{
    Machine *machine = context;
    Thread *thread = machine->thread;
    unsigned first = thread->instructions->len - machine->entry;
    Label first_label = thread->label_count;
    GError **sink = statement->operands.error;
    GError *failure = NULL;
    statement->operands.error = &failure;
    machine_decode_statement(statement, machine);
    statement->operands.error = sink;
    if (failure && failure->code != ERROR_UNSUPPORTED) {
        g_propagate_error(sink, failure);
    } else if (failure) {
        place_missing_labels(thread, machine->entry + first, first_label);
        call_postpone_error(machine->call, failure);
        Instr *fault = thread->instructions->pdata[thread->instructions->len - 1];
        g_ptr_array_insert(thread->instructions, (int)(machine->entry + first), fault);
        statement->operands.at = statement->operands.end;
        g_error_free(failure);
    }
}

static void decode_callee(Machine *machine, CallFrame *frame)
{
    Statement *statement = machine->statement;
    unsigned operands_read = machine->operands_read;
    GError **error = statement->operands.error;
    g_autoptr(AsmCode) code = asm_file_function(machine->file, frame->name, error);
    machine->frame = frame;
    if (code)
        asm_decode(code, machine->thread, decode_in_callee, machine, error);
    machine->frame = frame->caller;
    machine->statement = statement;
    machine->operands_read = operands_read;
}

/* A return instruction only leaves the callee's code, so this finishes its work. A callee that pops
 * an argument has moved the stack pointer past the return address, which then goes unchecked. */
static void return_from_callee(Machine *machine, const Expr *slot, const Expr *return_address)
{
    const Expr *found = link_register(machine);
    const Expr *has_popped = thread_constant(machine->thread, 1, 0);
    if (!found) {
        const Expr *pointer = stack_pointer(machine);
        unsigned bytes = machine->abi->pushed_bytes;
        found = thread_temporary(machine->thread, pointer->width);
        emit_load(machine->thread, machine->last_return, found, pointer);
        if (pointer->width == 32)
            has_popped = machine_snapshot(
                machine, expr_binary(OP_EQ, pointer, expr_with_constant(OP_ADD, slot, bytes)));
        machine_assign(machine, pointer, expr_with_constant(OP_ADD, pointer, bytes));
    }
    call_fault(machine->call, machine->last_return,
               expr_binary(OP_AND, expr_differ(found, return_address), expr_not(has_popped)),
               "this does not return to its caller");
}

/* Calls that follow each other use the same stack. A variable that escapes to an unknown callee
 * lies in the frame of one that leads to that callee, so any other's frame is private. */
static void keep_frame_private(Machine *machine, unsigned first, const Expr *top)
{
    const GPtrArray *instructions = machine->thread->instructions;
    const GArray *places = machine->call->locals->places;
    bool may_share = false;
    for (unsigned i = 0; i < places->len; i++)
        may_share |= g_array_index(places, LocalPlace, i).is_stored;
    for (unsigned i = machine->entry + first; i < instructions->len; i++)
        may_share |= ((Instr *)instructions->pdata[i])->kind == INSTR_CALL;
    for (unsigned i = machine->entry + first; !may_share && i < instructions->len; i++)
        ((Instr *)instructions->pdata[i])->frame_top = top;
}

static void follow(Machine *machine, const char *name, bool is_tail)
{
    Thread *thread = machine->thread;
    CallFrame frame = {machine->frame, name, machine->frame->depth + 1};
    const Expr *pointer = stack_pointer(machine);
    const Expr *link = link_register(machine);
    const Expr *return_address =
        machine_code_address(machine, asm_own_label(machine->statement) + 1);
    const Expr *slot = NULL;
    const Expr *top =
        machine->call->locals->places->len ? machine_snapshot(machine, pointer) : NULL;
    unsigned first = thread->instructions->len - machine->entry;
    if (!is_tail && link) {
        machine_assign(machine, link, return_address);
    } else if (!is_tail) {
        machine_assign(machine, pointer,
                       expr_with_constant(OP_SUB, pointer, machine->abi->pushed_bytes));
        slot = machine_snapshot(machine, pointer);
        emit_store(thread, machine_position(machine), slot, return_address);
    }
    linkage_check_callee(machine, name);
    decode_callee(machine, &frame);
    if (!is_tail)
        return_from_callee(machine, slot, return_address);
    if (!is_tail && linkage_replaceable_callee(machine, name))
        machine_keep_only_results(machine, linkage_replaceable_callee(machine, name));
    if (top)
        keep_frame_private(machine, first, top);
    machine_unwind_from(machine, &frame, first);
}

static bool is_followed(const Machine *machine, const char *name)
{
    for (const CallFrame *frame = machine->frame; frame; frame = frame->caller) {
        if (g_str_equal(frame->name, name))
            return false;
    }
    return machine->frame->depth < MAX_NESTING && asm_file_has_function(machine->file, name) &&
           !callees_have_type(machine->call->callees, name);
}

typedef struct {
    Machine *machine;
    /* NULL for the address of the type's function. */
    const Expr *target;
} Site;

static void call_unknown_function(const CallType *type, void *context)
{
    const Site *site = context;
    Machine *machine = site->machine;
    Call *call = machine->call;
    ArgumentPlaces places = places_of_arguments(machine);
    UnknownCall unknown = {type, machine_position(machine),
                           site->target ? site->target
                                        : call_function_address(call, type->signature.name,
                                                                machine_word_bits(machine),
                                                                machine->statement->operands.error),
                           places_take_arguments(&places, &type->signature),
                           .held = expr_not(machine_places_below(machine, 0))};
    if (!unknown.target || !unknown.arguments)
        return;
    call_unknown(call, &unknown);
    places_give_results(&places, &type->signature, unknown.results);
    if (type->may_unwind)
        machine_throw(machine, unknown.throws);
    if (type->is_noreturn)
        emit_branch(machine->thread, unknown.position, NULL, call_stop_label(call));
}

/* A callee may use the stack that is its own before it reads what an argument points to. */
static void start_callee(Machine *machine)
{
    emit_instr(machine->thread, INSTR_CLOBBER, machine_position(machine))->address =
        expr_with_constant(OP_ADD, stack_pointer(machine),
                           machine->is_tail_call ? 0 : machine->abi->shadow_bytes);
}

static void call_library(Machine *machine, Signature *signature)
{
    Thread *thread = machine->thread;
    Position position = machine_position(machine);
    ArgumentPlaces places = places_of_arguments(machine);
    const Expr **arguments = places_take_arguments(&places, signature);
    if (!arguments)
        return;
    Label other_size = thread_new_label(thread);
    Label done = thread_new_label(thread);
    if (machine->abi->passing->has_unextended_results && signature->result.parts[0].width > 1)
        signature->result.is_zeroext = false;
    start_callee(machine);
    const Expr *result = library_call(machine->call, position, signature, arguments, other_size);
    places_give_results(&places, signature, &result);
    emit_branch(thread, position, NULL, done);
    emit_label(thread, other_size);
    if (callees_have_type(machine->call->callees, signature->name))
        call_each_type(machine->call, position, signature->name, call_unknown_function,
                       &(Site){machine});
    else
        call_fault(machine->call, position, NULL,
                   "the library is given a size that no atomic access of the source has");
    emit_label(thread, done);
}

static void call_fill(Machine *machine, const char *name)
{
    Thread *thread = machine->thread;
    Label other_length = thread_new_label(thread);
    Label done = thread_new_label(thread);
    start_callee(machine);
    machine_call_fill(machine, name, other_length);
    emit_branch(thread, machine_position(machine), NULL, done);
    emit_label(thread, other_length);
    call_each_type(machine->call, machine_position(machine), name, call_unknown_function,
                   &(Site){machine});
    emit_label(thread, done);
}

static void call_tls_get_addr(Machine *machine)
{
    PassedType word = {SHAPE_SCALAR, 1, {{SCALAR_POINTER, machine_word_bits(machine)}}};
    Signature signature = {.parameter_count = 1, .parameters = &word, .result = word};
    ArgumentPlaces places = places_of_arguments(machine);
    const Expr *address = machine_snapshot(
        machine, machine_tls_get_addr(places_take(&places, machine_word_bits(machine))));
    places_give_results(&places, &signature, &address);
}

static bool resumes_unwinding(const char *name)
{
    return g_str_equal(name, "_Unwind_Resume") || g_str_equal(name, "__cxa_end_cleanup");
}

/* `name` is NULL for a call of `target`. */
static void call_outside(Machine *machine, const char *name, const Expr *target)
{
    Signature signature;
    if (name &&
        library_signature(name, machine_word_bits(machine), machine->abi->passing->has_signed_words,
                          machine->thread->arena, &signature))
        call_library(machine, &signature);
    else if (name && is_fill_function(name))
        call_fill(machine, name);
    else if (name && resumes_unwinding(name))
        machine_throw(machine, NULL);
    else if (name && g_str_equal(name, "__tls_get_addr"))
        call_tls_get_addr(machine);
    else if (name && runtime_call_find(name) && !callees_have_type(machine->call->callees, name))
        machine_call_runtime(machine, runtime_call_find(name));
    else if (!name || !machine->abi->passing->call_helper ||
             !machine->abi->passing->call_helper(machine, name))
        call_each_type(machine->call, machine_position(machine), name, call_unknown_function,
                       &(Site){machine, target});
}

/* A tail call leaves the return address where it is, for the callee to return by. */
static void transfer(Machine *machine, const char *name, const Expr *target, bool is_tail)
{
    if (name && is_followed(machine, name)) {
        follow(machine, name, is_tail);
        return;
    }
    const Expr *link = is_tail ? link_register(machine) : NULL;
    const Expr *return_address = link ? machine_snapshot(machine, link) : NULL;
    machine->tail_call_bytes = is_tail ? machine->abi->pushed_bytes : 0;
    machine->is_tail_call = is_tail;
    call_outside(machine, name, target);
    machine->tail_call_bytes = 0;
    machine->is_tail_call = false;
    if (link)
        machine_assign(machine, link, return_address);
}

static bool has_calls(const Machine *machine)
{
    return machine->abi && machine->call->callees;
}

static bool can_call(Machine *machine)
{
    if (!has_calls(machine))
        asm_unsupported(machine->statement, "calls are not modelled in litmus tests");
    return !scanner_failed(&machine->statement->operands);
}

void machine_call(Machine *machine, const char *name)
{
    if (can_call(machine))
        transfer(machine, name, NULL, false);
}

bool machine_knows_function(const Machine *machine, const char *name)
{
    const Callees *callees = machine->call->callees;
    return has_calls(machine) &&
           (g_hash_table_contains(callees->functions, name) ||
            g_hash_table_contains(callees->followed, name) ||
            asm_file_has_function(machine->file, name) || resumes_unwinding(name) ||
            runtime_call_find(name) || is_fill_function(name) ||
            library_signature(name, machine_word_bits(machine), false, machine->thread->arena,
                              &(Signature){0}));
}

void machine_note_function(Machine *machine, const char *name)
{
    GSList *link = ARENA_NEW(machine->thread->arena, GSList, 1);
    *link = (GSList){(char *)name, machine->named_functions};
    machine->named_functions = link;
    machine->named_at = asm_own_label(machine->statement);
}

/* An address that is plainly that of a function which the code has named calls that function. One
 * that is named just before a call is for that call alone, or code that makes all its calls through
 * the global offset table would have each followed at every other. */
static void transfer_to_address(Machine *machine, const Expr *address, bool is_tail)
{
    enum { STATEMENTS_TO_NAME = 2 };
    Thread *thread = machine->thread;
    Position position = machine_position(machine);
    const Expr *target = machine_snapshot(machine, address);
    const GSList *named = machine->named_functions;
    bool is_just_named =
        named && asm_own_label(machine->statement) - machine->named_at < STATEMENTS_TO_NAME;
    if (is_just_named && asm_own_label(machine->statement) == machine->named_at)
        machine->named_functions = named->next;
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    GSList *own = machine->named_functions;
    Label done = thread_new_label(thread);
    for (; named; named = is_just_named ? NULL : named->next) {
        const Expr *function = call_function_address(machine->call, named->data, target->width,
                                                     machine->statement->operands.error);
        if (!function || !g_hash_table_add(tried, named->data))
            continue;
        Label is_callee = thread_new_label(thread);
        Label next = thread_new_label(thread);
        emit_branch(thread, position, expr_binary(OP_EQ, target, function), is_callee)
            ->needs_certainty = true;
        emit_branch(thread, position, NULL, next);
        emit_label(thread, is_callee);
        machine->named_functions = NULL;
        transfer(machine, named->data, NULL, is_tail);
        emit_branch(thread, position, NULL, done);
        emit_label(thread, next);
    }
    machine->named_functions = own;
    transfer(machine, NULL, target, is_tail);
    emit_label(thread, done);
}

void machine_call_address(Machine *machine, const Expr *address)
{
    if (can_call(machine))
        transfer_to_address(machine, address, false);
}

void machine_jump_to_address(Machine *machine, const Expr *address)
{
    if (!can_call(machine))
        return;
    transfer_to_address(machine, address, true);
    machine_return(machine, NULL);
}

bool machine_accept_tail_call(Machine *machine, Label *label)
{
    Scanner ahead = machine->statement->operands;
    const char *name = has_calls(machine) ? asm_accept_symbol(&ahead) : NULL;
    name = name ? asm_elf_name(asm_file_syntax(machine->file), machine->thread->arena, name) : NULL;
    if (!name || name[0] == '.' || name[0] == '$' || g_ascii_isdigit(name[0]) ||
        asm_find_label(machine->statement, name, label))
        return false;
    machine->tail_callee = machine_scan_callee(machine);
    *label = machine->tail_label = thread_new_label(machine->thread);
    return true;
}

void machine_finish_statement(Machine *machine)
{
    Thread *thread = machine->thread;
    const char *callee = g_steal_pointer(&machine->tail_callee);
    if (!callee || scanner_failed(&machine->statement->operands))
        return;
    Label next = thread_new_label(thread);
    emit_branch(thread, machine_position(machine), NULL, next);
    emit_label(thread, machine->tail_label);
    transfer(machine, callee, NULL, true);
    machine_return(machine, NULL);
    emit_label(thread, next);
}
