declare i1 @llvm.amdgcn.is.shared(ptr)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

define i32 @only_in_local_memory(ptr %p, ptr addrspace(1) %q) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr addrspace(1) %q release, align 4
  ret i32 %v
}

define i32 @after_a_prefetch(ptr %p, ptr addrspace(1) %q) {
  %v = load i32, ptr %p
  store atomic i32 1, ptr addrspace(1) %q release, align 4
  ret i32 %v
}
