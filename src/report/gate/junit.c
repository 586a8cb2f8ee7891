#include "report/gate/report.h"

#include "report/junit.h"

void junit_append_case(GString *cases, const CaseResult *result)
{
    g_autofree char *class_name =
        g_strconcat(result->workload->target->name, ".", result->item->input->name,
                    result->item->input->occurrence, NULL);
    JunitCase test = {class_name, result->shown_name, .message = result->reason, .body = ""};
    g_autofree char *text = NULL;
    if (result->verdict == VERDICT_SOUND) {
        test.element = NULL;
    } else if (result->baseline_status == BASELINE_KNOWN) {
        test.element = "skipped";
        test.message = text = g_strconcat("in the baseline: ", result->reason, NULL);
    } else if (result->verdict == VERDICT_UNSOUND) {
        g_autofree char *evidence = case_result_evidence(result);
        test.element = "failure";
        test.type = case_result_kind(result);
        test.message = result->judgement->cause;
        test.body = text = g_strconcat(evidence, result->workload->target->caveat, NULL);
    } else {
        test.element = "error";
        test.type = verdict_name(result->verdict);
    }
    junit_add_case(cases, &test);
}

char *junit_document(const GateSummary *summary, const char *cases)
{
    g_autofree char *name = g_strconcat("fenceline gate ", gate_summary_target(summary), NULL);
    JunitSuite suite = {name, gate_summary_total(summary), summary->new_counts[VERDICT_UNSOUND],
                        summary->new_counts[VERDICT_UNKNOWN] + summary->new_counts[VERDICT_REFUSED],
                        gate_summary_known(summary)};
    return junit_of_suite(&suite, cases);
}
