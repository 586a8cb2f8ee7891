; litmus: MP
; Message passing with no ordering: the flag may arrive before the data.
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Sometimes race-free
; expect: sc Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  store atomic i32 1, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr @y monotonic, align 4
  %data = load atomic i32, ptr @x monotonic, align 4
  ret void
}
