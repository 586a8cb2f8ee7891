/* cache.c: waits, barriers, invalidates and write-backs. */
#include "lang/amdgpu/decoder.h"

#include <string.h>

enum { MAX_SPARED = 63, NO_WAIT = MAX_SPARED + 1 };

static const char *const counter_tags[COUNTER_COUNT] = {"VMCNT", "VSCNT", "LGKMCNT", NULL};

void amdgpu_count_vector_operation(Decoder *decoder, Instr *instr, bool returns_data)
{
    Counter counter =
        returns_data || decoder->generation->major < 10 ? COUNTER_LOAD : COUNTER_STORE;
    tags_add(&instr->tags, counter_tags[counter]);
    const Call *call = decoder->machine.call;
    bool is_flat = tags_have(&instr->tags, "FLAT");
    if (!is_flat || !call || call->generic_memory == MEMORY_GLOBAL)
        pending_issue(decoder->pending, counter, !is_flat);
    if (is_flat && (!call || call->generic_memory == MEMORY_LOCAL))
        pending_issue(decoder->pending, COUNTER_LDS, false);
}

static Instr *emit_event(Decoder *decoder, const char *tags)
{
    Instr *instr = emit_fence(decoder->machine.thread, machine_position(&decoder->machine), tags);
    amdgpu_tag_event(decoder, instr);
    return instr;
}

static void emit_cache_operation(Decoder *decoder, const CacheOperation *operation)
{
    static const char *const invalidates[] = {"INV0", "INV1", "INV2"};
    static const char *const write_backs[] = {"WB1", "WB2", "WB3"};
    Instr *instr = emit_event(decoder, NULL);
    for (unsigned level = 0; level < LEVEL_COUNT - 1; level++) {
        if (operation->drops & (1U << level))
            tags_add(&instr->tags, invalidates[level]);
        if (operation->reaches > level)
            tags_add(&instr->tags, write_backs[level]);
    }
    if (operation->reaches)
        amdgpu_count_vector_operation(decoder, instr, false);
}

static bool has_cache_operation(const Generation *generation, const char *mnemonic)
{
    for (const CacheOperation *row = generation->cache_operations; row->text; row++)
        if (g_str_equal(row->text, mnemonic))
            return true;
    return false;
}

bool amdgpu_decode_cache_operation(Decoder *decoder, const char *mnemonic)
{
    bool is_known = false;
    for (unsigned i = 0; i < GENERATION_COUNT && !is_known; i++)
        is_known = has_cache_operation(&amdgpu_generations[i], mnemonic);
    if (!is_known)
        return false;
    amdgpu_read_operands(decoder);
    amdgpu_expect_operands(decoder, 0);
    const char *bits = amdgpu_take_cache_bits(decoder);
    g_autofree char *text = g_strconcat(mnemonic, *bits ? " " : "", bits, NULL);
    const CacheOperation *row = ASM_FIND_ROW(decoder->generation->cache_operations, text);
    if (row)
        emit_cache_operation(decoder, row);
    else
        asm_unsupported(decoder->machine.statement, "%s has no '%s'", decoder->generation->name,
                        text);
    return true;
}

/* From gfx12 on, a wavefront signals and then waits. Only the gate has barriers. */
bool amdgpu_decode_barrier(Decoder *decoder, const char *mnemonic)
{
    Machine *machine = &decoder->machine;
    Barrier barrier = {.arrives_only = g_str_equal(mnemonic, "s_barrier_signal"),
                       .waits_only = g_str_equal(mnemonic, "s_barrier_wait")};
    bool is_split = barrier.arrives_only || barrier.waits_only;
    if (!machine->call || (!is_split && !g_str_equal(mnemonic, "s_barrier")))
        return false;
    const Operand *number = &decoder->operands.at[0];
    amdgpu_read_operands(decoder);
    if (is_split != (decoder->generation->major >= 12))
        asm_unsupported(machine->statement, "%s has no '%s'", decoder->generation->name, mnemonic);
    if (amdgpu_expect_operands(decoder, is_split) && is_split &&
        (number->kind != OPERAND_INTEGER || (int16_t)number->value != -1))
        asm_unsupported(machine->statement, "only the workgroup's barrier, -1, is supported");
    amdgpu_end_scalar_loads(decoder, true);
    Instr *instr = emit_event(decoder, "BARRIER");
    instr->kind = INSTR_BARRIER;
    instr->barrier = barrier;
    return true;
}

/* How many operations each counter may still hold afterwards. */
typedef struct {
    unsigned spared[COUNTER_COUNT];
} Wait;

/* Counters that wait for one count share an event. */
static void emit_wait(Decoder *decoder, const Wait *wait)
{
    static const char *const digits[] = {"SPARE1", "SPARE2",  "SPARE4",
                                         "SPARE8", "SPARE16", "SPARE32"};
    bool is_opening = !asm_mnemonic_at(decoder->machine.statement, -1) &&
                      !decoder->machine.statement->is_labelled;
    decoder->opens_with_wait |= is_opening;
    Instr *events[NO_WAIT] = {0};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        unsigned spared = wait->spared[counter];
        if (spared == NO_WAIT)
            continue;
        pending_wait(decoder->pending, counter, spared);
        if (!counter_tags[counter] || (is_opening && decoder->ignores_opening_wait))
            continue;
        if (!events[spared])
            events[spared] = emit_event(decoder, "WAIT");
        tags_add(&events[spared]->tags, counter_tags[counter]);
        for (unsigned digit = 0; digit < G_N_ELEMENTS(digits); digit++)
            if (spared & (1U << digit))
                tags_add(&events[spared]->tags, digits[digit]);
    }
}

static unsigned take_count(Decoder *decoder, const char *prefix)
{
    const char *text = amdgpu_take_value(decoder, prefix);
    if (!text)
        return NO_WAIT;
    char *end = NULL;
    uint64_t count = g_ascii_strtoull(text, &end, 0);
    if (end == text || *end != ')' || count > MAX_SPARED)
        scanner_fail_at(&decoder->machine.statement->operands, ERROR_INPUT,
                        machine_position(&decoder->machine), "a count must be from 0 to %d",
                        MAX_SPARED);
    return (unsigned)MIN(count, NO_WAIT);
}

static void read_named_counts(Decoder *decoder, Wait *wait)
{
    const Operands *operands = &decoder->operands;
    bool is_zero =
        operands->count == 1 && operands->at[0].kind == OPERAND_INTEGER && !operands->at[0].value;
    if (!is_zero && (operands->count > 0 || operands->modifier_count == 0))
        asm_unsupported(decoder->machine.statement, "name the counters, as in 'vmcnt(0)'");
    take_count(decoder, "expcnt(");
    wait->spared[COUNTER_LOAD] = is_zero ? 0 : take_count(decoder, "vmcnt(");
    wait->spared[COUNTER_LDS] = is_zero ? 0 : take_count(decoder, "lgkmcnt(");
}

typedef struct {
    const char *mnemonic;
    unsigned first_major;
    unsigned last_major;
    /* COUNTER_COUNT for the counters of exports, samples and rays, which no access occupies. */
    Counter counter;
    /* The count is in the upper byte, and the lower one is that of LDS. */
    bool also_lds;
} WaitRow;

static const WaitRow wait_rows[] = {
    {"s_waitcnt", 9, 11},
    {"s_waitcnt_vmcnt", 10, 11, COUNTER_LOAD},
    {"s_waitcnt_vscnt", 10, 11, COUNTER_STORE},
    {"s_waitcnt_lgkmcnt", 10, 11, COUNTER_LDS},
    {"s_waitcnt_expcnt", 10, 11, COUNTER_COUNT},
    {"s_wait_loadcnt", 12, 12, COUNTER_LOAD},
    {"s_wait_storecnt", 12, 12, COUNTER_STORE},
    {"s_wait_dscnt", 12, 12, COUNTER_LDS},
    {"s_wait_kmcnt", 12, 12, COUNTER_SCALAR},
    {"s_wait_loadcnt_dscnt", 12, 12, COUNTER_LOAD, true},
    {"s_wait_storecnt_dscnt", 12, 12, COUNTER_STORE, true},
    {"s_wait_expcnt", 12, 12, COUNTER_COUNT},
    {"s_wait_samplecnt", 12, 12, COUNTER_COUNT},
    {"s_wait_bvhcnt", 12, 12, COUNTER_COUNT},
};

static void read_count(Decoder *decoder, const WaitRow *row, Wait *wait)
{
    bool has_register = row->first_major < 12;
    const Operand *count = &decoder->operands.at[has_register];
    if (!amdgpu_expect_operands(decoder, 1 + has_register))
        return;
    uint64_t allowed = row->also_lds ? MAX_SPARED << 8 | MAX_SPARED : MAX_SPARED;
    if (count->kind != OPERAND_INTEGER || (count->value & ~allowed) ||
        (has_register && decoder->operands.at[0].kind != OPERAND_NOTHING)) {
        asm_unsupported(decoder->machine.statement, "a count must be a constant from 0 to %d",
                        MAX_SPARED);
        return;
    }
    if (row->counter != COUNTER_COUNT)
        wait->spared[row->counter] = (unsigned)count->value >> (row->also_lds ? 8 : 0);
    if (row->also_lds)
        wait->spared[COUNTER_LDS] = count->value & MAX_SPARED;
}

/* They concern the ALUs' pipelines and the fetching of instructions, and order no access. */
static const char *const hints[] = {
    "s_nop",
    "s_sleep",
    "s_setprio",
    "s_clause",
    "s_wait_alu",
    "s_waitcnt_depctr",
    "s_inst_prefetch",
    "s_set_inst_prefetch_distance",
    "s_delay_alu",
    "v_nop",
    NULL,
};

static bool decode_hint(Statement *statement)
{
    Scanner ahead = statement->operands;
    bool frees_registers =
        g_str_equal(statement->mnemonic, "s_sendmsg") &&
        g_str_equal(scanner_take_until(&ahead, ""), "sendmsg(MSG_DEALLOC_VGPRS)");
    if (!frees_registers && !g_strv_contains(hints, statement->mnemonic))
        return false;
    scanner_take_until(&statement->operands, "");
    return true;
}

bool amdgpu_decode_wait(Decoder *decoder, const char *mnemonic)
{
    const WaitRow *row = ASM_FIND_ROW(wait_rows, mnemonic);
    if (!row)
        return decode_hint(decoder->machine.statement);
    unsigned major = decoder->generation->major;
    if (major < row->first_major || major > row->last_major)
        asm_unsupported(decoder->machine.statement, "%s has no '%s'", decoder->generation->name,
                        mnemonic);
    Wait wait = {{NO_WAIT, NO_WAIT, NO_WAIT, NO_WAIT}};
    amdgpu_read_operands(decoder);
    if (row == wait_rows)
        read_named_counts(decoder, &wait);
    else
        read_count(decoder, row, &wait);
    if (major < 12)
        wait.spared[COUNTER_SCALAR] = wait.spared[COUNTER_LDS];
    if (wait.spared[COUNTER_SCALAR] == 0)
        amdgpu_await_scalar_loads(decoder);
    emit_wait(decoder, &wait);
    return true;
}
