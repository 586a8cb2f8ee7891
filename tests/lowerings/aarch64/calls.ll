declare void @free(ptr)
declare i32 @ask()
declare void @notify(ptr)

define internal void @unlisted(ptr %p) {
  store i32 1, ptr %p
  ret void
}

declare void @make(ptr sret({ i64, i64, i64 }), i32)

define void @acquire_then_free(ptr %count, ptr %object) {
  %before = atomicrmw sub ptr %count, i32 1 release
  %was_last = icmp eq i32 %before, 1
  br i1 %was_last, label %last, label %done
last:
  fence acquire
  call void @free(ptr %object)
  br label %done
done:
  ret void
}

define void @free_without_acquire(ptr %count, ptr %object) {
  %before = atomicrmw sub ptr %count, i32 1 release
  %was_last = icmp eq i32 %before, 1
  br i1 %was_last, label %last, label %done
last:
  fence acquire
  call void @free(ptr %object)
  br label %done
done:
  ret void
}

define void @acquire_after_free(ptr %count, ptr %object) {
  %before = atomicrmw sub ptr %count, i32 1 release
  %was_last = icmp eq i32 %before, 1
  br i1 %was_last, label %last, label %done
last:
  fence acquire
  call void @free(ptr %object)
  br label %done
done:
  ret void
}

define void @link_not_saved(ptr %count, ptr %object) {
  %before = atomicrmw sub ptr %count, i32 1 release
  %was_last = icmp eq i32 %before, 1
  br i1 %was_last, label %last, label %done
last:
  fence acquire
  call void @free(ptr %object)
  br label %done
done:
  ret void
}

define void @set_further_on(ptr %p, i32 %n) {
  %r = call i32 @ask()
  store atomic i32 %n, ptr %p monotonic, align 4
  ret void
}

define void @keeps_local(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %x)
  call void @notify(ptr null)
  ret void
}

define void @drops_local_between_calls(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %x)
  call void @notify(ptr null)
  ret void
}

define void @waits_in_frame(ptr %p, ptr %q) {
entry:
  %x = alloca i32
  store atomic ptr %x, ptr %p release, align 8
  br label %wait
wait:
  %v = load atomic i32, ptr %q acquire, align 4
  %waits = icmp eq i32 %v, 0
  br i1 %waits, label %wait, label %done
done:
  ret void
}

define void @waits_without_frame(ptr %p, ptr %q) {
entry:
  %x = alloca i32
  store atomic ptr %x, ptr %p release, align 8
  br label %wait
wait:
  %v = load atomic i32, ptr %q acquire, align 4
  %waits = icmp eq i32 %v, 0
  br i1 %waits, label %wait, label %done
done:
  ret void
}

define void @static_callee_missing(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @unlisted(ptr %p)
  ret void
}

define i32 @library_result_not_extended(ptr %p) {
  %r = atomicrmw xchg ptr %p, i8 1 monotonic
  %w = zext i8 %r to i32
  ret i32 %w
}

define i64 @result_in_memory(ptr %p) {
  %s = alloca { i64, i64, i64 }
  %v = load atomic i32, ptr %p monotonic, align 4
  call void @make(ptr sret({ i64, i64, i64 }) %s, i32 %v)
  %r = load i64, ptr %s
  ret i64 %r
}
