/* Attributes and metadata that constrain one value: a parameter, a result, or what a load gives. */
#include "lang/llvm/cxx_api.h"
#include "lang/llvm/importer.h"
#include "program/bits.h"

/* A half-open interval, which may wrap. */
static const Expr *is_within(const Expr *value, Bits first, Bits end)
{
    return expr_with_constant(OP_ULT, expr_with_constant(OP_SUB, value, first), end - first);
}

static const Expr *is_misaligned(const Expr *pointer, uint64_t alignment)
{
    return expr_is_nonzero(expr_with_constant(OP_AND, pointer, alignment - 1));
}

/* Whether the bytes exist is the gate's question. This is what follows for the pointer's number. */
static void require_object_at(Importer *importer, const Value *pointer, uint64_t bytes,
                              bool may_be_null)
{
    const Expr *first = pointer->parts[0];
    const Expr *is_impossible =
        expr_sum_wraps(first, expr_constant_like(first, bytes), OP_ADD, false);
    if (!may_be_null)
        is_impossible = expr_binary(OP_OR, is_impossible, expr_is_zero(first));
    require_defined(importer, pointer, "a dereferenceable pointer is undef or poison");
    import_fault(importer, is_impossible, "a pointer is not dereferenceable");
}

void apply_attributes(Importer *importer, LLVMValueRef owner, LLVMAttributeIndex index,
                      const PassedType *type, Value *value)
{
    if (!importer->call)
        return;
    LLVMAttributeRef range = attribute_at(owner, index, "range");
    uint64_t alignment = attribute_number(owner, index, "align");
    uint64_t classes = attribute_number(owner, index, "nofpclass");
    unsigned __int128 bounds[2];
    for (unsigned i = 0; i < value->count; i++) {
        const Expr *bits = value->parts[i];
        if (range && llvm_attribute_interval(range, 0, bounds))
            poison_if(importer, value, i, expr_not(is_within(bits, bounds[0], bounds[1])));
        if (attribute_at(owner, index, "nonnull"))
            poison_if(importer, value, i, expr_is_zero(bits));
        if (alignment > 1)
            poison_if(importer, value, i, is_misaligned(bits, alignment));
        if (classes)
            poison_if(importer, value, i, is_in_float_class(bits, type->parts[i].kind, classes));
    }
    if (attribute_at(owner, index, "noundef"))
        require_defined(importer, value, "a value that is marked noundef is undef or poison");
    uint64_t bytes = attribute_number(owner, index, "dereferenceable");
    uint64_t bytes_or_null = attribute_number(owner, index, "dereferenceable_or_null");
    if (bytes || bytes_or_null)
        require_object_at(importer, value, MAX(bytes, bytes_or_null), !bytes);
}

/* This is how clang says that a bool holds 0 or 1, on which every compiler's code relies. */
static const Expr *is_outside_ranges(LLVMValueRef ranges, const Expr *value)
{
    const Expr *is_inside = expr_constant(value->arena, 1, 0);
    for (unsigned i = 0; i + 1 < LLVMGetMDNodeNumOperands(ranges); i += 2)
        is_inside = expr_binary(OP_OR, is_inside,
                                is_within(value, llvm_integer_bits(LLVMGetOperand(ranges, i)),
                                          llvm_integer_bits(LLVMGetOperand(ranges, i + 1))));
    return expr_not(is_inside);
}

/* A test keeps no track of poison, so there a value outside its range is an error. */
void apply_load_metadata(Importer *importer, LLVMValueRef load, Value *loaded)
{
    LLVMValueRef ranges = metadata_of(load, "range");
    if (!importer->call) {
        if (ranges && loaded->count == 1)
            import_fault(importer, is_outside_ranges(ranges, loaded->parts[0]),
                         "an execution loads a value outside this !range");
        return;
    }
    LLVMValueRef alignment = metadata_of(load, "align");
    LLVMValueRef classes = metadata_of(load, "nofpclass");
    PassedType type;
    passed_type_of(importer->module, LLVMTypeOf(load), &type);
    for (unsigned i = 0; i < loaded->count; i++) {
        const Expr *bits = loaded->parts[i];
        if (ranges)
            poison_if(importer, loaded, i, is_outside_ranges(ranges, bits));
        if (metadata_of(load, "nonnull"))
            poison_if(importer, loaded, i, expr_is_zero(bits));
        if (alignment)
            poison_if(importer, loaded, i, is_misaligned(bits, metadata_number(alignment, 0)));
        if (classes)
            poison_if(importer, loaded, i,
                      is_in_float_class(bits, type.parts[i].kind, metadata_number(classes, 0)));
    }
    if (metadata_of(load, "noundef"))
        require_defined(importer, loaded, "a load that is marked !noundef gives undef or poison");
    LLVMValueRef bytes = metadata_of(load, "dereferenceable");
    if (bytes)
        require_object_at(importer, loaded, metadata_number(bytes, 0), false);
}
