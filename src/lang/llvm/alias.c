/* Alias metadata, as the language reference defines it under "tbaa" and "noalias and alias.scope".
 * The verifier has checked the shape of each node. */
#include "base/limits.h"
#include "base/lock.h"
#include "lang/llvm/attributes.h"
#include "lang/llvm/parsed.h"

/* An access tag: a scalar of `type`, at `offset` in an object of `base`. */
typedef struct {
    LLVMValueRef base;
    LLVMValueRef type;
    uint64_t offset;
} AccessTag;

/* A type's node has its name, and then a type and an offset for each field. A scalar's one field is
 * the type that it may alias. Returns the field at `offset`, and the offset within that. */
static LLVMValueRef field_at(LLVMValueRef type, uint64_t *offset)
{
    unsigned count = LLVMGetMDNodeNumOperands(type);
    unsigned field = 1;
    while (field + 3 < count && metadata_number(type, field + 3) <= *offset)
        field += 2;
    if (field + 1 < count)
        *offset -= metadata_number(type, field + 1);
    return field < count ? LLVMGetOperand(type, field) : NULL;
}

static LLVMValueRef root_of(LLVMValueRef type)
{
    uint64_t offset = 0;
    for (unsigned depth = 0; depth < MAX_NESTING && field_at(type, &offset); depth++)
        type = field_at(type, &offset);
    return type;
}

static bool reaches(AccessTag from, AccessTag to)
{
    for (unsigned depth = 0; from.base && depth < MAX_NESTING; depth++) {
        if (from.base == to.base)
            return from.offset == to.offset || to.base == to.type;
        from.base = field_at(from.base, &from.offset);
    }
    return from.base != NULL;
}

/* The newer format, whose types start with their parent, is not read. */
static bool read_tag(LLVMValueRef instruction, AccessTag *tag)
{
    LLVMValueRef node = metadata_of(instruction, "tbaa");
    if (!node || LLVMGetMDNodeNumOperands(node) < 3)
        return false;
    *tag = (AccessTag){LLVMGetOperand(node, 0), LLVMGetOperand(node, 1), metadata_number(node, 2)};
    return LLVMIsAMDString(LLVMGetOperand(tag->type, 0));
}

static bool types_may_alias(LLVMValueRef one, LLVMValueRef other)
{
    AccessTag left, right;
    return !read_tag(one, &left) || !read_tag(other, &right) ||
           root_of(left.type) != root_of(right.type) || reaches(left, right) ||
           reaches(right, left);
}

static bool lists(LLVMValueRef list, LLVMValueRef scope)
{
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(list); i++) {
        if (LLVMGetOperand(list, i) == scope)
            return true;
    }
    return false;
}

static LLVMValueRef domain_of(LLVMValueRef scope)
{
    return LLVMGetOperand(scope, 1);
}

/* Whether, in some domain, `other` excludes every scope that `one` is in. */
static bool is_excluded(LLVMValueRef one, LLVMValueRef other)
{
    LLVMValueRef scopes = metadata_of(one, "alias.scope");
    LLVMValueRef excluded = metadata_of(other, "noalias");
    unsigned count = scopes && excluded ? LLVMGetMDNodeNumOperands(scopes) : 0;
    for (unsigned i = 0; i < count; i++) {
        bool are_all = true;
        for (unsigned j = 0; j < count; j++) {
            LLVMValueRef scope = LLVMGetOperand(scopes, j);
            are_all &=
                domain_of(scope) != domain_of(LLVMGetOperand(scopes, i)) || lists(excluded, scope);
        }
        if (are_all)
            return true;
    }
    return false;
}

bool ir_may_alias(const IrModule *module, const Instr *one, const Instr *other)
{
    LOCK_FOR_SCOPE(module->lock);
    LLVMValueRef left = (LLVMValueRef)one->origin;
    LLVMValueRef right = (LLVMValueRef)other->origin;
    return types_may_alias(left, right) && !is_excluded(left, right) && !is_excluded(right, left);
}
