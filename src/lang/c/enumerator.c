/* The arguments of atomic functions that name an order, a scope or regions of memory. */
#include "lang/c/parser.h"

#include "base/suggest.h"

#include <string.h>

/* Reads a name that starts with `prefix`, and returns the rest; C++'s "std::" may come first. */
static const char *accept_prefixed(CParser *parser, const char *prefix)
{
    Scanner ahead = *parser->scanner;
    if (scanner_accept(&ahead, "std"))
        scanner_expect(&ahead, "::");
    const char *name = scanner_accept_name(&ahead);
    if (!name || !g_str_has_prefix(name, prefix))
        return NULL;
    *parser->scanner = ahead;
    return name + strlen(prefix);
}

static const char *expect_prefixed(CParser *parser, const char *prefix, const char *what)
{
    const char *rest = accept_prefixed(parser, prefix);
    if (!rest)
        scanner_fail_expected(parser->scanner, what);
    return rest ? rest : "";
}

Ordering c_read_order(CParser *parser, OrderUse use)
{
    /* Compilers treat consume as acquire. */
    static const char *const names[] = {"relaxed", "consume", "acquire", "release",
                                        "acq_rel", "seq_cst", NULL};
    static const Ordering orderings[] = {ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_ACQUIRE,
                                         ORDER_RELEASE,   ORDER_ACQ_REL, ORDER_SEQ_CST};
    Position position = scanner_position(parser->scanner);
    const char *gnu_name = accept_prefixed(parser, "__ATOMIC_");
    g_autofree char *name =
        gnu_name ? g_ascii_strdown(gnu_name, -1)
                 : g_strdup(expect_prefixed(parser, "memory_order_",
                                            "an order such as memory_order_relaxed"));
    for (size_t i = 0; i < G_N_ELEMENTS(orderings); i++) {
        if (strcmp(name, names[i]) != 0)
            continue;
        Ordering ordering = orderings[i];
        if (ordering != ORDER_SEQ_CST && ((use == USE_LOAD && ordering_releases(ordering)) ||
                                          (use == USE_STORE && ordering_acquires(ordering))))
            c_fail(parser, ERROR_INPUT, position, "%s cannot have memory_order_%s",
                   use == USE_LOAD ? "a load" : "a store", name);
        return ordering;
    }
    g_autofree char *hint = suggest_nearest(name, names);
    c_fail(parser, ERROR_INPUT, position, "unknown memory order '%s'%s", name, hint);
    return ORDER_SEQ_CST;
}

Scope c_read_scope(CParser *parser)
{
    Position position = scanner_position(parser->scanner);
    const char *name =
        expect_prefixed(parser, "memory_scope_", "a scope such as memory_scope_device");
    Scope scope = SCOPE_SYSTEM;
    if (!scope_from_name(name, &scope)) {
        g_autofree char *hint = suggest_nearest(name, scope_spellings());
        c_fail(parser, ERROR_INPUT, position, "unknown scope '%s'%s", name, hint);
    }
    return scope;
}

TagSet c_read_regions(CParser *parser)
{
    TagSet regions = {0};
    do {
        if (scanner_accept(parser->scanner, "CLK_GLOBAL_MEM_FENCE"))
            tags_add(&regions, "GLOBAL");
        else if (scanner_accept(parser->scanner, "CLK_LOCAL_MEM_FENCE"))
            tags_add(&regions, "LOCAL");
        else if (!scanner_accept(parser->scanner, "0"))
            scanner_fail_expected(parser->scanner, "CLK_GLOBAL_MEM_FENCE or CLK_LOCAL_MEM_FENCE");
    } while (scanner_accept(parser->scanner, "|"));
    return regions;
}
