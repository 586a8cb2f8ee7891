#include "lowering.h"

Bench *bench_new(const char *target, JudgeOptions options)
{
    g_autoptr(GError) error = NULL;
    Bench *bench = g_new0(Bench, 1);
    options.target = target_find(target, &error);
    assert_no_error(error);
    options.unroll = options.unroll ? options.unroll : 2;
    options.timeout_seconds = options.timeout_seconds > 0 ? options.timeout_seconds : 1000;
    bench->options = options;
    bench->models = model_library_new(NULL);
    bench->judge = judge_new(&options, bench->models, &error);
    assert_no_error(error);
    return bench;
}

static void forget_subject(Bench *bench)
{
    g_clear_pointer(&bench->lowered, lowered_free);
    g_clear_pointer(&bench->module, ir_module_free);
}

void bench_free(Bench *bench)
{
    forget_subject(bench);
    judge_free(bench->judge);
    model_library_free(bench->models);
    g_free(bench);
}

Judgement *bench_judge(Bench *bench, const char *ir, const char *output, bool is_inline)
{
    const Target *target = bench->options.target;
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_from_text("f.ll", ir);
    g_autoptr(Source) compiled = source_from_text("f.s", output);
    forget_subject(bench);
    bench->module =
        ir_module_read(source, &(IrOptions){.data_layout = target->data_layout}, &error);
    assert_no_error(error);
    bench->lowered = lowered_open(target, &bench->options.target_options, compiled, &error);
    assert_no_error(error);
    bench->subject = (Subject){bench->module, ir_module_function(bench->module, 0), bench->lowered,
                               .is_inline = is_inline};
    return judge_function(bench->judge, &bench->subject);
}
