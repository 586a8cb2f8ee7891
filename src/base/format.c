#include "base/format.h"

size_t format_simply(char *text, size_t size, const char *format, va_list arguments)
{
    size_t length = 0;
    for (; *format && length < size; format++) {
        if (*format != '%') {
            text[length++] = *format;
            continue;
        }
        char digits[sizeof "4294967295"] = "";
        const char *part = NULL;
        if (*++format == 's') {
            part = va_arg(arguments, const char *);
        } else if (*format == 'u') {
            char *first = digits + sizeof digits - 1;
            for (unsigned rest = va_arg(arguments, unsigned); rest > 0 || !*first; rest /= 10)
                *--first = (char)('0' + rest % 10);
            part = first;
        }
        if (!part)
            return size;
        while (*part && length < size)
            text[length++] = *part++;
    }
    return length;
}

void format_append(GString *out, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_simply(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < sizeof text) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
}
