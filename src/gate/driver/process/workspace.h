/* workspace.h: a temporary folder for a program's files, which an interrupt does not leave behind.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    /* An absolute path; NULL until it is first reset. */
    char *folder;
} Workspace;

/* Makes the folder, or empties it. */
bool workspace_reset(Workspace *workspace, GError **error);
/* `path` is in the folder. */
bool workspace_write(const char *path, GBytes *contents, GError **error);
void workspace_clear(Workspace *workspace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workspace, workspace_clear)

/* Removes every folder. Later calls of the functions above never return. */
void workspace_abandon_all(void);
