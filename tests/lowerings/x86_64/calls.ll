declare void @notify(ptr)
declare i32 @ask(i8 zeroext)
declare void @fail(i32) noreturn
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal i32 @bump(ptr %p) {
  %r = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %r
}

define void @tail_call(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @through_the_table(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @store_sunk(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @call_left_out(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @called_twice(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @wrong_argument(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @wrong_callee(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @stack_misaligned(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define i32 @load_after_call(ptr %p) {
  call void @notify(ptr %p)
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define i32 @load_hoisted(ptr %p) {
  call void @notify(ptr %p)
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define i32 @trusts_scratch_register(ptr %p) {
  call void @notify(ptr %p)
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define void @result_stored(ptr %p) {
  %r = call i32 @ask(i8 zeroext 7)
  store atomic i32 %r, ptr %p release, align 4
  ret void
}

define void @result_ignored(ptr %p) {
  %r = call i32 @ask(i8 zeroext 7)
  store atomic i32 %r, ptr %p release, align 4
  ret void
}

define void @argument_extended(ptr %p, i32 %n) {
  store atomic i32 1, ptr %p monotonic, align 4
  %b = trunc i32 %n to i8
  %r = call i32 @ask(i8 zeroext %b)
  ret void
}

define void @argument_not_extended(ptr %p, i32 %n) {
  store atomic i32 1, ptr %p monotonic, align 4
  %b = trunc i32 %n to i8
  %r = call i32 @ask(i8 zeroext %b)
  ret void
}

define void @indirect(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %p)
  ret void
}

define void @wrong_pointer(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %p)
  ret void
}

define void @pointers_of_two_types(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %g)
  call void %g(i32 1, i32 2)
  ret void
}

define void @second_type_wrong(ptr %p, ptr %f, ptr %g) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void %f(ptr %g)
  call void %g(i32 1, i32 2)
  ret void
}

define i32 @does_not_return(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  %bad = icmp eq i32 %v, 0
  br i1 %bad, label %die, label %live
die:
  call void @fail(i32 3)
  unreachable
live:
  ret i32 %v
}

define i32 @fails_with_wrong_code(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  %bad = icmp eq i32 %v, 0
  br i1 %bad, label %die, label %live
die:
  call void @fail(i32 3)
  unreachable
live:
  ret i32 %v
}

define i32 @never_fails(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  %bad = icmp eq i32 %v, 0
  br i1 %bad, label %die, label %live
die:
  call void @fail(i32 3)
  unreachable
live:
  ret i32 %v
}

define i32 @local_escapes(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

define i32 @room_made_by_push(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

define i32 @stack_used_before(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

define i32 @local_not_read_again(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

define void @local_left_behind(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %x)
  ret void
}

define i32 @larger_local(ptr %p, i32 %n) {
  %a = alloca i32
  %b = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %a
  store i32 %n, ptr %b
  %less = icmp slt i32 %v, %n
  %chosen = select i1 %less, ptr %b, ptr %a
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i32 @smaller_local(ptr %p, i32 %n) {
  %a = alloca i32
  %b = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %a
  store i32 %n, ptr %b
  %less = icmp slt i32 %v, %n
  %chosen = select i1 %less, ptr %b, ptr %a
  %r = load i32, ptr %chosen
  ret i32 %r
}

define void @long_copy(ptr %p, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 %n, i1 false)
  fence seq_cst
  ret void
}

define void @fence_before_copy(ptr %p, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 %n, i1 false)
  fence seq_cst
  ret void
}

define void @store_before_free(ptr %p) {
  fence acquire
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define i32 @followed(ptr %p) {
  %a = call i32 @bump(ptr %p)
  %b = call i32 @bump(ptr %p)
  ret i32 %b
}

define i32 @followed_without_lock(ptr %p) {
  %a = call i32 @bump(ptr %p)
  %b = call i32 @bump(ptr %p)
  ret i32 %b
}

define i32 @return_address_lost(ptr %p) {
  %a = call i32 @bump(ptr %p)
  %b = call i32 @bump(ptr %p)
  ret i32 %b
}

define void @short_copy(ptr %p, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 12, i1 false)
  fence release
  ret void
}

define void @copy_too_short(ptr %p, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 12, i1 false)
  fence release
  ret void
}
