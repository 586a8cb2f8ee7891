#include "gate/driver/result.h"

#include "gate/finding/describe.h"
#include "lang/llvm/debug_info.h"

#include <string.h>

/* A function that is unsound keeps that verdict, whose counterexample says more. */
static void require_real_instructions(Judgement *judgement, const Case *item)
{
    for (unsigned i = 0; judgement->verdict == VERDICT_SOUND && i < item->rejections->len; i++) {
        const Rejection *rejection = &g_array_index(item->rejections, Rejection, i);
        Position line = {item->subject.lowered->source, rejection->offset};
        if (line.offset > judgement->last_offset ||
            line.offset + strcspn(line.source->text + line.offset, "\n") < judgement->first_offset)
            continue;
        g_autoptr(GError) error = NULL;
        fail_at(&error, ERROR_UNSUPPORTED, line, "the assembler refuses '%s': %s",
                describe_line(judgement, line), rejection->message);
        judgement_give_up(judgement, error);
    }
}

CaseResult *case_result_new(Judge *judge, const Workload *workload, size_t index)
{
    const Case *item = &g_array_index(workload->cases, Case, index);
    CaseResult *result = g_new0(CaseResult, 1);
    result->workload = workload;
    result->item = item;
    result->function = item->subject.function->signature.name;
    result->shown_name = item->demangled ? item->demangled : result->function;
    result->source_line = ir_source_line(item->subject.module, item->subject.function->position);
    result->baseline_file = g_strdup(item->input->short_name);
    result->subject = item->subject;
    if (item->refusal || item->obstacle) {
        result->verdict = item->refusal ? VERDICT_REFUSED : VERDICT_UNKNOWN;
        result->reason = item->refusal ? item->refusal : item->obstacle;
        return result;
    }
    if (workload->options->is_library) {
        WrapperJudgement wrapper =
            judge_wrapper(judge, &item->subject, workload->options->timeout_seconds);
        result->judgement = wrapper.judgement;
        result->subject = wrapper.subject;
        result->failing_calls = wrapper.failing;
    } else {
        result->judgement = judge_function(judge, &item->subject);
        require_real_instructions(result->judgement, item);
    }
    result->verdict = result->judgement->verdict;
    result->reason = result->judgement->reason;
    return result;
}

void case_result_free(CaseResult *result)
{
    g_clear_pointer(&result->judgement, judgement_free);
    g_clear_pointer(&result->failing_calls, g_array_unref);
    g_free(result->baseline_file);
    g_free(result);
}

const char *case_result_kind(const CaseResult *result)
{
    return result->verdict == VERDICT_UNSOUND ? fault_kind_name(result->judgement->kind) : NULL;
}

const char *baseline_status_name(BaselineStatus baseline_status)
{
    return (const char *const[]){NULL, "new", "known", "fixed"}[baseline_status];
}
