#include "base/source.h"

#include "base/limits.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The excerpt under a diagnostic shows this much on each side of the caret. */
enum { EXCERPT_REACH = 120 };

G_DEFINE_QUARK(fenceline_error, fenceline_error)

Source *source_from_bytes(const char *path, const void *bytes, size_t length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Source *source = g_atomic_rc_box_new0(Source);
    source->path = g_strdup(path);
    source->bytes = g_bytes_new(bytes, length);
    source->text = g_utf8_make_valid(length > 0 ? bytes : "", (gssize)length);

    const char *from = source->text;
    if (g_str_has_prefix(from, byte_order_mark))
        from += strlen(byte_order_mark);
    while (*from) {
        size_t run = strcspn(from, "\r");
        memmove(source->text + source->length, from, run);
        source->length += run;
        from += run;
        if (*from && *++from != '\n')
            source->text[source->length++] = '\n';
    }
    source->text[source->length] = '\0';
    return source;
}

Source *source_from_text(const char *path, const char *text)
{
    return source_from_bytes(path, text, strlen(text));
}

/* g_file_get_contents would read an endless device or pipe until memory ran out. */
static bool read_within_limit(FILE *file, const char *path, GString *contents, GError **error)
{
    char buffer[1 << 14];
    while (!feof(file)) {
        size_t count = fread(buffer, 1, sizeof buffer, file);
        if (ferror(file))
            return fail_in(error, ERROR_INPUT, path, "%s", g_strerror(errno));
        if (contents->len + count > MAX_FILE_BYTES)
            return fail_in(error, ERROR_LIMIT, path, "the file is larger than the limit of %d MiB",
                           MAX_FILE_BYTES >> 20);
        g_string_append_len(contents, buffer, (gssize)count);
    }
    return true;
}

static GMutex inputs_mutex;
/* The set of identities of the files that this process has read, or is to read. */
static GHashTable *inputs;

/* The time tells a file from a deleted one, such as a compiler's output, whose inode it reuses. */
static char *identity_of(const char *path)
{
    struct stat status;
    if ((g_str_equal(path, "-") ? fstat(fileno(stdin), &status) : stat(path, &status)) != 0)
        return NULL;
    return g_strdup_printf("%ju:%ju:%jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void source_note_input(const char *path)
{
    char *identity = identity_of(path);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs_mutex);
    if (!inputs)
        inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (identity)
        g_hash_table_add(inputs, identity);
}

bool source_is_input(const char *path)
{
    g_autofree char *identity = identity_of(path);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs_mutex);
    return identity && inputs && g_hash_table_contains(inputs, identity);
}

static Source *read_file(const char *path, GError **error)
{
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!file) {
        fail_in(error, ERROR_INPUT, path, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) contents = g_string_new(NULL);
    bool is_read = read_within_limit(file, path, contents, error);
    if (file != stdin)
        fclose(file);
    return is_read ? source_from_bytes(path, contents->str, contents->len) : NULL;
}

Source *source_read(const char *path, GError **error)
{
    source_note_input(path);
    return read_file(path, error);
}

Source *source_peek(const char *path)
{
    return read_file(path, NULL);
}

Source *source_ref(const Source *source)
{
    return g_atomic_rc_box_acquire((Source *)source);
}

static void source_clear(void *data)
{
    Source *source = data;
    g_free(source->path);
    g_free(source->text);
    g_bytes_unref(source->bytes);
}

void source_unref(Source *source)
{
    if (source)
        g_atomic_rc_box_release_full(source, source_clear);
}

bool source_require_text(const Source *source, GError **error)
{
    size_t size = 0;
    const void *bytes = g_bytes_get_data(source->bytes, &size);
    if (size > 0 && memchr(bytes, 0, size))
        return fail_in(error, ERROR_INPUT, source->path,
                       "the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
    return true;
}

bool source_require_script(const Source *source, GError **error)
{
    return source_require_text(source, error) &&
           (source->length <= MAX_SCRIPT_BYTES ||
            fail_in(error, ERROR_LIMIT, source->path,
                    "the file is larger than the limit of %d MiB for a litmus test or a model",
                    MAX_SCRIPT_BYTES >> 20));
}

Position position_at(const Source *source, unsigned line, unsigned column)
{
    const char *at = source->text;
    for (; line > 1 && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    size_t into_line = MIN(strcspn(at, "\n"), column > 0 ? column - 1 : 0);
    return (Position){source, (size_t)(at - source->text) + into_line};
}

unsigned position_line(Position position)
{
    unsigned line = 1;
    for (size_t i = 0; i < position.offset; i++)
        line += position.source->text[i] == '\n';
    return line;
}

static const char *line_start(Position position)
{
    const char *start = position.source->text + position.offset;
    while (start > position.source->text && start[-1] != '\n')
        start--;
    return start;
}

char *position_line_text(Position position)
{
    if (!position.source)
        return g_strdup("");
    const char *start = line_start(position);
    return g_strndup(start, strcspn(start, "\n"));
}

static void append_excerpt(GString *message, const char *start, const char *caret)
{
    g_autoptr(GString) indent = g_string_new(NULL);
    const char *from = caret;
    for (int i = 0; i < EXCERPT_REACH && from > start; i++)
        from = g_utf8_prev_char(from);
    g_string_append_c(message, '\n');
    for (const char *at = from; *at && *at != '\n' && at - caret < EXCERPT_REACH;
         at = g_utf8_next_char(at)) {
        bool is_control = g_ascii_iscntrl(*at) && *at != '\t';
        g_string_append_unichar(message, is_control ? '?' : g_utf8_get_char(at));
        if (at < caret)
            g_string_append_c(indent, *at == '\t' ? '\t' : ' ');
    }
    g_string_append_printf(message, "\n%s^", indent->str);
}

static char *diagnostic_at(Position position, const char *severity, const char *cause)
{
    const char *start = line_start(position);
    const char *caret = position.source->text + position.offset;
    GString *message = g_string_new(NULL);
    g_string_printf(message, "%s:%u:%ld: %s: %s", position.source->path, position_line(position),
                    g_utf8_strlen(start, caret - start) + 1, severity, cause);
    append_excerpt(message, start, caret);
    return g_string_free(message, FALSE);
}

char *warning_at(Position position, const char *cause)
{
    return diagnostic_at(position, "warning", cause);
}

bool fail_at_va(GError **error, ErrorCode code, Position position, const char *format,
                va_list arguments)
{
    if (!error || *error)
        return false;
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    if (!position.source)
        return fail_in(error, code, NULL, "%s", cause);
    g_autofree char *message = diagnostic_at(position, "error", cause);
    g_set_error_literal(error, FENCELINE_ERROR, (int)code, message);
    return false;
}

bool fail_at(GError **error, ErrorCode code, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_va(error, code, position, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_in(GError **error, ErrorCode code, const char *path, const char *format, ...)
{
    if (!error || *error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, FENCELINE_ERROR, (int)code, "%s: error: %s", path ? path : "fenceline",
                cause);
    return false;
}

char *error_summary(const GError *error)
{
    return g_utf8_make_valid(error->message, (gssize)strcspn(error->message, "\n"));
}
