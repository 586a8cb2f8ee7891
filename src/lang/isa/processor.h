/* processor.h: the parts of a Target that are the same for load-store processors. */
#pragma once

#include "lang/isa/machine.h"
#include "lang/target.h"

/* All that Fenceline needs of a 64-bit processor's, after the letter for its byte order. */
#define PROCESSOR_DATA_LAYOUT(order) order "-i64:64-i128:128"

/* The one address space of a 32-bit processor. */
extern const AddressSpace processor_space_32;

/* Hooks, for a target whose `open` returns an AsmFile. */
void processor_close(void *file);
char *processor_function_text(const void *file, const char *name);

/* Whether a call passes a half as older versions of LLVM did: if that ABI is named, or if the
 * function calls, by `mnemonic`, a conversion that only they call. Otherwise that is the call's
 * other ABI. */
bool processor_has_old_half(Machine *machine, const char *mnemonic);

/* A row of a reference mapping. ';' ends an instruction, and "{0}" and "{1}" stand for what depends
 * on the size of the access. */
typedef struct {
    OperationKind kind;
    Ordering ordering;
    const char *code;
} MappingRow;

/* A whole output, in which the function `name` is the first of `rows` that fits `operation`. `rows`
 * ends with a zeroed one, and `sizes` is for 1, 2, 4 and 8 bytes. A plain access takes the
 * monotonic row. The caller frees the result, which is NULL if no row fits. */
char *processor_reference(const MappingRow *rows, const Operation *operation, const char *name,
                          const char *const sizes[4][2]);

/* The name of a new symbolic register of herd's, which starts with the address of that argument's
 * location. The caller frees it. */
char *processor_hold_address(Listing *listing, unsigned argument);

/* Appends the function's own instructions and labels. Fails if it needs a stack, a symbol or
 * floating-point arguments. */
bool processor_list_body(void (*decode)(Machine *machine), const char *stack_pointer,
                         const AsmFile *file, Listing *listing, GError **error);

/* How to write a call as litmus cells. */
typedef struct {
    void (*decode)(Machine *machine);
    const char *stack_pointer;
    /* Registers are the prefix and a number. Results start where arguments do. The ten from
     * `first_saved` are callee-saved, so code without a stack leaves them alone. */
    const char *prefix;
    unsigned first_argument;
    unsigned first_saved;
    /* Appends cells that set `target` to the low `width` bits of `source`. */
    void (*save)(Listing *listing, const char *target, const char *source, unsigned width);
    /* It has "mov" and "add", and not "li" and "addi". */
    bool is_arm;
    /* An argument of two registers starts at an even one; its more significant half is first. */
    bool has_even_pairs;
    bool is_big_endian;
} ListingStyle;

/* The body, with cells that set its arguments and save its results. */
bool processor_list(const ListingStyle *style, const AsmFile *file, Listing *listing,
                    GError **error);
