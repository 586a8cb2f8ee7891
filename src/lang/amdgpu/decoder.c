#include "lang/amdgpu/decoder.h"

#include <string.h>

static const char *const tags[] = {
    "LDS",         "DS",           "GLOBAL",  "FLAT",        "DEPTH1",  "DEPTH2",
    "DEPTH3",      "INV0",         "INV1",    "INV2",        "WB1",     "WB2",
    "WB3",         "WAIT",         "VMCNT",   "VSCNT",       "LGKMCNT", "SPARE1",
    "SPARE2",      "SPARE4",       "SPARE8",  "SPARE16",     "SPARE32", "TWO_CUS",
    "COHERENT_L2", "FINE_GRAINED", "BARRIER", "LATER_PIECE", NULL,
};

const Vocabulary amdgpu_vocabulary = {"AMDGPU", tags};

const AsmSyntax amdgpu_syntax = {.comments = COMMENT_SEMICOLON | COMMENT_C};

static const OutOfScope out_of_scope[] = {
    {"s_barrier", "barriers"},
    {"s_(swappc|call)", "calls"},
    {"s_(buffer_|store|atomic|dcache)", "scalar accesses to shared data"},
    {"(image|t?buffer)_(?!gl._inv|wb|inv)", "image and buffer accesses"},
    {"ds_gws|ds_ordered", "GDS"},
    {"(global|ds)_.*lds", "LDS DMA"},
    {"(global|flat|ds)_.*(2|x3|x4|96|128)(_|$)", "accesses to several locations at once"},
    {".*_dpp|ds_(b?permute|swizzle)|v_permlane", "the exchange of data between lanes"},
    {0},
};

static void decode_statement(Machine *machine)
{
    Decoder *decoder = (Decoder *)machine;
    const char *mnemonic = machine->statement->mnemonic;
    pending_begin(decoder->pending, machine_position(machine));
    decoder->operands = (Operands){0};
    if (machine->statement->is_labelled)
        decoder->retired_lane = NULL;

    const Expr *retired_before = decoder->lane_before_retiring;
    bool changes_no_register = amdgpu_decode_wait(decoder, mnemonic);
    if (!changes_no_register && !amdgpu_decode_cache_operation(decoder, mnemonic) &&
        !amdgpu_decode_barrier(decoder, mnemonic) && !amdgpu_decode_control(decoder, mnemonic) &&
        !amdgpu_decode_vector(decoder, mnemonic) && !amdgpu_decode_scalar(decoder, mnemonic) &&
        !amdgpu_decode_access(decoder, mnemonic) && !amdgpu_decode_scalar_load(decoder, mnemonic))
        machine_refuse(machine, out_of_scope);
    amdgpu_finish_operands(decoder);
    if (!changes_no_register && decoder->lane_before_retiring == retired_before)
        decoder->retired_lane = NULL;
}

void amdgpu_begin(Decoder *decoder)
{
    Machine *machine = &decoder->machine;
    machine->decode = decode_statement;
    machine->stack_pointer = "";
    machine_assign(machine, amdgpu_lane(decoder, EXEC), thread_constant(machine->thread, 1, 1));
}

bool amdgpu_decode(Decoder *decoder, const AsmCode *code, RegisterRange results, GError **error)
{
    decoder->pending = pending_new(decoder->machine.thread);
    bool decoded = machine_decode(&decoder->machine, code, error);
    if (decoded) {
        pending_begin(decoder->pending, (Position){0});
        pending_touch(decoder->pending, results);
        pending_insert_faults(decoder->pending);
    }
    g_clear_pointer(&decoder->pending, pending_free);
    return decoded;
}

const char *amdgpu_split_mnemonic(Decoder *decoder, const char *mnemonic, const char *prefix,
                                  DataType *type)
{
    if (!g_str_has_prefix(mnemonic, prefix))
        return NULL;
    const char *stem = mnemonic + strlen(prefix);
    const char *suffix = strrchr(stem, '_');
    if (!suffix || !suffix[1] || !strchr("buif", suffix[1]) ||
        !asm_numbered_name(suffix + 2, "", 65, &type->width))
        return NULL;
    type->kind = suffix[1];
    return arena_strndup(decoder->machine.thread->arena, stem, (size_t)(suffix - stem));
}

bool amdgpu_type_is_among(DataType type, const char *types)
{
    for (const char *next = strchr(types, type.kind); next; next = strchr(next + 1, type.kind))
        if (g_ascii_strtoull(next + 1, NULL, 10) == type.width)
            return true;
    return false;
}

void amdgpu_unsupported_if(Decoder *decoder, const Expr *condition, const char *feature)
{
    Machine *machine = &decoder->machine;
    const char *message =
        arena_printf(machine->thread->arena, "Fenceline does not model %s", feature);
    if (machine->call) {
        call_unsupported_if(machine->call, machine_position(machine), condition, "%s", message);
        return;
    }
    Instr *fault = emit_instr(machine->thread, INSTR_FAULT, machine_position(machine));
    fault->condition = condition;
    fault->message = message;
}

void amdgpu_tag_event(const Decoder *decoder, Instr *instr)
{
    const Generation *generation = decoder->generation;
    if (generation_meet(generation, SCOPE_WORKGROUP, decoder->is_cu_mode) > 0)
        tags_add(&instr->tags, "TWO_CUS");
    if (generation->has_coherent_l2)
        tags_add(&instr->tags, "COHERENT_L2");
    if (generation->has_fine_grained_memory)
        tags_add(&instr->tags, "FINE_GRAINED");
}
