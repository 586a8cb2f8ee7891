; litmus: MP+local-flag
; A flag in local memory publishes data in global memory, though not in OpenCL.
; scopes: (agent (workgroup P0 P1))
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: opencl Sometimes race

@x = global i32 0
@y = addrspace(3) global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  store atomic i32 1, ptr addrspace(3) @y syncscope("workgroup") release, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr addrspace(3) @y syncscope("workgroup") acquire, align 4
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
