target triple = "riscv64-unknown-linux-gnu"

define { i128, i1 } @compare_pair(ptr %p, i128 %e, i128 %v) {
  %r = cmpxchg ptr %p, i128 %e, i128 %v seq_cst seq_cst
  ret { i128, i1 } %r
}

define { i128, i1 } @compare_without_fence(ptr %p, i128 %e, i128 %v) {
  %r = cmpxchg ptr %p, i128 %e, i128 %v seq_cst seq_cst
  ret { i128, i1 } %r
}

define { i128, i1 } @halves_swapped(ptr %p, i128 %e, i128 %v) {
  %r = cmpxchg ptr %p, i128 %e, i128 %v seq_cst seq_cst
  ret { i128, i1 } %r
}

define i128 @load_by_zero_pair(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}
