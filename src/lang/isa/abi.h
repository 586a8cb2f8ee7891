/* abi.h: a processor's calling conventions, as a table, and the rules that they lay on a function.
 */
#pragma once

#include "lang/call.h"

/* The registers from `prefix` and `first` to `prefix` and `last`; or, if `last` is 0, the one named
 * `prefix`, which a report calls `shown` if that is set. */
typedef struct {
    const char *prefix;
    unsigned first;
    unsigned last;
    const char *shown;
} RegisterRun;

/* What may come between a load-reserve and its store-conditional without putting its success in
 * doubt. Stores and calls never may. */
typedef enum {
    RESERVATION_ALLOWS_LOADS,
    RESERVATION_ALLOWS_NO_ACCESS,
    /* The same, but for loads in the first attempt: the retries that follow it still get through.
     */
    RESERVATION_ALLOWS_LOADS_ONCE,
    /* RISC-V's constrained loops: a few instructions of the base integer set, and no fence. */
    RESERVATION_CONSTRAINED,
} ReservationRule;

/* How a value of two words is passed. Its words come in the order that they have in memory. */
typedef enum {
    /* In the next two words, wherever they are. */
    PAIRS_PACKED,
    /* So too, but if both are on the stack they are aligned to their size. */
    PAIRS_ALIGNED_ON_STACK,
    /* From a register with an even index, or aligned on the stack. */
    PAIRS_EVEN,
    /* In two registers if two are left, or else aligned on the stack. */
    PAIRS_UNSPLIT,
} PairRule;

/* arguments.h */
typedef struct Passing Passing;

typedef struct {
    /* As --abi and the module flag "target-abi" spell it. */
    const char *name;
    /* If set, a glob of the triples that imply it. */
    const char *triples;
    /* The decoder's numbers of the registers that take integers and pointers. NULL if the ABI is
     * not supported. */
    const unsigned *arguments;
    unsigned argument_count;
    /* The width of a general register, of a pointer and of a slot on the stack: 32 or 64. */
    unsigned word_bits;
    PairRule pairs;
    /* Arguments beyond the registers lie on the stack, above what the call pushes. If this is not
     * set, a function that has any is not supported. */
    bool has_stack_arguments;
    const Passing *passing;
    /* The widest float that is passed in a floating-point register. */
    unsigned float_bits;
    /* Those that a function must restore, besides the stack pointer. It ends with a zeroed row. */
    const RegisterRun *saved;
    /* Those that a signal handler relies on, so that a function may never change them. The list
     * ends with NULL, or is NULL. */
    const char *const *reserved;

    /* The register, or the segment, that holds the thread pointer. May be NULL. */
    const char *thread_pointer;

    const char *stack_pointer;
    /* At a call the stack pointer is a multiple of this. The call pushes `pushed_bytes`. */
    unsigned stack_alignment;
    unsigned pushed_bytes;
    bool is_stack_always_aligned;
    /* How far below the stack pointer a signal handler leaves memory alone. */
    unsigned red_zone_bytes;
    /* The part of its caller's frame that a function may write, from the stack pointer on entry. */
    unsigned caller_frame_first;
    unsigned caller_frame_end;
    /* A caller leaves this much to its callee, below the arguments on the stack. */
    unsigned shadow_bytes;
    /* Or this much, only if there are any. The gate then follows no call that has them. */
    unsigned stack_arguments_offset;

    ReservationRule reservation;
} Abi;

/* The row that the call names, or else `usual`. `rows` ends with a zeroed one. NULL, with an error
 * that names the cause, if that ABI or the function's signature is not supported. */
const Abi *abi_choose(const Abi *rows, const char *usual, const Call *call, GError **error);
/* Fails unless the convention is C's and the ABI has a place for each value. */
bool abi_check_signature(const Abi *abi, const Signature *signature, GError **error);
bool type_holds_only_integers(const PassedType *type);

/* What --abi calls the way in which older versions of LLVM pass a half on x86-64 and PowerPC. */
#define OLD_HALF_ABI "old-half"
