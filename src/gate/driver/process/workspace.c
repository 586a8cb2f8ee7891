#include "gate/driver/process/workspace.h"

#include "base/lock.h"
#include "base/source.h"

#include <glib/gstdio.h>

/* The lock is held while a file is made, so workspace_abandon_all misses none. */
static GMutex folders_lock;
static GSList *folders;

static void remove_tree(const char *path);

static void remove_entries(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        remove_tree(entry);
    }
}

static void remove_tree(const char *path)
{
    if (g_remove(path) == 0)
        return;
    remove_entries(path);
    g_rmdir(path);
}

bool workspace_reset(Workspace *workspace, GError **error)
{
    LOCK_FOR_SCOPE(&folders_lock);
    if (workspace->folder) {
        remove_entries(workspace->folder);
        return true;
    }
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("fenceline-XXXXXX", &cause);
    if (!folder)
        return fail_in(error, ERROR_INPUT, NULL, "%s", cause->message);
    workspace->folder = g_canonicalize_filename(folder, NULL);
    folders = g_slist_prepend(folders, workspace->folder);
    return true;
}

bool workspace_write(const char *path, GBytes *contents, GError **error)
{
    LOCK_FOR_SCOPE(&folders_lock);
    g_autoptr(GError) cause = NULL;
    size_t length;
    const char *bytes = g_bytes_get_data(contents, &length);
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    &cause) ||
           fail_in(error, ERROR_INPUT, NULL, "%s", cause->message);
}

void workspace_clear(Workspace *workspace)
{
    LOCK_FOR_SCOPE(&folders_lock);
    folders = g_slist_remove(folders, workspace->folder);
    if (workspace->folder)
        remove_tree(workspace->folder);
    g_clear_pointer(&workspace->folder, g_free);
}

void workspace_abandon_all(void)
{
    g_mutex_lock(&folders_lock);
    for (GSList *link = folders; link; link = link->next)
        remove_tree(link->data);
}
