/* tags.h: the open sets of names that events carry and that models read as sets. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GQuark Tag;

enum { TAG_SET_CAPACITY = 15 };

/* A plain value; zeroed, it is empty. */
typedef struct {
    unsigned count;
    Tag tags[TAG_SET_CAPACITY];
} TagSet;

/* `names` is separated by spaces, and may be NULL. */
TagSet tags_of(const char *names);
void tags_add(TagSet *set, const char *names);
void tags_add_tag(TagSet *set, Tag tag);
void tags_add_all(TagSet *set, const TagSet *more);
bool tags_have(const TagSet *set, const char *name);
bool tags_have_tag(const TagSet *set, Tag tag);
bool tags_equal(const TagSet *left, const TagSet *right);
