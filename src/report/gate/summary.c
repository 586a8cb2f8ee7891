#include "report/gate/report.h"

static void finding_free(void *element)
{
    Finding *finding = element;
    case_result_free(finding->example);
    g_ptr_array_unref(finding->functions);
    g_ptr_array_unref(finding->files);
    g_free(finding);
}

GateSummary *gate_summary_new(const Workload *workload, const char *command)
{
    GateSummary *summary = g_new0(GateSummary, 1);
    summary->workload = workload;
    summary->command = command;
    summary->findings = g_ptr_array_new_with_free_func(finding_free);
    summary->fewest_contexts = UINT_MAX;
    summary->fixed = g_ptr_array_new();
    summary->notes = g_ptr_array_new_with_free_func(g_free);
    summary->noted =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    summary->findings_by_cause = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return summary;
}

void gate_summary_free(GateSummary *summary)
{
    g_hash_table_unref(summary->findings_by_cause);
    g_hash_table_unref(summary->noted);
    g_ptr_array_unref(summary->notes);
    g_ptr_array_unref(summary->fixed);
    g_ptr_array_unref(summary->findings);
    g_free(summary);
}

/* Two messages tell of one cause if they differ only in the function, in numbers, and in the
 * operands of the instruction that a compiler dumps. */
static char *gist_of(const CaseResult *result)
{
    g_autoptr(GString) reason = g_string_new(result->reason);
    g_autofree char *quoted = g_strdup_printf("%s'", result->function);
    g_autofree char *mentioned = g_strdup_printf("function %s", result->function);
    g_string_replace(reason, quoted, "", 0);
    g_string_replace(reason, mentioned, "", 0);
    g_autoptr(GRegex) detail = g_regex_new("%\\d+:\\S+|\\d+|(<| :: )\\(.*", 0, 0, NULL);
    char *gist = g_regex_replace_literal(detail, reason->str, -1, 0, "", 0, NULL);
    return gist ? gist : g_strdup(reason->str);
}

/* Code for a word is the shortest, and herd has all its instructions. */
static bool works_on_a_word(const CaseResult *result)
{
    return result->verdict == VERDICT_UNSOUND && result->item->operation &&
           result->item->operation->bytes == 4;
}

static void add_to_finding(GateSummary *summary, CaseResult *result)
{
    g_autofree char *cause =
        result->verdict == VERDICT_UNSOUND ? g_strdup(result->judgement->cause) : gist_of(result);
    char *key = g_strdup_printf("%d %d %s", result->verdict, result->baseline_status, cause);
    Finding *finding = g_hash_table_lookup(summary->findings_by_cause, key);
    if (!finding) {
        finding = g_new(Finding, 1);
        *finding = (Finding){result, g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(summary->findings, finding);
    }
    g_hash_table_insert(summary->findings_by_cause, key, finding);
    g_ptr_array_add(finding->functions, (void *)result->shown_name);
    if (works_on_a_word(result) && !works_on_a_word(finding->example)) {
        case_result_free(finding->example);
        finding->example = result;
    }
    if (finding->example != result)
        case_result_free(result);
}

static void add_note(GateSummary *summary, const char *note, const char *function)
{
    GPtrArray *functions = g_hash_table_lookup(summary->noted, note);
    if (!functions) {
        char *copy = g_strdup(note);
        functions = g_ptr_array_new();
        g_ptr_array_add(summary->notes, copy);
        g_hash_table_insert(summary->noted, copy, functions);
    }
    g_ptr_array_add(functions, (void *)function);
}

static unsigned sum_of(const unsigned counts[VERDICT_COUNT])
{
    unsigned sum = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sum += counts[verdict];
    return sum;
}

const char *gate_summary_target(const GateSummary *summary)
{
    return summary->workload->target ? summary->workload->target->name : "no target";
}

unsigned gate_summary_total(const GateSummary *summary)
{
    return sum_of(summary->counts);
}

unsigned gate_summary_known(const GateSummary *summary)
{
    return sum_of(summary->counts) - sum_of(summary->new_counts);
}

void gate_summary_add(GateSummary *summary, CaseResult *result)
{
    const Judgement *judgement = result->judgement;
    summary->counts[result->verdict]++;
    summary->new_counts[result->verdict] += result->baseline_status != BASELINE_KNOWN;
    for (unsigned i = 0; judgement && i < judgement->notes->len; i++)
        add_note(summary, judgement->notes->pdata[i], result->shown_name);
    if (result->baseline_status == BASELINE_FIXED)
        g_ptr_array_add(summary->fixed, (void *)result->shown_name);
    if (result->verdict != VERDICT_SOUND) {
        add_to_finding(summary, result);
        return;
    }
    summary->fewest_contexts = MIN(summary->fewest_contexts, judgement->contexts);
    summary->proved = judgement->finished;
    summary->most_contexts = MAX(summary->most_contexts, judgement->contexts);
    case_result_free(result);
}
