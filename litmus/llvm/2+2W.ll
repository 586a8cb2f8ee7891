; litmus: 2+2W
; Each location ends with the store that its thread made first. It takes seq_cst to forbid this.
; exists (x=1 /\ y=1)
; expect: llvm Sometimes
; expect: sc Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x release, align 4
  store atomic i32 2, ptr @y release, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y release, align 4
  store atomic i32 2, ptr @x release, align 4
  ret void
}
