target triple = "x86_64-unknown-linux-gnu"

define i128 @max(ptr %p, i128 %v) {
  %r = atomicrmw max ptr %p, i128 %v seq_cst
  ret i128 %r
}

define i128 @max_without_borrow(ptr %p, i128 %v) {
  %r = atomicrmw max ptr %p, i128 %v seq_cst
  ret i128 %r
}

define i128 @move_with_avx(ptr %p) "target-features"="+cx16,+avx" {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @move_without_avx(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define i128 @unaligned_move(ptr %p) "target-features"="+cx16,+avx" {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}

define void @store_without_fence(ptr %p, i128 %v) "target-features"="+cx16,+avx" {
  store atomic i128 %v, ptr %p seq_cst, align 16
  ret void
}

define void @argument_on_stack(ptr %p, i64 %a1, i64 %a2, i64 %a3, i64 %a4, i128 %v) "target-features"="+cx16,+avx" {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}

define void @argument_split(ptr %p, i64 %a1, i64 %a2, i64 %a3, i64 %a4, i128 %v) "target-features"="+cx16,+avx" {
  store atomic i128 %v, ptr %p release, align 16
  ret void
}
