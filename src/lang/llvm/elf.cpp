#include "lang/llvm/elf.h"

#include <llvm/Object/ELF.h>

using namespace llvm;
using namespace llvm::object;

namespace
{

template <class Layout> struct Reader {
    using Header = typename Layout::Shdr;

    const ELFFile<Layout> &elf;
    ElfFile *file;

    const char *keep(StringRef text) const
    {
        return g_string_chunk_insert_len(file->strings, text.empty() ? "" : text.data(),
                                         static_cast<gssize>(text.size()));
    }

    Error read_section(const Header &header) const
    {
        StringRef name;
        ArrayRef<uint8_t> contents;
        if (Error error = elf.getSectionName(header).moveInto(name))
            return error;
        if (header.sh_type != ELF::SHT_NOBITS) {
            if (Error error = elf.getSectionContents(header).moveInto(contents))
                return error;
        }
        ElfSection section = {
            keep(name),     header.sh_flags, header.sh_addralign,
            header.sh_size, contents.data(), g_array_new(false, false, sizeof(ElfRelocation))};
        g_array_append_val(file->sections, section);
        return Error::success();
    }

    Error read_symbols(const Header &table) const
    {
        StringRef names;
        typename Layout::SymRange symbols;
        if (Error error = elf.getStringTableForSymtab(table).moveInto(names))
            return error;
        if (Error error = elf.symbols(&table).moveInto(symbols))
            return error;
        for (const auto &entry : symbols) {
            StringRef name;
            if (Error error = entry.getName(names).moveInto(name))
                return error;
            unsigned section = entry.st_shndx < ELF::SHN_LORESERVE ? unsigned{entry.st_shndx} : 0;
            if (section >= file->sections->len || entry.st_shndx == ELF::SHN_XINDEX)
                return createError("a symbol is in no section, or there are too many sections");
            ElfSymbol symbol = {keep(name),      entry.st_value,     entry.st_size, section,
                                entry.getType(), entry.getBinding(), entry.st_other};
            g_array_append_val(file->symbols, symbol);
        }
        return Error::success();
    }

    template <class Entry>
    Error read_relocations(const Header &table, Expected<ArrayRef<Entry>> entries) const
    {
        if (!entries)
            return entries.takeError();
        for (const Entry &entry : *entries) {
            ElfRelocation relocation = {entry.r_offset,
                                        keep(elf.getRelocationTypeName(entry.getType(false))),
                                        entry.getSymbol(false), false, 0};
            if constexpr (std::is_same_v<Entry, typename Layout::Rela>) {
                relocation.has_addend = true;
                relocation.addend = entry.r_addend;
            }
            if (table.sh_info >= file->sections->len || relocation.symbol >= file->symbols->len)
                return createError("a relocation names no section or no symbol");
            g_array_append_val(g_array_index(file->sections, ElfSection, table.sh_info).relocations,
                               relocation);
        }
        return Error::success();
    }

    Error read_table(const Header &header) const
    {
        switch (header.sh_type) {
        case ELF::SHT_RELA:
            return read_relocations(header, elf.relas(header));
        case ELF::SHT_REL:
            return read_relocations(header, elf.rels(header));
        case ELF::SHT_CREL:
            return createError("its relocations are compact, which Fenceline does not read");
        default:
            return Error::success();
        }
    }

    Error read() const
    {
        ArrayRef<Header> headers;
        if (Error error = elf.sections().moveInto(headers))
            return error;
        for (const Header &header : headers) {
            if (Error error = read_section(header))
                return error;
        }
        for (const Header &header : headers) {
            if (Error error =
                    header.sh_type == ELF::SHT_SYMTAB ? read_symbols(header) : Error::success())
                return error;
        }
        for (const Header &header : headers) {
            if (Error error = file->type == ELF::ET_REL ? read_table(header) : Error::success())
                return error;
        }
        return Error::success();
    }
};

template <class Layout> Error read_as(StringRef bytes, ElfFile *file)
{
    Expected<ELFFile<Layout>> elf = ELFFile<Layout>::create(bytes);
    if (!elf)
        return elf.takeError();
    file->type = elf->getHeader().e_type;
    file->machine = elf->getHeader().e_machine;
    file->flags = elf->getHeader().e_flags;
    return Reader<Layout>{*elf, file}.read();
}

int compare_offsets(const void *left, const void *right)
{
    uint64_t first = static_cast<const ElfRelocation *>(left)->offset;
    uint64_t second = static_cast<const ElfRelocation *>(right)->offset;
    return (first > second) - (first < second);
}

} // namespace

ElfFile *elf_read(const void *bytes, size_t length, char **problem)
{
    StringRef text(static_cast<const char *>(bytes), length);
    auto [width, order] = getElfArchType(text);
    ElfFile *file = g_new0(ElfFile, 1);
    file->is_64_bit = width == ELF::ELFCLASS64;
    file->is_big_endian = order == ELF::ELFDATA2MSB;
    file->sections = g_array_new(false, false, sizeof(ElfSection));
    file->symbols = g_array_new(false, false, sizeof(ElfSymbol));
    file->strings = g_string_chunk_new(0);
    auto *read = file->is_64_bit ? (file->is_big_endian ? read_as<ELF64BE> : read_as<ELF64LE>)
                                 : (file->is_big_endian ? read_as<ELF32BE> : read_as<ELF32LE>);
    if (Error error = read(text, file)) {
        *problem = g_strdup(toString(std::move(error)).c_str());
        elf_free(file);
        return nullptr;
    }
    for (unsigned i = 0; i < file->sections->len; i++)
        g_array_sort(g_array_index(file->sections, ElfSection, i).relocations, compare_offsets);
    return file;
}

void elf_free(ElfFile *file)
{
    for (unsigned i = 0; i < file->sections->len; i++)
        g_array_unref(g_array_index(file->sections, ElfSection, i).relocations);
    g_array_unref(file->sections);
    g_array_unref(file->symbols);
    g_string_chunk_free(file->strings);
    g_free(file);
}
