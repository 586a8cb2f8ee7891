/* access.c: loads, stores and atomics, on global memory and on LDS. */
#include "lang/amdgpu/decoder.h"

#include <string.h>

typedef enum { SEGMENT_GLOBAL, SEGMENT_FLAT, SEGMENT_LDS, SEGMENT_SCRATCH } Segment;

/* What a mnemonic says. */
typedef struct {
    Segment segment;
    AccessKind kind;
    unsigned width;
    bool is_signed;
    /* The half of the register that is loaded or stored, if it is not the whole. */
    Field half;
    RmwOperation operation;
    bool compares;
    /* Of a compare-and-swap: the new value comes before the expected one. */
    bool has_new_value_first;
    bool returns;
    /* If not 0, it is so many accesses of `width`. They lie side by side, unless it has a `stride`
     * by which two offsets are multiplied. */
    unsigned piece_count;
    unsigned stride;
} Access;

typedef struct {
    const char *text;
    Segment segment;
    AccessKind kind;
} Prefix;

/* Buffer accesses are how the older generations reach scratch memory. */
static const Prefix prefixes[] = {
    {"global_load_", SEGMENT_GLOBAL, ACCESS_LOAD},
    {"global_store_", SEGMENT_GLOBAL, ACCESS_STORE},
    {"global_atomic_", SEGMENT_GLOBAL, ACCESS_RMW},
    {"flat_load_", SEGMENT_FLAT, ACCESS_LOAD},
    {"flat_store_", SEGMENT_FLAT, ACCESS_STORE},
    {"flat_atomic_", SEGMENT_FLAT, ACCESS_RMW},
    {"scratch_load_", SEGMENT_SCRATCH, ACCESS_LOAD},
    {"scratch_store_", SEGMENT_SCRATCH, ACCESS_STORE},
    {"buffer_load_", SEGMENT_SCRATCH, ACCESS_LOAD},
    {"buffer_store_", SEGMENT_SCRATCH, ACCESS_STORE},
    {"ds_read_", SEGMENT_LDS, ACCESS_LOAD},
    {"ds_load_", SEGMENT_LDS, ACCESS_LOAD},
    {"ds_write_", SEGMENT_LDS, ACCESS_STORE},
    {"ds_store_", SEGMENT_LDS, ACCESS_STORE},
    {"ds_", SEGMENT_LDS, ACCESS_RMW},
};

typedef struct {
    const char *name;
    unsigned width;
    bool is_signed;
} Size;

static const Size sizes[] = {
    {"byte", 8},   {"ubyte", 8},   {"sbyte", 8, true},
    {"b8", 8},     {"u8", 8},      {"i8", 8, true},
    {"short", 16}, {"ushort", 16}, {"sshort", 16, true},
    {"b16", 16},   {"u16", 16},    {"i16", 16, true},
    {"dword", 32}, {"b32", 32},    {"dwordx2", 64},
    {"b64", 64},
};

typedef struct {
    const char *stem;
    /* The kinds of type that it comes with, and "-" if it also comes with none. */
    const char *kinds;
    RmwOperation operation;
    bool compares;
    bool has_new_value_first;
} AtomicRow;

static const AtomicRow atomics[] = {
    {"swap", "-b", RMW_XCHG},
    {"wrxchg", "b", RMW_XCHG},
    {"storexchg", "b", RMW_XCHG},
    {"cmpswap", "-b", RMW_XCHG, true, true},
    {"cmpstore", "b", RMW_XCHG, true, true},
    {"cmpst", "b", RMW_XCHG, true, false},
    {"add", "-u", RMW_ADD},
    {"add", "f", RMW_FADD},
    {"sub", "-u", RMW_SUB},
    {"and", "-b", RMW_AND},
    {"or", "-b", RMW_OR},
    {"xor", "-b", RMW_XOR},
    {"inc", "-u", RMW_UINC_WRAP},
    {"dec", "-u", RMW_UDEC_WRAP},
    {"cond_sub", "u", RMW_USUB_COND},
    {"csub", "-u", RMW_USUB_SAT},
    {"sub_clamp", "u", RMW_USUB_SAT},
    {"smin", "-", RMW_MIN},
    {"smax", "-", RMW_MAX},
    {"umin", "-", RMW_UMIN},
    {"umax", "-", RMW_UMAX},
    {"fmin", "-", RMW_FMIN},
    {"fmax", "-", RMW_FMAX},
    {"min", "i", RMW_MIN},
    {"max", "i", RMW_MAX},
    {"min", "u", RMW_UMIN},
    {"max", "u", RMW_UMAX},
    {"min", "f", RMW_FMIN},
    {"max", "f", RMW_FMAX},
    {"min_num", "f", RMW_FMIN},
    {"max_num", "f", RMW_FMAX},
};

static bool parse_size(GString *rest, Access *access)
{
    if (g_string_replace(rest, "_d16_hi", "", 1) || g_string_replace(rest, "d16_hi_", "", 1))
        access->half = (Field){16, 16};
    else if (g_string_replace(rest, "_d16", "", 1) || g_string_replace(rest, "d16_", "", 1))
        access->half = (Field){0, 16};
    const Size *size = ASM_FIND_ROW(sizes, rest->str);
    if (!size || (access->half.width && size->width > 16))
        return false;
    access->width = size->width;
    access->is_signed = size->is_signed;
    access->returns = access->kind == ACCESS_LOAD;
    return true;
}

/* Only the gate has these. */
static bool parse_several(const char *mnemonic, Access *access)
{
    g_auto(GStrv) pair =
        g_regex_split_simple("^ds_(read2|write2|load_2addr|store_2addr)(st64|_stride64|)_b(32|64)$",
                             mnemonic, G_REGEX_RAW, 0);
    g_auto(GStrv) run = g_regex_split_simple(
        "^(global|flat|ds)_(load|store|read|write)_(dwordx3|dwordx4|b96|b128)$", mnemonic,
        G_REGEX_RAW, 0);
    if (pair[0] && pair[1]) {
        bool loads = strchr("rl", *pair[1]);
        unsigned width = *pair[3] == '3' ? 32 : 64;
        *access = (Access){
            SEGMENT_LDS,      loads ? ACCESS_LOAD : ACCESS_STORE,       width, .returns = loads,
            .piece_count = 2, .stride = width / 8 * (*pair[2] ? 64 : 1)};
    } else if (run[0] && run[1]) {
        bool loads = strchr("rl", *run[2]);
        *access = (Access){*run[1] == 'g'   ? SEGMENT_GLOBAL
                           : *run[1] == 'f' ? SEGMENT_FLAT
                                            : SEGMENT_LDS,
                           loads ? ACCESS_LOAD : ACCESS_STORE, 32, .returns = loads,
                           .piece_count = strpbrk(run[3], "39") ? 3 : 4};
    }
    return access->piece_count > 0;
}

static bool parse_atomic(Decoder *decoder, GString *rest, Access *access)
{
    access->returns = access->segment == SEGMENT_LDS && g_string_replace(rest, "_rtn_", "_", 1);
    DataType type;
    const char *stem = amdgpu_split_mnemonic(decoder, rest->str, "", &type);
    if (!stem) {
        type = (DataType){'-', g_string_replace(rest, "_x2", "", 1) ? 64 : 32};
        stem = rest->str;
    }
    for (const AtomicRow *row = atomics; row < atomics + G_N_ELEMENTS(atomics); row++) {
        if (!g_str_equal(row->stem, stem) || !strchr(row->kinds, type.kind))
            continue;
        access->width = type.width;
        access->operation = row->operation;
        access->compares = row->compares;
        access->has_new_value_first = row->has_new_value_first;
        return type.width == 32 || type.width == 64;
    }
    return false;
}

static bool parse_mnemonic(Decoder *decoder, const char *mnemonic, Access *access)
{
    for (const Prefix *prefix = prefixes; prefix < prefixes + G_N_ELEMENTS(prefixes); prefix++) {
        if (!g_str_has_prefix(mnemonic, prefix->text))
            continue;
        g_autoptr(GString) rest = g_string_new(mnemonic + strlen(prefix->text));
        *access = (Access){prefix->segment, prefix->kind};
        return prefix->kind == ACCESS_RMW ? parse_atomic(decoder, rest, access)
                                          : parse_size(rest, access);
    }
    return false;
}

static const Expr *read_address(Decoder *decoder, const Access *access, const Operand *vector)
{
    const Generation *generation = decoder->generation;
    const Operand *scalar = &decoder->operands.at[decoder->operands.count - 1];
    if (access->segment == SEGMENT_LDS) {
        const Expr *address =
            expr_with_constant(OP_ADD, amdgpu_read_bits(decoder, vector, 32),
                               (uint64_t)amdgpu_take_offset(decoder, 0, UINT16_MAX));
        return decoder->lds_base ? expr_binary(OP_ADD, address, decoder->lds_base) : address;
    }
    const Expr *base = NULL;
    if (access->segment == SEGMENT_FLAT || scalar->kind == OPERAND_NOTHING)
        base = amdgpu_read_bits(decoder, vector, 64);
    else
        base = expr_binary(OP_ADD, amdgpu_read_bits(decoder, scalar, 64),
                           expr_resize(amdgpu_read_bits(decoder, vector, 32), 64));
    int64_t limit = INT64_C(1) << (generation->offset_bits - 1);
    bool is_unsigned = access->segment == SEGMENT_FLAT && generation->major < 12;
    return expr_with_constant(
        OP_ADD, base, (uint64_t)amdgpu_take_offset(decoder, is_unsigned ? 0 : -limit, limit - 1));
}

/* A vector compare-and-swap has both its values in one run of registers. */
static void read_both_values(Decoder *decoder, const Access *access, const Operand *data,
                             const Expr *values[2])
{
    Operand halves[2] = {data[0], data[1]};
    if (access->segment != SEGMENT_LDS) {
        halves[0].count = data->count / 2;
        halves[1] = halves[0];
        halves[1].first += halves[0].count;
        halves[1].count = data->count - halves[0].count;
    }
    for (unsigned i = 0; i < 2; i++)
        values[i] = amdgpu_read_bits(decoder, &halves[i], access->width);
}

static Instr *emit_access(Decoder *decoder, const Access *access, const Operand *at,
                          const Expr *old)
{
    Thread *thread = decoder->machine.thread;
    Position position = machine_position(&decoder->machine);
    const Expr *address = read_address(decoder, access, &at[0]);
    if (access->kind == ACCESS_LOAD)
        return emit_load(thread, position, old, address);
    if (access->compares) {
        const Expr *values[2];
        read_both_values(decoder, access, &at[1], values);
        Instr *rmw = emit_rmw(thread, position, old, address, values[!access->has_new_value_first]);
        rmw->condition = expr_binary(OP_EQ, old, values[access->has_new_value_first]);
        return rmw;
    }
    Operand data = at[1];
    data.field = access->half;
    const Expr *value = amdgpu_read_bits(decoder, &data, access->width);
    if (access->kind == ACCESS_STORE)
        return emit_store(thread, position, address, value);
    return emit_rmw(thread, position, old, address, rmw_apply(access->operation, old, value));
}

static void tag_vector_access(Decoder *decoder, const Access *access, Instr *instr)
{
    static const char *const depths[LEVEL_COUNT] = {NULL, "DEPTH1", "DEPTH1 DEPTH2",
                                                    "DEPTH1 DEPTH2 DEPTH3"};
    const char *bits = amdgpu_take_cache_bits(decoder);
    const Policy *policy = ASM_FIND_ROW(decoder->generation->policies[access->kind], bits);
    if (!policy) {
        asm_unsupported(decoder->machine.statement, "on %s, '%s' cannot have '%s'",
                        decoder->generation->name, decoder->machine.statement->mnemonic, bits);
        return;
    }
    tags_add(&instr->tags, depths[policy->depth]);
    if (access->segment == SEGMENT_FLAT)
        tags_add(&instr->tags, "FLAT");
    amdgpu_count_vector_operation(decoder, instr, access->returns);
}

static void tag_access(Decoder *decoder, const Access *access, Instr *instr)
{
    amdgpu_tag_event(decoder, instr);
    if (access->segment == SEGMENT_LDS) {
        tags_add(&instr->tags, "DS");
        pending_issue(decoder->pending, COUNTER_LDS, true);
    } else {
        tags_add(&instr->tags, access->segment == SEGMENT_GLOBAL ? "GLOBAL" : NULL);
        tag_vector_access(decoder, access, instr);
    }
}

static uint64_t take_piece_offset(Decoder *decoder, const Access *access, unsigned piece)
{
    if (!access->stride)
        return piece * access->width / 8;
    const char *text = amdgpu_take_value(decoder, piece ? "offset1:" : "offset0:");
    guint64 offset = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, UINT8_MAX, &offset, NULL))
        asm_unsupported(decoder->machine.statement, "an offset must be from 0 to %d", UINT8_MAX);
    return offset * access->stride;
}

/* The instruction takes one place in its counter, so all pieces but the first are LATER_PIECE. */
static void lift_pieces(Decoder *decoder, const Access *access)
{
    Machine *machine = &decoder->machine;
    const Operand *at = decoder->operands.at;
    bool has_two_sources = access->stride && !access->returns;
    unsigned registers = access->width / 32;
    Operand data = at[!access->returns];
    if (!amdgpu_expect_operands(decoder, 2 + has_two_sources + (access->segment == SEGMENT_GLOBAL)))
        return;
    if (data.kind != OPERAND_REGISTER ||
        data.count != registers * (has_two_sources ? 1 : access->piece_count)) {
        asm_unsupported(machine->statement, "these are not the registers that the access needs");
        return;
    }
    amdgpu_end_scalar_loads(decoder, !access->returns);
    const Expr *base =
        machine_snapshot(machine, read_address(decoder, access, &at[access->returns]));
    const Instr *first = NULL;
    for (unsigned i = 0; i < access->piece_count; i++) {
        const Expr *address =
            expr_with_constant(OP_ADD, base, take_piece_offset(decoder, access, i));
        Operand part = has_two_sources
                           ? at[1 + i]
                           : amdgpu_register_operand(data.first + i * registers, registers);
        const Expr *value = access->returns ? thread_temporary(machine->thread, access->width)
                                            : amdgpu_read_bits(decoder, &part, access->width);
        Instr *instr = access->returns
                           ? emit_load(machine->thread, machine_position(machine), value, address)
                           : emit_store(machine->thread, machine_position(machine), address, value);
        if (first) {
            instr->tags = first->tags;
            tags_add(&instr->tags, "LATER_PIECE");
        } else {
            tag_access(decoder, access, instr);
            first = instr;
        }
        if (access->returns)
            amdgpu_fill(decoder, &part, value);
    }
    if (access->returns)
        pending_load(decoder->pending, (RegisterRange){data.first, data.count});
}

static void lift_access(Decoder *decoder, const Access *access)
{
    Thread *thread = decoder->machine.thread;
    const Operand *at = decoder->operands.at;
    unsigned value_count =
        (access->kind != ACCESS_LOAD) + (access->compares && access->segment == SEGMENT_LDS);
    if (!amdgpu_expect_operands(decoder, access->returns + 1 + value_count +
                                             (access->segment == SEGMENT_GLOBAL)))
        return;
    amdgpu_end_scalar_loads(decoder, access->kind != ACCESS_LOAD);
    const Expr *old = thread_temporary(thread, access->width);
    tag_access(decoder, access, emit_access(decoder, access, &at[access->returns], old));
    if (!access->returns)
        return;
    Operand target = at[0];
    target.field = access->half;
    amdgpu_fill(decoder, &target, access->is_signed ? expr_resize_signed(old, 32) : old);
    pending_load(decoder->pending, (RegisterRange){target.first, target.count});
}

/* llc tests whether a flat pointer is to scratch memory, so such code is often there but not run.
 */
static void skip_scratch_access(Decoder *decoder, const Access *access)
{
    decoder->operands.modifier_count = 0;
    amdgpu_unsupported_if(decoder, NULL, "scratch memory and buffers");
    if (access->kind == ACCESS_LOAD || decoder->generation->major < 10)
        pending_issue(decoder->pending, COUNTER_LOAD, true);
}

bool amdgpu_decode_access(Decoder *decoder, const char *mnemonic)
{
    Access access = {0};
    if (!parse_mnemonic(decoder, mnemonic, &access) &&
        !(decoder->machine.call && parse_several(mnemonic, &access)))
        return false;
    amdgpu_read_operands(decoder);
    if (access.kind == ACCESS_RMW && access.segment != SEGMENT_LDS)
        access.returns = amdgpu_take_flag(decoder, decoder->generation->return_bit);

    Thread *thread = decoder->machine.thread;
    Label skipped = thread_new_label(thread);
    emit_branch(thread, machine_position(&decoder->machine), expr_not(amdgpu_lane(decoder, EXEC)),
                skipped);
    if (access.segment == SEGMENT_SCRATCH)
        skip_scratch_access(decoder, &access);
    else if (access.piece_count)
        lift_pieces(decoder, &access);
    else
        lift_access(decoder, &access);
    emit_label(thread, skipped);
    return true;
}
