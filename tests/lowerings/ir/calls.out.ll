;> gate --target ir --max-threads 2 calls.ll

declare void @notify(ptr)

;> kept: sound
define void @kept(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

;> store_sunk: unsound (order)
define void @store_sunk(ptr %p) {
  call void @notify(ptr %p)
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}

;> wrong_argument: unsound (value)
define void @wrong_argument(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr null)
  ret void
}

;> claims_not_to_free: unknown
;>   reason has nofree
define void @claims_not_to_free(ptr %p) nofree {
  store atomic i32 1, ptr %p monotonic, align 4
  call void @notify(ptr %p)
  ret void
}

;> local_escapes: sound
define i32 @local_escapes(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  %r = load i32, ptr %x
  ret i32 %r
}

;> marked_tail: unsound (value)
;>   cause has given up while a callee can reach it
define void @marked_tail(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  tail call void @notify(ptr %x)
  ret void
}

;> life_ends_early: unsound (value)
define void @life_ends_early(ptr %p) {
  %x = alloca i32
  store atomic i32 1, ptr %p monotonic, align 4
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.lifetime.end.p0(ptr %x)
  call void @notify(ptr %x)
  ret void
}

;> local_forwarded: unsound (order)
define i32 @local_forwarded(ptr %p) {
  %x = alloca i32
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr %x
  call void @notify(ptr %x)
  ret i32 %v
}
