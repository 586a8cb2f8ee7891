; litmus: MP+unequal-scopes
; Each scope includes the other thread, which is enough for LLVM, HSA and PTX. OpenCL 2.0 wants them
; equal, so there the wider one creates a race.
; scopes: (agent (workgroup P0 P1))
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: hsa Never race-free
; expect: ptx Never
; expect: opencl Sometimes race

@x = global i32 0
@y = global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  store atomic i32 1, ptr @y syncscope("agent") release, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr @y syncscope("workgroup") acquire, align 4
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
