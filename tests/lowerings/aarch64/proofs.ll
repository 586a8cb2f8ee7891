define void @unused(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret void
}

define void @unused_and_relaxed(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret void
}

define i32 @exchange_and_fence(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v release, align 4
  fence acquire
  ret i32 %r
}
