/* processors.h: the fences and exclusive accesses of Arm and PowerPC that atomic-expand leaves in
 * its output. Each is read as the strongest operation of IR that is lowered to it. */
#pragma once

#include "lang/llvm/importer.h"

bool is_processor_intrinsic(const Importer *importer, const char *name);
bool import_processor_intrinsic(Importer *importer, const char *name, const IrOperation *call,
                                Value *result);
