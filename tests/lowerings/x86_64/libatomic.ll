define i128 @load(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @load_relaxed(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}
