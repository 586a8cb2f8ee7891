#include "cli/gate.h"

#include "cli/interrupt.h"

#include <string.h>

enum { MAX_STEM_CHARACTERS = 120, DIGEST_CHARACTERS = 8 };

/* Named for the function, not numbered, so that shards can share a folder. A name that had to
 * change gets a digest, to keep it apart from others. */
static char *file_stem(const char *folder, const Ruling *ruling)
{
    g_autofree char *name = g_strndup(ruling->function, MAX_STEM_CHARACTERS);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, ruling->function, -1);
    bool is_changed = strcmp(name, ruling->function) != 0;
    g_autofree char *stem =
        g_strdup_printf("%s%s%.*s.%s", name, is_changed ? "-" : "",
                        is_changed ? DIGEST_CHARACTERS : 0, digest, ruling->workload->target->name);
    return g_build_filename(folder, stem, NULL);
}

static bool write_file(Finding *finding, const char *stem, const char *suffix, const char *text,
                       GError **error)
{
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    if (!output_replace(path, text, strlen(text), error))
        return false;
    g_ptr_array_add(finding->files, g_steal_pointer(&path));
    return true;
}

static bool write_replay(Finding *finding, Judge *judge, const char *stem, GError **error)
{
    const Ruling *example = finding->example;
    g_autoptr(Replay) replay =
        judge_replay(judge, &example->item->subject, example->judgement, error);
    if (!replay || !write_file(finding, stem, ".source.ll", replay->source_test, error))
        return false;
    if (!replay->target_test) {
        g_ptr_array_add(finding->files, g_strconcat("no target test: ", replay->omission, NULL));
        return true;
    }
    g_autofree char *suffix = g_strconcat(".target", replay->target_suffix, NULL);
    return write_file(finding, stem, suffix, replay->target_test, error);
}

bool gate_write_findings(const GateSummary *summary, Judge *judge, const char *folder,
                         GError **error)
{
    for (unsigned i = 0; i < summary->findings->len; i++) {
        Finding *finding = summary->findings->pdata[i];
        const Ruling *example = finding->example;
        if (example->verdict != RULED_UNSOUND || example->standing == STANDING_KNOWN)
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
