#include "base/source.h"

#include "base/limits.h"
#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The excerpt under a diagnostic shows this much on each side of the caret. */
enum { EXCERPT_REACH = 120 };

G_DEFINE_QUARK(fenceline_error, fenceline_error)

/* With no early exit, the compiler takes many bytes at a time. */
static bool is_plain_ascii(const signed char *bytes, size_t length)
{
    unsigned char has_other = 0;
    for (size_t i = 0; i < length; i++)
        has_other |= bytes[i] <= 0;
    return !has_other;
}

Source *source_from_bytes(const char *path, const void *bytes, size_t length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Source *source = g_atomic_rc_box_new0(Source);
    source->path = g_strdup(path);
    source->bytes = g_bytes_new(bytes, length);
    source->text = is_plain_ascii(bytes, length) ? g_strndup(length > 0 ? bytes : "", length)
                                                 : g_utf8_make_valid(bytes, (gssize)length);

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
static bool read_within_limit(int file, const char *path, GString *contents, GError **error)
{
    char buffer[1 << 14];
    for (ssize_t count; (count = read(file, buffer, sizeof buffer)) != 0;) {
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return fail_in(error, ERROR_INPUT, path, "%s", g_strerror(errno));
        if (contents->len + (size_t)count > MAX_FILE_BYTES)
            return fail_in(error, ERROR_LIMIT, path, "the file is larger than the limit of %d MiB",
                           MAX_FILE_BYTES >> 20);
        g_string_append_len(contents, buffer, count);
    }
    return true;
}

static GMutex inputs_mutex;
/* The files that this process has read, or is to read: a set of identities, and a set of the paths
 * that have not been looked up yet. Most runs write no file, and so never need to look them up. */
static GHashTable *input_identities;
static GHashTable *input_paths;

/* The time tells a file from a deleted one, such as a compiler's output, whose inode it reuses. */
static char *identity_of(const char *path)
{
    struct stat status;
    if ((g_str_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return NULL;
    return g_strdup_printf("%ju:%ju:%jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static GHashTable *set_of_strings(GHashTable **set)
{
    return *set = *set ? *set : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void source_note_input(const char *path)
{
    LOCK_FOR_SCOPE(&inputs_mutex);
    g_hash_table_add(set_of_strings(&input_paths), g_strdup(path));
}

static gboolean look_up_input(void *path, void *value G_GNUC_UNUSED, void *identities)
{
    char *identity = identity_of(path);
    if (identity)
        g_hash_table_add(identities, identity);
    return true;
}

bool source_is_input(const char *path)
{
    g_autofree char *identity = identity_of(path);
    LOCK_FOR_SCOPE(&inputs_mutex);
    g_hash_table_foreach_remove(set_of_strings(&input_paths), look_up_input,
                                set_of_strings(&input_identities));
    return identity && g_hash_table_contains(input_identities, identity);
}

static Source *read_file(const char *path, GError **error)
{
    bool is_standard_input = g_str_equal(path, "-");
    int file = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_in(error, ERROR_INPUT, path, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) contents = g_string_new(NULL);
    bool is_read = read_within_limit(file, path, contents, error);
    if (!is_standard_input)
        close(file);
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
