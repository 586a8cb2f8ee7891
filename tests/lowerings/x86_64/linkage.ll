@elsewhere = external thread_local global i32
@preemptible = thread_local global i32 0
@own = dso_local thread_local global i32 0
@x = internal global i32 0
@y = internal global i32 0
@u = internal global i32 0
@v = internal global i32 0

define weak_odr void @weak_callee(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define dso_local void @local_callee(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @preemptible_callee(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @keeps_across_weak(ptr %p, ptr %q) {
  call void @weak_callee(ptr %p)
  store atomic i32 2, ptr %q release, align 4
  ret void
}

define void @saves_across_weak(ptr %p, ptr %q) {
  call void @weak_callee(ptr %p)
  store atomic i32 2, ptr %q release, align 4
  ret void
}

define void @keeps_across_preemptible(ptr %p, ptr %q) {
  call void @preemptible_callee(ptr %p)
  store atomic i32 2, ptr %q release, align 4
  ret void
}

define void @keeps_across_local(ptr %p, ptr %q) {
  call void @local_callee(ptr %p)
  store atomic i32 2, ptr %q release, align 4
  ret void
}

define void @protected(ptr %p) sspreq {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @unprotected(ptr %p) sspreq {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @not_exported(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @indirect(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @local_exec_elsewhere() {
  store atomic i32 1, ptr @elsewhere release, align 4
  ret void
}

define void @local_exec_defined() {
  store atomic i32 1, ptr @preemptible release, align 4
  ret void
}

define void @local_dynamic_preemptible() {
  store atomic i32 1, ptr @preemptible release, align 4
  ret void
}

define void @local_dynamic_own() {
  store atomic i32 1, ptr @own release, align 4
  ret void
}

define void @aliased() {
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @overlaid() {
  store atomic i32 1, ptr @u release, align 4
  ret void
}
