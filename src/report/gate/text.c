#include "report/gate/report.h"

#include <string.h>

enum { NAMES_SHOWN = 4, SKIPPED_SHOWN = 40 };

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

char *case_result_line(const CaseResult *result)
{
    GString *line = g_string_new(NULL);
    const Judgement *judgement = result->judgement;
    if (workload_has_several_files(result->workload))
        g_string_printf(line, "%s%s: ", result->item->input->name, result->item->input->occurrence);
    g_string_append_printf(line, "%s: %s", result->shown_name, verdict_name(result->verdict));
    if (result->verdict == VERDICT_SOUND && judgement->finished)
        g_string_append_printf(line, " in every context of up to %u access%s and fence%s (%s)",
                               judgement->finished, judgement->finished == 1 ? "" : "es",
                               plural(judgement->finished), judgement->bounds);
    else if (result->verdict == VERDICT_SOUND)
        g_string_append_printf(line, " in %u context%s (%s)", judgement->contexts,
                               plural(judgement->contexts), judgement->bounds);
    if (case_result_kind(result))
        g_string_append_printf(line, " (%s)", case_result_kind(result));
    if (baseline_status_name(result->baseline_status))
        g_string_append_printf(line, " [%s]", baseline_status_name(result->baseline_status));
    if (result->reason)
        g_string_append_printf(line, ": %s", result->reason);
    return g_string_free(g_string_append_c(line, '\n'), false);
}

static void append_block(GString *text, const char *lines)
{
    g_auto(GStrv) split = g_strsplit(lines ? lines : "", "\n", -1);
    for (char **line = split; *line; line++)
        if (**line)
            g_string_append_printf(text, "    %s\n", g_strdelimit(*line, "\t", ' '));
}

static void append_values(GString *text, const char *heading, NamedValues values)
{
    if (values.count == 0)
        return;
    g_string_append_printf(text, "  %s:", heading);
    for (unsigned i = 0; i < values.count; i++)
        g_string_append_printf(text, " %s=%s;", values.items[i].name, values.items[i].value);
    g_string_append_c(text, '\n');
}

char *case_result_evidence(const CaseResult *result)
{
    const Judgement *judgement = result->judgement;
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "  Source, in %s", result->shown_name);
    if (result->source_line)
        g_string_append_printf(text, " at %s", result->source_line);
    g_string_append(text, ":\n");
    append_block(text, judgement->source_operations);
    g_string_append(text, "  Emitted:\n");
    append_block(text, judgement->emitted);
    g_string_append_printf(text, "  Fault (%s): %s\n", case_result_kind(result), judgement->reason);
    if (judgement->context) {
        g_string_append_printf(text, "  Context: %s%s%s\n", judgement->context,
                               judgement->placement ? ", " : "",
                               judgement->placement ? judgement->placement : "");
        append_block(text, judgement->context_threads);
    }
    append_values(text, "Added outcome", judgement->outcome);
    if (judgement->axiom)
        g_string_append_printf(text, "  Source axiom: %s\n",
                               *judgement->axiom ? judgement->axiom
                                                 : "none; the source makes no such accesses");
    append_values(text, "Inputs", judgement->inputs);
    append_values(text, "The source gives", judgement->source_results);
    append_values(text, "The target gives", judgement->target_results);
    for (unsigned i = 0; i < judgement->notes->len; i++)
        g_string_append_printf(text, "  Note: %s\n", (const char *)judgement->notes->pdata[i]);
    return g_string_free(text, false);
}

static void append_names(GString *text, const GPtrArray *names, unsigned shown)
{
    g_string_append_printf(text, "  %u function%s:", names->len, plural(names->len));
    for (unsigned i = 0; i < MIN(names->len, shown); i++)
        g_string_append_printf(text, "%s %s", i ? "," : "", (const char *)names->pdata[i]);
    if (names->len > shown)
        g_string_append_printf(text, " and %u more", names->len - shown);
    g_string_append_c(text, '\n');
}

void append_shell_argument(GString *words, const char *option, const char *value)
{
    if (!value)
        return;
    bool is_plain = *value && !value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-")];
    g_autofree char *quoted = is_plain ? g_strdup(value) : g_shell_quote(value);
    g_string_append_printf(words, "%s %s", option, quoted);
}

static void append_reproduction(GString *text, const GateSummary *summary, const CaseResult *result)
{
    const GateInput *input = result->item->input;
    g_autofree char *escaped = g_regex_escape_string(result->function, -1);
    g_autofree char *pattern = g_strdup_printf("^%s$", escaped);
    g_string_append_printf(text, "  Reproduce: %s", summary->command);
    append_shell_argument(text, " --lowered", input->lowered_path);
    if (input->language != LANGUAGE_MACHINE || !input->lowered_path)
        append_shell_argument(text, "", input->operand);
    append_shell_argument(text, " --only", pattern);
    g_string_append_c(text, '\n');
}

static void append_finding(GString *text, const GateSummary *summary, const Finding *finding)
{
    const CaseResult *example = finding->example;
    bool is_unsound = example->verdict == VERDICT_UNSOUND;
    bool is_known = example->baseline_status == BASELINE_KNOWN;
    g_autofree char *verdict = g_strdup(verdict_name(example->verdict));
    verdict[0] = g_ascii_toupper(verdict[0]);
    g_string_append_printf(text, "%s on %s%s: %s\n", verdict, summary->workload->target->name,
                           is_known ? ", in the baseline" : "",
                           is_unsound ? example->judgement->cause : example->reason);
    append_names(text, finding->functions, NAMES_SHOWN);
    if (is_unsound && !is_known) {
        g_autofree char *evidence = case_result_evidence(example);
        g_string_append(text, evidence);
    }
    if (!is_known)
        append_reproduction(text, summary, example);
    for (unsigned i = 0; i < finding->files->len; i++)
        g_string_append_printf(text, "  File: %s\n", (const char *)finding->files->pdata[i]);
}

static void append_caveat(GString *text, const Target *target)
{
    if (target && target->caveat)
        g_string_append_printf(text, "Caveat: %s\n", target->caveat);
}

char *finding_text(const GateSummary *summary, const Finding *finding)
{
    GString *text = g_string_new(NULL);
    append_finding(text, summary, finding);
    append_caveat(text, summary->workload->target);
    return g_string_free(text, false);
}

static unsigned count_causes(const GateSummary *summary)
{
    g_autoptr(GHashTable) causes = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < summary->findings->len; i++) {
        const CaseResult *example = ((const Finding *)summary->findings->pdata[i])->example;
        if (example->verdict == VERDICT_UNSOUND)
            g_hash_table_add(causes, (void *)example->judgement->cause);
    }
    return g_hash_table_size(causes);
}

static void append_totals(GString *text, const GateSummary *summary)
{
    const unsigned *counts = summary->counts;
    unsigned total = gate_summary_total(summary);
    unsigned known = gate_summary_known(summary);
    unsigned causes = count_causes(summary);
    g_string_append_printf(text, "%u function%s on %s: %u sound", total, plural(total),
                           gate_summary_target(summary), counts[VERDICT_SOUND]);
    if (summary->proved)
        g_string_append_printf(text, " (proved up to %u)", summary->proved);
    else if (summary->fewest_contexts < summary->most_contexts)
        g_string_append_printf(text, " (in %u to %u contexts each)", summary->fewest_contexts,
                               summary->most_contexts);
    g_string_append_printf(text, ", %u unsound", counts[VERDICT_UNSOUND]);
    if (causes)
        g_string_append_printf(text, " (%u cause%s)", causes, plural(causes));
    g_string_append_printf(text, ", %u unknown, %u refused", counts[VERDICT_UNKNOWN],
                           counts[VERDICT_REFUSED]);
    if (known || summary->fixed->len)
        g_string_append_printf(text, "; against the baseline, %u new, %u known, %u fixed",
                               total - counts[VERDICT_SOUND] - known, known, summary->fixed->len);
    g_string_append_c(text, '\n');
}

static void append_group(GString *text, const char *heading, const GPtrArray *names, unsigned shown)
{
    if (names->len == 0)
        return;
    g_string_append_printf(text, "\n%s\n", heading);
    append_names(text, names, shown);
}

char *gate_summary_text(const GateSummary *summary)
{
    GString *text = g_string_new(NULL);
    for (Verdict verdict = VERDICT_UNSOUND; verdict < VERDICT_COUNT; verdict++) {
        for (unsigned i = 0; i < summary->findings->len; i++) {
            const Finding *finding = summary->findings->pdata[i];
            if (finding->example->verdict == verdict)
                append_finding(g_string_append_c(text, '\n'), summary, finding);
        }
    }
    for (unsigned i = 0; i < summary->notes->len; i++) {
        const char *note = summary->notes->pdata[i];
        g_autofree char *heading = g_strconcat("Note: ", note, NULL);
        append_group(text, heading, g_hash_table_lookup(summary->noted, note), NAMES_SHOWN);
    }
    append_group(text, "Fixed since the baseline was written", summary->fixed, UINT_MAX);
    append_group(text, "Skipped", summary->workload->skipped,
                 summary->is_verbose ? UINT_MAX : SKIPPED_SHOWN);
    g_string_append_c(text, '\n');
    append_caveat(text, summary->workload->target);
    append_totals(text, summary);
    return g_string_free(text, false);
}
