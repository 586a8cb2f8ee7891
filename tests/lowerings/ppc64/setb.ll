define i64 @sign_of_difference(ptr %p, i64 %v) {
  %r = load atomic i64, ptr %p monotonic, align 8
  %less = icmp slt i64 %r, %v
  %greater = icmp sgt i64 %r, %v
  %up = zext i1 %greater to i64
  %sign = select i1 %less, i64 -1, i64 %up
  ret i64 %sign
}

define i64 @opposite_sign(ptr %p, i64 %v) {
  %r = load atomic i64, ptr %p monotonic, align 8
  %less = icmp slt i64 %r, %v
  %greater = icmp sgt i64 %r, %v
  %up = zext i1 %greater to i64
  %sign = select i1 %less, i64 -1, i64 %up
  ret i64 %sign
}

define i64 @other_field(ptr %p, i64 %v) {
  %r = load atomic i64, ptr %p monotonic, align 8
  %less = icmp slt i64 %r, %v
  %greater = icmp sgt i64 %r, %v
  %up = zext i1 %greater to i64
  %sign = select i1 %less, i64 -1, i64 %up
  ret i64 %sign
}

define i64 @gnu_spelling_of_mfocrf(ptr %p, i64 %v) {
  %r = load atomic i64, ptr %p monotonic, align 8
  %less = icmp slt i64 %r, %v
  %bit = zext i1 %less to i64
  ret i64 %bit
}
