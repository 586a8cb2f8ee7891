; litmus: MP+release+acquire
; An acquire load that reads a release store also sees all that came before that store.
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: rc11 Never
; expect: ptx Never
; expect: hsa Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr @y acquire, align 4
  %data = load atomic i32, ptr @x monotonic, align 4
  ret void
}
