define i32 @dropped(ptr %data, ptr %flag) {
  %dead = load i32, ptr %data, align 4
  %seen = load atomic i32, ptr %flag acquire, align 4
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %read, label %none
read:
  %r = load i32, ptr %data, align 4
  ret i32 %r
none:
  ret i32 0
}

define i32 @kept(ptr %data, ptr %flag) {
  %dead = load i32, ptr %data, align 4
  %seen = load atomic i32, ptr %flag acquire, align 4
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %read, label %none
read:
  %r = load i32, ptr %data, align 4
  ret i32 %r
none:
  ret i32 0
}

define i32 @reused(ptr %data, ptr %flag) {
  %dead = load i32, ptr %data, align 4
  %seen = load atomic i32, ptr %flag acquire, align 4
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %read, label %none
read:
  %r = load i32, ptr %data, align 4
  ret i32 %r
none:
  ret i32 0
}
