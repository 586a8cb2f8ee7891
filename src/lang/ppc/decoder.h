/* decoder.h: the one PowerPC decoder, under litmus tests and compiler output alike. */
#pragma once

#include "lang/isa/machine.h"

extern const Vocabulary ppc_vocabulary;
extern const AsmSyntax ppc_syntax;

void ppc_decode(Machine *machine);

typedef struct PpcRow PpcRow;

/* What `op`, `bits` and `flags` mean is up to `lift`, which reads the operands. */
struct PpcRow {
    const char *mnemonic;
    void (*lift)(Machine *machine, const PpcRow *row);
    Operator op;
    unsigned bits;
    unsigned flags;
    const char *tags;
};

/* The table is in six parts. Each gives NULL if it has no such row. */
const PpcRow *ppc_arithmetic_row(const char *mnemonic);
const PpcRow *ppc_rotate_row(const char *mnemonic);
const PpcRow *ppc_control_row(const char *mnemonic);
const PpcRow *ppc_memory_row(const char *mnemonic);
const PpcRow *ppc_float_row(const char *mnemonic);
const PpcRow *ppc_vector_row(const char *mnemonic);

/* The condition register is 8 fields of these 4 bits. Each bit is a register of its own. */
enum { CR_LESS, CR_GREATER, CR_EQUAL, CR_OVERFLOW, CR_FIELD_BITS };

const Expr *ppc_gpr(Machine *machine, unsigned number);
const Expr *ppc_cr_bit(Machine *machine, unsigned number);
void ppc_set_cr_field(Machine *machine, unsigned field, const Expr *const bits[CR_FIELD_BITS]);
/* `less` is OP_SLT or OP_ULT. */
void ppc_compare(Machine *machine, unsigned field, Operator less, const Expr *left,
                 const Expr *right);
/* Sets an integer result and, if the mnemonic ends in '.', compares it with zero into cr0. */
void ppc_write(Machine *machine, const Expr *target, const Expr *value);

/* Operands. A register is a bare number, or `prefix` and a number. */
unsigned ppc_read_register_number(Machine *machine, const char *prefix, unsigned limit);
const Expr *ppc_read_gpr(Machine *machine);
/* The even register, which LQ gives the more significant half in either byte order, and the odd. */
typedef struct {
    const Expr *high;
    const Expr *low;
} PpcPair;

PpcPair ppc_read_pair(Machine *machine);
/* Here r0 means zero. */
const Expr *ppc_read_base(Machine *machine);
/* cr0, unless more than `others` operands are left. */
unsigned ppc_read_optional_field(Machine *machine, unsigned others);
/* "22", "4*cr5+eq", or "eq" for that bit of cr0. */
const Expr *ppc_read_cr_bit(Machine *machine);
/* A number or a relocation such as "x@toc@l", extended to 64 bits. */
const Expr *ppc_read_signed(Machine *machine);
const Expr *ppc_read_unsigned(Machine *machine);
/* The same, shifted left by 16; either sign is allowed. */
const Expr *ppc_read_upper(Machine *machine);
/* The 34 bits of a prefixed instruction, or "x@PCREL". */
const Expr *ppc_read_prefixed(Machine *machine, bool *is_relative);
/* A prefixed instruction's last operand, which says again that it is "@PCREL". */
void ppc_read_relative_flag(Machine *machine, bool is_relative);

/* relocations.c */
bool ppc_sees_symbol(Machine *machine);
const Expr *ppc_scan_relocation(Machine *machine, bool is_upper);
const Expr *ppc_scan_prefixed_relocation(Machine *machine, bool *is_relative);
/* "x@tls", which stands for r13. */
bool ppc_accept_thread_marker(Machine *machine);

typedef struct {
    const Expr *base;
    const Expr *address;
} PpcAddress;

/* "8(r3)" and herd's "8,r3"; or, if `is_indexed`, "r3,r4". */
PpcAddress ppc_read_address(Machine *machine, bool is_indexed);
/* "8(r3), 0" or "x@PCREL(0), 1". */
PpcAddress ppc_read_prefixed_address(Machine *machine);

/* The value of a floating-point register in the format of that width, 32 or 64. */
const Expr *ppc_fpr(Machine *machine, unsigned number, unsigned width);
/* `value` is of width 32 or 64. The rest of the VSX register becomes undefined. */
void ppc_set_fpr(Machine *machine, unsigned number, const Expr *value);
/* With a number, this names the less significant half of a VSX register. */
#define PPC_SECOND_DOUBLEWORD "the second doubleword of vs"
const Expr *ppc_second_doubleword(Machine *machine, unsigned number);
/* All of a VSX register. */
void ppc_copy_vsr(Machine *machine, unsigned target, unsigned source);
void ppc_clobber_fprs(Machine *machine, unsigned first, unsigned last);
