/* hsa.h: the names that HSA models read, and how source orderings become them. */
#pragma once

#include "program/vocabulary.h"

/* ORDINARY or ATOMIC, on accesses. One of RLX SCACQ SCREL SCAR, on accesses and fences. LOCAL, on
 * an object of the group segment. */
extern const Vocabulary hsa_vocabulary;
extern const SourceMapping hsa_mapping;
