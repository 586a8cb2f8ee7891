/* suggest.h: the nearest match for a mistyped name. */
#pragma once

/* "; did you mean 'NAME'?" for the closest of the NULL-terminated `candidates`, or "" if none is
 * close. The caller frees it. */
char *suggest_nearest(const char *typed, const char *const *candidates);
