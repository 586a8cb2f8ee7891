#include "report/json.h"

static json_t *text_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void json_set_text(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(object, key, text_json(value));
}

char *json_line(const json_t *object)
{
    g_autofree char *text = json_dumps(object, JSON_COMPACT);
    return g_strconcat(text, "\n", NULL);
}

void json_append_text(GString *out, const char *text)
{
    json_auto_t *string = text_json(text);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(out, quoted);
}
