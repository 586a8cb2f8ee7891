#include "syntax/scope_tree.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "syntax/asm.h"

#include <inttypes.h>

static Scope expect_scope(Scanner *scanner)
{
    Position position = scanner_position(scanner);
    const char *name = scanner_expect_name(scanner, "the name of a scope");
    Scope scope = SCOPE_SYSTEM;
    if (!scope_from_name(name, &scope)) {
        g_autofree char *hint = suggest_nearest(name, scope_spellings());
        scanner_fail_at(scanner, ERROR_INPUT, position, "unknown scope '%s'%s", name, hint);
    }
    return scope;
}

typedef struct {
    Scanner *scanner;
    Program *program;
    /* Numbers below MAX_THREADS are those of threads that are alone. */
    unsigned next_instance;
    /* The open node at each level, or 0. */
    Placement path;
    bool is_placed[MAX_THREADS];
    bool work_item_is_taken;
} TreeReader;

static void read_leaf(TreeReader *reader)
{
    Scanner *scanner = reader->scanner;
    Position position = scanner_position(scanner);
    uint64_t index = 0;
    unsigned named = 0;
    Scanner ahead = *scanner;
    const char *name = scanner_accept_name(&ahead);
    if (name && asm_numbered_name(name, "P", G_MAXUINT, &named)) {
        index = named;
        *scanner = ahead;
    } else {
        index = scanner_expect_integer(scanner, "a thread such as P0, '(' or ')'");
    }

    if (index >= reader->program->threads->len) {
        scanner_fail_at(scanner, ERROR_INPUT, position, "there is no thread P%" PRIu64, index);
        return;
    }
    if (reader->is_placed[index])
        scanner_fail_at(scanner, ERROR_INPUT, position, "P%" PRIu64 " is in the scope tree twice",
                        index);
    if (reader->path.instance[SCOPE_SINGLETHREAD] && reader->work_item_is_taken)
        scanner_fail_at(scanner, ERROR_INPUT, position, "a work-item holds only one thread");
    reader->is_placed[index] = true;
    reader->work_item_is_taken = true;

    Placement *placement = &program_thread(reader->program, (unsigned)index)->placement;
    for (Scope scope = SCOPE_SINGLETHREAD; scope < SCOPE_SYSTEM; scope++) {
        unsigned open = reader->path.instance[scope];
        placement->instance[scope] = open ? open : (unsigned)index;
    }
}

/* Scopes narrow at each step, which bounds the recursion. */
static void read_node(TreeReader *reader, Scope parent)
{
    Scanner *scanner = reader->scanner;
    scanner_expect(scanner, "(");
    Position position = scanner_position(scanner);
    Scope scope = expect_scope(scanner);
    if (scope >= parent)
        scanner_fail_at(scanner, ERROR_INPUT, position, "the scope '%s' cannot lie inside '%s'",
                        scope_name(scope), scope_name(MIN(parent, SCOPE_SYSTEM)));
    reader->path.instance[scope] = reader->next_instance++;
    reader->work_item_is_taken = false;
    while (!scanner_failed(scanner) && !scanner_accept(scanner, ")")) {
        if (scanner_sees(scanner, "("))
            read_node(reader, scope);
        else
            read_leaf(reader);
    }
    reader->path.instance[scope] = 0;
    if (scope == SCOPE_SYSTEM && scanner_sees(scanner, "("))
        scanner_fail(scanner, "the system scope must hold the whole tree");
}

bool scope_tree_read(Scanner *scanner, Program *program)
{
    Position position = scanner_position(scanner);
    TreeReader reader = {.scanner = scanner, .program = program, .next_instance = MAX_THREADS};
    read_node(&reader, SCOPE_COUNT);
    while (scanner_sees(scanner, "("))
        read_node(&reader, SCOPE_SYSTEM);
    if (scanner_sees(scanner, ")"))
        scanner_fail(scanner, "this ')' closes nothing in the scope tree");
    for (unsigned i = 0; i < program->threads->len; i++) {
        if (!reader.is_placed[i])
            scanner_fail_at(scanner, ERROR_INPUT, position, "the scope tree leaves out P%u", i);
    }
    return !scanner_failed(scanner);
}

/* An instance's number is its coordinates, one byte for each level from the agent down. */
enum { COORDINATE_BITS = 8, UNNAMED = (1 << COORDINATE_BITS) - 1 };

static void read_coordinate(Scanner *scanner, unsigned coordinates[SCOPE_COUNT])
{
    Position position = scanner_position(scanner);
    Scope scope = expect_scope(scanner);
    uint64_t number = scanner_expect_integer(scanner, "the scope's number");
    if (scope == SCOPE_SYSTEM || scope == SCOPE_SINGLETHREAD)
        scanner_fail_at(scanner, ERROR_INPUT, position, "the scope '%s' cannot be numbered",
                        scope_name(scope));
    else if (coordinates[scope] != UNNAMED)
        scanner_fail_at(scanner, ERROR_INPUT, position, "the heading names this scope twice");
    else if (number >= UNNAMED)
        scanner_fail_at(scanner, ERROR_LIMIT, position, "a scope's number must be from 0 to %d",
                        UNNAMED - 1);
    else
        coordinates[scope] = (unsigned)number;
}

static void read_placement(Scanner *scanner, Thread *thread)
{
    unsigned coordinates[SCOPE_COUNT];
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        coordinates[scope] = UNNAMED;
    if (scanner_accept(scanner, "@")) {
        do
            read_coordinate(scanner, coordinates);
        while (scanner_accept(scanner, ","));
    }
    if (coordinates[SCOPE_AGENT] == UNNAMED)
        coordinates[SCOPE_AGENT] = 0;

    unsigned path = 0;
    for (Scope scope = SCOPE_AGENT; scope >= SCOPE_SINGLETHREAD; scope--) {
        path = path << COORDINATE_BITS | coordinates[scope];
        bool is_alone = coordinates[scope] == UNNAMED;
        thread->placement.instance[scope] = is_alone ? G_MAXUINT - thread->index : path;
    }
}

Thread *thread_heading_read(Scanner *scanner, Program *program)
{
    Position position = scanner_position(scanner);
    const char *name = arena_printf(scanner->arena, "P%u", program->threads->len);
    if (!scanner_expect(scanner, name))
        return NULL;
    Thread *thread = program_add_thread(program, position, scanner->error);
    if (thread)
        read_placement(scanner, thread);
    return scanner_failed(scanner) ? NULL : thread;
}

/* `threads` has a bit for each, and they share `level`. */
static void append_tree(GString *text, const Placement *placements, unsigned threads, Scope level,
                        unsigned levels)
{
    if (level == SCOPE_SINGLETHREAD) {
        g_string_append_printf(text, " P%d", g_bit_nth_lsf(threads, -1));
        return;
    }
    bool is_named = levels & 1U << level;
    if (is_named)
        g_string_append_printf(text, "%s(%s", text->len ? " " : "", scope_name(level));
    while (threads) {
        const Placement *first = &placements[g_bit_nth_lsf(threads, -1)];
        unsigned together = 0;
        for (int i = -1; (i = g_bit_nth_lsf(threads, i)) >= 0;)
            together |= placement_meet(first, &placements[i]) < level ? 1U << i : 0;
        append_tree(text, placements, together, level - 1, levels);
        threads &= ~together;
    }
    if (is_named)
        g_string_append_c(text, ')');
}

char *scope_tree_text(const Placement *placements, unsigned count, unsigned levels)
{
    GString *text = g_string_new(NULL);
    append_tree(text, placements, (1U << count) - 1, SCOPE_SYSTEM,
                levels | 1U << SCOPE_SYSTEM | 1U << SCOPE_AGENT | 1U << SCOPE_WORKGROUP);
    return g_string_free(text, FALSE);
}
