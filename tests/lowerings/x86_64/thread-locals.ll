target triple = "x86_64-unknown-linux-gnu"

@own = dso_local thread_local global i32 0

declare ptr @llvm.threadlocal.address.p0(ptr)

define i32 @local_exec() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @from_thread_pointer() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @without_segment() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @as_plain_variable() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @initial_exec() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @entry_not_loaded() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @general_dynamic() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @index_as_address() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @local_dynamic() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @without_offset() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @descriptor() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}
