define i128 @load(ptr %p) {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}

define i128 @load_as_big_endian(ptr %p) {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}

define i128 @load_over_its_address(ptr %p) {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}

define i128 @load_in_halves(ptr %p) {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}

define void @store(ptr %p, i128 %v) {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}

define void @store_without_release(ptr %p, i128 %v) {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}

define i128 @add(ptr %p, i128 %v) {
  %r = atomicrmw add ptr %p, i128 %v monotonic
  ret i128 %r
}

define i128 @exchange_without_retry(ptr %p, i128 %v) {
  %r = atomicrmw xchg ptr %p, i128 %v monotonic
  ret i128 %r
}

define i64 @doubleword_from_a_vector(ptr align 16 dereferenceable(16) %p) {
  %r = load atomic i64, ptr %p monotonic, align 16
  ret i64 %r
}

define i128 @prefixed_load(ptr %p) {
  %r = load atomic i128, ptr %p monotonic, align 16
  ret i128 %r
}
