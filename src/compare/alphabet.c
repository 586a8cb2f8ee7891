/* Which language two models are compared in, and through which mappings. */
#include "compare/alphabet.h"

#include "lang/c/linux/linux.h"

static bool is_source(const Language *language)
{
    return language->vocabulary == &source_vocabulary;
}

/* NULL if the title names none. */
static const Language *language_of_family(const char *family)
{
    for (const Language *const *language = language_all(); *language; language++) {
        for (const char *const *known = (*language)->families; *known; known++) {
            if (g_ascii_strcasecmp(*known, family) == 0)
                return *language;
        }
    }
    return NULL;
}

static bool can_read(const AlphabetOptions *options, unsigned side, const Language *language)
{
    g_autoptr(GError) ignored = NULL;
    return model_library_get(options->library, options->models[side], language->vocabulary,
                             &ignored) != NULL;
}

/* For a model whose title names no language: the other's, or else the first that has all the names
 * which both use, or else which it uses. */
static const Language *guess_language(const AlphabetOptions *options, unsigned side,
                                      const Language *other, GError **error)
{
    if (other && can_read(options, side, other))
        return other;
    for (const Language *const *each = language_all(); !other && *each; each++) {
        if (can_read(options, side, *each) && can_read(options, !side, *each))
            return *each;
    }
    for (const Language *const *each = language_all(); *each; each++) {
        if (can_read(options, side, *each))
            return *each;
    }
    model_library_get(options->library, options->models[side],
                      other ? other->vocabulary : &source_vocabulary, error);
    return NULL;
}

static bool find_languages(const AlphabetOptions *options, const Language **languages,
                           bool *is_one_family, GError **error)
{
    for (unsigned side = 0; side < 2; side++) {
        const char *family = model_library_family(options->library, options->models[side], error);
        if (!family)
            return false;
        languages[side] = language_of_family(family);
    }
    *is_one_family = languages[0] && languages[0] == languages[1];
    for (unsigned side = 0; side < 2; side++) {
        if (!languages[side])
            languages[side] = guess_language(options, side, languages[!side], error);
        if (!languages[side])
            return false;
    }
    return true;
}

void alphabet_free(Alphabet *alphabet)
{
    if (!alphabet)
        return;
    g_ptr_array_unref(alphabet->instructions);
    g_ptr_array_unref(alphabet->left_out);
    g_ptr_array_unref(alphabet->partners);
    arena_free(alphabet->arena);
}

Test *alphabet_read_test(const Alphabet *alphabet, unsigned side, const char *text, GError **error)
{
    TestOptions options = alphabet->options.test_options;
    options.kernel.is_preferred = alphabet->sides[side].language->vocabulary == &linux_vocabulary;
    options.has_bell = false;
    g_autoptr(Source) source = source_from_text("the test", text);
    return test_with_options(source, &options, error);
}

static bool defines_races(const Model *model)
{
    for (unsigned i = 0; i < model->flag_count; i++) {
        if (model->flags[i].is_race)
            return true;
    }
    return false;
}

static const Target *target_of(const AlphabetOptions *options, const Language *language)
{
    if (options->target && language->layout == LAYOUT_CALLS)
        return options->target;
    return language->target ? target_find(language->target, NULL) : NULL;
}

/* `own` has each model's own language. */
static Alphabet *alphabet_in(const AlphabetOptions *options, const Language *language,
                             const Language *const *own, GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Alphabet) alphabet = ARENA_NEW(arena, Alphabet, 1);
    *alphabet =
        (Alphabet){arena,
                   *options,
                   .language = language,
                   .instructions = g_ptr_array_new(),
                   .left_out = g_ptr_array_new(),
                   .are_alike = own[0] == own[1],
                   .partners = g_ptr_array_new_with_free_func((GDestroyNotify)partners_free)};
    for (unsigned side = 0; side < 2; side++) {
        bool is_mapped = own[side]->vocabulary != language->vocabulary;
        const Target *target = is_mapped ? target_of(options, own[side]) : NULL;
        alphabet->sides[side] =
            (ComparedModel){options->models[side],
                            model_library_get(options->library, options->models[side],
                                              own[side]->vocabulary, error),
                            target ? own[side] : language, target, is_mapped};
        if (!alphabet->sides[side].model)
            return NULL;
        alphabet->sides[side].defines_races = defines_races(alphabet->sides[side].model);
    }
    if (!alphabet_read_instructions(alphabet, error) || !alphabet_lower(alphabet, error))
        return NULL;
    alphabet_reduce(alphabet);
    return g_steal_pointer(&alphabet);
}

/* Where two leave out as many, a kind of location matters more than one scope. */
static bool covers_more(const Alphabet *one, const Alphabet *other)
{
    const char *tag = one->language->location_tag;
    return one->left_out_tag_count < other->left_out_tag_count ||
           (one->left_out_tag_count == other->left_out_tag_count && tag &&
            g_ptr_array_find_with_equal_func(other->left_out, tag, g_str_equal, NULL));
}

/* The first language of source code that leaves out the fewest tags. A processor has no scopes and
 * one memory, so its mapping starts from C. */
static Alphabet *alphabet_of_source(const AlphabetOptions *options, const Language *const *own,
                                    GError **error)
{
    const Language *const *language = language_all();
    if (own[0]->layout == LAYOUT_CALLS || own[1]->layout == LAYOUT_CALLS) {
        while ((*language)->layout != LAYOUT_IR)
            language++;
        return alphabet_in(options, *language, own, error);
    }
    Alphabet *best = alphabet_in(options, *language, own, error);
    while (best && best->left_out_tag_count > 0 && !alphabet_has_two_tests(best) &&
           is_source(*++language)) {
        /* Not every built-in model gives a meaning to every one of these languages. */
        g_autoptr(GError) refusal = NULL;
        Alphabet *other = alphabet_in(options, *language, own, &refusal);
        bool is_better = other && covers_more(other, best);
        alphabet_free(is_better ? best : other);
        best = is_better ? other : best;
    }
    return best;
}

static bool check_mapped(const AlphabetOptions *options, const Language *const *own, GError **error)
{
    for (unsigned side = 0; side < 2; side++) {
        const char *family = model_library_family(options->library, options->models[side], NULL);
        if (!is_source(own[side]) && !own[side]->target &&
            !(own[side]->has_source_mapping && g_str_equal(family, own[side]->families[0])))
            return fail_in(error, ERROR_UNSUPPORTED, NULL,
                           "'%s' is a model of %s tests and '%s' one of %s tests, and compare has "
                           "no mapping between them",
                           options->models[side], own[side]->name, options->models[!side],
                           own[!side]->name);
    }
    return true;
}

/* That C has races and `sc` has none tells nobody anything, nor does a race that a mapping removes.
 * One that it adds is a fault. */
static bool races_matter(const ComparedModel *own, const ComparedModel *other, bool is_one_family)
{
    return own->defines_races &&
           (own->is_mapped != other->is_mapped ? own->is_mapped
                                               : is_one_family || other->defines_races);
}

Alphabet *alphabet_new(const AlphabetOptions *options, GError **error)
{
    const Language *own[2];
    bool is_one_family = false;
    if (!find_languages(options, own, &is_one_family, error) ||
        (own[0] != own[1] && !check_mapped(options, own, error)))
        return NULL;
    if (options->target && !(options->target->list && !options->target->event_syntax &&
                             (options->target->vocabulary == own[0]->vocabulary ||
                              options->target->vocabulary == own[1]->vocabulary))) {
        fail_in(error, ERROR_INPUT, NULL,
                "--target names a generation for a model of AMDGPU, as in 'compare llvm amdgpu "
                "--target gfx1030'");
        return NULL;
    }
    Alphabet *alphabet = own[0] == own[1] && !is_source(own[0]) && own[0]->layout != LAYOUT_CALLS
                             ? alphabet_in(options, own[0], own, error)
                             : alphabet_of_source(options, own, error);
    for (unsigned side = 0; alphabet && side < 2; side++)
        alphabet->counts_races[side] =
            races_matter(&alphabet->sides[side], &alphabet->sides[!side], is_one_family);
    return alphabet;
}
