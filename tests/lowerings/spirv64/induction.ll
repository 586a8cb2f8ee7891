define i32 @carries_last_read(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 %v syncscope("device") monotonic
  ret i32 %r
}

define i32 @counts(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 %v syncscope("device") monotonic
  ret i32 %r
}
