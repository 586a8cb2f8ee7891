#include "gate/driver/features.h"

#include "lang/llvm/features.h"

#include <string.h>

/* What a word gives to one of `options`, or NULL. rustc has "-C target-cpu=" and "-Ctarget-cpu=",
 * and clang has "-Xclang -target-cpu -Xclang". */
static const char *value_of(char **word, const char *const *options)
{
    const char *name = g_str_has_prefix(*word, "-C") ? *word + 2 : *word + strspn(*word, "-");
    for (; *options; options++) {
        const char *rest = g_str_has_prefix(name, *options) ? name + strlen(*options) : "?";
        if (*rest == '=')
            return rest + 1;
        if (!*rest)
            return g_strcmp0(word[1], "-Xclang") == 0 ? word[2] : word[1];
    }
    return NULL;
}

/* Only the last processor that is named counts, and features override it wherever they stand. Any
 * other -m option may be a feature, as -mavx is; a list may hold those that are not. */
const char *features_commanded(const Tool *compiler, const char *named)
{
    const char *architecture = "";
    const char *processor = "";
    g_autoptr(GString) features = g_string_new(NULL);
    for (char **word = compiler ? compiler->words + 1 : NULL; word && *word; word++) {
        const char *value;
        if ((value = value_of(word, (const char *const[]){"march", NULL})))
            architecture = value;
        else if ((value = value_of(word, (const char *const[]){"mcpu", "target-cpu", NULL})))
            processor = value;
        else if ((value = value_of(word, (const char *const[]){"mattr", "target-feature", NULL})))
            g_string_append_printf(features, ",%s", value);
        else if (g_str_has_prefix(*word, "-mno-"))
            g_string_append_printf(features, ",-%s", *word + strlen("-mno-"));
        else if (g_str_has_prefix(*word, "-m"))
            g_string_append_printf(features, ",+%s", *word + strlen("-m"));
    }
    g_autofree char *list =
        g_strdup_printf("%s,%s%s,%s", processor, architecture, features->str, named ? named : "");
    return g_intern_string(list);
}

bool features_check(const Target *target, const char *named, GError **error)
{
    g_auto(GStrv) items = g_strsplit(named ? named : "", ",", -1);
    for (char **item = items; *item; item++) {
        if (!features_know(target->triple, *item))
            return fail_in(error, ERROR_INPUT, NULL,
                           "--features: '%s' is no feature or processor that the gate knows for "
                           "%s; it asks only for lse2 on aarch64, and for avx on x86",
                           *item, target->name);
    }
    return true;
}
