#include "gate/order/partners.h"

#include "gate/values/proof.h"

#include <string.h>

enum { KIND_COUNT = OPERATION_FENCE + 1, SIZE_COUNT = sizeof(Bits) + 1 };
enum { PLACE_COUNT = KIND_COUNT * ORDER_COUNT * SCOPE_COUNT * MEMORY_KIND_COUNT * SIZE_COUNT * 4 };

struct Partners {
    const JudgeOptions *options;
    /* Each context asks for several, so this is a table that needs no lock. */
    Partner *lifted[PLACE_COUNT];
};

static const char *const kind_names[] = {"load", "store", "exchange", "fence"};

static void partner_free(Partner *partner)
{
    g_free(partner->skeleton);
    lowered_free(partner->owned_lowered);
    g_clear_pointer(&partner->owned_module, ir_module_free);
    g_free(partner);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Partner, partner_free)

Partners *partners_new(const JudgeOptions *options)
{
    Partners *partners = g_new0(Partners, 1);
    partners->options = options;
    return partners;
}

void partners_free(Partners *partners)
{
    for (unsigned i = 0; i < PLACE_COUNT; i++)
        g_clear_pointer(&partners->lifted[i], partner_free);
    g_free(partners);
}

bool operation_is_legal(const Operation *operation)
{
    Ordering ordering = operation->ordering;
    switch (operation->kind) {
    case OPERATION_LOAD:
        return ordering != ORDER_RELEASE && ordering != ORDER_ACQ_REL;
    case OPERATION_STORE:
        return ordering != ORDER_ACQUIRE && ordering != ORDER_ACQ_REL;
    case OPERATION_EXCHANGE:
        return ordering != ORDER_NON_ATOMIC;
    default:
        return ordering > ORDER_MONOTONIC;
    }
}

static void add_orderings(GArray *all, const Target *target, Operation operation)
{
    operation.ordering = ORDER_NON_ATOMIC;
    if (operation_is_legal(&operation))
        g_array_append_val(all, operation);
    for (operation.ordering = ORDER_MONOTONIC; operation.ordering < ORDER_COUNT;
         operation.ordering++) {
        for (operation.scope = SCOPE_WAVEFRONT; operation.scope < SCOPE_COUNT; operation.scope++) {
            if (target->scopes[operation.scope] && operation_is_legal(&operation) &&
                !(target->lacks_seq_cst && operation.ordering == ORDER_SEQ_CST))
                g_array_append_val(all, operation);
        }
    }
}

GArray *partner_operations(const Target *target)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Operation));
    for (OperationKind kind = OPERATION_LOAD; kind <= OPERATION_FENCE; kind++) {
        add_orderings(all, target, (Operation){kind, .bytes = 4});
        if (kind != OPERATION_FENCE && target_space_of(target, MEMORY_LOCAL))
            add_orderings(all, target, (Operation){kind, .memory = MEMORY_LOCAL, .bytes = 4});
    }
    Operation silent = {OPERATION_EXCHANGE, ORDER_MONOTONIC, .bytes = 4, .discards_result = true};
    for (silent.scope = SCOPE_WAVEFRONT; silent.scope < SCOPE_COUNT; silent.scope++) {
        if (target->has_no_return_atomics && target->scopes[silent.scope])
            g_array_append_val(all, silent);
    }
    return all;
}

char *partner_description(const Operation *operation)
{
    bool is_plain = operation->ordering == ORDER_NON_ATOMIC;
    return g_strdup_printf("%s%s %s%s%s%s", kind_names[operation->kind],
                           operation->discards_result ? " unused" : "",
                           is_plain ? "plain" : ordering_name(operation->ordering),
                           is_plain ? "" : " ", is_plain ? "" : scope_name(operation->scope),
                           operation->kind == OPERATION_FENCE  ? ""
                           : operation->memory == MEMORY_LOCAL ? " local"
                                                               : " global");
}

char *partner_name(const Operation *operation)
{
    g_autofree char *description = partner_description(operation);
    return g_strdup_printf("partner_%s_%u", g_strdelimit(description, " ", '_'), operation->bytes);
}

void partner_append_instruction(GString *text, const char *syncscope, const Operation *operation,
                                const char *pointer, const char *value)
{
    bool is_atomic = ordering_is_atomic(operation->ordering);
    const char *atomic = is_atomic ? " atomic" : "";
    unsigned width = 8 * operation->bytes;
    if (operation->kind == OPERATION_LOAD)
        g_string_append_printf(text, "load%s i%u, %s", atomic, width, pointer);
    else if (operation->kind == OPERATION_STORE)
        g_string_append_printf(text, "store%s i%u %s, %s", atomic, width, value, pointer);
    else if (operation->kind == OPERATION_EXCHANGE)
        g_string_append_printf(text, "atomicrmw xchg %s, i%u %s", pointer, width, value);
    else
        g_string_append(text, "fence");
    if (is_atomic && *syncscope)
        g_string_append_printf(text, " syncscope(\"%s\")", syncscope);
    if (is_atomic)
        g_string_append_printf(text, " %s", ordering_name(operation->ordering));
    if (operation->kind != OPERATION_FENCE)
        g_string_append_printf(text, ", align %u", operation->bytes);
}

/* Pointers are typed, so that old compilers read the module too. */
static void append_function(GString *text, const Target *target, const Operation *operation)
{
    OperationKind kind = operation->kind;
    const AddressSpace *space = target_space_of(target, operation->memory);
    g_autofree char *name = partner_name(operation);
    g_autofree char *type = g_strdup_printf("i%u", 8 * operation->bytes);
    g_autofree char *pointer =
        g_strdup_printf("%s addrspace(%u)* %%p", type, space ? space->number : 0);
    bool has_result =
        (kind == OPERATION_LOAD || kind == OPERATION_EXCHANGE) && !operation->discards_result;
    g_string_append_printf(text, "\ndefine %s @%s(%s", has_result ? type : "void", name,
                           kind == OPERATION_FENCE ? "" : pointer);
    if (kind == OPERATION_STORE || kind == OPERATION_EXCHANGE)
        g_string_append_printf(text, ", %s %%v", type);
    g_string_append_printf(text, ") nounwind {\n  %s", has_result ? "%r = " : "");
    partner_append_instruction(text, target->scopes[operation->scope], operation, pointer, "%v");
    g_string_append_printf(text, "\n  ret %s%s\n}\n", has_result ? type : "void",
                           has_result ? " %r" : "");
}

char *partner_module(const Target *target, const Operation *operations, unsigned count)
{
    GString *text = g_string_new(NULL);
    if (target->triple && *target->triple)
        g_string_append_printf(text, "target triple = \"%s\"\n", target->triple);
    for (unsigned i = 0; i < count; i++)
        append_function(text, target, &operations[i]);
    return g_string_free(text, FALSE);
}

char *judge_partner_module(const Target *target)
{
    g_autoptr(GArray) operations = partner_operations(target);
    /* Only counterexamples need the other sizes, and a compiler for a GPU may refuse them. */
    unsigned count = target->scopes[SCOPE_WORKGROUP] ? 0 : operations->len;
    for (unsigned i = 0; i < count; i++) {
        Operation sized = g_array_index(operations, Operation, i);
        for (sized.bytes = 1; sized.kind != OPERATION_FENCE && sized.bytes <= 8; sized.bytes *= 2) {
            if (sized.bytes != 4)
                g_array_append_val(operations, sized);
        }
    }
    return partner_module(target, (const Operation *)operations->data, operations->len);
}

static bool open_partner(const JudgeOptions *options, const Lowered *compiled, Partner *partner,
                         GError **error)
{
    const Target *target = options->target;
    g_autofree char *text = partner_module(target, &partner->operation, 1);
    g_autoptr(Source) source = source_from_text("partner.ll", text);
    IrOptions ir = {options->target_options.ir.numbering, target->data_layout};
    partner->owned_module = ir_module_read(source, &ir, error);
    if (!partner->owned_module)
        return false;
    partner->subject =
        (Subject){partner->owned_module, ir_module_function(partner->owned_module, 0), compiled};
    if (compiled)
        return true;

    const char *name = partner->subject.function->signature.name;
    g_autofree char *reference =
        target->reference
            ? target->reference(target, &options->target_options, &partner->operation, name)
            : g_strdup(text);
    if (!reference && target->lacks_seq_cst)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "%s has no seq_cst", target->name);
    if (!reference)
        return fail_in(error, ERROR_UNSUPPORTED, NULL, "%s has no %u-byte %s", target->name,
                       partner->operation.bytes, kind_names[partner->operation.kind]);
    g_autoptr(Source) output = source_from_text("the reference mapping", reference);
    partner->subject.is_inline = true;
    partner->subject.lowered = partner->owned_lowered =
        lowered_open(target, &options->target_options, output, error);
    return partner->owned_lowered != NULL;
}

/* Its longer runs retry, which adds only order. Its values are not proved here: gate it for that.
 */
static bool find_shortest_run(Partners *partners, Partner *partner, GError **error)
{
    g_autoptr(Pair) pair =
        pair_new(&partner->subject, &(PairOptions){.unroll = 1, .partners = partners}, error);
    g_autoptr(ValueProof) proof = pair ? value_proof_new(&(ProofRequest){pair}, error) : NULL;
    if (!proof)
        return false;
    for (unsigned i = 0; proof->status == VALUES_PROVED && i < proof->pieces->len; i++) {
        g_autofree Skeleton *run =
            skeleton_new(pair, proof->pieces->pdata[i], SKELETON_WHOLE, error);
        if (!run)
            return false;
        const Skeleton *best = partner->skeleton;
        bool is_usable = run->location_count == (partner->operation.kind != OPERATION_FENCE) &&
                         run->token_count == (partner->operation.kind == OPERATION_STORE ||
                                              partner->operation.kind == OPERATION_EXCHANGE);
        if (is_usable &&
            (!best || run->sides[SIDE_TARGET].count < best->sides[SIDE_TARGET].count)) {
            g_free(partner->skeleton);
            partner->skeleton = g_steal_pointer(&run);
        }
    }
    g_autofree char *description = partner_description(&partner->operation);
    return partner->skeleton ||
           fail_in(error, ERROR_UNSUPPORTED, NULL,
                   "the partner's lowering of '%s' does not do that operation", description);
}

static unsigned place_of(const Operation *operation, bool is_compiled)
{
    g_assert(operation->bytes < SIZE_COUNT);
    unsigned place = operation->kind * ORDER_COUNT + operation->ordering;
    place = (place * SCOPE_COUNT + operation->scope) * MEMORY_KIND_COUNT + operation->memory;
    return ((place * SIZE_COUNT + operation->bytes) * 2 + operation->discards_result) * 2 +
           is_compiled;
}

/* `compiled` is NULL for the reference mapping. */
static const Partner *get(Partners *partners, const Lowered *compiled, const Operation *operation,
                          GError **error)
{
    Partner **place = &partners->lifted[place_of(operation, compiled != NULL)];
    const Partner *known = g_atomic_pointer_get(place);
    if (known)
        return known;
    g_autoptr(Partner) partner = g_new0(Partner, 1);
    partner->operation = *operation;
    if (!open_partner(partners->options, compiled, partner, error) ||
        !find_shortest_run(partners, partner, error))
        return NULL;
    if (g_atomic_pointer_compare_and_exchange(place, NULL, partner))
        return g_steal_pointer(&partner);
    return g_atomic_pointer_get(place);
}

const Partner *partners_get(Partners *partners, const Operation *operation, GError **error)
{
    return get(partners, partners->options->partner, operation, error);
}

const Partner *partners_get_reference(Partners *partners, const Operation *operation,
                                      GError **error)
{
    return get(partners, NULL, operation, error);
}
