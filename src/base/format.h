/* format.h: printf, with a short way for formats that have only %s and %u. Each mention of a
 * register makes a name such as "0:r1", for which the C library takes ten times as long. */
#pragma once

#include <glib.h>
#include <stdarg.h>

/* Writes no NUL. Returns the length; or `size`, if the text does not fit or the format has more. */
size_t format_simply(char *text, size_t size, const char *format, va_list arguments);

/* As g_string_append_printf. */
void format_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
