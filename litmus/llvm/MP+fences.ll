; litmus: MP+fences
; Fences lend their strength to the monotonic accesses beside them.
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Never race-free
; expect: ptx Never

@x = global i32 0
@y = global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  fence release
  store atomic i32 1, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr @y monotonic, align 4
  fence acquire
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
