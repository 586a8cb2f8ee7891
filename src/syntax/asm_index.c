#include "syntax/asm_index.h"

#include "syntax/asm_lexer.h"

#include <string.h>

static Function *add_function(AsmFile *file, const char *name, Position position, size_t begin)
{
    Function *function = ARENA_NEW(file->arena, Function, 1);
    *function = (Function){position, begin, file->source->length, file->stretches->len - 1};
    Function *earlier = g_hash_table_lookup(file->functions, name);
    if (earlier)
        earlier->duplicate = position;
    else
        g_hash_table_insert(file->functions, (char *)arena_strdup(file->arena, name), function);
    return function;
}

static const char *copy_operands(AsmFile *file, Scanner operands)
{
    operands.newline_is_token = true;
    size_t begin = scanner_position(&operands).offset;
    size_t end = MAX(begin, asm_skip_until(&operands, ";\n"));
    return arena_strndup(file->arena, file->source->text + begin, end - begin);
}

static void record_directive(AsmFile *file, const char *name, Scanner operands)
{
    if (!g_hash_table_contains(file->directives, name))
        g_hash_table_insert(file->directives, (char *)arena_strdup(file->arena, name),
                            (char *)copy_operands(file, operands));
}

static void close_functions(Indexer *indexer, size_t end)
{
    for (unsigned i = 0; i < indexer->open->len; i++)
        ((Function *)g_ptr_array_index(indexer->open, i))->end = end;
    g_ptr_array_set_size(indexer->open, 0);
    indexer->open_name = NULL;
}

static void index_label(Indexer *indexer, const char *name, Position position)
{
    if (g_str_has_prefix(name, ".Lfunc_end")) {
        close_functions(indexer, position.offset);
        return;
    }
    if (indexer->open_name && g_str_has_prefix(name, indexer->open_name) &&
        strcmp(name + strlen(indexer->open_name), ".cold") == 0) {
        ((Function *)g_ptr_array_index(indexer->open, 0))->cold_section = indexer->current.name;
        return;
    }
    /* In Mach-O every symbol that is not local starts something of its own. */
    bool is_announced = g_hash_table_contains(indexer->announced, name) ||
                        (indexer->file->syntax->is_mach_o && !g_ascii_isdigit(name[0]));
    bool is_local = g_str_has_prefix(name, ".L") || (g_ascii_isdigit(name[0]) && !is_announced);
    if (is_local || (!indexer->current.holds_code && strcmp(indexer->current.name, ".opd") != 0))
        return;
    if (is_announced)
        close_functions(indexer, position.offset);
    if (!indexer->open_name)
        indexer->open_name = name;
    g_ptr_array_add(indexer->open, add_function(indexer->file, name, position, position.offset));
}

/* The directive that changes section lies between `begin` and `end`, and is in neither stretch. */
static void enter_section(Indexer *indexer, Section section, size_t begin, size_t end)
{
    AsmFile *file = indexer->file;
    if (file->stretches->len > 0)
        g_array_index(file->stretches, Stretch, file->stretches->len - 1).end = begin;
    Stretch stretch = {section, end, file->source->length};
    g_array_append_val(file->stretches, stretch);
    indexer->previous = indexer->current;
    indexer->current = section;
}

/* "SEGMENT,SECTION[,TYPE[,ATTRIBUTE]]" */
static Section read_mach_o_section(Indexer *indexer, Scanner *operands)
{
    const char *words[4];
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = asm_accept_symbol(operands);
        words[i] = word ? word : "";
        scanner_accept(operands, ",");
    }
    if (g_str_equal(words[1], "__text"))
        return (Section){".text", true};
    return (Section){arena_printf(indexer->file->arena, "%s,%s", words[0], words[1]),
                     g_str_equal(words[3], "pure_instructions")};
}

static Section read_section(Indexer *indexer, Scanner *operands)
{
    if (indexer->file->syntax->is_mach_o)
        return read_mach_o_section(indexer, operands);
    const char *name = asm_accept_symbol(operands);
    Section section = {arena_strdup(indexer->file->arena, name ? name : "")};
    asm_skip_until(operands, ",");
    const char *flags = scanner_accept(operands, ",") ? asm_accept_symbol(operands) : NULL;
    section.holds_code = g_str_has_prefix(section.name, ".text") || (flags && strchr(flags, 'x'));
    return section;
}

static bool changes_section(Indexer *indexer, const char *name, Scanner *operands, Section *section)
{
    GArray *pushed = indexer->pushed;
    if (strcmp(name, ".text") == 0) {
        *section = (Section){".text", true};
    } else if (strcmp(name, ".data") == 0 || strcmp(name, ".bss") == 0) {
        *section = (Section){".data", false};
    } else if (strcmp(name, ".previous") == 0) {
        *section = indexer->previous;
    } else if (strcmp(name, ".section") == 0) {
        *section = read_section(indexer, operands);
    } else if (strcmp(name, ".pushsection") == 0) {
        g_array_append_val(pushed, indexer->current);
        *section = read_section(indexer, operands);
    } else if (strcmp(name, ".popsection") == 0 && pushed->len > 0) {
        *section = g_array_index(pushed, Section, pushed->len - 1);
        g_array_set_size(pushed, pushed->len - 1);
    } else {
        return false;
    }
    return true;
}

bool asm_is_announcement(const char *directive)
{
    return g_strv_contains(
        (const char *const[]){".type", ".globl", ".global", ".weak", ".def", NULL}, directive);
}

/* Mach-O and COFF have no ".size", and these follow a function with no change of section. */
static bool ends_unsized_code(const char *directive)
{
    return g_strv_contains((const char *const[]){".comm", ".lcomm", ".zerofill", ".tbss",
                                                 ".subsections_via_symbols", ".seh_endproc", NULL},
                           directive);
}

static void record_symbol_directive(AsmFile *file, const char *name, const char *symbol,
                                    Scanner operands)
{
    g_autofree char *key = g_strjoin(" ", name, symbol, NULL);
    scanner_accept(&operands, ",");
    record_directive(file, key, operands);
}

/* All but ".type" and ".def" may name several symbols. */
static void announce(Indexer *indexer, const char *name, const char *symbol, Scanner operands)
{
    bool is_list = strcmp(name, ".type") != 0 && strcmp(name, ".def") != 0;
    while (symbol) {
        g_hash_table_add(indexer->announced, (char *)symbol);
        record_symbol_directive(indexer->file, strcmp(name, ".global") == 0 ? ".globl" : name,
                                symbol, operands);
        symbol =
            is_list && scanner_accept(&operands, ",")
                ? asm_elf_name(indexer->file->syntax, operands.arena, asm_accept_symbol(&operands))
                : NULL;
    }
}

static void index_directive(Indexer *indexer, const char *name, Position position, Scanner operands)
{
    AsmFile *file = indexer->file;
    record_directive(file, name, operands);
    AsmDirective directive = {arena_strdup(file->arena, name), copy_operands(file, operands),
                              position.offset};
    g_array_append_val(file->directives_in_order, directive);
    Section section;
    if (changes_section(indexer, name, &operands, &section)) {
        enter_section(indexer, section, position.offset, operands.end);
        return;
    }
    bool is_mach_o = file->syntax->is_mach_o;
    if ((is_mach_o || asm_file_is_coff(file)) && ends_unsized_code(name))
        close_functions(indexer, position.offset);
    /* It names a segment and a section before its symbol. */
    for (unsigned skipped = 0; strcmp(name, ".zerofill") == 0 && skipped < 2; skipped++) {
        asm_skip_until(&operands, ",");
        scanner_accept(&operands, ",");
    }
    const char *symbol = asm_elf_name(file->syntax, operands.arena, asm_accept_symbol(&operands));
    if (!symbol)
        return;
    bool is_common =
        strcmp(name, ".comm") == 0 || strcmp(name, ".lcomm") == 0 || strcmp(name, ".zerofill") == 0;
    if (is_common && scanner_accept(&operands, ",")) {
        layout_common(indexer, symbol, operands);
    } else if (strcmp(name, ".localentry") == 0 || strcmp(name, ".attribute") == 0) {
        record_symbol_directive(file, name, symbol, operands);
    } else if (asm_is_announcement(name)) {
        announce(indexer, name, symbol, operands);
    } else if (strcmp(name, ".size") == 0 && g_strcmp0(symbol, indexer->open_name) == 0) {
        close_functions(indexer, position.offset);
    }
}

static void index_lines(Indexer *indexer)
{
    Scanner *scanner = &indexer->scanner;
    scanner->newline_is_token = true;
    while (asm_seek_statement(scanner)) {
        Position position = scanner_position(scanner);
        const char *label =
            asm_elf_name(indexer->file->syntax, scanner->arena, asm_accept_label(scanner));
        if (label) {
            index_label(indexer, label, position);
            layout_label(indexer, label);
            continue;
        }
        const char *name = scanner_peek(scanner) == '.' ? asm_accept_word(scanner, NULL) : NULL;
        size_t begin = scanner->at;
        size_t end = asm_skip_until(scanner, ";\n");
        Scanner operands = scanner_slice(scanner, begin, end);
        Scanner statement = scanner_slice(scanner, position.offset, end);
        layout_statement(indexer, name, statement, operands);
        if (name)
            index_directive(indexer, name, position, operands);
        indexer->alignment = layout_alignment_after(indexer, name, operands);
    }
}

static void index_block_function(Indexer *indexer, Position position)
{
    Scanner *scanner = &indexer->scanner;
    if (scanner_accept(scanner, "(")) {
        asm_skip_until(scanner, ")");
        scanner_expect(scanner, ")");
    }
    const char *name = asm_accept_word(scanner, NULL);
    asm_skip_until(scanner, "{;");
    if (!name || !scanner_accept(scanner, "{"))
        return;
    Function *function = add_function(indexer->file, name, position, scanner->at);
    for (size_t depth = 1; depth > 0;) {
        asm_skip_until(scanner, "{}");
        function->end = scanner_position(scanner).offset;
        if (scanner_accept(scanner, "{"))
            depth++;
        else if (scanner_expect(scanner, "}"))
            depth--;
        else
            return;
    }
}

static void index_blocks(Indexer *indexer)
{
    Scanner *scanner = &indexer->scanner;
    while (!scanner_at_end(scanner)) {
        Position position = scanner_position(scanner);
        const char *word = asm_accept_word(scanner, NULL);
        if (!word)
            asm_skip_token(scanner);
        else if (strcmp(word, ".func") == 0 || strcmp(word, ".entry") == 0)
            index_block_function(indexer, position);
        else if (word[0] == '.')
            record_directive(indexer->file, word, *scanner);
    }
}

bool asm_index(AsmFile *file, GError **error)
{
    GError *failure = NULL;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) pushed = g_array_new(FALSE, FALSE, sizeof(Section));
    g_autoptr(GHashTable) announced = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Indexer indexer = {
        .file = file,
        .scanner = scanner_new(file->source, scratch, file->syntax->comments, &failure),
        .current = {".text", true},
        .pushed = pushed,
        .announced = announced,
        .open = open,
        .alignment = 1,
    };
    enter_section(&indexer, indexer.current, 0, 0);
    if (file->syntax->is_block_structured)
        index_blocks(&indexer);
    else
        index_lines(&indexer);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
