declare void @log(ptr, ...) nounwind

define void @counted(ptr %p, double %d) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void (ptr, ...) @log(ptr %p, double %d)
  ret void
}

define void @counted_as_none(ptr %p, double %d) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void (ptr, ...) @log(ptr %p, double %d)
  ret void
}

define void @not_counted(ptr %p, double %d) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void (ptr, ...) @log(ptr %p, double %d)
  ret void
}
