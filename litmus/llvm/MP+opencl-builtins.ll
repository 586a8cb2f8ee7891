; litmus: MP+opencl-builtins
; OpenCL's builtins as clang calls them: order 3 is release, 2 is acquire, and the scope is the
; device unless it is given.
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: opencl Never race-free

@x = global i32 0
@y = addrspace(1) global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  call void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order(ptr addrspace(1) @y, i32 1, i32 3)
  ret void
}

define void @P1() {
  %flag = call i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1) @y, i32 2)
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}

declare void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order(ptr addrspace(1), i32, i32)
declare i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1), i32)
