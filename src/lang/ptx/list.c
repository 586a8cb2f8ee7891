#include "lang/ptx/list.h"

#include "lang/ptx/convention.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Listing *listing;
    Frame frame;
} Lister;

/* One "ld.param" or "st.param", taken apart. */
typedef struct {
    const char *guard;
    bool is_load;
    /* A test has no floats, so a float is moved as its bits. */
    const char *type;
    const char *operand;
    unsigned parameter;
    unsigned offset;
} Transfer;

/* The part of the type that holds the byte at `offset`. */
static unsigned part_at(const PassedType *type, unsigned offset)
{
    unsigned part = 0;
    while (part + 1 < type->part_count && ptx_part_offset(type, part + 1) <= offset)
        part++;
    return part;
}

static void list_argument(Lister *lister, const Transfer *transfer)
{
    Listing *listing = lister->listing;
    const PassedType *type = &listing->signature->parameters[transfer->parameter];
    unsigned part = part_at(type, transfer->offset);
    unsigned index = part;
    for (unsigned i = 0; i < transfer->parameter; i++)
        index += listing->signature->parameters[i].part_count;

    ListedArgument argument = listing->arguments[index];
    if (argument.location && argument.value != 0) {
        listing_add_cell(listing, "%sadd.%s %s, %s, %" PRIu64, transfer->guard, transfer->type,
                         transfer->operand, argument.location, argument.value);
    } else if (argument.location) {
        listing_add_cell(listing, "%smov.%s %s, %s", transfer->guard, transfer->type,
                         transfer->operand, argument.location);
    } else {
        Bits value = type->is_signext ? (Bits)signed_bits(argument.value, type->parts[part].width)
                                      : argument.value;
        value >>= (transfer->offset - ptx_part_offset(type, part)) % 16 * 8;
        listing_add_cell(listing, "%smov.%s %s, %" PRIu64, transfer->guard, transfer->type,
                         transfer->operand,
                         (uint64_t)(value & width_mask(ptx_type_width(transfer->type))));
    }
}

static void list_result(Lister *lister, const Transfer *transfer)
{
    Listing *listing = lister->listing;
    const PassedType *type = &listing->signature->result;
    unsigned part = part_at(type, transfer->offset);
    bool is_upper = transfer->offset - ptx_part_offset(type, part) >= 8;
    const char *kept = is_upper ? listing->upper_results[part] : listing->results[part];
    unsigned width = is_upper ? type->parts[part].width - 64 : MIN(type->parts[part].width, 64);
    if (width == ptx_type_width(transfer->type))
        listing_add_cell(listing, "%smov.b%u %%%s, %s", transfer->guard, width, kept,
                         transfer->operand);
    else
        listing_add_cell(listing, "%sand.%s %%%s, %s, %" PRIu64, transfer->guard, transfer->type,
                         kept, transfer->operand, (uint64_t)width_mask(width));
}

/* False if the line moves no parameter. */
static bool list_transfer(Lister *lister, const char *line)
{
    g_auto(GStrv) fields =
        g_regex_split_simple("^(@\\S+\\s+|)(ld|st)\\.param\\S*\\.(\\w+)\\s+({[^}]*}|[^[,]*),?\\s*"
                             "\\[\\s*([\\w$]+)\\s*\\+?\\s*(\\w*)\\s*\\]\\s*,?\\s*(.*)$",
                             line, 0, 0);
    enum { GUARD = 1, MNEMONIC, TYPE, DESTINATION, NAME, OFFSET, SOURCE };
    if (g_strv_length(fields) <= SOURCE)
        return false;
    if (fields[TYPE][0] == 'f')
        fields[TYPE][0] = 'b';
    Transfer transfer = {fields[GUARD], g_str_equal(fields[MNEMONIC], "ld"), fields[TYPE],
                         .offset = (unsigned)g_ascii_strtoull(fields[OFFSET], NULL, 0)};
    transfer.operand = fields[transfer.is_load ? DESTINATION : SOURCE];
    while (transfer.parameter < lister->frame.count &&
           !g_str_equal(lister->frame.parameters[transfer.parameter].name, fields[NAME]))
        transfer.parameter++;

    unsigned argument_count = lister->listing->signature->parameter_count;
    if (transfer.parameter >= lister->frame.count ||
        transfer.is_load != (transfer.parameter < argument_count))
        return false;
    g_auto(GStrv) elements = g_strsplit_set(transfer.operand, "{,}", -1);
    for (char **element = elements; *element; element++) {
        transfer.operand = g_strstrip(*element);
        if (!*transfer.operand)
            continue;
        (transfer.is_load ? list_argument : list_result)(lister, &transfer);
        transfer.offset += ptx_type_width(transfer.type) / 8;
    }
    return true;
}

/* `words` is the guard, if there is one, the mnemonic, and the operands. */
static bool is_instruction(char **words, const char *mnemonic)
{
    const char *word = words[words[0][0] == '@' && words[1]];
    return g_str_has_prefix(word, mnemonic) && strchr(".", word[strlen(mnemonic)]);
}

static void list_line(Lister *lister, char *line, const char *exit, bool *needs_exit)
{
    Listing *listing = lister->listing;
    g_auto(GStrv) words = g_regex_split_simple("\\s+", line, 0, 0);
    if (!words[0] || strchr("{}.", line[0]) || list_transfer(lister, line))
        return;
    g_autofree char *guard = line[0] == '@' ? g_strconcat(words[0], " ", NULL) : g_strdup("");
    if (g_str_has_suffix(line, ":")) {
        g_autofree char *name = g_strndup(line, strlen(line) - 1);
        g_autofree char *label = listing_label(listing, name);
        listing_add_cell(listing, "%s:", label);
    } else if (is_instruction(words, "bra")) {
        g_autofree char *label = listing_label(listing, words[g_strv_length(words) - 1]);
        listing_add_cell(listing, "%sbra %s", guard, label);
    } else if (is_instruction(words, "ret")) {
        listing_add_cell(listing, "%sbra %s", guard, exit);
        *needs_exit = true;
    } else {
        g_autofree char *cell = g_strjoinv(" ", words);
        listing_add_cell(listing, "%s", cell);
    }
}

bool ptx_list(const void *file, Listing *listing, GError **error)
{
    const Signature *signature = listing->signature;
    g_autofree char *text = asm_file_function_text(file, signature->name);
    if (!text)
        return fail_in(error, ERROR_INPUT, NULL, "there is no function '%s'", signature->name);
    if (g_regex_match_simple("\\bcall\\b|\\.local\\b", text, 0, 0))
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "a PTX litmus test has no calls or stack");
    g_autoptr(Arena) arena = arena_new();
    Lister lister = {.listing = listing};
    if (!ptx_read_frame(file, signature, arena, &lister.frame, error))
        return false;
    for (unsigned part = 0; part < signature->result.part_count; part++) {
        unsigned number = 1000 + 10 * listing->index + part;
        listing->results[part] = g_strdup_printf("r%u", number);
        if (signature->result.parts[part].width > 64)
            listing->upper_results[part] = g_strdup_printf("r%u", 1000 + number);
    }

    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    g_autofree char *exit = listing_label(listing, "end");
    bool needs_exit = false;
    for (char **line = lines; *line; line++) {
        if (line[1] || !g_str_equal(g_strstrip(*line), "ret"))
            list_line(&lister, g_strstrip(*line), exit, &needs_exit);
    }
    if (needs_exit)
        listing_add_cell(listing, "%s:", exit);
    return true;
}
