define i32 @unfenced(ptr %mine, ptr %other) {
  store atomic i32 1, ptr %mine seq_cst, align 4
  %r = load atomic i32, ptr %other seq_cst, align 4
  ret i32 %r
}

define i32 @fenced(ptr %mine, ptr %other) {
  store atomic i32 1, ptr %mine seq_cst, align 4
  %r = load atomic i32, ptr %other seq_cst, align 4
  ret i32 %r
}
