#include "lang/listing.h"

#include <string.h>

void listing_add_cell(Listing *listing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(listing->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void listing_add_initial(Listing *listing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *entry = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(listing->initial, g_strdup_printf("%u:%s", listing->thread, entry));
}

char *listing_label(const Listing *listing, const char *name)
{
    GString *label = g_string_new(NULL);
    g_string_printf(label, "L%u%u", listing->thread, listing->index);
    for (const char *c = name; *c; c++)
        g_string_append_c(label, g_ascii_isalnum(*c) ? *c : 'x');
    return g_string_free(label, FALSE);
}

void listing_append_columns(GString *text, GPtrArray *const *columns, unsigned count)
{
    g_autofree int *widths = g_new0(int, count);
    unsigned rows = 0;
    for (unsigned t = 0; t < count; t++) {
        rows = MAX(rows, columns[t]->len);
        for (unsigned row = 0; row < columns[t]->len; row++)
            widths[t] = MAX(widths[t], (int)strlen(columns[t]->pdata[row]));
    }
    for (unsigned row = 0; row < rows; row++) {
        for (unsigned t = 0; t < count; t++)
            g_string_append_printf(text, " %-*s %s", widths[t],
                                   row < columns[t]->len ? (const char *)columns[t]->pdata[row]
                                                         : "",
                                   t + 1 < count ? "|" : ";\n");
    }
}
