#include "verify/kernel_model.h"

#include "lang/ptx/ptx.h"
#include "program/launch.h"

static bool same_place(const Node *left, const Node *right)
{
    return left && right ? left->id == right->id : left == right;
}

static bool same_checks(const Check *left, const Check *right, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (left[i].kind != right[i].kind || left[i].is_negated != right[i].is_negated ||
            left[i].is_race != right[i].is_race || !same_place(left[i].node, right[i].node))
            return false;
    }
    return true;
}

/* Up to names, comments and layout. Either may be NULL. */
static bool same_model(const Model *left, const Model *right)
{
    if (!left || !right || left->node_count != right->node_count ||
        left->axiom_count != right->axiom_count || left->flag_count != right->flag_count ||
        left->has_partial_coherence != right->has_partial_coherence)
        return false;
    for (unsigned i = 0; i < left->node_count; i++) {
        const Node *one = left->nodes[i], *other = right->nodes[i];
        if (one->kind != other->kind || one->primitive != other->primitive ||
            one->tag != other->tag || one->order != other->order ||
            !same_place(one->left, other->left) || !same_place(one->right, other->right))
            return false;
    }
    return same_checks(left->axioms, right->axioms, left->axiom_count) &&
           same_checks(left->flags, right->flags, left->flag_count);
}

const Model *kernel_model_get(ModelLibrary *library, const char *name, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const Model *model = model_library_get(library, name, &kernel_vocabulary, &cause);
    const Model *for_ptx = model ? NULL : model_library_get(library, name, &ptx_vocabulary, NULL);
    if (!for_ptx) {
        if (cause)
            g_propagate_error(error, g_steal_pointer(&cause));
        return model;
    }
    g_autoptr(ModelLibrary) builtins = model_library_new(NULL);
    if (!same_model(for_ptx, model_library_get(builtins, "ptx", &ptx_vocabulary, NULL))) {
        fail_in(error, ERROR_UNSUPPORTED, name,
                "of the models for PTX's litmus tests, only ptx as it stands can run a kernel; to "
                "change "
                "it, start from what 'fenceline models ptx-kernels' prints");
        return NULL;
    }
    model_library_add(library, name, model_include_text("ptx-kernels"));
    return model_library_get(library, name, &kernel_vocabulary, error);
}

bool kernel_model_suits_single_run(const Model *model)
{
    static const char *const names[] = {"llvm", "opencl", "ptx-kernels"};
    g_autoptr(ModelLibrary) builtins = model_library_new(NULL);
    model_library_add(builtins, "ptx-kernels", model_include_text("ptx-kernels"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (same_model(model, model_library_get(builtins, names[i], &kernel_vocabulary, NULL)))
            return true;
    }
    return false;
}
