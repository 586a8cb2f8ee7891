target triple = "i686-unknown-linux-gnu"

define i64 @add(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v seq_cst
  ret i64 %r
}

define i64 @add_without_carry(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v seq_cst
  ret i64 %r
}

define i64 @add_unlocked(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v seq_cst
  ret i64 %r
}

define { i64, i1 } @flag_in_third_register(ptr %p, i64 %e, i64 %v) {
  %r = cmpxchg ptr %p, i64 %e, i64 %v seq_cst seq_cst
  ret { i64, i1 } %r
}

define i64 @load_by_x87(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define i64 @load_as_double(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define i64 @load_by_sse(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define i64 @load_of_wrong_lane(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define i64 @load_in_halves(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define i64 @load_in_aligned_frame(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define void @store(ptr %p, i64 %v) {
  store atomic i64 %v, ptr %p seq_cst, align 8
  ret void
}

define void @store_without_fence(ptr %p, i64 %v) {
  store atomic i64 %v, ptr %p seq_cst, align 8
  ret void
}

define void @word_without_fence(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p seq_cst, align 4
  ret void
}
