/* The functions of an object file as text, with labels for targets and symbols for relocations. */
#include "gate/driver/object/disassembly.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

/* One instruction that is being written. */
typedef struct {
    Disassembly *disassembly;
    unsigned section;
    const ElfSymbol *function;
    const Instruction *instruction;
    /* NULL at the end of the section. */
    const Instruction *next;
    uint64_t end;
    GString *text;
    /* The text stands for the next instruction too. */
    bool takes_next;
} Line;

/* Where " 0x14 <f+0x14>" starts, without its blank; or -1. */
static ssize_t find_target(const char *text, uint64_t *target)
{
    for (const char *at = text; (at = strstr(at, "0x")); at++) {
        char *end;
        *target = g_ascii_strtoull(at, &end, 16);
        if (g_str_has_prefix(end, " <"))
            return at - text;
    }
    return -1;
}

static bool replace_target(Line *line, const char *operand)
{
    uint64_t target;
    ssize_t start = find_target(line->text->str, &target);
    if (start >= 0)
        g_string_append(g_string_truncate(line->text, (size_t)start), operand);
    return start >= 0;
}

/* Fails unless the two probes' texts differ in one number alone. */
static bool replace_number(Line *line, const char *operand)
{
    const char *first = line->instruction->texts[0], *second = line->instruction->texts[1];
    size_t start = 0;
    while (first[start] && first[start] == second[start])
        start++;
    while (start && g_ascii_isdigit(first[start - 1]))
        start--;
    size_t end = start + strspn(first + start, G_CSET_DIGITS);
    if (end == start || g_str_equal(first, second) ||
        !g_str_equal(first + end, second + start + strspn(second + start, G_CSET_DIGITS)))
        return false;
    start -= start && first[start - 1] == '#';
    g_string_printf(line->text, "%.*s%s%s", (int)start, first, operand, first + end);
    return true;
}

static bool replace_call_pair(Line *line, const char *callee)
{
    static const char *const forms[][3] = {{"auipc ra, 0", "jalr ra", "call"},
                                           {"auipc t1, 0", "jr t1", "tail"}};
    const char *next = line->next ? line->next->texts[0] : NULL;
    for (size_t i = 0; next && i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *jump = g_strchomp(g_strndup(next, strcspn(next, "<")));
        if (g_str_equal(line->text->str, forms[i][0]) && g_str_equal(jump, forms[i][1])) {
            g_string_printf(line->text, "%s %s", forms[i][2], callee);
            return line->takes_next = true;
        }
    }
    return false;
}

static bool apply_relocation(Line *line, const ElfRelocation *relocation, const RelocationRow *row)
{
    Disassembly *disassembly = line->disassembly;
    int64_t addend =
        relocation_addend(disassembly_section(disassembly, line->section), relocation, row->bytes);
    uint64_t target = 0;
    bool has_target = find_target(line->text->str, &target) >= 0;
    /* An addend that is in the instruction shows as the distance to the printed target. */
    if (row->kind == RELOCATION_TARGET && !relocation->has_addend)
        addend = (int64_t)(target - relocation->offset);
    if (row->kind == RELOCATION_FROM_END)
        addend = (int64_t)((uint64_t)addend + line->end - relocation->offset);
    bool is_exact = row->kind == RELOCATION_FROM_END && !g_str_has_prefix(line->text->str, "lea");
    const char *place =
        relocated_place(disassembly, relocation, row->kind == RELOCATION_DISTANCE ? 0 : addend,
                        line->function, is_exact);
    if (row->kind == RELOCATION_DISTANCE)
        place = arena_printf(
            disassembly->arena, "%s-%s", place,
            label_at(disassembly, line->section, relocation->offset - (uint64_t)addend));
    g_autofree char *operand = g_strconcat(row->before, place, row->after, NULL);
    switch (row->kind) {
    case RELOCATION_TARGET:
        return replace_target(line, operand);
    case RELOCATION_FROM_END:
        return has_target ? replace_target(line, operand)
                          : line->instruction->has_noted_place && replace_number(line, operand);
    case RELOCATION_NUMBER:
    case RELOCATION_DISTANCE:
        return replace_number(line, operand);
    case RELOCATION_CALL_PAIR:
        return replace_call_pair(line, operand);
    case RELOCATION_MARK:
        g_string_append_printf(line->text, ", %s", operand);
        return true;
    default:
        return false;
    }
}

/* The assembler has resolved a reference within the section. */
static void name_local_place(Line *line)
{
    const Instruction *instruction = line->instruction;
    uint64_t target;
    const char *base = strstr(line->text->str, "(%rip)");
    if (find_target(line->text->str, &target) >= 0) {
        replace_target(line, code_place(line->disassembly, line->section, target, line->function));
    } else if (instruction->has_noted_place && base) {
        const char *start = base;
        while (start > line->text->str && (g_ascii_isdigit(start[-1]) || start[-1] == '-'))
            start--;
        ssize_t position = start - line->text->str;
        g_string_erase(line->text, position, base - start);
        g_string_insert(
            line->text, position,
            code_place(line->disassembly, line->section, instruction->noted_place, NULL));
    } else if (instruction->has_noted_place) {
        g_string_assign(line->text, "unsupported_literal_pool");
    }
}

static void spell_instruction(Line *line)
{
    const ElfSection *section = disassembly_section(line->disassembly, line->section);
    bool is_relocated = false;
    for (unsigned i = first_relocation_from(section, line->instruction->offset);
         i < section->relocations->len; i++) {
        const ElfRelocation *relocation = &g_array_index(section->relocations, ElfRelocation, i);
        const RelocationRow *row = relocation_row(line->disassembly->machine, relocation);
        if (relocation->offset >= line->end)
            break;
        if (row && row->kind == RELOCATION_IGNORED)
            continue;
        if (is_relocated || !row || row->kind == RELOCATION_DATA ||
            !apply_relocation(line, relocation, row)) {
            g_string_printf(line->text, "unsupported_relocation.%s", relocation->type);
            return;
        }
        is_relocated = true;
    }
    if (!is_relocated)
        name_local_place(line);
}

static bool is_all_zero(const ElfSection *section, uint64_t begin, uint64_t end)
{
    while (begin < end && section->contents[begin] == 0)
        begin++;
    return begin == end;
}

static int compare_offset(const void *instruction, const void *offset)
{
    uint64_t own = ((const Instruction *)instruction)->offset, wanted = *(const uint64_t *)offset;
    return (own > wanted) - (own < wanted);
}

/* A symbol that was given no size runs up to the next. */
static uint64_t function_end(const Disassembly *disassembly, const ElfSymbol *function)
{
    const GPtrArray *symbols = disassembly->symbols->pdata[function->section];
    uint64_t start = symbol_offset(disassembly, function);
    for (unsigned i = 0; !function->size && i < symbols->len; i++) {
        if (symbol_offset(disassembly, symbols->pdata[i]) > start)
            return symbol_offset(disassembly, symbols->pdata[i]);
    }
    return function->size ? start + function->size : UINT64_MAX;
}

/* Zeros that are no instruction open PowerPC's traceback table, which is data. */
static void write_body(Disassembly *disassembly, const ElfSymbol *part, const ElfSymbol *function)
{
    const ElfSection *section = disassembly_section(disassembly, part->section);
    GArray *instructions = disassembly->instructions->pdata[part->section];
    uint64_t start = symbol_offset(disassembly, part);
    uint64_t end = MIN(function_end(disassembly, part), section->size);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned i;
    if (!g_array_binary_search(instructions, &start, compare_offset, &i))
        return;
    for (; i < instructions->len && g_array_index(instructions, Instruction, i).offset < end; i++) {
        const Instruction *instruction = &g_array_index(instructions, Instruction, i);
        const Instruction *next = i + 1 < instructions->len ? instruction + 1 : NULL;
        Line line = {disassembly, part->section,
                     function,    instruction,
                     next,        next ? MIN(next->offset, section->size) : section->size,
                     text};
        const char *label = g_tree_lookup(disassembly->labels->pdata[part->section],
                                          GSIZE_TO_POINTER(instruction->offset));
        if (label)
            g_string_append_printf(disassembly->text, "%s:\n", label);
        bool is_decoded = instruction->texts[0] && instruction->texts[1];
        if (!is_decoded && is_all_zero(section, instruction->offset, line.end)) {
            g_string_append(disassembly->text, "\t.long 0\n");
            return;
        }
        g_string_assign(text, is_decoded ? instruction->texts[0] : "undecodable_bytes");
        if (is_decoded)
            spell_instruction(&line);
        g_string_append_printf(disassembly->text, "\t%s\n", text->str);
        i += line.takes_next;
    }
}

static void write_cold_part(Disassembly *disassembly, const ElfSymbol *function)
{
    const GArray *symbols = disassembly->file->symbols;
    size_t length = strlen(function->name);
    for (unsigned i = 0; i < symbols->len; i++) {
        const ElfSymbol *part = &g_array_index(symbols, ElfSymbol, i);
        if (part->type == STT_FUNC && part->section &&
            !strncmp(part->name, function->name, length) &&
            g_str_equal(part->name + length, ".cold"))
            write_body(disassembly, part, function);
    }
}

static void write_entry(Disassembly *disassembly, const ElfSymbol *function, const char *name)
{
    GString *text = disassembly->text;
    unsigned machine = disassembly->file->machine;
    if (machine == EM_ARM)
        g_string_append(text, function->value & 1 ? "\t.thumb\n" : "\t.arm\n");
    g_string_append_printf(text, "\t.globl %s\n%s:\n", name, name);
    unsigned entry = function->other >> STO_PPC64_LOCAL_BIT;
    if (machine == EM_PPC64 && entry)
        g_string_append_printf(text, "\t.localentry %s, %u\n", name,
                               entry == 1 ? 1 : PPC64_LOCAL_ENTRY_OFFSET(function->other));
}

void disassemble_functions(Disassembly *disassembly, unsigned section)
{
    const GPtrArray *symbols = disassembly->symbols->pdata[section];
    for (unsigned i = 0; i < symbols->len; i++) {
        const ElfSymbol *function = symbols->pdata[i];
        const char *name = symbol_spelled(disassembly, function);
        if (is_cold_part(function))
            continue;
        write_entry(disassembly, function, name);
        write_body(disassembly, function, function);
        write_cold_part(disassembly, function);
        g_string_append_printf(disassembly->text, "\t.size %s, .-%s\n", name, name);
    }
}
