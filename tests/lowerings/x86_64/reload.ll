define i32 @reloads_plain_store(ptr %p, ptr %q, i32 %v) {
  store i32 %v, ptr %q
  store atomic i32 1, ptr %p release, align 4
  ret i32 %v
}

define i32 @reloads_after_release(ptr %p, ptr %q, i32 %v) {
  store i32 %v, ptr %q
  store atomic i32 1, ptr %p release, align 4
  ret i32 %v
}

define i32 @reloads_atomic_store(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p monotonic, align 4
  ret i32 %v
}
