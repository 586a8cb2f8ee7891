/* vulkan.h: Dartagnan's litmus dialect for the Vulkan memory model. */
#pragma once

#include "lang/dialect.h"

extern const Dialect vulkan_dialect;

/* ATOM, NONPRIV and the storage class, SC0 to SC3, of an access; AV and VIS, for its own
 * availability or visibility. The semantics: ACQ, REL, SEMAV, SEMVIS, and SEMSC0 to SEMSC3. On
 * fences: BARRIER, AVDEVICE and VISDEVICE. SEMAPHORE, on the accesses that stand for the API's
 * synchronisation of two threads. */
extern const Vocabulary vulkan_vocabulary;
