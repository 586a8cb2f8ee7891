#include "verify/verification.h"

#include "explore/model/checker.h"
#include "explore/single_run.h"
#include "verify/kernel_model.h"
#include "verify/load_buffering.h"
#include "verify/names.h"

Verification *verification_new(const char *path, const VerifyOptions *options, GError **error)
{
    gint64 deadline =
        options->timeout_seconds > 0
            ? g_get_monotonic_time() + (gint64)(options->timeout_seconds * G_USEC_PER_SEC)
            : G_MAXINT64;
    Bytecode *code = program_load(path, &options->load, error);
    if (!code)
        return NULL;
    Verification *verification = g_new(Verification, 1);
    *verification = (Verification){path,
                                   code,
                                   registry_new(code),
                                   {{code, options->unroll, deadline},
                                    options->model,
                                    options->jobs,
                                    options->show_progress,
                                    .context = options->context,
                                    .uses_symmetry = options->uses_symmetry && !code->launch,
                                    .shard = options->shard}};
    return verification;
}

void verification_free(Verification *verification)
{
    if (!verification)
        return;
    fault_report_free(verification->fault);
    exploration_clear(&verification->exploration);
    g_clear_pointer(&verification->buffering_races, g_array_unref);
    registry_free(verification->registry);
    bytecode_free(verification->code);
    g_free(verification);
}

/* A small kernel's fault is found again by exploring, which the model itself confirms and explains.
 */
static bool explore_kernel(Verification *verification, GError **error)
{
    const ExploreOptions *options = &verification->options;
    Exploration *exploration = &verification->exploration;
    bool is_decided = kernel_model_suits_single_run(options->model) &&
                      single_run(&options->run, verification->registry, exploration);
    if (is_decided &&
        (!exploration->finding ||
         launch_range(verification->code->launch, 0, SCOPE_AGENT).count > MAX_THREADS))
        return true;
    if (!explore(options, verification->registry, exploration, error))
        return false;
    if (is_decided && !exploration->finding && exploration->cut.message)
        single_run(&options->run, verification->registry, exploration);
    return true;
}

static int compare_lines(CodeLine left, CodeLine right)
{
    return left.file != right.file ? g_strcmp0(left.file, right.file)
                                   : (int)left.number - (int)right.number;
}

static int compare_races(const void *left, const void *right)
{
    const BufferingRace *one = left, *other = right;
    int order = compare_lines(one->read, other->read);
    return order ? order : compare_lines(one->write, other->write);
}

/* Only an exploration that has come to its end has met every load-buffering race. */
static bool consider_load_buffering(Verification *verification, GError **error)
{
    Exploration *exploration = &verification->exploration;
    GArray *races = g_array_copy(registry_buffering_races(verification->registry));
    g_clear_pointer(&verification->buffering_races, g_array_unref);
    verification->buffering_races = races;
    g_array_sort(races, compare_races);
    if (exploration->finding || exploration->has_timed_out) {
        g_array_set_size(races, 0);
        verification->omits_load_buffering =
            !model_forbids_load_buffering(verification->options.model);
        return true;
    }
    verification->omits_load_buffering = races->len;
    return !races->len || explore_load_buffering(&verification->options, verification->registry,
                                                 races, exploration, error);
}

bool verification_explore(Verification *verification, GError **error)
{
    Exploration *exploration = &verification->exploration;
    g_clear_pointer(&verification->fault, fault_report_free);
    if (verification->code->launch
            ? !explore_kernel(verification, error)
            : !explore(&verification->options, verification->registry, exploration, error))
        return false;
    if (!consider_load_buffering(verification, error))
        return false;
    const Finding *finding = exploration->finding;
    if (finding && finding->kind == FINDING_REFUSAL) {
        g_autoptr(Arena) arena = arena_new();
        const Action *refusal = &found_thread(finding, finding->thread)->next;
        return fail_in(error, ERROR_UNSUPPORTED,
                       refusal->line.number ? name_line(arena, refusal->line) : verification->path,
                       "%s", refusal->message);
    }
    verification->status = finding                                 ? VERIFIED_COMPLETE
                           : exploration->has_timed_out            ? VERIFIED_TIMED_OUT
                           : exploration->cut.message              ? VERIFIED_BOUNDED
                           : verification->options.shard.count > 1 ? VERIFIED_PARTIAL
                                                                   : VERIFIED_COMPLETE;
    verification->widens_atomics = registry_has_mixed_atomics(verification->registry);
    return true;
}

bool verification_run(Verification *verification, GError **error)
{
    if (!verification_explore(verification, error))
        return false;
    const Finding *finding = verification->exploration.finding;
    return !finding || (verification->fault =
                            fault_report_new(finding, verification->code, verification->registry,
                                             verification->options.model, error));
}
