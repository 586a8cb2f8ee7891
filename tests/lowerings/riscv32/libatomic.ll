target datalayout = "e-p:32:32-i64:64"

declare void @__atomic_load(i32, ptr, ptr, i32)

define i64 @fetch_add(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @fetch_add_between_fences(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @fetch_add_only_acquires(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @fetch_add_without_order(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @add_fetch(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @fetch_add_of_next_word(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define i64 @full_barrier(ptr %p, i64 %v) {
  %r = atomicrmw add ptr %p, i64 %v acq_rel
  ret i64 %r
}

define zeroext i1 @compare_exchange(ptr %p, i64 %v) {
  %r = cmpxchg ptr %p, i64 0, i64 %v acquire acquire
  %ok = extractvalue { i64, i1 } %r, 1
  ret i1 %ok
}

define zeroext i1 @failure_relaxed(ptr %p, i64 %v) {
  %r = cmpxchg ptr %p, i64 0, i64 %v acquire acquire
  %ok = extractvalue { i64, i1 } %r, 1
  ret i1 %ok
}

define i32 @misaligned(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 2
  ret i32 %r
}

define i32 @misaligned_relaxed(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 2
  ret i32 %r
}

define i32 @size_too_small(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 2
  ret i32 %r
}

define i32 @size_of_no_access(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @sized_form_misaligned(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 2
  ret i32 %r
}

define i32 @inline_misaligned(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 2
  ret i32 %r
}

define i32 @three_words(ptr %p) {
  %copy = alloca [3 x i32]
  call void @__atomic_load(i32 12, ptr %p, ptr %copy, i32 2)
  %r = load i32, ptr %copy
  ret i32 %r
}

define i32 @three_words_relaxed(ptr %p) {
  %copy = alloca [3 x i32]
  call void @__atomic_load(i32 12, ptr %p, ptr %copy, i32 2)
  %r = load i32, ptr %copy
  ret i32 %r
}
