/* memory.c: loads, stores, exclusives and barriers. */
#include "lang/arm/decoder.h"

#include <string.h>

enum { WORD_BYTES = ARM_WORD / 8, MAX_TRANSFERRED = 32 };

/* Registers, in the order of their words in memory, and where those lie. */
typedef struct {
    ArmRegister registers[MAX_TRANSFERRED];
    unsigned count;
    const Expr *address;
    ArmRegister base;
    /* What the base holds afterwards, or NULL if it stays. */
    const Expr *written_back;
    /* Of VLD1 and VST1: what the address must be a multiple of, and whether a word is made of
     * smaller accesses. */
    unsigned vector_alignment;
    bool has_narrow_elements;
} Transfer;

static void add(Transfer *transfer, ArmRegister reg)
{
    transfer->registers[transfer->count++] = reg;
}

static void add_float(ArmInsn *insn, Transfer *transfer, unsigned first, unsigned end)
{
    if (end <= first || transfer->count + end - first > MAX_TRANSFERRED)
        scanner_fail(insn->operands, "a list goes upwards, and holds at most 16 D registers");
    for (unsigned word = first; word < end && transfer->count < MAX_TRANSFERRED; word++)
        add(transfer, arm_float_word(insn->machine, word));
}

/* The second register of a pair may be left out if it is the next one. */
static void read_data(ArmInsn *insn, Transfer *transfer)
{
    if (arm_has(insn, ARM_FLOAT)) {
        arm_next_operand(insn);
        ArmFloat reg = arm_scan_float(insn);
        if (*insn->type && !g_str_equal(insn->type, reg.words == 1 ? "32" : "64"))
            asm_unknown_instruction(insn->statement);
        add_float(insn, transfer, reg.first, reg.first + reg.words);
        return;
    }
    ArmRegister first = arm_read_register(insn);
    add(transfer, first);
    if (insn->row->bits <= ARM_WORD)
        return;
    Scanner ahead = *insn->operands;
    scanner_accept(&ahead, ",");
    add(transfer, arm_sees_register(insn, ahead) || first.number >= ARM_PC
                      ? arm_read_register(insn)
                      : arm_register(insn->machine, first.number + 1));
}

static const Expr *scan_indexed(ArmInsn *insn, const Expr *base)
{
    Scanner ahead = *insn->operands;
    bool subtracts = scanner_accept(&ahead, "-");
    if ((subtracts || scanner_accept(&ahead, "+")) && arm_sees_register(insn, ahead))
        *insn->operands = ahead;
    else
        subtracts = false;
    return expr_binary(subtracts ? OP_SUB : OP_ADD, base, arm_scan_flexible(insn).value);
}

/* herd also takes an address without its brackets. */
static void read_address(ArmInsn *insn, Transfer *transfer)
{
    Scanner *operands = arm_next_operand(insn);
    bool has_brackets = scanner_accept(operands, "[");
    transfer->base = arm_scan_register(insn);
    bool has_offset = scanner_accept(operands, ",");
    /* An immediate from the PC would name a word of the code. */
    transfer->address = has_offset && arm_sees_register(insn, *operands)
                            ? arm_value_or_pc(insn, transfer->base)
                            : arm_value(insn, transfer->base);
    if (has_offset)
        transfer->address = scan_indexed(insn, transfer->address);
    if (has_brackets)
        scanner_expect(operands, "]");
    if (scanner_accept(operands, "!"))
        transfer->written_back = transfer->address;
    else if (!has_offset && scanner_accept(operands, ","))
        transfer->written_back = scan_indexed(insn, transfer->address);
}

static void scan_float_list(ArmInsn *insn, Transfer *transfer)
{
    do {
        ArmFloat first = arm_scan_float(insn);
        ArmFloat last = scanner_accept(insn->operands, "-") ? arm_scan_float(insn) : first;
        add_float(insn, transfer, first.first, last.first + last.words);
    } while (scanner_accept(insn->operands, ","));
}

static void scan_general_list(ArmInsn *insn, Transfer *transfer)
{
    Scanner *operands = insn->operands;
    unsigned listed = 0;
    do {
        unsigned first = arm_scan_register(insn).number;
        unsigned last = scanner_accept(operands, "-") ? arm_scan_register(insn).number : first;
        if (last < first || last > ARM_PC)
            scanner_fail(operands, "a list holds numbered registers, and its ranges go upwards");
        for (unsigned number = first; number <= last; number++)
            listed |= 1U << number;
    } while (scanner_accept(operands, ","));
    for (unsigned number = 0; number <= ARM_PC; number++)
        if (listed & 1U << number)
            add(transfer, arm_register(insn->machine, number));
}

static void read_list(ArmInsn *insn, Transfer *transfer)
{
    scanner_expect(arm_next_operand(insn), "{");
    (arm_has(insn, ARM_FLOAT) ? scan_float_list : scan_general_list)(insn, transfer);
    scanner_expect(insn->operands, "}");
}

/* A litmus test has no stack, and no caller whose registers would need saving. R3 pads a list. */
static bool lists_without_stack(ArmInsn *insn)
{
    enum { FIRST_SAVED = 3 };
    if (!insn->machine->listing || !arm_has(insn, ARM_ON_STACK))
        return false;
    Transfer transfer = {0};
    read_list(insn, &transfer);
    insn->machine->spelled_mnemonic = "nop";
    for (unsigned i = 0; i < transfer.count; i++) {
        if (transfer.registers[i].number < FIRST_SAVED || arm_has(insn, ARM_FLOAT))
            asm_unsupported(insn->statement, "a litmus test has no stack");
        if (transfer.registers[i].number == ARM_PC)
            arm_return_to(insn, arm_register(insn->machine, ARM_LR).whole);
    }
    return true;
}

static Transfer read_multiple(ArmInsn *insn)
{
    bool is_on_stack = arm_has(insn, ARM_ON_STACK);
    Transfer transfer = {.base = is_on_stack ? arm_register(insn->machine, ARM_SP)
                                             : arm_read_register(insn)};
    bool writes_back = is_on_stack || scanner_accept(insn->operands, "!");
    read_list(insn, &transfer);
    const Expr *base = arm_value(insn, transfer.base);
    bool descends = arm_has(insn, ARM_DESCENDS);
    const Expr *moved =
        expr_with_constant(descends ? OP_SUB : OP_ADD, base, (uint64_t)WORD_BYTES * transfer.count);
    transfer.address = expr_with_constant(OP_ADD, descends ? moved : base,
                                          descends == arm_has(insn, ARM_BEFORE) ? 0 : WORD_BYTES);
    transfer.written_back = writes_back ? moved : NULL;
    return transfer;
}

static bool holds_register(const Transfer *transfer, unsigned first, ArmRegister reg)
{
    for (unsigned i = first; i < transfer->count; i++)
        if (transfer->registers[i].whole == reg.whole)
            return true;
    return false;
}

/* An access waits for its condition just as it does for its address. */
static void begin_access(ArmInsn *insn, Transfer *transfer)
{
    arm_skip_unless_condition(insn);
    if (insn->holds)
        transfer->address = expr_pick(insn->holds, transfer->address, transfer->address);
    if (transfer->written_back && holds_register(transfer, 0, transfer->base))
        arm_unpredictable(insn, "writing back to a base that it also transfers");
}

static const Expr *address_of_word(const Transfer *transfer, unsigned index)
{
    return expr_with_constant(OP_ADD, transfer->address, (uint64_t)WORD_BYTES * index);
}

/* Only vectors, and the loads and stores of one general register, may be unaligned. */
static void align_as_transfer(const ArmInsn *insn, const Transfer *transfer, unsigned index,
                              Instr *access)
{
    if (transfer->has_narrow_elements)
        tags_add(&access->tags, TEARING_TAG);
    if (transfer->vector_alignment)
        access->alignment = index == 0 ? transfer->vector_alignment : 1;
    else if (insn->machine->call && (insn->row->bits == 0 || insn->row->bits > ARM_WORD))
        access->alignment = WORD_BYTES;
    else if (insn->machine->call && insn->machine->call->signature->has_strict_alignment)
        access->alignment = insn->row->bits / 8;
}

static unsigned element_width(const ArmInsn *insn)
{
    return insn->row->bits ? MIN(insn->row->bits, ARM_WORD) : ARM_WORD;
}

static void deliver(ArmInsn *insn, const Transfer *transfer, const Expr *const *loaded)
{
    if (holds_register(transfer, 1, transfer->registers[0]))
        arm_unpredictable(insn, "one register for both halves of a result");
    if (transfer->written_back)
        arm_write(insn, transfer->base, transfer->written_back);
    for (unsigned i = 0; i < transfer->count; i++) {
        const Expr *value =
            arm_has(insn, ARM_SIGNED) ? expr_resize_signed(loaded[i], ARM_WORD) : loaded[i];
        if (transfer->registers[i].number == ARM_PC && transfer->base.number == ARM_SP &&
            (insn->row->bits == 0 || insn->row->bits == ARM_WORD))
            arm_return_to(insn, value);
        else
            arm_write(insn, transfer->registers[i], value);
    }
}

/* The Large Physical Address Extension, which the virtualisation extensions require. GCC names them
 * anew for a function with a target of its own, and LLVM sets Tag_Virtualization_use. */
static bool has_lpae(const ArmInsn *insn)
{
    bool has = false;
    for (const AsmDirective *directive = asm_file_directives(insn->machine->file);
         directive->name && directive->offset < insn->position.offset; directive++) {
        const char *operands = directive->operands;
        if (g_str_equal(directive->name, ".arch"))
            has = g_str_has_prefix(operands, "armv7ve") || g_str_has_prefix(operands, "armv8-a");
        else if (g_str_equal(directive->name, ".arch_extension"))
            has = g_str_equal(operands, "virt") || (has && !g_str_equal(operands, "novirt"));
        else if (g_str_equal(directive->name, ".eabi_attribute"))
            has |= g_regex_match_simple("^68\\s*,\\s*[23]$", operands, 0, 0);
    }
    return has;
}

/* With LPAE, an aligned LDRD or STRD is single-copy atomic. If that applies, this emits it, and
 * returns the branch that then passes over the two accesses of an unaligned one. `loaded` is NULL
 * for a store. */
static const Instr *access_aligned_pair(ArmInsn *insn, const Transfer *transfer,
                                        const Expr *const *loaded)
{
    Machine *machine = insn->machine;
    Thread *thread = insn->thread;
    if (!machine->call || insn->row->bits <= ARM_WORD || !has_lpae(insn) ||
        transfer->base.number == ARM_SP)
        return NULL;
    call_note(machine->call,
              "the output is for a processor with LPAE, so an aligned ldrd or strd is "
              "taken to be one access");
    const Expr *is_unaligned =
        expr_is_nonzero(expr_with_constant(OP_AND, transfer->address, 2 * WORD_BYTES - 1));
    Instr *branch = emit_branch(thread, insn->position, is_unaligned, thread_new_label(thread));
    branch->is_predicate = true;
    if (loaded) {
        const Expr *whole = thread_temporary(thread, insn->row->bits);
        emit_load(thread, insn->position, whole, transfer->address);
        for (unsigned i = 0; i < transfer->count; i++)
            machine_assign(machine, loaded[i], expr_extract(whole, ARM_WORD * i, ARM_WORD));
    } else {
        emit_store(thread, insn->position, transfer->address,
                   expr_concat(arm_value(insn, transfer->registers[1]),
                               arm_value(insn, transfer->registers[0])));
    }
    const Instr *done = emit_branch(thread, insn->position, NULL, thread_new_label(thread));
    emit_label(thread, branch->label);
    return done;
}

/* Each word is an access of its own. */
static void load(ArmInsn *insn, Transfer *transfer)
{
    const Expr *loaded[MAX_TRANSFERRED];
    begin_access(insn, transfer);
    for (unsigned i = 0; i < transfer->count; i++)
        loaded[i] = thread_temporary(insn->thread, element_width(insn));
    const Instr *done = access_aligned_pair(insn, transfer, loaded);
    for (unsigned i = 0; i < transfer->count; i++)
        align_as_transfer(
            insn, transfer, i,
            emit_load(insn->thread, insn->position, loaded[i], address_of_word(transfer, i)));
    if (done)
        emit_label(insn->thread, done->label);
    deliver(insn, transfer, loaded);
}

static void store(ArmInsn *insn, Transfer *transfer)
{
    begin_access(insn, transfer);
    const Instr *done = access_aligned_pair(insn, transfer, NULL);
    for (unsigned i = 0; i < transfer->count; i++) {
        const Expr *value =
            expr_resize(arm_value(insn, transfer->registers[i]), element_width(insn));
        align_as_transfer(
            insn, transfer, i,
            emit_store(insn->thread, insn->position, address_of_word(transfer, i), value));
    }
    if (done)
        emit_label(insn->thread, done->label);
    if (transfer->written_back)
        arm_write(insn, transfer->base, transfer->written_back);
}

static Transfer read_single(ArmInsn *insn)
{
    Transfer transfer = {0};
    read_data(insn, &transfer);
    read_address(insn, &transfer);
    return transfer;
}

/* A literal is a constant, but to load it is still an access. */
static void load_literal(ArmInsn *insn, const Transfer *transfer)
{
    const Expr *loaded[MAX_TRANSFERRED];
    Scanner label = *arm_next_operand(insn);
    arm_skip_unless_condition(insn);
    machine_load_constant(insn->machine);
    for (unsigned i = 0; i < transfer->count; i++) {
        *insn->operands = label;
        loaded[i] = expr_resize(arm_scan_literal(insn, i), element_width(insn));
    }
    deliver(insn, transfer, loaded);
}

void arm_lift_load(ArmInsn *insn)
{
    Transfer transfer = {0};
    read_data(insn, &transfer);
    Scanner ahead = *insn->operands;
    if (scanner_accept(&ahead, ",") && scanner_sees(&ahead, ".")) {
        load_literal(insn, &transfer);
        return;
    }
    read_address(insn, &transfer);
    load(insn, &transfer);
}

void arm_lift_store(ArmInsn *insn)
{
    Transfer transfer = read_single(insn);
    store(insn, &transfer);
}

void arm_lift_load_multiple(ArmInsn *insn)
{
    if (lists_without_stack(insn))
        return;
    Transfer transfer = read_multiple(insn);
    load(insn, &transfer);
}

void arm_lift_store_multiple(ArmInsn *insn)
{
    if (lists_without_stack(insn))
        return;
    Transfer transfer = read_multiple(insn);
    store(insn, &transfer);
}

/* "{d16, d17}, [r0:128]!", or one word of a register, as in "{d16[1]}". */
static Transfer read_vector_transfer(ArmInsn *insn)
{
    Transfer transfer = {.vector_alignment = 1,
                         .has_narrow_elements =
                             !g_str_equal(insn->type, "32") && !g_str_equal(insn->type, "64")};
    Scanner *operands = insn->operands;
    if (!insn->machine->call)
        asm_unsupported(insn->statement, "Fenceline does not model vectors in a test's memory");
    scanner_expect(operands, "{");
    do {
        ArmFloat first = arm_scan_vector(insn);
        if (g_str_equal(insn->type, "32") && scanner_accept(operands, "[")) {
            first = (ArmFloat){first.first + (unsigned)machine_scan_number(insn->machine, 0, 1), 1};
            scanner_expect(operands, "]");
        }
        ArmFloat last = scanner_accept(operands, "-") ? arm_scan_float(insn) : first;
        add_float(insn, &transfer, first.first, last.first + last.words);
    } while (scanner_accept(operands, ","));
    scanner_expect(operands, "}");
    scanner_expect(operands, ",");
    scanner_expect(operands, "[");
    transfer.base = arm_scan_register(insn);
    transfer.address = arm_value(insn, transfer.base);
    if (scanner_accept(operands, ":"))
        transfer.vector_alignment = (unsigned)machine_scan_number(insn->machine, 16, 256) / 8;
    scanner_expect(operands, "]");
    if (scanner_accept(operands, "!"))
        transfer.written_back = address_of_word(&transfer, transfer.count);
    else if (scanner_accept(operands, ","))
        transfer.written_back = scan_indexed(insn, transfer.address);
    return transfer;
}

void arm_lift_load_vector(ArmInsn *insn)
{
    Transfer transfer = read_vector_transfer(insn);
    load(insn, &transfer);
}

void arm_lift_store_vector(ArmInsn *insn)
{
    Transfer transfer = read_vector_transfer(insn);
    store(insn, &transfer);
}

/* The graph knows which address is reserved; this is the width reserved, or 0 after CLREX. */
static const Expr *reserved_width(const ArmInsn *insn)
{
    return thread_register(insn->thread, "reserved width", 8);
}

static Transfer begin_exclusive(ArmInsn *insn)
{
    Transfer transfer = read_single(insn);
    if (transfer.written_back)
        scanner_fail_at(insn->operands, ERROR_INPUT, insn->position,
                        "an exclusive access cannot write back to its base");
    begin_access(insn, &transfer);
    return transfer;
}

static Instr *make_exclusive(const ArmInsn *insn, Instr *access)
{
    access->is_exclusive = true;
    access->tags = tags_of("X EX");
    access->alignment = insn->machine->call ? insn->row->bits / 8 : 0;
    return access;
}

void arm_lift_load_exclusive(ArmInsn *insn)
{
    Transfer transfer = begin_exclusive(insn);
    const Expr *whole = thread_temporary(insn->thread, insn->row->bits);
    make_exclusive(insn, emit_load(insn->thread, insn->position, whole, transfer.address));
    arm_assign(insn, reserved_width(insn), arm_word(insn, whole->width));
    const Expr *loaded[MAX_TRANSFERRED];
    for (unsigned i = 0; i < transfer.count; i++)
        loaded[i] = expr_extract(whole, ARM_WORD * i, element_width(insn));
    deliver(insn, &transfer, loaded);
}

void arm_lift_store_exclusive(ArmInsn *insn)
{
    ArmRegister status = arm_read_register(insn);
    Transfer transfer = begin_exclusive(insn);
    if (status.whole == transfer.base.whole || holds_register(&transfer, 0, status))
        arm_unpredictable(insn, "a status register that is also its data or its address");
    const Expr *value = expr_resize(arm_value(insn, transfer.registers[0]), element_width(insn));
    if (transfer.count > 1)
        value = expr_concat(arm_value(insn, transfer.registers[1]), value);
    Instr *access =
        make_exclusive(insn, emit_store(insn->thread, insn->position, transfer.address, value));
    access->wrote = thread_temporary(insn->thread, 1);
    const Expr *failed = expr_not(access->wrote);
    emit_instr(insn->thread, INSTR_ASSUME, insn->position)->condition =
        expr_binary(OP_OR, failed, expr_with_constant(OP_EQ, reserved_width(insn), value->width));
    arm_write(insn, status, failed);
}

void arm_lift_clear_exclusive(ArmInsn *insn)
{
    arm_assign(insn, reserved_width(insn), arm_word(insn, 0));
}

static void emit_barrier(ArmInsn *insn, const char *tag)
{
    arm_skip_unless_condition(insn);
    if (g_str_equal(tag, "ISB"))
        machine_endanger_reservation(insn->machine);
    emit_fence(insn->thread, insn->position, tag);
}

void arm_lift_barrier(ArmInsn *insn)
{
    Position position = scanner_position(insn->operands);
    bool is_full = arm_accept_word(insn->operands, "sy") || scanner_at_end(insn->operands);
    const char *option = is_full ? NULL : scanner_expect_name(insn->operands, "a barrier option");
    g_autofree char *written = g_strjoin(".", insn->row->mnemonic, option, NULL);
    g_autofree char *tag = g_ascii_strup(written, -1);
    if (vocabulary_has_tag(&arm_vocabulary, tag))
        emit_barrier(insn, tag);
    else
        scanner_fail_at(insn->operands, ERROR_UNSUPPORTED, position,
                        "'%s' is not a barrier option of ARMv7", option);
}

/* ARMv6's barriers, which ARMv7 keeps. */
void arm_lift_write_coprocessor(ArmInsn *insn)
{
    static const struct {
        ArmSystemRegister written;
        const char *tag;
    } barriers[] = {{{7, 10, 5}, "DMB"}, {{7, 10, 4}, "DSB"}, {{7, 5, 4}, "ISB"}};
    ArmRegister ignored;
    ArmSystemRegister written = arm_read_system_register(insn, &ignored);
    for (size_t i = 0; i < G_N_ELEMENTS(barriers); i++) {
        if (memcmp(&barriers[i].written, &written, sizeof written) == 0) {
            emit_barrier(insn, barriers[i].tag);
            return;
        }
    }
    asm_unsupported(insn->statement, "Fenceline does not model this system register");
}
