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

define i32 @counts_by_itself(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}
