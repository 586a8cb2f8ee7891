#include "report/gate/report.h"

/* XML cannot hold most control characters, U+FFFE or U+FFFF, even escaped, and compilers colour
 * their messages. */
static char *xml_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) legal = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_control = g_ascii_iscntrl(*at) && *at != '\n' && *at != '\t';
        g_string_append_unichar(
            legal, is_control || character == 0xFFFE || character == 0xFFFF ? '?' : character);
    }
    return g_markup_escape_text(legal->str, -1);
}

static void append_element(GString *xml, const char *element, const char *type, const char *message,
                           const char *body)
{
    g_autofree char *attribute = xml_text(message);
    g_autofree char *contents = xml_text(body);
    g_string_append_printf(xml, "      <%s", element);
    if (type)
        g_string_append_printf(xml, " type=\"%s\"", type);
    g_string_append_printf(xml, " message=\"%s\">%s</%s>\n", attribute, contents, element);
}

void junit_append_case(GString *cases, const CaseResult *result)
{
    g_autofree char *name = xml_text(result->shown_name);
    g_autofree char *file = xml_text(result->item->input->name);
    g_string_append_printf(cases, "    <testcase classname=\"%s.%s\" name=\"%s\"",
                           result->workload->target->name, file, name);
    if (result->verdict == VERDICT_SOUND) {
        g_string_append(cases, "/>\n");
        return;
    }
    g_string_append(cases, ">\n");
    if (result->baseline_status == BASELINE_KNOWN) {
        g_autofree char *message = g_strconcat("in the baseline: ", result->reason, NULL);
        append_element(cases, "skipped", NULL, message, "");
    } else if (result->verdict == VERDICT_UNSOUND) {
        g_autofree char *evidence = case_result_evidence(result);
        g_autofree char *body = g_strconcat(evidence, result->workload->target->caveat, NULL);
        append_element(cases, "failure", case_result_kind(result), result->judgement->cause, body);
    } else {
        append_element(cases, "error", verdict_name(result->verdict), result->reason, "");
    }
    g_string_append(cases, "    </testcase>\n");
}

char *junit_document(const GateSummary *summary, const char *cases)
{
    unsigned tests = gate_summary_total(summary);
    unsigned skipped = gate_summary_known(summary);
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"fenceline gate %s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
        "skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
        gate_summary_target(summary), tests, summary->new_counts[VERDICT_UNSOUND],
        summary->new_counts[VERDICT_UNKNOWN] + summary->new_counts[VERDICT_REFUSED], skipped,
        cases);
}
