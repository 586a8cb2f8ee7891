#include "lang/isa/processor.h"

#include <inttypes.h>

enum { MAX_RESULT_REGISTERS = 2 };

const AddressSpace processor_space_32 = {.pointer_width = 32, .reaches = {[MEMORY_GLOBAL] = true}};

void processor_close(void *file)
{
    asm_file_free(file);
}

char *processor_function_text(const void *file, const char *name)
{
    return asm_file_function_text(file, name);
}

bool processor_has_old_half(Machine *machine, const char *mnemonic)
{
    Call *call = machine->call;
    if (!signature_widest_float(call->signature))
        return false;
    if (g_str_equal(call->abi, OLD_HALF_ABI) ||
        machine_function_calls(machine->file, call->signature->name, mnemonic, "__gnu_"))
        return true;
    call->other_abi = *call->abi ? NULL : OLD_HALF_ABI;
    return false;
}

char *processor_reference(const MappingRow *rows, const Operation *operation, const char *name,
                          const char *const sizes[4][2])
{
    Ordering ordering = MAX(operation->ordering, ORDER_MONOTONIC);
    const MappingRow *row = rows;
    while (row->code && (row->kind != operation->kind || row->ordering != ordering))
        row++;
    if (!row->code)
        return NULL;
    const char *const *sized = sizes[MIN(g_bit_storage(operation->bytes) - 1, 3)];
    g_autoptr(GString) code = g_string_new(row->code);
    g_string_replace(code, "{0}", sized[0], 0);
    g_string_replace(code, "{1}", sized[1], 0);
    g_string_replace(code, "; ", "\n\t", 0);
    return g_strdup_printf(
        "\t.text\n\t.globl %s\n\t.type %s,@function\n%s:\n\t%s\n\t.size %s, .-%s\n", name, name,
        name, code->str, name, name);
}

char *processor_hold_address(Listing *listing, unsigned argument)
{
    char *holder = g_strdup_printf("%%p%uc%ua%u", listing->thread, listing->index, argument);
    g_ptr_array_add(listing->initial,
                    g_strdup_printf("%s=%s", holder, listing->arguments[argument].location));
    return holder;
}

static void list_number(const ListingStyle *style, Listing *listing, unsigned number, int64_t value)
{
    listing_add_cell(listing, style->is_arm ? "mov %s%u,#%" PRId64 : "li %s%u,%" PRId64,
                     style->prefix, number, value);
}

static void list_arguments(const ListingStyle *style, Listing *listing)
{
    for (unsigned i = 0, number = style->first_argument; i < listing->signature->parameter_count;
         i++, number++) {
        const PassedType *type = &listing->signature->parameters[i];
        ListedArgument argument = listing->arguments[i];
        Bits value = type->is_signext ? (Bits)signed_bits(argument.value, type->parts[0].width)
                                      : argument.value;
        if (argument.location) {
            g_autofree char *holder = processor_hold_address(listing, i);
            listing_add_cell(listing,
                             style->is_arm ? "add %s%u,%s,#%" PRIu64 : "addi %s%u,%s,%" PRIu64,
                             style->prefix, number, holder, (uint64_t)value);
        } else if (type->parts[0].width > 64) {
            number += style->has_even_pairs && number % 2;
            list_number(style, listing, number + style->is_big_endian, (int64_t)value);
            list_number(style, listing, number + !style->is_big_endian, (int64_t)(value >> 64));
            number++;
        } else {
            list_number(style, listing, number, (int64_t)value);
        }
    }
}

/* Returns the name of the register that keeps it, which the caller frees. */
static char *save_result(const ListingStyle *style, Listing *listing, unsigned index,
                         unsigned width)
{
    g_autofree char *source = g_strdup_printf("%s%u", style->prefix, style->first_argument + index);
    char *saved = g_strdup_printf(
        "%s%u", style->prefix, style->first_saved + MAX_RESULT_REGISTERS * listing->index + index);
    style->save(listing, saved, source, width);
    return saved;
}

static bool list_results(const ListingStyle *style, Listing *listing, GError **error)
{
    const PassedType *result = &listing->signature->result;
    for (unsigned i = 0, index = 0; i < result->part_count; i++, index++) {
        unsigned width = result->parts[i].width;
        bool is_pair = width > 64;
        if (index + is_pair >= MAX_RESULT_REGISTERS)
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "a litmus test has no registers to keep so large a result");
        listing->results[i] =
            save_result(style, listing, index + (is_pair && style->is_big_endian), MIN(width, 64));
        if (is_pair)
            listing->upper_results[i] =
                save_result(style, listing, index + !style->is_big_endian, width - 64);
        index += is_pair;
    }
    return true;
}

typedef struct {
    /* The index of the first instruction that it emitted. */
    unsigned start;
    const char *text;
} Cell;

typedef struct {
    Machine machine;
    GArray *cells;
} Speller;

static void spell_statement(Statement *statement, void *context)
{
    Speller *speller = context;
    Machine *machine = &speller->machine;
    g_autoptr(GString) operands = g_string_new(NULL);
    Cell cell = {.start = machine->thread->instructions->len};
    machine->spelled_mnemonic = statement->mnemonic;
    machine->spelled_operands = operands;
    machine_decode_statement(statement, machine);
    cell.text = arena_printf(machine->thread->arena, "%s%s%s", machine->spelled_mnemonic,
                             operands->len ? " " : "", operands->str);
    g_array_append_val(speller->cells, cell);
}

static const Instr *instruction_at(const Thread *thread, unsigned index)
{
    return g_ptr_array_index(thread->instructions, index);
}

static bool is_branch_target(const Thread *thread, unsigned end, Label label)
{
    for (unsigned i = 0; i < end; i++)
        if (instruction_at(thread, i)->kind == INSTR_BRANCH &&
            !instruction_at(thread, i)->is_predicate && instruction_at(thread, i)->label == label)
            return true;
    return false;
}

/* A last return would jump to the very next cell, so it needs none. Returns where the instructions
 * that have cells end. */
static unsigned drop_last_return(const Speller *speller)
{
    const Thread *thread = speller->machine.thread;
    unsigned count = thread->instructions->len;
    if (speller->cells->len == 0)
        return count;
    unsigned start = g_array_index(speller->cells, Cell, speller->cells->len - 1).start;
    const Instr *last = instruction_at(thread, start);
    if (last->kind != INSTR_BRANCH || last->condition ||
        last->label != instruction_at(thread, count - 1)->label)
        return count;
    g_array_set_size(speller->cells, speller->cells->len - 1);
    return start;
}

/* Labels never reach a decoder, so they are taken from the instructions. The fault that stands for
 * data after the code has no cell. */
static void list_cells(const Speller *speller, Listing *listing)
{
    const Thread *thread = speller->machine.thread;
    unsigned end = drop_last_return(speller);
    unsigned next = 0;
    for (unsigned i = 0; i <= thread->instructions->len; i++) {
        for (; next < speller->cells->len && g_array_index(speller->cells, Cell, next).start <= i;
             next++)
            listing_add_cell(listing, "%s", g_array_index(speller->cells, Cell, next).text);
        const Instr *instr = i < thread->instructions->len ? instruction_at(thread, i) : NULL;
        if (instr && instr->kind == INSTR_LABEL && is_branch_target(thread, end, instr->label)) {
            g_autofree char *name = machine_label_name(listing, instr->label);
            listing_add_cell(listing, "%s:", name);
        }
    }
}

static bool is_integral(const Signature *signature)
{
    for (unsigned i = 0; i < signature->parameter_count; i++)
        if (!type_holds_only_integers(&signature->parameters[i]))
            return false;
    return type_holds_only_integers(&signature->result);
}

bool processor_list_body(void (*decode)(Machine *machine), const char *stack_pointer,
                         const AsmFile *file, Listing *listing, GError **error)
{
    if (!is_integral(listing->signature))
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "a litmus test has no floating-point arguments or results");
    g_autoptr(AsmCode) code = asm_file_function(file, listing->signature->name, error);
    if (!code)
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    Thread *scratch = thread_new(arena, listing->thread);
    Speller speller = {.machine = {.decode = decode,
                                   .thread = scratch,
                                   .listing = listing,
                                   .stack_pointer = stack_pointer},
                       .cells = cells};
    bool decoded = asm_decode(code, scratch, spell_statement, &speller, error);
    if (decoded)
        list_cells(&speller, listing);
    thread_free(scratch);
    return decoded;
}

bool processor_list(const ListingStyle *style, const AsmFile *file, Listing *listing,
                    GError **error)
{
    list_arguments(style, listing);
    return processor_list_body(style->decode, style->stack_pointer, file, listing, error) &&
           list_results(style, listing, error);
}
