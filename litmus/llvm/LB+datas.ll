; litmus: LB+datas
; Here the value would have to justify itself.
; exists (0:r=42 /\ 1:r=42)
; expect: llvm Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  %r = load atomic i32, ptr @x monotonic, align 4
  store atomic i32 %r, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  %r = load atomic i32, ptr @y monotonic, align 4
  store atomic i32 %r, ptr @x monotonic, align 4
  ret void
}
