;> gate --target ir --max-threads 2 induction.ll

;> expanded: sound
;>   bounds has values for any number of retries
define i32 @expanded(ptr %p, i32 %v) {
entry:
  %first = load atomic i32, ptr %p monotonic, align 4
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = add i32 %old, %v
  %pair = cmpxchg weak ptr %p, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %ok = extractvalue { i32, i1 } %pair, 1
  br i1 %ok, label %done, label %loop
done:
  ret i32 %seen
}

;> counts: unknown
;>   reason has this loop of the lowering carries state
define i32 @counts(ptr %p, i32 %v) {
entry:
  %first = load atomic i32, ptr %p monotonic, align 4
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %n, 1
  %drift = lshr i32 %n, 20
  %sum = add i32 %old, %v
  %new = add i32 %sum, %drift
  %pair = cmpxchg weak ptr %p, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %ok = extractvalue { i32, i1 } %pair, 1
  br i1 %ok, label %done, label %loop
done:
  ret i32 %seen
}

declare i32 @next()

;> rotated: sound
;>   bounds has values only within that bound
define void @rotated(ptr %p) {
entry:
  %first = call i32 @next()
  %none = icmp eq i32 %first, 0
  br i1 %none, label %done, label %body
body:
  %r = phi i32 [ %first, %entry ], [ %again, %body ]
  store atomic i32 %r, ptr %p release, align 4
  %again = call i32 @next()
  %z = icmp eq i32 %again, 0
  br i1 %z, label %done, label %body
done:
  ret void
}
