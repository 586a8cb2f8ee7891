target triple = "riscv32-unknown-linux-gnu"

define i32 @add(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v acquire
  ret i32 %r
}
