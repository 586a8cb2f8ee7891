#define _XOPEN_SOURCE 700 /* realpath needs it. */

#include "cli/output.h"

#include "cat/model.h"
#include "cli/interrupt.h"
#include "gate/driver/baseline.h"
#include "lang/dialect.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As many as Linux follows. */
enum { MAX_LINKS = 40 };

/* Sets of resolved paths. */
static GHashTable *reserved;
static GHashTable *written;

static bool cannot_write(const char *path, int code, GError **error)
{
    return fail_in(error, ERROR_INPUT, path, "cannot write it: %s", g_strerror(code));
}

/* The one spelling of where a write to `path` lands, whether or not a file is there yet. */
static char *resolve(const char *path, GError **error)
{
    g_autofree char *at = g_strdup(path);
    for (unsigned links = 0; links < MAX_LINKS; links++) {
        g_autofree char *typed_folder = g_path_get_dirname(at);
        g_autofree char *folder = realpath(typed_folder, NULL);
        if (!folder) {
            cannot_write(path, errno, error);
            return NULL;
        }
        g_autofree char *name = g_path_get_basename(at);
        g_autofree char *target = g_file_read_link(at, NULL);
        if (!target)
            return g_build_filename(folder, name, NULL);
        g_free(at);
        at = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, NULL);
    }
    cannot_write(path, ELOOP, error);
    return NULL;
}

/* The first line is enough, so that one with a bad entry, as after a merge, counts too. */
static bool is_baseline(const Source *source)
{
    g_autoptr(Source) start =
        source_from_bytes(source->path, source->text, strcspn(source->text, "\n"));
    g_autoptr(Baseline) header = baseline_read(start, NULL);
    g_autoptr(Baseline) whole = header ? NULL : baseline_read(source, NULL);
    return header || whole;
}

/* The name counts too, since a file with a mistake in it is worth as much as one without. */
static FileKind kind_of(const Source *source)
{
    static const struct {
        const char *pattern;
        FileKind kind;
    } names[] = {{"\\.(litmus|ll|bc)$", FILE_TEST},
                 {"\\.cat$", FILE_MODEL},
                 {"\\.(c|cc|cpp|cl|cu|hip|h|s|ptx|spvasm)$", FILE_SOURCE}};
    if (g_bytes_get_size(source->bytes) == 0)
        return FILE_OTHER;
    if (is_baseline(source))
        return FILE_BASELINE;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_regex_match_simple(names[i].pattern, source->path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return names[i].kind;
    }
    g_autoptr(GError) ignored = NULL;
    return dialect_of(source, &ignored) ? FILE_TEST
           : model_is_cat(source)       ? FILE_MODEL
                                        : FILE_OTHER;
}

static bool is_standard_output(const char *path)
{
    GStatBuf file, stream;
    return g_stat(path, &file) == 0 && fstat(STDOUT_FILENO, &stream) == 0 &&
           file.st_dev == stream.st_dev && file.st_ino == stream.st_ino;
}

static bool refuse(const char *path, const char *victim, GError **error)
{
    return fail_in(error, ERROR_INPUT, path, "a report would overwrite %s; name another file",
                   victim);
}

static bool may_replace(const char *path, const char *resolved, FileKind kind, GError **error)
{
    static const char *const victims[] = {[FILE_TEST] = "this test",
                                          [FILE_SOURCE] = "this source file",
                                          [FILE_MODEL] = "this model",
                                          [FILE_BASELINE] = "this baseline"};
    g_autoptr(Source) old = source_peek(resolved);
    FileKind old_kind = old ? kind_of(old) : FILE_OTHER;
    bool updates_baseline = kind == FILE_BASELINE && old_kind == FILE_BASELINE;
    if (source_is_input(resolved) && !updates_baseline)
        return refuse(path, "this input", error);
    if (is_standard_output(resolved))
        return refuse(path, "the standard output of this run", error);
    return old_kind == FILE_OTHER || old_kind == kind || refuse(path, victims[old_kind], error);
}

static bool add_once(GHashTable **set, const char *path, const char *resolved, GError **error)
{
    if (!*set)
        *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(*set, g_strdup(resolved)) ||
           refuse(path, "another report of this run", error);
}

static bool is_device_or_pipe(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool output_check_as(const char *path, FileKind kind, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/"))
        return cannot_write(path, EISDIR, error);
    if (is_device_or_pipe(path))
        return access(path, W_OK) == 0 || cannot_write(path, errno, error);
    g_autofree char *resolved = resolve(path, error);
    if (!resolved || !may_replace(path, resolved, kind, error) ||
        !add_once(&reserved, path, resolved, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(resolved);
    return access(g_file_test(resolved, G_FILE_TEST_EXISTS) ? resolved : folder, W_OK) == 0 ||
           cannot_write(path, errno, error);
}

bool output_check(const char *path, GError **error)
{
    return output_check_as(path, FILE_OTHER, error);
}

static bool write_through(const char *path, const void *bytes, size_t length, GError **error)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return cannot_write(path, errno, error);
    bool is_written = fwrite(bytes, 1, length, file) == length;
    return (fclose(file) == 0 && is_written) || cannot_write(path, errno, error);
}

bool output_replace(const char *path, const void *bytes, size_t length, GError **error)
{
    if (is_device_or_pipe(path))
        return write_through(path, bytes, length, error);
    g_autofree char *resolved = resolve(path, error);
    if (!resolved || !add_once(&written, path, resolved, error))
        return false;
    GStatBuf old;
    bool exists = g_stat(resolved, &old) == 0;
    g_autoptr(Source) fresh = exists ? source_from_bytes(path, bytes, length) : NULL;
    /* Checked again, since a run learns of some inputs, such as included files, as it goes. */
    if (exists && !may_replace(path, resolved, kind_of(fresh), error))
        return false;

    int mode = exists ? (int)(old.st_mode & 07777) : 0666;
    g_autoptr(GError) cause = NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = interrupt_defer();
    if (!g_file_set_contents_full(
            resolved, bytes, (gssize)length,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &cause))
        return fail_in(error, ERROR_INPUT, path, "cannot write it: %s", cause->message);
    /* The umask applied to the new file. */
    return !exists || g_chmod(resolved, mode) == 0 || cannot_write(path, errno, error);
}
