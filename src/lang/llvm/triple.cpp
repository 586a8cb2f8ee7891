#include "lang/llvm/triple.h"

#include <llvm/TargetParser/Triple.h>

using llvm::Triple;

/* Each name is a string literal of LLVM's, and so ends with a NUL. */
TripleParts triple_parse(const char *triple)
{
    const Triple parsed(Triple::normalize(triple));
    return {Triple::getArchTypeName(parsed.getArch()).data(),
            Triple::getVendorTypeName(parsed.getVendor()).data(),
            Triple::getOSTypeName(parsed.getOS()).data(),
            Triple::getEnvironmentTypeName(parsed.getEnvironment()).data()};
}
