#include "support.h"

/* Declares what the cases below use. `%scope` is Device. */
static const char prelude[] = "; SPIR-V\n"
                              "OpMemoryModel Physical64 OpenCL\n"
                              "OpName %f \"not \\\"f\\\"; nor a comment\"\n"
                              "OpDecorate %f LinkageAttributes \"f\" Export\n"
                              "%bool = OpTypeBool\n"
                              "%uchar = OpTypeInt 8 0\n"
                              "%uint = OpTypeInt 32 0\n"
                              "%float = OpTypeFloat 32\n"
                              "%pair = OpTypeStruct %uchar %uint\n"
                              "%global = OpTypePointer CrossWorkgroup %uint\n"
                              "%to_pair = OpTypePointer CrossWorkgroup %pair\n"
                              "%private = OpTypePointer Function %uint\n"
                              "%type = OpTypeFunction %uint %global %uint\n"
                              "%zero = OpConstantNull %uint\n"
                              "%one = OpConstant %uint 1\n"
                              "%scope = OpConstant %uint 1\n";

/* Judges `body` as the lowering of `source`. Both take the pointer %p and the number %v, and
 * return %r. Returns the JSON line. */
static char *judge(const char *source, const char *declarations, const char *body)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *module = g_strdup_printf(
        "define i32 @f(ptr addrspace(1) %%p, i32 %%v) {\n%s\nret i32 %%r\n}\n", source);
    g_autofree char *output = g_strdup_printf("%s%s\n"
                                              "%%f = OpFunction %%uint None %%type\n"
                                              "%%p = OpFunctionParameter %%global\n"
                                              "%%v = OpFunctionParameter %%uint\n"
                                              "%%entry = OpLabel\n"
                                              "%s\nOpReturnValue %%r\nOpFunctionEnd\n",
                                              prelude, declarations, body);
    scratch_write(scratch, "f.ll", module);
    scratch_write(scratch, "f.spvasm", output);
    g_autoptr(Run) run =
        run_fenceline(scratch->path, "gate --json -j1 --max-threads 2 --lowered f.spvasm f.ll");
    return g_strconcat(run->out, run->err, NULL);
}

static const char sound[] = "\"verdict\":\"sound\"";
static const char unsound[] = "\"verdict\":\"unsound\"";
static const char relaxed_add[] =
    "%r = atomicrmw add ptr addrspace(1) %p, i32 %v syncscope(\"device\") monotonic";

static char *judge_exchange(const char *scope, const char *semantics)
{
    g_autofree char *source = g_strdup_printf(
        "%%r = atomicrmw xchg ptr addrspace(1) %%p, i32 %%v syncscope(\"%s\") acquire", scope);
    g_autofree char *constant = g_strconcat("%order = OpConstant %uint ", semantics, NULL);
    return judge(source, constant, "%r = OpAtomicExchange %uint %p %scope %order %v");
}

static void an_atomic_orders_its_own_class_and_those_it_names(G_GNUC_UNUSED void **state)
{
    g_autofree char *both = judge_exchange("device", "0x302");
    assert_contains(both, sound);
    assert_lacks(both, "Khronos");
    g_autofree char *only_other = judge_exchange("device", "0x102");
    assert_contains(only_other, sound);
    assert_contains(only_other, "Khronos");
    g_autofree char *only_own = judge_exchange("device", "0x202");
    assert_contains(only_own, unsound);
    g_autofree char *all_that_is_asked = judge_exchange("agent-one-as", "0x202");
    assert_contains(all_that_is_asked, sound);
}

static void a_barrier_orders_only_the_classes_it_names(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"0x304", sound}, {"0x204", unsound}, {"0x104", unsound},
        {"4", unsound},   {"0x302", unsound},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *constant = g_strconcat("%order = OpConstant %uint ", cases[i][0], NULL);
        g_autofree char *said =
            judge("fence syncscope(\"device\") release\n%r = add i32 %v, 0", constant,
                  "OpMemoryBarrier %scope %order\n%r = OpCopyObject %uint %v");
        assert_contains(said, cases[i][1]);
    }
}

static char *judge_loop(const char *operation)
{
    g_autofree char *body = g_strdup_printf(
        "%%slot = OpVariable %%private Function %%v\n"
        "%%first = OpAtomicLoad %%uint %%p %%scope %%zero\n"
        "OpBranch %%loop\n"
        "%%loop = OpLabel\n"
        "%%guess = OpPhi %%uint %%r %%loop %%first %%entry\n"
        "%%operand = OpLoad %%uint %%slot Aligned 4\n"
        "%%new = %s %%uint %%guess %%operand\n"
        "%%r = OpAtomicCompareExchangeWeak %%uint %%p %%scope %%zero %%zero %%new %%guess\n"
        "%%failed = OpINotEqual %%bool %%r %%guess\n"
        "OpLoopMerge %%done %%loop None\n"
        "OpBranchConditional %%failed %%loop %%done\n"
        "%%done = OpLabel",
        operation);
    return judge(relaxed_add, "", body);
}

static void a_compare_exchange_loop_is_proved(G_GNUC_UNUSED void **state)
{
    g_autofree char *right = judge_loop("OpIAdd");
    g_autofree char *wrong = judge_loop("OpBitwiseOr");
    assert_contains(right, sound);
    assert_contains(wrong, unsound);
}

static void access_chains_follow_the_layout(G_GNUC_UNUSED void **state)
{
    static const char body[] = "%q = OpBitcast %to_pair %p\n"
                               "%m = OpInBoundsPtrAccessChain %global %q %one %one\n"
                               "%r = OpAtomicLoad %uint %m %scope %zero";
    for (unsigned offset = 8; offset <= 12; offset += 4) {
        g_autofree char *source = g_strdup_printf(
            "%%m = getelementptr i8, ptr addrspace(1) %%p, i64 %u\n"
            "%%r = load atomic i32, ptr addrspace(1) %%m syncscope(\"device\") monotonic, align 4",
            offset);
        g_autofree char *said = judge(source, "", body);
        assert_contains(said, offset == 12 ? sound : unsound);
    }
}

static void float_constants_are_read_as_both_tools_print_them(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"1.5", "1069547520"},        {"-0", "2147483648"},        {"0x1p-149", "1"},
        {"0x1.8p+128", "2143289344"}, {"-0x1p+128", "4286578688"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf(
            "%%r = atomicrmw xchg ptr addrspace(1) %%p, i32 %s syncscope(\"device\") monotonic",
            cases[i][1]);
        g_autofree char *constant = g_strconcat("%c = OpConstant %float ", cases[i][0], NULL);
        g_autofree char *said =
            judge(source, constant,
                  "%b = OpBitcast %uint %c\n%r = OpAtomicExchange %uint %p %scope %zero %b");
        assert_contains(said, sound);
    }
}

static void what_is_not_understood_is_never_sound(G_GNUC_UNUSED void **state)
{
    static const char add[] = "%r = OpAtomicIAdd %uint %p %scope %zero %v";
    static const char *const cases[][3] = {
        {"", "%r = OpGroupIAdd %uint %scope Reduce %v", "unsupported instruction 'OpGroupIAdd'"},
        {"", "%r = OpAtomicIAdd %uint %p %v %zero %v", "the scope must be a constant"},
        {"%s = OpConstant %uint 5", "%r = OpAtomicIAdd %uint %p %s %zero %v", "5 is not a scope"},
        {"%s = OpConstant %uint 6", "%r = OpAtomicIAdd %uint %p %scope %s %v", "0x6 is not memory"},
        {"", "%r = OpAtomicIAdd %uint %p %scope %zero", "too few operands"},
        {"", "%r = OpAtomicIAdd %uint %p %scope %zero %v %v", "too many operands"},
        {"", "%r = OpAtomicIAdd %uchar %p %scope %zero %v", "do not fit together"},
        {"", "%r = OpLoad %uint %p MakePointerVisible %scope", "'MakePointerVisible'"},
        {"", "%r = OpIAdd %uint %v %nothing", "'%nothing' is not defined"},
        {"", "OpBranch %v\n%next = OpLabel", "'%v' is not a block"},
        {"", "%r = OpFunctionCall %uint %f %p %v", "recursive"},
        {"%c = OpSpecConstantOp %uint IAdd %c %c", "%r = OpCopyObject %uint %c", "nested deeper"},
        {"OpDecorate %r SaturatedConversion", add, "'SaturatedConversion'"},
        {"OpMemoryModel Logical Vulkan", add, "only OpenCL's memory model"},
        {"%one = OpConstant %uint 2", add, "'%one' is defined twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *said = judge(relaxed_add, cases[i][0], cases[i][1]);
        assert_contains(said, cases[i][2]);
        assert_lacks(said, sound);
    }
}

TEST_SUITE(spirv, cmocka_unit_test(an_atomic_orders_its_own_class_and_those_it_names),
           cmocka_unit_test(a_barrier_orders_only_the_classes_it_names),
           cmocka_unit_test(a_compare_exchange_loop_is_proved),
           cmocka_unit_test(access_chains_follow_the_layout),
           cmocka_unit_test(float_constants_are_read_as_both_tools_print_them),
           cmocka_unit_test(what_is_not_understood_is_never_sound))
