/* json.h: what all JSON reports share. */
#pragma once

#include <glib.h>
#include <jansson.h>

enum { JSON_SCHEMA = 1 };

/* `value` may be any bytes. Does nothing if it is NULL. */
void json_set_text(json_t *object, const char *key, const char *value);
/* With its newline. The caller frees it. */
char *json_line(const json_t *object);
/* Appends `text`, which may be any bytes, as a JSON string. */
void json_append_text(GString *out, const char *text);
