#include "syntax/variants.h"

#include <string.h>

typedef struct {
    const char *name;
    /* Regular expressions: for herd's variants, and for notation that only they have. */
    const char *variants;
    const char *notation;
} Feature;

static const Feature features[] = {
    {"virtual memory", "vmsa|kvm", "\\b(PTE|TTD|PA)\\(|pteval_t|parel1_t|\\((oa|valid|af|db):"},
    {"memory tagging", "memtag|mte", ":(green|red|blue|yellow|black|white|cyan|magenta)\\b"},
    {"instruction fetch", "ifetch|self", "instr:|ins_t\\b|=\\s*NOP\\b"},
    {"vectors", "neon|sve|sme", "\\d:[VZPQ]\\d|int128"},
    {"pointer authentication", "pac|pauth\\d", "\\bpac\\w*\\("},
    {"capabilities", "morello", "\\bC\\d+\\s*[,=]"},
    {"guarded control stacks", "shadowstack", "\\bSS\\("},
    {"exceptions or system registers", "nv2", "\\b[Ff]ault\\s*\\(|\\w_EL\\d|\\bP\\d+\\.F\\b"},
    {"addresses of code outside the code", "cmodx", "=\\s*P?\\d+:[A-Za-z]|label:"},
};

/* Nowhere, if there is no match. */
static Position find(const Source *test, const char *pattern, GRegexCompileFlags flags)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(regex, test->text, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return (Position){0};
    return (Position){test, (size_t)start};
}

static bool refuse(const Feature *feature, Position position, GError **error)
{
    return fail_at(error, ERROR_UNSUPPORTED, position,
                   "this is out of scope: Fenceline does not model %s", feature->name);
}

bool variants_check(const Source *test, GError **error)
{
    /* To any other reader, the page table entry "pte_x" is one more location. */
    Position entry =
        strstr(test->text, "pte_") ? find(test, "\\bpte_\\w+\\h*[=;]", 0) : (Position){0};
    if (entry.source)
        return refuse(&features[0], entry, error);
    if (!strstr(test->text, "ariant"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        g_autofree char *pattern =
            g_strdup_printf("^\\h*variant\\h*=[\\h\\w,:+-]*?\\K\\b(%s)\\b", features[i].variants);
        Position position = find(test, pattern, G_REGEX_CASELESS);
        if (position.source)
            return refuse(&features[i], position, error);
    }
    return true;
}

/* A diagnostic quotes the line at fault, so notation in a comment elsewhere gets no blame. */
void variants_blame_notation(const Source *test, GError **error)
{
    const char *quoted = error && *error ? strchr((*error)->message, '\n') : NULL;
    for (size_t i = 0; quoted && i < G_N_ELEMENTS(features); i++) {
        Position position = find(test, features[i].notation, 0);
        if (position.source && g_regex_match_simple(features[i].notation, quoted, 0, 0)) {
            g_clear_error(error);
            refuse(&features[i], position, error);
            return;
        }
    }
}
