#include "parsers.h"

#include "check/test.h"
#include "cli/configuration.h"
#include "gate/driver/baseline.h"
#include "gate/driver/database.h"
#include "gate/driver/object/object.h"
#include "lang/llvm/bytecode/compile.h"
#include "lang/target.h"
#include "report/verify/shards.h"

#include <string.h>

enum { UNROLL = 2, MAX_PARAMETERS = 3, DISASSEMBLER_SECONDS = 10 };

/* A parser may leave behind what only the next stage trips over, so this builds the graph too. */
static bool read_test_with(const Source *source, const TestOptions *options, GError **error)
{
    g_autoptr(Test) test = test_with_options(source, options, error);
    if (!test)
        return false;
    g_autoptr(Graph) graph = graph_build(test->program, &(GraphOptions){UNROLL}, error);
    return graph != NULL;
}

static bool read_test(const Source *source, GError **error)
{
    return read_test_with(source, NULL, error);
}

/* A macro's body is parsed only when a test calls it. */
static bool read_macros(const Source *source, GError **error)
{
    g_autoptr(Macros) macros = macros_read(source, source->length % 2, error);
    g_autoptr(Source) test = source_from_text(
        "caller", "C t\n{}\nP0(int *x, int *y) { put(x, 1); fence(); int r0 = get(y); }\n"
                  "P1(int *x, int *y, spinlock_t *l) { int r0 = update(y, 1, 2); locked(l, x); }\n"
                  "exists (0:r0=0 /\\ 1:r0=0)\n");
    return macros && read_test_with(test, &(TestOptions){.kernel = {macros, true}}, error);
}

/* The module is fixed, since LLVM's own parser is not ours to test. */
static bool read_directives(const Source *source, GError **error)
{
    g_autoptr(GString) text = g_string_new("; ");
    g_string_append(text, source->text);
    g_string_replace(text, "\n", "\n; ", 0);
    g_string_append(text, "\n@x = global i32 0\n@y = global [2 x float] zeroinitializer\n"
                          "define void @P0() {\n  %r0 = load i32, ptr @x\n  ret void\n}\n"
                          "define void @P1() {\n  %r0 = load float, ptr @y\n"
                          "  %1 = icmp eq ptr @x, @y\n  ret void\n}\n");
    g_autoptr(Source) module = source_from_text(source->path, text->str);
    return read_test(module, error);
}

/* Keeps a mutated path after `keyword` from reading the machine's files. */
static bool stays_in_folder(const Source *source, const char *keyword, GError **error)
{
    const char *found = strstr(source->text, keyword);
    return !found || !strchr(found, '/') ||
           fail_in(error, ERROR_UNSUPPORTED, source->path, "a path may leave the folder");
}

static bool read_model(const Source *source, const Vocabulary *vocabulary, GError **error)
{
    if (!stays_in_folder(source, "include", error))
        return false;
    g_autoptr(ModelLibrary) library = model_library_new(NULL);
    model_library_add(library, "fuzzed.cat", source->text);
    return model_library_get(library, "fuzzed.cat", vocabulary, error) != NULL;
}

static bool read_cat(const Source *source, GError **error)
{
    return read_model(source, &source_vocabulary, error);
}

/* A bell file is cat that is read before the model, so one text can hold both. */
static bool read_bell(const Source *source, GError **error)
{
    return read_model(source, &linux_vocabulary, error);
}

static bool read_configuration(const Source *source, GError **error)
{
    Configuration configuration = {0};
    bool is_read =
        stays_in_folder(source, "", error) && configuration_read(&configuration, source, error);
    configuration_clear(&configuration);
    return is_read;
}

/* An escape could spell the '@' before a response file, which may be any of the machine's. */
static bool read_database(const Source *source, GError **error)
{
    if (strstr(source->text, "\\u") || strchr(source->text, '@'))
        return fail_in(error, ERROR_UNSUPPORTED, source->path, "it may name a response file");
    g_autoptr(GArray) entries = database_read(source, error);
    return entries != NULL;
}

static bool read_kernel(const Source *source, GError **error)
{
    LaunchRequest request = {{.groups = {2, 1, 1}, .threads = {2, 1, 1}}};
    g_autoptr(Bytecode) code = ptx_compile_kernel(source, &request, error);
    return code != NULL;
}

static bool read_shards(const Source *source, GError **error)
{
    json_auto_t *programs = json_object();
    if (!shards_read(source, programs, error))
        return false;
    for (void *entry = json_object_iter(programs); entry;
         entry = json_object_iter_next(programs, entry)) {
        g_auto(JoinedShards) joined = {0};
        if (!shards_join(json_object_iter_value(entry), &joined, error))
            return false;
    }
    return true;
}

static bool read_baseline(const Source *source, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_read(source, error);
    return baseline != NULL;
}

/* A function of a pointer and some values, all of one type. */
typedef struct {
    unsigned parameter_count;
    ScalarType value;
    bool returns;
    CallingConvention convention;
} Shape;

static bool lift_as(const Lowered *lowered, const Shape *shape, GError **error)
{
    g_autoptr(Program) program = program_new(lowered->source, lowered->target->vocabulary);
    Thread *thread = program_add_thread(program, (Position){0}, error);
    const AddressSpace *space = target_space_of(lowered->target, MEMORY_GLOBAL);
    PassedType pointer = {SHAPE_SCALAR, 1, {{SCALAR_POINTER, space->pointer_width, space->number}}};
    PassedType value = {SHAPE_SCALAR, 1, {shape->value}};
    const PassedType parameters[MAX_PARAMETERS] = {pointer, value, value};
    const Expr *arguments[MAX_PARAMETERS];
    for (unsigned i = 0; i < MAX_PARAMETERS; i++)
        arguments[i] = thread_temporary(thread, parameters[i].parts[0].width);
    Signature signature = {"f", shape->convention, shape->parameter_count, parameters,
                           shape->returns ? value : (PassedType){SHAPE_VOID}};
    g_auto(Call) call = {program, thread, &signature, arguments, .triple = "", .abi = ""};
    return lowered->target->lift(lowered->file, &call, error);
}

static bool read_output(const Target *target, const Source *source, GError **error)
{
    static const Shape shapes[] = {
        {0, {SCALAR_INTEGER, 32}},
        {1, {SCALAR_INTEGER, 32}, true},
        {2, {SCALAR_INTEGER, 32}},
        {2, {SCALAR_INTEGER, 8}, true},
        {2, {SCALAR_INTEGER, 32}, true},
        {2, {SCALAR_FLOAT, 32}, true},
        {3, {SCALAR_INTEGER, 32}, true},
        {3, {SCALAR_INTEGER, 64}, true},
        {2, {SCALAR_INTEGER, 32}, false, CONVENTION_KERNEL},
    };
    target_detect(NULL, source, NULL);
    g_autoptr(Lowered) lowered = lowered_open(target, NULL, source, error);
    if (!lowered)
        return false;
    g_free(target->function_text(lowered->file, "f"));
    bool is_lifted = false;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_clear_error(error);
        bool succeeds = lift_as(lowered, &shapes[i], error);
        g_assert(succeeds == !*error);
        is_lifted |= succeeds;
    }
    if (is_lifted)
        g_clear_error(error);
    return is_lifted;
}

static bool read_object(const Source *source, GError **error)
{
    ObjectFacts facts;
    g_autoptr(Source) text = object_disassemble(source, DISASSEMBLER_SECONDS, &facts, error);
    return text && read_output(target_detect(facts.triple, NULL, NULL), text, error);
}

static bool read_with(const char *parser, const Source *source, GError **error)
{
    static const struct {
        const char *name;
        bool (*read)(const Source *source, GError **error);
    } parsers[] = {{"test", read_test},          {"directives", read_directives},
                   {"macros", read_macros},      {"cat", read_cat},
                   {"bell", read_bell},          {"kernel", read_kernel},
                   {"shards", read_shards},      {"baseline", read_baseline},
                   {"conf", read_configuration}, {"database", read_database},
                   {"object", read_object}};
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        if (g_str_equal(parser, parsers[i].name))
            return parsers[i].read(source, error);
    }
    const Target *target = target_find(parser, error);
    if (!target)
        g_error("%s", (*error)->message);
    return read_output(target, source, error);
}

bool parser_accepts(const char *parser, const Source *source)
{
    g_autoptr(GError) error = NULL;
    bool is_accepted = read_with(parser, source, &error);
    g_assert(is_accepted == !error);
    if (error && (error->code == ERROR_INTERNAL || !strstr(error->message, ": error: ")))
        g_error("%s", error->message);
    return is_accepted;
}
