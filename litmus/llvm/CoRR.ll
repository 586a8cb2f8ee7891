; litmus: CoRR
; Two monotonic loads see the writes to a location in one order.
; exists (1:first=1 /\ 1:second=0)
; expect: llvm Never

@x = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  ret void
}

define void @P1() {
  %first = load atomic i32, ptr @x monotonic, align 4
  %second = load atomic i32, ptr @x monotonic, align 4
  ret void
}
