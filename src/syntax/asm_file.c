#include "syntax/asm_file.h"

#include "syntax/asm_index.h"
#include "syntax/asm_lexer.h"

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
    file->twins = g_hash_table_new(g_str_hash, g_str_equal);
    file->directives = g_hash_table_new(g_str_hash, g_str_equal);
    file->directives_in_order = g_array_new(TRUE, FALSE, sizeof(AsmDirective));

    if (!asm_index(file, error))
        return NULL;
    return g_steal_pointer(&file);
}

void asm_file_free(AsmFile *file)
{
    if (!file)
        return;
    g_hash_table_unref(file->data);
    g_hash_table_unref(file->members);
    g_hash_table_unref(file->twins);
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

const char *asm_file_twin(const AsmFile *file, const char *symbol)
{
    return g_hash_table_lookup(file->twins, symbol);
}

const AsmSyntax *asm_file_syntax(const AsmFile *file)
{
    return file->syntax;
}
