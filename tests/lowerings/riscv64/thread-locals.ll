target triple = "riscv64-unknown-linux-gnu"

@own = thread_local global i32 0

declare ptr @llvm.threadlocal.address.p0(ptr)

define i32 @local_exec() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @without_thread_pointer() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @initial_exec() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

define i32 @general_dynamic() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}
