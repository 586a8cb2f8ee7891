#include "lang/spirv/module.h"

#include "base/scanner.h"
#include "lang/spirv/type.h"
#include "program/arithmetic.h"

#include <string.h>

static const char *read_string(Scanner *scanner)
{
    const char *text = scanner->source->text;
    g_autoptr(GString) contents = g_string_new(NULL);
    size_t at = scanner->at + 1;
    for (; at < scanner->end && text[at] != '"'; at++) {
        at += text[at] == '\\' && at + 1 < scanner->end;
        g_string_append_c(contents, text[at]);
    }
    if (at < scanner->end)
        scanner->at = at + 1;
    else
        scanner_fail(scanner, "this string has no closing quote");
    return arena_strdup(scanner->arena, contents->str);
}

static const char *read_word(Scanner *scanner)
{
    return scanner_peek(scanner) == '"' ? read_string(scanner)
                                        : scanner_take_until(scanner, " \t\n;");
}

static SpirvInstruction *read_instruction(Scanner *scanner)
{
    SpirvInstruction *instruction = ARENA_NEW(scanner->arena, SpirvInstruction, 1);
    instruction->position = scanner_position(scanner);
    if (scanner_peek(scanner) == '%') {
        instruction->result = scanner_take_until(scanner, " \t\n;=");
        scanner_expect(scanner, "=");
    }
    Position position = scanner_position(scanner);
    instruction->opcode = scanner_expect_name(scanner, "a SPIR-V instruction");
    if (!g_str_has_prefix(instruction->opcode, "Op"))
        scanner_fail_at(scanner, ERROR_INPUT, position,
                        "expected a SPIR-V instruction, as llc or spirv-dis prints it");

    g_autoptr(GPtrArray) words = g_ptr_array_new();
    while (!scanner_at_end(scanner) && !scanner_accept(scanner, "\n"))
        g_ptr_array_add(words, (char *)read_word(scanner));
    instruction->operand_count = words->len;
    instruction->operands = ARENA_NEW(scanner->arena, const char *, words->len);
    for (unsigned i = 0; i < words->len; i++)
        instruction->operands[i] = words->pdata[i];
    return instruction;
}

static Annotations *annotate(SpirvModule *module, const char *id)
{
    Annotations *annotations = g_hash_table_lookup(module->annotations, id);
    if (!annotations) {
        annotations = ARENA_NEW(module->arena, Annotations, 1);
        g_hash_table_insert(module->annotations, (char *)id, annotations);
    }
    return annotations;
}

/* These promise something, or ask for no more than is assumed anyway. */
static bool is_harmless(const char *decoration, const char *argument)
{
    static const char *const harmless[] = {
        "Alignment", "MaxByteOffset", "Constant",     "Restrict",       "Aliased",
        "Volatile",  "NoContraction", "UserSemantic", "FPFastMathMode", NULL,
    };
    return g_strv_contains(harmless, decoration) ||
           (g_str_equal(decoration, "FuncParamAttr") && !g_str_equal(argument, "ByVal"));
}

static void decorate(Annotations *annotations, const char *decoration, const char *argument)
{
    if (g_str_equal(decoration, "LinkageAttributes")) {
        annotations->name = argument;
        annotations->is_linked = true;
    } else if (g_str_equal(decoration, "BuiltIn")) {
        annotations->built_in = argument;
    } else if (g_str_equal(decoration, "CPacked")) {
        annotations->is_packed = true;
    } else if (g_str_equal(decoration, "NoSignedWrap")) {
        annotations->has_no_signed_wrap = true;
    } else if (g_str_equal(decoration, "NoUnsignedWrap")) {
        annotations->has_no_unsigned_wrap = true;
    } else if (!is_harmless(decoration, argument)) {
        annotations->unknown_decoration = decoration;
    }
}

static void decorate_group(SpirvModule *module, const SpirvInstruction *instruction)
{
    Annotations group = spirv_annotations(module, spirv_operand(instruction, 0));
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        Annotations *member = annotate(module, instruction->operands[i]);
        member->is_packed |= group.is_packed;
        if (group.unknown_decoration)
            member->unknown_decoration = group.unknown_decoration;
    }
}

/* Of the ways to name a function, an entry point counts most and a debug name least. */
static void name_function(SpirvModule *module, const char *id)
{
    Annotations annotations = spirv_annotations(module, id);
    if (!annotations.name)
        return;
    const char *rival = g_hash_table_lookup(module->functions, annotations.name);
    Annotations others = rival ? spirv_annotations(module, rival) : (Annotations){0};
    if (!rival || (annotations.is_linked && !others.is_linked))
        g_hash_table_insert(module->functions, (char *)annotations.name, (char *)id);
}

/* The layout of a module puts names and decorations before what they describe. */
static void take_in(SpirvModule *module, SpirvInstruction *instruction)
{
    const char *first = spirv_operand(instruction, 0), *second = spirv_operand(instruction, 1);
    const char *third = spirv_operand(instruction, 2);
    if (spirv_is(instruction, "OpMemoryModel") && instruction->operand_count == 2) {
        module->memory_model = instruction;
        module->pointer_width = g_str_equal(first, "Physical32") ? 32 : 64;
    } else if (spirv_is(instruction, "OpEntryPoint")) {
        g_hash_table_insert(module->functions, (char *)third, (char *)second);
        annotate(module, second)->is_linked = true;
    } else if (spirv_is(instruction, "OpName") && !annotate(module, first)->name) {
        annotate(module, first)->name = second;
    } else if (g_str_has_prefix(instruction->opcode, "OpDecorate")) {
        decorate(annotate(module, first), second, third);
    } else if (g_str_has_prefix(instruction->opcode, "OpMemberDecorate")) {
        decorate(annotate(module, first), third, spirv_operand(instruction, 3));
    } else if (spirv_is(instruction, "OpGroupDecorate")) {
        decorate_group(module, instruction);
    } else if (instruction->result && spirv_is(instruction, "OpFunction")) {
        name_function(module, instruction->result);
    } else if (instruction->result && g_str_has_prefix(instruction->opcode, "OpType")) {
        instruction->type = spirv_declare_type(module, instruction);
    }
}

static void read_instructions(SpirvModule *module, Scanner *scanner)
{
    while (!scanner_at_end(scanner)) {
        if (scanner_accept(scanner, "\n"))
            continue;
        SpirvInstruction *instruction = read_instruction(scanner);
        instruction->index = module->instructions->len;
        g_ptr_array_add(module->instructions, instruction);
        if (instruction->result &&
            !g_hash_table_insert(module->definitions, (char *)instruction->result, instruction))
            scanner_fail_at(scanner, ERROR_INPUT, instruction->position, "'%s' is defined twice",
                            instruction->result);
        if (!scanner_failed(scanner))
            take_in(module, instruction);
    }
}

static bool is_binary_spirv(const Source *source)
{
    size_t size;
    const char *bytes = g_bytes_get_data(source->bytes, &size);
    return size >= 4 && memcmp(bytes, "\x03\x02\x23\x07", 4) == 0;
}

SpirvModule *spirv_module_read(const Source *source, GError **error)
{
    if (is_binary_spirv(source)) {
        fail_in(error, ERROR_INPUT, source->path,
                "this is binary SPIR-V; disassemble it with spirv-dis");
        return NULL;
    }
    if (!source_require_text(source, error))
        return NULL;
    g_autoptr(SpirvModule) module = g_new0(SpirvModule, 1);
    module->source = source;
    module->arena = arena_new();
    module->instructions = g_ptr_array_new();
    module->definitions = g_hash_table_new(g_str_hash, g_str_equal);
    module->annotations = g_hash_table_new(g_str_hash, g_str_equal);
    module->functions = g_hash_table_new(g_str_hash, g_str_equal);
    module->pointer_width = 64;

    GError *failure = NULL;
    Scanner scanner = scanner_new(source, module->arena, COMMENT_SEMICOLON, &failure);
    scanner.newline_is_token = true;
    read_instructions(module, &scanner);
    if (!failure && !module->memory_model)
        fail_in(&failure, ERROR_INPUT, source->path,
                "this is no SPIR-V module: it has no OpMemoryModel");
    if (!failure)
        return g_steal_pointer(&module);
    g_propagate_error(error, failure);
    return NULL;
}

void spirv_module_free(SpirvModule *module)
{
    if (!module)
        return;
    g_hash_table_unref(module->functions);
    g_hash_table_unref(module->annotations);
    g_hash_table_unref(module->definitions);
    g_ptr_array_unref(module->instructions);
    arena_free(module->arena);
    g_free(module);
}

const SpirvInstruction *spirv_definition(const SpirvModule *module, const char *id)
{
    return g_hash_table_lookup(module->definitions, id);
}

const SpirvInstruction *spirv_function(const SpirvModule *module, const char *name)
{
    const char *id = g_hash_table_lookup(module->functions, name);
    const SpirvInstruction *function = id ? spirv_definition(module, id) : NULL;
    return spirv_is(function, "OpFunction") ? function : NULL;
}

const SpirvInstruction *spirv_next(const SpirvModule *module, const SpirvInstruction *instruction)
{
    unsigned next = instruction->index + 1;
    return next < module->instructions->len ? module->instructions->pdata[next] : NULL;
}

Annotations spirv_annotations(const SpirvModule *module, const char *id)
{
    const Annotations *annotations = g_hash_table_lookup(module->annotations, id);
    return annotations ? *annotations : (Annotations){0};
}

bool spirv_parse_integer(const char *text, uint64_t *value)
{
    bool is_negative = *text == '-';
    const char *digits = text + is_negative;
    bool is_hexadecimal = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 magnitude;
    if (!g_ascii_string_to_unsigned(digits + (is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10, 0,
                                    G_MAXUINT64, &magnitude, NULL))
        return false;
    *value = is_negative ? 0 - magnitude : magnitude;
    return true;
}

/* Both tools print an infinity or a NaN as a hexadecimal float whose exponent is one too large. */
static bool parse_special_float(const char *text, unsigned width, uint64_t *bits)
{
    const char *exponent = width == 16 ? "p+16" : width == 32 ? "p+128" : "p+1024";
    if (!g_str_has_suffix(text, exponent))
        return false;
    g_autofree char *significand = g_strndup(text, strlen(text) - strlen(exponent));
    /* A number from 1 to 2 has all the exponent's bits set but the highest. */
    *bits = float_to_bits(g_ascii_strtod(significand, NULL), width) | UINT64_C(1) << (width - 2);
    return true;
}

static bool parse_float(const char *text, unsigned width, uint64_t *bits)
{
    /* spirv-dis prints a half as a hexadecimal float, and llc prints its bits. */
    if (parse_special_float(text, width, bits) || (width == 16 && spirv_parse_integer(text, bits)))
        return true;
    char *end;
    *bits = float_to_bits(g_ascii_strtod(text, &end), width);
    return end != text && *end == '\0';
}

bool spirv_constant(const SpirvModule *module, const char *id, uint64_t *bits)
{
    const SpirvInstruction *constant = spirv_definition(module, id);
    const SpirvType *type = constant ? spirv_type(module, spirv_operand(constant, 0)) : NULL;
    if (!type || type->kind > SPIRV_POINTER)
        return false;
    *bits = spirv_is(constant, "OpConstantTrue");
    if (!spirv_is(constant, "OpConstant"))
        return *bits || spirv_is(constant, "OpConstantFalse") ||
               spirv_is(constant, "OpConstantNull");
    unsigned width = type->parts[0].width;
    const char *text = spirv_operand(constant, 1);
    bool is_read = type->kind == SPIRV_FLOAT ? parse_float(text, width, bits)
                                             : spirv_parse_integer(text, bits);
    *bits &= width_mask(width);
    return is_read && constant->operand_count == 2;
}
