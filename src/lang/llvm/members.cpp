#include "lang/llvm/members.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

enum { MAX_DEPTH = 64 };

/* Debug information is never verified, so each node may be of any kind. */
static ArrayRef<MDOperand> elements_of(const DICompositeType *type)
{
    const auto *list = dyn_cast_or_null<MDTuple>(type->getRawElements());
    return list ? list->operands() : ArrayRef<MDOperand>();
}

/* Without its typedefs and qualifiers. */
static const DIType *underlying(const Metadata *node)
{
    const auto *type = dyn_cast_or_null<DIType>(node);
    for (unsigned depth = 0; depth < MAX_DEPTH && isa_and_nonnull<DIDerivedType>(type) &&
                             type->getTag() != dwarf::DW_TAG_pointer_type &&
                             type->getTag() != dwarf::DW_TAG_reference_type;
         depth++)
        type = dyn_cast_or_null<DIType>(cast<DIDerivedType>(type)->getRawBaseType());
    return type;
}

static bool append_path(const Metadata *described, uint64_t offset, uint64_t size, GString *path,
                        unsigned depth);

static bool append_indices(const DICompositeType *array, uint64_t offset, uint64_t size,
                           GString *path, unsigned depth)
{
    uint64_t stride = array->getSizeInBits();
    for (const Metadata *node : elements_of(array)) {
        const auto *range = dyn_cast_or_null<DISubrange>(node);
        const auto *count =
            range ? mdconst::dyn_extract_or_null<ConstantInt>(range->getRawCountNode()) : nullptr;
        if (!count || count->isZero() || stride < count->getLimitedValue())
            return false;
        stride /= count->getLimitedValue();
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
        const auto *member = dyn_cast_or_null<DIDerivedType>(node);
        if (!member || member->isStaticMember() || member->isBitField() ||
            offset < member->getOffsetInBits() ||
            (member->getTag() != dwarf::DW_TAG_member &&
             member->getTag() != dwarf::DW_TAG_inheritance))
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

LLVMMetadataRef llvm_variable_type(LLVMValueRef global)
{
    const auto *description = dyn_cast_or_null<DIGlobalVariableExpression>(
        unwrap<GlobalVariable>(global)->getMetadata(LLVMContext::MD_dbg));
    if (!description)
        return nullptr;
    const auto *variable = dyn_cast_or_null<DIGlobalVariable>(description->getRawVariable());
    const auto *expression = dyn_cast_or_null<DIExpression>(description->getRawExpression());
    bool is_whole = variable && expression && expression->getNumElements() == 0;
    return is_whole ? wrap(variable->getRawType()) : nullptr;
}

bool llvm_member_path(LLVMMetadataRef type, uint64_t offset, uint64_t bytes, GString *path)
{
    return append_path(unwrap(type), 8 * offset, 8 * bytes, path, 0);
}
