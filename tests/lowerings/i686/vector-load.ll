target triple = "i686-unknown-linux-gnu"

define i64 @quadword(ptr dereferenceable(16) %p) {
  %r = load atomic i64, ptr %p acquire, align 16
  ret i64 %r
}

define i64 @whole_vector(ptr dereferenceable(16) %p) {
  %r = load atomic i64, ptr %p acquire, align 16
  ret i64 %r
}
