/* memory.c: loads, stores, fences, and the atomics of A, Zacas and Zabha. */
#include "lang/riscv/decoder.h"

#include "program/rmw.h"

#include <string.h>

enum {
    /* In a row, the suffixes that it takes besides both together; then, those that it has. */
    AQ = 1 << 0,
    RL = 1 << 1,
    UNSIGNED = 1 << 2,
    /* It may be twice as wide as a register. */
    DOUBLE = 1 << 3,
};

static const char *annotation(unsigned flags)
{
    static const char *const tags[] = {[AQ] = "Acq", [RL] = "Rel", [AQ | RL] = "AcqRel"};
    return tags[flags & (AQ | RL)];
}

/* lr.rl and sc.aq are legal, but promise no more than plain lr and sc. */
static unsigned without_lone(unsigned flags, unsigned bit)
{
    return (flags & (AQ | RL)) == bit ? flags & ~bit : flags;
}

static Instr *load(Machine *machine, const RiscvRow *row, bool allows_offset)
{
    const Expr *target = riscv_read_gpr(machine);
    const Expr *address = riscv_read_address(machine, allows_offset);
    const Expr *value = thread_temporary(machine->thread, row->bits);
    Instr *instr = emit_load(machine->thread, machine_position(machine), value, address);
    instr->tags = tags_of(annotation(without_lone(row->flags, RL)));
    if (row->flags & UNSIGNED)
        riscv_assign_unsigned(machine, target, value);
    else
        riscv_assign_signed(machine, target, value);
    return instr;
}

/* A store to a symbol takes a register in which to build its address, and so does a load of a
 * float. */
static void read_scratch_register(Machine *machine)
{
    if (machine->call && machine_operands_left(machine) > 0)
        machine_assign(machine, riscv_read_gpr(machine),
                       machine_undefined(machine, machine_word_bits(machine)));
}

static Instr *store(Machine *machine, const RiscvRow *row, bool allows_offset)
{
    const Expr *source = riscv_read_gpr(machine);
    const Expr *address = riscv_read_address(machine, allows_offset);
    Instr *instr = emit_store(machine->thread, machine_position(machine), address,
                              expr_resize(source, row->bits));
    instr->tags = tags_of(annotation(without_lone(row->flags, AQ)));
    if (allows_offset)
        read_scratch_register(machine);
    return instr;
}

/* In compiler output an annotated load or store can only be Zalasr's, which is stronger than
 * herd's. */
static void mark_zalasr(const Machine *machine, const RiscvRow *row, Instr *instr)
{
    if (machine->call && row->flags & (AQ | RL)) {
        tags_add(&instr->tags, "Zalasr");
        instr->alignment = row->bits / 8;
    }
}

static void lift_load(Machine *machine, const RiscvRow *row)
{
    mark_zalasr(machine, row, load(machine, row, true));
}

static void lift_store(Machine *machine, const RiscvRow *row)
{
    mark_zalasr(machine, row, store(machine, row, true));
}

/* FLD and FSD are atomic only where a general register is as wide. */
static void lift_load_float(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_fpr(machine);
    const Expr *address = riscv_read_address(machine, true);
    unsigned width = MIN(row->bits, machine_word_bits(machine));
    const Expr *value = NULL;
    for (unsigned low_bit = 0; low_bit < row->bits; low_bit += width) {
        const Expr *part = thread_temporary(machine->thread, width);
        emit_load(machine->thread, machine_position(machine), part,
                  expr_with_constant(OP_ADD, address, low_bit / 8));
        value = value ? expr_concat(part, value) : part;
    }
    machine_assign(machine, target, riscv_box(value));
    read_scratch_register(machine);
}

static void lift_store_float(Machine *machine, const RiscvRow *row)
{
    const Expr *source = riscv_read_fpr(machine);
    const Expr *address = riscv_read_address(machine, true);
    unsigned width = MIN(row->bits, machine_word_bits(machine));
    for (unsigned low_bit = 0; low_bit < row->bits; low_bit += width)
        emit_store(machine->thread, machine_position(machine),
                   expr_with_constant(OP_ADD, address, low_bit / 8),
                   expr_extract(source, low_bit, width));
    read_scratch_register(machine);
}

static void lift_load_reserved(Machine *machine, const RiscvRow *row)
{
    Instr *instr = load(machine, row, false);
    instr->is_exclusive = true;
    tags_add(&instr->tags, "X EX");
}

static void lift_store_conditional(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Instr *instr = store(machine, row, false);
    instr->is_exclusive = true;
    instr->wrote = thread_temporary(machine->thread, 1);
    instr->wrote_carries_dependency = true;
    tags_add(&instr->tags, "X EX");
    riscv_assign_unsigned(machine, target, expr_not(instr->wrote));
}

/* As it stands, a swap. Reads the last operand. */
static Instr *emit_amo(Machine *machine, const RiscvRow *row, const Expr *operand)
{
    const Expr *address = riscv_read_address(machine, false);
    const Expr *old = thread_temporary(machine->thread, row->bits);
    Instr *amo = emit_rmw(machine->thread, machine_position(machine), old, address,
                          expr_resize(operand, row->bits));
    amo->tags = tags_of("X AMO");
    amo->write_tags = amo->success_tags = tags_of(annotation(row->flags));
    /* An amocas that fails does not release. */
    amo->failure_tags = tags_of(annotation(row->flags & AQ));
    return amo;
}

static void lift_amo(Machine *machine, const RiscvRow *row)
{
    const Expr *target = riscv_read_gpr(machine);
    Instr *amo = emit_amo(machine, row, riscv_read_gpr(machine));
    amo->value = rmw_apply(row->op, amo->result, amo->value);
    riscv_assign_signed(machine, target, amo->result);
}

static void compare_and_swap_pair(Machine *machine, const RiscvRow *row)
{
    const Expr *target[2];
    const Expr *operand[2];
    riscv_read_pair(machine, target);
    riscv_read_pair(machine, operand);
    Instr *amo = emit_amo(machine, row, expr_concat(operand[1], operand[0]));
    amo->condition = expr_binary(OP_EQ, amo->result, expr_concat(target[1], target[0]));
    for (unsigned i = 0; i < 2; i++)
        machine_assign(machine, target[i],
                       expr_extract(amo->result, i * row->bits / 2, row->bits / 2));
}

static void lift_compare_and_swap(Machine *machine, const RiscvRow *row)
{
    if (row->bits > machine_word_bits(machine)) {
        compare_and_swap_pair(machine, row);
        return;
    }
    const Expr *target = riscv_read_gpr(machine);
    Instr *amo = emit_amo(machine, row, riscv_read_gpr(machine));
    amo->condition = expr_binary(OP_EQ, amo->result, expr_resize(target, row->bits));
    riscv_assign_signed(machine, target, amo->result);
}

/* Returns the "r" and "w" of a set such as "iorw". No test has devices for the others to order. */
static const char *read_fence_set(Machine *machine)
{
    Scanner *operands = machine_next_operand(machine);
    Position position = scanner_position(operands);
    const char *set = scanner_expect_name(operands, "a set of accesses, such as rw");
    machine_spell(machine, "%s", set);
    const char *rest = set;
    for (const char *letter = "iorw"; *letter; letter++)
        rest += *rest == *letter;
    if (*rest)
        scanner_fail_at(operands, ERROR_INPUT, position,
                        "'%s' is not a set of accesses: use letters of 'iorw', in that order", set);
    return set + strspn(set, "io");
}

static void lift_fence(Machine *machine, const RiscvRow *row G_GNUC_UNUSED)
{
    bool has_sets = machine_operands_left(machine) > 0;
    const char *before = has_sets ? read_fence_set(machine) : "rw";
    const char *after = has_sets ? read_fence_set(machine) : "rw";
    g_autofree char *tag = g_strdup_printf("Fence.%s.%s", before, after);
    emit_fence(machine->thread, machine_position(machine),
               vocabulary_has_tag(&riscv_vocabulary, tag) ? tag : NULL);
}

static void lift_named_fence(Machine *machine, const RiscvRow *row)
{
    g_autofree char *tag = g_strconcat("F", row->mnemonic + 1, NULL);
    emit_fence(machine->thread, machine_position(machine), tag);
}

#define AMO_ROWS(name, lift, op)                                                                   \
    {name ".b", lift, op, 8, AQ | RL}, {name ".h", lift, op, 16, AQ | RL},                         \
        {name ".w", lift, op, 32, AQ | RL},                                                        \
    {                                                                                              \
        name ".d", lift, op, 64, AQ | RL                                                           \
    }

static const RiscvRow rows[] = {
    {"lb", lift_load, .bits = 8, .flags = AQ},
    {"lh", lift_load, .bits = 16, .flags = AQ},
    {"lw", lift_load, .bits = 32, .flags = AQ},
    {"ld", lift_load, .bits = 64, .flags = AQ},
    {"lbu", lift_load, .bits = 8, .flags = AQ | UNSIGNED},
    {"lhu", lift_load, .bits = 16, .flags = AQ | UNSIGNED},
    {"lwu", lift_load, .bits = 32, .flags = AQ | UNSIGNED},
    {"flh", lift_load_float, .bits = 16, .flags = DOUBLE},
    {"flw", lift_load_float, .bits = 32, .flags = DOUBLE},
    {"fld", lift_load_float, .bits = 64, .flags = DOUBLE},
    {"sb", lift_store, .bits = 8, .flags = RL},
    {"sh", lift_store, .bits = 16, .flags = RL},
    {"sw", lift_store, .bits = 32, .flags = RL},
    {"sd", lift_store, .bits = 64, .flags = RL},
    {"fsh", lift_store_float, .bits = 16, .flags = DOUBLE},
    {"fsw", lift_store_float, .bits = 32, .flags = DOUBLE},
    {"fsd", lift_store_float, .bits = 64, .flags = DOUBLE},

    {"lr.w", lift_load_reserved, .bits = 32, .flags = AQ | RL},
    {"lr.d", lift_load_reserved, .bits = 64, .flags = AQ | RL},
    {"sc.w", lift_store_conditional, .bits = 32, .flags = AQ | RL},
    {"sc.d", lift_store_conditional, .bits = 64, .flags = AQ | RL},
    AMO_ROWS("amoswap", lift_amo, RMW_XCHG),
    AMO_ROWS("amoadd", lift_amo, RMW_ADD),
    AMO_ROWS("amoand", lift_amo, RMW_AND),
    AMO_ROWS("amoor", lift_amo, RMW_OR),
    AMO_ROWS("amoxor", lift_amo, RMW_XOR),
    AMO_ROWS("amomax", lift_amo, RMW_MAX),
    AMO_ROWS("amomin", lift_amo, RMW_MIN),
    AMO_ROWS("amomaxu", lift_amo, RMW_UMAX),
    AMO_ROWS("amominu", lift_amo, RMW_UMIN),
    {"amocas.b", lift_compare_and_swap, .bits = 8, .flags = AQ | RL | DOUBLE},
    {"amocas.h", lift_compare_and_swap, .bits = 16, .flags = AQ | RL | DOUBLE},
    {"amocas.w", lift_compare_and_swap, .bits = 32, .flags = AQ | RL | DOUBLE},
    {"amocas.d", lift_compare_and_swap, .bits = 64, .flags = AQ | RL | DOUBLE},
    {"amocas.q", lift_compare_and_swap, .bits = 128, .flags = AQ | RL | DOUBLE},

    {"fence", .lift = lift_fence},
    {"fence.tso", .lift = lift_named_fence},
    {"fence.i", .lift = lift_named_fence},
};

typedef struct {
    const char *text;
    unsigned bits;
} Suffix;

/* The longest comes first, and the last always matches. herd spells the first its own way. */
static const Suffix suffixes[] = {
    {".aq.rl", AQ | RL}, {".aqrl", AQ | RL}, {".aq", AQ}, {".rl", RL}, {"", 0},
};

bool riscv_lift_memory(Machine *machine)
{
    const char *mnemonic = machine->statement->mnemonic;
    const Suffix *suffix = suffixes;
    while (!g_str_has_suffix(mnemonic, suffix->text))
        suffix++;
    g_autofree char *stem = g_strndup(mnemonic, strlen(mnemonic) - strlen(suffix->text));
    const RiscvRow *row = ASM_FIND_ROW(rows, stem);
    if (!row || (suffix->bits && !(row->flags & suffix->bits)) ||
        row->bits > (row->flags & DOUBLE ? 2 : 1) * machine_word_bits(machine))
        return false;
    RiscvRow annotated = *row;
    annotated.flags = (row->flags & ~(unsigned)(AQ | RL)) | suffix->bits;
    if (suffix->bits == (AQ | RL))
        machine->spelled_mnemonic = arena_printf(machine->thread->arena, "%s.aq.rl", stem);
    row->lift(machine, &annotated);
    return true;
}
