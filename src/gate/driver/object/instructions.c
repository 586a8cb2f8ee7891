/* The text of each instruction, from LLVM's disassembler. */
#include "gate/driver/object/disassembly.h"
#include "gate/driver/tool.h"

#include <elf.h>
#include <string.h>

/* The time allowed is meant for one function, and the file may hold thousands. */
enum { LEAST_SECONDS = 60 };

bool section_holds_code(const ElfSection *section)
{
    return section->flags & SHF_EXECINSTR && section->contents && section->size > 0;
}

static bool takes_probe(const RelocationRow *row)
{
    return row && (row->kind == RELOCATION_NUMBER || row->kind == RELOCATION_FROM_END ||
                   row->kind == RELOCATION_DISTANCE);
}

/* A relocated number is 0 in the file, and the disassembler then often prints none, or another
 * mnemonic. The two values that are put there show which operand it is. */
static GBytes *with_probes(const Disassembly *disassembly, GBytes *original, unsigned probe)
{
    size_t length;
    const uint8_t *start = g_bytes_get_data(original, &length);
    uint8_t *copy = g_memdup2(start, length);
    for (unsigned i = 0; i < disassembly->file->sections->len; i++) {
        const ElfSection *section = disassembly_section(disassembly, i);
        for (unsigned j = 0; section_holds_code(section) && j < section->relocations->len; j++) {
            const ElfRelocation *entry = &g_array_index(section->relocations, ElfRelocation, j);
            const RelocationRow *row = relocation_row(disassembly->machine, entry);
            if (!takes_probe(row) || entry->offset > section->size ||
                row->bytes > section->size - entry->offset)
                continue;
            uint8_t *word = copy + (section->contents - start) + entry->offset;
            unsigned bit = row->bit + probe;
            if (!entry->has_addend)
                memset(word, 0, row->bytes);
            word[disassembly->file->is_big_endian ? row->bytes - 1 - bit / 8 : bit / 8] |=
                (uint8_t)(1U << bit % 8);
        }
    }
    return g_bytes_new_take(copy, length);
}

static const char *read_text(Disassembly *disassembly, char *text, Instruction *instruction)
{
    char *comment = strstr(g_strdelimit(text, "\t", ' '), disassembly->machine->comment);
    if (comment) {
        char *end;
        instruction->noted_place =
            g_ascii_strtoull(comment + strlen(disassembly->machine->comment), &end, 16);
        instruction->has_noted_place = g_str_has_prefix(end, " <");
        *comment = '\0';
    }
    g_strstrip(text);
    return *text == '.' || *text == '<' ? NULL : arena_strdup(disassembly->arena, text);
}

/* Sections of one name are told apart by their order. */
static GArray *next_section(const Disassembly *disassembly, const char *heading, unsigned *index)
{
    while (++*index < disassembly->file->sections->len) {
        const ElfSection *section = disassembly_section(disassembly, *index);
        g_autofree char *own = g_strconcat("Disassembly of section ", section->name, ":", NULL);
        if (section_holds_code(section) && g_str_equal(own, heading))
            return disassembly->instructions->pdata[*index];
    }
    return NULL;
}

/* An instruction's line is "OFFSET: \tTEXT". */
static bool read_listing(Disassembly *disassembly, const char *listing, unsigned probe)
{
    GArray *instructions = NULL;
    unsigned section = 0, count = 0;
    for (const char *at = listing; *at; at += strcspn(at, "\n"), at += *at == '\n') {
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        char *end;
        Instruction read = {g_ascii_strtoull(line, &end, 16)};
        if (g_str_has_prefix(line, "Disassembly of section ")) {
            instructions = next_section(disassembly, line, &section);
            count = 0;
        } else if (instructions && end != line && *end == ':' && strchr(end, '\t')) {
            const char *text = read_text(disassembly, strchr(end, '\t'), &read);
            if (probe == 0)
                g_array_append_val(instructions, read);
            Instruction *instruction = &g_array_index(instructions, Instruction, count);
            if (count++ == instructions->len || instruction->offset != read.offset)
                return false;
            instruction->texts[probe] = text;
        }
    }
    return true;
}

bool decode_instructions(Disassembly *disassembly, const Source *object, double timeout_seconds,
                         GError **error)
{
    g_autofree char *folder = g_path_get_dirname(FENCELINE_LLVM_MC);
    g_autofree char *program = g_build_filename(folder, "llvm-objdump", NULL);
    const char *const words[] = {program,
                                 "--disassemble",
                                 "--disassemble-zeroes",
                                 "--no-show-raw-insn",
                                 "--no-print-imm-hex",
                                 NULL};
    g_autoptr(Tool) disassembler = tool_from_words(words, NULL, error);
    for (unsigned probe = 0; disassembler && probe < PROBE_COUNT; probe++) {
        g_autoptr(GBytes) contents = with_probes(disassembly, object->bytes, probe);
        ToolJob job = {.path = object->path,
                       .contents = contents,
                       .input_suffix = ".o",
                       .output_name = "the disassembly",
                       .timeout_seconds = MAX(timeout_seconds, LEAST_SECONDS)};
        g_autoptr(ToolRun) run = tool_run(disassembler, &job, error);
        if (!run)
            return false;
        if (!run->output) {
            g_autofree char *complaint = tool_run_complaint(disassembler, run);
            return fail_in(error, ERROR_INPUT, object->path, "cannot disassemble it: %s",
                           complaint);
        }
        if (!read_listing(disassembly, run->output->text, probe))
            return fail_in(error, ERROR_INPUT, object->path,
                           "a relocation changes the length of an instruction");
    }
    return disassembler != NULL;
}
