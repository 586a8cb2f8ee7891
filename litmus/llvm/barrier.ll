; litmus: barrier
; CUDA's __syncthreads: what a thread writes before it, the others read after it.
; scopes: (block P0 P1)
; exists (1:data=0)
; expect: llvm Never race-free
; expect: ptx Never

@x = addrspace(3) global i32 0

define void @P0() {
  store i32 1, ptr addrspace(3) @x, align 4
  call void @llvm.nvvm.barrier0()
  ret void
}

define void @P1() {
  call void @llvm.nvvm.barrier0()
  %data = load i32, ptr addrspace(3) @x, align 4
  ret void
}

declare void @llvm.nvvm.barrier0()
