; litmus: MP+local-flag+one-as
; A "-one-as" scope orders one address space, so this local flag says nothing of the global data.
; scopes: (agent (workgroup P0 P1))
; exists (1:flag=1 /\ 1:data=0)
; expect: llvm Sometimes race

@x = global i32 0
@y = addrspace(3) global i32 0

define void @P0() {
  store i32 1, ptr @x, align 4
  store atomic i32 1, ptr addrspace(3) @y syncscope("workgroup-one-as") release, align 4
  ret void
}

define void @P1() {
  %flag = load atomic i32, ptr addrspace(3) @y syncscope("workgroup-one-as") acquire, align 4
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
