#include "cases.h"

void assert_counted_cases_in(const char *frame, const CodeCase *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) test = g_string_new(frame);
        g_string_replace(test, "CODE", cases[i].code, 0);
        g_autofree char *said = check_text(test->str, NULL);
        if (!strstr(said, cases[i].expected))
            fail_msg("%s: expected \"%s\" in:\n%s", cases[i].code, cases[i].expected, said);
    }
}

Run *run_gate_case(const Scratch *scratch, const char *options, const GateCase *item)
{
    g_autofree char *output = g_strdup_printf(".text\n.globl f\nf:\n%s\n", item->code);
    scratch_write(scratch, "f.ll", item->ir);
    scratch_write(scratch, "f.s", output);
    return run_fenceline(scratch->path, "gate %s --lowered f.s f.ll", options);
}

void assert_counted_gate_cases(const char *options, const GateCase *cases, size_t count)
{
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Run) run = run_gate_case(scratch, options, &cases[i]);
        if (!strstr(run->out, cases[i].expected))
            fail_msg("%s: expected \"%s\" in:\n%s%s", cases[i].code, cases[i].expected, run->out,
                     run->err);
    }
}
