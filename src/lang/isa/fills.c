/* Calls of memcpy and memset that a compiler makes for a short copy, which the source has as plain
 * accesses. */
#include "lang/isa/arguments.h"
#include "lang/isa/calls.h"
#include "lang/llvm/library.h"

enum { LARGEST_PIECE_BYTES = 8 };

typedef struct {
    const char *name;
    /* The index of the argument that is the length, and of the source or the byte; 0 for a zero. */
    unsigned length;
    unsigned from;
    bool copies;
} Fill;

static const Fill fills[] = {
    {"memcpy", 2, 1, true},          {"memset", 2, 1},
    {"__aeabi_memcpy", 2, 1, true},  {"__aeabi_memcpy4", 2, 1, true},
    {"__aeabi_memcpy8", 2, 1, true}, {"__aeabi_memset", 1, 2},
    {"__aeabi_memset4", 1, 2},       {"__aeabi_memset8", 1, 2},
    {"__aeabi_memclr", 1},           {"__aeabi_memclr4", 1},
    {"__aeabi_memclr8", 1},
};

bool is_fill_function(const char *name)
{
    return ASM_FIND_ROW(fills, name);
}

/* The length is a constant, so the loop costs nothing of the bound. */
static void fill_by(Machine *machine, const Fill *fill, const Expr *const *arguments,
                    const Expr *offset, unsigned bytes)
{
    Thread *thread = machine->thread;
    Position position = machine_position(machine);
    Label again = thread_new_label(thread);
    Label done = thread_new_label(thread);
    const Expr *value = thread_temporary(thread, 8 * bytes);
    emit_label(thread, again);
    emit_branch(
        thread, position,
        expr_with_constant(OP_ULT, expr_binary(OP_SUB, arguments[fill->length], offset), bytes),
        done);
    if (fill->copies)
        emit_load(thread, position, value, expr_binary(OP_ADD, arguments[fill->from], offset))
            ->alignment = 1;
    else
        machine_assign(machine, value,
                       expr_with_constant(
                           OP_MUL, expr_resize(expr_resize(arguments[fill->from], 8), 8 * bytes),
                           fill->from ? ALL_ONES / UINT8_MAX : 0));
    emit_store(thread, position, expr_binary(OP_ADD, arguments[0], offset), value)->alignment = 1;
    machine_assign(machine, offset, expr_with_constant(OP_ADD, offset, bytes));
    emit_branch(thread, position, NULL, again);
    emit_label(thread, done);
}

void machine_call_fill(Machine *machine, const char *name, Label other_length)
{
    Thread *thread = machine->thread;
    const Fill *fill = ASM_FIND_ROW(fills, name);
    unsigned word_bits = machine_word_bits(machine);
    ArgumentPlaces places = places_of_arguments(machine);
    const Expr *arguments[3];
    for (unsigned i = 0; i <= MAX(fill->length, fill->from); i++)
        arguments[i] = machine_snapshot(machine, places_take(&places, word_bits));
    Label is_short = thread_new_label(thread);
    emit_branch(thread, machine_position(machine),
                expr_with_constant(OP_ULT, arguments[fill->length], MAX_FILLED_BYTES + 1), is_short)
        ->needs_certainty = true;
    emit_branch(thread, machine_position(machine), NULL, other_length);
    emit_label(thread, is_short);
    const Expr *offset = machine_snapshot(machine, machine_constant(machine, 0));
    for (unsigned bytes = LARGEST_PIECE_BYTES; bytes > 0; bytes /= 2)
        fill_by(machine, fill, arguments, offset, bytes);
    Signature signature = {.result = {SHAPE_SCALAR, name[0] != '_', {{SCALAR_POINTER, word_bits}}}};
    places_give_results(&places, &signature, arguments);
}
