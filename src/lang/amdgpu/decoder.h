/* decoder.h: the one AMDGPU decoder, under litmus tests and compiler output alike.
 *
 * A thread is a wavefront in which only lane 0 is active. A vector register is that lane's 32 bits,
 * and a lane mask matters only in its lowest bit. Every failure goes through the statement's
 * scanner, and no function here returns NULL after one. */
#pragma once

#include "lang/amdgpu/generation.h"
#include "lang/amdgpu/pending.h"
#include "lang/isa/machine.h"

extern const Vocabulary amdgpu_vocabulary;
extern const AsmSyntax amdgpu_syntax;

/* Registers are numbered as in the encoding, with the vector registers after the scalar ones. */
enum {
    SGPR_COUNT = 106,
    VCC = 106,
    FIRST_TTMP = 108,
    TTMP_COUNT = 16,
    M0 = 124,
    EXEC = 126,
    FIRST_VGPR = 128,
    VGPR_COUNT = 256
};

typedef enum {
    OPERAND_REGISTER,
    OPERAND_INTEGER,
    OPERAND_FLOAT,
    /* "null" or "off". */
    OPERAND_NOTHING,
    /* Where LDS or scratch memory starts in the flat address space. */
    OPERAND_APERTURE,
} OperandKind;

typedef enum { APERTURE_NONE, APERTURE_SHARED, APERTURE_PRIVATE } Aperture;

/* The bits of a register that ".l", ".h" or an SDWA selector names. A width of 0 is all. */
typedef struct {
    unsigned low_bit;
    unsigned width;
} Field;

typedef struct {
    OperandKind kind;
    Position position;
    /* The first register, and how many. */
    unsigned first;
    unsigned count;
    Field field;
    /* An integer, the bits of a double, or an Aperture. */
    uint64_t value;
    /* If set, an integer that depends on where a symbol lies, in place of `value`. */
    const Expr *relocated;
    bool is_negated;
    bool is_absolute;
    bool is_sign_extended;
} Operand;

enum { MAX_OPERANDS = 6, MAX_MODIFIERS = 8 };

/* What follows a mnemonic. */
typedef struct {
    unsigned count;
    Operand at[MAX_OPERANDS];
    /* Without blanks: "glc", "offset:4", "vmcnt(0)". One that has been taken is NULL. */
    unsigned modifier_count;
    const char *modifiers[MAX_MODIFIERS];
} Operands;

/* What an instruction computes on, as in "u16" or "f64". */
typedef struct {
    /* 'b', 'u', 'i' or 'f'. */
    char kind;
    unsigned width;
} DataType;

typedef struct {
    /* First, so that a Machine leads back to the whole. */
    Machine machine;
    const Generation *generation;
    bool is_cu_mode;
    /* Leave out the event of the wait that opens the code, which sets `opens_with_wait`. */
    bool ignores_opening_wait;
    bool opens_with_wait;
    /* Added to every LDS address. */
    const Expr *lds_base;
    /* Private memory for scalar loads: a kernel's arguments, then the addresses of globals. */
    Object *constants;
    unsigned constant_bytes;

    /* The rest belongs to the decoder. */
    Pending *pending;
    /* By number, once they are mentioned: the parts of each scalar register, and each vector one.
     */
    const Expr *lanes[FIRST_VGPR];
    const Expr *other_bits[FIRST_VGPR];
    const Expr *apertures[FIRST_VGPR];
    const Expr *vectors[VGPR_COUNT];
    Operands operands;
    /* Set while the last instruction was "exec &= ~retired", as it is at the end of a loop. */
    const Expr *retired_lane;
    const Expr *lane_before_retiring;
} Decoder;

/* Switches the lane on, and readies `decoder->machine` for the functions below. */
void amdgpu_begin(Decoder *decoder);
/* `results` are the registers that whatever follows the code reads at once. */
bool amdgpu_decode(Decoder *decoder, const AsmCode *code, RegisterRange results, GError **error);

/* Each family returns false, and reads nothing, if the mnemonic is not one of its own. */
bool amdgpu_decode_vector(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_scalar(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_control(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_access(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_scalar_load(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_wait(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_barrier(Decoder *decoder, const char *mnemonic);
bool amdgpu_decode_cache_operation(Decoder *decoder, const char *mnemonic);

/* The stem of "PREFIX" STEM "_" TYPE, in the thread's arena; or NULL. */
const char *amdgpu_split_mnemonic(Decoder *decoder, const char *mnemonic, const char *prefix,
                                  DataType *type);
/* Whether `types`, such as "u32 f64", lists it. */
bool amdgpu_type_is_among(DataType type, const char *types);
/* The function is `unknown`, or the test in error, if it gets here with `condition` true. */
void amdgpu_unsupported_if(Decoder *decoder, const Expr *condition, const char *feature);

/* Operands. Reading fills `decoder->operands`, and stops at the end or at "::". */
void amdgpu_read_operands(Decoder *decoder);
/* Fails unless there are so many. */
bool amdgpu_expect_operands(Decoder *decoder, unsigned count);
/* Fails if a modifier has not been taken. */
void amdgpu_finish_operands(Decoder *decoder);
bool amdgpu_take_flag(Decoder *decoder, const char *flag);
/* What follows `prefix` in the modifier that starts so, or NULL. */
const char *amdgpu_take_value(Decoder *decoder, const char *prefix);
/* "offset:N", or 0. */
int64_t amdgpu_take_offset(Decoder *decoder, int64_t least, int64_t most);
/* The modifiers that are left, in the order in which llc prints cache bits. */
const char *amdgpu_take_cache_bits(Decoder *decoder);
/* "v3", "s0", "vcc_lo" and so on. */
bool amdgpu_register_from_name(const char *name, Operand *operand);
Operand amdgpu_register_operand(unsigned first, unsigned count);
/* The value of "NAME@KIND+N". */
const Expr *amdgpu_read_relocation(Decoder *decoder, const char *name);

/* Registers. A value of 64 bits takes two. */
const Expr *amdgpu_read(Decoder *decoder, const Operand *operand, DataType type);
const Expr *amdgpu_read_bits(Decoder *decoder, const Operand *operand, unsigned width);
/* A vector register is written only if the lane is on. A narrow value goes to the operand's field,
 * or else is zero-extended. */
void amdgpu_write(Decoder *decoder, const Operand *operand, const Expr *value);
/* The same, for a load: it does not count as touching the register. */
void amdgpu_fill(Decoder *decoder, const Operand *operand, const Expr *value);
/* What a register holds, for those that look at it from outside the code. */
const Expr *amdgpu_register_value(Decoder *decoder, unsigned number);

/* A scalar register's lowest bit is kept apart from the others. Lane masks then fold to truth
 * values, so that code after a loop is not taken to depend on it. */
typedef struct {
    const Expr *lane;
    /* 31 or 63 bits. */
    const Expr *others;
} Mask;

/* `width` is 32 or 64. */
Mask amdgpu_read_mask(Decoder *decoder, const Operand *operand, unsigned width);
void amdgpu_write_mask(Decoder *decoder, const Operand *operand, Mask mask);
/* Writes a mask as a comparison does: only an active lane can be set in it. */
void amdgpu_write_condition(Decoder *decoder, const Operand *operand, const Expr *condition);
const Expr *amdgpu_read_condition(Decoder *decoder, const Operand *operand);
const Expr *amdgpu_mask_is_nonzero(Mask mask);
/* The register that holds the lowest bit of a scalar register; of EXEC, whether the lane is on. */
const Expr *amdgpu_lane(Decoder *decoder, unsigned number);
const Expr *amdgpu_scc(Decoder *decoder);
/* Whether the code so far has named the scalar register. */
bool amdgpu_is_mentioned(const Decoder *decoder, unsigned number);

/* Makes `target` remember whether `source` is the upper half of an aperture. */
void amdgpu_copy_aperture(Decoder *decoder, const Operand *target, const Operand *source);
const Expr *amdgpu_holds_aperture(Decoder *decoder, const Operand *operand, Aperture aperture);
/* "eq", "lt", "nge" and so on; NULL if the type has no such comparison. */
const Expr *amdgpu_compare(Decoder *decoder, const char *predicate, const Operand *left,
                           const Operand *right, DataType type);

/* Call the first at each other access and barrier, and the second at a wait for all scalar loads.
 */
void amdgpu_end_scalar_loads(Decoder *decoder, bool may_release);
void amdgpu_await_scalar_loads(Decoder *decoder);

/* The tags that tell the model which threads share a cache. */
void amdgpu_tag_event(const Decoder *decoder, Instr *instr);
/* Counts the operation, and tags it so. */
void amdgpu_count_vector_operation(Decoder *decoder, Instr *instr, bool returns_data);
