target triple = "aarch64-unknown-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @stores_before_it_has_loaded_all(ptr %to, ptr %from, ptr noalias %f) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 3, i1 false)
  store atomic i32 1, ptr %f release, align 4
  ret void
}
