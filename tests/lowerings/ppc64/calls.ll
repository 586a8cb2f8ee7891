define void @indirect(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %p)
  ret void
}

define i32 @link_in_own_slot(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define i32 @link_in_slot_of_callee(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define void @entry_not_in_r12(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %p)
  ret void
}

define void @two_fields(ptr %p) {
  %flag = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p
  %r = atomicrmw xchg ptr %flag, i32 1 release
  ret void
}
