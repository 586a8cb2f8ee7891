; litmus: MP+workgroup-too-narrow
; Neither scope includes the other thread. The flag races, and publishes nothing.
; scopes: (agent (workgroup P0) (workgroup P1))
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Sometimes race
; expect: ptx Sometimes

@x = global i32 0
@y = global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  store atomic i32 1, ptr @y syncscope("workgroup") release, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr @y syncscope("workgroup") acquire, align 4
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
