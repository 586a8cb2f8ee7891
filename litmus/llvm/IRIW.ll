; litmus: IRIW
; Two readers may disagree on the order of independent writes.
; exists (2:first=1 /\ 2:second=0 /\ 3:first=1 /\ 3:second=0)
; expect: llvm Sometimes

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x release, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @P2() {
  %first = load atomic i32, ptr @x acquire, align 4
  %second = load atomic i32, ptr @y acquire, align 4
  ret void
}

define void @P3() {
  %first = load atomic i32, ptr @y acquire, align 4
  %second = load atomic i32, ptr @x acquire, align 4
  ret void
}
