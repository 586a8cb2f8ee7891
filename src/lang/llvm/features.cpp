#include "lang/llvm/features.h"

#include <llvm-c/Target.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>

#include <mutex>

using namespace llvm;

static void register_targets()
{
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
}

/* Null for a triple of any other processor. */
static std::unique_ptr<MCSubtargetInfo> subtarget_of(const Triple &triple, StringRef processor)
{
    static std::once_flag once;
    std::call_once(once, register_targets);
    std::string error;
#if LLVM_VERSION_MAJOR >= 22
    const Triple &name = triple;
#else
    const std::string &name = triple.str();
#endif
    const Target *target = TargetRegistry::lookupTarget(name, error);
    return std::unique_ptr<MCSubtargetInfo>(
        target ? target->createMCSubtargetInfo(name, processor, "") : nullptr);
}

static const SubtargetFeatureKV *find_feature(const MCSubtargetInfo &subtarget, StringRef name)
{
    for (const SubtargetFeatureKV &feature : subtarget.getAllProcessorFeatures())
        if (name == feature.Key)
            return &feature;
    return nullptr;
}

/* LLVM would print a warning for a name that it does not know. */
static bool apply_feature(MCSubtargetInfo &subtarget, StringRef item)
{
    bool is_lacking = item.consume_front("-");
    item.consume_front("+");
    if (!find_feature(subtarget, item))
        return false;
    subtarget.ApplyFeatureFlag(((is_lacking ? "-" : "+") + item).str());
    return true;
}

static bool apply_processor(MCSubtargetInfo &subtarget, StringRef name)
{
    const Triple &triple = subtarget.getTargetTriple();
    if (name == "native" && triple.getArch() == Triple(sys::getProcessTriple()).getArch())
        name = sys::getHostCPUName();
    const AArch64::ArchInfo *architecture =
        triple.isAArch64() && name.starts_with("armv") ? AArch64::parseArch(name) : nullptr;
    if (!architecture && !subtarget.isCPUStringValid(name))
        return false;
    subtarget.setFeatureBits(subtarget_of(triple, architecture ? "" : name)->getFeatureBits());
    return !architecture || apply_feature(subtarget, architecture->ArchFeature);
}

/* What follows a '+' in AArch64's -march and -mcpu, where "nolse" takes a feature away. */
static bool apply_extension(MCSubtargetInfo &subtarget, StringRef name)
{
    StringRef feature = AArch64::getArchExtFeature(name);
    return apply_feature(subtarget, feature.empty() ? name : feature);
}

static bool apply_item(MCSubtargetInfo &subtarget, StringRef item)
{
    if (apply_feature(subtarget, item))
        return true;
    auto [processor, extensions] = item.split('+');
    bool is_known = apply_processor(subtarget, processor);
    for (StringRef extension : split(extensions, '+'))
        is_known &= extension.empty() || apply_extension(subtarget, extension);
    return is_known;
}

bool features_include(const char *triple, const char *list, const char *feature)
{
    std::unique_ptr<MCSubtargetInfo> subtarget = subtarget_of(Triple(triple), "");
    const SubtargetFeatureKV *wanted = subtarget ? find_feature(*subtarget, feature) : nullptr;
    if (!wanted)
        return false;
    for (StringRef item : split(list, ','))
        apply_item(*subtarget, item.trim());
    return subtarget->hasFeature(wanted->Value);
}

bool features_know(const char *triple, const char *item)
{
    std::unique_ptr<MCSubtargetInfo> subtarget = subtarget_of(Triple(triple), "");
    return subtarget && apply_item(*subtarget, StringRef(item).trim());
}
