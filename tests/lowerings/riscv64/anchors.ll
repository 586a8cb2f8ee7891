target triple = "riscv64-unknown-linux-gnu"

@data = dso_local global i32 0, align 4
@ready = dso_local global i32 0, align 4
@first = internal global i32 0, align 4
@second = internal global i32 0, align 4

define void @from_anchor(i32 %v) {
  store i32 %v, ptr @data, align 4
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define void @wrong_offset(i32 %v) {
  store i32 %v, ptr @data, align 4
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define void @without_fence(i32 %v) {
  store i32 %v, ptr @data, align 4
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define void @merged(i32 %v) {
  store i32 %v, ptr @first, align 4
  store atomic i32 1, ptr @second release, align 4
  ret void
}
