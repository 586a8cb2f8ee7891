#include "lang/c/linux/kernel.h"

#include "base/limits.h"
#include "lang/c/c.h"

#include <string.h>

/* The tags that no bell file declares, then those of the built-in macros. */
static const char *const tags[] = {
    "RMW", "ARITHMETIC", "LKR", "LKW", "UL", "LF", "IS_LOCKED", "SRCU", "OBSERVED", "GLOBAL", NULL,
};
static const char *const annotations[] = {
    "ONCE",
    "ACQUIRE",
    "RELEASE",
    "NORETURN",
    "MB",
    "Rmb",
    "Wmb",
    "Barrier",
    "Before-atomic",
    "After-atomic",
    "After-spinlock",
    "After-unlock-lock",
    "After-srcu-read-unlock",
    "Rcu-lock",
    "Rcu-unlock",
    "Sync-rcu",
    SRCU_LOCK_TAG,
    SRCU_UNLOCK_TAG,
    "Sync-srcu",
    NULL,
};

const Vocabulary linux_vocabulary = {"Linux kernel", tags, annotations, "linux-events.cat"};

static MappedEvent map_ordering(const SourceEvent *event)
{
    static const char *const of_access[ORDER_COUNT] = {[ORDER_MONOTONIC] = "ONCE",
                                                       [ORDER_ACQUIRE] = "ACQUIRE",
                                                       [ORDER_RELEASE] = "RELEASE",
                                                       [ORDER_SEQ_CST] = "MB"};
    static const char *const of_fence[ORDER_COUNT] = {[ORDER_MONOTONIC] = "Barrier",
                                                      [ORDER_ACQUIRE] = "Rmb",
                                                      [ORDER_RELEASE] = "Wmb",
                                                      [ORDER_SEQ_CST] = "MB"};
    MappedEvent mapped = {*event->tags};
    tags_add(&mapped.tags, (event->role == ROLE_FENCE ? of_fence : of_access)[event->ordering]);
    return mapped;
}

const SourceMapping linux_mapping = {&linux_vocabulary, map_ordering};

const ValueType linux_word = {64, FORMAT_SIGNED, QUALIFIER_WORD};

static const struct {
    const char *name;
    ValueType type;
} kernel_types[] = {
    {"atomic_t", {32, FORMAT_SIGNED}}, {"spinlock_t", {32, FORMAT_SIGNED}},
    {"s8", {8, FORMAT_SIGNED}},        {"u8", {8, FORMAT_UNSIGNED}},
    {"s16", {16, FORMAT_SIGNED}},      {"u16", {16, FORMAT_UNSIGNED}},
    {"s32", {32, FORMAT_SIGNED}},      {"u32", {32, FORMAT_UNSIGNED}},
    {"s64", {64, FORMAT_SIGNED}},      {"u64", {64, FORMAT_UNSIGNED}},
};

static bool accept_kernel_type(Scanner *scanner, ValueType *type)
{
    Scanner ahead = *scanner;
    while (scanner_accept(&ahead, "volatile") || scanner_accept(&ahead, "const")) {
    }
    bool is_struct = scanner_accept(&ahead, "struct");
    bool is_found = is_struct && scanner_accept(&ahead, "srcu_struct");
    *type = c_int;
    for (size_t i = 0; !is_struct && !is_found && i < G_N_ELEMENTS(kernel_types); i++) {
        is_found = scanner_accept(&ahead, kernel_types[i].name);
        *type = kernel_types[i].type;
    }
    /* To herd, "s8" is a fine name for a variable. */
    char next = scanner_peek(&ahead);
    if (!is_found || !(next == '*' || next == '_' || g_ascii_isalnum(next)))
        return false;
    *scanner = ahead;
    return true;
}

/* The kernel's tests keep pointers in ints and cast freely, so all variables take the same room. */
bool linux_accept_type(void *kernel, Scanner *scanner, ValueType *type)
{
    ValueType found;
    if (accept_kernel_type(scanner, &found))
        ((Kernel *)kernel)->is_recognised = true;
    else if (!type_accept(scanner, &found))
        return false;
    *type = found;
    if (found.format != FORMAT_FLOAT && found.bits <= POINTER_BITS)
        type->qualifiers |= QUALIFIER_WORD;
    return true;
}

/* The first line of a comment that starts "Result: ", as the kernel's judgelitmus.sh reads it. */
static bool find_result(const Program *program, Scanner *words, GError **error)
{
    const Source *source = program->source;
    static const char keyword[] = "* Result: ";
    const char *line = source->text;
    while (line && !(*line && strchr("( ", *line) && g_str_has_prefix(line + 1, keyword))) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (!line)
        return false;
    size_t begin = (size_t)(line - source->text);
    Scanner whole = scanner_new(source, program->arena, 0, error);
    *words = scanner_slice(&whole, begin + 1 + strlen(keyword), begin + strcspn(line, "\n"));
    return true;
}

static void read_result(Program *program)
{
    g_autoptr(GError) ignored = NULL;
    Scanner words;
    if (!find_result(program, &words, &ignored))
        return;
    Expectation expectation = {"lkmm", .position = scanner_position(&words), .is_result = true};
    while (expectation.observation < OBSERVED_ALWAYS &&
           !scanner_sees(&words, observation_name(expectation.observation)))
        expectation.observation++;
    if (scanner_accept(&words, "DEADLOCK")) {
        expectation.claim = CLAIMS_DEADLOCK;
    } else if (scanner_accept(&words, "Maybe")) {
        expectation.claim = CLAIMS_NOTHING;
    } else if (!scanner_accept(&words, observation_name(expectation.observation))) {
        program_warn(
            program, expectation.position,
            "this is not checked; a result is Never, Sometimes, Always, Maybe or DEADLOCK");
        return;
    }
    expectation.race =
        strstr(scanner_take_until(&words, "\n"), "DATARACE") ? RACE_EXPECTED : RACE_NOT_EXPECTED;
    /* The outcomes of a racy test mean nothing, so that script forgives a wrong one. */
    if (expectation.race == RACE_EXPECTED)
        expectation.claim = CLAIMS_NOTHING;
    g_array_append_val(program->expectations, expectation);
}

/* To herd, each offset from a variable is one more location. So each variable becomes the first
 * element of the largest array, and what lies below it is found at that array's end. Objects are
 * aligned to more than twice that size, so one bit tells such an address. */
static void make_room_for_offsets(Program *program)
{
    for (unsigned i = 0; i < program->objects->len; i++) {
        Object *object = program->objects->pdata[i];
        if (object->is_private || object->bytes != object->element_bytes)
            continue;
        Member *first = ARENA_NEW(program->arena, Member, 1);
        *first = (Member){"", 0, object->bytes};
        Bits initial = object_initial(object, 0, first->bytes);
        object_resize(program, object, MAX_OBJECT_BYTES, (Position){0}, NULL);
        object_set_initial(object, 0, first->bytes, initial);
        object->element_bytes = first->bytes;
        object->members = first;
        object->member_count = 1;
    }
    for (unsigned i = 0; i < program->threads->len; i++) {
        const GPtrArray *instructions = program_thread(program, i)->instructions;
        for (unsigned j = 0; j < instructions->len; j++) {
            Instr *instr = instructions->pdata[j];
            if (instr->address)
                instr->address =
                    expr_binary(OP_ADD, instr->address,
                                expr_with_constant(OP_AND, instr->address, MAX_OBJECT_BYTES));
        }
    }
}

static Program *read_as_kernel(const Source *source, Kernel *kernel, GError **error)
{
    Program *program = c_read(source, false, kernel, error);
    if (!program)
        return NULL;
    /* A read-side critical section orders nothing until its end is known. */
    program->flags_need_whole_runs = true;
    for (unsigned i = 0; kernel->has_locks && i < program->observables->len; i++) {
        const Object *object = program_observable(program, i)->object;
        if (object)
            tags_add(&program_find_object(program, object->name)->tags, "OBSERVED");
    }
    if (kernel->has_offsets)
        make_room_for_offsets(program);
    read_result(program);
    return program;
}

static bool expects_lkmm(const Program *program)
{
    bool expects = false;
    for (unsigned i = 0; i < program->expectations->len; i++)
        expects |= g_str_equal(g_array_index(program->expectations, Expectation, i).model, "lkmm");
    return expects;
}

/* Only parsing can tell: a test may define READ_ONCE for itself, or name it in a comment. */
Program *linux_or_c_read(const Source *source, const LinuxOptions *options, const Dialect **dialect,
                         GError **error)
{
    Kernel kernel = {options ? *options : (LinuxOptions){0}};
    g_autoptr(GError) c_error = NULL;
    g_autoptr(GError) kernel_error = NULL;
    g_autoptr(Program) in_c = c_dialect.read(source, &c_error);
    *dialect = &c_dialect;
    bool stays_c = in_c && !kernel.options.is_preferred && !expects_lkmm(in_c);
    Scanner result;
    if (stays_c && !find_result(in_c, &result, &kernel_error))
        return g_steal_pointer(&in_c);
    kernel.options.macros = kernel.options.macros ? kernel.options.macros : macros_builtin();
    g_autoptr(Program) in_kernel = read_as_kernel(source, &kernel, &kernel_error);
    if (stays_c && in_kernel)
        program_warn(in_c, scanner_position(&result),
                     "this is not checked, since the test is valid C11; -m lkmm reads it as the "
                     "Linux kernel's");
    bool is_kernels =
        kernel.is_recognised || kernel.options.is_preferred || (in_kernel && kernel.calls_macro);
    if (in_c ? stays_c || !in_kernel : !is_kernels) {
        if (c_error)
            g_propagate_error(error, g_steal_pointer(&c_error));
        return g_steal_pointer(&in_c);
    }
    *dialect = &linux_dialect;
    if (kernel_error)
        g_propagate_error(error, g_steal_pointer(&kernel_error));
    return g_steal_pointer(&in_kernel);
}

static Program *read_linux(const Source *source, GError **error)
{
    return read_as_kernel(source, &(Kernel){{macros_builtin()}}, error);
}

const Dialect linux_dialect = {
    .name = "Linux kernel litmus",
    .headers = (const char *const[]){"C", NULL},
    .models = (const char *const[]){"lkmm", "sc", NULL},
    .read = read_linux,
};
