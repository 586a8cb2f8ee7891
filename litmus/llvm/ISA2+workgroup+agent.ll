; litmus: ISA2+workgroup+agent
; Synchronisation is transitive across scopes: P0 hands the data to its workgroup, and P1 to the
; agent.
; scopes: (agent (workgroup P0 P1) (workgroup P2))
; exists (2:flag=1 /\ 2:data=0)
; expect: llvm Never race-free
; expect: hsa Never race-free
; expect: ptx Never

@x = global i32 0
@y = global i32 0
@z = global i32 0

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
  store atomic i32 1, ptr @z syncscope("agent") release, align 4
  br label %done
done:
  ret void
}

define void @P2() {
  %flag = load atomic i32, ptr @z syncscope("agent") acquire, align 4
  %seen = icmp eq i32 %flag, 1
  br i1 %seen, label %then, label %done
then:
  %data = load i32, ptr @x, align 4
  br label %done
done:
  ret void
}
