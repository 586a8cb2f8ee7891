#include "cli/version.h"

#include "smt/engine.h"

char *version_text(void)
{
    return g_strdup_printf("fenceline %s\nZ3 %s\nLLVM %s\n", FENCELINE_VERSION, smt_version(),
                           FENCELINE_LLVM_VERSION);
}
