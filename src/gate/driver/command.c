#include "gate/driver/command.h"

#include <string.h>

/* The value that the command gives last to any of the options. */
static const char *commanded(const Tool *compiler, const char *const *options)
{
    const char *value = NULL;
    for (char **word = compiler ? compiler->words : NULL; word && *word; word++) {
        const char *name = *word + strspn(*word, "-");
        for (const char *const *option = options; name != *word && *option; option++) {
            const char *rest = g_str_has_prefix(name, *option) ? name + strlen(*option) : "?";
            if (*rest == '=' || (!*rest && word[1]))
                value = *rest ? rest + 1 : word[1];
        }
    }
    return value;
}

const char *command_triple(const Tool *compiler)
{
    return commanded(compiler, (const char *const[]){"mtriple", "target", "triple", NULL});
}

const char *command_architecture(const Tool *compiler)
{
    return commanded(compiler, (const char *const[]){"march", NULL});
}

/* On PowerPC, -mabi also says how vectors and long doubles are passed, which the gate never sees.
 */
const char *command_abi(const Tool *compiler)
{
    static const char *const unseen[] = {"altivec", "no-altivec", "ibmlongdouble", "ieeelongdouble",
                                         NULL};
    const char *abi = commanded(compiler, (const char *const[]){"target-abi", "mabi", NULL});
    return abi && !g_strv_contains(unseen, abi) ? abi : NULL;
}

const char *command_language(const Tool *compiler)
{
    const char *language = NULL;
    bool is_program = true;
    for (char **word = compiler ? compiler->words : NULL; word && *word; word++) {
        /* A launcher such as ccache may stand before the compiler. */
        is_program &= **word != '-';
        g_autofree char *name = g_path_get_basename(*word);
        if (is_program && strstr(name, "++"))
            language = "c++";
        else if (g_str_has_prefix(*word, "-x"))
            language = (*word)[2] ? *word + 2 : word[1];
    }
    return language;
}

/* Those whose value is the next word, unless it is joined on. */
static const char *const options_with_value[] = {"-D",        "-U",         "-I",       "-isystem",
                                                 "-iquote",   "-idirafter", "-include", "-imacros",
                                                 "-isysroot", "--sysroot",  NULL};

/* The processor's options count too, since they define macros and decide what is lock-free. */
static const char *const other_options[] = {"-std=*",
                                            "--std=*",
                                            "-ansi",
                                            "-stdlib=*",
                                            "-nostdinc*",
                                            "-pthread",
                                            "--gcc-toolchain=*",
                                            "-march=*",
                                            "-mcpu=*",
                                            "-mfloat-abi=*",
                                            "-mabi=ilp32*",
                                            "-mabi=lp64?",
                                            "-mcx16",
                                            "-msse?",
                                            "-msse4.?",
                                            "-mssse3",
                                            "-mavx",
                                            "-mavx2",
                                            "-mavx512f",
                                            "-m32",
                                            "-mno-red-zone",
                                            NULL};

/* Each is also read with "no-" before it. */
static const char *const language_features[] = {"freestanding",
                                                "signed-char",
                                                "unsigned-char",
                                                "short-enums",
                                                "short-wchar",
                                                "pack-struct*",
                                                "wrapv",
                                                "strict-aliasing",
                                                "strict-overflow",
                                                "delete-null-pointer-checks",
                                                "fast-math",
                                                "builtin*",
                                                "common",
                                                "openmp",
                                                "gnu89-inline",
                                                "ms-extensions",
                                                "exceptions",
                                                "rtti",
                                                "char8_t",
                                                "threadsafe-statics",
                                                "sized-deallocation",
                                                "visibility=*",
                                                "PIC",
                                                "pic",
                                                "PIE",
                                                "pie",
                                                NULL};

static bool matches_any(const char *const *patterns, const char *word)
{
    while (*patterns && !g_pattern_match_simple(*patterns, word))
        patterns++;
    return *patterns != NULL;
}

static bool changes_meaning(const char *word)
{
    for (const char *const *option = options_with_value; *option; option++) {
        if (g_str_has_prefix(word, *option))
            return !g_str_equal(word, "-include-pch");
    }
    if (g_str_has_prefix(word, "-f"))
        return matches_any(language_features,
                           word + strlen(g_str_has_prefix(word, "-fno-") ? "-fno-" : "-f"));
    return matches_any(other_options, word);
}

/* The numbers of the orderings are the compiler's own, and no part of what the file means. */
static void add_preprocessor_options(const char *list, GStrvBuilder *options)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        if (matches_any((const char *const[]){"-D?*", "-U?*", "-I?*", NULL}, *word) &&
            !g_str_has_prefix(*word + strlen("-D"), "__ATOMIC_"))
            g_strv_builder_add(options, *word);
    }
}

void command_add_language_options(const Tool *compiler, GStrvBuilder *options)
{
    bool is_riscv = false;
    for (char **word = compiler ? compiler->words + 1 : NULL; word && *word; word++) {
        /* GCC for AArch64 knows that name too, and there clang does not. */
        is_riscv |= g_str_has_prefix(*word, "-march=rv");
        if (g_str_has_prefix(*word, "-Wp,"))
            add_preprocessor_options(*word, options);
        if (!changes_meaning(*word) && !(is_riscv && g_str_equal(*word, "-mabi=lp64")))
            continue;
        g_strv_builder_add(options, *word);
        if (!g_strv_contains(options_with_value, *word) || !word[1])
            continue;
        /* CMake names a precompiled header as "-Xclang -include -Xclang FILE". */
        word += g_str_equal(word[1], "-Xclang") && word[2] ? 2 : 1;
        g_strv_builder_add(options, *word);
    }
}
