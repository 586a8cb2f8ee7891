define i32 @hangs_where_undefined(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %bad = icmp eq i32 %old, 7
  br i1 %bad, label %never, label %done
never:
  unreachable
done:
  ret i32 %old
}

define i32 @also_hangs_after_failure(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %bad = icmp eq i32 %old, 7
  br i1 %bad, label %never, label %done
never:
  unreachable
done:
  ret i32 %old
}
