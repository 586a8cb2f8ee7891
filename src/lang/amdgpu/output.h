/* output.h: a compiler's output for one generation, and what its directives say of its functions.
 */
#pragma once

#include "lang/amdgpu/generation.h"
#include "lang/grid.h"
#include "lang/target.h"
#include "syntax/asm_file.h"

/* Of a kernel or a shader. */
typedef struct {
    /* The scalar register that points to a kernel's arguments, if `has_argument_pointer`. */
    bool has_argument_pointer;
    unsigned argument_pointer;
    bool is_cu_mode;
    /* A bit for each of a pixel shader's first inputs that takes no register. */
    unsigned skipped_inputs;
    bool has_dispatch_pointer;
    unsigned dispatch_pointer;
    /* The scalar registers that come before the workgroup's indices. */
    unsigned user_register_count;
    bool has_workgroup_id[GRID_DIMENSIONS];
    unsigned workitem_dimensions;
    unsigned lds_bytes;
} EntryPoint;

typedef struct {
    const Generation *generation;
    bool is_cu_mode;
    AsmFile *assembly;
    /* Mesa passes a shader a pointer of its own in s[0:1]. */
    bool is_for_mesa;
    /* From a name to its EntryPoint. */
    GHashTable *entry_points;
} AmdgpuOutput;

/* The hooks of a Target whose variant is a Generation. */
bool amdgpu_recognises(const Target *target, const Source *output);
void *amdgpu_open(const Target *target, const TargetOptions *options, const Source *output,
                  GError **error);
void amdgpu_close(void *file);
bool amdgpu_lift(const void *file, Call *call, GError **error);
bool amdgpu_list(const void *file, Listing *listing, GError **error);
char *amdgpu_reference(const Target *target, const TargetOptions *options,
                       const Operation *operation, const char *name);
extern const Weakening amdgpu_weakenings[];

/* Zeroed if the directives say nothing of the function. */
EntryPoint amdgpu_entry_point(const AmdgpuOutput *output, const char *name);
