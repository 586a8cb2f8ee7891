#include "lang/ppc/spelling.h"

#include <stdbool.h>

#define NAMES_A_BIT "^(cr|mcrf|m[ft]o?cr|isel(?!eq)|set|b[ctf] )"

typedef struct {
    const char *pattern;
    const char *replacement;
    /* If set, the rule holds only if no cell of the call matches this. */
    const char *unless;
} Respelling;

static const Respelling respellings[] = {
    {"^clrlwi (\\w+,\\w+),(\\d+)$", "rlwinm \\1,0,\\2,31"},
    /* A register equals itself at any width. */
    {"^cmpl?[wd] ((cr\\d,)?(\\w+),\\3)$", "cmpw \\1"},
    /* Signs do not matter to equality. */
    {"^cmplw ", "cmpw ", NAMES_A_BIT "|^b(lt|gt|le|ge|nl|ng) "},
    /* herd's branches see only cr0, which can stand in for cr7 if nothing else uses it. */
    {" cr7,", " ", NAMES_A_BIT "|^\\w+\\. |^isel|^(cmp\\w+|b(eq|n[elgu]|[lg][te]|un)) (?!cr7,)"},
};

static bool any_matches(const GPtrArray *cells, unsigned first, const char *pattern)
{
    for (unsigned i = first; i < cells->len; i++)
        if (g_regex_match_simple(pattern, cells->pdata[i], 0, 0))
            return true;
    return false;
}

static void respell(GPtrArray *cells, unsigned first, const Respelling *rule)
{
    g_autoptr(GRegex) regex = g_regex_new(rule->pattern, 0, 0, NULL);
    for (unsigned i = first; i < cells->len; i++) {
        g_autofree char *old = cells->pdata[i];
        cells->pdata[i] = g_regex_replace(regex, old, -1, 0, rule->replacement, 0, NULL);
    }
}

void ppc_spell_for_herd(GPtrArray *cells, unsigned first)
{
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++)
        if (!respellings[i].unless || !any_matches(cells, first, respellings[i].unless))
            respell(cells, first, &respellings[i]);
}
