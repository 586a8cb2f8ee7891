target triple = "x86_64-unknown-linux-gnu"

@array = dso_local global [4 x i16] zeroinitializer

define i64 @by_llvm(i64 %i) {
  %p = getelementptr inbounds [4 x i16], ptr @array, i64 0, i64 %i
  %v = atomicrmw add ptr %p, i16 3 seq_cst
  %r = sext i16 %v to i64
  ret i64 %r
}

define i64 @by_gcc(i64 %i) {
  %p = getelementptr inbounds [4 x i16], ptr @array, i64 0, i64 %i
  %v = atomicrmw add ptr %p, i16 3 seq_cst
  %r = sext i16 %v to i64
  ret i64 %r
}

define i64 @by_offset(i64 %i) {
  %p = getelementptr inbounds [4 x i16], ptr @array, i64 0, i64 %i
  %v = atomicrmw add ptr %p, i16 3 seq_cst
  %r = sext i16 %v to i64
  ret i64 %r
}

define i64 @wrong_scale(i64 %i) {
  %p = getelementptr inbounds [4 x i16], ptr @array, i64 0, i64 %i
  %v = atomicrmw add ptr %p, i16 3 seq_cst
  %r = sext i16 %v to i64
  ret i64 %r
}

define void @wrong_size(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}
