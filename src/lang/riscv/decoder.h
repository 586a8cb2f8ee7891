/* decoder.h: the one RISC-V decoder, under litmus tests and compiler output alike. */
#pragma once

#include "lang/isa/machine.h"

extern const Vocabulary riscv_vocabulary;
extern const AsmSyntax riscv_syntax;

void riscv_decode(Machine *machine);

typedef struct RiscvRow RiscvRow;

/* What the other members mean is up to `lift`, which reads the operands. */
struct RiscvRow {
    const char *mnemonic;
    void (*lift)(Machine *machine, const RiscvRow *row);
    /* An Operator or an RmwOperation. */
    unsigned op;
    /* In a row of integer.c, 0 is the width of a register. */
    unsigned bits;
    unsigned flags;
};

/* The table is in three parts. Each lifts the statement if it has a row for it. */
bool riscv_lift_integer(Machine *machine);
bool riscv_lift_memory(Machine *machine);
bool riscv_lift_float(Machine *machine);

/* The number of "x10" or "a0". */
bool riscv_gpr_number(const char *name, unsigned *number);
/* x0 is a constant. */
const Expr *riscv_gpr(Machine *machine, unsigned number);
const Expr *riscv_fpr(Machine *machine, unsigned number);
const Expr *riscv_read_gpr(Machine *machine);
const Expr *riscv_read_fpr(Machine *machine);
/* An even register and the next. The pair that starts at x0 is two constants. */
void riscv_read_pair(Machine *machine, const Expr *halves[2]);
/* Extends the value to the width of a register, by its sign or with zeros, and assigns it. */
void riscv_assign_signed(Machine *machine, const Expr *target, const Expr *value);
void riscv_assign_unsigned(Machine *machine, const Expr *target, const Expr *value);
/* Twelve signed bits, or "%lo(x)". */
const Expr *riscv_read_immediate(Machine *machine);
/* Twenty bits or "%hi(x)", shifted into place. */
const Expr *riscv_read_upper(Machine *machine);
/* A name and an offset. */
const Expr *riscv_scan_thread_local(Machine *machine);
/* Passes a last operand "%tprel_add(x)", which only tells the linker what it may shorten. */
void riscv_skip_thread_hint(Machine *machine);
/* What "%pcrel_lo" adds to the result of that auipc. */
const Expr *riscv_relative_low_part(Machine *machine, Label auipc);
/* "8(a0)" or "(a0)"; in compiler output, also a symbol. */
const Expr *riscv_read_address(Machine *machine, bool allows_offset);

/* A narrow float has ones above it in its register. Anything else there reads as a NaN. */
const Expr *riscv_box(const Expr *value);
const Expr *riscv_unbox(const Expr *fpr, unsigned width);

/* `call`, which is part of the calling convention. */
