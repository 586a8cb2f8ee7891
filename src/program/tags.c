#include "program/tags.h"

#include <string.h>

TagSet tags_of(const char *names)
{
    TagSet set = {0};
    tags_add(&set, names);
    return set;
}

void tags_add(TagSet *set, const char *names)
{
    while (names && *names) {
        char name[64];
        size_t length = strcspn(names, " ");
        g_assert(length < sizeof name);
        g_strlcpy(name, names, length + 1);
        if (length > 0)
            tags_add_tag(set, g_quark_from_string(name));
        names += length + (names[length] == ' ');
    }
}

void tags_add_tag(TagSet *set, Tag tag)
{
    if (tags_have_tag(set, tag))
        return;
    g_assert(set->count < TAG_SET_CAPACITY);
    set->tags[set->count++] = tag;
}

void tags_add_all(TagSet *set, const TagSet *more)
{
    for (unsigned i = 0; i < more->count; i++)
        tags_add_tag(set, more->tags[i]);
}

bool tags_have(const TagSet *set, const char *name)
{
    return set->count > 0 && tags_have_tag(set, g_quark_try_string(name));
}

bool tags_have_tag(const TagSet *set, Tag tag)
{
    for (unsigned i = 0; i < set->count; i++) {
        if (set->tags[i] == tag)
            return true;
    }
    return false;
}

bool tags_equal(const TagSet *left, const TagSet *right)
{
    for (unsigned i = 0; i < left->count; i++) {
        if (!tags_have_tag(right, left->tags[i]))
            return false;
    }
    return left->count == right->count;
}
