; litmus: WRC
; A release publishes what its thread has read, as well as what it has written.
; exists (1:r=1 /\ 2:flag=1 /\ 2:data=0)
; expect: llvm Never
; expect: ptx Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  ret void
}

define void @P1() {
  %r = load atomic i32, ptr @x monotonic, align 4
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @P2() {
  %flag = load atomic i32, ptr @y acquire, align 4
  %data = load atomic i32, ptr @x monotonic, align 4
  ret void
}
