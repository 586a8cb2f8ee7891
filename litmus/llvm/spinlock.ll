; litmus: spinlock
; A lock at agent scope keeps plain updates from two workgroups apart.
; scopes: (agent (workgroup P0) (workgroup P1))
; forall (count=2)
; expect: llvm Always race-free
; expect: ptx Always

@count = global i32 0
@lock = global i32 0

define void @increment() {
entry:
  br label %spin
spin:
  %pair = cmpxchg ptr @lock, i32 0, i32 1 syncscope("agent") acquire monotonic
  %is_taken = extractvalue { i32, i1 } %pair, 1
  br i1 %is_taken, label %locked, label %spin
locked:
  %old = load i32, ptr @count, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr @count, align 4
  store atomic i32 0, ptr @lock syncscope("agent") release, align 4
  ret void
}

define void @P0() {
  call void @increment()
  ret void
}

define void @P1() {
  call void @increment()
  ret void
}
