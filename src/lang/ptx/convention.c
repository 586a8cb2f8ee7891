#include "lang/ptx/convention.h"

#include "syntax/asm_lexer.h"

static PtxParameter read_parameter(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    if (!scanner_accept(scanner, ".param"))
        scanner_fail_at(scanner, ERROR_UNSUPPORTED, position,
                        "only .param parameters are supported");
    return ptx_read_variable(scanner, PTX_MAX_PARAMETER_BYTES);
}

static void read_parameter_list(Scanner *scanner, GArray *parameters)
{
    if (!scanner_accept(scanner, "(") || scanner_accept(scanner, ")"))
        return;
    do {
        PtxParameter parameter = read_parameter(scanner);
        g_array_append_val(parameters, parameter);
    } while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");
}

static unsigned part_bytes(ScalarType part)
{
    unsigned bytes = 1;
    while (8 * bytes < part.width)
        bytes *= 2;
    return bytes;
}

/* Each part is aligned to its size. */
unsigned ptx_part_offset(const PassedType *type, unsigned part)
{
    unsigned offset = 0;
    for (unsigned i = 0; i <= part; i++) {
        unsigned bytes = part_bytes(type->parts[i]);
        offset = (offset + bytes - 1) / bytes * bytes + (i < part ? bytes : 0);
    }
    return offset;
}

unsigned ptx_part_width(const PassedType *type, unsigned part, const PtxParameter *parameter)
{
    unsigned width = type->parts[part].width;
    bool is_extended = type->shape == SHAPE_SCALAR && (type->is_signext || type->is_zeroext);
    return is_extended ? MAX(width, MIN(8 * parameter->bytes, 32)) : width;
}

/* A structure that is packed or nested may lie otherwise, and then has another size. */
static bool holds(const PtxParameter *parameter, const PassedType *type)
{
    if (type->part_count == 0)
        return false;
    unsigned last = type->part_count - 1;
    unsigned end = ptx_part_offset(type, last) + part_bytes(type->parts[last]);
    unsigned alignment = 1;
    for (unsigned i = 0; i <= last; i++)
        alignment = MAX(alignment, part_bytes(type->parts[i]));
    if (type->shape == SHAPE_AGGREGATE)
        return parameter->bytes == (end + alignment - 1) / alignment * alignment;
    return parameter->bytes >= end;
}

static void describe_pointer(PtxParameter *parameter, const PassedType *type)
{
    static const struct {
        unsigned number;
        PtxSpace space;
    } spaces[] = {
        {0, SPACE_GENERIC},  {1, SPACE_GLOBAL},         {3, SPACE_SHARED},
        {4, SPACE_CONSTANT}, {7, SPACE_CLUSTER_SHARED},
    };
    if (type->shape != SHAPE_SCALAR || type->parts[0].kind != SCALAR_POINTER)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        if (spaces[i].number == type->parts[0].address_space) {
            parameter->is_pointer = true;
            parameter->space = spaces[i].space;
        }
    }
}

static bool match_signature(Frame *frame, const Signature *signature)
{
    unsigned result_count = frame->result_count;
    if (result_count != (signature->result.shape != SHAPE_VOID) ||
        frame->count != signature->parameter_count + result_count)
        return false;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        if (!holds(&frame->parameters[i], &signature->parameters[i]))
            return false;
        describe_pointer(&frame->parameters[i], &signature->parameters[i]);
    }
    return result_count == 0 || holds(&frame->parameters[frame->count - 1], &signature->result);
}

bool ptx_read_heading(const AsmFile *file, const char *name, Arena *arena, Frame *frame,
                      GError **error)
{
    GError *failure = NULL;
    Scanner scanner = asm_file_signature(file, name, arena, &failure);
    frame->position = scanner_position(&scanner);
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    frame->is_kernel = g_strcmp0(asm_accept_word(&scanner, NULL), ".entry") == 0;
    read_parameter_list(&scanner, results);
    asm_accept_word(&scanner, NULL);
    read_parameter_list(&scanner, parameters);
    g_array_append_vals(parameters, results->data, results->len);

    frame->count = parameters->len;
    frame->result_count = results->len;
    frame->parameters = ARENA_NEW(arena, PtxParameter, frame->count);
    for (unsigned i = 0; i < frame->count; i++)
        frame->parameters[i] = g_array_index(parameters, PtxParameter, i);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool ptx_read_frame(const AsmFile *file, const Signature *signature, Arena *arena, Frame *frame,
                    GError **error)
{
    return ptx_read_heading(file, signature->name, arena, frame, error) &&
           (match_signature(frame, signature) ||
            fail_at(error, ERROR_UNSUPPORTED, frame->position,
                    "these parameters do not match those of the source's function"));
}

bool ptx_bind_frame(const AsmFile *file, Statement *call, const char *name,
                    const PtxParameter *parameters, unsigned count, Frame *frame)
{
    if (!ptx_read_heading(file, name, call->thread->arena, frame, call->operands.error))
        return false;
    bool matches = frame->count == count;
    for (unsigned i = 0; matches && i < count; i++) {
        matches = frame->parameters[i].bytes == parameters[i].bytes;
        frame->parameters[i].words = parameters[i].words;
    }
    return matches ||
           asm_unsupported(call, "the arguments do not match the parameters of '%s'", name);
}
