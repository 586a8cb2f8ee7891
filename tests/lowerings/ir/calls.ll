declare void @notify(ptr)

define void @kept(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @store_sunk(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @wrong_argument(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define void @claims_not_to_free(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

define i32 @local_escapes(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

define void @marked_tail(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %x)
  ret void
}

define void @life_ends_early(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %x)
  ret void
}

define i32 @local_forwarded(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}
