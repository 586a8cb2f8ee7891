; litmus: SB
; Store buffering: release and acquire do not keep a load after a store. HSA has no such pair, and
; reads them as seq_cst.
; exists (0:r=0 /\ 1:r=0)
; expect: llvm Sometimes
; expect: ptx Sometimes
; expect: hsa Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x release, align 4
  %r = load atomic i32, ptr @y acquire, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y release, align 4
  %r = load atomic i32, ptr @x acquire, align 4
  ret void
}
