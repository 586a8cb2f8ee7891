/* A module as a test: the functions P0, P1, ... are its threads, and its globals the locations. */
#include "base/limits.h"
#include "base/suggest.h"
#include "lang/llvm/directives.h"
#include "lang/llvm/importer.h"
#include "lang/llvm/llvm.h"

#include <string.h>

/* A string of this name holds directives, where comments cannot: in bitcode, or in C. */
#define DIRECTIVES_VARIABLE "litmus"

typedef struct {
    const IrModule *module;
    Program *program;
    /* By thread, a table from each name to its Observable. */
    GPtrArray *names;
    GError *error;
} Reader;

/* "P3", or that as C++ mangles it: "_Z2P3v". -1 for any other name. */
static int thread_number(const char *name)
{
    if (g_regex_match_simple("^(P(0|[1-9]\\d{0,5})|_Z\\dP(0|[1-9]\\d{0,5})v)$", name, 0, 0))
        return (int)g_ascii_strtoull(strchr(name, 'P') + 1, NULL, 10);
    return -1;
}

static bool read_thread(Reader *reader, const IrFunction *function)
{
    if (function->signature.parameter_count)
        return fail_at(&reader->error, ERROR_INPUT, function->position,
                       "a thread takes no parameters; make its locations global variables");
    Importer importer = {
        .module = reader->module,
        .program = reader->program,
        .thread = program_add_thread(reader->program, function->position, &reader->error),
        .names = g_hash_table_new(g_str_hash, g_str_equal),
    };
    g_ptr_array_add(reader->names, importer.names);
    return importer.thread && import_function(&importer, function, &reader->error);
}

static bool read_threads(Reader *reader)
{
    const IrFunction *threads[MAX_THREADS + 1] = {0};
    const IrFunction *last = NULL;
    int highest = -1;
    for (unsigned i = 0; i < ir_module_function_count(reader->module); i++) {
        const IrFunction *function = ir_module_function(reader->module, i);
        int number =
            strchr(function->signature.name, 'P') ? thread_number(function->signature.name) : -1;
        if (number < 0)
            continue;
        if (number <= MAX_THREADS && threads[number])
            return fail_at(&reader->error, ERROR_INPUT, function->position,
                           "two functions are thread P%d", number);
        threads[MIN(number, MAX_THREADS)] = function;
        last = number > highest ? function : last;
        highest = MAX(highest, number);
    }
    if (!last)
        return fail_at(&reader->error, ERROR_INPUT, (Position){reader->module->source, 0},
                       "a test defines its threads as @P0, @P1 and so on, and this module has "
                       "none; to judge how its functions are compiled, use 'fenceline gate'");
    for (int number = 0; number <= MIN(highest, MAX_THREADS); number++) {
        if (!threads[number])
            return fail_at(&reader->error, ERROR_INPUT, last->position,
                           "there is a thread P%d, but no P%d", highest, number);
        if (!read_thread(reader, threads[number]))
            return false;
    }
    return true;
}

/* They would give the locations other initial values than their initialisers do. */
static bool refuse_constructors(Reader *reader)
{
    LLVMValueRef list = LLVMGetNamedGlobal(reader->module->llvm, "llvm.global_ctors");
    return !list || !member_count(LLVMGlobalGetValueType(list)) ||
           fail_in(&reader->error, ERROR_UNSUPPORTED, reader->module->source->path,
                   "global constructors are not supported; give each variable a constant "
                   "initial value");
}

static bool find_register(void *context, Thread *thread, const char *name, Observable *observable)
{
    Reader *reader = context;
    GHashTable *names = reader->names->pdata[thread->index];
    const Observable *found = g_hash_table_lookup(names, name);
    if (!found) {
        g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(names, NULL);
        g_autofree char *hint = suggest_nearest(name, known);
        bool is_numbered = g_hash_table_contains(names, "1") || g_hash_table_contains(names, "2");
        return fail_at(&reader->error, ERROR_INPUT, observable->position, "P%u has no value %%%s%s",
                       thread->index, name,
                       is_numbered ? "; clang keeps names under -fno-discard-value-names" : hint);
    }
    if (!found->value)
        return fail_at(&reader->error, ERROR_INPUT, observable->position,
                       "%%%s is not a single number or pointer; name a part that is extracted "
                       "from it",
                       name);
    observable->value = found->value;
    observable->format = found->format;
    observable->may_be_pointer = found->may_be_pointer;
    return true;
}

static bool observe_global(Reader *reader, LLVMValueRef global, Observable *observable)
{
    g_autoptr(Arena) arena = arena_new();
    Thread *scratch = thread_new(arena, 0);
    Importer importer = {reader->module, reader->program, scratch,
                         .position = observable->position};
    observable->object = import_global(&importer, global);
    thread_free(scratch);
    ScalarType scalar;
    if (importer.error)
        g_propagate_error(&reader->error, importer.error);
    else if (first_scalar_of(reader->module, LLVMGlobalGetValueType(global), &scalar))
        describe_scalar(scalar, observable);
    return !reader->error;
}

/* A name in IR may have dots, so "s.next" arrives as one name. */
static bool find_member(Reader *reader, const char *name, Observable *observable)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *stem = g_strndup(name, (size_t)(dot - name));
        LLVMValueRef global = LLVMGetNamedGlobal(reader->module->llvm, stem);
        if (!global || !observe_global(reader, global, observable))
            continue;
        for (unsigned i = 0; i < observable->object->member_count; i++) {
            if (g_strcmp0(observable->object->members[i].path, dot) == 0) {
                observable->offset = observable->object->members[i].offset;
                observable_select_part(observable);
                return true;
            }
        }
    }
    return false;
}

static bool find_location(void *context, const char *name, Observable *observable)
{
    Reader *reader = context;
    LLVMValueRef global = LLVMGetNamedGlobal(reader->module->llvm, name);
    if (global)
        return observe_global(reader, global, observable);
    if (find_member(reader, name, observable))
        return true;
    observable->object = program_find_object(reader->program, name);
    return observable->object && !observable->object->is_private;
}

/* A module that asks nothing, as a compiler writes it, would otherwise have one empty state. */
static bool observe_all_variables(Reader *reader)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(reader->module->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        const Object *object = program_find_object(reader->program, value_name(global));
        if (!object || LLVMIsGlobalConstant(global) || member_count(LLVMGlobalGetValueType(global)))
            continue;
        Observable observable = {object->name, {reader->module->source}, .is_shown = true};
        if (!observe_global(reader, global, &observable))
            return false;
        program_observe(reader->program, &observable);
    }
    return true;
}

/* The module's text, with the lines of that string after it as comments; or NULL. */
static Source *with_embedded_directives(const IrModule *module)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(module->llvm, DIRECTIVES_VARIABLE);
    LLVMValueRef string = variable ? LLVMGetInitializer(variable) : NULL;
    if (!string || !LLVMIsAConstantDataArray(string) || !LLVMIsConstantString(string))
        return NULL;
    size_t length = 0;
    const char *bytes = LLVMGetAsString(string, &length);
    g_autofree char *directives = g_strndup(bytes, length);
    g_auto(GStrv) lines = g_strsplit_set(directives, "\r\n", -1);
    g_autofree char *comments = g_strjoinv("\n; ", lines);
    g_autofree char *text = g_strconcat(module->source->text, "\n; ", comments, "\n", NULL);
    return source_from_text(module->source->path, text);
}

static const char *file_stem(Arena *arena, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    return arena_strndup(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

Program *ir_test_read(const Source *source, const IrOptions *options, GError **error)
{
    g_autoptr(IrModule) module = ir_module_read(source, options, error);
    g_autoptr(Source) extended = module ? with_embedded_directives(module) : NULL;
    if (extended) {
        ir_module_free(module);
        module = ir_module_read(extended, options, error);
    }
    if (!module)
        return NULL;
    g_autoptr(Program) program = program_new(module->source, &source_vocabulary);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    Reader reader = {module, program, names};
    NameResolver resolver = {find_register, find_location, &reader};
    program->is_big_endian = LLVMByteOrder(module->layout) == LLVMBigEndian;
    program->name = file_stem(program->arena, source->path);
    if (!directives_read_numbering(module->outline, &module->options.numbering, &reader.error) ||
        !read_threads(&reader) || !refuse_constructors(&reader) ||
        !directives_read(module->outline, program, &resolver, &reader.error) ||
        (!program->condition && !program->observables->len && !observe_all_variables(&reader))) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    question_finish(program);
    return g_steal_pointer(&program);
}

static Program *read_with_defaults(const Source *source, GError **error)
{
    return ir_test_read(source, NULL, error);
}

const Dialect llvm_dialect = {
    .name = "LLVM IR",
    .models = (const char *const[]){"llvm", "rc11", "c11", "cpp20", "sc", "opencl", "hsa", "ptx",
                                    "ptx-6.0", NULL},
    .read = read_with_defaults,
};
