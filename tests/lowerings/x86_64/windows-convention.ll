target triple = "x86_64-pc-windows-msvc"

define i32 @in_shadow_space(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @beyond_shadow_space(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @in_red_zone(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @saves_rsi(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @clobbers_rsi(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @saves_half_of_xmm6(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define void @float_by_position(ptr %p, float %v) {
  store atomic float %v, ptr %p release, align 4
  ret void
}

define void @fifth_argument(ptr %p, i32 %a, double %b, i32 %c, i32 %v) {
  store atomic i32 %v, ptr %p release, align 4
  ret void
}

define void @without_fence(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p seq_cst, align 4
  ret void
}
