/* Vulkan tests and their model, beyond the examples in litmus/vulkan. */
#include "cases.h"

static void instructions_compute_or_are_refused(void **state)
{
    static const char frame[] = "Vulkan t\n{ x = 5; P0:r1 = 3; }\nP0@sg 0,wg 0,qf 0;\nCODE\n"
                                "locations [P0:r0; x;]\n";
    static const CodeCase cases[] = {
        {"sub r0, r1, 4;", "r0=-1;"},
        {"rmw.atom.wg.sc0.mul r0, x, r1;", "r0=5; [x]=15;"},
        {"rmw.atom.wg.sc0 r1, x, r1; add r0, r1, 0;", "r0=5; [x]=3;"},
        {"ble r1, 3, Out; st.sc0 x, 1; Out:;", "[x]=5;"},
        {"bgt r1, 3, Out; st.sc0 x, 1; Out:;", "[x]=1;"},
        {"bge -1, r1, Out; st.sc0 x, 1; Out:;", "[x]=1;"},
        {"ld r0, x;", "needs a storage class"},
        {"ld.atom.sc0 r0, x;", "needs a scope"},
        {"ld.atom.rel.wg.sc0.semsc0 r0, x;", "cannot have .rel"},
        {"ld.acq.wg.sc0.semsc0 r0, x;", "needs .atom"},
        {"st.atom.rel.wg.sc0 x, 1;", "needs the storage classes that it orders"},
        {"st.atom.wg.dv.sc0 x, 1;", "of the same kind as .dv"},
        {"membar.acq.wg.semsc0.semav;", "needs .rel or .acq_rel"},
        {"ld.sc0 q, x;", "a register such as r0"},
        {"fence.wg;", "fence.wg"},
    };
    assert_cases_in(frame, cases);
}

static void a_write_must_reach_a_domain_of_both_threads(void **state)
{
    static const char frame[] = "Vulkan t\n{ x = 0; y = 0; }\nP0@sg 0,wg 0,qf 0 | CODE;\n"
                                "st.av.qf.sc0 x, 1 | ld.atom.acq.dv.sc0.semsc0 r0, y;\n"
                                "st.atom.rel.dv.sc0.semsc0 y, 1 | ld.vis.dv.sc0 r1, x;\n"
                                "filter (P1:r0 == 1)\nforall (P1:r1 == 1)\n";
    g_auto(GStrv) halves = g_strsplit(frame, "CODE", 2);
    g_autofree char *near = g_strjoinv("P1@sg 0,wg 1,qf 0", halves);
    g_autofree char *far = g_strjoinv("P1@sg 0,wg 0,qf 1", halves);
    assert_verdict(near, NULL, "Always");
    assert_verdict(far, NULL, "Sometimes race");
}

static void waiting_for_a_thread_makes_nothing_visible(void **state)
{
    static const char frame[] = "Vulkan t\n{ x = 0; }\n{ CODE }\nP0@wg 0 | P1@wg 1;\n"
                                "st.sc0 x, 1 | ld.sc0 r0, x;\nexists (P1:r0 == 1)\n";
    static const CodeCase cases[] = {
        {"ssw 0 1;", "Sometimes race"},
        {"ssw 1 0;", "Never"},
        {"ssw 0 2;", "two different threads"},
    };
    assert_cases_in(frame, cases);
}

/* Enough states, behind a wait, for the direct engine to change its method. Z3 must agree. */
static void many_states_behind_a_wait_are_all_listed(void **state)
{
    enum { RACING = 9 };
    g_autoptr(GString) text = g_string_new("Vulkan t\n{}\nP0@wg 0 | P1@wg 1;\n"
                                           "st.av.dv.sc0 safe, 1 | Again:;\n"
                                           "st.atom.rel.dv.sc0.semsc0 flag, 1 | "
                                           "ld.atom.acq.dv.sc0.semsc0 r20, flag;\n"
                                           "| beq r20, 0, Again;\n");
    for (int i = 0; i < RACING; i++)
        g_string_append_printf(text, "st.sc0 x%d, 1 | ld.sc0 r%d, x%d;\n", i, i, i);
    g_string_append(text, "| ld.vis.dv.sc0 r21, safe;\nlocations [");
    for (int i = 0; i < RACING; i++)
        g_string_append_printf(text, "P1:r%d; ", i);
    g_string_append(text, "]\nforall (P1:r21 == 1)\n");
    g_autofree char *said = check_text(text->str, NULL);
    assert_int_equal(count_of(said, "r21=1;"), 1 << RACING);
    assert_contains(said, "Always race");
}

TEST_SUITE(vulkan, cmocka_unit_test(instructions_compute_or_are_refused),
           cmocka_unit_test(a_write_must_reach_a_domain_of_both_threads),
           cmocka_unit_test(waiting_for_a_thread_makes_nothing_visible),
           cmocka_unit_test(many_states_behind_a_wait_are_all_listed))
