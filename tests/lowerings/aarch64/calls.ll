declare void @free(ptr)
declare i32 @ask()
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

define i64 @result_in_memory(ptr %p) {
  %s = alloca { i64, i64, i64 }
  %v = load atomic i32, ptr %p monotonic, align 4
  call void @make(ptr sret({ i64, i64, i64 }) %s, i32 %v)
  %r = load i64, ptr %s
  ret i64 %r
}
