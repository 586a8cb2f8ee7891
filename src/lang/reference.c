#include "lang/reference.h"

#include "base/suggest.h"

#include <string.h>

bool reference_mapping_find(const Target *target, const char *name, unsigned *mapping,
                            GError **error)
{
    if (!name)
        return true;
    if (!target->mappings)
        return fail_in(error, ERROR_INPUT, NULL, "%s has only one reference mapping", target->name);
    for (*mapping = 0; target->mappings[*mapping]; ++*mapping)
        if (!strcmp(target->mappings[*mapping], name))
            return true;
    g_autofree char *names = g_strjoinv(", ", (char **)target->mappings);
    g_autofree char *hint = suggest_nearest(name, target->mappings);
    return fail_in(error, ERROR_INPUT, NULL, "the mappings of %s are %s, not '%s'%s", target->name,
                   names, name, hint);
}
