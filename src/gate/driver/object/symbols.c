/* Names for the places that an object file gives only as a section and an offset. */
#include "gate/driver/object/disassembly.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

uint64_t symbol_offset(const Disassembly *disassembly, const ElfSymbol *symbol)
{
    bool may_be_thumb = disassembly->file->machine == EM_ARM && symbol->type == STT_FUNC;
    return symbol->value & ~(uint64_t)may_be_thumb;
}

bool is_cold_part(const ElfSymbol *symbol)
{
    return g_str_has_suffix(symbol->name, ".cold");
}

/* In code, a local symbol without a type is a mere label. A '$' opens a mapping symbol. RISC-V
 * keeps GCC's anchors, which are read as places in their sections. */
static bool names_something(const Disassembly *disassembly, const ElfSymbol *symbol)
{
    if (!symbol->section || !*symbol->name || *symbol->name == '$' || symbol->type == STT_SECTION ||
        g_str_has_prefix(symbol->name, ".LANCHOR"))
        return false;
    return !section_holds_code(disassembly_section(disassembly, symbol->section)) ||
           symbol->type == STT_FUNC || (symbol->type == STT_NOTYPE && symbol->binding != STB_LOCAL);
}

static int compare_values(const void *left, const void *right)
{
    uint64_t first = (*(const ElfSymbol *const *)left)->value;
    uint64_t second = (*(const ElfSymbol *const *)right)->value;
    return (first > second) - (first < second);
}

void index_symbols(Disassembly *disassembly)
{
    const GArray *all = disassembly->file->symbols;
    for (unsigned i = 0; i < all->len; i++) {
        ElfSymbol *symbol = &g_array_index(all, ElfSymbol, i);
        if (names_something(disassembly, symbol))
            g_ptr_array_add(disassembly->symbols->pdata[symbol->section], symbol);
    }
    for (unsigned i = 0; i < disassembly->symbols->len; i++)
        g_ptr_array_sort(disassembly->symbols->pdata[i], compare_values);
}

const char *symbol_spelled(Disassembly *disassembly, const ElfSymbol *symbol)
{
    const char *name = symbol->name;
    if (!name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$")])
        return name;
    g_autofree char *escaped = g_strescape(name, NULL);
    return arena_printf(disassembly->arena, "\"%s\"", escaped);
}

static const char *define_label(Disassembly *disassembly, const char *prefix, unsigned section,
                                uint64_t offset)
{
    GTree *labels = disassembly->labels->pdata[section];
    const char *label = g_tree_lookup(labels, GSIZE_TO_POINTER(offset));
    if (!label) {
        label = arena_printf(disassembly->arena, "%s%u_%" PRIx64, prefix, section, offset);
        g_tree_insert(labels, GSIZE_TO_POINTER(offset), (char *)label);
    }
    return label;
}

const char *label_at(Disassembly *disassembly, unsigned section, uint64_t offset)
{
    return define_label(disassembly, ".L", section, offset);
}

/* The last that starts at or before the offset; or NULL. */
static const ElfSymbol *symbol_before(const Disassembly *disassembly, unsigned section,
                                      uint64_t offset)
{
    const GPtrArray *symbols = disassembly->symbols->pdata[section];
    unsigned low = 0;
    for (unsigned high = symbols->len; low < high;) {
        unsigned middle = (low + high) / 2;
        if (symbol_offset(disassembly, symbols->pdata[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? symbols->pdata[low - 1] : NULL;
}

const char *code_place(Disassembly *disassembly, unsigned section, uint64_t offset,
                       const ElfSymbol *within)
{
    const ElfSymbol *function = symbol_before(disassembly, section, offset);
    uint64_t start = function ? symbol_offset(disassembly, function) : 0;
    bool is_own =
        within && within->section == section && symbol_offset(disassembly, within) == start;
    return function && start == offset && !is_own && !is_cold_part(function)
               ? symbol_spelled(disassembly, function)
               : label_at(disassembly, section, offset);
}

static const char *with_addend(Disassembly *disassembly, const char *name, int64_t addend)
{
    return addend ? arena_printf(disassembly->arena, "%s%+" PRId64, name, addend) : name;
}

/* An assembler turns a reference to a static variable into one to its section. From there the code
 * may reach the variable's neighbours too, as it does from one of GCC's section anchors. So the
 * reference goes back to a variable only if no other can be meant. */
static const char *data_place(Disassembly *disassembly, unsigned index, int64_t offset,
                              bool is_exact)
{
    const ElfSection *section = disassembly_section(disassembly, index);
    const GPtrArray *symbols = disassembly->symbols->pdata[index];
    const ElfSymbol *symbol = symbol_before(disassembly, index, (uint64_t)MAX(offset, 0));
    bool is_inside = offset >= 0 && (uint64_t)offset < section->size;
    bool is_covered =
        symbol && is_inside && (uint64_t)offset - symbol->value < MAX(symbol->size, 1);
    bool is_alone = symbol && symbols->len == 1 && symbol->size == section->size;
    if (is_alone || (is_covered && (is_exact || section->flags & SHF_MERGE)))
        return with_addend(disassembly, symbol_spelled(disassembly, symbol),
                           (int64_t)((uint64_t)offset - symbol->value));
    bool is_constant = !(section->flags & SHF_WRITE) || g_str_equal(section->name, ".toc");
    if (is_inside && is_constant && !is_covered && (is_exact || symbols->len == 0))
        return label_at(disassembly, index, (uint64_t)offset);
    return with_addend(disassembly, define_label(disassembly, ".LANCHOR", index, 0), offset);
}

const char *relocated_place(Disassembly *disassembly, const ElfRelocation *relocation,
                            int64_t addend, const ElfSymbol *within, bool is_exact)
{
    const ElfSymbol *symbol =
        &g_array_index(disassembly->file->symbols, ElfSymbol, relocation->symbol);
    if (!symbol->section || names_something(disassembly, symbol))
        return with_addend(disassembly, symbol_spelled(disassembly, symbol), addend);
    uint64_t offset = symbol->value + (uint64_t)addend;
    if (!section_holds_code(disassembly_section(disassembly, symbol->section)))
        return data_place(disassembly, symbol->section, (int64_t)offset,
                          is_exact && !g_str_has_prefix(symbol->name, ".LANCHOR"));
    return symbol->type == STT_SECTION ? code_place(disassembly, symbol->section, offset, within)
                                       : label_at(disassembly, symbol->section, offset);
}

unsigned first_relocation_from(const ElfSection *section, uint64_t offset)
{
    unsigned low = 0;
    for (unsigned high = section->relocations->len; low < high;) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(section->relocations, ElfRelocation, middle).offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The machines that keep an addend in place are 32-bit and little-endian. */
int64_t relocation_addend(const ElfSection *section, const ElfRelocation *relocation,
                          unsigned bytes)
{
    int32_t word = 0;
    if (relocation->has_addend || bytes != sizeof word || !section->contents ||
        section->size - relocation->offset < bytes)
        return relocation->addend;
    memcpy(&word, section->contents + relocation->offset, sizeof word);
    return GINT32_FROM_LE(word);
}
