target triple = "spirv64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i64 @__spirv_AtomicIAdd(ptr addrspace(1), i32, i32, i64)

define spir_func void @index(ptr addrspace(1) %p) {
  %t = call spir_func i64 @_Z12get_local_idj(i32 1)
  store i64 %t, ptr addrspace(1) %p
  ret void
}

define spir_func void @wrong_dimension(ptr addrspace(1) %p) {
  %t = call spir_func i64 @_Z12get_local_idj(i32 1)
  store i64 %t, ptr addrspace(1) %p
  ret void
}

define spir_func void @barrier(ptr addrspace(1) %p) {
  call spir_func void @_Z7barrierj(i32 2)
  ret void
}

define spir_func void @barrier_for_local_memory(ptr addrspace(1) %p) {
  call spir_func void @_Z7barrierj(i32 2)
  ret void
}

define spir_func void @barrier_of_subgroup(ptr addrspace(1) %p) {
  call spir_func void @_Z7barrierj(i32 2)
  ret void
}

define spir_func void @instruction_as_builtin(ptr addrspace(1) %p) {
  %old = call spir_func i64 @__spirv_AtomicIAdd(ptr addrspace(1) %p, i32 1, i32 772, i64 1)
  ret void
}

define spir_func void @builtin_relaxed(ptr addrspace(1) %p) {
  %old = call spir_func i64 @__spirv_AtomicIAdd(ptr addrspace(1) %p, i32 1, i32 772, i64 1)
  ret void
}
