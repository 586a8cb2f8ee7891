define void @publish(ptr addrspace(1) %p, i32 %v) {
  store atomic i32 %v, ptr addrspace(1) %p syncscope("device") release, align 4
  ret void
}

define void @publish_unavailable(ptr addrspace(1) %p, i32 %v) {
  store atomic i32 %v, ptr addrspace(1) %p syncscope("device") release, align 4
  ret void
}

define void @publish_to_queue_family(ptr addrspace(1) %p, i32 %v) {
  store atomic i32 %v, ptr addrspace(1) %p syncscope("device") release, align 4
  ret void
}

define void @publish_in_order(ptr addrspace(1) %p, i32 %v) {
  store atomic i32 %v, ptr addrspace(1) %p syncscope("device") seq_cst, align 4
  ret void
}

define void @store_coherently(ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}

define void @store_privately(ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}

define i32 @take(ptr addrspace(1) %p, i32 %v) {
  %pair = cmpxchg ptr addrspace(1) %p, i32 0, i32 %v syncscope("device") acquire acquire
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define i32 @take_failing_relaxed(ptr addrspace(1) %p, i32 %v) {
  %pair = cmpxchg ptr addrspace(1) %p, i32 0, i32 %v syncscope("device") acquire acquire
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define i32 @count_across_devices(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 %v monotonic
  ret i32 %r
}

define void @meet(ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p, align 4
  call void @_Z7barrierj(i32 3)
  ret void
}

declare void @_Z7barrierj(i32)
