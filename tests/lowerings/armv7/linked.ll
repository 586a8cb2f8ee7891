@own = external dso_local thread_local global i32

define i32 @local_exec() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @general_dynamic() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @index_from_the_wrong_place() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @pool_among_the_code() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define i32 @runs_into_its_pool() {
  %r = load atomic i32, ptr @own monotonic, align 4
  ret i32 %r
}

define void @table_branch(ptr %p, i32 %k) {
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

define void @table_branch_reversed(ptr %p, i32 %k) {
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

define void @array_split_over_the_stack(ptr %p, [4 x i32] %v) {
  %d = extractvalue [4 x i32] %v, 3
  store atomic i32 %d, ptr %p monotonic, align 4
  ret void
}

define i32 @word_from_bytes(ptr align 8 dereferenceable(8) %p) {
  %r = load atomic i32, ptr %p monotonic, align 8
  ret i32 %r
}
