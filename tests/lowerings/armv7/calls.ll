target datalayout = "e-p:32:32-i64:64"

declare void @notify(i32, i64, i32)

define i32 @test_and_set(ptr %p, i32 %v) {
  %r = atomicrmw xchg ptr %p, i32 %v seq_cst
  ret i32 %r
}

define void @expected_extended(ptr %p, i8 %old, i8 %new) {
  %r = cmpxchg ptr %p, i8 %old, i8 %new seq_cst seq_cst
  ret void
}

define void @expected_not_extended(ptr %p, i8 %old, i8 %new) {
  %r = cmpxchg ptr %p, i8 %old, i8 %new seq_cst seq_cst
  ret void
}

define void @arguments_on_stack(ptr %p, i64 %n) {
  %v = load atomic i32, ptr %p monotonic, align 4
  call void @notify(i32 %v, i64 %n, i32 5)
  ret void
}

define void @argument_in_padding(ptr %p, i64 %n) {
  %v = load atomic i32, ptr %p monotonic, align 4
  call void @notify(i32 %v, i64 %n, i32 5)
  ret void
}

define void @indirect(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %p)
  ret void
}

define void @fence_lost_before_call(ptr %p, ptr %f) {
  %q = load atomic ptr, ptr %p acquire, align 4
  %v = load i32, ptr %q
  call void %f(i32 %v)
  ret void
}
