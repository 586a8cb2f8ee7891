/* The file as a whole: what is refused, its sections, and its data. */
#include "gate/driver/object/disassembly.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

/* By the bytes that it starts with. NULL for text and for ELF. */
static const char *foreign_format(const Source *source)
{
    static const char *const formats[][2] = {{"\xcf\xfa\xed\xfe", "a Mach-O file"},
                                             {"\x64\x86", "a COFF file"},
                                             {"\x64\xaa", "a COFF file"},
                                             {"!<arch>\n", "an archive"}};
    size_t length = 0;
    const char *bytes = g_bytes_get_data(source->bytes, &length);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (length >= strlen(formats[i][0]) && !memcmp(bytes, formats[i][0], strlen(formats[i][0])))
            return formats[i][1];
    }
    return NULL;
}

bool is_object_file(const Source *source)
{
    size_t length = 0;
    const char *bytes = g_bytes_get_data(source->bytes, &length);
    return (length >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG)) || foreign_format(source);
}

/* A distance in data is an entry of a jump table, which counts from the table's label. */
static unsigned write_relocated_datum(Disassembly *disassembly, const ElfSection *section,
                                      const ElfRelocation *relocation, const char *table,
                                      uint64_t table_offset)
{
    const RelocationRow *row = relocation_row(disassembly->machine, relocation);
    if (!row || !(row->is_address || (row->is_distance && table))) {
        g_string_append_printf(disassembly->text, "\t.long unsupported_relocation.%s\n",
                               relocation->type);
        return sizeof(uint32_t);
    }
    uint64_t addend = (uint64_t)relocation_addend(section, relocation, row->bytes) -
                      (row->is_distance ? relocation->offset - table_offset : 0);
    g_string_append_printf(disassembly->text, "\t%s %s%s%s\n", row->bytes == 8 ? ".quad" : ".long",
                           relocated_place(disassembly, relocation, (int64_t)addend, NULL, true),
                           row->is_distance ? "-" : "", row->is_distance ? table : "");
    return row->bytes;
}

/* Only a constant's contents count. */
static bool is_constant(const ElfSection *section)
{
    return section->contents &&
           (!(section->flags & SHF_WRITE) || g_str_equal(section->name, ".toc") ||
            g_str_has_prefix(section->name, ".data.rel.ro"));
}

static void write_contents(Disassembly *disassembly, const ElfSection *section, const char *label,
                           uint64_t begin, uint64_t end)
{
    enum { BYTES_PER_LINE = 32 };
    GString *text = disassembly->text;
    if (!is_constant(section) && begin < end)
        g_string_append_printf(text, "\t.zero %" PRIu64 "\n", end - begin);
    for (uint64_t at = begin; is_constant(section) && at < end;) {
        unsigned index = first_relocation_from(section, at);
        const ElfRelocation *relocation =
            index < section->relocations->len
                ? &g_array_index(section->relocations, ElfRelocation, index)
                : NULL;
        if (relocation && relocation->offset == at) {
            at += write_relocated_datum(disassembly, section, relocation, label, begin);
            continue;
        }
        uint64_t stop = MIN(MIN(end, at + BYTES_PER_LINE), relocation ? relocation->offset : end);
        for (const char *opening = "\t.byte "; at < stop; opening = ",")
            g_string_append_printf(text, "%s%u", opening, section->contents[at++]);
        g_string_append_c(text, '\n');
    }
}

/* After an anchor, the distance from it gives the alignment, and padding would end its block. */
static void write_label(Disassembly *disassembly, const ElfSection *section, const char *label,
                        uint64_t offset, bool follows_anchor)
{
    uint64_t bits = MAX(section->alignment, 1) | offset;
    if (!follows_anchor)
        g_string_append_printf(disassembly->text, "\t.p2align %d\n", g_bit_nth_lsf(bits, -1));
    g_string_append_printf(disassembly->text, "%s:\n", label);
}

static void write_data(Disassembly *disassembly, unsigned index)
{
    const ElfSection *section = disassembly_section(disassembly, index);
    const GPtrArray *symbols = disassembly->symbols->pdata[index];
    GTree *labels = disassembly->labels->pdata[index];
    const char *last = NULL;
    const char *first = g_tree_lookup(labels, GSIZE_TO_POINTER(0));
    bool has_anchor = first && g_str_has_prefix(first, ".LANCHOR");
    unsigned next = 0;
    for (uint64_t at = 0, end; at < section->size; at = end) {
        const char *label = g_tree_lookup(labels, GSIZE_TO_POINTER(at));
        if (has_anchor && at == 0)
            g_string_append_printf(disassembly->text, "\t.p2align %d\n\t.set %s,. + 0\n",
                                   g_bit_nth_lsf(MAX(section->alignment, 1), -1), label);
        else if (label)
            write_label(disassembly, section, last = label, at, has_anchor);
        for (; next < symbols->len && ((ElfSymbol *)symbols->pdata[next])->value <= at; next++)
            write_label(disassembly, section,
                        last = symbol_spelled(disassembly, symbols->pdata[next]), at, has_anchor);
        GTreeNode *later = g_tree_upper_bound(labels, GSIZE_TO_POINTER(at));
        end = MIN(section->size, later ? GPOINTER_TO_SIZE(g_tree_node_key(later)) : UINT64_MAX);
        if (next < symbols->len)
            end = MIN(end, ((ElfSymbol *)symbols->pdata[next])->value);
        write_contents(disassembly, section, last, at, end);
    }
}

static void write_sections(Disassembly *disassembly)
{
    GString *text = g_string_truncate(disassembly->text, 0);
    if (!g_strcmp0(object_abi(disassembly->file), "elfv2"))
        g_string_append(text, "\t.abiversion 2\n");
    for (unsigned i = 0; i < disassembly->file->sections->len; i++) {
        const ElfSection *section = disassembly_section(disassembly, i);
        const GPtrArray *symbols = disassembly->symbols->pdata[i];
        if (section_holds_code(section)) {
            g_string_append(text, "\t.text\n");
            disassemble_functions(disassembly, i);
        } else if (section->flags & SHF_ALLOC &&
                   (symbols->len || g_tree_nnodes(disassembly->labels->pdata[i]))) {
            g_string_append_printf(text, "\t.section %s.%u\n",
                                   section->flags & SHF_TLS ? ".tdata"
                                   : is_constant(section)   ? ".rodata"
                                                            : ".data",
                                   i);
            write_data(disassembly, i);
        }
    }
}

static int compare_offsets(const void *left, const void *right)
{
    return (GPOINTER_TO_SIZE(left) > GPOINTER_TO_SIZE(right)) -
           (GPOINTER_TO_SIZE(left) < GPOINTER_TO_SIZE(right));
}

static Source *disassemble(const ElfFile *file, const ObjectMachine *machine, const Source *object,
                           double timeout_seconds, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) instructions =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) symbols =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < file->sections->len; i++) {
        g_ptr_array_add(instructions, g_array_new(false, false, sizeof(Instruction)));
        g_ptr_array_add(symbols, g_ptr_array_new());
        g_ptr_array_add(labels, g_tree_new(compare_offsets));
    }
    Disassembly disassembly = {file, machine, arena, instructions, symbols, labels, text};
    if (!decode_instructions(&disassembly, object, timeout_seconds, error))
        return NULL;
    index_symbols(&disassembly);
    /* The first writing finds the labels that code needs, and the second those that the tables at
     * those labels need. */
    for (unsigned pass = 0; pass < 3; pass++)
        write_sections(&disassembly);
    g_autofree char *name = g_strconcat(object->path, " (disassembled)", NULL);
    return source_from_text(name, text->str);
}

static const char *why_unreadable(const ElfFile *file)
{
    if (file->type != ET_REL)
        return "it is linked already, so its references have lost their names";
    if (!object_machine_of(file))
        return "the gate reads the object files of its processors only";
    for (unsigned i = 0; i < file->sections->len; i++) {
        if (g_str_equal(g_array_index(file->sections, ElfSection, i).name, ".opd"))
            return "it follows PowerPC's ELFv1 ABI, whose symbols name descriptors";
    }
    return NULL;
}

Source *object_disassemble(const Source *object, double timeout_seconds, ObjectFacts *facts,
                           GError **error)
{
    if (foreign_format(object)) {
        fail_in(error, ERROR_INPUT, object->path, "it is %s; give assembly or one ELF object file",
                foreign_format(object));
        return NULL;
    }
    size_t length = 0;
    const void *bytes = g_bytes_get_data(object->bytes, &length);
    g_autofree char *problem = NULL;
    g_autoptr(ElfFile) file = elf_read(bytes, length, &problem);
    if (!file || why_unreadable(file)) {
        fail_in(error, ERROR_INPUT, object->path, "cannot read this ELF file: %s; give assembly",
                file ? why_unreadable(file) : problem);
        return NULL;
    }
    const ObjectMachine *machine = object_machine_of(file);
    *facts = (ObjectFacts){machine->triple, object_abi(file)};
    return disassemble(file, machine, object, timeout_seconds, error);
}
