/* kernels.h: the builtins by which a GPU's thread learns its place in the grid. */
#pragma once

#include "lang/llvm/builtins.h"
#include "lang/llvm/importer.h"

/* `name` is not mangled. An intrinsic's has lost its "llvm.". */
bool kernel_find_index(const char *name, Builtin *builtin);
bool kernel_find_intrinsic(const char *name, Builtin *builtin);
/* A builtin that one of those has found. */
bool kernel_import_index(Importer *importer, const Builtin *builtin, const IrOperation *call,
                         Value *result);
/* Whether the function's attributes let a workgroup fit in one of AMDGPU's wavefronts. */
bool kernel_may_be_one_wavefront(const Importer *importer);
