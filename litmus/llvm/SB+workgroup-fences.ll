; litmus: SB+workgroup-fences
; The seq_cst order has a scope too: fences in two workgroups need a wider one than this.
; scopes: (agent (workgroup P0) (workgroup P1))
; exists (0:r=0 /\ 1:r=0)
; expect: llvm Sometimes race-free
; expect: ptx Sometimes

@x = global i32 0
@y = global i32 0

define void @P0() {
  store atomic i32 1, ptr @x monotonic, align 4
  fence syncscope("workgroup") seq_cst
  %r = load atomic i32, ptr @y monotonic, align 4
  ret void
}

define void @P1() {
  store atomic i32 1, ptr @y monotonic, align 4
  fence syncscope("workgroup") seq_cst
  %r = load atomic i32, ptr @x monotonic, align 4
  ret void
}
