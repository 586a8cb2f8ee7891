/* constants.c: the addresses of symbols, and the memory that scalar loads read. */
#include "lang/amdgpu/constants.h"

#include <string.h>

enum { CONSTANT_BYTES = 1024 };

/* The names of two registers of one bit. */
#define HAS_COMMUNICATED "has used vector memory, LDS or a barrier"
#define IS_LOADING "has a scalar load of shared data under way"

/* NULL after a failure. */
static const Object *constants_of(Decoder *decoder, GError **error)
{
    Program *program = decoder->machine.call->program;
    if (!decoder->constants) {
        const char *name = arena_printf(program->arena, "constants.%u", program->objects->len);
        decoder->constants =
            program_add_object(program, name, CONSTANT_BYTES, (Position){0}, error);
        if (decoder->constants)
            decoder->constants->is_private = decoder->constants->is_uninitialised = true;
    }
    return decoder->constants;
}

bool amdgpu_add_constant(Decoder *decoder, const Expr *value, unsigned alignment, uint64_t *address,
                         GError **error)
{
    const Object *constants = constants_of(decoder, error);
    if (!constants)
        return false;
    unsigned offset = (decoder->constant_bytes + alignment - 1) / alignment * alignment;
    decoder->constant_bytes = offset + value->width / 8;
    if (decoder->constant_bytes > CONSTANT_BYTES)
        return fail_at(error, ERROR_LIMIT, machine_position(&decoder->machine),
                       "the arguments and addresses of a function may take %d bytes",
                       CONSTANT_BYTES);
    *address = constants->address + offset;
    emit_store(decoder->machine.thread, (Position){0},
               machine_constant(&decoder->machine, *address), value);
    return true;
}

/* From the end of the s_getpc_b64 to this instruction's literal. Of what llc puts between the two,
 * only the addition of the lower half has a literal of its own. */
static uint64_t distance_from_getpc(Statement *statement)
{
    uint64_t bytes = 4;
    for (int back = -1;; back--) {
        const char *mnemonic = asm_mnemonic_at(statement, back);
        if (g_strcmp0(mnemonic, "s_getpc_b64") == 0)
            return bytes;
        if (!mnemonic || !g_regex_match_simple("^s_(add(_co)?_u32|sext_i32_i16|(wait|delay)_alu|"
                                               "waitcnt_depctr)$",
                                               mnemonic, 0, 0)) {
            asm_unsupported(statement, "cannot tell how far this is from its s_getpc_b64");
            return 0;
        }
        bytes += g_str_has_prefix(mnemonic, "s_add") ? 8 : 4;
    }
}

/* s_getpc_b64 gives 0, so a relative address is an absolute one once its distance is taken off. */
const Expr *amdgpu_read_relocation(Decoder *decoder, const char *name)
{
    Machine *machine = &decoder->machine;
    Scanner *scanner = &machine->statement->operands;
    if (!name) {
        scanner_fail_expected(scanner, "an operand");
        return NULL;
    }
    const Expr *symbol = machine->call ? call_global(machine->call, name, 64) : NULL;
    if (!symbol || !scanner_accept(scanner, "@")) {
        asm_unsupported(machine->statement, "'%s' is no register or address that Fenceline knows",
                        name);
        return NULL;
    }
    uint64_t entry = 0;
    bool is_absolute = scanner_accept(scanner, "abs32");
    if (!is_absolute && scanner_accept(scanner, "gotpcrel32"))
        amdgpu_add_constant(decoder, symbol, 8, &entry, scanner->error);
    else if (!is_absolute)
        scanner_expect(scanner, "rel32");
    scanner_expect(scanner, "@");
    bool is_high = scanner_accept(scanner, "hi");
    if (!is_high)
        scanner_expect(scanner, "lo");
    uint64_t offset = machine_scan_offset(machine);
    if (!is_absolute)
        offset -= distance_from_getpc(machine->statement);
    const Expr *address =
        expr_with_constant(OP_ADD, entry ? machine_constant(machine, entry) : symbol, offset);
    return expr_extract(address, is_high ? 32 : 0, 32);
}

typedef struct {
    const char *mnemonic;
    unsigned words;
} ScalarLoad;

static const ScalarLoad scalar_loads[] = {
    {"s_load_dword", 1},   {"s_load_b32", 1},   {"s_load_dwordx2", 2},   {"s_load_b64", 2},
    {"s_load_b96", 3},     {"s_load_b128", 4},  {"s_load_dwordx4", 4},   {"s_load_b256", 8},
    {"s_load_dwordx8", 8}, {"s_load_b512", 16}, {"s_load_dwordx16", 16},
};

static const Expr *flag(Decoder *decoder, const char *name)
{
    return thread_register(decoder->machine.thread, name, 1);
}

static void set_flag(Decoder *decoder, const char *name, bool value)
{
    machine_assign(&decoder->machine, flag(decoder, name),
                   thread_constant(decoder->machine.thread, 1, value));
}

void amdgpu_end_scalar_loads(Decoder *decoder, bool may_release)
{
    if (!decoder->machine.call)
        return;
    if (may_release)
        amdgpu_unsupported_if(decoder, flag(decoder, IS_LOADING),
                              "a write or a barrier during a scalar load of shared data");
    set_flag(decoder, HAS_COMMUNICATED, true);
}

void amdgpu_await_scalar_loads(Decoder *decoder)
{
    if (decoder->machine.call)
        set_flag(decoder, IS_LOADING, false);
}

static void load_words(Decoder *decoder, const Operand *target, const Expr *address, bool is_shared)
{
    Machine *machine = &decoder->machine;
    unsigned step = is_shared && target->count == 2 ? 2 : 1;
    for (unsigned i = 0; i < target->count; i += step) {
        const Expr *value = thread_temporary(machine->thread, 32 * step);
        Operand part = amdgpu_register_operand(target->first + i, step);
        Instr *load = emit_load(machine->thread, machine_position(machine), value,
                                expr_with_constant(OP_ADD, address, UINT64_C(4) * i));
        load->tags = tags_of(is_shared ? "GLOBAL VMCNT" : NULL);
        amdgpu_tag_event(decoder, load);
        amdgpu_fill(decoder, &part, value);
    }
}

/* The scalar cache is fresh when a kernel starts, and nothing keeps it so. Until the thread has
 * used the memory system in another way, it cannot tell that cache from the vector one. Nor can
 * others tell when the load completes, if that is before the thread writes. */
static void load_shared_data(Decoder *decoder, const Operand *target, const Expr *address)
{
    Machine *machine = &decoder->machine;
    amdgpu_unsupported_if(decoder,
                          machine->call->starts_thread ? flag(decoder, HAS_COMMUNICATED) : NULL,
                          "scalar accesses to shared data, but for loads that open a kernel");
    load_words(decoder, target, address, true);
    amdgpu_tag_event(decoder, emit_fence(machine->thread, machine_position(machine), "WAIT VMCNT"));
    set_flag(decoder, IS_LOADING, true);
}

bool amdgpu_decode_scalar_load(Decoder *decoder, const char *mnemonic)
{
    const ScalarLoad *row = ASM_FIND_ROW(scalar_loads, mnemonic);
    if (!row)
        return false;
    Machine *machine = &decoder->machine;
    const Operand *at = decoder->operands.at;
    amdgpu_read_operands(decoder);
    if (!amdgpu_expect_operands(decoder, 3))
        return true;
    if (!machine->call || at[0].count != row->words || at[0].first >= FIRST_VGPR) {
        asm_unsupported(machine->statement,
                        "Fenceline does not model scalar accesses to shared data");
        return true;
    }
    const Expr *offset =
        expr_with_constant(OP_ADD, expr_resize_signed(amdgpu_read_bits(decoder, &at[2], 32), 64),
                           (uint64_t)amdgpu_take_offset(decoder, INT32_MIN, INT32_MAX));
    const Expr *address = machine_snapshot(
        machine, expr_binary(OP_ADD, amdgpu_read_bits(decoder, &at[1], 64), offset));
    /* Only the private objects have addresses that are numbers. */
    Label is_private = thread_new_label(machine->thread);
    Label done = thread_new_label(machine->thread);
    emit_branch(machine->thread, machine_position(machine),
                expr_with_constant(OP_ULT, address, INT32_MAX), is_private)
        ->needs_certainty = true;
    load_shared_data(decoder, &at[0], address);
    emit_branch(machine->thread, machine_position(machine), NULL, done);
    emit_label(machine->thread, is_private);
    load_words(decoder, &at[0], address, false);
    emit_label(machine->thread, done);
    pending_issue(decoder->pending, COUNTER_SCALAR, false);
    pending_load(decoder->pending, (RegisterRange){at[0].first, at[0].count});
    return true;
}
