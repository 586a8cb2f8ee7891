; litmus: R
; With seq_cst, the order of the two stores to y agrees with what the load sees.
; exists (y=2 /\ 1:r=0)
; expect: llvm Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x seq_cst, align 4
  store atomic i32 1, ptr @y seq_cst, align 4
  ret void
}

define void @P1() {
  store atomic i32 2, ptr @y seq_cst, align 4
  %r = load atomic i32, ptr @x seq_cst, align 4
  ret void
}
