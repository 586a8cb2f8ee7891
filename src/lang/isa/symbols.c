/* The symbols that code names: a litmus test's locations, the source's variables, and the read-only
 * data of compiler output. */
#include "base/limits.h"
#include "lang/isa/machine.h"
#include "syntax/asm_data.h"
#include "syntax/asm_lexer.h"

#include <string.h>

enum { ABSOLUTE_ADDRESS_BITS = 31 };

static const Object *find_symbol(Machine *machine, const char *name, unsigned depth);

Object *machine_add_symbol(Machine *machine, const char *name, unsigned bytes)
{
    Object *object = call_add_symbol(
        machine->call, name, bytes, machine->statement ? machine->statement->operands.error : NULL);
    if (object)
        object->symbol_width = machine_word_bits(machine);
    return object;
}

static void add_relocation(Machine *machine, Object *object, Relocation entry)
{
    Relocation *copy = ARENA_NEW(machine->call->program->arena, Relocation, 1);
    *copy = entry;
    copy->next = object->relocations;
    object->relocations = copy;
}

static void fill(Machine *machine, Object *object, Scanner text, unsigned depth)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) relocations = g_array_new(FALSE, FALSE, sizeof(AsmRelocation));
    asm_read_data(&text, asm_file_syntax(machine->file), machine->call->is_big_endian,
                  machine_word_bits(machine) / 8, bytes, relocations);
    if (bytes->len == 0)
        asm_unsupported(machine->statement, "the contents of '%s' are not known", object->name);
    if (scanner_failed(&text) || !object_resize(machine->call->program, object, bytes->len,
                                                machine_position(machine), text.error))
        return;
    memcpy(object->initial, bytes->data, bytes->len);
    object->is_read_only = true;
    object->relocations = NULL;
    for (unsigned i = 0; i < relocations->len; i++) {
        const AsmRelocation *entry = &g_array_index(relocations, AsmRelocation, i);
        const Object *target = find_symbol(machine, entry->symbol, depth + 1);
        if (target)
            add_relocation(machine, object, (Relocation){entry->offset, target, entry->addend});
    }
}

static void refuse_symbol(Machine *machine, const char *name)
{
    if (g_str_has_prefix(name, ".L_MergedGlobals") || g_str_has_prefix(name, ".LANCHOR"))
        asm_unsupported(machine->statement,
                        "the gate cannot follow merged globals; pass llc "
                        "-enable-global-merge=false, or gcc -fno-section-anchors");
    else
        asm_unsupported(machine->statement, "the address of '%s' is not known", name);
}

static bool starts_with_contents(const GByteArray *bytes, const Object *object)
{
    return !object->relocations && bytes->len >= object->bytes &&
           memcmp(bytes->data, object->initial, object->bytes) == 0;
}

/* A compiler names a string literal or a static constant as it likes: LLVM puts ".L" before a
 * private name, and GCC numbers them. Failing a name, the contents tell which one the source has.
 */
static Object *find_source_object(Machine *machine, const char *name, const AsmData *data)
{
    Program *program = machine->call->program;
    Object *object = program_find_object(program, name);
    if (!object && g_str_has_prefix(name, ".L")) {
        object = program_find_object(program, name + strlen(".L"));
        object = object && object->is_internal ? object : NULL;
    }
    if (object || !data || !data->is_read_only)
        return object && object->is_private ? NULL : object;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) relocations = g_array_new(FALSE, FALSE, sizeof(AsmRelocation));
    Scanner text = data->contents;
    asm_read_data(&text, asm_file_syntax(machine->file), machine->call->is_big_endian,
                  machine_word_bits(machine) / 8, bytes, relocations);
    for (unsigned i = 0; relocations->len == 0 && i < program->objects->len; i++) {
        Object *other = program->objects->pdata[i];
        if (other->is_internal && other->is_read_only && starts_with_contents(bytes, other) &&
            (!other->label || g_str_equal(other->label, name))) {
            other->label = name;
            return other;
        }
    }
    return NULL;
}

/* A definition that is replaced at link time may be a constant that the source cannot rely on. */
static void check_definition(Machine *machine, const Object *object, const AsmData *data)
{
    if (data->is_read_only && !object->is_read_only && !object->may_be_larger)
        asm_unsupported(machine->statement,
                        "the output puts '%s' in read-only data, and the source does not",
                        object->name);
    if (data->alignment < MIN(object->alignment, object->element_bytes))
        asm_unsupported(machine->statement, "the output does not align '%s' as the source does",
                        object->name);
}

/* A constant of the source's has been used by now, so the lowering may be given the contents that
 * the output has for it. The compiler may also have aligned a variable further. */
static const Object *find_symbol(Machine *machine, const char *name, unsigned depth)
{
    Call *call = machine->call;
    GError **error = machine->statement->operands.error;
    AsmData data;
    bool is_defined = asm_file_data(machine->file, name, machine->thread->arena, error, &data);
    Object *object = find_source_object(machine, name, is_defined ? &data : NULL);
    if (depth > MAX_NESTING || (!object && !(is_defined && data.is_read_only))) {
        refuse_symbol(machine, name);
        return NULL;
    }
    bool is_constant = !object || object->is_read_only;
    bool is_from_source = object != NULL;
    object = object ? object : machine_add_symbol(machine, name, 1);
    if (!object || !is_defined || !call_first_mention(call, object))
        return object;
    if (is_from_source)
        check_definition(machine, object, &data);
    object->alignment = MAX(object->alignment, data.alignment);
    if (is_constant)
        fill(machine, object, data.contents, depth);
    return object;
}

const Expr *machine_pseudo_symbol(Machine *machine, const char *name)
{
    const Object *object = machine->call ? machine_add_symbol(machine, name, 1) : NULL;
    if (!object)
        asm_unsupported(machine->statement, "a litmus test has no address for its code");
    return object ? object_address(object, machine->thread, machine_word_bits(machine))
                  : machine_constant(machine, 0);
}

const char *machine_scan_name(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    const char *dot = scanner_accept(operands, ".") ? "." : "";
    const char *extras = operands->name_extras;
    if (machine->call)
        operands->name_extras = ".$";
    const char *name = scanner_expect_name(operands, "a symbol");
    operands->name_extras = extras;
    name = arena_printf(machine->thread->arena, "%s%s", dot, name);
    return machine->file
               ? asm_elf_name(asm_file_syntax(machine->file), machine->thread->arena, name)
               : name;
}

uint64_t machine_scan_offset(Machine *machine)
{
    Scanner *operands = &machine->statement->operands;
    if (scanner_accept(operands, "+") || scanner_peek(operands) == '-')
        return scanner_expect_integer(operands, "an offset");
    return 0;
}

const Expr *machine_symbol(Machine *machine, const char *name, uint64_t offset)
{
    const Object *object = machine->call ? find_symbol(machine, name, 0) : NULL;
    if (!machine->call)
        refuse_symbol(machine, name);
    if (!object)
        return machine_constant(machine, 0);
    return expr_with_constant(
        OP_ADD, object_address(object, machine->thread, machine_word_bits(machine)), offset);
}

const Expr *machine_scan_symbol(Machine *machine)
{
    Position position = scanner_position(&machine->statement->operands);
    const char *name = machine_scan_name(machine);
    if (scanner_failed(&machine->statement->operands))
        return machine_constant(machine, 0);
    if (machine->litmus) {
        uint64_t address = litmus_address(machine->litmus, machine->thread, name, position)->value;
        return machine_constant(machine, address + machine_scan_offset(machine));
    }
    return machine_symbol(machine, name, machine_scan_offset(machine));
}

const Expr *machine_table_entry(Machine *machine, const Expr *address)
{
    if (!machine->call)
        asm_unsupported(machine->statement, "a litmus test has no global offset table");
    else if (address->op != OP_ADD || address->operands[1]->value != 0)
        asm_unsupported(machine->statement, "an entry of the global offset table has no offset");
    if (scanner_failed(&machine->statement->operands))
        return machine_constant(machine, 0);
    Program *program = machine->call->program;
    const Object *target = program_object_at(program, address->operands[0]->value);
    Object *entry = machine_add_symbol(
        machine, arena_printf(program->arena, "the table's entry for %s", target->name),
        machine_word_bits(machine) / 8);
    if (!entry)
        return machine_constant(machine, 0);
    if (!entry->relocations)
        add_relocation(machine, entry, (Relocation){0, target});
    entry->alignment = machine_word_bits(machine) / 8;
    entry->is_read_only = true;
    return object_address(entry, machine->thread, machine_word_bits(machine));
}

void machine_assume_absolute(Machine *machine, const Expr *address)
{
    const Expr *symbol = address;
    while (symbol->op == OP_ADD)
        symbol = symbol->operands[0];
    if (symbol->op == OP_SYMBOL)
        emit_instr(machine->thread, INSTR_ASSUME, machine_position(machine))->condition =
            expr_with_constant(OP_ULT, symbol, UINT64_C(1) << ABSOLUTE_ADDRESS_BITS);
}

const Expr *address_low_part(const Expr *address, unsigned bits, bool is_signed)
{
    return (is_signed ? expr_resize_signed : expr_resize)(expr_resize(address, bits),
                                                          address->width);
}

const Expr *address_high_part(const Expr *address, unsigned bits, bool is_signed)
{
    return expr_binary(OP_SUB, address, address_low_part(address, bits, is_signed));
}
