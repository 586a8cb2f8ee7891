/* Files as people save them give the same answer as clean ones. */
#include "support.h"

#include "lang/target.h"

/* Each is a regular expression and its replacement. */
static const char *const habits[][2] = {
    {"\n", "\r\n"},    {"\n", "\r"},   {"\\A", "\xEF\xBB\xBF"}, {"\\A", "\n\n"},
    {"\n", " \t\n"},   {"\n", "\n\n"}, {"\n+\\z", ""},          {"\t", "    "},
    {"(?m)^ +", "\t"}, {", ", ",\t"},  {"\n", "\n  "},
};

static char *saved_with(const char *text, size_t habit)
{
    g_autoptr(GRegex) regex = g_regex_new(habits[habit][0], G_REGEX_NEWLINE_LF, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, habits[habit][1], 0, NULL);
}

static char *read_project_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(SOURCE_ROOT, folder, name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* The caller frees the array. Its first text is clean, and its last has accents in a comment, in
 * UTF-8 and in Latin-1. */
static GPtrArray *all_variants(const char *text, const char *open_comment, const char *close)
{
    GPtrArray *variants = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(variants, g_strdup(text));
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
        g_ptr_array_add(variants, saved_with(text, i));
    g_autofree char *comment = g_strconcat(open_comment, " caf\xC3\xA9 caf\xE9 ", close, NULL);
    g_ptr_array_add(variants, g_strconcat(comment, "\n", text, comment, NULL));
    return variants;
}

static void assert_same_log(const char *text, bool is_ir)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) variants = all_variants(text, is_ir ? ";" : "(*", is_ir ? "" : "*)");
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < variants->len; i++) {
        g_autofree char *name = g_strdup_printf("my tests/%u/d\xC3\xA9j\xC3\xA0 vu.txt", i);
        scratch_write(scratch, name, variants->pdata[i]);
        g_string_append_printf(names, " '%s'", name);
    }
    g_autoptr(Run) run = run_fenceline(scratch->path, "check%s", names->str);
    if (run->status != 0)
        fail_msg("%s", run->err);
    size_t length = strlen(run->out) / variants->len;
    assert_contains(run->out, "Observation");
    for (unsigned i = 1; i < variants->len; i++)
        assert_memory_equal(run->out, run->out + i * length, length);
}

static void a_test_reads_the_same_in_every_dialect(void **state)
{
    g_autoptr(GDir) folders = g_dir_open(SOURCE_ROOT "/litmus", 0, NULL);
    unsigned count = 0;
    for (const char *folder; (folder = g_dir_read_name(folders));) {
        g_autofree char *relative = g_build_filename("litmus", folder, NULL);
        g_autofree char *path = g_build_filename(SOURCE_ROOT, relative, NULL);
        g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
        const char *first = NULL;
        g_autoptr(GStringChunk) names = g_string_chunk_new(1);
        for (const char *name; files && (name = g_dir_read_name(files));) {
            bool is_test = g_str_has_suffix(name, ".litmus") || g_str_has_suffix(name, ".ll");
            if (is_test && (!first || strcmp(name, first) < 0))
                first = g_string_chunk_insert(names, name);
        }
        if (!first)
            continue;
        g_autofree char *text = read_project_file(relative, first);
        assert_same_log(text, g_str_has_suffix(first, ".ll"));
        count++;
    }
    assert_true(count >= 9);
    assert_same_log("C t\n#include <stdatomic.h>\n#define N 3 // three\nint x = N;\n"
                    "P0() {\n\tint r = x; // read\n}\nforall (0:r = 3)\n",
                    false);
}

static void a_model_reads_the_same(void **state)
{
    g_autofree char *test = read_project_file("litmus/c", "MP+race.litmus");
    g_autofree char *clean = check_text(test, "rc11");
    g_autofree char *model = read_project_file("models", "rc11.cat");
    g_autoptr(GPtrArray) variants = all_variants(model, "(*", "*)");
    g_autoptr(Scratch) scratch = scratch_new();
    assert_contains(clean, "Sometimes race");
    for (unsigned i = 0; i < variants->len; i++) {
        g_autofree char *name = g_strdup_printf("my model %u.cat", i);
        g_autofree char *path = g_build_filename(scratch->path, name, NULL);
        scratch_write(scratch, name, variants->pdata[i]);
        g_autofree char *said = check_text(test, path);
        assert_string_equal(said, clean);
    }
}

static Program *lift_exchange(const Target *target, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_from_text("output", text);
    g_autoptr(Lowered) lowered = lowered_open(target, NULL, source, &error);
    assert_no_error(error);
    const AddressSpace *space = target_space_of(target, MEMORY_GLOBAL);
    const PassedType parameters[] = {
        {SHAPE_SCALAR, 1, {{SCALAR_POINTER, space->pointer_width, space->number}}},
        {SHAPE_SCALAR, 1, {{SCALAR_INTEGER, 32}}}};
    Program *program = program_new(source, target->vocabulary);
    Thread *thread = program_add_thread(program, (Position){0}, NULL);
    const Expr *arguments[] = {thread_temporary(thread, space->pointer_width),
                               thread_temporary(thread, 32)};
    g_auto(Call) call = {
        program,   thread,       &(Signature){"f", CONVENTION_C, 2, parameters, parameters[1]},
        arguments, .triple = "", .abi = ""};
    target->lift(lowered->file, &call, &error);
    assert_no_error(error);
    return program;
}

static void assembly_lifts_the_same_on_every_target(void **state)
{
    for (const Target *const *target = target_all(); *target; target++) {
        const Operation exchange = {OPERATION_EXCHANGE,
                                    (*target)->lacks_seq_cst ? ORDER_ACQ_REL : ORDER_SEQ_CST,
                                    SCOPE_SYSTEM, MEMORY_GLOBAL, 4};
        if (!(*target)->reference)
            continue;
        g_autofree char *text = (*target)->reference(*target, &(TargetOptions){0}, &exchange, "f");
        g_autoptr(Program) clean = lift_exchange(*target, text);
        assert_true(program_thread(clean, 0)->instructions->len > 0);
        bool has_semicolons =
            g_str_has_prefix((*target)->name, "gfx") || g_str_has_prefix((*target)->name, "spirv");
        g_autoptr(GPtrArray) variants =
            all_variants(text, has_semicolons ? ";" : "/*", has_semicolons ? "" : "*/");
        for (unsigned i = 0; i < variants->len; i++) {
            g_autoptr(Program) saved = lift_exchange(*target, variants->pdata[i]);
            assert_true(thread_same_code(program_thread(clean, 0), program_thread(saved, 0)));
        }
    }
}

static void utf16_is_refused_by_name(void **state)
{
    static const char bytes[] = "\xFF\xFE"
                                "C\0 \0t\0\n\0";
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch->path, "t.litmus", NULL);
    assert_true(g_file_set_contents(path, bytes, sizeof bytes - 1, NULL));
    g_autoptr(Run) run = run_fenceline(scratch->path, "check t.litmus");
    assert_int_equal(run->status, 2);
    assert_contains(run->err, "UTF-16");
}

TEST_SUITE(saved, cmocka_unit_test(a_test_reads_the_same_in_every_dialect),
           cmocka_unit_test(a_model_reads_the_same),
           cmocka_unit_test(assembly_lifts_the_same_on_every_target),
           cmocka_unit_test(utf16_is_refused_by_name))
