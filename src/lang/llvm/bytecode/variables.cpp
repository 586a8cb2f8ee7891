#include "lang/llvm/bytecode/variables.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

static LlvmText text_of(StringRef text)
{
    return {text.data(), text.size()};
}

static const DIVariable *variable_of(Value *storage)
{
    if (auto *global = dyn_cast<GlobalVariable>(storage)) {
        SmallVector<DIGlobalVariableExpression *> all;
        global->getDebugInfo(all);
        return all.empty() ? nullptr : all.front()->getVariable();
    }
    TinyPtrVector<DbgVariableRecord *> records = findDVRDeclares(storage);
    return records.empty() ? nullptr : records.front()->getVariable();
}

bool llvm_variable(LLVMValueRef storage, LlvmText *name, LLVMMetadataRef *type)
{
    const DIVariable *variable = variable_of(unwrap(storage));
    if (!variable || !variable->getType())
        return false;
    *name = text_of(variable->getName());
    *type = wrap(variable->getType());
    return true;
}

static bool is_pointer(const DIType *type)
{
    return type->getTag() == dwarf::DW_TAG_pointer_type ||
           type->getTag() == dwarf::DW_TAG_reference_type ||
           type->getTag() == dwarf::DW_TAG_rvalue_reference_type;
}

static const DIType *unqualified(LLVMMetadataRef metadata)
{
    const DIType *type = unwrap<DIType>(metadata);
    while (isa<DIDerivedType>(type) && !is_pointer(type) &&
           cast<DIDerivedType>(type)->getBaseType())
        type = cast<DIDerivedType>(type)->getBaseType();
    return type;
}

LlvmType llvm_type(LLVMMetadataRef type)
{
    const DIType *bare = unqualified(type);
    LlvmType result = {LLVM_TYPE_SIGNED, bare->getSizeInBits() / 8, nullptr, 0};
    if (const auto *basic = dyn_cast<DIBasicType>(bare)) {
        if (basic->getEncoding() == dwarf::DW_ATE_float)
            result.kind = LLVM_TYPE_FLOAT;
        else if (basic->getSignedness() != DIBasicType::Signedness::Signed)
            result.kind = LLVM_TYPE_UNSIGNED;
    } else if (is_pointer(bare)) {
        result.kind = LLVM_TYPE_POINTER;
        result.base = wrap(cast<DIDerivedType>(bare)->getBaseType());
    } else if (const auto *composite = dyn_cast<DICompositeType>(bare);
               composite && bare->getTag() != dwarf::DW_TAG_enumeration_type) {
        result.kind =
            bare->getTag() == dwarf::DW_TAG_array_type ? LLVM_TYPE_ARRAY : LLVM_TYPE_STRUCT;
        result.base = wrap(composite->getBaseType());
        result.count = composite->getElements().size();
    }
    return result;
}

static const DINode *element_of(LLVMMetadataRef type, unsigned index)
{
    return cast<DICompositeType>(unqualified(type))->getElements()[index];
}

LLVMMetadataRef llvm_member(LLVMMetadataRef type, unsigned index, LlvmText *name, uint64_t *offset)
{
    const auto *member = dyn_cast_or_null<DIDerivedType>(element_of(type, index));
    if (!member || member->isStaticMember() ||
        (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance))
        return nullptr;
    *name = text_of(member->getName());
    *offset = member->getOffsetInBits() / 8;
    return wrap(member->getBaseType());
}

uint64_t llvm_dimension(LLVMMetadataRef type, unsigned index)
{
    const auto *range = dyn_cast_or_null<DISubrange>(element_of(type, index));
    const auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
    return count && !count->isNegative() ? count->getZExtValue() : 0;
}

LlvmText llvm_source_name(LLVMValueRef function)
{
    const DISubprogram *subprogram = unwrap<Function>(function)->getSubprogram();
    return text_of(subprogram ? subprogram->getName() : StringRef());
}
