/* linux.h: C litmus tests that are written with the Linux kernel's primitives. */
#pragma once

#include "lang/c/linux/macros.h"
#include "lang/dialect.h"

/* Its tests have the header of C's, so only linux_or_c_read can tell them apart. */
extern const Dialect linux_dialect;
extern const Vocabulary linux_vocabulary;
/* Gives a site that a sweep varies the tag of each ordering. */
extern const SourceMapping linux_mapping;

typedef struct {
    /* NULL for the built-in ones. */
    const Macros *macros;
    /* A test that is valid in both dialects is the kernel's. */
    bool is_preferred;
    /* spin_lock is a loop, which can be found to hang. Otherwise it is one successful attempt. */
    bool locks_spin;
    /* It is an error if a thread could wait for ever in a way that is not modelled. */
    bool needs_every_hang;
    /* An unknown macro is reported in the words that the kernel's scripts look for. */
    bool speaks_as_herd;
} LinuxOptions;

/* Reads a test that starts with "C", and sets `*dialect` to the one that it is in. `options` may be
 * NULL. The caller owns the result. */
Program *linux_or_c_read(const Source *source, const LinuxOptions *options, const Dialect **dialect,
                         GError **error);
