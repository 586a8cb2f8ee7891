/* version.h: what --version prints. */
#pragma once

/* The caller frees it. */
char *version_text(void);
