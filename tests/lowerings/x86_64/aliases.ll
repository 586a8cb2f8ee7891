@same = alias void (ptr), ptr @strong
@misled = alias void (ptr), ptr @strong

define void @strong(ptr %p) {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}

define void @weak(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
