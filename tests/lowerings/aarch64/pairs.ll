define i128 @load_and_confirm(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @load_unconfirmed(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @load_ignoring_status(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @failing_cas_unconfirmed(ptr %p, i128 %e, i128 %v) {
  %c = cmpxchg ptr %p, i128 %e, i128 %v monotonic monotonic
  %r = extractvalue { i128, i1 } %c, 0
  ret i128 %r
}

define i128 @add_without_carry(ptr %p, i128 %v) {
  %r = atomicrmw add ptr %p, i128 %v monotonic
  ret i128 %r
}

define i128 @exchange_without_release(ptr %p, i128 %v) {
  %r = atomicrmw xchg ptr %p, i128 %v acq_rel
  ret i128 %r
}

define i128 @ldp_with_lse2(ptr %p) "target-features"="+v8.4a" {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @ldp_without_lse2(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define void @stp_without_lse2(ptr %p, i128 %v) {
  store atomic i128 %v, ptr %p monotonic, align 16
  ret void
}

define i128 @q_register_with_lse2(ptr %p) "target-features"="+v8.4a" {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}

define i128 @seq_cst_ldp(ptr %p) "target-features"="+v8.4a" {
  %r = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %r
}

define i128 @seq_cst_ldp_after_ldar(ptr %p) "target-features"="+v8.4a" {
  %r = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %r
}

define i128 @seq_cst_ldiapp(ptr %p) "target-features"="+v8.4a" {
  %r = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %r
}

define void @stilp(ptr %p, i128 %v) "target-features"="+v8.4a" {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}

define i128 @casp(ptr %p, i128 %e, i128 %v) {
  %c = cmpxchg ptr %p, i128 %e, i128 %v acq_rel acquire
  %r = extractvalue { i128, i1 } %c, 0
  ret i128 %r
}

define i128 @casp_with_halves_swapped(ptr %p, i128 %e, i128 %v) {
  %c = cmpxchg ptr %p, i128 %e, i128 %v acq_rel acquire
  %r = extractvalue { i128, i1 } %c, 0
  ret i128 %r
}

define i128 @outline_cas(ptr %p, i128 %e, i128 %v) {
  %c = cmpxchg ptr %p, i128 %e, i128 %v acquire acquire
  %r = extractvalue { i128, i1 } %c, 0
  ret i128 %r
}

define i128 @ldclrp(ptr %p, i128 %v) {
  %r = atomicrmw and ptr %p, i128 %v acquire
  ret i128 %r
}

define i128 @ldclrp_not_inverted(ptr %p, i128 %v) {
  %r = atomicrmw and ptr %p, i128 %v acquire
  ret i128 %r
}

define i128 @swpp_without_acquire(ptr %p, i128 %v) {
  %r = atomicrmw xchg ptr %p, i128 %v acq_rel
  ret i128 %r
}
