/* suite.h: each test file lists its tests once, with TEST_SUITE. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <string.h>

/* cmocka takes this name for an allocator that no suite uses. */
#undef test_free

void suite_register(const char *name, const struct CMUnitTest *tests, size_t count);

#define TEST_SUITE(name, ...)                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static const struct CMUnitTest tests[] = {__VA_ARGS__};                                    \
        suite_register(#name, tests, G_N_ELEMENTS(tests));                                         \
    }

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("expected \"%s\" in:\n%s", part, text);                                       \
    } while (0)

#define assert_lacks(text, part)                                                                   \
    do {                                                                                           \
        if (strstr(text, part))                                                                    \
            fail_msg("did not expect \"%s\" in:\n%s", part, text);                                 \
    } while (0)

#define assert_no_error(error)                                                                     \
    do {                                                                                           \
        if (error)                                                                                 \
            fail_msg("%s", (error)->message);                                                      \
    } while (0)
