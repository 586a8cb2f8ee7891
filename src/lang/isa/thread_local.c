/* The four models of Drepper's "ELF Handling For Thread-Local Storage", and TLS descriptors.
 *
 * One call sees one thread, for which a thread-local variable is a symbol like any other. */
#include "lang/isa/linkage.h"
#include "lang/isa/symbols.h"

/* An index or a descriptor is opaque to the code, which only hands it to the loader's function. So
 * it can be the variable's own address with some bits flipped: any other argument, the address
 * itself included, then gives a result that is of no use. */
#define INDEX_BITS UINT64_C(0x5a5a5a5a5a5a5a5a)
#define DESCRIPTOR_BITS UINT64_C(0x6969696969696969)

const Expr *machine_thread_pointer(Machine *machine)
{
    const Expr *pointer = machine_pseudo_symbol(machine, "the thread pointer");
    if (pointer->op == OP_SYMBOL && machine->abi->thread_pointer &&
        call_first_mention(machine->call,
                           program_object_at(machine->call->program, (uint64_t)pointer->value)))
        machine_assign_on_entry(
            machine, machine_register(machine, machine->abi->thread_pointer, pointer->width),
            pointer);
    return pointer;
}

const Expr *machine_thread_offset(Machine *machine, const Expr *variable)
{
    return expr_binary(OP_SUB, variable, machine_thread_pointer(machine));
}

const Expr *machine_local_exec_offset(Machine *machine, const Expr *variable)
{
    linkage_check_thread_local(machine, variable, true);
    return machine_thread_offset(machine, variable);
}

const Expr *machine_thread_offset_entry(Machine *machine, const Expr *variable)
{
    return machine_linked_word(machine, variable, machine_thread_pointer(machine));
}

const Expr *machine_tls_block(Machine *machine)
{
    return machine_pseudo_symbol(machine, "the module's thread-local block");
}

const Expr *machine_tls_index(Machine *machine G_GNUC_UNUSED, const Expr *variable)
{
    return expr_with_constant(OP_XOR, variable, INDEX_BITS);
}

const Expr *machine_offset_in_block(Machine *machine, const Expr *variable)
{
    linkage_check_thread_local(machine, variable, false);
    return expr_binary(OP_SUB, variable, machine_tls_block(machine));
}

const Expr *machine_tls_module_index(Machine *machine, const Expr *variable G_GNUC_UNUSED)
{
    return machine_tls_index(machine, machine_tls_block(machine));
}

const Expr *machine_tls_get_addr(const Expr *index)
{
    return expr_with_constant(OP_XOR, index, INDEX_BITS);
}

const Expr *machine_tls_descriptor(Machine *machine G_GNUC_UNUSED, const Expr *variable)
{
    return expr_with_constant(OP_XOR, variable, DESCRIPTOR_BITS);
}

const Expr *machine_tls_resolve(Machine *machine, const Expr *descriptor)
{
    return machine_thread_offset(machine, expr_with_constant(OP_XOR, descriptor, DESCRIPTOR_BITS));
}

/* This index is opaque too, so any number will do that code would not come by otherwise. */
enum { WINDOWS_INDEX = 0x5a5a5 };

const Expr *machine_windows_tls_index(Machine *machine)
{
    return machine_constant_word(machine, "_tls_index", NULL, WINDOWS_INDEX);
}

const Expr *machine_windows_tls_array(Machine *machine)
{
    return machine_constant_word(machine, "the pointer to the thread's array",
                                 machine_table_entry(machine, machine_tls_block(machine)),
                                 -(uint64_t)WINDOWS_INDEX * (machine_word_bits(machine) / 8));
}
