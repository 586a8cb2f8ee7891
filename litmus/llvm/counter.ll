; litmus: counter
; No update is lost, however weak its ordering.
; scopes: (agent (workgroup P0) (workgroup P1))
; forall (count=2)
; expect: llvm Always race-free
; expect: ptx Always

@count = global i32 0

define void @P0() {
  %old = atomicrmw add ptr @count, i32 1 syncscope("agent") monotonic
  ret void
}

define void @P1() {
  %old = atomicrmw add ptr @count, i32 1 syncscope("agent") monotonic
  ret void
}
