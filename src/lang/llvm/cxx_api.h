/* cxx_api.h: what LLVM's C++ interface tells and its C interface does not, in every version
 * from 19. LLVM owns the strings, which need not end with a NUL unless they come without a length.
 */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* Of an atomic access or a fence: "agent", or "" for the system. */
const char *llvm_sync_scope_name(LLVMValueRef instruction, size_t *length);
/* Of an atomicrmw: "umax". */
const char *llvm_rmw_operation_name(LLVMValueRef instruction);
/* Of an integer constant of at most 128 bits, zero-extended. */
unsigned __int128 llvm_integer_bits(LLVMValueRef constant);
/* Of an icmp. */
bool llvm_has_same_sign(LLVMValueRef instruction);
const char *llvm_metadata_kind_name(LLVMContextRef context, unsigned kind, size_t *length);

/* Of an attribute that is not a string. */
const char *llvm_attribute_name(LLVMAttributeRef attribute);
/* One half-open interval of `range` or `initializes`. False if it has no more. */
bool llvm_attribute_interval(LLVMAttributeRef attribute, unsigned index,
                             unsigned __int128 bounds[2]);
/* What `memory` lets a function do through its pointer arguments, or to other memory. */
void llvm_memory_effects(LLVMValueRef function, bool is_through_argument, bool *may_read,
                         bool *may_write);
/* Whether `captures` or `nocapture` lets a function store the pointer, and return it. */
void llvm_captures(LLVMValueRef parameter, bool *may_store, bool *may_return, bool *may_reveal);

/* Of a function or a variable: the definition that is used lies in this linked module. */
bool llvm_is_dso_local(LLVMValueRef global);

/* NULL unless it is a symbol of C++ or Rust. The caller passes the result to free. */
char *llvm_demangle(const char *symbol);

/* Whether LLVM's optimisers know a library function of that name. */
bool llvm_is_library_function(const char *name);

/* The verifier's complaints, for LLVMDisposeMessage, or NULL if it has none. LLVMVerifyModule would
 * link in every analysis, and each of those registers its options whenever the program starts. */
char *llvm_verify(LLVMModuleRef module);
/* Whether the verifier rejects the function, which must have a body. */
bool llvm_is_broken(LLVMValueRef function);

LLVM_C_EXTERN_C_END
