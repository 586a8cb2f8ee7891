; litmus: SB+fences
; Two seq_cst fences do as much.
; exists (0:r=0 /\ 1:r=0)
; expect: llvm Never
; expect: ptx Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  fence seq_cst
  %r = load atomic i32, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y monotonic, align 4
  fence seq_cst
  %r = load atomic i32, ptr @x monotonic, align 4
  ret void
}
