/* memory.c: loads, stores, reservations and barriers. */
#include "lang/ppc/decoder.h"

#include "program/bits.h"

enum {
    INDEXED = 1 << 0,
    UPDATES = 1 << 1,
    SIGNED = 1 << 2,
    /* The register is a floating-point one, named as such or as a VSX register. */
    FLOAT = 1 << 3,
    VSX = 1 << 4,
    PREFIXED = 1 << 5,
    BYTES_SWAPPED = 1 << 6,
    /* A floating-point register takes or gives an integer. */
    INTEGER = 1 << 7,
};

enum { QUADWORD_BITS = 128 };

typedef struct {
    /* NULL if it is the floating-point register `fpr`. */
    const Expr *gpr;
    unsigned fpr;
    /* Of a quadword: the register for its low half. `gpr` has the high one. */
    const Expr *low;
    const Expr *even;
    PpcAddress place;
} Access;

static Access read_access(Machine *machine, const PpcRow *row)
{
    unsigned flags = row->flags;
    Access access = {0};
    if (row->bits == QUADWORD_BITS) {
        PpcPair pair = ppc_read_pair(machine);
        /* PLQ and PSTQ have the doubleword at the lower address in the even register. */
        bool is_swapped = flags & PREFIXED && !(machine->call && machine->call->is_big_endian);
        access = (Access){is_swapped ? pair.low : pair.high,
                          .low = is_swapped ? pair.high : pair.low, .even = pair.high};
    } else if (flags & (FLOAT | VSX))
        access.fpr = flags & VSX ? ppc_read_register_number(machine, "vs", 64)
                                 : ppc_read_register_number(machine, "f", 32);
    else
        access.gpr = ppc_read_gpr(machine);
    access.place = flags & PREFIXED ? ppc_read_prefixed_address(machine)
                                    : ppc_read_address(machine, flags & INDEXED);
    if (flags & UPDATES && access.place.base->op == OP_CONSTANT)
        asm_unsupported(machine->statement, "a form that updates r0 is invalid");
    return access;
}

static const Expr *stored_value(Machine *machine, const PpcRow *row, const Access *access)
{
    if (access->low)
        return expr_concat(access->gpr, access->low);
    if (row->flags & INTEGER)
        return expr_resize(ppc_fpr(machine, access->fpr, 64), row->bits);
    return access->gpr ? expr_resize(access->gpr, row->bits)
                       : ppc_fpr(machine, access->fpr, row->bits);
}

/* A quadword is single-copy atomic if it is aligned, and may trap if not. */
static Instr *describe(Machine *machine, const PpcRow *row, Instr *instr)
{
    if (machine->call && row->bits == QUADWORD_BITS)
        instr->alignment = QUADWORD_BITS / 8;
    return instr;
}

static bool mentions(const Expr *expr, const Expr *reg)
{
    bool is_found = expr == reg;
    for (unsigned i = 0; i < operator_arity(expr->op); i++)
        is_found |= mentions(expr->operands[i], reg);
    return is_found;
}

static Instr *load(Machine *machine, const PpcRow *row)
{
    Access access = read_access(machine, row);
    if (row->flags & UPDATES && access.gpr == access.place.base)
        asm_unsupported(machine->statement,
                        "a form that loads the register which it updates is invalid");
    if (access.low && mentions(access.place.address, access.even))
        emit_instr(machine->thread, INSTR_FAULT, machine_position(machine))->message =
            "a quadword load whose first register is part of its address is an illegal instruction";
    const Expr *value = thread_temporary(machine->thread, row->bits);
    Instr *instr =
        emit_load(machine->thread, machine_position(machine), value, access.place.address);
    if (row->flags & UPDATES)
        machine_assign(machine, access.place.base, access.place.address);
    if (row->flags & BYTES_SWAPPED)
        value = expr_swap_bytes(value);
    if (access.low) {
        machine_assign(machine, access.low, expr_resize(value, 64));
        value = expr_extract(value, 64, 64);
    }
    if (access.gpr || row->flags & INTEGER)
        value = row->flags & SIGNED ? expr_resize_signed(value, 64) : expr_resize(value, 64);
    if (access.gpr)
        machine_assign(machine, access.gpr, value);
    else
        ppc_set_fpr(machine, access.fpr, value);
    return describe(machine, row, instr);
}

static void lift_load(Machine *machine, const PpcRow *row)
{
    load(machine, row);
}

static void lift_store(Machine *machine, const PpcRow *row)
{
    Access access = read_access(machine, row);
    const Expr *value = stored_value(machine, row, &access);
    if (row->flags & BYTES_SWAPPED)
        value = expr_swap_bytes(value);
    describe(machine, row,
             emit_store(machine->thread, machine_position(machine), access.place.address, value));
    if (row->flags & UPDATES)
        machine_assign(machine, access.place.base, access.place.address);
}

static void lift_load_reserve(Machine *machine, const PpcRow *row)
{
    Instr *instr = load(machine, row);
    instr->is_exclusive = true;
    instr->tags = tags_of(row->tags);
    /* A hint that the reservation is for a lock. */
    if (scanner_accept(&machine->statement->operands, ","))
        machine_scan_number(machine, 0, 1);
}

static bool precedes_isync(const Statement *statement)
{
    const char *later = NULL;
    for (int distance = 1; (later = asm_mnemonic_at(statement, distance)); distance++)
        if (g_str_equal(later, "isync"))
            return true;
    return false;
}

/* GCC and Linux acquire after an exchange by the retry branch and an isync alone. That works
 * because the result is not known until the store is performed. */
static void trust_retry_branch(Machine *machine, Instr *store)
{
    if (!machine->call || machine->call->is_strict || !precedes_isync(machine->statement))
        return;
    store->wrote_carries_dependency = true;
    machine->call->assumption = "the verdict rests on a branch on a store-conditional's result "
                                "waiting for its load-reserve, which herd7 does not model";
}

/* As in herd, the result in cr0 depends on the instruction's registers, and not on its write or on
 * the load that made the reservation. */
static void lift_store_conditional(Machine *machine, const PpcRow *row)
{
    Access access = read_access(machine, row);
    Instr *instr = emit_store(machine->thread, machine_position(machine), access.place.address,
                              stored_value(machine, row, &access));
    describe(machine, row, instr);
    instr->is_exclusive = true;
    instr->tags = tags_of(row->tags);
    instr->wrote = thread_temporary(machine->thread, 1);
    trust_retry_branch(machine, instr);

    const Expr *sources = expr_resize(expr_binary(OP_OR, access.gpr, access.place.address), 1);
    const Expr *clear = expr_with_constant(OP_AND, sources, 0);
    const Expr *bits[] = {clear, clear, expr_binary(OP_OR, instr->wrote, clear),
                          machine_register(machine, "xer.so", 1)};
    ppc_set_cr_field(machine, 0, bits);
}

static void lift_barrier(Machine *machine, const PpcRow *row)
{
    emit_fence(machine->thread, machine_position(machine), row->tags);
}

/* "sync 0" is the heavyweight one, and "sync 1" is lwsync. */
static void lift_sync(Machine *machine, const PpcRow *row)
{
    bool is_light = machine_operands_left(machine) && machine_read_below(machine, 2) == 1;
    emit_fence(machine->thread, machine_position(machine), is_light ? "LWSYNC" : row->tags);
}

/* Caches are coherent, so flushing or touching a block changes nothing that a load can see. */
static void lift_cache_hint(Machine *machine, const PpcRow *row)
{
    ppc_read_address(machine, row->flags & INDEXED);
    if (machine_operands_left(machine))
        machine_read_below(machine, 32);
}

static const PpcRow rows[] = {
    {"lbz", lift_load, .bits = 8},
    {"lhz", lift_load, .bits = 16},
    {"lwz", lift_load, .bits = 32},
    {"ld", lift_load, .bits = 64},
    {"lq", lift_load, .bits = 128},
    {"lha", lift_load, .bits = 16, .flags = SIGNED},
    {"lwa", lift_load, .bits = 32, .flags = SIGNED},
    {"lbzx", lift_load, .bits = 8, .flags = INDEXED},
    {"lhzx", lift_load, .bits = 16, .flags = INDEXED},
    {"lwzx", lift_load, .bits = 32, .flags = INDEXED},
    {"ldx", lift_load, .bits = 64, .flags = INDEXED},
    {"lhax", lift_load, .bits = 16, .flags = INDEXED | SIGNED},
    {"lwax", lift_load, .bits = 32, .flags = INDEXED | SIGNED},
    {"lbzu", lift_load, .bits = 8, .flags = UPDATES},
    {"lhzu", lift_load, .bits = 16, .flags = UPDATES},
    {"lhau", lift_load, .bits = 16, .flags = UPDATES | SIGNED},
    {"lwzu", lift_load, .bits = 32, .flags = UPDATES},
    {"ldu", lift_load, .bits = 64, .flags = UPDATES},
    {"lbzux", lift_load, .bits = 8, .flags = INDEXED | UPDATES},
    {"lhzux", lift_load, .bits = 16, .flags = INDEXED | UPDATES},
    {"lwzux", lift_load, .bits = 32, .flags = INDEXED | UPDATES},
    {"ldux", lift_load, .bits = 64, .flags = INDEXED | UPDATES},
    {"lhbrx", lift_load, .bits = 16, .flags = INDEXED | BYTES_SWAPPED},
    {"lwbrx", lift_load, .bits = 32, .flags = INDEXED | BYTES_SWAPPED},
    {"ldbrx", lift_load, .bits = 64, .flags = INDEXED | BYTES_SWAPPED},
    {"plbz", lift_load, .bits = 8, .flags = PREFIXED},
    {"plhz", lift_load, .bits = 16, .flags = PREFIXED},
    {"plwz", lift_load, .bits = 32, .flags = PREFIXED},
    {"pld", lift_load, .bits = 64, .flags = PREFIXED},
    {"plq", lift_load, .bits = 128, .flags = PREFIXED},
    {"plha", lift_load, .bits = 16, .flags = PREFIXED | SIGNED},
    {"plwa", lift_load, .bits = 32, .flags = PREFIXED | SIGNED},
    {"plfs", lift_load, .bits = 32, .flags = PREFIXED | FLOAT},
    {"plfd", lift_load, .bits = 64, .flags = PREFIXED | FLOAT},
    {"lfs", lift_load, .bits = 32, .flags = FLOAT},
    {"lfd", lift_load, .bits = 64, .flags = FLOAT},
    {"lfsx", lift_load, .bits = 32, .flags = FLOAT | INDEXED},
    {"lfdx", lift_load, .bits = 64, .flags = FLOAT | INDEXED},
    {"lfiwzx", lift_load, .bits = 32, .flags = FLOAT | INDEXED | INTEGER},
    {"lfiwax", lift_load, .bits = 32, .flags = FLOAT | INDEXED | INTEGER | SIGNED},
    {"lxsiwzx", lift_load, .bits = 32, .flags = VSX | INDEXED | INTEGER},
    {"lxsiwax", lift_load, .bits = 32, .flags = VSX | INDEXED | INTEGER | SIGNED},
    {"lxsspx", lift_load, .bits = 32, .flags = VSX | INDEXED},
    {"lxsdx", lift_load, .bits = 64, .flags = VSX | INDEXED},

    {"stb", lift_store, .bits = 8},
    {"sth", lift_store, .bits = 16},
    {"stw", lift_store, .bits = 32},
    {"std", lift_store, .bits = 64},
    {"stq", lift_store, .bits = 128},
    {"stbx", lift_store, .bits = 8, .flags = INDEXED},
    {"sthx", lift_store, .bits = 16, .flags = INDEXED},
    {"stwx", lift_store, .bits = 32, .flags = INDEXED},
    {"stdx", lift_store, .bits = 64, .flags = INDEXED},
    {"stbu", lift_store, .bits = 8, .flags = UPDATES},
    {"sthu", lift_store, .bits = 16, .flags = UPDATES},
    {"stwu", lift_store, .bits = 32, .flags = UPDATES},
    {"stdu", lift_store, .bits = 64, .flags = UPDATES},
    {"stbux", lift_store, .bits = 8, .flags = INDEXED | UPDATES},
    {"sthux", lift_store, .bits = 16, .flags = INDEXED | UPDATES},
    {"stwux", lift_store, .bits = 32, .flags = INDEXED | UPDATES},
    {"stdux", lift_store, .bits = 64, .flags = INDEXED | UPDATES},
    {"sthbrx", lift_store, .bits = 16, .flags = INDEXED | BYTES_SWAPPED},
    {"stwbrx", lift_store, .bits = 32, .flags = INDEXED | BYTES_SWAPPED},
    {"stdbrx", lift_store, .bits = 64, .flags = INDEXED | BYTES_SWAPPED},
    {"pstb", lift_store, .bits = 8, .flags = PREFIXED},
    {"psth", lift_store, .bits = 16, .flags = PREFIXED},
    {"pstw", lift_store, .bits = 32, .flags = PREFIXED},
    {"pstd", lift_store, .bits = 64, .flags = PREFIXED},
    {"pstq", lift_store, .bits = 128, .flags = PREFIXED},
    {"pstfs", lift_store, .bits = 32, .flags = PREFIXED | FLOAT},
    {"pstfd", lift_store, .bits = 64, .flags = PREFIXED | FLOAT},
    {"stfs", lift_store, .bits = 32, .flags = FLOAT},
    {"stfd", lift_store, .bits = 64, .flags = FLOAT},
    {"stfsx", lift_store, .bits = 32, .flags = FLOAT | INDEXED},
    {"stfdx", lift_store, .bits = 64, .flags = FLOAT | INDEXED},
    {"stfiwx", lift_store, .bits = 32, .flags = FLOAT | INDEXED | INTEGER},
    {"stxsiwx", lift_store, .bits = 32, .flags = VSX | INDEXED | INTEGER},
    {"stxsspx", lift_store, .bits = 32, .flags = VSX | INDEXED},
    {"stxsdx", lift_store, .bits = 64, .flags = VSX | INDEXED},

    {"lbarx", lift_load_reserve, .bits = 8, .flags = INDEXED, .tags = "X EX"},
    {"lharx", lift_load_reserve, .bits = 16, .flags = INDEXED, .tags = "X EX"},
    {"lwarx", lift_load_reserve, .bits = 32, .flags = INDEXED, .tags = "X EX"},
    {"ldarx", lift_load_reserve, .bits = 64, .flags = INDEXED, .tags = "X EX"},
    {"lqarx", lift_load_reserve, .bits = 128, .flags = INDEXED, .tags = "X EX"},
    {"stbcx.", lift_store_conditional, .bits = 8, .flags = INDEXED, .tags = "X EX"},
    {"sthcx.", lift_store_conditional, .bits = 16, .flags = INDEXED, .tags = "X EX"},
    {"stwcx.", lift_store_conditional, .bits = 32, .flags = INDEXED, .tags = "X EX"},
    {"stdcx.", lift_store_conditional, .bits = 64, .flags = INDEXED, .tags = "X EX"},
    {"stqcx.", lift_store_conditional, .bits = 128, .flags = INDEXED, .tags = "X EX"},

    {"sync", lift_sync, .tags = "SYNC"},
    {"hwsync", lift_barrier, .tags = "SYNC"},
    {"lwsync", lift_barrier, .tags = "LWSYNC"},
    {"eieio", lift_barrier, .tags = "EIEIO"},
    {"isync", lift_barrier, .tags = "ISYNC"},
    {"dcbf", lift_cache_hint, .flags = INDEXED},
    {"dcbt", lift_cache_hint, .flags = INDEXED},
    {"dcbtt", lift_cache_hint, .flags = INDEXED},
    {"dcbtstt", lift_cache_hint, .flags = INDEXED},
    {"dcbtst", lift_cache_hint, .flags = INDEXED},
};

const PpcRow *ppc_memory_row(const char *mnemonic)
{
    return ASM_FIND_ROW(rows, mnemonic);
}
