; What atomic-expand is given.

define i32 @ppc_load(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}

define i32 @ppc_load_without_sync(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}

define i32 @ppc_load_without_cfence(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}

define i32 @ppc_store(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p seq_cst, align 4
  ret i32 0
}

define i32 @ppc_store_with_lwsync(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p seq_cst, align 4
  ret i32 0
}

define i32 @ppc_exchange(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v acq_rel
  ret i32 %r
}

define i32 @ppc_status_misread(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v acq_rel
  ret i32 %r
}

define i32 @arm_load(ptr %p, i32 %v) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}

define i32 @arm_store_fenced_as_on_powerpc(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p seq_cst, align 4
  ret i32 0
}

define i32 @arm_store_barrier(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p release, align 4
  ret i32 0
}

define i32 @a64_exchange(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v acq_rel
  ret i32 %r
}

define i32 @a64_without_acquire(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v acq_rel
  ret i32 %r
}

define i32 @a64_reservation_cleared(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v acq_rel
  ret i32 %r
}
