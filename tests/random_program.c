#include "random_program.h"

#define PICK(random, ...)                                                                          \
    pick(random, (const char *const[]){__VA_ARGS__},                                               \
         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

static unsigned below(GRand *random, size_t limit)
{
    return (unsigned)g_rand_int_range(random, 0, (int)limit);
}

static const char *pick(GRand *random, const char *const *words, size_t count)
{
    return words[below(random, count)];
}

static bool reads(const RandomOperation *operation)
{
    return operation->kind != SITE_STORE && operation->kind != SITE_FENCE;
}

static Ordering random_ordering(GRand *random, SiteKind kind, bool may_be_plain)
{
    for (;;) {
        Ordering ordering = ORDER_NON_ATOMIC + below(random, ORDER_COUNT - ORDER_NON_ATOMIC);
        bool is_access = kind == SITE_LOAD || kind == SITE_STORE;
        Ordering unfit = kind == SITE_LOAD ? ORDER_RELEASE : ORDER_ACQUIRE;
        if (ordering == ORDER_NON_ATOMIC ? is_access && may_be_plain
            : is_access
                ? ordering != ORDER_UNORDERED && ordering != unfit && ordering != ORDER_ACQ_REL
                : ordering > (kind == SITE_FENCE ? ORDER_MONOTONIC : ORDER_UNORDERED))
            return ordering;
    }
}

static int random_earlier_read(GRand *random, const RandomProgram *program, unsigned thread)
{
    unsigned index = below(random, program->count + 1);
    bool fits = index < program->count && program->operations[index].thread == thread &&
                reads(&program->operations[index]) &&
                program->operations[index].waits_for == NO_OPERATION;
    return fits ? (int)index : NO_OPERATION;
}

RandomProgram random_program(GRand *random, unsigned operations)
{
    static const SiteKind kinds[] = {SITE_LOAD,  SITE_LOAD, SITE_LOAD,    SITE_STORE, SITE_STORE,
                                     SITE_STORE, SITE_RMW,  SITE_CMPXCHG, SITE_FENCE};
    RandomProgram program = {.threads = 2 + (below(random, 3) == 0)};
    program.scopes =
        program.threads == 2
            ? PICK(random, "(agent (workgroup P0 P1))", "(system (agent P0) (agent P1))",
                   "(agent (workgroup P0) (workgroup P1))")
            : PICK(random, "(agent (workgroup P0 P1) (workgroup P2))",
                   "(system (agent P0) (agent (workgroup P1) (workgroup P2)))");
    for (; program.count < operations; program.count++) {
        RandomOperation operation = {program.count * program.threads / operations};
        operation.kind = kinds[below(random, G_N_ELEMENTS(kinds))];
        operation.location = "xy"[below(random, 2)];
        operation.value = 1 + below(random, 2);
        operation.expected = below(random, 2);
        operation.is_weak = below(random, 4) == 0;
        operation.option.ordering = random_ordering(random, operation.kind, true);
        if (operation.kind == SITE_CMPXCHG)
            operation.option.failure_ordering = random_ordering(random, SITE_LOAD, false);
        operation.option.scope =
            (Scope[]){SCOPE_WORKGROUP, SCOPE_AGENT, SCOPE_SYSTEM, SCOPE_SYSTEM}[below(random, 4)];
        operation.copies = random_earlier_read(random, &program, operation.thread);
        operation.waits_for = random_earlier_read(random, &program, operation.thread);
        program.asked[program.count] = below(random, 2);
        program.operations[program.count] = operation;
    }
    return program;
}

RandomProgram random_twins(GRand *random)
{
    RandomProgram program = random_program(random, 6);
    unsigned length = program.count / program.threads;
    for (unsigned i = length; i < program.count; i++) {
        RandomOperation *operation = &program.operations[i];
        *operation = program.operations[i - length];
        operation->thread++;
        operation->copies += operation->copies == NO_OPERATION ? 0 : (int)length;
        operation->waits_for += operation->waits_for == NO_OPERATION ? 0 : (int)length;
    }
    program.hides_registers = true;
    return program;
}

static void append_operation(GString *text, const RandomOperation *operation, unsigned index)
{
    const SiteOption *option = &operation->option;
    bool is_atomic = option->ordering != ORDER_NON_ATOMIC;
    g_autofree char *scope = option->scope == SCOPE_SYSTEM
                                 ? g_strdup("")
                                 : g_strdup_printf("syncscope(\"%s\")", scope_name(option->scope));
    g_autofree char *how = is_atomic ? g_strjoin(" ", scope, ordering_name(option->ordering),
                                                 ordering_name(option->failure_ordering), NULL)
                                     : g_strdup("");
    g_autofree char *value = operation->copies == NO_OPERATION
                                 ? g_strdup_printf("%u", operation->value)
                                 : g_strdup_printf("%%r%d", operation->copies);
    const char *atomic = is_atomic ? "atomic" : "";
    char location = operation->location;
    if (operation->kind == SITE_LOAD)
        g_string_append_printf(text, "  %%r%u = load %s i32, ptr @%c %s, align 4\n", index, atomic,
                               location, how);
    else if (operation->kind == SITE_STORE)
        g_string_append_printf(text, "  store %s i32 %s, ptr @%c %s, align 4\n", atomic, value,
                               location, how);
    else if (operation->kind == SITE_RMW)
        g_string_append_printf(text, "  %%r%u = atomicrmw %s ptr @%c, i32 %s %s\n", index,
                               operation->expected ? "xchg" : "xor", location, value, how);
    else if (operation->kind == SITE_FENCE)
        g_string_append_printf(text, "  fence %s\n", how);
    else
        g_string_append_printf(text,
                               "  %%p%u = cmpxchg %s ptr @%c, i32 %u, i32 %s %s\n"
                               "  %%r%u = extractvalue { i32, i1 } %%p%u, 0\n",
                               index, operation->is_weak ? "weak" : "", location,
                               operation->expected, value, how, index, index);
}

char *random_program_text(const RandomProgram *program)
{
    GString *text = g_string_new("; litmus: random\n; locations [x; y;]\n");
    g_string_append_printf(text, "; scopes: %s\n; exists (true", program->scopes);
    for (unsigned i = 0; i < program->count; i++) {
        if (reads(&program->operations[i]) && !program->hides_registers)
            g_string_append_printf(text, " /\\ %u:r%u=%u", program->operations[i].thread, i,
                                   program->asked[i]);
    }
    g_string_append(text, ")\n@x = global i32 0\n@y = global i32 0\n");
    for (unsigned thread = 0, i = 0; thread < program->threads; thread++) {
        g_string_append_printf(text, "define void @P%u() {\n", thread);
        for (; i < program->count && program->operations[i].thread == thread; i++) {
            int awaited = program->operations[i].waits_for;
            if (awaited != NO_OPERATION)
                g_string_append_printf(text,
                                       "  %%c%u = icmp eq i32 %%r%d, 1\n"
                                       "  br i1 %%c%u, label %%then%u, label %%join%u\nthen%u:\n",
                                       i, awaited, i, i, i, i);
            append_operation(text, &program->operations[i], i);
            if (awaited != NO_OPERATION)
                g_string_append_printf(text, "  br label %%join%u\njoin%u:\n", i, i);
        }
        g_string_append(text, "  ret void\n}\n");
    }
    return g_string_free(text, FALSE);
}

static void append_relation(GString *text, GRand *random, unsigned depth, bool may_name_closures)
{
    unsigned shape = depth == 0 ? 0 : below(random, 10);
    g_string_append_c(text, '(');
    if (shape <= 1 && may_name_closures && below(random, 3) == 0) {
        g_string_append(text, PICK(random, "closed", "grown"));
    } else if (shape <= 1) {
        g_string_append(text, PICK(random, "po", "po", "rf", "rf", "rfe", "co", "fr", "loc", "ext",
                                   "rmw", "data", "ctrl"));
    } else if (shape == 2) {
        g_string_append(text, PICK(random, "[R];", "[W];", "[ACQ|SC];", "[_\\REL];", "[SYSTEM];",
                                   "[range(rfe)];", "[domain(co;po)];"));
        append_relation(text, random, depth - 1, may_name_closures);
    } else if (shape <= 4) {
        append_relation(text, random, depth - 1, may_name_closures);
        g_string_append(text, PICK(random, "+", "+", "^-1", "?", "^*"));
    } else {
        append_relation(text, random, depth - 1, may_name_closures);
        g_string_append(text, PICK(random, " | ", " | ", " | ", " ; ", " ; ", " & ", " \\ "));
        append_relation(text, random, depth - 1, may_name_closures);
    }
    g_string_append_c(text, ')');
}

char *random_model_text(GRand *random)
{
    GString *text = g_string_new("\"random\"\ninclude \"cos.cat\"\nlet closed = (");
    g_string_append(text, PICK(random, "po | rf | ", "rf | rf^-1 | ", "co | fr | "));
    append_relation(text, random, 2, false);
    g_string_append(text, ")+\nlet rec grown = (grown ; (po | co) ; grown) | (rf^-1 ; grown) | ");
    append_relation(text, random, 2, false);
    if (below(random, 2))
        g_string_append(text, "\nacyclic po-loc | rf | co | fr");
    for (unsigned checks = 1 + below(random, 2); checks > 0; checks--) {
        g_string_append(text, PICK(random, "\nacyclic ", "\nirreflexive ", "\nirreflexive ",
                                   "\nempty rfe & ", "\n~empty po | ", "\n~acyclic loc & "));
        append_relation(text, random, 2, true);
        g_string_append(text, PICK(random, "", " \\ closed", " \\ grown"));
    }
    g_string_append(text, PICK(random, "\nflag ~empty (loc & ext & W * R) \\ ",
                               "\nflag ~empty rfe & ", "\nflag ~irreflexive fr ; "));
    g_string_append_c(text, '(');
    g_string_append(text, PICK(random, "closed | ", "grown | "));
    append_relation(text, random, 1, true);
    g_string_append(text, ") as race\n");
    return g_string_free(text, FALSE);
}
