#include "lang/llvm/cxx_api.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

static const char *with_length(StringRef text, size_t *length)
{
    *length = text.size();
    return text.data();
}

const char *llvm_sync_scope_name(LLVMValueRef instruction, size_t *length)
{
    const Instruction *atomic = unwrap<Instruction>(instruction);
    SmallVector<StringRef> names;
    atomic->getContext().getSyncScopeNames(names);
    return with_length(names[*getAtomicSyncScopeID(atomic)], length);
}

const char *llvm_rmw_operation_name(LLVMValueRef instruction)
{
    return AtomicRMWInst::getOperationName(unwrap<AtomicRMWInst>(instruction)->getOperation())
        .data();
}

static unsigned __int128 bits_of(const APInt &number)
{
    APInt wide = number.zextOrTrunc(128);
    return static_cast<unsigned __int128>(wide.extractBitsAsZExtValue(64, 64)) << 64 |
           wide.extractBitsAsZExtValue(64, 0);
}

unsigned __int128 llvm_integer_bits(LLVMValueRef constant)
{
    return bits_of(unwrap<ConstantInt>(constant)->getValue());
}

/* It is the only flag that an icmp can have, and version 19 has none. */
bool llvm_has_same_sign(LLVMValueRef instruction)
{
    return unwrap<ICmpInst>(instruction)->hasPoisonGeneratingFlags();
}

const char *llvm_metadata_kind_name(LLVMContextRef context, unsigned kind, size_t *length)
{
    SmallVector<StringRef> names;
    unwrap(context)->getMDKindNames(names);
    return with_length(names[kind], length);
}

const char *llvm_attribute_name(LLVMAttributeRef attribute)
{
    return Attribute::getNameFromAttrKind(unwrap(attribute).getKindAsEnum()).data();
}

bool llvm_attribute_interval(LLVMAttributeRef attribute, unsigned index,
                             unsigned __int128 bounds[2])
{
    Attribute held = unwrap(attribute);
    ArrayRef<ConstantRange> ranges = held.isConstantRangeAttribute()
                                         ? ArrayRef(held.getValueAsConstantRange())
                                         : held.getValueAsConstantRangeList();
    if (index >= ranges.size())
        return false;
    bounds[0] = bits_of(ranges[index].getLower());
    bounds[1] = bits_of(ranges[index].getUpper());
    return true;
}

void llvm_memory_effects(LLVMValueRef function, bool is_through_argument, bool *may_read,
                         bool *may_write)
{
    ModRefInfo allowed = unwrap<Function>(function)->getMemoryEffects().getModRef(
        is_through_argument ? IRMemLocation::ArgMem : IRMemLocation::Other);
    *may_read = isRefSet(allowed);
    *may_write = isModSet(allowed);
}

void llvm_captures(LLVMValueRef parameter, bool *may_store, bool *may_return, bool *may_reveal)
{
    const Argument *argument = unwrap<Argument>(parameter);
#if LLVM_VERSION_MAJOR >= 21
    CaptureInfo info = argument->getAttributes().getCaptureInfo();
    *may_store = capturesAnyProvenance(info.getOtherComponents());
    *may_return = capturesAnyProvenance(info.getRetComponents());
    *may_reveal = capturesAnything(info.getOtherComponents() | info.getRetComponents());
#else
    *may_store = *may_return = *may_reveal = !argument->hasNoCaptureAttr();
#endif
}

/* Without its prefix, any word such as "i" would pass for a type of C++. */
char *llvm_demangle(const char *symbol)
{
    return StringRef(symbol).starts_with("_Z") ? itaniumDemangle(symbol) : rustDemangle(symbol);
}

bool llvm_is_dso_local(LLVMValueRef global)
{
    return unwrap<GlobalValue>(global)->isDSOLocal();
}

/* The search by name does not depend on the triple. */
bool llvm_is_library_function(const char *name)
{
    LibFunc function{};
    return TargetLibraryInfoImpl(Triple()).getLibFunc(name, function);
}

char *llvm_verify(LLVMModuleRef module)
{
    std::string complaints;
    raw_string_ostream stream(complaints);
    return verifyModule(*unwrap(module), &stream) ? LLVMCreateMessage(complaints.c_str()) : nullptr;
}

bool llvm_is_broken(LLVMValueRef function)
{
    return verifyFunction(*unwrap<Function>(function));
}
