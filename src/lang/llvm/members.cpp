#include "lang/llvm/members.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

enum { MAX_DEPTH = 64 };

static LlvmText text_of(StringRef text)
{
    return {text.data(), text.size()};
}

/* Debug information is never verified, so each node may be of any kind. */
static ArrayRef<MDOperand> elements_of(const DIType *type)
{
    const auto *composite = dyn_cast_or_null<DICompositeType>(type);
    const auto *list = composite ? dyn_cast_or_null<MDTuple>(composite->getRawElements()) : nullptr;
    return list ? list->operands() : ArrayRef<MDOperand>();
}

static bool is_pointer(const DIType *type)
{
    return isa<DIDerivedType>(type) && (type->getTag() == dwarf::DW_TAG_pointer_type ||
                                        type->getTag() == dwarf::DW_TAG_reference_type ||
                                        type->getTag() == dwarf::DW_TAG_rvalue_reference_type);
}

/* Without its typedefs and qualifiers. */
static const DIType *underlying(const Metadata *node)
{
    const auto *type = dyn_cast_or_null<DIType>(node);
    for (unsigned depth = 0;
         depth < MAX_DEPTH && isa_and_nonnull<DIDerivedType>(type) && !is_pointer(type); depth++)
        type = dyn_cast_or_null<DIType>(cast<DIDerivedType>(type)->getRawBaseType());
    return type;
}

/* Null unless the element takes a place in the object. */
static const DIDerivedType *as_member(const Metadata *element)
{
    const auto *member = dyn_cast_or_null<DIDerivedType>(element);
    return member && !member->isStaticMember() &&
                   (member->getTag() == dwarf::DW_TAG_member ||
                    member->getTag() == dwarf::DW_TAG_inheritance)
               ? member
               : nullptr;
}

static uint64_t length_of(const Metadata *element)
{
    const auto *range = dyn_cast_or_null<DISubrange>(element);
    const auto *count =
        range ? mdconst::dyn_extract_or_null<ConstantInt>(range->getRawCountNode()) : nullptr;
    return count && !count->isNegative() ? count->getLimitedValue() : 0;
}

/* Null also if the global holds only a part of the variable. */
static const DIVariable *variable_of(Value *storage)
{
    const auto *global = dyn_cast<GlobalVariable>(storage);
    if (!global) {
        TinyPtrVector<DbgVariableRecord *> records = findDVRDeclares(storage);
        return records.empty() ? nullptr
                               : dyn_cast_or_null<DIVariable>(records.front()->getRawVariable());
    }
    const auto *description =
        dyn_cast_or_null<DIGlobalVariableExpression>(global->getMetadata(LLVMContext::MD_dbg));
    const auto *expression =
        description ? dyn_cast_or_null<DIExpression>(description->getRawExpression()) : nullptr;
    return expression && !expression->isFragment()
               ? dyn_cast_or_null<DIVariable>(description->getRawVariable())
               : nullptr;
}

bool llvm_variable(LLVMValueRef storage, LlvmText *name, LLVMMetadataRef *type)
{
    const DIVariable *variable = variable_of(unwrap(storage));
    if (!variable || !variable->getRawType())
        return false;
    *name = text_of(variable->getName());
    *type = wrap(variable->getRawType());
    return true;
}

LlvmType llvm_type(LLVMMetadataRef type)
{
    const DIType *bare = underlying(unwrap(type));
    LlvmType result = {LLVM_TYPE_SIGNED, bare ? bare->getSizeInBits() / 8 : 0, nullptr, 0};
    if (const auto *basic = dyn_cast_or_null<DIBasicType>(bare)) {
        if (basic->getEncoding() == dwarf::DW_ATE_float)
            result.kind = LLVM_TYPE_FLOAT;
        else if (basic->getSignedness() != DIBasicType::Signedness::Signed)
            result.kind = LLVM_TYPE_UNSIGNED;
    } else if (bare && is_pointer(bare)) {
        result.kind = LLVM_TYPE_POINTER;
        result.base = wrap(cast<DIDerivedType>(bare)->getRawBaseType());
    } else if (const auto *composite = dyn_cast_or_null<DICompositeType>(bare);
               composite && bare->getTag() != dwarf::DW_TAG_enumeration_type) {
        result.kind =
            bare->getTag() == dwarf::DW_TAG_array_type ? LLVM_TYPE_ARRAY : LLVM_TYPE_STRUCT;
        result.base = wrap(composite->getRawBaseType());
        result.count = elements_of(composite).size();
    }
    return result;
}

LLVMMetadataRef llvm_member(LLVMMetadataRef type, unsigned index, LlvmText *name, uint64_t *offset)
{
    const DIDerivedType *member = as_member(elements_of(underlying(unwrap(type)))[index]);
    if (!member)
        return nullptr;
    *name = text_of(member->getName());
    *offset = member->getOffsetInBits() / 8;
    return wrap(member->getRawBaseType());
}

uint64_t llvm_dimension(LLVMMetadataRef type, unsigned index)
{
    return length_of(elements_of(underlying(unwrap(type)))[index]);
}

static bool append_path(const Metadata *described, uint64_t offset, uint64_t size, GString *path,
                        unsigned depth);

static bool append_indices(const DICompositeType *array, uint64_t offset, uint64_t size,
                           GString *path, unsigned depth)
{
    uint64_t stride = array->getSizeInBits();
    for (const Metadata *node : elements_of(array)) {
        uint64_t length = length_of(node);
        if (!length || stride < length)
            return false;
        stride /= length;
        g_string_append_printf(path, "[%" G_GUINT64_FORMAT "]", offset / stride);
        offset %= stride;
    }
    return append_path(array->getRawBaseType(), offset, size, path, depth);
}

/* Offsets and sizes are in bits. Of a union's members, the first that fits is taken. */
static bool append_path(const Metadata *described, uint64_t offset, uint64_t size, GString *path,
                        unsigned depth)
{
    const DIType *type = underlying(described);
    const auto *composite = dyn_cast_or_null<DICompositeType>(type);
    if (!composite || composite->getTag() == dwarf::DW_TAG_enumeration_type)
        return type && offset == 0 && type->getSizeInBits() == size;
    /* The insides of a std::atomic are no part of its name. */
    if (composite->getName().starts_with("atomic<") && composite->getSizeInBits() == size)
        return offset == 0;
    if (depth == MAX_DEPTH)
        return false;
    if (composite->getTag() == dwarf::DW_TAG_array_type)
        return append_indices(composite, offset, size, path, depth + 1);
    gsize length = path->len;
    for (const Metadata *node : elements_of(composite)) {
        const DIDerivedType *member = as_member(node);
        if (!member || member->isBitField() || offset < member->getOffsetInBits())
            continue;
        if (!member->getName().empty())
            g_string_append_printf(path, ".%s", member->getName().str().c_str());
        const DIType *inner = underlying(member->getRawBaseType());
        uint64_t within = offset - member->getOffsetInBits();
        if (inner && within < inner->getSizeInBits() &&
            append_path(inner, within, size, path, depth + 1))
            return true;
        g_string_truncate(path, length);
    }
    return false;
}

bool llvm_member_path(LLVMMetadataRef type, uint64_t offset, uint64_t bytes, GString *path)
{
    return append_path(unwrap(type), 8 * offset, 8 * bytes, path, 0);
}

LlvmText llvm_source_name(LLVMValueRef function)
{
    const DISubprogram *subprogram = unwrap<Function>(function)->getSubprogram();
    return text_of(subprogram ? subprogram->getName() : StringRef());
}
