#include "gate/driver/baseline.h"

#include <jansson.h>
#include <string.h>

enum { OLDEST_VERSION = 1, BASELINE_VERSION = 2 };
static const char version_key[] = "fenceline_baseline";

/* What a baseline says of one function. */
typedef struct {
    /* An array of its entries. It is empty for a function that was recorded as sound. */
    json_t *entries;
    /* The comment lines that stand before them. */
    GString *comments;
} Listed;

struct Baseline {
    /* From a function's key to its Listed. */
    GTree *functions;
    /* The comment lines before the first header, and after the last entry. */
    GString *opening;
    GString *closing;
};

static void listed_free(void *data)
{
    Listed *listed = data;
    json_decref(listed->entries);
    g_string_free(listed->comments, TRUE);
    g_free(listed);
}

static int compare_keys(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    return strcmp(left, right);
}

Baseline *baseline_new(void)
{
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){g_tree_new_full(compare_keys, NULL, g_free, listed_free),
                           g_string_new(NULL), g_string_new(NULL)};
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_tree_unref(baseline->functions);
    g_string_free(baseline->opening, TRUE);
    g_string_free(baseline->closing, TRUE);
    g_free(baseline);
}

static const char *field_of(const json_t *entry, const char *name)
{
    return json_string_value(json_object_get(entry, name));
}

static char *key_of(const json_t *entry)
{
    return g_strjoin("\n", field_of(entry, "target"), field_of(entry, "file"),
                     field_of(entry, "function"), NULL);
}

static Listed *listed_under(Baseline *baseline, const char *key)
{
    Listed *listed = g_tree_lookup(baseline->functions, key);
    if (!listed) {
        listed = g_new(Listed, 1);
        *listed = (Listed){json_array(), g_string_new(NULL)};
        g_tree_insert(baseline->functions, g_strdup(key), listed);
    }
    return listed;
}

static bool array_holds(const json_t *array, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), value))
            return true;
    }
    return false;
}

static Listed *add_entry(Baseline *baseline, json_t *entry)
{
    g_autofree char *key = key_of(entry);
    Listed *listed = listed_under(baseline, key);
    if (!array_holds(listed->entries, entry))
        json_array_append(listed->entries, entry);
    return listed;
}

static json_t *valid_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *entry_of(const CaseResult *result)
{
    const GPtrArray *names = result->verdict == VERDICT_UNSOUND ? result->judgement->faults : NULL;
    json_t *faults = names ? json_array() : NULL;
    for (unsigned i = 0; names && i < names->len; i++)
        json_array_append_new(faults, valid_string(names->pdata[i]));
    return json_pack("{ss so so ss ss* so*}", "target", result->workload->target->name, "file",
                     valid_string(result->baseline_file), "function",
                     valid_string(result->function), "verdict", verdict_name(result->verdict),
                     "kind", case_result_kind(result), "faults", faults);
}

static bool read_line(Baseline *baseline, Position position, const char *line, size_t length,
                      bool *has_header, GError **error)
{
    json_error_t problem;
    json_auto_t *object = json_loadb(line, length, 0, &problem);
    json_t *version = json_object_get(object, version_key);
    if (version) {
        *has_header = true;
        return (json_integer_value(version) >= OLDEST_VERSION &&
                json_integer_value(version) <= BASELINE_VERSION) ||
               fail_at(error, ERROR_INPUT, position,
                       "this Fenceline reads only versions %d to %d of the baseline format",
                       OLDEST_VERSION, BASELINE_VERSION);
    }
    if (!*has_header)
        return fail_at(error, ERROR_INPUT, position,
                       "not a baseline: --write-baseline starts one with {\"%s\":%d}", version_key,
                       BASELINE_VERSION);
    if (!object || json_unpack_ex(object, &problem, JSON_VALIDATE_ONLY, "{ss ss ss ss s?s s?[]}",
                                  "target", "file", "function", "verdict", "kind", "faults") != 0)
        return fail_at(error, ERROR_INPUT, position, "bad baseline entry: %s", problem.text);
    g_string_append(add_entry(baseline, object)->comments, baseline->closing->str);
    g_string_truncate(baseline->closing, 0);
    return true;
}

Baseline *baseline_read(const Source *source, GError **error)
{
    if (!source_require_text(source, error))
        return NULL;
    g_autoptr(Baseline) baseline = baseline_new();
    bool has_header = false;
    for (size_t at = 0; at < source->length;) {
        at += strspn(source->text + at, " \t\n");
        const char *line = source->text + at;
        size_t length = strcspn(line, "\n");
        if (*line == '#')
            g_string_append_printf(has_header ? baseline->closing : baseline->opening, "%.*s\n",
                                   (int)length, line);
        else if (length > 0 &&
                 !read_line(baseline, (Position){source, at}, line, length, &has_header, error))
            return NULL;
        at += MAX(length, 1U);
    }
    if (!has_header) {
        fail_in(error, ERROR_INPUT, source->path, "not a baseline: it is empty");
        return NULL;
    }
    return g_steal_pointer(&baseline);
}

/* An entry with no list of faults covers any finding of its verdict and kind. */
static bool covers(const json_t *entry, const json_t *found)
{
    const json_t *known = json_object_get(entry, "faults");
    const json_t *faults = json_object_get(found, "faults");
    if (g_strcmp0(field_of(entry, "verdict"), field_of(found, "verdict")) != 0)
        return false;
    if (!known || !faults)
        return g_strcmp0(field_of(entry, "kind"), field_of(found, "kind")) == 0;
    for (size_t i = 0; i < json_array_size(faults); i++) {
        if (!array_holds(known, json_array_get(faults, i)))
            return false;
    }
    return true;
}

/* A file is known by the end of its path, so that a baseline moves with its checkout. The run that
 * wrote the baseline may have needed a longer end than this one does. A shorter one could be that
 * of another file. */
static void adopt_listed_file(const Baseline *baseline, CaseResult *result)
{
    g_autofree char *absolute = g_canonicalize_filename(result->item->input->name, NULL);
    g_autofree char *path = g_strconcat(absolute, result->item->input->occurrence, NULL);
    size_t length = strlen(path);
    for (size_t kept = strlen(result->baseline_file); kept < length; kept++) {
        const char *end = path + length - kept;
        if (end[-1] != '/')
            continue;
        g_autofree char *key =
            g_strjoin("\n", result->workload->target->name, end, result->function, NULL);
        if (g_tree_lookup(baseline->functions, key)) {
            g_free(result->baseline_file);
            result->baseline_file = g_strdup(end);
            return;
        }
    }
}

BaselineStatus baseline_compare(const Baseline *baseline, CaseResult *result)
{
    adopt_listed_file(baseline, result);
    json_auto_t *found = entry_of(result);
    g_autofree char *key = key_of(found);
    const Listed *listed = g_tree_lookup(baseline->functions, key);
    if (result->verdict == VERDICT_SOUND)
        return listed ? BASELINE_FIXED : BASELINE_NONE;
    BaselineStatus status = BASELINE_NEW;
    for (size_t i = 0; listed && i < json_array_size(listed->entries); i++) {
        const json_t *entry = json_array_get(listed->entries, i);
        if (!covers(entry, found))
            continue;
        status = BASELINE_KNOWN;
        if (result->verdict == VERDICT_UNSOUND && !json_object_get(entry, "faults"))
            judgement_add_note(
                result->judgement,
                "the baseline's entry lists no faults, as none of version 1 does, so it "
                "would hide a new one; --write-baseline adds them");
    }
    return status;
}

void baseline_record(Baseline *baseline, const CaseResult *result)
{
    json_auto_t *entry = entry_of(result);
    g_autofree char *key = key_of(entry);
    if (result->verdict == VERDICT_SOUND)
        listed_under(baseline, key);
    else
        add_entry(baseline, entry);
}

void baseline_inherit(Baseline *baseline, const Baseline *old, bool takes_entries)
{
    g_string_assign(baseline->opening, old->opening->str);
    g_string_assign(baseline->closing, old->closing->str);
    for (GTreeNode *node = g_tree_node_first(old->functions); node; node = g_tree_node_next(node)) {
        const Listed *before = g_tree_node_value(node);
        bool is_judged = g_tree_lookup(baseline->functions, g_tree_node_key(node)) != NULL;
        Listed *listed = listed_under(baseline, g_tree_node_key(node));
        g_string_assign(listed->comments, before->comments->str);
        if (takes_entries && !is_judged)
            json_array_extend(listed->entries, before->entries);
    }
}

char *baseline_text(const Baseline *baseline)
{
    GString *text = g_string_new(baseline->opening->str);
    g_string_append_printf(text, "{\"%s\":%d}\n", version_key, BASELINE_VERSION);
    for (GTreeNode *node = g_tree_node_first(baseline->functions); node;
         node = g_tree_node_next(node)) {
        const Listed *listed = g_tree_node_value(node);
        g_string_append(text, listed->comments->str);
        for (size_t i = 0; i < json_array_size(listed->entries); i++) {
            g_autofree char *line = json_dumps(json_array_get(listed->entries, i), JSON_COMPACT);
            g_string_append_printf(text, "%s\n", line);
        }
    }
    return g_string_free(g_string_append(text, baseline->closing->str), false);
}
