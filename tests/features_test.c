#include "gate/driver/features.h"
#include "lang/llvm/features.h"
#include "suite.h"

typedef struct {
    /* Options of a compiler, and what --features adds. */
    const char *options;
    const char *named;
    bool has_feature;
} FeatureCase;

static void assert_cases(const char *triple, const char *feature, const FeatureCase *cases)
{
    for (; cases->options; cases++) {
        g_autofree char *command = g_strconcat("true ", cases->options, NULL);
        g_autoptr(Tool) compiler = tool_new(command, NULL);
        TargetOptions options = {.features = cases->named};
        features_add_commanded(&options, compiler);
        g_autofree char *list = g_strjoin(",", options.processor, options.features, NULL);
        if (features_include(triple, list, feature) != cases->has_feature)
            fail_msg("'%s' should %s %s", list, cases->has_feature ? "have" : "lack", feature);
    }
}

static void an_aarch64_command_implies_lse2_as_it_does_for_the_compiler(void **state)
{
    static const FeatureCase cases[] = {
        {"-O2 -march=aarch64", NULL, false},
        {"-mattr=+lse", NULL, false},
        {"-mattr=+lse,+lse2", NULL, true},
        {"--mattr +v8.4a", NULL, true},
        {"-mattr=+v8.3a", NULL, false},
        {"-mattr=-lse2 -mcpu=neoverse-v1", NULL, false},
        {"-mcpu=neoverse-v1", NULL, true},
        {"-mcpu=neoverse-v1 -mcpu=neoverse-n1", NULL, false},
        {"-mtune=neoverse-v1", NULL, false},
        {"-march=armv8.4-a+crc+nosve", NULL, true},
        {"-march=armv9-a", NULL, true},
        {"-march=armv8.2-a+lse", NULL, false},
        {"-Xclang -target-feature -Xclang +lse2", NULL, true},
        {"-C target-cpu=apple-m1", NULL, true},
        {"-Ctarget-feature=+lse2", NULL, true},
        {"", "lse2", true},
        {"-mcpu=neoverse-v1", "cortex-a53", false},
        {"-mcpu=neoverse-v1 -march=armv8-a", NULL, false},
        {"-mcpu=apple-m1", "-lse2", false},
        {0},
    };
    assert_cases("aarch64-unknown-linux-gnu", "lse2", cases);
}

static void an_x86_command_implies_avx_as_it_does_for_the_compiler(void **state)
{
    static const FeatureCase cases[] = {
        {"-mcx16 -m64", NULL, false},
        {"-mavx2", NULL, true},
        {"-march=x86-64-v2", NULL, false},
        {"-march=x86-64-v3", NULL, true},
        {"-mno-avx -march=haswell", NULL, false},
        {"-mavx -mno-sse4.2", NULL, false},
        {"-mcpu=znver2", NULL, true},
        {0},
    };
    assert_cases("x86_64-unknown-linux-gnu", "avx", cases);
}

static void a_feature_that_the_user_mistypes_is_refused(void **state)
{
    const Target *target = target_find("aarch64", NULL);
    g_autoptr(GError) error = NULL;
    assert_true(features_check(target, "+lse, lse2,armv8.4-a+crc,cortex-a53", NULL));
    assert_false(features_check(target, "lse,avx", &error));
    assert_contains(error->message, "'avx' is no feature");
}

TEST_SUITE(features, cmocka_unit_test(an_aarch64_command_implies_lse2_as_it_does_for_the_compiler),
           cmocka_unit_test(an_x86_command_implies_avx_as_it_does_for_the_compiler),
           cmocka_unit_test(a_feature_that_the_user_mistypes_is_refused))
