target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @jump_table(ptr %p, i32 %k) {
  switch i32 %k, label %none [ i32 0, label %read
                               i32 1, label %write ]
read:
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
write:
  store atomic i32 0, ptr %p seq_cst, align 4
  br label %none
none:
  ret i32 0
}

define i32 @entries_swapped(ptr %p, i32 %k) {
  switch i32 %k, label %none [ i32 0, label %read
                               i32 1, label %write ]
read:
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
write:
  store atomic i32 0, ptr %p seq_cst, align 4
  br label %none
none:
  ret i32 0
}

define i32 @entry_not_extended(ptr %p, i32 %k) {
  switch i32 %k, label %none [ i32 0, label %read
                               i32 1, label %write ]
read:
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
write:
  store atomic i32 0, ptr %p seq_cst, align 4
  br label %none
none:
  ret i32 0
}

define i32 @case_without_fence(ptr %p, i32 %k) {
  switch i32 %k, label %none [ i32 0, label %read
                               i32 1, label %write ]
read:
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
write:
  store atomic i32 0, ptr %p seq_cst, align 4
  br label %none
none:
  ret i32 0
}

define i32 @protected(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @guard_overwritten(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define void @result_pointer(ptr noalias sret({ i64, i64, i64 }) %r, ptr %p) {
  %v = load atomic i64, ptr %p acquire, align 8
  store i64 %v, ptr %r, align 8
  ret void
}

define void @pointer_not_returned(ptr noalias sret({ i64, i64, i64 }) %r, ptr %p) {
  %v = load atomic i64, ptr %p acquire, align 8
  store i64 %v, ptr %r, align 8
  ret void
}

define void @by_value(ptr byval({ i64, i64, i64 }) align 8 %s, ptr %p) {
  %last = getelementptr i8, ptr %s, i64 16
  %v = load i64, ptr %last, align 8
  store i64 0, ptr %last, align 8
  store atomic i64 %v, ptr %p release, align 8
  ret void
}

define void @wrong_member(ptr byval({ i64, i64, i64 }) align 8 %s, ptr %p) {
  %last = getelementptr i8, ptr %s, i64 16
  %v = load i64, ptr %last, align 8
  store i64 0, ptr %last, align 8
  store atomic i64 %v, ptr %p release, align 8
  ret void
}

define void @copy_in_turns(ptr %to, ptr %from, ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 32, i1 false)
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @move_in_turns(ptr %to, ptr %from, ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 32, i1 false)
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @copy_by_ymm(ptr %to, ptr %from, ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 32, i1 false)
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @copy_needs_alignment(ptr %to, ptr %from, ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 32, i1 false)
  store atomic i32 1, ptr %p release, align 4
  ret void
}
