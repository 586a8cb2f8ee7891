target triple = "riscv32-unknown-linux-gnu"

define { i64, i1 } @compare_pair(ptr %p, i64 %e, i64 %v) {
  %r = cmpxchg ptr %p, i64 %e, i64 %v seq_cst seq_cst
  ret { i64, i1 } %r
}

define { i64, i1 } @compare_without_fence(ptr %p, i64 %e, i64 %v) {
  %r = cmpxchg ptr %p, i64 %e, i64 %v seq_cst seq_cst
  ret { i64, i1 } %r
}

define { i64, i1 } @halves_swapped(ptr %p, i64 %e, i64 %v) {
  %r = cmpxchg ptr %p, i64 %e, i64 %v seq_cst seq_cst
  ret { i64, i1 } %r
}

define i64 @load_by_zero_pair(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}

define double @load_by_fld(ptr %p) {
  %r = load atomic double, ptr %p monotonic, align 8
  ret double %r
}

define void @split_argument(ptr %p, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i64 %v) {
  %high = lshr i64 %v, 32
  %word = trunc i64 %high to i32
  store atomic i32 %word, ptr %p monotonic, align 4
  ret void
}

define void @aligned_argument(ptr %p, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i64 %v) {
  %high = lshr i64 %v, 32
  %word = trunc i64 %high to i32
  store atomic i32 %word, ptr %p monotonic, align 4
  ret void
}

define void @packed_argument(ptr %p, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i64 %v) {
  %high = lshr i64 %v, 32
  %word = trunc i64 %high to i32
  store atomic i32 %word, ptr %p monotonic, align 4
  ret void
}

define i32 @shift_by_five_bits(ptr %p, i32 %n) {
  %v = load atomic i32, ptr %p monotonic, align 4
  %low = and i32 %n, 31
  %r = lshr i32 %v, %low
  ret i32 %r
}

define i32 @add_without_acquire(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v acquire
  ret i32 %r
}

define void @dead_store_dropped(ptr %p, ptr dead_on_return %copy) {
  store i32 1, ptr %copy, align 4
  store atomic i32 0, ptr %p monotonic, align 4
  ret void
}

define zeroext i8 @byte_by_helper(ptr %p, i8 zeroext %v) {
  %r = atomicrmw add ptr %p, i8 %v seq_cst
  ret i8 %r
}
