define i128 @load(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define void @buffer_in_red_zone(ptr %p, i64 %v) {
  store atomic i64 %v, ptr %p release, align 4
  ret void
}

define void @buffer_in_frame(ptr %p, i64 %v) {
  store atomic i64 %v, ptr %p release, align 4
  ret void
}

define i128 @load_relaxed(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}
