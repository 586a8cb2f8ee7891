; litmus: LB
; Load buffering: each load reads the store that comes after the other. Only RC11 forbids it.
; exists (0:r=1 /\ 1:r=1)
; expect: llvm Sometimes
; expect: c11 Sometimes
; expect: rc11 Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  %r = load atomic i32, ptr @x monotonic, align 4
  store atomic i32 1, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  %r = load atomic i32, ptr @y monotonic, align 4
  store atomic i32 1, ptr @x monotonic, align 4
  ret void
}
