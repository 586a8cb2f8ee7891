declare void @notify() nounwind
declare void @log(ptr, ...) nounwind

define void @direct(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify()
  ret void
}

define void @no_nop(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify()
  ret void
}

define void @tail_call(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify()
  ret void
}

define void @indirect(ptr %p, ptr %f) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f()
  ret void
}

define void @not_reloaded(ptr %p, ptr %f) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f()
  ret void
}

define void @variadic(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void (ptr, ...) @log(ptr %p, i64 1)
  ret void
}

define void @no_save_area(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void (ptr, ...) @log(ptr %p, i64 1)
  ret void
}
