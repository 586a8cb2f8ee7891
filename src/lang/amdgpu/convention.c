#include "lang/amdgpu/convention.h"

#include "lang/amdgpu/constants.h"
#include "lang/amdgpu/launch.h"
#include "syntax/asm_lexer.h"

enum { ARGUMENT_REGISTERS = 31, MESA_POINTER_REGISTERS = 2, LDS_ADDRESS_SPACE = 3 };

static unsigned register_count(ScalarType type)
{
    return (type.width + 31) / 32;
}

static bool is_packed(const PassedType *type)
{
    return type->shape == SHAPE_VECTOR && type->parts[0].width < 32;
}

static bool check_signature(const Signature *signature, GError **error)
{
    bool fits = signature->convention != CONVENTION_OTHER && !is_packed(&signature->result);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        const PassedType *type = &signature->parameters[i];
        fits = fits && !is_packed(type) &&
               (!type->is_inreg || signature->convention == CONVENTION_SHADER) &&
               (type->shape == SHAPE_SCALAR || signature->convention != CONVENTION_KERNEL);
    }
    return fits ||
           fail_in(error, ERROR_UNSUPPORTED, NULL,
                   "'%s' must be a C function, a shader or a kernel; packed vectors, inreg "
                   "outside a shader, and a kernel's vectors and structures are out of scope",
                   signature->name);
}

GArray *amdgpu_argument_registers(const AmdgpuOutput *output, const Signature *signature,
                                  GError **error)
{
    if (!check_signature(signature, error))
        return NULL;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(RegisterRange));
    unsigned skipped_inputs = amdgpu_entry_point(output, signature->name).skipped_inputs;
    unsigned next_scalar = output->is_for_mesa ? MESA_POINTER_REGISTERS : 0;
    unsigned next_vector = FIRST_VGPR;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        const PassedType *type = &signature->parameters[i];
        unsigned *next = type->is_inreg ? &next_scalar : &next_vector;
        bool is_skipped = !type->is_inreg && (skipped_inputs & 1);
        skipped_inputs >>= !type->is_inreg;
        for (unsigned part = 0; part < type->part_count; part++) {
            RegisterRange range = {*next, is_skipped ? 0 : register_count(type->parts[part])};
            g_array_append_val(ranges, range);
            *next += range.count;
        }
    }
    if (signature->convention != CONVENTION_KERNEL && next_scalar <= ARGUMENT_REGISTERS &&
        next_vector - FIRST_VGPR <= ARGUMENT_REGISTERS)
        return g_steal_pointer(&ranges);
    fail_in(error, ERROR_UNSUPPORTED, NULL, "'%s' takes arguments in memory", signature->name);
    return NULL;
}

/* A shader returns its integers in scalar registers. */
static bool returns_in_scalar(const Signature *signature, unsigned part)
{
    ScalarKind kind = signature->result.parts[part].kind;
    return signature->convention == CONVENTION_SHADER &&
           (kind == SCALAR_INTEGER || kind == SCALAR_POINTER);
}

RegisterRange amdgpu_result_registers(const Signature *signature, unsigned part)
{
    bool is_scalar = returns_in_scalar(signature, part);
    RegisterRange range = {is_scalar ? 0 : FIRST_VGPR,
                           register_count(signature->result.parts[part])};
    for (unsigned i = 0; i < part; i++)
        if (returns_in_scalar(signature, i) == is_scalar)
            range.first += register_count(signature->result.parts[i]);
    return range;
}

static bool pass_in_registers(Decoder *decoder, const AmdgpuOutput *output, GError **error)
{
    Call *call = decoder->machine.call;
    g_autoptr(GArray) ranges = amdgpu_argument_registers(output, call->signature, error);
    for (unsigned i = 0; ranges && i < ranges->len; i++) {
        RegisterRange range = g_array_index(ranges, RegisterRange, i);
        Operand target = amdgpu_register_operand(range.first, range.count);
        if (range.count)
            amdgpu_fill(decoder, &target,
                        call_passed(call, call_argument(call, i), 32, 32 * range.count));
    }
    return ranges && (call->starts_thread || amdgpu_launch_function(decoder, error));
}

static bool pass_in_memory(Decoder *decoder, const AmdgpuOutput *output, GError **error)
{
    Call *call = decoder->machine.call;
    EntryPoint entry = amdgpu_entry_point(output, call->signature->name);
    if (!check_signature(call->signature, error))
        return false;
    if (entry.is_cu_mode && !output->is_cu_mode)
        call_note(call, "the kernel's descriptor asks for CU mode, but --cu-mode was not given");
    if (call->signature->parameter_count > 0 && !entry.has_argument_pointer &&
        !g_hash_table_contains(output->entry_points, call->signature->name))
        return fail_in(error, ERROR_UNSUPPORTED, NULL,
                       "the kernel '%s' has no .amdhsa_kernel to say where its arguments are",
                       call->signature->name);
    for (unsigned i = 0; entry.has_argument_pointer && i < call->signature->parameter_count; i++) {
        const Expr *value = call->arguments[i];
        unsigned bytes = value->width <= 8 ? 1 : 1U << g_bit_storage((value->width - 1) / 8);
        if (!amdgpu_add_constant(decoder, expr_resize(value, 8 * bytes), bytes, &(uint64_t){0},
                                 error))
            return false;
    }
    return amdgpu_launch_kernel(decoder, output, error);
}

static bool takes_lds_pointer(const Call *call)
{
    for (unsigned i = 0; i < signature_part_count(call->signature); i++) {
        ScalarType type = call_argument(call, i).type;
        if (type.kind == SCALAR_POINTER && type.address_space == LDS_ADDRESS_SPACE)
            return true;
    }
    return false;
}

/* The compiler lays out LDS itself, and leaves no symbol. Only one layout can be told from the
 * source: an entry point's only variable is at address 0. */
static bool place_lds_variable(Decoder *decoder, const AmdgpuOutput *output, GError **error)
{
    const Call *call = decoder->machine.call;
    unsigned bytes = 0;
    for (unsigned i = 0; i < call->program->objects->len; i++) {
        const Object *object = g_ptr_array_index(call->program->objects, i);
        if (!tags_have(&object->tags, "LOCAL"))
            continue;
        if (decoder->lds_base || !call->starts_thread || takes_lds_pointer(call))
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "the output does not say where in LDS '%s' is; pass it by a pointer",
                           object->name);
        decoder->lds_base = object_address(object, call->thread, 32);
        bytes = object->bytes;
    }
    return amdgpu_entry_point(output, call->signature->name).lds_bytes <= bytes ||
           fail_in(error, ERROR_UNSUPPORTED, NULL,
                   "the kernel has more LDS than the source's variables take, perhaps for private "
                   "ones; try -disable-promote-alloca-to-lds");
}

static void collect_results(Decoder *decoder)
{
    Call *call = decoder->machine.call;
    for (unsigned i = 0; i < call->signature->result.part_count; i++) {
        RegisterRange range = amdgpu_result_registers(call->signature, i);
        call->results[i] = amdgpu_register_value(decoder, range.first);
        if (range.count == 2)
            call->results[i] =
                expr_concat(amdgpu_register_value(decoder, range.first + 1), call->results[i]);
    }
}

/* From v40 on, every other eight registers are the caller's. Newer compilers stripe the scalar
 * registers too, where older ones save them all from the return address on. */
static void require_restored(Decoder *decoder)
{
    Machine *machine = &decoder->machine;
    enum { STRIPE = 8, FIRST_SAVED_VGPR = 40, FIRST_SAVED_SGPR = 30, LAST_SAVED_SGPR = 103 };
    for (unsigned number = FIRST_SAVED_VGPR; number < VGPR_COUNT; number++) {
        if (number / STRIPE % 2 == 1 && decoder->vectors[number])
            machine_require_all_restored(machine, "v", number, number);
    }
    for (unsigned number = FIRST_SAVED_SGPR; number <= LAST_SAVED_SGPR; number++) {
        if ((number >= FIRST_SAVED_VGPR && number / STRIPE % 2 == 1) ||
            !(decoder->lanes[number] || decoder->other_bits[number]))
            continue;
        char shown[8];
        g_snprintf(shown, sizeof shown, "s%u", number);
        for (const char *const *part = (const char *const[]){"lane", "others", NULL}; *part;
             part++) {
            char name[16];
            g_snprintf(name, sizeof name, "%s.%u", *part, number);
            machine_require_restored(machine, name, shown);
        }
    }
}

bool amdgpu_lift(const void *file, Call *call, GError **error)
{
    const AmdgpuOutput *output = file;
    const Signature *signature = call->signature;
    g_autoptr(AsmCode) code = asm_file_function(output->assembly, signature->name, error);
    if (!code)
        return false;
    call->starts_thread = signature->convention != CONVENTION_C;
    call->ends_thread = call->starts_thread && signature->result.shape == SHAPE_VOID;
    /* A shader with a result runs on into its epilogue. */
    if (call->starts_thread && !call->ends_thread)
        asm_code_require_return(code, (Position){0});

    Decoder decoder = {machine_for_call(call, output->assembly, NULL, NULL), output->generation,
                       output->is_cu_mode,
                       .ignores_opening_wait = call->is_strict && !call->starts_thread};
    amdgpu_begin(&decoder);
    bool is_kernel = signature->convention == CONVENTION_KERNEL;
    if (!place_lds_variable(&decoder, output, error) ||
        !(is_kernel ? pass_in_memory : pass_in_registers)(&decoder, output, error))
        return false;
    /* A caller takes every load to be complete, whether or not it fills a result. */
    RegisterRange owed = {0, call->is_inline || call->ends_thread ? 0 : FIRST_VGPR + VGPR_COUNT};
    if (!amdgpu_decode(&decoder, code, owed, error))
        return false;
    if (decoder.opens_with_wait && !call->starts_thread && !call->is_inline)
        call->assumption = "the verdict rests on the wait that opens a callable function, which "
                           "is not there once the function is inlined";
    call->doubts_mixed_scopes = true;
    call->needs_relayed_release = decoder.is_cu_mode && output->generation->major >= 10;
    if (!call->starts_thread)
        require_restored(&decoder);
    collect_results(&decoder);
    return true;
}
