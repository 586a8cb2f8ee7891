define i32 @expanded(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

define i32 @counts(ptr %p, i32 %v) {
  %r = atomicrmw add ptr %p, i32 %v monotonic
  ret i32 %r
}

declare i32 @next()

define void @rotated(ptr %p) {
entry:
  br label %test
test:
  %r = call i32 @next()
  %z = icmp eq i32 %r, 0
  br i1 %z, label %done, label %body
body:
  store atomic i32 %r, ptr %p release, align 4
  br label %test
done:
  ret void
}
