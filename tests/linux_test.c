/* The Linux kernel's dialect and model, and herd's files for them. */
#include "support.h"

#include <unistd.h>

#define PARAMETERS                                                                                 \
    "(int *x, int *y, int *z, atomic_t *a, spinlock_t *l, spinlock_t *m, struct srcu_struct *s)"
#define ONE(code, question) "C t\n{}\nP0" PARAMETERS " {\n" code "\n}\n" question
#define TWO(first, second, question) ONE(first, "P1" PARAMETERS " {\n" second "\n}\n" question)

/* Each leaves it to `code` to order P0's two accesses; P1 has a full barrier. */
#define SB(code)                                                                                   \
    TWO("WRITE_ONCE(*x, 1); " code " int r0 = READ_ONCE(*y);",                                     \
        "WRITE_ONCE(*y, 1); smp_mb(); int r0 = READ_ONCE(*x);", "exists (0:r0=0 /\\ 1:r0=0)")
#define LB(code)                                                                                   \
    TWO("int r1; int r0 = READ_ONCE(*x); " code,                                                   \
        "int r0 = READ_ONCE(*y); smp_mb(); WRITE_ONCE(*x, 1);", "exists (0:r0=1 /\\ 1:r0=1)")
#define MP(code)                                                                                   \
    TWO(code, "WRITE_ONCE(*y, 1); smp_mb(); WRITE_ONCE(*x, 1);", "exists (0:r0=1 /\\ 0:r1=0)")
#define READ_X "int r0 = READ_ONCE(*x);"
#define READ_Y "int r1 = READ_ONCE(*y);"
#define GRACE(reader, wait)                                                                        \
    TWO(reader, "WRITE_ONCE(*y, 1); " wait " WRITE_ONCE(*x, 1);", "exists (0:r0=1 /\\ 0:r1=0)")

typedef struct {
    const char *text;
    const char *verdict;
} Case;

static void assert_cases(const Case *cases)
{
    for (; cases->text; cases++)
        assert_verdict(cases->text, NULL, cases->verdict);
}

static Run *run_on(const char *text, const char *command)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "t.litmus", text);
    return run_fenceline(scratch->path, "%s t.litmus", command);
}

static void assert_run(const char *text, const char *command, int status, const char *part)
{
    g_autoptr(Run) run = run_on(text, command);
    g_autofree char *said = g_strconcat(run->out, run->err, NULL);
    assert_contains(said, part);
    assert_int_equal(run->status, status);
}

static void barriers_order_what_they_promise(void **state)
{
    assert_cases((const Case[]){
        {SB("smp_mb();"), "Never"},
        {SB("smp_wmb(); smp_rmb(); barrier();"), "Sometimes"},
        {SB("xchg(z, 1);"), "Never"},
        {SB("xchg_release(z, 1); xchg_acquire(z, 1);"), "Sometimes"},
        {SB("cmpxchg(z, 0, 1);"), "Never"},
        {SB("atomic_add_unless(a, 1, 0);"), "Sometimes"},
        {SB("atomic_add_unless(a, 1, 5);"), "Never"},
        {SB("atomic_inc(a);"), "Sometimes"},
        {SB("atomic_inc(a); smp_mb__after_atomic();"), "Never"},
        {SB("smp_mb__before_atomic(); atomic_inc(a);"), "Never"},
        {SB("smp_mb__before_atomic(); smp_mb__after_atomic();"), "Sometimes"},
        {SB("smp_store_mb(*z, 1);"), "Never"},
        {SB("synchronize_rcu();"), "Never"},
        {SB("spin_lock(l); spin_unlock(l); spin_lock(m);"), "Sometimes"},
        {SB("spin_lock(l); smp_mb__after_spinlock();"), "Never"},
        {SB("spin_lock(l); spin_unlock(l); spin_lock(m); smp_mb__after_unlock_lock();"), "Never"},
        {SB("srcu_read_unlock(s, srcu_read_lock(s)); smp_mb__after_srcu_read_unlock();"), "Never"},
        {MP("int r0 = cmpxchg_acquire(x, 1, 2);" READ_Y), "Never"},
        {MP("int r0 = cmpxchg_acquire(x, 5, 2);" READ_Y), "Sometimes"},
        {MP(READ_X "cpu_relax();" READ_Y), "Sometimes"},
        {MP(READ_X "smp_acquire__after_ctrl_dep();" READ_Y), "Never"},
        {LB("if (likely(r0)) WRITE_ONCE(*y, unlikely(2));"), "Never"},
        {LB("if (unlikely(r0 + 1) == 1) r1 = 0; WRITE_ONCE(*y, likely(2));"), "Sometimes"},
        {TWO("atomic_inc(x); smp_rmb();" READ_Y, "WRITE_ONCE(*y, 1); smp_wmb(); WRITE_ONCE(*x, 1);",
             "exists (x=2 /\\ 0:r1=0)"),
         "Sometimes"},
        {NULL},
    });
}

static void a_control_dependency_ends_where_paths_meet(void **state)
{
    assert_cases((const Case[]){
        {LB("if (r0) WRITE_ONCE(*y, 1);"), "Never"},
        {LB("if (!r0) barrier(); else WRITE_ONCE(*y, 1);"), "Never"},
        {LB("if (r0) barrier(); WRITE_ONCE(*y, 1);"), "Sometimes"},
        {LB("if (!r0) return; WRITE_ONCE(*y, 1);"), "Never"},
        {LB("if (!r0) goto out; barrier(); out: WRITE_ONCE(*y, 1);"), "Sometimes"},
        {LB("if (r0 && !READ_ONCE(*z)) WRITE_ONCE(*y, 1);"), "Never"},
        {LB("if (r0) r1 = 1; if (r1) WRITE_ONCE(*y, 1);"), "Never"},
        {LB("if (r0) r1 = 1; WRITE_ONCE(*y, r1);"), "Sometimes"},
        {LB("while (!r0) r0 = READ_ONCE(*x); WRITE_ONCE(*y, 1);"), "Sometimes"},
        {LB("if (!*(z + (r0 - r0))) WRITE_ONCE(*y, 1);"), "Never"},
        {LB("*z = r0; WRITE_ONCE(*y, *z);"), "Never"},
        {LB("continue = r0; if (continue) WRITE_ONCE(*y, 1);"), "Never"},
        {LB("WRITE_ONCE(*y, atomic_fetch_add_relaxed(r0, a) + 1);"), "Never"},
        {LB("cmpxchg_relaxed(y, r0 - 1, 1);"), "Sometimes"},
        {MP(READ_X "int r1 = 1; if (r0) r1 = READ_ONCE(*y);"), "Sometimes"},
        {MP(READ_X "int r1 = READ_ONCE(*(y + (r0 ^ r0)));"), "Never"},
        {NULL},
    });
}

static void a_grace_period_waits_for_whole_sections(void **state)
{
#define IN "rcu_read_lock();"
#define OUT "rcu_read_unlock();"
    assert_cases((const Case[]){
        {GRACE(IN READ_Y READ_X OUT, "synchronize_rcu();"), "Never"},
        {GRACE(IN READ_Y READ_X OUT, "smp_mb();"), "Sometimes"},
        {GRACE(IN READ_Y OUT IN READ_X OUT, "synchronize_rcu();"), "Sometimes"},
        {GRACE(IN IN READ_Y OUT IN READ_X OUT OUT, "synchronize_rcu();"), "Never"},
        {GRACE(IN READ_Y READ_X OUT, "synchronize_srcu(s);"), "Sometimes"},
        {GRACE("int i = srcu_read_lock(s);" READ_Y READ_X "srcu_read_unlock(s, i);",
               "synchronize_srcu(s);"),
         "Never"},
        /* An execution that is cut inside the section must not count as a race. */
        {TWO(IN "int r0; if (!READ_ONCE(*x)) r0 = *y; while (!READ_ONCE(*z)) {}" OUT,
             "WRITE_ONCE(*z, 1); WRITE_ONCE(*x, 1); synchronize_rcu(); *y = 1;", "exists (0:r0=1)"),
         "Never"},
        {NULL},
    });
}

static void operations_compute_their_values(void **state)
{
    assert_verdict(
        ONE("atomic_set(a, 6); r0 = atomic_fetch_andnot(2, a); r1 = atomic_sub_return(5, a);"
            "r2 = atomic_add_negative(0, a); r3 = atomic_inc_and_test(a);"
            "r4 = atomic_inc_not_zero(a); atomic_or(12, a); atomic_xor(5, a);"
            "r5 = spin_trylock(l); r6 = spin_trylock(l); r7 = spin_is_locked(l);",
            "forall (0:r0=6 /\\ 0:r1=-1 /\\ 0:r2=1 /\\ 0:r3=1 /\\ 0:r4=0 /\\ a=9 /\\ "
            "0:r5=1 /\\ 0:r6=0 /\\ 0:r7=1)"),
        NULL, "Always");
    assert_verdict(ONE("atomic_set(a, INT_MAX); r0 = atomic_inc_return(a) < 0;", "forall (0:r0=1)"),
                   NULL, "Always");
    assert_verdict(ONE("WRITE_ONCE(*x, y); r0 = READ_ONCE(*(char **)x); *(int *)r0 = 3;",
                       "forall (0:r0=y /\\ y=3)"),
                   NULL, "Always");
    assert_verdict(ONE("WRITE_ONCE(x[1], 1); WRITE_ONCE(x[-1], 2); r0 = x[1] + 10 * x[-1];",
                       "forall (0:r0=21 /\\ x=0 /\\ y=0)"),
                   NULL, "Always");
}

static void misuse_raises_the_kernels_flags(void **state)
{
    static const Case cases[] = {
        {ONE(IN, ""), "Flag unmatched-rcu-lock\n"},
        {ONE(IN OUT OUT, ""), "Flag unmatched-rcu-unlock\n"},
        {ONE(IN "synchronize_srcu(s);" OUT, ""), "Flag invalid-sleep\n"},
        {ONE("srcu_read_unlock(s, srcu_read_lock(s) + 1);", ""), "Flag srcu-bad-value-match\n"},
        {ONE("r0 = srcu_read_lock(s); srcu_read_unlock(s, r0); srcu_read_unlock(s, r0);", ""),
         "Flag multiple-srcu-matches\n"},
        {ONE("srcu_read_unlock(s, 0);", ""), "Flag unmatched-srcu-unlock\n"},
        {ONE("srcu_read_lock(s);", ""), "Flag unmatched-srcu-lock\n"},
        {ONE("spin_unlock(l);", ""), "Flag unmatched-unlock\n"},
        {ONE("spin_lock(l); READ_ONCE(*l);", ""), "Flag mixed-lock-accesses\n"},
        {ONE("spin_lock(l);", "exists (l=1)"), "Flag lock-final\n"},
        {ONE("*x = 1; READ_ONCE(*x);", ""), "Flag mixed-accesses\n"},
        {TWO("*x = 1;", READ_X, ""), "Flag data-race\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_on(cases[i].text, "check");
        assert_contains(run->out, cases[i].verdict);
        assert_int_equal(count_of(run->out, "Flag "), 1);
    }
}

static void parsing_chooses_the_dialect(void **state)
{
    static const char plain[] = "C t\n{}\nP0(int *x) { *x = 1; /* WRITE_ONCE(*x, 1) */ }\n";
    assert_run(plain, "check --json", 0, "\"model\":\"rc11\"");
    assert_run(plain, "check --json -m lkmm", 0, "\"model\":\"lkmm\"");
    assert_run("C t\n#define WRITE_ONCE(x, v) x = v\n{}\nP0(int *x) { WRITE_ONCE(*x, 1); }\n",
               "check --json", 0, "\"model\":\"rc11\"");
    assert_check_says(SB(""), "rc11", "use one of: lkmm, sc");
    assert_verdict(SB(""), "sc", "Never");
    assert_check_says(SB("smp_mbb();"), NULL, "did you mean 'smp_mb'?");
    assert_check_says(SB("atomic_store(z, 1);"), NULL, "cannot be mixed");
    assert_check_says("C t\n{}\nP0(atomic_int *x) { atomic_fetch_add(x, 1); oops; }\n", NULL,
                      "'oops' is not declared");
    assert_run("C t\n{}\nP0(int *x) { atomic_fetch_add(1, x); }\n", "check --json", 0, "\"lkmm\"");
    assert_check_says("C t\natomic_int x;\nvoid P0(void) { u32 r = x; }\n", NULL,
                      "cannot be mixed");
    assert_run(plain, "check --bell t.litmus", 0, "this was not read");
    assert_check_says(SB("READ_ONCE(z);"), NULL, "is a '*' missing?");
    assert_check_says(SB("WRITE_ONCE(*z);"), NULL, "WRITE_ONCE takes 2 arguments");
}

static void a_result_comment_is_an_expectation(void **state)
{
#define SAYING(result, test) test "\n(*\n * Result: " result "\n *)\n"
#define RACY TWO("*x = 1;", READ_X, "exists (1:r0=1)")
#define NESTED ONE("spin_lock(l); spin_lock(l);", "exists (x=0)")
    assert_run(SAYING("Sometimes", SB("")), "check", 0, "Sometimes");
    assert_run(SAYING("Maybe", SB("")), "check", 0, "Sometimes");
    assert_run(SAYING("Never", SB("")), "check", 1, "expected Never race-free under lkmm");
    assert_run(SAYING("Sometimes", RACY), "check", 1, "but found Sometimes race");
    assert_run(SAYING("Never DATARACE", RACY), "check", 0, "Flag data-race");
    assert_run(SAYING("Sometimes DATARACE", SB("")), "check", 1, "expected a race");
    assert_run(SAYING("DEADLOCK", NESTED), "check", 0, "Never 0 0\n");
    assert_run(NESTED, "check", 3, "no execution finishes");
    assert_run(SAYING("DEADLOCK", SB("")), "check", 1, "expected a deadlock");
    assert_run(SAYING("Never", NESTED), "check", 1, "expected no deadlock");
    assert_run(SAYING("Never (or so) DATARACE", RACY), "check", 0, "Flag data-race");
    assert_run(SAYING("Never", "C t\n{}\nP0(int *x) { *x = 1; }"), "check", 0, "-m lkmm reads it");
    assert_run(SAYING("Nevr", SB("")), "check", 0, "this is not checked");
}

static void progress_finds_a_deadlock_of_locks(void **state)
{
#define BOTH(one, other) "spin_lock(" one "); spin_lock(" other "); spin_unlock(l); spin_unlock(m);"
    assert_run(TWO(BOTH("l", "m"), BOTH("m", "l"), ""), "check --progress fair", 1, "Hang");
    assert_run(TWO(BOTH("l", "m"), BOTH("l", "m"), ""), "check --progress fair", 0, "No hang\n");
    assert_run(SB("synchronize_rcu();"), "check --progress fair", 2, "grace period");
}

static void sweeps_and_explanations_use_the_kernels_words(void **state)
{
    g_autoptr(Run) sweep =
        run_fenceline(NULL, "sweep --weakest --csv " EXAMPLE("linux/MP+wmb+rmb.litmus"));
    assert_contains(sweep->out, "once,wmb,once,once,rmb,once");
    assert_contains(sweep->out, "once,barrier,release,acquire,barrier,once");
    assert_run(SB("xchg(z, 1);"), "sweep --json --vary P0.1", 0, "\"weakest\":[{\"P0.1\":\"mb\"}]");
    assert_run(SB("smp_mb();"), "sweep --scopes", 2, "has no scopes");
    assert_run(SB("smp_mb();"), "check --explain", 0, "propagation");
    assert_run(GRACE(IN READ_Y READ_X OUT, "synchronize_rcu();"), "check --explain", 0, "sync-rcu");
}

/* A toy model in herd's files: a section is atomic, and a gate is a fence. */
static Scratch *toy_model(void)
{
    Scratch *scratch = scratch_new();
    scratch_write(
        scratch, "toy.cfg",
        "# A toy\nmodel toy.cat\nbell toy.bell\nmacros toy.def\nvariant lkmmv2\nfontsize 9\n");
    scratch_write(scratch, "toy.def",
                  "get(P) __load{calm}(*P) // a comment\n"
                  "put(P, N) { __store{calm}(*P, N); }\n"
                  "twice(E)\n  E +\n  E\n"
                  "swap(P, N) __xchg{mb}(P, N)\n"
                  "gate() { __fence{mb}; }\n"
                  "enter() { __fence{open-up}; } leave() { __fence{shut}; }\n"
                  "odd() { __fence{undeclared}; }\n"
                  "old(P) __srcu{srcu-lock}(P)\n"
                  "again() again()\n");
    scratch_write(scratch, "toy.bell",
                  "enum Kinds = 'calm || 'once || 'mb || 'open-up || 'shut\n"
                  "instructions F[Kinds]\n"
                  "let Acquire = {} and Release = {}\n"
                  "let rec o = Open-up \\ domain(section) and c = Shut \\ range(section)\n"
                  "and p = [c | o]; po; [c | o]\n"
                  "and section = (([o]; po; [c]) \\ (p; p)) | section\n"
                  "flag ~empty Open-up \\ domain(section) as left-open\n");
    scratch_write(scratch, "toy.cat",
                  "include \"lock.cat\"\n"
                  "let inside = po^-1; section; po^-1\n"
                  "acyclic fencerel(Mb & F) | inside & po | rf | co | fr\n");
    scratch_write(scratch, "lock.cat", "this is never read\n");
    return scratch;
}

static void assert_toy(const char *flags, const char *code, int status, const char *part)
{
    g_autoptr(Scratch) scratch = toy_model();
    g_autofree char *text =
        g_strdup_printf("C t\n{}\nP0(int *x, int *y, int *z) { %s }\n"
                        "P1(int *x, int *y) { put(y, 1); gate(); int r0 = get(x); }\n"
                        "exists (0:r0=0 /\\ 1:r0=0)\n",
                        code);
    scratch_write(scratch, "t.litmus", text);
    g_autoptr(Run) run = run_fenceline(scratch->path, "check %s t.litmus", flags);
    g_autofree char *said = g_strconcat(run->out, run->err, NULL);
    assert_contains(said, part);
    assert_int_equal(run->status, status);
}

#define PUT "put(x, 1);"
#define GET "int r0 = get(y);"

static void herds_files_define_a_model(void **state)
{
    assert_toy("--conf toy.cfg", PUT GET, 0, "t Sometimes");
    assert_toy("-conf toy.cfg", PUT "gate();" GET, 0, "t Never");
    assert_toy("--conf toy.cfg", PUT GET, 0, "lock.cat: warning: Fenceline's own lock.cat");
    assert_toy("--conf toy.cfg", PUT "int r0 = twice(get(y));", 0, "0:r0=1; 1:r0=1;");
    /* Only without the variant lkmmv2 does an update come with fences. */
    assert_toy("--conf toy.cfg", PUT "swap(z, 1);" GET, 0, "t Sometimes");
    assert_toy("-model toy.cat -bell toy.bell -macros toy.def", PUT "swap(z, 1);" GET, 0,
               "t Never");
}

static void older_def_files_leave_add_unless_to_herd(void **state)
{
    static const char flags[] = "-m toy.cat --bell toy.bell --macros toy.def";
    assert_toy(flags, PUT "atomic_add_unless(z, 1, 5);" GET, 0, "t Never");
    assert_toy(flags, PUT "atomic_add_unless(z, 1, 0);" GET, 0, "t Sometimes");
}

static void a_bells_sections_pair_as_brackets(void **state)
{
    assert_toy("--conf toy.cfg", "enter();" PUT GET "leave();", 0, "t Never");
    assert_toy("--conf toy.cfg", "enter();" PUT "leave(); enter();" GET "leave();", 0,
               "t Sometimes");
    assert_toy("--conf toy.cfg",
               "enter(); enter();" PUT "leave(); enter();" GET "leave(); leave();", 0, "t Never");
    assert_toy("--conf toy.cfg", "enter();" PUT "enter();" GET "leave();", 0, "Flag left-open");
}

static void what_cannot_be_honoured_is_named(void **state)
{
    assert_toy("--conf toy.cfg", "odd();" GET, 2, "the tag Undeclared");
    assert_toy("--conf toy.cfg", "old(x);" GET, 2, "__srcu{srcu-lock}");
    assert_toy("--conf toy.cfg", "again();" GET, 2, "200");
    assert_toy("--conf toy.cfg", "smp_mb();" GET, 2, "unknown function 'smp_mb'");
    assert_toy("--conf toy.cfg -m lkmm", GET, 2, "the tag Calm");
    static const char *const files[][3] = {
        {"toy.cfg", "skipchecks rcu\n", "'skipchecks' is not supported"},
        {"toy.cfg", "bell gone.bell\n", "cannot find 'gone.bell'"},
        {"toy.cfg", "conf toy.cfg\n", "200"},
        {"toy.def", "get(P) { __load{calm}(*P);\n", "do not match"},
        {"toy.def", "get(P) __load{calm,mb}(*P)\n", "only one tag"},
        {"toy.bell", "default R['calm]\n", "'default'"},
        {"toy.bell",
         "enum K = 'calm || 'mb\nlet Acquire = {} and Release = {}\nlet rec section = po \\ "
         "section\n",
         "not monotone"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Scratch) scratch = toy_model();
        scratch_write(scratch, files[i][0], files[i][1]);
        scratch_write(scratch, "t.litmus", "C t\n{}\nP0(int *y) {" GET "}\n");
        g_autoptr(Run) run = run_fenceline(scratch->path, "check --conf toy.cfg t.litmus");
        assert_contains(run->err, files[i][2]);
        assert_int_equal(run->status, 2);
    }
}

static void a_bell_declares_the_annotations_of_lisa(void **state)
{
    static const char *const cases[][3] = {
        {"f[heavy,gpu]", "(gpu (cta P0) (cta P1))", "t Never"},
        {"f[heavy,cta]", "(gpu (cta P0) (cta P1))", "t Sometimes"},
        {"f[heavy,cta]", "(gpu (cta P0 P1))", "t Never"},
        {"f[light,gpu]", "(gpu (cta P0 P1))", "t Sometimes"},
        {"f[gpu,heavy]", "(gpu (cta P0 P1))", "no 'instructions F[...]'"},
        {"w[heavy] z 1", "(gpu (cta P0 P1))", "no 'instructions W[...]'"},
        {"f[scar,gpu]", "(gpu (cta P0 P1))", "the tag Scar"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "m.bell",
                  "enum scopes = 'cta || 'gpu\nenum Weights = 'light || 'heavy\n"
                  "instructions F[{'light, 'heavy}, scopes]\n");
    scratch_write(scratch, "m.cat",
                  "forall s in scopes do\n"
                  "  acyclic (fencerel(Heavy & tag2events(s)) | fr) & tag2scope(s)\nend\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("LISA t\n{}\nP0 | P1;\nw[] x 1 | w[] y 1;\n%s | %s;\n"
                            "r[] r0 y | r[] r0 x;\nscopes: %s\nexists (0:r0=0 /\\ 1:r0=0)\n",
                            cases[i][0], cases[i][0], cases[i][1]);
        scratch_write(scratch, "t.litmus", text);
        g_autoptr(Run) run = run_fenceline(scratch->path, "check --bell m.bell -m m.cat t.litmus");
        assert_contains(*run->out ? run->out : run->err, cases[i][2]);
    }
}

static void under_herds_name_it_writes_herds_log(void **state)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *herd = g_build_filename(scratch->path, "herd7", NULL);
    assert_int_equal(symlink(FENCELINE_PATH, herd), 0);
    scratch_write(scratch, "unmet.litmus", SAYING("Never", RACY));
    scratch_write(scratch, "unknown.litmus", SB("kfree(z);"));
    g_auto(GStrv) words = g_strsplit("./herd7 -model lkmm unmet.litmus", " ", 0);
    Run run;
    for (unsigned is_unknown = 0; is_unknown < 2; is_unknown++) {
        assert_true(g_spawn_sync(scratch->path, words, NULL, 0, NULL, NULL, &run.out, &run.err,
                                 &run.status, NULL));
        assert_int_equal(run.status != 0, is_unknown);
        if (is_unknown)
            assert_contains(run.err, ": Unknown macro kfree (User error)\n");
        else
            assert_true(
                g_regex_match_simple("^Flag data-race$.*^Observation t Sometimes .*^Time t \\d",
                                     run.out, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0));
        g_free(run.out);
        g_free(run.err);
        g_free(words[3]);
        words[3] = g_strdup("unknown.litmus");
    }
}

TEST_SUITE(linux_kernel, cmocka_unit_test(barriers_order_what_they_promise),
           cmocka_unit_test(a_control_dependency_ends_where_paths_meet),
           cmocka_unit_test(a_grace_period_waits_for_whole_sections),
           cmocka_unit_test(operations_compute_their_values),
           cmocka_unit_test(misuse_raises_the_kernels_flags),
           cmocka_unit_test(parsing_chooses_the_dialect),
           cmocka_unit_test(a_result_comment_is_an_expectation),
           cmocka_unit_test(progress_finds_a_deadlock_of_locks),
           cmocka_unit_test(sweeps_and_explanations_use_the_kernels_words),
           cmocka_unit_test(herds_files_define_a_model),
           cmocka_unit_test(older_def_files_leave_add_unless_to_herd),
           cmocka_unit_test(a_bells_sections_pair_as_brackets),
           cmocka_unit_test(what_cannot_be_honoured_is_named),
           cmocka_unit_test(a_bell_declares_the_annotations_of_lisa),
           cmocka_unit_test(under_herds_name_it_writes_herds_log))
