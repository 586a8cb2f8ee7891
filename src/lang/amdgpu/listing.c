/* listing.c: a compiled function as cells of a litmus test.
 *
 * Each call of a thread has vector registers of its own. So arguments are initial values, and
 * results stay where they are: moving one would take a wait, which would add order. */
#include "lang/amdgpu/convention.h"
#include "lang/amdgpu/decoder.h"
#include "syntax/asm_lexer.h"

#include <inttypes.h>
#include <string.h>

enum { REGISTERS_PER_CALL = 50 };

G_STATIC_ASSERT(REGISTERS_PER_CALL *MAX_LISTED_CALLS <= VGPR_COUNT);

typedef struct {
    Listing *listing;
    unsigned highest_register;
} Renaming;

static char *register_name(const Listing *listing, unsigned number)
{
    if (number < FIRST_VGPR)
        return g_strdup_printf("s%u", number);
    return g_strdup_printf("v%u", number - FIRST_VGPR + REGISTERS_PER_CALL * listing->index);
}

static gboolean rename_register(const GMatchInfo *match, GString *result, void *data)
{
    Renaming *renaming = data;
    g_autofree char *text = g_match_info_fetch(match, 0);
    for (char *next = text; *next;) {
        if (!g_ascii_isdigit(*next)) {
            g_string_append_c(result, *next++);
            continue;
        }
        unsigned number = (unsigned)MIN(g_ascii_strtoull(next, NULL, 10), VGPR_COUNT);
        next += strspn(next, "0123456789");
        renaming->highest_register = MAX(renaming->highest_register, number);
        g_string_append_printf(result, "%u",
                               number + REGISTERS_PER_CALL * renaming->listing->index);
    }
    return FALSE;
}

static void list_instruction(Renaming *renaming, const char *line)
{
    g_autoptr(GRegex) registers = g_regex_new("\\bv(\\d+\\b|\\[[\\d: ]+\\])", 0, 0, NULL);
    g_autoptr(GRegex) bars = g_regex_new("\\|([^|]*)\\|", 0, 0, NULL);
    g_autofree char *renamed =
        g_regex_replace_eval(registers, line, -1, 0, 0, rename_register, renaming, NULL);
    g_autofree char *cell = g_regex_replace(bars, renamed, -1, 0, "abs(\\1)", 0, NULL);
    listing_add_cell(renaming->listing, "%s", cell);
}

static void list_with_label(Listing *listing, const char *before, const char *name,
                            const char *after)
{
    g_autofree char *label = listing_label(listing, name);
    listing_add_cell(listing, "%s%s%s", before, label, after);
}

static void list_body(Renaming *renaming, const char *text)
{
    Listing *listing = renaming->listing;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool jumps_to_end = false;
    for (char **line = lines; *line && **line; line++) {
        if (g_str_has_suffix(*line, ":")) {
            (*line)[strlen(*line) - 1] = '\0';
            list_with_label(listing, "", *line, ":");
        } else if (g_str_has_prefix(*line, "s_setpc_b64") || g_str_has_prefix(*line, "s_endpgm")) {
            if (line[1] && *line[1])
                list_with_label(listing, "s_branch ", "end", "");
            jumps_to_end |= line[1] && *line[1];
        } else if (g_regex_match_simple("^s_c?branch\\w* ", *line, 0, 0)) {
            const char *label = strchr(*line, ' ') + 1;
            g_autofree char *mnemonic = g_strndup(*line, (size_t)(label - *line));
            list_with_label(listing, mnemonic, label, "");
        } else if (!g_str_has_prefix(*line, "s_delay_alu") &&
                   !g_str_has_prefix(*line, "s_wait_alu")) {
            list_instruction(renaming, *line);
        }
    }
    if (jumps_to_end)
        list_with_label(listing, "", "end", ":");
}

static void list_argument(Listing *listing, RegisterRange range, ListedArgument argument)
{
    for (unsigned i = 0; i < range.count; i++) {
        g_autofree char *name = register_name(listing, range.first + i);
        uint32_t word = (uint32_t)(argument.value >> (32 * i));
        if (!argument.location) {
            listing_add_initial(listing, "%s=%" PRIu32, name, word);
            continue;
        }
        if (i == 0)
            listing_add_initial(listing, "%s=%s", name, argument.location);
        /* An address is below 2^31, so its upper half stays 0. */
        if (i == 0 && word)
            listing_add_cell(listing, "%c_add_u32 %s, %" PRIu32 ", %s", *name, name, word, name);
    }
}

static void list_arguments(Listing *listing, const GArray *ranges)
{
    unsigned index = 0;
    for (unsigned i = 0; i < listing->signature->parameter_count; i++) {
        const PassedType *type = &listing->signature->parameters[i];
        for (unsigned part = 0; part < type->part_count; part++, index++) {
            ListedArgument argument = listing->arguments[index];
            if (type->is_signext)
                argument.value = (uint64_t)sign_extend(argument.value, type->parts[part].width);
            list_argument(listing, g_array_index(ranges, RegisterRange, index), argument);
        }
    }
}

static bool list_results(Listing *listing, GError **error)
{
    const PassedType *result = &listing->signature->result;
    for (unsigned i = 0; i < result->part_count; i++) {
        RegisterRange range = amdgpu_result_registers(listing->signature, i);
        if (range.first < FIRST_VGPR)
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "a litmus test cannot observe a result in a scalar register");
        g_autofree char *name = register_name(listing, range.first);
        unsigned width = result->parts[i].width;
        listing->results[i] = width == 32 ? g_strdup(name) : g_strdup_printf("%s_u%u", name, width);
    }
    return true;
}

bool amdgpu_list(const void *file, Listing *listing, GError **error)
{
    const AmdgpuOutput *output = file;
    const char *name = listing->signature->name;
    g_autoptr(GArray) ranges = amdgpu_argument_registers(output, listing->signature, error);
    g_autoptr(AsmCode) code = ranges ? asm_file_function(output->assembly, name, error) : NULL;
    if (!code)
        return false;
    const char *text = asm_code_text(code);
    if (strchr(text, '@') || strstr(text, "src_shared_base"))
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "a litmus test has no relocations, and no test for LDS pointers");
    if (output->is_cu_mode && listing->index == 0)
        listing_add_initial(listing, "cu_mode=1");
    list_arguments(listing, ranges);
    Renaming renaming = {listing};
    list_body(&renaming, text);
    if (renaming.highest_register >= REGISTERS_PER_CALL)
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "'%s' has more than the %d vector registers that a listed call may have",
                       name, REGISTERS_PER_CALL);
    return list_results(listing, error);
}
