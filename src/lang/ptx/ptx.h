/* ptx.h: NVIDIA's PTX, as a litmus dialect and as a target. */
#pragma once

#include "lang/dialect.h"
#include "lang/target.h"

/* Accesses are WEAK, RLX, ACQ or REL, and go through the proxy GEN, SUR, TEX or CONST; both halves
 * of a `red` are RED. Memory fences are GEN, and ACQ, REL, ACQ_REL or SC. A proxy fence has its
 * proxy's tag or ALIAS, and a barrier is BARRIER. */
extern const Vocabulary ptx_vocabulary;

/* The mapping of NVIDIA's atomics ABI: as events for `check`, and as Target.reference. */
extern const SourceMapping ptx_source_mapping;
char *ptx_reference(const Target *target, const TargetOptions *options, const Operation *operation,
                    const char *name);
extern const Weakening ptx_weakenings[];

/* Target.lift, for an AsmFile. */
bool ptx_lift(const void *file, Call *call, GError **error);

extern const Dialect ptx_dialect;
extern const Target nvptx64_target;
extern const EventSyntax ptx_event_syntax;
