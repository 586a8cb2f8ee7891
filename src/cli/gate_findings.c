#include "cli/gate.h"

#include "cli/output.h"
#include "report/picture/picture.h"

#include <string.h>

enum { MAX_STEM_CHARACTERS = 120, DIGEST_CHARACTERS = 8 };

/* Named for the function, not numbered, so that shards can share a folder. A name that had to
 * change gets a digest, to keep it apart from others. */
static char *file_stem(const char *folder, const CaseResult *result)
{
    g_autofree char *whole =
        workload_has_several_files(result->workload)
            ? g_strjoin(" ", result->function, result->item->input->short_name, NULL)
            : g_strdup(result->function);
    g_autofree char *name = g_strndup(whole, MAX_STEM_CHARACTERS);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, whole, -1);
    bool is_changed = strcmp(name, whole) != 0;
    g_autofree char *stem =
        g_strdup_printf("%s%s%.*s.%s", name, is_changed ? "-" : "",
                        is_changed ? DIGEST_CHARACTERS : 0, digest, result->workload->target->name);
    return g_build_filename(folder, stem, NULL);
}

static bool write_bytes(Finding *finding, const char *stem, const char *suffix, const void *bytes,
                        size_t length, GError **error)
{
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    if (!output_replace(path, bytes, length, error))
        return false;
    g_ptr_array_add(finding->files, g_steal_pointer(&path));
    return true;
}

static bool write_file(Finding *finding, const char *stem, const char *suffix, const char *text,
                       GError **error)
{
    return write_bytes(finding, stem, suffix, text, strlen(text), error);
}

static bool write_picture(Finding *finding, const Replay *replay, const char *stem, GError **error)
{
    const CaseResult *example = finding->example;
    g_autofree char *title =
        g_strdup_printf("%s on %s, in %s", example->shown_name, example->workload->target->name,
                        example->judgement->context);
    Picture picture = {title, example->judgement->placement, replay->execution, replay->model};
    g_autoptr(GBytes) drawing = picture_render(&picture, PICTURE_SVG, error);
    return drawing && write_bytes(finding, stem, ".svg", g_bytes_get_data(drawing, NULL),
                                  g_bytes_get_size(drawing), error);
}

static bool write_replay(Finding *finding, Judge *judge, const char *stem, GError **error)
{
    const CaseResult *example = finding->example;
    g_autoptr(Replay) replay = judge_replay(judge, &example->subject, example->judgement, error);
    if (!replay || !write_file(finding, stem, ".source.ll", replay->source_test, error))
        return false;
    g_autofree char *suffix = g_strconcat(".target", replay->target_suffix, NULL);
    if (!replay->target_test)
        g_ptr_array_add(finding->files, g_strconcat("no target test: ", replay->omission, NULL));
    else if (!write_file(finding, stem, suffix, replay->target_test, error))
        return false;
    return !replay->execution || write_picture(finding, replay, stem, error);
}

bool gate_write_findings(const GateSummary *summary, Judge *judge, const char *folder,
                         GError **error)
{
    for (unsigned i = 0; i < summary->findings->len; i++) {
        Finding *finding = summary->findings->pdata[i];
        const CaseResult *example = finding->example;
        if (example->verdict != VERDICT_UNSOUND || example->baseline_status == BASELINE_KNOWN)
            continue;
        g_autofree char *stem = file_stem(folder, example);
        if (example->judgement->counterexample && !write_replay(finding, judge, stem, error))
            return false;
        g_autofree char *report = finding_text(summary, finding);
        if (!write_file(finding, stem, ".txt", report, error))
            return false;
    }
    return true;
}
