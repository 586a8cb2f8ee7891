/* The symbols that code names: a litmus test's locations, the source's variables, and the read-only
 * data of compiler output. */
#include "lang/isa/symbols.h"

#include "base/limits.h"
#include "lang/isa/calls.h"
#include "lang/isa/linkage.h"
#include "syntax/asm_data.h"
#include "syntax/asm_lexer.h"

#include <string.h>

#define UNKNOWN_SYMBOL "a symbol that is not known"

enum { ABSOLUTE_ADDRESS_BITS = 31, NEAR_BYTES = 1 << 30, BEYOND_ANY_INSTRUCTION_BYTES = 16 };

static const Object *stack_guard(Machine *machine);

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

/* An address as the linker knows it. The object is NULL after a failure. */
typedef struct {
    const Object *object;
    uint64_t offset;
} Reference;

static Reference find_data(Machine *machine, const char *name, uint64_t offset, unsigned depth);

static const Expr *address_of(Machine *machine, Reference reference)
{
    if (!reference.object)
        return machine_constant(machine, 0);
    return expr_with_constant(
        OP_ADD, object_address(reference.object, machine->thread, machine_word_bits(machine)),
        reference.offset);
}

static Object *code_object(Machine *machine)
{
    return machine_add_symbol(machine, "the code", 1);
}

static Reference code_at(Machine *machine, Label label)
{
    unsigned stride = asm_file_syntax(machine->file)->instruction_bytes;
    Object *code = code_object(machine);
    if (code && stride)
        code->alignment = MAX(code->alignment, stride);
    return (Reference){code, (uint64_t)label * (stride ? stride : BEYOND_ANY_INSTRUCTION_BYTES)};
}

const Expr *machine_code_address(Machine *machine, Label label)
{
    return machine->call ? address_of(machine, code_at(machine, label))
                         : machine_pseudo_symbol(machine, "the code");
}

struct NamedLabel {
    Label label;
    /* Tells one function, or one call of it, from another. */
    Label entry;
    const NamedLabel *next;
    /* If a jump table has it as a distance, that from which it is measured. */
    const Object *base;
};

static void note_named_label(Machine *machine, Label label)
{
    for (const NamedLabel *named = machine->named_labels; named; named = named->next)
        if (named->label == label)
            return;
    NamedLabel *named = ARENA_NEW(machine->thread->arena, NamedLabel, 1);
    *named = (NamedLabel){label, asm_entry_label(machine->statement), machine->named_labels};
    machine->named_labels = named;
}

bool machine_branch_to_label_at(Machine *machine, const Expr *address)
{
    bool has_any = false;
    for (const NamedLabel *named = machine->named_labels; named; named = named->next) {
        if (named->entry != asm_entry_label(machine->statement))
            continue;
        Reference code = code_at(machine, named->label);
        const Object *base = named->base ? named->base : code.object;
        const Expr *distance = expr_binary(OP_SUB, address, address_of(machine, (Reference){base}));
        emit_branch(machine->thread, machine_position(machine),
                    expr_with_constant(OP_EQ, distance,
                                       code.offset - (named->base ? base->anchor_offset : 0)),
                    named->label);
        has_any = true;
    }
    return has_any;
}

static Reference resolve(Machine *machine, const char *name, uint64_t offset, unsigned depth)
{
    Label label;
    if (g_str_equal(name, ASM_OFFSET_TABLE))
        return (Reference){machine_add_symbol(machine, name, 1)};
    if (g_str_equal(name, "__stack_chk_guard") && !call_global(machine->call, name, 64))
        return (Reference){stack_guard(machine)};
    if (machine_knows_function(machine, name) || g_str_has_suffix(name, "__tls_get_addr")) {
        if (depth == 0)
            machine_note_function(machine, name);
        return (Reference){machine_add_symbol(machine, name, 1)};
    }
    if (!asm_find_label(machine->statement, name, &label) ||
        asm_data_at(machine->statement, asm_distance_to(machine->statement, label)).source)
        return find_data(machine, name, offset, depth);
    note_named_label(machine, label);
    return code_at(machine, label);
}

/* What the output puts at a label. */
typedef struct {
    GByteArray *bytes;
    GArray *relocations;
} Contents;

static void contents_clear(Contents *contents)
{
    g_byte_array_unref(contents->bytes);
    g_array_unref(contents->relocations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

/* The linker refuses a distance that does not fit in its entry. `base` may be NULL, for 0. */
static void assume_near(Machine *machine, const Object *target, const Object *base)
{
    const Expr *distance = expr_binary(OP_SUB, address_of(machine, (Reference){target}),
                                       address_of(machine, (Reference){base}));
    emit_instr(machine->thread, INSTR_ASSUME, machine_position(machine))->condition =
        base ? expr_with_constant(OP_ULT, expr_with_constant(OP_ADD, distance, NEAR_BYTES),
                                  2 * (uint64_t)NEAR_BYTES)
             : expr_with_constant(OP_ULT, distance, NEAR_BYTES);
}

/* A jump table's entries are distances to the code, which serve only to be added to their base
 * again. So any one layout stands for all, and in a fixed one they are numbers, which makes the
 * proof cheap. Here the base lies after the code, as it does in a program, so they are negative. */
static bool lay_out_after_code(Machine *machine, const char *name, const Object *base)
{
    Label label;
    Object *own = program_find_object(machine->call->program, base->name);
    Object *code = code_object(machine);
    if (!code || own == code || !machine->named_labels ||
        !asm_find_label(machine->statement, name, &label) || (own->anchor && own->anchor != code))
        return false;
    own->anchor = code;
    own->anchor_offset = (int64_t)own->address;
    code->alignment = MAX(code->alignment, own->alignment);
    if (machine->named_labels->label == label) {
        NamedLabel *named = ARENA_NEW(machine->thread->arena, NamedLabel, 1);
        *named = *machine->named_labels;
        named->base = base;
        machine->named_labels = named;
    }
    return true;
}

static void relocate(Machine *machine, Object *object, const AsmRelocation *entry, unsigned depth)
{
    Reference target = resolve(machine, entry->symbol, entry->addend, depth + 1);
    Reference base = entry->base ? resolve(machine, entry->base, 0, depth + 1) : (Reference){0};
    if (scanner_failed(&machine->statement->operands))
        return;
    uint64_t addend = entry->addend + target.offset - base.offset;
    if (target.object == base.object) {
        object_set_initial(object, entry->offset, entry->bytes,
                           entry->counts_words ? (uint64_t)((int64_t)addend / 4) : addend);
        return;
    }
    if (entry->counts_words)
        asm_unsupported(machine->statement, "this expression in read-only data is not supported");
    if (base.object && lay_out_after_code(machine, entry->symbol, base.object)) {
        object_set_initial(object, entry->offset, entry->bytes,
                           addend - (uint64_t)base.object->anchor_offset);
        return;
    }
    const Relocation *last = object->relocations;
    if (8 * entry->bytes < machine_word_bits(machine) &&
        !(last && last->target == target.object && last->base == base.object))
        assume_near(machine, target.object, base.object);
    add_relocation(machine, object,
                   (Relocation){entry->offset, target.object, addend, .base = base.object,
                                .bytes = entry->bytes});
}

static void fill(Machine *machine, Object *object, const Contents *contents, unsigned depth)
{
    Scanner *operands = &machine->statement->operands;
    if (contents->bytes->len == 0)
        asm_unsupported(machine->statement, "the contents of '%s' are not known", object->name);
    if (scanner_failed(operands) ||
        !object_resize(machine->call->program, object, contents->bytes->len,
                       machine_position(machine), operands->error))
        return;
    memcpy(object->initial, contents->bytes->data, contents->bytes->len);
    object->is_read_only = true;
    object->relocations = NULL;
    for (unsigned i = 0; i < contents->relocations->len; i++)
        relocate(machine, object, &g_array_index(contents->relocations, AsmRelocation, i), depth);
}

static void refuse_symbol(Machine *machine, const char *name)
{
    if (machine->call &&
        (g_str_has_prefix(name, ".L_MergedGlobals") || g_str_has_prefix(name, ".LANCHOR")))
        asm_unsupported(machine->statement,
                        "the output does not say which variables it has merged here; pass llc "
                        "-enable-global-merge=false, or gcc -fno-section-anchors");
    else
        asm_unsupported(machine->statement, "the address of '%s' is not known", name);
}

/* A static variable "x" of a function "f" is "x.0" to GCC, and "f.x" to clang. */
static Object *find_static_local(const Program *program, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || dot == name || !g_ascii_isdigit(dot[1]))
        return NULL;
    g_autofree char *suffix = g_strdup_printf(".%.*s", (int)(dot - name), name);
    Object *found = NULL;
    for (unsigned i = 0; i < program->objects->len; i++) {
        Object *object = program->objects->pdata[i];
        if (!object->is_internal || !g_str_has_suffix(object->name, suffix))
            continue;
        if (found || (object->label && !g_str_equal(object->label, name)))
            return NULL;
        found = object;
    }
    if (found)
        found->label = name;
    return found;
}

/* LLVM puts ".L" before a private name. */
static Object *find_by_name(const Program *program, const char *name)
{
    Object *object = program_find_object(program, name);
    if (!object && g_str_has_prefix(name, ".L")) {
        object = program_find_object(program, name + strlen(".L"));
        object = object && object->is_internal ? object : NULL;
    }
    object = object ? object : find_static_local(program, name);
    return object && object->is_private ? NULL : object;
}

/* GCC numbers string literals and static constants as it likes, so their contents have to tell
 * which one the source has. */
static Object *find_by_contents(const Program *program, const char *name, const Contents *contents)
{
    const GByteArray *bytes = contents->bytes;
    for (unsigned i = 0; contents->relocations->len == 0 && i < program->objects->len; i++) {
        Object *other = program->objects->pdata[i];
        if (other->is_internal && other->is_read_only && !other->relocations &&
            bytes->len >= other->bytes && memcmp(bytes->data, other->initial, other->bytes) == 0 &&
            (!other->label || g_str_equal(other->label, name))) {
            other->label = name;
            return other;
        }
    }
    return NULL;
}

/* Each call that is followed has its own copy of the code, and so of a jump table. */
static const char *name_of_copy(Machine *machine, const char *name, const Contents *contents)
{
    Label label;
    for (unsigned i = 0; i < contents->relocations->len; i++)
        if (asm_find_label(machine->statement,
                           g_array_index(contents->relocations, AsmRelocation, i).symbol, &label))
            return arena_printf(machine->call->program->arena, "%s of call %u", name,
                                asm_entry_label(machine->statement));
    return name;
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
static Object *find_symbol(Machine *machine, const char *name, unsigned depth)
{
    Call *call = machine->call;
    Object *object = find_by_name(call->program, name);
    AsmData data;
    bool is_defined = asm_file_data(machine->file, name, machine->thread->arena,
                                    machine->statement->operands.error, &data);
    /* A path that the gate does not judge, such as one that catches, may name anything. */
    if (!object && !is_defined && depth == 0 && name[0] != '.') {
        call_unsupported_if(call, machine_position(machine), NULL,
                            "the address of '%s' is not known", name);
        return machine_add_symbol(machine, UNKNOWN_SYMBOL, 1);
    }
    if (depth > MAX_NESTING || (!object && !(is_defined && data.is_read_only))) {
        refuse_symbol(machine, name);
        return NULL;
    }
    if (object)
        linkage_check_variable(machine, object, name);
    if (object && (!is_defined || call_mentions(call, object)))
        return object;
    g_auto(Contents)
        contents = {g_byte_array_new(), g_array_new(FALSE, FALSE, sizeof(AsmRelocation))};
    bool is_constant = !object || object->is_read_only;
    if (is_constant)
        (data.is_block ? asm_read_block : asm_read_data)(
            &data.contents, asm_file_syntax(machine->file), call->is_big_endian,
            machine_word_bits(machine) / 8, contents.bytes, contents.relocations);
    object = object ? object : find_by_contents(call->program, name, &contents);
    if (object)
        check_definition(machine, object, &data);
    else
        object = machine_add_symbol(machine, name_of_copy(machine, name, &contents), 1);
    if (!object || !call_first_mention(call, object))
        return object;
    object->alignment = MAX(object->alignment, data.alignment);
    if (is_constant)
        fill(machine, object, &contents, depth);
    return object;
}

static bool holds_source_variable(const Program *program, const AsmMember *member)
{
    while (member && !find_by_name(program, member->name))
        member = member->next;
    return member;
}

/* Code reaches several variables from one anchor, so the gate is told where each lies. The address
 * is then given by the variable nearest to `offset`, which mostly makes it the source's own term.
 */
static Reference find_data(Machine *machine, const char *name, uint64_t offset, unsigned depth)
{
    Program *program = machine->call->program;
    const AsmMember *members = asm_file_members(machine->file, name);
    AsmData data;
    if (!g_str_has_prefix(name, ".L") || !holds_source_variable(program, members) ||
        !asm_file_data(machine->file, name, machine->thread->arena,
                       machine->statement->operands.error, &data))
        return (Reference){find_symbol(machine, name, depth)};
    Object *anchor = data.is_read_only ? find_symbol(machine, name, depth)
                                       : machine_add_symbol(machine, name, 1);
    Reference nearest = {anchor};
    for (const AsmMember *member = members; anchor && member; member = member->next) {
        Object *object = find_by_name(program, member->name);
        if (!object || object == anchor)
            continue;
        AsmData own = data;
        own.alignment = asm_alignment_at(data.alignment, member->offset);
        check_definition(machine, object, &own);
        linkage_check_variable(machine, object, member->name);
        object->alignment = MIN(object->alignment, own.alignment);
        object->anchor = anchor;
        object->anchor_offset = (int64_t)member->offset;
        anchor->alignment = MAX(anchor->alignment, data.alignment);
        anchor->is_thread_local = object->is_thread_local;
        if (!data.is_read_only &&
            (nearest.object == anchor || offset - member->offset < offset + nearest.offset))
            nearest = (Reference){object, -member->offset};
    }
    return nearest;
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
    if (machine->call && (scanner_sees(operands, "\"") || asm_sees_coff_constant(operands)))
        return asm_elf_name(asm_file_syntax(machine->file), machine->thread->arena,
                            asm_accept_symbol(operands));
    const char *dot = scanner_accept(operands, ".") ? "." : "";
    const char *extras = operands->name_extras;
    if (machine->call)
        operands->name_extras = ".$";
    const char *name = scanner_expect_name(operands, "a symbol");
    operands->name_extras = extras;
    name = arena_printf(machine->thread->arena, "%s%s", dot, name);
    /* LLVM's second name for a definition that no other may replace. */
    if (g_pattern_match_simple(".L?*$local", name))
        return arena_strndup(machine->thread->arena, name + strlen(".L"),
                             strlen(name) - strlen(".L$local"));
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

static const Expr *named_address(Machine *machine, const char *name, uint64_t offset,
                                 bool is_thread_local)
{
    Reference reference = machine->call ? resolve(machine, name, offset, 0) : (Reference){0};
    if (!machine->call)
        refuse_symbol(machine, name);
    if (reference.object && reference.object->is_thread_local != is_thread_local &&
        !g_str_equal(reference.object->name, UNKNOWN_SYMBOL))
        asm_unsupported(
            machine->statement,
            "'%s' is thread-local in the %s only, or its way of finding it is not known", name,
            is_thread_local ? "output" : "source");
    reference.offset += offset;
    return address_of(machine, reference);
}

const Expr *machine_symbol(Machine *machine, const char *name, uint64_t offset)
{
    return named_address(machine, name, offset, false);
}

const Expr *machine_thread_local(Machine *machine, const char *name, uint64_t offset)
{
    return g_str_equal(name, "_TLS_MODULE_BASE_") ? machine_tls_block(machine)
                                                  : named_address(machine, name, offset, true);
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

static const Object *linked_word(Machine *machine, const Object *target, const Object *base)
{
    unsigned bytes = machine_word_bits(machine) / 8;
    Object *word = machine_add_symbol(machine,
                                      arena_printf(machine->call->program->arena,
                                                   "the table's entry for %s%s%s", target->name,
                                                   base ? " from " : "", base ? base->name : ""),
                                      bytes);
    if (word && !word->relocations) {
        add_relocation(machine, word, (Relocation){0, target, .base = base});
        word->alignment = bytes;
        word->is_read_only = true;
    }
    return word;
}

static const Object *symbol_alone(Machine *machine, const Expr *address)
{
    if (address->op == OP_ADD && address->operands[1]->value == 0)
        address = address->operands[0];
    if (!machine->call)
        asm_unsupported(machine->statement, "a litmus test has no global offset table");
    else if (address->op != OP_SYMBOL)
        asm_unsupported(machine->statement, "an entry of the global offset table has no offset");
    return scanner_failed(&machine->statement->operands)
               ? NULL
               : program_object_at(machine->call->program, (uint64_t)address->value);
}

const Expr *machine_linked_word(Machine *machine, const Expr *target, const Expr *base)
{
    const Object *from = base ? symbol_alone(machine, base) : NULL;
    const Object *to = symbol_alone(machine, target);
    return address_of(machine, (Reference){to ? linked_word(machine, to, from) : NULL});
}

const Expr *machine_constant_word(Machine *machine, const char *name, const Expr *target,
                                  uint64_t addend)
{
    const Object *to = target ? symbol_alone(machine, target) : NULL;
    Object *word = machine_add_symbol(machine, name, machine_word_bits(machine) / 8);
    if (word && !word->is_read_only) {
        word->is_read_only = true;
        word->alignment = word->bytes;
        if (to)
            add_relocation(machine, word, (Relocation){0, to, addend});
        else
            object_set_initial(word, 0, word->bytes, addend);
    }
    return address_of(machine, (Reference){word});
}

const Expr *machine_table_entry(Machine *machine, const Expr *address)
{
    return machine_linked_word(machine, address, NULL);
}

const Expr *machine_linked_pair(Machine *machine, const Expr *first, const Expr *second)
{
    const Object *targets[] = {symbol_alone(machine, first), symbol_alone(machine, second)};
    if (!targets[0] || !targets[1])
        return machine_constant(machine, 0);
    unsigned bytes = machine_word_bits(machine) / 8;
    Object *pair = machine_add_symbol(machine,
                                      arena_printf(machine->call->program->arena,
                                                   "the table's entries for %s and %s",
                                                   targets[0]->name, targets[1]->name),
                                      2 * bytes);
    if (pair && !pair->relocations) {
        add_relocation(machine, pair, (Relocation){0, targets[0]});
        add_relocation(machine, pair, (Relocation){bytes, targets[1]});
        pair->alignment = bytes;
        pair->is_read_only = true;
    }
    return address_of(machine, (Reference){pair});
}

static const Object *stack_guard(Machine *machine)
{
    const Object *value = machine_add_symbol(machine, STACK_GUARD_NAME, 1);
    return value ? linked_word(machine, value, NULL) : NULL;
}

const Expr *machine_stack_guard(Machine *machine)
{
    return address_of(machine, (Reference){stack_guard(machine)});
}

void machine_assume_absolute(Machine *machine, const Expr *address)
{
    const Expr *symbol = address;
    while (symbol->op == OP_ADD)
        symbol = symbol->operands[0];
    if (symbol->op == OP_SYMBOL && symbol->width > 32)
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
