#include "gate/driver/features.h"

#include "lang/llvm/features.h"
#include "lang/llvm/triple.h"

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

static bool is_named(const Tool *compiler, const char *part)
{
    g_autofree char *name = compiler ? g_path_get_basename(compiler->words[0]) : NULL;
    return name && strstr(name, part);
}

/* Every Mac with an Arm processor has at least this one, and clang counts on it. */
static const char *default_processor(const Tool *compiler, const char *triple)
{
    TripleParts parts = triple_parse(triple ? triple : "");
    return is_named(compiler, "clang") && g_str_equal(parts.architecture, "aarch64") &&
                   g_str_equal(parts.system, "macosx")
               ? "apple-m1"
               : "";
}

/* Only the last processor that is named counts, and features override it wherever they stand. Any
 * other -m option may be a feature, as -mavx is; a list may hold those that are not. To llc, -march
 * names a back end. */
void features_add_commanded(TargetOptions *options, const Tool *compiler)
{
    const char *architecture = "";
    const char *processor = default_processor(compiler, options->triple);
    g_autoptr(GString) features = g_string_new(NULL);
    for (char **word = compiler ? compiler->words + 1 : NULL; word && *word; word++) {
        const char *value;
        if ((value = value_of(word, (const char *const[]){"march", NULL})))
            architecture = is_named(compiler, "llc") ? "" : value;
        else if ((value = value_of(word, (const char *const[]){"mcpu", "target-cpu", NULL})))
            processor = value;
        else if ((value = value_of(word, (const char *const[]){"mattr", "target-feature", NULL})))
            g_string_append_printf(features, ",%s", value);
        else if (g_str_has_prefix(*word, "-mno-"))
            g_string_append_printf(features, ",-%s", *word + strlen("-mno-"));
        else if (g_str_has_prefix(*word, "-m"))
            g_string_append_printf(features, ",+%s", *word + strlen("-m"));
    }
    g_autofree char *both = g_strjoin(",", processor, architecture, NULL);
    g_string_append_printf(features, ",%s", options->features ? options->features : "");
    options->processor = g_intern_string(both);
    options->features = g_intern_string(features->str);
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
