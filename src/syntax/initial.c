#include "syntax/initial.h"

#include "base/limits.h"
#include "program/arithmetic.h"

#include <inttypes.h>

/* The part of an entry before its value. */
typedef struct {
    Position position;
    const char *name;
    bool has_type;
    ValueType type;
} Entry;

static Literal read_address(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    scanner_accept(scanner, "&");
    Position position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "a value");
    const Location *target = litmus_location(litmus, name, position);
    if (!target)
        return (Literal){0};
    litmus->has_addresses = true;
    uint64_t index = 0;
    if (scanner_accept(scanner, "[")) {
        index = scanner_expect_integer(scanner, "an index");
        scanner_expect(scanner, "]");
    }
    const Object *object = target->object;
    if (index >= object->bytes / object->element_bytes)
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' has no element %" PRId64, name,
                        (int64_t)index);
    return (Literal){.bits = object->address + index * object->element_bytes};
}

static Literal read_literal(Litmus *litmus, const Entry *entry)
{
    Scanner *scanner = &litmus->scanner;
    bool is_wrapped =
        scanner_accept(scanner, "ATOMIC_VAR_INIT") || scanner_accept(scanner, "ATOMIC_INIT");
    if (is_wrapped)
        scanner_expect(scanner, "(");
    bool is_wide = entry->has_type && type_width(entry->type) > 64;
    Literal literal = {0};
    if (scanner_accept(scanner, "true"))
        literal.bits = 1;
    else if (!scanner_accept(scanner, "false") && !scanner_accept(scanner, "NULL") &&
             !scanner_accept(scanner, "ATOMIC_FLAG_INIT") &&
             !(is_wide ? literal_accept_wide : literal_accept)(scanner, &literal))
        literal = read_address(litmus);
    if (is_wrapped)
        scanner_expect(scanner, ")");
    return literal;
}

/* The value as the entry's type holds it, extended as its format says. */
static Bits convert(Litmus *litmus, const Entry *entry, Literal literal)
{
    if (!entry->has_type)
        return literal.bits;
    unsigned width = type_width(entry->type);
    ValueFormat format = type_format(entry->type);
    if (format == FORMAT_FLOAT)
        return float_to_bits(literal_as_double(&literal), width);
    if (literal.is_float)
        scanner_fail_at(&litmus->scanner, ERROR_INPUT, entry->position,
                        "'%s' does not hold a float", entry->name);
    if (width == 1)
        return literal.bits != 0;
    return format == FORMAT_SIGNED ? (Bits)signed_bits(literal.bits, width)
                                   : literal.bits & width_mask(width);
}

static void read_register(Litmus *litmus, const Entry *entry, bool is_symbolic, uint64_t thread)
{
    if (thread >= MAX_THREADS)
        scanner_fail_at(&litmus->scanner, ERROR_INPUT, entry->position,
                        "there is no thread P%" PRIu64, thread);
    if (litmus->registers->len >= MAX_EXPRESSION_SIZE)
        scanner_fail_at(&litmus->scanner, ERROR_LIMIT, entry->position,
                        "more than %d registers are initialised", MAX_EXPRESSION_SIZE);
    RegisterEntry added = {
        .name = entry->name,
        .position = entry->position,
        .is_symbolic = is_symbolic,
        .thread = (unsigned)thread,
        .has_type = entry->has_type,
        .type = entry->type,
        .has_value = scanner_accept(&litmus->scanner, "="),
    };
    if (added.has_value)
        added.value = convert(litmus, entry, read_literal(litmus, entry));
    g_array_append_val(litmus->registers, added);
}

static void read_array(Litmus *litmus, Entry *entry)
{
    Scanner *scanner = &litmus->scanner;
    uint64_t count = scanner_expect_integer(scanner, "the array's length");
    scanner_expect(scanner, "]");
    if (!entry->has_type || count == 0)
        scanner_fail_at(scanner, ERROR_INPUT, entry->position,
                        "an array needs a type and a length, as in 'int %s[2] = {0, 1}'",
                        entry->name);
    unsigned bytes = type_bytes(entry->type);
    Location *location = litmus_location(litmus, entry->name, entry->position);
    if (!location)
        return;
    if (location->is_initialised || location->has_type)
        scanner_fail_at(scanner, ERROR_INPUT, entry->position, "'%s' is in the initial state twice",
                        entry->name);
    if (scanner_failed(scanner) ||
        !object_resize(litmus->program, location->object,
                       MIN(count, (uint64_t)MAX_OBJECT_BYTES + 1) * bytes, entry->position,
                       scanner->error))
        return;
    *location =
        (Location){location->object,   true, entry->type, .is_array = true, .is_initialised = true,
                   .is_declared = true};
    location->object->element_bytes = location->object->declared_bytes = bytes;
    if (!scanner_accept(scanner, "="))
        return;
    scanner_expect(scanner, "{");
    for (unsigned i = 0; !scanner_failed(scanner) && !scanner_accept(scanner, "}"); i++) {
        if (i == count) {
            scanner_fail(scanner, "'%s' has only %u elements", entry->name, i);
            return;
        }
        object_set_initial(location->object, i * bytes, bytes,
                           convert(litmus, entry, read_literal(litmus, entry)));
        if (!scanner_sees(scanner, "}"))
            scanner_expect(scanner, ",");
    }
}

static void read_scalar(Litmus *litmus, Entry *entry)
{
    Scanner *scanner = &litmus->scanner;
    Location *location = litmus_location(litmus, entry->name, entry->position);
    if (!location)
        return;
    bool has_value = scanner_accept(scanner, "=");
    if (location->is_initialised || (entry->has_type && location->has_type)) {
        scanner_fail_at(scanner, ERROR_INPUT, entry->position, "'%s' is in the initial state twice",
                        entry->name);
        return;
    }
    Scanner ahead = *scanner;
    if (!entry->has_type && !has_value && scanner_accept_name(&ahead))
        scanner_fail_at(scanner, ERROR_INPUT, entry->position, "unknown type '%s'", entry->name);
    if (!entry->has_type && !has_value)
        scanner_expect(scanner, "=");
    if (entry->has_type) {
        location->has_type = location->is_declared = true;
        location->type = entry->type;
        Object *object = location->object;
        object->declared_bytes = type_bytes(entry->type);
        if (object->declared_bytes > object->bytes &&
            !object_resize(litmus->program, object, object->declared_bytes, entry->position,
                           scanner->error))
            return;
        if (type_format(entry->type) == FORMAT_FLOAT)
            object->bytes = object->element_bytes = object->declared_bytes;
    }
    if (!has_value)
        return;
    entry->has_type = location->has_type;
    entry->type = location->type;
    Literal literal = read_literal(litmus, entry);
    location->is_initialised = true;
    location->starts_as_float = literal.is_float && !location->has_type;
    object_set_initial(location->object, 0, location->object->bytes,
                       convert(litmus, entry, literal));
}

void initial_alias_read(Litmus *litmus, const char *name, Position position,
                        bool shares_virtual_address)
{
    Scanner *scanner = &litmus->scanner;
    scanner_expect(scanner, "aliases");
    Position other_position = scanner_position(scanner);
    const char *other_name = scanner_expect_name(scanner, "a location");
    const Location *other = g_hash_table_lookup(litmus->locations, other_name);
    if (!other)
        scanner_fail_at(scanner, ERROR_INPUT, other_position,
                        "'%s' must be declared before its alias", other_name);
    else if (g_hash_table_contains(litmus->locations, name))
        scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' is declared twice", name);
    else if (other->object->bytes > sizeof(uint64_t) || other->is_array)
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position, "an array cannot have an alias");
    Location *alias = scanner_failed(scanner) ? NULL : litmus_location(litmus, name, position);
    if (!alias || !other)
        return;
    alias->has_type = other->has_type;
    alias->type = other->type;
    alias->object->alias_of = other->object;
    alias->object->shares_virtual_address = shares_virtual_address;
}

static void read_declarator(Litmus *litmus, Entry entry)
{
    Scanner *scanner = &litmus->scanner;
    if (entry.has_type)
        entry.type = type_read_stars(scanner, entry.type);
    entry.position = scanner_position(scanner);
    if (entry.has_type && type_width(entry.type) == 0) {
        scanner_fail(scanner, "nothing can have the type void");
        return;
    }

    uint64_t thread = 0;
    bool has_thread = thread_prefix_accept(scanner, &thread);
    bool has_percent = scanner_accept(scanner, "%");
    bool is_bracketed = !has_thread && !has_percent && scanner_accept(scanner, "[");
    entry.name = scanner_expect_name(scanner, "a location or a register");
    if (is_bracketed)
        scanner_expect(scanner, "]");

    if (has_thread) {
        read_register(litmus, &entry, false, thread);
    } else if (has_percent) {
        entry.name = arena_printf(scanner->arena, "%%%s", entry.name);
        read_register(litmus, &entry, true, 0);
    } else if (litmus->syntax->read_annotated_location &&
               (scanner_accept(scanner, "@") || scanner_sees(scanner, "aliases"))) {
        litmus->syntax->read_annotated_location(litmus, entry.name, entry.position);
    } else if (scanner_accept(scanner, "[")) {
        read_array(litmus, &entry);
    } else {
        read_scalar(litmus, &entry);
    }
}

void initial_entry_read(Litmus *litmus)
{
    Entry entry = {0};
    entry.has_type = litmus_accept_type(litmus, &litmus->scanner, &entry.type);
    do
        read_declarator(litmus, entry);
    while (scanner_accept(&litmus->scanner, ","));
}

bool initial_state_read(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    scanner_expect(scanner, "{");
    while (!scanner_failed(scanner) && !scanner_accept(scanner, "}")) {
        if (scanner_accept(scanner, ";"))
            continue;
        initial_entry_read(litmus);
        if (!scanner_sees(scanner, "}"))
            scanner_expect(scanner, ";");
    }
    scanner_accept(scanner, ";");
    return !scanner_failed(scanner);
}
