; litmus: SB+seq_cst
; The seq_cst operations have one total order, and the first in it is a store.
; exists (0:r=0 /\ 1:r=0)
; expect: llvm Never
; expect: ptx Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x seq_cst, align 4
  %r = load atomic i32, ptr @y seq_cst, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y seq_cst, align 4
  %r = load atomic i32, ptr @x seq_cst, align 4
  ret void
}
