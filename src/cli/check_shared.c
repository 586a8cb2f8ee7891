/* What `check` and `sweep` have in common. */
#include "cli/check.h"

#include "base/suggest.h"

static void append_cut(GString *out, const Doubts *doubts, unsigned unroll)
{
    const Cut *cut = doubts->cut;
    g_autofree char *line = cut->position.source
                                ? g_strdup_printf(" (line %u)", position_line(cut->position))
                                : g_strdup("");
    g_string_append_printf(
        out,
        "%s: warning: under %s a loop can run past --unroll %u, so states%s may be missing%s\n",
        doubts->path, doubts->model, unroll,
        doubts->sought_hang && !doubts->hangs ? " and hangs" : "", line);
    if (cut->is_too_long)
        g_string_append_printf(
            out,
            "%s: warning: that loop was taken to be endless, since it did not end "
            "within the limits on events and instructions\n",
            doubts->path);
}

ExitStatus check_append_doubts(GString *out, const Doubts *doubts, const CommonOptions *common)
{
    if (doubts->status == OUTCOMES_TIMED_OUT) {
        g_string_append_printf(out,
                               "%s: warning: under %s nothing was decided within --timeout %g\n",
                               doubts->path, doubts->model, common->timeout_seconds);
        return EXIT_UNDECIDED;
    }
    bool is_bounded = doubts->status == OUTCOMES_BOUNDED;
    if (is_bounded)
        append_cut(out, doubts, common->unroll);
    if (doubts->never_finishes)
        g_string_append_printf(
            out, "%s: warning: under %s no execution finishes, so the condition is undecided%s\n",
            doubts->path, doubts->model,
            is_bounded || doubts->sought_hang ? "" : "; --progress fair looks for a hang");
    if (doubts->is_all_filtered)
        g_string_append_printf(out,
                               "%s: warning: under %s the filter leaves no execution, so the "
                               "condition judges nothing\n",
                               doubts->path, doubts->model);
    bool may_hide_hang = is_bounded && doubts->was_asked_for_hang && !doubts->hangs;
    return doubts->never_finishes || may_hide_hang ? EXIT_UNDECIDED : EXIT_DECIDED;
}

GOptionEntry progress_entry(char **value, const char *description)
{
    return (GOptionEntry){"progress",    0, 0, G_OPTION_ARG_FILENAME, (void *)value, description,
                          "fair|obe|hsa"};
}

bool progress_read(const char *name, Scheduler *scheduler, GError **error)
{
    static const char *const names[] = {
        [SCHEDULER_FAIR] = "fair", [SCHEDULER_OBE] = "obe", [SCHEDULER_HSA] = "hsa", NULL};
    for (*scheduler = SCHEDULER_FAIR; names[*scheduler]; ++*scheduler) {
        if (!name || g_str_equal(name, names[*scheduler]))
            return true;
    }
    g_autofree char *hint = suggest_nearest(name, names);
    return fail_in(error, ERROR_INPUT, NULL, "--progress takes fair, obe or hsa, not '%s'%s", name,
                   hint);
}
