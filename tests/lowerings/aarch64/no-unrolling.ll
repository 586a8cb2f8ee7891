define void @waits(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %v = load atomic i32, ptr %p acquire, align 4
  %waits = icmp eq i32 %v, 0
  br i1 %waits, label %loop, label %done
done:
  ret void
}

define void @hangs_on_zero(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %v = load atomic i32, ptr %p acquire, align 4
  %waits = icmp eq i32 %v, 0
  br i1 %waits, label %loop, label %done
done:
  ret void
}
