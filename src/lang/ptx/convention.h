/* convention.h: how a PTX function takes its arguments and gives its result: in .param variables,
 * whose names and sizes its own signature declares. */
#pragma once

#include "lang/ptx/decode.h"
#include "lang/signature.h"
#include "syntax/asm_file.h"

typedef struct {
    Position position;
    bool is_kernel;
    /* One for each of the source's parameters, and then one for its result if it has one. Their
     * `words` are not yet set. */
    PtxParameter *parameters;
    unsigned count;
    unsigned result_count;
} Frame;

/* The function must exist. The frame lives in `arena`. */
bool ptx_read_heading(const AsmFile *file, const char *name, Arena *arena, Frame *frame,
                      GError **error);
/* The same for the source's function. Fails if the frame cannot hold `signature`. */
bool ptx_read_frame(const AsmFile *file, const Signature *signature, Arena *arena, Frame *frame,
                    GError **error);

/* The same for a call, whose callee's parameters are the caller's variables under other names. It
 * fails through the statement. */
bool ptx_bind_frame(const AsmFile *file, Statement *call, const char *name,
                    const PtxParameter *parameters, unsigned count, Frame *frame);

/* Where a part lies in its parameter, in bytes. */
unsigned ptx_part_offset(const PassedType *type, unsigned part);
/* The bits that a part defines in its parameter: 32 for a small signext or zeroext integer. */
unsigned ptx_part_width(const PassedType *type, unsigned part, const PtxParameter *parameter);
