#include "syntax/asm_file.h"

#include "syntax/asm_data.h"
#include "syntax/asm_lexer.h"

#include <string.h>

typedef struct {
    const char *name;
    bool holds_code;
} Section;

/* A stretch of the text between two changes of section. */
typedef struct {
    Section section;
    size_t begin;
    size_t end;
} Stretch;

typedef struct {
    Position position;
    size_t begin;
    size_t end;
    unsigned first_stretch;
    /* The section to which gcc has moved its unlikely paths, if it has. */
    const char *cold_section;
    /* A second definition, if there is one. */
    Position duplicate;
} Function;

typedef struct {
    size_t begin;
    unsigned alignment;
    bool is_read_only;
    bool is_among_code;
    /* Where an anchor's block ends; otherwise 0. */
    size_t end;
} Datum;

enum { LARGEST_ALIGNMENT_POWER = 16 };

struct AsmFile {
    Source *source;
    const AsmSyntax *syntax;
    Arena *arena;
    /* Of Stretch. */
    GArray *stretches;
    /* From a name to its Function, and from a directive to its first operands. */
    GHashTable *functions;
    GHashTable *directives;
    /* Of AsmDirective. */
    GArray *directives_in_order;
    /* From a label to its Datum. */
    GHashTable *data;
    /* From a symbol to its first AsmMember. */
    GHashTable *members;
};

typedef struct {
    AsmFile *file;
    Scanner scanner;
    Section current;
    Section previous;
    /* Of Section. */
    GArray *pushed;
    /* The names that ".type" or ".globl" has announced. */
    GHashTable *announced;
    /* Of Function: the latest announced one, and the other labels in it, which hand-written code
     * may use as functions too. */
    GPtrArray *open;
    const char *open_name;
    /* What the place reached is known to be aligned to. */
    unsigned alignment;
    /* Unless it is NULL, the place reached lies at this distance from that anchor. */
    const char *anchor;
    uint64_t anchor_offset;
} Indexer;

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

static bool is_announcement(const char *directive)
{
    return g_strv_contains(
        (const char *const[]){".type", ".globl", ".global", ".weak", ".def", NULL}, directive);
}

static bool emits_nothing(const char *directive)
{
    return is_announcement(directive) ||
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
static unsigned alignment_after(const Indexer *indexer, const char *directive, Scanner operands)
{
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

/* Mach-O and COFF have no ".size", and these follow a function with no change of section. */
static bool ends_unsized_code(const char *directive)
{
    return g_strv_contains((const char *const[]){".comm", ".lcomm", ".zerofill", ".tbss",
                                                 ".subsections_via_symbols", ".seh_endproc", NULL},
                           directive);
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
        asm_skip_until(&operands, ",");
        record_datum(indexer, symbol, 0,
                     scanner_accept(&operands, ",") ? read_alignment(&operands, !is_mach_o) : 1);
    } else if (strcmp(name, ".localentry") == 0 || strcmp(name, ".attribute") == 0) {
        g_autofree char *key = g_strjoin(" ", name, symbol, NULL);
        scanner_accept(&operands, ",");
        record_directive(file, key, operands);
    } else if (is_announcement(name))
        g_hash_table_add(indexer->announced, (char *)symbol);
    else if (strcmp(name, ".size") == 0 && g_strcmp0(symbol, indexer->open_name) == 0)
        close_functions(indexer, position.offset);
}

static void add_member(AsmFile *file, const char *anchor, const char *name, uint64_t offset)
{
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
            record_datum(indexer, label, scanner->at, alignment_reached(indexer));
            if (indexer->anchor)
                add_member(indexer->file, indexer->anchor, label, indexer->anchor_offset);
            continue;
        }
        const char *name = scanner_peek(scanner) == '.' ? asm_accept_word(scanner, NULL) : NULL;
        size_t begin = scanner->at;
        size_t end = asm_skip_until(scanner, ";\n");
        Scanner operands = scanner_slice(scanner, begin, end);
        Scanner statement = scanner_slice(scanner, position.offset, end);
        advance_from_anchor(indexer, name, statement);
        if (g_strcmp0(name, ".set") == 0)
            index_assignment(indexer, operands, ",");
        else if (!indexer->current.holds_code || indexer->open->len == 0)
            index_assignment(indexer, statement, "=");
        if (name)
            index_directive(indexer, name, position, operands);
        indexer->alignment = name ? alignment_after(indexer, name, operands) : 1;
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

bool asm_is_mach_o(const Source *source)
{
    return g_regex_match_simple(
        "^\\h*\\.(section\\h+__TEXT\\h*,|subsections_via_symbols|build_version)", source->text,
        G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

AsmFile *asm_file_new(const Source *source, const AsmSyntax *syntax, GError **error)
{
    if (!source_require_text(source, error))
        return NULL;
    g_autoptr(AsmFile) file = g_new0(AsmFile, 1);
    file->source = source_ref(source);
    file->syntax = syntax;
    file->arena = arena_new();
    file->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    file->functions = g_hash_table_new(g_str_hash, g_str_equal);
    file->data = g_hash_table_new(g_str_hash, g_str_equal);
    file->members = g_hash_table_new(g_str_hash, g_str_equal);
    file->directives = g_hash_table_new(g_str_hash, g_str_equal);
    file->directives_in_order = g_array_new(TRUE, FALSE, sizeof(AsmDirective));

    GError *failure = NULL;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) pushed = g_array_new(FALSE, FALSE, sizeof(Section));
    g_autoptr(GHashTable) announced = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Indexer indexer = {
        .file = file,
        .scanner = scanner_new(source, scratch, syntax->comments, &failure),
        .current = {".text", true},
        .pushed = pushed,
        .announced = announced,
        .open = open,
        .alignment = 1,
    };
    enter_section(&indexer, indexer.current, 0, 0);
    if (syntax->is_block_structured)
        index_blocks(&indexer);
    else
        index_lines(&indexer);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    return g_steal_pointer(&file);
}

void asm_file_free(AsmFile *file)
{
    if (!file)
        return;
    g_hash_table_unref(file->data);
    g_hash_table_unref(file->members);
    g_hash_table_unref(file->directives);
    g_array_unref(file->directives_in_order);
    g_hash_table_unref(file->functions);
    g_array_unref(file->stretches);
    arena_free(file->arena);
    source_unref(file->source);
    g_free(file);
}

bool asm_file_is_coff(const AsmFile *file)
{
    return asm_file_directive(file, ".endef") || asm_file_directive(file, ".seh_proc");
}

bool asm_file_has_function(const AsmFile *file, const char *name)
{
    return g_hash_table_contains(file->functions, name);
}

/* The function's section is the first with code, since its label may be on a descriptor. */
static void append_body(const AsmFile *file, const Function *function, AsmCode *code,
                        const Scanner *whole)
{
    const char *home = NULL;
    for (unsigned i = function->first_stretch; i < file->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(file->stretches, Stretch, i);
        if (stretch->begin > function->end)
            break;
        if (!home && stretch->section.holds_code)
            home = stretch->section.name;
        if (g_strcmp0(home, stretch->section.name) != 0 &&
            g_strcmp0(function->cold_section, stretch->section.name) != 0)
            continue;
        Scanner text = scanner_slice(whole, MAX(stretch->begin, function->begin),
                                     MIN(stretch->end, function->end));
        /* The function's own label is no place within it: a jump there is a call. */
        if (i == function->first_stretch && !file->syntax->is_block_structured)
            asm_accept_label(&text);
        asm_code_append(code, &text);
    }
}

AsmCode *asm_file_function(const AsmFile *file, const char *name, GError **error)
{
    const Function *function = g_hash_table_lookup(file->functions, name);
    if (!function) {
        fail_in(error, ERROR_INPUT, file->source->path, "there is no function '%s'", name);
        return NULL;
    }
    if (function->duplicate.source) {
        fail_at(error, ERROR_INPUT, function->duplicate, "'%s' is defined twice", name);
        return NULL;
    }
    GError *failure = NULL;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(AsmCode) code = asm_code_new(file->syntax);
    Scanner whole = scanner_new(file->source, scratch, file->syntax->comments, &failure);
    append_body(file, function, code, &whole);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    if (!file->syntax->is_block_structured)
        asm_code_require_return(code, function->position);
    return g_steal_pointer(&code);
}

char *asm_file_function_text(const AsmFile *file, const char *name)
{
    g_autoptr(AsmCode) code = asm_file_function(file, name, NULL);
    return code ? g_strdup(asm_code_text(code)) : NULL;
}

Scanner asm_file_signature(const AsmFile *file, const char *name, Arena *arena, GError **error)
{
    const Function *function = g_hash_table_lookup(file->functions, name);
    Scanner whole = scanner_new(file->source, arena, file->syntax->comments, error);
    if (file->syntax->name_extras)
        whole.name_extras = file->syntax->name_extras;
    return scanner_slice(&whole, function->position.offset, function->begin - 1);
}

const char *asm_file_directive(const AsmFile *file, const char *directive)
{
    return g_hash_table_lookup(file->directives, directive);
}

const AsmDirective *asm_file_directives(const AsmFile *file)
{
    static const AsmDirective end;
    return file->directives_in_order->len ? (AsmDirective *)file->directives_in_order->data : &end;
}

const char *asm_file_symbol_directive(const AsmFile *file, const char *directive,
                                      const char *symbol)
{
    g_autofree char *key = g_strjoin(" ", directive, symbol, NULL);
    return asm_file_directive(file, key);
}

bool asm_file_data(const AsmFile *file, const char *symbol, Arena *arena, GError **error,
                   AsmData *data)
{
    const Datum *datum = g_hash_table_lookup(file->data, symbol);
    if (!datum)
        return false;
    Scanner whole = scanner_new(file->source, arena, file->syntax->comments, error);
    size_t end = datum->end ? datum->end : file->source->length;
    *data = (AsmData){datum->alignment, datum->is_read_only, datum->is_among_code, datum->end != 0,
                      scanner_slice(&whole, datum->begin, datum->begin ? end : 0)};
    return true;
}

const AsmMember *asm_file_members(const AsmFile *file, const char *symbol)
{
    return g_hash_table_lookup(file->members, symbol);
}

const AsmSyntax *asm_file_syntax(const AsmFile *file)
{
    return file->syntax;
}
