; litmus: S
; A store that happens after another also overwrites it.
; exists (x=2 /\ 1:r=1)
; expect: llvm Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 2, ptr @x monotonic, align 4
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @P1() {
  %r = load atomic i32, ptr @y acquire, align 4
  store atomic i32 1, ptr @x monotonic, align 4
  ret void
}
