target triple = "aarch64-unknown-linux-gnu"

define i32 @returns_what_it_loads_back(ptr noalias %p, i32 %v, ptr %f) {
  store i32 %v, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret i32 %v
}
