#include "syntax/asm_data.h"
#include "syntax/asm_index.h"
#include "syntax/asm_lexer.h"

#include <string.h>

enum { LARGEST_ALIGNMENT_POWER = 16 };

/* Nothing but the compiler's own code can name an entry of a constant pool, wherever it is put. */
static bool is_read_only(const char *section, const char *label)
{
    static const char *const prefixes[] = {".rodata", ".srodata",       ".data.rel.ro",  ".toc",
                                           "__TEXT,", "__DATA,__const", "__DATA_CONST,", ".rdata"};
    bool is_so = g_str_has_prefix(label, ".LC");
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        is_so |= g_str_has_prefix(section, prefixes[i]);
    return is_so;
}

/* `begin` is 0 for a common symbol, which has no contents. */
static void record_datum(Indexer *indexer, const char *label, size_t begin, unsigned alignment)
{
    AsmFile *file = indexer->file;
    bool is_among_code = begin && indexer->current.holds_code;
    if (is_among_code && !(file->syntax->has_literal_pools && g_str_has_prefix(label, ".L")))
        return;
    /* There Mach-O has the descriptor of a thread-local variable, and not the variable. */
    if (begin && g_str_equal(indexer->current.name, "__DATA,__thread_vars"))
        return;
    Datum *datum = ARENA_NEW(file->arena, Datum, 1);
    *datum = (Datum){begin, alignment,
                     is_among_code || (begin && is_read_only(indexer->current.name, label)),
                     is_among_code};
    g_hash_table_insert(file->data, (char *)arena_strdup(file->arena, label), datum);
}

static bool emits_nothing(const char *directive)
{
    return asm_is_announcement(directive) ||
           g_strv_contains((const char *const[]){".size", ".hidden", ".set", NULL}, directive);
}

static unsigned read_alignment(Scanner *operands, bool is_in_bytes)
{
    uint64_t number = 0;
    scanner_accept_integer(operands, &number);
    unsigned power =
        is_in_bytes ? (unsigned)MAX(g_bit_nth_lsf(number, -1), 0) : (unsigned)MIN(number, 64);
    return 1U << MIN(power, LARGEST_ALIGNMENT_POWER);
}

/* An alignment with a limit on its padding promises nothing. */
unsigned layout_alignment_after(const Indexer *indexer, const char *directive, Scanner operands)
{
    if (!directive)
        return 1;
    if (emits_nothing(directive))
        return indexer->alignment;
    bool is_align = strcmp(directive, ".align") == 0;
    bool is_in_bytes =
        strcmp(directive, ".balign") == 0 || (is_align && indexer->file->syntax->aligns_to_bytes);
    if (!is_align && !is_in_bytes && strcmp(directive, ".p2align") != 0)
        return 1;
    unsigned alignment = read_alignment(&operands, is_in_bytes);
    if (scanner_accept(&operands, ","))
        asm_skip_until(&operands, ",");
    return scanner_sees(&operands, ",") ? 1 : alignment;
}

static void add_twins(AsmFile *file, const char *one, const char *other)
{
    if (g_str_has_prefix(one, ".L") || g_str_has_prefix(other, ".L") || g_str_equal(one, other))
        return;
    char *names[] = {(char *)arena_strdup(file->arena, one),
                     (char *)arena_strdup(file->arena, other)};
    g_hash_table_insert(file->twins, names[0], names[1]);
    g_hash_table_insert(file->twins, names[1], names[0]);
}

static void add_member(AsmFile *file, const char *anchor, const char *name, uint64_t offset)
{
    const AsmMember *latest = asm_file_members(file, anchor);
    if (offset == 0)
        add_twins(file, anchor, name);
    if (latest && latest->offset == offset)
        add_twins(file, latest->name, name);
    AsmMember *member = ARENA_NEW(file->arena, AsmMember, 1);
    *member = (AsmMember){arena_strdup(file->arena, name), offset, asm_file_members(file, anchor)};
    g_hash_table_insert(file->members, (char *)arena_strdup(file->arena, anchor), member);
}

/* "x = block+4" or ".set x, block+4"; and an anchor is defined so as ". + 0". A function that
 * stands above may be given a second name. */
static void index_assignment(Indexer *indexer, Scanner text, const char *separator)
{
    const AsmSyntax *syntax = indexer->file->syntax;
    const char *name = asm_elf_name(syntax, text.arena, asm_accept_symbol(&text));
    const char *base = name && scanner_accept(&text, separator) ? asm_accept_symbol(&text) : NULL;
    uint64_t offset = 0;
    if (!base || (scanner_accept(&text, "+") && !scanner_accept_integer(&text, &offset)) ||
        !scanner_at_end(&text))
        return;
    void *function =
        g_hash_table_lookup(indexer->file->functions, asm_elf_name(syntax, text.arena, base));
    if (function && offset == 0) {
        g_hash_table_insert(indexer->file->functions,
                            (char *)arena_strdup(indexer->file->arena, name), function);
    } else if (strcmp(base, ".") != 0) {
        add_member(indexer->file, asm_elf_name(syntax, text.arena, base), name, offset);
    } else if (!indexer->current.holds_code) {
        indexer->anchor = name;
        indexer->anchor_offset = -offset;
        /* Some targets put the anchor in the middle of a large block. */
        record_datum(indexer, name, offset ? 0 : text.end,
                     asm_alignment_at(indexer->alignment, offset));
    }
}

/* `statement` is all of the directive. Anything but data of a known size ends the anchor's block.
 */
static void advance_from_anchor(Indexer *indexer, const char *directive, Scanner statement)
{
    uint64_t bytes = 0;
    if (!indexer->anchor || (directive && emits_nothing(directive)))
        return;
    if (!directive || !asm_measure_data(statement, indexer->file->syntax, &bytes)) {
        indexer->anchor = NULL;
        return;
    }
    indexer->anchor_offset += bytes;
    ((Datum *)g_hash_table_lookup(indexer->file->data, indexer->anchor))->end = statement.end;
}

static unsigned alignment_reached(const Indexer *indexer)
{
    const Datum *anchor =
        indexer->anchor ? g_hash_table_lookup(indexer->file->data, indexer->anchor) : NULL;
    return anchor ? asm_alignment_at(anchor->alignment, indexer->anchor_offset)
                  : indexer->alignment;
}

void layout_label(Indexer *indexer, const char *label)
{
    record_datum(indexer, label, indexer->scanner.at, alignment_reached(indexer));
    if (indexer->anchor)
        add_member(indexer->file, indexer->anchor, label, indexer->anchor_offset);
    if (indexer->current.holds_code || g_str_has_prefix(label, ".L"))
        return;
    if (indexer->bare_label)
        add_twins(indexer->file, indexer->bare_label, label);
    indexer->bare_label = label;
}

void layout_common(Indexer *indexer, const char *symbol, Scanner operands)
{
    asm_skip_until(&operands, ",");
    bool is_in_bytes = !indexer->file->syntax->is_mach_o;
    record_datum(indexer, symbol, 0,
                 scanner_accept(&operands, ",") ? read_alignment(&operands, is_in_bytes) : 1);
}

void layout_statement(Indexer *indexer, const char *directive, Scanner statement, Scanner operands)
{
    advance_from_anchor(indexer, directive, statement);
    if (!directive || !emits_nothing(directive))
        indexer->bare_label = NULL;
    if (g_strcmp0(directive, ".set") == 0)
        index_assignment(indexer, operands, ",");
    else if (!indexer->current.holds_code || indexer->open->len == 0)
        index_assignment(indexer, statement, "=");
}
