#include "lang/ptx/instruction.h"

typedef struct {
    const char *name;
    const char *tags;
} ProxyKind;

static void lift_proxy_fence(Instruction *instruction)
{
    static const ProxyKind kinds[] = {
        {"alias", "ALIAS"}, {"generic", "GEN"},    {"surface", "SUR"},
        {"texture", "TEX"}, {"constant", "CONST"},
    };
    const ProxyKind *kind = PTX_TAKE_ROW(instruction, kinds);
    if (kind)
        emit_fence(instruction->thread, instruction->position, kind->tags);
    else
        ptx_malformed(instruction, "needs .alias, .surface, .texture or .constant");
}

static void emit_memory_fence(Instruction *instruction, const PtxSemantics *semantics, Scope scope)
{
    if (!semantics->fence)
        ptx_malformed(instruction, "must be .acquire, .release, .acq_rel or .sc");
    if (scope == SCOPE_NONE)
        ptx_malformed(instruction, "needs a scope: .cta, .cluster, .gpu or .sys");
    Instr *fence = emit_fence(instruction->thread, instruction->position, "GEN");
    tags_add(&fence->tags, semantics->fence);
    fence->scope = scope;
}

void ptx_lift_fence(Instruction *instruction)
{
    if (ptx_take(instruction, "proxy")) {
        lift_proxy_fence(instruction);
        return;
    }
    const PtxSemantics *semantics = ptx_take_semantics(instruction, "acq_rel");
    emit_memory_fence(instruction, semantics, ptx_take_scope(instruction));
}

/* From sm_70, membar is a synonym of fence.sc. */
void ptx_lift_membar(Instruction *instruction)
{
    if (ptx_take(instruction, "proxy"))
        lift_proxy_fence(instruction);
    else
        emit_memory_fence(instruction, ptx_semantics("sc"),
                          ptx_take(instruction, "gl") ? SCOPE_AGENT : ptx_take_scope(instruction));
}

static unsigned read_number(Instruction *instruction, const char *what, unsigned least)
{
    ptx_next_operand(instruction);
    Scanner *scanner = instruction->operands;
    Position position = scanner_position(scanner);
    uint64_t number = scanner_expect_integer(scanner, what);
    if (number < least || number > G_MAXUINT16)
        scanner_fail_at(scanner, ERROR_INPUT, position, "%s must be between %u and %u", what, least,
                        G_MAXUINT16);
    return (unsigned)number;
}

static Instr *emit_barrier(Instruction *instruction, Barrier barrier)
{
    Instr *instr = emit_instr(instruction->thread, INSTR_BARRIER, instruction->position);
    instr->tags = tags_of("BARRIER");
    instr->barrier = barrier;
    return instr;
}

/* The gate needs only to tell barriers apart, so a count of threads is part of the number. */
static void lift_compiled_barrier(Instruction *instruction)
{
    Barrier barrier = {.extent = ptx_take(instruction, "cluster") ? SCOPE_CLUSTER
                                 : ptx_take(instruction, "warp")  ? SCOPE_WAVEFRONT
                                                                  : SCOPE_WORKGROUP,
                       .arrives_only = ptx_take(instruction, "arrive")};
    ptx_take(instruction, "aligned");
    bool is_relaxed = false;
    if (barrier.extent == SCOPE_CLUSTER) {
        barrier.waits_only = !barrier.arrives_only && ptx_take(instruction, "wait");
        is_relaxed = barrier.arrives_only && ptx_take(instruction, "relaxed");
        ptx_take(instruction, barrier.arrives_only ? "release" : "acquire");
    } else {
        ptx_take(instruction, "cta");
        ptx_take(instruction, "sync");
        barrier.resource = ptx_read_bits(instruction, 32);
        if (scanner_sees(instruction->operands, ","))
            barrier.resource = expr_concat(ptx_read_bits(instruction, 32), barrier.resource);
    }
    Instr *instr = emit_barrier(instruction, barrier);
    instr->scope = barrier.extent;
    tags_add(&instr->tags, is_relaxed ? "RLX" : NULL);
}

/* "bar.cta.sync INSTANCE[, RESOURCE[, QUORUM]]" is Dartagnan's. In the other spellings a second
 * operand counts threads by the warp, which a test of a few threads could never satisfy. */
void ptx_lift_barrier(Instruction *instruction)
{
    if (instruction->decoder->host->is_compiled) {
        lift_compiled_barrier(instruction);
        return;
    }
    bool is_dartagnans =
        ptx_take(instruction, "cta") && g_str_equal(instruction->row->mnemonic, "bar");
    ptx_take(instruction, "aligned");
    Barrier barrier = {.arrives_only = ptx_take(instruction, "arrive")};
    if (!barrier.arrives_only && !ptx_take(instruction, "sync"))
        ptx_malformed(instruction, "needs .sync or .arrive");

    barrier.group = read_number(instruction, "the barrier's number", 0);
    if (scanner_sees(instruction->operands, ",") && !is_dartagnans)
        asm_unsupported(instruction->statement,
                        "a barrier's thread count is not supported; to let N threads pass, write "
                        "'bar.cta.sync INSTANCE, RESOURCE, N'");
    if (scanner_sees(instruction->operands, ","))
        barrier.resource = ptx_read_bits(instruction, 32);
    if (scanner_sees(instruction->operands, ","))
        barrier.quorum = read_number(instruction, "the quorum", 1);
    emit_barrier(instruction, barrier);
}
