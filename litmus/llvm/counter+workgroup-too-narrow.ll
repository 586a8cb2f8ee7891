; litmus: counter+workgroup-too-narrow
; An update is atomic only within its scope.
; scopes: (agent (workgroup P0) (workgroup P1))
; exists (count=1)
; expect: llvm Sometimes race
; expect: ptx Sometimes

@count = global i32 0

define void @P0() {
  %old = atomicrmw add ptr @count, i32 1 syncscope("workgroup") monotonic
  ret void
}

define void @P1() {
  %old = atomicrmw add ptr @count, i32 1 syncscope("workgroup") monotonic
  ret void
}
