#include "report/junit.h"

#include <stdbool.h>

/* XML cannot hold most control characters, U+FFFE or U+FFFF, even escaped, and compilers colour
 * their messages. */
static char *xml_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) legal = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_control = g_ascii_iscntrl(*at) && *at != '\n' && *at != '\t';
        g_string_append_unichar(
            legal, is_control || character == 0xFFFE || character == 0xFFFF ? '?' : character);
    }
    return g_markup_escape_text(legal->str, -1);
}

void junit_add_case(GString *cases, const JunitCase *test)
{
    g_autofree char *class_name = xml_text(test->class_name);
    g_autofree char *name = xml_text(test->name);
    g_string_append_printf(cases, "    <testcase classname=\"%s\" name=\"%s\"%s>\n", class_name,
                           name, test->element ? "" : "/");
    if (!test->element)
        return;
    g_autofree char *message = xml_text(test->message);
    g_autofree char *body = xml_text(test->body);
    g_string_append_printf(cases, "      <%s", test->element);
    if (test->type)
        g_string_append_printf(cases, " type=\"%s\"", test->type);
    g_string_append_printf(cases, " message=\"%s\">%s</%s>\n    </testcase>\n", message, body,
                           test->element);
}

char *junit_of_suite(const JunitSuite *suite, const char *cases)
{
    g_autofree char *name = xml_text(suite->name);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
                           "skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
                           name, suite->tests, suite->failures, suite->errors, suite->skipped,
                           cases);
}
