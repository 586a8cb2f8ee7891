@own = external dso_local thread_local global i32

define i32 @local_exec() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @initial_exec() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @general_dynamic() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @local_dynamic() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @local_dynamic_without_offset() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define void @jump_table(ptr %p, i32 %k) {
entry:
  switch i32 %k, label %out [ i32 0, label %a i32 1, label %b ]
a:
  store atomic i32 %k, ptr %p release, align 4
  br label %out
b:
  store atomic i32 %k, ptr %p monotonic, align 4
  br label %out
out:
  ret void
}

define void @jump_table_reversed(ptr %p, i32 %k) {
entry:
  switch i32 %k, label %out [ i32 0, label %a i32 1, label %b ]
a:
  store atomic i32 %k, ptr %p release, align 4
  br label %out
b:
  store atomic i32 %k, ptr %p monotonic, align 4
  br label %out
out:
  ret void
}

define void @argument_on_the_stack(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, double %x, i64 %v) {
  store atomic i64 %v, ptr %p monotonic, align 8
  ret void
}

define void @slot_of_the_float(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, double %x, i64 %v) {
  store atomic i64 %v, ptr %p monotonic, align 8
  ret void
}

define void @vector_copy(ptr noalias %p, ptr noalias %q) {
  %a = load i64, ptr %q
  %q1 = getelementptr i64, ptr %q, i64 1
  %b = load i64, ptr %q1
  store i64 %a, ptr %p
  %p1 = getelementptr i64, ptr %p, i64 1
  store i64 %b, ptr %p1
  fence release
  ret void
}

define void @vector_copy_reversed(ptr noalias %p, ptr noalias %q) {
  %a = load i64, ptr %q
  %q1 = getelementptr i64, ptr %q, i64 1
  %b = load i64, ptr %q1
  store i64 %a, ptr %p
  %p1 = getelementptr i64, ptr %p, i64 1
  store i64 %b, ptr %p1
  fence release
  ret void
}
