#include "lang/listing.h"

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
