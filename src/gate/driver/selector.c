#include "gate/driver/selector.h"

typedef struct {
    const char *text;
    /* NULL if the text is not a regular expression. */
    GRegex *regex;
    int has_matched;
} Pattern;

struct Selector {
    Pattern *patterns;
    unsigned count;
};

Selector *selector_new(const char *const *patterns)
{
    Selector *selector = g_new(Selector, 1);
    selector->count = patterns ? g_strv_length((char **)patterns) : 0;
    selector->patterns = g_new(Pattern, selector->count);
    for (unsigned i = 0; patterns && i < selector->count; i++)
        selector->patterns[i] = (Pattern){patterns[i], g_regex_new(patterns[i], 0, 0, NULL)};
    return selector;
}

void selector_free(Selector *selector)
{
    for (unsigned i = 0; i < selector->count; i++)
        g_clear_pointer(&selector->patterns[i].regex, g_regex_unref);
    g_free(selector->patterns);
    g_free(selector);
}

bool selector_keeps(Selector *selector, const char *name)
{
    bool is_kept = selector->count == 0;
    for (unsigned i = 0; i < selector->count; i++) {
        Pattern *pattern = &selector->patterns[i];
        if (g_pattern_match_simple(pattern->text, name) ||
            (pattern->regex && g_regex_match(pattern->regex, name, 0, NULL))) {
            g_atomic_int_set(&pattern->has_matched, true);
            is_kept = true;
        }
    }
    return is_kept;
}

void selector_list_unmatched(const Selector *selector, GPtrArray *patterns)
{
    for (unsigned i = 0; i < selector->count; i++) {
        if (!selector->patterns[i].has_matched)
            g_ptr_array_add(patterns, (char *)selector->patterns[i].text);
    }
}
