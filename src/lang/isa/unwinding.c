/* Where an exception goes, by the call-site tables of the Itanium C++ ABI. */
#include "lang/callees.h"
#include "lang/isa/calls.h"
#include "syntax/asm_lexer.h"

/* The first label of an operand "A-B", if it is one of the function at hand. */
static bool read_place(const Machine *machine, const AsmDirective *directive, Label *label)
{
    static const char *const numbers[] = {".uleb128", ".word", ".long", ".4byte", NULL};
    if (!directive->name || !g_strv_contains(numbers, directive->name))
        return false;
    Arena *arena = machine->thread->arena;
    g_autoptr(Source) text = source_from_text("", directive->operands);
    g_autoptr(GError) ignored = NULL;
    Scanner scanner = scanner_new(text, arena, 0, &ignored);
    const char *name = asm_accept_symbol(&scanner);
    return name && scanner_accept(&scanner, "-") && asm_accept_symbol(&scanner) &&
           asm_find_label(machine->statement,
                          asm_elf_name(asm_file_syntax(machine->file), arena, name), label);
}

/* Whether the unwinder is told that the code at hand has a table. */
static bool has_own_table(const Machine *machine)
{
    bool has_table = false;
    for (const AsmDirective *entry = asm_file_directives(machine->file); entry->name; entry++) {
        if (g_str_equal(entry->name, ".cfi_startproc") || g_str_equal(entry->name, ".fnstart")) {
            if (entry->offset > machine_position(machine).offset)
                break;
            has_table = false;
        }
        has_table |=
            g_str_equal(entry->name, ".cfi_lsda") || g_str_equal(entry->name, ".handlerdata");
    }
    return has_table;
}

/* An entry gives the start of a range of code, its length, and its landing pad or 0. */
static bool find_landing_pad(const Machine *machine, Label *pad)
{
    Label own = asm_own_label(machine->statement);
    bool is_in_table = false;
    for (const AsmDirective *entry = asm_file_directives(machine->file); entry->name; entry++) {
        if (g_str_equal(entry->name, ".section") || g_str_equal(entry->name, ".text"))
            is_in_table = g_strstr_len(entry->operands, -1, "gcc_except_tab") != NULL;
        is_in_table |= g_str_equal(entry->name, ".handlerdata");
        Label first, end, found;
        if (!is_in_table || !read_place(machine, entry, &first) ||
            !read_place(machine, entry + 1, &end))
            continue;
        bool has_pad = read_place(machine, entry + 2, &found);
        if (first <= own && own < end) {
            *pad = has_pad ? found : *pad;
            return has_pad;
        }
        entry += has_pad ? 2 : 1;
    }
    return false;
}

/* Code that pushes arguments leaves it to the unwinder to take them off again. */
static bool has_usable_tables(const Machine *machine)
{
    return (asm_file_directive(machine->file, ".cfi_startproc") ||
            asm_file_directive(machine->file, ".fnstart")) &&
           machine->abi->argument_count > 0;
}

void machine_throw(Machine *machine, const Expr *condition)
{
    Thread *thread = machine->thread;
    Position position = machine_position(machine);
    CallFrame *frame = machine->frame;
    if (condition && !has_usable_tables(machine)) {
        emit_instr(thread, INSTR_ASSUME, position)->condition = expr_not(condition);
        call_note(machine->call, "the gate cannot read the output's tables for unwinding, so runs "
                                 "in which a callee throws are not judged");
        return;
    }
    Label label = call_stop_label(machine->call);
    if (!(has_own_table(machine) && find_landing_pad(machine, &label)) && frame->caller) {
        frame->unwind = frame->is_unwound ? frame->unwind : thread_new_label(thread);
        frame->is_unwound = true;
        label = frame->unwind;
    }
    Label next = thread_new_label(thread);
    if (condition)
        emit_branch(thread, position, expr_not(condition), next);
    machine_assign(machine, call_is_unwinding(machine->call), thread_constant(thread, 1, 1));
    emit_branch(thread, position, NULL, label);
    emit_label(thread, next);
}

static void restore(Machine *machine, const char *name, unsigned first)
{
    Thread *thread = machine->thread;
    const Expr *saved = thread_find_register(thread, name);
    if (!saved)
        return;
    const Expr *before = machine_snapshot(machine, saved);
    g_ptr_array_insert(
        thread->instructions, (int)(machine->entry + first),
        g_ptr_array_steal_index(thread->instructions, thread->instructions->len - 1));
    machine_assign(machine, saved, before);
}

/* The unwinder gives the caller its registers back, by tables that the gate takes on trust. */
void machine_unwind_from(Machine *machine, const CallFrame *callee, unsigned first)
{
    if (!callee->is_unwound)
        return;
    Label next = thread_new_label(machine->thread);
    emit_branch(machine->thread, machine_position(machine), NULL, next);
    emit_label(machine->thread, callee->unwind);
    restore(machine, machine->stack_pointer, first);
    for (const RegisterRun *run = machine->abi->saved; run->prefix; run++) {
        for (unsigned number = run->first; number <= run->last; number++) {
            g_autofree char *name = g_strdup_printf("%s%u", run->prefix, number);
            restore(machine, run->last ? name : run->prefix, first);
        }
    }
    machine_throw(machine, NULL);
    emit_label(machine->thread, next);
}
