; litmus: CoRR+unordered
; Unordered loads do not, which is what lets an optimiser reorder them.
; exists (1:first=1 /\ 1:second=0)
; expect: llvm Sometimes race-free

@x = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x unordered, align 4
  ret void
}

define void @P1() {
  %first = load atomic i32, ptr @x unordered, align 4
  %second = load atomic i32, ptr @x unordered, align 4
  ret void
}
