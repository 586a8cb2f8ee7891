#include "compare/difference.h"

#include "check/explain.h"

/* How an `expect` line can name the model, or NULL if it cannot. A line that gives only the file's
 * own name is checked too. */
static const char *name_in_expectation(const char *model, Arena *arena)
{
    static const char usable[] = "^[\\w./+=,@~-]+\\.cat$";
    if (model_builtin_text(model) || g_regex_match_simple(usable, model, 0, 0))
        return model;
    g_autofree char *own = g_path_get_basename(model);
    return g_regex_match_simple(usable, own, 0, 0) ? arena_strdup(arena, own) : NULL;
}

static const char *expectation_for(const Difference *difference, const Outcomes *outcomes,
                                   const char *model, Arena *arena)
{
    const char *name = name_in_expectation(model, arena);
    RaceExpectation race = outcomes->has_race                    ? RACE_EXPECTED
                           : difference->kind == DIFFERENCE_RACE ? RACE_NOT_EXPECTED
                                                                 : RACE_UNSPECIFIED;
    return name ? arena_printf(arena, "expect: %s %s%s", name,
                               observation_name(outcomes_observation(outcomes)),
                               race_expectation_suffix(race))
                : NULL;
}

static const char *forbidding_axioms(const Direction *direction, const Outcomes *outcomes,
                                     Arena *arena)
{
    CheckOptions options = direction_check_options(direction);
    g_autoptr(GError) error = NULL;
    g_autoptr(Explanation) explanation = explain(outcomes, NULL, &options, &error);
    const char *names = NULL;
    const Check *last = NULL;
    for (unsigned i = 0; explanation && i < explanation->reasons->len; i++) {
        const Check *axiom = g_array_index(explanation->reasons, Reason, i).violation->axiom;
        if (axiom != last)
            names =
                arena_printf(arena, "%s%s%s", names ? names : "", names ? ", " : "", axiom->name);
        last = axiom;
    }
    return names;
}

static const char *race_flag(const Outcomes *outcomes)
{
    const RaisedFlag *raised = (const RaisedFlag *)outcomes->flags->data;
    while (!raised->flag->is_race)
        raised++;
    return raised->flag->name;
}

static bool write_and_check(Difference *difference, const Direction *direction, unsigned side,
                            const char *const *comments, Checked *checked, Arena *arena,
                            GError **error)
{
    g_autofree char *text =
        direction_write(direction, &difference->draft, side, difference->name, comments, error);
    difference->tests[side] = text ? arena_strdup(arena, text) : NULL;
    return text && checked_init(checked, direction, side, text, error) &&
           test_meets_expectations(checked->test, checked->outcomes, error);
}

bool difference_finish(Difference *difference, const Direction *direction, Arena *arena,
                       GError **error)
{
    const Alphabet *alphabet = direction->alphabet;
    const char *lines[2];
    for (unsigned side = 0; side < 2; side++) {
        g_auto(Checked) checked = {0};
        if (!write_and_check(difference, direction, side, NULL, &checked, arena, error))
            return false;
        lines[side] =
            expectation_for(difference, checked.outcomes, alphabet->sides[side].name, arena);
        difference->lacks_expectation[side] = !lines[side];
        if (difference->kind == DIFFERENCE_RACE && checked.outcomes->has_race)
            difference->reason = race_flag(checked.outcomes);
        else if (difference->kind == DIFFERENCE_OUTCOME && outcome_is_forbidden(checked.outcomes))
            difference->reason = forbidding_axioms(direction, checked.outcomes, arena);
    }
    for (unsigned side = 0; side < 2; side++) {
        const char *comments[3] = {NULL};
        for (unsigned each = 0, count = 0; each < 2; each++) {
            if (lines[each] && (each == side || !alphabet_has_two_tests(alphabet)))
                comments[count++] = lines[each];
        }
        g_auto(Checked) checked = {0};
        if (!write_and_check(difference, direction, side, comments, &checked, arena, error))
            return false;
    }
    return true;
}
