/* arguments.h: where an ABI puts a sequence of values, in registers and on the stack.
 *
 * Each value takes the next place. The same places serve both directions: a caller passes what its
 * callee takes. */
#pragma once

#include "lang/isa/machine.h"

typedef struct ArgumentPlaces ArgumentPlaces;

/* What the rules for arguments and results need of a processor, and where ABIs differ in them. */
struct Passing {
    /* The register that Abi.arguments or `results` names by this number. */
    const Expr *(*general_register)(Machine *machine, unsigned number);
    /* The floating-point register for the argument or result of that index. */
    const Expr *(*read_float)(Machine *machine, unsigned index, unsigned width);
    void (*write_float)(Machine *machine, unsigned index, const Expr *value);
    /* NULL if each float takes the next index. Otherwise it chooses one, or returns false. `taken`
     * starts as 0, and is the hook's own. */
    bool (*allocate_float)(unsigned *taken, unsigned width, unsigned *index);
    /* Changes all that a callee need not restore. */
    void (*clobber)(Machine *machine);

    const unsigned *results;
    unsigned result_count;
    unsigned float_argument_count;
    /* 0 is 2. */
    unsigned float_result_count;
    /* How far `signext` and `zeroext` extend an argument, and a result. 0 is a whole word. */
    unsigned argument_extension_bits;
    unsigned result_extension_bits;
    /* Once the floating-point registers are used up, floats take general ones. */
    bool has_floats_in_general_registers;
    /* A float argument uses up a general register as well. */
    bool floats_skip_general_registers;
    /* The "__aeabi_" and "__gnu_" helpers take floats in general registers under any ABI. */
    bool has_soft_float_helpers;
    /* A bool is a byte that holds 0 or 1, with no attribute to say so. */
    bool has_byte_bools;
    /* Aggregates have rules of their own, so only those whose parts are all alike are supported as
     * arguments. One of words may be split between the registers and the stack if the second is
     * set, and a byval one is then passed in that way too. */
    bool has_rules_for_aggregates;
    bool splits_aggregates;
    /* A bfloat goes where a half does. */
    bool has_bfloats;
    /* The nth argument takes the nth register of its kind. */
    bool is_positional;
    /* A scalar of more than two words is passed as a pointer to a copy; so is a byval one. */
    bool has_wide_scalars_by_reference;
    bool has_byval_by_reference;
    /* Where all arguments are on the stack, one of four words is aligned to its size. */
    bool has_aligned_quadwords;
    /* A vector of up to 128 bits goes in one floating-point register. */
    bool has_vector_arguments;
    bool has_vector_results;
    /* A function that is told where to put its result also returns that pointer. */
    bool returns_result_pointer;
    /* If not 0, that pointer is passed in this general register, which no argument takes. */
    unsigned result_pointer_register;
    /* Even an unsigned value of 32 bits is sign-extended. */
    bool has_signed_words;
    /* A function of C leaves the bits above a small result as they come. */
    bool has_unextended_results;
    /* Variable arguments go where others would. If not, only integers of one word are supported. */
    bool has_plain_variadics;
    bool has_variadics_on_stack;

    /* Where a call puts the return address, unless it pushes it. */
    const char *link_register;
    /* May be NULL. Lifts the call and returns true if the function is one of this processor's own
     * helpers. */
    bool (*call_helper)(Machine *machine, const char *name);
    /* May be NULL. Applies the ABI's other rules for a call, once its arguments are taken. */
    void (*begin_call)(const ArgumentPlaces *arguments, const Signature *callee);
};

struct ArgumentPlaces {
    Machine *machine;
    bool is_result;
    bool is_half_an_integer;
    bool are_floats_integers;
    unsigned registers_used;
    unsigned floats_used;
    unsigned stack_bytes;
};

/* The width of the words that hold a value of `width` bits. */
unsigned machine_passed_width(const Machine *machine, unsigned width);

/* These two deal in whole words, and know no floating-point registers. */

/* Before the function is decoded, gives it an argument. */
void places_pass(ArgumentPlaces *places, const Expr *value);
/* What the next place holds now: an argument of a call that is about to be made, or a result of an
 * ABI that returns values where it passes them. */
const Expr *places_take(ArgumentPlaces *places, unsigned width);

ArgumentPlaces places_of_arguments(Machine *machine);
ArgumentPlaces places_of_results(Machine *machine);
/* `value` is as wide as the type, or has been extended. */
void places_pass_scalar(ArgumentPlaces *places, ScalarType type, const Expr *value);
/* As wide as the type, or as the words that hold it. */
const Expr *places_take_scalar(ArgumentPlaces *places, ScalarType type);
/* Once a callee has taken its arguments: it may overwrite those on the stack, and the registers
 * that it need not restore. */
void places_end_call(const ArgumentPlaces *arguments);

/* For a call that is about to be made: one value for each part of each parameter, as wide as the
 * part or as far as the caller must extend it. NULL, and the statement fails, if the ABI has no
 * place for one. */
const Expr **places_take_arguments(ArgumentPlaces *places, const Signature *callee);
/* Ends that call. Each result is as wide as its part. */
void places_give_results(const ArgumentPlaces *arguments, const Signature *callee,
                         const Expr *const *results);

/* A followed callee has returned, but another copy of it may have used all the registers that the
 * ABI lets it. */
void machine_keep_only_results(Machine *machine, const Signature *callee);

/* Whether a result of that type needs more registers than there are, so that the caller passes a
 * pointer to memory for it, before the other arguments. */
bool passing_returns_in_memory(const Abi *abi, const PassedType *result);
/* Whether the function has such a pointer, or one that is `sret`. */
bool passing_has_result_pointer(const Abi *abi, const Signature *signature);
bool passing_check_signature(const Abi *abi, const Signature *signature, GError **error);

/* Passes the call's arguments, decodes the function, and sets the call's results. */
bool machine_lift_function(Machine *machine, bool is_half_an_integer, GError **error);
/* A call of a function of runtime.h. */
void machine_call_runtime(Machine *machine, const RuntimeCall *callee);
