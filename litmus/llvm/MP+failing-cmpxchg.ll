; litmus: MP+failing-cmpxchg
; A cmpxchg that fails is a load with the failure ordering, which may be the stronger of the two.
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: ptx Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  store atomic i32 1, ptr @y release, align 4
  ret void
}

define void @P1() {
  %pair = cmpxchg ptr @y, i32 7, i32 9 monotonic acquire
  %flag = extractvalue { i32, i1 } %pair, 0
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
