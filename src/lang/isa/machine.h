/* machine.h: what the decoders of load-store processors have in common.
 *
 * One decoder serves three callers: a litmus test, a call that the gate lifts, and a listing, which
 * respells compiler output as litmus cells. Every failure goes through the statement's scanner, and
 * no function here returns NULL after one, so a decoder need not check as it goes. */
#pragma once

#include "lang/isa/abi.h"
#include "lang/isa/runtime.h"
#include "lang/listing.h"
#include "syntax/asm_file.h"
#include "syntax/litmus.h"

typedef struct Machine Machine;
typedef struct NamedLabel NamedLabel;

/* Far from the arguments, where only a pointer that the function was given leads. */
enum { REFERENCED_OFFSET = 2048 };

struct Machine {
    /* Decodes `statement`. */
    void (*decode)(Machine *machine);
    Thread *thread;
    /* One of these three is set, and `file` with `call`. */
    Litmus *litmus;
    Call *call;
    Listing *listing;
    const AsmFile *file;
    /* The register that a call finds pointing into its stack. */
    const char *stack_pointer;
    /* Set for a processor's call. */
    const Abi *abi;

    Statement *statement;
    /* How a listing spells the mnemonic. A decoder may change it. */
    const char *spelled_mnemonic;

    /* The rest belongs to the functions below. */
    unsigned operands_read;
    unsigned entry;
    const Object *stack;
    /* How much of the caller's frame holds arguments, which the function may overwrite. */
    unsigned argument_bytes;
    /* It may also write what is passed to it by reference, which lies in the caller's frame from
     * REFERENCED_OFFSET up to this. */
    unsigned referenced_end;
    /* The labels whose addresses the code has named. */
    const NamedLabel *named_labels;
    /* A half is passed as an integer: to any function, and to those of runtime.h. A convention may
     * set the second. */
    bool has_integer_halves;
    bool runtime_has_integer_halves;
    /* The function that is being decoded. */
    struct CallFrame *frame;
    /* Of strings: the functions whose addresses the code has named, the latest first; and where it
     * named that. */
    GSList *named_functions;
    Label named_at;
    /* Set if the statement may branch to `tail_label`, for a tail call of this function. */
    const char *tail_callee;
    Label tail_label;
    /* While a tail call is lifted: the return address lies below its arguments in so many bytes. */
    bool is_tail_call;
    unsigned tail_call_bytes;
    const struct Clobber *clobbers;
    Position last_return;
    GString *spelled_operands;
};

/* A machine for a call, whose code will begin at the thread's present end. `abi` may be NULL. */
Machine machine_for_call(Call *call, const AsmFile *file, const Abi *abi,
                         void (*decode)(Machine *machine));
/* Decodes one statement; `machine` is a Machine. This is a StatementDecoder. */
void machine_decode_statement(Statement *statement, void *machine);
bool machine_decode(Machine *machine, const AsmCode *code, GError **error);
/* Decodes the function that `machine->call` names, and holds it to its ABI and to the rules on
 * reservations. */
bool machine_decode_function(Machine *machine, GError **error);

/* The width of addresses and of machine_constant: the ABI's word in a call, and otherwise 64. */
unsigned machine_word_bits(const Machine *machine);

/* Registers. In a call, one that nothing has written holds any bits. */
const Expr *machine_register(Machine *machine, const char *name, unsigned width);
const Expr *machine_numbered_register(Machine *machine, const char *prefix, unsigned number,
                                      unsigned width);
/* Bits that the architecture leaves undefined: any in a call, and otherwise zero. */
const Expr *machine_undefined(Machine *machine, unsigned width);
/* Makes the registers from `first` to `last` undefined, as a callee may. */
void machine_clobber(Machine *machine, const char *prefix, unsigned first, unsigned last);

/* What any call of another function does, besides changing registers: it needs an aligned stack,
 * uses all of the stack below, and may end a reservation. */
void machine_leave_to_callee(Machine *machine);
/* The instruction is one that the architecture does not allow inside a reservation. Accesses,
 * fences and branches are seen without this. */
void machine_endanger_reservation(Machine *machine);
/* The instruction loads a constant, for which the decoder emits no access. */
void machine_load_constant(Machine *machine);
/* Shows `visit` each statement of the function, if it has one that can be read. */
void machine_visit_function(const AsmFile *file, const char *function, StatementDecoder visit,
                            void *context);
/* Whether the function calls `callee`, or another whose name starts so, by `mnemonic`. */
bool machine_function_calls(const AsmFile *file, const char *function, const char *mnemonic,
                            const char *callee);
/* In a call that has used its stack pointer, for an address on the stack: how far it is above that
 * pointer's value on entry, and whether it is no multiple of `alignment`. */
const Expr *machine_stack_offset(const Machine *machine, const Expr *address);
const Expr *machine_stack_is_misaligned(const Machine *machine, const Expr *address,
                                        unsigned alignment);

/* In a call: what the register held on entry; and a value for it to hold then. */
const Expr *machine_value_on_entry(Machine *machine, const Expr *reg);
void machine_assign_on_entry(Machine *machine, const Expr *reg, const Expr *value);
/* Once the function is decoded: it is at fault if it returns with another value in the register
 * than it found there. `shown` is the name for a report. */
void machine_require_restored(Machine *machine, const char *name, const char *shown);
void machine_require_all_restored(Machine *machine, const char *prefix, unsigned first,
                                  unsigned last);

Position machine_position(const Machine *machine);
const Expr *machine_constant(const Machine *machine, uint64_t value);
/* Does nothing if `target` is a constant, as a zero register is. */
void machine_assign(Machine *machine, const Expr *target, const Expr *value);
const Expr *machine_snapshot(Machine *machine, const Expr *value);
/* Appends a branch to the end of the code. `condition` may be NULL. */
void machine_return(Machine *machine, const Expr *condition);

/* Passes the comma before every operand but the first, and returns the scanner. */
Scanner *machine_next_operand(Machine *machine);
unsigned machine_operands_left(const Machine *machine);

/* Each reads a whole operand. */
unsigned machine_read_below(Machine *machine, unsigned limit);
/* The name of another function gives the label of a tail call. */
Label machine_read_label(Machine *machine);

/* Each reads part of the present operand. An immediate is spelled, and in a litmus test it may be
 * of any size, as in herd. */
int64_t machine_scan_number(Machine *machine, int64_t least, int64_t most);
int64_t machine_scan_immediate(Machine *machine, int64_t least, int64_t most);
/* A litmus test's "%name", or NULL if none is next. */
const Expr *machine_accept_symbolic_register(Machine *machine);

/* symbols.c. In a call, a symbol's address is arbitrary. */

/* The name of a symbol, which may start with a dot. */
const char *machine_scan_name(Machine *machine);
/* "+4" or "-4"; 0 if neither is next. */
uint64_t machine_scan_offset(Machine *machine);
/* As call_add_symbol, with an address that is one word wide. */
Object *machine_add_symbol(Machine *machine, const char *name, unsigned bytes);
/* What machine_scan_symbol gives in compiled code, for a name that has been read. */
const Expr *machine_symbol(Machine *machine, const char *name, uint64_t offset);
/* A name and an offset: the address of a location, a global variable or read-only data. */
const Expr *machine_scan_symbol(Machine *machine);
/* The address of the entry of the global offset table that holds `address`, a symbol as scanned. */
const Expr *machine_table_entry(Machine *machine, const Expr *address);
/* Some address that the linker chooses, the same for the same name. */
const Expr *machine_pseudo_symbol(Machine *machine, const char *name);
/* The code takes the symbol as a 32-bit number, so it links only if that lies below 2 GiB. */
void machine_assume_absolute(Machine *machine, const Expr *address);
/* The low `bits` of an address, as one instruction adds them, and the rest, which another supplies.
 */
const Expr *address_low_part(const Expr *address, unsigned bits, bool is_signed);
const Expr *address_high_part(const Expr *address, unsigned bits, bool is_signed);

/* Appends to the operands as a listing spells them. Commas, labels and the numbers that
 * machine_read_below reads are spelled already. */
void machine_spell(Machine *machine, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The caller frees the result. */
char *machine_label_name(const Listing *listing, Label label);

/* Instructions that are recognised only to be refused. */
typedef struct {
    /* A regular expression for how their mnemonics start. */
    const char *mnemonics;
    const char *feature;
} OutOfScope;

/* Fails on the statement, which has no row. `rows` ends with a zeroed one. */
void machine_refuse(Machine *machine, const OutOfScope *rows);
