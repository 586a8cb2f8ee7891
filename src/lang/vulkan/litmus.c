#include "base/limits.h"
#include "lang/vulkan/instructions.h"
#include "lang/vulkan/vulkan.h"
#include "syntax/initial.h"
#include "syntax/table.h"

#include <inttypes.h>

static const char *const tags[] = {
    "ATOM",   "NONPRIV", "SC0",     "SC1",      "SC2",       "SC3",       "AV",
    "VIS",    "ACQ",     "REL",     "SEMAV",    "SEMVIS",    "SEMSC0",    "SEMSC1",
    "SEMSC2", "SEMSC3",  "BARRIER", "AVDEVICE", "VISDEVICE", "SEMAPHORE", NULL,
};

const Vocabulary vulkan_vocabulary = {"Vulkan", tags};

/* "ssw 0 1": all of P0 system-synchronizes-with all of P1. */
typedef struct {
    uint64_t signaller;
    uint64_t waiter;
    Position position;
} Dependency;

typedef struct {
    /* First, so that a Litmus leads back to the whole. */
    TableDialect table;
    /* Of Dependency. */
    GArray *dependencies;
} Reader;

static GArray *dependencies_of(const Litmus *litmus)
{
    return ((const Reader *)litmus->syntax)->dependencies;
}

static void read_alias(Litmus *litmus, const char *name, Position position)
{
    initial_alias_read(litmus, name, position, false);
}

static uint64_t read_thread_number(Scanner *scanner)
{
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    unsigned number;
    if (!name || !asm_numbered_name(name, "P", MAX_THREADS, &number))
        return scanner_expect_integer(scanner, "the number of a thread");
    *scanner = ahead;
    return number;
}

static void read_dependencies(Litmus *litmus)
{
    Scanner *scanner = &litmus->scanner;
    if (!scanner_accept(scanner, "{"))
        return;
    while (!scanner_failed(scanner) && !scanner_accept(scanner, "}")) {
        if (scanner_accept(scanner, ";"))
            continue;
        Dependency dependency = {.position = scanner_position(scanner)};
        scanner_expect(scanner, "ssw");
        dependency.signaller = read_thread_number(scanner);
        dependency.waiter = read_thread_number(scanner);
        g_array_append_val(dependencies_of(litmus), dependency);
    }
    scanner_accept(scanner, ";");
}

/* The semaphore that the thread signals when it ends. No test can spell its name. */
static const Expr *semaphore_of(Litmus *litmus, const Thread *user, const Dependency *dependency)
{
    g_autofree char *name = g_strdup_printf("end of P%" PRIu64, dependency->signaller);
    Location *location = litmus_location(litmus, name, dependency->position);
    if (location)
        tags_add(&location->object->tags, "SEMAPHORE");
    return litmus_address(litmus, user, name, dependency->position);
}

static void emit_wait(Litmus *litmus, Thread *thread, const Dependency *dependency)
{
    const Expr *seen = thread_temporary(thread, VULKAN_REGISTER_WIDTH);
    Label again = thread_new_label(thread);
    emit_label(thread, again);
    emit_load(thread, dependency->position, seen, semaphore_of(litmus, thread, dependency));
    emit_branch(thread, dependency->position, expr_binary(OP_EQ, seen, expr_constant_like(seen, 0)),
                again);
}

static bool decode_thread(Litmus *litmus, const AsmCode *code, Thread *thread, GError **error)
{
    const GArray *dependencies = dependencies_of(litmus);
    const Dependency *signal = NULL;
    for (unsigned i = 0; i < dependencies->len; i++) {
        const Dependency *each = &g_array_index(dependencies, Dependency, i);
        if (MAX(each->signaller, each->waiter) >= litmus->program->threads->len ||
            each->signaller == each->waiter)
            return scanner_fail_at(&litmus->scanner, ERROR_INPUT, each->position,
                                   "ssw needs two different threads of the test");
        if (each->waiter == thread->index)
            emit_wait(litmus, thread, each);
        if (each->signaller == thread->index)
            signal = each;
    }
    if (scanner_failed(&litmus->scanner) || !asm_decode(code, thread, vulkan_decode, litmus, error))
        return false;
    if (signal)
        emit_store(thread, signal->position, semaphore_of(litmus, thread, signal),
                   thread_constant(thread, VULKAN_REGISTER_WIDTH, 1));
    return true;
}

static const Expr *find_register(Thread *thread, const char *name, G_GNUC_UNUSED const char **key)
{
    return vulkan_register(thread, name);
}

static Program *read_test(const Source *source, GError **error)
{
    static const AsmSyntax syntax = {0};
    g_autoptr(GArray) dependencies = g_array_new(FALSE, FALSE, sizeof(Dependency));
    Reader reader = {
        .table = {.litmus = {&vulkan_vocabulary, read_alias},
                  .assembly = &syntax,
                  .find_register = find_register,
                  .decode_thread = decode_thread,
                  .read_after_initial_state = read_dependencies},
        .dependencies = dependencies,
    };
    return table_read(&reader.table, source, error);
}

static const char *const headers[] = {"Vulkan", "VULKAN", "vulkan", NULL};
static const char *const models[] = {"vulkan", "sc", NULL};

const Dialect vulkan_dialect = {"Vulkan litmus", headers, models, read_test};
