@own = external dso_local thread_local global i32

define i32 @local_exec() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @local_exec_without_high_part() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @initial_exec() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @initial_exec_without_thread_pointer() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @descriptor() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @descriptor_not_called() {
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

define void @signed_return(ptr %p) {
  store atomic i32 0, ptr %p release, align 4
  ret void
}

define void @floats_in_registers(ptr %p, [2 x double] %v) {
  %d = extractvalue [2 x double] %v, 1
  store atomic double %d, ptr %p monotonic, align 8
  ret void
}

define void @vector_argument(ptr %p, <2 x i64> %v) {
  %d = extractelement <2 x i64> %v, i32 1
  store atomic i64 %d, ptr %p monotonic, align 8
  ret void
}
