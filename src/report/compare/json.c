#include "report/compare/report.h"

static json_t *text_or_null(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static void set_difference(json_t *line, const Alphabet *alphabet, const Difference *difference)
{
    bool is_race = difference->kind == DIFFERENCE_RACE;
    json_object_set_new(line, "events", json_integer(difference->draft.step_count));
    json_set_text(line, "allowed_by", alphabet->sides[difference->allowing].name);
    json_set_text(line, "test", difference->tests[0]);
    json_set_text(line, "second_test",
                  alphabet_has_two_tests(alphabet) ? difference->tests[1] : NULL);
    json_set_text(line, "name", difference->name);
    json_set_text(line, "kind", is_race ? "race" : "outcome");
    json_set_text(line, is_race ? "flag" : "axiom", difference->reason);
}

json_t *compare_json(const ModelComparison *comparison, const Difference *difference)
{
    static const char *const statuses[] = {[COMPARISON_COMPLETE] = "complete",
                                           [COMPARISON_TIMED_OUT] = "timeout",
                                           [COMPARISON_UNCONFIRMED] = "unconfirmed"};
    const Alphabet *alphabet = comparison->alphabet;
    bool differs = comparison->differences->len > 0;
    json_t *line = json_pack(
        "{si s[oo] ss so sn sn sn}", "schema", JSON_SCHEMA, "models",
        text_or_null(alphabet->sides[0].name), text_or_null(alphabet->sides[1].name), "status",
        statuses[comparison->status], "differ",
        differs || comparison->status == COMPARISON_COMPLETE ? json_boolean(differs) : json_null(),
        "events", "allowed_by", "test");
    if (difference)
        set_difference(line, alphabet, difference);
    else if (comparison->options.finds_all)
        json_object_set_new(line, "tests", json_integer(comparison->differences->len));
    json_object_set_new(line, "searched", json_integer(comparison->searched));
    json_object_set_new(line, "races_searched", json_integer(comparison->races_searched));
    json_set_text(line, "language", alphabet->language->name);
    json_t *left_out = json_array();
    for (unsigned i = 0; i < alphabet->left_out->len; i++)
        json_array_append_new(left_out, text_or_null(alphabet->left_out->pdata[i]));
    json_object_set_new(line, "left_out", left_out);
    return line;
}
