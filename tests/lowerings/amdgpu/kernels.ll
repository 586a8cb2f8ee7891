target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @exchanges(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @split_barrier(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @store_not_awaited(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @invalidates_before_wait(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @load_hoisted(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @never_waits(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @one_wavefront(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,32" {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %other = getelementptr i32, ptr addrspace(1) %own, i32 1024
  store i32 %t, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %other
  %last = getelementptr i32, ptr addrspace(1) %own, i32 2048
  store i32 %v, ptr addrspace(1) %last
  ret void
}

define amdgpu_kernel void @workgroup_index(ptr addrspace(1) %p) {
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %g, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @wrong_dimension(ptr addrspace(1) %p) {
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %g, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @implicit_argument(ptr addrspace(1) %p) {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %n = load i32, ptr addrspace(4) %a
  store i32 %n, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @wrong_implicit_argument(ptr addrspace(1) %p) {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %n = load i32, ptr addrspace(4) %a
  store i32 %n, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @scalar_load(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %v = load i32, ptr addrspace(1) %q
  store i32 %v, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @scalar_load_after_barrier(ptr addrspace(1) %p) {
  call void @llvm.amdgcn.s.barrier()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %v = load i32, ptr addrspace(1) %q
  store i32 %v, ptr addrspace(1) %p
  ret void
}

@two_addresses.lds = addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @two_addresses(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(3) @two_addresses.lds, i32 2
  store i32 0, ptr addrspace(3) @two_addresses.lds
  store i32 1, ptr addrspace(3) %q
  ret void
}

@wrong_second_address.lds = addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @wrong_second_address(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(3) @wrong_second_address.lds, i32 2
  store i32 0, ptr addrspace(3) @wrong_second_address.lds
  store i32 1, ptr addrspace(3) %q
  ret void
}

@private_variables_in_lds.lds = addrspace(3) global [4 x i32] poison
define amdgpu_kernel void @private_variables_in_lds(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(3) @private_variables_in_lds.lds, i32 2
  store i32 0, ptr addrspace(3) @private_variables_in_lds.lds
  store i32 1, ptr addrspace(3) %q
  ret void
}
