#include "lang/spirv/type.h"

#include "syntax/asm.h"

/* Keeps the arithmetic of sizes far from overflow. */
static const uint64_t max_type_bytes = UINT64_C(1) << 31;

const SpirvType *spirv_type(const SpirvModule *module, const char *id)
{
    const SpirvInstruction *declaration = spirv_definition(module, id);
    return declaration ? declaration->type : NULL;
}

static bool make_scalar(SpirvType *type, SpirvTypeKind kind, unsigned width)
{
    type->kind = kind;
    type->alignment = 1;
    while (8 * type->alignment < width)
        type->alignment *= 2;
    type->bytes = type->alignment;
    type->parts[type->part_count++] = (SpirvPart){kind, width, 0};
    return true;
}

static bool declare_number(SpirvType *type, const SpirvInstruction *declaration)
{
    uint64_t width;
    if (!spirv_parse_integer(spirv_operand(declaration, 0), &width) || width == 0 || width > 64)
        return false;
    if (spirv_is(declaration, "OpTypeInt"))
        return make_scalar(type, SPIRV_INTEGER, (unsigned)width);
    /* A second operand names an encoding other than IEEE's. */
    return declaration->operand_count == 1 && (width == 16 || width == 32 || width == 64) &&
           make_scalar(type, SPIRV_FLOAT, (unsigned)width);
}

static bool declare_pointer(SpirvType *type, const SpirvModule *module,
                            const SpirvInstruction *declaration)
{
    static const char *const classes[] = {"Function",  "CrossWorkgroup", "UniformConstant",
                                          "Workgroup", "Generic",        "Input"};
    const char *name = spirv_operand(declaration, 0);
    /* Vulkan's global memory. */
    bool is_buffer =
        g_str_equal(name, "StorageBuffer") || g_str_equal(name, "PhysicalStorageBuffer");
    const char *const *row =
        is_buffer ? &classes[STORAGE_CROSS_WORKGROUP] : ASM_FIND_ROW(classes, name);
    if (!row)
        return false;
    type->storage = (StorageClass)(row - classes);
    type->pointee = spirv_operand(declaration, 1);
    return make_scalar(type, SPIRV_POINTER, module->pointer_width);
}

static void append_parts(SpirvType *type, const SpirvType *member, uint64_t offset)
{
    if (type->part_count + member->part_count > MAX_SPIRV_PARTS) {
        type->part_count = MAX_SPIRV_PARTS + 1;
        return;
    }
    for (unsigned i = 0; i < member->part_count; i++) {
        type->parts[type->part_count] = member->parts[i];
        type->parts[type->part_count++].offset += offset;
    }
}

static bool declare_sequence(SpirvType *type, const SpirvModule *module,
                             const SpirvInstruction *declaration)
{
    bool is_vector = spirv_is(declaration, "OpTypeVector");
    const SpirvType *element = spirv_type(module, spirv_operand(declaration, 0));
    const char *length = spirv_operand(declaration, 1);
    uint64_t count;
    if (!element ||
        !(is_vector ? spirv_parse_integer(length, &count)
                    : spirv_constant(module, length, &count)) ||
        count == 0 || count > max_type_bytes)
        return false;
    type->kind = is_vector ? SPIRV_VECTOR : SPIRV_ARRAY;
    type->member_count = count;
    type->members = ARENA_NEW(module->arena, const SpirvType *, 1);
    type->members[0] = element;
    type->bytes = element->bytes * (is_vector && count == 3 ? 4 : count);
    type->alignment = is_vector ? MAX(type->bytes, 1) : element->alignment;
    for (uint64_t i = 0; i < MIN(count, MAX_SPIRV_PARTS + 1); i++)
        append_parts(type, element, i * element->bytes);
    return true;
}

static uint64_t align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static bool declare_struct(SpirvType *type, const SpirvModule *module,
                           const SpirvInstruction *declaration)
{
    bool is_packed = spirv_annotations(module, declaration->result).is_packed;
    type->kind = SPIRV_STRUCT;
    type->member_count = declaration->operand_count;
    type->members = ARENA_NEW(module->arena, const SpirvType *, type->member_count);
    type->offsets = ARENA_NEW(module->arena, uint64_t, type->member_count);
    for (unsigned i = 0; i < type->member_count; i++) {
        const SpirvType *member = spirv_type(module, declaration->operands[i]);
        if (!member)
            return false;
        uint64_t alignment = is_packed ? 1 : member->alignment;
        type->members[i] = member;
        type->offsets[i] = align_up(type->bytes, alignment);
        type->bytes = type->offsets[i] + member->bytes;
        type->alignment = MAX(type->alignment, alignment);
        append_parts(type, member, type->offsets[i]);
    }
    type->bytes = align_up(type->bytes, type->alignment);
    return true;
}

static bool declare(SpirvType *type, const SpirvModule *module, const SpirvInstruction *declaration)
{
    if (spirv_is(declaration, "OpTypeBool"))
        return make_scalar(type, SPIRV_BOOL, 1);
    if (spirv_is(declaration, "OpTypeInt") || spirv_is(declaration, "OpTypeFloat"))
        return declare_number(type, declaration);
    if (spirv_is(declaration, "OpTypePointer"))
        return declare_pointer(type, module, declaration);
    if (spirv_is(declaration, "OpTypeVector") || spirv_is(declaration, "OpTypeArray"))
        return declare_sequence(type, module, declaration);
    if (spirv_is(declaration, "OpTypeStruct"))
        return declare_struct(type, module, declaration);
    return spirv_is(declaration, "OpTypeVoid");
}

const SpirvType *spirv_declare_type(const SpirvModule *module, const SpirvInstruction *declaration)
{
    SpirvType type = {.kind = SPIRV_VOID, .alignment = 1};
    if (spirv_annotations(module, declaration->result).unknown_decoration ||
        !declare(&type, module, declaration) || type.bytes > max_type_bytes)
        return NULL;
    SpirvType *kept = ARENA_NEW(module->arena, SpirvType, 1);
    *kept = type;
    return kept;
}

bool spirv_same_shape(const SpirvType *left, const SpirvType *right)
{
    bool is_same = left->part_count == right->part_count;
    for (unsigned i = 0; is_same && i < left->part_count; i++)
        is_same = left->parts[i].width == right->parts[i].width;
    return is_same;
}

SpirvMember spirv_member(const SpirvType *type, uint64_t index)
{
    if (index >= type->member_count)
        return (SpirvMember){0};
    if (type->kind != SPIRV_STRUCT) {
        const SpirvType *element = type->members[0];
        return (SpirvMember){element, index * element->bytes,
                             (unsigned)index * element->part_count};
    }
    SpirvMember member = {type->members[index], type->offsets[index], 0};
    for (uint64_t i = 0; i < index; i++)
        member.first_part += type->members[i]->part_count;
    return member;
}
