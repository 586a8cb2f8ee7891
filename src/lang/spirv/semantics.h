/* semantics.h: the Scope and Memory Semantics operands of atomics and barriers. */
#pragma once

#include "lang/call.h"

typedef struct {
    Ordering ordering;
    /* The storage classes that it names. Images and the other classes hold nothing of ours. */
    bool names[MEMORY_KIND_COUNT];
} Semantics;

/* Each is false for a number that is illegal, or that belongs to Vulkan's memory model. */
bool spirv_decode_scope(uint64_t number, Scope *scope);
bool spirv_decode_semantics(uint64_t bits, Semantics *semantics);

unsigned spirv_encode_scope(Scope scope);
unsigned spirv_encode_semantics(Semantics semantics);

/* In the specification's words: "Device", "Release|WorkgroupMemory". */
/* The storage classes of Memory Semantics that are neither global nor local memory. */
enum { SPIRV_OTHER_CLASSES = 0xcc0 };

const char *spirv_ordering_name(Ordering ordering);
const char *spirv_scope_name(Scope scope);
void spirv_append_semantics(GString *text, Semantics semantics);
