/* A kernel's arguments, its place in the grid, and the code that starts its threads. */
#include "lang/llvm/bytecode/device.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "program/arithmetic.h"

#include <errno.h>
#include <string.h>

enum { NVIDIA_WARP = 32, AMD_WAVEFRONT = 64 };

static const DebugType plain_word = {DEBUG_SIGNED, sizeof(int32_t)};

bool launch_choose_kernel(const LaunchRequest *request, const char *path, const GPtrArray *names,
                          unsigned *index, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    unsigned matches = 0;
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        size_t length = request->kernel ? strlen(request->kernel) : 0;
        g_string_append_printf(all, "%s%s", i ? ", " : "", name);
        if (!request->kernel ||
            (g_str_has_prefix(name, request->kernel) && strchr("<(", name[length]))) {
            matches++;
            *index = i;
        }
    }
    if (matches == 1)
        return true;
    if (!names->len)
        return fail_in(error, ERROR_INPUT, path,
                       "it defines no kernel, so --grid has nothing to run");
    return fail_in(error, ERROR_INPUT, path, "--kernel must name one of its kernels: %s", all->str);
}

void launch_begin(Linker *linker, const LaunchRequest *request, const char *path,
                  KernelLanguage language, unsigned declared_cluster)
{
    Launch *launch = linker->code->launch = ARENA_NEW(linker->code->arena, Launch, 1);
    linker->request = request;
    *launch = request->launch;
    launch->language = language;
    launch->widest_barrier = SCOPE_WORKGROUP;
    launch->wavefront_threads = language == KERNEL_HIP ? AMD_WAVEFRONT : NVIDIA_WARP;
    if (!launch->cluster_groups)
        launch->cluster_groups = MAX(declared_cluster, 1);
    if (launch->groups[0] % launch->cluster_groups)
        fail_in(&linker->error, ERROR_INPUT, path,
                "the groups along x must make whole clusters of %u", launch->cluster_groups);
}

static bool read_number(const char *text, unsigned width, bool is_float, Bits *bits)
{
    char *end = NULL;
    errno = 0;
    if (is_float) {
        *bits = float_to_bits(g_ascii_strtod(text, &end), width);
    } else if (*text == '-') {
        int64_t number = g_ascii_strtoll(text, &end, 0);
        *bits = (Bits)(SignedBits)number & width_mask(width);
        errno |= signed_bits(*bits, width) != number;
    } else {
        *bits = g_ascii_strtoull(text, &end, 0);
        errno |= *bits > width_mask(width);
    }
    return end != text && !*end && !errno;
}

static Bits read_element(Linker *linker, const KernelParameter *parameter, char *text,
                         unsigned width, bool is_float)
{
    Bits bits = 0;
    if (!read_number(g_strstrip(text), width, is_float, &bits))
        fail_in(&linker->error, ERROR_INPUT, NULL, "--arg %s takes %s of %u bits, not '%s'",
                parameter->name, is_float ? "floats" : "integers", width, text);
    return bits;
}

static DebugVariable array_of(Arena *arena, const char *name, const DebugType *element,
                              uint64_t bytes)
{
    DebugType *array = ARENA_NEW(arena, DebugType, 1);
    *array = (DebugType){DEBUG_ARRAY, bytes, element && element->bytes ? element : &plain_word};
    return (DebugVariable){arena_strdup(arena, name), array};
}

/* What is not an array of scalars is filled with words of 32 bits. */
static GByteArray *read_contents(Linker *linker, const KernelParameter *parameter,
                                 const char *contents)
{
    const DebugType *type = parameter->element;
    bool is_scalar =
        type && type->bytes && type->bytes <= sizeof(uint64_t) && type->kind < DEBUG_STRUCT;
    unsigned each = is_scalar ? (unsigned)type->bytes : sizeof(int32_t);
    g_auto(GStrv) texts = g_strsplit(contents, ",", -1);
    unsigned count = g_strv_length(texts);
    count -= count > 1 && !*texts[count - 1];
    if (!count)
        fail_in(&linker->error, ERROR_INPUT, NULL, "--arg %s needs at least one number",
                parameter->name);
    GByteArray *bytes = g_byte_array_new();
    for (unsigned i = 0; i < count; i++) {
        Bits bits =
            read_element(linker, parameter, texts[i], 8 * each,
                         is_scalar ? type->kind == DEBUG_FLOAT : strchr(contents, '.') != NULL);
        for (unsigned byte = 0; byte < each; byte++)
            g_byte_array_append(bytes, &(uint8_t){(uint8_t)(bits >> 8 * byte)}, 1);
    }
    return bytes;
}

static void set_contents(Linker *linker, CodeGlobal *global, const GByteArray *bytes)
{
    if (bytes->len > global->bytes)
        fail_in(&linker->error, ERROR_INPUT, NULL, "--arg gives '%s' more than it holds",
                global->variable.name);
    else if (bytes->len)
        global->initial =
            memcpy(ARENA_NEW(linker->code->arena, uint8_t, global->bytes), bytes->data, bytes->len);
    global->is_unset = false;
}

static uint64_t add_buffer(Linker *linker, const KernelParameter *parameter, const char *contents)
{
    g_autoptr(GByteArray) bytes = contents ? read_contents(linker, parameter, contents) : NULL;
    CodeGlobal *buffer =
        linker_add_global(linker, bytes ? bytes->len : MAX_BUFFER_BYTES, BUFFER_ALIGNMENT);
    buffer->variable =
        array_of(linker->code->arena, parameter->name, parameter->element, buffer->bytes);
    if (bytes)
        set_contents(linker, buffer, bytes);
    return buffer->address;
}

static CodeGlobal *add_shared(Linker *linker, DebugVariable variable)
{
    unsigned bytes =
        linker->request->shared_bytes ? linker->request->shared_bytes : MAX_DYNAMIC_SHARED_BYTES;
    CodeGlobal *global = linker_add_global(linker, bytes, BUFFER_ALIGNMENT);
    global->variable = variable;
    global->is_local = true;
    return global;
}

CodeGlobal *launch_dynamic_shared(Linker *linker, DebugVariable variable)
{
    if (!linker->dynamic_shared)
        linker->dynamic_shared = add_shared(
            linker,
            variable.type ? variable : array_of(linker->code->arena, variable.name, NULL, 0));
    return linker->dynamic_shared;
}

static Bits argument_for(Linker *linker, const char *path, const KernelParameter *parameter,
                         const char *text)
{
    if (parameter->kind == PASSED_LOCAL_POINTER) {
        if (text)
            fail_in(&linker->error, ERROR_INPUT, path,
                    "'%s' points to local memory, which takes no contents; --shared-bytes gives "
                    "its size",
                    parameter->name);
        return add_shared(linker,
                          array_of(linker->code->arena, parameter->name, parameter->element, 0))
            ->address;
    }
    if (parameter->kind == PASSED_GLOBAL_POINTER ||
        (parameter->kind == PASSED_WORD && (!text || strchr(text, ','))))
        return add_buffer(linker, parameter, text);
    if (!text && !linker->unset_parameter)
        linker->unset_parameter = parameter->name;
    if (!text)
        return 0;
    g_autofree char *copy = g_strdup(text);
    return read_element(linker, parameter, copy, parameter->width, parameter->kind == PASSED_FLOAT);
}

/* A parameter goes by its name, or by its place from 0. */
static bool find_parameter(const Linker *linker, const char *name, guint64 *index)
{
    const char **names = linker->parameter_names;
    for (*index = 0; names[*index]; ++*index) {
        if (g_str_equal(names[*index], name))
            return true;
    }
    return *index && g_ascii_string_to_unsigned(name, 10, 0, *index - 1, index, NULL);
}

static void match_arguments(Linker *linker, const KernelParameter *parameters, unsigned count,
                            const char **texts)
{
    linker->parameter_names = ARENA_NEW(linker->code->arena, const char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        linker->parameter_names[i] = parameters[i].name;
    for (const char *const *argument = linker->request->arguments; argument && *argument;
         argument++) {
        g_autofree char *name = g_strndup(*argument, strcspn(*argument, "="));
        guint64 index = 0;
        if (!strchr(*argument, '='))
            fail_in(&linker->error, ERROR_INPUT, NULL, "--arg takes NAME=VALUE, not '%s'",
                    *argument);
        else if (!find_parameter(linker, name, &index))
            continue;
        else if (texts[index])
            fail_in(&linker->error, ERROR_INPUT, NULL, "--arg gives '%s' twice", name);
        else
            texts[index] = *argument + strlen(name) + 1;
    }
}

/* An argument that names no parameter gives a variable the value that the host would. */
static void set_variable(Linker *linker, const char *path, const char *argument)
{
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    guint64 index = 0;
    if (find_parameter(linker, name, &index))
        return;
    for (unsigned i = 0; i < linker->code->globals->len; i++) {
        CodeGlobal *global = linker->code->globals->pdata[i];
        if (global->is_local || g_strcmp0(global->variable.name, name) != 0)
            continue;
        KernelParameter variable = {name, .element = global->variable.type};
        while (variable.element && variable.element->kind == DEBUG_ARRAY)
            variable.element = variable.element->element;
        g_autoptr(GByteArray) bytes = read_contents(linker, &variable, argument + strlen(name) + 1);
        set_contents(linker, global, bytes);
        return;
    }
    g_autofree char *hint = suggest_nearest(name, linker->parameter_names);
    fail_in(&linker->error, ERROR_INPUT, path,
            "the kernel has no parameter '%s', and uses no such variable%s", name, hint);
}

/* Under occupancy-bound execution a cluster that starts is fair, so a hang is one of some clusters
 * while the rest never start. */
static const CodeFunction *compile_starter(Linker *linker)
{
    const Launch *launch = linker->code->launch;
    Compiler compiler =
        compiler_begin(linker, linker->program, linker_add_function(linker, "_start"));
    CodeOperand zero = code_constant(&compiler, 0);
    uint32_t handle = code_temporaries(&compiler, 1), is_left_out = code_temporaries(&compiler, 1);
    for (unsigned index = 0; index < launch_range(launch, 0, SCOPE_AGENT).count; index++) {
        if (launch_range(launch, index, SCOPE_CLUSTER).first == index)
            code_result(
                &compiler,
                code_emit(&compiler, CODE_CHOOSE,
                          code_constant(&compiler, launch->scheduler == SCHEDULER_OBE ? 2 : 1),
                          CODE_NONE, CODE_NONE),
                is_left_out, 1);
        code_result(&compiler,
                    code_emit(&compiler, CODE_NEW_THREAD, CODE_NONE, CODE_NONE, CODE_NONE), handle,
                    POINTER_WIDTH);
        code_emit(&compiler, CODE_BRANCH, is_left_out, CODE_NONE, CODE_NONE);
        code_emit(&compiler, CODE_SPAWN, handle, zero, zero);
        code_land(&compiler, compiler.ops->len - 2);
    }
    code_emit(&compiler, CODE_END_THREAD, zero, CODE_NONE, CODE_NONE);
    compiler_finish(&compiler);
    return compiler.function;
}

void launch_compile(Linker *linker, const char *path, uint64_t kernel,
                    const KernelParameter *parameters, unsigned count)
{
    g_autofree const char **texts = g_new0(const char *, count + 1);
    g_autofree CodeOperand *arguments = g_new(CodeOperand, count + 1);
    match_arguments(linker, parameters, count, texts);
    Compiler compiler =
        compiler_begin(linker, linker->program, linker_add_function(linker, "start"));
    compiler.function->parameter_count = compiler.function->register_count = 2;
    for (unsigned i = 0; i < count; i++)
        arguments[i] =
            code_constant(&compiler, argument_for(linker, path, &parameters[i], texts[i]));
    code_call(&compiler, code_constant(&compiler, kernel), arguments, count, CODE_NONE, 0);
    code_emit(&compiler, CODE_END_THREAD, code_constant(&compiler, 0), CODE_NONE, CODE_NONE);
    compiler_finish(&compiler);
    linker->code->thread_entry = compiler.function;
}

void launch_finish(Linker *linker, const char *path)
{
    Bytecode *code = linker->code;
    for (const char *const *argument = linker->request->arguments; argument && *argument;
         argument++)
        set_variable(linker, path, *argument);
    if (linker->unset_parameter)
        fail_in(&linker->error, ERROR_INPUT, path,
                "the parameter '%s' needs a value: give --arg %s=VALUE", linker->unset_parameter,
                linker->unset_parameter);
    mark_barrier_loops(code);
    code->process_entry = compile_starter(linker);
    unsigned groups = launch_group_count(code->launch);
    for (unsigned i = 0, count = code->globals->len; i < count; i++) {
        CodeGlobal *window = code->globals->pdata[i];
        const CodeGlobal **copies =
            window->is_local ? ARENA_NEW(code->arena, const CodeGlobal *, groups) : NULL;
        for (unsigned group = 0; copies && group < groups; group++) {
            CodeGlobal *copy = linker_add_global(linker, window->bytes, window->alignment);
            copy->variable = window->variable;
            copy->is_local = true;
            copy->window = window;
            copy->group = group;
            copies[group] = copy;
        }
        window->copies = copies;
    }
    if (linker->next_address >> GLOBAL_ADDRESS_BITS)
        fail_in(&linker->error, ERROR_LIMIT, NULL,
                "the kernel's buffers and shared memory take too much space for so many groups");
}

typedef enum {
    VALUE_THREAD,
    VALUE_THREADS,
    VALUE_GROUP,
    VALUE_GROUPS,
    VALUE_GLOBAL,
    VALUE_GLOBALS,
    VALUE_CLUSTER,
    VALUE_CLUSTERS,
    VALUE_RANK,
    VALUE_RANKS,
    VALUE_ZERO,
    VALUE_LINEAR,
    VALUE_GLOBAL_LINEAR,
    VALUE_LANE,
    VALUE_WAVEFRONT,
    VALUE_WAVEFRONTS,
    VALUE_WAVEFRONT_SIZE,
    VALUE_OWN_WAVEFRONT_SIZE,
    VALUE_DIMENSIONS,
    VALUE_COUNT,
} GridValue;

static const char *const *const value_names[VALUE_COUNT] = {
#define NAMES(...)                                                                                 \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
    [VALUE_THREAD] = NAMES("tid", "workitem.id", "LocalInvocationId"),
    [VALUE_THREADS] = NAMES("ntid", "WorkgroupSize", "EnqueuedWorkgroupSize"),
    [VALUE_GROUP] = NAMES("ctaid", "workgroup.id", "WorkgroupId"),
    [VALUE_GROUPS] = NAMES("nctaid", "NumWorkgroups"),
    [VALUE_GLOBAL] = NAMES("GlobalInvocationId"),
    [VALUE_GLOBALS] = NAMES("GlobalSize"),
    [VALUE_CLUSTER] = NAMES("clusterid"),
    [VALUE_CLUSTERS] = NAMES("nclusterid"),
    [VALUE_RANK] = NAMES("cluster_ctaid", "cluster_ctarank"),
    [VALUE_RANKS] = NAMES("cluster_nctaid", "cluster_nctarank"),
    [VALUE_ZERO] = NAMES("GlobalOffset"),
    [VALUE_LINEAR] = NAMES("LocalInvocationIndex"),
    [VALUE_GLOBAL_LINEAR] = NAMES("GlobalLinearId"),
    [VALUE_LANE] = NAMES("laneid", "SubgroupLocalInvocationId"),
    [VALUE_WAVEFRONT] = NAMES("SubgroupId"),
    [VALUE_WAVEFRONTS] = NAMES("NumSubgroups"),
    [VALUE_WAVEFRONT_SIZE] = NAMES("warpsize", "SubgroupMaxSize"),
    [VALUE_OWN_WAVEFRONT_SIZE] = NAMES("SubgroupSize"),
    [VALUE_DIMENSIONS] = NAMES("WorkDim"),
#undef NAMES
};

static const Expr *component(const Expr *linear, const unsigned *sizes, unsigned dimension)
{
    for (unsigned i = 0; i < dimension; i++)
        linear = expr_with_constant(OP_UDIV, linear, sizes[i]);
    return expr_with_constant(OP_UREM, linear, sizes[dimension]);
}

static const Expr *scaled_sum(const Expr *high, unsigned scale, const Expr *low)
{
    return expr_binary(OP_ADD, expr_with_constant(OP_MUL, high, scale), low);
}

static const Expr *grid_formula(const Launch *launch, GridValue value, unsigned dimension,
                                const Expr *index)
{
    unsigned size = launch_group_size(launch), wavefront = launch->wavefront_threads;
    unsigned cluster = dimension ? 1 : launch->cluster_groups;
    const Expr *linear = expr_with_constant(OP_UREM, index, size);
    const Expr *thread = component(linear, launch->threads, dimension);
    const Expr *group =
        component(expr_with_constant(OP_UDIV, index, size), launch->groups, dimension);
    unsigned used = launch->threads[2] * launch->groups[2] > 1   ? 3
                    : launch->threads[1] * launch->groups[1] > 1 ? 2
                                                                 : 1;
    const unsigned constants[VALUE_COUNT] = {
        [VALUE_THREADS] = launch->threads[dimension],
        [VALUE_GROUPS] = launch->groups[dimension],
        [VALUE_GLOBALS] = launch->threads[dimension] * launch->groups[dimension],
        [VALUE_CLUSTERS] = launch->groups[dimension] / cluster,
        [VALUE_RANKS] = cluster,
        [VALUE_WAVEFRONTS] = (size + wavefront - 1) / wavefront,
        [VALUE_WAVEFRONT_SIZE] = wavefront,
        [VALUE_DIMENSIONS] = used,
    };
    const Expr *sum = expr_constant_like(index, 0);
    switch (value) {
    case VALUE_THREAD:
        return thread;
    case VALUE_GROUP:
        return group;
    case VALUE_GLOBAL:
        return scaled_sum(group, launch->threads[dimension], thread);
    case VALUE_CLUSTER:
    case VALUE_RANK:
        return expr_with_constant(value == VALUE_RANK ? OP_UREM : OP_UDIV, group, cluster);
    case VALUE_LINEAR:
        return linear;
    case VALUE_GLOBAL_LINEAR:
        for (unsigned i = LAUNCH_DIMENSIONS; i-- > 0;)
            sum = scaled_sum(sum, launch->threads[i] * launch->groups[i],
                             grid_formula(launch, VALUE_GLOBAL, i, index));
        return sum;
    case VALUE_LANE:
    case VALUE_WAVEFRONT:
        return expr_with_constant(value == VALUE_LANE ? OP_UREM : OP_UDIV, linear, wavefront);
    case VALUE_OWN_WAVEFRONT_SIZE:
        return expr_select(expr_with_constant(OP_ULT, linear, size - size % wavefront),
                           expr_constant_like(index, wavefront),
                           expr_constant_like(index, size % wavefront));
    default:
        return expr_constant_like(index, constants[value]);
    }
}

CodeOperand code_grid_value(Compiler *compiler, const GridQuantity *quantity, unsigned dimension)
{
    GridValue value = 0;
    while (value < VALUE_COUNT && !g_strv_contains(value_names[value], quantity->name))
        value++;
    if (value == VALUE_COUNT)
        return CODE_NONE;
    /* A thread's handle is its id plus one, and its id is its index plus one. */
    const Expr *index = expr_with_constant(
        OP_SUB, expr_register(compiler->linker->code->arena, POINTER_WIDTH, 0), 2);
    uint32_t handle =
        code_result(compiler, code_emit(compiler, CODE_SELF, CODE_NONE, CODE_NONE, CODE_NONE),
                    CODE_NONE, POINTER_WIDTH);
    CodeOp *op = code_emit(compiler, CODE_FORMULA, handle, CODE_NONE, CODE_NONE);
    op->formula = grid_formula(compiler->linker->code->launch, value, dimension, index);
    return code_result(compiler, op, CODE_NONE, POINTER_WIDTH);
}

uint32_t code_barrier(Compiler *compiler, Scope extent, Ordering ordering, unsigned marks,
                      unsigned flags, const CodeOperand operands[3])
{
    Launch *launch = compiler->linker->code->launch;
    launch->widest_barrier = MAX(launch->widest_barrier, extent);
    CodeOp *op = code_emit(compiler, CODE_BARRIER, operands[0], operands[1], operands[2]);
    op->scope = extent;
    op->ordering = ordering;
    op->flags = flags;
    /* An access orders every memory unless it is confined to its own. */
    op->marks = marks == MARK_LOCAL ? marks : marks | MARK_ONE_AS;
    return code_result(compiler, op, CODE_NONE, POINTER_WIDTH);
}
