define i32 @plain_retry(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @count_that_nothing_uses(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @wrong_from_the_fifth_attempt(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @wrong_after_many_attempts(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @count_used_after_the_loop(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @address_drifts(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @state_settles(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @fence_skipped_once_state_settles(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v acquire
  ret i32 %r
}

define i32 @nested(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @inner_loop_counts(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @waits(ptr %p) {
entry:
  br label %loop
loop:
  %r = load atomic i32, ptr %p acquire, align 4
  %z = icmp eq i32 %r, 0
  br i1 %z, label %loop, label %done
done:
  ret i32 %r
}

define i32 @gives_up_waiting(ptr %p) {
entry:
  br label %loop
loop:
  %r = load atomic i32, ptr %p acquire, align 4
  %z = icmp eq i32 %r, 0
  br i1 %z, label %loop, label %done
done:
  ret i32 %r
}

define void @locks(ptr %p) {
entry:
  br label %loop
loop:
  %r = atomicrmw xchg ptr %p, i32 1 acquire
  %z = icmp eq i32 %r, 0
  br i1 %z, label %done, label %loop
done:
  ret void
}

define void @gives_up_locking(ptr %p) {
entry:
  br label %loop
loop:
  %r = atomicrmw xchg ptr %p, i32 1 acquire
  %z = icmp eq i32 %r, 0
  br i1 %z, label %done, label %loop
done:
  ret void
}

define void @counts_as_the_source_does(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  store atomic i32 %i, ptr %p monotonic, align 4
  %next = add i32 %i, -1
  %z = icmp eq i32 %next, 0
  br i1 %z, label %done, label %loop
done:
  ret void
}

define i32 @first_attempt_peeled(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}
