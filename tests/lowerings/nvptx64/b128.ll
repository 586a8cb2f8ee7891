define i128 @exchange(ptr addrspace(1) %p, i128 %v) {
  %r = atomicrmw xchg ptr addrspace(1) %p, i128 %v acquire
  ret i128 %r
}

define i128 @exchange_without_acquire(ptr addrspace(1) %p, i128 %v) {
  %r = atomicrmw xchg ptr addrspace(1) %p, i128 %v acquire
  ret i128 %r
}

define i128 @load_as_a_vector(ptr addrspace(1) %p, i128 %v) {
  %r = load atomic i128, ptr addrspace(1) %p monotonic, align 16
  ret i128 %r
}

define i128 @difference(ptr addrspace(1) %p, i128 %v) {
  %o = load atomic i128, ptr addrspace(1) %p monotonic, align 16
  %r = sub i128 %o, %v
  ret i128 %r
}

define i128 @difference_without_borrow(ptr addrspace(1) %p, i128 %v) {
  %o = load atomic i128, ptr addrspace(1) %p monotonic, align 16
  %r = sub i128 %o, %v
  ret i128 %r
}
