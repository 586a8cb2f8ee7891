#include "lang/llvm/members.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

enum { MAX_DEPTH = 64 };

/* Without its typedefs and qualifiers. */
static const DIType *underlying(const DIType *type)
{
    for (unsigned depth = 0; depth < MAX_DEPTH && isa_and_nonnull<DIDerivedType>(type) &&
                             type->getTag() != dwarf::DW_TAG_pointer_type &&
                             type->getTag() != dwarf::DW_TAG_reference_type;
         depth++)
        type = cast<DIDerivedType>(type)->getBaseType();
    return type;
}

static bool append_path(const DIType *type, uint64_t offset, uint64_t size, GString *path,
                        unsigned depth);

static bool append_indices(const DICompositeType *array, uint64_t offset, uint64_t size,
                           GString *path, unsigned depth)
{
    uint64_t stride = array->getSizeInBits();
    for (const DINode *node : array->getElements()) {
        const auto *range = dyn_cast_or_null<DISubrange>(node);
        const auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
        if (!count || count->isZero() || stride < count->getZExtValue())
            return false;
        stride /= count->getZExtValue();
        g_string_append_printf(path, "[%" G_GUINT64_FORMAT "]", offset / stride);
        offset %= stride;
    }
    return append_path(array->getBaseType(), offset, size, path, depth);
}

/* Offsets and sizes are in bits. Of a union's members, the first that fits is taken. */
static bool append_path(const DIType *type, uint64_t offset, uint64_t size, GString *path,
                        unsigned depth)
{
    type = underlying(type);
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
    for (const DINode *node : composite->getElements()) {
        const auto *member = dyn_cast_or_null<DIDerivedType>(node);
        if (!member || member->isStaticMember() || member->isBitField() ||
            offset < member->getOffsetInBits() ||
            (member->getTag() != dwarf::DW_TAG_member &&
             member->getTag() != dwarf::DW_TAG_inheritance))
            continue;
        if (!member->getName().empty())
            g_string_append_printf(path, ".%s", member->getName().str().c_str());
        const DIType *inner = underlying(member->getBaseType());
        uint64_t within = offset - member->getOffsetInBits();
        if (inner && within < inner->getSizeInBits() &&
            append_path(inner, within, size, path, depth + 1))
            return true;
        g_string_truncate(path, length);
    }
    return false;
}

bool llvm_member_path(LLVMValueRef global, uint64_t offset, uint64_t bytes, GString *path)
{
    SmallVector<DIGlobalVariableExpression *> descriptions;
    unwrap<GlobalVariable>(global)->getDebugInfo(descriptions);
    return descriptions.size() == 1 && descriptions[0]->getExpression()->getNumElements() == 0 &&
           append_path(descriptions[0]->getVariable()->getType(), 8 * offset, 8 * bytes, path, 0);
}
