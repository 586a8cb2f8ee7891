#include "lang/isa/abi.h"

#include "lang/isa/arguments.h"
#include "lang/llvm/triple.h"

#include <string.h>

/* Systems with conventions of their own on every processor. */
static const Abi foreign_abis[] = {
    {"Windows", "*-windows-*"},
    {"UEFI", "*-uefi-*"},
    {"Apple", "*-apple-*"},
    {"Apple", "*-darwin-*"},
    {0},
};

static const Abi *implied_by_triple(const Abi *rows, const char *written)
{
    TripleParts parts = triple_parse(written);
    /* The compiler may know an architecture that the linked version of LLVM does not. */
    g_autofree char *architecture = g_str_equal(parts.architecture, "unknown")
                                        ? g_strndup(written, strcspn(written, "-"))
                                        : g_strdup(parts.architecture);
    g_autofree char *triple =
        g_strjoin("-", architecture, parts.vendor, parts.system, parts.environment, NULL);
    for (; rows->name; rows++) {
        if (rows->triples && g_pattern_match_simple(rows->triples, triple))
            return rows;
    }
    return NULL;
}

const Abi *abi_choose(const Abi *rows, const char *usual, const Call *call, GError **error)
{
    const Abi *implied = implied_by_triple(rows, call->triple);
    implied = implied ? implied : implied_by_triple(foreign_abis, call->triple);
    if (implied && implied->arguments)
        return abi_check_signature(implied, call->signature, error) ? implied : NULL;
    if (implied) {
        fail_in(error, ERROR_UNSUPPORTED, NULL,
                "the %s ABI, which the triple '%s' asks for, is not supported", implied->name,
                call->triple);
        return NULL;
    }
    const char *name = *call->abi && !g_str_equal(call->abi, OLD_HALF_ABI) ? call->abi : usual;
    for (; rows->name; rows++) {
        if (rows->arguments && g_str_equal(rows->name, name))
            return abi_check_signature(rows, call->signature, error) ? rows : NULL;
    }
    fail_in(error, ERROR_UNSUPPORTED, NULL, "the ABI '%s' is not supported on this target", name);
    return NULL;
}

bool type_holds_only_integers(const PassedType *type)
{
    for (unsigned i = 0; i < type->part_count; i++)
        if (type->parts[i].kind != SCALAR_INTEGER && type->parts[i].kind != SCALAR_POINTER)
            return false;
    return true;
}

static bool has_wide_pointer(const Abi *abi, const PassedType *type)
{
    for (unsigned i = 0; i < type->part_count; i++)
        if (type->parts[i].kind == SCALAR_POINTER && type->parts[i].width > abi->word_bits)
            return true;
    return false;
}

bool abi_check_signature(const Abi *abi, const Signature *signature, GError **error)
{
    const PassedType *result = &signature->result;
    for (unsigned i = 0; i <= signature->parameter_count; i++)
        if (has_wide_pointer(abi, i ? &signature->parameters[i - 1] : result))
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "the module's data layout has wider pointers than the target's %u bits",
                           abi->word_bits);
    if (signature->uses_soft_float && abi->float_bits && signature_widest_float(signature))
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "the soft-float ABI is not supported");
    if (signature->is_fastcc && signature_widest_float(signature))
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "fastcc is not supported for floats");
    if (signature->convention != CONVENTION_C)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "'%s' must follow the C convention",
                       signature->name);
    return passing_check_signature(abi, signature, error);
}
